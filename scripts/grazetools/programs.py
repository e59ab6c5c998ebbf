"""Running `bench`, and building it and the plug-in of any revision."""

import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from .files import InputError


class CheckFailed(InputError):
    """`bench` exited 1."""


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def output_of(*command: object) -> str:
    done = subprocess.run(
        [str(word) for word in command],
        capture_output=True,
        check=False,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode == 0:
        return done.stdout
    kind = CheckFailed if done.returncode == 1 else InputError
    raise kind((done.stdout[-4000:] + done.stderr).strip() or f"{command[0]} failed")


@dataclass
class Build:
    bench: Path
    plugin: Path


def build(source: Path, folder: Path, *targets: str) -> Build:
    output_of("cmake", "-S", source, "-B", folder, "-G", "Ninja", "-DCMAKE_BUILD_TYPE=Release")
    output_of("cmake", "--build", folder, "--target", *targets)
    return Build(folder / "bin/bench", folder / "lib/graze/self.so")


def build_tree(tree: Path) -> Build:
    say("Building the working tree")
    return build(tree, tree / "build-gate/tree", "bench", "plugin_self")


def commit_of(tree: Path, revision: str) -> str:
    try:
        return output_of(
            "git",
            "-C",
            tree,
            "rev-parse",
            "--verify",
            "--quiet",
            "--end-of-options",
            revision + "^{commit}",
        ).strip()
    except InputError as error:
        raise InputError(f"'{revision}' is not a commit of this repository") from error


def build_commit(tree: Path, commit: str) -> Path:
    """The commit's plug-in, from an archive of it: the index and the work tree are not touched."""
    say(f"Building {commit[:12]}")
    folder = tree / "build-gate/revision"
    if not (folder / commit).exists():
        shutil.rmtree(folder, ignore_errors=True)
        (folder / "source").mkdir(parents=True)
        output_of("git", "-C", tree, "archive", "--output", folder / "source.tar", commit)
        output_of("tar", "-xf", folder / "source.tar", "-C", folder / "source")
        (folder / commit).touch()
    if not (folder / "source/bench/peers/self.c").exists():
        raise InputError(f"{commit[:12]} is from before the gate, and cannot be compared")
    return build(folder / "source", folder / "build", "plugin_self").plugin
