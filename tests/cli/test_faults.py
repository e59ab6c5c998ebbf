"""A plug-in's own faults, each put down to it and to its case."""

import re
from pathlib import Path

import pytest
from tools import TINY, bench, judged, render, results, scripted, table

ONLY = (*TINY, "--only-plugins", "--no-timing", "--out=out")
PLANE = {"CALL": ".sample_frame = sample_plane"}
DECLARED = PLANE | {"FLAGS": "GRAZE_PLUGIN_NEEDS_PLANE"}
KINDS = [{}, DECLARED, {"CALL": ".build = build"}, {"CALL": ".draw = draw, .read = read_frame"}]
HORIZON = "--scene=plane:0.05,0,0,0,0,1,0,0.1,-0.97"


def fault(*arguments, **macros):
    done = bench(*ONLY, f"--plugin={scripted(**macros)}", *arguments, status=1)
    assert not Path("out").exists()
    return re.search(r"fault in (.*?): plug-in './mine.so' (.*)", done.stderr).groups()


@pytest.mark.parametrize(
    "statement, deed",
    [
        ("*(volatile int *)0 = 1", "crashed with SIGSEGV"),
        ("abort()", "crashed with SIGABRT"),
        ("exit(0)", "called exit"),
        ("_exit(0)", "called exit"),
        ("quick_exit(0)", "called exit"),
    ],
)
@pytest.mark.parametrize("place", ["AT_CALL", "AT_CREATE", "AT_DESTROY", "AT_LOAD"])
def test_a_crash_or_an_exit_is_named(place, statement, deed):
    case, said = fault(**{place: statement})
    assert case.startswith("loading" if place == "AT_LOAD" else "aniso/mine/plugin/threads:1/")
    assert said.startswith(deed)


def test_native_a_full_stack_is_named():
    _, said = fault(AT_CALL="for (;;) *(volatile char *)__builtin_alloca(1000) = 1")
    assert said == "crashed with SIGSEGV, in sample"


def test_a_fault_on_a_worker_or_in_the_timed_calls_has_its_own_case():
    case, _ = fault("--threads=1,2", AT_CALL="if (omp_get_thread_num()) exit(0)")
    assert "/threads:2/" in case
    late = scripted(AT_CALL="static int calls; if (job->n == 4 && ++calls > 999) abort()", FLAGS=1)
    done = bench(*TINY, f"--plugin={late}", "--only-plugins", "--no-quality", status=1)
    assert "fault in aniso/mine/n:4/" in done.stderr


@pytest.mark.parametrize("kind", KINDS)
def test_a_write_past_the_end_is_named(kind):
    bench(*ONLY, f"--plugin={scripted(**kind)}", "--out=clean")
    case, said = fault(AT_CALL="pixels[count] = 0", **kind)
    assert "/mine/" in case and said.startswith("wrote past the end")


def test_rounding_a_count_up_is_found_where_rows_are_whole_vectors():
    rounds_up = "while (count % 16) pixels[count++] = 0"
    assert fault("--no-quality", AT_CALL=rounds_up)[1].startswith("wrote past the end")
    assert "/batch:4" in fault("--batch=4", AT_CALL=rounds_up)[0]
    assert fault(AT_CALL="pixels[-1] = 0")[1].startswith("wrote before the start")


@pytest.mark.parametrize("threads", ["1,2", "2"])
@pytest.mark.parametrize("cause", ["job->threads", "omp_get_thread_num()"])
def test_output_that_depends_on_the_threads_fails(cause, threads):
    case, said = fault(f"--threads={threads}", AT_CALL=f"pixels[0] ^= {cause}")
    assert "/threads:2/" in case and said == "gives other output on 2 threads than on one"


def test_a_plugin_that_is_asked_for_a_plane_always_gets_one():
    plugin = f"--plugin={scripted(**PLANE)}"
    for flags in ((), ("--gate",)):
        rows = results(*ONLY[:-1], plugin, "--uv=plane", *flags)
        assert {row["uv"] for row in rows} == {"plane"}
        assert {row["method"] for row in table("out/sweep.csv")} == {"mine"}


def test_a_plugin_can_declare_that_it_needs_a_plane():
    plugin = f"--plugin={scripted(**DECLARED)}"
    done = bench(*TINY, "--scene=terrain", plugin, "--filter=mine|graze/n:4", "--list")
    assert "needs a plane, which 'terrain' is not" in done.stderr
    planes = [name for name in done.stdout.split() if name.endswith("/uv:plane")]
    assert {name.split("/")[1] for name in planes} == {"mine", "graze"}
    assert [name for name in done.stdout.split() if "mine" in name] == planes[:1]
    assert (render(*TINY, plugin) == render(*TINY, f"--plugin={scripted('runs.so')}")).all()
    wrong = scripted("wrong.so", FLAGS="GRAZE_PLUGIN_NEEDS_PLANE")
    assert "only sample_frame" in bench(f"--plugin={wrong}", status=2).stderr


def test_a_plane_is_in_its_place_below_a_horizon():
    inputs = ("--texture=brick:64", HORIZON, "--size=64x36", "--filter=aniso/vulkan/n:4")
    arrays, plane = (judged(*inputs, f"--uv={uv}")["vulkan", "4"] for uv in ("arrays", "plane"))
    assert int(plane["items"]) < 64 * 36 and plane["checksum"] == arrays["checksum"]


@pytest.mark.parametrize(
    "macros, flag, note",
    [
        ({}, "--uv=plane", "'mine' cannot take --uv=plane"),
        (PLANE, "--batch=4", "'mine' cannot take --batch"),
        ({}, "--color=srgb", "'mine' cannot take sRGB"),
        ({"FLAGS": "GRAZE_PLUGIN_ISOTROPIC"}, "--filter=aniso", "isotropic/mine"),
        ({"FLAGS": 0}, "--threads=2", "GRAZE_PLUGIN_THREADS"),
    ],
)
def test_what_is_left_out_gets_a_note(macros, flag, note):
    assert note in bench(*TINY, f"--plugin={scripted(**macros)}", flag, "--list").stderr


def test_no_other_case_runs_in_place_of_those_left_out():
    done = bench(*TINY, f"--plugin={scripted()}", "--uv=plane", "--filter=mine", status=2)
    assert "cannot take --uv=plane" in done.stderr
