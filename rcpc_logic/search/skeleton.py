"""The search for adjacencies: remove X - Y when some set separates them, smallest sets first."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from rcpc_logic.model.bits import mask_of, others
from rcpc_logic.model.clock import checkpoint, unlimited
from rcpc_logic.model.constants import QUICK_SETS
from rcpc_logic.model.errors import LimitError, OutOfTime
from rcpc_logic.model.graphs import Pair, arrows_of
from rcpc_logic.model.knowledge import KnownArrows
from rcpc_logic.model.names import joined, quote
from rcpc_logic.oracles.arrays import Bools, Ints, pack, unpack
from rcpc_logic.oracles.base import Oracle
from rcpc_logic.oracles.pools import Pools

MAX_TESTS = 1 << 28  # some minutes of the cheapest tests
_FEW_REMOVED = 0.02  # a size of set that removes under this share of the edges has stalled
_WORTH_A_FORECAST = 1 << 19  # tests at one size of set; a search that is cheaper may as well go on

PoolMaker = Callable[[Oracle, Bools, Ints, Ints], Pools]


def neighbour_pools(oracle: Oracle, adjacent: Bools, x: Ints, y: Ints) -> Pools:
    """Two tasks a pair: x's neighbours but y, and y's but x. The likeliest neighbours come first."""
    size = len(adjacent)
    cells = np.flatnonzero(adjacent)
    owner, vertices = np.divmod(cells, size)
    degree = np.bincount(owner, minlength=size)
    start = np.cumsum(degree) - degree
    place = np.arange(len(cells))
    if (closeness := oracle.closeness(owner, vertices)) is not None:
        order = np.argsort(owner - closeness * 0.999)  # by owner first, as the second term stays under 1
        vertices = vertices[order]
        place[order] = place.copy()
    pair = np.arange(len(x))
    x, y, pair = np.concatenate([x, y]), np.concatenate([y, x]), np.concatenate([pair, pair])
    own_cell, start, skip = x * size + y, start[x], degree[x]
    inside = adjacent.take(own_cell)
    pool_size = skip - inside
    skip[inside] = place[cells.searchsorted(own_cell[inside])] - start[inside]
    return Pools(pair, x, y, start, pool_size, skip, vertices)


class SeparatingSets(NamedTuple):
    """Row i says that `sets[i]` separates x[i] and y[i]."""

    x: Ints
    y: Ints
    sets: Ints


class Stage(NamedTuple):
    """The graph when sets of one size were tried and, if they were so few that all were, those that separate."""

    adjacent: Bools
    separations: SeparatingSets | None


@dataclass
class Skeleton:
    """The graph that a search left, and enough of its course to tell which set removed an edge.

    `stages[k]` is for sets of size k + 1; `start` is Verma and Pearl's graph, if the search began there.
    `clashes` says where knowledge overruled the facts.
    """

    oracle: Oracle
    adjacent: Bools
    make_pools: PoolMaker
    start: Bools | None = None
    most_sets: int | None = None
    stages: list[Stage] = field(default_factory=list)
    clashes: list[str] = field(default_factory=list)

    @cached_property
    def neighbours(self) -> list[int]:
        return pack(self.adjacent)

    def recorded_sets(self, pairs: Sequence[Pair]) -> list[int | None]:
        """The set that separated each pair: of the smallest, the first by name. None if none did.

        Few pairs are ever asked about, so the search stops at any separating set and this finds the first.
        """
        recorded: list[int | None] = [None] * len(pairs)
        x, y = ends_of(pairs)
        left = np.arange(len(pairs))
        if self.start is not None:
            for at in left[~self.start[x, y]].tolist():
                recorded[at] = others(self.oracle.size, *pairs[at])
            left = left[self.start[x, y]]
        apart = self.oracle.separates(x[left], y[left], np.empty((len(left), 0), np.intp))
        for at in left[apart].tolist():
            recorded[at] = 0
        left = left[~apart]
        after = [*(stage.adjacent for stage in self.stages[1:]), self.adjacent]
        for length, stage in enumerate(self.stages, 1):
            # A pair that is still joined at the end may have been separated at any stage, if knowledge requires it.
            due = left[~after[length - 1][x[left], y[left]] | self.adjacent[x[left], y[left]]]
            if len(due):
                first = self._first_sets(stage, length, x[due], y[due])
                for at in due.tolist():
                    recorded[at] = first.get((min(pairs[at]), max(pairs[at])))
                left = left[[recorded[at] is None for at in left.tolist()]]
        return recorded

    def _first_sets(self, stage: Stage, length: int, x: Ints, y: Ints) -> dict[Pair, int]:
        """By name, for at least these pairs if they have any."""
        if stage.separations is None:
            pools = self.make_pools(self.oracle, stage.adjacent, x, y)
            pair, sets = separating_sets(self.oracle, pools, length, self.most_sets)
            x, y = x[pair], y[pair]
        else:
            x, y, sets = stage.separations
        x, y, sets = np.minimum(x, y), np.maximum(x, y), np.sort(sets, axis=1)
        order = np.lexsort((*sets.T[::-1], x * self.oracle.size + y))
        firsts = order[np.diff((x * self.oracle.size + y)[order], prepend=-1) != 0]
        pairs = zip(x[firsts].tolist(), y[firsts].tolist(), strict=True)
        return dict(zip(pairs, map(mask_of, sets[firsts].tolist()), strict=True))


class UnfinishedSkeleton(OutOfTime):
    """The time limit came during the search. `skeleton` is what `max_depth=depth` would have given."""

    skeleton: Skeleton
    depth: int


def find_skeleton(
    oracle: Oracle,
    known: KnownArrows | None = None,
    *,
    make_pools: PoolMaker = neighbour_pools,
    max_depth: int | None = None,
    verma_pearl: bool = False,
    triangles_only: bool = False,
    most_sets: int | None = None,
) -> Skeleton:
    """PC-stable's search: the pools are frozen for each size of set, so no order of variables matters.

    From Verma and Pearl's start, a false edge joins two parents of one child whenever a consistent DAG
    exists, and `triangles_only` tests no other. Pools with over `most_sets` sets of a size are passed over.
    """
    start = oracle.moral_graph() if verma_pearl else None
    adjacent = oracle.marginal_graph() if start is None else start.copy()
    skeleton = Skeleton(oracle, adjacent, make_pools, start, most_sets)
    required = arrows_of(known.required) if known else []
    tails, heads = ends_of(required)
    x, y = np.divmod(np.flatnonzero(adjacent), oracle.size)
    x, y = x[x < y], y[x < y]
    length, unchanged = 0 if verma_pearl else 1, False
    while len(x) and (max_depth is None or length <= max_depth):
        adjacent[tails, heads] = adjacent[heads, tails] = True
        if triangles_only:
            neighbours = pack(adjacent)
            shared = [bool(neighbours[a] & neighbours[b]) for a, b in zip(x.tolist(), y.tolist(), strict=True)]
            x, y = x[shared], y[shared]
        pools = make_pools(oracle, adjacent, x, y)
        if pools.largest < length:
            break
        try:
            separated, separations = _thin(oracle, pools, length, len(x), max_depth, most_sets)
        except OutOfTime as error:
            if not length:
                raise
            with unlimited():
                _apply_knowledge(skeleton, known, required)
            unfinished = UnfinishedSkeleton(str(error))
            unfinished.skeleton, unfinished.depth = skeleton, length - 1
            raise unfinished from None
        if length:
            # Large graphs go through many sizes of set that remove nothing, and those stages share one copy.
            before = skeleton.stages[-1].adjacent if unchanged else adjacent.copy()
            skeleton.stages.append(Stage(before, None if triangles_only else separations))
            unchanged = not separated.any()
        adjacent[x[separated], y[separated]] = adjacent[y[separated], x[separated]] = False
        x, y = x[~separated], y[~separated]
        length += 1
    adjacent[tails, heads] = adjacent[heads, tails] = True
    _apply_knowledge(skeleton, known, required)
    return skeleton


def quick_skeleton(oracle: Oracle) -> Skeleton:
    """The gaps of a distribution that are cheap to find. Around hubs, a few false edges may be left."""
    return find_skeleton(oracle, verma_pearl=True, triangles_only=True, most_sets=QUICK_SETS)


def _thin(
    oracle: Oracle, pools: Pools, length: int, pairs: int, max_depth: int | None, most_sets: int | None
) -> tuple[Bools, SeparatingSets | None]:
    """Which pairs some set of this length separates; and all such sets, if one batch held every set."""
    separated = np.zeros(pairs, bool)
    counts = pools.counts(length, most_sets)
    if length > 1:  # most pairs that have lasted this long are edges, and will meet the next size too
        oracle.expect(pools, counts + pools.counts(length + 1))
    total, asked, separations = int(counts.sum()), 0, None
    for task, given in pools.batches(length, counts, oracle.cheap_batch, separated):
        checkpoint(f"adjacencies, sets of {length}", asked, total)
        x, y = pools.x[task], pools.y[task]
        holds = np.flatnonzero(oracle.separates(x, y, given))
        separated[pools.pair[task[holds]]] = True
        if len(task) == total:
            separations = SeparatingSets(x[holds], y[holds], given[holds])
        asked += len(task)
        if asked > MAX_TESTS:
            raise too_many_sets(oracle, pools)
    # Once a costly size of set removes next to nothing, the larger sizes will all have to be tried.
    stalled = np.count_nonzero(separated) < (_FEW_REMOVED * pairs if length > 2 else 1)
    if most_sets is None and asked > _WORTH_A_FORECAST and stalled:
        check_affordable(oracle, pools, range(length + 1, (oracle.size if max_depth is None else max_depth) + 1))
    return separated, separations


def _apply_knowledge(skeleton: Skeleton, known: KnownArrows | None, required: Sequence[Pair]) -> None:
    if not known or not (required or any(known.forbidden)):
        return
    oracle, names = skeleton.oracle, skeleton.oracle.names
    for (tail, head), given in zip(required, skeleton.recorded_sets(required), strict=True):
        if given is not None:
            fact = oracle.fact((tail, head, given), True)
            skeleton.clashes.append(f"{joined(names.at((tail, head)), ' -> ')} is required and kept, but {fact}")
    if any(known.forbidden):
        forbidden = unpack(known.forbidden, oracle.size)
        kept = unpack(known.required, oracle.size)
        for x, y in np.argwhere(np.triu(skeleton.adjacent & forbidden & forbidden.T & ~kept & ~kept.T)).tolist():
            skeleton.adjacent[x, y] = skeleton.adjacent[y, x] = False
            skeleton.clashes.append(
                f"{joined(names.at((x, y)), ' - ')} is forbidden both ways and left out, but no set separates them"
            )


def separating_sets(oracle: Oracle, pools: Pools, length: int, most: int | None = None) -> tuple[Ints, Ints]:
    """Every separating set of this length: the pair's number, and the set, sorted. A set may come twice."""
    pairs, sets = [np.empty(0, np.intp)], [np.empty((0, length), np.intp)]
    for task, given in pools.batches(length, pools.counts(length, most)):
        holds = np.flatnonzero(oracle.separates(pools.x[task], pools.y[task], given))
        pairs.append(pools.pair[task[holds]])
        sets.append(given[holds])
    return np.concatenate(pairs), np.sort(np.concatenate(sets), axis=1)


def check_affordable(oracle: Oracle, pools: Pools, lengths: range, limit: int = MAX_TESTS) -> None:
    totals = accumulate(int(pools.counts(length).sum()) for length in lengths if length <= pools.largest)
    if any(total > limit for total in totals):
        raise too_many_sets(oracle, pools, limit)


def too_many_sets(oracle: Oracle, pools: Pools, limit: int = MAX_TESTS) -> LimitError:
    worst = int(pools.size.argmax())
    exact_ways = "" if oracle.data else ", or use --algorithm exact or --graph, which list no subsets"
    return LimitError(
        f"the subsets of {pools.largest} variables around {quote(oracle.names[pools.x[worst]])} take more than "
        f"the limit of {limit:,} tests. Bound them with --max-depth{exact_ways}"
    )


def ends_of(pairs: Sequence[Pair]) -> tuple[Ints, Ints]:
    x, y = np.array(pairs, np.intp).reshape(-1, 2).T
    return x, y
