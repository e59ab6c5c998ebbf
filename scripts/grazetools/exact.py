"""The gate's first layer: exact figures and checksums, against the baseline."""

import tempfile
from pathlib import Path

from .compare import COSTS, judge_figures
from .files import Record
from .findings import Finding, Rank, Section
from .programs import CheckFailed, output_of
from .runs import SETTINGS, read_run

TITLE = "Layer 1, exact figures"
COLUMNS = ("name", *SETTINGS, "reference", *COSTS, "checksum")


def measure_exact(bench: Path, selection: list[str]) -> list[Record]:
    """Golden's rows, which `bench` has held every back end of this CPU to."""
    with tempfile.TemporaryDirectory() as folder:
        output_of(
            bench,
            "--gate",
            "--isa=all",
            "--threads=1,2",
            "--no-timing",
            *selection,
            f"--out={folder}",
        )
        rows = read_run(Path(folder)).rows
    return [row for row in rows if row["backend"] == "golden" and row["threads"] == "1"]


def judge_exact(bench: Path, selection: list[str], baseline: list[Record]) -> Section:
    try:
        found = {row["name"]: row for row in measure_exact(bench, selection)}
    except CheckFailed as failure:
        lines = [line for line in str(failure).splitlines() if "mismatch: " in line]
        names = [line.partition("mismatch: ")[2].partition(" differs")[0] for line in lines]
        return Section(
            TITLE,
            [Finding(name, "differs from golden", Rank.FAILED) for name in names or [str(failure)]],
        )
    section = Section(TITLE)
    for row in baseline:
        if row["name"] in found or not selection:
            section.findings.append(judge_figures(row, found.pop(row["name"], None), True))
    section.findings += [Finding(name, "not in the baseline", Rank.FAILED) for name in found]
    if section.failed:
        section.notes.append("If this is deliberate, run `scripts/gate --accept` and commit.")
    return section
