"""Other libraries' results, as they are. Each is known by its attributes, so that none has to be imported."""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from rcpc_logic.formats.graphs import pattern_json
from rcpc_logic.formats.graphs.diagram import (
    MARK_OF_SIGN,
    Diagram,
    Mark,
    MarkedEdge,
    Marks,
    causal_learn_names,
    declared_marks,
    opposite_arcs,
    with_isolated,
)
from rcpc_logic.formats.graphs.matrix import edges_of
from rcpc_logic.model.errors import InputError, shown
from rcpc_logic.model.facts import Fact
from rcpc_logic.model.pattern import ADJACENT_KEYS, Pattern

Offer = tuple[Iterable[object], Iterable[object]]
"""A pair of variables, and a set that is said to separate them."""

_HOLDERS = ("pattern_", "causal_graph_", "G", "structure")  # in our estimator, pgmpy, causal-learn and andrey
_ANDREY_MARKS: Mapping[int, Mark] = {1: "tail", 2: "head", 3: "circle"}
_ANDREY_LATENT = 1
_DRAWING_ATTRIBUTES = ("dir", "arrowhead", "arrowtail")
_OFFERS_PER_ITEM = 10  # for each variable and edge: every pair up to about 40 variables, and linear beyond


def as_pattern(graph: Any, variables: Sequence[str]) -> Pattern:
    """A Pattern from its dict, a networkx graph, or a result of pgmpy, causal-learn, pywhy-graphs or andrey."""
    if isinstance(graph, Pattern):
        return graph
    if isinstance(graph, Mapping):
        return as_pattern(graph["G"], variables) if "G" in graph else pattern_json.from_dict(dict(graph))
    if isinstance(graph, tuple) and graph and hasattr(graph[0], "get_node_names"):  # from fci, with a list of edges
        return as_pattern(graph[0], variables)
    for holder in _HOLDERS:
        if hasattr(graph, holder):
            return _with_separating_sets(as_pattern(getattr(graph, holder), variables), graph)
    if hasattr(graph, "get_node_names"):
        return _from_causal_learn(graph, variables).pattern()
    if hasattr(graph, "to_edges") and hasattr(graph, "kind"):
        return _from_andrey(graph, variables).pattern()
    if hasattr(graph, "get_graphs") and hasattr(graph, "directed_edge_name"):
        return _from_pywhy(graph, variables).pattern()
    if hasattr(graph, "is_multigraph"):
        return _from_networkx(graph, variables).pattern()
    raise InputError(
        f"found a {type(graph).__name__}, expected a Pattern, its dict, or a graph of networkx, pgmpy, causal-learn, "
        "pywhy-graphs or andrey. A bare matrix does not say which way its arrows point"
    )


def _from_causal_learn(graph: Any, variables: Sequence[str]) -> Diagram:
    # Its Dag gives each node's method in place of the name.
    names = causal_learn_names([str(name() if callable(name) else name) for name in graph.get_node_names()], variables)
    nodes = getattr(graph, "nodes", ())
    return Diagram(
        names,
        edges_of(np.asarray(graph.graph), "causal-learn", names),
        hidden=[names[at] for at, node in enumerate(nodes) if str(node.get_node_type()) == "LATENT"],
        hidden_causes=bool(getattr(graph, "pag", False)),
    )


def _from_andrey(graph: Any, variables: Sequence[str]) -> Diagram:
    """Without labels, its nodes are the columns by position."""
    names = graph.labels or (variables if graph.n_nodes == len(variables) else list(map(str, range(graph.n_nodes))))
    types = () if graph.node_types is None else graph.node_types
    return Diagram(
        names,
        [(names[a], _ANDREY_MARKS[at_a], _ANDREY_MARKS[at_b], names[b]) for a, b, at_a, at_b in graph.to_edges()],
        hidden=[names[at] for at, node_type in enumerate(types) if node_type == _ANDREY_LATENT],
        hidden_causes=graph.kind == "pag",
    )


def _from_pywhy(graph: Any, variables: Sequence[str]) -> Diagram:
    """It keeps a networkx graph for each type of edge. An arc in the directed or the circle one marks its far end."""
    layers, is_pag = dict(graph.get_graphs()), hasattr(graph, "circle_edge_name")

    def arcs(kind: str) -> list[tuple[str, str]]:
        layer = layers.pop(getattr(graph, f"{kind}_edge_name", None), None)
        return [] if layer is None else [(str(a), str(b)) for a, b in layer.edges]

    heads, circles = arcs("directed"), arcs("circle")
    at_end: dict[tuple[str, str], Mark] = {**dict.fromkeys(heads, "head"), **dict.fromkeys(circles, "circle")}
    edges: list[MarkedEdge] = [
        *((a, "circle" if at_end.get((b, a)) == "circle" else "tail", "head", b) for a, b in heads),
        *((a, at_end.get((b, a), "tail"), "circle", b) for a, b in circles),
        *((a, "tail", "tail", b) for a, b in arcs("undirected")),
        *((a, "head", "head", b) for a, b in arcs("bidirected")),
    ]
    for kind in layers:
        raise InputError(f"the graph has edges of the type {shown(kind)}, which is not understood here")
    names = with_isolated(list(map(str, graph.nodes)), variables)
    return Diagram(names, edges, hidden_causes=is_pag, confounded=not is_pag)


def _from_networkx(graph: Any, variables: Sequence[str]) -> Diagram:
    library = type(graph).__module__.partition(".")[0]
    if hasattr(graph, "edge_types") or (graph.is_multigraph() and library != "networkx"):
        raise InputError(
            f"the marks of {library}'s {type(graph).__name__} are not understood here (an ADMG, for one, is not a "
            "MAG). Give a DAG, CPDAG, MAG or PAG, or a Pattern"
        )
    name = {node: str(node) for node in graph.nodes}
    coloured = all(colour in ("g", "b", "r") for *_, colour in graph.edges(data="color", default=""))
    if coloured and list(name) == list(range(len(variables))) and set(name.values()) != set(variables):
        name = dict(enumerate(variables))  # causal-learn's `nx_graph` has the columns by position
    edges: list[MarkedEdge] = [
        (name[a], *_networkx_marks(graph, a, b, attributes), name[b]) for a, b, attributes in graph.edges(data=True)
    ]
    unobserved = (node for node, observed in graph.nodes(data="observed") if observed == "no")
    return Diagram(
        with_isolated(list(name.values()), variables),
        edges,
        hidden=sorted(map(str, {*getattr(graph, "latents", ()), *unobserved})),
        hidden_causes=hasattr(graph, "valid_marks") or bool(graph.graph.get("hidden_causes")),
    )


def _networkx_marks(graph: Any, a: object, b: object, attributes: Mapping[str, Any]) -> Marks:
    """pgmpy's MAGs and PAGs have `marks`, and andrey's `endpoints`. Else two opposite arcs are an undirected edge."""
    try:
        if "marks" in attributes:
            return MARK_OF_SIGN[attributes["marks"][a]], MARK_OF_SIGN[attributes["marks"][b]]
        if "endpoints" in attributes:
            return _ANDREY_MARKS[attributes["endpoints"][0]], _ANDREY_MARKS[attributes["endpoints"][1]]
    except (LookupError, TypeError):
        raise InputError(f"an edge has the marks {shown(attributes)}, which are not understood here") from None
    if declared := declared_marks(attributes):
        return declared
    if any(key in attributes for key in _DRAWING_ATTRIBUTES):
        raise InputError(f"an edge has Graphviz's marks {shown(attributes)}; give the DOT file itself to read_graph")
    return opposite_arcs(attributes) if graph.has_edge(b, a) else ("tail", "head")


def _with_separating_sets(pattern: Pattern, result: Any) -> Pattern:
    """Offers to put to the oracle, not facts: causal-learn stores the union of the sets that it found.

    There is one for each gap. A wide graph keeps the largest sets, which a search would be the last to try.
    """
    if pattern.separating_sets:
        return pattern
    adjacent = {frozenset(pair) for key in ADJACENT_KEYS for pair in getattr(pattern, key)}
    known = set(pattern.variables)
    facts = set()
    for ends, separating in _offers(result, pattern.variables):
        pair, given = frozenset(map(str, ends)), set(map(str, separating))
        if given and pair not in adjacent and pair.isdisjoint(given) and pair | given <= known:
            facts.add(Fact(min(pair), max(pair), tuple(sorted(given)), independent=True))
    room = _OFFERS_PER_ITEM * (len(known) + len(adjacent))
    kept = heapq.nsmallest(room, facts, key=lambda fact: (-len(fact.given), fact))
    return replace(pattern, separating_sets=tuple(sorted(kept)))


def _offers(result: Any, names: Sequence[str]) -> Iterator[Offer]:
    yield from getattr(result, "separating_sets_", {}).items()
    for a, row in enumerate(getattr(result, "sepset", ())):
        for b in range(a):
            for separating in filter(len, row[b] or ()):
                yield (names[a], names[b]), [names[at] for at in separating]
