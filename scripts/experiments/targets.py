"""Prints ratios between cases that were timed interleaved, each as a geometric mean over inputs."""

import argparse
import math
import re
import statistics
import tempfile
import time
from pathlib import Path
from typing import Callable

from grazetools.command import run_tool
from grazetools.files import Record, number, read_table
from grazetools.points import mean_of
from grazetools.programs import output_of

GRAZING = ("--scene=floor-turned", "--scene=floor-rolled")
TIMES_ONLY = ("--no-quality", "--benchmark_repetitions=31")
GRAZE, PEER = "graze/n:16/.*uv:plane", "llvmpipe/n:16"
BOTH_REFERENCES = "--reference=box,gaussian"
BOX, GAUSSIAN = "(?!.*reference:)", ".*reference:gaussian"
AIMS = {"graze": BOX, "graze-smooth": GAUSSIAN}
FITTED_KERNEL = "weights:-0.056,-0.039,0.264,1,1,0.264,-0.039,-0.056"


class Bench:
    def __init__(self, program: Path, photos: Path, folder: Path) -> None:
        self.program, self.folder = program, folder
        # The graze filters were fitted on none of these.
        names = (photos / "grass.png", photos / "camera.png", "brick", "zone-plate")
        self.textures = [f"--texture={name}" for name in names]
        self.rows: list[Record] = []

    def run(self, *arguments: str) -> None:
        output_of(self.program, *arguments, f"--out={self.folder}")
        self.rows = read_table(self.folder / "results.csv")

    def mean(self, pattern: str, column: str = "ns_per_item") -> float:
        return mean_of((row for row in self.rows if re.search(pattern, row["name"])), column)

    def show(self, label: str, top: str, bottom: str, column: str = "ns_per_item") -> None:
        first, second = self.mean(top, column), self.mean(bottom, column)
        print(f"  {label:58} {first / second:6.2f}   ({first:.3f} / {second:.3f})", flush=True)


def frontier(bench: Bench) -> None:
    inputs = (*bench.textures, *GRAZING, "--plugin=llvmpipe", "--threads=1", "--no-sweep")
    rivals = "(vulkan(-sharp)?|feline)/n:16|ewa|trilinear"
    cases = f"--filter=(aniso|isotropic)/((graze.*|{rivals})/.*uv:plane|{PEER})"
    bench.run(*inputs, cases, "--isa=best", BOTH_REFERENCES, "--benchmark_repetitions=15")
    print(
        "  over llvmpipe's:   MAE box  Gaussian  speed | flicker box  Gaussian  worst pop  probes"
    )
    for stem in dict.fromkeys(re.sub(r"/[^/]*/threads.*", "/", row["name"]) for row in bench.rows):
        errors = [
            bench.mean(stem + reference, column) / bench.mean(PEER + reference, column)
            for column in ("mae", "flicker")
            for reference in (BOX, GAUSSIAN)
        ]
        rows = [row for row in bench.rows if row["name"].startswith(stem)]
        print(
            f"  {stem:26}{errors[0]:6.3f}{errors[1]:7.3f}"
            f"{bench.mean(PEER) / bench.mean(stem):7.2f} |"
            f"{errors[2]:7.2f}{errors[3]:7.2f}{max(number(row, 'pop') for row in rows):7.2f}"
            f"{mean_of(rows, 'probes_per_pixel'):7.1f}"
        )
    print(
        f"  llvmpipe: {bench.mean(PEER):.0f} ns a pixel, MAE {bench.mean(PEER + BOX, 'mae'):.2f}"
        f" (box) and {bench.mean(PEER + GAUSSIAN, 'mae'):.2f} (Gaussian)"
    )
    footprints = read_table(bench.folder / "footprints.csv")
    for method in ("trilinear", "graze"):
        bins = [row for row in footprints if row["quantity"] == f"level:{method}"]
        mean = statistics.fmean(
            [number(row, "bin") for row in bins], [number(row, "pixels") for row in bins]
        )
        print(f"  mean finest level of {method}: {mean:.2f}")
    bench.run(
        *inputs, f"--filter=aniso/(graze.*/n:16/.*uv:plane|{PEER})", "--isa=avx2", *TIMES_ONLY
    )
    for method in AIMS:
        bench.show(f"{method} N=16 on AVX2, speed over llvmpipe's", PEER, f"{method}/n:16/")


def other_errors(bench: Bench) -> None:
    options = (*GRAZING, "--no-timing", "--no-sweep", "--isa=best", "--threads=1", BOTH_REFERENCES)
    larger = ("--texture=zone-plate:1024", "--texture=brick:2048")
    cases = f"--filter=aniso/(graze(-smooth)?/n:16|ewa|{PEER})/"
    bench.run(*larger, *options, "--plugin=llvmpipe", cases)
    for stem, aim in (("graze/", BOX), ("graze-smooth/", GAUSSIAN), ("ewa/", GAUSSIAN)):
        bench.show(f"{stem} MAE over llvmpipe's, larger textures", stem + aim, PEER + aim, "mae")
    chains = ("lanczos", "kaiser", FITTED_KERNEL)
    flags = [f"--kernel={kernel}" for kernel in ("box", *chains)]
    bench.run(*bench.textures, *options, *flags, "--filter=aniso/graze(-smooth)?/n:16/")
    for method, aim in AIMS.items():
        for kernel in chains:
            bench.show(
                f"{method} MAE, {kernel[:7]} chain over box",
                f"{method}/(?=.*kernel:{kernel}){aim}",
                f"{method}/(?!.*kernel:){aim}",
                "mae",
            )


def other_views(bench: Bench) -> None:
    options = ("--plugin=llvmpipe", "--threads=1", "--isa=best", f"--filter=aniso/({GRAZE}|{PEER})")
    bench.run(*bench.textures, "--scene=head-on", "--scene=wall", *options, *TIMES_ONLY)
    for scene in ("head-on", "wall"):
        bench.show(f"speed over llvmpipe's, {scene}", f"{PEER}.*{scene}", f"graze.*{scene}")
    bench.run(
        "--texture=noise:8192", "--scene=floor-rolled", "--size=3840x2160", *options, "--no-quality"
    )
    bench.show("speed over llvmpipe's, 8192x8192 in a 4K frame", PEER, GRAZE)


def kernels(bench: Bench) -> None:
    cases = "--filter=aniso/(nsample/n:8|(vulkan|graze|graze-smooth)/n:16)"
    bench.run(cases, "--isa=all", *TIMES_ONLY)
    backends = list(dict.fromkeys(row["backend"] for row in bench.rows))[1:]
    for method in ("nsample/", "vulkan/", "graze/", "graze-smooth/"):
        for backend in backends:
            bench.show(
                f"{method}, {backend} over golden",
                f"{method}.*golden",
                f"{method}.*{backend}/threads:1",
            )
        bench.show(
            f"{method}, two threads over one",
            *(f"{method}.*{backends[-1]}/threads:{count}" for count in (1, 2)),
        )
    bench.run(
        "--texture=brick:511",
        "--texture=brick:512",
        "--filter=/(trilinear|graze/n:16)",
        "--isa=best",
        "--threads=1",
        *TIMES_ONLY,
    )
    bench.show("time of an odd size over a power of two", "aniso.*:511", "aniso.*:512")
    bench.show(
        "time of counting over sampling, trilinear", "measure/trilinear", "isotropic/trilinear"
    )


def box_builds(bench: Bench) -> None:
    sizes = [f"--texture=noise:{side}" for side in (256, 1024, 4096)]
    bench.run(*sizes, "--filter=build/(?!texture)", "--plugin=libyuv", "--isa=best", *TIMES_ONLY)
    for count in (1, 2):
        large = f"/.*threads:{count}/noise:4096"
        bench.show(
            f"4096 mip, speed over libyuv's, threads:{count}", "libyuv" + large, "/mip" + large
        )
        bench.show(
            f"4096 mip, time over the floor, threads:{count}", "/mip" + large, "floor" + large
        )
        bench.show(
            f"4096 ripmap, time over the floor, threads:{count}",
            "ripmap" + large,
            "floor-rip" + large,
        )
    bench.show(
        "4096 mip on two threads, speed over libyuv's on one",
        "libyuv.*s:1/noise:4096",
        "/mip.*s:2/noise:4096",
    )
    bench.show("1024 mip, time over libyuv's", "/mip.*s:1/noise:1024", "libyuv.*s:1/noise:1024")
    bench.show(
        "256 mip, time of two threads over one", "/mip.*s:2/noise:256", "/mip.*s:1/noise:256"
    )
    bench.run("--texture=noise:256", "--filter=build/mip/", "--threads=1", *TIMES_ONLY)
    bench.show("256 mip, speed over golden", "golden", "mip/(?!golden)")
    bench.run(
        "--texture=noise:4096",
        "--texture=noise:16384",
        "--filter=build/mip/",
        "--isa=best",
        "--threads=1",
        "--no-quality",
    )
    bench.show("time a texel, 16384 over 4096", ":16384", ":4096")


def other_builds(bench: Bench) -> None:
    cases = "--filter=build/(mip|libyuv)/.*noise:409[56](/color:srgb|/kernel:lanczos)?$"
    best = "mip/(?!golden).*"
    bench.run(
        "--texture=noise:4096",
        "--texture=noise:4095",
        "--full",
        cases,
        "--isa=golden,best",
        "--threads=1",
        "--plugin=libyuv",
        "--no-quality",
    )
    for variant in ("srgb", "4095", "lanczos"):
        bench.show(f"{variant} chain, speed over golden", f"golden.*{variant}", best + variant)
    bench.show("sRGB chain, time over libyuv's linear one", best + "srgb", "libyuv.*4096")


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


GROUPS: dict[str, Callable[[Bench], None]] = {
    group.__name__: group
    for group in (frontier, other_errors, other_views, kernels, box_builds, other_builds, meshes)
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="targets", description=__doc__)
    parser.add_argument("bench", type=Path)
    parser.add_argument("photos", type=Path)
    parser.add_argument("--only", action="append", choices=GROUPS)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in given.only or GROUPS:
            print(name, flush=True)
            GROUPS[name](Bench(given.bench, given.photos, Path(folder)))
    return 0


if __name__ == "__main__":
    run_tool("targets", main)
