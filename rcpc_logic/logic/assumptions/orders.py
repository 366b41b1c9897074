"""The fewest edges that each order of the variables needs, by dynamic programming over their subsets.

In a Markov DAG, v has u as a parent if it depends on u given all else that comes before v.
"""

from __future__ import annotations

import numpy as np

from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.graphs import Dag
from rcpc_logic.model.knowledge import KnownArrows
from rcpc_logic.oracles.arrays import DEPENDENT, Answers

_IMPOSSIBLE = 1000  # more edges than any DAG of a tabulated oracle has


class Orders:
    """`needed[v, s]` has the parents that v needs when the set s comes before it, and `cost[v, s]` counts them."""

    def __init__(self, answers: Answers, known: KnownArrows) -> None:
        size, self.known = len(answers), known
        self.bits = bits = (1 << np.arange(size))[:, None]
        self.sets = sets = np.arange(1 << size)
        required, forbidden = (np.array(masks)[:, None] for masks in known)
        self.needed = required + sets * 0
        for other in range(size):
            self.needed |= (answers[:, sets & ~(1 << other), other] == DEPENDENT) * (sets & 1 << other)
        allowed = (self.needed & (forbidden | ~sets) | sets & bits) == 0
        self.cost = np.where(allowed, np.bitwise_count(self.needed).astype(int), _IMPOSSIBLE)
        layers = [np.flatnonzero(np.bitwise_count(sets) == length) for length in range(size + 1)]
        self.so_far, self.to_come = np.zeros((2, len(sets)), int)
        for layer, late_layer in zip(layers[1:], layers[-2::-1], strict=True):
            checkpoint()
            earlier = layer ^ bits
            self.so_far[layer] = (self.so_far[earlier] + np.take_along_axis(self.cost, earlier, axis=1)).min(axis=0)
            self.to_come[late_layer] = (self.cost[:, late_layer] + self.to_come[late_layer | bits]).min(axis=0)
        self.fewest = int(self.so_far[-1])

    def cheapest(self) -> list[Dag]:
        """Two DAGs in a cheapest order: with just the edges needed, and with all that are allowed."""
        if self.fewest >= _IMPOSSIBLE:
            return []
        size, placed = len(self.bits), 0
        sparse, dense = [0] * size, [0] * size
        for _ in range(size):
            vertex = int((self.cost[:, placed] + self.to_come[placed | self.bits[:, 0]]).argmin())
            sparse[vertex], dense[vertex] = int(self.needed[vertex, placed]), placed & ~self.known.forbidden[vertex]
            placed |= 1 << vertex
        return [tuple(sparse), tuple(dense)]

    def too_costly(self, most: int) -> list[int]:
        """For each vertex, the parents that it has in no Markov DAG of at most so many edges."""
        total = self.so_far + self.cost + self.to_come[self.sets | self.bits]
        usable = np.where(total < most, self.sets, np.where(total == most, self.needed, 0))
        return (np.bitwise_or.reduce(usable, axis=1) ^ self.sets[-1]).tolist()
