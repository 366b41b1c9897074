"""What a hunt or a census asks of an algorithm on each oracle."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

from rcpc_logic.api.discovery import ALGORITHMS, Algorithm, check_algorithm, name_of
from rcpc_logic.api.judges import judge_of
from rcpc_logic.api.stopping import within_limit
from rcpc_logic.api.user_algorithms import Function, call, load_function
from rcpc_logic.experiments.findings import Finding, Run, attempt, compared, missed_lines, unsound_lines
from rcpc_logic.formats.case import case_text
from rcpc_logic.judging.question import Question
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.errors import InputError, not_among
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.model.results import Report
from rcpc_logic.oracles.base import Oracle

VERDICTS = ("sound", "complete")
COMPARISONS = ("same", "refines")


@dataclass(frozen=True)
class Property:
    """`test` is a name above, or a user's function of an oracle and a report, or that as "module:function".

    A comparison is with the algorithm `beside`. With `triples`, completeness covers the forced triples too.
    """

    test: str | Function
    beside: Algorithm | None = None
    triples: bool = False

    def __post_init__(self) -> None:
        if self.is_own and not callable(self.test) and ":" not in str(self.test):
            raise not_among("property", self.test, (*VERDICTS, *COMPARISONS, "module:function"))
        if (self.test in COMPARISONS) != (self.beside is not None):
            raise InputError(
                "--property same and --property refines need --beside NAME, and no other property takes it"
            )

    def check_with(self, *algorithms: Algorithm) -> None:
        """Raise InputError now if any function that is named cannot be loaded."""
        for named in (*algorithms, self.beside, self.test if self.is_own else None):
            if named is not None and named not in ALGORITHMS and not callable(named):
                within_limit(partial(check_algorithm, named))

    @property
    def is_own(self) -> bool:
        return self.test not in (*VERDICTS, *COMPARISONS)

    @property
    def name(self) -> str:
        return name_of(self.test)

    def of_pattern(self, question: Question, run: Run, name: str, pattern: Pattern) -> Finding | None:
        """How the algorithm of this name fails on an oracle that has a consistent graph, or None if all is well."""
        if self.beside is not None:
            if isinstance(other := attempt(run, self.beside), Finding):
                return other
            return compared(question, name, pattern, name_of(self.beside), other, both_ways=self.test == "same")
        oracle, question = question.oracle, question.admitting(pattern)
        if self.test == "sound" and judge_of(question).certifies(pattern):
            return None
        [report] = judge_of(question).reports([pattern])  # a new judge, so that the witnesses are those of `verify`
        checkpoint()  # a report that the time limit cut short shows nothing
        if report.status == "inconsistent":
            raise RuntimeError(f"a generated oracle has no consistent graph:\n{case_text(oracle)}")
        if not self.is_own:
            return self.of_report(name, report)
        if within_limit(partial(_holds, self.test, oracle, report)):
            return None
        details = (*unsound_lines(report), *missed_lines(report, self.triples))
        return Finding("failed", f"{self.name} is false of {name}", details)

    def of_report(self, name: str, report: Report) -> Finding | None:
        """For "sound" and "complete". A pattern that no graph has, such as a cycle, is neither."""
        if report.faults or (self.test == "sound" and report.refuted):
            return Finding("unsound", f"{name} is unsound", unsound_lines(report))
        lines = missed_lines(report, self.triples) if self.test == "complete" else ()
        return Finding("incomplete", f"{name} is incomplete", lines) if lines else None


def _holds(test: str | Function, oracle: Oracle, report: Report) -> bool:
    """A fault in the property is no counterexample, so it stops the run."""
    name = f"the property {name_of(test)}"
    answer = call(name, load_function(test) if isinstance(test, str) else test, oracle, report)
    if answer is None:
        raise InputError(f"{name} returned None, expected True where all is well, and else False")
    return bool(answer)
