"""The compiled loops of the exhaustive search. An array for one vertex is indexed by sets with its bit squeezed out."""

from __future__ import annotations

import math

import numpy as np

from rcpc_logic.model.compiled import in_place, inner
from rcpc_logic.oracles.arrays import Floats, Ints
from rcpc_logic.search import orders

BLOCK = 32  # sets with one lower bound between them
_U = np.uint64  # an unsigned index needs no test for counting from the end, so a loop over it can be vectorised


place_first, _squeezed = in_place(orders.place_first), inner(orders.squeezed)


@inner
def _less(a: float, b: float) -> float:
    return a if a < b else b  # unlike min, this is one instruction


@in_place
def spread_minima(costs: Floats) -> None:
    """Give each set the least value of its subsets. Each block is finished while it is in the processor's cache."""
    size = len(costs)
    for index in range(size if size < 8 else 0):
        for subset in range(index):
            costs[index] = _less(costs[index], costs[index & subset])
    for end in range(8, size + 1, 8):
        part = costs[end - 8 :]
        a, b, c, d, e, f, g, h = part[0], part[1], part[2], part[3], part[4], part[5], part[6], part[7]
        b, d, f, h = _less(a, b), _less(c, d), _less(e, f), _less(g, h)
        c, d, g, h = _less(a, c), _less(b, d), _less(e, g), _less(f, h)
        part[1], part[2], part[3], part[4] = b, c, d, _less(a, e)
        part[5], part[6], part[7] = _less(b, f), _less(c, g), _less(d, h)
        half = 8
        while not end & half:
            lower, upper = costs[end - 2 * half :], costs[end - half :]
            for index in range(half):
                upper[index] = _less(lower[index], upper[index])
            half *= 2


@in_place
def around(first: Floats, rest: Floats, vertex: int, out: Floats) -> None:
    own, last = _U(1 << vertex), _U(len(out) - 1)
    for index in range(_U(len(out))):
        before = index + (index & ~(own - _U(1)))
        out[last - index] = first[before] + rest[before + own]


@in_place
def bound_blocks(first: Floats, rest: Floats, bounds: Floats) -> None:
    """For each block of sets, the least cost of a DAG that places one of them first."""
    for block in range(len(bounds)):
        least, start = math.inf, _U(block * BLOCK)
        for offset in range(_U(min(BLOCK, len(first)))):
            least = _less(first[start + offset] + rest[start + offset], least)
        bounds[block] = least


@in_place
def least_without(
    within: Floats, first: Floats, rest: Floats, bounds: Floats, vertex: int, other: int, placed: int
) -> tuple[float, int]:
    """The least cost where `other` is no parent of the vertex, and the set that its parents then come from.

    `placed` is 1 if the other comes before it. Most blocks of sets are too dear to need a look.
    """
    costs, least, chosen, size = within[vertex], math.inf, 0, min(BLOCK, len(first))
    own, earlier = 1 << vertex, placed << other
    fixed = own | 1 << other
    for block in range(len(bounds)):
        start = block * BLOCK
        if (start ^ earlier) & fixed < BLOCK and bounds[block] < least and bounds[(start | own) // BLOCK] < least:
            free = 0
            while free < size:
                before = start | free | earlier
                total = first[before] + rest[before | own] + costs[_squeezed(before ^ earlier, vertex)]
                if total < least:
                    least, chosen = total, before ^ earlier
                free = (free | fixed & size - 1) + 1 & ~(fixed & size - 1)
    return least, chosen


@in_place
def trace(within: Floats, first: Floats, rest: Floats, before: int, middle: int, allowed: int, dag: Ints) -> None:
    """The cheapest DAG that places `before`, then `middle` with parents from `allowed`, and then the rest.

    If `before` is everything, the next three play no part.
    """
    size, placed = len(dag), before
    while placed:
        least, last = math.inf, 0
        for vertex in range(size):
            if placed >> vertex & 1:
                cost = first[placed ^ 1 << vertex] + within[vertex, _squeezed(placed, vertex)]
                if cost <= least:
                    least, last = cost, vertex
        placed ^= 1 << last
        dag[last] = placed
    if not before >> middle & 1:
        dag[middle], before = allowed, before | 1 << middle
    while before != (1 << size) - 1:
        least, following = math.inf, 0
        for vertex in range(size - 1, -1, -1):
            if not before >> vertex & 1:
                cost = rest[before | 1 << vertex] + within[vertex, _squeezed(before, vertex)]
                if cost <= least:
                    least, following = cost, vertex
        dag[following], before = before, before | 1 << following
    for vertex in range(size):
        least = within[vertex, _squeezed(dag[vertex], vertex)]
        for parent in range(size):
            if within[vertex, _squeezed(dag[vertex] & ~(1 << parent), vertex)] == least:
                dag[vertex] &= ~(1 << parent)
