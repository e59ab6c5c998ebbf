"""Runs the gate's layers on a build, against a baseline or an older build."""

import argparse
from typing import Callable, TypeVar

from . import exact, instructions, paired
from .baseline import Baseline, matching
from .files import InputError
from .findings import Rank, Section, skipped_section
from .instructions import Counts
from .programs import Fault, say
from .subject import Subject

Result = TypeVar("Result")
TITLES = {1: exact.TITLE, 2: instructions.TITLE, 3: paired.TITLE}


def of_old_build(measure: Callable[[Subject], Result], old: Subject) -> Result:
    try:
        return measure(old)
    except InputError as error:
        raise InputError(f"the old build cannot be judged against: {error}") from error


class Layers:
    """Layer 1 goes by the baseline if there is one; the others go by the old build."""

    def __init__(
        self, given: argparse.Namespace, new: Subject, old: Subject | None, stored: Baseline | None
    ):
        self.given, self.new, self.old, self.stored = given, new, old, stored
        self.counts: Counts | None = None
        self.found_fault = False

    def require_stored(self, has_rows: bool, what: str) -> None:
        if self.stored and not has_rows:
            raise InputError(f"{self.stored.folder} holds no {what}; --accept writes them")

    def against_stored(self, section: Section, rank_of_new: Rank) -> Section:
        for finding in section.findings:
            if finding.verdict == "new":
                finding.rank, finding.detail = rank_of_new, "it is not in the baseline"
        if any(
            finding.rank < Rank.QUIET and finding.verdict != "skipped"
            for finding in section.findings
        ):
            section.notes.append("If this is deliberate, run the gate with --accept, and commit.")
        return section

    def judge_figures(self) -> Section:
        say("Checking exact figures")
        rules = (self.new.is_graze or self.given.fail_on_change, self.given.tolerance)
        if self.stored:
            self.require_stored(bool(self.stored.figures), "exact figures")
            old = matching(self.stored.figures, self.given.filters)
            section = exact.judge_exact(old, exact.measure_exact(self.new), "the baseline", *rules)
            return self.against_stored(section, Rank.FAILED)
        assert self.old
        new = exact.measure_exact(self.new)
        old = of_old_build(exact.measure_exact, self.old).rows
        return exact.judge_exact(old, new, "the old build", *rules)

    def judge_counts(self) -> Section:
        say("Counting instructions")
        if self.old:
            self.counts = instructions.count_instructions(self.new)
            old = of_old_build(instructions.count_instructions, self.old)
            return instructions.judge_instructions(old, self.counts)
        assert self.stored
        self.require_stored(bool(self.stored.counts), "instruction counts")
        toolchain = self.new.toolchain()
        is_known = toolchain in self.stored.toolchains()
        if is_known or self.given.out:
            self.counts = instructions.count_instructions(self.new)
        if not (is_known and self.counts):
            return skipped_section(
                instructions.TITLE,
                f"The baseline has counts for '{' and '.join(self.stored.toolchains())}', and this "
                f"is '{toolchain}'. Judge against an older build, or add these with --accept.",
            )
        old = self.stored.counts_for(toolchain, self.given.filters)
        return self.against_stored(instructions.judge_instructions(old, self.counts), Rank.UNSURE)

    def judge_times(self) -> Section:
        if not self.old:
            return skipped_section(paired.TITLE, "Give a revision to time against.")
        say("Timing both in alternating pairs")
        given = self.given
        if_differs = (
            None if 1 in given.layers else Rank.FAILED if given.fail_on_change else Rank.UNSURE
        )
        try:
            return paired.judge_pair(self.old, self.new, given.threshold, given.seconds, if_differs)
        except Fault as fault:
            if fault.blames(self.old.plugin):
                raise InputError(f"the old build cannot be judged against: {fault}") from fault
            raise

    def judge_layer(self, layer: int) -> Section:
        if layer not in self.given.layers:
            return Section(TITLES[layer], notes=["--layers leaves it out."], is_wanted=False)
        if self.found_fault:
            return Section(TITLES[layer], notes=["A fault came first."], is_wanted=False)
        try:
            return {1: self.judge_figures, 2: self.judge_counts, 3: self.judge_times}[layer]()
        except Fault as fault:
            self.found_fault = True
            return Section(TITLES[layer], fault.renamed(self.new.archive_by_plugin()).findings)

    def judge(self) -> list[Section]:
        can_time = self.old or self.new.is_graze
        sections = [self.judge_layer(layer) for layer in TITLES if layer < 3 or can_time]
        for section in sections if self.given.strict else []:
            section.make_strict()
        return sections
