"""The Gaussian maximum-likelihood covariance of a table with missing cells, by EM (Dempster, Laird and Rubin 1977)."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from statistics import NormalDist

import numpy as np

from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.constants import (
    EM_SETTLED,
    EM_STEPS,
    LEAST_SHARE_TOGETHER,
    MIN_ROWS,
    MOST_HOLES_A_ROW,
    ROWS_A_FEATURE,
)
from rcpc_logic.oracles.arrays import Bools, Floats, Ints
from rcpc_logic.stats.gaussian import NEGLIGIBLE, FisherZ, fisher_p
from rcpc_logic.stats.sample import Sample
from rcpc_logic.stats.table import Column, features_of

_MOST_STRETCH, _SMALL_STEP = 1.5, 0.6  # their product is under 1, which keeps the estimate positive definite
_LEAST_START_EIGENVALUE = 0.02  # pairwise correlations need not be positive definite
_CELLS_AT_ONCE = 1 << 17  # what the processor's cache holds


class Estimate:
    """The covariance of some columns' features. To be safe, a test on it counts only the rows complete for it."""

    def __init__(self, covariance: Floats, holes: Bools) -> None:
        self.covariance = covariance
        self.holes = holes.sum(axis=1)
        self.rows = holes.shape[1]
        self._bits = np.packbits(np.pad(holes, [(0, 0), (0, -self.rows % 64)]), axis=1).view(np.uint64)

    def complete_rows(self, x: Ints, y: Ints, given: Ints) -> Ints:
        lost, vertices = np.empty(len(x), np.intp), np.vstack([x, y, given.T])
        step = 1 + _CELLS_AT_ONCE // (self._bits.shape[1] * len(vertices))
        for start in range(0, len(x), step):
            incomplete = np.bitwise_or.reduce(self._bits[vertices[:, start : start + step]])
            lost[start : start + step] = np.bitwise_count(incomplete).sum(axis=1, dtype=np.uint32)
        return self.rows - lost


class EstimatedFisherZ(Sample):
    cheap_batch = FisherZ.cheap_batch

    def __init__(self, variables: Sequence[str], estimate: Estimate, alpha: float) -> None:
        super().__init__(variables, "fisher-z", alpha, estimate.rows)
        self._as_if_complete = FisherZ(self.names.sorted, estimate.covariance, self.rows, alpha)
        self._estimate = estimate

    def accepts(self, x: Ints, y: Ints, given: Ints, alpha: float) -> Bools:
        """Rows are counted only where their number matters."""
        squared, holes = self._as_if_complete.squared_correlation(x, y, given), self._estimate.holes
        with np.errstate(divide="ignore", over="ignore"):
            needed = (NormalDist().inv_cdf(alpha / 2) / np.arctanh(np.sqrt(squared))) ** 2
        most = self.rows - given.shape[1] - 3
        independent = needed > most
        doubtful = ~independent & (needed >= most - holes[x] - holes[y] - holes[given].sum(axis=1))
        independent[doubtful] = needed[doubtful] > self._freedom(x[doubtful], y[doubtful], given[doubtful])
        return independent

    def p_values(self, x: Ints, y: Ints, given: Ints) -> Floats:
        return fisher_p(self._as_if_complete.squared_correlation(x, y, given), self._freedom(x, y, given))

    def closeness(self, x: Ints, y: Ints) -> Floats:
        return self._as_if_complete.closeness(x, y)

    def _freedom(self, x: Ints, y: Ints, given: Ints) -> Ints:
        return np.maximum(self._estimate.complete_rows(x, y, given) - given.shape[1] - 3, 0)


def trusted_estimate(columns: Sequence[Column]) -> Estimate | None:
    """None where nothing is missing, or too much for tests to rest on an estimate."""
    if not any(column.has_holes for column in columns) or any(column.levels < 2 for column in columns):
        return None
    holes = np.array([column.missing for column in columns])
    of_features = holes.repeat([column.width for column in columns], axis=0)
    size, rows = of_features.shape
    if rows < ROWS_A_FEATURE * size or np.count_nonzero(of_features, axis=0).max() > MOST_HOLES_A_ROW:
        return None
    seen = (~holes).astype(np.float32)
    if (seen @ seen.T).min() < max(rows * LEAST_SHARE_TOGETHER, ROWS_A_FEATURE * size):
        return None
    if any(_rules_out_others(column, seen) for column in columns if column.kind != "continuous"):
        return None
    covariance, settled = expected_covariance(features_of(columns), of_features)
    return Estimate(covariance, holes) if settled else None


def _rules_out_others(column: Column, seen: Floats) -> bool:
    """Whether some level leaves another column all but empty, as an answer does that skips a question."""
    common = np.flatnonzero(column.counts >= MIN_ROWS)
    shares = (column.codes == common[:, None]).astype(np.float32) @ seen.T / column.counts[common, None]
    return bool((shares < LEAST_SHARE_TOGETHER).any())


def expected_covariance(
    features: Floats, holes: Bools, ridge: float = 0.0, tolerance: float = EM_SETTLED, most_steps: int = EM_STEPS
) -> tuple[Floats, bool]:
    """In standard units, from centred rows with 0 in their `holes`; and whether the steps settled.

    `ridge` is added to each variance at each step. It keeps a wide table's estimate invertible.
    """
    size, rows = features.shape
    seen = (~holes).astype(np.float32)
    together = np.maximum(seen @ seen.T, 1)
    spread = np.sqrt(np.einsum("ij,ij->i", features, features) / together.diagonal())
    filled = features / np.where(spread > 0, spread, 1)[:, None]
    spectrum, axes = np.linalg.eigh(filled @ filled.T / together)
    covariance = axes * np.maximum(spectrum, _LEAST_START_EIGENVALUE) @ axes.T
    groups, last_change = list(_rows_by_holes(holes)), math.inf
    stretch = min(rows / together.mean(), _MOST_STRETCH)
    for _ in range(most_steps):
        checkpoint("missing cells")
        spectrum, axes = np.linalg.eigh(covariance)
        if spectrum[0] < NEGLIGIBLE:  # some variable is determined by others
            break
        root = axes / np.sqrt(spectrum) @ axes.T
        step = _step(filled, groups, root @ root) + ridge * np.eye(size) - covariance
        relative = root @ step @ root
        # EM goes only as far as the share of the information that is there. A small step can safely be stretched.
        covariance += step * (stretch if np.linalg.norm(relative) < _SMALL_STEP else 1)
        change = abs(relative).max() * math.sqrt(together.min())
        if change < tolerance * (1 - max(change / last_change, 1 - stretch * together.min() / rows)):
            return covariance, True
        last_change = change
    return covariance, False


class _Holes:
    """Some rows of the table, those with the most holes first, so that the rows that have a k-th hole are a prefix."""

    def __init__(self, holes: Bools, rows: Ints) -> None:
        which, variables = np.nonzero(holes[:, rows].T)
        place = np.arange(len(which)) - np.searchsorted(which, which)
        padded = np.zeros((place.max() + 1, len(rows)), np.intp)
        padded[place, which] = variables
        self._cells = padded * holes.shape[1] + rows
        self._blocks = [padded[k, :n] * len(holes) + padded[: k + 1, :n] for k, n in enumerate(np.bincount(place))]
        """For each k, where the k-th hole meets those up to it in a matrix over the variables."""

    def fill(self, filled: Floats, residuals: Floats, precision: Floats) -> Floats:
        """Set each hole to its expectation. Gives the lower triangle of the sum of their covariances given the rest."""
        most, rows = self._cells.shape
        covariance = np.zeros((most, most, rows))
        # Invert each row's block of the precision, growing it a hole at a time. LAPACK is slow on such small ones.
        for k, block in enumerate(self._blocks):
            border, grown = precision.take(block), covariance[: k + 1, : k + 1, : block.shape[1]]
            slopes = np.einsum("ijr,jr->ir", grown[:, :k], border[:k])
            slopes[k] = -1
            grown += slopes[:, None] * (slopes / -np.einsum("ir,ir->r", slopes, border))
        shifts = np.einsum("ijr,jr->ir", covariance, residuals.take(self._cells))
        total = np.zeros(precision.size)
        for k, block in enumerate(self._blocks):
            rows = block.shape[1]
            filled.reshape(-1)[self._cells[k, :rows]] -= shifts[k, :rows]
            np.add.at(total, block.ravel(), covariance[k, : k + 1, :rows].ravel())
        return total.reshape(precision.shape)


def _rows_by_holes(holes: Bools) -> Iterator[_Holes]:
    counts = np.count_nonzero(holes, axis=0)
    rows = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    while len(rows):
        step = 1 + _CELLS_AT_ONCE // counts[rows[0]] ** 2
        yield _Holes(holes, rows[:step])
        rows = rows[step:]


def _step(filled: Floats, groups: list[_Holes], precision: Floats) -> Floats:
    """Fill each hole with its expectation, centre the table, and give the expected covariance."""
    residuals, uncertainty = precision @ filled, np.zeros(precision.shape)
    for group in groups:
        checkpoint()
        uncertainty += group.fill(filled, residuals, precision)
    filled -= filled.mean(axis=1, keepdims=True)
    return (filled @ filled.T + uncertainty + np.tril(uncertainty, -1).T) / filled.shape[1]
