"""What it means for a set to be valid to adjust for, in a graph of which only some edges are known."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from rcpc_logic.checker.graphs import has_open_walk, reachable
from rcpc_logic.checker.premises import Known


class Edges(NamedTuple):
    parents: Sequence[set[int]]
    children: Sequence[set[int]]
    spouses: Sequence[set[int]]


def is_invalid(nodes: Sequence[int], used: Edges, feared: Edges, hidden_causes: bool) -> bool:
    """Whether the set fails, where a reason may use the `used` edges and must hold even with the `feared` ones.

    For one graph, both are its edges. If `used` has the edges known to be present and `feared` all that may be, then
    True holds of every graph between the two. If it is the other way round, then False holds of every such graph.
    """
    cause, outcome, *given = nodes
    above = reachable([outcome], lambda v: used.parents[v] - {cause})
    first_steps = used.children[cause] & above
    below = reachable(first_steps, lambda v: used.children[v] - {cause})
    if below.intersection(given):  # each of `below` descends from a variable on a causal path
        return True
    if hidden_causes and not all(_is_visible(cause, child, feared, used) for child in first_steps):
        return True
    # Any other arrow out of the cause starts no causal path, so every open walk that is left is a bias.
    return has_open_walk(
        Known(cause, outcome, frozenset(given), True),
        lambda v: used.parents[v] - {cause},
        lambda v: used.children[v] - (first_steps if v == cause else {cause}),
        lambda v: used.spouses[v] - {cause},
    )


def _is_visible(tail: int, head: int, used: Edges, feared: Edges) -> bool:
    colliders = reachable([tail], lambda v: used.spouses[v] & used.parents[head])
    pointing = set().union(*(used.parents[v] | used.spouses[v] for v in colliders))
    return bool(pointing - {head} - feared.parents[head] - feared.children[head] - feared.spouses[head])
