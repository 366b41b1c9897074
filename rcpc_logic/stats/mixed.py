"""Tests of linear relations among continuous and categorical columns together.

A categorical column becomes indicators, as in the degenerate Gaussian model (Andrews, Ramsey and Cooper 2019).
These and the numeric columns are the features. Each test regresses the conditioning set out of both sides, and
looks at the correlations that are left. With one numeric side, that is the usual F test of nested linear models.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.special import fdtrc, fdtri

from rcpc_logic.model.constants import MIN_ROWS
from rcpc_logic.oracles.arrays import Bools, Floats, Ints
from rcpc_logic.oracles.pools import Pools
from rcpc_logic.stats.gaussian import NEGLIGIBLE, correlation_of, covariance_of, fisher_p
from rcpc_logic.stats.likelihood import Estimate
from rcpc_logic.stats.missing import CompleteRows
from rcpc_logic.stats.rare import poisson_ratio, tempered
from rcpc_logic.stats.regression import Blocks, batches, rank, regress_out, regress_rows_out, whiten
from rcpc_logic.stats.sample import Sample
from rcpc_logic.stats.summaries import Summaries
from rcpc_logic.stats.table import Column, count_rows, features_of, row_keys

_NEARLY_EXACT = 0.999  # such a squared correlation gets the full test, which refuses an exact fit
_LEAST_SPARE_ROWS = 50  # with fewer, the bound from the summaries is too weak to help
_WORTH_REMEMBERING = 6  # features of the widest column; with fewer, a test costs little more than looking it up
_MOST_REMEMBERED = 1 << 19  # p-values: about 80 MB
_BATCH_WITH_HOLES = 32  # each of those tests passes over the rows, so it pays to stop early


class Residuals(NamedTuple):
    """Some tests, with the conditioning set regressed out and each side made uncorrelated within itself."""

    cross: Floats
    """Correlations, as [feature of y, feature of x, test]."""
    x_features: Ints
    y_features: Ints
    x_rank: Ints
    y_rank: Ints
    freedom: Ints
    """The rows, less one for the mean and for each feature regressed out."""


class LinearTest(Sample):
    """A subclass needs only `p_of`. Where cells are missing, a test uses the `estimate` or else its complete rows."""

    cheap_batch = 2048

    def __init__(
        self, columns: Mapping[str, Column], test: str, alpha: float, estimate: Estimate | None = None
    ) -> None:
        super().__init__(list(columns), test, alpha, count_rows(columns))
        by_name = [columns[name] for name in self.names.sorted]
        self._numeric = np.array([column.kind != "categorical" for column in by_name])
        self._blocks = Blocks(np.array([column.width for column in by_name]))
        self._estimate, self._complete_rows = estimate, None
        self._known: dict[bytes, float] = {}
        covariance = estimate.covariance if estimate else covariance_of(features := features_of(by_name))
        if not estimate and any(column.has_holes for column in by_name):
            present = np.repeat([~column.missing for column in by_name], self._blocks.widths, axis=0)
            self._complete_rows, self.cheap_batch = CompleteRows(features, present), _BATCH_WITH_HOLES
        self.note_constants(covariance.diagonal()[self._blocks.starts] == 0)
        # Beside `_complete_rows`, these correlations only order the search.
        self._correlation = np.pad(correlation_of(covariance), (0, 1))
        self.summaries = Summaries(self._correlation, self._blocks)

    def p_of(self, residuals: Residuals) -> Floats:
        raise NotImplementedError

    def least_share(self, squared: Floats, x: Ints, y: Ints) -> Floats:
        """How much of their summaries' squared correlation the test's statistic is sure to count."""
        return squared

    def refuse_exact_fit(self, x: int, y: int, given: list[int]) -> None:
        """Indicators may nest. But where one whole column is determined, there is nothing left to test."""
        if not given or (self._numeric[x] and self._numeric[y]):
            raise self.determined([x, y, *given])

    def accepts(self, x: Ints, y: Ints, given: Ints, alpha: float) -> Bools:
        widths, doubtful = self._blocks.widths, np.arange(len(x))
        if self._complete_rows is None and given.size:
            # Each test's F times its degrees of freedom is at least the share times the spare rows.
            spare = self._rows_for(x, y, given) - 1 - np.sort(widths)[-given.shape[1] - 2 :].sum()
            freedom = widths[x] * widths[y]
            degrees = np.flatnonzero(np.bincount(freedom))
            critical = degrees / fdtri(max(spare.min(), _LEAST_SPARE_ROWS), degrees, alpha)
            squared = self.summaries.squared_correlation(x, y, given)
            clear = self.least_share(squared, x, y) * spare > critical[degrees.searchsorted(freedom)]
            clear &= spare >= _LEAST_SPARE_ROWS
            doubtful = np.flatnonzero(~clear | (squared > _NEARLY_EXACT))
        accepted = np.zeros(len(x), bool)
        accepted[doubtful] = self.p_values(x[doubtful], y[doubtful], given[doubtful]) > alpha
        return accepted

    def p_values(self, x: Ints, y: Ints, given: Ints) -> Floats:
        """Costly tests are remembered: a dense search puts most of them twice, once from each end."""
        if self._complete_rows is None and self._blocks.widths.max() < _WORTH_REMEMBERING:
            return self._tested(x, y, given)
        if len(self._known) > _MOST_REMEMBERED:
            self._known.clear()
        tests = np.column_stack([np.minimum(x, y), np.maximum(x, y), np.sort(given, axis=1)])
        keys = row_keys(tests.astype(np.int32)).tolist()
        new = {key: at for at, key in enumerate(keys) if key not in self._known}
        at = np.array(list(new.values()), np.intp)
        self._known.update(zip(new, self._tested(x[at], y[at], given[at]).tolist(), strict=True))
        return np.array([self._known[key] for key in keys])

    def _tested(self, x: Ints, y: Ints, given: Ints) -> Floats:
        p, widths = np.empty(len(x)), self._blocks.widths
        swapped = widths[x] > widths[y]
        x, y = np.where(swapped, y, x), np.where(swapped, x, y)
        for part in batches(widths[given].sum(axis=1), widths[x], widths[y]):
            p[part] = self._test(x[part], y[part], given[part])
        return p

    def closeness(self, x: Ints, y: Ints) -> Floats:
        return abs(self.summaries.marginal(x, y)).clip(max=1)

    def expect(self, pools: Pools, tests: Ints) -> None:
        if self._complete_rows is None:
            self.summaries.expect(pools, tests)

    def _test(self, x: Ints, y: Ints, given: Ints) -> Floats:
        residuals = self._residuals(x, y, given)
        cross, _, _, x_rank, y_rank, freedom = residuals
        spare = freedom - x_rank - y_rank
        exact = (np.einsum("ijt,ijt->t", cross, cross) > y_rank - NEGLIGIBLE) & (y_rank > 0)
        if self._complete_rows or self._estimate:
            exact &= spare >= MIN_ROWS
        elif spare.min() < 1:
            raise self.too_few_rows(given.shape[1])
        for at in np.flatnonzero(exact).tolist():
            self.refuse_exact_fit(int(x[at]), int(y[at]), given[at].tolist())
        with np.errstate(all="ignore"):
            return np.where((spare < 1) | (x_rank * y_rank == 0), 1.0, self.p_of(residuals))

    def _rows_for(self, x: Ints, y: Ints, given: Ints) -> Ints:
        return self._estimate.complete_rows(x, y, given) if self._estimate else np.full(len(x), self.rows)

    def _residuals(self, x: Ints, y: Ints, given: Ints) -> Residuals:
        of_x, of_y, of_given = map(self._blocks.features, (x[:, None], y[:, None], given))
        sides, split = np.concatenate([of_x, of_y]), len(of_x)
        if self._complete_rows is None:
            rows = self._rows_for(x, y, given)
            left, given_rank = regress_out(self._correlation, of_given, sides)
        else:
            matrices, rows = self._complete_rows.correlations(np.concatenate([of_given, sides]).T)
            matrices, first = np.ascontiguousarray(matrices.transpose(1, 2, 0)), len(of_given)
            left, given_rank = regress_rows_out(matrices[:first], matrices[first:, first:])
        cross, x_pivots = whiten(left[:split])
        cross, y_pivots = whiten(np.concatenate([left[split:, split:], cross.transpose(1, 0, 2)], axis=1))
        return Residuals(cross, of_x, of_y, rank(x_pivots), rank(y_pivots), rows - 1 - given_rank)


class Wilks(LinearTest):
    """Wilks's lambda, referred to Rao's F."""

    def p_of(self, residuals: Residuals) -> Floats:
        cross, _, _, p, q, freedom = residuals
        left = np.eye(len(cross))[:, :, None] - np.einsum("ikt,jkt->ijt", cross, cross)
        _, pivots = whiten(left)
        root = np.where(p * p + q * q > 5, np.sqrt(((p * q) ** 2 - 4) / (p * p + q * q - 5)), 1)
        denominator = (freedom - (p + q + 1) / 2) * root - (p * q - 2) / 2
        ratio = np.expm1(np.maximum(-np.log(pivots).sum(axis=0), 0) / root) * denominator / (p * q)
        return np.where(rank(pivots) < len(left), 0.0, fdtrc(p * q, denominator, ratio))


class Pillai(LinearTest):
    """Pillai's trace, a sum of squared correlations, with each term tempered by how rare its features' values are."""

    def __init__(
        self, columns: Mapping[str, Column], test: str, alpha: float, estimate: Estimate | None = None
    ) -> None:
        super().__init__(columns, test, alpha, estimate)
        rarities = [columns[name].rarity for name in self.names.sorted]
        self._rarity, self._rarest = np.concatenate([*rarities, [0]]), np.array(list(map(max, rarities)))
        self._continuous = np.array([columns[name].kind == "continuous" for name in self.names.sorted])

    def p_of(self, residuals: Residuals) -> Floats:
        cross, x_features, y_features, p, q, freedom = residuals
        rarity = self._rarity[y_features][:, None] * (self._rarity[x_features] / freedom)
        smaller = np.minimum(p, q)
        share = np.minimum(tempered(cross**2 * freedom, rarity).sum(axis=(0, 1)) / (freedom * smaller), 1)
        denominator = smaller * (freedom - p - q + smaller)
        return fdtrc(p * q, denominator, share / (1 - share) * denominator / (p * q))

    def least_share(self, squared: Floats, x: Ints, y: Ints) -> Floats:
        return poisson_ratio(squared, self._rarest[x] * self._rarest[y])

    def refuse_exact_fit(self, x: int, y: int, given: list[int]) -> None:
        """Rare values can fit exactly by chance."""
        if self._continuous[x] and self._continuous[y]:
            raise self.determined([x, y, *given])


class FisherZWithHoles(LinearTest):
    """For numeric columns only."""

    def p_of(self, residuals: Residuals) -> Floats:
        return fisher_p(np.minimum(residuals.cross[0, 0] ** 2, 1), residuals.freedom - 2)
