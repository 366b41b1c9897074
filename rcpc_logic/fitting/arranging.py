"""Orders and equivalent DAGs for a local search to start from."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from rcpc_logic.model.bits import Masks, first, mask_of, members
from rcpc_logic.model.graphs import Dag, Pair, has_head
from rcpc_logic.model.knowledge import KnownArrows
from rcpc_logic.oracles.arrays import Floats
from rcpc_logic.stats.scores.base import Score


def pair_costs(score: Score) -> Floats:
    """What each edge alone would cost, as [head, tail]."""
    return np.array([score.edge_costs(vertex, 0) for vertex in range(score.size)])


def first_order(costs: Floats, known: KnownArrows) -> list[int]:
    """Each next variable is the one that some earlier one explains best."""
    costs = np.minimum(costs, costs.T).round(3)  # so that rounding breaks no ties
    np.fill_diagonal(costs, math.inf)
    order = [int(costs.sum(axis=1, where=costs < 0).round(2).argmin())]
    nearest, taken = np.full(len(costs), math.inf), np.zeros(len(costs), bool)
    while len(order) < len(costs):
        taken[order[-1]] = True
        nearest = np.where(taken, math.inf, np.minimum(nearest, costs[order[-1]]))
        order.append(int(nearest.argmin()))
    return _free_first(order, known)


def causes_first(order: Sequence[int], costs: Floats, known: KnownArrows) -> list[int]:
    """An effect depends on all that its cause does, so sort the variables by how many others they depend on."""
    return _free_first(sorted(order, key=(costs < 0).sum(axis=1).item), known)


def _free_first(order: list[int], known: KnownArrows) -> list[int]:
    """Those that may have few parents go first."""
    return sorted(order, key=lambda vertex: -known.forbidden[vertex].bit_count())


class Patch(dict[int, int]):
    """The parents in which a graph differs from a `base` DAG. Any other vertex has those of the base."""

    __slots__ = ("base", "excess")

    def __init__(self, base: Dag, changed: Mapping[int, int], excess: float = 0.0) -> None:
        super().__init__({vertex: parents for vertex, parents in changed.items() if parents != base[vertex]})
        self.base, self.excess = base, excess

    def __missing__(self, vertex: int) -> int:
        return self.base[vertex]


def turning(dag: Masks, loose: Masks, known: KnownArrows, arrows: Sequence[Pair]) -> dict[int, int] | None:
    """The changes that give an equivalent DAG with these arrows among the `loose` edges, if the knowledge allows one.

    Only their ancestors by loose edges need change. Take away, again and again, one that can come last (Dor and Tarsi
    1992).
    """
    piece = frontier = mask_of(end for arrow in arrows for end in arrow)
    neighbours: defaultdict[int, int] = defaultdict(int)
    heads: defaultdict[int, int] = defaultdict(int)
    while frontier:
        child = first(frontier)
        parents = loose[child] & dag[child]
        frontier, piece = frontier ^ 1 << child | parents & ~piece, piece | parents
        for parent in members(parents):
            for tail, head in ((parent, child), (child, parent)):
                neighbours[tail] |= 1 << head
                fixed = has_head(known.required, tail, head) or has_head(known.forbidden, head, tail)
                heads[tail] |= (fixed or (tail, head) in arrows) << head
    changed, left = {}, piece
    while left:
        for vertex in members(left):
            near = neighbours[vertex] & left
            if not heads[vertex] & left and all(not near & ~neighbours[v] & ~(1 << v) for v in members(near)):
                changed[vertex] = dag[vertex] & ~neighbours[vertex] | near
                left ^= 1 << vertex
                break
        else:
            return None
    return changed


def patched(dag: Dag, changed: Mapping[int, int]) -> Dag:
    parents = list(dag)
    for vertex, mask in changed.items():
        parents[vertex] = mask
    return tuple(parents)
