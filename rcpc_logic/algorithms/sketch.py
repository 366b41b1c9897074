"""The graph that an algorithm works on, between the skeleton and the finished pattern."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from rcpc_logic.model.bits import members
from rcpc_logic.model.facts import Fact
from rcpc_logic.model.graphs import Pair, Triple, arrows_of, pairs_of
from rcpc_logic.model.knowledge import KnownArrows
from rcpc_logic.model.names import joined
from rcpc_logic.model.pattern import Group, Pattern
from rcpc_logic.search.skeleton import Skeleton


class Sketch:
    """Edges by vertex, as masks, and what is known of each unshielded triple.

    An edge with a head at both ends is in none of `parents`, `children` and `loose`, so no rule builds on it.
    """

    def __init__(self, skeleton: Skeleton, known: KnownArrows) -> None:
        self.oracle = skeleton.oracle
        self.neighbours = skeleton.neighbours
        size = len(self.neighbours)
        self.loose = list(self.neighbours)
        self.parents, self.children = [0] * size, [0] * size
        self.rules: dict[Pair, str] = {}
        self.colliders: list[Triple] = []
        self.noncolliders: list[Triple] = []
        self.ambiguous: set[Triple] = set()
        self.onward: dict[Pair, int] = {}
        """For (a, b), the vertices c that make (a, b, c) a known non-collider."""
        self.non_markov: list[Fact] = []
        self.notes = [*self.oracle.notes, *skeleton.clashes]
        if any(known.required) or any(known.forbidden):
            self._follow(known)
        self._known_children = list(self.children)

    def _follow(self, known: KnownArrows) -> None:
        arrows = dict.fromkeys(arrows_of(known.required), "knowledge")
        for head, forbidden in enumerate(known.forbidden):
            for tail in members(forbidden & self.neighbours[head]):
                if known.required[head] >> tail & 1:
                    self.notes.append(f"{self._text((tail, head), ' -> ')} is both required and forbidden")
                else:
                    arrows[head, tail] = "knowledge"
        self.draw(arrows)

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
                self.loose[tail] ^= 1 << head
                self.loose[head] ^= 1 << tail
                self.parents[head] |= 1 << tail
                self.children[tail] |= 1 << head

    def mark(self, colliders: Iterable[Triple], noncolliders: Iterable[Triple], rule: str) -> None:
        """Record these triples and draw the colliders. One that knowledge rules out stays ambiguous."""
        arrows = {}
        for a, b, c in colliders:
            if self._known_children[b] & (1 << a | 1 << c):
                self.ambiguous.add((a, b, c))
                self.notes.append(
                    f"the facts make {self._text((a, b), ' -> ')} <- {self._text((c,))} a collider, but the "
                    "knowledge rules that out; it is not drawn"
                )
            else:
                self.colliders.append((a, b, c))
                arrows[a, b] = arrows[c, b] = rule
        self.draw(arrows)
        onward = self.onward
        for a, b, c in noncolliders:
            self.noncolliders.append((a, b, c))
            onward[a, b] = onward.get((a, b), 0) | 1 << c
            onward[c, b] = onward.get((c, b), 0) | 1 << a

    def pattern(self) -> Pattern:
        names, rules = self.oracle.names.sorted, self.rules
        for a, b, c in sorted(t for t in self.noncolliders if t[:2] in rules and (t[2], t[1]) in rules):
            self.notes.append(
                f"the facts make {self._text((a, b, c), ' - ')} a non-collider, but both arrows point into "
                f"{self._text((b,))}"
            )

        def edges(pairs: Iterable[Pair]) -> Group:
            return tuple([(names[x], names[y]) for x, y in sorted(pairs)])

        def triples(found: Iterable[Triple]) -> Group:
            return tuple([(names[a], names[b], names[c]) for a, b, c in sorted(found)])

        return Pattern(
            self.oracle.variables,
            directed=edges((x, y) for x, y in rules if (y, x) not in rules),
            undirected=edges(pairs_of(self.loose)),
            bidirected=edges((x, y) for x, y in rules if x < y and (y, x) in rules),
            colliders=triples(self.colliders),
            noncolliders=triples(self.noncolliders),
            ambiguous=triples(self.ambiguous),
            rules={(names[x], names[y]): rule for (x, y), rule in rules.items()},
            non_markov=tuple(sorted(self.non_markov)),
            notes=tuple(dict.fromkeys(self.notes)),
            data=self.oracle.data,
        )

    def _text(self, vertices: Iterable[int], sign: str = "") -> str:
        return joined(self.oracle.names.at(vertices), sign)
