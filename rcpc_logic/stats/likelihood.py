"""The Gaussian maximum-likelihood covariance of a table with missing cells, by EM (Dempster, Laird and Rubin 1977)."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from statistics import NormalDist

import numpy as np

from rcpc_logic.model.clock import checkpoint
from rcpc_logic.oracles.arrays import Answers, Bools, Floats, Ints
from rcpc_logic.stats.gaussian import NEGLIGIBLE, FisherZ, fisher_p
from rcpc_logic.stats.sample import Sample

_ROWS_A_COLUMN = 10  # with fewer, the regressions that fill a cell overfit
_LEAST_SHARE_TOGETHER = 0.25  # of the rows, for every pair; with less, the estimate leans on its model
_MOST_HOLES_A_ROW = 64  # a row costs the cube of its missing cells
_MOST_STEPS = 40
_SETTLED = 0.3  # standard errors, in the entry that moves most, over the last step and all that would follow
_MOST_STRETCH, _SMALL_STEP = 1.5, 0.6  # their product is under 1, which keeps the estimate positive definite
_LEAST_START_EIGENVALUE = 0.02  # pairwise correlations need not be positive definite
_CELLS_AT_ONCE = 1 << 17  # what the processor's cache holds


class EstimatedFisherZ(Sample):
    """Fisher's z on that covariance. To err on the safe side, a test counts only the rows that are complete for it."""

    cheap_batch = FisherZ.cheap_batch

    def __init__(self, variables: Sequence[str], covariance: Floats, holes: Bools, alpha: float) -> None:
        """`covariance` and `holes` have the variables in order of name."""
        super().__init__(variables, "fisher-z", alpha, holes.shape[1])
        self._as_if_complete = FisherZ(self.names.sorted, covariance, self.rows, alpha)
        self._holes, self._hole_bits = holes.sum(axis=1), np.packbits(holes, axis=1)
        self.data["estimated_covariance"] = True

    def ask(self, x: Ints, y: Ints, given: Ints) -> Answers:
        """Rows are counted only where their number matters."""
        squared = self._as_if_complete.squared_correlation(x, y, given)
        needed = NormalDist().inv_cdf(self.alpha / 2) ** 2 / np.maximum(np.arctanh(np.sqrt(squared)) ** 2, 1e-300)
        most = self.rows - given.shape[1] - 3
        independent = needed > most
        doubtful = ~independent & (needed >= most - self._holes[x] - self._holes[y] - self._holes[given].sum(axis=1))
        independent[doubtful] = needed[doubtful] > self._freedom(x[doubtful], y[doubtful], given[doubtful])
        return independent.view(np.int8)

    def p_values(self, x: Ints, y: Ints, given: Ints) -> Floats:
        return fisher_p(self._as_if_complete.squared_correlation(x, y, given), self._freedom(x, y, given))

    def closeness(self, x: Ints, y: Ints) -> Floats:
        return self._as_if_complete.closeness(x, y)

    def _freedom(self, x: Ints, y: Ints, given: Ints) -> Ints:
        lost = np.empty(len(x), np.intp)
        step = 1 + _CELLS_AT_ONCE // self._hole_bits.shape[1]
        vertices = np.vstack([x, y, given.T])
        for start in range(0, len(x), step):
            incomplete = np.bitwise_or.reduce(self._hole_bits[vertices[:, start : start + step]])
            lost[start : start + step] = np.bitwise_count(incomplete).sum(axis=1)
        return np.maximum(self.rows - lost - given.shape[1] - 3, 0)


def trusted_covariance(features: Floats, holes: Bools) -> Floats | None:
    """None where too much is missing for tests to rest on the estimate."""
    size, rows = features.shape
    if rows < _ROWS_A_COLUMN * size or holes.sum(axis=0).max() > _MOST_HOLES_A_ROW or not features.any(axis=1).all():
        return None
    if _seen_together(holes).min() < max(rows * _LEAST_SHARE_TOGETHER, _ROWS_A_COLUMN * size):
        return None
    covariance, settled = expected_covariance(features, holes)
    return covariance if settled else None


def expected_covariance(
    features: Floats, holes: Bools, ridge: float = 0.0, tolerance: float = _SETTLED, most_steps: int = _MOST_STEPS
) -> tuple[Floats, bool]:
    """In standard units, from centred rows with 0 in their `holes`; and whether the steps settled.

    `ridge` is added to each variance at each step. It keeps a wide table's estimate invertible.
    """
    size, rows = features.shape
    together = np.maximum(_seen_together(holes), 1)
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


def _seen_together(holes: Bools) -> Floats:
    seen = (~holes).astype(np.float32)
    return seen @ seen.T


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
