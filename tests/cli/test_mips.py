"""`bench mips` on many textures, and with its finer levels left out."""

import os
import shutil
from pathlib import Path

import numpy
import pytest
from containers import dds, ktx2_levels
from PIL import Image
from tools import BENCH, bench, pixels, refusal, run, table


def make(*paths, size=(4, 2)):
    """Pictures that all differ."""
    for path in map(Path, paths):
        path.parent.mkdir(parents=True, exist_ok=True)
        noise = numpy.random.default_rng(list(bytes(path)))
        Image.frombytes("RGB", size, noise.bytes(3 * size[0] * size[1])).save(path)


def files(folder="."):
    found = sorted(path for path in Path(folder).rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in found}


@pytest.mark.parametrize("kind, suffix", [(None, ""), ("ktx2", ".ktx2"), ("dds", ".dds")])
def test_each_of_many_gets_what_it_would_alone(kind, suffix):
    make("in/a.png", "in/b.c.jpg", "in/deep/er/a.png", "in/a/b.png")
    flags = ("--color=srgb", "--kernel=kaiser")
    said = bench("mips", "in/", *flags, *[f"--as={kind}"] * bool(kind), "--out=many").stdout
    alone = ""
    for name in "a.png", "a/b.png", "b.c.jpg", "deep/er/a.png":
        out = Path("alone", name).with_suffix(suffix)
        alone += bench("mips", f"in/{name}", *flags, f"--out={out}").stdout
    assert files("many") == files("alone") and said == alone.replace("alone", "many")


def test_namesakes_do_not_meet():
    make("a/x.png", "a/x.jpg", "a/x.png.jpg", "b/x.png", "b/Y.png", "b/y.jpg")
    done = bench(
        "mips",
        "a",
        "b/x.png",
        "b/Y.png",
        "b/y.jpg",
        "./b/x.png",
        "moss:4",
        "--as=ktx2",
        "--out=out",
    )
    names = ["a/x.jpg", "a/x.png", "a/x.png~2", "b/Y.png", "b/x", "b/y.jpg", "moss-4"]
    assert set(files("out")) == {f"{name}.ktx2" for name in names}
    assert len(set(files("out").values())) == 7 and "given twice" in done.stderr


def test_as_makes_one_texture_one_of_many():
    make("in/a.png")
    bench("mips", "in/a.png", "--as=dds", "--out=out")
    bench("mips", "in/a.png", "--as=dds", "--out=out/b.dds")
    assert list(files("out")) == ["a.dds", "b.dds"]


def test_bad_files_are_listed_and_the_rest_are_written():
    make("in/a.png", "in/c.png", "in/e.png")
    Path("in/b.png").write_bytes(Path("in/a.png").read_bytes()[:50])
    Path("in/d.dds").write_bytes(dds((4, 4), bytes(16), dxgi=95))
    Path("in/f.png").symlink_to("nowhere")
    done = bench("mips", "in", "gone.png", "--as=ktx2", "--out=out", status=2)
    *causes, summary = done.stderr.splitlines()
    expected = [
        ("in/b.png", "truncated"),
        ("in/d.dds", "BC6H"),
        ("in/f.png", "no such"),
        ("gone.png", "no such"),
    ]
    assert len(causes) == 4 and "4 of 7 textures failed, and 3 were written" in summary
    for line, (name, cause) in zip(causes, expected):
        assert line.startswith(f"bench: {name}: ") and cause in line
    assert list(files("out")) == ["a.ktx2", "c.ktx2", "e.ktx2"]
    assert numpy.array_equal(ktx2_levels("out/e.ktx2")[0], pixels("in/e.png"))


def test_native_a_texture_too_large_for_memory_or_disk_loses_only_itself():
    limits = ("prlimit", "--as=1500000000", "--fsize=4096")
    specs = ("noise:32768", "noise:256", "noise:4")
    done = run(*limits, BENCH, "mips", *specs, "--out=out", status=2)
    assert "noise:32768: out of memory" in done.stderr and "noise:256: cannot write" in done.stderr
    assert os.listdir("out") == ["noise-4"] and len(files("out")) == 3


def test_a_folder_with_no_texture_stops_no_other():
    make("art/a.png")
    os.mkdir("sounds")
    said = bench("mips", "art", "sounds", "--as=ktx2", "--out=out").stderr
    assert list(files("out")) == ["art/a.ktx2"] and "sounds has no texture" in said
    assert "no texture to build" in bench("mips", "sounds", "--out=none", status=2).stderr


def test_the_order_is_the_inputs_however_long_each_takes():
    specs = ["noise:400"] + [f"brick:{side}" for side in range(1, 9)]
    said = bench("mips", *specs, "--as=dds", "--out=out").stdout
    assert [line.split(".")[0] for line in said.splitlines()] == [
        f"out/{spec.replace(':', '-')}" for spec in specs
    ]


@pytest.mark.parametrize("out", ["in/out", "in", "link/out"])
@pytest.mark.parametrize("flags", ["--as=png", "--as=ktx2", "--as=dds", "--as=dds --format=r8"])
def test_a_second_run_does_not_read_the_first_ones_outputs(out, flags):
    make("in/a.png", "in/sub/b.png")
    Path("link").symlink_to("in")
    first = bench("mips", "in", *flags.split(), f"--out={out}")
    written = files("in")
    second = bench("mips", "in", *flags.split(), f"--out={out}")
    assert files("in") == written and second.stdout == first.stdout
    assert "part of --out" in second.stderr and "part of --out" not in first.stderr


def test_no_input_and_no_file_of_the_users_is_lost():
    make("in/a.png", "in/b.png", "in/c.dds", "out/a.dds", "out/b/level-1.png", "out/notes.png")
    Path("out/c.ktx2").write_text("mine")
    before = files()
    for kind, in_the_way in ("dds", "a.dds"), ("png", "b/level-1.png"), ("ktx2", "c.ktx2"):
        said = bench("mips", "in", f"--as={kind}", "--out=out", status=2).stderr
        assert f"earlier result: out/{in_the_way};" in said and "1 of 3" in said
    assert "c.dds is an input" in bench("mips", "in", "--as=dds", "--out=in", status=2).stderr
    assert before.items() < files().items()


def test_one_textures_output_is_never_anothers_input():
    make("a.png")
    bench("mips", "a.png", "--out=a")
    before = files("a")
    said = bench("mips", "a.png", "a/level-1.png", "--out=.", status=2).stderr
    assert "level-1.png is an input" in said and before.items() <= files("a").items()


@pytest.mark.parametrize("name", ["r8", "rg8", "bgra8", "rgba16f", "r32f"])
def test_a_chain_of_any_format_replaces_and_is_replaced(name):
    bench("mips", "noise:256", "--out=out")
    bench("mips", "noise:100", f"--format={name}", "--out=out")
    suffix = "exr" if name.endswith("f") else "png"
    assert list(files("out")) == [f"level-{level}.{suffix}" for level in range(7)]
    bench("mips", "noise:2", "--out=out")
    assert list(files("out")) == ["level-0.png", "level-1.png"]


def test_another_tools_float_levels_are_left_alone():
    bench("mips", "noise:2", "--format=rgba16f", "--out=out")
    run("oiiotool", "out/level-1.exr", "--mulc", "2", "-o", "out/level-1.exr")
    assert "out/level-1.exr;" in refusal("mips", "noise:2", "--format=rgba16f", "--out=out")


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ("a.png b.png --out=x.ktx2", "--as=ktx2"),
        (". --out=x.dds", "give a folder"),
        ("a.png b.png --out=a.png/x", "not a folder"),
        ("a.png --as=dds --out=x.ktx2", "disagree"),
        ("a.png --as=tga --out=x", "png, ktx2, dds"),
        ("a.png --first-level=3 --out=x", "last level of 4x2 is 2"),
        ("a.png --first-level=-1 --out=x", "whole number"),
        ("a.png --first-level=one --out=x", "neither a level nor"),
        ("a.png --first-level=b.png --out=x", "residency.csv: it is not text"),
    ],
)
def test_bad_requests_write_nothing(arguments, cause):
    make("a.png", "b.png")
    assert cause in refusal("mips", *arguments.split())
    assert sorted(os.listdir()) == ["a.png", "b.png"]


@pytest.mark.parametrize("first", [0, 2, 5])
def test_first_level_keeps_the_whole_chains_bits(first):
    texture = ("mips", "foliage:45x19", "--kernel=kaiser", "--alpha=weighted,coverage:0.5")
    bench(*texture, "--out=whole.ktx2")
    bench(*texture, "--out=tail")
    for out in "tail.ktx2", "tail.dds", "tail":
        bench(*texture, f"--first-level={first}", f"--out={out}")
    expected = ktx2_levels("whole.ktx2")[first:]
    folder = [pixels(f"tail/{name}") for name in files("tail")]
    assert list(files("tail")) == [f"level-{level}.png" for level in range(6 - first)]
    for levels in ktx2_levels("tail.ktx2"), folder:
        assert [level.tolist() for level in levels] == [level.tolist() for level in expected]
    assert Path("tail.dds").read_bytes()[128:] == b"".join(map(bytes, expected))
    assert pixels("tail.dds").shape == expected[0].shape


def test_among_many_a_small_texture_keeps_its_last_level():
    done = bench("mips", "moss:2", "moss:16", "--first-level=3", "--as=ktx2", "--out=out")
    assert [len(ktx2_levels(f"out/{name}")) for name in files("out")] == [2, 1]
    assert done.stderr.count("note") == 1 and "moss:2: it has no level 3" in done.stderr


def test_each_texture_gets_the_level_that_measure_advises():
    name = '=rock, "é".png'
    make(f"in/{name}", "in/other.png", size=(256, 256))
    make(f"in/small/{name}", size=(64, 64))
    bench("measure", f"--texture=in/{name}", "--scene=floor-turned", "--size=32x18", "--out=m")
    (row,) = table("m/residency.csv")
    advised = int(row["first_level"])
    assert advised > 0
    text = Path("m/residency.csv").read_text()
    resaved = "A title\n\n" + text.replace(",", ";").replace("; ", ", ") + ";;;\n"
    for encoding in "utf-16", "utf-8-sig":
        Path(encoding).write_text(resaved, encoding)
    for advice in "m", "m/residency.csv", "utf-8-sig", "utf-16":
        said = bench("mips", "in", f"--first-level={advice}", "--as=ktx2", "--out=out").stderr
        assert [len(ktx2_levels(f"out/{each}")) for each in files("out")] == [9 - advised, 9, 7]
        assert said.count("keeps every level") == 2
        shutil.rmtree("out")


def test_namesakes_keep_what_any_of_them_needs_and_an_unseen_texture_keeps_all():
    make("a.png", "b.png", size=(8, 8))
    header = "visible,texture,first_level,width,height\n"
    Path("r.csv").write_text(header + "1,a.png,2,8,8\n1,a.png~2,1,8,8\n0,b.png,3,8,8\n")
    done = bench("mips", "a.png", "b.png", "--first-level=r.csv", "--as=ktx2", "--out=out")
    assert [len(ktx2_levels(f"out/{name}")) for name in files("out")] == [3, 4]
    assert "b.png: it was never seen" in done.stderr
    Path("r.csv").write_text(header + "1,a.png,two,8,8\n")
    assert "line 2: 'two'" in refusal("mips", "a.png", "--first-level=r.csv", "--out=out")


@pytest.mark.parametrize("flags", ["--as=ktx2", "--as=dds", "--as=png", "--format=rgba16f"])
def test_an_export_is_replaced_only_from_its_own_source(flags):
    def export(source, out, **options):
        return bench("mips", source, *flags.split(), f"--out={out}", **options)

    make("project/colours/rock.png", "project/normals/rock.png")
    export("project/colours", "project/out")
    before = files("project/out")
    assert "another source" in export("project/normals", "project/out", status=2).stderr
    assert files("project/out") == before
    Path("project/colours").rename("project/albedo")
    export("project/albedo", "project/out")
    Path("project").rename("moved")
    make("moved/albedo/rock.png")
    export("moved/albedo", "moved/out")
    assert "another source" in export("moved/normals", "moved/out", status=2).stderr


def test_what_is_left_of_a_folder_of_levels_is_guarded():
    make("colours/rock.png", "normals/rock.png")
    bench("mips", "colours", "--out=out")
    min(Path("out/rock").iterdir()).unlink()
    assert "another source" in bench("mips", "normals", "--out=out", status=2).stderr


def test_an_export_that_was_named_is_guarded_too_but_may_be_named_again():
    make("colours/rock.png", "normals/rock.png")
    bench("mips", "colours/rock.png", "--out=out/rock.ktx2")
    bench("mips", "normals", "--as=ktx2", "--out=out", status=2)
    bench("mips", "normals/rock.png", "--out=out/rock.ktx2")
    assert numpy.array_equal(ktx2_levels("out/rock.ktx2")[0], pixels("normals/rock.png"))


@pytest.mark.parametrize("kind, suffix", [("ktx2", ".ktx2"), ("png", "")])
def test_an_export_that_a_namesake_leaves_stale_gets_a_note(kind, suffix):
    command = ("mips", "in", f"--as={kind}", "--out=out")
    make("in/a.png")
    assert bench(*command).stderr == ""
    make("in/a.jpg")
    assert f"out/a{suffix} is stale" in bench(*command).stderr
    Path("in/a.jpg").unlink()
    assert f"out/a.png{suffix} is stale" in bench(*command).stderr


@pytest.mark.parametrize("most, count", [(1, 1), (3, 3), (9, 5)])
def test_a_chain_may_stop_early(most, count):
    bench("mips", "noise:32", "--out=whole.ktx2")
    bench("mips", "noise:32", "--out=levels")
    for out in "cut.ktx2", "cut.dds", "levels", "levels":
        bench("mips", "noise:32", "--first-level=1", f"--levels={most}", f"--out={out}")
    expected = b"".join(map(bytes, ktx2_levels("whole.ktx2")[1:][:count]))
    assert b"".join(map(bytes, ktx2_levels("cut.ktx2"))) == expected
    assert Path("cut.dds").read_bytes()[128:] == expected and len(files("levels")) == count
    assert numpy.array_equal(pixels("cut.dds"), pixels("levels/level-0.png"))


def test_each_axis_has_its_own_wrap_mode():
    make("a.png", size=(16, 16))

    def level(wrap):
        bench("mips", "a.png", "--kernel=kaiser", f"--wrap={wrap}", "--out=out.ktx2")
        return ktx2_levels("out.ktx2")[1]

    mixed, repeat, clamp = map(level, ("repeat,clamp", "repeat", "clamp"))
    assert (mixed[3:5] == repeat[3:5]).all() and (mixed[:, 3:5] == clamp[:, 3:5]).all()
    assert (mixed[0] != repeat[0]).any() and (mixed[:, 0] != clamp[:, 0]).any()
    for wrap in "repeat,clamp", "border:1,2,3,4,repeat":
        assert f"/wrap:{wrap}\n" in bench("--list", "--quick", f"--wrap={wrap}").stdout
    assert "one for v" in refusal("mips", "a.png", "--wrap=clamp,clamp,clamp", "--out=out")
