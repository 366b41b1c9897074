"""Meek's rules. Each says whether the undirected a - b must be a -> b.

They use only triples known to be non-colliders. Treating every unshielded triple that is not a collider as
one, as is right under faithfulness, draws false arrows through ambiguous triples.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping

from rcpc_logic.algorithms.sketch import Sketch
from rcpc_logic.model.bits import mask_of, members, union
from rcpc_logic.model.clock import checkpoint

Rule = Callable[[Sketch, int, int], bool]


def r1(graph: Sketch, a: int, b: int) -> bool:
    """c -> a with (c, a, b) a non-collider: b -> a would make it a collider."""
    return bool(graph.parents[a] & graph.onward.get((b, a), 0))


def r2(graph: Sketch, a: int, b: int) -> bool:
    """a -> c -> b: b -> a would close a cycle."""
    return bool(graph.children[a] & graph.parents[b])


def r3(graph: Sketch, a: int, b: int) -> bool:
    """c -> b <- d with (c, a, d) a non-collider: b -> a would force c -> a <- d."""
    shared = graph.parents[b] & graph.neighbours[a]
    return any(graph.onward.get((c, a), 0) & shared for c in members(shared))


def r4(graph: Sketch, a: int, b: int) -> bool:
    """c -> d -> b with d next to a and (c, a, b) a non-collider: b -> a would force a -> c, and a cycle."""
    return bool(union(graph.parents, graph.parents[b] & graph.neighbours[a]) & graph.onward.get((b, a), 0))


MEEK: dict[str, Rule] = {"R1": r1, "R2": r2, "R3": r3, "R4": r4}


def apply_rules(graph: Sketch, rules: Mapping[str, Rule], vertices: Iterable[int]) -> int:
    """Draw at once all that the rules give on the edges at `vertices`. Returns the vertices touched."""
    arrows = {}
    for a in vertices:
        for b in members(graph.loose[a]):
            for name, rule in rules.items():
                if rule(graph, a, b):
                    arrows[a, b] = name
                    break
    graph.draw(arrows)
    return mask_of(vertex for arrow in arrows for vertex in arrow)


def apply_meek(graph: Sketch) -> None:
    """Apply R1 to R4 until nothing changes. A new arrow matters only at its ends and their neighbours."""
    pending: Iterable[int] = range(len(graph.loose))
    while touched := apply_rules(graph, MEEK, pending):
        checkpoint()
        pending = members(touched | union(graph.neighbours, touched))
