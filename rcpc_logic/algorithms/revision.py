"""RCPC's two rules, which revisit what CPC left ambiguous: the fast forms of `rules.r5` and `rules.r6`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import chain, compress

import numpy as np

from rcpc_logic.algorithms.graph import PartlyDirected
from rcpc_logic.algorithms.meek import meek_closure
from rcpc_logic.algorithms.phases import apply_rule
from rcpc_logic.algorithms.separators import Separation, find_separators
from rcpc_logic.algorithms.triples import cpc_test, decide
from rcpc_logic.model.bits import mask_of, members
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.graphs import Triple, core
from rcpc_logic.model.walks import open_walks
from rcpc_logic.oracles.arrays import Bools, incidence, own_bits

_WALKS_AT_ONCE = 1 << 15  # each edge keeps a bit for each walk, so this bounds the memory


def r5(graph: PartlyDirected) -> None:
    """Unmark the ambiguous triples that arrows have settled. Put the rest to CPC's test without the non-Markov sets."""
    both_in = [(a, b, c) for a, b, c in graph.ambiguous if graph.parents[b] >> a & graph.parents[b] >> c & 1]
    one_out = [(a, b, c) for a, b, c in graph.ambiguous if graph.children[b] & (1 << a | 1 << c)]
    graph.mark(both_in, one_out, "R5")
    markov_sets = find_separators(graph.skeleton, _worth_a_retest(graph), graph.max_depth, sieve=partial(_sift, graph))
    decide(graph, markov_sets, cpc_test, "R5")


def r6(graph: PartlyDirected) -> None:
    """Apply R1 to R4, and then orient a -> b wherever b -> a would force a directed cycle."""
    meek_closure(graph)
    on_cycles = core(graph.neighbours, 2)
    apply_rule(graph, "R6", partial(_opposite_forces_cycle, on_cycles=on_cycles), on_cycles)


def non_markov(graph: PartlyDirected, separations: Sequence[Separation]) -> Bools:
    """Across which the pattern already shows an open walk, so that no d-separation gave the independence."""
    checkpoint()
    size, rows = graph.oracle.size, np.arange(len(separations))
    starts, ends, sets = zip(*separations, strict=True)
    source = incidence(size, np.array(starts), rows, len(rows))
    given = incidence(size, np.fromiter(chain(*sets), np.intp), np.repeat(rows, list(map(len, sets))), len(rows))

    def known_colliders(a: int, b: int) -> int:
        return graph.parents[b] if graph.parents[b] >> a & 1 else 0

    def known_noncolliders(a: int, b: int) -> int:
        if graph.children[b] >> a & 1:
            return graph.neighbours[b]
        return graph.children[b] | graph.noncollider_ends.get((a, b), 0)

    return own_bits(open_walks(graph.neighbours, source, given, known_colliders, known_noncolliders), np.array(ends))


def _worth_a_retest(graph: PartlyDirected) -> list[Triple]:
    """A triple stays ambiguous so long as its set with the middle and its set without are both Markov.

    Only when one of those two fails are its other sets looked at, since around a hub there are millions.
    """
    disputed = {
        triple: (without_middle, with_middle)
        for triple, (without_middle, with_middle) in sorted(graph.ambiguous.items())
        if without_middle is not None and with_middle is not None
    }
    markov = _sift(graph, [(a, c, given) for (a, _, c), sets in disputed.items() for given in sets])
    return list(compress(disputed, ~(markov[::2] & markov[1::2])))


def _sift(graph: PartlyDirected, separations: list[Separation]) -> Bools:
    """Which are Markov. The graph keeps a record of the others."""
    failed = np.zeros(len(separations), bool)
    for start in range(0, len(separations), _WALKS_AT_ONCE):
        part = slice(start, start + _WALKS_AT_ONCE)
        failed[part] = non_markov(graph, separations[part])
    graph.non_markov.update((a, c, mask_of(given)) for a, c, given in compress(separations, failed.tolist()))
    return ~failed


def _opposite_forces_cycle(graph: PartlyDirected, a: int, b: int, on_cycles: int) -> bool:
    """Follow b -> a along the arrows already drawn and those that it forces at non-colliders, back to b."""
    followed: dict[int, int] = {}
    pending = [(b, a)] if on_cycles >> b & 1 else []
    while pending:
        tail, head = pending.pop()
        forced = graph.undirected[head] & graph.noncollider_ends.get((tail, head), 0)
        onward = (graph.children[head] | forced) & on_cycles
        if onward >> b & 1:
            return True
        if onward := onward & ~followed.get(head, 0):
            followed[head] = followed.get(head, 0) | onward
            pending += [(head, vertex) for vertex in members(onward)]
    return False
