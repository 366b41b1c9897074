"""Counting the tables of x and y within each state (stratum) of a conditioning set, and adding up their statistics.

A test leaves out the rows with a hole in its variables. There are three ways, by the size of its table:

- A small one is counted by intersecting sets of rows, 64 rows to a word.
- One with far fewer cells than there are rows is counted once and kept, whichever two of its variables are tested.
- A large one is mostly empty. Only the strata in which x varies are counted, and only from the distinct rows.

Tests are sorted so that those with the same x and the same set come together, and share their strata.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numba.extending import intrinsic
from numpy.typing import NDArray

from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.compiled import compiled
from rcpc_logic.oracles.arrays import Bools, Bytes, Floats, Ints
from rcpc_logic.stats.table import Column, row_keys

PEARSON, G_SQUARED, GUARDED = range(3)
"""The statistics. Pearson's overstates a coincidence of rare levels, and G-squared a table with few rows in each cell.
The guarded one is the lesser in each stratum, after a factor that gives Pearson's its degrees of freedom as its mean.
"""
_CELLS_BY_BITS = 192  # up to here, intersecting sets of rows beats a pass over the rows
_ROWS_A_KEPT_CELL = 16  # with fewer, keeping a table saves less than skipping its empty strata does
_MOST_KEPT_CELLS, _CELLS_KEPT = 1 << 14, 1 << 23  # of one table, and of all: 32 MB
_CELLS_AT_ONCE = 1 << 16  # what the processor's cache holds
_STEPS_A_CALL = 1 << 28  # rows and cells; a fraction of a second, after which the time limit is looked at
_LARGEST_STATE = 1 << 55  # times any number of levels, this fits in 63 bits
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # Knuth's multiplier for hashing

Bits = NDArray[np.uint64]
"""Sets of rows, along the last axis."""
Counts = NDArray[np.uint32]
States = NDArray[np.uint64]


class Counter:
    def __init__(self, columns: Sequence[Column], statistic: int) -> None:
        self._codes = np.array([column.codes for column in columns], np.uint8)
        self.levels = np.array([column.levels for column in columns])
        self._statistic, self._rows = statistic, self._codes.shape[1]
        self._n_log_n = np.arange(self._rows + 1) * np.log(np.arange(self._rows + 1).clip(1))
        # A column with holes has one more set of rows, for those.
        self._first_set = np.cumsum([0, *(column.levels + column.has_holes for column in columns)])
        bits = np.zeros((self._first_set[-1], (self._rows + 511) // 512 * 64), np.uint8)
        for codes, (start, end) in zip(self._codes, pairwise(self._first_set.tolist()), strict=True):
            packed = np.packbits(codes == np.arange(end - start, dtype=np.uint8)[:, None], axis=1)
            bits[start:end, : packed.shape[1]] = packed
        self._bits = bits.view(np.uint64)
        self._kept: Counts = np.empty(0, np.uint32)
        self._starts: dict[bytes, int] = {}
        self._kept_cells = 0

    def sums(self, x: Ints, y: Ints, given: Ints) -> Floats:
        """Summed over each test's strata: the statistic, its degrees of freedom, the covariance of the ranks of x and
        y, and the variance of that covariance under independence.
        """
        tests, sums = np.empty((len(x), given.shape[1] + 2), np.intp), np.zeros((len(x), 4))
        tests[:, :-2], tests[:, -2], tests[:, -1] = given, x, y
        strata, hashed = np.ones(len(x)), np.zeros(len(x), np.uint64)  # two sets with one hash only share less work
        for vertices in given.T:
            strata = np.minimum(strata * self.levels[vertices], self._rows + _CELLS_BY_BITS)
            hashed = (hashed + vertices.astype(np.uint64)) * _GOLDEN
        order = np.argsort(x << 32 | (hashed >> 32).astype(np.intp))
        cells = (self.levels[x] * self.levels[y] * strata)[order]
        steps = np.cumsum(self._rows + cells)
        cuts = steps.searchsorted(np.arange(0, steps.max(initial=0), _STEPS_A_CALL)).tolist()
        for start, end in pairwise([*cuts, len(x)]):
            checkpoint()
            part, small = order[start:end], cells[start:end] <= _CELLS_BY_BITS
            large = ~small & (cells[start:end] > min(_MOST_KEPT_CELLS, self._rows // _ROWS_A_KEPT_CELL))
            shared = self.levels, self._statistic, self._n_log_n, tests, sums
            _by_bits(self._bits, self._first_set, *shared, part[small], _CELLS_BY_BITS)
            if len(middling := part[~small & ~large]):
                starts = self._keep(np.sort(tests[middling], axis=1))
                _from_kept(self._kept, starts, *shared, middling)
            if large.any():
                _by_rows(self._codes, *shared, part[large], max(_CELLS_AT_ONCE, 4 * self._rows))
        return sums.T

    def _keep(self, sets: Ints) -> Ints:
        """Where the table of each set of variables starts among those kept. Any that are not there are counted."""
        if self._kept_cells > _CELLS_KEPT:
            self._kept_cells, self._starts = 0, {}
        keys = row_keys(sets).tolist()
        new = {key: at for at, key in enumerate(keys) if key not in self._starts}
        sets = sets[list(new.values())]
        starts = np.cumsum(np.append(self._kept_cells, self.levels[sets].prod(axis=1)))
        if starts[-1] > len(self._kept):
            self._kept = np.resize(self._kept, 2 * starts[-1])
        _count_tables(self._codes, self.levels, sets, starts, self._kept)
        self._starts.update(zip(new, starts[:-1].tolist(), strict=True))
        self._kept_cells = starts.item(-1)
        return np.array([self._starts[key] for key in keys])


def _one_instruction(_: Any, word: Any) -> Any:
    return word(word), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


_bit_count: Any = intrinsic(_one_instruction)  # numba has no `int.bit_count`


@compiled
def _same_strata(tests: Ints, one: int, other: int) -> bool:
    """Whether two tests differ only in y."""
    differences = 0
    for place in range(tests.shape[1] - 1):
        differences |= tests[one, place] ^ tests[other, place]
    return differences == 0


@compiled
def _by_bits(
    bits: Bits,
    first_set: Ints,
    levels: Ints,
    statistic: int,
    n_log_n: Floats,
    tests: Ints,
    sums: Floats,
    chosen: Ints,
    most_cells: int,
) -> None:
    """Fill the rows `chosen` of `sums`. Each row of `tests` is a conditioning set, then x, then y."""
    words = bits.shape[1]
    # For each level of x and each stratum, the set of its rows, and how many they are.
    rows_in, sizes = np.empty((most_cells, words), np.uint64), np.empty(most_cells, np.uint64)
    store, inverses = np.empty(most_cells, np.uint32), np.empty(levels.max())
    cells = 0
    for at in range(len(chosen)):
        test = chosen[at]
        x, y = tests[test, -2], tests[test, -1]
        if at == 0 or not _same_strata(tests, test, chosen[at - 1]):
            cells = 1
            for word in range(words):
                rows_in[0, word] = ~np.uint64(0)
            for place in range(tests.shape[1] - 1):
                vertex = tests[test, place]
                for level in range(levels[vertex] - 1, -1, -1):  # level 0 overwrites what the others are cut from
                    for cell in range(cells):
                        sizes[level * cells + cell] = _intersect(
                            rows_in, level * cells + cell, cell, bits, first_set[vertex] + level
                        )
                cells *= levels[vertex]
        strata = cells // levels[x]
        for i in range(levels[x]):
            for stratum in range(strata):
                cell, place = i * strata + stratum, i * levels[y] * strata + stratum
                left = sizes[cell]  # level 0 of y has what the other levels and the holes leave
                for j in range(1, first_set[y + 1] - first_set[y]):
                    count, of_level = np.uint64(0), first_set[y] + j
                    for word in range(words if left else 0):
                        count += _bit_count(rows_in[cell, word] & bits[of_level, word])
                    left -= count
                    if j < levels[y]:
                        store[place + j * strata] = count
                store[place] = left
        _add_statistics(store, levels[x], levels[y], strata, statistic, n_log_n, inverses, sums, test)


@compiled
def _intersect(rows_in: Bits, target: int, source: int, bits: Bits, other: int) -> np.uint64:
    size = np.uint64(0)
    if target == source:  # apart, so that the compiler can see that the loop overlaps nothing
        for word in range(bits.shape[1]):
            rows_in[target, word] &= bits[other, word]
            size += _bit_count(rows_in[target, word])
    else:
        for word in range(bits.shape[1]):
            rows_in[target, word] = rows_in[source, word] & bits[other, word]
            size += _bit_count(rows_in[target, word])
    return size


@compiled
def _count_tables(codes: Bytes, levels: Ints, sets: Ints, starts: Ints, kept: Counts) -> None:
    """In each table the last variable changes fastest."""
    cell_of, complete = np.empty(codes.shape[1], np.uint16), np.empty(codes.shape[1], np.uint8)
    for at in range(len(sets)):
        cell_of[:], complete[:] = 0, 1
        for vertex in sets[at]:
            radix, column = np.uint8(levels[vertex]), codes[vertex]
            for row in range(len(column)):
                cell_of[row] = cell_of[row] * radix + min(column[row], np.uint8(radix - 1))
                complete[row] &= column[row] != radix
        table = kept[starts[at] : starts[at + 1]]
        table[:] = 0
        for row in range(len(cell_of)):
            table[cell_of[row]] += complete[row]


@compiled
def _from_kept(
    kept: Counts, starts: Ints, levels: Ints, statistic: int, n_log_n: Floats, tests: Ints, sums: Floats, chosen: Ints
) -> None:
    places, store = np.empty(_MOST_KEPT_CELLS, np.uint64), np.empty(_MOST_KEPT_CELLS, np.uint32)
    inverses, length = np.empty(levels.max()), tests.shape[1] - 2
    for at in range(len(chosen)):
        test, cells = chosen[at], 1
        x, y, places[0] = tests[test, -2], tests[test, -1], starts[at]
        for axis in range(length + 2):  # each axis changes more slowly than those before it
            vertex, stride = tests[test, axis] if axis < length else y if axis == length else x, 1
            for other in range(length + 2):
                stride *= levels[tests[test, other]] if tests[test, other] > vertex else 1
            for cell in range(cells * (levels[vertex] - 1)):
                places[np.uint64(cells + cell)] = places[cell] + np.uint64(stride)
            cells *= levels[vertex]
        for cell in range(cells):
            store[cell] = kept[places[cell]]
        strata = cells // (levels[x] * levels[y])
        _add_statistics(store, levels[x], levels[y], strata, statistic, n_log_n, inverses, sums, test)


@compiled
def _by_rows(
    codes: Bytes, levels: Ints, statistic: int, n_log_n: Floats, tests: Ints, sums: Floats, chosen: Ints, room: int
) -> None:
    """The strata are counted so many at a time that they take `room` cells, so memory follows the rows."""
    store, inverses = np.empty(room, np.uint32), np.empty(levels.max())
    start = 0
    while start < len(chosen):
        x, end, used = tests[chosen[start], -2], start, np.zeros(len(levels), np.bool_)
        while end < len(chosen) and tests[chosen[end], -2] == x:
            for place in range(tests.shape[1]):
                used[tests[chosen[end], place]] = True
            end += 1
        distinct, weights = _distinct_rows(codes, levels, used)
        for at in range(start, end):
            test, y = chosen[at], tests[chosen[at], -1]
            if at == start or not _same_strata(tests, test, chosen[at - 1]):
                rows, stratum_of, strata = _varied_strata(distinct, levels, tests[test, :-2], x)
            x_levels, y_levels = levels[x], levels[y]
            step = room // (x_levels * y_levels)
            for first in range(0, strata, step):
                width = min(step, strata - first)
                for cell in range(x_levels * y_levels * width):
                    store[cell] = 0
                for place in range(len(rows)):
                    row, stratum = rows[place], np.uint64(stratum_of[place] - first)  # unsigned: no test for negatives
                    if stratum < np.uint64(width) and distinct[y, row] < y_levels:
                        pair = distinct[x, row] * y_levels + distinct[y, row]
                        store[np.uint64(pair * width) + stratum] += weights[row]
                _add_statistics(store, x_levels, y_levels, width, statistic, n_log_n, inverses, sums, test)
        start = end


@compiled
def _distinct_rows(codes: Bytes, levels: Ints, used: Bools) -> tuple[Bytes, Counts]:
    """The rows that differ in the variables used, and how often each occurs. Other variables are left unset."""
    vertices, count = np.empty(len(used), np.intp), 0
    for vertex in range(len(used)):
        vertices[count] = vertex
        count += used[vertex]
    state_of, states = _states(codes, levels, vertices[:count])
    weights, examples, rows = np.zeros(states, np.uint32), np.empty(states, np.uint32), 0
    for row in range(codes.shape[1]):
        weights[state_of[row]] += 1
        examples[state_of[row]] = row
    for state in range(states):
        weights[rows], examples[rows] = weights[state], examples[state]
        rows += weights[state] > 0
    distinct = np.empty((len(codes), rows), np.uint8)
    for vertex in vertices[:count]:
        for row in range(rows):
            distinct[vertex, row] = codes[vertex, examples[row]]
    return distinct, weights


@compiled
def _varied_strata(codes: Bytes, levels: Ints, given: Ints, x: int) -> tuple[Counts, Counts, int]:
    """The complete rows of the strata in which x varies, each one's stratum, and their number. Others add nothing."""
    state_of, states = _states(codes, levels, given)
    # The low byte has the bits of x and the high byte their opposites, so two levels together set some bit in both.
    marks, x_levels = np.empty(codes.shape[1], np.uint16), levels[x]
    for row in range(len(marks)):
        marks[row] = (codes[x, row] | (255 - codes[x, row]) << 8) * (codes[x, row] < x_levels)
    for vertex in given:
        hole = np.uint8(levels[vertex])
        for row in range(len(marks)):
            marks[row] *= codes[vertex, row] != hole
    number = np.zeros(states, np.uint32)
    for row in range(len(marks)):
        number[state_of[row]] |= marks[row]
    strata = 0
    for state in range(states):
        varied = number[state] & number[state] >> 8 != 0
        strata += varied
        number[state] = strata * varied
    rows, stratum_of, kept = np.empty(len(marks), np.uint32), np.empty(len(marks), np.uint32), np.uint64(0)
    for row in range(len(marks)):
        stratum = number[state_of[row]]
        rows[kept], stratum_of[kept] = row, stratum - 1
        kept += np.uint64((stratum > 0) & (marks[row] > 0))
    return rows[:kept], stratum_of[:kept], strata


@compiled
def _states(codes: Bytes, levels: Ints, vertices: Ints) -> tuple[States, int]:
    """A number for each row's state of these variables, in which a hole counts as a level; and a bound on them."""
    state_of, states = np.zeros(codes.shape[1], np.uint64), 1
    for place in range(len(vertices)):
        vertex = vertices[place]
        radix = np.uint64(levels[vertex] + 1)
        for row in range(len(state_of)):
            state_of[row] = state_of[row] * radix + codes[vertex, row]
        states *= levels[vertex] + 1
        if states > (_LARGEST_STATE if place < len(vertices) - 1 else 2 * len(state_of)):
            states = _renumber(state_of)
    return state_of, states


@compiled
def _renumber(state_of: States) -> int:
    """Number the states that occur from 0, in place, through a hash table with linear probing."""
    width = int(math.log2(len(state_of))) + 2  # the table stays under half full
    numbers, shift = np.zeros(1 << width, np.uint32), np.uint64(64 - width)
    keys, count = np.empty(len(state_of) + 1, np.uint64), 0
    for row in range(len(state_of)):
        slot = state_of[row] * _GOLDEN >> shift
        while numbers[slot] and keys[numbers[slot]] != state_of[row]:
            slot = slot + np.uint64(1) & np.uint64(len(numbers) - 1)
        if not numbers[slot]:
            count += 1
            numbers[slot], keys[count] = count, state_of[row]
        state_of[row] = numbers[slot] - 1
    return count


@compiled
def _add_statistics(
    store: Counts,
    x_levels: int,
    y_levels: int,
    strata: int,
    statistic: int,
    n_log_n: Floats,
    inverses: Floats,
    sums: Floats,
    test: int,
) -> None:
    """`store` starts with the counts as [x level, y level, stratum]. `inverses` is room for 1 / each column's sum."""
    total_statistic = total_freedom = total_covariance = total_variance = 0.0
    for stratum in range(strata):
        rows = columns = 0
        total = x_sum = y_sum = x_squares = y_squares = products = shares = logs = 0.0
        for j in range(y_levels):
            count = 0
            for i in range(x_levels):
                count += store[np.uint64((i * y_levels + j) * strata + stratum)]
            inverses[j] = 1 / max(count, 1)
            columns += count > 0
            total += count
            y_sum += j * count
            y_squares += j * j * count
            logs -= n_log_n[np.uint64(count)]
        if columns < 2:
            continue
        for i in range(x_levels):
            count, ranks, squares = 0, 0, 0.0
            for j in range(y_levels):
                cell = store[np.uint64((i * y_levels + j) * strata + stratum)]
                count += cell
                ranks += j * cell
                squares += float(cell) * cell * inverses[j]
                logs += n_log_n[cell]
            rows += count > 0
            shares += squares / max(count, 1)
            products += i * ranks
            x_sum += i * count
            x_squares += i * i * count
            logs -= n_log_n[np.uint64(count)]
        if rows < 2:
            continue
        g_squared = 2 * (logs + n_log_n[np.uint64(total)])
        if statistic == GUARDED:
            total_statistic += min((shares - 1) * (total - 1), g_squared)
        else:
            total_statistic += g_squared if statistic == G_SQUARED else (shares - 1) * total
        total_freedom += (rows - 1) * (columns - 1)
        total_covariance += products - x_sum * y_sum / total
        spreads = (total * x_squares - x_sum * x_sum) * (total * y_squares - y_sum * y_sum)
        total_variance += spreads / (total * total * (total - 1))
    sums[test, 0] += total_statistic
    sums[test, 1] += total_freedom
    sums[test, 2] += total_covariance
    sums[test, 3] += total_variance
