"""Where each algorithm looks for separating sets, and the skeleton that it finds."""

from __future__ import annotations

from typing import NamedTuple

from rcpc_logic.model.bits import first, others
from rcpc_logic.model.errors import LimitError
from rcpc_logic.model.facts import Fact
from rcpc_logic.model.graphs import Dag, arrows_of, block_of_each_edge, minus, pairs_of, skeleton_of
from rcpc_logic.model.knowledge import KnownArrows
from rcpc_logic.oracles.arrays import Bools, Ints, pack, unpack
from rcpc_logic.oracles.base import Oracle
from rcpc_logic.oracles.pools import Pools
from rcpc_logic.search.skeleton import PoolMaker, Skeleton, check_affordable, ends_of, find_skeleton, neighbour_pools

MAX_SGS_VARIABLES = 16  # 2 million statements, and each further variable doubles them


class SkeletonSearch(NamedTuple):
    pools: PoolMaker
    any_start: bool = False
    """Whether the pattern is the same from Verma and Pearl's start, as long as a consistent DAG exists."""

    def run(self, oracle: Oracle, known: KnownArrows, max_depth: int | None, start: str | None) -> Skeleton:
        if self.any_start and oracle.on_demand and start != "complete" and max_depth is None:
            return find_skeleton(oracle, known, make_pools=self.pools, verma_pearl=True, triangles_only=True)
        if self.pools is all_others and oracle.size > MAX_SGS_VARIABLES and max_depth is None:
            raise LimitError(
                f"sgs tests every subset, and its limit is {MAX_SGS_VARIABLES} variables, not {oracle.size}. "
                "Bound the sets with --max-depth, or use pc, cpc, rcpc or exact"
            )
        if oracle.graph is not None and oracle.on_demand:
            _refuse_hubs(oracle, oracle.graph, max_depth)
        verma_pearl = start == "verma-pearl"
        return find_skeleton(oracle, known, make_pools=self.pools, max_depth=max_depth, verma_pearl=verma_pearl)


def all_others(oracle: Oracle, adjacent: Bools, x: Ints, y: Ints) -> Pools:
    return Pools.of_masks(x, y, [others(oracle.size, a, b) for a, b in zip(x.tolist(), y.tolist(), strict=True)])


def neighbours_on_paths(oracle: Oracle, adjacent: Bools, x: Ints, y: Ints) -> Pools:
    """The 1991 pools. A simple path between the ends of an edge, or of two, keeps to those edges' blocks."""
    neighbours = pack(adjacent)
    block_of = block_of_each_edge(neighbours)
    masks = []
    for a, c in zip(x.tolist(), y.tolist(), strict=True):
        if (a, c) in block_of:
            on_paths = block_of[a, c]
        elif shared := neighbours[a] & neighbours[c]:
            on_paths = block_of[a, first(shared)] | block_of[c, first(shared)]
        else:
            on_paths = 0
        masks.append(on_paths & (neighbours[a] | neighbours[c]) & others(oracle.size, a, c))
    return Pools.of_masks(x, y, masks)


def sets_to_offer(skeleton: Skeleton) -> tuple[Fact, ...]:
    """The independence behind each gap that the verifier, which cannot try every set, might take for an edge."""
    oracle = skeleton.oracle
    if not oracle.on_demand or oracle.faithful:
        return ()
    if oracle.graph is not None:
        likely = skeleton_of(oracle.graph)
    else:
        likely = pack(oracle.moral_graph() if skeleton.start is None else skeleton.start)
    gaps = pairs_of(minus(likely, skeleton.neighbours))
    recorded = zip(gaps, skeleton.recorded_sets(gaps), strict=True)
    return tuple(oracle.facts([(x, y, given) for (x, y), given in recorded if given is not None], True))


def _refuse_hubs(oracle: Oracle, graph: Dag, max_depth: int | None) -> None:
    """Every subset around a model's own edges will be tried, so a hub can be refused before the search starts."""
    pools = neighbour_pools(oracle, unpack(skeleton_of(graph), oracle.size), *ends_of(arrows_of(graph)))
    check_affordable(oracle, pools, range(oracle.size if max_depth is None else max_depth + 1))
