"""The meaning of `open_walk` and `possible_walk`. A circuit for each would be too large, so clauses come on demand."""

from __future__ import annotations

from collections import defaultdict
from functools import cache, cached_property
from itertools import permutations, product

from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.facts import Statement
from rcpc_logic.model.graphs import Pair
from rcpc_logic.proving.unknown import UnknownGraph
from rcpc_logic.proving.world import Marks, World

Turns = dict[tuple[int, int, int], dict[int, int]]
"""For a, b, and 1 if b is given or else 0: for each c, whether a walk that came from a to b may go on to c."""


class Walks:
    """Every clause added here holds when each atom has its right value, so none can hide a counterexample."""

    def __init__(self, world: World, marks: Marks, surely: bool) -> None:
        self._world, self._marks, self._surely = world, marks, surely
        self._atoms = marks.walks[surely]
        self._edges = list(permutations(world.vertices, 2))
        self._bounded: set[Statement] = set()

    def bound(self) -> None:
        """If each sure turn is open in the DAG, a sure walk is a d-connection. If each open turn is possible, a
        d-connection is a possible walk."""
        for statement, atom in self._atoms.items():
            if statement not in self._bounded:
                self._bounded.add(statement)
                self._world.require([-self._turns_agree, -self._exceeds(atom, self._world.connections[statement])])

    def corrections(self) -> list[int]:
        """The right literal for each atom that is wrong in the last solution. Clauses now rule that error out."""
        world, wrong = self._world, []
        holds = cache(world.holds)
        for (x, y, given), atom in self._atoms.items():
            checkpoint()
            walked = [(x, b) for b in world.vertices if world.holds(world.edge(x, b))]
            for a, b in walked:
                walked += [(b, c) for c, turn in self._onward(a, b, given) if holds(turn) and (b, c) not in walked]
            arrives = any(b == y for _, b in walked)
            if arrives != world.holds(atom):
                wrong.append(atom if arrives else -atom)
                if arrives:
                    self._propagate((x, y, given))
                else:
                    self._cut((x, y, given), walked)
        return wrong

    def _propagate(self, statement: Statement) -> None:
        """Any walk makes the atom true."""
        world, (x, y, given) = self._world, statement
        walked: dict[Pair, int] = defaultdict(world.atom)
        for a, b in self._edges:
            if a == x:
                world.require([-world.edge(a, b), walked[a, b]])
            if b == y:
                world.require([-walked[a, b], self._atoms[statement]])
            for c, turn in self._onward(a, b, given):
                world.require([-walked[a, b], -turn, walked[b, c]])

    def _cut(self, statement: Statement, walked: list[Pair]) -> None:
        """None of these edges ends at y, so the atom needs a first edge or a turn that leads to some other."""
        world, (x, _, given) = self._world, statement
        first = [world.edge(x, b) for b in world.vertices if (x, b) not in walked]
        turns = [turn for a, b in walked for c, turn in self._onward(a, b, given) if (b, c) not in walked]
        world.require([-self._atoms[statement], *first, *turns])

    def _onward(self, a: int, b: int, given: int) -> list[tuple[int, int]]:
        """Each next vertex, with its turn. As in `Vocabulary.connects`, no step joins two given vertices."""
        turns = self._turns[a, b, given >> b & 1].items()
        return [(c, turn) for c, turn in turns if not (given >> b & given >> c & 1)]

    @cached_property
    def _turns(self) -> Turns:
        world, graph = self._world, UnknownGraph(self._world, self._marks)

        def turn(a: int, b: int, c: int, given: int) -> int:
            first, middle, last = world.names.at((a, b, c))
            return (graph.edge(middle, last) & graph.open_at(first, middle, last, given == 1, self._surely)).literal

        return {
            (a, b, given): {c: turn(a, b, c, given) for c in world.vertices if c != b}
            for (a, b), given in product(self._edges, (0, 1))
        }

    @cached_property
    def _turns_agree(self) -> int:
        world, disagreements = self._world, []
        for (a, b, given), onward in self._turns.items():
            for c, turn in onward.items():
                is_open = world.all([world.edge(b, c), world.collides(a, b, c) if given else -world.collides(a, b, c)])
                disagreements.append(world.all([world.edge(a, b), self._exceeds(turn, is_open)]))
        return -world.any(disagreements)

    def _exceeds(self, by_marks: int, in_dag: int) -> int:
        """The marks are sure of what is not so in the DAG, or they rule out what is."""
        return self._world.all([by_marks, -in_dag] if self._surely else [-by_marks, in_dag])
