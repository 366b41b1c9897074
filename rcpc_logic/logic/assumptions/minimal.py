"""Minimality, as Spirtes, Glymour and Scheines define it."""

from __future__ import annotations

from rcpc_logic.judging.question import Question
from rcpc_logic.logic.assumptions.rivals import ByRivals, at_least, thinned
from rcpc_logic.logic.solve.proposer import Proposal
from rcpc_logic.logic.solve.solver import Loop
from rcpc_logic.model.errors import InputError
from rcpc_logic.model.graphs import count_arrows


class Minimal(ByRivals):
    name = "minimal"
    words = "no Markov DAG is a proper subgraph of it"
    max_variables = 8  # every order of the variables may have a minimal DAG of its own

    def check_input(self, question: Question) -> None:
        """A triple may fail in a DAG and in a far smaller one, and in none between: thinning would not get there."""
        super().check_input(question)
        for claim in question.knowledge.fails:
            if len(claim.nodes) == 3:
                raise InputError(f'knowledge: under {self.name!r}, a triple such as "{claim}" cannot be among `fails`')

    def refute(self, loop: Loop, proposal: Proposal) -> bool:
        """A DAG with all the arrows of a rival has no more."""
        assert loop.listed is not None
        evidence, formula = loop.evidence, loop.formula
        rival = thinned(loop.listed.table, proposal.graph, evidence.known.required, evidence.beyond_arrows)
        if rival == proposal.graph:
            return False
        atoms = (*formula.edges_of(rival), *at_least(formula, count_arrows(rival) + 1))
        formula.add("subgraph", tuple([-atom for atom in atoms]), rival=rival)
        return True
