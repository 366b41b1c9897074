"""What the atoms of `graph.open_walk` mean. A circuit for each would be too large, so clauses come on demand."""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property
from itertools import permutations, product

from rcpc_logic.model.bits import mask_of
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.facts import Statement
from rcpc_logic.model.graphs import Pair
from rcpc_logic.proving.unknown import UnknownGraph
from rcpc_logic.proving.world import Marks, World

Turns = dict[tuple[int, int, int], dict[int, int]]
"""For a, b, and 1 if b is given or else 0: for each c, whether a walk that came from a to b may go on to c."""


class OpenWalks:
    """Every clause added here holds when each atom has its right value, so none can hide a counterexample."""

    def __init__(self, world: World, marks: Marks) -> None:
        self._world, self._marks = world, marks
        self._edges = list(permutations(world.vertices, 2))
        self._bounded: set[Statement] = set()

    def bound(self) -> None:
        """Where each turn that the marks allow is open in the DAG, a walk of such turns is a d-connection."""
        for statement, atom in self._marks.open_walks.items():
            if statement not in self._bounded:
                self._bounded.add(statement)
                self._world.require([-atom, -self._turns_are_true, self._world.connections[statement]])

    def corrections(self) -> list[int]:
        """The right literal for each atom that is wrong in the last solution. Clauses now rule that error out."""
        world, wrong = self._world, []
        allowed = {
            key: mask_of(c for c, turn in onward.items() if world.holds(turn))
            for key, onward in (self._turns.items() if self._marks.open_walks else ())
        }
        for (x, y, given), atom in self._marks.open_walks.items():
            checkpoint()
            walked = [(x, b) for b in world.vertices if world.holds(world.edge(x, b))]
            for a, b in walked:
                onward = allowed[a, b, given >> b & 1]
                walked += [(b, c) for c in world.vertices if onward >> c & 1 and (b, c) not in walked]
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
                world.require([-walked[a, b], self._marks.open_walks[statement]])
            for c, turn in self._turns[a, b, given >> b & 1].items():
                world.require([-walked[a, b], -turn, walked[b, c]])

    def _cut(self, statement: Statement, walked: list[Pair]) -> None:
        """None of these edges ends at y, so the atom needs a first edge or a turn that leads to some other."""
        world, (x, _, given) = self._world, statement
        first = [world.edge(x, b) for b in world.vertices if (x, b) not in walked]
        turns = [
            turn for a, b in walked for c, turn in self._turns[a, b, given >> b & 1].items() if (b, c) not in walked
        ]
        world.require([-self._marks.open_walks[statement], *first, *turns])

    @cached_property
    def _turns(self) -> Turns:
        graph, names = UnknownGraph(self._world, self._marks), self._world.names
        return {
            (a, b, given): {
                c: (graph.edge(names[b], names[c]) & graph.open_at(names[a], names[b], names[c], given == 1)).literal
                for c in self._world.vertices
                if c != b
            }
            for (a, b), given in product(self._edges, (0, 1))
        }

    @cached_property
    def _turns_are_true(self) -> int:
        world = self._world
        return -world.any(
            [
                world.all([turn, -world.collides(a, b, c) if given else world.collides(a, b, c)])
                for (a, b, given), onward in self._turns.items()
                for c, turn in onward.items()
            ]
        )
