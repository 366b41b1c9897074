"""An exhaustive search over the few variables near an arrow, with the rest of a wide DAG held fixed."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence

from rcpc_logic.fitting.conditions import Condition
from rcpc_logic.fitting.exhaustive import Exhaustive
from rcpc_logic.model.bits import mask_of, members, union
from rcpc_logic.model.constants import MAX_EXHAUSTIVE
from rcpc_logic.model.graphs import Dag, components, skeleton_of
from rcpc_logic.model.knowledge import KnownArrows
from rcpc_logic.stats.scores.base import Score


def windows(score: Score, dag: Dag, heads: int) -> dict[int, int]:
    """Sets of vertices to search, each with those of the `heads` whose arrows it serves.

    The largest connected part is searched whole if it could be on its own, so unrelated columns change nothing.
    """
    neighbours, model = skeleton_of(dag), score.model
    parts = sorted(components(neighbours, (1 << len(dag)) - 1), key=int.bit_count)
    found: dict[int, int] = {}
    for part in (part for part in parts if part & heads):
        if part.bit_count() <= (MAX_EXHAUSTIVE if part == parts[-1] else model.window) and model.has_every_set(
            members(part)
        ):
            found[part] = part & heads
            continue
        for head in members(part & heads):
            if model.has_every_set(members(window := _nearest(dag, neighbours, head, model.window))):
                found[window] = found.get(window, 0) | 1 << head
    return found


def _nearest(dag: Dag, neighbours: Sequence[int], vertex: int, most: int) -> int:
    """The vertex, its parents, and then layer after layer of their neighbours."""
    chosen = [vertex, *members(dag[vertex])]
    while len(chosen) < most and (layer := union(neighbours, mask_of(chosen)) & ~mask_of(chosen)):
        inside = mask_of(chosen)
        chosen += sorted(members(layer), key=lambda v: -(neighbours[v] & inside).bit_count())
    return mask_of(chosen[:most])


class Window:
    """Each vertex `inside` keeps its parents from `outside`. A graph found here may have a cycle through those."""

    def __init__(self, score: Score, known: KnownArrows, inside: int, outside: Sequence[int]) -> None:
        vertices = members(inside)
        self.vertices, self.outside = vertices, outside
        self._place = {vertex: at for at, vertex in enumerate(vertices)}
        self._search = Exhaustive(
            lambda at: score.family_costs(vertices[at], vertices, outside[at]),
            KnownArrows(*([self._narrowed(members(masks[v] & inside)) for v in vertices] for masks in known)),
        )
        self.best = self._widened(self._search.best)

    def cheapest(self, condition: Condition, enough: float = math.inf) -> tuple[float, Callable[[], dict[int, int]]]:
        """The excess over the window's best, and a way to get the parents. The condition's variables must be inside."""
        narrowed = (tuple((self._place[a], self._place[b]) for a, b in pairs) for pairs in condition)
        rival = self._search.cheapest(Condition(*narrowed), enough)
        return rival.excess, lambda: self._widened(rival.dag)

    def _narrowed(self, vertices: Iterable[int]) -> int:
        return mask_of(self._place[vertex] for vertex in vertices)

    def _widened(self, small: Dag) -> dict[int, int]:
        inner = (mask_of(self.vertices[at] for at in members(parents)) for parents in small)
        return {vertex: kept | mask for vertex, kept, mask in zip(self.vertices, self.outside, inner, strict=True)}
