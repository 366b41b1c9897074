"""The cheapest of all DAGs that meet a condition.

A DAG is an order in which each variable takes its parents from those before it. So the programme over orders finds it,
once each variable has its cheapest parents within each set. Arrays are indexed as in `search/orders.py`.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np

from rcpc_logic.fitting.conditions import NO_RIVAL, Condition, Rival
from rcpc_logic.model.bits import mask_of, members
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.graphs import Dag
from rcpc_logic.model.knowledge import KnownArrows
from rcpc_logic.model.memo import remembering
from rcpc_logic.oracles.arrays import Floats
from rcpc_logic.search.orders import CheapestOrders, squeezed, widened


class Exhaustive:
    exhaustive = True

    def __init__(self, families: Callable[[int], Floats], known: KnownArrows) -> None:
        """`families` gives what a vertex costs with each set of parents, in an array that may be overwritten."""
        self._families, self.known, self.size = families, known, len(known.required)
        self.everything = (1 << self.size) - 1
        self._within = np.array([self.family_costs(vertex) for vertex in range(self.size)])
        """The least cost of each vertex with parents from within each set."""
        _spread_minima(self._within, to_supersets=True)
        self.orders = CheapestOrders(self._within)
        self.cost = self.orders.least
        self._parents_within = remembering(self._choose_parents)
        self.with_parents = remembering(self._with_parents)

    @cached_property
    def best(self) -> Dag:
        return self._dag(self.everything, {})

    def family_costs(self, vertex: int) -> Floats:
        """What the vertex costs with each set of parents. Sets that the knowledge rules out cost infinitely much."""
        costs = self._families(vertex)
        for value, masks in enumerate(self.known):
            for bit in members(squeezed(masks[vertex], vertex)):
                costs.reshape(-1, 2, 1 << bit)[:, value] = math.inf
        return costs

    def cheapest(self, condition: Condition, enough: float = math.inf) -> Rival:
        if condition.met_by(self.best):
            return Rival(0.0, lambda: self.best)
        if condition.no_path:
            return self._placed_before(*reversed(condition.no_path))
        if condition.absent:
            tail, head = condition.absent[0]
            apart = [
                self._apart(tail, head),
                self._apart(head, tail) if condition.absent[1:] else self._placed_before(head, tail),
            ]
            return min(apart, key=lambda rival: rival.excess)
        heads = {head for _, head in condition.present}
        parts = [self._having(head, mask_of(t for t, h in condition.present if h == head)) for head in sorted(heads)]
        dearest = max(parts, key=lambda rival: rival.excess)
        if dearest.excess == math.inf or dearest.excess > enough:
            return dearest if len(parts) == 1 else NO_RIVAL
        return (
            dearest if len(parts) == 1 or condition.met_by(dearest.dag) else self.under(condition.added_to(self.known))
        )

    def under(self, known: KnownArrows) -> Rival:
        other = Exhaustive(self._families, known)
        if other.cost == math.inf:
            return NO_RIVAL
        dag = other.best
        return Rival(other.cost - self.cost, lambda: dag)

    def _placed_before(self, vertex: int, later: int) -> Rival:
        """Some order of a DAG has `vertex` before `later` just when `later` is not among its ancestors."""
        cost, before = _least(self.orders.around(vertex), self._within[vertex], vertex, later, 0)
        return self._rival(cost, vertex, before, before)

    def _apart(self, earlier: int, vertex: int) -> Rival:
        """`earlier` comes before the vertex, and is not its parent."""
        cost, allowed = _least(self.orders.around(vertex), self._within[vertex], vertex, earlier, 1)
        return self._rival(cost, vertex, allowed | 1 << earlier, allowed)

    def _rival(self, cost: float, vertex: int, before: int, allowed: int) -> Rival:
        return Rival(cost - self.cost, lambda: self._dag(before, {vertex: self._parents_within(vertex, allowed)}))

    def _having(self, vertex: int, parents: int) -> Rival:
        cost, chosen = _least_superset(self.with_parents(vertex), vertex, parents)
        return Rival(
            cost - self.cost,
            lambda: self._dag(_least_superset(self.orders.around(vertex), vertex, chosen)[1], {vertex: chosen}),
        )

    def _with_parents(self, vertex: int) -> Floats:
        """The least cost of a DAG in which the vertex has just each set of parents."""
        checkpoint("margins")
        others = self.orders.around(vertex)
        _spread_minima(others, to_supersets=False)
        return others + self.family_costs(vertex)

    def _dag(self, before: int, middle: dict[int, int]) -> Dag:
        """The cheapest DAG that places `before`, then the vertex in `middle` with its parents, and then the rest."""
        placed = (*self.orders.leading(before), *self.orders.following(before | mask_of(middle)))
        parents = middle | {vertex: self._parents_within(vertex, earlier) for vertex, earlier in placed}
        return tuple(parents[vertex] for vertex in range(self.size))

    def _choose_parents(self, vertex: int, allowed: int) -> int:
        within, index = self._within[vertex].item, squeezed(allowed, vertex)
        for bit in members(index):
            if within(index ^ 1 << bit) == within(index):
                index ^= 1 << bit
        return widened(index, vertex)


def _spread_minima(costs: Floats, *, to_supersets: bool) -> None:
    """In place, along the last axis: give each set the least value of its subsets, or else of its supersets."""
    source, target = (0, 1) if to_supersets else (1, 0)
    for bit in range(costs.shape[-1].bit_length() - 1):
        checkpoint()
        halves = costs.reshape(-1, 2, 1 << bit)
        for lane in range(1 << bit) if bit < 3 else [slice(None)]:  # NumPy is slow on runs shorter than 8
            np.minimum(halves[:, target, lane], halves[:, source, lane], out=halves[:, target, lane])


def _least(others: Floats, within: Floats, vertex: int, other: int, placed: int) -> tuple[float, int]:
    """The least total, and its set, where `other` is no parent of the vertex. `placed` is 1 if it comes before it."""
    checkpoint()
    bit = other - (other > vertex)
    totals = others.reshape(-1, 2, 1 << bit)[:, placed] + within.reshape(-1, 2, 1 << bit)[:, 0]
    at = int(totals.argmin())
    return totals.item(at), widened(widened(at, bit), vertex)


def _least_superset(costs: Floats, vertex: int, required: int) -> tuple[float, int]:
    bits = members(squeezed(required, vertex))
    for bit in reversed(bits):
        costs = costs.reshape(-1, 2, 1 << bit)[:, 1]
    index = at = int(costs.argmin())
    for bit in bits:
        index = widened(index, bit) | 1 << bit
    return costs.item(at), widened(index, vertex)
