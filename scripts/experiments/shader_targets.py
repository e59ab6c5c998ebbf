"""Sampling as renderers do: a few pixels a call."""

import re
import statistics
from pathlib import Path

import target_runs as runs
from grazetools.instructions import VALGRIND
from grazetools.programs import output_of
from target_runs import LAYOUTS, PEER, SHARP, SRGB, Bench, case, print_figure

CALLS = {
    "4 pixels a call": "/batch:4",
    "a quad": "/uv:quads",
    "4 quads": "/batch:16/uv:quads",
    "64 quads": "/batch:256/uv:quads",
}
# What `pairs` times, as flags of `bench pair`.
PAIRED = {
    "frames": ("--uv=plane",),
    "sRGB frames": ("--uv=plane", "--color=srgb"),
    "sRGB frames, fast layout": ("--uv=plane", "--color=srgb", "--layout=fast"),
    "runs of 256": ("--batch=256",),
    "a quad": ("--uv=quads",),
    "a pixel": ("--batch=1",),
}


def show_calls(bench: Bench, isa: str, color: str, layouts: list[str]) -> None:
    named = SRGB * (color == "srgb")
    own = {
        f"{color} {layout}, {call}": case(SHARP, named + ending + LAYOUTS[layout])
        for layout in layouts
        for call, ending in CALLS.items()
    }
    cases = "|".join([*own.values(), case(PEER, named)])
    settings = (f"--isa={isa}", f"--color={color}", f"--layout={','.join(layouts)}")
    bench.run_each_view(f"--filter={cases}", *settings, *runs.BESIDE_PEER)
    for label, pattern in own.items():
        bench.show(f"{isa}: {label}, speed over llvmpipe's", case(PEER, named), pattern)


def quads(bench: Bench) -> None:
    for isa in runs.backends(bench):
        show_calls(bench, isa, "linear", ["compact"])
    show_calls(bench, "best", "srgb", list(LAYOUTS))


def count_lone_pixels(bench: Bench, *settings: str) -> dict[str, list[float]]:
    """Instructions a pixel on each input, with the loop round the calls, by filter."""
    counts = bench.folder / "counts"
    names = output_of(
        *(*VALGRIND, "--tool=callgrind", "--instr-atstart=no", "--collect-atstart=no"),
        *(f"--callgrind-out-file={counts}", bench.program, "count", "self", "--dump"),
        *(*bench.floors, "--batch=1", "--filter=/(bi|tri)linear/", *settings),
    ).splitlines()
    found: dict[str, list[float]] = {}
    for index, name in enumerate(names, 1):
        dump = Path(f"{counts}.{index}").read_text(errors="replace")
        pixels, total = re.findall(r"(?:Client Request|^totals): (\d+)", dump, re.M)
        found.setdefault(name.split("/")[1], []).append(int(total) / int(pixels))
    return found


def lone_pixels(bench: Bench) -> None:
    options = ("--filter=isotropic/(bi|tri)linear", "--batch=1,256")
    bench.run(*bench.floors, *options, *runs.TIMES_ONLY, "--benchmark_min_time=0.005")
    for method in ("bilinear", "trilinear"):
        one, many = (f"{method}.*batch:{count}$" for count in (1, 256))
        bench.show(f"{method}, time of 1 pixel a call over 256", one, many)
    for color, layout in (("linear", "compact"), ("srgb", "compact"), ("srgb", "fast")):
        counted = count_lone_pixels(bench, f"--color={color}", f"--layout={layout}")
        for method, counts in counted.items():
            label = f"{method}, {color} {layout}, instructions a lone pixel"
            print_figure(label, f"{statistics.fmean(counts):6.0f}   (at most {max(counts):.0f})")


def pairs(bench: Bench) -> None:
    for way, flags in PAIRED.items():
        plain = () if "--color=srgb" in flags else ("--color=linear",)
        bench.show_over_old(
            way, *bench.floors, "--filter=aniso/graze(@avx2)?/n:16/", *flags, *plain
        )
