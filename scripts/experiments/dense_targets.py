"""The dense pyramid, beside the mip chain and llvmpipe."""

from itertools import product

import target_runs as runs
from filter_targets import AIMS, EASY_PLANES, VIEWLESS_FIGURES, mosaic
from grazetools.files import Record, number
from target_runs import GRAZING, PEER, Bench

# --pyramid adds to the usual `mip`.
BOTH_PYRAMIDS = ("--pyramid=dense", "--plugin=llvmpipe", "--benchmark_repetitions=15")
PYRAMIDS = {"mip": "(?!.*pyramid:)", "dense": "(?=.*pyramid:dense)"}
HEADLINE = (("graze", 16), ("graze", 8), ("graze-smooth", 16))


def run_beside_peer(bench: Bench, filters: str, *inputs: str) -> list[list[Record]]:
    """The rows of a run on each back end, of which only the first has errors."""
    cases = f"--filter=aniso/(({filters})/.*uv:plane|{PEER})"
    found = []
    for index, isa in enumerate(runs.backends(bench)):
        quality = "--no-quality" if index else runs.BOTH_REFERENCES
        bench.run(*BOTH_PYRAMIDS, f"--isa={isa}", quality, cases, *inputs)
        found.append(bench.rows)
    return found


def error_and_speeds(bench: Bench, by_isa: list[list[Record]], own: str, aim: str) -> str:
    """Over llvmpipe's. It leaves the bench with the rows that have errors."""
    speeds = ""
    for bench.rows in reversed(by_isa):
        speeds = f"{bench.mean(PEER) / bench.mean(own):5.1f}" + speeds
    if not bench.rows[0]["mae"]:
        return "    -" + speeds
    return f"{bench.mean(own + aim, 'mae') / bench.mean(PEER + aim, 'mae'):5.2f}" + speeds


def dense_floors(bench: Bench) -> None:
    by_isa = run_beside_peer(bench, "graze|graze-smooth", *bench.floors, "--color=linear")
    print("  over llvmpipe's: MAE, speed by back end | worst pop, dropout, copy | probes")
    for (method, aim), n, pyramid in product(AIMS.items(), (2, 4, 8, 16), PYRAMIDS):
        own = f"/{method}/n:{n}/{PYRAMIDS[pyramid]}"
        ratios = error_and_speeds(bench, by_isa, own, aim)
        worst = (max(number(row, name) for row in bench.matching(own)) for name in VIEWLESS_FIGURES)
        print(
            f"  {method:13}{n:3} {pyramid:6}{ratios} |{''.join(f'{one:5.2f}' for one in worst)} |"
            f"{bench.mean(own, 'probes_per_pixel'):5.1f}"
        )


def dense_views(bench: Bench) -> None:
    larger = (mosaic(bench), "--texture=brick:2048", "--texture=zone-plate:2048", *GRAZING)
    huge = ("--texture=noise:8192", "--scene=floor-rolled")
    views = {
        "floors": bench.floors,
        "floors, photographs alone": (*bench.textures[:2], *GRAZING),
        "floor-far": (*bench.textures, "--scene=floor-far"),
        **{name: (*bench.textures, f"--scene={name}") for name in EASY_PLANES},
        "2048x2048": larger,
        "8192x8192": huge,
        "8192x8192 in 4K": (*huge, "--size=3840x2160", "--no-quality"),
        "sRGB": (*bench.floors, "--color=srgb"),
        "sRGB, fast layout": (*bench.floors, "--color=srgb", "--layout=fast"),
        "sRGB, 2048x2048": (*larger, "--color=srgb"),
    }
    filters = "|".join(f"{method}/n:{n}" for method, n in HEADLINE)
    print(f"  MAE and speed by back end, over llvmpipe's, for {filters}")
    for view, inputs in views.items():
        by_isa = run_beside_peer(bench, filters, "--color=linear", *inputs)
        for pyramid, pattern in PYRAMIDS.items():
            cells = (
                error_and_speeds(bench, by_isa, f"/{method}/n:{n}/{pattern}", AIMS[method])
                for method, n in HEADLINE
            )
            print(f"  {view:26}{pyramid:6}{' |'.join(cells)}", flush=True)


def dense_builds(bench: Bench) -> None:
    cases = "--filter=build/(dense|mip|memory-floor-dense)/"
    for isa, color, side in product(runs.backends(bench), ("linear", "srgb"), (1024, 4096)):
        flags = (f"--isa={isa}", f"--color={color}", f"--texture=noise:{side}", "--threads=1,2")
        bench.run(cases, *flags, *runs.TIMES_ONLY)
        for label, other, threads in (
            ("floor", "floor", 1),
            ("floor", "floor", 2),
            ("mip chain", "/mip", 1),
        ):
            bench.show(
                f"{isa}: {side} {color}, threads:{threads}, time over the {label}",
                f"/dense/.*threads:{threads}",
                f"{other}.*threads:{threads}",
            )
