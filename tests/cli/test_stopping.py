"""A stopped command stops, and its result is whole or absent however it ends."""

import fcntl
import itertools
import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from tools import BENCH, ROOT, TINY, bench, commit, gate, git, run, script, scripted, shared_object

SMALL = ("--texture=brick:16", "--scene=floor", "--size=16x9", "--no-timing", "--threads=1")
OLD_RUN = (*SMALL, "--isa=best", "--filter=isotropic/nearest")
NEW_RUN = (*SMALL, "--isa=best", "--filter=isotropic/trilinear", "--texture=noise:16")
GATE = (ROOT / "scripts/gate", "--plugin=mine.so", "--baseline=out")
FEW = (*TINY, "--batch=4")
STOPS = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]


@pytest.fixture(autouse=True)
def with_this_bench(monkeypatch):
    monkeypatch.setenv("GRAZE_BENCH", str(BENCH))


def as_a_terminal_would():
    for number in STOPS:
        signal.signal(number, signal.SIG_DFL)


def contents(folder="out"):
    """Less the dates, which differ from run to run."""
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    dateless = rb'"(date|load_avg)":\s*("[^"]*"|\[[^]]*\])|"mhz_per_cpu": \d+'
    return {str(f.relative_to(folder)): re.sub(dateless, b"", f.read_bytes()) for f in files}


def visible(files):
    return {name: data for name, data in files.items() if not Path(name).name.startswith(".")}


def interrupted(command, number, step, **variables):
    """Its exit status, as a shell gives it."""
    if not Path("interrupter.so").exists():
        shared_object("tests/plugins/interrupter.c", "interrupter.so", "-D_GNU_SOURCE")
    variables |= {"SIGNAL": str(int(number)), "STEP": str(step)}
    status = subprocess.call(
        list(map(str, command)),
        env=os.environ | variables | {"LD_PRELOAD": str(Path("interrupter.so").resolve())},
        stdout=subprocess.DEVNULL,
        preexec_fn=as_a_terminal_would,
    )
    return status if status >= 0 else 128 - status


class Replacement:
    """A command, the result that `out` holds before it, and the one that it leaves."""

    def __init__(self, *command):
        self.command, self.old = command, contents()
        shutil.copytree("out", "before")
        self.finish()
        self.new = contents()
        assert self.new != self.old and visible(self.new) == self.new

    def finish(self):
        """With the same library preloaded, as --resume counts that as part of the build."""
        assert interrupted(self.command, 0, 0) == 0

    def interrupt(self, number, step):
        shutil.rmtree("out")
        shutil.copytree("before", "out")
        return interrupted(self.command, number, step)

    def after_each_kill(self):
        for step in itertools.count(1):
            if self.interrupt(signal.SIGKILL, step) == 0:
                break
            left = visible(contents())
            yield left
            assert contents() == self.new
        assert step > 1

    def is_unmixed(self, left):
        return left.items() <= self.old.items() or left.items() <= self.new.items()


def a_run():
    bench(*OLD_RUN, "--out=out")
    return Replacement(BENCH, *NEW_RUN, "--resume", "--out=out")


def a_measurement():
    bench("measure", *TINY, "--out=out")
    return Replacement(BENCH, "measure", *SMALL[:3], "--out=out")


def a_chain():
    bench("mips", "noise:8", "--format=rgba16f", "--out=out")
    return Replacement(BENCH, "mips", "checker:4", "--out=out")


def a_container():
    bench("mips", "noise:8", "--out=out/a.ktx2")
    return Replacement(BENCH, "mips", "checker:4", "--out=out/a.ktx2")


def a_merge():
    bench(*OLD_RUN, "--out=out")
    for index in (1, 2):
        bench(*NEW_RUN, f"--shard={index}/2", f"--out=s{index}")
    return Replacement(ROOT / "scripts/merge", "s1", "s2", "--out=out")


def a_history():
    bench(*OLD_RUN, "--out=first")
    bench(*NEW_RUN, "--out=second")
    script("history", "first", "--out=out")
    return Replacement(ROOT / "scripts/history", "first", "second", "--out=out")


def a_plot():
    bench("measure", "--scene=terrain", "--size=16x9", "--path=orbit", "--frames=2", "--out=out")
    return Replacement(ROOT / "scripts/plot", "out")


def a_baseline():
    """Its counts are another toolchain's, which no --accept could bring back, and gain columns."""
    scripted()
    run(*GATE, *FEW, "--accept", "--layers=1")
    Path("out/instructions.csv").write_text("name,instructions,toolchain\na,1,another\n")
    scripted(COARSER=1)
    return Replacement(*GATE, "--accept", "--layers=1")


@pytest.mark.parametrize(
    "make, number",
    [(a_run, number) for number in STOPS]
    + [(make, signal.SIGTERM) for make in (a_measurement, a_chain, a_plot, a_baseline)]
    + [(a_merge, signal.SIGINT), (a_history, signal.SIGHUP)],
)
def test_native_a_signal_among_the_renames_waits_for_them_and_then_stops(make, number):
    result = make()
    assert result.interrupt(number, 1) == 128 + number
    assert contents() == result.new


@pytest.mark.parametrize(
    "make, key",
    [
        (a_run, "results.csv"),
        (a_measurement, "residency.csv"),
        (a_chain, "level-0"),
        (a_container, "a.ktx2"),
        (a_merge, "results.csv"),
    ],
)
def test_native_a_kill_leaves_a_whole_result_or_none_and_the_command_runs_again(make, key):
    result = make()
    for left in result.after_each_kill():
        left.pop("unfinished-run", None)
        assert result.is_unmixed(left)
        assert left in (result.old, result.new) or not any(name.startswith(key) for name in left)
        result.finish()


def test_native_no_reader_takes_part_of_a_run():
    result = a_run()
    Path("before/instructions.csv").write_text(
        "name,instructions,items,toolchain,schema\na,1,1,b,1"
    )
    result.interrupt(signal.SIGKILL, 2)
    assert {"instructions.csv", "frames.csv"} <= set(contents())
    for reader in ("plot out", "compare out out", "history out --out=h", "merge out --out=m"):
        assert "results.csv" in script(*reader.split(), status=2).stderr


def test_native_a_kill_before_the_renames_leaves_nothing_once_resumed():
    result = a_run()
    assert interrupted((BENCH, *NEW_RUN, "--out=out"), signal.SIGKILL, 1)
    assert visible(contents()) != contents()
    result.finish()
    assert contents() == result.new


def test_native_a_killed_accept_is_finished_or_forgotten():
    result = a_baseline()
    for left in result.after_each_kill():
        assert left in (result.old, result.new) or "exact.csv" not in left
        run(*GATE, "--layers=1", status=int(left == result.old))
        assert visible(contents()) == (result.old if left == result.old else result.new)
        result.finish()


def test_native_a_baseline_that_was_restored_after_a_kill_stays():
    result = a_baseline()
    result.interrupt(signal.SIGKILL, 4)
    assert "exact.csv" not in contents()
    shutil.copytree("before", "out", dirs_exist_ok=True)
    assert "more error" in run(*GATE, "--layers=1", status=1).stdout
    assert visible(contents()) == result.old


def test_native_a_stopped_export_waits_for_its_workers():
    command = (BENCH, "mips", "noise:512", "brick:512", "moss:512", "--as=png", "--out=out")
    assert interrupted(command, signal.SIGTERM, 1, PARENT="1") == 128 + signal.SIGTERM
    assert all(len(list(folder.iterdir())) == 10 for folder in Path("out").iterdir())


def wait_for(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_running(process):
    status = Path(f"/proc/{process}/status")
    return status.exists() and "zombie" not in status.read_text()


def stop_while_held(command, number):
    """The command ends up running a program that writes its process's number to `held`."""
    with subprocess.Popen(list(map(str, command)), preexec_fn=as_a_terminal_would) as wrapper:
        wait_for(lambda: Path("held").exists() and Path("held").read_text())
        wrapper.send_signal(number)
    held = int(Path("held").read_text())
    if is_running(held):
        os.kill(held, signal.SIGKILL)
        pytest.fail("it outlived the command")
    assert wrapper.returncode in (-number, 128 + number)


HOLD = 'FILE *held = fopen("held", "w"); fprintf(held, "%d", getpid()); fclose(held); sleep(60)'


def holding_script():
    """Its work is a grandchild's, and no shell on the way passes a signal on."""
    Path("hold.sh").write_text(f"sh -c 'echo $$ >{Path.cwd()}/held; exec sleep 60'; true")
    return "sh", Path("hold.sh").resolve()


@pytest.mark.parametrize("number", STOPS)
def test_a_signal_to_the_gate_stops_all_of_it(number):
    scripted(AT_CALL=HOLD)
    stop_while_held((*GATE, *FEW, "--accept"), number)
    assert not Path("out").exists()


@pytest.mark.parametrize("number", STOPS)
def test_a_signal_to_each_commit_stops_all_of_it(number, monkeypatch):
    git("init")
    commit("first")
    Path("scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(Path("scratch").resolve()))
    stop_while_held((ROOT / "scripts/each-commit", "--markdown=md", "", *holding_script()), number)
    assert not Path("md").exists() and not os.listdir("scratch")


@pytest.mark.parametrize("number", STOPS)
@pytest.mark.parametrize("program", ["bin/cmake", "build/bin/bench"])
def test_a_signal_to_scripts_bench_stops_its_build_or_its_run(program, number, monkeypatch):
    for name in ("bin/cmake", "build/bin/bench"):
        Path(name).parent.mkdir(parents=True)
        work = " ".join(map(str, holding_script())) if name == program else ""
        Path(name).write_text(f"#!/bin/sh\n{work}\ntrue")
        Path(name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{Path('bin').resolve()}:{os.environ['PATH']}")
    monkeypatch.setenv("GRAZE_BUILD_DIR", str(Path("build").resolve()))
    stop_while_held([ROOT / "scripts/bench"], number)


def accept_at_once(*filters):
    """A reader's lock lets each read the baseline and measure, and holds it before it writes."""
    Path("out").mkdir(exist_ok=True)
    lock = os.open("out", os.O_RDONLY)
    fcntl.flock(lock, fcntl.LOCK_SH)
    command = [*map(str, GATE), *FEW, "--accept", "--layers=1"]
    both = [
        subprocess.Popen([*command, f"--filter={one}"], stderr=subprocess.PIPE, text=True)
        for one in filters
    ]
    waited = [any("waiting" in line for line in process.stderr) for process in both]
    os.close(lock)
    statuses = sorted(process.wait() for process in both)
    assert all(waited)
    return statuses


def test_two_accepts_at_once_are_both_kept():
    scripted(FLAGS="GRAZE_PLUGIN_N")
    run(*GATE, *FEW, "--accept", "--layers=1")
    scripted(FLAGS="GRAZE_PLUGIN_N", COARSER=2)
    assert accept_at_once("n:2/", "n:4/") == [0, 0]
    assert "(3 more error, 2 same)" in gate(*GATE[1:], "--layers=1", status=1).stdout


def test_of_two_accepts_that_start_a_baseline_one_is_refused():
    scripted(FLAGS="GRAZE_PLUGIN_N")
    assert accept_at_once("n:2/", "n:4/") == [0, 2]
    assert "(1 same)" in gate(*GATE[1:], "--layers=1").stdout


@pytest.mark.parametrize("allocator", ["g_malloc", "_Znwm"], ids=["GLib", "operator new"])
def test_native_a_library_that_runs_out_of_memory_is_an_error(allocator):
    starver = shared_object("tests/plugins/starver.c", "starver.so", "-D_GNU_SOURCE")
    starved = {"LD_PRELOAD": starver, "ALLOCATOR": allocator}
    done = bench("mips", "checker:4", "--out=out", env=starved, status=2)
    assert done.stderr.endswith("bench: out of memory\n") and not Path("out").exists()
