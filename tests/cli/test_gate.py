"""The gate, as the author of a plug-in uses it."""

import re
import shutil
from pathlib import Path

import pytest
from PIL import Image
from tools import (
    BUILD,
    TINY,
    bench,
    commit,
    gate,
    git,
    script,
    scripted,
    shared_object,
    strict_json,
    table,
)

FEW = (*TINY, "--batch=4")
STORED = ("--plugin=mine.so", "--baseline=baseline")
BLACK = {"AT_CALL": "memset(pixels, 0, 4 * count)"}
OTHER_ALPHA = {"AT_CALL": "pixels[0] ^= 1 << 24"}


def pair(*flags, status=0, old=None, **new):
    builds = scripted("old.so", **old or {}), scripted("new.so", **new)
    return gate("--plugins", *builds, *flags, status=status).stdout


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_all_three_layers_run_unless_told_otherwise():
    """So wide a threshold that no noise decides this test."""
    verdict = pair(*FEW, "--threshold=9", "--strict")
    assert re.findall(r"Layer (\d).*: passed \(1 same\)", verdict) == ["1", "2", "3"]
    verdict = pair(*FEW, "--layers=1,2", "--strict")
    assert "instructions: passed" in verdict and "wall time: skipped" in verdict


@pytest.mark.parametrize("macros", [BLACK, {"COARSER": 2}])
def test_more_error_fails(macros):
    verdict = pair(*FEW, "--layers=1", "--markdown=gate.md", status=1, **macros)
    assert "more error  aniso/mine/" in verdict and "| more error |" in Path("gate.md").read_text()
    # No share of an error of 0 allows any, and the plain plug-in copies exactly.
    assert "(1 more copy error)" in pair(*FEW, "--layers=1", "--tolerance=100", status=1, **macros)
    assert "Passed" in pair(*FEW, "--layers=1", "--tolerance=100", old={"COARSER": 1}, **macros)


@pytest.mark.parametrize("layer", ["--layers=1", "--layers=3"])
def test_other_output_is_reported_and_fails_on_request(layer):
    flags = (*FEW, layer, "--threshold=9")
    assert "output changed" in pair(*flags, **OTHER_ALPHA)
    assert "output changed" in pair(*flags, "--fail-on-change", status=1, **OTHER_ALPHA)


def test_more_work_fails_in_counts_and_in_time():
    """A hundredfold difference, so that no noise decides this test."""
    flags = (*FEW, "--layers=2,3", "--threshold=1")
    verdict = pair(*flags, status=1, WORK=2000)
    assert "more instructions  aniso/mine" in verdict and "slower  aniso/mine" in verdict
    verdict = pair(*flags, old={"WORK": 2000})
    assert "fewer instructions" in verdict and "faster" in verdict


def test_counts_are_the_plugins_own_and_exact():
    """Each turn of its loop costs the same, and so must each count."""
    counts = []
    for work in (100, 200, 300):
        scripted(WORK=work)
        gate(*STORED, *FEW, "--accept")
        counts.append(int(table("baseline/instructions.csv")[0]["instructions"]))
    assert counts[2] - counts[1] == counts[1] - counts[0] > 0
    assert (counts[1] - counts[0]) % (100 * 64 * 36) == 0


@pytest.mark.parametrize("layer", "123")
@pytest.mark.parametrize("statement", ["abort()", "exit(0)", 'return "no luck"'])
def test_a_fault_fails_the_new_build_and_refuses_the_old(statement, layer):
    flags = (*FEW, f"--layers={layer}")
    assert re.search("fault  aniso/mine/.*'new.so'", pair(*flags, status=1, AT_CALL=statement))
    assert "old build" in gate("--plugins", "new.so", "old.so", *flags, status=2).stderr


def test_each_timed_round_loads_copies_of_its_own():
    log = 'Dl_info self; dladdr(&plugin, &self); FILE *log = fopen("log", "a");'
    macros = {"AT_LOAD": log + 'fprintf(log, "%s\\n", self.dli_fname); fclose(log)'}
    pair(*FEW, "--layers=3", "--threshold=9", old=macros, **macros)
    copies = [path for path in Path("log").read_text().split() if not Path(path).exists()]
    assert len(set(copies)) == len(copies) >= 8


def test_every_declared_variant_is_judged():
    declared = {"FLAGS": "GRAZE_PLUGIN_SRGB"}
    spoiled = {"AT_CALL": "if (job->texture->color) memset(pixels, 0, 4 * count)"}
    verdict = pair(*TINY, "--layers=1", status=1, old=declared, **declared, **spoiled)
    assert "1 more error" in verdict and "/color:srgb" in verdict


@pytest.mark.parametrize("flags", [(), ("--filter=plugin/threads:1/",)])
def test_threads_are_checked_unasked(flags):
    verdict = pair(*FEW, *flags, status=1, AT_CALL="pixels[0] ^= job->threads")
    assert "other output on 2 threads" in verdict


def test_every_input_flag_of_bench_is_taken():
    offered = set(re.findall(r"^  (--[a-z-]+)", gate("--help").stdout, re.M))
    inputs = set(re.findall(r"^  (--[a-z-]+)", bench("pair", "--help").stdout, re.M))
    assert inputs - offered == {"--list", "--milliseconds", "--cases", "--no-check"}
    scripted(FLAGS="GRAZE_PLUGIN_SRGB")
    flags = ("--texture=noise:64", "--batch=3", "--color=srgb", "--reference=gaussian")
    gate(*STORED, *flags, "--scene=terrain", "--size=32x18", "--fov=30", "--accept")
    (row,) = table("baseline/exact.csv")
    assert row["name"].endswith("/terrain/size:32x18/color:srgb/batch:3/reference:gaussian")
    assert "(1 same)" in gate(*STORED, "--strict").stdout


def test_a_baseline_holds_both_layers_and_its_flags():
    Image.effect_noise((32, 32), 60).save("photo.png")
    scripted()
    gate(*STORED, f"--texture={Path('photo.png').resolve()}", *FEW[1:], "--accept")
    accepted = contents("baseline")
    assert set(accepted) == {"exact.csv", "instructions.csv", "flags.txt"}
    assert str(Path.cwd()).encode() not in b"".join(accepted.values())
    assert gate(*STORED, "--strict").stdout.count("passed (1 same)") == 2
    gate(*STORED, "--accept")
    assert contents("baseline") == accepted
    for macros, verdict in [(BLACK, "more error"), ({"WORK": 9}, "more instructions")]:
        scripted(**macros)
        assert verdict in gate(*STORED, status=1).stdout
    assert "missing" in gate(*STORED, *TINY, "--layers=1", status=1).stdout
    scripted(AT_CALL="abort()")
    assert "SIGABRT" in gate(*STORED, "--accept", status=1).stderr
    assert contents("baseline") == accepted


def test_a_filter_accepts_only_its_own_cases():
    scripted(FLAGS="GRAZE_PLUGIN_N")
    gate(*STORED, *FEW, "--accept", "--layers=1")
    scripted(FLAGS="GRAZE_PLUGIN_N", **BLACK)
    gate(*STORED, "--accept", "--layers=1", "--filter=n:4")
    assert "(1 same)" in gate(*STORED, "--layers=1", "--filter=n:4").stdout
    assert "(4 more error, 1 same)" in gate(*STORED, "--layers=1", status=1).stdout
    assert "afresh" in gate(*STORED, *TINY, "--accept", "--filter=n:4", status=2).stderr


def test_another_toolchain_is_skipped_and_never_passes_alone():
    scripted()
    gate(*STORED, *FEW, "--accept")
    counts = Path("baseline/instructions.csv")
    counts.write_text(counts.read_text().replace("glibc", "musl"))
    assert "instructions: skipped" in gate(*STORED).stdout
    assert "instructions: FAILED" in gate(*STORED, "--strict", status=1).stdout
    assert "nothing was judged" in gate(*STORED, "--layers=2", status=1).stdout
    gate(*STORED, "--accept", "--layers=2")
    assert len({row["toolchain"] for row in table(counts)}) == 2
    gate(*STORED, "--strict")


def test_strict_fails_on_what_is_inconclusive():
    """No interval fits within a threshold of nothing, and four rounds convict of nothing."""
    flags = (*FEW, "--layers=3", "--threshold=1e-9", "--seconds=0")
    builds = scripted("old.so"), shutil.copy("old.so", "new.so")
    assert "wall time: FAILED" in gate("--plugins", *builds, *flags, "--strict", status=1).stdout


@pytest.mark.parametrize(
    "flags, cause",
    [
        ("--plugin=mine.so", "--baseline"),
        ("--baseline=b", "--plugin"),
        ("--plugin=mine.so --baseline=b", "--accept"),
        ("--plugin=mine.so --baseline=b --layers=3", "layer 3"),
        ("--plugin=mine.so --baseline=b --seconds=5", "--seconds"),
        ("--plugin=mine.so --baseline=b --accept --strict", "--strict"),
        ("--plugin=mine.so --baseline=b --accept --uv=plane", "--uv=plane"),
        ("--plugin=mine.so --baseline=b --accept --color=srgb", "sRGB"),
        ("--plugin=mine.so --baseline=b --accept --threads=2", "GRAZE_PLUGIN_THREADS"),
        ("--plugin=mine.so --baseline=b --accept --filter=absent", "no case matches"),
        ("--plugin=mine.so --baseline=b --accept --fov=30", "no scene is a mesh"),
        ("--plugin=mine.so --baseline=b --accept --isa=avx2", "--isa"),
        ("--plugin=mine.so --baseline=mine.so --accept", "not a folder"),
        ("--plugin=absent.so --baseline=b --accept", "absent.so"),
        ("--plugins mine.so mine.so --accept", "--accept"),
        ("--plugins mine.so mine.so --revision=1", "--out"),
        ("--layers=3", "layer 3"),
        ("--batch=4", "--plugin"),
    ],
)
def test_a_flag_that_cannot_be_honoured_is_an_error(flags, cause):
    scripted(FLAGS=0)
    assert cause in gate(*flags.split(), status=2).stderr
    assert not Path("b").exists()


@pytest.mark.parametrize("name", ["exact.csv", "instructions.csv", "flags.txt"])
def test_accept_replaces_no_file_of_the_users(name):
    scripted()
    Path(name).write_text("mine\n")
    assert name in gate("--plugin=mine.so", "--baseline=.", "--accept", status=2).stderr
    assert Path(name).read_text() == "mine\n"


def test_a_kept_run_has_errors_counts_and_times():
    pair(*FEW, "--layers=1,2", "--out=kept", "--revision=abc")
    (counted,) = table("kept/instructions.csv")
    (row,) = (row for row in table("kept/results.csv") if row["name"] == counted["name"])
    assert min(float(row["mae"]), float(row["ns_per_item"]), int(counted["instructions"])) > 0
    assert strict_json("kept/run.json")["revision"] == "abc"
    bench(*TINY, "--no-timing", "--filter=/nearest", "--out=kept")
    assert not Path("kept/instructions.csv").exists()


def test_every_pushed_commit_is_judged_and_then_the_whole_push():
    git("init")
    base = commit("first")
    Path("bad").touch()
    bad = commit("break")
    Path("bad").unlink()
    last = commit("mend")
    check = ("sh", "-c", 'echo "against $0" >gate.md; test ! -e bad')
    done = script("each-commit", "--markdown=summary", base, *check, status=1)
    assert f"{bad[:12]}: FAILED" in done.stdout and f"\n{last[:12]}: passed" in done.stdout
    assert re.findall(r"against (\w+)", Path("summary").read_text()) == [base, bad, base]
    assert script("each-commit", "", *check).stdout.count("====") == 1
    for nothing in ("HEAD", "absent"):
        script("each-commit", nothing, *check, status=2)


def test_a_forced_push_is_judged_as_far_as_it_can_be():
    git("init")
    first, second, third = map(commit, "abc")
    git("reset", "--hard", second)
    against = ("sh", "-c", 'echo "against $0"')
    for before, bases in [(third, [third]), ("f" * 40, [first])]:
        done = script("each-commit", before, *against)
        assert re.findall(r"against (\w+)", done.stdout) == bases and "note: " in done.stderr
        script("each-commit", before, "false", status=1)
    git("clone", "--depth=1", Path.cwd().as_uri(), "shallow")
    assert "fetch it" in script("each-commit", first, "true", cwd="shallow", status=2).stderr


SMALL = ("--size=64x36", "--layers=1")
BUILDER = {"CALL": ".build = build"}
OPAQUE = "for (size_t i = 0; i < count; i++) pixels[i] |= 255U << 24"
IF_OBLONG = "if (job->texture->width != job->texture->height) "
COPIES_TEXELS = "memcpy(pixels, job->levels[0].data, 4 * count);"


@pytest.mark.parametrize(
    "flags, good, bad",
    [
        (SMALL, {}, {"HEIGHT": "width"}),
        ((*SMALL, "--batch=4"), {}, {"AT_CALL": OPAQUE}),
        ((*SMALL, "--color=srgb"), {"FLAGS": "GRAZE_PLUGIN_SRGB"}, {"AT_CALL": OPAQUE}),
        (("--layers=1",), BUILDER, {"AT_CALL": IF_OBLONG + BLACK["AT_CALL"]}),
        (
            ("--layers=1",),
            BUILDER | {"AT_CALL": COPIES_TEXELS},
            {"AT_CALL": COPIES_TEXELS + OPAQUE},
        ),
    ],
)
def test_the_default_cases_are_not_all_square_or_opaque(flags, good, bad):
    scripted(**good)
    gate(*STORED, *flags, "--accept")
    scripted(**good | bad)
    verdicts = gate(*STORED, "--layers=1", status=1).stdout, pair(
        *flags, status=1, old=good, **good | bad
    )
    for verdict in verdicts:
        assert re.search("(more|fault).*/(brick:256x64|foliage:64x256)", verdict)


@pytest.mark.parametrize("lacked", ["brick:256x64|foliage:64x256", "foliage:64x256"])
def test_a_baseline_without_those_cases_still_judges_what_it_has(lacked):
    scripted()
    gate(*STORED, *FEW[2:], "--accept")
    assert "lacks" not in gate(*STORED, "--strict").stdout
    for path in Path("baseline").glob("*.csv"):
        path.write_text(re.sub(f".*({lacked}).*\n", "", path.read_text()))
    assert gate(*STORED, "--strict").stdout.count("as the baseline lacks them") == 2
    scripted(AT_CREATE=IF_OBLONG + 'return "only squares"')
    gate(*STORED, "--strict", status=int("brick" not in lacked))
    scripted(**BLACK)
    assert "more error" in gate(*STORED, "--layers=1", status=1).stdout


TAKES_SRGB = {"FLAGS": "GRAZE_PLUGIN_SRGB"}


def photograph():
    Image.effect_mandelbrot((16, 16), (-2, -1, 1, 1), 40).convert("RGB").save("photo.png")
    return (*FEW[2:], "--texture=photo.png")


def test_a_baseline_is_judged_in_its_own_color_space_until_all_of_it_is_accepted():
    """Release 0.2 took a photograph as linear, with no flag."""
    flags = photograph()
    scripted(**TAKES_SRGB)
    gate(*STORED, *flags, "--color=named", "--accept")
    listed = Path("baseline/flags.txt")
    listed.write_text(listed.read_text().replace("--color=named\n", ""))
    before = contents("baseline")
    for given in ((), flags):
        assert "using --color=named" in gate(*STORED, *given, "--strict").stderr
    gate(*STORED, "--accept", "--layers=1")
    assert contents("baseline") == before
    scripted(**TAKES_SRGB, **BLACK)
    assert "more error" in gate(*STORED, "--layers=1", status=1).stdout
    scripted(**TAKES_SRGB)
    gate(*STORED, "--accept")
    assert {row["color"] for row in table("baseline/exact.csv")} == {"srgb"}
    assert "--color" not in gate(*STORED, "--strict").stderr


def test_a_plugin_may_gain_srgb_but_not_lose_it():
    flags = (*photograph(), "--layers=1")
    assert "same" in pair(*flags, **TAKES_SRGB)
    assert "missing" in pair(*flags, status=1, old=TAKES_SRGB)


def test_graze_itself_has_those_cases():
    names = bench("--gate", "--list", "--isa=golden").stdout
    for texture in ("brick:256x64", "foliage:64x256"):
        for stem in ("aniso/graze/n:16", "isotropic/trilinear", "build/mip"):
            assert f"{stem}/golden/threads:1/{texture}" in names


def test_plugins_that_link_libgraze_are_timed_unless_theirs_differ():
    def linked(name, folder):
        libraries = ("-Wl,--no-as-needed", f"-L{folder}", f"-Wl,-rpath,{folder}", "-lgraze")
        return shared_object("tests/plugins/scripted.c", name, "-D_GNU_SOURCE", *libraries)

    timed = (*FEW, "--layers=3", "--threshold=9")
    builds = linked("old.so", BUILD / "lib"), linked("new.so", BUILD / "lib")
    done = gate("--plugins", *builds, *timed)
    assert "wall time: passed" in done.stdout and "libgraze" not in done.stderr
    Path("lib").mkdir()
    for name in ("lib/libgraze.so", "lib/libgraze.so.0"):
        Path(name).write_bytes((BUILD / "lib/libgraze.so").read_bytes() + b"another build")
    linked("new.so", Path("lib").resolve())
    assert "libgraze.a in place of -lgraze" in gate("--plugins", *builds, *timed, status=2).stderr
    assert "and not /" in gate("--plugins", *builds, *FEW, "--layers=1").stderr
