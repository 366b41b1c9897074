"""Columns that are a multiple or a weighted sum of others. Each hides the effects of the rest."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from rcpc_logic.model.clock import checkpoint
from rcpc_logic.oracles.arrays import Floats

_ROUNDING = 1e-7  # the share of its variance that a determined column keeps in a matrix written to 8 digits
_SPARE_ROWS = 10  # beyond the number of columns; with fewer, relations hold by chance


def linear_relations(correlation: Floats, rows: int, share: float = _ROUNDING) -> Iterator[tuple[list[int], Floats]]:
    """For each column that earlier ones determine: those columns and itself, and weights that add them up to 0.

    A column counts as determined if it keeps less than `share` of its variance.
    """
    size = len(correlation)
    if rows < size + _SPARE_ROWS or _is_regular(correlation, share):
        return
    # Row k of `residuals` holds the weights that give what is new in the k-th undetermined column, standardised.
    residuals, found = np.zeros((size, size)), 0
    for column in range(size):
        checkpoint()
        loadings = residuals[:found] @ correlation[column]
        weights = -loadings @ residuals[:found]
        weights[column] = 1
        left = 1 - loadings @ loadings
        if abs(left) < share * (weights @ weights):
            involved = np.flatnonzero(weights**2 > 10 * share)  # a smaller weight is only rounding
            yield involved.tolist(), weights[involved]
        elif left > 0:
            residuals[found] = weights / np.sqrt(left)
            found += 1


def _is_regular(correlation: Floats, share: float) -> bool:
    shrunk = correlation.copy()
    np.fill_diagonal(shrunk, 1 - share)
    try:
        np.linalg.cholesky(shrunk)
    except np.linalg.LinAlgError:
        return False
    return True
