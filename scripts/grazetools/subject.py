"""What the gate judges, and how `bench` is told to run it."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Sequence

from .linking import Objects
from .programs import Output, output_of, run_bench

SETS = ("--quick", "--full")
# graze's filters share their fetches, so few of them run each variant of an input or a call.
MAIN_VARIANTS = "--filter=" + "|".join(
    [
        r"/(brick/floor-turned|noise:\d+)(/size:\w+)?$",
        "^build/mip",
        r"/graze[@/].*/uv:plane$",
        r"/n:\d+/(?=.*/brick(:511)?/floor-turned)"
        r"(?!.*/(batch:|uv:quads|layout:|format:(r8|\w+f)$))",
        r"/(graze|trilinear)[@/].*/format:(r8|\w+f)$",
        r"/(graze(-smooth)?|trilinear)[@/](?!.*/format:).*/(color:srgb|batch:4|uv:quads)\b",
        r"/((bi|tri)linear|graze|ewa)[@/].*/batch:1$",
        "/pyramid:dense$",
        r"/(graze|trilinear)[@/].*/(panorama|ball)(/|$)",
    ]
)


@dataclass
class Subject:
    bench: Path
    plugin: Path
    flags: list[str] = field(default_factory=list)  # filters and inputs, as `bench` takes them
    is_graze: bool = False  # then the plug-in is `self`, and layer 1 runs what is built in
    objects: Objects | None = None  # what it can be linked from again

    @property
    def source(self) -> Path:
        """Where the gate has linked the user's archive, messages should still name that."""
        return self.objects.files[0] if self.objects and not self.is_graze else self.plugin

    def value_of(self, name: str) -> str | None:
        values = [flag.partition("=")[2] for flag in self.flags if flag.startswith(f"--{name}=")]
        return values[-1] if values else None

    def without(self, *names: str) -> list[str]:
        return [flag for flag in self.flags if flag[2:].partition("=")[0] not in names]

    def filters(self) -> list[str]:
        return [flag for flag in self.flags if flag.startswith("--filter=")]

    def run(self, *flags: str) -> Output:
        """With `bench` itself, whose own default is not the gate's set."""
        whose = [] if self.is_graze else ["--only-plugins", f"--plugin={self.plugin}"]
        which = [] if set(SETS) & set(self.flags) else ["--gate"]
        return run_bench(self.bench, *whose, *which, *flags, originals={self.plugin: self.source})

    def count(self, *flags: str, under: Sequence[str] = ()) -> Output:
        command = (*under, self.bench, "count", self.plugin, *flags)
        return run_bench(*command, originals={self.plugin: self.source})

    def cases(self, *flags: str) -> Output:
        """Those that these flags select for layers 2 and 3."""
        return self.count(*flags, "--list")

    def toolchain(self) -> str:
        """What decides its instruction counts, besides its source."""
        of_bench = output_of(self.bench, "--version").splitlines()[1]
        if self.is_graze:
            return of_bench
        comments = output_of("readelf", "--string-dump=.comment", self.plugin.absolute())
        # In brackets is a distribution's own revision, which seldom changes the code.
        compilers = {re.sub(r":? \(.*?\)", "", line) for line in re.findall(r"\] +(.+)", comments)}
        architecture, *_, glibc = of_bench.split("; ")
        return "; ".join([architecture, *sorted(compilers or ["an unnamed compiler"]), glibc])
