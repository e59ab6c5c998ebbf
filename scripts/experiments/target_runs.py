"""Runs of `bench` on the inputs that targets are set for, and means over their rows."""

import re
from pathlib import Path

from grazetools.files import Record, read_table
from grazetools.points import mean_of
from grazetools.programs import output_of

GRAZING = ("--scene=floor-turned", "--scene=floor-rolled")
TIMES_ONLY = ("--no-quality", "--benchmark_repetitions=31")
BESIDE_PEER = ("--plugin=llvmpipe", "--threads=1", "--no-quality", "--benchmark_repetitions=15")
GRAZE, PEER = "graze/n:16/.*uv:plane", "llvmpipe/n:16"
SWIFTSHADER = "swiftshader/n:16"
BOTH_REFERENCES = "--reference=box,gaussian"
BOX, GAUSSIAN = "(?!.*reference:)", ".*reference:gaussian"


class Bench:
    def __init__(self, program: Path, photos: Path, folder: Path, old: Path | None) -> None:
        self.program, self.folder, self.old = program, folder, old
        # The graze filters were fitted on none of these.
        self.photographs = (photos / "grass.png", photos / "camera.png")
        names = (*self.photographs, "brick", "zone-plate")
        self.textures = [f"--texture={name}" for name in names]
        self.rows: list[Record] = []

    def run(self, *arguments: str) -> None:
        output_of(self.program, *arguments, f"--out={self.folder}")
        self.rows = read_table(self.folder / "results.csv")

    def run_each_view(self, *arguments: str) -> None:
        """Apart, as a run has the variants of only its first texture and scene."""
        rows = []
        for texture in self.textures:
            for scene in GRAZING:
                self.run("--full", texture, scene, *arguments)
                rows += self.rows
        self.rows = rows

    def mean(self, pattern: str, column: str = "ns_per_item") -> float:
        return mean_of((row for row in self.rows if re.search(pattern, row["name"])), column)

    def show(self, label: str, top: str, bottom: str, column: str = "ns_per_item") -> None:
        first, second = self.mean(top, column), self.mean(bottom, column)
        print(f"  {label:58} {first / second:6.2f}   ({first:.3f} / {second:.3f})", flush=True)


def backends(bench: Bench) -> list[str]:
    has_avx2 = "/avx2/" in output_of(bench.program, "--list", "--isa=all", "--filter=build/mip/")
    return ["best"] + ["avx2"] * has_avx2
