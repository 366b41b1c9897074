"""Several assumptions at once."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from rcpc_logic.judging.question import Question
from rcpc_logic.logic.assumptions.base import Assumption
from rcpc_logic.logic.solve.evidence import Evidence, Listed
from rcpc_logic.logic.solve.formula import Formula, Lemma
from rcpc_logic.logic.solve.proposer import Proposal
from rcpc_logic.logic.solve.solver import Loop, Solver
from rcpc_logic.model.errors import InputError, LimitError
from rcpc_logic.model.facts import Statement
from rcpc_logic.oracles.base import MAX_TABULATED


class AllOf(Assumption):
    """The graphs that are consistent under each. A rival need only be Markov, as it does under one assumption alone."""

    def __init__(self, parts: Sequence[Assumption]) -> None:
        self._parts = tuple(parts)
        self.name = " and ".join(part.name for part in parts)
        self.independences_are_gaps = any(part.independences_are_gaps for part in parts)
        self.arrows_only_help = all(part.arrows_only_help for part in parts)
        self.same_for_equivalent_dags = all(part.same_for_equivalent_dags for part in parts)
        self.fact_by_fact = all(part.fact_by_fact for part in parts)
        self.takes_axioms = all(part.takes_axioms for part in parts)

    @property
    def parts(self) -> tuple[Assumption, ...]:
        return self._parts

    def check_input(self, question: Question) -> None:
        if question.oracle.data is not None:
            raise InputError("on data, give --assume once: frugal, the default, or adjacency-faithful")
        if (size := question.oracle.size) > MAX_TABULATED:
            raise LimitError(f"with several assumptions, the limit is {MAX_TABULATED} variables, not {size}")
        for part in self.parts:
            part.check_input(question)

    def evidence(self, question: Question) -> Evidence:
        evidence, table = super().evidence(question), question.oracle.table
        assert isinstance(evidence, Listed)
        gaps = self.independences_are_gaps
        return replace(evidence, pairs=table.unseparated(), inseparable=table.complete) if gaps else evidence

    def prepare(self, loop: Loop) -> None:
        for part in self.parts:
            part.prepare(loop)

    def refute(self, loop: Loop, proposal: Proposal) -> bool:
        return any(part.refute(loop, proposal) for part in self.parts)

    def implied(self, formula: Formula, statement: Statement) -> Iterator[Lemma]:
        return (lemma for part in self.parts for lemma in part.implied(formula, statement))

    def for_conflicts(self) -> Assumption:
        """This asks less. So where only the comparison with rivals leaves no graph, no conflict is found."""
        return AllOf([part.for_conflicts() for part in self.parts])

    def certificate_keys(self, solver: Solver) -> dict[str, Any]:
        if names := [part.name for part in self.parts if part.name in ("frugal", "p-minimal")]:
            raise InputError(
                f"a certificate under {names[0]!r} has to rule out rivals that the other assumptions exclude, and "
                "cannot. Ask for it under one assumption at a time"
            )
        return {key: value for part in self.parts for key, value in part.certificate_keys(solver).items()}
