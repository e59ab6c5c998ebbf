addEventListener("load", () => {
  const STEP_MS = 110;
  const section = document.getElementById("pictures");
  const [shown, gain, chosen, play, step] = ["shown", "gain", "chosen", "play", "step"].map(id => document.getElementById(id));
  const cards = [...section.querySelectorAll(".frame button")];
  const stillHeight = Number(section.dataset.height);
  let [left, top, width, height] = section.dataset.loupe.split(" ").map(Number);

  function draw(canvas, image) {
    [canvas.width, canvas.height] = [image.naturalWidth, image.naturalHeight];
    const context = canvas.getContext("2d", {willReadFrequently: true});
    context.drawImage(image, 0, 0);
    return context.getImageData(0, 0, canvas.width, canvas.height);
  }

  // A truth is clear where it is not known.
  function drawDifference(canvas, frame, truth) {
    const difference = new ImageData(frame.width, frame.height), times = Number(gain.value);
    for (let i = 0; i < frame.data.length; i++)
      difference.data[i] = i % 4 === 3 ? 255 : truth.data[i | 3] && times * Math.abs(frame.data[i] - truth.data[i]);
    [canvas.width, canvas.height] = [frame.width, frame.height];
    canvas.getContext("2d").putImageData(difference, 0, 0);
  }

  function magnify() {
    for (const column of document.getElementById("viewer").children) {
      const picture = column.querySelector(".picture"), loupe = column.querySelector(".loupe");
      const parts = picture.height / stillHeight;
      [loupe.width, loupe.height] = [width, height * parts];
      for (let part = 0; part < parts; part++)
        loupe.getContext("2d").drawImage(picture, left, top + part * stillHeight, width, height, 0, part * height, width, height);
    }
  }

  function show() {
    const card = cards[shown.selectedIndex];
    const frame = draw(chosen.querySelector(".picture"), card.querySelector(".still"));
    for (const column of section.querySelectorAll(".reference"))
      drawDifference(column.querySelector(".difference"), frame, draw(column.querySelector(".picture"), column.querySelector("img")));
    for (const name of section.querySelectorAll(".name")) name.textContent = shown.value;
    for (const text of section.querySelectorAll(".gain")) text.textContent = gain.value;
    for (const other of cards) other.ariaPressed = other === card;
    const film = card.querySelector(".dolly img"), screen = chosen.querySelector(".dolly img");
    if (screen) screen.closest("figure").hidden = !film;
    if (film) screen.src = film.src;
    magnify();
  }

  shown.addEventListener("change", show);
  gain.addEventListener("change", show);
  cards.forEach((card, index) => card.addEventListener("click", () => {
    shown.selectedIndex = index;
    show();
    section.scrollIntoView();
  }));
  for (const canvas of section.querySelectorAll(".whole"))
    canvas.addEventListener("click", event => {
      const scale = canvas.width / canvas.clientWidth;
      const start = (middle, side, whole) => Math.round(Math.max(0, Math.min(middle - side / 2, whole - side)));
      left = start(event.offsetX * scale, width, canvas.width);
      top = start(event.offsetY * scale % stillHeight, height, stillHeight);
      magnify();
    });
  show();
  if (!play) return;

  let timer = null, direction = 1;
  const showStep = () => section.style.setProperty("--step", step.value);
  function advance() {
    direction = step.value === step.max ? -1 : step.value === step.min ? 1 : direction;
    step.value = step.valueAsNumber + direction;
    showStep();
  }
  function setPlaying(plays) {
    clearInterval(timer);
    timer = plays ? setInterval(advance, STEP_MS) : null;
    play.textContent = plays ? "Pause" : "Play";
  }
  play.addEventListener("click", () => setPlaying(timer === null));
  step.addEventListener("input", () => {
    setPlaying(false);
    showStep();
  });
  const calm = matchMedia("(prefers-reduced-motion: reduce)");
  calm.addEventListener("change", () => setPlaying(!calm.matches));
  setPlaying(!calm.matches);
});
