"""Pearson's chi-square and the G-squared test, within each state (stratum) of the conditioning set.

The degrees of freedom are the sum over the strata of (occupied rows - 1)(occupied columns - 1), and a test
with none says independent. A test counts the rows that are complete for its own variables.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, chdtri

from rcpc_logic.model.clock import checkpoint
from rcpc_logic.oracles.arrays import Answers, Bools, Floats, Ints
from rcpc_logic.oracles.pools import Pools
from rcpc_logic.stats.all_subsets import SubsetSums, over_subsets
from rcpc_logic.stats.counting import Counter
from rcpc_logic.stats.sample import Sample
from rcpc_logic.stats.table import Column

TINY = 1e-20  # added to an empty margin, which divides only zeros
_MOST_SUBSET_CELLS = 1 << 26  # about a quarter of a second
_EXACT_IN_SINGLE_PRECISION = 1 << 24
# Measured costs, in cells of `over_subsets`: of starting it, and of one test alone on up to so many rows.
_COST_OF_A_START, _COST_OF_A_TEST, _ROWS_OF_THAT_TEST = 120_000, 6_000, 10_000
ROUNDING = 2e-5  # some hundred roundings in single precision


class Margins(NamedTuple):
    """Tables as [x level, y level, stratum], with their sums."""

    counts: Floats
    rows: Floats
    columns: Floats
    total: Floats

    @classmethod
    def of(cls, counts: Floats) -> Margins:
        rows = counts.sum(axis=1)
        return cls(counts, rows, counts.sum(axis=0), rows.sum(axis=0))

    @property
    def freedom(self) -> Ints:
        rows, columns = (
            (margin > 0).view(np.int8).sum(axis=0, dtype=np.int8) - 1 for margin in (self.rows, self.columns)
        )
        return np.multiply(np.maximum(rows, 0), columns, dtype=np.int16)


def pearson(table: Margins) -> Floats:
    """The sum of observed squared over expected, less the number of cases."""
    shares = np.einsum("ijs,ijs,js->is", table.counts, table.counts, 1 / (table.columns + TINY))
    shares /= table.rows + TINY
    return (shares.sum(axis=0) - 1) * table.total


def g_squared(table: Margins) -> Floats:
    ratios = table.counts * (table.total / (table.rows + TINY))[:, None]
    ratios /= table.columns + TINY
    ratios += TINY
    return 2 * np.einsum("ijs,ijs->s", table.counts, np.log(ratios, out=ratios))


STATISTICS = {"chi2": pearson, "g2": g_squared}


def chi_square_p(statistic: Floats, freedom: Floats) -> Floats:
    return np.where(freedom > 0, chdtrc(np.maximum(freedom, 1), np.maximum(statistic, 0)), 1.0)


class Contingency(Sample):
    cheap_batch = 256
    terms = 2

    def __init__(
        self, columns: Mapping[str, Column], test: str, alpha: float, statistic: Callable[[Margins], Floats]
    ) -> None:
        super().__init__(list(columns), test, alpha, len(next(iter(columns.values())).values))
        self._statistic = statistic
        by_name = [columns[name] for name in self.names.sorted]
        self.counter, self._evenness = Counter(by_name), [column.odd_cells for column in by_name]
        self.note_constants(self.counter.levels == 1)
        self._marginal = np.zeros((self.size, self.size), np.float32)
        self.subset_sums = SubsetSums(self.size)

    def ask(self, x: Ints, y: Ints, given: Ints) -> Answers:
        """Sums over subsets are in single precision, so they answer only where rounding could not matter."""
        answers, settled = np.zeros((2, len(x)), bool)
        stored, sums = self.subset_sums.look_up(x, y, given)
        if len(stored):
            answers[stored], dependent = self.sure_answers(x[stored], y[stored], sums)
            settled[stored] = answers[stored] | dependent
        if len(left := np.flatnonzero(~settled)):
            answers[left] = self.p_values(x[left], y[left], given[left]) > self.alpha
        return answers.view(np.int8)

    def sure_answers(self, x: Ints, y: Ints, sums: Floats) -> tuple[Bools, Bools]:
        """Which tests say independent, and which dependent, however their sums were rounded."""
        return self.beside_critical(sums, self.alpha)

    def beside_critical(self, sums: Floats, alpha: float) -> tuple[Bools, Bools]:
        statistic, freedom = sums[0], sums[1].astype(np.intp)
        degrees = np.flatnonzero(np.bincount(freedom)[1:]) + 1
        critical = np.full(freedom.max() + 1, np.inf)
        critical[degrees] = chdtri(degrees, alpha)
        excess, error = statistic - critical[freedom], ROUNDING * (self.rows + statistic)
        return excess < -error, excess > error

    def p_values(self, x: Ints, y: Ints, given: Ints) -> Floats:
        return chi_square_p(*self.sums(x, y, given))

    def sums(self, x: Ints, y: Ints, given: Ints) -> Floats:
        """For each test, the terms of `per_stratum` added up over its strata."""
        sums = np.zeros((self.terms, len(x)))
        for tests, owner, counts in self.counter.strata(x, y, given):
            for total, values in zip(sums, self.per_stratum(counts), strict=True):
                total[tests] += np.bincount(owner, values, len(tests))
        if not given.shape[1]:
            self._marginal[x, y] = self._marginal[y, x] = abs(sums[0]) / (abs(sums[0]) + self.rows)
        return sums

    def closeness(self, x: Ints, y: Ints) -> Floats:
        return self._marginal[x, y].astype(float)

    def expect(self, pools: Pools, tests: Ints) -> None:
        """Work out every subset of a pool at once, where that is cheaper than the tests to come one by one."""
        levels = self.counter.levels
        saved = tests * (_COST_OF_A_TEST * max(1, self.rows / _ROWS_OF_THAT_TEST)) - _COST_OF_A_START
        for task in np.flatnonzero(saved > 0).tolist() if self.rows < _EXACT_IN_SINGLE_PRECISION else ():
            x, y, pool = int(pools.x[task]), int(pools.y[task]), pools.members(task)
            pool.sort(key=self._evenness.__getitem__)  # lopsided variables leave the most strata empty
            shape = levels[pool].tolist()
            cells = levels.item(x) * levels.item(y) * math.prod(count + 1 for count in shape)
            worthwhile = cells < min(saved.item(task), _MOST_SUBSET_CELLS)
            # A row with a hole in the pool still counts for some subsets, and the joint table has no place for it.
            if worthwhile and not self.counter.has_holes[pool].any() and self.subset_sums.wants(x, y, pool):
                checkpoint()
                table = self.counter.table([x, y, *pool]).reshape(levels[x], levels[y], -1).astype(np.float32)
                self.subset_sums.add(x, y, pool, over_subsets(table, shape, self.per_stratum))

    def per_stratum(self, counts: Floats) -> Floats:
        """So many `terms` for each table: its statistic, and its degrees of freedom."""
        table = Margins.of(counts)
        return np.array([self._statistic(table), table.freedom], counts.dtype)
