"""The Gaussian maximum-likelihood covariance of a table with missing cells, by EM (Dempster, Laird and Rubin 1977)."""

from __future__ import annotations

import math
from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from rcpc_logic.model.clock import checkpoint
from rcpc_logic.oracles.arrays import Answers, Bools, Floats, Ints
from rcpc_logic.stats.gaussian import FisherZ, fisher_p
from rcpc_logic.stats.sample import Sample

_ROWS_A_COLUMN = 10  # with fewer, the regressions that fill a cell overfit
_MOST_HOLES_A_ROW = 64  # a row costs the cube of its missing cells
_MOST_STEPS = 40
_SETTLED = 0.3  # standard errors, in the entry that moves most, over the last step and all that would follow
_LEAST_START_EIGENVALUE = 0.02  # pairwise correlations need not be positive definite
_CELLS_AT_ONCE = 1 << 17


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


def likeliest_covariance(values: Floats) -> Floats | None:
    """`values` has a row for each variable. None where too much is missing for the estimate to be trusted."""
    size, rows = values.shape
    holes = np.isnan(values)
    seen = (~holes).astype(np.float32)
    together = seen @ seen.T
    if together.min() < max(rows / 4, _ROWS_A_COLUMN * size) or holes.sum(axis=0).max() > _MOST_HOLES_A_ROW:
        return None
    filled = np.where(holes, 0, values)
    filled -= filled.sum(axis=1, keepdims=True) / together.diagonal()[:, None]
    filled *= seen
    scale = np.sqrt(np.einsum("ij,ij->i", filled, filled) / together.diagonal())
    if not scale.all():
        return None
    filled /= scale[:, None]
    spectrum, axes = np.linalg.eigh(filled @ filled.T / together)
    covariance = axes * np.maximum(spectrum, _LEAST_START_EIGENVALUE) @ axes.T
    groups, last_change = _rows_by_holes(holes), math.inf
    try:
        for _ in range(_MOST_STEPS):
            checkpoint()
            # Unlike a Cholesky factor, this root does not depend on the order of the variables.
            spectrum, axes = np.linalg.eigh(covariance)
            with np.errstate(invalid="raise", divide="raise"):
                root = axes / np.sqrt(spectrum) @ axes.T
            covariance = _step(filled, groups, root @ root)
            change = abs(root @ covariance @ root - np.eye(size)).max() * math.sqrt(together.min())
            shrinkage = max(change / last_change, 1 - together.min() / rows)
            if change < _SETTLED * (1 - shrinkage):
                return covariance * scale * scale[:, None]
            last_change = change
    except FloatingPointError:  # some variable is determined by others
        pass
    return None


def _rows_by_holes(holes: Bools) -> list[tuple[Ints, Ints]]:
    """Rows with equally many holes: the holes' places in the table, and in each row's block of a square matrix."""
    size, rows = holes.shape
    counts, groups = holes.sum(axis=0), []
    for count in np.unique(counts[counts > 0]).tolist():
        alike = np.flatnonzero(counts == count)
        for part in np.array_split(alike, 1 + len(alike) * count**2 // _CELLS_AT_ONCE):
            variables = np.ascontiguousarray(np.nonzero(holes[:, part].T)[1].reshape(-1, count).T)
            groups.append((variables * rows + part, variables[:, None] * size + variables))
    return groups


def _step(filled: Floats, groups: list[tuple[Ints, Ints]], precision: Floats) -> Floats:
    """Fill each hole with its expectation, centre the table, and give the expected covariance."""
    residuals = precision @ filled
    uncertainty = np.zeros(precision.size)
    for cells, block in groups:
        conditional = _inverses(precision.take(block))
        filled.reshape(-1)[cells] -= np.einsum("ijr,jr->ir", conditional, residuals.take(cells))
        uncertainty += np.bincount(block.ravel(), conditional.ravel(), precision.size)
    filled -= filled.mean(axis=1, keepdims=True)
    return (filled @ filled.T + uncertainty.reshape(precision.shape)) / filled.shape[1]


def _inverses(matrices: Floats) -> Floats:
    """In place, of positive definite matrices as [i, j, which]. For small ones this is far quicker than LAPACK."""
    for at in range(len(matrices)):
        slopes = np.einsum("ijr,jr->ir", matrices[:at, :at], matrices[at, :at])
        variance = 1 / (matrices[at, at] - np.einsum("ir,ir->r", matrices[at, :at], slopes))
        edge = -slopes * variance
        matrices[:at, :at] -= slopes[:, None] * edge
        matrices[at, :at] = matrices[:at, at] = edge
        matrices[at, at] = variance
    return matrices
