"""The loop. A graph is returned only once every check accepts it, and "none" only once the lemmas rule all out."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rcpc_logic.logic.solve.formula import Formula, solve
from rcpc_logic.model.graphs import Dag, shortest_path, sort_vertices

_CYCLES_A_ROUND = 200  # more mostly repeat one another


class Proposal(NamedTuple):
    """An acyclic graph, an order with parents first, and the SAT solver's model under the `assumed` literals."""

    graph: Dag
    order: list[int]
    model: Sequence[int]
    assumed: Sequence[int]

    def says(self, atom: int) -> bool:
        return atom <= len(self.model) and self.model[atom - 1] > 0


Check = Callable[[Proposal], bool]
"""Whether it finds fault with a proposal. If so, it has added lemmas that rule the model out."""


@dataclass
class Proposer:
    """`densest` reads each model as the densest DAG that its order allows, for checks that more arrows never fail.

    `predecessors` gives, from a DAG and the model, what must come before each vertex, if that is more than its parents.
    """

    formula: Formula
    checks: list[Check]
    densest: bool
    predecessors: Callable[[Sequence[int], Sequence[int]], list[int]] | None = None

    def find(self, assumed: Sequence[int] = (), checks: Sequence[Check] | None = None) -> Dag | None:
        """A graph in which these literals hold, and that passes the checks."""
        formula = self.formula
        # A denied atom other than an arrow, such as an ancestor, could hold in a denser graph. A valid set could fail.
        densest = self.densest and all(literal > 0 or -literal in formula.arrow_at for literal in assumed)
        densest &= not any(formula.meanings[n].kind == "adjustment" for n in assumed if n in formula.meanings)
        while solve(formula.sat, assumed):
            model = formula.sat.get_model()
            graph = self._densest(model, assumed) if densest else formula.graph_of(n for n in model if n > 0)
            parents = formula.graphs.parents(graph)
            earlier = self.predecessors(parents, model) if self.predecessors else list(parents)
            for (x, y), atom in formula.watched.items():
                tail, head = (x, y) if model[atom - 1] > 0 else (y, x)
                earlier[head] |= 1 << tail
            order, backwards = sort_vertices(earlier)
            for tail, head in backwards[:_CYCLES_A_ROUND]:
                formula.forbid_cycle(shortest_path(earlier, head, tail))
            proposal = Proposal(tuple(graph), order, model, assumed)
            if not backwards and not any(check(proposal) for check in (self.checks if checks is None else checks)):
                return proposal.graph
        return None

    def _densest(self, model: Sequence[int], assumed: Sequence[int]) -> list[int]:
        formula = self.formula
        parents = [0] * formula.size
        for x, y, atom in formula.pairs:
            if model[atom - 1] > 0:
                parents[y] |= 1 << x
            else:
                parents[x] |= 1 << y
        for literal in assumed:
            if arrow := formula.arrow_at.get(-literal):
                parents[arrow[1]] &= ~(1 << arrow[0])
        for x, y in formula.late_gaps:
            parents[x] &= ~(1 << y)
            parents[y] &= ~(1 << x)
        return [mask & allowed for mask, allowed in zip(parents, formula.parents, strict=True)]
