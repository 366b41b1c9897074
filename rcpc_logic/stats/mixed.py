"""Tests of linear relations among continuous and categorical columns together.

A categorical column becomes indicators, as in the degenerate Gaussian model (Andrews, Ramsey and Cooper 2019).
These and the numeric columns are the features. Each test regresses the conditioning set out of both sides, and
looks at the correlations that are left. With one numeric side, that is the usual F test of nested linear models.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from scipy.special import fdtrc

from rcpc_logic.model.clock import checkpoint
from rcpc_logic.oracles.arrays import Floats, Ints
from rcpc_logic.stats.gaussian import NEGLIGIBLE, correlation_of, covariance_of, fisher_p
from rcpc_logic.stats.missing import CompleteRows
from rcpc_logic.stats.rare import tempered
from rcpc_logic.stats.sample import MIN_ROWS, Sample
from rcpc_logic.stats.table import Column, features_of

_CELLS_AT_ONCE = 1 << 19
_PADDED_TO = 4  # conditioning sets are padded to a multiple of so many features, so that batches are few and large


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
    """A subclass needs only `p_of`. Where cells are missing, a test uses the rows that are complete for it."""

    cheap_batch = 1024

    def __init__(self, columns: Mapping[str, Column], test: str, alpha: float) -> None:
        super().__init__(list(columns), test, alpha, len(next(iter(columns.values())).values))
        by_name = [columns[name] for name in self.names.sorted]
        self._numeric = np.array([column.kind != "categorical" for column in by_name])
        self._width = np.array([column.width for column in by_name])
        self._start = np.cumsum(self._width) - self._width
        features, self._complete_rows = features_of(by_name), None
        if any(column.has_holes for column in by_name):
            present = np.repeat([~column.missing for column in by_name], self._width, axis=0)
            self._complete_rows = CompleteRows(features, present)
            self.cheap_batch = 32
        covariance = covariance_of(features)
        self.note_constants(covariance.diagonal()[self._start] == 0)
        # The feature after the last is the padding. With missing cells, these correlations only order the search.
        self._correlation = np.pad(correlation_of(covariance), (0, 1))

    def p_of(self, residuals: Residuals) -> Floats:
        raise NotImplementedError

    def p_values(self, x: Ints, y: Ints, given: Ints) -> Floats:
        p = np.empty(len(x))
        swapped = self._width[x] > self._width[y]
        x, y = np.where(swapped, y, x), np.where(swapped, x, y)
        padded = self._width[given].sum(axis=1)
        if self._complete_rows is None:
            padded = np.where(
                padded > _PADDED_TO, -(-padded // _PADDED_TO) * _PADDED_TO, padded.max(initial=0).clip(0, _PADDED_TO)
            )
        shapes = (padded << 8 | self._width[x]) << 8 | self._width[y]
        order = np.argsort(shapes, kind="stable")
        for alike in np.split(order, np.flatnonzero(np.diff(shapes[order])) + 1) if len(x) else ():
            widths = int(padded[alike[0]]), int(self._width[x[alike[0]]]), int(self._width[y[alike[0]]])
            step = max(1, _CELLS_AT_ONCE // sum(widths) ** 2)
            for start in range(0, len(alike), step):
                checkpoint()
                part = alike[start : start + step]
                p[part] = self._test(x[part], y[part], given[part], *widths)
        return p

    def closeness(self, x: Ints, y: Ints) -> Floats:
        strongest = np.maximum.reduceat(abs(self._correlation[:-1, :-1]), self._start)
        return np.maximum.reduceat(strongest, self._start, axis=1)[x, y]

    def _test(self, x: Ints, y: Ints, given: Ints, of_given: int, of_x: int, of_y: int) -> Floats:
        x_features, y_features = self._start[x] + np.arange(of_x)[:, None], self._start[y] + np.arange(of_y)[:, None]
        features = np.concatenate([self._features_of(given, of_given), x_features, y_features])
        if self._complete_rows is None:
            rows = np.full(len(x), self.rows)
            offsets = features * len(self._correlation)
            upper: Iterable[Floats] = (self._correlation.take(offsets[at] + features[at:]) for at in range(of_given))
            sides = self._correlation.take(offsets[of_given:, None] + features[of_given:])
        else:
            matrices, rows = self._complete_rows.correlations(features.T)
            matrices = np.ascontiguousarray(matrices.transpose(1, 2, 0))
            upper, sides = (matrices[at, at:] for at in range(of_given)), matrices[of_given:, of_given:]
        explained, given_pivots = _factor(upper, of_given, (of_x + of_y, len(x)))
        sides -= np.einsum("kit,kjt->ijt", explained, explained)
        cross, x_pivots = _factor((sides[at, at:] for at in range(of_x)), of_x, (of_y, len(x)))
        beside = np.concatenate([sides[of_x:, of_x:], cross.transpose(1, 0, 2)], axis=1)
        cross, y_pivots = _factor((beside[at, at:] for at in range(of_y)), of_y, (of_x, len(x)))
        given_rank, x_rank, y_rank = map(_rank, (given_pivots, x_pivots, y_pivots))
        residuals = Residuals(cross, x_features, y_features, x_rank, y_rank, rows - 1 - given_rank)
        spare = residuals.freedom - x_rank - y_rank
        if self._complete_rows is None and spare.min() < 1:
            raise self.too_few_rows(given.shape[1])
        # Indicators may nest. But where one whole column is determined, there is nothing left to test.
        exact = (np.einsum("ijt,ijt->t", cross, cross) > y_rank - NEGLIGIBLE) & (y_rank > 0)
        if self._complete_rows is not None:
            exact &= spare >= MIN_ROWS
        for at in np.flatnonzero(exact).tolist():
            self.refuse_exact_fit(int(x[at]), int(y[at]), given[at].tolist())
        with np.errstate(all="ignore"):
            return np.where((spare < 1) | (x_rank * y_rank == 0), 1.0, self.p_of(residuals))

    def refuse_exact_fit(self, x: int, y: int, given: list[int]) -> None:
        if not given or (self._numeric[x] and self._numeric[y]):
            raise self.determined([x, y, *given])

    def _features_of(self, given: Ints, padded: int) -> Ints:
        """As [feature, test]."""
        widths = self._width[given]
        inside = np.arange(padded) < widths.sum(axis=1)[:, None]
        widths = widths.ravel()
        features = np.full(inside.shape, len(self._correlation) - 1)
        features[inside] = np.arange(widths.sum()) + np.repeat(
            self._start[given].ravel() - np.cumsum(widths) + widths, widths
        )
        return features.T


class Wilks(LinearTest):
    """Wilks's lambda, referred to Rao's F."""

    def p_of(self, residuals: Residuals) -> Floats:
        cross, _, _, p, q, freedom = residuals
        left = np.eye(len(cross))[:, :, None] - np.einsum("ikt,jkt->ijt", cross, cross)
        _, pivots = _factor((left[at, at:] for at in range(len(left))), len(left), (0, len(p)))
        root = np.where(p * p + q * q > 5, np.sqrt(((p * q) ** 2 - 4) / (p * p + q * q - 5)), 1)
        denominator = (freedom - (p + q + 1) / 2) * root - (p * q - 2) / 2
        ratio = np.expm1(np.maximum(-np.log(pivots).sum(axis=0), 0) / root) * denominator / (p * q)
        return np.where(_rank(pivots) < len(left), 0.0, fdtrc(p * q, denominator, ratio))


class Pillai(LinearTest):
    """Pillai's trace, a sum of squared correlations, with each term tempered by how rare its features' values are."""

    def __init__(self, columns: Mapping[str, Column], test: str, alpha: float) -> None:
        super().__init__(columns, test, alpha)
        self._rarity = np.concatenate([columns[name].rarity for name in self.names.sorted])
        self._continuous = np.array([columns[name].kind == "continuous" for name in self.names.sorted])

    def p_of(self, residuals: Residuals) -> Floats:
        cross, x_features, y_features, p, q, freedom = residuals
        rarity = self._rarity[y_features][:, None] * (self._rarity[x_features] / freedom)
        smaller = np.minimum(p, q)
        share = np.minimum(tempered(cross**2 * freedom, rarity).sum(axis=(0, 1)) / (freedom * smaller), 1)
        denominator = smaller * (freedom - p - q + smaller)
        return fdtrc(p * q, denominator, share / (1 - share) * denominator / (p * q))

    def refuse_exact_fit(self, x: int, y: int, given: list[int]) -> None:
        """Rare values can fit exactly by chance."""
        if self._continuous[x] and self._continuous[y]:
            raise self.determined([x, y, *given])


class FisherZWithHoles(LinearTest):
    """For numeric columns only."""

    def p_of(self, residuals: Residuals) -> Floats:
        return fisher_p(np.minimum(residuals.cross[0, 0] ** 2, 1), residuals.freedom - 2)


def _factor(upper: Iterable[Floats], size: int, beside: tuple[int, int]) -> tuple[Floats, Floats]:
    """Cholesky's steps on [A B], given by its rows from the diagonal on: B with A whitened, and the pivots.

    The last axis is the test. A row that earlier ones determine becomes zero.
    """
    factor, pivots = np.empty((size, size + beside[0], beside[1])), np.empty((size, beside[1]))
    for at, row in enumerate(upper):
        left = row - np.einsum("kt,kjt->jt", factor[:at, at], factor[:at, at:]) if at else row
        pivots[at] = left[0]
        np.multiply(left, np.where(left[0] > NEGLIGIBLE, left[0], np.inf) ** -0.5, out=factor[at, at:])
    return factor[:, size:], pivots


def _rank(pivots: Floats) -> Ints:
    return (pivots > NEGLIGIBLE).sum(axis=0)
