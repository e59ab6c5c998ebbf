"""Filters' errors, with a panel for each reference. Each is None where the run lacks its data."""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import Any, Callable

from matplotlib.lines import Line2D

from .files import number
from .labels import Label, on_page, place_labels
from .points import MEAN, Field, Filter, Point, grouped, one_layout, scale_of
from .style import (
    legend_beside,
    look_of,
    look_of_kernel,
    look_of_storage,
    new_figure,
    plain_log_ticks,
    reference_text,
)

MOST_TEXTURES = 30
# Marks that are this many typographic points apart look like one.
SAME_PLACE = 7


@dataclass
class Cost:
    """A plot of error against one cost, as both its PNG and the report draw it."""

    name: str
    file: str
    column: str  # of summary.csv, which goes across
    label: str
    note: str
    choose: Callable[[Field], list[Point]]

    def x_of(self, point: Point) -> float:
        return number(point.row, self.column)

    def points_of(self, field: Field) -> list[Point]:
        return [one for one in self.choose(field) if self.x_of(one) > 0 and one.mae >= 0]

    def label_for(self, field: Field) -> str:
        return self.label.format(threads=f"{field.threads} thread" + "s" * (field.threads > 1))


def lines_of(points: list[Point]) -> list[list[Point]]:
    return list(grouped(points, lambda point: point.filter._replace(n=None)).values())


def at_largest_n(field: Field) -> list[Point]:
    return [line[-1] for line in lines_of(field.points)]


COSTS = TIME, PROBES, MEMORY = (
    Cost(
        "time",
        "mae-vs-time.png",
        "ns_per_item",
        "Nanoseconds a pixel ({threads}, fastest back end)",
        "Down and left is better.",
        lambda field: field.points,
    ),
    Cost(
        "probes",
        "mae-vs-probes.png",
        "probes_per_pixel",
        "Probes a pixel (a lone texel read counts as one)",
        "Down and left is better.",
        lambda field: one_layout(field).points,
    ),
    Cost(
        "memory",
        "memory-vs-mae.png",
        "overhead",
        "Bytes of the pyramid over those of level 0",
        "Each filter is at its largest N.",
        at_largest_n,
    ),
)


def new_panels(title: str, subtitle: str, fields: list[Field], height: float) -> tuple[Any, Any]:
    figure = new_figure(title, subtitle, 4 + 5.4 * len(fields), height)
    panels = figure.subplots(1, len(fields), sharex=True, sharey=True, squeeze=False)[0]
    for axes, field in zip(panels, fields):
        axes.set_title(f"Against {reference_text(field.reference)}", weight="bold")
    return figure, panels


def error_label(field: Field) -> str:
    return f"Mean absolute error, {scale_of(field.rows)}"


def add_legend(panels: Any, title: str = "") -> None:
    entries = {line.get_label(): line for axes in panels for line in axes.lines}
    named = [line for name, line in entries.items() if not name.startswith("_")]
    legend_beside(panels[-1], handles=named, title=title, fontsize=9, labelspacing=0.35)


def legend_text(key: Filter) -> str:
    label = key.series.label.lstrip("_")
    if key.is_on_gpu:
        return f"{label}\n(not on the CPU)"
    if key.is_plugin or key.family == "control":
        return f"{label} ({'plug-in' if key.is_plugin else 'control'})"
    if key.method == "vulkan":
        return f"{label} (trilinear at N=1)"
    return "8x8 supersampling" if key.method == "supersample" else label


def look_of_curve(key: Filter, kernels: list[str]) -> dict[str, Any]:
    of_kernel = look_of_kernel(kernels.index(key.kernel)) if len(kernels) > 1 else {}
    return look_of(key) | of_kernel | look_of_storage(key)


def explained_looks(keys: list[Filter]) -> dict[str, dict[str, Any]]:
    """The legend's entries that are no filter's own: for mip kernels, sRGB and the fast layout."""
    plain = {"color": "#555555", "marker": "o", "markersize": 6, "linestyle": "", "linewidth": 1}
    kernels = list(dict.fromkeys(key.kernel for key in keys))
    looks = {
        f"mip kernel: {name}": plain | look_of_kernel(index)
        for index, name in enumerate(kernels if len(kernels) > 1 else [])
    }
    for key in keys:
        if label := ", ".join(["sRGB"] * key.is_srgb_twin + ["fast layout"] * key.is_fast):
            looks[label] = plain | look_of_storage(key) | {"linestyle": ""}
    return looks


def draw_lines(axes: Any, points: list[Point], cost: Cost, kernels: list[str]) -> None:
    named = set()
    for line in lines_of(points):
        key = line[0].filter
        look = look_of_curve(key, kernels) | ({"linestyle": ""} if len(line) == 1 else {})
        label = "_" if key.series in named else legend_text(key)
        named.add(key.series)
        axes.plot(list(map(cost.x_of, line)), [point.mae for point in line], label=label, **look)


def labels_of_n(axes: Any, line: list[Point], cost: Cost) -> list[Label]:
    """Points that all but coincide share a label."""
    places = [(cost.x_of(point), point.mae) for point in line]
    seen = on_page(axes, places)
    labels, first = [], 0
    for index, point in enumerate(line):
        if index + 1 < len(line) and math.dist(seen[first], seen[index + 1]) < SAME_PLACE:
            continue
        text = f"{line[first].filter.n}–" * (first < index) + str(point.filter.n)
        labels.append(Label(text, places[index], look_of(point.filter)["color"]))
        first = index + 1
    return labels


def draw_frontier(axes: Any, points: list[Point]) -> None:
    if frontier := [(point.ns, point.mae) for point in Field(points).frontier]:
        look = {"color": "#f2d9a0", "linewidth": 7, "solid_capstyle": "round", "zorder": 1}
        axes.step(*zip(*frontier), where="post", label="frontier", **look)


def error_against(cost: Cost, fields: list[Field]) -> Any:
    shown = list(map(cost.points_of, fields))
    if not any(shown):
        return None
    kernels = fields[0].kernels()
    kernel = f", {kernels[0]} mip kernel" * (len(kernels) == 1 and kernels != ["box"])
    subtitle = f"{fields[0].inputs()}{kernel}; geometric means. {cost.note}"
    figure, panels = new_panels(f"What accuracy costs in {cost.name}", subtitle, fields, 6.4)
    for axes, points in zip(panels, shown):
        draw_lines(axes, points, cost, kernels)
        if cost is TIME:
            draw_frontier(axes, points)
        axes.set(xscale="log", xlabel=cost.label_for(fields[0]))
    for name, look in explained_looks([point.filter for point in shown[-1]]).items():
        panels[-1].add_line(Line2D([], [], label=name, **look))
    panels[0].set_ylabel(error_label(fields[0]))
    plain_log_ticks(panels[0].xaxis)
    if all(point.mae > 0 for points in shown for point in points):
        panels[0].set_yscale("log")
        plain_log_ticks(panels[0].yaxis)
    is_numbered = cost is not MEMORY and any(point.filter.n for point in shown[0])
    add_legend(panels, "Numbers are N" * is_numbered)
    if not is_numbered:
        return figure
    figure.draw_without_rendering()
    for axes in panels:
        # Which takes it out of the layout, so that the labels cannot move it.
        axes.set_position(axes.get_position())
    for axes, points in zip(panels, shown):
        # Another kernel's points lie just above or below these.
        numbered = [one for one in points if one.filter.n and one.filter.kernel == kernels[0]]
        labels = [label for line in lines_of(numbered) for label in labels_of_n(axes, line, cost)]
        if labels:
            place_labels(axes, labels, [(cost.x_of(point), point.mae) for point in points])
    return figure


def rivals(field: Field) -> list[Point]:
    return [one for one in at_largest_n(field) if one.filter.family != "control" and one.mae > 0]


def finish_rows(panels: Any, field: Field, names: list[str], legend_title: str = "") -> None:
    """For panels that have a row for each name, and error across."""
    panels[0].set_yticks(range(len(names)), names)
    panels[0].set_ylim(len(names) - 0.5, -0.5)
    for axes in panels:
        axes.set(xscale="log", xlabel=error_label(field))
    plain_log_ticks(panels[0].xaxis)
    add_legend(panels, legend_title)


def error_by_texture(by_reference: list[dict[str, Field]]) -> Any:
    first = by_reference[0]
    textures = [name for name, field in first.items() if name != MEAN and rivals(field)]
    if not textures:
        return None
    textures.sort(key=lambda name: -min(point.mae for point in rivals(first[name])))
    shown = [MEAN, *textures[:MOST_TEXTURES]]
    cut = f" These are the hardest {MOST_TEXTURES} of {len(textures)}."
    figure, panels = new_panels(
        "Error on each texture",
        f"Each filter is at its largest N. Left is better.{cut * (len(textures) > MOST_TEXTURES)}",
        [fields[MEAN] for fields in by_reference],
        max(4.6, 1.8 + 0.3 * len(shown)),
    )
    kernel = first[MEAN].kernels()[0]
    for axes, fields in zip(panels, by_reference):
        marks = defaultdict(list)
        for row, name in enumerate(shown):
            for point in rivals(fields.get(name, Field([]))):
                if point.filter.kernel == kernel:
                    marks[point.filter].append((point.mae, row))
        for key, places in marks.items():
            look = look_of(key) | {"linestyle": "", "alpha": 0.85}
            axes.plot(*zip(*places), label=key.label.lstrip("_"), **look)
    finish_rows(panels, first[MEAN], [name[-40:] or "geometric mean" for name in shown])
    panels[0].get_yticklabels()[0].set_weight("bold")
    return figure


def error_by_kernel(fields: list[Field]) -> Any:
    kernels = fields[0].kernels()
    by_series = grouped(rivals(fields[0]), lambda point: point.filter.series)
    # One that reads only level 0 has the same error with each.
    rows = [key for key, same in by_series.items() if len({point.mae for point in same}) > 1]
    if not rows:
        return None
    figure, panels = new_panels(
        "Error with each mip kernel",
        f"{fields[0].inputs()}; geometric means. Left is better.",
        fields,
        max(3.2, 1.8 + 0.32 * len(rows)),
    )
    for axes, field in zip(panels, fields):
        shown = (one for one in rivals(field) if one.filter.series in rows)
        by_kernel = grouped(shown, lambda point: point.filter.kernel)
        for index, kernel in enumerate(kernels):
            axes.plot(
                [point.mae for point in by_kernel[kernel]],
                [rows.index(point.filter.series) for point in by_kernel[kernel]],
                label=kernel,
                **look_of_kernel(index) | {"linestyle": "", "color": f"C{index}", "markersize": 7},
            )
    names = [by_series[key][0].filter._replace(kernel="box").label for key in rows]
    finish_rows(panels, fields[0], names, "Mip kernel")
    return figure
