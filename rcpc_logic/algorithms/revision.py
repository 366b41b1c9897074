"""RCPC's two rules, which revisit what CPC left ambiguous. docs/algorithms.md gives our reading of them."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import partial
from itertools import chain, compress

import numpy as np

from rcpc_logic.algorithms.meek import apply_meek, apply_rules
from rcpc_logic.algorithms.sketch import Sketch
from rcpc_logic.algorithms.triples import Separation, Votes
from rcpc_logic.model.bits import mask_of, members
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.graphs import Triple, core
from rcpc_logic.model.walks import open_walks
from rcpc_logic.oracles.arrays import Bools, incidence, own_bits
from rcpc_logic.search.skeleton import Skeleton

_WALKS_AT_ONCE = 1 << 15


def revise(graph: Sketch, skeleton: Skeleton, votes: Votes, max_depth: int | None) -> None:
    """Repeat R5 and R6 until nothing changes."""
    r5 = R5(graph, skeleton, votes, max_depth)
    on_cycles = core(graph.neighbours, 2)
    before = None
    while before != (before := (len(graph.rules), len(graph.ambiguous))):
        checkpoint("R5 and R6")
        r5.apply()
        apply_meek(graph)
        apply_rules(graph, {"R6": partial(r6, within=on_cycles)}, members(on_cycles))
    graph.non_markov = graph.oracle.facts(list({(a, c, mask_of(given)) for a, c, given in r5.set_aside}), True)


class R5:
    """Clear the triples that arrows have settled, then retest the rest without their non-Markov sets.

    A triple stays ambiguous so long as one set with its middle and one without are Markov. Only when one of those
    two fails are its other sets looked at, since around a hub there are millions.
    """

    def __init__(self, graph: Sketch, skeleton: Skeleton, votes: Votes, max_depth: int | None) -> None:
        self.graph, self.skeleton, self.max_depth = graph, skeleton, max_depth
        self.set_aside: set[Separation] = set()
        self._two_sets = _with_both_votes(votes)

    def apply(self) -> None:
        graph = self.graph
        self._clear(
            [(a, b, c) for a, b, c in graph.ambiguous if graph.parents[b] >> a & graph.parents[b] >> c & 1],
            [(a, b, c) for a, b, c in graph.ambiguous if graph.children[b] & (1 << a | 1 << c)],
        )
        triples = sorted(graph.ambiguous.intersection(self._two_sets))
        markov = self._sieve([(a, c, given) for a, b, c in triples for given in self._two_sets[a, b, c]])
        if shaken := list(compress(triples, ~(markov[::2] & markov[1::2]))):
            votes = Votes(self.skeleton, shaken, self.max_depth, self._sieve)
            for triple in shaken:
                del self._two_sets[triple]
            self._two_sets |= _with_both_votes(votes)
            self._clear(
                list(compress(shaken, votes.lacked & ~votes.held)), list(compress(shaken, votes.held & ~votes.lacked))
            )

    def _sieve(self, separations: list[Separation]) -> Bools:
        parts = (separations[start : start + _WALKS_AT_ONCE] for start in range(0, len(separations), _WALKS_AT_ONCE))
        dropped = np.concatenate([np.zeros(0, bool), *(non_markov(self.graph, part) for part in parts)])
        self.set_aside.update(compress(separations, dropped.tolist()))
        return ~dropped

    def _clear(self, colliders: Collection[Triple], noncolliders: Collection[Triple]) -> None:
        self.graph.ambiguous.difference_update(colliders, noncolliders)
        self.graph.mark(sorted(colliders), noncolliders, "R5")


def _with_both_votes(votes: Votes) -> dict[Triple, tuple[tuple[int, ...], tuple[int, ...]]]:
    found = zip(votes.triples, votes.sets, strict=True)
    return {triple: (lacks, holds) for triple, (lacks, holds) in found if lacks is not None and holds is not None}


def non_markov(graph: Sketch, separations: Sequence[Separation]) -> Bools:
    """Across which the pattern already shows an open walk, so that no d-separation gave the independence."""
    checkpoint()
    size, rows = len(graph.neighbours), np.arange(len(separations))
    starts, ends, sets = zip(*separations, strict=True)
    source = incidence(size, np.array(starts), rows, len(rows))
    given = incidence(size, np.fromiter(chain(*sets), np.intp), np.repeat(rows, list(map(len, sets))), len(rows))

    def collides(a: int, b: int) -> int:
        return graph.parents[b] if graph.parents[b] >> a & 1 else 0

    def passes(a: int, b: int) -> int:
        return graph.neighbours[b] if graph.children[b] >> a & 1 else graph.children[b] | graph.onward.get((a, b), 0)

    return own_bits(open_walks(graph.neighbours, source, given, collides, passes), np.array(ends))


def r6(graph: Sketch, a: int, b: int, within: int) -> bool:
    """b -> a would close a cycle, by arrows already drawn and those it forces along non-colliders."""
    entered = {a: 0}  # for each vertex, the vertices that it has gone on to
    pending = [(b, a)] if within >> b & 1 else []
    while pending:
        tail, head = pending.pop()
        onward = (graph.children[head] | graph.loose[head] & graph.onward.get((tail, head), 0)) & within
        if onward >> b & 1:
            return True
        if onward := onward & ~entered.get(head, 0):
            entered[head] = entered.get(head, 0) | onward
            pending += [(head, vertex) for vertex in members(onward)]
    return False
