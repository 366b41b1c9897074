"""Three tests of an unshielded triple, from the sets that separate its ends."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Literal

import numpy as np

from rcpc_logic.algorithms.graph import PartlyDirected
from rcpc_logic.algorithms.separators import Enough, Separators, find_separators
from rcpc_logic.model.graphs import Triple, skeleton_of, unshielded_triples

Outcome = Literal["collider", "noncollider", "ambiguous"]


def sgs_test(found: Separators) -> Outcome:
    """A non-collider if some separating set holds the middle, else a collider.

    Ends that only knowledge keeps apart have no set at all, and no collider is made of that.
    """
    if found.with_middle is not None:
        return "noncollider"
    return "ambiguous" if found.without_middle is None else "collider"


def cpc_test(found: Separators) -> Outcome:
    """A collider if the middle is in none of the separating sets, a non-collider if it is in all, else ambiguous."""
    if found.without_middle is not None and found.with_middle is None:
        return "collider"
    if found.with_middle is not None and found.without_middle is None:
        return "noncollider"
    return "ambiguous"


def sgs_triples(graph: PartlyDirected) -> None:
    found = _search(graph, None, enough=lambda without_middle, with_middle: with_middle)
    decide(graph, found, sgs_test, "collider")


def cpc_triples(graph: PartlyDirected, triples: Iterable[Triple] | None = None) -> None:
    decide(graph, _search(graph, triples, enough=np.logical_and), cpc_test, "collider")


def pc_triples(graph: PartlyDirected) -> None:
    """A non-collider if the set that removed the edge between the ends holds the middle, else a collider."""
    triples = list(unshielded_triples(graph.neighbours))
    pairs = list({(a, c) for a, _, c in triples})
    recorded = dict(zip(pairs, graph.skeleton.recorded_sets(pairs), strict=True))
    colliders: list[Triple] = []
    noncolliders: list[Triple] = []
    for a, b, c in triples:
        if (given := recorded[a, c]) is None:
            graph.ambiguous[a, b, c] = Separators()
        else:
            (noncolliders if given >> b & 1 else colliders).append((a, b, c))
    graph.mark(colliders, noncolliders, "collider")


def decide(
    graph: PartlyDirected, found: Mapping[Triple, Separators], test: Callable[[Separators], Outcome], rule: str
) -> None:
    """Mark each triple as the test says. `rule` gets the credit for the colliders' arrows."""
    outcomes: dict[Outcome, dict[Triple, Separators]] = {"collider": {}, "noncollider": {}, "ambiguous": {}}
    for triple, separators in found.items():
        outcomes[test(separators)][triple] = separators
    graph.ambiguous |= outcomes["ambiguous"]
    graph.mark(outcomes["collider"], outcomes["noncollider"], rule)


def _search(graph: PartlyDirected, triples: Iterable[Triple] | None, enough: Enough) -> dict[Triple, Separators]:
    oracle = graph.oracle
    if oracle.on_demand and oracle.faithful and graph.neighbours == skeleton_of(oracle.graph or ()):
        enough = np.logical_or  # under d-separation all of a triple's sets are of one kind, so the first decides
    chosen = list(unshielded_triples(graph.neighbours) if triples is None else triples)
    return find_separators(graph.skeleton, chosen, graph.max_depth, enough)
