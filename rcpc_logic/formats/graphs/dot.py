"""Graphviz's DOT. An edge has the marks that Graphviz draws on it."""

from __future__ import annotations

import html
import re
from collections.abc import Sequence

from rcpc_logic.formats.graphs.diagram import (
    Diagram,
    Mark,
    MarkedEdge,
    Marks,
    causal_learn_names,
    declared_marks,
    marked_edges,
    opposite_arcs,
    refuse_names,
    with_isolated,
)
from rcpc_logic.formats.graphs.dot_syntax import Attributes, DotGraph, parse_dot
from rcpc_logic.model.errors import InputError, not_among, shown
from rcpc_logic.model.names import Names, joined
from rcpc_logic.model.pattern import Pattern

_DRAWN_ENDS = {"forward": ("arrowhead",), "back": ("arrowtail",), "both": ("arrowtail", "arrowhead"), "none": ()}
_SHAPES: dict[Mark, re.Pattern[str]] = {
    "tail": re.compile("(none)+"),
    "circle": re.compile("(none)*o?dot(none)*"),
    "head": re.compile("(o?[lr]?(normal|vee|inv|tee|box|crow|e?diamond|i?curve|empty|(half)?open|none)){1,4}"),
}
_MARKING_ATTRIBUTES = ("dir", "arrowhead", "arrowtail", "kind", "marks", "endpoints", "edge_type", "type")
_INVISIBLE_STYLE = re.compile(r"(^|[,)])\s*invis(ible)?\s*($|[,(])")
_INVISIBLE_COLOUR = re.compile("transparent|invis|none|#[0-9a-f]{6}00", re.IGNORECASE)
_WRITTEN: dict[Marks, str] = {
    ("tail", "head"): "",
    ("tail", "tail"): " [dir=none]",
    ("head", "head"): " [dir=both]",
    ("circle", "head"): " [dir=both, arrowtail=odot]",
    ("circle", "circle"): " [dir=both, arrowtail=odot, arrowhead=odot]",
}


def parse(text: str, variables: Sequence[str] | None) -> Diagram:
    graph = parse_dot(text)
    edges: list[MarkedEdge] = []
    drawn = [
        (tail, head, attributes)
        for tail, head, attributes in graph.edges
        if not _is_invisible(attributes) and not _INVISIBLE_COLOUR.fullmatch(attributes.get("color", ""))
    ]
    plain = {(tail, head) for tail, head, attributes in drawn if not any(map(attributes.get, _MARKING_ATTRIBUTES))}
    for tail, head, attributes in drawn:
        two_way = graph.directed and tail != head and (tail, head) in plain and (head, tail) in plain
        try:
            edges.append((tail, *(opposite_arcs(attributes) if two_way else _marks(attributes, graph.directed)), head))
        except InputError as error:
            raise InputError(f"the edge from {joined((tail, head), ' to ')}: {error}") from None
    joined_nodes = {node for tail, _, _, head in edges for node in (tail, head)}
    nodes = [node for node, attributes in graph.nodes.items() if node in joined_nodes or not _is_invisible(attributes)]
    names = _names(graph, nodes, variables)
    name_of = dict(zip(nodes, names, strict=True))
    return Diagram(
        names if graph.has_node_statements else with_isolated(names, variables),  # Tetrad writes only edges
        [(name_of[tail], at_tail, at_head, name_of[head]) for tail, at_tail, at_head, head in edges],
        hidden=[name_of[node] for node in nodes if _is_hidden(graph, node)],
        hidden_causes=graph.attributes.get("hidden_causes", "").lower() in ("true", "yes", "1"),
    )


def _names(graph: DotGraph, nodes: Sequence[str], variables: Sequence[str] | None) -> Sequence[str]:
    """Where the nodes are numbered, their labels are their names. Elsewhere a label is only a caption."""
    if not nodes or not all(node.isdigit() for node in nodes):
        return nodes
    labels = [_label(graph.nodes[node], node) for node in nodes]
    Names(labels)  # two nodes with one label must not be merged
    return causal_learn_names(labels, variables) if _is_from_causal_learn(graph) else labels


def _label(attributes: Attributes, node: str) -> str:
    escapes = {"\\N": node, "\\\\": "\\"}
    return html.unescape(re.sub(r"\\[N\\]", lambda escape: escapes[escape[0]], attributes.get("label") or node))


def _is_from_causal_learn(graph: DotGraph) -> bool:
    return graph.attributes.get("fontsize") == "18" and "dpi" in graph.attributes


def _is_hidden(graph: DotGraph, node: str) -> bool:
    """As DoWhy and causal-learn say it."""
    attributes = graph.nodes[node]
    square = node.isdigit() and attributes.get("shape") == "square"
    return attributes.get("observed") == "no" or (square and _is_from_causal_learn(graph))


def _is_invisible(attributes: Attributes) -> bool:
    return _INVISIBLE_STYLE.search(attributes.get("style", "")) is not None


def _marks(edge: Attributes, directed: bool) -> Marks:
    """An empty attribute is one that is not set."""
    direction = edge.get("dir") or ("forward" if directed else "none")
    if direction not in _DRAWN_ENDS:
        raise not_among("dir", direction, _DRAWN_ENDS)
    if not edge.get("dir") and edge.get("arrowhead") and (edge.get("arrowtail") or "none") != "none":
        raise InputError(
            "it names both its marks, as early versions of Tetrad did, but without dir Graphviz draws no arrowtail. "
            "Add dir=both if the arrowtail is meant, and remove it if not"
        )
    at_tail, at_head = (
        _mark(edge.get(end) or "normal") if end in _DRAWN_ENDS[direction] else "tail"
        for end in ("arrowtail", "arrowhead")
    )
    declared = declared_marks(edge)
    if declared and (at_tail, at_head) not in (declared, ("tail", "head")):
        raise InputError(f"it has kind={edge['kind']}, but is drawn with other marks")
    return declared or (at_tail, at_head)


def _mark(shape: str) -> Mark:
    for mark, shapes in _SHAPES.items():
        if shapes.fullmatch(shape):
            return mark
    raise InputError(f"found the arrow shape {shown(shape)}, expected none, odot, or an arrowhead such as normal")


def write(pattern: Pattern) -> str:
    unfit = (name for name in pattern.variables if "\\" in name or not name.isprintable())
    refuse_names(unfit, "DOT", "Graphviz reads a backslash or a control character as an instruction")
    quoted = {name: '"' + name.replace('"', '\\"') + '"' for name in pattern.variables}
    lines = ["hidden_causes=true"] if pattern.hidden_causes else []
    # Graphviz would draw an entity such as &lt; in a name as the character.
    lines += [f"{node} [label={node.replace('&', '&amp;')}]" if "&" in node else node for node in quoted.values()]
    lines += [f"{quoted[a]} -> {quoted[b]}{_WRITTEN[at_a, at_b]}" for a, at_a, at_b, b in marked_edges(pattern, "DOT")]
    return "digraph {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"
