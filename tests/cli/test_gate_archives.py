"""The gate on static archives, which it links itself."""

import re
from pathlib import Path

import pytest
from tools import TINY, archived, gate, scripted

FEW = (*TINY, "--batch=4")
# So wide a threshold that no noise decides a test.
TIMED = (*FEW, "--layers=3", "--threshold=9")
LOG_LAYOUT = (
    'FILE *log = fopen("log", "a");'
    'fprintf(log, "%td,%td\\n", (char *)sample - (char *)build, (char *)draw - (char *)create);'
    "fclose(log)"
)


def layouts():
    return set(Path("log").read_text().split())


def test_all_three_layers_run():
    done = gate("--plugins", archived("old.a"), archived("new.a"), *FEW, "--threshold=9")
    assert re.findall(r"Layer (\d).*: passed \(1 same\)", done.stdout) == ["1", "2", "3"]
    assert "link order" not in done.stderr


def test_more_work_fails():
    builds = archived("old.a"), archived("new.a", WORK=2000)
    verdict = gate("--plugins", *builds, *FEW, "--threshold=1", status=1).stdout
    assert "more instructions  aniso/mine" in verdict and "slower  aniso/mine" in verdict


def test_an_archive_meets_the_baseline_of_its_shared_object():
    gate(f"--plugin={scripted()}", "--baseline=baseline", *FEW, "--accept")
    done = gate(f"--plugin={archived('mine.a')}", "--baseline=baseline", "--strict")
    assert done.stdout.count("passed (1 same)") == 2


@pytest.mark.parametrize(
    "name, member, ar",
    [
        ("new.a", "scripted.o", "rcs"),
        ("my (new) é.a", "my sampler+(2) é.c.o", "rcs"),
        ("thin.a", "member.o", "rcsT"),
    ],
)
def test_rounds_differ_in_the_order_of_functions(name, member, ar):
    new = archived(name, member=member, ar=ar, AT_LOAD=LOG_LAYOUT)
    gate("--plugins", scripted(), new, *TIMED)
    assert len(layouts()) > 2


def test_an_archive_with_one_section_gets_a_note():
    new = archived("new.a", "-fno-function-sections", AT_LOAD=LOG_LAYOUT)
    notes = gate("--plugins", archived("old.a"), new, *TIMED).stderr
    assert "'new.a' has no link order to vary" in notes and "old.a" not in notes
    assert len(layouts()) == 1


@pytest.mark.parametrize("layer", "123")
def test_a_fault_names_the_archive(layer):
    builds = archived("good.a"), archived("bad.a", AT_CALL="abort()")
    flags = (*FEW, f"--layers={layer}")
    verdict = gate("--plugins", *builds, *flags, status=1).stdout
    assert re.search("fault  aniso/mine/.*'bad.a'", verdict)
    refusal = gate("--plugins", *builds[::-1], *flags, status=2).stderr
    assert "old build" in refusal and "'bad.a'" in refusal


def test_libraries_come_from_the_link_flags():
    needs_openmp = {"AT_CALL": "omp_get_thread_num()"}
    builds = archived("old.a", **needs_openmp), archived("new.a", **needs_openmp)
    refusal = gate("--plugins", *builds, *TIMED, status=2).stderr
    assert "--link-flags" in refusal and "omp_get_thread_num" in refusal
    gate("--plugins", *builds, *TIMED, "--link-flags=-fopenmp -pthread")


def test_what_cannot_be_linked_is_refused():
    Path("text.a").write_text("no archive\n")
    stored = ("--baseline=baseline", "--accept")
    assert "cannot link 'text.a'" in gate("--plugin=text.a", *stored, status=2).stderr
    refusal = gate(f"--plugin={scripted()}", "--link-flags=-lm", *stored, status=2).stderr
    assert "--link-flags" in refusal and not Path("baseline").exists()
