"""The plug-in interface, the example and the peers."""

from pathlib import Path

import numpy
import pytest
from tools import (
    BRIEF,
    BUILD,
    TINY,
    bench,
    judged,
    refusal,
    render,
    results,
    shared_object,
    strict_json,
)

FAULTY = "tests/plugins/faulty.c"


def test_the_example_builds_alone_and_is_judged():
    mine = shared_object("examples/plugin.c", "mine.so")
    rows = results(*TINY, *BRIEF, f"--plugin={mine}", "--filter=example|isotropic/nearest")
    example = next(row for row in rows if row["backend"] == "plugin")
    assert example["name"] == "aniso/example/plugin/threads:1/brick:64/floor-turned/size:64x36"
    assert 0 < float(example["mae"]) < float(rows[0]["mae"]) and float(example["ns_per_item"]) > 0


@pytest.mark.parametrize(
    "flag, cause",
    [
        ("-DVERSION=99", "version 99"),
        ('-DFAILURE="no luck"', "no luck"),
        ("-DSKIPPED=1", "unwritten, first at (63, 0)"),
        ("-Dgraze_get_plugin=other", "graze_get_plugin"),
    ],
)
def test_a_faulty_plugin_is_named_with_its_fault(flag, cause):
    plugin = shared_object(FAULTY, "faulty.so", flag)
    assert cause in refusal(*TINY, f"--plugin={plugin}", "--filter=faulty", "--out=out")
    assert not Path("out").exists()


def test_a_failure_on_every_thread_exits_once():
    plugin = shared_object("tests/plugins/team.c", "team.so", "-fopenmp", "-DFAILS")
    options = (f"--plugin={plugin}", "--filter=team", "--threads=4")
    done = bench(*TINY, *options, status=2)
    assert done.stderr.count("no luck") == 1 and done.stdout == "exit with all threads done\n"


def test_a_missing_or_foreign_file_is_refused():
    Path("text.so").write_text("not a library")
    assert "no such file" in refusal("--plugin=./absent.so")
    assert "cannot be loaded" in refusal("--plugin=./text.so")


@pytest.mark.parametrize(
    "view",
    [
        ("--scene=floor-rolled",),
        ("--scene=wall", "--wrap=mirror", "--color=srgb"),
        ("--scene=terrain",),
    ],
)
def test_native_llvmpipe_draws_the_same_view(view):
    inputs = ("--texture=foliage:128", "--size=160x90", *view)
    ours = render(*inputs, "--method=trilinear")
    assert numpy.abs(render(*inputs, "--plugin=llvmpipe", "--n=1") - ours).mean() < 1.5
    assert numpy.abs(ours[::-1, ::-1] - ours).mean() > 10


def test_native_peers_get_rows_and_are_described():
    rows = judged(*TINY, "--plugin=llvmpipe", "--plugin=libyuv", "--filter=plugin|build/mip/")
    assert float(rows["llvmpipe", "16"]["mae"]) < float(rows["llvmpipe", "1"]["mae"])
    assert float(rows["llvmpipe", ""]["mae"]) < 3
    assert float(rows["libyuv", ""]["bias"]) > 1 > abs(float(rows["mip", ""]["bias"]))
    assert "OpenGL" in strict_json("out/run.json")["plugins"]["llvmpipe"]


@pytest.mark.skipif(not (BUILD / "lib/graze/oiio.so").exists(), reason="needs libopenimageio-dev")
def test_native_oiio_filters_anisotropically():
    rows = judged(*TINY, "--plugin=oiio", "--filter=oiio|isotropic/trilinear")
    assert float(rows["oiio", ""]["mae"]) < 0.7 * float(rows["trilinear", ""]["mae"])


def test_a_pair_must_be_two_builds():
    mine = shared_object(FAULTY, "mine.so")
    assert "one file" in refusal("pair", mine, mine)
    linked = shared_object(FAULTY, "linked.so", "-Wl,--no-as-needed", f"-L{BUILD}/lib", "-lgraze")
    assert "statically" in refusal("pair", mine, linked)
