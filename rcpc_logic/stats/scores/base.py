"""A cost that is a sum over families, and the same for equivalent DAGs.

Each set of variables has a cost: that of a complete DAG on it. A variable with its parents costs what the set of them
all does, less what the parents do. A variable with no parents costs nothing.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rcpc_logic.model.bits import members
from rcpc_logic.model.memo import remembering
from rcpc_logic.oracles.arrays import Floats, Ints
from rcpc_logic.stats.scores.prices import Prices

_CACHED_CELLS = 1 << 24  # 128 MB
_GRID = 2.0**-24  # sums of its multiples are exact, so equivalent DAGs tie whatever the rounding of the machine


class Score:
    """A subclass counts the parameters, and gives the misfit: -2 log likelihood, less that of the empty DAG.

    What is charged for the cells that occur is part of the misfit.
    """

    def __init__(self, size: int, prices: Prices) -> None:
        self.size, self.prices, self.costing = size, prices, prices.costing
        self.costs_given = remembering(self._costs_given, _CACHED_CELLS // size)

    def misfits_given(self, given: Ints) -> Floats:
        """The misfit of each variable when `given`, less that variable, are its parents."""
        raise NotImplementedError

    def parameters_given(self, given: Ints) -> Floats:
        """Likewise, the number of parameters that its parents bring."""
        raise NotImplementedError

    def prices_given(self, given: Ints) -> Floats:
        """Likewise, what those parameters and its edges are charged."""
        prices = self.costing.parameter_price * self.parameters_given(given) + self.costing.edge_price * len(given)
        prices[given] -= self.costing.edge_price
        return prices

    def set_misfits(self) -> Floats:
        """The misfit of every set, by mask."""
        raise NotImplementedError

    def set_parameters(self) -> Floats:
        raise NotImplementedError

    def has_every_set(self) -> bool:
        """Whether there are rows enough for `set_misfits`, and it would take only seconds."""
        raise NotImplementedError

    def sign(self, tail: int, head: int, parents: int) -> int | None:
        """The sign of a parent's effect, where the model has one."""
        return None

    def joint_candidates(self, vertex: int, parents: int, edge_costs: Floats) -> Sequence[int]:
        """Variables that do not pay as one more parent, but might as one of several. The likeliest come first."""
        return ()

    def set_costs(self) -> Floats:
        sizes = np.bitwise_count(np.arange(1 << self.size)).astype(float)
        prices = (
            self.costing.parameter_price * self.set_parameters() + self.costing.edge_price * sizes * (sizes - 1) / 2
        )
        return np.rint((self.set_misfits() + prices) / _GRID) * _GRID

    def edge_costs(self, vertex: int, parents: int) -> Floats:
        """How much more `vertex` costs with each other variable among these parents than without it."""
        return self.costs_given(parents | 1 << vertex) - self.costs_given(parents)

    def evidence(self, vertex: int, given: int) -> tuple[Floats, Floats]:
        """The likelihood-ratio statistic between `vertex` and each variable outside `given`, and its freedom."""
        without, within = np.array(members(given), np.intp), np.array(members(given | 1 << vertex))
        freedom = self.parameters_given(within) - self.parameters_given(without)
        prices = self.costing.parameter_price * freedom + self.costing.edge_price
        return prices - self.edge_costs(vertex, given), freedom

    def _costs_given(self, mask: int) -> Floats:
        if not mask:
            return np.zeros(self.size)
        given = np.array(members(mask))
        return self.misfits_given(given) + self.prices_given(given)
