"""A census's work on one batch of structures, which any process may do."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple

from rcpc_logic.algorithms.procedures import PROCEDURES
from rcpc_logic.api.discovery import Algorithm, runner
from rcpc_logic.api.exact import dag_arrows
from rcpc_logic.api.judges import Terms, judge_for
from rcpc_logic.experiments.findings import attempt, missed, title_of
from rcpc_logic.experiments.rolls import Roll
from rcpc_logic.experiments.structures import count_edges, oracle_of
from rcpc_logic.model.errors import InputError
from rcpc_logic.model.pattern import EDGE_KEYS, TRIPLE_KEYS, Pattern
from rcpc_logic.model.results import MARKS, Report
from rcpc_logic.oracles.base import Oracle

FAULTS = ("unsound", "incomplete", "errors")


class Failure(NamedTuple):
    """Failures sort from the smallest oracle up. `error` is the algorithm's exception, in words."""

    edges: int
    independences: int
    structure: str
    algorithm: str
    fault: str
    error: str

    @property
    def title(self) -> str:
        return title_of(self.algorithm, self.fault) + (f": {self.error}" if self.error else "")


class _Run(NamedTuple):
    name: str
    structure: str
    oracles: int
    """How many labelled oracles it stands for."""
    result: Pattern | str
    """The pattern, in the names of the batch's own structure, or the exception."""


@dataclass(frozen=True)
class Tallier:
    roll: Roll
    algorithms: Mapping[str, Algorithm]
    terms: Terms
    triples: bool
    ignores_names: bool

    def warm_up(self) -> None:
        """Run everything once, on two dependent variables."""
        replace(self, roll=Roll(2)).tally(["1"])

    def tally(self, batch: Sequence[str]) -> tuple[Counter[str], list[Failure]]:
        counts: Counter[str] = Counter()
        failures: list[Failure] = []
        for structure in batch:
            self._judge(structure, counts, failures)
        return counts, failures

    def _judge(self, structure: str, counts: Counter[str], failures: list[Failure]) -> None:
        oracle, copies = oracle_of(self.roll.size, structure), self.roll.copies(structure)
        judge = judge_for(oracle, **self.terms)
        if next(judge.dags(False), None) is None:
            counts["inconsistent"] += len(copies)
            return
        runs = list(self._runs(structure, copies))
        nothing = Pattern(oracle.variables)
        patterns = list(dict.fromkeys([nothing, *(run.result for run in runs if isinstance(run.result, Pattern))]))
        reports = dict(zip(patterns, judge.reports(patterns), strict=True))
        forced = len(reports[nothing].missed_arrows)
        counts["faithful" if self._is_faithful(oracle) else "unfaithful"] += len(copies)
        counts["forced_arrows"] += forced * len(copies)
        size = count_edges(oracle.size, structure), structure.count("0")
        for name, copy, oracles, result in runs:
            scores = {"errors": 1} if isinstance(result, str) else self._scores(reports[result], forced)
            counts.update({f"{name} {key}": score * oracles for key, score in scores.items()})
            error = result if isinstance(result, str) else ""
            failures += [Failure(*size, copy, name, fault, error) for fault in FAULTS if scores.get(fault)]

    def _is_faithful(self, oracle: Oracle) -> bool:
        if self.roll.family == "graph":
            return True
        return next(dag_arrows(oracle, assume="faithful", hidden_causes=self.terms["hidden_causes"]), None) is not None

    def _scores(self, report: Report, forced: int) -> dict[str, int]:
        return {
            "unsound": report.status != "sound",
            "unsound_arrow": any(claim.kind in MARKS for claim in report.refuted),
            "incomplete": bool(missed(report, self.triples)),
            "found_arrows": forced - len(report.missed_arrows),
        }

    def _runs(self, structure: str, copies: Mapping[str, Sequence[int]]) -> Iterator[_Run]:
        runners = cache(lambda copy: runner(oracle_of(self.roll.size, copy), **self.terms))

        def result(name: str, copy: str, old: Sequence[int] | None) -> Pattern | str:
            found = attempt(runners(copy), self.algorithms[name])
            if isinstance(found, Pattern) and found.hidden_causes and not self.terms["hidden_causes"]:
                raise InputError(f"{name} gives a PAG; judge it with --hidden-causes")
            return found if isinstance(found, str) else _renamed(found, old or range(self.roll.size))

        for name, algorithm in self.algorithms.items():
            procedure = PROCEDURES.get(name) if isinstance(algorithm, str) else None
            if algorithm == "exact" or (procedure and procedure.ignores_names):
                yield _Run(name, structure, len(copies), result(name, structure, None))
            elif procedure or not self.ignores_names:
                yield from (_Run(name, copy, 1, result(name, copy, old)) for copy, old in copies.items())
            else:
                found = result(name, structure, None)
                if others := [copy for copy in copies if copy != structure]:
                    other = random.Random(structure).choice(others)
                    _check_alike(name, found, result(name, other, copies[other]))
                yield _Run(name, structure, len(copies), found)


def _check_alike(name: str, first: Pattern | str, second: Pattern | str) -> None:
    """An exception's words may name variables, so any two exceptions are alike."""
    if first != second and not (isinstance(first, str) and isinstance(second, str)):
        raise InputError(
            f"{name} does not ignore names: renaming the variables of an oracle changed its result. "
            "Leave out --ignores-names"
        )


def _renamed(pattern: Pattern, old: Sequence[int]) -> Pattern:
    names = pattern.names.sorted
    was = dict(zip(names, pattern.names.at(old), strict=True))
    groups: dict[str, Any] = {
        key: [[was[name] for name in nodes] for nodes in getattr(pattern, key)] for key in EDGE_KEYS + TRIPLE_KEYS
    }
    return replace(pattern, variables=names, **groups)
