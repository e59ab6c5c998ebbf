"""A run's filters, and the points that `bench` sums each of them up as."""

import math
import re
import statistics
from collections import defaultdict
from dataclasses import dataclass
from typing import Callable, Iterable, NamedTuple, TypeVar

from .files import Record, number

Key = TypeVar("Key")
Item = TypeVar("Item")
MEAN = ""
# Between the values in a cell of summary.csv, where a point's inputs differ.
SEVERAL = " + "
# A mip kernel, a bias, a layout and a pyramid belong to the filter, and not to its input.
INPUT = ("texture", "scene", "size", "format", "color", "wrap", "alpha", "rounding", "input_hash")
SHARP_VULKAN = "vulkan-sharp"
# In place of a mip kernel: the levels that a DDS or KTX2 brings.
FILE_KERNEL = "file"
# A plug-in's method that starts so does not run on the CPU.
GPU_PREFIX = "gpu:"


class Filter(NamedTuple):
    family: str
    method: str
    n: int | None
    is_plugin: bool
    kernel: str
    bias: float
    is_fast: bool = False  # in its layout
    is_dense: bool = False  # in its pyramid
    is_srgb_twin: bool = False  # in sRGB, among filters on linear textures

    @property
    def is_on_gpu(self) -> bool:
        return self.is_plugin and self.method.startswith(GPU_PREFIX)

    @property
    def library_method(self) -> str:
        return "vulkan" if self.method == SHARP_VULKAN and not self.is_plugin else self.method

    @property
    def label(self) -> str:
        is_biased = self.bias or self.library_method != self.method
        return (
            self.library_method
            + f" N={self.n}" * bool(self.n)
            + ", dense" * self.is_dense
            + f", bias {self.bias:g}" * bool(is_biased)
            + f", {self.kernel}" * (self.kernel != "box")
            + ", sRGB" * self.is_srgb_twin
            + ", fast layout" * self.is_fast
        )

    @property
    def series(self) -> "Filter":
        """What it shares with itself at another N, or with another kernel or storage."""
        return self.compact._replace(n=None, kernel="box", is_srgb_twin=False)

    @property
    def compact(self) -> "Filter":
        return self._replace(is_fast=False)


class Point:
    """A row of summary.csv, with the figures that most plots need."""

    def __init__(self, key: Filter, row: Record):
        self.filter, self.row = key, row
        self.ns, self.mae, self.pop = (number(row, name) for name in ("ns_per_item", "mae", "pop"))


@dataclass
class Field:
    """Points that ran on the same inputs, and were judged against one reference."""

    points: list[Point]

    def values_of(self, column: str) -> str:
        return self.points[0].row[column].replace(SEVERAL, ", ") if self.points else ""

    @property
    def reference(self) -> str:
        """Empty where nothing was judged."""
        return self.values_of("reference")

    @property
    def threads(self) -> int:
        timed = (int(one.row["threads"]) for one in self.points if one.ns > 0)
        return max(timed, default=1)

    @property
    def frontier(self) -> list[Point]:
        """The fastest comes first."""
        on_it = (point for point in self.points if point.row["on_frontier"] == "1")
        return sorted(on_it, key=lambda point: point.ns)

    @property
    def rows(self) -> list[Record]:
        return [point.row for point in self.points]

    def inputs(self) -> str:
        texture, scene, size, color = map(self.values_of, ("texture", "scene", "size", "color"))
        return f"{texture} on {scene}, {size}, {color.replace('srgb', 'sRGB')}"

    def kernels(self) -> list[str]:
        return list(dict.fromkeys(point.filter.kernel for point in self.points))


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


def filter_of(row: Record) -> Filter:
    return Filter(
        row["family"],
        row["method"],
        int(number(row, "n")) if row["n"] else None,
        row["backend"] == "plugin",
        row.get("kernel") or "box",
        number(row, "lod_bias") if row.get("lod_bias") else 0,
        row.get("layout") == "fast",
        row.get("pyramid") == "dense",
    )


def input_of(row: Record) -> tuple[str, ...]:
    return tuple(row.get(column, "") for column in INPUT)


def is_dense_twin(row: Record) -> bool:
    """Whether it has a dense pyramid, which its method's name does not say already."""
    return row.get("pyramid") == "dense" and not row["method"].endswith("dense")


def has_floats(rows: Iterable[Record]) -> bool:
    return any(re.search(r"\df\b", row.get("format", "")) for row in rows)


def scale_of(rows: Iterable[Record]) -> str:
    """Of their errors, for an axis."""
    return "0–255" + " (logarithmic past white)" * has_floats(rows)


def one_layout(whole: Field) -> Field:
    """For figures of errors alone, where a fast point would only hide its compact twin, and one in
    sRGB is of other inputs."""
    keys = {point.filter for point in whole.points}
    twins = {key for key in keys if key.is_srgb_twin or key.is_fast and key.compact in keys}
    return Field([point for point in whole.points if point.filter not in twins])
