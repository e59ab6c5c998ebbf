"""A few filters' times side by side, in each of the ways that renderers sample.

`bench` prints the same, from results/headline.c.
"""

import math
import re
import statistics
from dataclasses import dataclass
from typing import Any

from .files import Record, number
from .points import Filter, filter_of, grouped, is_sampler, mean_of
from .runs import Run, without_reference
from .style import legend_beside, new_figure

# By the settings that end a case's name.
WAYS = {
    "": "linear",
    "/color:srgb": "sRGB",
    "/color:srgb/layout:fast": "sRGB fast",
    "/batch:4": "4 a call",
    "/uv:quads": "2x2 quads",
    "/batch:16/uv:quads": "4 quads",
}
COLOURS = ("#555555", "#0072b2", "#56b4e9", "#d55e00", "#e69f00", "#009e73")
NOTE = "On the best back end and one thread; geometric means over the same textures and scenes."
# Times the median. Longer bars are cut, or one slow peer would flatten all the others.
LONGEST_BAR = 5


@dataclass
class Times:
    filter: Filter
    by_way: list[float]  # NaN where it did not run so


def place_of(row: Record) -> str:
    return f"/{row['texture']}/{row['scene']}"


def way_of(row: Record) -> str | None:
    settings = without_reference(row["name"]).partition(place_of(row))[2]
    way = re.sub("/size:[^/]*|/uv:plane", "", settings)
    return way if way in WAYS else None


def time_in(rows: list[Record], way: str) -> float:
    """Beside a peer that computes its own UVs, the library is timed doing so too."""
    alike = [row for row in rows if way_of(row) == way]
    return mean_of([row for row in alike if row["uv"] == "plane"] or alike, "ns_per_item")


def headline_of(run: Run) -> list[Times]:
    timed = [
        row
        for row in run.rows
        if is_sampler(row)
        and row["backend"] in ("plugin", run.details.get("best_backend"))
        and row["threads"] == "1"
        and row["n"] in ("", "16")
        and number(row, "ns_per_item") > 0
    ]
    places = {place_of(row) for row in timed if way_of(row)}
    shared = (row for row in timed if place_of(row) in places and way_of(row) is not None)
    found = [
        Times(key, [time_in(rows, way) for way in WAYS])
        for key, rows in grouped(shared, lambda row: filter_of(row).compact).items()
    ]
    return [times for times in found if sum(ns > 0 for ns in times.by_way) > 1]


def headline_figure(headline: list[Times]) -> Any:
    if not headline:
        return None
    figure = new_figure(
        "Time as renderers sample", f"{NOTE} Shorter is better.", height=1.6 + 1.05 * len(headline)
    )
    axes = figure.subplots()
    longest = LONGEST_BAR * statistics.median(
        ns for times in headline for ns in times.by_way if ns > 0
    )
    for index, (name, colour) in enumerate(zip(WAYS.values(), COLOURS)):
        bars = {
            row + 0.14 * (index - 2.5): times.by_way[index]
            for row, times in enumerate(headline)
            if not math.isnan(times.by_way[index])
        }
        if bars:
            lengths = [min(ns, longest) for ns in bars.values()]
            drawn = axes.barh(list(bars), lengths, 0.13, color=colour, label=name)
            labels = [f"{ns:.1f}" + ", cut short" * (ns > longest) for ns in bars.values()]
            axes.bar_label(drawn, labels, size=8, padding=3)
    axes.set_yticks(range(len(headline)), [times.filter.label for times in headline])
    axes.set(xlabel="Nanoseconds a pixel", ylim=(len(headline) - 0.5, -0.5))
    axes.margins(x=0.18)
    axes.grid(axis="y", visible=False)
    legend_beside(axes)
    return figure
