"""Correlations over the rows that are complete for each test's own variables."""

from __future__ import annotations

import numpy as np

from rcpc_logic.oracles.arrays import Bools, Floats, Ints, batches
from rcpc_logic.stats.gaussian import NEGLIGIBLE
from rcpc_logic.stats.table import row_keys

_CELLS_AT_ONCE = 1 << 16  # what the processor's cache holds


class CompleteRows:
    """`features` has a row for each feature and a column for each case, and `present` says which cells count.

    A test needs only sums of products, over cases that it takes or leaves by their pattern of missing cells. So the
    cases of a common pattern give way to their triangular factor, which is shorter and has the same sums.
    """

    def __init__(self, features: Floats, present: Bools) -> None:
        # The last feature is constant, so its products count the cases and add up the other features.
        constant = np.ones(features.shape[1], bool)
        self._features, self._present = _shortened(np.vstack([features, constant]), np.vstack([present, constant]))

    def correlations(self, chosen: Ints) -> tuple[Floats, Ints]:
        """For each row of features in `chosen`: their correlations as [test, feature, feature], and the cases used."""
        ordered = np.sort(chosen, axis=1)
        _, first, which = np.unique(row_keys(ordered), return_index=True, return_inverse=True)
        matrices, cases = self._of_sets(ordered[first])  # once for each set, whichever two of it are tested
        place = np.argsort(np.argsort(chosen, axis=1), axis=1)
        return matrices[which[:, None, None], place[:, :, None], place[:, None]], cases[which]

    def _of_sets(self, chosen: Ints) -> tuple[Floats, Ints]:
        count, width = chosen.shape
        with_constant = np.column_stack([chosen, np.full(count, len(self._features) - 1)])
        sums = np.empty((count, width + 1, width + 1))
        for part in batches(count, max(1, _CELLS_AT_ONCE // ((width + 1) * self._features.shape[1]))):
            values = self._features[with_constant[part]]
            values *= self._present[chosen[part]].all(axis=1, keepdims=True).astype(float)
            np.matmul(values, values.transpose(0, 2, 1), out=sums[part])
        cases, totals = sums[:, -1, -1], sums[:, -1, :-1]
        covariance = sums[:, :-1, :-1] - totals[:, :, None] * totals[:, None] / np.maximum(cases, 1)[:, None, None]
        variance, squares = (matrix.diagonal(axis1=1, axis2=2)[:, :width] for matrix in (covariance, sums))
        deviation = np.sqrt(np.where(variance > NEGLIGIBLE * squares, variance, np.inf))
        return covariance / deviation[:, :, None] / deviation[:, None], np.rint(cases).astype(np.intp)


def _shortened(features: Floats, present: Bools) -> tuple[Floats, Bools]:
    _, pattern, cases = np.unique(row_keys(np.packbits(present, axis=0).T), return_inverse=True, return_counts=True)
    kept = np.ones(len(pattern), bool)
    for common in np.flatnonzero(cases > len(features)):
        alike = np.flatnonzero(pattern == common)
        features[:, alike[: len(features)]] = np.transpose(np.linalg.qr(features[:, alike].T, mode="r"))
        kept[alike[len(features) :]] = False
    return features.compress(kept, axis=1), present.compress(kept, axis=1)
