"""A free table of probabilities for each categorical variable, given its parents."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from rcpc_logic.model.bits import members
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.constants import JOINT_PARENT_DEVIATIONS, MULTINOMIAL_WINDOW, ROWS_A_JOINT_PARAMETER
from rcpc_logic.model.fit import Costing
from rcpc_logic.model.memo import remembering
from rcpc_logic.oracles.arrays import Bools, Floats, Ints
from rcpc_logic.stats.scores.base import Model
from rcpc_logic.stats.scores.counts import sum_over_cells

_MOST_STEPS = 1 << 29  # sets times distinct rows, at a few nanoseconds each
_STEPS_A_SET = 1 << 10  # what else a set takes, counted as rows
_STEPS_A_CALL = 1 << 22  # between looks at the clock
_MOST_INDICATED = 1 << 26  # rows times levels: up to 256 MB of indicators


class MultinomialModel(Model):
    """`codes` has a line for each variable, in which every level occurs, unless the `levels` are given.

    The codes in the `holes` stand in for missing cells.
    """

    window = MULTINOMIAL_WINDOW

    def __init__(self, codes: Ints, holes: Bools, costing: Costing, levels: Ints | None = None) -> None:
        super().__init__(len(codes), costing)
        self.codes, self.holes, self.levels = codes, holes, codes.max(axis=1) + 1 if levels is None else levels
        self._priced = np.maximum(self.levels, 2.0)  # or a constant would be the cheapest of parents
        self.widths = np.maximum(self.levels - 1, 1)
        self._starts = np.cumsum(self.levels) - self.levels
        counts = np.arange(codes.shape[1] + 1.0)
        shares = counts / counts[-1]
        # The misfit is a sum over the cells of a table, and this is the term for each count. One cell is free.
        self._terms = -2 * self.costing.rows * shares * np.log(np.maximum(shares, shares[1]))
        self._terms += self.costing.cell_price * ((counts > 0) - shares)
        self._alone = np.array([self._terms[np.bincount(line)].sum() for line in codes])
        self._joint = remembering(self._joint_misfit)
        self._parts: list[Bools] = []
        self._part_of: tuple[MultinomialModel, int] | None = None

    def on_rows(self, rows: Bools, costing: Costing) -> MultinomialModel:
        model = MultinomialModel(self.codes.compress(rows, 1), self.holes.compress(rows, 1), costing, self.levels)
        if costing.rows:
            self._parts.append(rows)
            model._part_of = self, len(self._parts)
        return model

    def misfits_given(self, given: Ints) -> Floats:
        vertices = tuple(given.tolist())
        joint = self._misfits_with_each(self._states(vertices))
        misfits = joint - joint[vertices[0]]
        misfits[given] = [joint[v] - self._joint(tuple(u for u in vertices if u != v)) for v in vertices]
        return misfits - self._alone

    def parameters_given(self, given: Ints) -> Floats:
        states = np.full(self.size, self._priced[given].prod())
        states[given] /= self._priced[given]
        return (states - 1) * (self._priced - 1)

    def joint_candidates(self, vertex: int, parents: int) -> Sequence[int]:
        """Parents can act together and hardly alone. Such a one still fits clearly better than most variables do."""
        family, added_costs = members(parents | 1 << vertex), self.added_costs(vertex, parents)
        freedom = self._priced[family].prod() * (1 - 1 / self._priced[vertex]) * (self._priced - 1)
        a_parameter = added_costs / freedom
        unrelated = np.sort(a_parameter)[self.size * 2 // 3]  # above the median, since many may be related
        clarity = (unrelated - a_parameter) * np.sqrt(freedom / 2)
        clarity[family] = 0
        affordable = ROWS_A_JOINT_PARAMETER * freedom < self.costing.rows
        found = np.flatnonzero(
            (clarity > JOINT_PARENT_DEVIATIONS) & (added_costs >= -self.costing.edge_price) & affordable
        )
        return found[np.argsort(-clarity[found].round(3), kind="stable")].tolist()

    def _has_every_set(self, vertices: Sequence[int]) -> bool:
        if (self.codes.shape[1] + _STEPS_A_SET) << len(vertices) <= _MOST_STEPS:
            return True
        return (len(np.unique(self._states(vertices))) + _STEPS_A_SET) << len(vertices) <= _MOST_STEPS

    def _costs_of_sets(self, vertices: Sequence[int], given: int) -> Floats:
        prices = self.costing.parameter_price * self._set_parameters(vertices, members(given))
        return self._set_misfits(vertices, members(given)) + prices

    def _set_misfits(self, vertices: Sequence[int], given: Sequence[int]) -> Floats:
        apart = np.zeros(1)
        for alone in self._alone.take(vertices):
            apart = np.concatenate([apart, apart + alone])
        if self._part_of is not None and list(vertices) == list(range(self.size)):
            whole, line = self._part_of
            return whole._sums_of_parts[line] - apart
        return self._sums(vertices, given, [])[0] - apart

    @cached_property
    def _sums_of_parts(self) -> Floats:
        """A part's terms differ from the whole's by a multiple of the count, which adds up to a constant."""
        return self._sums(range(self.size), (), self._parts)

    def _sums(self, vertices: Sequence[int], given: Sequence[int], parts: Sequence[Bools]) -> Floats:
        """Of the terms of each set's table: on all the rows, and then on those of each part."""
        _, first, kinds, alike = np.unique(self._states([*given, *vertices]), True, True, True)
        codes, levels, repeats = (
            numbers.astype(np.uint32)
            for numbers in (self.codes.take(vertices, 0).take(first, 1), self.levels.take(vertices), alike)
        )
        outside = [np.unique(kinds[~rows], return_counts=True) for rows in parts]
        starts = np.cumsum([0, *(len(rows) for rows, _ in outside)])
        rows, times = np.concatenate([np.zeros((2, 0), np.intp), *outside], axis=1).astype(np.uint32)
        cells = np.zeros((len(vertices) + 1, len(first)), np.uint32)
        cells[0] = np.unique(self._states(given)[first], return_inverse=True)[1]
        places, counts = np.zeros((2, len(first) * int(levels.max())), np.uint32)
        work = cells, np.full(len(cells), cells[0].max() + 1, np.uint32), places, counts
        sums, step = np.empty((1 + len(parts), 1 << len(vertices))), 1 + _STEPS_A_CALL // len(first)
        sums[:, 0] = [self._terms[np.bincount(cells[0][own])].sum() for own in (kinds, *(kinds[p] for p in parts))]
        for start in range(1, sums.shape[1], step):
            checkpoint("costs")
            sets = start, min(start + step, sums.shape[1])
            sum_over_cells(sets, codes, levels, repeats, (starts, rows, times), self._terms, work, sums)
        return sums

    def _set_parameters(self, vertices: Sequence[int], given: Sequence[int]) -> Floats:
        cells, margins = np.full(1, self._priced[list(given)].prod()), np.ones(1)
        for levels in self._priced.take(vertices):
            cells, margins = np.concatenate([cells, cells * levels]), np.concatenate([margins, margins + levels - 1])
        return cells - margins

    def strength(self, x: int, y: int, given: int, *, discounted: bool = True) -> float:
        """Only the cells that occur count towards what chance gains."""
        statistic = freedom = 0.0
        for sign, ends in ((1, [x, y]), (-1, [x]), (-1, [y]), (1, [])):
            counts = np.bincount(self._states([*members(given), *ends]))
            freedom, statistic = freedom + sign * np.count_nonzero(counts), statistic - sign * self._terms[counts].sum()
        return self._as_correlation(statistic + self.costing.cell_price * freedom, max(1, freedom), discounted)

    def _joint_misfit(self, vertices: Sequence[int]) -> float:
        return self._terms[np.bincount(self._states(vertices))].sum()

    def _states(self, vertices: Sequence[int]) -> Ints:
        """A number for each row, the same where rows agree on these variables."""
        states, most = np.zeros(self.codes.shape[1], np.intp), 1
        for vertex in vertices:
            states, most = states * self.levels[vertex] + self.codes[vertex], most * self.levels[vertex]
            if most > len(states):
                states = np.unique(states, return_inverse=True)[1]
                most = states.max() + 1
        return states

    def _misfits_with_each(self, states: Ints) -> Floats:
        """That of each variable's table with these states. One sparse product counts them all, many times faster."""
        from scipy.sparse import csc_array

        if len(states) * self.levels.sum() > _MOST_INDICATED:
            tables = (np.bincount(states * levels + line) for line, levels in zip(self.codes, self.levels, strict=True))
            return np.array([self._terms[table].sum() for table in tables])
        rows_by_state = csc_array((np.ones(len(states), self._indicators.dtype), states, np.arange(len(states) + 1)))
        return np.add.reduceat(self._terms.take(rows_by_state @ self._indicators).sum(axis=0), self._starts)

    @cached_property
    def _indicators(self) -> NDArray[np.unsignedinteger]:
        """As [row, level of any variable], in the narrowest type that holds a count."""
        rows = self.codes.shape[1]
        indicators = np.zeros((rows, self.levels.sum()), np.min_scalar_type(rows))
        np.put_along_axis(indicators, self.codes.T + self._starts, 1, axis=1)
        return indicators
