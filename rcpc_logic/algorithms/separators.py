"""The search for sets that separate the ends of unshielded triples, for all the triples at once."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.constants import MAX_POOL
from rcpc_logic.model.graphs import Triple
from rcpc_logic.oracles.arrays import BATCH, Bools, Ints
from rcpc_logic.oracles.base import Oracle
from rcpc_logic.oracles.pools import Pools
from rcpc_logic.oracles.residues import may_factorise
from rcpc_logic.search.edges import signatures_of
from rcpc_logic.search.skeleton import Skeleton, check_affordable

MAX_TRIPLE_TESTS = 1 << 26  # all the subsets of 22 neighbours, for 16 pools
_SIFTED_AT_ONCE = 1 << 14  # a sieve walks the whole graph, however few sets it is given
_SCREENED_FROM_LENGTH = 3  # most triples that end early have ended by then
_WORTH_SCREENING = 6  # members of a pool. Below that, asking each set is as fast

Separation = tuple[int, int, tuple[int, ...]]
"""Two ends, and a set that separates them."""
Sieve = Callable[[list[Separation]], Bools]
"""Which of these count."""
Enough = Callable[[Bools, Bools], Bools]
"""Takes which triples have a set without their middle, and which have one with it. Gives those that need no more."""


class Separators(NamedTuple):
    """One set of each kind that separates a triple's ends, or None. No test of a triple needs more."""

    without_middle: tuple[int, ...] | None = None
    with_middle: tuple[int, ...] | None = None


def find_separators(
    skeleton: Skeleton,
    triples: Sequence[Triple],
    max_depth: int | None,
    enough: Enough = np.logical_and,
    sieve: Sieve | None = None,
) -> dict[Triple, Separators]:
    """Try the subsets of the skeleton search's own pools, smallest first, until each triple has `enough`."""
    if not triples:
        return {}
    oracle, found = skeleton.oracle, _Found(skeleton.oracle, triples, sieve)
    pools = skeleton.make_pools(oracle, skeleton.adjacent, *found.ends)
    lengths = range(min(pools.largest, oracle.size if max_depth is None else max_depth) + 1)
    check_affordable(oracle, pools, lengths, MAX_TRIPLE_TESTS)
    oracle.expect(pools, sum(map(pools.counts, lengths), np.zeros_like(pools.size)))
    finished = np.zeros(len(found.ends[0]), bool)
    for length in lengths:
        checkpoint("triples", length, len(lengths))
        if length == _SCREENED_FROM_LENGTH and oracle.on_demand:
            found.screen(pools, ~finished)
            finished[:] = found.finished_pairs(enough)
        for task, given in pools.batches(length, pools.counts(length), BATCH, finished):
            found.try_sets(pools.pair[task], given)
            finished[:] = found.finished_pairs(enough)
    return found.separators()


class _Offers(NamedTuple):
    """Row i offers `sets[i]` to the triple numbered `triple[i]`. `kind[i]` is 1 if it holds the middle, else 0."""

    triple: Ints
    kind: Ints
    sets: Ints


class _Found:
    """The sets found so far. Triples that have the same ends share one search, for that pair."""

    def __init__(self, oracle: Oracle, triples: Sequence[Triple], sieve: Sieve | None) -> None:
        self._oracle, self._triples, self._sieve, size = oracle, triples, sieve, oracle.size
        a, self._middle, c = np.array(triples, np.intp).T
        pairs, self._pair_of, self._triples_of_pair = np.unique(a * size + c, return_inverse=True, return_counts=True)
        self.ends = np.divmod(pairs, size)
        self._sorted_by_pair = np.argsort(self._pair_of, kind="stable")
        self._start_of_pair = np.cumsum(self._triples_of_pair) - self._triples_of_pair
        self._has_kind = np.zeros((len(triples), 2), bool)
        self._may_have_kind = np.ones((len(triples), 2), bool)
        self._sets: list[list[tuple[int, ...] | None]] = [[None, None] for _ in triples]
        self._waiting: list[_Offers] = []

    def try_sets(self, pair: Ints, sets: Ints) -> None:
        """Test each set on the pair beside it, unless all that pair's triples have a set of its kind already."""
        counts = self._triples_of_pair[pair]
        row = np.repeat(np.arange(len(pair)), counts)
        place = np.arange(len(row)) + (self._start_of_pair[pair] - np.cumsum(counts) + counts)[row]
        triple = self._sorted_by_pair[place]
        kind = (sets[row] == self._middle[triple, None]).any(axis=1).astype(np.intp)
        wanted = (self._may_have_kind & ~self._has_kind)[triple, kind]
        separating = np.zeros(len(pair), bool)
        separating[row[wanted]] = True
        asked = np.flatnonzero(separating)
        separating[asked] = self._oracle.separates(self.ends[0][pair[asked]], self.ends[1][pair[asked]], sets[asked])
        if len(new := np.flatnonzero(wanted & separating[row])):
            self._waiting.append(_Offers(triple[new], kind[new], sets[row[new]]))
        if self._sieve is None or sum(len(offers.triple) for offers in self._waiting) > _SIFTED_AT_ONCE:
            self._accept_waiting()

    def screen(self, pools: Pools, pairs: Bools) -> None:
        """An exact model can show for all of a pool's subsets at once that none of some kind separates the pair."""
        largest = np.zeros(len(pairs), np.intp)
        np.maximum.at(largest, pools.pair, pools.size)
        chosen = pairs & (largest >= _WORTH_SCREENING) & (largest <= MAX_POOL)
        if not chosen.any() or not self._oracle.has_signatures:
            return
        self._may_have_kind[chosen[self._pair_of]] = False
        tasks = np.flatnonzero(chosen[pools.pair]).tolist()
        with_ends = [[pools.x[task], pools.y[task], *pools.members(task)] for task in tasks]
        for numbers, signatures in signatures_of(self._oracle, with_ends):
            neither, with_x, with_y, both = signatures.reshape(-1, 4, len(numbers)).transpose(1, 2, 0)
            for number, may_separate in zip(numbers, may_factorise(both, neither, with_x, with_y), strict=True):
                # A suspect is a set of places in the pool.
                pool, pair, suspects = with_ends[number][2:], pools.pair[tasks[number]], np.flatnonzero(may_separate)
                for triple in self._sorted_by_pair[self._start_of_pair[pair] :][: self._triples_of_pair[pair]]:
                    self._may_have_kind[triple, suspects >> pool.index(self._middle[triple]) & 1] = True

    def finished_pairs(self, enough: Enough) -> Bools:
        wanting = (self._may_have_kind & ~self._has_kind).any(axis=1)
        unfinished = self._pair_of[wanting & ~enough(*self._has_kind.T)]
        return np.bincount(unfinished, minlength=len(self._start_of_pair)) == 0

    def separators(self) -> dict[Triple, Separators]:
        self._accept_waiting()
        return dict(zip(self._triples, map(Separators._make, self._sets), strict=True))

    def _accept_waiting(self) -> None:
        waiting, self._waiting = self._waiting, []
        if self._sieve is not None and waiting:
            waiting = self._sifted(waiting, self._sieve)
        for triple, kind, sets in reversed(waiting):  # so that the smallest sets are the ones kept
            self._has_kind[triple, kind] = True
            one = np.unique(triple * 2 + kind, return_index=True)[1]
            for at, its_kind, given in zip(triple[one].tolist(), kind[one].tolist(), sets[one].tolist(), strict=True):
                self._sets[at][its_kind] = tuple(given)

    def _sifted(self, waiting: list[_Offers], sieve: Sieve) -> list[_Offers]:
        separations = [
            (self._triples[at][0], self._triples[at][2], tuple(given))
            for offers in waiting
            for at, given in zip(offers.triple.tolist(), offers.sets.tolist(), strict=True)
        ]
        passed = np.split(sieve(separations), np.cumsum([len(offers.triple) for offers in waiting])[:-1])
        return [_Offers(*(column[kept] for column in offers)) for offers, kept in zip(waiting, passed, strict=True)]
