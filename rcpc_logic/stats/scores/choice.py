"""Which score suits a sample."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rcpc_logic.model.bits import mask_of
from rcpc_logic.model.constants import ENOUGH_COMPLETE, INDICATOR_NOISE, MISSING_RIDGE, RARE_CATEGORY, SHORT_SCALE
from rcpc_logic.model.errors import InputError
from rcpc_logic.model.names import joined
from rcpc_logic.oracles.arrays import Bools, Floats
from rcpc_logic.stats.choice import has_light_tails, mere_codes
from rcpc_logic.stats.gaussian import NEGLIGIBLE, FisherZ, correlation_of
from rcpc_logic.stats.likelihood import expected_covariance
from rcpc_logic.stats.sample import MIN_ROWS, Sample
from rcpc_logic.stats.scores.base import Score
from rcpc_logic.stats.scores.linear import LinearScore
from rcpc_logic.stats.scores.multinomial import MultinomialScore
from rcpc_logic.stats.scores.prices import Shape, linear_prices, multinomial_prices
from rcpc_logic.stats.table import Column

_ROUNDING = 1e-6  # in the eigenvalues and eigenvectors of a matrix that was typed or printed


def score_for(sample: Sample) -> Score:
    if sample.columns is None:
        assert isinstance(sample, FisherZ)
        prices = linear_prices(sample.rows, sample.size, "gaussian", ())
        return _checked(sample, LinearScore(sample.correlation, [1] * sample.size, -1, prices))
    by_name = {name: sample.columns[name] for name in sample.names.sorted}
    columns = list((by_name | mere_codes(by_name)).values())
    observed = ~np.array([column.missing for column in columns])
    rows, complete = _rows_counted(sample, observed), observed.all(axis=0)
    categorical = [vertex for vertex, column in enumerate(columns) if column.kind == "categorical"]
    discrete = all(column.kind != "continuous" for column in columns) and 2 * len(categorical) >= len(columns)
    levels = [column.levels for column in columns]
    if discrete and complete.sum() >= ENOUGH_COMPLETE * rows:
        codes = np.array([np.unique(column.codes[complete], return_inverse=True)[1] for column in columns])
        return MultinomialScore(
            codes, ~observed[:, complete], multinomial_prices(codes.shape[1], levels, sample.names.sorted)
        )
    if discrete:
        codes = np.array([column.codes for column in columns], np.intp) * observed
        return MultinomialScore(codes, ~observed, multinomial_prices(rows, levels, sample.names.sorted))
    blocks = [_indicators(c) if c.kind == "categorical" else c.by_normal_scores().values[None] for c in columns]
    table, widths = np.concatenate(blocks), [len(block) for block in blocks]
    correlation = _correlation(table)
    noisy = np.flatnonzero(np.repeat([column.kind == "categorical" for column in columns], widths))
    correlation[noisy, noisy] += INDICATOR_NOISE
    prices = linear_prices(rows, sample.size, _shape(columns), sample.names.at(categorical))
    return _checked(sample, LinearScore(correlation, widths, ~mask_of(categorical), prices, table))


def _rows_counted(sample: Sample, observed: Bools) -> int:
    """Those that have the two variables least often seen together, and the worst third: edges are judged given one."""
    if observed.all():
        return int(observed.shape[1])
    seen = observed.astype(np.float32)
    pair = list(divmod(int((seen @ seen.T).argmin()), len(seen)))
    with_third = np.count_nonzero(observed & observed[pair].all(axis=0), axis=1)
    if (rows := int(with_third.min())) < MIN_ROWS:
        names = joined(sample.names.at(sorted({*pair, int(with_third.argmin())})))
        raise InputError(
            f"only {rows} rows have all of {names}, and weighing DAGs needs at least {MIN_ROWS}; "
            "leave out the emptiest with --ignore"
        )
    return rows


def _shape(columns: Sequence[Column]) -> Shape:
    varying = [column for column in columns if column.levels > 1]
    if any(column.kind != "categorical" and column.levels <= SHORT_SCALE for column in varying):
        return "coarse"
    plain = (column.kind != "categorical" and has_light_tails(column.shape, len(column.present)) for column in varying)
    return "gaussian" if all(plain) else "bent"


def _indicators(column: Column) -> Floats:
    """One for each category but the commonest, with which the rare ones are pooled."""
    kept = [level for level in column.indicated if column.counts[level] >= RARE_CATEGORY]
    indicators = column.codes == np.array(kept or [-1])[:, None]
    return np.where(column.missing, np.nan, indicators)


def _correlation(table: Floats) -> Floats:
    holes = np.isnan(table)
    if not holes.any():
        centred = table - table[:, :1]  # which makes a constant line exactly 0
        centred -= centred.mean(axis=1, keepdims=True)
        return correlation_of(centred @ centred.T)
    ridge = MISSING_RIDGE * (len(table) / table.shape[1]) ** 2
    centred = np.nan_to_num(table - np.nanmean(table, axis=1, keepdims=True))
    return correlation_of(expected_covariance(centred, holes, ridge)[0])


def _checked(sample: Sample, score: LinearScore) -> LinearScore:
    """Where some columns determine another, some DAGs would fit infinitely well."""
    correlation, owners = score.correlation, np.repeat(np.arange(sample.size), score.widths)
    if len(twins := np.argwhere(np.triu(np.abs(correlation) > 1 - NEGLIGIBLE, 1))):
        raise sample.determined(owners[twins[0]].tolist())
    if score.has_spare_rows and np.linalg.eigvalsh(correlation)[0] < NEGLIGIBLE:
        values, vectors = np.linalg.eigh(correlation)
        involved = set(owners[np.abs(vectors[:, 0]) > _ROUNDING].tolist())
        if values[0] > -_ROUNDING:
            raise sample.determined(involved)
        names = joined(sample.names.at(sorted(involved)))
        raise InputError(f"no data have these covariances among {names}: the matrix is not positive definite")
    return score
