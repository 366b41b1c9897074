"""What a claim means, as clauses and in a graph."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import pairwise, product
from typing import Any

from rcpc_logic.checker.adjustment import Edges, is_invalid
from rcpc_logic.checker.graphs import Graph, reachable
from rcpc_logic.checker.premises import Premises
from rcpc_logic.checker.steps import Invalid, items, require

_CONDITIONAL = ("conditional collider", "conditional noncollider")
_TRIPLES = ("collider", "noncollider", *_CONDITIONAL)
_OF_MAGS = ("arrowhead", "tail", "bidirected")


def meaning(premises: Premises, claim: Mapping[str, Any]) -> list[list[int]]:
    """Clauses that all hold in just the graphs where the claim does."""
    kind, nodes = claim["kind"], premises.vertices(claim["nodes"])
    require(len(nodes) == (3 if kind in _TRIPLES else 2), "it has the wrong number of variables")
    require(premises.hidden_causes or kind not in _OF_MAGS, "a mark is a claim about hidden causes")
    sets = items(claim.get("sets", []))
    require(len(sets) == (kind == "adjustment"), "it has the wrong number of sets")
    a, b, c = nodes[0], nodes[1], nodes[-1]
    apart = [[-literal] for literal in premises.edge(a, c)]
    if kind in ("arrow", "tail"):
        return [premises.any_of([(a, b)])]
    if kind == "arrowhead":
        return [premises.head(a, b)]
    if kind == "bidirected":
        return [premises.bidirected(a, b)]
    if kind == "edge":
        return [premises.edge(a, b)]
    if kind == "gap":
        return apart
    if kind == "collider":
        return [premises.head(a, b), premises.head(c, b), *apart]
    if kind in _TRIPLES:
        edges, heads = [premises.edge(a, b), premises.edge(c, b)], [premises.head(a, b), premises.head(c, b)]
        marks = heads if kind == "conditional collider" else [[-left, -right] for left, right in product(*heads)]
        return edges + ([mark + premises.edge(a, c) for mark in marks] if kind in _CONDITIONAL else marks + apart)
    if kind == "ancestor":
        if ("ancestor", a, b) in premises.atom:
            return [[premises.atom["ancestor", a, b]]]
        require(b not in reachable([a], premises.children.__getitem__), "it has no atom, and nothing rules it out")
        return [[]]
    if kind == "adjustment":
        return [[premises.atom["adjustment", a, b, *sorted(premises.vertices(sets[0]))]]]
    raise Invalid("unknown kind of claim")


def to_prove(premises: Premises, claim: Mapping[str, Any], verdict: str) -> list[list[int]]:
    """The clauses that a certified claim asserts, or those that deny a contradicted one."""
    clauses = meaning(premises, claim)
    return clauses if verdict == "certified" else [[-literal for literal in choice] for choice in product(*clauses)]


def holds(premises: Premises, claim: Mapping[str, Any], graph: Graph) -> bool:
    def is_true(literal: int) -> bool:
        kind, x, y, *given = premises.meanings[abs(literal) - 1]
        if kind == "adjustment":
            edges = Edges(graph.parents, graph.children, graph.spouses)
            return is_invalid((x, y, *given), edges, edges, premises.hidden_causes) == (literal < 0)
        related = graph.ancestors if kind == "ancestor" else graph.spouses if kind == "bidirected" else graph.parents
        return (x in related[y]) == (literal > 0)

    return all(any(map(is_true, clause)) for clause in meaning(premises, claim))


def verdicts_allowed(premises: Premises, claim: Mapping[str, Any]) -> tuple[str, ...]:
    """On data the skeleton is an assumption, so nothing about it is proved, for or against."""
    proved = ("certified", "unsupported", "contradicted", "undecided")
    if premises.skeleton is None or premises.evidence != "tests" or claim["kind"] in ("ancestor", "adjustment"):
        return proved
    kind, nodes = claim["kind"], premises.vertices(claim["nodes"])
    wanted = {} if kind in _CONDITIONAL else {(nodes[0], nodes[-1]): kind not in ("gap", *_TRIPLES)}
    wanted |= dict.fromkeys(pairwise(nodes), True) if kind in _TRIPLES else {}
    if any((pair in premises.skeleton) != adjacent for pair, adjacent in wanted.items()):
        return ("undecided",)
    return ("assumed", "undecided") if kind in ("edge", "gap") else proved
