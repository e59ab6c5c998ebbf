"""`history`, with its page opened in Chromium."""

import csv
import json
import shutil
from pathlib import Path

from browser import use_in_chromium
from tools import ROOT, commit, git, script, strict_json, table

STORED = ROOT / "tests/formats/schema-1"
CASE = next(row for row in table(STORED / "results.csv") if row["mae"] and row["scene"])["name"]
HOSTILE = "=</script><b>x"
USE_THE_PAGE = """<script>addEventListener("load", () => {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const first = all(".case")[0], found = {
    name: first.querySelector("h3").textContent, cases: all(".case").length,
    marks: all("figure", first).map(one => all(".mark text", one).map(text => text.textContent)),
    points: all("figure", first).map(one => all("svg > circle", one).length),
    commits: all("#commits td:first-child").map(cell => cell.textContent.trim()),
    bold: all("b").length, fetched: performance.getEntriesByType("resource").length};
  all("#commits a")[0].click();
  found.clicked = all(".case").length;
  search.value = "nothing has this";
  search.dispatchEvent(new Event("input"));
  document.title = JSON.stringify({...found, searched: all(".case").length});
})</script>"""


def store(folder, day, error=1, count=1000, time=1, toolchain="cc", **facts):
    """The released sample run, with one case's figures scaled."""
    shutil.copytree(STORED, folder, ignore=shutil.ignore_patterns("exact.csv"))
    rows = table(STORED / "results.csv")
    (row,) = (row for row in rows if row["name"] == CASE)
    row["mae"] = float(row["mae"]) * error
    row |= {name: float(row["ns_per_item"]) * time for name in ("ns_low", "ns_high", "ns_per_item")}
    with open(f"{folder}/results.csv", "w", newline="") as file:
        writer = csv.DictWriter(file, list(row))
        writer.writeheader()
        writer.writerows(rows)
    Path(folder, "instructions.csv").write_text(
        f"name,instructions,toolchain\n{CASE},{count},{toolchain}"
    )
    described = strict_json(STORED / "run.json") | {"date": f"2026-01-{day:02}T00:00:00Z"} | facts
    Path(folder, "run.json").write_text(json.dumps(described))
    return folder


def changes(*arguments):
    script("history", *arguments, "--out=out")
    return [(row["commit"], row["figure"], row["change"]) for row in table("out/changes.csv")]


def test_each_change_is_marked_at_its_commit():
    runs = [
        store("e", 1, revision="first"),
        store("d", 2, error=2, revision="second"),
        store("c", 3, error=2, count=1100, time=1.1, revision="third"),
        store("b", 4, error=2, count=1100, time=2, revision="fourth"),
        store("a", 5, error=2, count=1100, time=2, revision=HOSTILE),
    ]
    assert changes(*sorted(runs)) == [
        ("second", "error", "more error"),
        ("third", "instructions", "more instructions"),
        ("fourth", "time", "slower on the same instructions"),
    ]
    assert use_in_chromium(Path("out/history.html"), USE_THE_PAGE) == {
        "name": CASE,
        "cases": len(table(STORED / "results.csv")),
        "marks": [["second"], ["third"], ["fourth"]],
        "points": [5, 5, 5],
        "commits": [HOSTILE, "fourth", "third", "second", "first"],
        "bold": 0,
        "fetched": 0,
        "clicked": 1,
        "searched": 0,
    }
    assert changes("e", "a", "--threshold=9")[0][0] == "'" + HOSTILE
    assert ("first", "time", "faster") in changes("a", "e", "--keep-order")


def test_another_machine_or_toolchain_is_no_change():
    other = {"time": 9, "count": 9000, "toolchain": "other", "cpu": "Another"}
    assert not changes(store("a", 1), store("b", 2, **other), store("c", 3))
    assert changes("a", "b", store("d", 4, time=2)) == [
        ("d", "time", "slower on the same instructions")
    ]


def test_small_steps_in_instructions_add_up():
    runs = [store(f"r{step}", 1 + step, count=1000 + 8 * step) for step in range(5)]
    assert changes(*runs) == [("r3", "instructions", "more instructions")]


def test_git_orders_runs_that_were_made_out_of_order():
    git("init")
    older, newer = commit("Start"), commit("Blur it")
    runs = store("a", 1, error=2, revision=newer), store("b", 2, revision=older)
    assert changes(*runs) == [(newer[:12], "error", "more error")]
    assert "Blur it" in Path("out/history.html").read_text()


def test_grazes_own_counts_join_the_rows_of_their_back_end():
    assert script("history", ROOT / "results/baseline", "--out=out").stdout.startswith("0 changes")
    page = Path("out/history.html").read_text()
    assert "@golden" not in page and page.count('"isotropic/nearest/golden/') == 1


def test_nothing_is_lost_and_nothing_empty_passes():
    Path("empty").mkdir()
    assert "no cases" in script("history", store("a", 1), "empty", "--out=out", status=2).stderr
    Path("changes.csv").write_text("mine")
    assert "changes.csv" in script("history", "a", "--out=.", status=2).stderr
    assert not Path("out").exists() and not Path("history.html").exists()
