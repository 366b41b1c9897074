"""Why a set is not valid in a graph, as a path that a person can follow."""

from __future__ import annotations

from rcpc_logic.effects.results import Flaw
from rcpc_logic.effects.sets import on_causal_paths
from rcpc_logic.model.adjustment import AdjustmentSet, Walk
from rcpc_logic.model.bits import first
from rcpc_logic.model.graphs import Dag, closure, nearest, shortest_path
from rcpc_logic.model.names import Names


def flaw_in(graph: Dag, adjustment: AdjustmentSet, names: Names) -> Flaw:
    graphs, cause, outcome, given = adjustment
    edges = graphs.sides(graph)
    causal = on_causal_paths(edges, cause, outcome)
    if forbidden := closure(edges.children, causal) & given:
        member = first(nearest(edges.children, cause, forbidden))
        source = first(nearest(edges.parents, member, causal))
        path = shortest_path(edges.parents, cause, source) + shortest_path(edges.parents, source, member)[1:]
        return Flaw("mediator" if source == member else "descendant", names.at(path))
    steps = adjustment.flaw(graph)
    assert steps is not None
    path = [cause]
    for (vertex, _), _ in steps:  # a walk turns back at a descendant of a collider, and the path leaves that detour out
        path = [*path[: path.index(vertex)], vertex] if vertex in path else [*path, vertex]
    return Flaw("invisible" if steps[0][0][1] == Walk.SPOILT else "open", names.at(path))
