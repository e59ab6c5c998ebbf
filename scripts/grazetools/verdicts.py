"""The exact figures of a row, and the verdict on a change in them."""

import math
from dataclasses import dataclass
from typing import Iterable

from .files import Record, number
from .findings import Finding, Rank
from .runs import SETTINGS

# The last of a figure's seven digits can differ with the platform's libm.
FIGURE_SLACK = 2e-6
# The share by which one picture's errors can grow from one version of truth to another.
TRUTH_DRIFT = 0.01


@dataclass(frozen=True)
class Figure:
    column: str
    worse: str
    better: str = "better"
    is_error: bool = True  # then a tolerance applies
    perfect: float = 0  # its cost is its distance from this
    slack: float = FIGURE_SLACK
    uses_truth: bool = False


MAIN_FIGURES = (
    Figure("mae", "more error", uses_truth=True),
    Figure("max_error", "more error", uses_truth=True),
    Figure("flicker", "more error", uses_truth=True),
    Figure("probes_per_pixel", "more probes", is_error=False),
    Figure("texels_per_pixel", "more texels", is_error=False),
    Figure("bytes", "more bytes", is_error=False, slack=0),
)
# What MAE does not see. A history follows each of these by itself.
FURTHER_FIGURES = (
    Figure("pop", "more pop", "less pop"),
    Figure("alpha_mae", "more alpha error", "less alpha error", uses_truth=True),
    Figure("coverage_error", "more coverage error", "less coverage error"),
    Figure("ssim", "less similar", "more similar", perfect=1, uses_truth=True),
    Figure("dropout", "more dropout", "less dropout"),
    Figure("copy_error", "more copy error", "less copy error"),
    Figure("shimmer", "more shimmer", "less shimmer"),
)
FIGURES = (*MAIN_FIGURES, *FURTHER_FIGURES)


def differing_setting(old: Record, new: Record) -> str | None:
    judged_both = old.get("reference") and new.get("reference")
    columns = (*SETTINGS, "reference") if judged_both else SETTINGS
    return next((name for name in columns if old.get(name, "") != new.get(name, "")), None)


def truth_differs(old: Record, new: Record) -> bool:
    """Release 0.1 recorded no version."""
    judged_both = bool(old.get("reference") and new.get("reference"))
    return judged_both and old.get("truth_version", "") != new.get("truth_version", "")


def redefined_columns(old: Record, new: Record) -> tuple[str, ...]:
    """A build with alpha has its own versions of truth, under which these mean different things."""
    if not (old.get("coverage_error") and new.get("coverage_error") and truth_differs(old, new)):
        return ()
    return ("alpha_mae",) * ("coverage" in new.get("alpha", "")) + ("coverage_error",)


def is_same_picture(old: Record, new: Record) -> bool:
    return bool(old.get("checksum")) and old["checksum"] == new.get("checksum")


def judge_figure(
    figure: Figure, old: Record, new: Record, changed: Rank = Rank.NOTABLE, tolerance: float = 0
) -> Finding:
    name, column = old["name"], figure.column
    before, after = (abs(number(row, column) - figure.perfect) for row in (old, new))
    detail = f"{column} {old.get(column)} -> {new.get(column) or 'nothing'}"
    slack = figure.slack * abs(number(old, column))
    allowed = before + max(slack, tolerance * before * figure.is_error)
    if column in redefined_columns(old, new):
        if is_same_picture(old, new) or after <= allowed:
            return Finding(name, "same")
        return Finding(name, "inconclusive", min(changed, Rank.UNSURE), f"{detail}, redefined")
    if figure.uses_truth and truth_differs(old, new) and not math.isnan(after):
        if is_same_picture(old, new):
            return Finding(name, "same")
        if allowed < after <= allowed + TRUTH_DRIFT * before:
            return Finding(name, "inconclusive", min(changed, Rank.UNSURE), detail)
    if after > allowed:
        return Finding(name, figure.worse, Rank.FAILED, detail, after / max(before, 1e-9))
    if after < before - slack:
        return Finding(name, figure.better, changed, detail)
    if math.isnan(after) and not math.isnan(before) and column in new:
        return Finding(name, "not measured", min(changed, Rank.UNSURE), detail)
    return Finding(name, "same")


def judge_figures(
    old: Record,
    new: Record | None,
    any_change_fails: bool = False,
    tolerance: float = 0,
    figures: Iterable[Figure] = FIGURES,
) -> Finding:
    """`tolerance` is the share by which an error may grow."""
    name = old["name"]
    if new is None:
        return Finding(name, "missing", Rank.FAILED)
    if setting := differing_setting(old, new):
        detail = f"{setting} {old.get(setting)} -> {new.get(setting)}"
        return Finding(name, "not comparable", Rank.FAILED, detail)
    changed = Rank.FAILED if any_change_fails else Rank.NOTABLE
    by_column = {one.column: judge_figure(one, old, new, changed, tolerance) for one in figures}
    findings = list(by_column.values())
    if old.get("checksum") != new.get("checksum"):
        findings.append(Finding(name, "output changed", changed, "the checksum differs"))
    worst = min(findings, key=lambda finding: (finding.rank, finding.size == 0))
    if others := [column for column, one in by_column.items() if one.size and one is not worst]:
        worst.detail += f"; also worse in {', '.join(others)}"
    return worst


def unjudged_notes(pairs: list[tuple[Record, Record | None]], old: str, new: str) -> list[str]:
    """For what cannot be judged where another release wrote one side."""
    lacking: dict[str, list[str]] = {old: [], new: []}
    for column in (figure.column for figure in FIGURES):
        if any(after and after.get(column) and not before.get(column) for before, after in pairs):
            lacking[old].append(column)
        if any(after and column not in after and before.get(column) for before, after in pairs):
            lacking[new].append(column)
    notes = [
        f"Not judged where {side} lacks them: {', '.join(columns)}."
        for side, columns in lacking.items()
        if columns
    ]
    if any(after and truth_differs(before, after) for before, after in pairs):
        notes.append(
            f"Another version of truth judged {old}, so an unchanged picture's errors are not "
            f"compared, and a changed one's are inconclusive up to {TRUTH_DRIFT:.0%} more."
        )
    if any(after and redefined_columns(before, after) for before, after in pairs):
        notes.append(
            f"In {old}, coverage_error and a coverage build's alpha_mae have another definition, "
            "so they are not compared."
        )
    return notes
