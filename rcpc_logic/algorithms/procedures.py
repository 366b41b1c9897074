"""The five algorithms, each a skeleton search, a test for triples and Meek's rules."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from rcpc_logic.algorithms.meek import apply_meek
from rcpc_logic.algorithms.revision import revise
from rcpc_logic.algorithms.sketch import Sketch
from rcpc_logic.algorithms.triples import by_all_sets, by_any_set, by_recorded_set
from rcpc_logic.model.bits import first, members, others
from rcpc_logic.model.errors import InputError, LimitError, not_among, shown
from rcpc_logic.model.graphs import Dag, arrows_of, blocks, skeleton_of
from rcpc_logic.model.knowledge import Knowledge
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.oracles.arrays import Bools, Ints, pack, unpack
from rcpc_logic.oracles.base import Oracle
from rcpc_logic.oracles.pools import Pools
from rcpc_logic.search.skeleton import PoolMaker, Skeleton, check_affordable, ends_of, find_skeleton, neighbour_pools

MAX_SGS_VARIABLES = 16
STARTS = ("complete", "verma-pearl")


def sgs(graph: Sketch, skeleton: Skeleton, max_depth: int | None) -> None:
    by_any_set(graph, skeleton, max_depth)
    apply_meek(graph)


def pc(graph: Sketch, skeleton: Skeleton, max_depth: int | None) -> None:
    by_recorded_set(graph, skeleton)
    apply_meek(graph)


def cpc(graph: Sketch, skeleton: Skeleton, max_depth: int | None) -> None:
    by_all_sets(graph, skeleton, max_depth)
    apply_meek(graph)


def rcpc(graph: Sketch, skeleton: Skeleton, max_depth: int | None) -> None:
    votes = by_all_sets(graph, skeleton, max_depth)
    apply_meek(graph)
    revise(graph, skeleton, votes, max_depth)


def all_others(oracle: Oracle, adjacent: Bools, x: Ints, y: Ints) -> Pools:
    return Pools.of_masks(x, y, [others(oracle.size, a, b) for a, b in zip(x.tolist(), y.tolist(), strict=True)])


def neighbours_on_paths(oracle: Oracle, adjacent: Bools, x: Ints, y: Ints) -> Pools:
    """The 1991 pools. A simple path between the ends of an edge, or of two, keeps to those edges' blocks."""
    neighbours = pack(adjacent)
    block_of = {
        (a, b): block for block in blocks(neighbours) for a in members(block) for b in members(block & neighbours[a])
    }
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


class Procedure(NamedTuple):
    pools: PoolMaker
    orient: Callable[[Sketch, Skeleton, int | None], None]


PROCEDURES = {
    "sgs": Procedure(all_others, sgs),
    "pc": Procedure(neighbour_pools, pc),
    "pc-1991": Procedure(neighbours_on_paths, sgs),
    "cpc": Procedure(neighbour_pools, cpc),
    "rcpc": Procedure(neighbour_pools, rcpc),
}


def run(
    name: str,
    oracle: Oracle,
    knowledge: Knowledge | None = None,
    max_depth: int | None = None,
    start: str | None = None,
) -> tuple[Pattern, Skeleton]:
    if name not in PROCEDURES:
        raise not_among("algorithm", name, PROCEDURES)
    check_options(max_depth, start)
    if name == "sgs" and oracle.size > MAX_SGS_VARIABLES and max_depth is None:
        raise LimitError(
            f"sgs tests every subset, and its limit is {MAX_SGS_VARIABLES} variables, not {oracle.size}. "
            "Bound the sets with --max-depth, or use pc, cpc, rcpc or exact"
        )
    known = (knowledge or Knowledge()).known_arrows(oracle.names)
    # Verma and Pearl's start leaves these two unchanged if a consistent DAG exists, and is far faster.
    shortcut = name in ("cpc", "rcpc") and oracle.on_demand and start != "complete" and max_depth is None
    if oracle.graph is not None and oracle.on_demand and not shortcut:
        _check_own_edges(oracle, oracle.graph, max_depth)
    skeleton = find_skeleton(
        oracle,
        known,
        make_pools=PROCEDURES[name].pools,
        max_depth=max_depth,
        verma_pearl=shortcut or start == "verma-pearl",
        triangles_only=shortcut,
    )
    graph = Sketch(skeleton, known)
    PROCEDURES[name].orient(graph, skeleton, max_depth)
    return graph.pattern(), skeleton


def _check_own_edges(oracle: Oracle, graph: Dag, max_depth: int | None) -> None:
    """Every subset around a model's own edges will be tried, so a hub can be refused before the search starts."""
    pools = neighbour_pools(oracle, unpack(skeleton_of(graph), oracle.size), *ends_of(arrows_of(graph)))
    check_affordable(oracle, pools, range(oracle.size if max_depth is None else max_depth + 1))


def check_options(max_depth: int | None, start: str | None) -> None:
    if start is not None and start not in STARTS:
        raise not_among("start", start, STARTS)
    if max_depth is not None and not (isinstance(max_depth, int) and max_depth >= 0):
        raise InputError(f"found the depth {shown(max_depth)}, expected a whole number, 0 or more")
