"""Deciding unshielded triples from the sets that separate their ends."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from rcpc_logic.algorithms.sketch import Sketch
from rcpc_logic.model.bits import mask_of
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.graphs import Pair, Triple, unshielded_triples
from rcpc_logic.oracles.arrays import Bools, Ints
from rcpc_logic.oracles.skeleton import Skeleton, check_affordable, ends_of, separating_sets

MAX_TRIPLE_TESTS = 1 << 26


class Separators:
    """Every set in the search's own pools that separates the ends of an unshielded triple."""

    def __init__(self, skeleton: Skeleton, max_depth: int | None) -> None:
        oracle = skeleton.oracle
        self.triples = list(unshielded_triples(skeleton.neighbours))
        a, self._middle, c = np.array(self.triples, np.intp).reshape(-1, 3).T
        ends, self._pair = np.unique(a * oracle.size + c, return_inverse=True)
        self._ends, self._size = ends, oracle.size
        pools = skeleton.make_pools(oracle, skeleton.adjacent, *np.divmod(ends, oracle.size))
        lengths = range(min(pools.largest, oracle.size if max_depth is None else max_depth) + 1)
        check_affordable(oracle, pools, lengths, MAX_TRIPLE_TESTS)
        oracle.expect(pools, sum(map(pools.counts, lengths), pools.size * 0))
        self._found: list[tuple[Ints, Ints]] = []
        for length in lengths:
            checkpoint("triples", length, len(lengths))
            self._found.append(separating_sets(oracle, pools, length))

    def votes(self) -> tuple[Bools, Bools]:
        """For each triple: whether some separating set holds its middle, and whether some set lacks it."""
        keys = self._pair * self._size + self._middle
        order = np.argsort(keys)
        in_order = keys[order]
        holding, sets_of_pair = np.zeros(len(keys), np.intp), np.zeros(len(self._ends), np.intp)
        for pair, sets in self._found:
            sets_of_pair += np.bincount(pair, minlength=len(self._ends))
            for column in sets.T:
                held = pair * self._size + column
                at = np.minimum(np.searchsorted(in_order, held), len(keys) - 1)
                holding += np.bincount(order[at[in_order[at] == held]], minlength=len(keys))
        return holding > 0, holding < sets_of_pair[self._pair]

    def sets_of(self, pairs: Iterable[Pair]) -> dict[Pair, set[int]]:
        sets_of: dict[Pair, set[int]] = {pair: set() for pair in pairs}
        a, c = ends_of(list(sets_of))
        wanted = np.isin(self._ends, a * self._size + c)
        for pair, sets in self._found:
            rows = np.flatnonzero(wanted[pair])
            for ends, given in zip(self._ends[pair[rows]].tolist(), sets[rows].tolist(), strict=True):
                sets_of[divmod(ends, self._size)].add(mask_of(given))
        return sets_of


def by_any_set(graph: Sketch, separators: Separators) -> None:
    """SGS's test: a non-collider if some separating set holds the middle, else a collider.

    Ends that only knowledge keeps apart have no set at all, and no collider is made of that.
    """
    held, lacked = separators.votes()
    _mark(graph, separators.triples, lacked & ~held, held)


def by_all_sets(graph: Sketch, separators: Separators) -> None:
    """CPC's test: the middle is in no separating set, or in all of them; otherwise it is ambiguous."""
    held, lacked = separators.votes()
    _mark(graph, separators.triples, lacked & ~held, held & ~lacked)


def by_recorded_set(graph: Sketch, skeleton: Skeleton) -> None:
    """PC's test: look only at the set that removed the edge between the ends."""
    triples = list(unshielded_triples(skeleton.neighbours))
    pairs = list({(a, c) for a, _, c in triples})
    recorded = dict(zip(pairs, skeleton.recorded_sets(pairs), strict=True))
    held = np.array([-1 if (given := recorded[a, c]) is None else given >> b & 1 for a, b, c in triples])
    _mark(graph, triples, held == 0, held == 1)


def _mark(graph: Sketch, triples: Sequence[Triple], colliders: Bools, noncolliders: Bools) -> None:
    def chosen(which: Bools) -> Iterator[Triple]:
        return map(triples.__getitem__, np.flatnonzero(which).tolist())

    graph.ambiguous.update(chosen(~colliders & ~noncolliders))
    graph.mark(chosen(colliders), chosen(noncolliders), "collider")
