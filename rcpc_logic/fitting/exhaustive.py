"""The cheapest of all DAGs, by dynamic programming over sets of variables (Silander and Myllymäki 2006).

A DAG is an order in which each variable takes its parents from those before it. One pass gives the least cost of
placing each set first, and another that of placing the rest after it. Between the two, one variable can be held to any
demand, and the cheapest DAG is read off.

An array for one vertex is indexed by sets of the other vertices: masks with that vertex's bit squeezed out.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cached_property
from typing import TypeVar

import numpy as np

from rcpc_logic.fitting.demands import NO_RIVAL, Demand, Rival
from rcpc_logic.model.bits import mask_of, members
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.graphs import Dag
from rcpc_logic.model.knowledge import KnownArrows
from rcpc_logic.model.memo import remembering
from rcpc_logic.oracles.arrays import Floats, Ints

MAX_VARIABLES = 20
"""Each one more doubles the time and the memory."""

Sets = TypeVar("Sets", int, Ints)


def squeezed(sets: int, vertex: int) -> int:
    return sets & ((1 << vertex) - 1) | sets >> (vertex + 1) << vertex


def widened(index: Sets, vertex: Sets) -> Sets:
    return index + (index >> vertex << vertex)


class Exhaustive:
    exhaustive = True

    def __init__(self, set_costs: Floats, known: KnownArrows) -> None:
        self.set_costs, self.known, self.size = set_costs, known, len(known.required)
        self.everything = (1 << self.size) - 1
        self._within = np.array([self.family_costs(vertex) for vertex in range(self.size)])
        """The least cost of each vertex with parents from within each set."""
        _spread_minima(self._within, to_supersets=True)
        self.first = np.full(1 << self.size, math.inf)
        """The least cost of a DAG on each set."""
        self.first[0] = 0
        for before, after, costs in self._steps(range(self.size)):
            np.minimum.at(self.first, after, self.first[before] + costs)
        self.cost = float(self.first[-1])
        self._parents_within = remembering(self._choose_parents)
        self.with_parents = remembering(self._with_parents)
        self._around = remembering(self._cost_of_the_others)

    @cached_property
    def best(self) -> Dag:
        return self._dag(self.everything, {})

    def family_costs(self, vertex: int) -> Floats:
        """What the vertex costs with each set of parents. Sets that the knowledge rules out cost infinitely much."""
        halves = self.set_costs.reshape(-1, 2, 1 << vertex)
        costs = (halves[:, 1] - halves[:, 0]).ravel()
        for value, masks in enumerate(self.known):
            for bit in members(squeezed(masks[vertex], vertex)):
                costs.reshape(-1, 2, 1 << bit)[:, value] = math.inf
        return costs

    def cheapest(self, demand: Demand, enough: float = math.inf) -> Rival:
        if demand.met_by(self.best):
            return Rival(0.0, lambda: self.best)
        if demand.no_path:
            return self._placed_before(*reversed(demand.no_path))
        if demand.absent:
            tail, head = demand.absent[0]
            apart = [
                self._apart(tail, head),
                self._apart(head, tail) if demand.absent[1:] else self._placed_before(head, tail),
            ]
            return min(apart, key=lambda rival: rival.excess)
        heads = {head for _, head in demand.present}
        parts = [self._having(head, mask_of(t for t, h in demand.present if h == head)) for head in sorted(heads)]
        dearest = max(parts, key=lambda rival: rival.excess)
        if dearest.excess == math.inf or dearest.excess > enough:
            return dearest if len(parts) == 1 else NO_RIVAL
        return dearest if len(parts) == 1 or demand.met_by(dearest.dag) else self.under(demand.added_to(self.known))

    def under(self, known: KnownArrows) -> Rival:
        other = Exhaustive(self.set_costs, known)
        if other.cost == math.inf:
            return NO_RIVAL
        dag = other.best
        return Rival(other.cost - self.cost, lambda: dag)

    def _placed_before(self, vertex: int, later: int) -> Rival:
        """Some order of a DAG has `vertex` before `later` just when `later` is not among its ancestors."""
        cost, before = _least(self._around(vertex), self._within[vertex], vertex, later, 0)
        return self._rival(cost, vertex, before, before)

    def _apart(self, earlier: int, vertex: int) -> Rival:
        """`earlier` comes before the vertex, and is not its parent."""
        cost, allowed = _least(self._around(vertex), self._within[vertex], vertex, earlier, 1)
        return self._rival(cost, vertex, allowed | 1 << earlier, allowed)

    def _rival(self, cost: float, vertex: int, before: int, allowed: int) -> Rival:
        return Rival(cost - self.cost, lambda: self._dag(before, {vertex: self._parents_within(vertex, allowed)}))

    def _having(self, vertex: int, parents: int) -> Rival:
        cost, chosen = _least_superset(self.with_parents(vertex), vertex, parents)
        return Rival(
            cost - self.cost,
            lambda: self._dag(_least_superset(self._around(vertex), vertex, chosen)[1], {vertex: chosen}),
        )

    def _with_parents(self, vertex: int) -> Floats:
        """The least cost of a DAG in which the vertex has just each set of parents."""
        checkpoint("margins")
        others = self._around(vertex).copy()
        _spread_minima(others, to_supersets=False)
        return others + self.family_costs(vertex)

    def _cost_of_the_others(self, vertex: int) -> Floats:
        """The least that all other vertices cost, when just each set comes before this one."""
        shape = (-1, 2, 1 << vertex)
        return (self.first.reshape(shape)[:, 0] + self._rest.reshape(shape)[:, 1]).ravel()

    @cached_property
    def _rest(self) -> Floats:
        """The least cost of the vertices outside each set, placed after it."""
        rest = np.full(1 << self.size, math.inf)
        rest[-1] = 0
        for before, after, costs in self._steps(range(self.size)[::-1]):
            np.minimum.at(rest, before, rest[after] + costs)
        return rest

    def _steps(self, lengths: range) -> Iterator[tuple[Ints, Ints, Floats]]:
        """For sets of each length: each set, the set with one vertex more, and what that vertex costs after it."""
        counts = np.bitwise_count(np.arange(1 << (self.size - 1)))
        vertices = np.arange(self.size)[:, None]
        for done, length in enumerate(lengths):
            checkpoint("orders", done, self.size)
            index = np.flatnonzero(counts == length)
            before = widened(index, vertices)
            yield before.ravel(), (before | 1 << vertices).ravel(), self._within.take(index, axis=1).ravel()

    def _dag(self, before: int, middle: dict[int, int]) -> Dag:
        """The cheapest DAG that places `before`, then the vertex in `middle` with its parents, and then the rest."""
        parents, within = dict(middle), self._within.item
        placed = before | mask_of(middle)
        while before:
            steps = ((self.first.item(before ^ 1 << v) + within(v, squeezed(before, v)), -v) for v in members(before))
            before ^= 1 << (last := -min(steps)[1])
            parents[last] = self._parents_within(last, before)
        while later := members(self.everything ^ placed):
            vertex = min((self._rest.item(placed | 1 << v) + within(v, squeezed(placed, v)), v) for v in later)[1]
            parents[vertex] = self._parents_within(vertex, placed)
            placed |= 1 << vertex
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
