"""Everything that a release offered or wrote, held against today's build."""

import re
import shutil
from argparse import Namespace
from pathlib import Path

import pytest
from tools import BRIEF, BENCH, BUILD, ROOT, TINY, bench, results, run, script, strict_json, table

from grazetools.baseline import read_baseline
from grazetools.layers import Layers
from grazetools.subject import Subject

RELEASES = sorted((ROOT / "tests/release").iterdir())
STRICT = ("-std=c11", "-Wall", "-Wextra", "-Werror")
# Since each release: filters that were corrected, and those that differ only in the rounding of a
# coordinate, which now loses its whole repeats first.
REDRAWN = {"0.1": {"graze"}, "0.2": {"graze", "graze-smooth"}}
ROUNDED = {"0.1": {"nsample", "vulkan", "ewa", "bicubic"}, "0.2": set()}


@pytest.fixture(name="release", params=RELEASES, ids=lambda folder: folder.name)
def each_release(request):
    return request.param


def up_to(release, name):
    """That file of this release and of earlier ones, newest last."""
    return [old / name for old in RELEASES if old <= release and (old / name).exists()]


def declarations(release):
    text = "".join(path.read_text() for path in sorted(release.glob("include/graze/*.h")))
    return re.sub(r"/\*.*?\*/", "", text, flags=re.S)


def fields(body):
    """A `reserved` field is there to be grown into."""
    plain = re.sub(r"\[[^]]*\]|(?<=\))\([^()]*\)", "", body)
    return [name for name in re.findall(r"(\w+)\)?\s*[,;]", plain) if name != "reserved"]


def abi_expressions(release):
    text = declarations(release)
    found = re.findall(r"#define (GRAZE_MAX_\w+)", text)
    for body, name in re.findall(r"enum\s*\w*\s*\{(.*?)\}\s*(\w*)", text, re.S):
        found += re.findall(r"GRAZE_\w+", body) + [f"sizeof({name})"] * bool(name)
    for name, body in re.findall(r"struct (\w+) \{(.*?)\}", text, re.S):
        found += [f"sizeof({name})", f"_Alignof({name})"]
        for field in fields(body):
            found += [f"offsetof({name}, {field})", f"sizeof((({name} *)0)->{field})"]
    return found


def values_under(headers, expressions):
    lines = "".join(f'printf("%ld\\n", (long){expression});\n' for expression in expressions)
    Path("abi.c").write_text(
        f"#include <graze/plugin.h>\n#include <stdio.h>\nint main(void) {{\n{lines}}}\n"
    )
    run("cc", *STRICT, f"-I{headers}", "abi.c", "-o", "abi")
    return dict(zip(expressions, run("./abi").stdout.split(), strict=True))


def test_sizes_offsets_and_constants_stand(release):
    expressions = abi_expressions(release)
    released = values_under(release / "include", expressions)
    assert values_under(ROOT / "include", expressions) == released
    for sample in ("GRAZE_METHOD_EWA", "GRAZE_PLUGIN_WRAP", "offsetof(graze_plugin_entry, draw)"):
        assert sample in released


def test_functions_are_exported_with_their_types(release):
    symbols = (release / "symbols.txt").read_text().split()
    exported = run("nm", "-D", "--defined-only", "-j", BUILD / "lib/libgraze.so.0").stdout.split()
    assert set(symbols) <= set(exported)
    prototypes = re.findall(r"^GRAZE_API ([^;]*;)", declarations(release), re.M)
    assert len(prototypes) == len(symbols)
    Path("again.c").write_text("\n".join(["#include <graze/graze.h>", *prototypes]))
    run("cc", *STRICT, f"-I{ROOT}/include", "-fsyntax-only", "again.c")


@pytest.mark.parametrize("headers", ["released", "today's"])
def test_native_program_still_runs(release, headers):
    include = (release if headers == "released" else ROOT) / "include"
    called = []
    for program in up_to(release, "program.c"):
        run("cc", *STRICT, f"-I{include}", program, f"-L{BUILD}/lib", "-lgraze")
        run("./a.out", env={"LD_LIBRARY_PATH": str(BUILD / "lib")})
        called += run("nm", "-D", "--undefined-only", "-j", "a.out").stdout.split()
    assert set((release / "symbols.txt").read_text().split()) <= set(called)


@pytest.mark.parametrize("headers", ["released", "today's"])
def test_a_plugin_still_runs(release, headers):
    include = (release if headers == "released" else ROOT) / "include"
    source = up_to(release, "plugin.c")[-1]
    run("cc", *STRICT, f"-I{include}", "-shared", "-fPIC", source, "-oold.so", "-lm")
    rows = results(
        *("--plugin=./old.so", "--filter=plugin|isotropic/nearest/|build/mip/", *BRIEF),
        *("--texture=noise:64", "--scene=head-on", "--size=64x32", "--rounding=floor"),
    )
    checksums = {row["method"]: row["checksum"] for row in rows}
    for entry in ("runs", "frames", "triangles"):
        assert checksums[entry] == checksums["nearest"]
    assert checksums["levels"] == checksums["mip"]
    assert {row["n"] for row in rows if row["method"] == "runs"} == {"1", "2", "4", "8", "16"}
    assert strict_json("out/run.json")["plugins"] == {"triangles": "its own"}


def test_every_flag_is_still_offered(release):
    for line in (release / "flags.txt").read_text().splitlines():
        program, *words = line.split()
        command = [word for word in words if not word.startswith("--")]
        shown = bench(*command, "--help") if program == "bench" else script(program, "--help")
        offered = re.findall(r"^  (--[a-z-]+=?)", shown.stdout, re.M)
        assert set(words) - set(command) <= set(offered), line


@pytest.mark.parametrize("name", ["quick", "default", "gate", "full", "count", "native-peers"])
def test_every_case_keeps_its_name(release, name):
    """A file's first line is the command. `best` stands for this CPU's best back end."""
    command, *released = (release / f"cases/{name}.txt").read_text().splitlines()
    best = bench("--list", "--isa=best", "--filter=build/mip/").stdout.split("/")[2]
    listed = bench(*command.split(), "--list").stdout.replace(f"/{best}/", "/best/").splitlines()
    assert released and set(released) <= set(listed)


@pytest.mark.parametrize("folder, command", [("run", BRIEF), ("measure", ("measure",))])
def test_every_column_and_key_keeps_its_place(release, folder, command):
    bench(*command, *TINY, *["--filter=n:4"] * (folder == "run"), "--out=out")
    for path in (release / "written" / folder).glob("*.csv"):
        released = path.read_text().splitlines()[0].split(",")
        header = Path("out", path.name).read_text().splitlines()[0].split(",")
        assert header[: len(released)] == released
    for path in (release / "written" / folder).glob("*.json"):
        assert set(strict_json(path)) <= set(strict_json(Path("out", path.name)))


def test_a_run_compares_with_the_same_run_today(release):
    stored = release / "written/run"
    *arguments, _ = strict_json(stored / "run.json")["arguments"]
    best = strict_json(stored / "run.json")["best_backend"]
    shutil.copytree(stored, "old")
    today = results(*arguments, *BRIEF, "--isa=golden,best")
    for row in table(stored / "results.csv"):
        is_unchanged = row["checksum"] in {other["checksum"] for other in today}
        assert is_unchanged != (row["method"] in REDRAWN[release.name])
    ours = strict_json("out/run.json")["best_backend"]
    Path("old/results.csv").write_text((stored / "results.csv").read_text().replace(best, ours))
    redrawn = sum(row["method"] in REDRAWN[release.name] for row in today)
    # A new picture is better in some figures and worse in others, which fails.
    verdict = script("compare", "old", "out", "--threshold=1e6", status=int(redrawn > 0)).stdout
    assert re.search(rf"Exact figures: .*\b{len(today) - redrawn} same\)", verdict)


def test_a_run_and_a_measurement_still_plot(release):
    shutil.copytree(release / "written", "old")
    Path("old/measure/memory-saved.png").unlink()
    script("plot", "old/run")
    script("plot", "old/measure")
    report = Path("old/run/report.html").read_text()
    assert all(row["name"] in report for row in table("old/run/results.csv"))
    stills = [
        row for row in table("old/run/frames.csv") if not re.match("truth|dolly", row["name"])
    ]
    assert report.count('<div class="frame">') == len(stills) > 0
    assert Path("old/measure/memory-saved.png").exists()


def judged_against(release, layer, pattern):
    stored = read_baseline(release / "written/results/baseline")
    flags = [f"--filter={pattern}"]
    given = Namespace(layers={layer}, filters=flags, fail_on_change=False, tolerance=0, out=None)
    subject = Subject(BENCH, BUILD / "lib/graze/self.so", flags, is_graze=True)
    subject.toolchain = lambda: stored.toolchains()[0]
    section = Layers(given, subject, None, stored).judge_layer(layer)
    return [finding.verdict for finding in section.findings]


def test_the_gate_judges_exact_figures_against_the_baseline(release):
    unchanged = "isotropic/[a-z]*linear.*brick/floor-turned$|build/mip/.*:511"
    assert judged_against(release, 1, unchanged) == ["same"] * 3


def beside_the_baseline(release, *flags):
    """The stored row and today's, for each released case on the gate's plain input."""
    plain = "/brick/floor-turned$"
    baseline = read_baseline(release / "written/results/baseline").figures
    brief = ("--no-timing", "--no-sweep", "--isa=best", "--threads=1")
    today = results("--gate", f"--filter={plain}", *brief, *flags)
    by_name = {row["name"].replace(f"/{row['backend']}/", "/golden/"): row for row in today}
    return [(old, by_name.get(old["name"])) for old in baseline if re.search(plain, old["name"])]


def test_only_the_corrected_filters_have_other_pictures(release):
    redrawn = set()
    for old, row in beside_the_baseline(release, "--no-quality"):
        if old["checksum"] == row["checksum"]:
            continue
        if row["family"] != "measure" and row["method"] in ROUNDED[release.name]:
            for column in ("probes_per_pixel", "texels_per_pixel"):
                assert float(row[column]) == pytest.approx(float(old[column]), rel=1e-5)
        else:
            redrawn.add(row["method"])
    assert redrawn == REDRAWN[release.name]


@pytest.mark.parametrize("release", [old for old in RELEASES if ROUNDED[old.name]])
def test_filters_that_only_round_otherwise_keep_their_errors(release):
    """Truth has moved too, and by more than these pictures have."""
    methods = f"--filter=^(aniso|isotropic)/({'|'.join(ROUNDED[release.name])})/(?!n:[1248]/)"
    pairs = [(old, row) for old, row in beside_the_baseline(release, methods) if row]
    assert {row["method"] for _, row in pairs} == ROUNDED[release.name]
    for old, row in pairs:
        for column, drift in dict(mae=0.02, flicker=0.02, max_error=1.1).items():
            assert float(row[column]) == pytest.approx(float(old[column]), abs=drift), row["name"]


def test_native_gate_counts_against_the_baseline(release):
    """Whatever the toolchain: the counts must be found and judged, and need not agree."""
    (verdict,) = judged_against(release, 2, "/bilinear@golden(?!.*/batch:)")
    assert verdict in ("same", "more instructions", "fewer instructions")


def test_a_run_and_a_baseline_join_a_history(release):
    stored = release / "written/run"
    *arguments, _ = strict_json(stored / "run.json")["arguments"]
    results(*arguments, *BRIEF, "--isa=golden")
    places = (release / "written/results/baseline", stored, "out")
    script("history", *places, "--out=history", "--threshold=1e6")
    page = Path("history/history.html").read_text()
    assert all(row["name"] in page for row in table(stored / "results.csv"))
    assert strict_json(stored / "run.json")["commit"] in page
    changed = {row["name"].split("/")[1] for row in table("history/changes.csv")}
    assert changed <= REDRAWN[release.name]


@pytest.mark.parametrize(
    "export, flags",
    [
        ("0.2/written/mips/foliage.ktx2", "--color=srgb --alpha=premultiply"),
        ("0.2/written/mips/bumps.dds", "--color=normal --format=rg8"),
        ("0.2/written/mips/noise.ktx2", "--format=rgba16f"),
    ],
)
def test_an_export_samples_as_the_texture_that_it_was_made_from(export, flags):
    """The view reads every level."""
    view = ("render", "--method=trilinear", "--scene=floor", "--size=32x18")
    bench(*view, f"--texture={ROOT}/tests/release/{export}", "--kernel=file", "--out=stored.png")
    bench(*view, f"--texture={Path(export).stem}:8", *flags.split(), "--out=built.png")
    assert Path("stored.png").read_bytes() == Path("built.png").read_bytes()
