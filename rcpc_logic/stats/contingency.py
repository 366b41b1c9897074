"""Pearson's chi-square and the G-squared test, within each state of the conditioning set.

The degrees of freedom are the sum over those states of (occupied rows - 1)(occupied columns - 1), and a test
with none says independent.
"""

from __future__ import annotations

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtrc, chdtri, xlogy

from rcpc_logic.model.clock import checkpoint
from rcpc_logic.oracles.arrays import Answers, Bools, Floats, Ints
from rcpc_logic.oracles.pools import Pools
from rcpc_logic.stats.cells import Counter
from rcpc_logic.stats.cube import over_subsets
from rcpc_logic.stats.sample import Sample

_MAX_CUBE_CELLS = 1 << 26
_SUBSETS_KEPT = 1 << 23
# Rough costs, in cells of a cube.
_COST_OF_A_CUBE, _COST_OF_A_TEST = 120_000, 6_000
_TINY = 1e-20
_OUTSIDE = -(1 << 40)


class Contingency(Sample):
    cheap_batch = 256

    def __init__(self, codes: Mapping[str, NDArray[np.uint8]], test: str, alpha: float, dropped: int = 0) -> None:
        super().__init__(list(codes), test, alpha, len(next(iter(codes.values()))), dropped)
        self._pearson = test == "chi2"
        self._counter = Counter(np.array([codes[name] for name in self.names.sorted]))
        self.note_constants(self._counter.levels == 1)
        self._marginal = np.zeros((self.size, self.size), np.float32)
        self._cubes = _Cubes(self.size)
        # Some hundred roundings' worth, of terms that add up to about the rows, or to rows * log(rows).
        self._rounding = 2e-5 * (1 if self._pearson else 4 * math.log(self.rows))

    def ask(self, x: Ints, y: Ints, given: Ints) -> Answers:
        """Cubes are in single precision, so they answer only where rounding could not change the answer."""
        (statistic, freedom), known = self._cubes.look_up(x, y, given)
        answers = np.zeros(len(x), bool)
        if known.any():
            degrees, which = np.unique(freedom, return_inverse=True)
            critical = np.where(degrees > 0, chdtri(np.maximum(degrees, 1), self.alpha), np.inf)[which]
            answers = statistic < critical
            known &= abs(statistic - critical) > self._rounding * (self.rows + statistic)
        left = np.flatnonzero(~known)
        answers[left] = self.p_values(x[left], y[left], given[left]) > self.alpha
        return answers.view(np.int8)

    def p_values(self, x: Ints, y: Ints, given: Ints) -> Floats:
        sums = np.zeros((2, len(x)))
        for tests, owner, counts in self._counter.strata(x, y, given):
            for total, values in zip(sums, self._per_stratum(counts), strict=True):
                total[tests] += np.bincount(owner, values, len(tests))
        statistic, freedom = np.maximum(sums, 0)
        if not given.shape[1]:
            self._marginal[x, y] = self._marginal[y, x] = statistic / (statistic + self.rows)
        return np.where(freedom > 0, chdtrc(np.maximum(freedom, 1), statistic), 1.0)

    def closeness(self, x: Ints, y: Ints) -> Floats:
        return self._marginal[x, y].astype(float)

    def expect(self, pools: Pools, tests: Ints) -> None:
        """Work out every subset of a pool at once, where that is cheaper than the tests to come one by one."""
        levels = self._counter.levels
        for task in np.flatnonzero(tests * _COST_OF_A_TEST > _COST_OF_A_CUBE).tolist():
            x, y, pool = int(pools.x[task]), int(pools.y[task]), pools.members(task)
            shape = levels[pool].tolist()
            cells = levels.item(x) * levels.item(y) * math.prod(count + 1 for count in shape)
            worth = tests.item(task) * _COST_OF_A_TEST * max(1, self.rows / 10_000) - _COST_OF_A_CUBE
            if cells < min(worth, _MAX_CUBE_CELLS) and self.rows < 1 << 24 and not self._cubes.covers(x, y, pool):
                checkpoint()
                table = self._counter.table([x, y, *pool]).reshape(levels[x], levels[y], -1).astype(np.float32)
                self._cubes.add(x, y, pool, over_subsets(table, shape, self._per_stratum))

    def _per_stratum(self, counts: Floats) -> Floats:
        """The statistic and the degrees of freedom of each table in [x level, y level, stratum]."""
        rows, columns = counts.sum(axis=1), counts.sum(axis=0)
        total = rows.sum(axis=0)
        result = np.empty((2, len(total)), counts.dtype)
        free_rows, free_columns = (
            (margin > 0).view(np.int8).sum(axis=0, dtype=np.int8) - 1 for margin in (rows, columns)
        )
        result[1] = np.multiply(np.maximum(free_rows, 0), free_columns, dtype=np.int16)
        if self._pearson:  # the sum of O^2 / E, less the number of cases; an empty margin divides only zeros
            shares = np.einsum("ijs,ijs,js->is", counts, counts, 1 / (columns + _TINY))
            shares /= rows + _TINY
            result[0] = (shares.sum(axis=0) - 1) * total
        else:
            margins = xlogy(rows, rows).sum(axis=0) + xlogy(columns, columns).sum(axis=0)
            result[0] = 2 * (xlogy(counts, counts).sum(axis=(0, 1)) + xlogy(total, total) - margins)
        return result


class _Cubes:
    """The statistic and degrees of freedom of x and y given each subset of a pool, for some (x, y)."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._number: dict[int, int] = {}
        self._bits: list[Ints] = []
        """For each cube, each vertex's bit in the number of a subset."""
        self._sums: list[Floats] = []
        self._stacked: tuple[Ints, Ints, Ints, Ints, Floats] | None = None
        self._kept = 0

    def covers(self, x: int, y: int, pool: list[int]) -> bool:
        number = self._number.get(x * self._size + y)
        return number is not None and bool((self._bits[number][pool] > 0).all())

    def add(self, x: int, y: int, pool: list[int], sums: Floats) -> None:
        if self._kept > _SUBSETS_KEPT:
            return
        bits = np.full(self._size, _OUTSIDE)
        bits[pool] = 1 << np.arange(len(pool))[::-1]
        self._number[x * self._size + y] = len(self._bits)
        self._bits.append(bits)
        self._sums.append(sums)
        self._stacked, self._kept = None, self._kept + sums.shape[1] + self._size

    def look_up(self, x: Ints, y: Ints, given: Ints) -> tuple[Floats, Bools]:
        """The sums, zero where no cube has them, and which those are that one has."""
        if not self._sums:
            return np.zeros((2, len(x))), np.zeros(len(x), bool)
        if self._stacked is None:
            pairs, numbers = np.array(sorted(self._number.items())).T
            starts = np.cumsum([0, *(sums.shape[1] for sums in self._sums)])
            self._stacked = pairs, numbers, starts, np.array(self._bits), np.concatenate(self._sums, axis=1)
        pairs, numbers, starts, bits, sums = self._stacked
        at = np.minimum(np.searchsorted(pairs, x * self._size + y), len(pairs) - 1)
        subset = bits[numbers[at, None], given].sum(axis=1)
        known = (pairs[at] == x * self._size + y) & (subset >= 0)
        return sums[:, (starts[numbers[at]] + subset) * known] * known, known
