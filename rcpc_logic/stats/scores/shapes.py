"""The shape of a variable's dependence on its parents: whether it is curved, and whether an effect goes one way."""

from __future__ import annotations

import math
from itertools import combinations

import numpy as np

from rcpc_logic.model.bits import members
from rcpc_logic.model.constants import (
    CURVED_SHARE,
    FALSE_ALARMS,
    MIN_ROWS,
    PARENTS_MULTIPLIED,
    SIGN_BINS,
    SIGN_DEVIATIONS,
)
from rcpc_logic.oracles.arrays import Floats
from rcpc_logic.stats.scores.base import Model
from rcpc_logic.stats.scores.features import standardised
from rcpc_logic.stats.scores.linear import LinearModel


def curved_share(model: Model, vertex: int, parents: int) -> float:
    """How much of what a line leaves the parents' squares, cubes and products explain. 0 unless it matters."""
    from scipy.special import fdtrc

    if not isinstance(model, LinearModel) or model.features is None or not model.ordered[vertex]:
        return 0
    if not (ordered := [parent for parent in members(parents) if model.ordered[parent]]):
        return 0
    family = _complete(model, [vertex, *ordered, *(parent for parent in members(parents) if parent not in ordered)])
    inputs = family[1 : 1 + len(ordered)]
    squares = inputs * inputs
    curves = [*squares, *(squares * inputs), *(a * b for a, b in combinations(inputs[:PARENTS_MULTIPLIED], 2))]
    if (freedom := min(family.shape[1], model.costing.rows) - len(family) - len(curves)) <= len(curves):
        return 0
    lines = np.array([*family, *curves])
    lines -= lines.mean(axis=1, keepdims=True)
    covariance = lines @ lines.T / lines.shape[1]
    share = 1 - _leftover(covariance) / _leftover(covariance[: len(family), : len(family)])
    if share <= CURVED_SHARE:
        return 0
    statistic = share / max(1 - share, 1e-12) * freedom / len(curves)
    return share if fdtrc(len(curves), freedom, statistic) < FALSE_ALARMS else 0


def one_way_sign(model: Model, tail: int, head: int, parents: int) -> int | None:
    """The sign of a parent's slope, unless the effect clearly goes the other way in some part of the table.

    That part may be a stretch of the parent's own values, as in a U, or the high or low values of another parent.
    """
    others = parents & ~(1 << tail)
    sign = model.slope_sign(tail, head, others)
    if sign is None or not isinstance(model, LinearModel) or model.features is None:
        return sign
    family = _complete(model, [head, tail, *members(others)])
    if family.shape[1] < MIN_ROWS + len(family):
        return sign
    outcome, cause, rest = family[0], family[1], family[2:]
    slopes = np.linalg.lstsq(family[1:] @ family[1:].T, family[1:] @ outcome)[0]
    effect = sign * (outcome - slopes[1:] @ rest)
    needed = SIGN_DEVIATIONS * math.sqrt(max(1, len(cause) / model.costing.rows))
    return None if max(_largest_fall(cause, effect), _steepest_fall(cause, effect, rest)) > needed else sign


def _complete(model: LinearModel, vertices: list[int]) -> Floats:
    """Their features, standardised, on the rows that have them all."""
    assert model.features is not None
    if model.in_rows is True and model.full_lines is not None:
        return model.full_lines[model.columns(vertices)]
    lines = model.features[model.columns(vertices)]
    lines = lines.compress(~np.isnan(lines).any(axis=0) & model.in_rows, axis=1)
    return standardised(lines) if lines.size else lines


def _leftover(covariance: Floats) -> float:
    """The variance of the first variable, given the others."""
    slopes = np.linalg.lstsq(covariance[1:, 1:], covariance[0, 1:])[0]
    return max(float(covariance[0, 0] - slopes @ covariance[0, 1:]), 1e-12)


def _largest_fall(cause: Floats, effect: Floats) -> float:
    """In standard errors, from the mean effect in one bin of the cause to that in a higher bin."""
    edges = np.sort(cause)[len(cause) * np.arange(1, SIGN_BINS) // SIGN_BINS]
    bins = (cause > edges[:, None]).sum(axis=0)
    filled = np.bincount(bins) > 0
    counts, sums, squares = (np.bincount(bins, weights)[filled] for weights in (None, effect, effect**2))
    means = sums / counts
    variance = max(1e-12, (squares - sums * means).sum() / len(cause))
    return float(np.triu((means[:, None] - means) / np.sqrt(variance * (1 / counts[:, None] + 1 / counts))).max())


def _steepest_fall(cause: Floats, effect: Floats, others: Floats) -> float:
    """In standard errors, of the slope among the rows where one of the `others` is high, or is low."""
    if not len(others):
        return 0
    terms = np.array([np.ones(len(cause)), cause, effect, cause * cause, effect * effect, cause * effect])
    strata = (np.concatenate([others < -0.5, others > 0.5]).astype(float) @ terms.T).tolist()
    falls = (
        (x * y / n - xy) / math.sqrt(max(1e-12, (xx - x * x / n) * (yy - y * y / n) / n))
        for n, x, y, xx, yy, xy in strata
        if n >= MIN_ROWS
    )
    return max(falls, default=0)
