"""Counting contingency tables. Each set of variables is counted once, whichever two of them are tested."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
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
_MOST_PAIRED = 4096  # levels; the counts of their pairs take 64 MB
_FEW_LEVELS = 8  # a variable, on average; with more, a pass over the rows counts a pair sooner
_LARGEST_STATE = 1 << 40  # times any number of levels, this fits in 64 bits

Bits = NDArray[np.uint64]
"""Sets of rows, along the last axis."""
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
        later_level = np.ones(len(bits), bool)
        later_level[self._first_level] = False
        self._place_in_pairs = np.cumsum(later_level) * later_level
        self._worth_pairs = not self.has_holes.any() and later_level.sum() <= min(
            _MOST_PAIRED, _FEW_LEVELS * len(codes)
        )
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
            if len(shape) <= 3 and self._worth_pairs and cells <= _CELLS_BY_BITS * len(shape):
                tables[:] = self._count_from_pairs(sets[chosen], shape).reshape(cells, -1).T
            elif cells <= _CELLS_BY_BITS:
                tables[:] = _intersections(self._bits, self._levels_of(sets[chosen], shape)).T
            else:
                for table, vertices in zip(tables, sets[chosen].tolist(), strict=True):
                    table[:] = self.table(vertices)
        return np.array(list(map(self._places.__getitem__, keys)), np.intp)

    def _levels_of(self, sets: Ints, shape: Sequence[int]) -> list[Ints]:
        """For each place in the sets, the numbers of its bit sets, as [level, set]."""
        return [self._first_level[at] + np.arange(count)[:, None] for at, count in zip(sets.T, shape, strict=True)]

    def _count_from_pairs(self, sets: Ints, shape: Sequence[int]) -> Ints:
        """Count with "any level" in place of each first level, which leaves few cells to count, and then subtract."""
        levels = self._levels_of(sets, shape)
        places = [self._place_in_pairs[level] for level in levels]
        if len(shape) == 2:
            counts = self._pairs[places[0][:, None], places[1]]
        else:
            a, b, c = places
            counts = np.empty((*shape, len(sets)), np.int32)
            counts[0], counts[:, 0] = self._pairs[b[:, None], c], self._pairs[a[:, None], c]
            counts[:, :, 0] = self._pairs[a[:, None], b]
            if min(shape) > 1:
                inner = counts[1:, 1:, 1:]
                inner[:] = _intersections(self._bits, [level[1:] for level in levels]).reshape(inner.shape)
        for axis in range(len(shape)):
            along = counts.swapaxes(0, axis)
            along[0] -= along[1:].sum(axis=0)
        return counts

    @cached_property
    def _pairs(self) -> NDArray[np.int32]:
        """The rows that have both of two levels, for all but the first levels. Number 0 stands for any level."""
        bits = np.vstack([self._bits[0], self._bits[self._place_in_pairs > 0]])
        bits[0] = np.bitwise_or.reduce(self._bits[: self.levels[0]])
        pairs, step = np.empty((len(bits), len(bits)), np.int32), max(1, _WORDS_AT_ONCE // bits.shape[1])
        for level, own in enumerate(bits):
            checkpoint()
            for start in range(level, len(bits), step):
                part = slice(start, start + step)
                pairs[level, part] = pairs[part, level] = _sizes(own & bits[part])
        return pairs

    def _sparse_strata(self, vertices: list[int]) -> Iterator[Floats]:
        """Only the strata that hold two rows or more, a slice at a time, so that memory follows the rows."""
        codes = self._complete(vertices)
        states = self._numbered(codes[:-2], vertices[:-2])[0] if vertices[:-2] else np.zeros(len(codes[0]))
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

    def _complete(self, vertices: Sequence[int]) -> Sequence[NDArray[np.uint8]]:
        codes = [self.codes[vertex] for vertex in vertices]
        if not self.has_holes.take(vertices).any():
            return codes
        complete = np.all([column < self.levels.item(v) for v, column in zip(vertices, codes, strict=True)], axis=0)
        return list(np.compress(complete, codes, axis=1))

    def _numbered(self, codes: Sequence[NDArray[np.uint8]], vertices: Sequence[int]) -> tuple[NDArray[np.integer], int]:
        """Each row's joint state as a number, and a bound on those numbers."""
        cell: NDArray[np.integer] = codes[0].copy()
        cells = self.levels.item(vertices[0])
        for vertex, column in zip(vertices[1:], codes[1:], strict=True):
            if cells > _LARGEST_STATE:  # renumber before the numbers overflow
                states, cell = np.unique(cell, return_inverse=True)
                cells = len(states)
            levels = self.levels.item(vertex)
            cells *= levels
            cell = cell.astype(np.uint8 if cells < 1 << 8 else np.uint16 if cells < 1 << 16 else np.intp, copy=False)
            cell *= levels
            cell += column
        return cell, cells


def _intersections(bits: Bits, levels: Sequence[Ints]) -> Floats:
    """The number of rows in each cell, as [cell, set]. For a small table this beats a pass over the rows."""
    sizes = np.empty((math.prod(map(len, levels)), levels[0].shape[1]))
    step = max(1, _WORDS_AT_ONCE // (len(sizes) * bits.shape[1]))
    for start in range(0, sizes.shape[1], step):
        rows, *others = (bits.take(level[:, start : start + step], axis=0) for level in levels)
        for other in others:
            rows = (rows[:, None] & other).reshape(-1, *other.shape[1:])
        sizes[:, start : start + step] = _sizes(rows)
    return sizes


def _sizes(bits: Bits) -> NDArray[np.unsignedinteger]:
    return np.bitwise_count(bits).sum(axis=-1, dtype=np.min_scalar_type(64 * bits.shape[-1]))
