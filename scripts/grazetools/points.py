"""A run's filters, each summed up as one point over the inputs that all of them share.

The rule is in docs/bench.md. `bench` applies it for its own table, in results/frontier.c, and
tests/cli/test_frontier.py holds the two together.
"""

import math
import statistics
from collections import defaultdict
from dataclasses import dataclass
from typing import Callable, Iterable, TypeVar

from .files import Record, number
from .runs import SETTINGS

Key = TypeVar("Key")
Item = TypeVar("Item")
# Errors this close are one error, which seven stored digits might order either way.
ERROR_SLACK = 1e-5
MEAN = ""


@dataclass
class Point:
    family: str
    method: str
    n: int | None
    is_plugin: bool
    ns: float
    mae: float
    flicker: float
    probes: float
    overhead: float
    on_frontier: bool = False

    @property
    def label(self) -> str:
        return self.method if self.n is None else f"{self.method} N={self.n}"


@dataclass
class Field:
    points: list[Point]
    rows: list[Record]  # of the shared inputs, on every back end and thread count
    threads: int = 1
    counts_uv_work: bool = False

    def values_of(self, column: str) -> str:
        values = list(dict.fromkeys(row[column] for row in self.rows if row.get(column)))
        return ", ".join(values) if len(values) <= 3 else f"{len(values)} {column}s"

    def inputs(self) -> str:
        return f"{self.values_of('texture')} on {self.values_of('scene')}, {self.values_of('size')}"


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def mean_of(rows: Iterable[Record], column: str) -> float:
    """Geometric, over the cells that are filled."""
    values = [value for row in rows if not math.isnan(value := number(row, column))]
    if not values:
        return math.nan
    return statistics.geometric_mean(values) if min(values) > 0 else 0


def filter_of(row: Record) -> tuple[str, str, int | None, bool]:
    n = int(number(row, "n")) if row["n"] else None
    return row["family"], row["method"], n, row["backend"] == "plugin"


def input_of(row: Record) -> tuple[str, ...]:
    return tuple(row.get(column, "") for column in ("texture", "scene", *SETTINGS))


def shared_rows(rows: list[Record]) -> list[Record]:
    lead = rows[0]
    alike = [
        row
        for row in rows
        if row["batch"] == lead["batch"]
        and (row["uv"] == "differences") == (lead["uv"] == "differences")
    ]
    by_input = grouped(alike, input_of).values()
    most = max(len(set(map(filter_of, group))) for group in by_input)
    return [row for group in by_input if len(set(map(filter_of, group))) == most for row in group]


def mark_frontier(points: list[Point]) -> None:
    least_error = math.inf
    for point in sorted((point for point in points if point.ns > 0), key=lambda point: point.ns):
        if point.family != "control" and point.mae < least_error * (1 - ERROR_SLACK):
            point.on_frontier = True
            least_error = point.mae


def field_of(all_rows: list[Record]) -> Field:
    samplers = [row for row in all_rows if row["family"] in ("isotropic", "aniso", "control")]
    if not samplers:
        return Field([], [])
    rows = shared_rows(samplers)
    fast = [row for row in rows if row["backend"] != "golden"] or rows
    field = Field([], rows, min(int(number(row, "threads")) for row in fast))
    for key, group in grouped(rows, filter_of).items():
        # Beside a peer that computes its own UVs, the library is timed doing so too.
        own_uvs = [row for row in group if row["uv"] == "plane"]
        covers_all = set(map(input_of, own_uvs)) == set(map(input_of, group))
        field.counts_uv_work |= covers_all
        chosen = own_uvs if covers_all else [row for row in group if row["uv"] != "plane"]
        timed = [row for row in chosen if number(row, "threads") == field.threads]
        times = [
            mean_of(part, "ns_per_item")
            for part in grouped(timed, lambda row: row["backend"]).values()
        ]
        figures = (
            mean_of(chosen, column) for column in ("mae", "flicker", "probes_per_pixel", "overhead")
        )
        mae, flicker, probes, overhead = figures
        field.points.append(
            Point(*key, min(times, default=math.nan), mae, flicker, probes, overhead)
        )
    mark_frontier(field.points)
    return field


def fields_by_texture(all_rows: list[Record]) -> dict[str, Field]:
    """Under MEAN, that of all; and then each texture's, if that is a mean of several."""
    mean = field_of(all_rows)
    textures = grouped(mean.rows, lambda row: row["texture"])
    apart = {name: field_of(rows) for name, rows in textures.items() if len(textures) > 1}
    return {MEAN: mean} | apart
