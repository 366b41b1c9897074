"""Other libraries' results, as they are."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from rcpc_logic.formats.graphs.edges import MarkedEdge, pattern_of
from rcpc_logic.formats.graphs.matrix import from_cells
from rcpc_logic.model.errors import InputError
from rcpc_logic.model.pattern import Pattern


def as_pattern(graph: Any, variables: Sequence[str]) -> Pattern:
    """A Pattern from its dict, a networkx graph, a pgmpy graph or estimator, or a causal-learn result."""
    if isinstance(graph, Pattern):
        return graph
    if isinstance(graph, Mapping):
        return as_pattern(graph["G"], variables) if "G" in graph else Pattern.from_dict(dict(graph))
    for holder in ("pattern_", "causal_graph_", "G"):
        if hasattr(graph, holder):
            return as_pattern(getattr(graph, holder), variables)
    if hasattr(graph, "get_node_names"):
        names = list(map(str, graph.get_node_names()))
        # Unless it was told the names, causal-learn calls the columns X1, X2 and so on.
        by_position = set(names) != set(variables) and names == [f"X{at + 1}" for at in range(len(variables))]
        return from_cells(graph.graph.tolist(), "causal-learn", variables if by_position else names)
    if hasattr(graph, "is_directed") and hasattr(graph, "edges"):
        return _from_networkx(graph, variables)
    raise InputError(
        f"found a {type(graph).__name__}, expected a Pattern, its dict, or a networkx, pgmpy or causal-learn graph. "
        "A bare matrix does not say which way its arrows point"
    )


def _from_networkx(graph: Any, variables: Sequence[str]) -> Pattern:
    """Two opposite arcs are an undirected edge. A graph built from its edges may lack the isolated variables."""
    edges: list[MarkedEdge] = []
    for a, b, kind in graph.edges(data="kind"):
        if kind == "bidirected":
            edges.append((str(a), "head", "head", str(b)))
        else:
            edges.append((str(a), "tail", "tail" if graph.has_edge(b, a) else "head", str(b)))
    names = list(map(str, graph.nodes))
    return pattern_of(variables if set(names) <= set(variables) else names, edges)
