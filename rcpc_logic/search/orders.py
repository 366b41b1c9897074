"""The cheapest orders of some variables, by dynamic programming over their subsets (Silander and Myllymäki 2006).

What a variable costs depends only on the set of those before it. One pass gives the least cost of placing each set
first, and another that of placing the rest after it. Between the two, one variable can be held to any condition.

An array for one vertex is indexed by sets of the other vertices: masks with that vertex's bit squeezed out.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cached_property
from typing import TypeVar

import numpy as np

from rcpc_logic.model.bits import members
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.oracles.arrays import Floats, Ints

Sets = TypeVar("Sets", int, Ints)


def squeezed(sets: int, vertex: int) -> int:
    return sets & ((1 << vertex) - 1) | sets >> (vertex + 1) << vertex


def widened(index: Sets, vertex: Sets) -> Sets:
    return index + (index >> vertex << vertex)


class CheapestOrders:
    """`costs` has, for each vertex, what it costs when just each set of the others comes before it."""

    def __init__(self, costs: Floats) -> None:
        self.costs, self.size = costs, len(costs)
        self.first = np.full(1 << self.size, math.inf)
        """The least cost of each set, placed first."""
        self.first[0] = 0
        for before, after, step in self._steps(range(self.size)):
            np.minimum.at(self.first, after, self.first[before] + step)
        self.least = float(self.first[-1])

    @cached_property
    def rest(self) -> Floats:
        """The least cost of the vertices outside each set, placed after it."""
        rest = np.full(1 << self.size, math.inf)
        rest[-1] = 0
        for before, after, step in self._steps(range(self.size)[::-1]):
            np.minimum.at(rest, before, rest[after] + step)
        return rest

    def around(self, vertex: int) -> Floats:
        """The least that all other vertices cost, when just each set comes before this one."""
        shape = (-1, 2, 1 << vertex)
        return (self.first.reshape(shape)[:, 0] + self.rest.reshape(shape)[:, 1]).ravel()

    def following(self, placed: int) -> Iterator[tuple[int, int]]:
        """Each vertex outside the set, with those before it, in a cheapest order that places the set first."""
        cost = self.costs.item
        while later := members(((1 << self.size) - 1) ^ placed):
            vertex = min((self.rest.item(placed | 1 << v) + cost(v, squeezed(placed, v)), v) for v in later)[1]
            yield vertex, placed
            placed |= 1 << vertex

    def _steps(self, lengths: range) -> Iterator[tuple[Ints, Ints, Floats]]:
        """For sets of each length: each set, the set with one vertex more, and what that vertex costs after it."""
        counts = np.bitwise_count(np.arange(1 << (self.size - 1)))
        vertices = np.arange(self.size)[:, None]
        for done, length in enumerate(lengths):
            checkpoint("orders", done, self.size)
            index = np.flatnonzero(counts == length)
            before = widened(index, vertices)
            yield before.ravel(), (before | 1 << vertices).ravel(), self.costs.take(index, axis=1).ravel()
