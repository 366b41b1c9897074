"""The default test for categories and ratings. It compares rows within each state of the conditioning set."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
from scipy.special import erfc

from rcpc_logic.oracles.arrays import Floats, Ints
from rcpc_logic.stats.contingency import Contingency
from rcpc_logic.stats.counting import GUARDED
from rcpc_logic.stats.rare import tempered
from rcpc_logic.stats.table import Column


class TrendOrTable(Contingency):
    """Ordered columns also get Mantel's test of a common trend, and each of the two tests has half of alpha."""

    def __init__(self, columns: Mapping[str, Column], alpha: float) -> None:
        super().__init__(columns, "chi2", alpha, GUARDED)
        by_name = [columns[name] for name in self.names.sorted]
        self._ordered = np.array([column.kind == "ordered" for column in by_name])
        self._has_order = self._ordered | (self.counter.levels == 2)
        self._one_odd_row = np.array([column.odd_cells == 1 for column in by_name])
        self._leap = np.array([_squared_leap(column.counts) for column in by_name])

    def p_of(self, x: Ints, y: Ints, sums: Floats) -> Floats:
        p = super().p_of(x, y, sums)
        ordered = self._has_order[x] & self._has_order[y] & (self._ordered[x] | self._ordered[y])
        if len(at := np.flatnonzero(ordered & (p > 0))):
            p[at] = 2 * np.minimum(p[at], self._trend_p(x[at], y[at], sums[2, at], sums[3, at]))
        # A column that is constant but for one row cannot show more than one coincidence.
        return np.clip(p, (self._one_odd_row[x] | self._one_odd_row[y]) / self.rows, 1)

    def _trend_p(self, x: Ints, y: Ints, covariance: Floats, variance: Floats) -> Floats:
        variance = np.where(variance > 0, variance, np.inf)
        return erfc(np.sqrt(tempered(covariance**2 / variance, self._leap[x] * self._leap[y] / variance) / 2))


def _squared_leap(counts: Ints) -> float:
    """How many ranks a rare value lies from the rest, squared: the fourth cumulant over the second, and at least 1."""
    shares, ranks = counts / counts.sum(), np.arange(len(counts))
    squares = (ranks - shares @ ranks) ** 2
    variance = shares @ squares
    return float(max(1, shares @ squares**2 / variance - 3 * variance)) if variance else 1.0
