"""The linear Gaussian model. A categorical variable is a block of indicators (Andrews, Ramsey and Cooper 2019)."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rcpc_logic.model.bits import members
from rcpc_logic.oracles.arrays import Floats, Ints
from rcpc_logic.stats.regression import given_each_subset
from rcpc_logic.stats.scores.base import Score
from rcpc_logic.stats.scores.prices import Prices

LEAST_VARIANCE = 1e-12
"""A floor under the share of variance that parents leave, which rounding could make negative."""
_MOST_CELLS = 1 << 25  # in the stack of residual matrices: 256 MB


class LinearScore(Score):
    """Each variable has `widths` adjacent columns of `correlation`. Only the `signed` ones have an order.

    `table` has those columns as lines, unless only a covariance matrix was given.
    """

    def __init__(
        self, correlation: Floats, widths: Sequence[int], signed: int, prices: Prices, table: Floats | None = None
    ) -> None:
        super().__init__(len(widths), prices)
        self.correlation, self.signed, self.table = correlation, signed, table
        self.widths = np.array(widths)
        self.has_spare_rows = self.costing.rows > 2 * len(correlation)  # without them, large families would fit noise
        starts = np.cumsum(self.widths) - self.widths
        self.blocks = [np.arange(start, start + width) for start, width in zip(starts, widths, strict=True)]
        self._diagonal = correlation.diagonal().copy()
        self._one_column_each = len(correlation) == self.size
        self._widest_first = np.argsort(-self.widths, kind="stable")
        self._alike = [
            (vertices := np.flatnonzero(self.widths == width), starts[vertices, None] + np.arange(width))
            for width in set(widths)
        ]
        # The misfit counts from the empty DAG, in which a variable's own indicators are still correlated.
        self._alone = np.array([np.linalg.slogdet(correlation[block[:, None], block])[1] for block in self.blocks])

    def columns(self, vertices: Sequence[int] | Ints) -> Ints:
        return np.concatenate([self.blocks[vertex] for vertex in vertices])

    def misfits_given(self, given: Ints) -> Floats:
        columns = given if self._one_column_each else self.columns(given)
        rows = self.correlation.take(columns, 0)
        precision = np.linalg.inv(rows.take(columns, 1))
        slopes = precision @ rows
        if self._one_column_each:
            left = self._diagonal - np.vecdot(slopes.T, rows.T)
            left[given] = 1 / precision.diagonal()
            return self.costing.rows * (np.log(np.maximum(left, LEAST_VARIANCE)) - self._alone)
        logs = np.empty(self.size)
        for vertices, blocks in self._alike:
            explained = np.einsum("gva,gvb->vab", slopes[:, blocks], rows[:, blocks])
            logs[vertices] = np.linalg.slogdet(self.correlation[blocks[:, :, None], blocks[:, None]] - explained)[1]
        for vertex, end in zip(given, np.cumsum(self.widths[given]), strict=True):
            block = slice(end - self.widths[vertex], end)
            logs[vertex] = -np.linalg.slogdet(precision[block, block])[1]
        return self.costing.rows * (logs - self._alone)

    def parameters_given(self, given: Ints) -> Floats:
        widths = self.widths.take(given)
        parameters = self.widths * float(sum(widths.tolist()))
        parameters[given] -= widths * widths
        return parameters

    def prices_given(self, given: Ints) -> Floats:
        if not self._one_column_each:
            return super().prices_given(given)
        prices = np.empty(self.size)
        prices.fill(self.costing.plain_edge_price * len(given))
        prices[given] = self.costing.plain_edge_price * (len(given) - 1)
        return prices

    def has_every_set(self) -> bool:
        left = np.cumsum(np.sort(self.widths))[::-1].tolist()
        return self.has_spare_rows and all(columns**2 << taken <= _MOST_CELLS for taken, columns in enumerate(left))

    def set_misfits(self) -> Floats:
        columns = self.columns(self._widest_first)
        logs = given_each_subset(self.correlation[columns[:, None], columns], self.widths[self._widest_first].tolist())[
            1
        ]
        for bit, vertex in enumerate(self._widest_first):
            logs.reshape(-1, 2, 1 << bit)[:, 1] -= self._alone[vertex]
        by_vertex = logs.reshape((2,) * self.size, order="F").transpose(np.argsort(self._widest_first))
        return self.costing.rows * by_vertex.ravel(order="F")

    def set_parameters(self) -> Floats:
        parameters, columns = np.zeros(1), np.zeros(1)
        for width in self.widths:
            parameters = np.concatenate([parameters, parameters + columns * width])
            columns = np.concatenate([columns, columns + width])
        return parameters

    def sign(self, tail: int, head: int, parents: int) -> int | None:
        if not self.signed >> tail & self.signed >> head & 1:
            return None
        columns = self.columns([tail, *members(parents & ~(1 << tail))])
        rows = self.correlation[columns]
        return 1 if np.linalg.solve(rows[:, columns], rows[:, self.blocks[head][0]])[0] > 0 else -1
