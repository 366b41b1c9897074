"""Choosing a set that is valid to adjust for in each of some graphs."""

from __future__ import annotations

from rcpc_logic.model.adjustment import AdjustmentSet, Walk
from rcpc_logic.model.bits import mask_of, members, union
from rcpc_logic.model.classes import GraphClass
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.graphs import Dag, closure
from rcpc_logic.model.walks import Sides


def on_causal_paths(edges: Sides, cause: int, outcome: int) -> int:
    """The variables after the cause on its directed paths to the outcome. None if it is no ancestor."""
    others = ~(1 << cause)
    return closure(edges.children, 1 << cause) & closure(edges.parents, 1 << outcome, others) & others


class SetChooser:
    """Each flaw of a set rules out all sets that agree with it along that walk, and a SAT solver picks from the rest.

    It keeps as near as it can to the parents of the variables on causal paths. In one DAG, those give the estimate of
    least variance (Henckel and others 2022).
    """

    def __init__(self, graphs: GraphClass, cause: int, outcome: int) -> None:
        self._class, self._cause, self._outcome = graphs, cause, outcome
        self._graphs: list[Dag] = []
        self._clauses: list[list[int]] = []
        """Literal v + 1 says that vertex v is in the set."""
        self._forbidden, self._optimal, self._parents = 1 << cause | 1 << outcome, 0, 0

    def add(self, graph: Dag) -> SetChooser:
        edges, ends = self._class.sides(graph), 1 << self._cause | 1 << self._outcome
        causal, above = on_causal_paths(edges, self._cause, self._outcome), closure(edges.parents, ends)
        forbidden = closure(edges.children, causal) | ends
        district = closure(edges.spouses, causal, above & ~forbidden) if edges.spouses else causal
        self._graphs.append(graph)
        self._forbidden |= forbidden
        self._optimal |= district | union(edges.parents, district)
        self._parents |= edges.parents[self._cause]
        # If any set is valid in a graph, then these ancestors are (Perković and others 2018).
        if self._set(above & ~forbidden).flaw(graph) is not None:
            self._clauses.append([])
        return self

    def choose(self) -> int | None:
        """None if no set is valid in all the graphs added."""
        while (given := self._nearest((self._optimal or self._parents) & ~self._forbidden)) is not None:
            checkpoint()
            if (flaw := next(filter(None, map(self._set(given).flaw, self._graphs)), None)) is None:
                return given
            inner = mask_of(vertex for (vertex, walk), _ in flaw[:-1] if walk != Walk.SPOILT) & ~self._forbidden
            self._clauses.append([-(v + 1) if given >> v & 1 else v + 1 for v in members(inner)])
        return None

    def _set(self, given: int) -> AdjustmentSet:
        return AdjustmentSet(self._class, self._cause, self._outcome, given)

    def _nearest(self, wanted: int) -> int | None:
        """The set that the clauses allow and that, greedily, has most of `wanted` and least of the rest."""
        if not self._clauses:
            return wanted
        if [] in self._clauses:
            return None
        from pysat.solvers import Glucose4

        mentioned = mask_of(abs(literal) - 1 for clause in self._clauses for literal in clause)
        barred = [[-(v + 1)] for v in members(mentioned & self._forbidden)]
        preferred = [v + 1 for v in members(mentioned & wanted)] + [-(v + 1) for v in members(mentioned & ~wanted)]
        chosen: list[int] = []
        with Glucose4(bootstrap_with=self._clauses + barred) as sat:
            if not sat.solve():
                return None
            for literal in preferred:
                chosen.append(literal if sat.solve([*chosen, literal]) else -literal)
        return wanted & ~mentioned | mask_of(literal - 1 for literal in chosen if literal > 0)
