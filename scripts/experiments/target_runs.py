"""Runs of `bench` on the inputs that targets are set for, and means over their rows."""

import re
from pathlib import Path

from grazetools.files import InputError, Record, number, parse_table, read_table
from grazetools.points import grouped, mean_of
from grazetools.programs import output_of

# A run's own flags follow these, and so replace them. --color=named keeps the photographs linear
# and, unlike --color=linear, leaves a set its variants.
USUAL_FLAGS = ("--isa=best", "--threads=1", "--no-sweep", "--color=named", "--pyramid=mip")
GRAZING = ("--scene=floor-turned", "--scene=floor-rolled")
TIMES_ONLY = ("--no-quality", "--benchmark_repetitions=31")
BESIDE_PEER = ("--plugin=llvmpipe", "--no-quality", "--benchmark_repetitions=15")
BOTH_DRIVERS = ("--plugin=llvmpipe", "--plugin=swiftshader", "--benchmark_repetitions=15")
BOTH_REFERENCES = "--reference=box,gaussian"

# Parts of patterns for cases' names.
SHARP, SMOOTH = "graze/n:16", "graze-smooth/n:16"
PEER, SWIFTSHADER = "llvmpipe/n:16", "swiftshader/n:16"
BOX, GAUSSIAN = "(?!.*reference:)", ".*reference:gaussian"
SRGB = "/color:srgb"
LAYOUTS = {"compact": "", "fast": "/layout:fast"}


def case(stem: str, settings: str = "") -> str:
    return f"aniso/{stem}/.*/floor-\\w+{settings}$"


def print_figure(label: str, figure: str) -> None:
    print(f"  {label:58} {figure}", flush=True)


class Bench:
    def __init__(self, program: Path, photos: Path, folder: Path, old: Path | None) -> None:
        self.program, self.folder, self.old = program, folder, old
        # The graze filters were fitted on none of these.
        self.photographs = (photos / "grass.png", photos / "camera.png")
        names = (*self.photographs, "brick", "zone-plate")
        self.textures = [f"--texture={name}" for name in names]
        self.floors = (*self.textures, *GRAZING)
        self.rows: list[Record] = []

    def run(self, *arguments: str) -> None:
        output_of(self.program, *USUAL_FLAGS, *arguments, f"--out={self.folder}")
        self.rows = read_table(self.folder / "results.csv")

    def run_each_view(self, *arguments: str) -> None:
        """Apart, as a run has the variants of only its first texture and scene."""
        rows = []
        for texture in self.textures:
            for scene in GRAZING:
                self.run("--full", texture, scene, *arguments)
                rows += self.rows
        self.rows = rows

    def matching(self, pattern: str) -> list[Record]:
        return [row for row in self.rows if re.search(pattern, row["name"])]

    def mean(self, pattern: str, column: str = "ns_per_item") -> float:
        return mean_of(self.matching(pattern), column)

    def show(self, label: str, top: str, bottom: str, column: str = "ns_per_item") -> None:
        first, second = self.mean(top, column), self.mean(bottom, column)
        print_figure(label, f"{first / second:6.2f}   ({first:.3f} / {second:.3f})")

    def show_over_old(self, way: str, *arguments: str) -> None:
        """Each entry's speed over the old build's, in pairs that take the two in both orders."""
        if not self.old:
            raise InputError("pairs need --old, an earlier build's lib/graze/self.so")
        rows = []
        for order in (1, -1):
            sides = (self.old, "self")[::order]
            text = output_of(self.program, "pair", *sides, "--milliseconds=100", *arguments)
            paired = parse_table(text, "bench pair", ("name", "ratio"))
            rows += [row | {"speed": str(number(row, "ratio") ** -order)} for row in paired]
        for entry, group in grouped(rows, lambda row: row["name"].split("/")[1]).items():
            label = f"{entry}, {way}, speed over the old build's"
            print_figure(label, f"{mean_of(group, 'speed'):6.2f}")


def backends(bench: Bench) -> list[str]:
    has_avx2 = "/avx2/" in output_of(bench.program, "--list", "--isa=all", "--filter=build/mip/")
    return ["best"] + ["avx2"] * has_avx2
