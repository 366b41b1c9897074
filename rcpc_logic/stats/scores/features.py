"""The features by which a column enters a model. Each is a line with a value for each row, and NaN for a hole."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rcpc_logic.model.constants import GAIN_BY_NORMAL_SCORES, RARE_CATEGORY, RELATED_BY_CHANCE
from rcpc_logic.oracles.arrays import Bools, Floats
from rcpc_logic.stats.choice import has_light_tails
from rcpc_logic.stats.gaussian import NEGLIGIBLE
from rcpc_logic.stats.table import Column


def indicators(column: Column) -> Floats:
    """One for each category but the commonest, with which the rare ones are pooled."""
    kept = [level for level in column.indicated if column.counts[level] >= RARE_CATEGORY]
    return np.where(column.missing, np.nan, column.codes == np.array(kept or [-1])[:, None])


def curve_features(column: Column) -> Floats:
    """A number's rank, scaled from -1 to 1, and the square of that. Together they follow a bend or a U."""
    from scipy.special import ndtr

    if column.kind == "categorical":
        return indicators(column)
    ranks = 2 * ndtr(column.by_normal_scores().values) - 1
    return np.array([ranks, ranks**2] if column.levels > 2 else [ranks])


def standardised(lines: Floats) -> Floats:
    """Each line with mean 0 and variance 1, and with 0 in its holes. A constant one is all 0."""
    holes = np.isnan(lines)
    present = np.count_nonzero(~holes, axis=1, keepdims=True).clip(1)
    centred = np.where(holes, 0, lines - np.fmin.reduce(lines, axis=1, keepdims=True))
    centred -= centred.sum(axis=1, keepdims=True) / present
    centred[holes] = 0
    spread = np.sqrt(np.vecdot(centred, centred)[:, None] / present)
    return centred / np.where(spread > 0, spread, np.inf)


def related_pairs(blocks: Sequence[Floats], worth: Floats) -> Bools:
    """Which columns, given by their features, clearly depend on each other. `worth` is that of a pair's rows.

    Choices that touch the whole table go by these alone, so that a column of noise changes none of them.
    """
    from scipy.special import chdtrc

    widths = np.array([len(block) for block in blocks])
    starts, lines = np.cumsum(widths) - widths, np.concatenate([_uncorrelated(block) for block in blocks])
    squares = np.add.reduceat(np.add.reduceat((lines @ lines.T) ** 2, starts), starts, axis=1)
    freedom, statistics = np.outer(widths, widths), squares / worth
    related = statistics > freedom + 5  # spares most p-values
    related[related] = chdtrc(freedom[related], statistics[related]) < RELATED_BY_CHANCE / len(blocks) ** 2
    np.fill_diagonal(related, False)
    return related


def _uncorrelated(block: Floats) -> Floats:
    lines = standardised(block)
    variances, axes = np.linalg.eigh(lines @ lines.T / np.count_nonzero(~np.isnan(block[0])))
    return (axes / np.sqrt(np.where(variances > NEGLIGIBLE, variances, np.inf))).T @ lines


def needing_normal_scores(columns: Sequence[Column], related: Bools) -> list[int]:
    """The skewed or long-tailed numbers whose correlations with the related columns are clearly larger by ranks.

    Normal scores tame outliers and straighten a logarithmic scale. But they bend a relation that was straight, and then
    all the effects of one cause share that error, and false edges join them.
    """
    numeric = [vertex for vertex, column in enumerate(columns) if column.kind != "categorical"]
    suspects = [v for v in numeric if not has_light_tails(columns[v].shape, len(columns[v].present))]
    if not suspects:
        return []
    blocks = [indicators(c) if c.kind == "categorical" else c.values[None] for c in columns]
    ranked = [columns[v].by_normal_scores().values[None] if v in suspects else block for v, block in enumerate(blocks)]
    starts = np.cumsum([0, *map(len, blocks[:-1])])

    def squared_correlations(blocks: Sequence[Floats]) -> Floats:
        lines = standardised(np.concatenate(blocks))
        return (np.add.reduceat((lines[starts[suspects]] @ lines.T) ** 2, starts, axis=1) * related[suspects]).sum(
            axis=1
        )

    gaining = squared_correlations(ranked) >= GAIN_BY_NORMAL_SCORES * squared_correlations(blocks)
    return np.compress(gaining, suspects).tolist()
