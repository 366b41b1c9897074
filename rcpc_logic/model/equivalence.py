"""Markov equivalence classes: the DAGs with one skeleton and the same unshielded colliders.

The reversible edges of a class fall into connected pieces that are oriented independently, each from a
single source (He, Jia and Yu 2015). `pinned` arrows narrow a class to the members that have them.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

from rcpc_logic.model.bits import mask_of, members, union
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.graphs import Dag, components, skeleton_of, sort_vertices


def reversible(dag: Dag) -> list[int]:
    """The edges that some equivalent DAG turns round (Chickering 1995)."""
    order = sort_vertices(dag)[0]
    place = {vertex: at for at, vertex in enumerate(order)}
    compelled = [0] * len(dag)
    for vertex in order:
        if parents := dag[vertex]:
            last = max(members(parents), key=place.__getitem__)
            unshielded = compelled[last] & ~parents or parents & ~dag[last] & ~(1 << last)
            compelled[vertex] = parents if unshielded else compelled[last]
    return skeleton_of([parents ^ fixed for parents, fixed in zip(dag, compelled, strict=True)])


def cpdag(dag: Dag) -> Dag:
    """The class as a graph in which two opposite arrows are an undirected edge."""
    return tuple([parents | loose for parents, loose in zip(dag, reversible(dag), strict=True)])


class EquivalenceClass:
    def __init__(self, dag: Dag, pinned: Sequence[int]) -> None:
        self.dag, self.pinned = dag, pinned
        self.loose = reversible(dag)
        self.pieces = components(self.loose, mask_of(v for v, mask in enumerate(self.loose) if mask))

    def size(self, within: int) -> int:
        """The number of ways to orient the pieces that meet these vertices."""
        import cliquepicking

        @cache
        def count(piece: int) -> int:
            vertices = members(piece)
            if any(self.pinned[vertex] & piece for vertex in vertices):
                return sum(math.prod(map(count, rest)) for _, rest in self._rootings(piece))
            number = {vertex: at for at, vertex in enumerate(vertices)}
            arcs = [(number[a], number[b]) for a in vertices for b in members(self.loose[a] & piece)]
            return int(cliquepicking.mec_size(arcs))

        return math.prod(count(piece) for piece in self.pieces if piece & within)

    def __iter__(self) -> Iterator[Dag]:
        parents = list(self.dag)

        def orient(piece: int) -> Iterator[None]:
            for arrows, rest in self._rootings(piece):
                for vertex, mask in arrows.items():
                    parents[vertex] = parents[vertex] & ~piece | mask
                yield from _every_combination([partial(orient, part) for part in rest])

        for _ in _every_combination([partial(orient, piece) for piece in self.pieces]):
            yield tuple(parents)

    def _rootings(self, piece: int) -> Iterator[tuple[dict[int, int], list[int]]]:
        """For each source that the pins allow: the parents that it forces, and the pieces left to orient."""
        edges = {vertex: self.loose[vertex] & piece for vertex in members(piece)}
        for root in edges:
            checkpoint()
            parents, loose = _from_root(edges, root)
            if all(not self.pinned[v] & edges[v] & ~parents[v] & ~loose[v] for v in edges):
                yield parents, components(loose, mask_of(v for v in edges if loose[v]))


def _from_root(edges: dict[int, int], root: int) -> tuple[dict[int, int], dict[int, int]]:
    """Edges lead away from the root layer by layer; inside a layer, they must make no new collider."""
    parents, loose = {root: 0}, {root: 0}
    seen = layer = 1 << root
    while next_layer := union(edges, layer) & ~seen:
        pending = members(next_layer)
        for vertex in pending:
            parents[vertex], loose[vertex] = edges[vertex] & layer, edges[vertex] & next_layer
        while pending:
            tail = pending.pop()
            for head in members(loose[tail]):
                if parents[tail] & ~edges[head]:
                    loose[tail] ^= 1 << head
                    loose[head] ^= 1 << tail
                    parents[head] |= 1 << tail
                    pending.append(head)
        layer = next_layer
        seen |= layer
    return parents, loose


def _every_combination(wheels: Sequence[Callable[[], Iterator[None]]]) -> Iterator[None]:
    """Turn the wheels like an odometer. Unlike itertools.product, this keeps none of their values."""
    turning: list[Iterator[None]] = []
    while True:
        if len(turning) < len(wheels):
            turning.append(wheels[len(turning)]())
            if next(turning[-1], True):  # a wheel with no position at all
                return
            continue
        yield
        while turning:
            if next(turning[-1], True) is None:
                break
            turning.pop()
        else:
            return
