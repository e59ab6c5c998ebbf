"""`scripts/plot`, with its report opened in Chromium."""

import shutil
from pathlib import Path

from PIL import Image
from tools import BRIEF, ROOT, TINY, pixels, results, script, use_in_chromium

HOSTILE = '=1+1,"x"<b>$a_$.png'
USE_THE_PAGE = """<script>addEventListener("load", () => {
  const all = selector => [...document.querySelectorAll(selector)];
  const errors = () => all("#filters tbody tr").map(row => Number(row.cells[3].textContent));
  const click = () => (all("#filters th")[3].click(), errors());
  const pick = milliseconds => {
    budget.value = milliseconds;
    budget.dispatchEvent(new Event("input"));
    return document.getElementById("pick").textContent;
  };
  document.title = JSON.stringify({up: click(), down: click(), picks: [pick(0), pick(1e9)],
    widths: all("img").map(image => image.naturalWidth), frames: all(".frame").length,
    bold: all("b").length, names: all("#cases td:first-child").map(cell => cell.textContent),
    fetched: performance.getEntriesByType("resource").length});
})</script>"""


def test_the_report_works_alone_and_keeps_text_as_text():
    Image.effect_noise((64, 64), 60).save(HOSTILE)
    rows = results(f"--texture={HOSTILE}", *TINY[1:], *BRIEF, "--plugin=example")
    assert {row["texture"] for row in rows} == {"'" + HOSTILE}
    assert script("plot", "out").stderr == ""
    for name in (
        "mae-vs-time",
        "mae-vs-probes",
        "memory-vs-mae",
        "speedup",
        "footprints",
        "sweep",
        "build-throughput",
        "build-drift",
    ):
        assert pixels(f"out/{name}.png").std() > 10
    page = use_in_chromium(Path("out/report.html"), USE_THE_PAGE)
    assert len(page["up"]) > 20 and page["up"] == sorted(page["up"]) == page["down"][::-1]
    assert "nothing fits" in page["picks"][0] and f"MAE {page['up'][0]:.2f}" in page["picks"][1]
    assert page["frames"] == len(page["up"]) and min(page["widths"]) > 0
    assert page["names"] == [row["name"] for row in rows]
    assert page["bold"] == page["fetched"] == 0


CHOOSE_EACH_TEXTURE = """<script>addEventListener("load", () => {
  const shown = table =>
    [...document.querySelectorAll(`${table} tbody tr`)].filter(row => row.offsetHeight);
  document.title = JSON.stringify([...texture.options].map(option => {
    option.selected = true;
    texture.dispatchEvent(new Event("change"));
    const errors = shown("#filters").map(row => row.cells[3].textContent);
    return [option.text, errors, shown("#picks").length];
  }));
})</script>"""


def test_the_report_shows_each_texture_and_their_mean():
    textures = ("--texture=noise:64", "--texture=moss:64")
    rows = results(*textures, *TINY[1:], *BRIEF, "--filter=graze/n:4", "--isa=best", "--threads=1")
    script("plot", "out")
    assert pixels("out/mae-by-texture.png").std() > 10
    noise, moss = (float(row["mae"]) for row in rows)
    page = use_in_chromium(Path("out/report.html"), CHOOSE_EACH_TEXTURE)
    assert [name for name, _, _ in page] == ["the mean of 2 textures", "noise:64", "moss:64"]
    assert [picks for _, _, picks in page] == [1] * 3
    assert [errors for _, errors, _ in page] == [
        [f"{mae:.2f}"] for mae in ((noise * moss) ** 0.5, noise, moss)
    ]


def test_runs_without_errors_or_times_still_plot():
    for flag in ("--no-quality", "--no-timing"):
        results(*TINY, *BRIEF, "--filter=n:4", flag)
        script("plot", "out")
        assert "cannot say which filter" in Path("out/report.html").read_text()
        assert not Path("out/mae-vs-time.png").exists()


def test_a_released_run_still_plots():
    shutil.copytree(ROOT / "tests/formats/schema-1", "old")
    script("plot", "old")
    assert "aniso/graze" in Path("old/report.html").read_text()
    assert Path("old/memory-saved.png").exists()
    assert "results.csv" in script("plot", ".", status=2).stderr
