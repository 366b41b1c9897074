"""Which score suits a sample, and at what prices."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np

from rcpc_logic.model.bits import mask_of
from rcpc_logic.model.errors import InputError
from rcpc_logic.model.fit import Costing
from rcpc_logic.model.names import joined
from rcpc_logic.oracles.arrays import Floats
from rcpc_logic.stats.gaussian import NEGLIGIBLE, FisherZ, correlation_of
from rcpc_logic.stats.sample import MIN_ROWS, Sample
from rcpc_logic.stats.scores.base import Score
from rcpc_logic.stats.scores.linear import LinearScore
from rcpc_logic.stats.scores.missing import expected_covariance, scarcest
from rcpc_logic.stats.scores.multinomial import MultinomialScore
from rcpc_logic.stats.table import Column, normal_scores

PARAMETER_PRICE = 2.0
RARE = 5
"""A category with fewer rows gets no indicator: two that fell on one row would look like a perfect correlation."""
INDICATOR_NOISE = 1e-3
"""The share of variance added to each indicator, since one may determine another, as a town does its country."""
_CROOKED = 0.05  # the share of a column's association that a line may miss, if its numbers are to be read as an order


def edge_price(rows: int, size: int) -> float:
    return 1.5 * math.log(rows) - PARAMETER_PRICE


def default_margin(costing: Costing) -> float:
    return round(max(costing.edge_price + costing.parameter_price - 3, 1), 1)


def score_for(sample: Sample) -> Score:
    if sample.columns is None:
        assert isinstance(sample, FisherZ)
        return _checked(
            sample, LinearScore(sample.correlation, [1] * sample.size, -1, _costing(sample, "linear", sample.rows, []))
        )
    columns = [sample.columns[name] for name in sample.names.sorted]
    observed = ~np.isnan([column.values for column in columns])
    rows = observed.shape[1]
    if not observed.all():
        scarce, rows = scarcest(observed)
        if rows < MIN_ROWS:
            raise InputError(
                f"only {rows} rows have all of {joined(sample.names.at(scarce))}, expected at least {MIN_ROWS}; "
                "leave out the emptiest with --ignore"
            )
    scores = np.array([normal_scores(column.values) for column in columns])
    unordered = _unordered(columns, scores)
    complete = observed.all(axis=0)
    discrete = all(column.kind != "continuous" for column in columns) and 2 * len(unordered) >= len(columns)
    if discrete and 2 * complete.sum() >= rows:
        codes = np.array([np.unique(column.values[complete], return_inverse=True)[1] for column in columns])
        return MultinomialScore(codes, _costing(sample, "multinomial", codes.shape[1], range(sample.size)))
    blocks = [_indicators(columns[v].values) if v in unordered else scores[v, None] for v in range(sample.size)]
    table, widths = np.concatenate(blocks), [len(block) for block in blocks]
    correlation = correlation_of(np.atleast_2d(np.cov(table)) if complete.all() else expected_covariance(table))
    noisy = np.flatnonzero(np.repeat([v in unordered for v in range(sample.size)], widths))
    correlation[noisy, noisy] += INDICATOR_NOISE
    costing = _costing(sample, "linear", rows, unordered)
    return _checked(sample, LinearScore(correlation, widths, ~mask_of(unordered), costing, table))


def _costing(sample: Sample, model: Literal["linear", "multinomial"], rows: int, unordered: Sequence[int]) -> Costing:
    price = round(edge_price(rows, sample.size), 1)
    return Costing(model, rows, PARAMETER_PRICE, price, sample.names.at(unordered))


def _checked(sample: Sample, score: LinearScore) -> LinearScore:
    """Where one column determines another, some DAGs would fit infinitely well."""
    correlation, owners = score.correlation, np.repeat(np.arange(sample.size), score.widths)
    if len(twins := np.argwhere(np.triu(np.abs(correlation) > 1 - NEGLIGIBLE, 1))):
        raise sample.determined(owners[twins[0]].tolist())
    if score.costing.rows > 2 * len(correlation) and np.linalg.eigvalsh(correlation)[0] < NEGLIGIBLE:
        values, vectors = np.linalg.eigh(correlation)
        involved = set(owners[np.abs(vectors[:, 0]) > 1e-6].tolist())
        if values[0] > -1e-6:
            raise sample.determined(involved)
        names = joined(sample.names.at(sorted(involved)))
        raise InputError(f"no data have these covariances among {names}: the matrix is not positive definite")
    return score


def _unordered(columns: Sequence[Column], scores: Floats) -> list[int]:
    found = [vertex for vertex, column in enumerate(columns) if column.kind == "categorical"]
    if numbered := [vertex for vertex, column in enumerate(columns) if column.kind == "ordered"]:
        spread = np.maximum(np.nanstd(scores, axis=1, keepdims=True), NEGLIGIBLE)
        standard = np.nan_to_num((scores - np.nanmean(scores, axis=1, keepdims=True)) / spread)
        found += [vertex for vertex in numbered if _are_codes(columns[vertex], vertex, standard)]
    return sorted(found)


def _are_codes(column: Column, vertex: int, standard: Floats) -> bool:
    """Whole numbers may be ratings, or codes. They are codes if the other columns' means do not follow them."""
    present = ~np.isnan(column.values)
    levels, first, counts = np.unique(column.values[present], return_index=True, return_counts=True)
    sums = np.delete(standard @ (column.values[:, None] == levels), vertex, axis=0)
    sums -= np.outer(sums.sum(axis=1), counts / counts.sum())
    line = standard[vertex, present][first]
    by_level = (sums**2 / counts).sum(axis=1)
    missed = by_level - (sums @ line) ** 2 / (line**2 @ counts)
    freedom = len(levels) - 2
    clear = missed > PARAMETER_PRICE * freedom + edge_price(counts.sum(), len(standard))
    return bool((missed[clear] - freedom).sum() > _CROOKED * by_level.sum())


def _indicators(values: Floats) -> Floats:
    """One for each category but the commonest. Rare ones are pooled with that, unless there is nothing else."""
    levels, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    others = np.argsort(-counts, kind="stable")[1:]
    kept = levels[others[counts[others] >= RARE]]
    if not len(kept):
        return np.zeros((1, len(values)))
    return np.where(np.isnan(values), np.nan, values == kept[:, None])
