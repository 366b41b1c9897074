"""The fewest marks that an experiment can settle, by branch and bound over what it may show.

An experiment on a variable shows, for each of its edges, whether the variable is the cause. It settles the marks that
all the consistent graphs with that outcome share, and that were open before.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

from rcpc_logic.logic.count.listing import Space
from rcpc_logic.logic.solve.forced import Forced
from rcpc_logic.model.bits import mask_of, members
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.graphs import Dag, Pair, reverse
from rcpc_logic.model.kinds import Clause


def open_marks(space: Space, vertex: int, other: int) -> list[Clause]:
    """What an experiment on the vertex may show of this pair, and is not yet known: a tail at it, or a head."""
    forced, formula = space.forced, space.formula
    may_be_adjacent = forced.edges[vertex] | forced.doubtful[vertex]
    if not (may_be_adjacent & ~forced.heads[vertex]) >> other & 1 or forced.parents[other] >> vertex & 1:
        return []
    return [clause for clause in (formula.arrow(vertex, other), formula.head(other, vertex)) if clause]


class BySolver:
    """For any one independent part. A graph is kept as the set of the part's open marks that it has."""

    def __init__(self, space: Space, pairs: Sequence[Pair]) -> None:
        self.space = space
        ends = (end for pair in pairs for end in (pair, pair[::-1]))
        self.marks = list(dict.fromkeys(mark for end in ends for mark in open_marks(space, *end)))
        self._place = {mark: place for place, mark in enumerate(self.marks)}
        self._graphs: list[int] = []
        self._witnesses_seen = 0
        self._impossible: set[tuple[int, int]] = set()

    def fewest(self, vertex: int, others: int) -> int:
        """Once the marks at the vertex are known, on its edges with these others."""
        shown = [self._place[mark] for other in members(others) for mark in open_marks(self.space, vertex, other)]
        at_least = (others & self.space.forced.edges[vertex]).bit_count()
        best, pending = math.inf, [(0, 0, 0)]
        while pending and best > at_least:
            checkpoint()
            depth, held, failed = pending.pop()
            if held.bit_count() >= best or (graph := self._graph(held, failed)) is None:
                continue
            if depth == len(shown):
                best = min(best, self._settled(graph, held, failed, best))
            else:
                mark = 1 << shown[depth]
                pending += (depth + 1, held | mark, failed), (depth + 1, held, failed | mark)
        return int(best)

    def _settled(self, graph: int, held: int, failed: int, enough: float) -> int:
        settled, doubtful = held.bit_count(), graph & ~held
        while doubtful and settled < enough:
            mark = doubtful & -doubtful
            other = self._graph(held, failed | mark)
            settled += other is None
            doubtful &= ~mark if other is None else other
        return settled

    def _graph(self, held: int, failed: int) -> int | None:
        """One that has all of these marks, and none of those. Every graph found serves the other parts too."""
        solver = self.space.solver
        if len(solver.witnesses) > self._witnesses_seen:
            self._graphs = list(
                dict.fromkeys([*self._graphs, *map(self._marks_of, solver.witnesses[self._witnesses_seen :])])
            )
            self._witnesses_seen = len(solver.witnesses)
        for graph in self._graphs:
            if graph & (held | failed) == held and not held & failed:
                return graph
        if (held, failed) not in self._impossible:
            assumed = [solver.formula.guard(self.marks[place]) for place in members(held)]
            assumed += (-literal for place in members(failed) for literal in self.marks[place])
            if (found := solver.find(assumed)) is not None:
                solver.witnesses.append(found)
                return self._marks_of(found)
            self._impossible.add((held, failed))
        return None

    def _marks_of(self, graph: Dag) -> int:
        return mask_of(place for place, mark in enumerate(self.marks) if self.space.formula.holds(mark, graph))


class ByRules:
    """For the parts whose orientations are all equivalent. There Meek's rules find all that follows (Meek 1995)."""

    def __init__(self, forced: Forced) -> None:
        self.adjacent, self.parents, self.children = forced.edges, list(forced.parents), reverse(forced.parents)
        self.drawn: list[Pair] = []

    def fewest(self, vertex: int, others: int) -> int:
        """As `BySolver.fewest`. Each entry of `pending` is an arrow to try, with the number drawn before it."""
        best, pending = math.inf, [(0, (vertex, vertex))]
        while pending and best > others.bit_count():
            checkpoint()
            before, (tail, head) = pending.pop()
            self._undo(before)
            if tail != head:
                self._draw(tail, head, best)
            if len(self.drawn) >= best:
                continue
            if left := members(others & self._loose(vertex)):
                pending += (len(self.drawn), (left[0], vertex)), (len(self.drawn), (vertex, left[0]))
            else:
                best = len(self.drawn)
        self._undo(0)
        return int(best)

    def _loose(self, vertex: int) -> int:
        return self.adjacent[vertex] & ~(self.parents[vertex] | self.children[vertex])

    def _draw(self, tail: int, head: int, enough: float) -> None:
        """The arrow and all that follows. No collider is new, so the third rule never applies."""
        adjacent, parents, children, loose = self.adjacent, self.parents, self.children, self._loose
        pending = [(tail, head)]
        while pending and len(self.drawn) < enough:
            a, b = pending.pop()
            if not loose(a) >> b & 1:
                continue
            self.drawn.append((a, b))
            parents[b] |= 1 << a
            children[a] |= 1 << b
            pending += ((b, c) for c in members(loose(b) & ~adjacent[a]))
            if shields := adjacent[a] & adjacent[b]:
                pending += ((a, c) for c in members(children[b] & loose(a)))
                pending += ((c, b) for c in members(parents[a] & loose(b)))
                pending += ((x, c) for c in members(children[b] & ~adjacent[a]) for x in members(loose(c) & shields))
                for c in members(parents[a] & ~adjacent[b]):
                    pending += ((x, b) for x in members(loose(b) & shields & adjacent[c]))

    def _undo(self, kept: int) -> None:
        for tail, head in self.drawn[kept:]:
            self.parents[head] ^= 1 << tail
            self.children[tail] ^= 1 << head
        del self.drawn[kept:]
