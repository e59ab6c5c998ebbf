"""Turns the runs of many commits into one offline page, with each change marked at its commit."""

import math
import os
import re
from collections import Counter
from pathlib import Path
from typing import Any

from .baseline import with_schema
from .command import PREFIX, new_parser, run_tool
from .compare import DRIFT, share
from .files import Record
from .output import replace_result
from .pages import render
from .programs import note_once
from .snapshots import Snapshot, read_snapshots
from .trends import INCONCLUSIVE, Change, Trend, find_trends
from .verdicts import FURTHER_FIGURES

Cases = dict[str, dict[str, Trend]]
Changes = list[tuple[str, str, Change]]  # each with its case and figure
COLUMNS = ("commit", "name", "figure", "change", "before", "after", "ratio", "detail")
LONGEST_LABEL = 22


def all_changes(cases: Cases) -> Changes:
    changes = [
        (name, figure, change)
        for name, trends in cases.items()
        for figure, trend in trends.items()
        for change in trend.changes
    ]
    return sorted(changes, key=lambda found: found[2].new.at)


def cell(value: float) -> str:
    return "" if math.isnan(value) else f"{value:.7g}"


def changes_csv(snapshots: list[Snapshot], changes: Changes) -> bytes:
    rows = []
    for name, figure, change in changes:
        before, after = change.old.value, change.new.value
        numbers = map(cell, (before, after, after / before if before else math.nan))
        texts = (snapshots[change.new.at].label, name, figure, change.verdict)
        rows.append(dict(zip(COLUMNS, (*texts, *numbers, change.detail))))
    return with_schema(COLUMNS, rows)


def short_labels(labels: list[str]) -> list[str]:
    """For a chart. A long one is shown from just before it differs from the one most like it."""

    def short(label: str) -> str:
        if len(label) <= LONGEST_LABEL:
            return label[:7] if re.fullmatch("[0-9a-f]{12}", label) else label
        others = (os.path.commonprefix([label, other]) for other in labels if other != label)
        start = max(0, max(map(len, others), default=0) - LONGEST_LABEL // 2)
        end = min(start + LONGEST_LABEL - 2, len(label))
        start = end - (LONGEST_LABEL - 2)
        return "…" * (start > 0) + label[start:end] + "…" * (end < len(label))

    shorts = list(map(short, labels))
    return [one if shorts.count(one) == 1 else f"run {at + 1}" for at, one in enumerate(shorts)]


def page_data(snapshots: list[Snapshot], cases: Cases) -> dict[str, Any]:
    """Machines and toolchains are numbered, which keeps a long history small."""
    lines: dict[str, int] = {}

    def packed(trend: Trend) -> dict[str, Any]:
        points = [
            (at, lines.setdefault(line, len(lines)), *(float(f"{x:.5g}") for x in (value, *ends)))
            for at, _, value, line, ends in trend.steps
        ]
        changes = [(one.new.at, one.verdict, one.tone, one.detail) for one in trend.changes]
        return {"unit": trend.unit, "points": points, "changes": changes}

    listed = [(name, list(map(packed, trends.values()))) for name, trends in cases.items()]
    labels = [one.label for one in snapshots]
    return {"commits": labels, "shorts": short_labels(labels), "cases": listed, "lines": [*lines]}


def history_page(snapshots: list[Snapshot], cases: Cases, threshold: float) -> bytes:
    tallies: list[Counter[tuple[str, str]]] = [Counter() for _ in snapshots]
    for _, _, change in sorted(all_changes(cases), key=lambda found: found[2].tone == "unsure"):
        tallies[change.new.at][change.verdict, change.tone] += 1
    return render(
        "history.html",
        commits=list(zip(snapshots, tallies)),
        machines={one.run.machine for one in snapshots} - {""},
        threshold=threshold,
        data=page_data(snapshots, cases),
    ).encode()


def note_older_runs(snapshots: list[Snapshot]) -> None:
    columns = [figure.column for figure in FURTHER_FIGURES]
    with_rows = [one for one in snapshots if one.run.rows]
    older = [one.label for one in with_rows if not set(columns) & set(one.run.rows[0])]
    if 0 < len(older) < len(with_rows):
        note_once(
            f"{', '.join(columns)} are not judged in {len(older)} of the runs, such as {older[0]}, "
            "which an earlier release wrote"
        )


def kind_of_truth(row: Record) -> str:
    """Each has versions of its own. A baseline's rows have a name, but no scene."""
    if row.get("coverage_error"):
        return "coverage"
    return "cube" if re.search(r"/(panorama|ball)(/|$)", row["name"]) else "flat"


def note_changes_of_truth(snapshots: list[Snapshot]) -> None:
    for kind in "flat", "coverage", "cube":
        first_judged = {
            row.get("truth_version", ""): one.label
            for one in reversed(snapshots)
            for row in one.run.rows
            if row.get("reference") and kind_of_truth(row) == kind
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
    marked = all_changes(cases)
    changes = [found for found in marked if found[2].verdict != INCONCLUSIVE]
    files = {
        "history.html": history_page(snapshots, cases, given.threshold),
        "changes.csv": changes_csv(snapshots, changes),
    }
    replace_result(given.out, "history", files)
    unsure = len(marked) - len(changes)
    print(
        f"{len(changes)} changes in {len(cases)} cases over {len(snapshots)} runs"
        f"{f', and {unsure} inconclusive' * bool(unsure)}: "
        f"{given.out / 'history.html'}"
    )
    return 0


if __name__ == "__main__":
    run_tool("history", main)
