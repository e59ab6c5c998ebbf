"""Cases that sample as renderers do: a few pixels a call, in quads, and in sRGB's two layouts."""

import re
from pathlib import Path

import numpy
import pytest
from tools import (
    BRIEF,
    TINY,
    bench,
    gate,
    refusal,
    render,
    results,
    script,
    scripted,
    shared_object,
    table,
)

from grazetools.headline import WAYS
from grazetools.instructions import GRAZE_CASES

UNTIMED = ("--no-timing", "--no-sweep", "--isa=best")
BOTH = ("--color=srgb", "--layout=compact,fast")
FIGURES = (
    "checksum",
    "mae",
    "flicker",
    "shimmer",
    "pop",
    "dropout",
    "copy_error",
    "ssim",
    "probes_per_pixel",
)
# As release 0.1's library does.
REFUSES_LAYOUTS = {"AT_CREATE": 'if (job->texture->layout) return "a reserved word is set"'}


@pytest.mark.parametrize("depth", ["rgba8", "rgba16"])
def test_batches_of_any_size_give_the_frame(depth):
    cases = (*TINY, *UNTIMED, "--no-quality", f"--format={depth}", "--threads=1,2")
    cases += ("--plugin=self", "--filter=aniso/graze(/n:16|-by-4)/")
    rows = results(*cases) + results(*cases, "--batch=1,4,7,100")
    assert len(rows) == 5 * 3 * 2 and len({row["checksum"] for row in rows}) == 1


@pytest.mark.parametrize("macro, batch, other", [("IN_PIXELS", 1, 4), ("IN_RUNS=5", 5, 4)])
def test_native_batches_call_a_prepared_sampler_and_are_checked(macro, batch, other):
    spoiler = shared_object("tests/plugins/spoiler.c", "spoiler.so", "-D_GNU_SOURCE", f"-D{macro}")
    cases = (*TINY, "--filter=/bilinear", "--isa=golden", "--no-quality", "--no-timing")
    done = bench(*cases, f"--batch={batch},{other}", status=1, env={"LD_PRELOAD": spoiler})
    assert re.findall(r"batch:(\d) differs from golden", done.stderr) == [str(batch)]


def test_a_plugin_still_gets_its_batches_and_no_quads():
    mine = scripted(AT_CALL='if (count > 3) return "too many"')
    cases = (*TINY, *UNTIMED, f"--plugin={mine}", "--only-plugins")
    assert {row["batch"] for row in results(*cases, "--batch=3")} == {"3"}
    assert "cannot take --uv=quads" in refusal(*cases, "--uv=quads")


@pytest.mark.parametrize("depth", ["rgba8", "rgba16"])
def test_a_quad_takes_differences_within_itself(depth):
    uvs = numpy.random.default_rng(1).uniform(0, 0.2, (6, 8, 2)).astype(numpy.float32)
    falling, rising = uvs[1::2, 1::2] - uvs[::2, ::2], uvs[::2, 1::2] - uvs[1::2, ::2]
    along_x, along_y = (
        numpy.kron(twice / 2, numpy.ones((2, 2, 1), numpy.float32))
        for twice in (falling + rising, falling - rising)
    )
    numpy.save("differences.npy", numpy.dstack([uvs, along_x, along_y]))
    numpy.save("points.npy", numpy.dstack([uvs, 0 * uvs, 0 * uvs]))
    texture = ("--texture=noise:64", f"--format={depth}")
    expected = render(*texture, "--scene=differences.npy")
    assert (render(*texture, "--scene=points.npy", "--uv=quads") == expected).all()
    assert (render(*texture, "--scene=points.npy") != expected).any()
    cases = (*texture, *UNTIMED, "--no-quality", "--threads=1", "--filter=aniso/graze/n:16")
    (whole,) = results(*cases, "--scene=differences.npy")
    (quads,) = results(*cases, "--scene=points.npy", "--uv=quads")
    assert quads["probes_per_pixel"] == whole["probes_per_pixel"]


@pytest.mark.parametrize("method", ["graze", "trilinear"])
def test_batches_of_quads_give_the_picture_of_lone_ones(method):
    cases = (*TINY, *UNTIMED, "--no-quality", "--uv=quads", f"--filter=/{method}/(n:16|[a-m])")
    rows = results(*cases) + results(*cases, "--batch=4,12,16,4096")
    assert {row["batch"] for row in rows} == {"", "4", "12", "16", "4096"}
    assert len({row["checksum"] for row in rows}) == 1
    assert "multiples of 4 up to 4096, not 6" in refusal(*cases, "--batch=6")


def test_pop_and_dropout_are_no_worse_through_quads():
    cases = ("--texture=noise", "--scene=wall", "--size=16x10", *UNTIMED, "--threads=1")
    arrays, *shared = (
        results(*cases, "--filter=aniso/graze/n:16", f"--uv={uv}")[0]
        for uv in ("arrays", "plane", "differences", "quads")
    )
    for row in shared:
        assert float(row["pop"]) == pytest.approx(float(arrays["pop"]), rel=0.2)
        assert float(row["dropout"]) == pytest.approx(float(arrays["dropout"]), abs=0.02)
        assert float(row["copy_error"]) == 0


def test_a_quad_at_an_edge_carries_its_coordinates_on():
    """These coordinates are exact, so differences are the derivatives."""
    y, x = numpy.mgrid[:7, :9]
    slopes = numpy.array([3, 1, -2, 9]) / 128
    dump = numpy.dstack([x * slopes[0] + y * slopes[2], x * slopes[1] + y * slopes[3]])
    dump = numpy.dstack([dump, numpy.broadcast_to(slopes, (7, 9, 4))])
    dump[(x == 0) | (y == 0) | ((x * x + y) % 3 == 0), :2] = numpy.nan
    numpy.save("holes.npy", dump)
    view = ("--texture=noise:64", "--scene=holes.npy")
    assert (render(*view, "--uv=quads") == render(*view)).all()


def test_fast_rows_differ_only_in_name_and_bytes():
    rows = results(*TINY, *UNTIMED, *BOTH, "--filter=aniso/graze/n:4|build/texture", "--threads=1")
    alone = results(
        *(*TINY, *UNTIMED, "--color=srgb", "--layout=fast"),
        *("--filter=aniso/graze/n:4|build/texture", "--threads=1"),
    )
    assert alone == rows[1::2] and len(alone) == 2
    for compact, fast in zip(rows[::2], alone):
        assert fast["name"] == compact["name"] + "/layout:fast"
        assert (compact["layout"], fast["layout"]) == ("compact", "fast")
        assert [fast[column] for column in FIGURES] == [compact[column] for column in FIGURES]
        assert int(fast["bytes"]) / int(compact["bytes"]) == pytest.approx(3, abs=0.05)
    assert (render(*TINY, "--color=srgb", "--layout=fast") == render(*TINY, "--color=srgb")).all()


@pytest.mark.parametrize("flags", [(), ("--color=srgb", "--format=rgba16")])
def test_a_layout_that_changes_nothing_gets_a_note(flags):
    done = bench(*TINY, *flags, "--layout=fast", "--list")
    assert "only 8-bit" in done.stderr and done.stdout == bench(*TINY, *flags, "--list").stdout
    assert "only 8-bit" in bench("render", *TINY, *flags, "--layout=fast", "--out=a.png").stderr
    assert "compact, fast" in refusal("--layout=tiled")


def test_only_a_plugin_that_declares_layouts_is_given_one():
    old = scripted("old.so", FLAGS="GRAZE_PLUGIN_SRGB", **REFUSES_LAYOUTS)
    new = scripted("new.so", FLAGS="GRAZE_PLUGIN_SRGB|GRAZE_PLUGIN_LAYOUT", **REFUSES_LAYOUTS)
    fast = (*TINY, "--color=srgb", "--layout=fast", "--uv=arrays")
    done = bench(*fast, *UNTIMED, "--only-plugins", f"--plugin={old}", "--out=out")
    assert "GRAZE_PLUGIN_LAYOUT: aniso/mine" in done.stderr
    assert [row["layout"] for row in table("out/results.csv")] == ["compact"]
    assert "reserved word" in refusal(*fast, *UNTIMED, "--only-plugins", f"--plugin={new}")
    scripted("new.so", FLAGS="GRAZE_PLUGIN_SRGB|GRAZE_PLUGIN_LAYOUT")
    for sides in ((old, new), (new, old)):
        paired = bench("pair", *sides, *fast, "--milliseconds=1").stdout
        assert re.search(r"/layout:fast,.*,same$", paired, re.M)
    assert "missing" in gate("--plugins", old, new, *fast, "--layers=1", status=1).stdout
    gate("--plugins", old, new, *TINY, *BOTH, "--layers=1")


def test_shards_must_agree_on_layouts():
    cases = (*TINY, *UNTIMED, "--color=srgb", "--no-quality", "--filter=/trilinear|build/texture")
    bench(*cases, "--shard=1/2", "--layout=compact,fast", "--out=first")
    bench(*cases, "--shard=2/2", "--out=second")
    script("merge", "first", "second", "--out=whole", status=2)
    bench(*cases, "--shard=2/2", "--layout=fast", "--layout=compact", "--out=second")
    script("merge", "first", "second", "--out=whole")
    assert table("whole/results.csv") == results(*cases, "--layout=compact,fast")


@pytest.mark.parametrize("flags", [(), ("--gate",)])
def test_the_default_run_and_the_gate_have_srgb_and_four_pixel_cases(flags):
    names = bench(*flags, "--list").stdout
    for method in ("graze/n:16", "graze-smooth/n:16", "trilinear"):
        for way in ("color:srgb", "color:srgb/layout:fast", "batch:4", "uv:quads"):
            assert re.search(rf"/{method}/.*/floor[\w-]*/{way}$", names, re.M), (method, way)


def test_the_gate_counts_lone_pixels_quads_and_both_layouts():
    names = bench("count", "self", *GRAZE_CASES, "--list").stdout
    for case in ("bilinear@.*batch:1", "trilinear@.*batch:1", "graze@.*quads", "graze@.*:fast"):
        assert re.search(f"/{case}$", names, re.M), case


def test_native_the_table_and_the_report_set_the_ways_side_by_side():
    cases = ("--size=16x10", "--plugin=llvmpipe", "--filter=aniso/(graze|llvmpipe)/n:16/.*brick")
    shown = bench(*cases, *BRIEF, "--isa=best", "--threads=1", "--no-sweep", "--out=out").stdout
    script("plot", "out")
    lines = shown.partition("4 quads\n")[2].partition("\n\n")[0].splitlines()
    printed = [line.split()[2:] for line in lines]
    assert [[cell != "-" for cell in line] for line in printed] == [
        [True] * 6,
        [True, True, False, False, False, False],
        [True, True, True, False, False, False],
    ]
    points = {point["curve"]: point for point in table("out/summary.csv")}
    for line, curve in zip(printed, ("graze", "llvmpipe", "graze/pyramid:dense"), strict=True):
        cells = [float(cell.replace("-", "nan")) for cell in line]
        times = [float(points[curve][way] or "nan") for way in WAYS]
        assert cells == pytest.approx(times, abs=0.0051, rel=1e-6, nan_ok=True)
    fast = points["graze/color:srgb/layout:fast"]
    assert points["graze"]["ns_srgb_fast"] == fast["ns_per_item"]
    page = Path("out/report.html").read_text()
    assert f">{float(fast['ns_per_item']):.2f}<" in page.partition('id="headline"')[2]
    assert round(float(fast["overhead"])) == 4
    assert round(float(points["graze/color:srgb"]["overhead"])) == 1
