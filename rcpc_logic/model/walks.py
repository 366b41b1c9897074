"""Open walks: in a DAG, and in a pattern, where some triples are known and others are not."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rcpc_logic.model.bits import members, union

Turn = Callable[[int, int], int]


def open_walks(
    neighbours: Sequence[int], source: Sequence[int], given: Sequence[int], collides: Turn, passes: Turn
) -> list[int]:
    """For each vertex, the questions whose walk reaches it.

    A question is a bit: it starts at the vertex whose `source` holds it, and conditions on those whose
    `given` holds it. `collides(a, b)` is the set of c for which a walk may go a, b, c when b is given, and
    `passes(a, b)` the set for which it may when b is not. A walk may turn back along an edge.
    """
    arrived = {(a, b): bits for a, bits in enumerate(source) if bits for b in members(neighbours[a])}
    fresh = dict(arrived)
    turns: dict[tuple[int, int], tuple[list[int], list[int]]] = {}
    while fresh:
        moving, fresh = fresh, {}
        for (a, b), bits in moving.items():
            if (a, b) not in turns:
                turns[a, b] = members(collides(a, b)), members(passes(a, b))
            held = bits & given[b]
            for going, onward in zip((held, bits ^ held), turns[a, b], strict=True):
                for c in onward if going else ():
                    before = arrived.get((b, c), 0)
                    if new := (going | before) ^ before:
                        arrived[b, c] = before | new
                        fresh[b, c] = fresh.get((b, c), 0) | new
    reached = [0] * len(neighbours)
    for (_, b), bits in arrived.items():
        reached[b] |= bits
    return reached


class Sides(NamedTuple):
    """A graph by the marks at each vertex. A DAG needs no `spouses`."""

    parents: Sequence[int]
    children: Sequence[int]
    spouses: Sequence[int] = ()


def bayes_ball(graph: Sides, start: int, given: int, barred: int = 0) -> tuple[int, int]:
    """The vertices that open walks from `start` may leave by a tail, and those that they may leave by a head.

    A walk that enters a `barred` vertex by a head goes no further.
    """
    parents, children, spouses = graph
    passable = ~given & ~barred
    falls = rises = new_falls = new_rises = start
    while new_falls or new_rises:
        below, above = union(children, new_falls), union(parents, new_rises) & ~given
        if spouses:
            below |= union(spouses, new_rises)
        new_falls, new_rises = (below & passable | above) & ~falls, (below & given | above) & ~rises
        falls |= new_falls
        rises |= new_rises
    return falls, rises
