"""What SGS, PC and FCI assume."""

from __future__ import annotations

from rcpc_logic.judging.question import Question
from rcpc_logic.logic.assumptions.base import Assumption
from rcpc_logic.logic.assumptions.orientation_faithful import not_open
from rcpc_logic.logic.solve.cuts import not_this_walk, reached_rows, some_facts
from rcpc_logic.logic.solve.evidence import Evidence
from rcpc_logic.logic.solve.gathering import gather
from rcpc_logic.logic.solve.proposer import Proposal
from rcpc_logic.logic.solve.separations import Separations
from rcpc_logic.logic.solve.solver import Loop
from rcpc_logic.model.classes import DAGS, MAGS
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.errors import LimitError
from rcpc_logic.model.graphs import unshielded_triples
from rcpc_logic.model.names import MAX_VARIABLES
from rcpc_logic.oracles.base import ALWAYS_TABULATED


class Faithful(Assumption):
    name = "faithful"
    words = "every independence is a d-separation"
    max_variables, classes = MAX_VARIABLES, (DAGS, MAGS)
    independences_are_gaps = same_for_equivalent_dags = fact_by_fact = True
    known_to_checker = True

    def check_input(self, question: Question) -> None:
        super().check_input(question)
        if question.oracle.on_demand and not question.oracle.faithful:
            raise LimitError(
                f"assuming 'faithful' needs every independence, and a distribution of over {ALWAYS_TABULATED} "
                "variables has too many to search. Use the default, adjacency-faithful, or give a plain [graph]"
            )

    def evidence(self, question: Question) -> Evidence:
        return gather(question)

    def prepare(self, loop: Loop) -> None:
        """The shortest walks: a set that separates the ends of an unshielded triple says whether it is a collider."""
        evidence, formula = loop.evidence, loop.formula
        if not isinstance(evidence, Separations):
            return
        triples = list(unshielded_triples(evidence.pairs))
        for (a, b, c), given in zip(triples, evidence.separators([(a, c) for a, _, c in triples]), strict=True):
            checkpoint()
            for closed in not_open(formula, a, b, c, given):
                formula.add("walk", closed, (a, c), given, independent=True)

    def refute(self, loop: Loop, proposal: Proposal) -> bool:
        assert loop.listed is not None
        table, formula = loop.listed.table, loop.formula
        reached = reached_rows(table.rows, proposal.graph, proposal.order, formula.graphs)
        opened = [rows & found for rows, found in zip(table.independent, reached, strict=True)]
        for x, y, given in some_facts(table, opened):
            formula.add("walk", not_this_walk(formula, proposal.graph, (x, y, given)), (x, y), given, independent=True)
        return any(opened)
