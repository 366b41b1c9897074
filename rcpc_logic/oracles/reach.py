"""D-connection for many questions in one pass.

X and Y are d-connected given S when a walk joins them on which every collider is in S and no other inner
vertex is. A question is a start X and a set S, and owns one bit of each vertex's integers, so one sweep
over the graph moves every question's walk at once.
"""

from __future__ import annotations

from collections.abc import Sequence

from rcpc_logic.model.bits import members


def reach(parents: Sequence[int], order: Sequence[int] | None, source: Sequence[int], free: Sequence[int]) -> list[int]:
    """For each vertex, the questions that reach it.

    `source[v]` has the questions that start at v, and `free[v]` those that do not condition on it. `order`
    has parents first; with None the graph may have cycles.
    """
    sweep = [(v, members(parents[v]), free[v]) for v in (range(len(parents)) if order is None else order)]
    rising = list(source)  # the walks that may leave a vertex for its parents
    falling = [0] * len(parents)  # and for its children
    risen = [0] * len(parents)
    moving = True
    while moving:
        for vertex, above, _ in reversed(sweep):
            bits = rising[vertex]
            if bits != risen[vertex]:
                risen[vertex] = bits
                for parent in above:
                    rising[parent] |= bits & free[parent]
        earlier = falling[:] if order is None else falling
        for vertex, above, is_free in sweep:
            arriving = 0
            for parent in above:
                arriving |= falling[parent]
            passing = arriving & is_free
            falling[vertex] = passing | rising[vertex] & is_free
            if passing != arriving:
                rising[vertex] |= arriving ^ passing
        moving = rising != risen or earlier != falling
    return falling
