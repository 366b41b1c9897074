"""The scores that must agree on a sample.

No one model is right for a real table, and what one gets wrong it gets wrong with confidence. So there are up to three:
lines (or, on categories, tables of probabilities); the same with slack, which ignores faint edges; and curves.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rcpc_logic.model.constants import (
    CURVES_MARGIN_SHARE,
    ENOUGH_COMPLETE,
    FALSE_ALARMS,
    FILLED_ROWS_FACTOR,
    INDICATOR_NOISE,
    MIN_ROWS,
    SHORT_SCALE,
    UNEVEN_MISSING,
)
from rcpc_logic.model.errors import InputError, LimitError
from rcpc_logic.model.fit import Costing
from rcpc_logic.model.knowledge import KnownArrows
from rcpc_logic.model.names import joined, quote
from rcpc_logic.oracles.arrays import Bools, Floats
from rcpc_logic.stats.choice import mere_codes
from rcpc_logic.stats.experiments import Regimes
from rcpc_logic.stats.gaussian import NEGLIGIBLE, FisherZ
from rcpc_logic.stats.sample import Sample, Unusable
from rcpc_logic.stats.scores import prices
from rcpc_logic.stats.scores.base import Model, Score
from rcpc_logic.stats.scores.dependent_rows import design_effects
from rcpc_logic.stats.scores.features import curve_features, needing_normal_scores, related_pairs
from rcpc_logic.stats.scores.linear import LinearModel, estimated_correlation
from rcpc_logic.stats.scores.multinomial import MultinomialModel

_ROUNDING = 1e-6  # in the eigenvalues and eigenvectors of a matrix that was typed or printed
_MOST_REGIME_CELLS = 1 << 28  # each regime has its own correlations or codes, and together these may take 2 GB


class Table:
    """How a sample's columns enter the models, and what its rows are worth.

    Whatever is chosen for the whole table goes by the columns that are related to some other, `involved`.
    """

    def __init__(self, sample: Sample, filled_rows_factor: float = FILLED_ROWS_FACTOR) -> None:
        assert sample.columns is not None
        self.sample, self.names = sample, sample.names
        by_name = {name: sample.columns[name] for name in self.names.sorted}
        self.columns = columns = list((by_name | mere_codes(by_name)).values())
        self.categorical = np.array([column.kind == "categorical" for column in columns])
        self.short_scales = ~self.categorical & [column.levels <= SHORT_SCALE for column in columns]
        self.observed = ~np.array([column.missing for column in columns])
        self.together = _rows_together(self.observed)
        self._rows_for_edges(np.ones(len(columns), bool))
        if sample.intervened is not None and not self.observed.all():
            self._check_evenly_missing(sample.intervened)
        self.curves = list(map(curve_features, columns))
        self.design_effects = design_effects(columns, self.curves, sample.groups, sample.intervened)
        self.related = related_pairs(self.curves, self.together * self.design_effects)
        pairs = self.related if self.related.any() else ~np.eye(len(columns), dtype=bool) | (len(columns) == 1)
        self.involved = pairs.sum(axis=0) > 0
        self.typical_effect = float(np.median(self.design_effects[pairs]))
        self.discrete = self._is_discrete()
        self.cases = rows = self._rows_for_edges(self.involved)
        complete = self.observed.all(axis=0)
        self.kept = complete if self.discrete and complete.sum() >= ENOUGH_COMPLETE * rows else np.ones_like(complete)
        """The rows that the model is fitted to."""
        self.regimes = None if sample.intervened is None else Regimes.of(sample.intervened[:, self.kept])
        if self.discrete:
            rows = min(round(filled_rows_factor * rows), int(self.together[np.ix_(self.involved, self.involved)].min()))
        self.rows = max(MIN_ROWS, round(min(rows, int(self.kept.sum())) / self.typical_effect))
        self.inflation = np.maximum(1, self.design_effects * self.rows / self.together)

    def models(self) -> list[Model]:
        if self.discrete:
            return [self._multinomial()]
        ranked = needing_normal_scores(self.columns, self.related)
        costing = prices.linear_costing(self.rows, self.names.at(self.categorical.nonzero()[0]), self.names.at(ranked))
        lines = [
            curve
            if column.kind == "categorical"
            else (column.by_normal_scores() if v in ranked else column).values[None]
            for v, (column, curve) in enumerate(zip(self.columns, self.curves, strict=True))
        ]
        curved = replace(costing, model="curved", normal_scores=())
        return [self._linear(lines, costing), self._linear(self.curves, curved)]

    def margin(self) -> float:
        levels = [max(1, self.columns[vertex].levels) for vertex in self.involved.nonzero()[0]]
        return prices.default_margin(self.rows, len(levels), levels if self.discrete else ())

    def _is_discrete(self) -> bool:
        kinds = [self.columns[vertex].kind for vertex in self.involved.nonzero()[0]]
        return "continuous" not in kinds and 2 * kinds.count("categorical") >= len(kinds)

    def _multinomial(self) -> MultinomialModel:
        """A continuous column is here only if it seems unrelated to all others, and it is cut at its median."""
        continuous = np.array([column.kind == "continuous" for column in self.columns])
        holes = ~self.observed[:, self.kept]
        codes = np.zeros(holes.shape, np.intp)
        for line, absent, column in zip(codes, holes, self.columns, strict=True):
            cells = column.values > np.median(column.present) if column.kind == "continuous" else column.codes
            line[~absent] = np.unique(cells[self.kept][~absent], return_inverse=True)[1]
        costing = prices.multinomial_costing(self.rows, self.names.at((~continuous).nonzero()[0]))
        self._check_room(codes.size)
        return MultinomialModel(codes, holes, costing).with_regimes(self.regimes)

    def _linear(self, blocks: Sequence[Floats], costing: Costing) -> LinearModel:
        features, widths = np.concatenate(blocks), [len(block) for block in blocks]
        self._check_room(len(features) ** 2)
        correlation = estimated_correlation(features)
        owners, ordered = np.repeat(np.arange(len(blocks)), widths), ~self.categorical
        numbers = ordered[owners]
        twins = np.triu(np.abs(correlation) > 1 - NEGLIGIBLE) & (owners > owners[:, None]) & numbers & numbers[:, None]
        firsts = np.diff(owners, prepend=-1) > 0
        if len(found := np.argwhere(twins & firsts & firsts[:, None])):
            raise self.sample.determined(owners[found[0]].tolist())
        noisy = np.flatnonzero(~numbers | (costing.model == "curved"))
        correlation[noisy, noisy] += INDICATOR_NOISE
        model = _checked(self.sample, LinearModel(correlation, widths, ordered, costing, self.cases, features))
        return model.with_regimes(self.regimes)

    def _check_room(self, cells_a_regime: int) -> None:
        if self.regimes and len(self.regimes.left_alone) * cells_a_regime > _MOST_REGIME_CELLS:
            raise LimitError(
                f"{len(self.regimes.left_alone):,} variables were set in different rows, among {len(self.columns):,} "
                "columns, and a model for each would take over 2 GB in all. Choose fewer columns with --column"
            )

    def _check_evenly_missing(self, intervened: Bools) -> None:
        from scipy.special import rel_entr

        overall = self.observed.mean(axis=1)
        beyond_chance = np.log(len(overall) ** 2 / FALSE_ALARMS)  # by Chernoff's bound, over all columns and targets
        for vertex in np.flatnonzero(intervened.any(axis=1) & ~intervened.all(axis=1)).tolist():
            rows = intervened[vertex]
            inside, outside = (self.observed.compress(part, 1).mean(axis=1) for part in (rows, ~rows))
            surprise = sum(
                part.sum() * (rel_entr(share, overall) + rel_entr(1 - share, 1 - overall))
                for part, share in ((rows, inside), (~rows, outside))
            )
            uneven = np.minimum(inside, outside) < UNEVEN_MISSING * np.maximum(inside, outside)
            for column in np.flatnonzero(uneven & (surprise > beyond_chance)).tolist():
                raise Unusable(
                    f"{quote(self.names[column])} is missing in {1 - inside[column]:.0%} of the rows in which "
                    f"{quote(self.names[vertex])} was set, and in {1 - outside[column]:.0%} of the others, so its "
                    "cells are not missing by chance. Fill in any values that were set, or give --complete-rows, or "
                    "leave it out with --ignore",
                    [self.names[column]],
                )

    def _rows_for_edges(self, among: Bools) -> int:
        """Those with the two variables least often seen together, and the worst third: edges are judged given one."""
        vertices, observed = among.nonzero()[0], self.observed[among]
        if observed.all():
            return int(observed.shape[1])
        pair = list(divmod(int(self.together[np.ix_(vertices, vertices)].argmin()), len(vertices)))
        with_third = np.count_nonzero(observed & observed[pair].all(axis=0), axis=1)
        if (rows := int(with_third.min())) < MIN_ROWS:
            culprits = vertices[sorted({*pair, int(with_third.argmin())})]
            emptiest = self.names[int(culprits[self.observed[culprits].sum(axis=1).argmin()])]
            raise Unusable(
                f"only {rows} rows have all of {joined(self.names.at(culprits))}, and weighing DAGs needs at least "
                f"{MIN_ROWS}; leave out the emptiest, {quote(emptiest)}, with --ignore",
                [emptiest],
            )
        return rows


def scores_for(sample: Sample, table: Table | None, known: KnownArrows, margin: float | None) -> list[Score]:
    """The first is the main one, which gives the best DAG and the margins. A covariance matrix has no `table`."""
    size = sample.size
    if table is None:
        assert isinstance(sample, FisherZ)
        model = LinearModel(
            sample.correlation, [1] * size, np.ones(size, bool), prices.linear_costing(sample.rows), sample.rows
        )
        models: list[Model] = [_checked(sample, model)]
        default, inflation, short = (
            prices.default_margin(sample.rows, size),
            np.ones((size, size)),
            np.zeros(size, bool),
        )
    else:
        models, default, inflation = table.models(), table.margin(), table.inflation
        short = table.short_scales & (not table.discrete)
    margin = default if margin is None else float(margin)
    main = prices.plain_score(models[0], margin, inflation)
    curves = (prices.plain_score(model, round(CURVES_MARGIN_SHARE * margin, 3), inflation) for model in models[1:])
    return [main, prices.with_slack(main, known, short, sample.names.sorted), *curves]


def _rows_together(observed: Bools) -> Floats:
    if observed.all():
        return np.full((len(observed),) * 2, float(observed.shape[1]))
    seen = observed.astype(float)
    return seen @ seen.T


def _checked(sample: Sample, model: LinearModel) -> LinearModel:
    """Where some columns determine another, some DAGs would fit infinitely well."""
    correlation, owners = model.correlation, np.repeat(np.arange(sample.size), model.widths)
    may_be_singular = model.costing.model == "linear" and model.cases > 2 * len(correlation)
    if may_be_singular and np.linalg.eigvalsh(correlation)[0] < NEGLIGIBLE:
        values, vectors = np.linalg.eigh(correlation)
        involved = set(owners[np.abs(vectors[:, 0]) > _ROUNDING].tolist())
        if values[0] > -_ROUNDING:
            raise sample.determined(involved)
        names = joined(sample.names.at(sorted(involved)))
        raise InputError(f"no data have these covariances among {names}: the matrix is not positive definite")
    return model
