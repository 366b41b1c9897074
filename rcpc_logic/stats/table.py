"""The columns of a table, as tests and scores see them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from rcpc_logic.oracles.arrays import Floats

Kind = Literal["continuous", "ordered", "categorical"]


@dataclass(frozen=True, eq=False)
class Column:
    """`values` has NaN for a missing cell. Categories are coded from 0, in the order of their sorted labels.

    Ratings and counts are `ordered`, and keep their numbers. A column of two values is `categorical`.
    """

    kind: Kind
    values: Floats

    @cached_property
    def levels(self) -> int:
        """How many different values occur."""
        return len(np.unique(self.values[~np.isnan(self.values)]))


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
    from scipy.special import ndtri

    present = ~np.isnan(values)
    _, level, counts = np.unique(values[present], return_inverse=True, return_counts=True)
    scores = np.full(len(values), np.nan)
    scores[present] = ndtri((np.cumsum(counts) - counts / 2) / len(level))[level]
    return scores
