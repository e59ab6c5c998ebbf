"""The gate's second layer: the kernels' instructions, counted by callgrind."""

import re
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .files import InputError
from .findings import Finding, Rank, Section
from .programs import output_of

TITLE = "Layer 2, instructions"
MOST_GROWTH = 0.02
# Callgrind is slow, and its counts need no large input to be exact.
SMALL_CASES = ("--filter=@", "--filter=^(?!.*noise:2048)", "--size=128x72")

Counts = dict[str, int]


def count_backend(bench: Path, plugin: Path, selection: list[str]) -> Counts:
    with tempfile.TemporaryDirectory() as folder:
        names = output_of(
            "valgrind",
            "--quiet",
            "--tool=callgrind",
            "--toggle-collect=counted_call",
            "--dump-after=counted_call",
            f"--callgrind-out-file={folder}/counts",
            bench,
            "count",
            plugin,
            *selection,
        ).splitlines()
        counts = {}
        for number, name in enumerate(names, 1):
            dump = Path(folder, f"counts.{number}")
            total = dump.exists() and re.search(rb"^totals: ([1-9]\d*)", dump.read_bytes(), re.M)
            if not total:
                raise InputError(f"callgrind counted nothing for {name}; is `bench` stripped?")
            counts[name] = int(total[1])
    return counts


def list_cases(bench: Path, plugin: Path, selection: list[str], *wrapper: str) -> list[str]:
    return output_of(
        *wrapper, bench, "count", plugin, *SMALL_CASES, *selection, "--list"
    ).splitlines()


def backend_of(name: str) -> str:
    return name.partition("@")[2].partition("/")[0]


def count_instructions(bench: Path, plugin: Path, selection: list[str]) -> Counts:
    names = list_cases(bench, plugin, selection, "valgrind", "--quiet", "--tool=none")
    jobs = [
        [*SMALL_CASES, *selection, f"--filter=@{backend}/"]
        for backend in dict.fromkeys(map(backend_of, names))
    ]
    with ThreadPoolExecutor() as pool:
        parts = pool.map(lambda job: count_backend(bench, plugin, job), jobs)
        return {name: count for part in parts for name, count in part.items()}


def judge_count(name: str, before: int, after: int) -> Finding:
    change = after / before - 1
    detail = f"{before} -> {after} ({change:+.1%})"
    if change > MOST_GROWTH:
        return Finding(name, "more instructions", Rank.FAILED, detail, change)
    if change < -MOST_GROWTH:
        return Finding(name, "fewer instructions", Rank.NOTABLE, detail, -change)
    return Finding(name, "same")


def judge_instructions(bench: Path, plugin: Path, selection: list[str], old: Counts) -> Section:
    new = count_instructions(bench, plugin, selection)
    counted = set(map(backend_of, new))
    section = Section(TITLE)
    uncounted = set()
    for name in dict.fromkeys([*([] if selection else old), *list_cases(bench, plugin, selection)]):
        if backend_of(name) not in counted:
            uncounted.add(backend_of(name))
            section.findings.append(Finding(name, "skipped"))
        elif name not in new:
            section.findings.append(Finding(name, "missing", Rank.FAILED))
        elif name not in old:
            section.findings.append(Finding(name, "skipped", Rank.UNSURE, "it has no old count"))
        else:
            section.findings.append(judge_count(name, old[name], new[name]))
    if uncounted:
        section.notes.append(
            f"Skipped, as callgrind cannot run it: {', '.join(sorted(uncounted))}."
        )
    section.skipped = all(finding.verdict == "skipped" for finding in section.findings)
    return section
