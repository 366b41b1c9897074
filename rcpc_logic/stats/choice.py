"""Which test a table gets, and how each column enters it."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from rcpc_logic.model.constants import (
    CODES_P,
    CODES_SHARE,
    HARMLESS_KURTOSIS,
    HARMLESS_RARITY,
    HARMLESS_SKEW,
    MOST_LEVELS_IN_STRATA,
    MOST_MIXED_LEVELS,
    ROWS_AN_INDICATOR,
    SHAPE_DEVIATIONS,
)
from rcpc_logic.model.errors import InputError
from rcpc_logic.model.names import quote
from rcpc_logic.oracles.arrays import Bools, Floats, Ints
from rcpc_logic.oracles.pools import Pools
from rcpc_logic.stats.gaussian import FisherZ, covariance_of
from rcpc_logic.stats.likelihood import EstimatedFisherZ, trusted_estimate
from rcpc_logic.stats.sample import Sample
from rcpc_logic.stats.table import Column, count_rows, features_of

TESTS = ("fisher-z", "g2", "chi2", "mixed")


def named_test(columns: Mapping[str, Column], test: str, alpha: float, fixed: frozenset[str]) -> Sample:
    """The plain test on the values as they are. The `fixed` columns keep their kind."""
    if test in ("chi2", "g2"):
        from rcpc_logic.stats.contingency import STATISTICS, Contingency

        for name, column in columns.items():
            if column.kind == "continuous" and (name in fixed or not column.could_be_categories):
                raise InputError(f"column {quote(name)} is continuous, and {test} needs categories; use --test mixed")
        columns = {name: column.as_categories() for name, column in columns.items()}
        return _with_columns(Contingency(columns, test, alpha, STATISTICS[test]), columns)
    if test == "mixed":
        from rcpc_logic.stats.mixed import Wilks

        columns = {name: _for_mixed(column, name in fixed) for name, column in columns.items()}
        return _with_columns(Wilks(columns, test, alpha), columns)
    for name, column in columns.items():
        if (column.kind == "categorical" or (column.kind == "ordered" and name in fixed)) and column.levels > 2:
            raise InputError(f"column {quote(name)} holds categories, and fisher-z needs numbers; use --test mixed")
    columns = {name: column.as_kind("continuous") for name, column in columns.items()}
    return _with_columns(_fisher_z(columns, alpha), columns)


def _for_mixed(column: Column, fixed: bool) -> Column:
    if fixed or column.kind == "categorical":
        numeric = column.kind == "continuous"
    else:
        numeric = not column.is_whole or column.levels > MOST_MIXED_LEVELS
    return column.as_kind("continuous") if numeric else column.as_categories()


class DataTable(Sample):
    """A table whose test is made when the first question is put to it. Verdicts by cost put none."""

    def __init__(self, columns: Mapping[str, Column], alpha: float, make_test: Callable[[], Sample]) -> None:
        super().__init__(list(columns), "default", alpha, count_rows(columns))
        self.columns, self._make_test = columns, make_test

    @cached_property
    def test(self) -> Sample:
        return self._make_test()

    @cached_property
    def data(self) -> dict[str, Any]:  # type: ignore[override]
        return self.test.testing | self.reading

    @cached_property
    def cheap_batch(self) -> int:  # type: ignore[override]
        return self.test.cheap_batch

    def accepts(self, x: Ints, y: Ints, given: Ints, alpha: float) -> Bools:
        return self.test.accepts(x, y, given, alpha)

    def p_values(self, x: Ints, y: Ints, given: Ints) -> Floats:
        return self.test.p_values(x, y, given)

    def marginal_graph(self) -> Bools:
        return self.test.marginal_graph()

    def dependence_table(self, x: int, sets: Sequence[int], alpha: float) -> Bools:
        return self.test.dependence_table(x, sets, alpha)

    def closeness(self, x: Ints, y: Ints) -> Floats | None:
        return self.test.closeness(x, y)

    def expect(self, pools: Pools, tests: Ints) -> None:
        self.test.expect(pools, tests)


def data_table(columns: Mapping[str, Column], alpha: float) -> Sample:
    if not _fit_strata(columns):
        columns = {**columns, **mere_codes(columns)}
    table = DataTable(columns, alpha, partial(_default_test, columns, alpha))
    table.note_constants(np.array([columns[name].levels < 2 for name in table.names.sorted]))
    return _with_columns(table, columns)


def _default_test(columns: Mapping[str, Column], alpha: float) -> Sample:
    if _fit_strata(columns):
        from rcpc_logic.stats.ordered import TrendOrTable

        return _with_columns(TrendOrTable(columns, alpha), columns)
    ranked = {name: columns[name].by_normal_scores() for name in _long_tailed(columns)}
    tested = {**columns, **ranked}
    rarest = sorted(column.rarity.item() / math.sqrt(len(column.present)) for column in ranked.values())[-2:]
    rare = len(rarest) == 2 and math.prod(rarest) > HARMLESS_RARITY
    estimate = trusted_estimate([tested[name] for name in sorted(tested)])
    if rare or any(column.kind == "categorical" and column.levels > 1 for column in columns.values()):
        from rcpc_logic.stats.mixed import Pillai

        oracle: Sample = Pillai(tested, "mixed", alpha, estimate)
    else:
        oracle = EstimatedFisherZ(list(tested), estimate, alpha) if estimate else _fisher_z(tested, alpha)
    if estimate:
        oracle.testing["estimated_covariance"] = True
    if ranked:
        oracle.testing["normal_scores"] = sorted(ranked)
    return _with_columns(oracle, columns)


def _long_tailed(columns: Mapping[str, Column]) -> list[str]:
    """Unequal groups with different means skew a column that is Gaussian in each. Ranks would only bend that one."""
    categories = [column for _, column in sorted(columns.items()) if column.kind == "categorical"]
    suspects = [
        name
        for name, column in columns.items()
        if column.kind != "categorical" and not has_light_tails(column.shape, len(column.present))
    ]
    indicators = sum(column.width for column in categories)
    if not (suspects and categories) or len(categories[0].values) < ROWS_AN_INDICATOR * indicators:
        return suspects
    groups, values = features_of(categories), features_of([columns[name] for name in suspects])
    residuals = values - values @ groups.T @ np.linalg.pinv(groups @ groups.T, hermitian=True) @ groups
    within = (
        Column("continuous", left[~columns[name].missing]) for name, left in zip(suspects, residuals, strict=True)
    )
    return [name for name, c in zip(suspects, within, strict=True) if not has_light_tails(c.shape, len(c.values))]


def has_light_tails(shape: Floats, cases: int) -> Bools:
    """Short tails do a test no harm, and ranks would bend a relation that is straight, so they pass as Gaussian."""
    skew, kurtosis = shape
    return (abs(skew) < np.maximum(HARMLESS_SKEW, SHAPE_DEVIATIONS * np.sqrt(6 / cases))) & (
        kurtosis < np.maximum(HARMLESS_KURTOSIS, SHAPE_DEVIATIONS * np.sqrt(24 / cases))
    )


def _fisher_z(columns: Mapping[str, Column], alpha: float) -> Sample:
    if any(column.has_holes for column in columns.values()):
        from rcpc_logic.stats.mixed import FisherZWithHoles

        return FisherZWithHoles(columns, "fisher-z", alpha)
    features = features_of(list(columns.values()))
    return FisherZ(list(columns), covariance_of(features), features.shape[1], alpha)


def _fit_strata(columns: Mapping[str, Column]) -> bool:
    return all(
        column.kind == "categorical" or (column.kind == "ordered" and column.levels <= MOST_LEVELS_IN_STRATA)
        for column in columns.values()
    )


def mere_codes(columns: Mapping[str, Column]) -> dict[str, Column]:
    """Whole numbers may be mere codes. They count as categories once some feature's means leave a straight line."""
    ordered = {name: column for name, column in columns.items() if column.kind == "ordered"}
    if not ordered:
        return {}
    from scipy.special import chdtri

    # Long tails would show curves that are chance.
    features = features_of(
        [
            column
            if column.kind == "categorical" or has_light_tails(column.shape, len(column.present))
            else column.by_normal_scores()
            for column in columns.values()
        ]
    )
    variance = np.einsum("ij,ij->i", features, features) / features.shape[1]
    found = {}
    for name, column in ordered.items():
        # Rare levels are passed over, since the mean of a rare indicator among few rows is far from Gaussian.
        common = column.counts >= math.sqrt(features.shape[1])
        if common.sum() < 3:
            continue
        counts = column.counts[common]
        means = (column.codes == np.flatnonzero(common)[:, None]).astype(float) @ features.T / counts[:, None]
        means -= counts @ means / counts.sum()
        explained, missed = counts @ means**2, np.inf
        for scale in (column.distinct[common], column.level_scores[common]):
            scale = scale - counts @ scale / counts.sum()
            missed = np.minimum(missed, explained - ((counts * scale) @ means) ** 2 / (counts @ scale**2))
        clear = missed > chdtri(len(counts) - 2, CODES_P / len(features)) * variance
        if (clear & (missed > CODES_SHARE * explained)).any():
            found[name] = column.as_categories()
    return found


def _with_columns(oracle: Sample, columns: Mapping[str, Column]) -> Sample:
    oracle.columns = columns
    for kind in ("ordered", "categorical"):
        if names := sorted(name for name, column in columns.items() if column.kind == kind):
            oracle.reading[kind] = names
    return oracle
