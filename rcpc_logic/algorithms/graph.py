"""The graph that an algorithm works on, between the skeleton and the finished pattern."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from copy import copy

from rcpc_logic.algorithms.searches import sets_to_offer
from rcpc_logic.algorithms.separators import Separators
from rcpc_logic.model.bits import members
from rcpc_logic.model.facts import Statement
from rcpc_logic.model.graphs import Pair, Triple, arrows_of, find_cycles, pairs_of
from rcpc_logic.model.knowledge import KnownArrows
from rcpc_logic.model.names import joined
from rcpc_logic.model.pattern import Group, Pattern
from rcpc_logic.search.skeleton import Skeleton


class PartlyDirected:
    """Edges by vertex, as masks, and what is known of each unshielded triple.

    An edge with a head at both ends is in none of `parents`, `children` and `undirected`, so no rule builds on it.
    """

    def __init__(self, skeleton: Skeleton, known: KnownArrows, max_depth: int | None) -> None:
        self.skeleton, self.max_depth = skeleton, max_depth
        self.oracle = skeleton.oracle
        self.neighbours = skeleton.neighbours
        self.undirected = list(self.neighbours)
        self.parents, self.children = [0] * self.oracle.size, [0] * self.oracle.size
        self.rules: dict[Pair, str] = {}
        """The rule that drew each arrow."""
        self.suppositions: dict[Pair, str] = {}
        """For some arrows, what went wrong when the opposite was supposed."""
        self.colliders: list[Triple] = []
        self.noncolliders: list[Triple] = []
        self.ambiguous: dict[Triple, Separators] = {}
        self.noncollider_ends: dict[Pair, int] = {}
        """For (a, b), the vertices c that make (a, b, c) a known non-collider."""
        self.non_markov: set[Statement] = set()
        self.notes = [*self.oracle.notes, *skeleton.clashes]
        if any(known.required) or any(known.forbidden):
            self._follow(known)
        self._known_children = list(self.children)

    def _follow(self, known: KnownArrows) -> None:
        arrows = dict.fromkeys(arrows_of(known.required), "knowledge")
        for head, forbidden in enumerate(known.forbidden):
            for tail in members(forbidden & self.neighbours[head]):
                if known.required[head] >> tail & 1:
                    self.notes.append(f"{self.text((tail, head), ' -> ')} is both required and forbidden")
                else:
                    arrows[head, tail] = "knowledge"
        self.draw(arrows)

    def copy(self) -> PartlyDirected:
        other = copy(self)
        vars(other).update({key: held.copy() for key, held in vars(self).items() if type(held) in (list, dict, set)})
        return other

    @property
    def progress(self) -> tuple[int, int]:
        """Changes whenever an arrow is drawn or a triple is settled."""
        return len(self.rules), len(self.ambiguous)

    def draw(self, arrows: Mapping[Pair, str]) -> None:
        """Put a head on each of these at once, so that no rule wins a clash by coming first."""
        for (tail, head), rule in arrows.items():
            if (tail, head) in self.rules:
                continue
            self.rules[tail, head] = rule
            if (head, tail) in self.rules:
                self.parents[tail] ^= 1 << head
                self.children[head] ^= 1 << tail
            else:
                self.undirected[tail] ^= 1 << head
                self.undirected[head] ^= 1 << tail
                self.parents[head] |= 1 << tail
                self.children[tail] |= 1 << head

    def mark(self, colliders: Iterable[Triple], noncolliders: Iterable[Triple], rule: str) -> None:
        """Settle these triples and draw the colliders. One that knowledge rules out is left ambiguous."""
        arrows = {}
        for a, b, c in colliders:
            if self._known_children[b] & (1 << a | 1 << c):
                self.ambiguous[a, b, c] = Separators()
                self.notes.append(
                    f"the facts make {self.text((a, b), ' -> ')} <- {self.text((c,))} a collider, but the "
                    "knowledge rules that out; it is not drawn"
                )
            else:
                self.ambiguous.pop((a, b, c), None)
                self.colliders.append((a, b, c))
                arrows[a, b] = arrows[c, b] = rule
        self.draw(arrows)
        ends = self.noncollider_ends
        for a, b, c in noncolliders:
            self.ambiguous.pop((a, b, c), None)
            self.noncolliders.append((a, b, c))
            ends[a, b] = ends.get((a, b), 0) | 1 << c
            ends[c, b] = ends.get((c, b), 0) | 1 << a

    def possible_children(self) -> list[int]:
        return [children | open_ends for children, open_ends in zip(self.children, self.undirected, strict=True)]

    def contradictory(self) -> bool:
        bidirected = any((head, tail) in self.rules for tail, head in self.rules)
        return bool(bidirected or self._broken_noncolliders() or find_cycles(self.parents))

    def _broken_noncolliders(self) -> list[Triple]:
        return sorted((a, b, c) for a, b, c in self.noncolliders if (a, b) in self.rules and (c, b) in self.rules)

    def pattern(self) -> Pattern:
        names, rules = self.oracle.names.sorted, self.rules
        clashes = [
            f"the facts make {self.text(triple, ' - ')} a non-collider, but both arrows point into "
            f"{self.text(triple[1:2])}"
            for triple in self._broken_noncolliders()
        ]

        def edges(pairs: Iterable[Pair]) -> Group:
            return tuple([(names[x], names[y]) for x, y in pairs])

        def triples(found: Iterable[Triple]) -> Group:
            return tuple([(names[a], names[b], names[c]) for a, b, c in found])

        return Pattern(
            self.oracle.variables,
            directed=edges((x, y) for x, y in rules if (y, x) not in rules),
            undirected=edges(pairs_of(self.undirected)),
            bidirected=edges((x, y) for x, y in rules if x < y and (y, x) in rules),
            colliders=triples(self.colliders),
            noncolliders=triples(self.noncolliders),
            ambiguous=triples(self.ambiguous),
            rules=dict(zip(edges(rules), rules.values(), strict=True)),
            suppositions=dict(zip(edges(self.suppositions), self.suppositions.values(), strict=True)),
            non_markov=tuple(sorted(self.oracle.facts(list(self.non_markov), True))) if self.non_markov else (),
            separating_sets=sets_to_offer(self.skeleton),
            notes=tuple(dict.fromkeys([*self.notes, *clashes])),
            data=self.oracle.data,
        )

    def text(self, vertices: Iterable[int], sign: str = "") -> str:
        return joined(self.oracle.names.at(vertices), sign)
