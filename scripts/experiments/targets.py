"""Prints ratios between cases that were timed interleaved, each as a geometric mean over inputs."""

import argparse
import tempfile
from pathlib import Path
from typing import Callable

from build_targets import box_builds, build_pairs, other_builds, updates, wide_builds
from cube_targets import cubes
from dense_targets import dense_builds, dense_floors, dense_views
from driver_targets import drivers
from filter_targets import errors_by_view, frontier, kernel_errors, kernels, other_views
from format_targets import format_builds, format_peers, format_sampling
from grazetools.command import run_tool
from mesh_targets import meshes
from shader_targets import lone_pixels, pairs, quads
from target_runs import Bench

GROUPS: dict[str, Callable[[Bench], None]] = {
    group.__name__: group
    for group in (
        *(frontier, drivers, errors_by_view, kernel_errors, other_views, kernels),
        *(dense_floors, dense_views, dense_builds),
        *(cubes, quads, lone_pixels, pairs),
        *(format_sampling, format_peers, format_builds),
        *(box_builds, other_builds, build_pairs, wide_builds, updates, meshes),
    )
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="targets", description=__doc__)
    parser.add_argument("bench", type=Path)
    parser.add_argument("photos", type=Path)
    parser.add_argument("--only", action="append", choices=GROUPS)
    parser.add_argument("--old", type=Path, metavar="self.so", help="what pairs are timed against")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in given.only or GROUPS:
            print(name, flush=True)
            if name.endswith("pairs") and not (given.old or given.only):
                print("  left out, as it needs --old")
                continue
            GROUPS[name](Bench(given.bench, given.photos, Path(folder), given.old))
    return 0


if __name__ == "__main__":
    run_tool("targets", main)
