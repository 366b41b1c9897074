"""Whether adjusting for a set gives the effect of a cause on an outcome, in one graph.

It does when the set holds no descendant of a later variable on a directed path from the cause to the outcome, and
blocks every other path between them (Shpitser and others 2010). With walks in place of paths that is one search
(Henckel and others 2024). The set is invalid just when there is a *flaw*: a walk to the outcome that never returns to
the cause, and is either directed and blocked, or open and not directed. A forbidden descendant shows as a walk that
goes down to it and turns back.

In a MAG, a directed path is a flaw too if its first arrow is not *visible*, since a hidden cause could lie beside that
arrow (Perković and others 2018).
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from rcpc_logic.model.bits import mask_of, members
from rcpc_logic.model.classes import GraphClass
from rcpc_logic.model.graphs import adjacent, has_arrow, has_head
from rcpc_logic.model.walks import Sides


class Edge(NamedTuple):
    tail: int
    head: int
    bidirected: bool = False


class Grounds(NamedTuple):
    """Edges that a graph has and lacks, such that a set is `valid`, or is not, in every graph that agrees on them."""

    valid: bool
    present: list[Edge]
    absent: list[Edge]


class Walk(IntEnum):
    """What a walk has been so far."""

    CAUSAL = 0
    SPOILT = 1
    """Directed, but blocked or begun with an invisible arrow."""
    BY_HEAD = 2
    BY_TAIL = 3


State = tuple[int, Walk]
Step = tuple[State, Edge]


class AdjustmentSet(NamedTuple):
    graphs: GraphClass
    cause: int
    outcome: int
    given: int

    def flaw(self, graph: Sequence[int]) -> list[Step] | None:
        """A shortest one, or None if the set is valid."""
        return self._search_in(graph)[0]

    def flaw_among(self, edges: Sides) -> list[Step] | None:
        """Of these edges, which need not fit in one graph. None only if the set is valid whichever are chosen."""
        return self._search(edges, self._may_be_invisible(edges))[0]

    def grounds(self, graph: Sequence[int], possible: Sides, standing: Sides) -> Grounds:
        """`possible` has every edge that a graph may have. `standing` leaves out some that are known to be absent."""
        flaw, reached = self._search_in(graph)
        if flaw is None:
            return self._cut(graph, reached, possible, standing)
        edges, ((second, walk), _) = [edge for _, edge in flaw], flaw[0]
        if walk == Walk.SPOILT:
            _, present, absent = visibility(graph, self.cause, second)
            return Grounds(False, edges + present, absent)
        return Grounds(False, edges, [])

    def _search_in(self, graph: Sequence[int]) -> tuple[list[Step] | None, set[State]]:
        edges = self.graphs.sides(graph)
        doubtful = members(self._may_be_invisible(edges))
        invisible = mask_of(child for child in doubtful if not visibility(graph, self.cause, child).valid)
        return self._search(edges, invisible)

    def _may_be_invisible(self, edges: Sides) -> int:
        return self.graphs.possible_spouses(edges.children)[self.cause]

    def _steps(self, edges: Sides, invisible: int, state: State) -> Iterator[Step]:
        vertex, walk = state
        onward, held = ~(1 << self.cause), bool(self.given >> vertex & 1)
        directed = walk in (Walk.CAUSAL, Walk.SPOILT)
        if directed or not held:
            down = (Walk.SPOILT if held else walk) if directed else Walk.BY_HEAD
            for child in members(edges.children[vertex] & onward):
                yield (child, down), Edge(vertex, child)
        if vertex == self.cause:
            yield from (((child, Walk.SPOILT), Edge(vertex, child)) for child in members(invisible))
        if vertex == self.cause or (walk != Walk.SPOILT and held != (walk == Walk.BY_TAIL)):
            for parent in members(edges.parents[vertex] & onward):
                yield (parent, Walk.BY_TAIL), Edge(parent, vertex)
            for spouse in members(edges.spouses[vertex] & onward) if edges.spouses else ():
                yield (spouse, Walk.BY_HEAD), Edge(vertex, spouse, True)

    def _is_flaw(self, state: State) -> bool:
        return state[0] == self.outcome and state[1] != Walk.CAUSAL

    def _search(self, edges: Sides, invisible: int) -> tuple[list[Step] | None, set[State]]:
        came_from: dict[State, Step | None] = {(self.cause, Walk.CAUSAL): None}
        pending = deque(came_from)
        while pending:
            if self._is_flaw(state := pending.popleft()):
                flaw = []
                while (back := came_from[state]) is not None:
                    flaw.append((state, back[1]))
                    state = back[0]
                return flaw[::-1], set()
            for later, edge in self._steps(edges, invisible, state):
                if later not in came_from:
                    came_from[later] = state, edge
                    pending.append(later)
        return None, set(came_from)

    def _cut(self, graph: Sequence[int], reached: set[State], possible: Sides, standing: Sides) -> Grounds:
        """Take the states that lead on to a flaw by standing edges, without meeting one that the graph reaches.
        Every flaw enters them by a step that the graph lacks."""
        into: dict[State, list[Step]] = {}
        seen, invisible = {(self.cause, Walk.CAUSAL)}, self._may_be_invisible(possible)
        pending = list(seen)
        while pending:
            for later, edge in self._steps(possible, invisible, state := pending.pop()):
                into.setdefault(later, []).append((state, edge))
                if later not in seen:
                    seen.add(later)
                    pending.append(later)
        beyond = set(pending := list(filter(self._is_flaw, into)))
        while pending:
            for state, (tail, head, bidirected) in into[pending.pop()]:
                if state not in reached and state not in beyond and (bidirected or standing.parents[head] >> tail & 1):
                    beyond.add(state)
                    pending.append(state)
        grounds = Grounds(True, [], [])
        for edge in sorted({edge for later in beyond for state, edge in into[later] if state not in beyond}):
            if edge.tail == self.cause and not edge.bidirected and has_arrow(graph, edge.tail, edge.head):
                _, present, absent = visibility(graph, edge.tail, edge.head)
                grounds.present.extend(present)
                grounds.absent.extend(absent)
            else:
                grounds.absent.append(edge)
        return grounds


def visibility(graph: Sequence[int], tail: int, head: int) -> Grounds:
    """An arrow of a MAG is visible, or `valid`, if a variable that is not adjacent to its head points into its tail,
    directly or along bidirected edges between parents of its head (Zhang 2008)."""

    def edge_into(other: int, end: int) -> Edge:
        return Edge(other, end, has_head(graph, end, other))

    def heads_into(other: int, end: int) -> list[Edge]:
        return [Edge(other, end), Edge(other, end, True)]

    routes: dict[int, list[Edge]] = {tail: []}
    invisible = Grounds(False, [], [])
    for vertex in (pending := [tail]):
        for other in (other for other in range(len(graph)) if other not in (head, vertex)):
            if not has_head(graph, other, vertex):
                invisible.absent.extend(heads_into(other, vertex))
                continue
            route = [*routes[vertex], edge_into(other, vertex)]
            if not adjacent(graph, other, head):
                return Grounds(True, route, [*heads_into(other, head), Edge(head, other)])
            invisible.present.append(edge_into(other, head) if has_head(graph, other, head) else Edge(head, other))
            if not route[-1].bidirected:
                invisible.absent.append(Edge(other, vertex, True))
            elif has_arrow(graph, other, head) and other not in routes:
                routes[other] = [*route, Edge(other, head)]
                pending.append(other)
            elif other not in routes:
                invisible.absent.append(Edge(other, head))
    return invisible
