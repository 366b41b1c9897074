"""What DAGs cost on a table, worked out apart from the scores that the certificate came from."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import combinations, islice
from typing import Any

import numpy as np
from scipy.stats import norm, rankdata

from rcpc_logic.checker.steps import items, require
from rcpc_logic.model.bits import members
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.oracles.arrays import Floats, Ints
from rcpc_logic.stats.gaussian import FisherZ
from rcpc_logic.stats.likelihood import expected_covariance
from rcpc_logic.stats.sample import Sample

# These three are part of the format: docs/plausible-dags.md has them.
_RARE, _INDICATOR_NOISE, _RIDGE = 5, 1e-3, 0.1
_SETS_AT_ONCE = 2048
_MOST_STEPS = 1 << 30  # sets times distinct rows; no certificate is written for more


class Costs:
    """A set's cost is that of a complete DAG on it. `trusted` says what was not worked out here."""

    def __init__(self, size: int, costing: Mapping[str, Any]) -> None:
        self.size, self.rows, self.costing = size, costing["rows"], costing
        self.trusted: list[str] = []
        self.of_set: Callable[[int], float] = cache(lambda mask: self._of_set(members(mask)) if mask else 0.0)

    def of_dag(self, parents: Sequence[int]) -> float:
        return sum(self.of_family(vertex, mask) for vertex, mask in enumerate(parents))

    def of_family(self, vertex: int, parents: int) -> float:
        return self.of_set(parents | 1 << vertex) - self.of_set(parents) - self.of_set(1 << vertex)

    def of_every_set(self) -> Floats:
        raise NotImplementedError

    def _of_set(self, vertices: list[int]) -> float:
        raise NotImplementedError

    def _price(self, parameters: Any, vertices: int) -> Any:
        return self.costing["parameter_price"] * parameters + self.costing["edge_price"] * math.comb(vertices, 2)


class LinearCosts(Costs):
    def __init__(self, covariance: Floats, widths: list[int], costing: Mapping[str, Any]) -> None:
        super().__init__(len(widths), costing)
        self.covariance, self.widths = covariance, np.array(widths)
        self.owners = np.repeat(np.arange(self.size), widths)

    def of_every_set(self) -> Floats:
        costs = np.zeros(1 << self.size)
        for length in range(1, self.size + 1):
            sets = combinations(range(self.size), length)
            while len(batch := np.array(list(islice(sets, _SETS_AT_ONCE)))):
                checkpoint("costs", length, self.size)
                columns = self.widths[batch].sum(axis=1)
                for alike in (batch[columns == count] for count in np.unique(columns)):
                    costs[(1 << alike).sum(axis=1)] = self._of_sets(alike)
        return costs

    def _of_set(self, vertices: list[int]) -> float:
        return float(self._of_sets(np.array([vertices]))[0])

    def _of_sets(self, sets: Ints) -> Floats:
        """Each line is a set, and all have equally many columns."""
        columns = np.nonzero((sets[:, :, None] == self.owners).any(axis=1))[1].reshape(len(sets), -1)
        signs, logs = np.linalg.slogdet(self.covariance[columns[:, :, None], columns[:, None]])
        require((signs > 0).all(), "some columns determine another")
        widths = self.widths[sets]
        slopes = (widths.sum(axis=1) ** 2 - (widths**2).sum(axis=1)) / 2
        return self.rows * logs + self._price(slopes, sets.shape[1])


class MultinomialCosts(Costs):
    def __init__(self, table: Floats, costing: Mapping[str, Any]) -> None:
        super().__init__(len(table), costing)
        codes = np.array([np.unique(line, return_inverse=True)[1] for line in table])
        self.codes, self.repeats = np.unique(codes, axis=1, return_counts=True)
        self.levels = [max(2, int(line.max()) + 1) for line in codes]

    def of_every_set(self) -> Floats:
        require(len(self.repeats) << self.size <= _MOST_STEPS, "the table is too large for an exhaustive search")
        costs = np.zeros(1 << self.size)
        pending = [(0, np.zeros(len(self.repeats), np.intp))]
        while pending:
            checkpoint("costs")
            mask, cells = pending.pop()
            for vertex in range(mask.bit_length(), self.size):
                pending.append((larger := mask | 1 << vertex, finer := self._split(cells, vertex)))
                costs[larger] = self._of_cells(finer, members(larger))
        return costs

    def _of_set(self, vertices: list[int]) -> float:
        cells = np.zeros(len(self.repeats), np.intp)
        for vertex in vertices:
            cells = self._split(cells, vertex)
        return self._of_cells(cells, vertices)

    def _split(self, cells: Ints, vertex: int) -> Ints:
        return np.unique(cells * self.levels[vertex] + self.codes[vertex], return_inverse=True)[1]

    def _of_cells(self, cells: Ints, vertices: list[int]) -> float:
        shares = np.bincount(cells, self.repeats) / self.repeats.sum()
        parameters = math.prod(self.levels[vertex] for vertex in vertices) - 1
        misfit = -2 * self.rows * float(shares @ np.log(shares))
        return misfit + self.costing["cell_price"] * (len(shares) - 1) + self._price(parameters, len(vertices))


def costs_on(sample: Sample, certificate: Mapping[str, Any]) -> Costs:
    costing, names = certificate["costing"], sample.names.sorted
    if sample.columns is None:
        require(isinstance(sample, FisherZ) and costing["model"] == "linear", "the input is no table")
        require(costing["rows"] == sample.rows, "it counts other rows than the input has")
        return LinearCosts(vars(sample)["correlation"], [1] * sample.size, costing)
    table = np.array([sample.columns[name].values for name in names])
    seen = (~np.isnan(table)).astype(np.float32)
    require(0 < costing["rows"] <= (seen @ seen.T).min(), "it counts more rows than were observed")
    if costing["model"] == "multinomial":
        return _multinomial(table, costing, certificate.get("filled"))
    categories = items(costing["categories"])
    blocks = [
        _indicators(line) if name in categories else _normal_scores(line)
        for name, line in zip(names, table, strict=True)
    ]
    features, widths = np.concatenate(blocks), [len(block) for block in blocks]
    holes = np.isnan(features)
    centred = np.nan_to_num(features - np.nanmean(features, axis=1, keepdims=True))
    ridge = _RIDGE * (len(features) / features.shape[1]) ** 2
    covariance = expected_covariance(centred, holes, ridge)[0] if holes.any() else centred @ centred.T
    spread = np.sqrt(np.where(covariance.diagonal() > 0, covariance.diagonal(), 1))
    correlation = covariance / np.outer(spread, spread)
    np.fill_diagonal(correlation, 1 + _INDICATOR_NOISE * np.repeat([name in categories for name in names], widths))
    costs = LinearCosts(correlation, widths, costing)
    if holes.any():
        costs.trusted.append("the estimate of the correlations from incomplete rows, whose code the checker shares")
    return costs


def _multinomial(table: Floats, costing: Mapping[str, Any], filled: object) -> Costs:
    """`filled` has, for each column, the rank of the value drawn for each of its missing cells."""
    if filled is None:
        complete = table[:, ~np.isnan(table).any(axis=0)]
        require(costing["rows"] == complete.shape[1], "it counts other rows than are complete")
        return MultinomialCosts(complete, costing)
    for line, ranks in zip(table, items(filled), strict=True):
        holes = np.isnan(line)
        require(len(items(ranks)) == holes.sum(), "it fills other cells than are missing")
        line[holes] = np.unique(line[~holes])[ranks]
    costs = MultinomialCosts(table, costing)
    costs.trusted.append("the values drawn for the missing cells")
    return costs


def _normal_scores(line: Floats) -> Floats:
    return norm.ppf((rankdata(line, nan_policy="omit") - 0.5) / np.count_nonzero(~np.isnan(line)))[None]


def _indicators(line: Floats) -> Floats:
    values, counts = np.unique(line[~np.isnan(line)], return_counts=True)
    kept = [value for count, value in sorted(zip(counts, values, strict=True))[:-1] if count >= _RARE]
    return np.where(np.isnan(line), np.nan, [line == value for value in kept or [math.inf]])
