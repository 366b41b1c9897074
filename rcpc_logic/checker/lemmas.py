"""Re-deriving each lemma from its reason. A clause may say less than its reason gives, but never more."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from itertools import combinations
from typing import Any

from rcpc_logic.checker.premises import Known, Premises
from rcpc_logic.checker.steps import Invalid, item, require

Neighbours = Callable[[int], Iterable[int]]


def check_lemma(premises: Premises, lemma: Mapping[str, Any]) -> list[int]:
    kind, clause = lemma["kind"], premises.clause(lemma["clause"])
    if kind == "gap":
        x, y = _fact(premises, lemma, independent=True)[:2]
        require(
            any(premises.arrow_at.get(-literal) in ((x, y), (y, x)) for literal in clause), "it is not about that gap"
        )
    elif kind == "cut":
        x, y = premises.vertices(lemma["nodes"])  # the walk goes from x to y
        _check_cut(premises, _fact(premises, lemma, independent=False)._replace(x=x, y=y), clause)
    elif kind == "walk":
        _check_walk(premises, _fact(premises, lemma, independent=True), clause)
    else:
        require(set(_derive(premises, lemma)) <= set(clause), "the clause says more than its reason gives")
    return clause


def _derive(premises: Premises, lemma: Mapping[str, Any]) -> list[int]:
    kind, nodes, before = lemma["kind"], premises.vertices(lemma["nodes"]), premises.before
    if kind == "cycle":  # no order puts each vertex before the next, all the way round
        require(nodes, "the cycle is empty")
        return [before[nodes[at], nodes[at - 1]] for at in range(len(nodes))]
    x, y = nodes
    if kind == "order":
        return [-premises.arrow[x, y], before[x, y]]
    if kind == "required":
        require((x, y) in premises.required, "the knowledge does not require that arrow")
        return premises.any_of([(x, y)])
    if kind == "given":
        require((x, y) in (premises.skeleton or ()), "the edge is not in the assumed skeleton")
        return premises.any_of([(x, y), (y, x)])
    if kind == "edge":  # were they not adjacent, the parents of the later one would separate them
        _check_never_separated(premises, x, y)
        return premises.any_of([(x, y), (y, x)])
    if kind == "parents":  # were y and the given all before x, and x's parents all given, x and y would be separated
        fact = _fact(premises, lemma, independent=False)
        given = [vertex for vertex in range(premises.size) if vertex not in nodes] if fact.given is None else fact.given
        outside = premises.any_of((parent, x) for parent in premises.parents[x].difference(given))
        return outside + [before[x, vertex] for vertex in (y, *given)]
    raise Invalid("unknown kind of lemma")


def _fact(premises: Premises, lemma: Mapping[str, Any], independent: bool) -> Known:
    fact: Known = item(premises.facts, lemma["fact"])
    require(fact.independent == independent, f"it needs {'an independence' if independent else 'a dependence'}")
    require(
        "nodes" not in lemma or sorted(premises.vertices(lemma["nodes"])) == [fact.x, fact.y],
        "its fact is of other variables",
    )
    return fact


def _check_never_separated(premises: Premises, x: int, y: int) -> None:
    for end in (x, y):
        pool = premises.parents[end] - {x, y}
        for size in range(len(pool) + 1):
            for given in combinations(pool, size):
                key = min(x, y), max(x, y), None if size == premises.size - 2 else frozenset(given)
                require(key in premises.dependences, "no fact makes them dependent given some set of possible parents")


def _check_cut(premises: Premises, fact: Known, clause: list[int]) -> None:
    """Suppose the clause false. With every other possible arrow at once there is no open walk, nor so with fewer.

    An open walk that enters a vertex by an arrow's head goes on down to its end or to a given variable. So it
    does not enter that way a vertex that comes after all of those.
    """
    literals = set(clause)
    cut = {premises.arrow_at.get(literal) for literal in literals}
    lowest = [fact.y, *(fact.given or ())]

    def is_late(vertex: int) -> bool:
        return fact.given is not None and all(premises.before.get((vertex, low)) in literals for low in lowest)

    connected = has_open_walk(
        fact,
        lambda v: (parent for parent in premises.parents[v] if (parent, v) not in cut),
        lambda v: (child for child in premises.children[v] if (v, child) not in cut and not is_late(child)),
    )
    require(not connected, "an open walk remains when the clause is false")


def _check_walk(premises: Premises, fact: Known, clause: list[int]) -> None:
    require(premises.faithful, "a walk lemma holds only when faithfulness is assumed")
    arrows = [premises.arrow_at[-literal] for literal in clause if -literal in premises.arrow_at]
    connected = has_open_walk(
        fact,
        lambda v: (tail for tail, head in arrows if head == v),
        lambda v: (head for tail, head in arrows if tail == v),
    )
    require(connected, "its arrows make no open walk")


def has_open_walk(fact: Known, parents: Neighbours, children: Neighbours) -> bool:
    """Whether a walk joins the ends on which the colliders, and only they, are given."""
    seen = {(fact.x, False)}
    pending = list(seen)
    while pending:
        vertex, entered_by_head = pending.pop()
        if vertex == fact.y:
            return True
        given = fact.conditions_on(vertex)
        steps = set() if given else {(child, True) for child in children(vertex)}
        if given == entered_by_head:
            steps.update((parent, False) for parent in parents(vertex))
        pending += steps - seen
        seen |= steps
    return False
