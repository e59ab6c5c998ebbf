"""The files that layers 1 and 2 are judged against: graze's own, or a user's."""

import re
from dataclasses import dataclass
from pathlib import Path

from . import exact
from .baseline_folder import COUNTS, EXACT, FLAGS, locked_baseline, replace_baseline
from .files import InputError, Record, format_table, from_header, number, read_table, read_text
from .gate_flags import is_selection_flag
from .instructions import Count, Counts
from .runs import SCHEMA, check_schema, without_reference

COUNT_COLUMNS = ("name", "instructions", "toolchain")
REQUIRED = {EXACT: ("name", "mae", "checksum"), COUNTS: COUNT_COLUMNS}
FLAGS_TITLE = (
    "# The flags that this baseline was accepted with. The gate uses them unless given others."
)


def read_rows(path: Path) -> list[Record]:
    rows = read_table(path, REQUIRED[path.name]) if path.exists() else []
    for row in rows:
        check_schema(row, path)
    return rows


def count_of(row: Record) -> Count:
    if not number(row, "instructions") > 0:
        raise InputError(f"{row['name']}: its count of instructions is not above 0")
    return Count(
        int(number(row, "instructions")), int(number(row, "items")) if row.get("items") else None
    )


def count_rows(counts: Counts, toolchain: str) -> list[Record]:
    return [
        {
            "name": name,
            "instructions": str(count.instructions),
            "toolchain": toolchain,
            "items": str(count.items),
        }
        for name, count in counts.counted.items()
    ]


def with_schema(columns: tuple[str, ...], rows: list[Record]) -> bytes:
    return format_table((*columns, "schema"), (row | {"schema": str(SCHEMA)} for row in rows))


def matching(rows: list[Record], filters: list[str]) -> list[Record]:
    """Those that `bench` would select."""
    try:
        patterns = [re.compile(flag.partition("=")[2]) for flag in filters]
    except re.error as error:
        raise InputError(f"--filter: {error}") from error
    return [
        row
        for row in rows
        if all(
            pattern.search(row["name"]) or pattern.search(without_reference(row["name"]))
            for pattern in patterns
        )
    ]


@dataclass
class Baseline:
    folder: Path
    figures: list[Record]
    counts: list[Record]  # for any number of toolchains
    flags: list[str]

    def files(self) -> list[Path]:
        return [self.folder / name for name in (EXACT, COUNTS, FLAGS)]

    def toolchains(self) -> list[str]:
        return list(dict.fromkeys(row["toolchain"] for row in self.counts))

    def counts_for(self, toolchain: str, filters: list[str]) -> Counts:
        rows = [row for row in matching(self.counts, filters) if row["toolchain"] == toolchain]
        return Counts({row["name"]: count_of(row) for row in rows})

    def write(self) -> list[Path]:
        """Inside `locked_baseline`."""
        flags = "".join(f"{line}\n" for line in (FLAGS_TITLE, *self.flags))
        files = {
            EXACT: with_schema(exact.COLUMNS, self.figures) * bool(self.figures),
            COUNTS: with_schema((*COUNT_COLUMNS, "items"), self.counts) * bool(self.counts),
            FLAGS: flags.encode() * bool(self.flags),
        }
        replace_baseline(self.folder, files)
        return [self.folder / name for name, data in files.items() if data]


def read_flags(path: Path) -> list[str]:
    lines = [line.strip() for line in read_text(path).splitlines()] if path.exists() else []
    flags = [line for line in lines if line and not line.startswith("#")]
    if path.exists() and not (flags or FLAGS_TITLE in lines):
        raise InputError(f"{path}: it is not a baseline's list of flags")
    for flag in flags:
        if not is_selection_flag(flag):
            raise InputError(f"{path}: '{flag}' is not one of the gate's input flags")
    return flags


def read_locked_baseline(folder: Path) -> Baseline:
    """Any other file under its names is refused."""
    for name, columns in REQUIRED.items():
        if (folder / name).exists() and not from_header(read_text(folder / name), columns):
            raise InputError(
                f"{folder / name} lacks the columns {', '.join(columns)} of a baseline"
            )
    return Baseline(
        folder, read_rows(folder / EXACT), read_rows(folder / COUNTS), read_flags(folder / FLAGS)
    )


def read_baseline(folder: Path) -> Baseline:
    """Empty where there is none yet."""
    if not folder.exists():
        return Baseline(folder, [], [], [])
    if not folder.is_dir():
        raise InputError(f"--baseline: {folder} is not a folder")
    with locked_baseline(folder, to_write=False):
        return read_locked_baseline(folder)
