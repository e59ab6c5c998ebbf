"""`scripts/plot`, with its report opened in Chromium."""

import html
import json
import os
import re
import shutil
from pathlib import Path

from PIL import Image
from tools import BRIEF, ROOT, TINY, pixels, results, run, script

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


def use_in_chromium(report):
    Path("alone.html").write_text(report.read_text() + USE_THE_PAGE)
    page = run(
        "chromium",
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--user-data-dir=profile",
        *["--no-sandbox"] * (os.geteuid() == 0),
        "--dump-dom",
        Path("alone.html").resolve().as_uri(),
    ).stdout
    return json.loads(html.unescape(re.search("<title>(.*?)</title>", page)[1]))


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
    page = use_in_chromium(Path("out/report.html"))
    assert len(page["up"]) > 20 and page["up"] == sorted(page["up"]) == page["down"][::-1]
    assert "nothing fits" in page["picks"][0] and f"MAE {page['up'][0]:.2f}" in page["picks"][1]
    assert page["frames"] == len(page["up"]) and min(page["widths"]) > 0
    assert page["names"] == [row["name"] for row in rows]
    assert page["bold"] == page["fetched"] == 0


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
