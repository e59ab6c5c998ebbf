"""Judges the working tree: exact figures, instruction counts and, given a revision, wall time."""

import argparse
import os
from pathlib import Path

from . import exact, instructions, paired
from .command import new_parser, run_tool
from .compare import share
from .files import InputError, format_table, number, read_table
from .findings import Section, conclude, skipped_section
from .output import check_named_file, write_whole
from .programs import Build, build_commit, build_tree, commit_of, output_of, say

EXACT = Path("results/baseline/exact.csv")
COUNTS = Path("results/baseline/instructions.csv")
COUNT_COLUMNS = ("name", "instructions", "toolchain")
INPUT_FLAGS = ("texture", "scene", "size", "threads")


def find_tree() -> Path:
    tree = Path(os.environ.get("GRAZE_TREE", ".")).resolve()
    if not (tree / "include/graze/graze.h").exists() or not (tree / "CMakeLists.txt").exists():
        raise InputError("run this at the top of a graze checkout, or give --plugins OLD.so NEW.so")
    return tree


def toolchain_of(built: Build) -> str:
    return output_of(built.bench, "--version").splitlines()[1]


def accept(tree: Path) -> int:
    built = build_tree(tree)
    say("Measuring the baseline")
    figures = exact.measure_exact(built.bench, [])
    toolchain = toolchain_of(built)
    counts = [
        {"name": name, "instructions": str(count), "toolchain": toolchain}
        for name, count in instructions.count_instructions(built.bench, built.plugin, []).items()
    ]
    write_whole(
        {
            tree / EXACT: format_table(exact.COLUMNS, figures),
            tree / COUNTS: format_table(COUNT_COLUMNS, counts),
        }
    )
    print(f"Rewrote {EXACT} and {COUNTS}. Commit them with the change.")
    return 0


def count_layer(tree: Path, built: Build, old_plugin: Path | None, selection: list[str]) -> Section:
    if old_plugin:
        old = instructions.count_instructions(built.bench, old_plugin, selection)
    else:
        rows = read_table(tree / COUNTS, COUNT_COLUMNS)
        toolchain = toolchain_of(built)
        if not rows:
            raise InputError(f"{COUNTS} is empty; `scripts/gate --accept` writes it")
        if rows[0]["toolchain"] != toolchain:
            return skipped_section(
                instructions.TITLE,
                f"The baseline is from '{rows[0]['toolchain']}'"
                f", and this is '{toolchain}'. Give a revision to count against.",
            )
        old = {row["name"]: int(number(row, "instructions")) for row in rows}
    return instructions.judge_instructions(built.bench, built.plugin, selection, old)


def judge_tree(given: argparse.Namespace, selection: list[str]) -> list[Section]:
    tree = find_tree()
    commit = commit_of(tree, given.ref) if given.ref else None
    built = build_tree(tree)
    old_plugin = build_commit(tree, commit) if commit else None
    sections = [
        skipped_section(layer.TITLE, "--layers leaves it out.")
        for layer in (exact, instructions, paired)
    ]
    if 1 in given.layers:
        say("Checking exact figures")
        sections[0] = exact.judge_exact(built.bench, selection, read_table(tree / EXACT, ["name"]))
    if 2 in given.layers:
        say("Counting instructions")
        sections[1] = count_layer(tree, built, old_plugin, selection)
    if 3 in given.layers and old_plugin:
        sections[2] = paired.judge_pair(
            built.bench,
            (old_plugin, built.plugin),
            ["--filter=^[^@]*$", *selection],
            given.threshold,
            given.seconds,
        )
    elif 3 in given.layers:
        sections[2] = skipped_section(paired.TITLE, "Give a revision to time against.")
    return sections


def layers(text: str) -> set[int]:
    chosen = set(map(int, text.split(",")))
    if not chosen <= {1, 2, 3}:
        raise ValueError(text)
    return chosen


def parse_arguments() -> argparse.Namespace:
    parser = new_parser(
        prog="gate",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog="Examples:\n  gate\n  gate origin/main --markdown=comment.md\n"
        "  gate --plugins old/mine.so new/mine.so --texture=photo.png\n\n"
        "Exit status: 0 passed, 1 failed, 2 bad usage or input.",
    )
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("ref", nargs="?", metavar="REF", help="the git revision to judge against")
    mode.add_argument("--accept", action="store_true", help="rewrite the baseline")
    mode.add_argument(
        "--plugins",
        nargs=2,
        type=Path,
        metavar=("OLD.so", "NEW.so"),
        help="time two builds of your own plug-in instead",
    )
    parser.add_argument("--layers", type=layers, default={1, 2, 3}, help="which to run (1,2,3)")
    parser.add_argument("--filter", metavar="REGEX", help="only the cases that match")
    for flag in INPUT_FLAGS:
        parser.add_argument(
            f"--{flag}", action="append", default=[], help="with --plugins, as for bench"
        )
    parser.add_argument(
        "--threshold",
        type=share,
        default=0.035,
        help="the share by which wall time may grow (%(default)s)",
    )
    parser.add_argument(
        "--seconds", type=share, default=70, help="the most to spend timing (%(default)s)"
    )
    parser.add_argument("--markdown", type=Path, help="where the verdict goes (build-gate/gate.md)")
    parser.add_argument("--all", action="store_true", help="list every change")
    return parser.parse_args()


def main() -> int:
    given = parse_arguments()
    selection = [f"--filter={given.filter}"] if given.filter else []
    inputs = [f"--{flag}={value}" for flag in INPUT_FLAGS for value in getattr(given, flag)]
    if given.plugins:
        check_named_file(given.markdown, map(Path, [*given.plugins, *given.texture, *given.scene]))
        bench = Path(os.environ.get("GRAZE_BENCH") or build_tree(find_tree()).bench)
        old, new = (path.absolute() for path in given.plugins)
        section = paired.judge_pair(
            bench, (old, new), selection + inputs, given.threshold, given.seconds
        )
        return conclude([section], given.markdown, given.all)
    if inputs:
        raise InputError(f"{inputs[0]} needs --plugins, as the baseline has its own inputs")
    if given.accept and selection:
        raise InputError("--accept rewrites the whole baseline, and takes no --filter")
    if given.accept:
        return accept(find_tree())
    check_named_file(given.markdown, [find_tree() / EXACT, find_tree() / COUNTS])
    sections = judge_tree(given, selection)
    return conclude(sections, given.markdown or find_tree() / "build-gate/gate.md", given.all)


if __name__ == "__main__":
    run_tool("gate", main)
