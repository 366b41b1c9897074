"""Phases, which change a graph, and how to make them from rules, which only say yes or no."""

from __future__ import annotations

from collections.abc import Callable

from rcpc_logic.algorithms.graph import PartlyDirected
from rcpc_logic.model.bits import members
from rcpc_logic.model.clock import checkpoint

Phase = Callable[[PartlyDirected], object]
Rule = Callable[[PartlyDirected, int, int], bool]
"""Whether the undirected a - b must be a -> b."""


def apply_rule(graph: PartlyDirected, name: str, rule: Rule, tails: int | None = None) -> None:
    """Draw at once all the arrows that the rule gives, or those out of the vertices `tails`."""
    arrows = {}
    for a in range(graph.oracle.size) if tails is None else members(tails):
        for b in members(graph.undirected[a]):
            if rule(graph, a, b):
                arrows[a, b] = name
    graph.draw(arrows)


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
