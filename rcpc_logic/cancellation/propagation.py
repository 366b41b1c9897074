"""The conditions of Theorem A.2, under which cancelled paths UF-separate U from T given Z.

For sets X and Y that are disjoint from U, T and Z, either is enough:

1. X _||_ Y | Z, and every open path from U to T has a part that runs from X to Y.
2. U _||_ T | Z, X, together with U _||_ X | Z or T _||_ X | Z. The paper states this twice, for X and for Y.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, compress, islice, product
from typing import TypeVar

from rcpc_logic.cancellation.open_paths import Route, open_paths
from rcpc_logic.cancellation.results import Condition, fact_of
from rcpc_logic.model.bits import mask_of, members, subsets
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.facts import ordered
from rcpc_logic.model.graphs import reverse
from rcpc_logic.model.walks import Sides, bayes_ball
from rcpc_logic.oracles.graph import Structural

_MOST_TRIED = 4096  # paths, or choices of sets: every subset of the other variables in a model of 14

Item = TypeVar("Item")


def independent(model: Structural, left: int, right: int, given: int) -> bool:
    """Whether two sets are: every pair across them is, given any of the other members.

    In a distribution it is enough to ask about each pair once, given the members before them.
    """
    pairs = list(product(members(left), members(right)))
    chain = [ordered((x, y, given | left & (1 << x) - 1 | right & (1 << y) - 1)) for x, y in pairs]
    every = (ordered((x, y, given | more)) for x, y in pairs for more in subsets(left ^ 1 << x | right ^ 1 << y))
    return bool(model.ask_each(chain).all() and (model.semigraphoid or model.ask_each(list(every)).all()))


class Propagation:
    """Finds the sets for one statement, of which `u`, `t` and `given` are masks. `parts` gives the cancelled ones."""

    def __init__(self, model: Structural, u: int, t: int, given: int, parts: Callable[[Route], list[Route]]) -> None:
        self.model, self.u, self.t, self.given, self.parts = model, u, t, given, parts
        self.children = reverse(model.graph)
        self.exhaustive = True
        """Whether no search so far was cut short."""

    def along_paths(self) -> Iterator[Condition]:
        """The first condition, for each smallest X and Y."""
        routes = list(self._bounded(self._routes(self.u, self.t)))
        if not self.exhaustive:
            return
        inner = [
            [part for part in self.parts(route) if not mask_of(_ends(part)) & (self.u | self.t)] for route in routes
        ]
        along = {way for parts in inner for part in parts for way in (part, part[::-1])}
        found = [(x, y) for x, y, done in self._bounded(self._choices(inner)) if done]
        for x, y in found:
            if sum(not (a & ~x or b & ~y) or not (a & ~y or b & ~x) for a, b in found) == 1:
                fact = fact_of(self.model.names, x, y, self.given, True)
                all_along = all(route in along for route in self._routes(x, y))
                yield Condition(self.model.names.of(x), self.model.names.of(y), (fact,), all_along)

    def _choices(self, inner: Sequence[list[Route]]) -> Iterator[tuple[int, int, bool]]:
        """Independent sets X and Y, and whether every path has a part between them. They grow by one part's ends."""
        waiting, seen = [(0, 0)], set()
        for x, y in waiting:
            checkpoint()
            unmet = next((parts for parts in inner if not any(_joins(part, x, y) for part in parts)), None)
            yield x, y, unmet is None
            for part in unmet or ():
                for a, b in _ends(part), _ends(part)[::-1]:
                    left, right = x | 1 << a, y | 1 << b
                    if not left & right and (key := frozenset((left, right))) not in seen:
                        seen.add(key)
                        if independent(self.model, left, right, self.given):
                            waiting.append((left, right))

    def by_independences(self) -> Iterator[Condition]:
        """The second condition, for each smallest X. One with no open path to U or T would only restate U _||_ T."""
        model, names, given = self.model, self.model.names, self.given
        falls, rises = bayes_ball(Sides(model.graph, self.children), self.u | self.t, given)
        free = (1 << model.size) - 1 & ~(self.u | self.t | given)
        for end in self.u, self.t:
            apart = free
            for dependents in model.dependents([(vertex, given) for vertex in members(end)]):
                apart &= ~dependents
            found: list[int] = []
            for x in self._screening(apart, falls | rises):
                needed = (self.u, self.t, given | x), (end, x, given)
                if all(smaller & ~x for smaller in found) and all(independent(model, *sets) for sets in needed):
                    found.append(x)
                    yield Condition(names.of(x), (), tuple(fact_of(names, *sets, True) for sets in needed))

    def _screening(self, pool: int, near: int) -> Iterator[int]:
        """The subsets that meet `near` and separate one member of U from one of T, small ones first."""
        if pool & near:
            every = (mask_of(x) for size in range(pool.bit_count()) for x in combinations(members(pool), size + 1))
            sets = [x for x in self._bounded(every) if x & near]
            u, t = members(self.u)[0], members(self.t)[0]
            yield from compress(sets, self.model.ask_each([ordered((u, t, self.given | x)) for x in sets]))

    def _routes(self, left: int, right: int) -> Iterator[Route]:
        return open_paths(self.model.graph, self.children, left, right, self.given)

    def _bounded(self, items: Iterable[Item]) -> Iterator[Item]:
        rest = iter(items)
        yield from islice(rest, _MOST_TRIED)
        self.exhaustive &= next(rest, None) is None


def _ends(part: Route) -> tuple[int, int]:
    return part[0], part[-1]


def _joins(part: Route, x: int, y: int) -> bool:
    ends = mask_of(_ends(part))
    return bool(ends & x and ends & y)
