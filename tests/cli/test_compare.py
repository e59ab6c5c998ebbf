"""`compare`, and the rules that the gate shares with it."""

import csv
import json
import shutil
from pathlib import Path

import pytest
from tools import ROOT, script, table

from grazetools import exact, files, instructions, verdicts

RELEASED = ROOT / "tests/formats/schema-1"


def save(rows, encoding="utf-8", title="", **dialect):
    shutil.copytree(RELEASED, "new", dirs_exist_ok=True)
    with open("new/results.csv", "w", newline="", encoding=encoding) as file:
        file.write(title)
        writer = csv.DictWriter(file, sorted(table(RELEASED / "results.csv")[0]), **dialect)
        writer.writeheader()
        writer.writerows(rows)


def scaled(**factors):
    rows = table(RELEASED / "results.csv")
    rows[0] |= {column: float(rows[0][column]) * factor for column, factor in factors.items()}
    return rows


def verdict(status):
    return script("compare", RELEASED, "new", "--markdown=verdict.md", status=status).stdout


@pytest.mark.parametrize(
    "factors, word",
    [
        ({"mae": 1.001}, "more error"),
        ({"probes_per_pixel": 1.01}, "more probes"),
        ({"bytes": 2}, "more bytes"),
        ({"ns_per_item": 9, "ns_low": 9, "ns_high": 9}, "slower"),
    ],
)
def test_what_got_worse_fails_by_name(factors, word):
    rows = scaled(**factors)
    save(rows)
    assert f"{word}  {rows[0]['name']}" in verdict(1)
    assert f"| {word} |" in Path("verdict.md").read_text()


@pytest.mark.parametrize(
    "factors",
    [
        {"mae": 0.9},
        {"ns_per_item": 9, "ns_high": 9},
        {"ns_per_item": 1.1, "ns_low": 1.1, "ns_high": 1.1},
    ],
)
def test_gains_and_noise_pass(factors):
    save(scaled(**factors))
    assert verdict(0).endswith("Passed\n")


def test_a_missing_case_and_an_empty_run_fail():
    save(scaled()[1:])
    assert "missing" in verdict(1)
    save([])
    assert "empty" in verdict(1)


@pytest.mark.parametrize("key", ["cpu", "compiler"])
def test_another_machine_is_judged_on_exact_figures_alone(key):
    for factors, status in [({}, 0), ({"mae": 2}, 1)]:
        save(scaled(ns_per_item=9, ns_low=9, ns_high=9, **factors))
        Path("new/run.json").write_text(
            json.dumps(json.loads((RELEASED / "run.json").read_text()) | {key: "another"})
        )
        assert "not comparable" in verdict(status)


@pytest.mark.parametrize(
    "options",
    [
        {"encoding": "utf-8-sig"},
        {"encoding": "utf-16", "delimiter": "\t"},
        {"delimiter": ";", "quoting": csv.QUOTE_ALL},
        {"title": "Nightly run, March\r\n\r\n"},
    ],
)
def test_a_resaved_file_gets_the_same_verdict(options):
    save(scaled(mae=2))
    expected = verdict(1)
    save([{}, *scaled(mae=2), {}], **options)
    assert verdict(1) == expected


@pytest.mark.parametrize("change, cause", [({"mae": "lots"}, "lots"), ({"schema": "99"}, "99")])
def test_a_bad_cell_is_refused(change, cause):
    save([row | change for row in scaled()])
    assert cause in script("compare", RELEASED, "new", status=2).stderr


@pytest.mark.parametrize("mark", [",", ".", "\xa0"])
def test_grouped_digits_keep_their_value(mark):
    assert files.number({"bytes": f"24{mark}144"}, "bytes") == 24144
    assert files.number({"mae": "24,144"}, "mae") == 24.144


def test_the_released_baseline_is_read_whole():
    rows = files.read_table(RELEASED / "exact.csv", exact.COLUMNS[: exact.COLUMNS.index("pop")])
    assert rows == table(RELEASED / "exact.csv")
    assert verdicts.judge_figures(rows[0], rows[0], True).verdict == "same"
    assert verdicts.judge_figures(rows[0], rows[0] | {"checksum": "h0"}, True).rank == 0
    assert files.read_table(RELEASED / "instructions.csv", ("name", "instructions", "toolchain"))


def test_instructions_may_grow_by_2_percent():
    before = instructions.Count(1000)
    found = [
        instructions.judge_count("case", before, instructions.Count(count)).verdict
        for count in (900, 1019, 1021)
    ]
    assert found == ["fewer instructions", "same", "more instructions"]
