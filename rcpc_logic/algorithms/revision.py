"""RCPC's two rules, which revisit what CPC left ambiguous. docs/algorithms.md gives our reading of them."""

from __future__ import annotations

from collections.abc import Collection
from functools import partial

from rcpc_logic.algorithms.meek import apply_meek, apply_rules
from rcpc_logic.algorithms.sketch import Sketch
from rcpc_logic.algorithms.triples import Separators
from rcpc_logic.model.bits import members
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.facts import Statement
from rcpc_logic.model.graphs import Pair, Triple, core
from rcpc_logic.model.walks import open_walks


def revise(graph: Sketch, separators: Separators) -> None:
    """Repeat R5 and R6 until nothing changes."""
    sets = separators.sets_of({(a, c) for a, _, c in graph.ambiguous})
    on_cycles = core(graph.neighbours, 2)
    before = None
    while before != (before := (len(graph.rules), len(graph.ambiguous))):
        checkpoint("R5 and R6")
        r5(graph, sets)
        apply_meek(graph)
        apply_rules(graph, {"R6": partial(r6, within=on_cycles)}, members(on_cycles))


def r5(graph: Sketch, sets: dict[Pair, set[int]]) -> None:
    """Clear the triples that arrows have settled, then retest the rest without their non-Markov sets."""
    _clear(
        graph,
        [(a, b, c) for a, b, c in graph.ambiguous if graph.parents[b] >> a & graph.parents[b] >> c & 1],
        [(a, b, c) for a, b, c in graph.ambiguous if graph.children[b] & (1 << a | 1 << c)],
    )
    open_ends = sorted({(a, c) for a, _, c in graph.ambiguous})
    dropped = non_markov(graph, [(a, c, given) for a, c in open_ends for given in sets[a, c]])
    for a, c, given in dropped:
        sets[a, c].remove(given)
    graph.non_markov += graph.oracle.facts(dropped, True)
    votes = {(a, b, c): {given >> b & 1 for given in sets[a, c]} for a, b, c in graph.ambiguous}
    _clear(graph, [t for t, held in votes.items() if held == {0}], [t for t, held in votes.items() if held == {1}])


def _clear(graph: Sketch, colliders: Collection[Triple], noncolliders: Collection[Triple]) -> None:
    graph.ambiguous.difference_update(colliders, noncolliders)
    graph.mark(sorted(colliders), noncolliders, "R5")


def non_markov(graph: Sketch, statements: list[Statement]) -> list[Statement]:
    """The independences across which the pattern already shows an open walk: no d-separation gave them."""
    source, given = [0] * len(graph.neighbours), [0] * len(graph.neighbours)
    for number, (a, _, separator) in enumerate(statements):
        source[a] |= 1 << number
        for vertex in members(separator):
            given[vertex] |= 1 << number

    def collides(a: int, b: int) -> int:
        return graph.parents[b] if graph.parents[b] >> a & 1 else 0

    def passes(a: int, b: int) -> int:
        return graph.neighbours[b] if graph.children[b] >> a & 1 else graph.children[b] | graph.onward.get((a, b), 0)

    reached = open_walks(graph.neighbours, source, given, collides, passes)
    return [statement for number, statement in enumerate(statements) if reached[statement[1]] >> number & 1]


def r6(graph: Sketch, a: int, b: int, within: int) -> bool:
    """b -> a would close a cycle, by arrows already drawn and those it forces along non-colliders."""
    entered = {a: 0}  # for each vertex, the vertices that it has gone on to
    pending = [(b, a)] if within >> b & 1 else []
    while pending:
        tail, head = pending.pop()
        onward = (graph.children[head] | graph.loose[head] & graph.onward.get((tail, head), 0)) & within
        if onward >> b & 1:
            return True
        if onward := onward & ~entered.get(head, 0):
            entered[head] = entered.get(head, 0) | onward
            pending += [(head, vertex) for vertex in members(onward)]
    return False
