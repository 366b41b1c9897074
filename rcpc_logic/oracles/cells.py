"""Counting many contingency tables at once. Only cells that hold a row are kept, so memory follows the rows."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rcpc_logic.model.clock import checkpoint
from rcpc_logic.oracles.arrays import Ints

_CELLS_BY_BITS = 160
_WORDS_AT_ONCE = 1 << 17
_CELLS_AT_ONCE = 1 << 17


class Cells(NamedTuple):
    """The occupied cells of some `tests`, and how many `rows` each holds.

    A stratum is one state of a test's conditioning set, and `owner` has each stratum's place in `tests`.
    """

    tests: Ints
    owner: Ints
    stratum: Ints
    x_level: Ints
    y_level: Ints
    rows: Ints


class Counter:
    """A small table is counted by intersecting bit sets, one for each level; a large one by a pass over the rows."""

    def __init__(self, codes: NDArray[np.uint8]) -> None:
        self.codes = codes
        self.levels = codes.max(axis=1).astype(np.intp) + 1
        self._first_level = np.cumsum(self.levels) - self.levels
        self._words = (codes.shape[1] + 63) // 64
        bits = np.zeros((self.levels.sum(), self._words * 8), np.uint8)
        for column, start, levels in zip(codes, self._first_level, self.levels, strict=True):
            packed = np.packbits(column == np.arange(levels, dtype=np.uint8)[:, None], axis=1)
            bits[start : start + levels, : packed.shape[1]] = packed
        self._bits = bits.view(np.uint64)

    def tables(self, x: Ints, y: Ints, given: Ints) -> Iterator[Cells]:
        cells = self.levels[given].prod(axis=1, dtype=float) * self.levels[x] * self.levels[y]
        small = cells <= _CELLS_BY_BITS
        for tests in _in_batches(np.flatnonzero(small), cells * self._words, _WORDS_AT_ONCE):
            yield self._by_bits(tests, x[tests], y[tests], given[tests])
        for tests in _in_batches(np.flatnonzero(~small), np.minimum(cells, self.codes.shape[1]), _CELLS_AT_ONCE):
            yield self._by_rows(tests, x[tests], y[tests], given[tests])

    def _by_bits(self, tests: Ints, x: Ints, y: Ints, given: Ints) -> Cells:
        owner = np.arange(len(tests))
        rows = None
        for column in given.T:
            parent, _, rows = self._split(rows, column[owner])
            occupied = np.flatnonzero(rows.any(axis=1))
            owner, rows = owner[parent[occupied]], rows[occupied]
        stratum, x_level, rows = self._split(rows, x[owner])
        parent, y_level, rows = self._split(rows, y[owner[stratum]])
        count = np.bitwise_count(rows).sum(axis=1, dtype=np.uint32).astype(np.intp)
        occupied = np.flatnonzero(count)
        parent = parent[occupied]
        return Cells(tests, owner, stratum[parent], x_level[parent], y_level[occupied], count[occupied])

    def _split(self, rows: NDArray[np.uint64] | None, variable: Ints) -> tuple[Ints, Ints, NDArray[np.uint64]]:
        """Part each set of rows by the levels of its variable: (which set, which level, the smaller sets)."""
        levels = self.levels[variable]
        parent = np.repeat(np.arange(len(variable)), levels)
        level = np.arange(len(parent)) - (np.cumsum(levels) - levels)[parent]
        parts = self._bits.take(self._first_level[variable][parent] + level, axis=0)
        if rows is not None:
            parts &= rows.take(parent, axis=0)
        return parent, level, parts

    def _by_rows(self, tests: Ints, x: Ints, y: Ints, given: Ints) -> Cells:
        found = [self._occupied(vertices) for vertices in np.column_stack([given, x, y]).tolist()]
        test = np.repeat(np.arange(len(tests)), [len(cell) for cell, _ in found])
        rest, y_level = np.divmod(np.concatenate([cell for cell, _ in found]), self.levels[y][test])
        state, x_level = np.divmod(rest, self.levels[x][test])
        starts = np.ones(len(test), bool)
        starts[1:] = (state[1:] != state[:-1]) | (test[1:] != test[:-1])
        return Cells(
            tests, test[starts], np.cumsum(starts) - 1, x_level, y_level, np.concatenate([n for _, n in found])
        )

    def _occupied(self, vertices: list[int]) -> tuple[Ints, Ints]:
        """The numbers of the occupied cells, in order, and their counts."""
        checkpoint()
        levels = self.levels[vertices].tolist()
        cell, cells = self.codes[vertices[0]], levels[0]
        for at in range(1, len(vertices)):
            if cells > 1 << 40 and at <= len(vertices) - 2:  # renumber the strata before the numbers overflow
                states, cell = np.unique(cell, return_inverse=True)
                cells = len(states)
            cells *= levels[at]
            cell = np.multiply(cell, levels[at], dtype=np.uint16 if cells < 1 << 16 else np.intp)
            cell += self.codes[vertices[at]]
        if cells > 4 * len(cell):
            numbers, counts = np.unique(cell, return_counts=True)
            return numbers.astype(np.intp), counts
        counts = np.bincount(cell)
        numbers = counts.nonzero()[0]
        return numbers, counts[numbers]


def _in_batches(tests: Ints, cost: NDArray[np.float64], most: int) -> Iterator[Ints]:
    batch = np.cumsum(cost[tests]) // most
    for part in np.split(tests, np.flatnonzero(np.diff(batch)) + 1) if len(tests) else ():
        checkpoint()
        yield part
