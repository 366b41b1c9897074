"""All the conditioning sets from one pool at once.

Give each variable of a joint table one more level that means "summed out". The result holds every stratum of
every subset. Building it and adding the strata back up are Kronecker products, which BLAS does fast.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from rcpc_logic.oracles.arrays import Floats, Ints

_LEVELS_A_FACTOR = 18  # states of the variables that one matrix product handles; more costs more than it saves
_CELLS_AT_ONCE = 1 << 18  # what the processor's cache holds
_SUBSETS_KEPT = 1 << 23  # 64 MB
_OUTSIDE_THE_POOL = -(1 << 40)  # makes the number of any subset negative

# glibc keeps freed memory only up to twice the largest block, under 32 MB, that it has seen freed. Without this one,
# which is never touched, each batch's arrays go back to the system, and fetching them again can add half to a search.
np.empty(30 << 20, np.uint8)


class SubsetSums:
    """The sums over strata for x and y given each subset of a pool, for some (x, y)."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._entry_of_pair: dict[int, int] = {}
        self._bits: list[Ints] = []
        """For each entry, each vertex's bit in the number of a subset."""
        self._sums: list[Floats] = []
        self._stacked: tuple[Ints, Ints, Ints, Ints, Floats] | None = None
        self._kept = 0

    def wants(self, x: int, y: int, pool: list[int]) -> bool:
        entry = self._entry_of_pair.get(x * self._size + y)
        return self._kept <= _SUBSETS_KEPT and (entry is None or bool((self._bits[entry][pool] < 0).any()))

    def add(self, x: int, y: int, pool: list[int], sums: Floats) -> None:
        bits = np.full(self._size, _OUTSIDE_THE_POOL)
        bits[pool] = 1 << np.arange(len(pool))[::-1]
        self._entry_of_pair[x * self._size + y] = len(self._bits)
        self._bits.append(bits)
        self._sums.append(sums)
        self._stacked, self._kept = None, self._kept + sums.shape[1] + self._size

    def look_up(self, x: Ints, y: Ints, given: Ints) -> tuple[Ints, Floats]:
        """Which of these tests are here, and their sums."""
        if not self._sums:
            return np.empty(0, np.intp), np.empty((2, 0))
        if self._stacked is None:
            pairs, entries = np.array(sorted(self._entry_of_pair.items())).T
            starts = np.cumsum([0, *(sums.shape[1] for sums in self._sums)])
            self._stacked = pairs, entries, starts, np.array(self._bits), np.concatenate(self._sums, axis=1)
        pairs, entries, starts, bits, sums = self._stacked
        places, left = np.full(len(x), -1), np.arange(len(x))
        for pair in (x * self._size + y, y * self._size + x):  # the pool may be either end's
            at = np.minimum(pairs.searchsorted(pair[left]), len(pairs) - 1)
            known = pairs[at] == pair[left]
            tests, entry = left[known], entries[at[known]]
            subset = bits[entry[:, None], given[tests]].sum(axis=1)
            places[tests] = np.where(subset < 0, -1, starts[entry] + subset)
            left = np.flatnonzero(places < 0)
        here = np.flatnonzero(places >= 0)
        return here, sums[:, places[here]]


def over_subsets(table: Floats, levels: Sequence[int], per_stratum: Callable[[Floats], Floats]) -> Floats:
    """The sums of `per_stratum` for each subset of the pool, numbered with the pool's first variable as the top bit.

    `table` is [x level, y level, state of the pool].
    """
    groups: list[tuple[int, ...]] = [()]
    for count in reversed(levels):
        if groups[0] and math.prod(groups[0]) * count > _LEVELS_A_FACTOR:
            groups.insert(0, ())
        groups[0] = (count, *groups[0])
    return _sums(table[:, :, None], groups, per_stratum)[:, 0]


def _sums(table: Floats, groups: Sequence[tuple[int, ...]], per_stratum: Callable[[Floats], Floats]) -> Floats:
    """From [x level, y level, stratum, state of the groups] to [term, stratum, subset of the groups]."""
    (spread, gather), later = _factors(groups[0]), groups[1:]
    x_levels, y_levels, strata, states = table.shape
    if not later:
        terms = per_stratum((table.reshape(-1, states) @ spread.T).reshape(x_levels, y_levels, -1))
        return (terms.reshape(-1, len(spread)) @ gather.T).reshape(len(terms), strata, -1)
    states //= spread.shape[1]
    table = (spread @ table.reshape(-1, spread.shape[1], states)).reshape(x_levels, y_levels, -1, states)
    # A stratum in which x or y is constant adds nothing, however it is split further. Most deep ones are such.
    occupied = table @ np.ones(states, table.dtype) > 0
    varied = np.flatnonzero((occupied.any(axis=0).sum(axis=0) > 1) & (occupied.any(axis=1).sum(axis=0) > 1))
    step = max(1, _CELLS_AT_ONCE // (x_levels * y_levels * states // math.prod(later[0]) * len(_factors(later[0])[0])))
    parts = [varied[start : start + step] for start in range(0, len(varied), step)] or [np.zeros(1, np.intp)]
    sums: Floats = np.empty(0, table.dtype)
    for part in parts:
        found = _sums(table.take(part, axis=2), later, per_stratum)
        if not sums.size:
            sums = np.zeros((len(found), table.shape[2], found.shape[2]), table.dtype)
        sums[:, part] = found
    return (gather @ sums.reshape(-1, len(spread), sums.shape[2])).reshape(len(sums), strata, -1)


@cache
def _factors(levels: tuple[int, ...]) -> tuple[Floats, Floats]:
    """From states to strata, and from strata to subsets."""
    spread = gather = np.ones((1, 1), np.float32)
    for count in levels:
        spread = np.kron(spread, np.vstack([np.ones(count), np.eye(count)])).astype(np.float32)
        gather = np.kron(gather, [[1] + [0] * count, [0] + [1] * count]).astype(np.float32)
    return spread, gather
