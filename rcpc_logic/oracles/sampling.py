"""Exact models in floating point, for algorithms that need data or a covariance matrix."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from rcpc_logic.model.errors import whole_number
from rcpc_logic.model.names import Names
from rcpc_logic.oracles.arrays import Floats

Weights = Sequence[Mapping[int, Fraction]]


def linear_frame(
    names: Names, order: Sequence[int], weights: Weights, noise: Sequence[Fraction], rows: int, seed: int | None
) -> Any:
    shocks = np.random.default_rng(seed).standard_normal((len(names), whole_number("number of rows", rows, 1)))
    return _frame(names, list(_passed_on(order, weights, noise, shocks)))


def covariance_frame(names: Names, order: Sequence[int], weights: Weights, noise: Sequence[Fraction]) -> Any:
    effects = _passed_on(order, weights, noise, np.eye(len(names)))
    return _frame(names, list(effects @ effects.T)).set_axis(names.sorted).loc[list(names.variables)]


def discrete_frame(
    names: Names,
    order: Sequence[int],
    parents: Sequence[Sequence[int]],
    tables: Sequence[Sequence[Sequence[Fraction]]],
    rows: int,
    seed: int | None,
) -> Any:
    import pandas

    rng = np.random.default_rng(seed)
    states = np.zeros((len(names), whole_number("number of rows", rows, 1)), np.intp)
    for vertex in order:
        row = np.zeros(rows, np.intp)
        for parent in parents[vertex]:
            row = row * len(tables[parent][0]) + states[parent]
        bounds = np.cumsum(np.array(tables[vertex], object), axis=1).astype(float)
        states[vertex] = (rng.random((rows, 1)) >= bounds[row]).sum(axis=1)
    return _frame(names, [pandas.Categorical(s, range(len(t[0]))) for s, t in zip(states, tables, strict=True)])


def _passed_on(order: Sequence[int], weights: Weights, noise: Sequence[Fraction], shocks: Floats) -> Floats:
    """Each vertex's value, from a row of shocks of unit variance for each."""
    values = shocks * np.sqrt(np.array(noise, float))[:, None]
    for vertex in order:
        for parent, weight in weights[vertex].items():
            values[vertex] += float(weight) * values[parent]
    return values


def _frame(names: Names, columns: Sequence[Any]) -> Any:
    import pandas

    return pandas.DataFrame({name: columns[names.index[name]] for name in names.variables})
