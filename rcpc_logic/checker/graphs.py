"""A certificate's graphs, and the walks that are open in them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import combinations
from typing import NamedTuple

from rcpc_logic.checker.premises import Arrow, Known, Premises
from rcpc_logic.checker.steps import Invalid, items, require
from rcpc_logic.oracles.table import FactTable

Neighbours = Callable[[int], Iterable[int]]


class Questions(NamedTuple):
    """Many facts at once. Bit q of `starts[v]` and of `open_at[v]` says that question q starts at v, and that it
    does not condition on v. Bit q of `dependent[v]` or `independent[v]` gives the answer for v."""

    starts: Sequence[int]
    open_at: Sequence[int]
    dependent: Sequence[int]
    independent: Sequence[int]

    @classmethod
    def from_table(cls, table: FactTable) -> Questions:
        return cls(table.rows.source, table.rows.free, table.dependent, table.independent)

    @classmethod
    def of(cls, premises: Premises) -> Questions:
        if premises.table is not None:
            return cls.from_table(FactTable.full(premises.table))
        starts, listed, dependent, independent = ([0] * premises.size for _ in range(4))
        bits: dict[object, int] = {}
        given_rest = 0
        for x, y, given, holds in premises.facts:
            key = (x, y if given is None else given)
            if key not in bits:
                bit = bits[key] = 1 << len(bits)
                starts[x] |= bit
                given_rest |= bit if given is None else 0
                for vertex in (x, y) if given is None else given:
                    listed[vertex] |= bit
            (independent if holds else dependent)[y] |= bits[key]
        ordinary = (1 << len(bits)) - 1 ^ given_rest
        return cls(starts, [ordinary ^ mask for mask in listed], dependent, independent)


class Graph:
    """A DAG or, with hidden causes, a MAG, that has only possible edges and agrees with the knowledge."""

    def __init__(self, premises: Premises, listed: object, with_knowledge: bool = True) -> None:
        heads: set[Arrow] = {(tail, head) for tail, head in map(premises.vertices, items(listed))}
        self.bidirected = {(x, y) for x, y in heads if (y, x) in heads and premises.hidden_causes}
        self.arrows = heads - self.bidirected
        self.gaussoid: list[Known] = []
        """Independences that are said to make its separations a gaussoid."""
        self.edges = heads | {(y, x) for x, y in heads}
        self.parents: list[set[int]] = [set() for _ in range(premises.size)]
        self.children: list[set[int]] = [set() for _ in range(premises.size)]
        self.spouses: list[set[int]] = [set() for _ in range(premises.size)]
        for tail, head in self.arrows:
            require(
                tail in premises.parents[head] or not with_knowledge,
                "it has an arrow that a gap or the knowledge rules out",
            )
            self.parents[head].add(tail)
            self.children[tail].add(head)
        for x, y in self.bidirected:
            require(x in premises.spouses[y], "it has a bidirected edge that a gap rules out")
            self.spouses[y].add(x)
        require(premises.required <= self.arrows or not with_knowledge, "it lacks a required arrow")
        require(self.edges.issuperset(premises.skeleton or ()), "it lacks an edge of the assumed skeleton")
        try:
            self.order = list(TopologicalSorter(dict(enumerate(self.parents))).static_order())
        except CycleError:
            raise Invalid("it has a cycle") from None
        if self.bidirected:
            self._check_mag()

    @cached_property
    def ancestors(self) -> list[set[int]]:
        """Each vertex is among its own."""
        return [reachable([vertex], self.parents.__getitem__) for vertex in range(len(self.parents))]

    def collider_connected(self, vertex: int) -> set[int]:
        """The vertex's district and its parents. Any two of these are connected given all other variables."""
        district = reachable([vertex], self.spouses.__getitem__)
        return district.union(*map(self.parents.__getitem__, district))

    def connects(self, fact: Known) -> bool:
        return has_open_walk(fact, self.parents.__getitem__, self.children.__getitem__, self.spouses.__getitem__)

    def reached(self, questions: Questions, without: Arrow | None = None) -> list[int]:
        """For each vertex, the questions whose open walks reach it."""
        arrows = [(tail, head) for head in self.order for tail in self.parents[head] if (tail, head) != without]
        open_at = questions.open_at
        by_tail, by_head = list(questions.starts), [0] * len(open_at)  # how each walk has entered each vertex

        def leaving_by_head(vertex: int) -> int:
            return by_tail[vertex] & open_at[vertex] | by_head[vertex] ^ by_head[vertex] & open_at[vertex]

        while True:
            before = by_tail[:], by_head[:]
            for tail, head in reversed(arrows):
                by_tail[tail] |= leaving_by_head(head)
            for x, y in self.bidirected:
                by_head[y] |= leaving_by_head(x)
            for tail, head in arrows:
                by_head[head] |= (by_tail[tail] | by_head[tail]) & open_at[tail]
            if before == (by_tail, by_head):
                return [up | down for up, down in zip(by_tail, by_head, strict=True)]

    def is_markov(self, questions: Questions, without: Arrow | None = None) -> bool:
        reached = self.reached(questions, without)
        return not any(facts & ~found for facts, found in zip(questions.dependent, reached, strict=True))

    def _check_mag(self) -> None:
        """If any set separates two vertices of an ancestral graph, their ancestors do. Inside a district it may not."""
        require(all(x not in self.ancestors[y] for x, y in self.bidirected), "a bidirected edge joins an ancestor")
        districts = {frozenset(reachable([x], self.spouses.__getitem__)) for x, _ in self.bidirected}
        for x, y in {pair for district in districts for pair in combinations(sorted(district), 2)} - self.edges:
            given = frozenset(self.ancestors[x] | self.ancestors[y]) - {x, y}
            require(not self.connects(Known(x, y, given, True)), "no set separates two variables that it does not join")


def source_of_facts(premises: Premises, listed: object) -> Graph:
    """A graph whose separations are the oracle. Another with its skeleton is equivalent if it shares, for each pair two
    edges apart, a separating set: that settles each unshielded triple and each discriminating path."""
    graph = Graph(premises, listed, with_knowledge=False)
    require(all(graph.connects(fact) != fact.independent for fact in premises.facts), "it does not give every fact")
    separated = {fact[:2] for fact in premises.facts if fact.independent}
    for around in map(set.union, graph.parents, graph.children, graph.spouses):
        gaps = set(combinations(sorted(around), 2)) - graph.edges
        require(gaps <= separated, "two variables that are two edges apart have no separating set")
    return graph


def reachable(start: Iterable[int], step: Neighbours) -> set[int]:
    seen = set(start)
    pending = list(seen)
    while pending:
        new = set(step(pending.pop())) - seen
        seen |= new
        pending += new
    return seen


def has_open_walk(fact: Known, parents: Neighbours, children: Neighbours, spouses: Neighbours) -> bool:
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
            steps.update((spouse, True) for spouse in spouses(vertex))
        pending += steps - seen
        seen |= steps
    return False
