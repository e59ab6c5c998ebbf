"""The gate's third layer: wall time of two plug-ins, in alternating pairs.

Pairs within a process share its memory layout, so a round, in a process of its own, is one sample.
"""

import math
import re
import statistics
import time
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Iterator

from scipy import stats

from .files import number, parse_table
from .findings import Finding, Rank, Section
from .programs import output_of, say

TITLE = "Layer 3, wall time"
FALSE_ALARM_RATE = 0.05
FEWEST_ROUNDS, FIRST_ROUNDS, SECOND_ROUNDS = 4, 8, 120
FIRST_SHARE_OF_TIME = 0.4
# Keeps a command line within the system's limit for one argument.
MOST_PATTERN_BYTES = 20000


@dataclass
class Samples:
    log_ratios: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    missing: set[str] = field(default_factory=set)
    changed: set[str] = field(default_factory=set)


@dataclass
class Estimate:
    ratio: float
    low: float
    high: float


def take_two_rounds(
    bench: Path, plugins: tuple[Path, Path], selection: list[str], samples: Samples
) -> None:
    """Each plug-in goes first in one of them, which cancels any edge in that."""
    for sign in (1, -1):
        text = output_of(bench, "pair", *plugins[::sign], *selection)
        for row in parse_table(text, "bench pair", ("name", "ratio", "output")):
            if row["output"] != "missing":
                samples.log_ratios[row["name"]].append(sign * math.log(number(row, "ratio")))
            elif sign == 1:
                samples.missing.add(row["name"])
            if row["output"] == "differs":
                samples.changed.add(row["name"])


def rounds_until(deadline: float, most: int) -> Iterator[int]:
    """Yields how many rounds the next two will make, for as long as those fit."""
    for count in range(2, most + 1, 2):
        start = time.monotonic()
        yield count
        if count >= FEWEST_ROUNDS and 2 * time.monotonic() - start > deadline:
            return


def estimate(log_ratios: list[float], error_rate: float) -> Estimate:
    """A 20% trimmed mean with Tukey and McLaughlin's interval: one wild round sways neither."""
    cut = len(log_ratios) // 5 if len(log_ratios) > 6 else 0
    ordered = sorted(log_ratios)
    kept = ordered[cut : len(ordered) - cut]
    winsorized = [kept[0]] * cut + kept + [kept[-1]] * cut
    error = statistics.stdev(winsorized) * math.sqrt(len(ordered)) / len(kept)
    margin = min(error * float(stats.t.isf(error_rate / 2, len(kept) - 1)), 10)
    centre = statistics.fmean(kept)
    return Estimate(math.exp(centre), math.exp(centre - margin), math.exp(centre + margin))


def verdict_of(name: str, found: Estimate, threshold: float) -> Finding:
    detail = f"{found.ratio:.3f}x ({found.low:.3f} to {found.high:.3f})"
    if found.ratio > 1 + threshold and found.low > 1 + threshold / 2:
        return Finding(name, "slower", Rank.FAILED, detail, found.ratio)
    if 1 / found.ratio > 1 + threshold and 1 / found.high > 1 + threshold / 2:
        return Finding(name, "faster", Rank.NOTABLE, detail, 1 / found.ratio)
    if max(found.high, 1 / found.low) < 1 + 1.5 * threshold:
        return Finding(name, "same", Rank.QUIET, detail, found.ratio)
    return Finding(name, "inconclusive", Rank.UNSURE, detail, found.ratio)


def is_suspect(log_ratios: list[float], threshold: float) -> bool:
    found = estimate(log_ratios, FALSE_ALARM_RATE)
    return verdict_of("", found, threshold).verdict != "same" or found.ratio > 1 + threshold / 2


def measure_again(
    bench: Path,
    plugins: tuple[Path, Path],
    selection: list[str],
    suspects: list[str],
    threshold: float,
    deadline: float,
) -> dict[str, Finding]:
    """Only fresh rounds count, as the first were chosen for being extreme. A case that is cleared
    leaves its time to the others, which cannot raise a false alarm."""
    say(f"Measuring {len(suspects)} cases again")
    fresh, left = Samples(), suspects
    for count in rounds_until(deadline, SECOND_ROUNDS):
        pattern = f"^({'|'.join(map(re.escape, left))})$"
        narrowed = [f"--filter={pattern}"] if len(pattern.encode()) < MOST_PATTERN_BYTES else []
        take_two_rounds(bench, plugins, selection + narrowed, fresh)
        left = [
            name
            for name in left
            if count < FEWEST_ROUNDS or is_suspect(fresh.log_ratios[name], threshold)
        ]
        if not left:
            break
    rates = {name: FALSE_ALARM_RATE / (len(suspects) if name in left else 1) for name in suspects}
    return {
        name: verdict_of(name, estimate(fresh.log_ratios[name], rates[name]), threshold)
        for name in suspects
    }


def judge_pair(
    bench: Path, plugins: tuple[Path, Path], selection: list[str], threshold: float, seconds: float
) -> Section:
    say("Timing both in alternating pairs")
    start = time.monotonic()
    first = Samples()
    for _ in rounds_until(start + FIRST_SHARE_OF_TIME * seconds, FIRST_ROUNDS):
        take_two_rounds(bench, plugins, selection, first)
    found = first.log_ratios
    verdicts = {
        name: verdict_of(name, estimate(found[name], FALSE_ALARM_RATE), threshold) for name in found
    }
    if suspects := [name for name in found if is_suspect(found[name], threshold)]:
        verdicts |= measure_again(bench, plugins, selection, suspects, threshold, start + seconds)
    section = Section(TITLE, list(verdicts.values()))
    section.findings += [Finding(name, "missing", Rank.FAILED) for name in sorted(first.missing)]
    if found:
        overall = estimate(
            [statistics.fmean(values) for values in zip(*first.log_ratios.values())],
            FALSE_ALARM_RATE,
        )
        section.notes.append(
            f"New time over old, as a geometric mean: {overall.ratio:.3f}x "
            f"({overall.low:.3f} to {overall.high:.3f})."
        )
    if first.changed:
        section.notes.append(f"The two give different output in {len(first.changed)} cases.")
    return section
