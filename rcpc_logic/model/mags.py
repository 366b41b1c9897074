"""Maximal ancestral graphs (Richardson and Spirtes 2002), without selection.

A MAG has arrows and bidirected edges; no directed cycle; no bidirected edge between a vertex and its ancestor; and
some set separates each pair that is not adjacent. In its masks, two opposite arrows are a bidirected edge.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from rcpc_logic.model.bits import members, union
from rcpc_logic.model.graphs import (
    Pair,
    Triple,
    ancestors,
    bidirected_part,
    closure,
    directed_part,
    has_head,
    pairs_of,
    shortest_path,
    skeleton_of,
    sort_vertices,
    unshielded_triples,
)


def with_hidden_parents(graph: Sequence[int]) -> list[int]:
    """A DAG whose d-separations are the graph's m-separations: each bidirected edge becomes a further vertex."""
    parents = directed_part(graph)
    for x, y in pairs_of(bidirected_part(graph)):
        parents[x] |= 1 << len(parents)
        parents[y] |= 1 << len(parents)
        parents.append(0)
    return parents


def blanket(parents: Sequence[int], spouses: Sequence[int], vertex: int, within: int) -> int:
    """The vertex's district and its parents, which m-separate it from the rest of an ancestral set that it ends."""
    district = closure(spouses, 1 << vertex, within)
    return (district | union(parents, district)) ^ 1 << vertex


def separators_in(graph: Sequence[int]) -> Callable[[Sequence[Pair]], list[int]]:
    """Gives, for pairs that a MAG or a DAG does not join, a set that separates each: a blanket of one of the two."""
    parents, spouses = directed_part(graph), bidirected_part(graph)
    above = ancestors(parents, sort_vertices(parents)[0])

    def separator(x: int, y: int) -> int:
        return blanket(parents, spouses, y if above[y] >> x & 1 else x, above[x] | above[y])

    return lambda pairs: [separator(*pair) for pair in pairs]


def inducing_paths(spouses: Sequence[int], above: Sequence[int]) -> Iterator[list[int]]:
    """A path for each pair that is not adjacent, yet that no set separates, in an ancestral graph.

    Each inner vertex is a collider and an ancestor of an end. All its edges are then bidirected. `above` has each
    vertex's ancestors, itself among them.
    """
    for x, mask in enumerate(spouses):
        for y in members((closure(spouses, 1 << x) & ~mask) >> x + 1 << x + 1) if mask else ():
            if path := shortest_path(spouses, y, x, above[x] | above[y]):
                yield path


def discriminated_triples(graph: Sequence[int]) -> list[Triple]:
    """The shielded triples on which all equivalent MAGs agree, each after those that show it to be one.

    If (q, a, b) is such a collider or an unshielded one, and (q, a, c) such a non-collider, then so is (a, b, c) one or
    the other, where all three are adjacent (Claassen and Bucur 2022).
    """
    neighbours = skeleton_of(graph)
    found: list[Triple] = []
    known = {triple for a, b, c in unshielded_triples(neighbours) for triple in ((a, b, c), (c, b, a))}
    while new := sorted(
        {
            (a, b, c)
            for q, a, b in known
            if has_head(graph, q, a) and has_head(graph, b, a)
            for c in members(neighbours[a] & neighbours[b] & ~graph[a])
            if (q, a, c) in known and (a, b, c) not in known
        }
    ):
        found += new
        known.update(new, (triple[::-1] for triple in new))
    return found
