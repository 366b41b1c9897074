"""Meek's rules. Each says whether the undirected a - b must be a -> b.

They use only triples known to be non-colliders. Treating every unshielded triple that is not a collider as
one, as is right under faithfulness, draws false arrows through ambiguous triples.
"""

from __future__ import annotations

from rcpc_logic.algorithms.graph import PartlyDirected
from rcpc_logic.algorithms.phases import Rule, local_closure
from rcpc_logic.model.bits import members, union


def r1(graph: PartlyDirected, a: int, b: int) -> bool:
    """c -> a with (c, a, b) a non-collider: b -> a would make it a collider."""
    return bool(graph.parents[a] & graph.noncollider_ends.get((b, a), 0))


def r2(graph: PartlyDirected, a: int, b: int) -> bool:
    """a -> c -> b: b -> a would close a cycle."""
    return bool(graph.children[a] & graph.parents[b])


def r3(graph: PartlyDirected, a: int, b: int) -> bool:
    """c -> b <- d with (c, a, d) a non-collider: b -> a would force c -> a <- d."""
    shared = graph.parents[b] & graph.neighbours[a]
    return any(graph.noncollider_ends.get((c, a), 0) & shared for c in members(shared))


def r4(graph: PartlyDirected, a: int, b: int) -> bool:
    """c -> d -> b with d next to a and (c, a, b) a non-collider: b -> a would force a -> c, and a cycle."""
    grandparents = union(graph.parents, graph.parents[b] & graph.neighbours[a])
    return bool(grandparents & graph.noncollider_ends.get((b, a), 0))


MEEK: dict[str, Rule] = {"R1": r1, "R2": r2, "R3": r3, "R4": r4}
meek_rules = local_closure(MEEK)
