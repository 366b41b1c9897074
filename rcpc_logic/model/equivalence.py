"""Markov equivalence classes: the DAGs with one skeleton and the same unshielded colliders.

The reversible edges of a class fall into connected pieces that are oriented independently, each from a
single source (He, Jia and Yu 2015). `pinned` arrows narrow a class to the members that have them.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import pairwise

from rcpc_logic.model.bits import Masks, mask_of, members, union
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.graphs import Dag, components, skeleton_of


class LooseParents(dict[int, int]):
    """Each vertex's parents by edges that some equivalent DAG turns round (Chickering 1995).

    They are found when asked for, from a few ancestors. Experiments tell the direction of an edge whose ends differ in
    their `regimes` (`stats/experiments.py`).
    """

    def __init__(self, dag: Masks, regimes: Sequence[int]) -> None:
        self.dag, self.regimes = dag, regimes

    def __missing__(self, vertex: int) -> int:
        dag, chain = self.dag, [vertex]
        while chain[-1] not in self:
            parents, regime = dag[chain[-1]], self.regimes[chain[-1]]
            for last in members(parents):
                if not parents & ~dag[last] & ~(1 << last) and self.regimes[last] == regime:
                    chain.append(last)
                    break
            else:
                self[chain[-1]] = 0
        for last, child in pairwise(reversed(chain)):
            compelled = dag[last] ^ self[last]
            self[child] = 0 if compelled & ~dag[child] else dag[child] ^ compelled
        return self[vertex]


def reversible(dag: Dag, regimes: Sequence[int] = ()) -> list[int]:
    """The same edges, as each vertex's neighbours."""
    loose = LooseParents(dag, regimes or [0] * len(dag))
    return skeleton_of([loose[vertex] for vertex in range(len(dag))])


def cpdag(dag: Dag, regimes: Sequence[int] = ()) -> Dag:
    """The class as a graph in which two opposite arrows are an undirected edge."""
    return tuple([parents | loose for parents, loose in zip(dag, reversible(dag, regimes), strict=True)])


class EquivalenceClass:
    def __init__(self, dag: Dag, pinned: Sequence[int]) -> None:
        self.dag, self.pinned = dag, pinned
        self.loose = reversible(dag)
        self.pieces = components(self.loose, mask_of(v for v, mask in enumerate(self.loose) if mask))

    def size(self, within: int) -> int:
        """The number of ways to orient the pieces that meet these vertices."""

        @cache
        def count(piece: int) -> int:
            if any(self.pinned[vertex] & piece for vertex in members(piece)):
                return sum(math.prod(map(count, rest)) for _, rest in self._rootings(piece))
            edges = {vertex: self.loose[vertex] & piece for vertex in members(piece)}
            if sum(map(int.bit_count, edges.values())) == 2 * (len(edges) - 1):  # a tree has one for each source
                return len(edges)
            starts = (
                (_orders(clique, prefixes), _from_roots(edges, clique)[1]) for clique, prefixes in _cliques(edges)
            )
            return sum(orders * math.prod(map(count, _pieces(loose))) for orders, loose in starts)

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
            parents, loose = _from_roots(edges, 1 << root)
            if all(not self.pinned[v] & edges[v] & ~parents[v] & ~loose[v] for v in edges):
                yield parents, _pieces(loose)


def _pieces(loose: dict[int, int]) -> list[int]:
    return components(loose, mask_of(vertex for vertex, mask in loose.items() if mask))


def _cliques(edges: dict[int, int]) -> Iterator[tuple[int, list[int]]]:
    """Each maximal clique of a chordal graph, with the separators inside it on the way to the root of a clique tree.

    Every orientation starts with an order of exactly one of these cliques that starts with none of its separators
    (Wienöbst, Bannach and Liśkiewicz 2021). The tree comes from a maximum cardinality search.
    """
    seen, cliques = 0, [0]
    separators: list[list[int]] = [[]]
    home: dict[int, int] = {}
    waiting = dict.fromkeys(edges, 0)
    while waiting:
        checkpoint()
        del waiting[vertex := max(waiting, key=waiting.__getitem__)]
        if (earlier := edges[vertex] & seen) != cliques[-1]:
            parent = max(home[other] for other in members(earlier))
            cliques.append(earlier)
            separators.append([earlier, *(inner for inner in separators[parent] if inner & earlier == inner)])
        cliques[-1] |= 1 << vertex
        home[vertex] = len(cliques) - 1
        seen |= 1 << vertex
        for other in members(edges[vertex] & ~seen):
            waiting[other] += 1
    for clique, inside in zip(cliques, separators, strict=True):
        yield clique, sorted({separator.bit_count() for separator in inside})


def _orders(clique: int, prefixes: Sequence[int]) -> int:
    """The orders of a clique that start with none of some nested sets, of these increasing sizes."""
    counts: dict[int, int] = {}
    for size in (*prefixes, clique.bit_count()):
        counts[size] = math.factorial(size) - sum(math.factorial(size - k) * count for k, count in counts.items())
    return counts[clique.bit_count()]


def _from_roots(edges: dict[int, int], roots: int) -> tuple[dict[int, int], dict[int, int]]:
    """Edges lead away from a clique of roots layer by layer; inside a layer, they must make no new collider."""
    parents, loose = dict.fromkeys(members(roots), 0), dict.fromkeys(members(roots), 0)
    seen = layer = roots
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
