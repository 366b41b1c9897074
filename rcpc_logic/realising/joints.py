"""Joint distributions as arrays of whole numbers, with an axis for each variable."""

from __future__ import annotations

import math
from collections.abc import Mapping
from itertools import combinations, islice

import numpy as np

from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.facts import Statement
from rcpc_logic.oracles.arrays import Bools, Ints
from rcpc_logic.oracles.residues import PRIME

_MERGES_TRIED = 28  # in a row without success, for one variable: every pair of eight levels


class Joints:
    """Many distributions, along a last axis. A dependence may be missed, very rarely, since numbers are cut short.

    Python's integers are taken modulo a prime, and machine integers may overflow.
    """

    def __init__(self, counts: Ints) -> None:
        self.size, self._modular = counts.ndim - 1, counts.dtype == object
        self._margins = {(1 << self.size) - 1: (counts % PRIME).astype(np.int64) if self._modular else counts}

    def depend(self, statement: Statement) -> Bools:
        x, y, given = statement
        both, neither, with_x, with_y = (self._margin(given | ends) for ends in (1 << x | 1 << y, 0, 1 << x, 1 << y))
        difference = self._reduced(both * neither - with_x * with_y)
        return np.asarray(difference.reshape(-1, difference.shape[-1]).any(axis=0))

    def _margin(self, kept: int) -> Ints:
        if kept not in self._margins:
            vertex = next(vertex for vertex in range(self.size) if not kept >> vertex & 1)
            self._margins[kept] = self._reduced(self._margin(kept | 1 << vertex).sum(axis=vertex, keepdims=True))
        return self._margins[kept]

    def _reduced(self, numbers: Ints) -> Ints:
        return numbers % PRIME if self._modular else numbers


def without_idle_levels(counts: Ints) -> Ints:
    """Without levels that never occur, and with one level for a variable that is independent of all the others."""
    for axis in range(counts.ndim):
        own = counts.sum(axis=tuple(other for other in range(counts.ndim) if other != axis), keepdims=True)
        rest = counts.sum(axis=axis, keepdims=True)
        counts = rest if (counts * own.sum() == own * rest).all() else counts.compress(own.ravel() > 0, axis)
    return counts // math.gcd(*counts.ravel().tolist())


def with_merged_levels(counts: Ints, dependent: Mapping[Statement, bool]) -> Ints:
    """Merge two levels of a variable into one, for as long as each of these statements keeps its answer."""
    for vertex in range(counts.ndim):
        # Only statements that name the vertex can change. One that fails moves to the front, to be tried first.
        named = [(x, y, given) for x, y, given in dependent if (1 << x | 1 << y | given) >> vertex & 1]
        while counts.shape[vertex] > 2:
            for first, second in islice(combinations(range(counts.shape[vertex]), 2), _MERGES_TRIED):
                checkpoint()
                merged = np.delete(counts, second, vertex)
                np.moveaxis(merged, vertex, 0)[first] += counts.take(second, vertex)
                joints = Joints(merged[..., None])
                wrong = next((at for at, one in enumerate(named) if joints.depend(one)[0] != dependent[one]), None)
                if wrong is None:
                    counts = merged
                    break
                named.insert(0, named.pop(wrong))
            else:
                break
    return counts
