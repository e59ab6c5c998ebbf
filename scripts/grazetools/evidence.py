"""Layer 3's statistics: what rounds of paired times show, and which cases need more of them.

Pairs within a process share its memory layout, so a round, in a process of its own, is one sample.
"""

import math
import re
import statistics
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache

from .findings import Finding, Rank

# A case is cleared by a 95% interval. A change needs one so wide that all hold 99% of the time.
CLEARING_ERROR, CONVICTING_ERROR = 0.05, 0.01
FEWEST_ROUNDS_TO_CLEAR = 6
SETTING = re.compile(r"/(?:format|color|wrap|kernel|alpha|rounding|batch|uv|layout|pyramid):[^/]+")

Round = dict[str, float]  # by case, the logarithm of new time over old


@dataclass
class Estimate:
    """Of a logarithm."""

    centre: float
    margin: float

    @property
    def low(self) -> float:
        return self.centre - self.margin

    @property
    def high(self) -> float:
        return self.centre + self.margin

    def __str__(self) -> str:
        ratio, low, high = map(math.exp, (self.centre, self.low, self.high))
        return f"{ratio:.3f}x ({low:.3f} to {high:.3f})"


@cache
def t_value(error_rate: float, freedom: int) -> float:
    # Here, as it takes longer to import than all the rest of the gate, and only layer 3 needs it.
    from scipy.special import stdtrit

    return -float(stdtrit(freedom, error_rate / 2))


def estimate(log_ratios: list[float], error_rate: float) -> Estimate:
    """A 20% trimmed mean with Tukey and McLaughlin's interval: one wild round sways neither."""
    cut = len(log_ratios) // 5 if len(log_ratios) > 6 else 0
    ordered = sorted(log_ratios)
    kept = ordered[cut : len(ordered) - cut]
    winsorized = [kept[0]] * cut + kept + [kept[-1]] * cut
    error = statistics.stdev(winsorized) * math.sqrt(len(ordered)) / len(kept)
    return Estimate(statistics.fmean(kept), min(error * t_value(error_rate, len(kept) - 1), 10))


@dataclass
class Pool:
    """One case, or several that share code. A round that times them all gives their mean."""

    label: str
    cases: list[str]
    samples: list[float] = field(default_factory=list)
    verdict: str = "inconclusive"
    found: Estimate = field(default_factory=lambda: Estimate(0, math.inf))
    is_settled: bool = False


def find_pools(names: list[str]) -> list[Pool]:
    """Each case alone; then those of one filter, of one filter and call, and of one setting."""
    members = defaultdict(list)
    for name in names:
        stem, settings = name.partition("/plugin/threads:")[0], SETTING.findall(name)
        family, method, *_ = stem.split("/")
        for label in (
            f"{family}/{method}/*",
            f"{stem}/*{''.join(settings)}",
            *(f"{'build' if family == 'build' else '*'}/*{setting}" for setting in settings),
        ):
            members[label].append(name)
    pools: dict[tuple[str, ...], str] = {(name,): name for name in names}
    for label, cases in members.items():
        distinct = tuple(dict.fromkeys(cases))
        pools.setdefault(distinct, f"{label} ({len(distinct)} cases pooled)")
    return [Pool(label, list(cases)) for cases, label in pools.items()]


class Evidence:
    def __init__(self, names: list[str], threshold: float):
        self.pools = find_pools(names)
        self.limit = math.log1p(threshold)

    def add(self, rounds: list[Round]) -> None:
        for pool in self.pools:
            if all(name in rounds[0] for name in pool.cases):
                pool.samples += [
                    statistics.fmean(map(one.__getitem__, pool.cases)) for one in rounds
                ]
                self.weigh(pool)

    def weigh(self, pool: Pool) -> None:
        """It is settled only well clear of the line: stopping at the first crossing would err."""
        narrow = estimate(pool.samples, CLEARING_ERROR)
        wide = estimate(pool.samples, CONVICTING_ERROR / len(self.pools))
        size = abs(wide.centre)
        if size > self.limit and size - wide.margin > self.limit / 2:
            pool.verdict, pool.found = "slower" if wide.centre > 0 else "faster", wide
            pool.is_settled = size - wide.margin > self.limit
        elif size + narrow.margin < 1.5 * self.limit:
            pool.verdict, pool.found = "same", narrow
            pool.is_settled = (
                len(pool.samples) >= FEWEST_ROUNDS_TO_CLEAR
                and narrow.centre < self.limit / 2
                and narrow.high < 1.25 * self.limit
            )
        else:
            pool.verdict, pool.found, pool.is_settled = "inconclusive", narrow, False

    def unsettled(self, only_suspects: bool = False) -> list[str]:
        """The cases that need more rounds. Suspects lean towards being slower."""
        pools, limit = [pool for pool in self.pools if not pool.is_settled], self.limit
        if only_suspects:
            pools = [one for one in pools if one.found.centre >= limit and one.found.low >= -limit]
        return list(dict.fromkeys(name for pool in pools for name in pool.cases))

    def findings(self) -> list[Finding]:
        """A pool has a row only where it shows a change."""
        ranks = {"slower": Rank.FAILED, "faster": Rank.NOTABLE, "same": Rank.QUIET}
        return [
            Finding(
                pool.label,
                pool.verdict,
                ranks.get(pool.verdict, Rank.UNSURE),
                str(pool.found),
                abs(pool.found.centre) + (len(pool.cases) > 1),
            )
            for pool in self.pools
            if len(pool.cases) == 1 or pool.verdict in ("slower", "faster")
        ]

    def mean(self) -> Estimate:
        """Of the cases' own rows: their ratios, and the ends of their intervals."""
        rows = [pool.found for pool in self.pools if len(pool.cases) == 1]
        return Estimate(
            statistics.fmean(row.centre for row in rows),
            statistics.fmean(row.margin for row in rows),
        )
