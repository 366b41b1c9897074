"""The effect of one column on another, adjusted for some others, in the columns' own units."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rcpc_logic.effects.regression import NotEstimable, Regression, interval_of, robustness_value
from rcpc_logic.model.bits import members
from rcpc_logic.model.contrasts import Contrast
from rcpc_logic.model.errors import InputError, not_among
from rcpc_logic.model.fit import Fit
from rcpc_logic.model.names import quote
from rcpc_logic.oracles.arrays import Floats
from rcpc_logic.stats.gaussian import FisherZ
from rcpc_logic.stats.sample import Sample
from rcpc_logic.stats.table import MAX_CATEGORIES, Column

_KNOTS = (0, 0.2, 0.5, 0.8, 1)  # quantiles; a spline is straight past its outer knots, which would bias a U shape
_ROWS_A_TERM = 20  # with fewer, terms for curves and for effects that vary would add more noise than they remove bias
_CURVE_P, _CURVE_SHARE = 0.001, 0.05  # a curve is clear if it is beyond chance, and so much of all that the cause does
_CURVE_AT = (0.1, 0.25, 0.75, 0.9)


class Estimate(NamedTuple):
    contrasts: tuple[Contrast, ...]
    rows: int
    curve: tuple[Contrast, ...] = ()


def estimate(
    sample: Sample,
    cause: str,
    outcome: str,
    given: Sequence[str],
    reference: str | None = None,
    between: int = 0,
    curves: bool = True,
) -> Estimate:
    """`between` has the variables that may pass the effect on. May raise NotEstimable."""
    if sample.columns is None:
        return _from_covariances(sample, cause, outcome, given)
    rows = UsableRows(sample, cause, outcome, given, between)
    if rows.cause.kind == "categorical":
        return Estimate(tuple(_by_level(rows, reference_of(sample, cause, reference))), len(rows.x))
    line = rows.fit(rows.x[:, None])
    slopes = tuple(_contrast(line, np.ones(1), at, event) for at, event in enumerate(rows.events))
    return Estimate(slopes, len(rows.x), tuple(_curve(rows, line)) if curves else ())


def widened(found: Estimate, sample: Sample, fit: Fit | None) -> Estimate:
    """Where rows were seen to repeat or to form a series, the intervals count them as the search for DAGs did."""
    if fit is None or not any(doubt.kind == "rows" for doubt in fit.doubts):
        return found
    factor = math.sqrt(sample.rows / fit.costing.rows)

    def wider(contrast: Contrast) -> Contrast:
        half = (contrast.interval[1] - contrast.estimate) * factor
        return replace(contrast, interval=(contrast.estimate - half, contrast.estimate + half))

    return Estimate(tuple(map(wider, found.contrasts)), found.rows, tuple(map(wider, found.curve)))


def reference_of(sample: Sample, cause: str, named: str | None) -> int:
    """The code of the level that others are compared with: by default the first of two, or else the commonest."""
    column = None if sample.columns is None else sample.columns[cause]
    if column is None or column.kind != "categorical":
        if named is not None:
            raise InputError(f"--reference is for a cause that holds categories, and {quote(cause)} does not")
        return 0
    if named is not None and named not in column.labels:
        raise not_among(f"level of {quote(cause)}", named, column.labels)
    if named is not None:
        return column.labels.index(named)
    return int(column.distinct[0 if column.levels == 2 else column.counts.argmax()])


class UsableRows:
    """Those that are complete, and in which an experimenter set neither the outcome nor anything `between`."""

    def __init__(self, sample: Sample, cause: str, outcome: str, given: Sequence[str], between: int = 0) -> None:
        assert sample.columns is not None
        self.cause, result, *others = columns = [sample.columns[name] for name in (cause, outcome, *given)]
        kept = ~np.any([column.missing for column in columns], axis=0)
        self._regimes = np.empty((0, len(kept)))
        if sample.intervened is not None:
            kept &= ~sample.intervened[[sample.names.number(outcome), *members(between)]].any(axis=0)
            # Setting another variable can shift both the cause and the outcome, as a common cause would.
            regimes = np.delete(sample.intervened, sample.names.number(cause), axis=0)
            self._regimes = regimes[regimes.any(axis=1)].astype(float)
        if not kept.any():
            raise NotEstimable("no row has all of its columns, with the outcome left alone")
        self.x, self._regimes = self.cause.values[kept], self._regimes[:, kept]
        self.groups = None if sample.groups is None else sample.groups[kept]
        self._others = [Column(column.kind, column.values[kept]) for column in others]
        if len(categories := [column.values for column in self._others if column.kind == "categorical"]) > 1:
            strata = Column("categorical", np.unique(categories, axis=1, return_inverse=True)[1].ravel() * 1.0)
            if strata.levels <= MAX_CATEGORIES and self.suffice(strata.levels):  # they may act only in combination
                self._others = [strata, *(column for column in self._others if column.kind != "categorical")]
        self.events: list[str | None] = [None]
        self.outcomes = result.values[kept, None]
        if result.kind == "categorical":
            codes = result.distinct[1:] if result.levels == 2 else result.distinct
            self.events, self.outcomes = [result.labels[int(code)] for code in codes], (self.outcomes == codes) * 1.0

    @cached_property
    def straight(self) -> Floats:
        """A term for each number, and for each category but one."""
        terms = [c.values[:, None] == c.distinct[1:] if c.kind == "categorical" else c.values for c in self._others]
        return np.column_stack([np.empty((len(self.x), 0)), *terms])

    @cached_property
    def controls(self) -> Floats:
        """Where there are rows enough, what is adjusted for may act along a curve."""
        bends = [_bends(c.values, c.values) for c in self._others if c.kind != "categorical"]
        curved = np.column_stack([self.straight, *bends])
        return np.column_stack([curved if self.suffice(curved.shape[1]) else self.straight, self._regimes.T])

    def suffice(self, terms: int) -> bool:
        return (len(self.x) if self.groups is None else len(np.unique(self.groups))) >= _ROWS_A_TERM * terms

    def fit(self, terms: Floats) -> Regression:
        return Regression(self.outcomes, terms, self.controls, self.groups)


def _by_level(rows: UsableRows, reference: int) -> Iterator[Contrast]:
    """Each level has slopes of its own, so that the effect is the mean over all rows even if it varies (Lin 2013)."""
    labels, levels = rows.cause.labels, [int(code) for code in rows.cause.distinct if code != reference]
    indicators = (rows.x[:, None] == levels) * 1.0
    if not levels or (fewest := min(*indicators.sum(axis=0), (rows.x == reference).sum())) < 2:
        raise NotEstimable("a level of the cause has fewer than 2 usable rows; merge it with another, or leave it out")
    modifiers = rows.straight - rows.straight.mean(axis=0)
    if fewest < _ROWS_A_TERM * modifiers.shape[1] or not rows.suffice(modifiers.shape[1] * len(levels)):
        modifiers = modifiers[:, :0]
    try:
        fit = rows.fit(np.column_stack([indicators, *(modifiers * level[:, None] for level in indicators.T)]))
    except NotEstimable:  # some level never meets some category
        fit, modifiers = rows.fit(indicators), modifiers[:, :0]
    slopes = fit.coefficients[len(levels) :].reshape(len(levels), modifiers.shape[1], len(rows.events))
    for place, level in enumerate(levels):
        for at, event in enumerate(rows.events):
            by_row = fit.coefficients[place, at] + modifiers @ slopes[place, :, at]
            weights = np.eye(1, len(fit.coefficients), place)[0]
            yield _contrast(fit, weights, at, event, labels[level], labels[reference], by_row)


def _curve(rows: UsableRows, line: Regression) -> Iterator[Contrast]:
    """The effect at a few of the cause's values, beside its median, if it is clearly not a line."""
    if not (bends := _bends(rows.x, rows.x)).shape[1] or not rows.suffice(len(_KNOTS) - 1):
        return
    try:
        fit = rows.fit(np.column_stack([rows.x, bends]))
    except NotEstimable:
        return
    median, *values = np.quantile(rows.x, (0.5, *_CURVE_AT), method="nearest").tolist()
    for at, event in enumerate(rows.events):
        gain = (line.residuals[:, at] ** 2).sum() - (fit.residuals[:, at] ** 2).sum()
        if gain >= _CURVE_SHARE * (gain + line.explained(at)) and fit.p_value(slice(1, None), at) < _CURVE_P:
            for value in sorted(set(values) - {median}):
                ends = np.array([value, median])
                terms = np.column_stack([ends, _bends(ends, rows.x)])
                yield _contrast(fit, terms[0] - terms[1], at, event, value, median)


def _bends(values: Floats, column: Floats) -> Floats:
    """The terms that make a line into a restricted cubic spline, with knots at the column's quantiles."""
    knots = np.unique(np.sort(column)[[round(share * (len(column) - 1)) for share in _KNOTS]])
    if len(knots) < 3:
        return np.empty((len(values), 0))
    past = np.maximum(values - knots[:, None], 0) / (knots[-1] - knots[0])
    cubes = past * past * past
    slopes = (cubes[:-1] - cubes[-1]) / (knots[-1] - knots[:-1, None])
    return (slopes[:-1] - slopes[-1]).T


def _contrast(
    fit: Regression,
    weights: Floats,
    outcome: int,
    event: str | None,
    level: str | float | None = None,
    reference: str | float | None = None,
    by_row: Floats | None = None,
) -> Contrast:
    # Further digits would be the machine's rounding, and would depend on the order of the columns.
    value, error, robustness = (float(f"{number:.9g}") for number in fit.contrast(weights, outcome, by_row))
    return Contrast(value, interval_of(value, error, fit.spare), robustness, level, reference, event)


def _from_covariances(sample: Sample, cause: str, outcome: str, given: Sequence[str]) -> Estimate:
    """Without rows there are only the classical errors."""
    assert isinstance(sample, FisherZ) and sample.deviations is not None
    x, y, *_ = vertices = sample.names.numbers([cause, outcome, *given])
    if (freedom := sample.rows - len(vertices)) < 1 or not sample.deviations[x]:
        raise NotEstimable("the rows are too few, or the cause is constant")
    left = np.linalg.inv(np.linalg.inv(sample.correlation[np.ix_(vertices, vertices)])[:2, :2])
    slope = float(left[0, 1] / left[0, 0])
    error = math.sqrt((left[1, 1] / left[0, 0] - slope**2) / freedom)
    unit = float(sample.deviations[y] / sample.deviations[x])
    interval = interval_of(slope * unit, error * unit, freedom)
    return Estimate((Contrast(slope * unit, interval, robustness_value(slope / error, freedom)),), sample.rows)
