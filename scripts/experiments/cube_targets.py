"""Cube maps, beside llvmpipe's seamless ones."""

from itertools import product

import target_runs as runs
from target_runs import PEER, SHARP, Bench

SCENES = ("panorama", "ball")
# The first is about one texel a pixel, and the last is far larger than the caches.
SIDES = (128, 512, 2048)
CUBES = ("cube-sky", "cube-grid")
ISOTROPIC_PEER = "llvmpipe/n:1"
FILTERS = ("trilinear", SHARP, ISOTROPIC_PEER, PEER)


def cubes(bench: Bench) -> None:
    cases = f"--filter=^(isotropic|aniso)/({'|'.join(FILTERS)})/"
    peer = ("--plugin=llvmpipe", "--benchmark_repetitions=15")
    print("  over llvmpipe's; the targets are 2 for trilinear's speed, 1 for graze's, 0.5 for MAE")
    for side, color, isa in product(SIDES, ("linear", "srgb"), runs.backends(bench)):
        textures = (f"--texture={name}:{side}" for name in CUBES)
        quality = "--reference=box" if isa == "best" else "--no-quality"
        bench.run(cases, *peer, *textures, f"--color={color}", f"--isa={isa}", quality)
        for scene in SCENES:
            trilinear, sharp, plain, aniso = (f"/{stem}/.*/{scene}" for stem in FILTERS)
            start = f"{isa}: {side} {color} {scene},"
            bench.show(f"{start} trilinear, speed", plain, trilinear)
            bench.show(f"{start} graze, speed", aniso, sharp)
            if isa == "best":
                bench.show(f"{start} graze, MAE", sharp, aniso, "mae")
