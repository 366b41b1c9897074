"""Counting contingency tables. Each set of variables is counted once, whichever two of them are tested."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from rcpc_logic.model.clock import checkpoint
from rcpc_logic.oracles.arrays import Floats, Ints
from rcpc_logic.stats.table import Column

MAX_DENSE_CELLS = 1 << 14  # a larger table is mostly empty
_CELLS_BY_BITS = 128  # up to here, intersecting bit sets beats a pass over the rows
_WORDS_AT_ONCE, _CELLS_AT_ONCE = 1 << 15, 1 << 17  # what the processor's cache holds
_CELLS_KEPT = 1 << 22  # 32 MB
_LARGEST_STATE = 1 << 40  # times any number of levels, this fits in 64 bits

Strata = tuple[Ints, Ints, Floats]
"""Some tests, the place among them that each stratum belongs to, and the counts as [x level, y level, stratum]."""


class Counter:
    """A table leaves out the rows that have a missing cell in any of its variables."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self.codes = codes = np.array([column.codes for column in columns], np.uint8)
        self.levels = np.array([column.levels for column in columns])
        self.has_holes = np.array([column.has_holes for column in columns])
        self._first_level = np.cumsum(self.levels) - self.levels
        bits = np.zeros((self.levels.sum(), (codes.shape[1] + 63) // 64 * 8), np.uint8)
        for column, start, levels in zip(codes, self._first_level, self.levels, strict=True):
            packed = np.packbits(column == np.arange(levels, dtype=np.uint8)[:, None], axis=1)
            bits[start : start + levels, : packed.shape[1]] = packed
        self._bits = bits.view(np.uint64)
        self._store, self._used = np.empty(_CELLS_KEPT), 0
        self._places: dict[bytes, int] = {}

    def strata(self, x: Ints, y: Ints, given: Ints) -> Iterator[Strata]:
        vertices = np.column_stack([given, x, y])
        cells = self.levels[vertices].prod(axis=1, dtype=float)
        dense = np.flatnonzero(cells <= MAX_DENSE_CELLS)
        batch = np.cumsum(cells[dense]) // _CELLS_AT_ONCE
        for tests in np.split(dense, np.flatnonzero(np.diff(batch)) + 1) if len(dense) else ():
            checkpoint()
            yield from self._dense_strata(tests, vertices[tests])
        for test in np.flatnonzero(cells > MAX_DENSE_CELLS):
            for counts in self._sparse_strata(vertices[test].tolist()):
                yield np.array([test]), np.zeros(counts.shape[2], np.intp), counts

    def table(self, vertices: Sequence[int]) -> Ints:
        """The counts of these variables' joint states, the last variable changing fastest."""
        cell, cells = self._numbered(self._complete(vertices), vertices)
        return np.bincount(cell, minlength=cells)

    def _dense_strata(self, tests: Ints, vertices: Ints) -> Iterator[Strata]:
        size = len(self.levels)
        keys = self.levels[vertices] * size + vertices  # tables keep their axes in order of levels, so few shapes occur
        later = keys[:, :, None] < keys[:, None, :]
        levels = self.levels[vertices]
        strides = np.where(later, levels[:, None, :], 1).prod(axis=2)
        start = self._stored(np.sort(keys, axis=1) % size)
        # Both statistics are symmetric, so let x be the one with fewer levels.
        swapped = levels[:, -2] > levels[:, -1]
        for array in (levels, strides):
            array[swapped, -2:] = array[swapped, :-3:-1]
        shapes = levels[:, -2] * 256 + levels[:, -1]
        owner = np.argsort(shapes)
        start = start[owner]
        for column in range(vertices.shape[1] - 2):
            each = levels[owner, column]
            parent = np.repeat(np.arange(len(owner)), each)
            owner = owner[parent]
            start = start[parent] + (np.arange(len(parent)) - (np.cumsum(each) - each)[parent]) * strides[owner, column]
        cuts = [0, *(np.flatnonzero(np.diff(shapes[owner])) + 1).tolist(), len(owner)]
        for low, high in pairwise(cuts):
            own = owner[low:high]
            rows, columns = (np.arange(levels[own[0], end])[:, None] * strides[own, end] for end in (-2, -1))
            yield tests, own, self._store.take((start[low:high] + rows)[:, None] + columns)

    def _stored(self, sets: Ints) -> Ints:
        """Where each set's table starts in the store, counting those that are not there yet."""
        if self._used > _CELLS_KEPT - _CELLS_AT_ONCE - MAX_DENSE_CELLS:
            self._used, self._places = 0, {}
        keys = sets.view(f"V{sets.shape[1] * sets.itemsize}").ravel().tolist()
        new = {key: at for at, key in enumerate(keys) if key not in self._places}
        by_shape: dict[tuple[int, ...], list[int]] = {}
        for at, shape in zip(new.values(), self.levels[sets[list(new.values())]].tolist(), strict=True):
            by_shape.setdefault(tuple(shape), []).append(at)
        for shape, chosen in by_shape.items():
            cells, start = math.prod(shape), self._used
            self._used += cells * len(chosen)
            self._places.update(zip(map(keys.__getitem__, chosen), range(start, self._used, cells), strict=True))
            tables = self._store[start : self._used].reshape(-1, cells)
            if cells <= _CELLS_BY_BITS:
                self._count_by_bits(sets[chosen], shape, tables)
            else:
                for table, vertices in zip(tables, sets[chosen].tolist(), strict=True):
                    table[:] = self.table(vertices)
        return np.array(list(map(self._places.__getitem__, keys)), np.intp)

    def _count_by_bits(self, sets: Ints, shape: Sequence[int], tables: Floats) -> None:
        """A small table is quicker to count by intersecting a bit set for each level than by a pass over the rows."""
        words = self._bits.shape[1]
        step = max(1, _WORDS_AT_ONCE // (tables.shape[1] * words))
        levels = [
            self._first_level[column] + np.arange(count)[:, None] for column, count in zip(sets.T, shape, strict=True)
        ]
        for start in range(0, len(sets), step):
            rows, *others = (self._bits.take(level[:, start : start + step], axis=0) for level in levels)
            for other in others:
                rows = (rows[:, None] & other).reshape(-1, *other.shape[1:])
            tables[start : start + step] = (
                np.bitwise_count(rows).sum(axis=2, dtype=np.uint16 if words < 1024 else np.uint32).T
            )

    def _sparse_strata(self, vertices: list[int]) -> Iterator[Floats]:
        """Only the strata that hold two rows or more, a slice at a time, so that memory follows the rows."""
        codes = self._complete(vertices)
        states, _ = self._numbered(codes[:-2], vertices[:-2])
        _, stratum, sizes = np.unique(states, return_inverse=True, return_counts=True)
        shared = sizes[stratum] > 1
        pair, cells = self._numbered(codes[-2:], vertices[-2:])
        cell = np.sort((np.cumsum(sizes > 1) - 1)[stratum[shared]] * cells + pair[shared])
        step, end = max(1, _CELLS_AT_ONCE // cells) * cells, int((sizes > 1).sum()) * cells
        for start in range(0, end, step):
            checkpoint()
            low, high = np.searchsorted(cell, (start, start + step))
            counts = np.bincount(cell[low:high] - start, minlength=min(step, end - start))
            yield counts.reshape(-1, *self.levels[vertices[-2:]]).transpose(1, 2, 0).astype(float, order="C")

    def _complete(self, vertices: Sequence[int]) -> NDArray[np.uint8]:
        codes = self.codes.take(vertices, axis=0)
        if not self.has_holes.take(vertices).any():
            return codes
        return codes.compress((codes < self.levels.take(vertices).astype(np.uint8)[:, None]).all(axis=0), axis=1)

    def _numbered(self, codes: NDArray[np.uint8], vertices: Sequence[int]) -> tuple[NDArray[np.integer], int]:
        """Each row's joint state as a number, and a bound on those numbers."""
        cell: NDArray[np.integer] = np.zeros(codes.shape[1], np.uint8)
        cells = 1
        for vertex, column in zip(vertices, codes, strict=True):
            if cells > _LARGEST_STATE:  # renumber before the numbers overflow
                states, cell = np.unique(cell, return_inverse=True)
                cells = len(states)
            levels = self.levels.item(vertex)
            cells *= levels
            cell = cell.astype(np.uint8 if cells < 1 << 8 else np.uint16 if cells < 1 << 16 else np.intp, copy=False)
            cell *= levels
            cell += column
        return cell, cells
