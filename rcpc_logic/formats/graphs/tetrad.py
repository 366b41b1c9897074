"""Tetrad's graph text, which causal-learn prints too."""

from __future__ import annotations

import re

from rcpc_logic.formats.graphs.edges import Mark, MarkedEdge, marked_edges, pattern_of, refuse_names
from rcpc_logic.model.errors import InputError, shown
from rcpc_logic.model.pattern import Pattern

_MARKS: dict[str, Mark] = {"-": "tail", "<": "head", ">": "head", "o": "circle"}
_EDGE = re.compile(r"(?:\d+\.\s+)?(\S+)\s+([-<o])-([->o])\s+(\S+)(\s.*)?")
_TRIPLE = re.compile(r"<\s*([^\s,]+),\s*([^\s,]+),\s*([^\s,]+)\s*>")
_SECTIONS = {
    "graph nodes:": "nodes",
    "graph edges:": "edges",
    "ambiguous triples": "ambiguous",
    "underline triples": "noncolliders",
    "dotted underline": "other",
    "graph attributes": "other",
    "graph node attributes": "other",
}
_AMBIGUOUS = (
    "Ambiguous triples (i.e. list of triples for which there is ambiguous data about whether they are "
    "colliders or not):"
)


def parse(text: str) -> Pattern:
    variables: list[str] = []
    edges: list[MarkedEdge] = []
    triples: dict[str, list[tuple[str, ...]]] = {"ambiguous": [], "noncolliders": []}
    section, seen = "other", set()
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        heading = next((start for start in _SECTIONS if line.lower().startswith(start)), None)
        if heading:
            seen.add(section := _SECTIONS[heading])
            line = line[len(heading) :].strip() if section == "nodes" else ""
        if not line or line.startswith("about whether they are colliders") or section == "other":
            continue
        if section == "nodes":
            variables += re.findall(r"[^\s;,]+", line)
        elif section == "edges" and (edge := _EDGE.fullmatch(line)):
            edges.append((edge[1], _MARKS[edge[2]], _MARKS[edge[3]], edge[4]))
        elif section in triples and (triple := _TRIPLE.fullmatch(line)):
            triples[section].append(triple.groups())
        elif line.endswith(":"):
            section = "other"
        else:
            expected = "an edge such as '1. A --> B'" if section == "edges" else "a triple such as '<A, B, C>'"
            raise InputError(f"line {number}: found {shown(line)}, expected {expected}")
    if not seen >= {"nodes", "edges"}:
        raise InputError("expected the headings 'Graph Nodes:' and 'Graph Edges:'")
    return pattern_of(variables, edges, **triples)


def write(pattern: Pattern) -> str:
    unfit = [name for name in pattern.variables if re.search(r"[\s;,]", name) or not name.isprintable()]
    refuse_names(unfit, "Tetrad's format", "it has no quoting for a space, ';' or ','")
    lines = ["Graph Nodes:", ";".join(pattern.variables), "", "Graph Edges:"]
    for number, (a, at_a, at_b, b) in enumerate(marked_edges(pattern, "Tetrad's format"), 1):
        lines.append(f"{number}. {a} {'<' if at_a == 'head' else '-'}-{'>' if at_b == 'head' else '-'} {b}")
    for heading, triples in ((_AMBIGUOUS, pattern.ambiguous), ("Underline triples:", pattern.noncolliders)):
        if triples:
            lines += ["", heading, *(f"<{', '.join(triple)}>" for triple in triples)]
    return "\n".join(lines) + "\n"
