"""Parents lemmas. In any topological order, a variable is d-separated from its predecessors by any set of
them that holds its parents. So if v depends on u given T, then v has a parent outside T, or comes before u or
before a member of T.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from operator import or_

from rcpc_logic.logic.solve.evidence import Evidence
from rcpc_logic.logic.solve.formula import Formula
from rcpc_logic.logic.solve.on_demand import OnDemand
from rcpc_logic.logic.solve.proposer import Proposal
from rcpc_logic.model.bits import first, mask_of, members, subsets, union
from rcpc_logic.model.graphs import nearest, reverse
from rcpc_logic.oracles.arrays import DEPENDENT

# A vertex with d open edges has 2 ** d families. Past these, proposals reach too few of them to repay seeding all.
_LOOSE_EDGES_SEEDED = 3
_OPEN_PARENTS_SEEDED = 4
_LOOSE_EDGES_SEEDED_SINGLY = 16  # even with one further parent a family, the lemmas' size grows as the cube of this
_LEMMAS_A_VERTEX = 3  # in one round; more mostly close the same cycles

Family = tuple[int, int]
"""A vertex and its parents."""


class LocalMarkov:
    """`settled` has the parents already known to be forced, and `seeded` the pairs that other lemmas see to. They only
    choose which lemmas come first."""

    def __init__(self, evidence: Evidence, formula: Formula, settled: Sequence[int], seeded: Sequence[int]) -> None:
        self.evidence, self.formula = evidence, formula
        self.suspects: dict[Family, int] = {}
        """All that depends on the vertex given its parents, and perhaps more that has not been asked about."""
        self._successors: dict[Family, int] = defaultdict(int)
        """What each family's lemmas put after the vertex."""
        self._choices: dict[Family, list[int]] = defaultdict(list)
        """Sets of which some member must come after it."""
        self._cleared: dict[Family, int] = {}
        neighbours = formula.neighbours
        loose = [mask & ~(a | b) for mask, a, b in zip(neighbours, settled, reverse(settled), strict=True)]
        self._near = [
            (union(neighbours, loose[v]) | union(loose, neighbours[v])) & ~(neighbours[v] | seeded[v] | 1 << v)
            for v in range(formula.size)
        ]
        self.learn(
            [
                (v, settled[v] | extra)
                for v in range(formula.size)
                if self._near[v] and loose[v].bit_count() <= _LOOSE_EDGES_SEEDED_SINGLY
                for extra in _first_choices(loose[v], formula.parents[v])
            ]
        )

    def learn(self, families: Sequence[Family]) -> None:
        """Ask about families not met before, and add the lemmas of the vertices two edges away."""
        if new := [family for family in families if family not in self.suspects]:
            self.suspects.update(zip(new, self.evidence.suspects(new), strict=True))
            for family, dependents in self.dependents((family, self._near[family[0]]) for family in new):
                self._add(family, dependents)

    def dependents(self, asked: Iterable[tuple[Family, int]]) -> Iterator[tuple[Family, int]]:
        """For families already met, each with a set: those on which some of the set depend, with those members."""
        doubts = {family: mask for family, among in asked if (mask := self.suspects[family] & among)}
        found = self.evidence.confirm(list(doubts), list(doubts.values())) if doubts else ()
        for family, dependents in zip(doubts, found, strict=True):
            self.suspects[family] ^= doubts[family] ^ dependents
            if dependents:
                yield family, dependents

    def predecessors(self, parents: Sequence[int], model: Sequence[int]) -> list[int]:
        """The arrows, and the further orderings that the lemmas of these families demand."""
        earlier = list(parents)
        families = list(enumerate(parents))
        self.learn(families)
        for family in families:
            later = self._successors.get(family, 0)
            for choice in self._choices.get(family, ()):
                later |= 1 << self._chosen(family[0], choice, model)
            for vertex in members(later):
                earlier[vertex] |= 1 << family[0]
        return earlier

    def _chosen(self, vertex: int, choice: int, model: Sequence[int]) -> int:
        for option in members(choice):
            literal = self.formula.before(vertex, option)
            if model[abs(literal) - 1] == literal:
                return option
        return first(choice)

    def refute(self, proposal: Proposal) -> bool:
        """Add a lemma for each vertex that depends on its predecessors given its parents."""
        parents, order, evidence = proposal.graph, proposal.order, self.evidence
        families = [(vertex, parents[vertex]) for vertex in order]
        self.learn(families)
        earlier = list(zip(families, accumulate((1 << vertex for vertex in order), or_, initial=0), strict=False))
        wrong = list(self.dependents(earlier))
        for family, dependents in wrong:
            # The nearer they are, the shorter the cycles that their lemmas close.
            closest = nearest(self.formula.neighbours, family[0], dependents)
            self._add(family, mask_of(members(closest)[:_LEMMAS_A_VERTEX]))
        if wrong or not isinstance(evidence, OnDemand) or evidence.oracle.compositional:
            return bool(wrong)
        refuted = [self._refute_jointly(family, placed, evidence.ignored) for family, placed in earlier]
        return any(refuted)

    def _refute_jointly(self, family: Family, placed: int, ignored: int) -> bool:
        """A variable can depend on a set and on none of its members, so take the set by the chain rule."""
        vertex, parents = family
        cleared = self._cleared.get(family, 0)
        if not placed & ~parents & ~cleared or ignored >> vertex & 1:
            return False
        chain, given = [], parents
        for other in members(placed & ~parents & ~ignored):
            chain.append((vertex, other, given))
            given |= 1 << other
        for (_, other, given), answer in zip(chain, self.evidence.oracle.ask_each(chain), strict=True):
            if answer == DEPENDENT:
                add_lemma(self.formula, vertex, other, given)
                self._choices[family].append(given ^ parents | 1 << other)
                return True
        self._cleared[family] = placed
        return False

    def _add(self, family: Family, dependents: int) -> None:
        self._successors[family] |= dependents
        for other in members(dependents):
            add_lemma(self.formula, family[0], other, family[1])


def _first_choices(loose: int, possible: int) -> Iterable[int]:
    """Sets of further parents: all, or around a hub those of at most one, since two mostly make a collider."""
    if loose.bit_count() <= _LOOSE_EDGES_SEEDED:
        return subsets(loose & possible)
    return [0, *(1 << parent for parent in members(loose & possible))]


def add_lemma(formula: Formula, vertex: int, other: int, given: int) -> None:
    if (vertex, other) not in formula.orders:
        formula.forbid_triangles(vertex, other, formula.neighbours[vertex] & formula.neighbours[other])
    outside = [formula.arrows[parent, vertex] for parent in members(formula.parents[vertex] & ~given)]
    for spouse in members(formula.spouses[vertex]):
        outside += formula.bidirected(vertex, spouse)
    later = [formula.before(vertex, member) for member in members(given | 1 << other)]
    formula.add("parents", (*outside, *later), (vertex, other), given)


def seed_open_skeleton(evidence: Evidence, formula: Formula) -> None:
    """Where the skeleton is open, cuts do the work. These cheap lemmas save about a third of them."""
    few = [v for v, parents in enumerate(formula.parents) if parents.bit_count() <= _OPEN_PARENTS_SEEDED]
    families = [(vertex, given) for vertex in few for given in subsets(formula.parents[vertex])]
    within_two = {vertex: union(formula.neighbours, formula.neighbours[vertex] | 1 << vertex) for vertex in few}
    near = (within_two[vertex] for vertex, _ in families)
    for (vertex, given), dependents in zip(families, evidence.dependents(families, near), strict=True):
        for other in members(dependents):
            formula.watched_before(vertex, other)
            add_lemma(formula, vertex, other, given)
