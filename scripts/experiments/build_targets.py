"""Builds and updates: their time over the memory floor's, libyuv's and each other's."""

from target_runs import TIMES_ONLY, Bench, backends, print_figure

GOLDEN, BEST = "/golden/.*", "mip/(?!golden).*"


def noise(*sides: int) -> list[str]:
    return [f"--texture=noise:{side}" for side in sides]


def box_builds(bench: Bench) -> None:
    cases = ("--filter=build/(?!texture|update)", "--plugin=libyuv", "--threads=1,2")
    bench.run(*noise(256, 1024, 4096), *cases, *TIMES_ONLY)
    for count in (1, 2):
        large = f"/.*threads:{count}/noise:4096"
        for label, top, bottom in (
            ("mip, speed over libyuv's", "libyuv", "/mip"),
            ("mip, time over the floor", "/mip", "floor"),
            ("ripmap, time over the floor", "ripmap", "floor-rip"),
        ):
            bench.show(f"4096 {label}, threads:{count}", top + large, bottom + large)
    label = "4096 mip on two threads, speed over libyuv's on one"
    bench.show(label, "libyuv.*s:1/noise:4096", "/mip.*s:2/noise:4096")
    label = "256 mip, time of two threads over one"
    bench.show(label, "/mip.*s:2/noise:256", "/mip.*s:1/noise:256")
    for isa in backends(bench):
        beside = ("--filter=build/(mip|libyuv)/", "--plugin=libyuv", f"--isa={isa}")
        bench.run(*noise(1024, 1023), *beside, *TIMES_ONLY)
        for side in (1024, 1023):
            bench.show(f"{isa}: {side} mip, time over libyuv's", f"/mip.*:{side}", f"yuv.*:{side}")
    bench.run(*noise(256), "--filter=build/mip/", "--isa=golden,best", *TIMES_ONLY)
    bench.show("256 mip, speed over golden", GOLDEN, BEST)
    bench.run(*noise(4096, 16384), "--filter=build/mip/", "--no-quality")
    bench.show("time a texel, 16384 over 4096", ":16384", ":4096")


def other_builds(bench: Bench) -> None:
    cases = "--filter=build/(mip|libyuv)/.*noise:409[56](/color:srgb|/kernel:lanczos)?$"
    options = ("--isa=golden,best", "--plugin=libyuv", "--no-quality")
    bench.run("--full", *noise(4096, 4095), cases, *options)
    for variant in ("srgb", "4095", "lanczos"):
        bench.show(f"{variant} chain, speed over golden", GOLDEN + variant, BEST + variant)
    bench.show("sRGB chain, time over libyuv's linear one", BEST + "srgb", "libyuv.*4096")


def build_pairs(bench: Bench) -> None:
    ways = {
        "sRGB": ("noise", "--color=srgb"),
        "weighted sRGB": ("foliage", "--color=srgb", "--alpha=weighted"),
        "weighted": ("foliage", "--color=linear", "--alpha=weighted"),
        "sRGB Lanczos": ("noise", "--color=srgb", "--kernel=lanczos"),
        "linear": ("noise", "--color=linear"),
    }
    for way, (texture, *flags) in ways.items():
        for side in (256, 1023, 1024, 4096):
            cases = (f"--texture={texture}:{side}", "--filter=build/mip(@avx2)?/")
            bench.show_over_old(f"{side} {way}", *cases, *flags)


def wide_builds(bench: Bench) -> None:
    for side in (256, 1024, 4096):
        cases = f"--filter=build/mip/.*:{side}(/format:rgba16)?$"
        bench.run("--full", *noise(side), cases, *TIMES_ONLY)
        bench.show(f"{side} mip, RGBA16's time over RGBA8's", "rgba16$", f":{side}$")


def updates(bench: Bench) -> None:
    settings = ("--color=linear", "--color=srgb", "--color=srgb --layout=fast", "--kernel=lanczos")
    for flags in settings:
        bench.run(*noise(1024), "--filter=build/(update|texture)/", *flags.split(), *TIMES_ONLY)
        share = bench.mean("/update/") / bench.mean("/texture/")
        print_figure(f"16x16 update over creating, {flags}", f"{share:6.2%}")
