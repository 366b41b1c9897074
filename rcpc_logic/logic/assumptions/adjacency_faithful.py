"""The default on exact facts, and what CPC and RCPC assume."""

from __future__ import annotations

from collections.abc import Iterable

from rcpc_logic.judging.question import Question
from rcpc_logic.logic.assumptions.base import Assumption
from rcpc_logic.logic.solve.evidence import Evidence
from rcpc_logic.logic.solve.formula import Formula, Lemma
from rcpc_logic.logic.solve.gathering import check_size, gather
from rcpc_logic.model.facts import Statement


class AdjacencyFaithful(Assumption):
    """It asks only that each independence be a gap. Gaps get no atoms, so it needs no check of its own."""

    name = "adjacency-faithful"
    words = "variables that some set makes independent are not adjacent"
    independences_are_gaps = arrows_only_help = same_for_equivalent_dags = fact_by_fact = takes_axioms = True
    known_to_checker = True

    def check_input(self, question: Question) -> None:
        check_size(question)

    def evidence(self, question: Question) -> Evidence:
        return gather(question)

    def implied(self, formula: Formula, statement: Statement) -> Iterable[Lemma]:
        return [Lemma("gap", (-atom,), statement[:2]) for atom in formula.edge(*statement[:2])]
