"""Re-deriving each lemma from its reason. A clause may say less than its reason gives, but never more."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import combinations, pairwise
from typing import Any

from rcpc_logic.checker.adjustment import Edges, is_invalid
from rcpc_logic.checker.graphs import Graph, has_open_walk, reachable
from rcpc_logic.checker.premises import Known, Premises
from rcpc_logic.checker.steps import item, require


class Lemma:
    def __init__(self, premises: Premises, entry: Mapping[str, Any], rivals: Sequence[Graph]) -> None:
        self.premises, self._entry, self._rivals = premises, entry, rivals
        self.clause = premises.clause(entry["clause"])
        self.literals = set(self.clause)

    @property
    def nodes(self) -> tuple[int, ...]:
        return self.premises.vertices(self._entry["nodes"])

    @property
    def rival(self) -> Graph:
        rival: Graph = item(self._rivals, self._entry["rival"])
        return rival

    def fact(self, independent: bool) -> Known:
        """From the first of the lemma's nodes to the last, if it has any.

        A lemma that cites none may suppose one: its clause then also holds if that statement goes the other way.
        """
        cited = "fact" in self._entry
        fact: Known = item(self.premises.facts, self._entry["fact"]) if cited else self._supposed()
        require(fact.independent == independent, f"it needs {'an independence' if independent else 'a dependence'}")
        x, *_, y = self.nodes if "nodes" in self._entry else fact[:2]
        require(sorted((x, y)) == [fact.x, fact.y], "its fact is of other variables")
        return fact._replace(x=x, y=y)

    def _supposed(self) -> Known:
        about = ((literal, self.premises.meanings[abs(literal) - 1]) for literal in self.clause)
        supposed = [(literal, meaning[1:]) for literal, meaning in about if meaning[0] == "independent"]
        require(len(supposed) == 1, "it cites no fact")
        literal, (x, y, *given) = supposed[0]
        return Known(x, y, None if len(given) == self.premises.size - 2 else frozenset(given), literal < 0)

    def has(self, literals: Iterable[int]) -> None:
        require(self.literals.issuperset(literals), "the clause says more than its reason gives")

    def denies(self, kind: str) -> list[tuple[int, ...]]:
        """What the clause's negative literals of this kind are about."""
        meanings = (self.premises.meanings[-literal - 1] for literal in self.clause if literal < 0)
        return [meaning[1:] for meaning in meanings if meaning[0] == kind]

    def denies_an_open_walk(self, fact: Known) -> None:
        arrows, bidirected = self.denies("arrow"), self.denies("bidirected")
        connected = has_open_walk(
            fact,
            lambda v: (tail for tail, head in arrows if head == v),
            lambda v: (head for tail, head in arrows if tail == v),
            lambda v: (x + y - v for x, y in bidirected if v in (x, y)),
        )
        require(connected, "its edges make no open walk")


LemmaCheck = Callable[[Premises, Lemma], None]


def order(premises: Premises, lemma: Lemma) -> None:
    x, y = lemma.nodes
    lemma.has([-premises.atom["arrow", x, y], premises.before(x, y)])


def cycle(premises: Premises, lemma: Lemma) -> None:
    """No order puts each vertex before the next, all the way round."""
    nodes = lemma.nodes
    require(nodes, "the cycle is empty")
    lemma.has(premises.before(nodes[at], nodes[at - 1]) for at in range(len(nodes)))


def required(premises: Premises, lemma: Lemma) -> None:
    x, y = lemma.nodes
    require((x, y) in premises.required, "the knowledge does not require that arrow")
    lemma.has(premises.any_of([(x, y)]))


def given(premises: Premises, lemma: Lemma) -> None:
    require(lemma.nodes in (premises.skeleton or ()), "the edge is not in the assumed skeleton")
    lemma.has(premises.edge(*lemma.nodes))


def edge(premises: Premises, lemma: Lemma) -> None:
    """Were they not adjacent, the parents of the later one would separate them; in a MAG, their ancestors."""
    x, y = lemma.nodes
    pools = [premises.parents[x], premises.parents[y]]
    for pool in [reachable([x, y], premises.parents.__getitem__)] if premises.hidden_causes else pools:
        for size in range(len(pool) + 1):
            for chosen in combinations(pool - {x, y}, size):
                key = min(x, y), max(x, y), None if size == premises.size - 2 else frozenset(chosen)
                require(
                    key in premises.dependences, "no fact makes them dependent given a set that could separate them"
                )
    lemma.has(premises.edge(x, y))


def parents(premises: Premises, lemma: Lemma) -> None:
    """Were y and the given all before x, and x's only heads from given parents, x and y would be separated."""
    fact = lemma.fact(independent=False)
    x, conditions = fact.x, list(filter(fact.conditions_on, range(premises.size)) if fact.given is None else fact.given)
    lemma.has(premises.any_of((parent, x) for parent in premises.parents[x].difference(conditions)))
    lemma.has(atom for spouse in premises.spouses[x] for atom in premises.bidirected(x, spouse))
    lemma.has(premises.before(x, vertex) for vertex in (fact.y, *conditions))


def cut(premises: Premises, lemma: Lemma) -> None:
    """Suppose the clause false. With every other possible edge at once there is no open walk, nor so with fewer.

    An open walk that enters a vertex by a head goes on down to its end or to a given variable. So it does not enter
    that way a vertex that comes after all of those.
    """
    fact, atom, literals = lemma.fact(independent=False), premises.atom, lemma.literals
    lowest = [fact.y, *(fact.given or ())]

    def is_late(vertex: int) -> bool:
        said = (atom.get(("before", vertex, low)) or -atom.get(("before", low, vertex), 0) for low in lowest)
        return fact.given is not None and literals.issuperset(said)

    connected = has_open_walk(
        fact,
        lambda v: (u for u in premises.parents[v] if atom["arrow", u, v] not in literals),
        lambda v: (u for u in premises.children[v] if atom["arrow", v, u] not in literals and not is_late(u)),
        lambda v: (u for u in premises.spouses[v] if literals.isdisjoint(premises.bidirected(u, v)) and not is_late(u)),
    )
    require(not connected, "an open walk remains when the clause is false")


def path(premises: Premises, lemma: Lemma) -> None:
    """An arrow from the cause, or from one of its descendants, makes a further descendant."""
    cause, *between, effect = lemma.nodes
    require(len(between) < 2, "it has too many variables")
    lemma.has(-premises.atom["ancestor", cause, vertex] for vertex in between)
    lemma.has([-premises.atom["arrow", (between or [cause])[0], effect], premises.atom["ancestor", cause, effect]])


def exit_(premises: Premises, lemma: Lemma) -> None:
    """Without the clause's arrows, no directed path leads from the cause to the effect."""
    cause, effect = lemma.nodes
    lemma.has([-premises.atom["ancestor", cause, effect]])
    reached = reachable(
        [cause], lambda v: (u for u in premises.children[v] if premises.atom["arrow", v, u] not in lemma.literals)
    )
    require(effect not in reached, "a directed path remains when the clause is false")


def adjustment(premises: Premises, lemma: Lemma) -> None:
    """Suppose false all that the clause says of edges. Then the set is valid, or is not, whatever the others are."""
    cause, outcome, *given = lemma.nodes
    valid, atom = premises.atom["adjustment", cause, outcome, *sorted(given)], premises.atom

    def edges(kept: Callable[[int], bool]) -> Edges:
        return Edges(
            [{u for u in tails if kept(atom["arrow", u, v])} for v, tails in enumerate(premises.parents)],
            [{u for u in heads if kept(atom["arrow", v, u])} for v, heads in enumerate(premises.children)],
            [{u for u in ends if kept(premises.bidirected(u, v)[0])} for v, ends in enumerate(premises.spouses)],
        )

    present, possible = edges(lambda n: -n in lemma.literals), edges(lambda n: n not in lemma.literals)
    if valid in lemma.literals:
        require(not is_invalid(lemma.nodes, possible, present, premises.hidden_causes), "the set may still be invalid")
    else:
        lemma.has([-valid])
        require(is_invalid(lemma.nodes, present, possible, premises.hidden_causes), "the set may still be valid")


def ancestral(premises: Premises, lemma: Lemma) -> None:
    x, y = lemma.nodes
    lemma.has([-premises.atom["bidirected", min(x, y), max(x, y)]])
    require((x, y) in lemma.denies("arrow") + lemma.denies("ancestor"), "it does not make one end cause the other")


def maximal(premises: Premises, lemma: Lemma) -> None:
    """No set closes a path of bidirected edges whose inner vertices are each an ancestor of an end."""
    x, *inner, y = lemma.nodes
    lemma.has(-premises.atom["bidirected", min(link), max(link)] for link in pairwise(lemma.nodes))
    causes = lemma.denies("ancestor")
    require(all((v, x) in causes or (v, y) in causes for v in inner), "an inner vertex need be no ancestor of an end")
    lemma.has(premises.edge(x, y))


def count(premises: Premises, lemma: Lemma) -> None:
    """So many edges up to one pair, and an arrow on a later pair, are one more up to that pair."""
    _, *last, wanted = premises.meanings[max(lemma.clause) - 1]
    require(max(lemma.clause) > 0 and ("edges", *last, wanted) in premises.atom, "it counts no edges")
    *counted, so_far = next(iter(lemma.denies("edges")), (-1, -1, 0))
    further = any(counted < sorted(arrow) <= last for arrow in lemma.denies("arrow"))
    require(counted <= last and so_far + further >= wanted, "its edges do not add up")


ALWAYS: dict[str, LemmaCheck] = {
    check.__name__.rstrip("_"): check
    for check in (order, cycle, required, given, edge, parents, cut, path, exit_, adjustment, ancestral, maximal, count)
}
"""The kinds of lemma that hold of every Markov graph."""
