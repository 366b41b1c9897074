"""Looking everywhere for a set that separates the ends of an edge.

An edge that every Markov graph needs may still be separated by a set far from it, and then no graph is consistent.
Variables that have nothing to do with the edge must not hide that set, so the search goes by parts and blocks of a
graph that is Markov to the oracle.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from rcpc_logic.model.bits import mask_of, members, union
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.constants import MAX_POOL, MAX_SETS_ASKED, NEAREST_POOL, SEARCHED_AS_PC_DOES, SETS_OF_A_SIZE
from rcpc_logic.model.graphs import (
    Dag,
    Pair,
    bidirected_part,
    block_of_each_edge,
    components,
    layers,
    moralised,
    pairs_of,
    skeleton_of,
)
from rcpc_logic.model.mags import with_hidden_parents
from rcpc_logic.oracles.arrays import INDEPENDENT, batches, cells_of, unpack
from rcpc_logic.oracles.base import Oracle
from rcpc_logic.oracles.residues import Residues, may_factorise
from rcpc_logic.search.skeleton import ends_of, find_skeleton, neighbour_pools, separating_sets

_SETS_AT_ONCE = 1 << 16  # so that the arrays stay in cache


class EdgeTrial(NamedTuple):
    separators: dict[Pair, int]
    untried: list[Pair]
    """The edges that no set tried separates, but that some other set might."""


def try_edges(oracle: Oracle, graph: Dag) -> EdgeTrial:
    """`graph` is a DAG or a MAG that is Markov to the oracle, which is a distribution."""
    if oracle.faithful:
        return EdgeTrial({}, [])
    separators, untried = _near(oracle, graph)
    separators |= _far(oracle, graph, untried) if untried else {}
    return EdgeTrial(separators, [pair for pair in untried if pair not in separators])


def _far(oracle: Oracle, graph: Dag, edges: Sequence[Pair]) -> dict[Pair, int]:
    """The sets that PC would find. It starts from the complete graph, so they may lie anywhere.

    While PC keeps every edge of a Markov DAG, each other pair goes once the sets are as large as its ends' parents.
    After that, PC tries only sets of neighbours, as `_near` has done.
    """
    if oracle.size > SEARCHED_AS_PC_DOES:
        return _by_one_variable(oracle, edges)
    most_parents = None if any(bidirected_part(graph)) else max(map(int.bit_count, graph))
    search = find_skeleton(oracle, max_depth=most_parents, most_sets=SETS_OF_A_SIZE)
    if most_parents is not None and not search.adjacent[unpack(graph, oracle.size)].all():
        search = find_skeleton(oracle, most_sets=SETS_OF_A_SIZE)
    gone = [(x, y) for x, y in edges if not search.adjacent[x, y]]
    return {pair: given for pair, given in zip(gone, search.recorded_sets(gone), strict=True) if given is not None}


def _by_one_variable(oracle: Oracle, edges: Sequence[Pair]) -> dict[Pair, int]:
    """A single variable can separate the ends of an edge only if both depend on it."""
    ends = sorted({end for pair in edges for end in pair})
    related = dict(zip(ends, oracle.suspects([(end, 0) for end in ends]), strict=True))
    row, single = cells_of([related[x] & related[y] for x, y in edges], oracle.size)
    x, y = ends_of(edges)
    holding = np.flatnonzero(oracle.ask_many(x[row], y[row], single[:, None]) == INDEPENDENT)
    return {edges[row[at]]: 1 << int(single[at]) for at in holding[::-1]}


def _near(oracle: Oracle, graph: Dag) -> EdgeTrial:
    neighbours = skeleton_of(graph)
    block_of = block_of_each_edge(neighbours)
    on_cycles = mask_of(x for (x, _), block in block_of.items() if block.bit_count() > 2)
    at_risk = [heads if on_cycles >> v & 1 or not oracle.cancels_only_on_cycles else 0 for v, heads in enumerate(graph)]
    edges = pairs_of(skeleton_of(at_risk))
    if not oracle.has_signatures:
        return _by_neighbours(oracle, neighbours, _one_by_one(oracle, graph, edges))
    part_of = {vertex: part for part in components(neighbours, (1 << len(graph)) - 1) for vertex in members(part)}
    around = {block: block | union(neighbours, block) for block in set(block_of.values())}
    pools: dict[int, list[Pair]] = defaultdict(list)
    untried = []
    for pair in edges:
        if (pool := part_of[pair[0]]).bit_count() > MAX_POOL:
            untried.append(pair)
            pool = _nearest(neighbours, mask_of(pair))
            if (block := around[block_of[pair]]).bit_count() <= MAX_POOL and block & ~pool:
                pools[block].append(pair)
        pools[pool].append(pair)
    return _by_neighbours(oracle, neighbours, EdgeTrial(_separators_within(oracle, pools), untried))


def _separators_within(oracle: Oracle, pairs_in: Mapping[int, Sequence[Pair]]) -> dict[Pair, int]:
    """For the pairs inside each pool, a smallest of the pool's sets that separates them, if any does."""
    separators: dict[Pair, int] = {}
    pools = list(map(members, pairs_in))
    for numbers, signatures in signatures_of(oracle, pools):
        for pool, signature in zip(map(pools.__getitem__, numbers), signatures.T.copy(), strict=True):
            for pair in pairs_in[mask_of(pool)]:
                low, high = sorted(map(pool.index, pair))
                cube = signature.reshape(-1, 2, 1 << high - low - 1, 2, 1 << low)
                suspects = may_factorise(cube[:, 1, :, 1], cube[:, 0, :, 0], cube[:, 0, :, 1], cube[:, 1, :, 0])
                if pair not in separators and suspects.any():
                    rest = [vertex for vertex in pool if vertex not in pair]
                    separators |= _first_confirmed(oracle, pair, rest, np.flatnonzero(suspects).tolist())
    return separators


def signatures_of(oracle: Oracle, pools: Sequence[Sequence[int]]) -> Iterator[tuple[list[int], Residues]]:
    """The numbers of some pools that have one size, and their `Oracle.signatures`, until all have had a turn."""
    by_size: dict[int, list[int]] = defaultdict(list)
    for number, pool in enumerate(pools):
        by_size[len(pool)].append(number)
    for size, alike in by_size.items():
        for part in batches(len(alike), max(1, _SETS_AT_ONCE >> size)):
            checkpoint("separating sets", part.start, len(alike))
            yield alike[part], oracle.signatures(np.array([pools[number] for number in alike[part]], np.intp))


def _first_confirmed(oracle: Oracle, pair: Pair, rest: Sequence[int], suspects: list[int]) -> dict[Pair, int]:
    """A suspect is a set of places in `rest`. Batches grow, since the first is most often right."""
    sets = (mask_of(rest[place] for place in members(suspect)) for suspect in sorted(suspects, key=int.bit_count))
    step = 1
    while batch := list(islice(sets, step)):
        if holding := oracle.separators_among(pair, batch):
            return {pair: holding[0]}
        step *= 4
    return {}


def _by_neighbours(oracle: Oracle, neighbours: Sequence[int], trial: EdgeTrial) -> EdgeTrial:
    """Around a hub the nearest variables are not all the neighbours, so try the small sets of those too."""
    separators, untried = trial
    asked = [pair for pair in untried if union(neighbours, mask_of(pair)).bit_count() > NEAREST_POOL]
    if asked:
        pools = neighbour_pools(oracle, unpack(neighbours, oracle.size), *ends_of(asked))
        for length in range(pools.largest + 1):
            numbers, sets = separating_sets(oracle, pools, length, SETS_OF_A_SIZE)
            for number, given in zip(numbers.tolist(), sets.tolist(), strict=True):
                separators.setdefault(asked[number], mask_of(given))
    return EdgeTrial(separators, [pair for pair in untried if pair not in separators])


def _nearest(neighbours: Sequence[int], pool: int) -> int:
    by_distance = (vertex for layer in layers(neighbours, pool) for vertex in members(layer))
    return mask_of(islice(by_distance, NEAREST_POOL))


def _one_by_one(oracle: Oracle, graph: Dag, edges: Sequence[Pair]) -> EdgeTrial:
    moral = moralised(with_hidden_parents(graph))
    trial = EdgeTrial({}, [])
    for done, pair in enumerate(edges):
        checkpoint("separating sets", done, len(edges))
        sets = list(islice(_boundaries(moral, pair, oracle.size), MAX_SETS_ASKED + 1))
        if holding := oracle.separators_among(pair, sets):
            trial.separators[pair] = min(holding, key=int.bit_count)
        elif len(sets) > MAX_SETS_ASKED:
            trial.untried.append(pair)
    return trial


def _boundaries(moral: Sequence[int], pair: Pair, observed: int) -> Iterator[int]:
    """The sets of which no member is cut off from the pair by the others. Any set acts on the pair as one of these.

    Sets of near variables come first. The vertices from `observed` up are hidden, and in no set.
    """
    ends = mask_of(pair)
    pending = [(ends, 0, tuple(members(union(moral, ends) & ~ends)))]
    while pending:
        decided, given, frontier = pending.pop()
        if not frontier:
            yield given
            continue
        vertex, *rest = frontier
        decided |= 1 << vertex
        beyond = members(moral[vertex] & ~decided & ~mask_of(rest))
        pending.append((decided, given, (*rest, *beyond)))
        if vertex < observed:
            pending.append((decided, given | 1 << vertex, tuple(rest)))
