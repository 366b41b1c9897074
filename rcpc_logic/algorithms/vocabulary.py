"""The words in which a rule is written, so that one function both runs and is proved.

On a `KnownGraph` each word gives a plain bool or set. On `proving.unknown.UnknownGraph` it gives a formula about every
graph at once. So a rule joins truths with `&`, `|` and `no`, and goes through a range with `some` and `every`.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable
from itertools import combinations
from typing import Any

from rcpc_logic.algorithms.graph import PartlyDirected
from rcpc_logic.model.bits import members
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.errors import LimitError
from rcpc_logic.model.graphs import closure

MAX_SUBSETS_OF = 18  # members. Their subsets take about 200 MB

Truth = Any
"""A bool, or a formula."""
Range = Any
"""A set, or a formula for each candidate that says whether it is a member."""
Turn = Callable[[str, str, str], Truth]
"""Whether a walk may go from the first variable through the second to the third."""


class Vocabulary(ABC):
    """docs/prove.md has the meaning of each word."""

    variables: Range

    @abstractmethod
    def arrow(self, a: str, b: str) -> Truth: ...
    @abstractmethod
    def edge(self, a: str, b: str) -> Truth: ...
    @abstractmethod
    def collider(self, a: str, b: str, c: str) -> Truth: ...
    @abstractmethod
    def noncollider(self, a: str, b: str, c: str) -> Truth: ...
    @abstractmethod
    def leads(self, a: str, b: str) -> Truth: ...
    @abstractmethod
    def walk(self, start: str, second: str, end: str, turn: Turn) -> Truth: ...
    @abstractmethod
    def dependent(self, x: str, y: str, given: Range = ()) -> Truth: ...
    @abstractmethod
    def independent(self, x: str, y: str, given: Range = ()) -> Truth: ...
    @abstractmethod
    def neighbours(self, variable: str) -> Range: ...
    @abstractmethod
    def parents(self, variable: str) -> Range: ...
    @abstractmethod
    def children(self, variable: str) -> Range: ...
    @abstractmethod
    def descendants(self, variable: str) -> Range: ...
    @abstractmethod
    def possible_descendants(self, variable: str) -> Range: ...
    @abstractmethod
    def subsets(self, among: Range) -> Range: ...
    @abstractmethod
    def some(self, among: Range, test: Callable[[Any], Truth]) -> Truth: ...
    @abstractmethod
    def no(self, truth: Truth) -> Truth: ...

    def every(self, among: Range, test: Callable[[Any], Truth]) -> Truth:
        return self.no(self.some(among, lambda member: self.no(test(member))))

    def gap(self, a: str, b: str) -> Truth:
        return (a != b) & self.no(self.edge(a, b))

    def unshielded(self, a: str, b: str, c: str) -> Truth:
        return self.edge(a, b) & self.edge(b, c) & self.gap(a, c)

    def undirected(self, variable: str) -> Range:
        """The other ends of its undirected edges."""
        return self.neighbours(variable) - self.parents(variable) - self.children(variable)

    def open_walk(self, x: str, y: str, given: Range = ()) -> Truth:
        """Whether the marks show a walk from x to y that is open given these variables, in any DAG that has them."""
        return self.connects(x, y, given, surely=True)

    def possible_walk(self, x: str, y: str, given: Range = ()) -> Truth:
        """Whether some walk from x to y is not shown by the marks to be blocked given these variables."""
        return self.connects(x, y, given, surely=False)

    def connects(self, x: str, y: str, given: Range, surely: bool) -> Truth:
        given = names_in(given)

        def turn(a: str, b: str, c: str) -> Truth:
            # The two ends of an edge cannot both be colliders.
            return not (b in given and c in given) and self.open_at(a, b, c, b in given, surely)

        return is_statement(x, y, given) & self.some(self.neighbours(x), lambda second: self.walk(x, second, y, turn))

    def open_at(self, a: str, b: str, c: str, middle_given: bool, surely: bool) -> Truth:
        """Whether a - b - c surely, or else possibly, lets a walk through. It may be shielded, and a may be c."""
        if not surely:
            return self.no(self.open_at(a, b, c, not middle_given, surely=True))
        if middle_given:
            return self.arrow(a, b) & self.arrow(c, b)
        return self.arrow(b, a) | self.arrow(b, c) | self.noncollider(a, b, c)


def names_in(given: Iterable[str]) -> frozenset[str]:
    return frozenset([given] if isinstance(given, str) else given)


def is_statement(x: str, y: str, given: Collection[str]) -> bool:
    return x != y and x not in given and y not in given


class KnownGraph(Vocabulary):
    """A real graph, read by variable name."""

    def __init__(self, graph: PartlyDirected) -> None:
        self._graph, self._names, self._number = graph, graph.oracle.names, graph.oracle.names.number
        self.oracle, self.variables = graph.oracle, graph.oracle.variables

    def arrow(self, a: str, b: str) -> bool:
        return self._graph.children[self._number(a)] >> self._number(b) & 1 == 1

    def edge(self, a: str, b: str) -> bool:
        return self._graph.neighbours[self._number(a)] >> self._number(b) & 1 == 1

    def collider(self, a: str, b: str, c: str) -> bool:
        first, last = sorted((self._number(a), self._number(c)))
        settled = (first, self._number(b), last) not in self._graph.ambiguous
        return self.unshielded(a, b, c) and settled and not self.noncollider(a, b, c)

    def noncollider(self, a: str, b: str, c: str) -> bool:
        return self._graph.noncollider_ends.get((self._number(a), self._number(b)), 0) >> self._number(c) & 1 == 1

    def leads(self, a: str, b: str) -> bool:
        children = self._graph.children
        return closure(children, children[self._number(a)]) >> self._number(b) & 1 == 1

    def walk(self, start: str, second: str, end: str, turn: Turn) -> bool:
        """Whether some walk along edges begins start, second, makes only these turns, and arrives at `end`."""
        pending = [(start, second)] if self.edge(start, second) else []
        seen = set(pending)
        while pending:
            a, b = pending.pop()
            if b == end:
                return True
            onward = [(b, c) for c in self.neighbours(b) if (b, c) not in seen and turn(a, b, c)]
            seen.update(onward)
            pending += onward
        return False

    def dependent(self, x: str, y: str, given: Iterable[str] = ()) -> bool:
        return self._answer(x, y, names_in(given)) is False

    def independent(self, x: str, y: str, given: Iterable[str] = ()) -> bool:
        return self._answer(x, y, names_in(given)) is True

    def neighbours(self, variable: str) -> set[str]:
        return self._at(self._graph.neighbours, variable)

    def parents(self, variable: str) -> set[str]:
        return self._at(self._graph.parents, variable)

    def children(self, variable: str) -> set[str]:
        return self._at(self._graph.children, variable)

    def undirected(self, variable: str) -> set[str]:
        return self._at(self._graph.undirected, variable)

    def descendants(self, variable: str) -> set[str]:
        """All that arrows lead to from it, and itself."""
        return set(self._names.of(closure(self._graph.children, 1 << self._number(variable))))

    def possible_descendants(self, variable: str) -> set[str]:
        """All that arrows and undirected edges lead to from it, and itself."""
        return set(self._names.of(closure(self._graph.possible_children(), 1 << self._number(variable))))

    def subsets(self, among: Iterable[str]) -> set[frozenset[str]]:
        if len(pool := names_in(among)) > MAX_SUBSETS_OF:
            raise LimitError(f"a rule may go through the subsets of {MAX_SUBSETS_OF} variables, not {len(pool)}")
        return {frozenset(subset) for size in range(len(pool) + 1) for subset in combinations(pool, size)}

    def some(self, among: Iterable[Any], test: Callable[[Any], object]) -> bool:
        return any(map(test, among))

    def no(self, truth: object) -> bool:
        return not truth

    def _answer(self, x: str, y: str, given: frozenset[str]) -> bool | None:
        """None where the oracle does not know, and where a variable is named twice."""
        checkpoint()
        return self.oracle.independent(x, y, list(given)) if is_statement(x, y, given) else None

    def _at(self, masks: list[int], variable: str) -> set[str]:
        return set(map(self._names.sorted.__getitem__, members(masks[self._number(variable)])))
