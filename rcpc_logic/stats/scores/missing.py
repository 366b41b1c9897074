"""Tables with missing cells."""

from __future__ import annotations

import numpy as np

from rcpc_logic.model.clock import checkpoint
from rcpc_logic.oracles.arrays import Bools, Floats

_MOST_ROUNDS = 200
_SETTLED = 0.01  # the largest change in a round of EM, in standard errors of a correlation
_CELLS_AT_ONCE = 1 << 22


def scarcest(observed: Bools) -> tuple[list[int], int]:
    """The two variables that are least often observed together, with the worst third, and the rows that have them all.

    An edge is judged given some other variable, so it is these rows that a margin may count.
    """
    seen = observed.astype(np.float32)
    together = seen @ seen.T
    pair = [int(vertex) for vertex in np.unravel_index(together.argmin(), together.shape)]
    with_third = np.count_nonzero(observed & observed[pair].all(axis=0), axis=1)
    return sorted({*pair, int(with_third.argmin())}), int(with_third.min())


def expected_covariance(columns: Floats) -> Floats:
    """The Gaussian estimate by EM (Dempster, Laird and Rubin 1977), of the columns in standard units."""
    size, rows = columns.shape
    spread = np.nanstd(columns, axis=1, keepdims=True)
    table = ((columns - np.nanmean(columns, axis=1, keepdims=True)) / np.where(spread > 0, spread, 1)).T
    absent = np.isnan(table)
    counts = absent.sum(axis=1)
    groups = [
        (part[:, None], np.nonzero(absent[part])[1].reshape(len(part), count))
        for count in np.unique(counts[counts > 0])
        for alike in [np.flatnonzero(counts == count)]
        for part in np.array_split(alike, min(len(alike), 1 + len(alike) * count**2 // _CELLS_AT_ONCE))
    ]
    ridge = 0.1 * (size / rows) ** 2 * np.eye(size)  # keeps a wide table's estimate invertible, and spares a long one's
    mean, covariance = np.zeros(size), np.eye(size)
    for _ in range(_MOST_ROUNDS):
        precision = np.linalg.inv(covariance)
        centred = np.where(absent, 0, table - mean)
        pull, uncertainty = centred @ precision, np.zeros(size * size)
        for part, holes in groups:
            checkpoint("missing cells")
            cells = holes[:, :, None] * size + holes[:, None]
            left = np.linalg.inv(precision.take(cells))
            centred[part, holes] = -np.einsum("rab,rb->ra", left, pull[part, holes])
            uncertainty += np.bincount(cells.ravel(), left.ravel(), size * size)
        shift = centred.mean(axis=0)
        earlier, mean = covariance, mean + shift
        covariance = (centred.T @ centred + uncertainty.reshape(size, size)) / rows - np.outer(shift, shift) + ridge
        if np.abs(covariance - earlier).max() < _SETTLED / rows:
            break
    return covariance
