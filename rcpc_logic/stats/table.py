"""The columns of a table, as tests and scores see them."""

from __future__ import annotations

import copy
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from rcpc_logic.oracles.arrays import Bools, Floats, Ints

Kind = Literal["continuous", "ordered", "categorical"]
MAX_CATEGORIES = 100  # a column with more is in effect an identifier


@dataclass(frozen=True, eq=False)
class Column:
    """`values` has NaN for a missing cell. Categories are coded from 0, in the order of their sorted labels.

    Ratings and counts are `ordered`, and keep their numbers. A column of two values is `categorical`.
    """

    kind: Kind
    values: Floats

    @cached_property
    def missing(self) -> Bools:
        return np.isnan(self.values)

    @cached_property
    def present(self) -> Floats:
        return self.values[~self.missing] if self.missing.any() else self.values

    @cached_property
    def is_whole(self) -> bool:
        return bool((self.present == np.rint(self.present)).all())

    @cached_property
    def _tally(self) -> tuple[Floats, Ints]:
        return np.unique(self.present, return_counts=True)

    @property
    def distinct(self) -> Floats:
        """The values that occur, in order."""
        return self._tally[0]

    @property
    def counts(self) -> Ints:
        """How often each of those occurs."""
        return self._tally[1]

    @property
    def levels(self) -> int:
        return len(self.distinct)

    @cached_property
    def codes(self) -> Ints:
        """Each cell's place among the distinct values; `levels` for a missing cell."""
        if self.distinct[0] == 0 and self.distinct[-1] == self.levels - 1 and self.is_whole:
            return np.fmin(self.values, self.levels).astype(np.intp)
        return np.searchsorted(self.distinct, self.values)

    @property
    def level_scores(self) -> Floats:
        """The normal quantile of each distinct value's middle rank."""
        from scipy.special import ndtri

        return ndtri((np.cumsum(self.counts) - self.counts / 2) / len(self.present))

    @property
    def could_be_categories(self) -> bool:
        return self.levels <= max(2, min(MAX_CATEGORIES, len(self.present) // 2))

    def as_kind(self, kind: Kind) -> Column:
        """The same values, and what has been worked out about them."""
        other = copy.copy(self)
        vars(other)["kind"] = kind
        return other

    def as_categories(self) -> Column:
        if self.is_whole and (self.distinct == np.arange(self.levels)).all():
            return self.as_kind("categorical")
        return Column("categorical", np.where(self.missing, np.nan, self.codes))


class ContinuousColumns(Mapping[str, Column]):
    """The columns of a matrix, made when they are asked for."""

    def __init__(self, names: Sequence[str], matrix: Floats) -> None:
        self._positions = {name: position for position, name in enumerate(names)}
        self._matrix = matrix

    def __getitem__(self, name: str) -> Column:
        return Column("continuous", np.ascontiguousarray(self._matrix[:, self._positions[name]], float))

    def __iter__(self) -> Iterator[str]:
        return iter(self._positions)

    def __len__(self) -> int:
        return len(self._positions)


def normal_scores(values: Floats) -> Floats:
    """The normal quantile of each value's rank. Ties share their middle rank, and NaN stays."""
    column, order = Column("continuous", values), np.argsort(values)
    scores = np.full(len(values), np.nan)
    scores[order[: len(column.present)]] = np.repeat(column.level_scores, column.counts)
    return scores


def features_of(column: Column) -> Floats:
    """A row for a numeric column; for a categorical one, an indicator of each level but the commonest. NaN stays."""
    if column.kind != "categorical" or column.levels < 2:
        return column.values[None]
    indicators = (column.values == np.argsort(column.counts, kind="stable")[:-1, None]).astype(float)
    indicators[:, column.missing] = np.nan
    return indicators


def centred(features: Floats) -> Floats:
    """Each row less its mean, with 0 in missing cells. Shifting by a cell first makes a constant row exactly 0."""
    shifted = features - np.fmin.reduce(features, axis=1, keepdims=True)
    present = ~np.isnan(shifted)
    np.fmax(shifted, 0, out=shifted)
    shifted -= (shifted.sum(axis=1) / np.count_nonzero(present, axis=1))[:, None]
    shifted *= present
    return shifted


def skew_and_kurtosis(features: Floats) -> Floats:
    """Of each row. Both are 0 for a Gaussian, and for a constant."""
    return shape_of(centred(features), features.shape[1] - np.isnan(features).sum(axis=1))


def shape_of(deviations: Floats, cases: Ints | int) -> Floats:
    """`skew_and_kurtosis`, from rows that are centred already."""
    with np.errstate(all="ignore"):
        squares = deviations * deviations
        variance = np.einsum("ij->i", squares) / cases
        skew = np.einsum("ij,ij->i", squares, deviations) / cases / variance**1.5
        kurtosis = np.einsum("ij,ij->i", squares, squares) / cases / variance**2 - 3
    return np.where(variance > 0, [skew, kurtosis], 0)
