"""Turns the runs of many commits into one offline page, with each change marked at its commit."""

import math
from collections import Counter
from pathlib import Path
from typing import Any

from .baseline import with_schema
from .command import PREFIX, new_parser, run_tool
from .compare import DRIFT, share
from .output import replace_result
from .pages import render_page
from .programs import note_once
from .snapshots import Snapshot, read_snapshots
from .trends import Change, Trend, find_trends
from .verdicts import FURTHER_FIGURES

Cases = dict[str, dict[str, Trend]]
COLUMNS = ("commit", "name", "figure", "change", "before", "after", "ratio", "detail")


def all_changes(cases: Cases) -> list[tuple[str, str, Change]]:
    changes = [
        (name, figure, change)
        for name, trends in cases.items()
        for figure, trend in trends.items()
        for change in trend.changes
    ]
    return sorted(changes, key=lambda found: found[2].at)


def cell(value: float) -> str:
    return "" if math.isnan(value) else f"{value:.7g}"


def changes_csv(snapshots: list[Snapshot], cases: Cases) -> bytes:
    rows = []
    for name, figure, change in all_changes(cases):
        ratio = change.after / change.before if change.before else math.nan
        numbers = map(cell, (change.before, change.after, ratio))
        texts = (snapshots[change.at].label, name, figure, change.verdict)
        rows.append(dict(zip(COLUMNS, (*texts, *numbers, change.detail))))
    return with_schema(COLUMNS, rows)


def page_data(snapshots: list[Snapshot], cases: Cases) -> dict[str, Any]:
    """Machines and toolchains are numbered, which keeps a long history small."""
    lines: dict[str, int] = {}

    def packed(trend: Trend) -> dict[str, Any]:
        return {
            "unit": trend.unit,
            "points": [
                (at, float(f"{value:.5g}"), lines.setdefault(line, len(lines)))
                for at, value, line in trend.points
            ],
            "changes": [(one.at, one.verdict, one.tone, one.detail) for one in trend.changes],
        }

    listed = [
        (name, [packed(trend) for trend in trends.values()]) for name, trends in cases.items()
    ]
    return {"commits": [one.label for one in snapshots], "cases": listed, "lines": list(lines)}


def history_page(snapshots: list[Snapshot], cases: Cases, threshold: float) -> bytes:
    tallies: list[Counter[tuple[str, str]]] = [Counter() for _ in snapshots]
    for _, _, change in all_changes(cases):
        tallies[change.at][change.verdict, change.tone] += 1
    return render_page(
        "history.html",
        {},
        commits=list(zip(snapshots, tallies)),
        machines={one.machine for one in snapshots if one.machine},
        threshold=threshold,
        data=page_data(snapshots, cases),
    )


def note_older_runs(snapshots: list[Snapshot]) -> None:
    columns = [figure.column for figure in FURTHER_FIGURES]
    with_rows = [one for one in snapshots if one.run.rows]
    older = [one.label for one in with_rows if not set(columns) & set(one.run.rows[0])]
    if 0 < len(older) < len(with_rows):
        note_once(
            f"{', '.join(columns)} are not judged in {len(older)} of the runs, such as {older[0]}, "
            "which an earlier release wrote"
        )


def note_changes_of_truth(snapshots: list[Snapshot]) -> None:
    """Builds with alpha have versions of their own."""
    for has_coverage in False, True:
        first_judged = {
            row.get("truth_version", ""): one.label
            for one in reversed(snapshots)
            for row in one.run.rows
            if row.get("reference") and bool(row.get("coverage_error")) == has_coverage
        }
        if len(first_judged) > 1:
            note_once(
                f"{' and '.join(sorted(first_judged.values()))} were judged by different versions "
                "of truth, so an unchanged picture's errors are not compared between those"
            )


def main() -> int:
    parser = new_parser(
        prog=f"{PREFIX}history",
        description=__doc__,
        epilog=f"Example: {PREFIX}history runs/* --out=history. "
        "Exit status: 0 written, 2 bad input.",
    )
    add = parser.add_argument
    sources = f"from {PREFIX}bench or {PREFIX}gate --out, or a baseline"
    add("runs", nargs="+", type=Path, metavar="DIR", help=sources)
    add("--out", type=Path, required=True, metavar="DIR", help="for history.html and changes.csv")
    add("--repo", type=Path, metavar="DIR", help="whose commits order the runs (.)")
    add("--keep-order", action="store_true", help="take the runs in the order given")
    add(
        "--threshold",
        type=share,
        default=DRIFT,
        help="the least share of time to mark (%(default)s)",
    )
    given = parser.parse_args()
    snapshots = read_snapshots(given.runs, given.repo, given.keep_order)
    cases = dict(find_trends(snapshots, given.threshold))
    note_older_runs(snapshots)
    note_changes_of_truth(snapshots)
    files = {
        "history.html": history_page(snapshots, cases, given.threshold),
        "changes.csv": changes_csv(snapshots, cases),
    }
    replace_result(given.out, "history", files)
    print(
        f"{len(all_changes(cases))} changes in {len(cases)} cases over {len(snapshots)} runs: "
        f"{given.out / 'history.html'}"
    )
    return 0


if __name__ == "__main__":
    run_tool("history", main)
