"""Phases, which change a graph, and how to make them from rules, which only say yes or no."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from rcpc_logic.algorithms.graph import PartlyDirected
from rcpc_logic.model.bits import mask_of, members, union
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.graphs import Pair

Phase = Callable[[PartlyDirected], object]
Rule = Callable[[PartlyDirected, int, int], bool]
"""Whether the undirected a - b must be a -> b."""


def apply_rules(graph: PartlyDirected, rules: Mapping[str, Rule], tails: int | None = None) -> list[Pair]:
    """Draw at once all the arrows that the rules give, or those out of the vertices `tails`, and return them."""
    arrows = {}
    for a in range(graph.oracle.size) if tails is None else members(tails):
        for b in members(graph.undirected[a]):
            for name, rule in rules.items():
                if rule(graph, a, b):
                    arrows[a, b] = name
                    break
    graph.draw(arrows)
    return list(arrows)


def local_closure(rules: Mapping[str, Rule]) -> Phase:
    """Apply rules until nothing changes. They must look only at the edges of a, of b and of a's neighbours."""

    def close(graph: PartlyDirected) -> None:
        pending = None
        while arrows := apply_rules(graph, rules, pending):
            checkpoint()
            touched = mask_of(vertex for arrow in arrows for vertex in arrow)
            pending = touched | union(graph.neighbours, touched)

    return close


def until_stable(*phases: Phase) -> Phase:
    """Run the phases in turn, again and again, until nothing changes."""

    def repeat(graph: PartlyDirected) -> None:
        before = None
        while graph.progress != before:
            checkpoint()
            before = graph.progress
            for phase in phases:
                phase(graph)

    return repeat
