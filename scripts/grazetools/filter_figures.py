"""The figures about filters. Each returns None where the run has nothing for it."""

import math
from dataclasses import replace
from typing import Any, Callable

from .files import Record, number
from .points import MEAN, Field, Point, filter_of, grouped, mean_of
from .style import MUTED, colour_of, legend_beside, new_figure, plain_log_ticks

CONTROL_MARKERS = {"rip-major": "+", "rip-minor": "1"}
MOST_TEXTURES = 30


def label_n(axes: Any, places: list[tuple[float, float]], series: list[Point]) -> None:
    """Points that all but coincide share a label."""
    first = 0
    for index, (x, y) in enumerate(places):
        following = places[index + 1 : index + 2]
        if (
            following
            and math.dist(
                *((math.log(a), math.log(b or 1e-3)) for a, b in (places[index], following[0]))
            )
            < 0.07
        ):
            continue
        text = f"{series[first].n}–{series[index].n}" if first < index else str(series[index].n)
        axes.annotate(
            text,
            (x, y),
            xytext=(5, 3),
            textcoords="offset points",
            size=8,
            color=colour_of(series[0].method),
        )
        first = index + 1


def error_against(
    field: Field, x_of: Callable[[Point], float], title: str, x_label: str, note: str = ""
) -> Any:
    points = [point for point in field.points if x_of(point) > 0 and point.mae >= 0]
    if not points:
        return None
    figure = new_figure(title, f"{field.inputs()}; geometric means. {note}")
    axes = figure.subplots()
    for (method, is_plugin), series in grouped(
        points, lambda point: (point.method, point.is_plugin)
    ).items():
        places = [(x_of(point), point.mae) for point in series]
        is_control = series[0].family == "control"
        label = (
            f"{method} (plug-in)"
            if is_plugin
            else f"{method} (control)"
            if is_control
            else "vulkan (trilinear at N=1)"
            if method == "vulkan"
            else "8x8 supersampling"
            if method == "supersample"
            else method
        )
        marker = (
            "s"
            if is_plugin
            else CONTROL_MARKERS.get(method, "x")
            if is_control
            else "^"
            if series[0].family == "isotropic"
            else "o"
        )
        axes.plot(
            *zip(*places),
            marker=marker,
            color=colour_of(method),
            label=label.lstrip("_"),
            linewidth=(len(series) > 1) * (2.2 if method == "graze" else 1.2),
            markersize=6,
        )
        if series[0].n:
            label_n(axes, places, series)
    axes.set(
        xscale="log",
        xlabel=x_label,
        ylabel=f"Mean absolute error, 0–255 ({field.values_of('reference')} reference)",
    )
    plain_log_ticks(axes.xaxis)
    if min(point.mae for point in points) > 0:
        axes.set_yscale("log")
        plain_log_ticks(axes.yaxis)
    legend_beside(axes, title="Numbers are N" * any(point.n for point in points), alignment="left")
    return figure


def error_against_time(field: Field) -> Any:
    threads = "1 thread" if field.threads == 1 else f"{field.threads} threads"
    figure = error_against(
        field,
        lambda point: point.ns,
        "What accuracy costs in time",
        f"Nanoseconds a pixel ({threads}, fastest back end)",
        "Down and left is better.",
    )
    frontier = sorted((point.ns, point.mae) for point in field.points if point.on_frontier)
    if figure and frontier:
        axes = figure.axes[0]
        axes.step(
            *zip(*frontier),
            where="post",
            color="#f2d9a0",
            linewidth=7,
            zorder=1,
            label="frontier",
            solid_capstyle="round",
        )
        legend_beside(axes, title="Numbers are N", alignment="left")
    return figure


def error_against_probes(field: Field) -> Any:
    return error_against(
        field,
        lambda point: point.probes,
        "What accuracy costs in probes",
        "Probes a pixel (a lone texel read counts as one)",
    )


def error_against_memory(field: Field) -> Any:
    largest_n = {(point.method, point.is_plugin): replace(point, n=None) for point in field.points}
    return error_against(
        Field(list(largest_n.values()), field.rows),
        lambda point: point.overhead,
        "What accuracy costs in memory",
        "Bytes of the pyramid over those of level 0",
        "Each filter is at its largest N.",
    )


def error_by_texture(fields: dict[str, Field]) -> Any:
    largest_n = {
        name: {
            (point.method, point.is_plugin): point
            for point in field.points
            if point.family != "control" and point.mae > 0
        }
        for name, field in fields.items()
    }
    textures = [name for name in fields if name != MEAN and largest_n[name]]
    if not textures:
        return None
    textures.sort(key=lambda name: -min(point.mae for point in largest_n[name].values()))
    shown = [MEAN, *textures[:MOST_TEXTURES]]
    cut = f" These are the hardest {MOST_TEXTURES} of {len(textures)}." * (
        len(textures) > MOST_TEXTURES
    )
    figure = new_figure(
        "Error on each texture",
        f"Each filter is at its largest N. Left is better.{cut}",
        height=max(4.2, 1.6 + 0.3 * len(shown)),
    )
    axes = figure.subplots()
    for key in dict.fromkeys(key for name in shown for key in largest_n[name]):
        rows = [
            (row, largest_n[name][key]) for row, name in enumerate(shown) if key in largest_n[name]
        ]
        first = rows[0][1]
        axes.plot(
            [point.mae for _, point in rows],
            [row for row, _ in rows],
            "s" if first.is_plugin else "^" if first.family == "isotropic" else "o",
            color=colour_of(first.method),
            label=first.label.lstrip("_"),
            alpha=0.85,
        )
    axes.set_yticks(range(len(shown)), [name[-40:] or "geometric mean" for name in shown])
    axes.get_yticklabels()[0].set_weight("bold")
    reference = fields[MEAN].values_of("reference")
    axes.set(xscale="log", xlabel=f"Mean absolute error, 0–255 ({reference} reference)")
    axes.set_ylim(len(shown) - 0.5, -0.5)
    plain_log_ticks(axes.xaxis)
    legend_beside(axes)
    return figure


def speedups(field: Field) -> Any:
    rows = [
        row
        for row in field.rows
        if number(row, "speedup") > 0
        and row["family"] != "control"
        and (row["backend"], row["threads"]) != ("golden", "1")
    ]
    filters = list({row["method"]: filter_of(row) for row in rows}.values())
    executions = grouped(rows, lambda row: (row["backend"], row["threads"]))
    if not rows:
        return None
    figure = new_figure("Speed-up by back end and threads", f"{field.inputs()}; geometric means.")
    axes = figure.subplots()
    width = 0.8 / len(executions)
    for index, ((backend, threads), group) in enumerate(executions.items()):
        by_filter = grouped(group, filter_of)
        bars = axes.bar(
            [place - 0.4 + (index + 0.5) * width for place in range(len(filters))],
            [mean_of(by_filter[key], "speedup") for key in filters],
            width,
            label=f"{backend}, threads: {threads}",
        )
        axes.bar_label(bars, fmt="%.0f", size=8 if len(executions) <= 3 else 5)
    axes.set_xticks(
        range(len(filters)),
        [method + (f"\nN={n}" if n else "") for _, method, n, _ in filters],
        size=8,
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
        for quantity, bins in grouped(
            (row for row in rows if row["texture"] == texture), lambda row: row["quantity"]
        ).items():
            places = [number(row, "bin") for row in bins]
            pixels = [number(row, "pixels") for row in bins]
            shares = [100 * count / sum(pixels) for count in pixels]
            method = quantity.removeprefix("level:")
            if quantity == "ratio":
                right.bar(
                    [math.log2(place) for place in places], shares, 0.23, align="edge", color=MUTED
                )
            else:
                shift = 0.2 if method == "graze" else -0.2
                left.bar(
                    [place + shift for place in places],
                    shares,
                    0.4,
                    color=colour_of(method),
                    label=method,
                )
        left.set(title=f"{texture} on {scene[:50]}", xlabel="Finest level read", ylabel="%")
        left.xaxis.get_major_locator().set_params(integer=True)
        left.legend()
        right.set_xticks(range(7), [f"{2 ** power}:1" for power in range(7)])
        right.set(xlabel="Anisotropy (the last bar holds all beyond it)", ylabel="%")
    return figure


def sweep(records: list[Record]) -> Any:
    ratios = grouped(records, lambda row: row["ratio"])
    if not records:
        return None
    figure = new_figure(
        "Error against rotation and anisotropy",
        f"MAE on {records[0]['texture']} ({records[0]['reference']} reference) by the footprint's "
        "angle; its short axis is 1.5 texels. Nearer the centre is better.",
        width=11,
        height=4.2,
    )
    panels = figure.subplots(1, len(ratios), subplot_kw={"projection": "polar"}, squeeze=False)[0]
    for axes, (ratio, rows) in zip(panels, ratios.items()):
        for (method, n, _), series in grouped(
            rows, lambda row: (row["method"], row["n"], row["backend"])
        ).items():
            # A footprint is the same after half a turn.
            angles = [
                math.radians(number(row, "degrees") + turn) for turn in (0, 180) for row in series
            ]
            errors = [math.sqrt(number(row, "mae")) for row in series] * 2
            axes.plot(
                angles + angles[:1],
                errors + errors[:1],
                color=colour_of(method),
                linewidth=2 if method == "graze" else 1.1,
                label=method + (f" N={n}" if n else ""),
            )
        axes.set_title(f"{ratio}:1", loc="center", weight="bold")
        axes.tick_params(labelsize=7, pad=-2)
        # On a square-root scale, the good filters are more than a dot beside the bad ones.
        top = max(number(row, "mae") for row in records) or 1
        rings = [ring for ring in (1, 4, 9, 16, 36, 64) if ring < top]
        axes.set_rgrids(list(map(math.sqrt, rings)), list(map(str, rings)), angle=67)
        axes.set_ylim(0, 1.03 * math.sqrt(top))
    figure.legend(*panels[0].get_legend_handles_labels(), loc="lower center", ncols=6, fontsize=9)
    figure.get_layout_engine().set(rect=(0, 0.12, 1, 0.74))
    return figure
