"""A test for continuous and categorical columns together.

A categorical column becomes indicators, as in the degenerate Gaussian model (Andrews, Ramsey and Cooper 2019).
The statistic is Wilks's lambda for the regression of one side on the other and the conditioning set, referred
to Rao's F. With one continuous side, that is the usual F test of nested linear models.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import fdtrc

from rcpc_logic.model.names import joined
from rcpc_logic.oracles.arrays import Floats, Ints
from rcpc_logic.stats.gaussian import NEGLIGIBLE, correlation_of, covariance_of
from rcpc_logic.stats.sample import Sample

_CELLS_AT_ONCE = 1 << 18


class Mixed(Sample):
    """Each column is floats if it is continuous, and codes from 0 if it is categorical."""

    cheap_batch = 512

    def __init__(self, columns: Mapping[str, NDArray[Any]], alpha: float, dropped: int = 0) -> None:
        super().__init__(list(columns), "mixed", alpha, len(next(iter(columns.values()))), dropped)
        ordered = [columns[name] for name in self.names.sorted]
        self._continuous = np.array([column.dtype.kind == "f" for column in ordered])
        blocks = [c[None] if c.dtype.kind == "f" else c == np.arange(1, int(c.max()) + 1)[:, None] for c in ordered]
        self._width = np.array([len(block) for block in blocks])
        self._start = np.cumsum(self._width) - self._width
        covariance = covariance_of(np.concatenate(blocks).T)
        self.note_constants(covariance.diagonal()[self._start] == 0)
        self._correlation = correlation_of(covariance)
        if categorical := self.names.at(np.flatnonzero(~self._continuous).tolist()):
            self.notes += (f"taken as categories: {joined(categorical)}",)

    def p_values(self, x: Ints, y: Ints, given: Ints) -> Floats:
        p = np.empty(len(x))
        shapes = np.column_stack([self._width[given].sum(axis=1), self._width[x], self._width[y]])
        for shape in np.unique(shapes, axis=0).tolist():
            alike = np.flatnonzero((shapes == shape).all(axis=1))
            for part in np.array_split(alike, min(len(alike), 1 + len(alike) * sum(shape) ** 2 // _CELLS_AT_ONCE)):
                p[part] = self._test(np.column_stack([given[part], x[part], y[part]]), *shape)
        return p

    def closeness(self, x: Ints, y: Ints) -> Floats:
        return np.abs(self._correlation[self._start[x], self._start[y]])

    def _test(self, vertices: Ints, of_given: int, of_x: int, of_y: int) -> Floats:
        widths = self._width[vertices].ravel()
        inside = np.arange(widths.sum()) - np.repeat(np.cumsum(widths) - widths, widths)
        columns = (np.repeat(self._start[vertices].ravel(), widths) + inside).reshape(len(vertices), -1).T
        matrix, given_rank, _ = _sweep(self._correlation[columns[:, None], columns], of_given)
        _, q, before = _sweep(matrix[of_x:, of_x:], of_y)
        matrix, p, _ = _sweep(matrix, of_x)
        _, left, after = _sweep(matrix, of_y)
        error_freedom = self.rows - 1 - given_rank - p
        if (error_freedom < q + 1).any():
            raise self.too_few_rows(vertices.shape[1] - 2)
        # Indicators may nest. But where one whole column is determined, there is nothing left to test.
        exact = (
            (left == 0)
            & (q > 0)
            & ((vertices.shape[1] == 2) & (p == q) | self._continuous[vertices[:, -2:]].all(axis=1))
        )
        if exact.any():
            raise self.determined(vertices[exact.argmax()].tolist())
        freedom = np.maximum(p * q, 1)
        root = np.where(p * p + q * q > 5, np.sqrt(np.maximum(freedom**2 - 4, 1) / np.maximum(p * p + q * q - 5, 1)), 1)
        denominator = (error_freedom - (q - p + 1) / 2) * root - (freedom - 2) / 2
        ratio = np.expm1(np.maximum(before - after, 0) / root) * denominator / freedom
        return np.where(p * q == 0, 1.0, np.where(left < q, 0.0, fdtrc(freedom, denominator, ratio)))


def _sweep(matrix: Floats, steps: int) -> tuple[Floats, Ints, Floats]:
    """Partial out the first rows: what is left, their rank, and their log determinant."""
    rank, log_determinant = np.zeros(matrix.shape[2], np.intp), np.zeros(matrix.shape[2])
    for _ in range(steps):
        useful = matrix[0, 0] > NEGLIGIBLE
        pivot = np.where(useful, matrix[0, 0], 1)
        matrix = matrix[1:, 1:] - matrix[1:, :1] * (matrix[0, 1:] * (useful / pivot))
        rank += useful
        log_determinant += np.log(pivot)
    return matrix, rank, log_determinant
