"""How the time of `bench measure` grows with a mesh."""

import math
import statistics
import time
from pathlib import Path

from grazetools.programs import output_of
from target_runs import Bench


def write_hills(path: Path, triangles: int) -> None:
    side = round(math.sqrt(triangles / 2)) + 1
    places = [(x / side, z / side) for z in range(side) for x in range(side)]
    lines = [
        f"v {x:.5f} {0.04 * math.sin(20 * x) * math.cos(17 * z):.5f} {z:.5f}\nvt {x:.5f} {z:.5f}"
        for x, z in places
    ]
    corners = [(i, i + 1, i + side + 1, i + side) for i in range(1, side * (side - 1)) if i % side]
    path.write_text(
        "\n".join(lines + ["f " + " ".join(f"{i}/{i}" for i in quad) for quad in corners])
    )


def meshes(bench: Bench) -> None:
    seconds: dict[int, list[float]] = {10**6: [], 10**5: []}
    for count in seconds:
        write_hills(bench.folder / f"{count}.obj", count)
    for count in [*seconds] * 5:
        start = time.monotonic()
        output_of(
            bench.program,
            "measure",
            f"--scene={bench.folder}/{count}.obj",
            "--texture=brick",
            f"--out={bench.folder}",
        )
        seconds[count].append(time.monotonic() - start)
    many, few = (statistics.median(times) for times in seconds.values())
    print(f"  a million triangles over 100,000: {many / few:.2f} ({many:.2f} s / {few:.2f} s)")
