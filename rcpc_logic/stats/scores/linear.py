"""The linear Gaussian model. A categorical variable is a block of indicators (Andrews, Ramsey and Cooper 2019)."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from rcpc_logic.model.bits import members
from rcpc_logic.model.constants import LINEAR_WINDOW, MISSING_RIDGE
from rcpc_logic.model.fit import Costing
from rcpc_logic.oracles.arrays import Bools, Floats, Ints
from rcpc_logic.stats.gaussian import correlation_of
from rcpc_logic.stats.likelihood import expected_covariance
from rcpc_logic.stats.regression import given_each_subset
from rcpc_logic.stats.scores.base import Model
from rcpc_logic.stats.scores.features import standardised

LEAST_VARIANCE = 1e-12
"""A floor under the share of variance that parents leave, which rounding could make negative."""
_SET_TOGETHER_NOISE = 1e-6  # on each variance: in one variable's rows, two others may have been set to equal values
_MOST_CELLS = 1 << 25  # in the stack of residual matrices: 256 MB


def estimated_correlation(features: Floats) -> Floats:
    centred, holes = standardised(features), np.isnan(features)
    ridge = MISSING_RIDGE * (len(features) / features.shape[1]) ** 2
    return correlation_of(expected_covariance(centred, holes, ridge)[0] if holes.any() else centred @ centred.T)


class LinearModel(Model):
    """Each variable has `widths` adjacent columns of `correlation`, which `cases` rows gave. Only some are `ordered`.

    `features` has those columns as lines, unless only a covariance matrix was given.
    """

    window = LINEAR_WINDOW
    in_rows: Bools | bool = True
    """The rows of `features` that count."""

    def __init__(
        self,
        correlation: Floats,
        widths: Sequence[int],
        ordered: Bools,
        costing: Costing,
        cases: int,
        features: Floats | None = None,
    ) -> None:
        super().__init__(len(widths), costing)
        self.correlation, self.ordered, self.cases, self.features = correlation, ordered, cases, features
        self.widths = np.array(widths)
        starts = np.cumsum(self.widths) - self.widths
        self.blocks = [np.arange(start, start + width) for start, width in zip(starts, widths, strict=True)]
        self._diagonal = correlation.diagonal().copy()
        self._one_column_each = len(correlation) == self.size
        self._alike = [
            (vertices := np.flatnonzero(self.widths == width), starts[vertices, None] + np.arange(width))
            for width in set(widths)
        ]
        # The misfit counts from the empty DAG, in which a variable's own indicators are still correlated.
        self.alone = np.array([np.linalg.slogdet(correlation[block[:, None], block])[1] for block in self.blocks])

    def on_rows(self, rows: Bools, costing: Costing) -> LinearModel:
        assert self.features is not None
        if self._moments is None:
            correlation = estimated_correlation(self.features.compress(rows, 1))
        else:
            correlation = self._correlation_without(~rows, *self._moments)
        np.fill_diagonal(correlation, self._diagonal + _SET_TOGETHER_NOISE)
        model = LinearModel(correlation, self.widths.tolist(), self.ordered, costing, round(self.cases * rows.mean()))
        model.features, model.in_rows = self.features, rows
        return model

    @cached_property
    def _moments(self) -> tuple[Floats, Floats] | None:
        """The standardised features and their sums of products, if no cell is missing."""
        assert self.features is not None
        return None if np.isnan(self.features).any() else ((lines := standardised(self.features)), lines @ lines.T)

    @staticmethod
    def _correlation_without(rows: Bools, lines: Floats, products: Floats) -> Floats:
        """An experiment has few of the rows, so it is quicker to take them out than to add up the rest."""
        dropped = lines.compress(rows, 1)
        sums = dropped.sum(axis=1)
        covariance = products - dropped @ dropped.T - np.outer(sums, sums / np.count_nonzero(~rows))
        constant = np.flatnonzero(covariance.diagonal() < LEAST_VARIANCE * len(rows))
        covariance[constant, constant] = 0
        return correlation_of(covariance)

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
            return self.costing.rows * (np.log(np.maximum(left, LEAST_VARIANCE)) - self.alone)
        logs = np.empty(self.size)
        for vertices, blocks in self._alike:
            explained = np.einsum("gva,gvb->vab", slopes[:, blocks], rows[:, blocks])
            logs[vertices] = np.linalg.slogdet(self.correlation[blocks[:, :, None], blocks[:, None]] - explained)[1]
        for vertex, end in zip(given, np.cumsum(self.widths[given]), strict=True):
            block = slice(end - self.widths[vertex], end)
            logs[vertex] = -np.linalg.slogdet(precision[block, block])[1]
        return self.costing.rows * (logs - self.alone)

    def parameters_given(self, given: Ints) -> Floats:
        widths = self.widths.take(given)
        parameters = self.widths * float(sum(widths.tolist()))
        parameters[given] -= widths * widths
        return parameters

    def _has_every_set(self, vertices: Sequence[int]) -> bool:
        left = np.cumsum(np.sort(self.widths[vertices]))[::-1].tolist()
        has_spare_rows = self.cases > 2 * left[0]  # without them, large families would fit noise
        return has_spare_rows and all(columns**2 << taken <= _MOST_CELLS for taken, columns in enumerate(left))

    def set_misfits(self, vertices: Sequence[int], given: Sequence[int]) -> Floats:
        widest_first = np.argsort(-self.widths.take(vertices), kind="stable")  # while the subsets are still few
        swept = np.take(vertices, widest_first)
        logs = given_each_subset(self._left_by(given, self.columns(swept)), self.widths[swept].tolist())[1]
        for bit, vertex in enumerate(swept):
            logs.reshape(-1, 2, 1 << bit)[:, 1] -= self.alone[vertex]
        by_vertex = logs.reshape((2,) * len(swept), order="F").transpose(np.argsort(widest_first))
        return self.costing.rows * by_vertex.ravel(order="F")

    def set_parameters(self, vertices: Sequence[int], given: Sequence[int]) -> Floats:
        parameters, columns = np.zeros(1), np.full(1, sum(self.widths[vertex] for vertex in given))
        for width in self.widths.take(vertices):
            parameters = np.concatenate([parameters, parameters + columns * width])
            columns = np.concatenate([columns, columns + width])
        return parameters

    def slope_sign(self, tail: int, head: int, given: int) -> int | None:
        if not (self.ordered[tail] and self.ordered[head]):
            return None
        return 1 if self._left_by(members(given), self.columns([tail, head]))[0, 1] > 0 else -1

    def _left_by(self, given: Sequence[int], columns: Ints) -> Floats:
        """The covariance of these columns once the `given` variables are regressed out."""
        covariance = self.correlation[columns[:, None], columns]
        if not given:
            return covariance
        rows = self.correlation[held := self.columns(given)]
        return covariance - rows[:, columns].T @ np.linalg.solve(rows[:, held], rows[:, columns])
