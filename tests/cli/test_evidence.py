"""Layer 3's statistics, on simulated rounds with the noise of a shared machine."""

import math
import random
import re

import pytest

from grazetools.evidence import Evidence, estimate, find_pools
from grazetools.paired import gather

SETTINGS = ["", "/color:srgb", "/wrap:clamp", "/batch:4"]
NAMES = ["isotropic/lone/plugin/threads:1/brick/floor"] + [
    f"aniso/{method}/n:{n}/plugin/threads:1/brick/floor{setting}"
    for method in ("a", "b")
    for n in (1, 4)
    for setting in SETTINGS
]


def simulate(seed, slowed="^$", ratio=1.03, noise=0.025, seconds=18, names=NAMES):
    """Returns the evidence, and how many rounds each case had."""
    noisy, now, rounds = random.Random(seed), [0.0], dict.fromkeys(names, 0)

    def one(name):
        rounds[name] += 1
        wild = 8 if noisy.random() < 0.03 else 1
        return math.log(ratio) * bool(re.search(slowed, name)) + noisy.gauss(0, noise * wild)

    def take_two_rounds(chosen):
        now[0] += 0.1 * len(chosen)
        return [{name: one(name) for name in chosen} for _ in range(2)]

    evidence = Evidence(names, 0.02)
    evidence.add(take_two_rounds(names))
    gather(evidence, take_two_rounds, seconds, lambda: now[0])
    assert now[0] <= max(seconds, 0.2 * len(names)) + 1e-6
    return evidence, rounds


def slower(evidence):
    return [finding.case for finding in evidence.findings() if finding.verdict == "slower"]


def test_no_change_raises_no_alarm():
    assert not any(slower(simulate(seed)[0]) for seed in range(30))


def test_a_lone_suspect_gets_the_time_and_is_caught():
    trials = [simulate(seed, "lone") for seed in range(10)]
    assert sum(slower(evidence) == NAMES[:1] for evidence, _ in trials) >= 9
    lone, other = (sum(rounds[name] for _, rounds in trials) for name in NAMES[:2])
    assert lone > 3 * other


@pytest.mark.parametrize("shared, pool", [("/a/", "aniso/a/*"), ("srgb", "*/*/color:srgb")])
def test_cases_that_share_code_show_what_none_does_alone(shared, pool):
    caught = [slower(simulate(seed, shared, 1.04, 0.04)[0]) for seed in range(10)]
    pooled = sum(any(case.startswith(pool) for case in cases) for cases in caught)
    alone = sum(NAMES[2] in cases for cases in caught)
    assert pooled >= 8 and pooled > alone


@pytest.mark.parametrize(
    "ratio, noise, expected",
    [(1, 0.01, "same"), (1.05, 0.01, "slower"), (0.9, 0.01, "faster"), (1.05, 0.9, "inconclusive")],
)
def test_the_summary_of_one_case_is_its_row(ratio, noise, expected):
    evidence, _ = simulate(1, "lone", ratio, noise, 3, NAMES[:1])
    (finding,) = evidence.findings()
    assert (finding.verdict, finding.detail) == (expected, str(evidence.mean()))


def test_every_verdict_agrees_with_the_interval_beside_it():
    for seed in range(10):
        for finding in simulate(seed, "/a/", 1 + seed / 200)[0].findings():
            ratio, low, high = map(float, re.findall(r"[\d.]+", finding.detail))
            assert finding.verdict != "same" or 0.9705 <= low <= high <= 1.0305
            assert finding.verdict != "slower" or (ratio >= 1.02 and low >= 1.01)


def test_no_pool_repeats_another():
    members = [tuple(pool.cases) for pool in find_pools(NAMES)]
    assert len(set(members)) == len(members) == len(NAMES) + 2 + 3


def test_the_interval_holds_the_true_ratio_as_often_as_it_says():
    noisy = random.Random(2)
    found = [estimate([noisy.gauss(0, 0.02) for _ in range(10)], 0.05) for _ in range(1000)]
    assert 930 <= sum(one.low < 0 < one.high for one in found) <= 975
