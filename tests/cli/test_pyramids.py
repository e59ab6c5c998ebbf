"""--pyramid, and the cases on a dense pyramid."""

import re
from pathlib import Path

import pytest
from tools import (
    BRIEF,
    BUILD,
    TINY,
    bench,
    gate,
    refusal,
    render,
    results,
    script,
    scripted,
    table,
)

UNTIMED = ("--no-timing", "--isa=best", "--threads=1")
DENSE, BOTH = "--pyramid=dense", "--pyramid=mip,dense"
SUFFIX = "/pyramid:dense"
SELF = BUILD / "lib/graze/self.so"


def listed(*flags):
    return bench(*flags, "--list").stdout.split()


def dense_filters(*flags):
    names = (name for name in listed(*flags) if name.endswith(SUFFIX))
    return {re.sub(r"/[^/]+/threads:\d+", "", name).removesuffix(SUFFIX) for name in names}


def test_a_dense_filter_has_its_own_figures_pictures_and_point():
    flags = (*TINY, *BRIEF, "--isa=best", "--threads=1", "--filter=aniso/graze/n:2/", BOTH)
    printed = bench(*flags, "--out=out").stdout
    mip, dense = table("out/results.csv")
    assert dense["name"] == mip["name"] + SUFFIX and dense["method"] == "graze"
    assert dense["input_hash"] == mip["input_hash"]
    for column in ("checksum", "mae", "pop", "dropout", "shimmer"):
        assert dense[column] != mip[column], column
    assert float(dense["overhead"]) - float(mip["overhead"]) == pytest.approx(1, abs=0.1)
    for name in ("results.csv", "summary.csv", "sweep.csv"):
        rows = table(f"out/{name}")
        assert list(rows[0])[-1] == "pyramid"
        assert [row["pyramid"] for row in rows] == ["mip", "dense"] * (len(rows) // 2)
    assert [row["curve"] for row in table("out/summary.csv")] == ["graze", "graze" + SUFFIX]
    assert "graze" + SUFFIX in printed and max(map(len, printed.splitlines())) <= 100
    assert "level:graze" + SUFFIX in {row["quantity"] for row in table("out/footprints.csv")}
    hashes = [row["hash"] for row in table("out/frames.csv") if "/graze/" in row["name"]]
    assert len(set(hashes)) == 4
    script("plot", "out")
    assert all(
        words in Path("out/report.html").read_text()
        for words in ("graze N=2, dense", "GRAZE_PYRAMID_DENSE")
    )


@pytest.mark.parametrize(
    "flags",
    [
        "--uv=plane --color=srgb --layout=compact,fast",
        "--uv=differences --format=rgba16f --wrap=clamp,mirror",
        "--uv=quads --batch=16 --format=rg8 --color=normal",
        "--batch=1,7 --texture=foliage:48x20 --alpha=premultiply,coverage:0.5",
        "--scene=terrain --lod-bias=1",
    ],
)
def test_every_back_end_gives_goldens_bits(flags):
    cases = "--filter=graze(-smooth)?/n:16/|build/(texture|update|dense)/.*:\\d+(x20)?(/|$)"
    view = (*TINY, "--no-timing", "--no-quality", "--isa=all", "--threads=1,2")
    rows = results(*view, *flags.split(), cases, DENSE)
    assert {row["pyramid"] for row in rows} == {"dense"}
    assert {"graze", "graze-smooth", "dense", "texture", "update"} == {
        row["method"] for row in rows
    }


def test_builds_of_a_dense_pyramid_have_no_area_error():
    rows = results("--texture=noise:32", *UNTIMED, "--filter=^build/.*:32(/pyramid.*)?$", BOTH)
    dense = [row for row in rows if row["pyramid"] == "dense"]
    assert [(row["method"], row["name"].endswith(SUFFIX)) for row in dense] == [
        ("dense", False),
        ("texture", True),
        ("update", True),
        ("memory-floor-dense", False),
    ]
    assert not any(row["mae"] for row in dense)
    assert len({row["checksum"] for row in dense[:3]}) == 1
    assert float(dense[0]["overhead"]) == pytest.approx(7 / 3, abs=0.01)


def test_the_sets_have_dense_cases_unless_flags_name_others():
    stems = [f"aniso/{name}/n:" for name in ("graze", "graze-smooth")]
    every_n = [f"{stem}{n}" for stem in stems for n in (1, 2, 4, 8, 16)]
    assert dense_filters("--quick") == {f"{one}/brick/floor-turned" for one in every_n}
    assert {f"{one}/noise/floor" for one in every_n} < dense_filters()
    assert "aniso/graze/n:16/noise/floor/color:srgb/layout:fast" in dense_filters()
    variants = ("", "/uv:plane", "/batch:1", "/uv:quads", "/color:srgb", "/color:srgb/layout:fast")
    gated = {f"{stem}16/brick/floor-turned{variant}" for stem in stems for variant in variants}
    gated |= {f"{stem}8/brick/floor-turned" for stem in stems}
    assert dense_filters("--gate") == gated
    assert dense_filters("count", SELF, "--filter=^[^@]*$") == gated
    builds = " ".join(listed("--gate", "--filter=build/dense"))
    assert "color:srgb" in builds and "alpha:weighted" in builds
    assert listed("--pyramid=mip") == [name for name in listed() if SUFFIX not in name]
    assert listed(*TINY, "--pyramid=mip") == listed(*TINY)


def test_other_filters_keep_their_pyramids():
    done = bench(*TINY, "--filter=^(aniso|isotropic)", "--list", DENSE)
    assert "keep their own" in done.stderr
    assert done.stdout.split() == [
        name + SUFFIX * ("/graze" in name) for name in listed(*TINY, "--filter=^(aniso|isotropic)")
    ]
    assert not bench(*TINY, "--filter=graze", "--list", DENSE).stderr


def test_render_takes_one_pyramid():
    assert (render(*TINY, "--pyramid=mip") == render(*TINY)).all()
    dense = render(*TINY, DENSE)
    assert (dense != render(*TINY)).any()
    assert (dense == render(*TINY, DENSE, "--plugin=self", "--method=graze")).all()
    assert "ignored" in bench("render", *TINY, DENSE, "--method=truth", "--out=a.png").stderr


@pytest.mark.parametrize(
    "command, cause",
    [
        ("--filter=aniso/graze --kernel=lanczos", "dense pyramid has its own kernels"),
        ("--filter=aniso/graze --kernel=file --texture=own.ktx2", "no dense pyramid"),
        ("--filter=aniso/graze --texture=noise:16385x2", "16384 a side for dense pyramids"),
        ("--pyramid=ripmap", "not one of mip, dense"),
        ("render --kernel=kaiser --out=a.png", "cannot take --kernel=kaiser"),
        ("render --method=trilinear --out=a.png", "'trilinear' cannot take --pyramid=dense"),
        ("mips brick:8 --out=levels", "no file format holds a dense pyramid"),
        ("measure --method=graze", "--pyramid=dense cannot be measured"),
    ],
)
def test_what_does_not_apply_is_refused(command, cause):
    bench("mips", "brick:8", "--pyramid=mip", "--out=own.ktx2")
    assert cause in refusal(*command.split(), DENSE)


@pytest.mark.parametrize("call, name", [("sample", SUFFIX), ("build", "brick:64")])
def test_a_plugin_may_declare_a_dense_pyramid(call, name):
    plugin = scripted(
        CALL=f".{call} = {call}, .pyramid = GRAZE_PYRAMID_DENSE",
        AT_CREATE='if (job->level_count != 8) return "not dense"',
    )
    flags = ("--only-plugins", f"--plugin={plugin}", "--no-quality", *UNTIMED)
    (row,) = results(*TINY, *flags)
    assert row["pyramid"] == "dense" and row["name"].endswith(name)


def test_pairs_and_baselines_keep_the_pyramids_apart():
    Path("new.so").write_bytes(SELF.read_bytes())
    cases = (*TINY, "--filter=/graze/n:8/.*size:64x36(/pyramid:dense)?$")
    old = scripted("old.so", NAME='"graze"', FLAGS="GRAZE_PLUGIN_N")
    for second, outputs in (("./new.so", ["same", "same"]), (old, ["differs", "missing"])):
        paired = bench("pair", SELF, second, *cases, "--milliseconds=1").stdout
        assert [line.rpartition(",")[2] for line in paired.split()[1:]] == outputs
    stored = ("--plugin=./new.so", "--baseline=kept", "--layers=1")
    gate(*stored, *cases, DENSE, "--accept")
    assert [row["name"].endswith(SUFFIX) for row in table("kept/exact.csv")] == [True]
    assert DENSE in gate(*stored, "--strict").stderr


def test_shards_must_agree_on_pyramids():
    cases = (*TINY, *UNTIMED, "--no-quality", "--filter=aniso/graze/n:4|build/texture")
    bench(*cases, "--shard=1/2", BOTH, "--out=first")
    bench(*cases, "--shard=2/2", "--out=second")
    script("merge", "first", "second", "--out=whole", status=2)
    bench(*cases, "--shard=2/2", DENSE, "--pyramid=mip", "--out=second")
    script("merge", "first", "second", "--out=whole")
    assert table("whole/results.csv") == results(*cases, BOTH)
