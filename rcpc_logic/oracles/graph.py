"""Oracles that have a DAG: what it d-separates is independent, and a subclass may add more."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np

from rcpc_logic.model.errors import InputError, located
from rcpc_logic.model.facts import Statement
from rcpc_logic.model.graphs import Dag, find_cycles, from_arrows, sort_vertices
from rcpc_logic.model.knowledge import ArrowLike
from rcpc_logic.model.names import joined, listed
from rcpc_logic.oracles.arrays import (
    DEPENDENT,
    Answers,
    Bools,
    Bytes,
    Floats,
    Ints,
    batches,
    bits_at,
    by_size,
    own_bits,
    row_sets,
    to_bytes,
    transposed,
    unpack,
)
from rcpc_logic.oracles.base import ALWAYS_TABULATED, Oracle, Query
from rcpc_logic.oracles.facts import StatementLike, read_statements, statements_of
from rcpc_logic.oracles.marginal import Marginal
from rcpc_logic.oracles.reach import reach
from rcpc_logic.oracles.residues import Residues, may_factorise
from rcpc_logic.oracles.table import all_rows

_QUESTIONS_AT_ONCE = 1 << 12  # a few megabytes for each thousand variables


class Structural(Oracle):
    """With `hidden`, which names some of the variables, each constructor gives a `Marginal` of the model."""

    graph: Dag

    def __new__(cls, *arguments: Any, hidden: Iterable[str] = (), **keywords: Any) -> Any:
        return super().__new__(cls) if hidden in ((), []) else Marginal(cls(*arguments, **keywords), hidden)

    def set_graph(self, arrows: Iterable[tuple[int, int]]) -> None:
        self.graph = tuple(from_arrows(self.size, arrows))
        self.order, backwards = sort_vertices(self.graph)
        if backwards:
            cycle = self.names.at(find_cycles(self.graph)[0])
            raise InputError(f"found the cycle {joined((*cycle, cycle[0]), ' -> ')}, expected an acyclic graph")

    def cancels(self, x: Ints, y: Ints, given: Ints) -> Bools:
        """Which of these d-connected statements hold all the same."""
        raise NotImplementedError

    def ask(self, x: Ints, y: Ints, given: Ints) -> Answers:
        if "answers" in vars(self):
            return self.answers[x, (1 << given).sum(axis=1), y]
        independent = ~own_bits(self._reach(x, given), y)
        connected = np.flatnonzero(~independent)
        independent[connected] = self.cancels(x[connected], y[connected], given[connected])
        return np.asarray(independent, np.int8)

    def fill(self, answers: Answers) -> None:
        """One pass over the graph answers every question of a small table."""
        if self.size > ALWAYS_TABULATED:
            super().fill(answers)
            return
        rows = all_rows(self.size)[0]
        x, y, given, row = _cells(self.size)
        holds = ~unpack(reach(self.graph, self.order, rows.source, rows.free), len(rows.questions))[y, row]
        connected = np.flatnonzero(~holds)
        holds[connected] = self.cancels_in_table(x[connected], y[connected], given[connected])
        answers[x, given, y] = answers[y, given, x] = holds

    def cancels_in_table(self, x: Ints, y: Ints, given: Ints) -> Bools:
        """`cancels`, for all the d-connected statements of a small model, with their sets as masks."""
        with_x, with_y = given | 1 << x, given | 1 << y
        holds = may_factorise(*(self.all_signatures[sets] for sets in (with_x | with_y, given, with_x, with_y)))
        for at in np.flatnonzero(holds).tolist():
            holds[at] = self.factorises(int(x[at]), int(y[at]), int(given[at]))
        return holds

    def factorises(self, x: int, y: int, given: int) -> bool:
        """Whether a model that `has_signatures` makes this one statement hold, by exact arithmetic."""
        raise NotImplementedError

    @cached_property
    def all_signatures(self) -> Residues:
        return self.signatures(np.arange(self.size)[None])[:, 0]

    def d_connects(self, statements: Sequence[Statement]) -> Bools:
        connected = np.empty(len(statements), bool)
        ends = np.array([statement[:2] for statement in statements], np.intp)
        for positions, given in by_size([statement[2] for statement in statements]):
            connected[positions] = own_bits(self._reach(ends[positions, 0], given), ends[positions, 1])
        return connected

    def suspects(self, questions: Sequence[Query]) -> list[int]:
        """The variables that are d-connected."""
        found: list[int] = []
        for part in batches(len(questions), _QUESTIONS_AT_ONCE):
            starts, sets = zip(*questions[part], strict=True)
            everything = (1 << len(starts)) - 1
            free = [everything ^ rows for rows in transposed(sets, self.size)]
            reached = reach(self.graph, self.order, row_sets(self.size, np.array(starts)[:, None]), free)
            found += (mask ^ 1 << x for x, mask in zip(starts, transposed(reached, len(starts)), strict=True))
        return found

    def depends(self, x: Ints, y: Ints, given: Ints) -> Bools:
        return ~self.cancels(x, y, given)

    def marginal_graph(self) -> Bools:
        if "answers" in vars(self):
            return np.equal(self.answers[:, 0], DEPENDENT)
        return unpack(self.dependents([(vertex, 0) for vertex in range(self.size)]), self.size)

    def closeness(self, x: Ints, y: Ints) -> Floats:
        """Parents first, since they separate the most, and then children."""
        return np.asarray((2 * bits_at(self._parent_bytes, x, y) + bits_at(self._parent_bytes, y, x)) / 2)

    @cached_property
    def _parent_bytes(self) -> Bytes:
        return to_bytes(self.graph, self.size)

    def _reach(self, x: Ints, given: Ints) -> list[int]:
        everything = (1 << len(x)) - 1
        free = [everything ^ rows for rows in row_sets(self.size, given)]
        return reach(self.graph, self.order, row_sets(self.size, x[:, None]), free)


class Graph(Structural):
    """D-separation in a DAG, and optionally more independences."""

    def __init__(
        self,
        variables: Iterable[str],
        edges: Iterable[ArrowLike] = (),
        also_independent: Iterable[StatementLike] = (),
        *,
        hidden: Iterable[str] = (),
    ) -> None:
        super().__init__(variables)
        with located("edges"):
            self.set_graph([self.names.arrow(edge) for edge in listed(edges)])
        with located("also_independent"):
            self.extra = frozenset(read_statements(self.names, also_independent))
        self.semigraphoid = self.compositional = self.faithful = not self.extra

    def cancels(self, x: Ints, y: Ints, given: Ints) -> Bools:
        if not self.extra:
            return np.zeros(len(x), bool)
        return np.array([statement in self.extra for statement in statements_of(x, y, given)], bool)

    def cancels_in_table(self, x: Ints, y: Ints, given: Ints) -> Bools:
        holds = np.zeros((self.size, self.size, 1 << self.size), bool)
        for statement in self.extra:
            holds[statement] = True
        return holds[x, y, given]


@cache
def _cells(size: int) -> tuple[Ints, Ints, Ints, Ints]:
    """Each statement once: its ends x < y, its set as a mask, and the row of its question (x, set)."""
    starts, sets = np.nonzero(all_rows(size)[1])
    ends = np.arange(size)
    row, y = np.nonzero((ends > starts[:, None]) & (sets[:, None] >> ends & 1 == 0))
    return starts[row], y, sets[row], row
