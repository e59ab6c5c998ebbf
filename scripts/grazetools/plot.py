"""Draws the figures and report.html for a folder that `bench` or `bench measure` wrote."""

import argparse
from pathlib import Path
from typing import Any

from . import build_figures, filter_figures, measure_figures
from .files import InputError, read_optional_table, run_tool, write_whole
from .points import field_of
from .report import write_report
from .runs import read_run
from .style import as_png


def rendered(figures: dict[str, Any]) -> dict[str, bytes | None]:
    return {name: as_png(figure) if figure else None for name, figure in figures.items()}


def plot_run(folder: Path) -> dict[str, bytes | None]:
    run = read_run(folder)
    if not run.rows:
        raise InputError(f"{folder / 'results.csv'} has no cases")
    field = field_of(run.rows)
    files = rendered(
        {
            "mae-vs-time.png": filter_figures.error_against_time(field),
            "mae-vs-probes.png": filter_figures.error_against_probes(field),
            "memory-vs-mae.png": filter_figures.error_against_memory(field),
            "speedup.png": filter_figures.speedups(field),
            "footprints.png": filter_figures.footprints(
                read_optional_table(folder / "footprints.csv")
            ),
            "sweep.png": filter_figures.sweep(read_optional_table(folder / "sweep.csv")),
            "build-throughput.png": build_figures.build_throughput(run.rows),
            "build-drift.png": build_figures.build_drift(
                run.rows, read_optional_table(folder / "build-levels.csv")
            ),
        }
    )
    files["report.html"] = write_report(
        run, field, {name: png for name, png in files.items() if png}
    )
    return files


def plot_measurement(folder: Path) -> dict[str, bytes | None]:
    return rendered(
        {
            "memory-saved.png": measure_figures.memory_saved(
                read_optional_table(folder / "thresholds.csv")
            ),
            "streaming.png": measure_figures.streaming(read_optional_table(folder / "path.csv")),
        }
    )


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="plot", description=__doc__, epilog="Example: plot results/latest"
    )
    parser.add_argument("folder", type=Path, metavar="DIR")
    folder = parser.parse_args().folder
    files: dict[str, bytes | None] = {}
    try:
        if (folder / "results.csv").exists():
            files |= plot_run(folder)
        if (folder / "thresholds.csv").exists():
            files |= plot_measurement(folder)
    except KeyError as error:
        raise InputError(f"{folder}: a table there has no {error} column") from error
    if not files:
        raise InputError(f"{folder} is not a folder with a results.csv or a thresholds.csv")
    write_whole({folder / name: data for name, data in files.items() if data})
    # A figure from an earlier run would pass for this one's.
    for name in files:
        if not files[name]:
            (folder / name).unlink(missing_ok=True)
    print(f"Figures in {folder}:", ", ".join(name for name in files if files[name]))
    return 0


if __name__ == "__main__":
    run_tool("plot", main)
