"""Least squares, with standard errors that hold whatever the noise's shape and variance."""

from __future__ import annotations

import math

import numpy as np

from rcpc_logic.model.errors import InputError
from rcpc_logic.oracles.arrays import Floats, Ints

LEVEL = 0.95
_NEGLIGIBLE = 1e-10  # a share of variance below which a term counts as determined by the others
_FEWEST_SPARE_ROWS = 5


class NotEstimable(InputError):
    """These rows cannot give this effect. The message says why."""


def interval_of(estimate: float, error: float, freedom: int) -> tuple[float, float]:
    from scipy.special import stdtrit

    half = float(stdtrit(freedom, (1 + LEVEL) / 2)) * error
    return estimate - half, estimate + half


def robustness_value(t: float, freedom: int) -> float:
    """From the classical t-value (Cinelli and Hazlett 2020)."""
    return 2 / (1 + math.sqrt(1 + 4 * freedom / t**2)) if t else 0.0


class Regression:
    """Of each column of `outcomes` on the `terms` of interest and some `controls`, which are projected out first.

    The errors are the jackknife's: HC3, or with `groups` CR3, which leaves out one subject at a time.
    """

    def __init__(self, outcomes: Floats, terms: Floats, controls: Floats, groups: Ints | None) -> None:
        controls = np.asfortranarray(controls)  # NumPy is slow along the short side of an array
        basis = _basis(np.column_stack([np.ones(len(terms)), controls - controls.mean(axis=0)]))
        terms = terms - terms.mean(axis=0)
        scales = np.linalg.norm(terms, axis=0) + 1e-300
        terms = (terms - basis @ (basis.T @ terms)) / scales
        self.freedom = len(terms) - basis.shape[1] - terms.shape[1]
        if self.freedom < _FEWEST_SPARE_ROWS:
            raise NotEstimable(f"its {len(terms)} usable rows are too few for so many terms")
        if np.linalg.eigvalsh(gram := terms.T @ terms)[0] < _NEGLIGIBLE:
            raise NotEstimable("the cause does not vary apart from what is adjusted for")
        self._terms, self._weights = terms * scales, terms @ np.linalg.inv(gram) / scales
        outcomes = outcomes - outcomes.mean(axis=0)
        self.coefficients = self._weights.T @ outcomes
        self._basis = np.column_stack([basis, _basis(terms)])
        self.residuals = outcomes - self._basis @ (self._basis.T @ outcomes)
        self._groups = None if groups is None else np.unique(groups, return_inverse=True)[1]
        self._subjects = len(terms) if self._groups is None else int(self._groups.max()) + 1
        if self._subjects < 3:
            raise NotEstimable("its rows come from fewer than 3 groups")
        self.spare = min(self.freedom, self._subjects - 1)
        """The degrees of freedom of the robust errors."""
        self._left_out = self._residuals_when_left_out()

    def contrast(self, weights: Floats, outcome: int, by_row: Floats | None = None) -> tuple[float, float, float]:
        """The estimate of a sum of coefficients, its error, and its robustness value.

        `by_row` is each row's own effect, where the estimate is their mean. Their spread adds to the error.
        """
        estimate, on_rows = float(weights @ self.coefficients[:, outcome]), self._weights @ weights
        influence = on_rows * self._left_out[:, outcome]
        if by_row is not None:
            influence = influence + (by_row - estimate) / len(by_row)
        classical = np.linalg.norm(on_rows) * np.linalg.norm(self.residuals[:, outcome]) / math.sqrt(self.freedom)
        robustness = robustness_value(estimate / classical, self.freedom) if classical else float(estimate != 0)
        return estimate, float(np.linalg.norm(self._by_subject(influence))), float(robustness)

    def explained(self, outcome: int) -> float:
        """The sum of squares that the terms add to the controls'."""
        return float(((self._terms @ self.coefficients[:, outcome]) ** 2).sum())

    def p_value(self, terms: slice, outcome: int) -> float:
        """Of the hypothesis that these coefficients are all 0."""
        from scipy.special import fdtrc

        scores = np.array([self._by_subject(on * self._left_out[:, outcome]) for on in self._weights.T[terms]])
        tested = self.coefficients[terms, outcome]
        wald = tested @ np.linalg.pinv(scores @ scores.T) @ tested
        return float(fdtrc(len(tested), self.spare, wald / len(tested)))

    def _by_subject(self, values: Floats) -> Floats:
        return values if self._groups is None else np.bincount(self._groups, values).astype(float)

    def _residuals_when_left_out(self) -> Floats:
        if self._groups is None:
            return self.residuals / np.maximum(1 - (self._basis**2).sum(axis=1), _NEGLIGIBLE**0.5)[:, None]
        result, order = self.residuals.copy(), np.argsort(self._groups, kind="stable")
        sizes = np.bincount(self._groups)
        for size in np.unique(sizes):
            rows = order[(np.cumsum(sizes) - sizes)[sizes == size][:, None] + np.arange(size)]
            left, values, _ = np.linalg.svd(self._basis[rows], full_matrices=False)
            inflation = values**2 / np.maximum(1 - values**2, _NEGLIGIBLE**0.5)
            result[rows] += (left * inflation[:, None]) @ (left.transpose(0, 2, 1) @ self.residuals[rows])
        return result


def _basis(columns: Floats) -> Floats:
    """Orthonormal, and without the columns that others determine."""
    columns = columns / (np.linalg.norm(columns, axis=0) + 1e-300)
    values, vectors = np.linalg.eigh(columns.T @ columns)
    kept = values > _NEGLIGIBLE
    return ((vectors[:, kept] / np.sqrt(values[kept])).T @ columns.T).T
