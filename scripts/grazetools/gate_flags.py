"""The gate's command line, and the flags that each way of using it cannot honour."""

import argparse
import shlex
from pathlib import Path

from .command import PREFIX, new_parser
from .compare import share
from .files import InputError
from .linking import is_archive
from .programs import note_once

# `bench`'s own, which a test holds this to.
INPUT_FLAGS = (
    *("texture", "scene", "size", "threads", "batch", "uv", "reference", "lod-bias", "layout"),
    *("wrap", "color", "format", "kernel", "rounding", "alpha", "eye", "look-at", "up", "fov"),
    *("camera", "map", "pyramid"),
)
SET_FLAGS = ("quick", "full")
THRESHOLD, SECONDS = 0.02, 70
# The layer that alone uses each of these.
LAYER_OF = {"tolerance": 1, "reference": 1, "threshold": 3, "seconds": 3}

GATE = f"{PREFIX}gate"
DESCRIPTION = f"""Judges a change in three layers: exact figures, instruction counts and wall time.

  {GATE} --plugins OLD.so NEW.so            two builds of your plug-in
  {GATE} --plugin=FILE --baseline=DIR       one build, against the files in DIR: layers 1 and 2
  {GATE} [REF]                              a checkout of graze, against its baseline and REF

A build may be a static archive (.a), which is then timed in a new link order in every round."""
EXAMPLES = f"""Examples:
  {GATE} --plugin=mine.so --baseline=baseline --batch=4 --color=srgb --accept
  {GATE} --plugin=mine.so --baseline=baseline --strict
  {GATE} --plugins old/mine.so new/mine.so --texture=textures/ --markdown=comment.md

Exit status: 0 passed, 1 failed, 2 bad usage or input."""


def is_selection_flag(flag: str) -> bool:
    name = flag.partition("=")[0]
    return name in [f"--{known}" for known in ("filter", *INPUT_FLAGS, *SET_FLAGS)]


def layers(text: str) -> set[int]:
    chosen = set(map(int, text.split(",")))
    if not chosen <= {1, 2, 3}:
        raise ValueError(text)
    return chosen


def new_gate_parser() -> argparse.ArgumentParser:
    parser = new_parser(
        prog=GATE,
        usage="%(prog)s [REF | --plugins OLD.so NEW.so | --plugin=FILE --baseline=DIR] [flags]",
        description=DESCRIPTION,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog=EXAMPLES,
    )
    add = parser.add_argument
    mode = parser.add_mutually_exclusive_group().add_argument
    mode("ref", nargs="?", metavar="REF", help="the git revision to judge graze against")
    mode("--plugins", nargs=2, type=Path, metavar=("OLD.so", "NEW.so"), help="two builds")
    mode("--plugin", type=Path, metavar="FILE", help="one build")
    add("--link-flags", type=shlex.split, metavar="FLAGS", help="for a build that is an archive")
    add("--baseline", type=Path, metavar="DIR", help="what --plugin is judged against")
    add("--accept", action="store_true", help="write the baseline, and judge nothing")
    add("--layers", type=layers, metavar="LIST", help="which to run (all that apply)")
    add("--filter", action="append", default=[], metavar="REGEX", help="only the cases that match")
    add("--strict", action="store_true", help="fail on what is inconclusive or skipped")
    add("--fail-on-change", action="store_true", help="fail on output that differs but is no worse")
    add("--tolerance", type=share, metavar="SHARE", help="by which an error may grow (0)")
    add("--threshold", type=share, metavar="SHARE", help=f"by which time may grow ({THRESHOLD})")
    add("--seconds", type=share, help=f"the most to spend timing ({SECONDS})")
    add("--markdown", type=Path, metavar="FILE", help="also write the verdict there")
    add("--all", action="store_true", help="list every change")
    add("--out", type=Path, metavar="DIR", help="also keep a run of the new build, for history")
    add("--revision", metavar="ID", help="your own commit, which that run is named by")
    title = f"inputs of a plug-in's cases, as for {PREFIX}bench"
    inputs = parser.add_argument_group(title).add_argument
    for name in INPUT_FLAGS:
        inputs(f"--{name}", action="append", default=[], metavar="VALUE")
    for name in SET_FLAGS:
        inputs(f"--{name}", action="store_true")
    return parser


def is_given(given: argparse.Namespace, name: str) -> bool:
    value = getattr(given, name.replace("-", "_"))
    return value is not None and value is not False and value != []


def refuse(given: argparse.Namespace, names: tuple[str, ...], reason: str) -> None:
    for name in names:
        if is_given(given, name):
            raise InputError(f"--{name} {reason}")


def check_flags(given: argparse.Namespace) -> None:
    is_graze = not given.builds
    if bool(given.plugin) != bool(given.baseline):
        raise InputError("--plugin=FILE and --baseline=DIR go together; --plugins takes two builds")
    if is_graze:
        reason = "needs --plugin or --plugins, as graze's baseline has its own inputs and rules"
        refuse(given, (*INPUT_FLAGS, *SET_FLAGS, "tolerance"), reason)
    if not any(map(is_archive, given.builds)):
        refuse(given, ("link-flags",), "needs a plug-in that is a static archive (.a)")
    if given.accept:
        if given.plugins or given.ref:
            raise InputError("--accept writes a baseline, and compares with no other build")
        judging = ("strict", "fail-on-change", "tolerance", "markdown", "all", "out", "revision")
        refuse(given, judging, "does not go with --accept, which judges nothing")
        refuse(given, ("filter",) * is_graze, "does not go with graze's own --accept")
    if not given.out:
        refuse(given, ("revision",), "needs --out")
    if not (given.plugins or given.ref):
        reason = "needs another build to time against: --plugins, or a revision of graze"
        refuse(given, ("threshold", "seconds"), reason)
        if 3 in (given.layers or ()):
            raise InputError(f"layer 3 {reason}")
    for name, layer in LAYER_OF.items():
        if given.layers and layer not in given.layers and is_given(given, name):
            note_once(f"--{name} is for layer {layer}, which --layers leaves out")


def portable(value: str) -> str:
    """A baseline is shared, and its owner's folders are no part of it."""
    path = Path(value)
    is_inside = path.is_absolute() and path.is_relative_to(Path.cwd())
    return f"./{path.relative_to(Path.cwd())}" if is_inside else value


def parse_gate_flags() -> argparse.Namespace:
    """With the plug-ins as `builds`, and `inputs` and `filters` as `bench` takes them."""
    given = new_gate_parser().parse_args()
    given.builds = given.plugins or [given.plugin] * bool(given.plugin)
    check_flags(given)
    given.filters = [f"--filter={pattern}" for pattern in given.filter]
    given.inputs = [f"--{name}" for name in SET_FLAGS if is_given(given, name)] + [
        f"--{name}={portable(value)}"
        for name in INPUT_FLAGS
        for value in getattr(given, name.replace("-", "_"))
    ]
    given.layers = given.layers or {1, 2, 3}
    given.tolerance = given.tolerance or 0
    given.threshold = THRESHOLD if given.threshold is None else given.threshold
    given.seconds = SECONDS if given.seconds is None else given.seconds
    return given
