"""Orders and equivalent DAGs for a local search to start from."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

import numpy as np

from rcpc_logic.model.bits import mask_of, members, union
from rcpc_logic.model.graphs import Dag, Pair, closure, has_head, reverse, sort_vertices
from rcpc_logic.model.knowledge import KnownArrows
from rcpc_logic.stats.scores.base import Score


def first_order(score: Score, known: KnownArrows) -> list[int]:
    """Each next variable is the one that some earlier one explains best."""
    costs = np.array([score.edge_costs(vertex, 0) for vertex in range(score.size)])
    costs = np.minimum(costs, costs.T).round(3)  # so that rounding breaks no ties
    np.fill_diagonal(costs, math.inf)
    order = [int(costs.sum(axis=1, where=costs < 0).round(2).argmin())]
    nearest = costs[order[0]].copy()
    while len(order) < score.size:
        nearest[order] = math.inf
        order.append(int(nearest.argmin()))
        np.minimum(nearest, costs[order[-1]], out=nearest)
    return _with_knowledge(order, known)


def causes_first(order: Sequence[int], score: Score, known: KnownArrows) -> list[int]:
    """An effect depends on all that its cause does, so sort the variables by how many others they depend on."""
    return _with_knowledge(sorted(order, key=lambda vertex: int((score.edge_costs(vertex, 0) < 0).sum())), known)


def _with_knowledge(order: list[int], known: KnownArrows) -> list[int]:
    """Those that may have few parents go first, and required parents before their children."""
    order = sorted(order, key=lambda vertex: -known.forbidden[vertex].bit_count())
    return constrained_order(order, known.required, delay=False) or order


def constrained_order(order: list[int], ahead: Sequence[int], *, delay: bool) -> list[int] | None:
    """The order with each vertex behind those that must be `ahead` of it: by delaying it, or by bringing them on."""
    if not any(ahead):
        return order
    if delay:
        order, ahead = order[::-1], reverse(ahead)
    place = {vertex: at for at, vertex in enumerate(order)}
    by_place = [ahead[vertex] and mask_of(place[other] for other in members(ahead[vertex])) for vertex in order]
    places, cycles = sort_vertices(by_place)
    return None if cycles else [order[at] for at in (places[::-1] if delay else places)]


def compact_order(order: Sequence[int], dag: Dag, ends: int) -> list[int]:
    """Another order of the DAG, with little between the `ends` and their neighbours that need not be there."""
    below, children = ends, 0
    for vertex in order:
        if dag[vertex] & below:
            below |= 1 << vertex
            if dag[vertex] & ends:
                children |= 1 << vertex
    above_ends, above_children = closure(dag, ends, below), closure(dag, children, below)
    below_parents = union(dag, ends)
    early, parents, middle, close, late = ([] for _ in range(5))  # type: ignore[var-annotated]
    for vertex in order:
        bit = 1 << vertex
        if below & bit:
            (middle if above_ends & bit else close if above_children & bit else late).append(vertex)
        elif (dag[vertex] | bit) & below_parents:
            below_parents |= bit
            parents.append(vertex)
        else:
            early.append(vertex)
    return early + parents + middle + close + late


def reoriented(dag: Dag, loose: Sequence[int], known: KnownArrows, arrows: Sequence[Pair]) -> Dag | None:
    """An equivalent DAG with these arrows, which join up among the `loose` edges, if the knowledge allows one.

    Take away, again and again, a vertex that can come last (Dor and Tarsi 1992).
    """
    piece = left = closure(loose, 1 << arrows[0][0])
    heads = dict.fromkeys(members(piece), 0)
    for tail in heads:
        for head in members(loose[tail]):
            if (tail, head) in arrows or has_head(known.required, tail, head) or has_head(known.forbidden, head, tail):
                heads[tail] |= 1 << head
    changed = {}
    while left:
        for vertex in members(left):
            near = loose[vertex] & left
            if not heads[vertex] & left and all(not near & ~loose[other] & ~(1 << other) for other in members(near)):
                changed[vertex] = dag[vertex] & ~piece | near
                left ^= 1 << vertex
                break
        else:
            return None
    return patched(dag, changed)


def patched(dag: Dag, changed: Mapping[int, int]) -> Dag:
    parents = list(dag)
    for vertex, mask in changed.items():
        parents[vertex] = mask
    return tuple(parents)
