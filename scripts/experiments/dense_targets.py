"""The dense pyramid, beside the mip chain and llvmpipe."""

import target_runs as runs
from filter_targets import AIMS, EASY_PLANES, VIEWLESS_FIGURES, mosaic
from grazetools.files import number
from target_runs import GRAZING, PEER, Bench

# --pyramid adds to the usual `mip`.
BOTH_PYRAMIDS = ("--pyramid=dense", "--plugin=llvmpipe", "--benchmark_repetitions=15")
PYRAMIDS = {"mip": "(?!.*pyramid:)", "dense": "(?=.*pyramid:dense)"}
HEADLINE = (("graze", 16), ("graze", 8), ("graze-smooth", 16))


def error_and_speed(bench: Bench, method: str, n: int, pyramid: str) -> str:
    """Over llvmpipe's, with a speed for each back end of the run."""
    own, aim = f"/{method}/n:{n}/{PYRAMIDS[pyramid]}", AIMS[method]
    speeds = (bench.mean(PEER) / bench.mean(own + isa) for isa in isas_of(bench))
    has_error = any(row["mae"] for row in bench.rows)
    error = bench.mean(own + aim, "mae") / bench.mean(PEER + aim, "mae") if has_error else None
    return (f"{error:5.2f}" if error else "    -") + "".join(f"{speed:5.1f}" for speed in speeds)


def isas_of(bench: Bench) -> list[str]:
    return sorted({row["backend"] for row in bench.rows} - {"plugin"}, reverse=True)


def run_beside_peer(bench: Bench, filters: str, *inputs: str) -> None:
    isas = "--isa=" + ",".join(runs.backends(bench))
    cases = f"--filter=aniso/(({filters})/.*uv:plane|{PEER})"
    bench.run(*BOTH_PYRAMIDS, isas, runs.BOTH_REFERENCES, cases, *inputs)


def dense_floors(bench: Bench) -> None:
    run_beside_peer(bench, "graze|graze-smooth", *bench.floors, "--color=linear")
    print(f"  over llvmpipe's: MAE, speed in {isas_of(bench)} | worst pop, dropout, copy | probes")
    for method in AIMS:
        for n in (2, 4, 8, 16):
            for pyramid, pattern in PYRAMIDS.items():
                rows = bench.matching(f"/{method}/n:{n}/{pattern}")
                worst = (max(number(row, name) for row in rows) for name in VIEWLESS_FIGURES)
                print(
                    f"  {method:13}{n:3} {pyramid:6}{error_and_speed(bench, method, n, pyramid)} |"
                    f"{''.join(f'{figure:5.2f}' for figure in worst)} |"
                    f"{bench.mean(f'/{method}/n:{n}/{pattern}', 'probes_per_pixel'):5.1f}"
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
    print(f"  MAE and speeds over llvmpipe's, for {filters}: dense (mip chain)")
    for view, inputs in views.items():
        run_beside_peer(bench, filters, "--color=linear", *inputs)
        cells = (
            f"{error_and_speed(bench, *own, 'dense')} ({error_and_speed(bench, *own, 'mip')})"
            for own in HEADLINE
        )
        print(f"  {view:26}{' |'.join(cells)}", flush=True)
