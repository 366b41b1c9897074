"""All that the axioms derive from a graph's separations and some further independences, and how."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations, permutations
from typing import NamedTuple

from rcpc_logic.logic.solve.cuts import reached_rows
from rcpc_logic.model.axioms import Axioms, Instance, consequences
from rcpc_logic.model.bits import mask_of
from rcpc_logic.model.classes import GraphClass
from rcpc_logic.model.facts import Statement
from rcpc_logic.model.graphs import sort_vertices
from rcpc_logic.oracles.table import Rows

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
    """The independences of a graph and some further ones. `steps` has how each that was derived so far came about."""

    def __init__(self, graph: Sequence[int], graphs: GraphClass, axioms: Axioms, further: Iterable[Statement]) -> None:
        self.size, self.axioms = (size := len(graph)), axioms
        rows, lacking = _layout(size)
        reached = reached_rows(rows, graph, sort_vertices(graphs.parents(graph))[0], graphs)
        self._separations = table = sets_of(size, ())
        for x, y in combinations(range(size), 2):
            table[x][y] = table[y][x] = lacking[x] & lacking[y] & ~(reached[y] >> (x << size))
        self.further = dict.fromkeys(statement for statement in further if not self.separated(statement))
        self.steps: dict[Statement, Instance] = {}

    def separated(self, statement: Statement) -> bool:
        x, y, given = statement
        return bool(self._separations[x][y] >> given & 1)

    def meets(self, dependences: Sets) -> bool:
        """Whether the semigraphoid axiom derives one of these. It takes all sets L at once, and records no steps."""
        rows = zip(self._separations, sets_of(self.size, self.further), strict=True)
        holds = [list(map(int.__or__, separated, further)) for separated, further in rows]
        changed = {end for statement in self.further for end in statement[:2]}
        while changed:
            row = holds[i := changed.pop()]
            for j, k in permutations([other for other, sets in enumerate(row) if sets], 2):
                both = row[j] & row[k] >> (1 << j)  # the sets L with i _||_ j | L and i _||_ k | L, j
                for end, derived in (k, both), (j, both << (1 << k)):
                    if derived & ~row[end]:
                        if derived & dependences[i][end]:
                            return True
                        row[end] = holds[end][i] = row[end] | derived
                        changed |= {i, end}
        return False

    def holds(self, statement: Statement) -> bool:
        return statement in self.further or statement in self.steps or self.separated(statement)

    def __iter__(self) -> Iterator[Statement]:
        """All that holds and is no separation, derived as it is asked for."""
        yield from self.further
        for step in consequences(self.size, self.further, self.separated, self.axioms):
            self.steps[step.conclusions[0]] = step
            yield step.conclusions[0]

    def derivation(self, statements: Iterable[Statement]) -> Derivation:
        found, pending = Derivation([], [], []), list(statements)
        for statement in pending:
            if (step := self.steps.get(statement)) is not None:
                found.steps.append(step)
                pending += (premise for premise in step.premises if premise not in pending)
            else:
                (found.listed if statement in self.further else found.separations).append(statement)
        return found
