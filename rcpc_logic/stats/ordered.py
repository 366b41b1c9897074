"""The default test for categories and ratings. It compares rows within each state of the conditioning set."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
from scipy.special import chdtrc, chdtri

from rcpc_logic.oracles.arrays import Bools, Floats, Ints
from rcpc_logic.stats.contingency import ROUNDING, TINY, Contingency, Margins, chi_square_p, g_squared, pearson
from rcpc_logic.stats.rare import tempered
from rcpc_logic.stats.table import Column


def guarded(table: Margins) -> Floats:
    """Pearson's statistic overstates a coincidence of rare levels, and G-squared a table with few rows in each cell.

    The factor gives Pearson's its degrees of freedom as its exact mean.
    """
    return np.minimum(pearson(table) * (1 - 1 / np.maximum(table.total, 1)), g_squared(table))


class TrendOrTable(Contingency):
    """Ordered columns also get Mantel's test of a common trend, and each of the two tests has half of alpha."""

    terms = 4

    def __init__(self, columns: Mapping[str, Column], alpha: float) -> None:
        super().__init__(columns, "chi2", alpha, guarded)
        by_name = [columns[name] for name in self.names.sorted]
        self._ordered = np.array([column.kind == "ordered" for column in by_name])
        self._has_order = self._ordered | (self.counter.levels == 2)
        self._one_odd_row = np.array([column.odd_cells == 1 for column in by_name])
        self._leap = np.array([_squared_leap(column.counts) for column in by_name])

    def p_values(self, x: Ints, y: Ints, given: Ints) -> Floats:
        statistic, freedom, covariance, variance = self.sums(x, y, given)
        p, trend = chi_square_p(statistic, freedom), chdtrc(1, self._trend(x, y, covariance, variance))
        return np.clip(np.where(self._are_ordered(x, y), 2 * np.minimum(p, trend), p), self._least_p(x, y), 1)

    def sure_answers(self, x: Ints, y: Ints, sums: Floats) -> tuple[Bools, Bools]:
        independent, dependent = self.beside_critical(sums, self.alpha)
        if len(ordered := np.flatnonzero(self._are_ordered(x, y))):
            a, b, (_, _, covariance, variance) = x[ordered], y[ordered], sums[:, ordered].astype(float)
            error = ROUNDING * self.rows * self.counter.levels[a] * self.counter.levels[b]
            least, most = (self._trend(a, b, np.maximum(abs(covariance) + off, 0), variance) for off in (-error, error))
            below, above = self.beside_critical(sums[:, ordered], self.alpha / 2)
            critical = chdtri(1, self.alpha / 2)
            independent[ordered], dependent[ordered] = below & (most < critical), above | (least > critical)
        return independent, dependent & (self._least_p(x, y) < self.alpha)

    def per_stratum(self, counts: Floats) -> Floats:
        """Besides, the covariance of the two ranks in each stratum, and its variance under independence."""
        table = Margins.of(counts)
        terms = np.zeros((self.terms, counts.shape[2]), counts.dtype)
        terms[0], terms[1] = guarded(table), table.freedom
        if counts.shape[:2] == (2, 2):  # neither is ordered
            return terms
        total = np.maximum(table.total, 1)
        x_rank, y_rank = (np.arange(levels, dtype=counts.dtype) for levels in counts.shape[:2])
        products = np.outer(x_rank, y_rank).ravel() @ counts.reshape(-1, counts.shape[2])
        terms[2] = products - (x_rank @ table.rows) * (y_rank @ table.columns) / total
        terms[3] = (
            _squares(x_rank, table.rows) * _squares(y_rank, table.columns) / (total**2 * np.maximum(total - 1, 1))
        )
        return terms

    def _are_ordered(self, x: Ints, y: Ints) -> Bools:
        return self._has_order[x] & self._has_order[y] & (self._ordered[x] | self._ordered[y])

    def _trend(self, x: Ints, y: Ints, covariance: Floats, variance: Floats) -> Floats:
        """A chi-square with one degree of freedom."""
        variance = np.where(variance > 0, variance, np.inf)
        return tempered(covariance**2 / variance, self._leap[x] * self._leap[y] / variance)

    def _least_p(self, x: Ints, y: Ints) -> Floats:
        """A column that is constant but for one row cannot show more than one coincidence."""
        return (self._one_odd_row[x] | self._one_odd_row[y]) / self.rows


def _squares(ranks: Floats, counts: Floats) -> Floats:
    """The rows times the sum of squares about the mean. Summing over pairs of rows leaves nothing to cancel."""
    return np.einsum("is,is->s", counts, (ranks[:, None] - ranks) ** 2 / 2 @ counts)


def _squared_leap(counts: Ints) -> float:
    """How many ranks a rare value lies from the rest, squared: the fourth cumulant over the second, and at least 1."""
    shares, ranks = counts / counts.sum(), np.arange(len(counts))
    squares = (ranks - shares @ ranks) ** 2
    variance = max(shares @ squares, TINY)
    return float(max(1, shares @ squares**2 / variance - 3 * variance))
