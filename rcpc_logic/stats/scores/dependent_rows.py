"""What rows are worth when they depend on one another: a series, repeated measures, or copies.

Chance correlations are then larger. The factor by which their variance grows is a pair's design effect (Kish 1965). It
is large only if both columns follow the dependence, so a lone counter or random walk costs the other columns nothing.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from rcpc_logic.model.constants import (
    DISTINCT_ROWS_FOR_COPIES,
    IDENTIFYING_SHARE,
    LEAST_AUTOCORRELATION,
    MIN_ROWS,
    SERIAL_DEVIATIONS,
    SHORT_SCALE,
)
from rcpc_logic.oracles.arrays import Bools, Floats, Ints
from rcpc_logic.stats.experiments import experiments_of
from rcpc_logic.stats.gaussian import NEGLIGIBLE
from rcpc_logic.stats.scores.features import standardised
from rcpc_logic.stats.table import Column


def design_effects(
    columns: Sequence[Column], blocks: Sequence[Floats], groups: Ints | None, intervened: Bools | None
) -> Floats:
    """For each pair of columns, 1 or more. `blocks` are their features for curves."""
    lines = [standardised(b if c.kind == "categorical" else b[:1]) for c, b in zip(columns, blocks, strict=True)]
    effects = np.maximum(
        _in_series(columns, lines if intervened is None else _less_experiments(lines, intervened)), _copies(columns)
    )
    return effects if groups is None else np.maximum(effects, _in_groups(lines, groups))


def _less_experiments(lines: Sequence[Floats], intervened: Bools) -> list[Floats]:
    """An experiment's rows often stand together, in order of dose. What the values set explain there is no series."""
    owners = np.repeat(np.arange(len(lines)), [len(block) for block in lines])
    left = np.concatenate(lines)
    experiments = experiments_of(intervened)
    for experiment in np.flatnonzero(np.bincount(experiments) >= MIN_ROWS):
        rows = np.flatnonzero(experiments == experiment)
        cells = left[:, rows]
        basis = np.vstack([np.ones(len(rows)), cells[intervened[owners, rows[0]]]])
        left[:, rows] = np.where(cells == 0, 0, cells - cells @ np.linalg.pinv(basis) @ basis)
    return np.split(left, np.flatnonzero(np.diff(owners)) + 1)


def _in_groups(lines: Sequence[Floats], groups: Ints) -> Floats:
    """It grows with the other rows in a row's group, and with both columns' correlations within groups."""
    sizes = np.bincount(groups).astype(float)
    pairs = max(1.0, float(sizes @ (sizes - 1)))
    products = [max((np.bincount(groups, line) ** 2).sum() - line @ line for line in block) for block in lines]
    within = np.clip(np.array(products) / pairs, 0, 1)
    return 1 + pairs / len(groups) * np.outer(within, within)


def _in_series(columns: Sequence[Column], lines: Sequence[Floats]) -> Floats:
    """Bartlett's (1935) sum over lags of the product of two autocorrelations.

    A random walk's estimated ones fade too fast, so the result is at least that of a first-order autoregression.
    """
    size, rows = len(lines), lines[0].shape[1]
    noise = SERIAL_DEVIATIONS / math.sqrt(rows)
    smoothest = np.array([block[_lag_one(block).argmax()] for block in lines])
    smooth = _lag_one(smoothest) > noise
    if np.count_nonzero(smooth) < 2:
        return np.ones((size, size))
    serial = np.zeros(size, bool)
    serial[smooth] = _lag_one(_less_sorting(smoothest[smooth], columns, lines)) > max(noise, LEAST_AUTOCORRELATION)
    spectra = np.abs(np.fft.rfft(smoothest[smooth], 2 * rows)) ** 2
    products = np.fft.irfft(spectra)[:, : rows // 2]
    lagged = products[:, 1:] / products[:, :1]
    lagged *= np.logical_and.accumulate(lagged > noise / 2, axis=1)
    first = np.outer(lagged[:, 0], lagged[:, 0])
    effects = np.ones((size, size))
    effects[np.ix_(smooth, smooth)] = np.maximum(1 + 2 * lagged @ lagged.T, (1 + first) / (1 - first))
    return np.where(serial | serial[:, None], effects, 1)


def _lag_one(lines: Floats) -> Floats:
    squares = np.vecdot(lines, lines)
    return np.vecdot(lines[:, 1:], lines[:, :-1]) / np.where(squares > NEGLIGIBLE * lines.shape[1], squares, np.inf)


def _less_sorting(smooth: Floats, columns: Sequence[Column], lines: Sequence[Floats]) -> Floats:
    """What is left of these lines once sorting is allowed for. If the rows were merely sorted, that is noise.

    The table may have been sorted by a column that it no longer has, so a slow trend is taken out too.
    """
    position = np.linspace(-1, 1, smooth.shape[1])
    trends = [position**power for power in range(4)]
    for key in _sort_keys(columns):
        powers = (1,) if columns[key].kind == "categorical" else range(1, 6)
        trends += [line**power for line in lines[key] for power in powers]
    basis = np.transpose(trends)
    left = smooth - (basis @ np.linalg.lstsq(basis, smooth.T)[0]).T
    return np.where(smooth == 0, 0, left)  # holes stay holes


def _sort_keys(columns: Sequence[Column]) -> list[int]:
    """The first is in order throughout, and each further one among the rows that tie in the earlier ones."""
    keys: list[int] = []
    tied = np.ones(len(columns[0].values) - 1, bool)
    while (key := next((v for v, column in enumerate(columns) if _in_order(column, tied)), None)) is not None:
        keys.append(key)
        tied &= np.diff(columns[key].codes) == 0
    return keys


def _in_order(column: Column, tied: Bools) -> bool:
    """A few categories may come in any order, so long as each comes in one run."""
    steps = np.diff(column.values)[tied]
    up, down, stretches = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0), 1 + np.count_nonzero(~tied)
    in_runs = column.levels <= SHORT_SCALE and up + down <= stretches * (column.levels - 1) < len(steps) / 2
    return bool(up + down and (not up or not down or in_runs))


def _copies(columns: Sequence[Column]) -> float:
    """How often a row occurs on average, wherever it stands, if chance cannot account for its repeats."""
    rows, levels = len(columns[0].values), sorted(column.levels for column in columns)
    if levels[-1] == rows or len(levels) < 2:
        return 1
    codes = np.column_stack([column.codes for column in columns])
    counts = np.unique(codes.view(f"V{codes[0].nbytes}"), return_counts=True)[1]
    if len(counts) < DISTINCT_ROWS_FOR_COPIES:
        return 1
    if levels[-2] >= IDENTIFYING_SHARE * len(counts):  # two columns each tell the rows apart, and yet repeat together
        return rows / len(counts)
    return float(np.gcd.reduce(counts)) if 2 * len(counts) < math.prod(levels) else 1
