"""Deciding unshielded triples from the sets that separate their ends."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import compress

import numpy as np

from rcpc_logic.algorithms.sketch import Sketch
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.graphs import Triple, unshielded_triples
from rcpc_logic.oracles.arrays import BATCH, Bools, Ints
from rcpc_logic.search.skeleton import Skeleton, check_affordable

MAX_TRIPLE_TESTS = 1 << 26
_SIFTED_AT_ONCE = 1 << 14

Separation = tuple[int, int, tuple[int, ...]]
"""Two ends, and a set that separates them."""
Sieve = Callable[[list[Separation]], Bools]


class Votes:
    """For each triple, a separating set that lacks its middle and one that holds it, where there are such sets.

    Sets come from the search's own pools, and only those that `sieve` passes count. The search for a triple ends
    once it has both or, with `one_is_enough`, the second.
    """

    def __init__(
        self,
        skeleton: Skeleton,
        triples: Sequence[Triple],
        max_depth: int | None,
        sieve: Sieve | None = None,
        one_is_enough: bool = False,
    ) -> None:
        oracle = skeleton.oracle
        self.triples = triples
        self.found = np.zeros((len(triples), 2), bool)
        self.sets: list[list[tuple[int, ...] | None]] = [[None, None] for _ in triples]
        a, self._middle, c = np.array(triples, np.intp).reshape(-1, 3).T
        ends, pair, self._sharing = np.unique(a * oracle.size + c, return_inverse=True, return_counts=True)
        self._by_pair, self._first = np.argsort(pair, kind="stable"), np.cumsum(self._sharing) - self._sharing
        pools = skeleton.make_pools(oracle, skeleton.adjacent, *np.divmod(ends, oracle.size))
        lengths = range(min(pools.largest, oracle.size if max_depth is None else max_depth) + 1)
        check_affordable(oracle, pools, lengths, MAX_TRIPLE_TESTS)
        oracle.expect(pools, sum(map(pools.counts, lengths), pools.size * 0))
        settled = np.zeros(len(ends), bool)
        waiting: list[tuple[Ints, Ints, Ints]] = []
        for length in lengths:
            checkpoint("triples", length, len(lengths))
            for task, given in pools.batches(length, pools.counts(length), BATCH, settled):
                holds = np.flatnonzero(oracle.separates(pools.x[task], pools.y[task], given))
                waiting.append(self._news(pools.pair[task[holds]], given[holds]))
                if sieve is None or sum(len(news[0]) for news in waiting) > _SIFTED_AT_ONCE:
                    self._count(waiting, sieve)
                    done = self.held if one_is_enough else self.held & self.lacked
                    settled[:] = np.bincount(pair[~done], minlength=len(ends)) == 0
        self._count(waiting, sieve)

    @property
    def lacked(self) -> Bools:
        return self.found[:, 0]

    @property
    def held(self) -> Bools:
        return self.found[:, 1]

    def _news(self, pair: Ints, sets: Ints) -> tuple[Ints, Ints, Ints]:
        """(triple, vote, set) for the votes that a triple does not have yet."""
        sharing = self._sharing[pair]
        row = np.repeat(np.arange(len(pair)), sharing)
        triple = self._by_pair[np.arange(len(row)) + (self._first[pair] - np.cumsum(sharing) + sharing)[row]]
        vote = (sets[row] == self._middle[triple, None]).any(axis=1).astype(np.intp)
        new = np.flatnonzero(~self.found[triple, vote])
        return triple[new], vote[new], sets[row[new]]

    def _count(self, waiting: list[tuple[Ints, Ints, Ints]], sieve: Sieve | None) -> None:
        if sieve is not None and waiting:
            separations = [
                (self.triples[at][0], self.triples[at][2], tuple(given))
                for triple, _, sets in waiting
                for at, given in zip(triple.tolist(), sets.tolist(), strict=True)
            ]
            passed = np.split(sieve(separations), np.cumsum([len(news[0]) for news in waiting])[:-1])
            waiting[:] = [
                (news[0][kept], news[1][kept], news[2][kept]) for news, kept in zip(waiting, passed, strict=True)
            ]
        while waiting:
            triple, vote, sets = waiting.pop()
            self.found[triple, vote] = True
            one = np.unique(triple * 2 + vote, return_index=True)[1]
            for at, its_vote, given in zip(triple[one].tolist(), vote[one].tolist(), sets[one].tolist(), strict=True):
                self.sets[at][its_vote] = tuple(given)


def by_any_set(graph: Sketch, skeleton: Skeleton, max_depth: int | None) -> None:
    """SGS's test: a non-collider if some separating set holds the middle, else a collider.

    Ends that only knowledge keeps apart have no set at all, and no collider is made of that.
    """
    votes = Votes(skeleton, list(unshielded_triples(skeleton.neighbours)), max_depth, one_is_enough=True)
    _mark(graph, votes.triples, votes.lacked & ~votes.held, votes.held)


def by_all_sets(graph: Sketch, skeleton: Skeleton, max_depth: int | None) -> Votes:
    """CPC's test: the middle is in no separating set, or in all of them; otherwise it is ambiguous."""
    votes = Votes(skeleton, list(unshielded_triples(skeleton.neighbours)), max_depth)
    _mark(graph, votes.triples, votes.lacked & ~votes.held, votes.held & ~votes.lacked)
    return votes


def by_recorded_set(graph: Sketch, skeleton: Skeleton) -> None:
    """PC's test: look only at the set that removed the edge between the ends."""
    triples = list(unshielded_triples(skeleton.neighbours))
    pairs = list({(a, c) for a, _, c in triples})
    recorded = dict(zip(pairs, skeleton.recorded_sets(pairs), strict=True))
    held = np.array([-1 if (given := recorded[a, c]) is None else given >> b & 1 for a, b, c in triples])
    _mark(graph, triples, held == 0, held == 1)


def _mark(graph: Sketch, triples: Sequence[Triple], colliders: Bools, noncolliders: Bools) -> None:
    graph.ambiguous.update(compress(triples, ~colliders & ~noncolliders))
    graph.mark(compress(triples, colliders), compress(triples, noncolliders), "collider")
