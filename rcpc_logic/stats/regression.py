"""Regressing many conditioning sets out of a correlation matrix at once. An array's last axis is the test."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from rcpc_logic.model.clock import checkpoint
from rcpc_logic.oracles.arrays import Floats, Ints
from rcpc_logic.stats.gaussian import NEGLIGIBLE

_CELLS_AT_ONCE = 1 << 19  # fewer leave NumPy's overhead, and more leave the cache
_SIZE_CLASSES = np.array(
    [1, 4, 7, 10, 14, 19, 26, 36, 50, 70, 100, 140, 200]
)  # padding about doubles the cells at most


class Blocks:
    """Each variable's run of features. The feature after the last is 0, and pads a set to the length of others."""

    def __init__(self, widths: Ints) -> None:
        self.widths = widths
        self.starts = np.cumsum(widths) - widths
        self.padding = int(widths.sum())

    def features(self, sets: Ints) -> Ints:
        """From [test, variable] to [feature, test]."""
        widths = self.widths[sets]
        totals, widths = widths.sum(axis=1), widths.ravel()
        inside = np.arange(totals.max()) < totals[:, None]
        features = np.full(inside.shape, self.padding)
        firsts = self.starts[sets].ravel() - (np.cumsum(widths) - widths)
        features[inside] = np.arange(totals.sum()) + np.repeat(firsts, widths)
        return features.T


def batches(*widths: Ints) -> Iterator[Ints]:
    """Tests whose parts have about the same numbers of features, so that little is padding."""
    total = np.sum(widths, axis=0)
    shapes = np.zeros(len(total), np.int16)
    if len(total) * total.max(initial=0) ** 2 > _CELLS_AT_ONCE // 4:
        for width in widths:
            shapes *= len(_SIZE_CLASSES) + 1
            shapes += _SIZE_CLASSES.searchsorted(width)
    order = np.argsort(shapes, kind="stable")
    for alike in np.split(order, np.flatnonzero(np.diff(shapes[order])) + 1) if len(order) else ():
        step = 1 + _CELLS_AT_ONCE // (total[alike].max() + 2) ** 2
        for start in range(0, len(alike), step):
            checkpoint()
            yield alike[start : start + step]


def regress_out(correlation: Floats, given: Ints, sides: Ints) -> tuple[Floats, Ints]:
    """What the `given` features leave of the covariance among the `sides`, and their rank."""
    features = np.concatenate([given, sides])
    offsets = features * len(correlation)
    rows = np.empty((len(given), *features.shape))
    for at, row in enumerate(rows):
        correlation.take(offsets[at] + features[at:], out=row[at:], mode="clip")
    return regress_rows_out(rows, correlation.take(offsets[len(given) :, None] + sides))


def regress_rows_out(rows: Floats, among_sides: Floats) -> tuple[Floats, Ints]:
    explained, pivots = whiten(rows)
    return among_sides - np.einsum("kit,kjt->ijt", explained, explained), rank(pivots)


def whiten(rows: Floats) -> tuple[Floats, Floats]:
    """Cholesky's steps on [A B], in place: B with the features of A made uncorrelated, and the pivots.

    Only the upper triangle of A is read. A row that earlier ones determine becomes 0.
    """
    pivots = np.empty((len(rows), rows.shape[2]))
    for at, pivot in enumerate(pivots):
        row = rows[at, at:]
        if at:
            row -= np.einsum("kt,kjt->jt", rows[:at, at], rows[:at, at:])
        pivot[:] = row[0]
        row *= 1 / np.sqrt(np.where(pivot > NEGLIGIBLE, pivot, np.inf))
    return rows[:, len(rows) :], pivots


def rank(pivots: Floats) -> Ints:
    return (pivots > NEGLIGIBLE).sum(axis=0)


def given_each_subset(covariance: Floats, widths: Sequence[int]) -> Floats:
    """Regress out each subset of the leading blocks, which have these widths, by the sweep operator.

    The result is what is left among the remaining features, as [feature, feature, subset]. Each block doubles the
    subsets, so the first is the lowest bit of their numbers.
    """
    left = covariance[:, :, None]
    for width in widths:
        checkpoint()
        swept = left
        for _ in range(width):
            pivot = swept[0, 0]
            swept = swept[1:, 1:] - swept[1:, :1] * (swept[0, 1:] / np.where(pivot > NEGLIGIBLE, pivot, np.inf))
        left = np.concatenate([left[width:, width:], swept], axis=2)
    return left
