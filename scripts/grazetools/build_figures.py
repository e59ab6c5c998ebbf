"""The figures about pyramid builds. Each returns None where the run has nothing for it."""

from typing import Any

from .files import Record, number
from .points import FILE_KERNEL, grouped, is_dense_twin, scale_of
from .style import colour_of, legend_beside, new_figure, numbers, plain_log_ticks

OPTIONS = ("format", "color", "wrap", "kernel", "alpha", "rounding")
BUILDER = ("method", "backend", "layout", "pyramid")
FLOOR_STYLES = {"memory-floor-rip": "--", "memory-floor-dense": "-."}


def plain_builds(all_rows: list[Record]) -> list[Record]:
    """Those with the options of the first. The library's `update` makes no whole pyramid."""
    rows = [
        row
        for row in all_rows
        if row["family"] == "build" and (row["method"] != "update" or row["backend"] == "plugin")
    ]
    return [row for row in rows if all(row[option] == rows[0][option] for option in OPTIONS)]


def draw_throughput(axes: Any, series: list[Record]) -> None:
    """Of one builder, with a line through the powers of two alone."""
    method, backend = series[0]["method"], series[0]["backend"]
    is_fast, is_floor = series[0].get("layout") == "fast", method.startswith("memory-floor")
    is_dense = is_dense_twin(series[0])
    style = ":" if backend == "golden" and not is_floor else "-"
    style = FLOOR_STYLES.get(method, style)
    notes = backend + ", fast layout" * is_fast + ", dense" * is_dense
    label = method if is_floor else f"{method} ({notes})"
    marker = "X" if is_dense else "s" if backend == "plugin" else "D" if is_fast else "o"
    by_size = grouped(series, lambda row: int(number(row, "items")).bit_count() == 1)
    for rows, line, fill in (by_size[True], style, "full"), (by_size[False], "", "none"):
        if places := sorted(zip(numbers(rows, "items") ** 0.5, 1 / numbers(rows, "ns_per_item"))):
            look = {"marker": marker, "markersize": 5, "linestyle": line, "fillstyle": fill}
            axes.plot(*zip(*places), color=colour_of(method), label=label, **look)
            label = ""


def build_throughput(all_rows: list[Record]) -> Any:
    rows = [row for row in plain_builds(all_rows) if number(row, "ns_per_item") > 0]
    if not rows:
        return None
    by_threads = grouped(rows, lambda row: row["threads"])
    figure = new_figure(
        "Build throughput by size",
        "Lines join powers of two; hollow marks are other sizes. Higher is better.",
        width=10,
    )
    panels = figure.subplots(1, len(by_threads), sharey=True, squeeze=False)[0]
    for axes, (threads, group) in zip(panels, by_threads.items()):
        builders = grouped(group, lambda row: tuple(map(row.get, BUILDER)))
        for series in builders.values():
            draw_throughput(axes, series)
        axes.set_xscale("log", base=2)
        axes.xaxis.set_major_formatter("{x:g}")
        axes.set(yscale="log", title=f"Threads: {threads}", xlabel="Side of level 0, in texels")
    plain_log_ticks(panels[0].yaxis)
    panels[0].set_ylabel("Billions of level-0 texels a second")
    handles, labels = panels[0].get_legend_handles_labels()
    legend_beside(panels[-1], handles=handles, labels=labels, fontsize=9)
    return figure


def chains_to_compare(rows: list[Record]) -> list[Record]:
    """One of each way to build the first texture, or the first that brings levels of its own."""
    brought = [row for row in rows if row["kernel"] == FILE_KERNEL]
    first = (brought or rows)[0]
    columns = ("input_hash", "color", "alpha" if brought else "kernel")
    alike = (row for row in rows if all(row[column] == first[column] for column in columns))
    ways = grouped(alike, lambda row: (row["method"], row["rounding"], row["kernel"]))
    return [same[0] for same in ways.values()]


def look_of_chain(row: Record, kernels: list[str]) -> dict[str, Any]:
    if row["kernel"] == FILE_KERNEL:
        return {"color": "#222222", "marker": "s", "label": "the file's own"}
    kernel = f", {row['kernel']}" * (len(kernels) > 1)
    is_plugin = row["backend"] == "plugin"
    index = kernels.index(row["kernel"])
    return {
        "color": f"C{index}" if index and not is_plugin else colour_of(row["method"]),
        "marker": "o",
        "linestyle": "--" if row["rounding"] == "floor" else "-",
        "label": (row["method"] if is_plugin else f"graze, {row['rounding']}") + kernel,
    }


def build_drift(all_rows: list[Record], levels: list[Record]) -> Any:
    by_name = grouped(levels, lambda row: row["name"])
    rows = [
        row
        for row in all_rows
        if row["name"] in by_name and (row["method"] == "mip" or row["backend"] == "plugin")
    ]
    if not rows:
        return None
    chains = chains_to_compare(rows)
    kernels = list(dict.fromkeys(row["kernel"] for row in chains))
    measures = {"bias": f"Mean signed error, {scale_of(chains)}"}
    if FILE_KERNEL in kernels:
        measures = {"mae": f"Mean absolute error, {scale_of(chains)}"} | measures
        if chains[0].get("coverage_error"):
            measures["coverage_error"] = "Error in alpha coverage, 0–1"
    figure = new_figure(
        "A file's own chain" if FILE_KERNEL in kernels else "Rounding drift down a chain",
        f"{chains[0]['texture']}{f', {kernels[0]} kernel' * (len(kernels) == 1)}: "
        "each level against the exact area mean of level 0.",
        width=6 + 3 * len(measures),
        height=4.4,
    )
    panels = figure.subplots(1, len(measures), squeeze=False)[0]
    for axes, (column, label) in zip(panels, measures.items()):
        for row in chains:
            series = by_name[row["name"]]
            look = look_of_chain(row, kernels)
            axes.plot(numbers(series, "level"), numbers(series, column), **look)
        axes.set(xlabel="Level", ylabel=label)
    legend_beside(panels[-1])
    return figure
