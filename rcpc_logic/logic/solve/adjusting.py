"""Lemmas that tie the atom "this set is valid to adjust for" to the edges, as proposals show the need."""

from __future__ import annotations

from rcpc_logic.logic.solve.formula import Formula
from rcpc_logic.logic.solve.proposer import Proposal
from rcpc_logic.model.adjustment import AdjustmentSet, Edge
from rcpc_logic.model.bits import mask_of
from rcpc_logic.model.kinds import Clause


def refute_misjudged_set(formula: Formula, proposal: Proposal) -> bool:
    def atoms_of(edges: list[Edge]) -> Clause:
        found = ((formula.bidirected if bidirected else formula.arrow)(x, y) for x, y, bidirected in edges)
        return tuple(sorted({atom for clause in found for atom in clause}))

    refuted = False
    for literal in proposal.assumed:
        if (meaning := formula.meanings.get(abs(literal))) and meaning.kind == "adjustment":
            cause, outcome, *given = meaning.nodes
            adjustment = AdjustmentSet(formula.graphs, cause, outcome, mask_of(given))
            if (adjustment.flaw(proposal.graph) is None) != (literal > 0):
                _, present, absent = adjustment.grounds(proposal.graph, *formula.possible_and_standing())
                clause = (-literal, *(-atom for atom in atoms_of(present)), *atoms_of(absent))
                formula.add("adjustment", clause, meaning.nodes)
                refuted = True
    return refuted
