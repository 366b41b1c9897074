"""A census's work on one batch of structures, which any process may do."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Literal, NamedTuple

from rcpc_logic.algorithms.procedures import PROCEDURES
from rcpc_logic.api.discovery import ALGORITHMS, Algorithm, runner_of
from rcpc_logic.api.judges import judge_of
from rcpc_logic.experiments.findings import Finding, Run, attempt, missed, missed_lines, unsound_lines
from rcpc_logic.experiments.properties import VERDICTS, Property
from rcpc_logic.experiments.scope import Scope
from rcpc_logic.experiments.setting import Setting
from rcpc_logic.experiments.structures import count_edges, oracle_of
from rcpc_logic.judging.question import Question
from rcpc_logic.model.errors import InputError
from rcpc_logic.model.pattern import EDGE_KEYS, TRIPLE_KEYS, Pattern
from rcpc_logic.model.results import MARKS, Report
from rcpc_logic.oracles.base import Oracle


class Failure(NamedTuple):
    """Failures sort from the smallest oracle up."""

    edges: int
    independences: int
    structure: str
    algorithm: str
    fault: str
    title: str
    details: Sequence[str]

    @property
    def summary(self) -> str:
        return ": ".join([self.title, *self.details[:1]])


class _Run(NamedTuple):
    name: str
    structure: str
    pattern: Pattern | None
    """In the names of the batch's own structure. None after an error."""
    finding: Finding | None
    """An error, or the failure of a property that the pattern's report alone does not settle."""
    oracles: int = 1
    """How many labelled oracles it stands for."""


@dataclass(frozen=True)
class Tallier:
    """It counts every fault. With a `property`, it lists only that one's failures, and errors."""

    scope: Scope
    algorithms: Mapping[str, Algorithm]
    property: Property | None
    setting: Setting
    triples: bool
    ignores_names: bool

    def warm_up(self) -> None:
        """Run everything once, on two dependent variables. A user's property need not make sense on so few."""
        with suppress(InputError):
            replace(self, scope=Scope(2)).tally(["1"])

    def tally(self, batch: Sequence[str]) -> tuple[Counter[str], list[Failure]]:
        counts: Counter[str] = Counter()
        failures: list[Failure] = []
        for structure in batch:
            self._judge(structure, counts, failures)
        return counts, failures

    def _judge(self, structure: str, counts: Counter[str], failures: list[Failure]) -> None:
        oracle, copies = oracle_of(self.scope.size, structure), self.scope.copies(structure)
        judge = judge_of(self.setting.question(oracle))
        if not judge.is_consistent():
            counts["inconsistent"] += len(copies)
            return
        runs = list(self._runs(structure, copies))
        nothing = Pattern(oracle.variables)
        patterns = list(dict.fromkeys([nothing, *(run.pattern for run in runs if run.pattern)]))
        reports = dict(zip(patterns, judge.reports(patterns), strict=True))
        forced = len(reports[nothing].missed_arrows)
        counts["faithful" if self._is_faithful(oracle) else "unfaithful"] += len(copies)
        counts["forced_arrows"] += forced * len(copies)
        size = count_edges(oracle.size, structure), structure.count("0")
        for name, copy, pattern, finding, oracles in runs:
            findings = [finding] if finding else []
            scores = {finding.fault: 1} if finding else {}
            if pattern is not None:
                scores |= self._scores(reports[pattern], forced)
                findings += self._listed(name, reports[pattern])
            counts.update({f"{name} {key}": score * oracles for key, score in scores.items()})
            failures += [Failure(*size, copy, name, found.fault, found.title, found.details) for found in findings]

    def _listed(self, name: str, report: Report) -> list[Finding]:
        """Without details, since the report may be in another labelling's names. `with_details` adds them."""
        test = self.property and self.property.test
        faults: dict[Literal["unsound", "incomplete"], object] = {
            "unsound": report.status != "sound" and (test in (None, "sound") or (test == "complete" and report.faults)),
            "incomplete": test in (None, "complete") and missed(report, self.triples),
        }
        return [Finding(fault, f"{name} is {fault}") for fault, found in faults.items() if found]

    def with_details(self, failure: Failure) -> Failure:
        """With the claims that are wrong, each with its witness, or those that are missed."""
        if failure.fault not in ("unsound", "incomplete"):
            return failure
        question = self.setting.question(oracle_of(self.scope.size, failure.structure))
        pattern = attempt(runner_of(question, None, None), self.algorithms[failure.algorithm])
        if isinstance(pattern, Finding):  # an algorithm that draws random numbers may not do the same twice
            return failure
        [report] = judge_of(question).reports([pattern])
        details = unsound_lines(report) if failure.fault == "unsound" else missed_lines(report, self.triples)
        return failure._replace(details=details)

    def _is_faithful(self, oracle: Oracle) -> bool:
        return self.scope.family == "graph" or self.setting._replace(assume="faithful").is_consistent(oracle)

    def _scores(self, report: Report, forced: int) -> dict[str, int]:
        return {
            "unsound": report.status != "sound",
            "unsound_arrow": any(claim.kind in MARKS for claim in report.refuted),
            "incomplete": bool(missed(report, self.triples)),
            "found_arrows": forced - len(report.missed_arrows),
        }

    def _runs(self, structure: str, copies: Mapping[str, Sequence[int]]) -> Iterator[_Run]:
        further = self.property if self.property and self.property.test not in VERDICTS else None

        @cache
        def prepared(copy: str) -> tuple[Question, Run]:
            question = self.setting.question(oracle_of(self.scope.size, copy))
            return question, runner_of(question, None, None)

        def run_on(name: str, copy: str) -> _Run:
            question, run = prepared(copy)
            if isinstance(pattern := attempt(run, self.algorithms[name]), Finding):
                return _Run(name, copy, None, pattern)
            if question.admitting(pattern) is not question:
                raise InputError(f"{name} gives a PAG; judge it with --hidden-causes")
            finding = further.of_pattern(question, run, name, pattern) if further else None
            return _Run(name, copy, pattern if copy == structure else _renamed(pattern, copies[copy]), finding)

        for name, algorithm in self.algorithms.items():
            involved = [algorithm, *([further.beside or further.test] if further else [])]
            built_in = [each for each in involved if each in ALGORITHMS]
            any_own = len(built_in) < len(involved)
            if (any_own and not self.ignores_names) or not all(map(_ignores_names, built_in)):
                yield from (run_on(name, copy) for copy in copies)
                continue
            first = run_on(name, structure)
            if any_own and (others := [copy for copy in copies if copy != structure]):
                _check_alike(first, run_on(name, random.Random(structure).choice(others)))
            yield first._replace(oracles=len(copies))


def _ignores_names(built_in: Algorithm) -> bool:
    return built_in == "exact" or PROCEDURES[str(built_in)].ignores_names


def _check_alike(first: _Run, second: _Run) -> None:
    """A finding's words may name variables, so any two findings are alike."""
    if first.pattern != second.pattern or (first.finding is None) != (second.finding is None):
        raise InputError(
            f"{first.name}, or the property, does not ignore names: renaming the variables of an oracle changed its "
            "result. Leave out --ignores-names"
        )


def _renamed(pattern: Pattern, old: Sequence[int]) -> Pattern:
    names = pattern.names.sorted
    was = dict(zip(names, pattern.names.at(old), strict=True))
    groups: dict[str, Any] = {
        key: [[was[name] for name in nodes] for nodes in getattr(pattern, key)] for key in EDGE_KEYS + TRIPLE_KEYS
    }
    return replace(pattern, variables=names, **groups)
