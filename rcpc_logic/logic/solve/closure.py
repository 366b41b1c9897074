"""All that the axioms derive from a graph's separations and some further independences, and how."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations, permutations
from typing import NamedTuple

from rcpc_logic.logic.solve.cuts import reached_rows
from rcpc_logic.model.axioms import (
    Axioms,
    Deriving,
    Instance,
    Sets,
    conclusions,
    deriving,
    is_among,
    sets_lacking,
    sets_of,
)
from rcpc_logic.model.classes import GraphClass
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.facts import Statement
from rcpc_logic.model.graphs import Pair, sort_vertices
from rcpc_logic.oracles.table import Rows


@cache
def _rows(size: int) -> Rows:
    """Row x * 2^size + S asks about x given S."""
    return Rows(size, [(x, given) for x in range(size) for given in range(1 << size)])


class Derivation(NamedTuple):
    """Instances of the axioms, and the graph's separations and the listed independences from which they start."""

    steps: list[Instance]
    separations: list[Statement]
    listed: list[Statement]


class Closure:
    """The independences of a graph and some further ones. An axiom is applied to all its sets L in one operation."""

    def __init__(self, graph: Sequence[int], graphs: GraphClass, axioms: Axioms, further: Sets) -> None:
        self.size, self._axioms, self._further = (size := len(graph)), axioms, further
        lacking = sets_lacking(size)
        reached = reached_rows(_rows(size), graph, sort_vertices(graphs.parents(graph))[0], graphs)
        self._separations = table = sets_of(size, ())
        for x, y in combinations(range(size), 2):
            table[x][y] = table[y][x] = lacking[x] & lacking[y] & ~(reached[y] >> (x << size))
        self._holds = [list(map(int.__or__, *both)) for both in zip(table, further, strict=True)]
        self._derived: dict[Pair, list[tuple[int, Deriving, int, int, int]]] = defaultdict(list)
        """For each pair, the sets that each use of an axiom added, with the axiom and its i, j and k."""

    def holds(self, statement: Statement) -> bool:
        """By what has been derived so far."""
        return is_among(self._holds, statement)

    def __iter__(self) -> Iterator[tuple[int, int, int]]:
        """All that holds and is no separation, as two ends and their sets. Short derivations come first."""
        holds = self._holds
        pending: dict[int, None] = {}
        for x, y in combinations(range(self.size), 2):
            if sets := self._further[x][y] & ~self._separations[x][y]:
                pending |= {x: None, y: None}
                yield x, y, sets
        while pending:
            checkpoint()
            del pending[i := next(iter(pending))]
            for j, k in permutations([other for other, sets in enumerate(holds[i]) if sets], 2):
                for axiom, end, sets in conclusions(holds[i], j, k, self._axioms):
                    if sets := sets & ~holds[i][end]:
                        holds[i][end] = holds[end][i] = holds[i][end] | sets
                        self._derived[pair := (min(i, end), max(i, end))].append((sets, axiom, i, j, k))
                        pending |= {i: None, end: None}
                        yield *pair, sets

    def derivation(self, statements: Iterable[Statement]) -> Derivation:
        found, pending = Derivation([], [], []), list(statements)
        for statement in pending:
            if (step := self._step_to(statement)) is not None:
                found.steps.append(step)
                pending += (premise for premise in step.premises if premise not in pending)
            else:
                (found.separations if is_among(self._separations, statement) else found.listed).append(statement)
        return found

    def _step_to(self, statement: Statement) -> Instance | None:
        x, y, given = statement
        for sets, axiom, i, j, k in self._derived[x, y]:
            if sets >> given & 1:
                return deriving(statement, axiom, i, j, k)
        return None
