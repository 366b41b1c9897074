"""Tetrad's graph text, which causal-learn prints too."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from rcpc_logic.formats.graphs.diagram import MARK_OF_SIGN, Diagram, MarkedEdge, marked_edges, refuse_names, sign
from rcpc_logic.model.errors import InputError, located, not_among, shown
from rcpc_logic.model.pattern import Pattern

_NO_EDGE = "..."  # a pair that only some bootstrap runs joined
_SIGN = re.compile(r"\s([-<o]-[->o]|\.\.\.)\s")
_NUMBERING = re.compile(r"\A\d+\.\s+")
_EDGE_START = re.compile(rf"(\d+\. .*?|\S+){_SIGN.pattern}")
_TRIPLE = re.compile(r"<([^,]+),([^,]+),([^,]+)>")
_HEADINGS = {
    "graph nodes:": "nodes",
    "graph edges:": "edges",
    "ambiguous triples": "ambiguous",
    "underline triples": "noncolliders",
    "dotted underline": "dotted",
    "graph attributes": "remarks",
    "graph node attributes": "remarks",
}
_REST_OF_OLD_HEADING = "about whether they are colliders"
_AMBIGUOUS = (
    "Ambiguous triples (i.e. list of triples for which there is ambiguous data about whether they are "
    "colliders or not):"
)


def parse(text: str) -> Diagram:
    sections = _sections(text)
    if "nodes" not in sections or "edges" not in sections:
        raise InputError("expected the headings 'Graph Nodes:' and 'Graph Edges:'")
    for number, _ in sections.get("dotted", ()):
        raise InputError(f"line {number}: a dotted underline speaks of cycles, and these checks assume none")
    nodes = [node for _, line in sections["nodes"] for node in _nodes(line)]
    variables = [node[1:-1] if _brackets(node) else node for node in nodes]
    known = dict.fromkeys(variables)
    most_words = max((name.count(" ") + 1 for name in variables), default=1)
    edges: list[MarkedEdge] = []
    for number, line in sections["edges"]:
        with located(f"line {number}"):
            edges += _edge(line, known, most_words)
    return Diagram(
        variables,
        edges,
        hidden=[node[1:-1] for node in nodes if _brackets(node) == "()"],
        selected=[node[1:-1] for node in nodes if _brackets(node) == "[]"],
        triples={key: [_triple(*line) for line in sections.get(key, ())] for key in ("ambiguous", "noncolliders")},
    )


def _sections(text: str) -> dict[str, list[tuple[int, str]]]:
    """The lines under each heading, with their numbers."""
    sections: dict[str, list[tuple[int, str]]] = {"remarks": []}
    section = "remarks"
    for number, line in enumerate((" ".join(line.split()) for line in text.split("\n")), 1):
        if heading := next((heading for heading in _HEADINGS if line.lower().startswith(heading)), None):
            section = _HEADINGS[heading]
            if section in sections and section != "remarks":
                raise InputError(f"line {number}: found {shown(line)} a second time, expected one graph")
            sections.setdefault(section, [])
            line = line[len(heading) :].strip() if section in ("nodes", "edges") else ""
        if not line or line.startswith(_REST_OF_OLD_HEADING):
            continue
        if section != "nodes" and line.endswith(":") and not _SIGN.search(line):
            section = "remarks"
        if section == "remarks" and "nodes" in sections and (_EDGE_START.match(line) or _TRIPLE.fullmatch(line)):
            raise InputError(f"line {number}: found {shown(line)} outside the sections for edges and triples")
        sections[section].append((number, line))
    return sections


def _nodes(line: str) -> list[str]:
    """Early versions put only spaces between the names."""
    nodes = re.split("[;,]", line) if ";" in line or "," in line else line.split()
    return [node.strip() for node in nodes if node.strip()]


def _brackets(node: str) -> str | None:
    """Round ones mark a hidden variable, and square ones a selection variable."""
    ends = node[0] + node[-1]
    return ends if ends in ("()", "[]") else None


def _edge(line: str, variables: Collection[str], most_words: int) -> Iterator[MarkedEdge]:
    """Notes may follow the edge: words such as `dd`, then a bootstrap's shares in brackets."""
    parts = _SIGN.split(_NUMBERING.sub("", line), maxsplit=1)
    if len(parts) == 1 or _SIGN.search(parts[-1].partition("[")[0]):
        raise InputError(f"found {shown(line)}, expected one edge, such as '1. A --> B'")
    first, marks, rest = map(str.strip, parts)
    # causal-learn prints a name with spaces as it is, so the second name is the longest that the rest begins with.
    words = rest.split(maxsplit=most_words)[:most_words]
    beginnings = (" ".join(words[:length]) for length in range(len(words), 0, -1))
    second = next((name for name in beginnings if name in variables), words[0])
    for name in (first, second):
        if name not in variables:
            raise not_among("variable", name, variables)
    if marks != _NO_EDGE:
        yield first, MARK_OF_SIGN[marks[0]], MARK_OF_SIGN[marks[-1]], second


def _triple(number: int, line: str) -> tuple[str, ...]:
    if not (triple := _TRIPLE.fullmatch(line)):
        raise InputError(f"line {number}: found {shown(line)}, expected a triple such as '<A, B, C>'")
    return tuple(map(str.strip, triple.groups()))


def write(pattern: Pattern) -> str:
    unfit = (name for name in pattern.variables if re.search(r"[\s;,]", name) or not name.isprintable())
    refuse_names(unfit, "Tetrad's format", "it has no quoting for a space, ';' or ','")
    refuse_names(filter(_brackets, pattern.variables), "Tetrad's format", "brackets mean hidden or selected")
    lines = ["Graph Nodes:", ";".join(pattern.variables), "", "Graph Edges:"]
    for number, (a, at_a, at_b, b) in enumerate(marked_edges(pattern, "Tetrad's format"), 1):
        lines.append(f"{number}. {a} {sign(at_a, at_b)} {b}")
    for heading, triples in ((_AMBIGUOUS, pattern.ambiguous), ("Underline triples:", pattern.noncolliders)):
        if triples:
            lines += ["", heading, *(f"<{', '.join(triple)}>" for triple in triples)]
    return "\n".join(lines) + "\n"
