"""What DAGs cost on a table, worked out apart from the scores that the certificate came from."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from itertools import combinations, islice
from typing import Any

import numpy as np
from scipy.stats import norm, rankdata

from rcpc_logic.checker.steps import items, require
from rcpc_logic.model.bits import members
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.graphs import arrows_of
from rcpc_logic.model.knowledge import KnownArrows
from rcpc_logic.oracles.arrays import Bools, Floats, Ints
from rcpc_logic.stats.gaussian import FisherZ
from rcpc_logic.stats.likelihood import expected_covariance
from rcpc_logic.stats.sample import Sample

# These are part of the format: docs/plausible-dags.md has them.
_RARE, _INDICATOR_NOISE, _RIDGE, _SHORT_SCALE_FACTOR = 5, 1e-3, 0.1, 4
_FEWEST_ROWS, _SET_NOISE = 10, 1e-6
_SETS_AT_ONCE = 2048
MOST_STEPS, STEPS_A_SET, _MOST_CELLS = 1 << 29, 1 << 10, 1 << 25
"""Up to these, a search has to be exhaustive."""


class Costs:
    """A set's cost is that of a complete DAG on it. `trusted` says what was not worked out here."""

    def __init__(self, widths: Sequence[int], costing: Mapping[str, Any]) -> None:
        self.size, self.widths, self.rows, self.costing = len(widths), np.array(widths), costing["rows"], costing
        self.edge_prices = np.full((self.size, self.size), float(costing["edge_price"]))
        self.trusted: list[str] = []
        self.inflation: Floats = np.ones((self.size, self.size))
        self.regimes = [0] * self.size
        self.on_own_rows: dict[int, Costs] = {}
        """By regime, the costs on the rows in which its variables were not set."""
        self.of_set: Callable[[int], float] = cache(lambda mask: self._priced(members(mask)) if mask else 0.0)

    def adjust_prices(self, inflation: Floats, known: KnownArrows, short: Bools) -> None:
        """For pairs whose rows are worth less than the rest, and for the slack where a direction is open."""
        parameters = (self.costing["parameter_price"] + self.costing["cell_price"]) * np.outer(self.widths, self.widths)
        self.inflation = inflation
        self.edge_prices += (inflation - 1) * (self.edge_prices + parameters)
        slack = self.costing["slack"] * np.where(np.logical_or.outer(short, short), _SHORT_SCALE_FACTOR, 1.0)
        for tail, head in (*arrows_of(known.required), *arrows_of(known.forbidden)):
            slack[tail, head] = slack[head, tail] = 0
        self.edge_prices += slack
        for costs in self.on_own_rows.values():
            costs.edge_prices = self.edge_prices

    def add_experiments(self, was_set: Bools, on_rows: Callable[[Bools, Mapping[str, Any]], Costs]) -> None:
        numbers = {np.zeros_like(was_set[0]).tobytes(): 0}
        for vertex, rows in enumerate(was_set):
            checkpoint("costs")
            regime = self.regimes[vertex] = numbers.setdefault(rows.tobytes(), len(numbers))
            if regime and regime not in self.on_own_rows:
                share = np.mean(~rows) if np.sum(~rows) >= _FEWEST_ROWS else 0
                self.on_own_rows[regime] = on_rows(~rows | (share == 0), {**self.costing, "rows": self.rows * share})

    def for_child(self, vertex: int) -> Costs:
        return self.on_own_rows.get(self.regimes[vertex], self)

    def can_be_searched(self, cases: int) -> bool:
        """Whether every DAG can be weighed, on a table of up to 20 columns that has so many rows."""
        shares = ((costs, costs.rows / self.rows or 1) for costs in (self, *self.on_own_rows.values()))
        return all(costs._has_every_set(round(cases * share)) for costs, share in shares)

    def of_dag(self, parents: Sequence[int]) -> float:
        return sum(self.of_family(vertex, mask) for vertex, mask in enumerate(parents))

    def of_family(self, vertex: int, parents: int) -> float:
        of_set = self.for_child(vertex).of_set
        return of_set(parents | 1 << vertex) - of_set(parents) - of_set(1 << vertex)

    def of_every_set(self) -> list[Floats]:
        """As they count for each vertex's families."""
        each = {costs: costs._with_edges() for costs in set(map(self.for_child, range(self.size)))}
        return [each[self.for_child(vertex)] for vertex in range(self.size)]

    def _with_edges(self) -> Floats:
        costs, sets = self._of_every_set(), np.arange(1 << self.size)
        for x, y in combinations(range(self.size), 2):
            checkpoint("costs")
            costs[sets >> x & sets >> y & 1 == 1] += self.edge_prices[x, y]
        return costs

    def strength(self, x: int, y: int, given: int) -> float:
        """The correlation that would fit as well as x and y do given the set, less what chance gains."""
        both, with_x, with_y, neither = (
            self._fit(members(given | ends)) for ends in (1 << x | 1 << y, 1 << x, 1 << y, 0)
        )
        gain, freedom = (with_x[at] + with_y[at] - both[at] - neither[at] for at in (0, 1))
        return math.sqrt(1 - math.exp(-max(0, gain - max(1, -freedom)) / self.rows))

    def _has_every_set(self, cases: int) -> bool:
        raise NotImplementedError

    def _of_every_set(self) -> Floats:
        """Without the prices of edges."""
        raise NotImplementedError

    def _of_set(self, vertices: list[int]) -> float:
        raise NotImplementedError

    def _fit(self, vertices: list[int]) -> tuple[float, float]:
        """-2 log likelihood, and the number of parameters that the rows use."""
        raise NotImplementedError

    def _priced(self, vertices: list[int]) -> float:
        return self._of_set(vertices) + float(sum(self.edge_prices[pair] for pair in combinations(vertices, 2)))


class LinearCosts(Costs):
    """`features` are the lines behind the covariance, if a table gave it. The `numeric` vertices have an order."""

    features: Floats | None = None
    numeric: Collection[int] = ()
    counted: Bools | bool = True
    """Which of the rows of `features` count."""

    def __init__(self, covariance: Floats, widths: list[int], costing: Mapping[str, Any]) -> None:
        super().__init__(widths, costing)
        self.covariance, self.owners = covariance, np.repeat(np.arange(self.size), widths)

    def _has_every_set(self, cases: int) -> bool:
        left = [sum(sorted(self.widths.tolist())[: self.size - taken]) for taken in range(self.size)]
        return cases > 2 * left[0] and all(count**2 << taken <= _MOST_CELLS for taken, count in enumerate(left))

    def _fit(self, vertices: list[int]) -> tuple[float, float]:
        slopes = sum(x * y for x, y in combinations(self.widths[vertices].tolist(), 2))
        return (self._of_set(vertices) - self.costing["parameter_price"] * slopes, slopes) if vertices else (0, 0)

    def _of_every_set(self) -> Floats:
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
        return self.rows * logs + self.costing["parameter_price"] * slopes


class MultinomialCosts(Costs):
    def __init__(self, table: Floats, costing: Mapping[str, Any], counted: Bools | slice = slice(None)) -> None:
        codes = np.array([np.unique(line, return_inverse=True)[1] for line in table])
        self.codes, self.repeats = np.unique(codes[:, counted], axis=1, return_counts=True)
        self.levels = [max(2, int(line.max()) + 1) for line in codes]
        super().__init__([levels - 1 for levels in self.levels], costing)

    def _has_every_set(self, cases: int) -> bool:
        return (len(self.repeats) + STEPS_A_SET) << self.size <= MOST_STEPS

    def _of_every_set(self) -> Floats:
        require(len(self.repeats) << self.size <= 2 * MOST_STEPS, "the table is too large for an exhaustive search")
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
        return self._of_cells(self._cells(vertices), vertices)

    def _fit(self, vertices: list[int]) -> tuple[float, float]:
        shares = np.bincount(self._cells(vertices), self.repeats) / self.repeats.sum()
        return -2 * self.rows * float(shares @ np.log(shares)), len(shares)

    def _cells(self, vertices: list[int]) -> Ints:
        cells = np.zeros(len(self.repeats), np.intp)
        for vertex in vertices:
            cells = self._split(cells, vertex)
        return cells

    def _split(self, cells: Ints, vertex: int) -> Ints:
        return np.unique(cells * self.levels[vertex] + self.codes[vertex], return_inverse=True)[1]

    def _of_cells(self, cells: Ints, vertices: list[int]) -> float:
        shares = np.bincount(cells, self.repeats) / self.repeats.sum()
        parameters = math.prod(self.levels[vertex] for vertex in vertices) - 1
        misfit = -2 * self.rows * float(shares @ np.log(shares))
        return misfit + self.costing["cell_price"] * (len(shares) - 1) + self.costing["parameter_price"] * parameters


def costs_on(sample: Sample, costing: Mapping[str, Any], filled: object, version: int) -> Costs:
    names = sample.names.sorted
    if sample.columns is None:
        require(isinstance(sample, FisherZ) and costing["model"] == "linear", "the input is no table")
        require(costing["rows"] == sample.rows, "it counts other rows than the input has")
        return LinearCosts(vars(sample)["correlation"], [1] * sample.size, costing)
    table = np.array([sample.columns[name].values for name in names])
    seen = (~np.isnan(table)).astype(np.float32)
    numeric = np.array([name not in items(costing["categories"]) for name in names])
    if version == 2:
        require(0 < costing["rows"] <= (seen @ seen.T).min(), "it counts more rows than were observed")
        require(costing["rows"] >= seen.all(axis=0).sum(), "it counts fewer rows than are complete")
    if costing["model"] == "multinomial":
        for line in (table[vertex] for vertex in np.flatnonzero(numeric)):
            line[:] = np.where(np.isnan(line), np.nan, line > np.nanmedian(line))
        return _multinomial(table, costing, filled, sample.intervened)
    curved, ranked = costing["model"] == "curved", names if version == 2 else items(costing["normal_scores"])
    blocks = [
        _indicators(line)
        if not number
        else _curves(line)
        if curved
        else _normal_scores(line)
        if name in ranked
        else line[None]
        for name, line, number in zip(names, table, numeric, strict=True)
    ]
    features, widths = np.concatenate(blocks), [len(block) for block in blocks]
    variances = 1 + _INDICATOR_NOISE * np.repeat(~numeric | curved, widths)

    def on_rows(rows: Bools, costing: Mapping[str, Any], noise: float = _SET_NOISE) -> LinearCosts:
        correlation = _correlation(features[:, rows], version)
        np.fill_diagonal(correlation, variances + noise)
        costs = LinearCosts(correlation, widths, costing)
        costs.features, costs.counted, costs.numeric = features, rows, set(np.flatnonzero(numeric).tolist())
        return costs

    costs = on_rows(np.ones(table.shape[1], bool), costing, 0)
    if sample.intervened is not None:
        costs.add_experiments(sample.intervened, on_rows)
    if np.isnan(features).any():
        costs.trusted.append("the estimate of the correlations from incomplete rows, whose code the checker shares")
    return costs


def _correlation(features: Floats, version: int) -> Floats:
    holes, varies = np.isnan(features), np.fmax.reduce(features, axis=1) > np.fmin.reduce(features, axis=1)
    centred = np.zeros(features.shape)
    centred[varies] = np.nan_to_num(features[varies] - np.nanmean(features[varies], axis=1, keepdims=True))
    if version > 2:
        centred[varies] /= np.nanstd(features[varies], axis=1, keepdims=True)
    ridge = _RIDGE * (len(features) / features.shape[1]) ** 2
    covariance = expected_covariance(centred, holes, ridge)[0] if holes.any() else centred @ centred.T
    spread = np.sqrt(np.where(covariance.diagonal() > 0, covariance.diagonal(), 1))
    return covariance / np.outer(spread, spread)


def _multinomial(table: Floats, costing: Mapping[str, Any], filled: object, was_set: Bools | None) -> Costs:
    """`filled` has, for each column, the rank of the value drawn for each of its missing cells."""
    for line, ranks in () if filled is None else zip(table, items(filled), strict=True):
        holes = np.isnan(line)
        require(len(items(ranks)) == holes.sum(), "it fills other cells than are missing")
        line[holes] = np.unique(line[~holes])[ranks]
    table = table[:, complete := ~np.isnan(table).any(axis=0)]
    costs = MultinomialCosts(table, costing)
    if was_set is not None:
        costs.add_experiments(was_set[:, complete], lambda rows, costing: MultinomialCosts(table, costing, rows))
    if filled is not None:
        costs.trusted.append("the values drawn for the missing cells")
    return costs


def _shares(line: Floats) -> Floats:
    return (rankdata(line, nan_policy="omit") - 0.5) / np.count_nonzero(~np.isnan(line))


def _normal_scores(line: Floats) -> Floats:
    return norm.ppf(_shares(line))[None]


def _curves(line: Floats) -> Floats:
    ranks = 2 * _shares(line) - 1
    return np.array([ranks, ranks * ranks][: 2 if len(np.unique(line[~np.isnan(line)])) > 2 else 1])


def _indicators(line: Floats) -> Floats:
    values, counts = np.unique(line[~np.isnan(line)], return_counts=True)
    kept = [value for count, value in sorted(zip(counts, values, strict=True))[:-1] if count >= _RARE]
    return np.where(np.isnan(line), np.nan, [line == value for value in kept or [math.inf]])
