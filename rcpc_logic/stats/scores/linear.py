"""The linear Gaussian model. A categorical variable is a block of indicators (Andrews, Ramsey and Cooper 2019)."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from rcpc_logic.model.bits import members
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.constants import LINEAR_WINDOW, MISSING_RIDGE
from rcpc_logic.model.fit import Costing
from rcpc_logic.oracles.arrays import Bools, Floats, Ints
from rcpc_logic.stats.gaussian import correlation_of
from rcpc_logic.stats.likelihood import expected_covariance
from rcpc_logic.stats.scores import loops
from rcpc_logic.stats.scores.base import Model
from rcpc_logic.stats.scores.features import standardised

_SET_TOGETHER_NOISE = 1e-6  # on each variance: in one variable's rows, two others may have been set to equal values
_MOST_CELLS = 1 << 25  # of residual matrices to update for each variable, which takes up to a second
_SETS_A_CALL = 1 << 14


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
        self.ordered, self.cases, self.features = ordered, cases, features
        self.widths = np.array(widths)
        self.starts = np.cumsum([0, *widths])
        self.blocks = [np.arange(start, end) for start, end in pairwise(self.starts)]
        self._diagonal, self.widest = correlation.diagonal().copy(), max(widths)
        self.with_diagonals = loops.with_diagonals(correlation, self.widest)
        self.correlation = self.with_diagonals[: len(correlation)]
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
    def full_lines(self) -> Floats | None:
        """The standardised features, if no cell is missing."""
        return None if self.features is None or np.isnan(self.features).any() else standardised(self.features)

    @cached_property
    def _moments(self) -> tuple[Floats, Floats] | None:
        return None if (lines := self.full_lines) is None else (lines, lines @ lines.T)

    @staticmethod
    def _correlation_without(rows: Bools, lines: Floats, products: Floats) -> Floats:
        """An experiment has few of the rows, so it is quicker to take them out than to add up the rest."""
        dropped = lines.compress(rows, 1)
        sums = dropped.sum(axis=1)
        covariance = products - dropped @ dropped.T - np.outer(sums, sums / np.count_nonzero(~rows))
        constant = np.flatnonzero(covariance.diagonal() < loops.LEAST_VARIANCE * len(rows))
        covariance[constant, constant] = 0
        return correlation_of(covariance)

    def columns(self, vertices: Sequence[int] | Ints) -> Ints:
        return np.concatenate([self.blocks[vertex] for vertex in vertices])

    def misfits_given(self, given: Ints) -> Floats:
        columns, left = self.columns(given), np.empty(self.size)
        work, block = np.empty((self.widest + len(columns), len(self.correlation))), np.empty((self.widest,) * 2)
        loops.variances_given(self.with_diagonals, self.starts, columns, work, block, left)
        left[given] = 1 / left[given]
        return self.costing.rows * (self.widths * np.log(left) - self.alone)

    def parameters_given(self, given: Ints) -> Floats:
        widths = self.widths.take(given)
        parameters = self.widths * float(sum(widths.tolist()))
        parameters[given] -= widths * widths
        return parameters

    def _has_every_set(self, vertices: Sequence[int]) -> bool:
        left = np.cumsum(np.sort(self.widths[vertices]))[::-1].tolist()
        has_spare_rows = self.cases > 2 * left[0]  # without them, large families would fit noise
        return has_spare_rows and all(columns**2 << taken <= _MOST_CELLS for taken, columns in enumerate(left))

    def _costs_of_sets(self, vertices: Sequence[int], given: int) -> Floats:
        widths = self.widths.item
        bits = sorted(range(len(vertices)), key=lambda bit: widths(vertices[bit]))  # the first is swept most often
        chosen = [*(vertices[bit] for bit in bits), *members(given)]
        columns, costs = sum(map(widths, chosen)), np.empty(1 << len(vertices))
        stack, carried = np.empty((len(bits) + 2, columns, columns)), np.zeros((4, columns + 2), np.int64)
        model = self.correlation, self.starts, self.alone, float(self.costing.rows), float(self.costing.parameter_price)
        for start in range(0, len(costs), _SETS_A_CALL):
            checkpoint()
            numbers = start, min(start + _SETS_A_CALL, len(costs))
            loops.cost_sets(model, np.array(chosen), np.array(bits), stack, carried, numbers, costs)
        return costs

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
