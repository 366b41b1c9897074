"""The fewest edges that each order of the variables needs.

In a Markov DAG, v has u as a parent if it depends on u given all else that comes before v.
"""

from __future__ import annotations

import math

import numpy as np

from rcpc_logic.model.bits import members
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.graphs import Dag
from rcpc_logic.model.knowledge import KnownArrows
from rcpc_logic.oracles.arrays import DEPENDENT, Answers
from rcpc_logic.search.orders import least_costs, squeezed, widened


class SparsestOrders:
    """For each vertex and each set that may come before it, `needed` has its parents, and `costs` their number.

    `first` has the fewest edges among each set, placed first.
    """

    def __init__(self, answers: Answers, known: KnownArrows) -> None:
        size, self.known = len(answers), known
        self.size, self.everything = size, (1 << size) - 1
        required, forbidden = (np.array(masks, np.uint16)[:, None] for masks in known)
        needed = required.repeat(1 << size, axis=1)
        for other in range(size):
            dependent = (answers[:, :, other] == DEPENDENT) * np.uint16(1 << other)
            needed.reshape(size, -1, 2, 1 << other)[:, :, 1] |= dependent.reshape(size, -1, 2, 1 << other)[:, :, 0]
        sets = widened(np.arange(1 << size - 1), np.arange(size)[:, None])
        self.needed = np.take_along_axis(needed, sets, axis=1)
        allowed = self.needed & (forbidden | ~sets) == 0
        self.costs = np.where(allowed, np.bitwise_count(self.needed).astype(float), math.inf)
        self.first: list[float] = least_costs(self.costs).tolist()

    @property
    def fewest(self) -> int:
        return int(self.first[-1])

    def cheapest(self) -> list[Dag]:
        """Two DAGs in a cheapest order: with just the edges needed, and with all that are allowed."""
        if self.first[-1] == math.inf:
            return []
        sparse, dense, placed = [0] * self.size, [0] * self.size, self.everything
        while placed:
            last = max(v for v in members(placed) if self._with_last(placed, v) == self.first[placed])
            placed ^= 1 << last
            sparse[last] = self.needed.item(last, squeezed(placed, last))
            dense[last] = placed & ~self.known.forbidden[last]
        return [tuple(sparse), tuple(dense)]

    def too_costly(self, most: int) -> list[int]:
        """For each vertex, the parents that it has in no Markov DAG of at most so many edges.

        Take such orders apart from the end. `spare` has the sets that start one, with the edges that it has to spare.
        """
        barred, spare = [self.everything] * self.size, {self.everything: most - self.first[-1]}
        while spare:
            checkpoint()
            longer, spare = spare, {}
            for placed, edges in longer.items():
                for last in members(placed):
                    if (left := edges + self.first[placed] - self._with_last(placed, last)) >= 0:
                        before = placed ^ 1 << last
                        barred[last] &= ~(before if left else self.needed.item(last, squeezed(before, last)))
                        spare[before] = max(left, spare.get(before, 0))
        return barred

    def _with_last(self, placed: int, last: int) -> float:
        """The fewest edges of a set that is placed first, and ends with this vertex."""
        return self.first[placed ^ 1 << last] + self.costs.item(last, squeezed(placed, last))
