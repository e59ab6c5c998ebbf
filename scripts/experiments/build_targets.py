"""Builds and updates: their time over the memory floor's, libyuv's and each other's."""

from target_runs import TIMES_ONLY, Bench


def box_builds(bench: Bench) -> None:
    sizes = [f"--texture=noise:{side}" for side in (256, 1024, 4096)]
    bench.run(
        *sizes, "--filter=build/(?!texture|update)", "--plugin=libyuv", "--isa=best", *TIMES_ONLY
    )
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


def wide_builds(bench: Bench) -> None:
    for side in (256, 1024, 4096):
        cases = f"--filter=build/mip/.*:{side}(/format:rgba16)?$"
        bench.run(
            "--full", f"--texture=noise:{side}", cases, "--isa=best", "--threads=1", *TIMES_ONLY
        )
        bench.show(f"{side} mip, RGBA16's time over RGBA8's", "rgba16$", f":{side}$")


def updates(bench: Bench) -> None:
    cases = ("--texture=noise:1024", "--filter=build/(update|texture)/", "--isa=best")
    for flags in (
        "--color=linear",
        "--color=srgb",
        "--color=srgb --layout=fast",
        "--kernel=lanczos",
    ):
        bench.run(*cases, *flags.split(), "--threads=1", *TIMES_ONLY)
        share = bench.mean("/update/") / bench.mean("/texture/")
        print(f"  {'16x16 update over creating, ' + flags:58} {share:6.2%}", flush=True)
