"""The gate: finds the builds and the baseline that its flags name, and judges or accepts."""

import argparse
import contextlib
import os
import tempfile
from pathlib import Path

from . import exact, instructions
from .baseline import COUNTS, Baseline, count_rows, matching, read_baseline, with_schema
from .command import run_tool
from .files import InputError, Record
from .findings import conclude
from .gate_flags import parse_gate_flags
from .layers import Layers
from .linking import archive_objects, graze_objects, is_archive, link_archive
from .output import add_to_run, check_named_file, require_own_or_absent
from .programs import (
    Build,
    Fault,
    build_commit,
    build_tree,
    commit_of,
    list_cases,
    naming,
    note_once,
    run_bench,
    say,
)
from .subject import Subject

GRAZE_BASELINE = "results/baseline"
FOR_FRAMES = ("scene", "size", "batch", "uv", "reference", "lod-bias")


def find_tree() -> Path:
    tree = Path(os.environ.get("GRAZE_TREE", ".")).resolve()
    if not (tree / "include/graze/graze.h").exists() or not (tree / "CMakeLists.txt").exists():
        raise InputError("run this at the top of a graze checkout, or give --plugin or --plugins")
    return tree


def plugin_subject(path: Path, flags: list[str], link_flags: list[str], scratch: Path) -> Subject:
    if not path.is_file():
        raise InputError(f"plug-in '{path}': no such file")
    bench = Path(os.environ.get("GRAZE_BENCH") or build_tree(find_tree()).bench)
    if not is_archive(path):
        return Subject(bench, path, flags)
    objects = archive_objects(path, link_flags)
    plugin = link_archive(objects, scratch / f"{path.stem}.so")
    return Subject(bench, plugin, flags, objects=objects)


def graze_subject(bench: Path, built: Build, flags: list[str]) -> Subject:
    return Subject(bench, built.plugin, flags, is_graze=True, objects=graze_objects(built.folder))


def check_inputs_apply(subject: Subject) -> None:
    """A fault in loading is left to the first layer, which reports it."""
    with contextlib.suppress(Fault):
        names, left_out = list_cases(
            subject.bench, "count", subject.plugin, *subject.without("reference")
        )
        causes = "".join(f"; {finding.case}" for finding in left_out)
        for flag in FOR_FRAMES:
            if subject.value_of(flag) and all(name.startswith("build/") for name in names):
                raise InputError(f"--{flag} applies to no case, as all are builds{causes}")
        wants_more = set((subject.value_of("threads") or "1").split(",")) - {"1", "all"}
        if wants_more and all("/threads:1/" in name for name in names):
            raise InputError("--threads applies to no case: none declares GRAZE_PLUGIN_THREADS")


def check_layouts_pair(old: Subject, new: Subject) -> None:
    """Under the fast layout alone, a build that takes none would have no case in common."""

    def has_fast_cases(side: Subject) -> bool:
        names, _ = list_cases(side.bench, "count", side.plugin, *side.without("reference"))
        return any(name.endswith("/layout:fast") for name in names)

    asked = [flag for flag in new.flags if flag.startswith("--layout=")]
    if asked and not any("compact" in flag for flag in asked):
        with contextlib.suppress(Fault):
            if has_fast_cases(new) and not has_fast_cases(old):
                raise InputError("the old build takes no layout, so give --layout=compact,fast")


def are_alike(flags: list[str], others: list[str]) -> bool:
    """However their paths are spelled."""

    def plain(flag: str) -> str:
        name, _, value = flag.partition("=")
        return f"{name}={os.path.normpath(value)}" if name in ("--texture", "--scene") else flag

    return sorted(map(plain, flags)) == sorted(map(plain, others))


def flags_for(given: argparse.Namespace, stored: Baseline) -> list[str]:
    """The command line's inputs replace the baseline's, and its filters the baseline's filters."""
    filters = [flag for flag in stored.flags if flag.startswith("--filter=")]
    inputs = [flag for flag in stored.flags if flag not in filters]
    if given.accept and given.inputs:
        filters = []
    flags = [*(given.inputs or inputs), *(given.filters or filters)]
    if not given.accept and given.inputs and not are_alike(given.inputs, inputs) and stored.figures:
        note_once(f"the baseline was accepted with other flags: {' '.join(inputs) or 'none'}")
    if reused := [flag for flag in flags if flag not in given.inputs + given.filters]:
        note_once(f"using the baseline's own flags: {' '.join(reused)}")
    return flags


def updated(old: list[Record], new: list[Record], filters: list[str]) -> list[Record]:
    """With the new rows in place of those that the filters select."""
    fresh = {row["name"]: row for row in new}
    selected = {row["name"] for row in matching(old, filters)}
    kept = [row for row in old if row["name"] in fresh or row["name"] not in selected]
    return [fresh.pop(row["name"], row) for row in kept] + list(fresh.values())


def accept(given: argparse.Namespace, subject: Subject, stored: Baseline) -> int:
    """Rows that it does not measure stay, unless they are for other flags."""
    if any(not flag.isprintable() for flag in subject.flags):
        raise InputError("a baseline cannot store a flag that is not printable text")
    is_same = are_alike(stored.flags, subject.flags)
    is_part = bool(stored.figures) and are_alike(stored.flags, subject.without("filter"))
    is_whole = not given.filters and given.layers >= {1, 2}
    if (stored.figures or stored.counts) and not (is_same or is_part or is_whole):
        raise InputError(
            "part of a baseline cannot be accepted with other flags than its own "
            f"({' '.join(stored.flags) or 'none'}); delete {stored.folder} to start afresh"
        )
    filters = given.filters if is_part else []
    baseline = stored if is_same or is_part else Baseline(stored.folder, [], [], subject.flags)
    before = {row["name"] for row in stored.figures}
    say("Measuring the baseline")
    # Layer 1 finds a plug-in's faults, so it runs even where its figures are not wanted.
    figures = exact.measure_exact(subject)
    skipped = [finding.case for finding in figures.left_out]
    if 1 in given.layers:
        baseline.figures = updated(baseline.figures, figures.rows, filters)
    if 2 in given.layers:
        counts, toolchain = instructions.count_instructions(subject), subject.toolchain()
        if not counts.counted:
            raise InputError(f"{[*counts.uncountable.values()][0]}; --layers=1 accepts the rest")
        skipped += [f"{name}: {reason}" for name, reason in list(counts.uncountable.items())[:1]]
        own = [row for row in baseline.counts if row["toolchain"] == toolchain]
        others = [row for row in baseline.counts if row["toolchain"] != toolchain]
        baseline.counts = updated(own, count_rows(counts, toolchain), filters) + others
        baseline.counts.sort(key=lambda row: row["toolchain"])
        for other in set(baseline.toolchains()) - {toolchain}:
            note_once(f"the counts for '{other}' stay as they were; accept there too")
    for reason in skipped:
        note_once(f"left out: {reason}")
    if dropped := before - {row["name"] for row in baseline.figures}:
        note_once(f"{len(dropped)} cases are no longer in the baseline, such as {min(dropped)}")
    written = ", ".join(os.path.relpath(path) for path in baseline.write())
    print(f"Wrote {written}. Commit them with the change.")
    return 0


def keep_run(given: argparse.Namespace, layers: Layers) -> None:
    """Errors, times and any counts, in one folder that `history` reads."""
    subject = layers.new
    say(f"Keeping a run in {given.out}")
    revision = [f"--revision={given.revision}"] * bool(given.revision)
    run_bench(subject.bench, *subject.run_flags(), *subject.flags, *revision, f"--out={given.out}")
    if layers.counts:
        rows = count_rows(layers.counts, subject.toolchain())
        columns = ("name", "instructions", "items", "toolchain")
        add_to_run(given.out, COUNTS, with_schema(columns, rows))


def judge_or_accept(
    given: argparse.Namespace, new: Subject, old: Subject | None, stored: Baseline | None
) -> int:
    if not new.is_graze:
        check_inputs_apply(new)
    if old:
        check_layouts_pair(old, new)
    if given.accept and stored:
        try:
            return accept(given, new, stored)
        except Fault as fault:
            cause = fault.renamed(new.archive_by_plugin())
            say(f"gate: nothing is accepted, as there is a fault in {cause}")
            return 1
    layers = Layers(given, new, old, stored)
    status = conclude(layers.judge(), given.markdown, given.all)
    if given.out and layers.found_fault:
        note_once(f"after a fault, no run is kept in {given.out}")
    elif given.out:
        keep_run(given, layers)
    return status


def run_gate(given: argparse.Namespace, scratch: Path) -> int:
    plugins = given.plugins or [given.plugin] * bool(given.plugin)
    folder = given.baseline or (None if plugins else find_tree() / GRAZE_BASELINE)
    stored = read_baseline(folder) if folder else None
    flags = flags_for(given, stored) if stored else given.inputs + given.filters
    named = [Path(flag.partition("=")[2]) for flag in flags]
    check_named_file(given.markdown, [*plugins, *named, *(stored.files() if stored else [])])
    if given.out:
        require_own_or_absent(given.out, "run additions", [COUNTS])
    if plugins:
        link_flags = given.link_flags or []
        new = plugin_subject(plugins[-1], flags, link_flags, scratch / "new")
        old = None
        if given.plugins:
            old = plugin_subject(plugins[0], flags, link_flags, scratch / "old")
        if old and plugins[0].samefile(plugins[1]):
            raise InputError(f"{plugins[0]} and {plugins[1]} are one file: copy it to judge it so")
    else:
        tree = find_tree()
        commit = commit_of(tree, given.ref) if given.ref else None
        built = build_tree(tree)
        new = graze_subject(built.bench, built, flags)
        old = graze_subject(built.bench, build_commit(tree, commit), flags) if commit else None
        given.markdown = given.markdown or tree / "build-gate/gate.md"
    with naming(new.archive_by_plugin() | (old.archive_by_plugin() if old else {})):
        return judge_or_accept(given, new, old, stored)


def main() -> int:
    given = parse_gate_flags()
    with tempfile.TemporaryDirectory() as scratch:
        return run_gate(given, Path(scratch))


if __name__ == "__main__":
    run_tool("gate", main)
