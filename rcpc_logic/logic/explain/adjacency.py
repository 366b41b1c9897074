"""The one fact or test that stands behind a gap or, on data, an edge."""

from __future__ import annotations

import numpy as np

from rcpc_logic.logic.solve.evidence import Evidence
from rcpc_logic.model.bits import mask_of, members
from rcpc_logic.model.facts import Fact
from rcpc_logic.model.graphs import Pair, closure
from rcpc_logic.oracles.arrays import INDEPENDENT
from rcpc_logic.search.skeleton import ends_of, neighbour_pools
from rcpc_logic.stats.sample import Sample

_SMALL_SET = 12


def gap_fact(evidence: Evidence, pair: Pair) -> Fact:
    """An independence of a pair that some set separates, with a set small enough to read."""
    oracle = evidence.oracle
    if isinstance(oracle, Sample):
        return deciding_test(evidence, pair)
    x, y = sorted(pair)
    given = evidence.separators([(x, y)])[0] or 0
    if evidence.table is None:
        near = [evidence.pairs[x], evidence.pairs[y], evidence.pairs[x] | evidence.pairs[y]]
        if oracle.graph is not None:
            near += [oracle.graph[x], oracle.graph[y], closure(oracle.graph, 1 << x | 1 << y) & near[2]]
        options = [(x, y, mask & ~(1 << x | 1 << y)) for mask in (0, *near)]
        holding = [
            option[2] for option, answer in zip(options, oracle.ask_each(options), strict=True) if answer == INDEPENDENT
        ]
        given = min([*holding, given], key=int.bit_count)
        for member in members(given) if given.bit_count() <= _SMALL_SET else ():
            if oracle.ask_each([(x, y, given ^ 1 << member)])[0] == INDEPENDENT:
                given ^= 1 << member
    return oracle.fact((x, y, given), True)


def deciding_test(evidence: Evidence, pair: Pair) -> Fact:
    """On data: the test that removed the edge or, if none did, the one that came nearest."""
    oracle, search = evidence.oracle, evidence.search
    assert isinstance(oracle, Sample) and search is not None
    x, y = sorted(pair)
    if (recorded := search.recorded_sets([(x, y)])[0]) is not None:
        return oracle.fact((x, y, recorded), True)
    pools = neighbour_pools(oracle, search.adjacent, *ends_of([(x, y)]))
    largest, nearest = -1.0, 0
    for length in range(pools.largest + 1):
        for task, given in pools.batches(length, pools.counts(length)):
            p = oracle.p_values(pools.x[task], pools.y[task], given)
            if p.max() > largest:
                largest, nearest = float(p.max()), mask_of(given[np.argmax(p)].tolist())
    return oracle.fact((x, y, nearest), largest > oracle.alpha)
