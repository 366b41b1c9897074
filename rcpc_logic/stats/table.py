"""The columns of a table, as tests and scores see them."""

from __future__ import annotations

import copy
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from rcpc_logic.oracles.arrays import Bools, Floats, Ints

Kind = Literal["continuous", "ordered", "categorical"]
_FITS_A_BYTE = 256
_CELLS_AT_ONCE = 1 << 15  # what the processor's cache holds
MAX_CATEGORIES = 100  # a column with more is in effect an identifier


@dataclass(frozen=True, eq=False)
class Column:
    """`values` has NaN for a missing cell. Categories are coded from 0, in the order of their sorted labels.

    Ratings and counts are `ordered`, and keep their numbers. A column of two values is `categorical`.
    """

    kind: Kind
    values: Floats
    labels: tuple[str, ...] = ()
    """The user's own text for the values 0, 1 and so on, where those are codes."""

    @classmethod
    def of_integers(cls, cells: NDArray[np.integer]) -> Column:
        """Small ones are tallied without sorting."""
        column = cls("continuous", cells.astype(float))
        known: dict[str, object] = {"has_holes": False, "is_whole": True}
        if len(cells) and cells.min() >= 0 and cells.max() < _FITS_A_BYTE:
            counts = np.bincount(small := cells.astype(np.uint8, copy=False))
            distinct = np.flatnonzero(counts)
            codes = small if counts.all() else (np.cumsum(counts > 0) - 1).astype(np.uint8).take(small)
            known |= {"_tally": (distinct.astype(float), counts[distinct]), "codes": codes}
        vars(column).update(known)
        return column

    @cached_property
    def missing(self) -> Bools:
        return np.isnan(self.values)

    @cached_property
    def has_holes(self) -> bool:
        return bool(self.missing.any())

    @cached_property
    def present(self) -> Floats:
        return self.values.compress(~self.missing) if self.has_holes else self.values

    @cached_property
    def is_whole(self) -> bool:
        return bool((self.distinct == np.rint(self.distinct)).all())

    @cached_property
    def _tally(self) -> tuple[Floats, Ints]:
        ordered = np.sort(self.present)
        changes = ordered[1:] != ordered[:-1]
        if changes.all():
            return ordered, np.broadcast_to(np.intp(1), len(ordered))
        starts = np.append(0, np.flatnonzero(changes) + 1)
        return ordered[starts], np.diff(starts, append=len(ordered))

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
    def codes(self) -> NDArray[np.integer]:
        """Each cell's place among the distinct values; `levels` for a missing cell."""
        if self.levels < _FITS_A_BYTE and self.is_whole and self.distinct[-1] - self.distinct[0] == self.levels - 1:
            return np.fmin(self.values - self.distinct[0], self.levels).astype(np.uint8)
        return np.searchsorted(self.distinct, self.values)

    @cached_property
    def deviations(self) -> Floats:
        """From the mean, with 0 in missing cells. A constant column gives exactly 0."""
        shifted = self.values - self.distinct[0]
        np.fmax(shifted, 0, out=shifted)
        shifted -= shifted.sum() / len(self.present)
        return shifted * ~self.missing if self.has_holes else shifted

    @cached_property
    def shape(self) -> Floats:
        """The skew and the excess kurtosis."""
        return skew_and_kurtosis(self.deviations, len(self.present))

    @property
    def indicated(self) -> list[int]:
        """The categories that get an indicator in a linear model: all but the commonest."""
        return np.argsort(self.counts, kind="stable")[:-1].tolist() if self.kind == "categorical" else []

    @property
    def width(self) -> int:
        """How many features a linear model has for this column."""
        return max(1, self.levels - 1) if self.kind == "categorical" else 1

    @property
    def rarity(self) -> Floats:
        """For each feature, how much of its variance a few rows make. For a Poisson count it is 1 / the mean."""
        if not (indicated := self.indicated):
            return np.array([max(self.shape[0] ** 2, self.shape[1])])
        shares = self.counts[indicated] / len(self.present)
        return (1 - 2 * shares) ** 2 / (shares * (1 - shares))

    @property
    def level_scores(self) -> Floats:
        """The normal quantile of each distinct value's middle rank."""
        from scipy.special import ndtri

        return ndtri((np.cumsum(self.counts) - self.counts / 2) / len(self.present))

    @property
    def odd_cells(self) -> int:
        """How many differ from the commonest value."""
        return len(self.present) - int(self.counts.max())

    @property
    def could_be_categories(self) -> bool:
        return self.levels <= max(2, min(MAX_CATEGORIES, len(self.present) // 2))

    def at(self, rows: Bools) -> Column:
        return Column(self.kind, self.values[rows], self.labels)

    def as_kind(self, kind: Kind, labels: tuple[str, ...] = ()) -> Column:
        """The same values, and what has been worked out about them."""
        other = copy.copy(self)
        vars(other).update(kind=kind, labels=labels or self.labels)
        return other

    def by_normal_scores(self) -> Column:
        if self.levels < _FITS_A_BYTE:
            return Column(self.kind, np.append(self.level_scores, np.nan).take(self.codes))
        scores = np.full(len(self.values), np.nan)
        # Infinity sorts last as NaN does, and several times faster.
        order = np.argsort(np.fmin(self.values, np.inf))[: len(self.present)]
        scores[order] = np.repeat(self.level_scores, self.counts)
        return Column(self.kind, scores)

    def as_categories(self) -> Column:
        labels = tuple(self.labels[int(value)] if self.labels else f"{value:.12g}" for value in self.distinct.tolist())
        if self.is_whole and self.distinct[0] == 0 and self.distinct[-1] == self.levels - 1:
            return self.as_kind("categorical", labels)
        if self.has_holes:
            return Column("categorical", np.where(self.missing, np.nan, self.codes), labels)
        return Column.of_integers(self.codes).as_kind("categorical", labels)


class ContinuousColumns(Mapping[str, Column]):
    """The columns of a centred matrix, made when they are asked for. The user may since have changed the original."""

    def __init__(self, names: Sequence[str], deviations: Floats, means: Floats) -> None:
        self._positions = {name: position for position, name in enumerate(names)}
        self._deviations, self._means = deviations, means

    def __getitem__(self, name: str) -> Column:
        position = self._positions[name]
        return Column("continuous", self._deviations[:, position] + self._means[position])

    def __iter__(self) -> Iterator[str]:
        return iter(self._positions)

    def __len__(self) -> int:
        return len(self._positions)


def count_rows(columns: Mapping[str, Column]) -> int:
    return len(next(iter(columns.values())).values)


def row_keys(matrix: NDArray[Any]) -> NDArray[np.void]:
    """Each row as one item, by which rows are sorted or looked up far sooner than cell by cell."""
    return np.ascontiguousarray(matrix).view(f"V{matrix.shape[1] * matrix.itemsize}").ravel()


def features_of(columns: Sequence[Column]) -> Floats:
    """The `width` rows of each column, centred, with 0 in missing cells."""
    features, start = np.empty((sum(column.width for column in columns), len(columns[0].values))), 0
    for column in columns:
        block = features[start : start + column.width]
        start += column.width
        if not len(column.indicated):
            block[0] = column.deviations
            continue
        for row, level in zip(block, column.indicated, strict=True):
            np.subtract(column.codes == level, column.counts[level] / len(column.present), out=row)
        if column.has_holes:
            block[:, column.missing] = 0
    return features


def skew_and_kurtosis(deviations: Floats, cases: int) -> Floats:
    """Along the first axis. Both are 0 for a Gaussian, and for a constant."""
    sums, step = np.zeros((3, *deviations.shape[1:])), 1 + _CELLS_AT_ONCE // deviations[0].size
    with np.errstate(all="ignore"):
        for start in range(0, len(deviations), step):
            part = deviations[start : start + step]
            powers, ones = part * part, np.ones(len(part))
            sums[0] += ones @ powers  # BLAS adds up short rows far sooner than `sum` does
            for place in (1, 2):
                powers *= part
                sums[place] += ones @ powers
        variance, third, fourth = sums / cases
        skew, kurtosis = third / variance**1.5, fourth / variance**2 - 3
    return np.where(variance > 0, [skew, kurtosis], 0)
