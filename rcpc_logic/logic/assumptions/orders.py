"""The fewest edges that each order of the variables needs, by dynamic programming over their subsets.

In a Markov DAG, v has u as a parent if it depends on u given all else that comes before v.
"""

from __future__ import annotations

import numpy as np

from rcpc_logic.model.graphs import Dag
from rcpc_logic.model.knowledge import KnownArrows
from rcpc_logic.oracles.arrays import DEPENDENT, Answers
from rcpc_logic.search.orders import CheapestOrders, squeezed, widened


class Orders:
    """`needed` has the parents that each vertex needs when each of its `sets` comes before it."""

    def __init__(self, answers: Answers, known: KnownArrows) -> None:
        size, self.known = len(answers), known
        vertices = np.arange(size)[:, None]
        self.sets = sets = widened(np.arange(1 << (size - 1)), vertices)
        required, forbidden = (np.array(masks)[:, None] for masks in known)
        self.needed = required + sets * 0
        for other in range(size):
            self.needed |= (answers[vertices, sets & ~(1 << other), other] == DEPENDENT) * (sets & 1 << other)
        allowed = self.needed & (forbidden | ~sets) == 0
        self.orders = CheapestOrders(np.where(allowed, np.bitwise_count(self.needed).astype(float), np.inf))

    @property
    def fewest(self) -> int:
        return int(self.orders.least)

    def cheapest(self) -> list[Dag]:
        """Two DAGs in a cheapest order: with just the edges needed, and with all that are allowed."""
        if self.orders.least == np.inf:
            return []
        placed = sorted(self.orders.following(0))
        sparse = (int(self.needed[vertex, squeezed(before, vertex)]) for vertex, before in placed)
        return [tuple(sparse), tuple(before & ~self.known.forbidden[vertex] for vertex, before in placed)]

    def too_costly(self, most: int) -> list[int]:
        """For each vertex, the parents that it has in no Markov DAG of at most so many edges."""
        total = self.orders.costs + [self.orders.around(vertex) for vertex in range(self.orders.size)]
        usable = np.where(total < most, self.sets, np.where(total == most, self.needed, 0))
        return (np.bitwise_or.reduce(usable, axis=1) ^ (1 << self.orders.size) - 1).tolist()
