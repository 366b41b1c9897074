"""All that the axioms derive from a graph's separations and some further independences, and how."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations, permutations
from typing import Literal, NamedTuple

from rcpc_logic.logic.solve.cuts import reached_rows
from rcpc_logic.model.axioms import Axioms, Instance
from rcpc_logic.model.bits import mask_of
from rcpc_logic.model.classes import GraphClass
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.facts import Statement, ordered
from rcpc_logic.model.graphs import Pair, sort_vertices
from rcpc_logic.oracles.table import Rows

Axiom = Literal["semigraphoid", "intersection", "composition"]
Sets = list[list[int]]
"""Statements by their two ends, either way round: bit S of the entry is set for the statement given S."""


def sets_of(size: int, statements: Iterable[Statement]) -> Sets:
    table = [[0] * size for _ in range(size)]
    for x, y, given in statements:
        table[x][y] = table[y][x] = table[x][y] | 1 << given
    return table


@cache
def _layout(size: int) -> tuple[Rows, list[int]]:
    """Row x * 2^size + S asks about x given S. And for each vertex, the sets that lack it."""
    sets = range(1 << size)
    lacking = [mask_of(given for given in sets if not given >> vertex & 1) for vertex in range(size)]
    return Rows(size, [(x, given) for x in range(size) for given in sets]), lacking


class Derivation(NamedTuple):
    """Instances of the axioms, and the graph's separations and the listed independences from which they start."""

    steps: list[Instance]
    separations: list[Statement]
    listed: list[Statement]


class Closure:
    """The independences of a graph and some further ones. An axiom is applied to all its sets L in one operation."""

    def __init__(self, graph: Sequence[int], graphs: GraphClass, axioms: Axioms, further: Sets) -> None:
        self.size, self._gaussoid, self._further = (size := len(graph)), axioms == "gaussoid", further
        rows, self._lacking = _layout(size)
        reached = reached_rows(rows, graph, sort_vertices(graphs.parents(graph))[0], graphs)
        self._separations = table = sets_of(size, ())
        for x, y in combinations(range(size), 2):
            table[x][y] = table[y][x] = self._lacking[x] & self._lacking[y] & ~(reached[y] >> (x << size))
        self._holds = [list(map(int.__or__, *both)) for both in zip(table, further, strict=True)]
        self._derived: dict[Pair, list[tuple[int, Axiom, int, int, int]]] = defaultdict(list)
        """For each pair, the sets that each use of an axiom added, with the axiom and its i, j and k."""

    def holds(self, statement: Statement) -> bool:
        """By what has been derived so far."""
        x, y, given = statement
        return bool(self._holds[x][y] >> given & 1)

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
                for axiom, end, sets in self._conclusions(holds[i], j, k):
                    if sets := sets & ~holds[i][end]:
                        holds[i][end] = holds[end][i] = holds[i][end] | sets
                        self._derived[pair := (min(i, end), max(i, end))].append((sets, axiom, i, j, k))
                        pending |= {i: None, end: None}
                        yield *pair, sets

    def _conclusions(self, of_i: Sequence[int], j: int, k: int) -> list[tuple[Axiom, int, int]]:
        """A shift by 2^v adds v to each set, or takes it out."""
        ik_given_j = of_i[k] >> (1 << j) & self._lacking[j]
        both = of_i[j] & ik_given_j
        found: list[tuple[Axiom, int, int]] = [("semigraphoid", k, both), ("semigraphoid", j, both << (1 << k))]
        if self._gaussoid:
            found.append(("composition", j, (of_i[j] & of_i[k]) << (1 << k)))
            found.append(("intersection", j, of_i[j] >> (1 << k) & self._lacking[k] & ik_given_j))
        return found

    def derivation(self, statements: Iterable[Statement]) -> Derivation:
        found, pending = Derivation([], [], []), list(statements)
        for statement in pending:
            x, y, given = statement
            if (step := self._step_to(statement)) is not None:
                found.steps.append(step)
                pending += (premise for premise in step.premises if premise not in pending)
            else:
                (found.separations if self._separations[x][y] >> given & 1 else found.listed).append(statement)
        return found

    def _step_to(self, statement: Statement) -> Instance | None:
        x, y, given = statement
        for sets, axiom, i, j, k in self._derived[x, y]:
            if sets >> given & 1:
                rest = given & ~(1 << j | 1 << k)
                first = i, j, rest | (1 << k if axiom == "intersection" else 0)
                second = i, k, rest | (0 if axiom == "composition" else 1 << j)
                return Instance(axiom, (ordered(first), ordered(second)), (statement,))
        return None
