"""What the graph formats share: edges with a mark at each end."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal

from rcpc_logic.model.errors import InputError
from rcpc_logic.model.names import joined, quote
from rcpc_logic.model.pattern import Pattern

Mark = Literal["tail", "head", "circle"]
MarkedEdge = tuple[str, Mark, Mark, str]


def pattern_of(variables: Iterable[str], edges: Iterable[MarkedEdge], **more: Any) -> Pattern:
    groups: dict[str, list[tuple[str, str]]] = {"directed": [], "undirected": [], "bidirected": []}
    for a, at_a, at_b, b in edges:
        if "circle" in (at_a, at_b):
            raise InputError(
                f"the edge between {joined((a, b), ' and ')} has a circle mark, so this is a PAG. A PAG allows "
                "hidden causes, and these checks assume none; give a DAG or a CPDAG"
            )
        if a == b:
            raise InputError(f"found an edge from {quote(a)} to itself, expected two different variables")
        key = "directed" if at_a != at_b else "undirected" if at_a == "tail" else "bidirected"
        groups[key].append((b, a) if at_a == "head" else (a, b))
    return Pattern.from_dict({"variables": list(variables), **groups, **more})


def marked_edges(pattern: Pattern, format_name: str) -> Iterator[MarkedEdge]:
    if pattern.possible:
        raise InputError(
            f"{format_name} has no mark for a pair that may or may not be adjacent, such as "
            f"{joined(pattern.possible[0], ' and ')}, and leaving it out would claim a gap; write JSON instead"
        )
    yield from ((a, "tail", "head", b) for a, b in pattern.directed)
    yield from ((a, "tail", "tail", b) for a, b in pattern.undirected)
    yield from ((a, "head", "head", b) for a, b in pattern.bidirected)


def refuse_names(names: Sequence[str], format_name: str, why: str) -> None:
    if names:
        raise InputError(f"{format_name} cannot hold the name {quote(names[0])}: {why}. Rename it, or write JSON")
