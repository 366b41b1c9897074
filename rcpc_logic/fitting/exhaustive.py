"""The cheapest of all DAGs that meet a condition.

A DAG is an order in which each variable takes its parents from those before it. So the programme over orders finds it,
once each variable has its cheapest parents within each set. `search/orders.py` has the programme. Run forwards and
backwards, it gives the least cost of all that comes before a variable and after it, and between the two that variable
can be held to any condition. The loops are compiled, in `subsets.py`.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cache, cached_property, partial

import numpy as np

from rcpc_logic.fitting import subsets
from rcpc_logic.fitting.arranging import patched
from rcpc_logic.fitting.conditions import NO_RIVAL, Condition, Rival
from rcpc_logic.model.bits import mask_of, members
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.graphs import Dag
from rcpc_logic.model.knowledge import KnownArrows
from rcpc_logic.model.memo import remembering
from rcpc_logic.oracles.arrays import Floats
from rcpc_logic.search.orders import squeezed, widened


class Exhaustive:
    exhaustive = True

    def __init__(self, families: Callable[[int], Floats], known: KnownArrows) -> None:
        """`families` gives what a vertex costs with each set of parents, in an array that may be overwritten."""
        self._families, self.known, self.size = families, known, len(known.required)
        self.everything = (1 << self.size) - 1
        self._within = np.empty((self.size, 1 << self.size - 1))
        """The least cost of each vertex with parents from within each set."""
        for vertex in range(self.size):
            checkpoint("orders", vertex, self.size)
            self._fill(vertex, known)
        self.first, self._rest = np.full((2, 1 << self.size), math.inf)
        """The least cost of each set, placed first; and of the vertices outside it, placed after it."""
        subsets.place_first(self._within, self.first)
        subsets.place_first(self._within[:, ::-1], self._rest[::-1])  # backwards, each set stands for its complement
        bounds = np.empty(max(1, len(self.first) // subsets.BLOCK))
        subsets.bound_blocks(self.first, self._rest, bounds)
        self.cost = self.first.item(-1)
        self._least_without = cache(partial(subsets.least_without, self._within, self.first, self._rest, bounds))
        self.with_parents = remembering(self._with_parents, 2)
        self._with_pairs = remembering(self._least_with_pairs)

    @cached_property
    def best(self) -> Dag:
        return self._dag(self.everything, 0, 0)

    def family_costs(self, vertex: int, known: KnownArrows | None = None) -> Floats:
        """What the vertex costs with each set of parents. Sets that the knowledge rules out cost infinitely much."""
        costs = self._families(vertex)
        for value, masks in enumerate(self.known if known is None else known):
            for bit in members(squeezed(masks[vertex], vertex)) if masks[vertex] else ():
                costs.reshape(-1, 2, 1 << bit)[:, value] = math.inf
        return costs

    def cheapest(self, condition: Condition, enough: float = math.inf) -> Rival:
        if condition.met_by(self.best):
            return Rival(0.0, lambda: self.best)
        if condition.no_paths:  # some order of a DAG has a vertex first just when the other is not its ancestor
            cause, effect = condition.no_paths[0]
            return self._without(effect, cause, False)
        if condition.absent:
            tail, head = condition.absent[0]
            head_first = self._without(tail, head, True) if condition.absent[1:] else self._without(head, tail, False)
            return min(self._without(head, tail, True), head_first, key=lambda rival: rival.excess)
        heads = {head for _, head in condition.present}
        parts = [self._having(head, mask_of(t for t, h in condition.present if h == head)) for head in sorted(heads)]
        dearest = max(parts, key=lambda rival: rival.excess)
        if dearest.excess == math.inf or dearest.excess > enough:
            return dearest if len(parts) == 1 else NO_RIVAL
        return (
            dearest if len(parts) == 1 or condition.met_by(dearest.dag) else self.under(condition.added_to(self.known))
        )

    def under(self, known: KnownArrows) -> Rival:
        """Other knowledge mostly changes the costs of a few vertices, so theirs are swapped in for the while."""
        changed = [v for v in range(self.size) if any(a[v] != b[v] for a, b in zip(known, self.known, strict=True))]
        own, first, dag = self._within[changed], np.full(1 << self.size, math.inf), np.empty(self.size, np.int64)
        try:
            for vertex in changed:
                checkpoint()
                self._fill(vertex, known)
            subsets.place_first(self._within, first)
            if first[-1] == math.inf:
                return NO_RIVAL
            subsets.trace(self._within, first, self._rest, self.everything, 0, 0, dag)
        finally:
            self._within[changed] = own
        return Rival(first.item(-1) - self.cost, lambda: tuple(dag.tolist()))

    def _fill(self, vertex: int, known: KnownArrows) -> None:
        self._within[vertex] = self.family_costs(vertex, known)
        subsets.spread_minima(self._within[vertex])

    def _without(self, vertex: int, other: int, earlier: bool) -> Rival:
        """The other is no parent of the vertex, and comes `earlier` than it, or else later."""
        checkpoint()
        cost, allowed = self._least_without(vertex, other, int(earlier))
        return Rival(cost - self.cost, lambda: self._dag(allowed | earlier << other, vertex, allowed))

    def _having(self, vertex: int, parents: int) -> Rival:
        def least() -> tuple[float, int]:
            return _least_superset(self.with_parents(vertex), vertex, parents)

        def dag() -> Dag:
            chosen = least()[1]
            before = _least_superset(self._around(vertex)[::-1], vertex, chosen)[1]
            return patched(self._dag(before, vertex, chosen), {vertex: chosen})

        if parents.bit_count() > 2:
            return Rival(least()[0] - self.cost, dag)
        bits = members(squeezed(parents, vertex))
        return Rival(self._with_pairs(vertex).item(bits[0], bits[-1]) - self.cost, dag)

    def _least_with_pairs(self, vertex: int) -> Floats:
        """The least cost of a DAG with each two among the vertex's parents. That is all that most claims ask."""
        by_complement, bits = self.with_parents(vertex)[::-1].copy(), 1 << np.arange(self.size - 1)
        subsets.spread_minima(by_complement)
        return by_complement[::-1][bits[:, None] | bits]

    def _around(self, vertex: int) -> Floats:
        """The least that all other vertices cost, when just each set comes after this one."""
        costs = np.empty(1 << self.size - 1)
        subsets.around(self.first, self._rest, vertex, costs)
        return costs

    def _with_parents(self, vertex: int) -> Floats:
        """The least cost of a DAG in which the vertex has just each set of parents."""
        checkpoint("margins")
        others, costs = self._around(vertex), self.family_costs(vertex)
        subsets.spread_minima(others)
        return np.add(costs, others[::-1], out=costs)

    def _dag(self, before: int, vertex: int, allowed: int) -> Dag:
        dag = np.empty(self.size, np.int64)
        subsets.trace(self._within, self.first, self._rest, before, vertex, allowed, dag)
        return tuple(dag.tolist())


def _least_superset(costs: Floats, vertex: int, required: int) -> tuple[float, int]:
    bits = members(squeezed(required, vertex))
    for bit in reversed(bits):
        costs = costs.reshape(-1, 2, 1 << bit)[:, 1]
    index = at = int(costs.argmin())
    for bit in bits:
        index = widened(index, bit) | 1 << bit
    return costs.item(at), widened(index, vertex)
