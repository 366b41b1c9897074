"""Fisher's z test of partial correlation."""

from __future__ import annotations

import math
from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from rcpc_logic.model.bits import members
from rcpc_logic.model.errors import InputError
from rcpc_logic.model.names import joined
from rcpc_logic.oracles.arrays import Bools, Floats, Ints
from rcpc_logic.stats.sample import Sample

NEGLIGIBLE = 1e-11
"""A share of variance below which a column counts as determined by others."""
_CELLS_AT_ONCE = 1 << 16  # what the processor's cache holds
_NEGATIVE = -1e-6  # an eigenvalue that rounding does not explain


def covariance_of(features: Floats) -> Floats:
    """Up to a factor, of rows that are centred already."""
    with np.errstate(over="ignore", invalid="ignore"):
        covariance = features @ features.T
    if not np.isfinite(covariance.diagonal()).all():
        raise InputError("a column has numbers too large to square; rescale it")
    return covariance


def correlation_of(covariance: Floats) -> Floats:
    """In place. A constant column is uncorrelated with all others."""
    deviation = np.sqrt(covariance.diagonal())
    deviation[deviation == 0] = np.inf
    covariance /= deviation
    covariance /= deviation[:, None]
    np.fill_diagonal(covariance, 1)
    return covariance


def fisher_p(squared_correlation: Floats, freedom: Ints | int) -> Floats:
    """Without SciPy, which takes longer to import than most searches take to run."""
    z = np.arctanh(np.sqrt(squared_correlation)) * np.sqrt(freedom / 2)
    return np.array(list(map(math.erfc, z.tolist())))


class FisherZ(Sample):
    cheap_batch = 4096

    def __init__(self, variables: Sequence[str], covariance: Floats, rows: int, alpha: float) -> None:
        super().__init__(variables, "fisher-z", alpha, rows)
        by_name = sorted(range(self.size), key=self.variables.__getitem__)
        covariance = covariance.take(by_name, axis=0).take(by_name, axis=1)
        self.note_constants(covariance.diagonal() == 0)
        self.correlation = correlation_of(covariance)
        self._cells = self.correlation.reshape(-1)
        extreme = np.abs(self.correlation) > 1 - NEGLIGIBLE
        if np.count_nonzero(extreme) > self.size:
            raise self._degenerate(np.argwhere(np.triu(extreme, 1))[0].tolist())

    def accepts(self, x: Ints, y: Ints, given: Ints, alpha: float) -> Bools:
        return self.squared_correlation(x, y, given) < self._threshold(given.shape[1], alpha)

    def p_values(self, x: Ints, y: Ints, given: Ints) -> Floats:
        return fisher_p(self.squared_correlation(x, y, given), self._freedom(given.shape[1]))

    def marginal_graph(self) -> Bools:
        adjacent = np.abs(self.correlation) >= math.sqrt(self._threshold(0, self.alpha))
        np.fill_diagonal(adjacent, False)
        return np.asarray(adjacent & adjacent.T)

    def closeness(self, x: Ints, y: Ints) -> Floats:
        return np.abs(self._cells[x * self.size + y])

    def dependence_table(self, x: int, sets: Sequence[int], alpha: float) -> Bools:
        """Each neighbour doubles the table: every set so far, and the same set with that neighbour."""
        neighbours = members(sets[-1])
        rows = self.correlation[[*neighbours, x]][None]
        variances = np.ones((1, self.size))
        for neighbour in neighbours:
            slopes = rows[:, 0] / np.maximum(rows[:, 0, neighbour, None], NEGLIGIBLE)
            variances = np.concatenate([variances, variances - slopes * rows[:, 0]])
            rows = np.concatenate([rows[:, 1:], rows[:, 1:] - rows[:, 1:, neighbour, None] * slopes[:, None]])
        thresholds = np.array([self._threshold(length, alpha) for length in range(len(neighbours) + 1)])
        needed = thresholds[np.bitwise_count(np.arange(len(sets)))] * variances[:, x]
        return np.asarray((rows[:, 0] ** 2 >= needed[:, None] * variances) & (variances > NEGLIGIBLE))

    def _freedom(self, given: int) -> int:
        if self.rows <= given + 3:
            raise self.too_few_rows(given)
        return self.rows - given - 3

    def _threshold(self, given: int, alpha: float) -> float:
        """The squared partial correlation at which p is alpha. Comparing with it saves computing each p."""
        return math.tanh(NormalDist().inv_cdf(alpha / 2) / math.sqrt(self._freedom(given))) ** 2

    def squared_correlation(self, x: Ints, y: Ints, given: Ints) -> Floats:
        step = max(256, _CELLS_AT_ONCE // (given.shape[1] + 2) ** 2)
        vertices, squared = np.concatenate([given.T, x[None], y[None]]), np.empty(len(x))
        for start in range(0, len(x), step):
            squared[start : start + step] = self._eliminate(vertices[:, start : start + step])
        return squared

    def _eliminate(self, vertices: Ints) -> Floats:
        """Sweep out all but the last two rows of each column of `vertices`, on the lower triangle only."""
        offsets = vertices * self.size
        lower = [self._cells.take(offsets[at] + vertices[at + 1 :]) for at in range(len(vertices) - 1)]
        variances = np.ones(vertices.shape)
        with np.errstate(divide="ignore", invalid="ignore"):
            for at, column in enumerate(lower):
                slopes = column / variances[at]
                if at == len(lower) - 1:
                    squared = slopes[0] * column[0] / variances[-1]
                variances[at + 1 :] -= slopes * column
                for step, later in enumerate(lower[at + 1 :]):
                    later -= column[step + 1 :] * slopes[step]
        if not variances.min() > NEGLIGIBLE:
            raise self._degenerate(vertices[:, np.argmin((variances > NEGLIGIBLE).all(axis=0))].tolist())
        return np.asarray(squared)

    def _degenerate(self, vertices: list[int]) -> InputError:
        values, vectors = np.linalg.eigh(self.correlation[np.ix_(vertices, vertices)])
        involved = [vertex for vertex, weight in zip(vertices, vectors[:, 0], strict=True) if abs(weight) > 1e-6]
        if values[0] < _NEGATIVE:
            names = joined(self.names.at(sorted(involved)))
            return InputError(f"no data have these covariances among {names}: the matrix is not positive definite")
        return self.determined(involved)
