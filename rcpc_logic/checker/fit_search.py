"""The least cost of any DAG in which a claim fails, or holds. This repeats the exhaustive search, in its own code."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np

from rcpc_logic.model.bits import mask_of, members
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.knowledge import KnownArrows
from rcpc_logic.model.memo import remembering
from rcpc_logic.oracles.arrays import Bools, Floats, Ints

MAX_VARIABLES = 20


class AllDags:
    """Every DAG is an order, in which each variable takes parents from the set before it. Arrays are by such sets."""

    def __init__(self, set_costs: Sequence[Floats], known: KnownArrows) -> None:
        """A vertex's family costs what its whole set does in that vertex's `set_costs`, less what the parents do."""
        self.set_costs, self.known, self.size = set_costs, known, len(known.required)
        self.sets = np.arange(1 << self.size)
        self.within = [_least_over_subsets(self._family(vertex)) for vertex in range(self.size)]
        self.head = np.where(self.sets == 0, 0, math.inf)
        for vertex, before in self._steps(range(self.size)):
            after = before | 1 << vertex
            self.head[after] = np.minimum(self.head[after], self.head[before] + self.within[vertex][before])
        self.least = float(self.head[-1])
        self._by_parents = remembering(self._least_by_parents)

    def failing(self, kind: str, nodes: Sequence[int]) -> float:
        a, b, c = nodes[0], nodes[1], nodes[-1]
        if kind == "arrow":
            return float(self._by_parents(b)[~self._having(a)].min())
        if kind == "edge":
            return min(self._after_without(a, b), self._after_without(b, a))
        if kind == "gap":
            return self.holding("edge", nodes)
        if kind == "collider":
            return min(self.failing("arrow", (a, b)), self.failing("arrow", (c, b)))
        if kind == "noncollider":
            return min(self.failing("edge", (a, b)), self.failing("edge", (b, c)), self.holding("collider", nodes))
        return float((self._others(b) + self.within[b])[~self._having(a)].min())  # b can come before a non-ancestor

    def holding(self, kind: str, nodes: Sequence[int], limit: float = math.inf) -> float:
        """Exact up to `limit`."""
        a, b, c = nodes[0], nodes[1], nodes[-1]
        if kind in ("arrow", "collider"):
            return float(self._by_parents(b)[self._having(*nodes[::2])].min())
        if kind == "edge":
            return min(self.holding("arrow", (a, b)), self.holding("arrow", (b, a)))
        if kind == "gap":
            return self.failing("edge", nodes)
        least = math.inf
        for arrows in (((a, b), (b, c)), ((b, a), (c, b)), ((b, a), (b, c))):
            if least > limit and all(self.holding("arrow", arrow) <= limit for arrow in arrows):
                required = list(self.known.required)
                for tail, head in arrows:
                    required[head] |= 1 << tail
                least = AllDags(self.set_costs, KnownArrows(required, self.known.forbidden)).least
        return least

    def lacking(self, edges: Iterable[Sequence[int]]) -> float:
        forbidden = list(self.known.forbidden)
        for x, y in edges:
            forbidden[x], forbidden[y] = forbidden[x] | 1 << y, forbidden[y] | 1 << x
        return AllDags(self.set_costs, KnownArrows(self.known.required, forbidden)).least

    @cached_property
    def best(self) -> list[int]:
        """A DAG that costs the least, if any agrees with the knowledge."""
        dag, left = [0] * self.size, len(self.sets) - 1
        while left:
            last = min(members(left), key=lambda v: self.head[left ^ 1 << v] + self.within[v][left ^ 1 << v])
            left = dag[last] = left ^ 1 << last
            for other in members(left):
                if self.within[last][dag[last] ^ 1 << other] == self.within[last][left]:
                    dag[last] ^= 1 << other
        return dag

    @cached_property
    def _tail(self) -> Floats:
        tail = np.where(self.sets == self.sets[-1], 0, math.inf)
        for vertex, before in self._steps(range(self.size)[::-1]):
            tail[before] = np.minimum(tail[before], self.within[vertex][before] + tail[before | 1 << vertex])
        return tail

    def _steps(self, lengths: range) -> Iterator[tuple[int, Ints]]:
        for length in lengths:
            checkpoint("orders")
            layer = np.flatnonzero(np.bitwise_count(self.sets) == length)
            yield from ((vertex, layer[layer >> vertex & 1 == 0]) for vertex in range(self.size))

    def _having(self, *vertices: int) -> Bools:
        return self.sets & mask_of(vertices) == mask_of(vertices)

    def _family(self, vertex: int) -> Floats:
        required, forbidden = self.known.required[vertex], self.known.forbidden[vertex] | 1 << vertex
        allowed = (self.sets & required == required) & (self.sets & forbidden == 0)
        of_sets = self.set_costs[vertex]
        costs = of_sets[self.sets | 1 << vertex] - of_sets - of_sets[1 << vertex]
        return np.where(allowed, costs, math.inf)

    def _others(self, vertex: int) -> Floats:
        """What all the other variables cost, when each set comes before this one."""
        checkpoint("margins")
        return np.where(self._having(vertex), math.inf, self.head + self._tail[self.sets | 1 << vertex])

    def _least_by_parents(self, vertex: int) -> Floats:
        """Reversing an array takes the complement of each set, which turns subsets into supersets."""
        return self._family(vertex) + _least_over_subsets(self._others(vertex)[::-1].copy())[::-1]

    def _after_without(self, earlier: int, vertex: int) -> float:
        placed = self._having(earlier)
        return float((self._others(vertex)[placed] + self.within[vertex][~placed]).min())


def _least_over_subsets(values: Floats) -> Floats:
    for bit in range(len(values).bit_length() - 1):
        pairs = values.reshape(-1, 2, 1 << bit)
        pairs[:, 1] = np.minimum(pairs[:, 0], pairs[:, 1])
    return values
