"""The graze filters beside both software rasterizers, in one run."""

from shader_targets import LAYOUTS, SRGB, backends, case
from target_runs import BOTH_REFERENCES, PEER, SWIFTSHADER, Bench

DRIVERS = {"SwiftShader": SWIFTSHADER, "llvmpipe": PEER}
COLOURS = {"linear": "", "sRGB": SRGB}
REFERENCES = {"box": "", "Gaussian": "/reference:gaussian"}
BESIDE_DRIVERS = ("--plugin=llvmpipe", "--plugin=swiftshader", "--threads=1", "--no-sweep")
SHARP, SMOOTH = "graze/n:16", "graze-smooth/n:16"


def on_plane(colour: str, ending: str) -> str:
    return f"{colour}/uv:plane{ending}"


def show_errors(bench: Bench, driver: str) -> None:
    for space, colour in COLOURS.items():
        for name, reference in REFERENCES.items():
            for stem in (SHARP, SMOOTH):
                label = f"{space} {stem}, {name} MAE over {driver}'s"
                theirs = case(DRIVERS[driver], colour + reference)
                bench.show(label, case(stem, on_plane(colour, reference)), theirs, "mae")


def show_speeds(bench: Bench, driver: str, isa: str) -> None:
    ways = {"linear": ("", "")} | {f"sRGB {name}": (SRGB, end) for name, end in LAYOUTS.items()}
    for way, (colour, ending) in ways.items():
        label = f"{isa}: graze, {way}, speed over {driver}'s"
        bench.show(label, case(DRIVERS[driver], colour), case(SHARP, on_plane(colour, ending)))


def drivers(bench: Bench) -> None:
    colours = f"({SRGB})?"
    ours = case(f"({SHARP}|{SMOOTH})", on_plane(colours, "(/layout:fast)?"))
    cases = f"--filter={ours}|{case('(' + '|'.join(DRIVERS.values()) + ')', colours)}"
    for isa in backends(bench):
        quality = BOTH_REFERENCES if isa == "best" else "--no-quality"
        options = (f"--isa={isa}", quality, "--benchmark_repetitions=15")
        bench.run_each_view(cases, *BESIDE_DRIVERS, *options)
        for driver in DRIVERS:
            show_speeds(bench, driver, isa)
            if isa == "best":
                show_errors(bench, driver)
