"""Figures about filters, other than error_figures'. Each is None where the run lacks its data."""

import math
from typing import Any

import numpy

from .files import Record, number
from .points import SEVERAL, Field, Filter, filter_of, grouped, input_of, mean_of, scale_of
from .style import (
    MUTED,
    colour_of,
    legend_beside,
    look_of,
    look_of_kernel,
    new_figure,
    numbers,
    reference_text,
)


def pops(field: Field) -> Any:
    points = [
        point for point in field.points if point.pop >= 0 and point.filter.family != "control"
    ]
    if not points:
        return None
    # A gap follows each method's bars.
    places: dict[Filter, float] = {}
    for index, series in enumerate(grouped(points, lambda point: point.filter.series).values()):
        for point in series:
            places.setdefault(point.filter._replace(kernel="box"), len(places) + 0.6 * index)
    bottom = max(places.values()) + 0.8
    figure = new_figure(
        "How much each filter pops",
        f"{field.values_of('texture')}; geometric means. It needs no reference. Shorter is better.",
        height=max(2.8, 1.6 + 0.17 * bottom),
    )
    axes = figure.subplots()
    kernels = field.kernels()
    for index, kernel in enumerate(kernels):
        shown = [point for point in points if point.filter.kernel == kernel]
        values = [point.pop for point in shown]
        rows = [places[point.filter._replace(kernel="box")] for point in shown]
        if index:
            look = look_of_kernel(index) | {"linestyle": "", "color": "#222222"}
            axes.plot(values, rows, label=kernel, **look)
        else:
            colours = [look_of(point.filter)["color"] for point in shown]
            axes.barh(rows, values, 0.8, color=colours, label=f"{kernel} (bars)")
    for key, same in grouped(points, lambda point: point.filter._replace(kernel="box")).items():
        axes.annotate(
            f"{same[0].pop:.2f}",
            (max(point.pop for point in same), places[key]),
            xytext=(5, 0),
            textcoords="offset points",
            va="center",
            size=8,
        )
    axes.set_yticks(list(places.values()), [key.label for key in places], size=8)
    axes.set(
        xlabel="The worst step's mean change as the footprint grows or turns, "
        f"{scale_of(field.rows)}\n"
        "(a filter that ignores the footprint scores 0, and shimmers instead)",
        xlim=(0, 1.08 * max(point.pop for point in points) or 1),
        ylim=(bottom, -0.8),
    )
    axes.grid(axis="y", visible=False)
    if kernels != ["box"]:
        legend_beside(axes, title="Mip kernel")
    return figure


def cases_of(field: Field, rows: list[Record]) -> list[Record]:
    """The rows behind its points, and the same on other back ends and threads."""
    points = {point.filter: point.row for point in field.points if not point.filter.is_srgb_twin}
    own = [
        row
        for row in rows
        if (point := points.get(filter_of(row)))
        and all(
            row[column] in point[column].split(SEVERAL)
            for column in ("reference", "size", "format", "color", "wrap", "alpha", "batch")
        )
        and (row["uv"] == point["uv"] or {row["uv"], point["uv"]} == {"arrays", "plane"})
    ]
    by_input = grouped(own, input_of).values()
    return [row for group in by_input if set(map(filter_of, group)) == set(points) for row in group]


def speedups(field: Field, all_rows: list[Record]) -> Any:
    rows = [
        row
        for row in cases_of(field, all_rows)
        if number(row, "speedup") > 0
        and row["family"] != "control"
        and (row["backend"], row["threads"]) != ("golden", "1")
        and filter_of(row).kernel == field.points[0].filter.kernel
    ]
    filters = list({key._replace(n=None): key for key in map(filter_of, rows)}.values())
    executions = grouped(rows, lambda row: (row["backend"], row["threads"]))
    if not rows:
        return None
    figure = new_figure("Speed-up by back end and threads", f"{field.inputs()}; geometric means.")
    axes = figure.subplots()
    width = 0.8 / len(executions)
    for index, ((backend, threads), group) in enumerate(executions.items()):
        by_filter = grouped(group, filter_of)
        bars = axes.bar(
            numpy.arange(len(filters)) - 0.4 + (index + 0.5) * width,
            [mean_of(by_filter.get(key, []), "speedup") for key in filters],
            width,
            label=f"{backend}, threads: {threads}",
        )
        axes.bar_label(bars, fmt="%.0f", size=8 if len(executions) <= 3 else 5)
    axes.set_xticks(
        range(len(filters)),
        [key._replace(kernel="box").label for key in filters],
        size=8,
        rotation=30,
        rotation_mode="anchor",
        ha="right",
    )
    axes.set_ylabel("Times as fast as golden on one thread")
    axes.grid(axis="x", visible=False)
    legend_beside(axes)
    return figure


def footprints(records: list[Record]) -> Any:
    scenes = list(grouped(records, lambda row: row["scene"]).items())[:6]
    if not scenes:
        return None
    figure = new_figure(
        "What the scenes ask of a filter", "Shares of covered pixels.", height=1 + 2.3 * len(scenes)
    )
    for (scene, rows), (left, right) in zip(scenes, figure.subplots(len(scenes), 2, squeeze=False)):
        texture = rows[0]["texture"]
        own = (row for row in rows if row["texture"] == texture)
        quantities = grouped(own, lambda row: row["quantity"])
        levels = [quantity for quantity in quantities if quantity != "ratio"]
        for quantity, bins in quantities.items():
            places, pixels = numbers(bins, "bin"), numbers(bins, "pixels")
            shares = 100 * pixels / pixels.sum()
            if quantity == "ratio":
                right.bar(numpy.log2(places), shares, 0.23, align="edge", color=MUTED)
            else:
                method, _, pyramid = quantity.removeprefix("level:").partition("/pyramid:")
                width = 0.8 / len(levels)
                shift = (levels.index(quantity) + 0.5) * width - 0.4
                colour, label = colour_of(method, bool(pyramid)), method + ", dense" * bool(pyramid)
                left.bar(places + shift, shares, width, color=colour, label=label)
        left.set(title=f"{texture} on {scene[:50]}", xlabel="Finest level read", ylabel="%")
        left.xaxis.get_major_locator().set_params(integer=True)
        left.legend()
        right.set_xticks(range(7), [f"{2 ** power}:1" for power in range(7)])
        right.set(xlabel="Anisotropy (the last bar holds all beyond it)", ylabel="%")
    return figure


def draw_sweep(axes: Any, rows: list[Record], filters: list[Filter], top: float) -> None:
    for (method, n, is_plugin, pyramid), series in grouped(
        rows, lambda row: (row["method"], row["n"], bool(row["backend"]), row.get("pyramid"))
    ).items():
        key = Filter("", method, int(number(series[0], "n")) if n else None, is_plugin, "box", 0)
        same = (one for one in filters if (one.method, one.is_plugin) == (method, is_plugin))
        key = next(same, key)._replace(n=key.n, is_dense=pyramid == "dense")
        # A footprint is the same after half a turn.
        degrees, errors = numbers(series, "degrees"), numpy.sqrt(numbers(series, "mae"))
        angles = numpy.radians([*degrees, *degrees + 180, degrees[0]])
        look = look_of(key) | {"marker": ""}
        axes.plot(angles, numpy.resize(errors, len(angles)), label=key.label, **look)
    axes.tick_params(labelsize=7, pad=-2)
    # On a square-root scale, the good filters are more than a dot beside the bad ones.
    rings = [ring for ring in (1, 4, 9, 16, 36, 64) if ring < top]
    axes.set_rgrids(list(map(math.sqrt, rings)), list(map(str, rings)), angle=67)
    axes.set_ylim(0, 1.03 * math.sqrt(top))


def sweep(records: list[Record], field: Field) -> Any:
    if not records:
        return None
    references = grouped(records, lambda row: row["reference"])
    ratios = list(grouped(records, lambda row: row["ratio"]))
    height = 1.5 + 2.9 * len(references)
    figure = new_figure(
        "Error against rotation and anisotropy",
        f"MAE on {records[0]['texture']} by the footprint's angle; its short axis is 1.5 texels. "
        "Nearer the centre is better.",
        width=11,
        height=height,
    )
    panels = figure.subplots(
        len(references), len(ratios), subplot_kw={"projection": "polar"}, squeeze=False
    )
    top = max(number(row, "mae") for row in records) or 1
    filters = [point.filter for point in field.points]
    for line, (reference, rows) in zip(panels, references.items()):
        for axes, ratio in zip(line, ratios):
            draw_sweep(axes, [row for row in rows if row["ratio"] == ratio], filters, top)
            axes.set_title(f"{ratio}:1, against {reference_text(reference)}", loc="center", size=9)
    handles, labels = panels[0][0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="lower center", ncol=5, fontsize=9)
    # Room for the legend, which the layout does not see.
    figure.supxlabel(" ", size=8 + 15 * math.ceil(len(labels) / 5))
    return figure
