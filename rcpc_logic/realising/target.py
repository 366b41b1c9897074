"""The table to be realised, and the DAGs over which any distribution with that table factorises."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import count
from random import Random

import numpy as np

from rcpc_logic.model.bits import members
from rcpc_logic.model.facts import Statement
from rcpc_logic.oracles.arrays import Floats
from rcpc_logic.oracles.base import Oracle
from rcpc_logic.search.orders import least_costs, widened

_SLACKS = (0, 0, 1, 2, 100)  # arrows that an order may waste at a step; sparse orders work most often, but not always


class Target:
    """A complete table that is a semigraphoid. `order` is that of its own DAG if it has one, and else a sparsest."""

    def __init__(self, oracle: Oracle, rng: Random) -> None:
        self.names, self.size, self.answers, self.rng = oracle.names, oracle.size, oracle.answers, rng
        self.independences, self.dependences = (sorted(oracle.table.known(holds)) for holds in (True, False))
        self.boundary = cache(self._find_boundary)
        self.order: Sequence[int] = getattr(oracle, "order", None) or self._draw_order(0)

    def orders(self) -> Iterator[Sequence[int]]:
        """`order`, and then random ones without end."""
        yield self.order
        for attempt in count():
            yield self._draw_order(_SLACKS[attempt % len(_SLACKS)])

    def families(self, order: Sequence[int]) -> Iterator[tuple[int, list[int], int]]:
        """Each vertex, its parents in the order's minimal DAG, and the set of it and all before it."""
        placed = 0
        for vertex in order:
            yield vertex, members(self.boundary(vertex, placed)), placed | 1 << vertex
            placed |= 1 << vertex

    def _find_boundary(self, vertex: int, among: int) -> int:
        """A minimal subset of `among` given which the vertex is independent of the rest."""
        for other in members(among):
            if self.answers[vertex, among ^ 1 << other, other]:
                among ^= 1 << other
        return among

    @cached_property
    def _fewest_arrows(self) -> Floats:
        """Among each set of vertices, in any order of them."""
        sets = range(1 << self.size - 1)
        costs = [[self.boundary(v, widened(index, v)).bit_count() for index in sets] for v in range(self.size)]
        return least_costs(np.array(costs, float))

    def _arrows_if_last(self, vertex: int, placed: int) -> int:
        before = placed ^ 1 << vertex
        return self.boundary(vertex, before).bit_count() + int(self._fewest_arrows[before])

    def _draw_order(self, slack: int) -> list[int]:
        order: list[int] = []
        left = (1 << self.size) - 1
        while left:
            allowed = self._fewest_arrows[left] + slack
            order.insert(0, self.rng.choice([v for v in members(left) if self._arrows_if_last(v, left) <= allowed]))
            left ^= 1 << order[0]
        return order


def completed_by(vertex: int, placed: int, statements: Sequence[Statement]) -> list[int]:
    """The positions of the statements that name this vertex, and none outside `placed`."""
    x, y, given = np.array(statements, np.intp).reshape(-1, 3).T
    named = 1 << x | 1 << y | given
    return list(np.flatnonzero((named >> vertex & 1 == 1) & (named & ~placed == 0)).tolist())
