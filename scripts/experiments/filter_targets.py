"""Filters on whole frames: their errors, and their speed over llvmpipe's and golden's."""

import re
import statistics
import tempfile
from pathlib import Path

from grazetools.files import number, read_table
from grazetools.points import grouped, mean_of
from PIL import Image
from target_runs import (
    BESIDE_PEER,
    BOTH_REFERENCES,
    BOX,
    GAUSSIAN,
    GRAZE,
    GRAZING,
    PEER,
    SWIFTSHADER,
    TIMES_ONLY,
    Bench,
    backends,
)

AIMS = {"graze": BOX, "graze-smooth": GAUSSIAN}
EASY_PLANES = ("wall", "head-on", "magnified")
VIEWLESS_FIGURES = ("pop", "dropout", "copy_error")
FITTED_KERNEL = "weights:-0.056,-0.039,0.264,1,1,0.264,-0.039,-0.056"


def frontier(bench: Bench) -> None:
    inputs = (*bench.textures, *GRAZING, "--plugin=llvmpipe", "--threads=1", "--no-sweep")
    rivals = "nsample/n:[248]|(vulkan(-sharp)?|feline)/n:16|ewa|trilinear"
    cases = f"--filter=(aniso|isotropic)/((graze.*|{rivals})/.*uv:plane|{PEER}|{SWIFTSHADER})"
    options = ("--plugin=swiftshader", "--isa=best", BOTH_REFERENCES, "--benchmark_repetitions=15")
    bench.run(*inputs, cases, *options)
    print(
        "  over llvmpipe's:   MAE box  Gaussian  speed  shimmer | worst pop  dropout  copy  probes"
    )
    for stem in dict.fromkeys(re.sub(r"/[^/]*/threads.*", "/", row["name"]) for row in bench.rows):
        box, gaussian = (
            bench.mean(stem + aim, "mae") / bench.mean(PEER + aim, "mae") for aim in (BOX, GAUSSIAN)
        )
        rows = [row for row in bench.rows if row["name"].startswith(stem)]
        worst = [max(number(row, name) for row in rows) for name in VIEWLESS_FIGURES]
        print(
            f"  {stem:26}{box:6.3f}{gaussian:7.3f}{bench.mean(PEER) / bench.mean(stem):7.2f}"
            f"{bench.mean(stem, 'shimmer') / bench.mean(PEER, 'shimmer'):7.2f} |"
            f"{worst[0]:7.2f}{worst[1]:7.2f}{worst[2]:7.2f}{mean_of(rows, 'probes_per_pixel'):7.1f}"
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


def no_more_error(bench: Bench) -> None:
    inputs = (*bench.textures, *GRAZING, "--plugin=llvmpipe", "--threads=1", "--no-sweep")
    rivals = "(graze(-smooth)?|nsample|vulkan(-sharp)?)/n:[0-9]+|ripmap|ewa|trilinear|mip-nearest"
    cases = f"--filter=(aniso|isotropic)/(({rivals})/.*uv:plane|{PEER})"
    bench.run(*inputs, cases, "--isa=best", BOTH_REFERENCES, "--benchmark_min_time=0.005")
    stems = grouped(bench.rows, lambda row: re.sub(r"/[^/]*/threads.*", "/", row["name"]))
    for name, reference in (("box", BOX), ("Gaussian", GAUSSIAN)):
        most = bench.mean(PEER + reference, "mae")
        able = [stem for stem in stems if bench.mean(stem + reference, "mae") <= most]
        fastest = min(able, key=bench.mean)
        bench.show(f"{name}: speed over llvmpipe's of {fastest}", PEER, fastest)
        bench.show("  its MAE over llvmpipe's", fastest + reference, PEER + reference, "mae")


def mosaic(bench: Bench, folder: Path) -> Path:
    """2048x2048, of the two photographs in turn."""
    tiles = [Image.open(path) for path in bench.photographs]
    whole = Image.new("L", (2048, 2048))
    for i in range(16):
        whole.paste(tiles[(i + i // 4) % 2].rotate(90 * (i // 2)), (i % 4 * 512, i // 4 * 512))
    whole.save(folder / "mosaic.png")
    return folder / "mosaic.png"


def errors_by_view(bench: Bench) -> None:
    options = ("--no-timing", "--no-sweep", "--isa=best", "--threads=1", BOTH_REFERENCES)
    cases = ("--plugin=llvmpipe", f"--filter=aniso/(graze(-smooth)?/n:16|ewa|{PEER})/")
    with tempfile.TemporaryDirectory() as folder:
        larger = (mosaic(bench, Path(folder)), "brick:2048", "zone-plate:2048")
        views = {
            "floors": (*bench.textures, *GRAZING),
            "floors, photographs alone": (*bench.textures[:2], *GRAZING),
            "far floors": (*bench.textures, *GRAZING, "--size=160x90"),
            "2048x2048": (*(f"--texture={name}" for name in larger), *GRAZING),
            "a wall": (*bench.textures, "--scene=wall"),
            "head-on": (*bench.textures, "--scene=head-on", "--size=192x108"),
        }
        for view, inputs in views.items():
            bench.run(*inputs, *options, *cases, "--color=linear")
            for stem, aim in (("graze/", BOX), ("graze-smooth/", GAUSSIAN), ("ewa/", GAUSSIAN)):
                bench.show(f"{view}: {stem} MAE over llvmpipe's", stem + aim, PEER + aim, "mae")


def kernel_errors(bench: Bench) -> None:
    options = (*GRAZING, "--no-timing", "--no-sweep", "--isa=best", "--threads=1", BOTH_REFERENCES)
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
    with tempfile.TemporaryDirectory() as folder:
        larger = [f"--texture={name}" for name in (mosaic(bench, Path(folder)), "brick:2048")]
        views = {
            "floors": (*bench.textures, *GRAZING),
            "far floors": (*bench.textures, "--scene=floor-far"),
            "2048x2048": (*larger, *GRAZING),
            **{name: (*bench.textures, f"--scene={name}") for name in EASY_PLANES},
            "8192x8192 in 4K": ("--texture=noise:8192", "--scene=floor-rolled", "--size=3840x2160"),
        }
        for isa in backends(bench):
            options = (f"--isa={isa}", *BESIDE_PEER)
            for view, inputs in views.items():
                bench.run(*inputs, *options, f"--filter=aniso/({GRAZE}|{PEER})", "--color=linear")
                bench.show(f"{isa}: {view}, speed over llvmpipe's", PEER, GRAZE)
            mesh = ("--scene=terrain", "--size=1280x720", "--color=srgb", "--layout=compact,fast")
            calls = f"--filter=aniso/({PEER}|graze/n:16/.*batch:256/uv:quads)"
            bench.run("--full", larger[0], *mesh, *options, calls)
            for layout, ending in (("compact", "quads$"), ("fast", "layout:fast$")):
                bench.show(f"{isa}: an sRGB mesh, {layout}, speed over llvmpipe's", PEER, ending)


def kernels(bench: Bench) -> None:
    cases = "--filter=aniso/(nsample/n:8|(vulkan|graze|graze-smooth)/n:16)"
    # Naming the colour space leaves out the default set's sRGB and small calls.
    bench.run(cases, "--isa=all", "--color=linear", *TIMES_ONLY)
    isas = list(dict.fromkeys(row["backend"] for row in bench.rows))[1:]
    for method in ("nsample/", "vulkan/", "graze/", "graze-smooth/"):
        for backend in isas:
            bench.show(
                f"{method}, {backend} over golden",
                f"{method}.*golden",
                f"{method}.*{backend}/threads:1",
            )
        bench.show(
            f"{method}, two threads over one",
            *(f"{method}.*{isas[-1]}/threads:{count}" for count in (1, 2)),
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
