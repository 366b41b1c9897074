"""A pattern's own dict, and its JSON."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from rcpc_logic.formats.graphs.diagram import MARKS_OF, Diagram, marked_edges, not_a_dag
from rcpc_logic.model.pattern import Pattern


def from_dict(source: Mapping[str, Any]) -> Pattern:
    pattern = Pattern.from_dict(source)
    if pattern.hidden_causes:
        # Pattern has made circles of A - B, and A <-> B of two opposite arrows. As written, a PAG can have neither.
        edges = [(str(a), *marks, str(b)) for group, marks in MARKS_OF.items() for a, b in source.get(group, ())]
        Diagram(pattern.variables, edges, hidden_causes=True).pattern()
    return pattern


def as_diagram(pattern: Pattern) -> Diagram:
    if pattern.possible:
        raise not_a_dag(pattern.possible[0])
    return Diagram(pattern.variables, list(marked_edges(pattern, "JSON")), hidden_causes=pattern.hidden_causes)


def write(pattern: Pattern) -> str:
    return json.dumps(pattern.to_dict()) + "\n"
