"""Results for all the conditioning sets from one pool, worked out at once and kept until a search asks for them."""

from __future__ import annotations

import numpy as np

from rcpc_logic.oracles.arrays import Floats, Ints

_SUBSETS_KEPT = 1 << 23  # 64 MB
_OUTSIDE_THE_POOL = -(1 << 40)  # makes the number of any subset negative


class SubsetValues:
    """A number for x and y given each subset of a pool, for some (x, y). The pool's first variable is the top bit."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._entry_of_pair: dict[int, int] = {}
        self._bits: list[Ints] = []
        """For each entry, each vertex's bit in the number of a subset."""
        self._values: list[Floats] = []
        self._stacked: tuple[Ints, Ints, Ints, Ints, Floats] | None = None
        self._kept = 0

    def wants(self, x: int, y: int, pool: list[int]) -> bool:
        entry = self._entry_of_pair.get(x * self._size + y)
        return self._kept <= _SUBSETS_KEPT and (entry is None or bool((self._bits[entry][pool] < 0).any()))

    def add(self, x: int, y: int, pool: list[int], values: Floats) -> None:
        bits = np.full(self._size, _OUTSIDE_THE_POOL)
        bits[pool] = 1 << np.arange(len(pool))[::-1]
        self._entry_of_pair[x * self._size + y] = len(self._bits)
        self._bits.append(bits)
        self._values.append(values)
        self._stacked, self._kept = None, self._kept + len(values) + self._size

    def look_up(self, x: Ints, y: Ints, given: Ints) -> Floats:
        """NaN for the tests that are not here."""
        if not self._values:
            return np.full(len(x), np.nan)
        if self._stacked is None:
            pairs, entries = np.array(sorted(self._entry_of_pair.items())).T
            starts = np.cumsum([0, *(len(values) for values in self._values)])
            self._stacked = pairs, entries, starts, np.array(self._bits), np.concatenate(self._values)
        pairs, entries, starts, bits, values = self._stacked
        places, left = np.full(len(x), -1), np.arange(len(x))
        for pair in (x * self._size + y, y * self._size + x):  # the pool may be either end's
            at = np.minimum(pairs.searchsorted(pair[left]), len(pairs) - 1)
            known = pairs[at] == pair[left]
            tests, entry = left[known], entries[at[known]]
            subset = bits[entry[:, None], given[tests]].sum(axis=1)
            places[tests] = np.where(subset < 0, -1, starts[entry] + subset)
            left = np.flatnonzero(places < 0)
        return np.where(places < 0, np.nan, values[places])
