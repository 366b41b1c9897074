"""The cheapest orders of some variables, by dynamic programming over their subsets (Silander and Myllymäki 2006).

What a variable costs depends only on the set of those before it. So the least cost of placing a set first follows from
that of the sets with one variable fewer. `fitting/subsets.py` compiles the loop for data. Exact inputs, which must not
load a compiler, run it as it stands.

An array for one vertex is indexed by sets of the other vertices: masks with that vertex's bit squeezed out.
"""

from __future__ import annotations

import math
from typing import Any, TypeVar

import numpy as np

from rcpc_logic.model.clock import checkpoint
from rcpc_logic.oracles.arrays import Floats, Ints

Index = TypeVar("Index", int, Ints)


def squeezed(sets: int, vertex: int) -> int:
    return sets & ((1 << vertex) - 1) | sets >> (vertex + 1) << vertex


def widened(index: Index, vertex: Index) -> Index:
    return index + (index >> vertex << vertex)


def least_costs(costs: Floats) -> Floats:
    """Of each set, placed first, without a compiler. `costs` has, for each vertex, what it costs after each set."""
    checkpoint("orders")
    first = np.full(1 << len(costs), math.inf)
    place_first([row.data for row in costs], first.data)  # Python reads a memoryview sooner than an array
    return first


def place_first(costs: Any, first: Any) -> None:
    """Fill `first`, which comes in as infinite.

    Once the sets below `start` are known, the block before it extends to the block after it by one vertex.
    """
    first[0] = 0
    for start in range(1, len(first)):
        vertex = 0
        while not start >> vertex & 1:
            vertex += 1
        before, after = first[start - (1 << vertex) :], first[start:]
        steps = costs[vertex][start >> vertex + 1 << vertex :]
        for index in range(1 << vertex):
            cost, least = before[index] + steps[index], after[index]
            after[index] = cost if cost < least else least  # unlike min, this compiles to one instruction
