"""Summing variables out of a product of tables, one at a time, the cheapest first."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.errors import LimitError

MAX_CELLS = 1 << 23  # in one table: about 100 MB as residues, and some seconds as exact integers

Array = NDArray[Any]


class Factor(NamedTuple):
    axes: tuple[Hashable, ...]
    values: Array


def eliminate(factors: Iterable[Factor], kept: Sequence[Hashable], tidy: Callable[[Array], Array]) -> Array:
    """The product of the factors, summed over every axis but those `kept`. `tidy` is applied after each step."""
    left = list(factors)
    lengths = {axis: length for axes, values in left for axis, length in zip(axes, values.shape, strict=True)}
    beside = {axis: {axis} for axis in lengths}
    for axes, _ in left:
        for axis in axes:
            beside[axis].update(axes)

    def cells(axes: Iterable[Hashable]) -> int:
        return math.prod(map(lengths.__getitem__, axes))

    def product(chosen: Sequence[Factor], axes: Sequence[Hashable]) -> Array:
        if cells(axes) > MAX_CELLS:
            raise LimitError(
                f"exact inference in this discrete model needs a table of over {MAX_CELLS:,} cells. Give its "
                "structure as a [graph], or sample it and give the data"
            )
        total, *others = (_aligned(factor, axes) for factor in chosen)
        for other in others:
            total = tidy(total * other)
        return total

    costs = {axis: cells(beside[axis]) for axis in lengths if axis not in kept}
    while costs:
        checkpoint()
        del costs[axis := min(costs, key=costs.__getitem__)]
        rest = tuple(beside[axis] - {axis})
        summed = product([factor for factor in left if axis in factor.axes], (*rest, axis)).sum(axis=-1, keepdims=True)
        left = [factor for factor in left if axis not in factor.axes] + [Factor(rest, tidy(summed)[..., 0])]
        for other in rest:
            beside[other] = beside[other].union(rest) - {axis}
            if other in costs:
                costs[other] = cells(beside[other])
    return product(left, kept)


def _aligned(factor: Factor, axes: Sequence[Hashable]) -> Array:
    """Its values with these axes, of length 1 where it has none."""
    places = [axes.index(axis) for axis in factor.axes]
    shape = [1] * len(axes)
    for place, length in zip(places, factor.values.shape, strict=True):
        shape[place] = length
    return np.transpose(factor.values, sorted(range(len(places)), key=places.__getitem__)).reshape(shape)
