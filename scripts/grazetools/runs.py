"""A stored run: its results.csv, and the machine in its run.json."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .files import InputError, Record, number, read_table, read_text

SCHEMA = 1
# Two rows are comparable only where these agree.
SETTINGS = ("size", "format", "color", "wrap", "kernel", "alpha", "rounding", "batch", "input_hash")


@dataclass
class Run:
    folder: Path
    rows: list[Record]
    details: dict[str, Any]


def read_details(path: Path) -> dict[str, Any]:
    try:
        details = json.loads(read_text(path)) if path.exists() else {}
    except json.JSONDecodeError as error:
        raise InputError(f"{path}: {error}") from error
    if not isinstance(details, dict):
        raise InputError(f"{path}: it does not describe a run")
    return details


def files_of(place: Path) -> tuple[Path, Path]:
    """The results and their run.json, from a folder or a CSV file."""
    path = place / "results.csv" if place.is_dir() else place
    return path, path.parent / "run.json"


def read_run(place: Path) -> Run:
    path, details = files_of(place)
    rows = read_table(path, ("schema", "name", "family", "method", "backend", "ns_per_item"))
    names = set()
    for row in rows:
        if number(row, "schema") != SCHEMA:
            raise InputError(f"{path}: format {row['schema']} is unknown; this reads {SCHEMA}")
        if row["name"] in names:
            raise InputError(f"{path}: {row['name']} is there twice")
        names.add(row["name"])
    return Run(path.parent, rows, read_details(details))


def portable_name(row: Record) -> str:
    """The name less the back end and threads, which differ by machine and change no output."""
    kind = "/plugin" if row["backend"] == "plugin" else ""
    return re.sub(r"/[^/]+/threads:\d+", kind, row["name"], count=1)
