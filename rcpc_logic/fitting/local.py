"""For tables too wide to search exhaustively: attack each arrow of the best DAG, and keep the cheapest rivals.

Every DAG that turns up counts against every arrow that it, or a DAG equivalent to it, lacks. One that beats the best
becomes the best, and the attacks start again. Nothing is random, and nothing depends on the clock.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from rcpc_logic.fitting.demands import NO_RIVAL, Demand, Rival, arrow_fails, edge_fails
from rcpc_logic.fitting.orders import TINY, Families, Order
from rcpc_logic.model.bits import mask_of, members, union
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.equivalence import reversible
from rcpc_logic.model.graphs import Dag, Pair, arrows_of, closure, has_head, reverse, sort_vertices
from rcpc_logic.model.knowledge import KnownArrows
from rcpc_logic.stats.scores.base import Score

_FREE = Rival(0.0, tuple)


class Local:
    exhaustive = False

    def __init__(self, score: Score, known: KnownArrows) -> None:
        self.families, self.known, self.size = Families(score), known, score.size
        start = self._fitted(known, _first_order(score, known), known.required)
        start.improve(start.order)
        self._adopt(start)
        self._settle()

    def cheapest(self, demand: Demand, enough: float = math.inf) -> Rival:
        if any(self._rivals.get(arrow_fails(head, tail), _FREE).excess > enough for tail, head in demand.present):
            return NO_RIVAL
        if demand not in self._rivals:
            if not demand.met_by(self.best) and self._attack(demand):
                self._settle()
                return self.cheapest(demand)
            meeting = (rival for rival in sorted(self._found, key=_excess) if demand.met_by(rival.dag))
            self._rivals[demand] = next(meeting, NO_RIVAL)
        return self._rivals[demand]

    def without_knowledge(self) -> Rival:
        free = self._fitted(KnownArrows([0] * self.size, [0] * self.size), list(self._order), self.best)
        free.improve(free.order)
        return Rival(free.cost() - self.cost, free.dag)

    def _fitted(self, known: KnownArrows, order: list[int], parents: Sequence[int]) -> Order:
        state = Order(self.families, known, order, [self.families.of(*family) for family in enumerate(parents)])
        state.refit(order)
        return state

    def _adopt(self, state: Order) -> None:
        self.best, self.cost, self._order, self._chosen = state.dag(), state.cost(), state.order, state.chosen
        self._loose = reversible(self.best)
        self._rivals: dict[Demand, Rival] = {}
        self._found: list[Rival] = []
        self._seen: set[int] = set()
        self._record(self.best, 0.0)

    def _settle(self) -> None:
        """Attack every arrow, until a whole round leaves the best DAG as it was. After a change, look near it first."""
        everything = suspects = (1 << self.size) - 1
        while True:
            earlier = self.best
            arrows = [(tail, head) for tail, head in arrows_of(earlier) if suspects & (1 << tail | 1 << head)]
            for done, arrow in enumerate(arrows):
                checkpoint("rivals", done, len(arrows))
                for demand in (arrow_fails(*arrow), edge_fails(*arrow)):
                    if has_head(self.best, *arrow):
                        self._attack(demand)
            if self.best is earlier and suspects == everything:
                return
            changed = mask_of(v for v in range(self.size) if self.best[v] != earlier[v])
            suspects = changed | union(self.best, changed) or everything

    def _attack(self, demand: Demand) -> bool:
        """Look for cheap DAGs that meet the demand. Say whether one beat the best."""
        for state in self._attempts(demand):
            if state.cost() < self.cost - TINY:
                state = self._fitted(self.known, state.order, state.dag())
                state.improve(v for v in state.order if state.chosen[v].parents != self.best[v])
                self._adopt(state)
                return True
            self._record(state.dag(), max(0.0, state.cost() - self.cost))
        return False

    def _attempts(self, demand: Demand) -> Iterator[Order]:
        known = demand.added_to(self.known)
        pinned = demand.no_path and (demand.no_path[1], demand.no_path[0])
        needed = [*demand.present, *([pinned] if pinned else [])]
        ends = list(dict.fromkeys(vertex for pair in (*needed, *demand.absent) for vertex in pair))
        if any(known.required[v] & known.forbidden[v] for v in ends):
            return
        if len(demand.absent) == 2:
            state = Order(self.families, known, list(self._order), self._chosen)
            state.refit(ends)
            if state.cost() - self.cost < self.families.hopeless:
                state.improve([*ends, *members(union(self.best, mask_of(ends)))])
            yield state
            return
        for dag in dict.fromkeys([self.best, *map(self._rooted, ends)]):
            start = [
                old if old.parents == new else self.families.of(v, new)
                for v, (old, new) in enumerate(zip(self._chosen, dag, strict=True))
            ]
            for movers in (ends, ends[::-1]):
                gathered = _gathered(self._order if dag is self.best else sort_vertices(dag)[0], dag, mask_of(ends))
                if (order := _keeping(gathered, known.required, needed, late=movers is ends)) is None:
                    return
                state = Order(self.families, known, order, start, pinned)
                state.refit(
                    [v for v, before in zip(order, state.before, strict=False) if dag[v] & ~before] if needed else []
                )
                state.refit(ends)
                state.improve([*movers, *members(union(dag, mask_of(ends)))])
                yield state

    def _rooted(self, vertex: int) -> Dag:
        """A DAG equivalent to the best, in which the vertex has as few parents as it can."""
        if not self._loose[vertex] & self.best[vertex]:
            return self.best
        outward = [(vertex, other) for other in members(self._loose[vertex])]
        return _reoriented(self.best, self._loose, self.known, outward) or self.best

    def _record(self, dag: Dag, excess: float) -> None:
        if hash(dag) in self._seen:
            return
        self._seen.add(hash(dag))
        changed = {vertex: parents for vertex, parents in enumerate(dag) if parents != self.best[vertex]}
        self._found.append(rival := Rival(excess, partial(_patched, self.best, changed)))
        for head, parents in changed.items():
            for tail in members(self.best[head] & ~parents):
                self._offer(arrow_fails(tail, head), rival)
                if not has_head(dag, head, tail):
                    self._offer(edge_fails(tail, head), rival)
        if excess > self.families.hopeless:
            return
        loose = reversible(dag)
        for head, mask in enumerate(loose):
            for tail in members(mask & dag[head] & self.best[head]):
                demand = arrow_fails(tail, head)
                if excess < self._rivals.get(demand, NO_RIVAL).excess - TINY and (
                    turned := _reoriented(dag, loose, self.known, [(head, tail)])
                ):
                    self._record(turned, excess)

    def _offer(self, demand: Demand, rival: Rival) -> None:
        if rival.excess < self._rivals.get(demand, NO_RIVAL).excess - TINY:
            self._rivals[demand] = rival


def _excess(rival: Rival) -> float:
    return rival.excess


def _patched(dag: Dag, changed: dict[int, int]) -> Dag:
    parents = list(dag)
    for vertex, mask in changed.items():
        parents[vertex] = mask
    return tuple(parents)


def _first_order(score: Score, known: KnownArrows) -> list[int]:
    """Each next variable is the one that some earlier one explains best. Those that may have few parents go first."""
    costs = np.array([score.costs_given(1 << vertex) for vertex in range(score.size)]).round(4)
    np.fill_diagonal(costs, math.inf)
    order = [int(costs.sum(axis=1, where=costs < 0).round(2).argmin())]
    nearest = costs[order[0]].copy()
    while len(order) < score.size:
        nearest[order] = math.inf
        order.append(int(nearest.argmin()))
        np.minimum(nearest, costs[order[-1]], out=nearest)
    order.sort(key=lambda vertex: -known.forbidden[vertex].bit_count())
    return _keeping(order, known.required, [], late=False) or order


def _keeping(order: list[int], required: Sequence[int], needed: Sequence[Pair], *, late: bool) -> list[int] | None:
    """The order, mended so that each required or needed arrow points forward: by moving heads late, or tails early."""
    if not needed and not any(required):
        return order
    ahead = list(required)
    for tail, head in needed:
        ahead[head] |= 1 << tail
    if late:
        order, ahead = order[::-1], reverse(ahead)
    place = {vertex: at for at, vertex in enumerate(order)}
    mended, cycles = sort_vertices(
        [mask_of(map(place.__getitem__, members(ahead[vertex]))) if ahead[vertex] else 0 for vertex in order]
    )
    return None if cycles else [order[at] for at in (mended[::-1] if late else mended)]


def _gathered(order: list[int], dag: Dag, ends: int) -> list[int]:
    """Another order of the DAG, with nothing between the ends and their neighbours that need not be there."""
    below, children = ends, 0
    for vertex in order:
        if dag[vertex] & below:
            below |= 1 << vertex
            if dag[vertex] & ends:
                children |= 1 << vertex
    lower = union(dag, ends)
    above, higher = closure(dag, ends, below), closure(dag, children, below)
    groups: list[list[int]] = [[], [], [], [], []]
    for vertex in order:
        if below >> vertex & 1:
            groups[2 if above >> vertex & 1 else 3 if higher >> vertex & 1 else 4].append(vertex)
        elif dag[vertex] & lower or lower >> vertex & 1:
            lower |= 1 << vertex
            groups[1].append(vertex)
        else:
            groups[0].append(vertex)
    return [vertex for group in groups for vertex in group]


def _reoriented(dag: Dag, loose: Sequence[int], known: KnownArrows, arrows: Sequence[Pair]) -> Dag | None:
    """An equivalent DAG with these arrows, which join up among the `loose` edges, if the knowledge allows one.

    Take away, again and again, a vertex that can come last (Dor and Tarsi 1992).
    """
    piece = left = closure(loose, 1 << arrows[0][0])
    heads = dict.fromkeys(members(piece), 0)
    for tail in heads:
        for head in members(loose[tail]):
            if (tail, head) in arrows or has_head(known.required, tail, head) or has_head(known.forbidden, head, tail):
                heads[tail] |= 1 << head
    changed = {}
    while left:
        for vertex in members(left):
            near = loose[vertex] & left
            if not heads[vertex] & left and all(not near & ~loose[other] & ~(1 << other) for other in members(near)):
                changed[vertex] = dag[vertex] & ~piece | near
                left ^= 1 << vertex
                break
        else:
            return None
    return _patched(dag, changed)
