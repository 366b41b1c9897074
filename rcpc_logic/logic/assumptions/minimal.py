"""Minimality, as Spirtes, Glymour and Scheines define it."""

from __future__ import annotations

from rcpc_logic.logic.assumptions.rivals import ByRivals, at_least, thinned
from rcpc_logic.logic.solve.proposer import Proposal
from rcpc_logic.logic.solve.solver import Loop
from rcpc_logic.model.graphs import count_arrows


class Minimal(ByRivals):
    name = "minimal"
    words = "no Markov DAG is a proper subgraph of it"
    max_variables = 8  # every order of the variables may have a minimal DAG of its own

    def refute(self, loop: Loop, proposal: Proposal) -> bool:
        """A DAG with all the arrows of a rival has no more."""
        assert loop.listed is not None
        rival, formula = thinned(loop.listed.table, proposal.graph, loop.evidence.known.required), loop.formula
        if rival == proposal.graph:
            return False
        atoms = (*formula.edges_of(rival), *at_least(formula, count_arrows(rival) + 1))
        formula.add("subgraph", tuple([-atom for atom in atoms]), rival=rival)
        return True
