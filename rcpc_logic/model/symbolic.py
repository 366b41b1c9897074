"""Atoms that belong to no solver, for reading off a claim's clauses what it says of arrows and paths."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from rcpc_logic.model.classes import GraphClass
from rcpc_logic.model.errors import InputError
from rcpc_logic.model.graphs import Pair
from rcpc_logic.model.kinds import Clause


class SymbolicAtoms:
    """The `Atoms` of an unknown graph of the class, in which nothing is ruled out but edges across the `gaps`."""

    def __init__(self, graphs: GraphClass, gaps: Collection[set[int]] = ()) -> None:
        self._graphs, self._gaps = graphs, gaps
        self._numbers: dict[tuple[object, ...], int] = {}
        self._meanings: dict[int, tuple[str, Pair]] = {}

    def pairs(self, kind: str, literals: Iterable[int]) -> tuple[Pair, ...]:
        """The ends of those of the literals that assert an atom of this kind."""
        meanings = (self._meanings[literal] for literal in literals if literal > 0)
        return tuple(sorted({ends for its_kind, ends in meanings if its_kind == kind}))

    def arrow(self, tail: int, head: int) -> Clause:
        return () if {tail, head} in self._gaps else self._atom("arrow", tail, head)

    def bidirected(self, x: int, y: int) -> Clause:
        ruled_out = "bidirected" in self._graphs.refused_kinds or {x, y} in self._gaps
        return () if ruled_out else self._atom("bidirected", min(x, y), max(x, y))

    def head(self, other: int, end: int) -> Clause:
        return self.arrow(other, end) + self.bidirected(other, end)

    def edge(self, x: int, y: int) -> Clause:
        return self.arrow(x, y) + self.head(y, x)

    def ancestor(self, cause: int, effect: int) -> Clause:
        return self._atom("ancestor", cause, effect)

    def adjustment(self, cause: int, outcome: int, given: int) -> Clause:
        raise InputError("on data, a set to adjust for is judged only as a claim of its own")  # no knowledge has one

    def _atom(self, kind: str, start: int, end: int) -> Clause:
        atom = self._numbers.setdefault((kind, start, end), len(self._numbers) + 1)
        self._meanings[atom] = kind, (start, end)
        return () if start == end else (atom,)
