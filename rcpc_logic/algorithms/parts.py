"""The parts of the built-in algorithms, by variable name, for building new ones."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial, update_wrapper
from typing import Any, Self

from rcpc_logic.algorithms import parent_sets, revision
from rcpc_logic.algorithms.graph import PartlyDirected
from rcpc_logic.algorithms.meek import meek_closure
from rcpc_logic.algorithms.phases import Phase, apply_rule, until_stable
from rcpc_logic.algorithms.procedures import CPC, Runs
from rcpc_logic.algorithms.rules import MEEK
from rcpc_logic.algorithms.separators import Separators
from rcpc_logic.algorithms.triples import cpc_triples
from rcpc_logic.algorithms.vocabulary import KnownGraph, Truth
from rcpc_logic.model.errors import InputError, not_among
from rcpc_logic.model.graphs import unshielded_triples
from rcpc_logic.model.names import joined, listed
from rcpc_logic.model.pattern import Pattern

MEEK_RULES = tuple(MEEK)
RCPC_RULES = (*MEEK_RULES, "R5", "R6")

_BUILT_IN: dict[str, Phase] = {
    **{name: partial(meek_closure, names=[name]) for name in MEEK},
    "R5": revision.r5,
    "R6": revision.r6,
    parent_sets.RULE: parent_sets.parent_sets,
}

Rule = str | Callable[[Any, str, str], Truth]


class PartialGraph(KnownGraph):
    """A skeleton with some arrows, and what is known of its triples. `skeleton` makes one.

    The methods that change it return it, so that calls can be chained.
    """

    @classmethod
    def of_skeleton(cls, runs: Runs) -> Self:
        graph = runs.graph(CPC.search, ()).copy()
        graph.ambiguous = dict.fromkeys(unshielded_triples(graph.neighbours), Separators())
        return cls(graph)

    def triples(self) -> dict[tuple[str, ...], str]:
        """Each unshielded triple, with its middle second, and "collider", "noncollider" or "ambiguous"."""
        graph = self._graph
        groups = {"collider": graph.colliders, "noncollider": graph.noncolliders, "ambiguous": list(graph.ambiguous)}
        return {self._names.at(triple): kind for kind, triples in groups.items() for triple in triples}

    def contradictory(self) -> bool:
        """Whether it has a directed cycle, a bidirected edge, or a collider at a known non-collider."""
        return self._graph.contradictory()

    def copy(self) -> PartialGraph:
        return PartialGraph(self._graph.copy())

    def suppose(self, tail: str, head: str) -> PartialGraph:
        """A copy with the arrow tail -> head."""
        return self.copy().orient(tail, head, "supposition")

    def orient(self, tail: str, head: str, rule: str = "orient") -> Self:
        """Put a head on this edge. If it points the other way already, it becomes bidirected."""
        if head not in self.neighbours(tail):
            raise InputError(f"cannot orient {joined((tail, head), ' -> ')}: the skeleton has no such edge")
        self._graph.draw({self._names.arrow((tail, head)): rule})
        return self

    def mark(self, a: str, middle: str, c: str, *, collider: bool, rule: str = "collider") -> Self:
        """Settle an ambiguous triple. A collider gets its arrows."""
        (first, last), centre = sorted(self._names.numbers((a, c))), self._names.number(middle)
        if (triple := (first, centre, last)) not in self._graph.ambiguous:
            raise InputError(f"cannot mark {joined((a, middle, c), ' - ')}: it is not an ambiguous triple")
        self._graph.mark([triple] if collider else [], [] if collider else [triple], rule)
        return self

    def cpc_triples(self) -> Self:
        """Put each ambiguous triple to CPC's test."""
        cpc_triples(self._graph, list(self._graph.ambiguous))
        return self

    def close(self, rules: Iterable[Rule]) -> Self:
        """Apply rules until nothing changes. Each is tried only once those before it have nothing left to do.

        A rule is a built-in one's name, or a function of (graph, a, b) that says whether the undirected a - b must be
        a -> b. It may answer with a sentence in place of True, to say what goes wrong with b -> a.
        """
        closed = until_stable()
        for rule in listed(rules):
            closed = until_stable(closed, _phase_of(rule))
        closed(self._graph)
        return self

    def pattern(self) -> Pattern:
        return self._graph.pattern()


class ByContradiction:
    """Makes a rule of `test(graph)`, which says whether no consistent DAG can have all the graph's marks.

    The rule supposes b -> a and applies R1 to R4 and R6. It holds if that graph is `contradictory()`, or if the test
    says so.
    """

    def __init__(self, test: Callable[[Any], Truth]) -> None:
        update_wrapper(self, test)
        self.test = test

    def __init_subclass__(cls) -> None:
        raise TypeError("ByContradiction has no subclasses: a proof reads its test, and would not see their changes")

    def __call__(self, graph: PartialGraph, a: str, b: str) -> Truth:
        supposed = graph.suppose(b, a).close(["R6"])
        return supposed.contradictory() or self.test(supposed)


def rule_name(rule: Rule) -> str:
    return rule if isinstance(rule, str) else getattr(rule, "__name__", repr(rule))


def _phase_of(rule: Rule) -> Phase:
    if not callable(rule):
        if rule not in _BUILT_IN:
            raise not_among("rule", rule, _BUILT_IN)
        return _BUILT_IN[rule]

    def by_number(graph: PartlyDirected, a: int, b: int) -> bool:
        answer = rule(PartialGraph(graph), *graph.oracle.names.at((a, b)))
        if answer and isinstance(answer, str):
            graph.suppositions[a, b] = answer
        return bool(answer)

    return partial(apply_rule, name=rule_name(rule), rule=by_number)
