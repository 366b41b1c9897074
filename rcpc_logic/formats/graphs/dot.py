"""Graphviz's DOT, read by pydot."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator, Mapping
from typing import Any

from rcpc_logic.formats.graphs.edges import Mark, MarkedEdge, marked_edges, pattern_of, refuse_names
from rcpc_logic.model.errors import InputError
from rcpc_logic.model.pattern import Pattern

_DEFAULTS = ("graph", "node", "edge")


def parse(text: str) -> Pattern:
    from pydot import dot_parser
    from pyparsing import ParseBaseException

    try:
        graphs = dot_parser.GraphParser.parser.parse_string(text, parse_all=True)
    except ParseBaseException as error:
        raise InputError(f"line {error.lineno}: not valid DOT; {error.msg}") from None
    except RecursionError:
        raise InputError("the subgraphs are nested too deeply") from None
    if len(graphs) != 1:
        raise InputError(f"found {len(graphs)} graphs, expected one")
    labels: dict[str, str] = {}
    direction = "forward" if graphs[0].get_type() == "digraph" else "none"
    edges = list(_edges(graphs[0].obj_dict, {"dir": direction}, labels))
    # causal-learn numbers the nodes and puts their names in the labels; elsewhere a label is only a caption.
    names = labels if all(node.isdigit() for node in labels) else {node: node for node in labels}
    return pattern_of(names.values(), ((names[a], at_a, at_b, names[b]) for a, at_a, at_b, b in edges))


def _edges(graph: Mapping[str, Any], defaults: dict[str, str], labels: dict[str, str]) -> Iterator[MarkedEdge]:
    """The edges of a graph and its subgraphs. Each node met is put in `labels`."""
    statements = [entry for key in ("nodes", "edges", "subgraphs") for group in graph[key].values() for entry in group]
    for entry in sorted(statements, key=lambda entry: entry["sequence"]):
        attributes = {key: _unquoted(str(value)) for key, value in entry["attributes"].items()}
        if entry["type"] == "edge":
            ends = []
            for point in entry["points"]:
                inside: dict[str, str] = {_node(point): _node(point)} if isinstance(point, str) else {}
                yield from () if isinstance(point, str) else _edges(point, defaults, inside)
                labels.update({node: labels.get(node, label) for node, label in inside.items()})
                ends.append(inside)
            if (edge := defaults | attributes).get("style") != "invis":
                yield from ((a, *_marks(edge), b) for a in ends[0] for b in ends[1])
        elif entry["type"] != "node":
            yield from _edges(entry, defaults, labels)
        elif entry["name"] == "edge":
            defaults = defaults | attributes
        elif entry["name"] not in _DEFAULTS:
            node = _node(entry["name"])
            label = attributes.get("label", labels.get(node, node))
            labels[node] = node if label == "\\N" else html.unescape(label.replace("\\\\", "\\"))


def _marks(edge: Mapping[str, str]) -> tuple[Mark, Mark]:
    """The marks that Graphviz would draw. Tetrad writes an `arrowtail` without `dir`, and means it."""

    def mark(key: str, drawn: bool) -> Mark:
        shape = edge.get(key, "normal") if drawn else "none"
        return "tail" if shape == "none" else "circle" if "dot" in shape else "head"

    direction = edge["dir"]
    tail_drawn = direction in ("back", "both") or (direction == "forward" and "arrowtail" in edge)
    return mark("arrowtail", tail_drawn), mark("arrowhead", direction in ("forward", "both"))


def _node(identifier: str) -> str:
    """Without its port."""
    quoted = re.match(r'"(?:[^"\\]|\\.)*"', identifier, re.DOTALL)
    return _unquoted(quoted[0]) if quoted else identifier.partition(":")[0]


def _unquoted(text: str) -> str:
    return text[1:-1].replace('\\"', '"') if len(text) > 1 and text[0] == text[-1] == '"' else text


def write(pattern: Pattern) -> str:
    unfit = [name for name in pattern.variables if "\\" in name or not name.isprintable()]
    refuse_names(unfit, "DOT", "Graphviz reads a backslash or a control character as an instruction")
    quoted = {name: '"' + name.replace('"', '\\"') + '"' for name in pattern.variables}
    styles = {("tail", "head"): "", ("tail", "tail"): " [dir=none]", ("head", "head"): " [dir=both]"}
    # Graphviz would draw an entity such as &lt; in a name as the character.
    nodes = [text + f" [label={text.replace('&', '&amp;')}]" * ("&" in text) for text in quoted.values()]
    edges = [f"{quoted[a]} -> {quoted[b]}{styles[at_a, at_b]}" for a, at_a, at_b, b in marked_edges(pattern, "DOT")]
    return "digraph {\n" + "".join(f"  {line};\n" for line in nodes + edges) + "}\n"
