"""Not an assumption about facts, but a pattern in their place."""

from __future__ import annotations

from dataclasses import replace

from rcpc_logic.judging.question import Question
from rcpc_logic.logic.assumptions.base import Assumption
from rcpc_logic.logic.solve.evidence import Evidence
from rcpc_logic.logic.solve.solver import Loop
from rcpc_logic.model.classes import DAGS, MAGS
from rcpc_logic.model.kinds import KINDS
from rcpc_logic.model.names import MAX_VARIABLES
from rcpc_logic.model.pattern import Pattern


class Extends(Assumption):
    """The graphs that keep a pattern's edges and marks, and have no unshielded collider that it lacks.

    An ambiguous triple may go either way, and a possible pair may be joined or not.
    """

    name, words = "extends", "it keeps the given graph's edges and marks, and adds no unshielded collider"
    max_variables, classes = MAX_VARIABLES, (DAGS, MAGS)
    same_for_equivalent_dags = fact_by_fact = independences_are_gaps = True

    def __init__(self, pattern: Pattern) -> None:
        self.pattern = pattern

    def evidence(self, question: Question) -> Evidence:
        """Its arrows count as knowledge, which is what equivalent DAGs may differ on."""
        pattern, known = self.pattern, question.known
        required = list(map(int.__or__, known.required, pattern.masks("directed")))
        pairs = list(pattern.neighbours)
        return replace(super().evidence(question), known=known._replace(required=required), pairs=pairs)

    def prepare(self, loop: Loop) -> None:
        pattern = self.pattern.over(loop.formula.graphs).as_cpdag()
        for claim in pattern.claims():
            nodes = pattern.names.numbers(claim.nodes)
            for clause in KINDS[claim.kind].clauses(loop.formula, nodes):
                loop.formula.add("given", clause, nodes)
