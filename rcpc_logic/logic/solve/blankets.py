"""Checking a MAG against a large Gaussian or graph, which is asked only what the check needs."""

from __future__ import annotations

from rcpc_logic.logic.solve.cuts import add_cuts, both_ways
from rcpc_logic.logic.solve.evidence import Evidence
from rcpc_logic.logic.solve.formula import Formula
from rcpc_logic.logic.solve.proposer import Proposal
from rcpc_logic.model.bits import first, members
from rcpc_logic.model.graphs import ancestors, closure, nearest
from rcpc_logic.model.mags import blanket


class Blankets:
    """A MAG is Markov to such an oracle when each pair that it does not join is independent given its ancestors.

    The later one's blanket among those ancestors says as much, and is small, so its cut is short.
    """

    def __init__(self, evidence: Evidence, formula: Formula) -> None:
        self.evidence, self.formula = evidence, formula
        self._dependents: dict[tuple[int, int], int] = {}

    def refute(self, proposal: Proposal) -> bool:
        sides = self.formula.graphs.sides(proposal.graph)
        parents, spouses = sides.parents, sides.spouses
        above = ancestors(parents, proposal.order)
        screened: dict[tuple[int, int], int] = {}  # for a vertex and a blanket, the vertices that it separates
        placed = 0
        for vertex in proposal.order:
            placed |= 1 << vertex
            district = closure(spouses, 1 << vertex, placed) & ~above[vertex]
            if not district:
                screened[vertex, blanket(parents, spouses, vertex, placed)] = placed
                continue
            for other in members(placed ^ 1 << vertex):
                key = vertex, blanket(parents, spouses, vertex, above[vertex] | above[other] & district)
                screened[key] = screened.get(key, 0) | 1 << other
        new = [question for question in screened if question not in self._dependents]
        self._dependents.update(zip(new, self.evidence.confirm(new, self.evidence.suspects(new)), strict=True))
        wrong = [
            (vertex, first(nearest(self.formula.neighbours, vertex, unexplained)), given)
            for (vertex, given), apart in screened.items()
            if (unexplained := self._dependents[vertex, given] & apart)
        ]
        add_cuts(self.formula, proposal, both_ways(wrong))
        return bool(wrong)
