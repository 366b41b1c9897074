"""An unknown DAG, an unknown oracle that it is consistent with, and unknown marks on its skeleton."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from functools import cache, partial
from itertools import combinations, permutations
from string import ascii_uppercase
from typing import NamedTuple

from rcpc_logic.model.axioms import Axioms, instances
from rcpc_logic.model.bits import members, others, subsets
from rcpc_logic.model.facts import Statement, named
from rcpc_logic.model.graphs import Pair, Triple
from rcpc_logic.model.names import Names
from rcpc_logic.oracles.graph import Graph
from rcpc_logic.proving.circuit import FALSE, TRUE, Circuit

_TAIL, _HEAD = 0, 1
_ENDS = [(_TAIL, _TAIL), (_TAIL, _HEAD), (_HEAD, _TAIL), (_HEAD, _HEAD)]

Projection = dict[tuple[int, int, int, int], int]
"""For u, v, the mark at u and the mark at v: whether an open walk joins them so."""


class Marks(NamedTuple):
    """A pattern, as a literal for each mark. A triple has its smaller end first, and a missing key is false."""

    arrows: dict[Pair, int]
    colliders: dict[Triple, int]
    noncolliders: dict[Triple, int]
    walks: dict[bool, dict[Statement, int]]
    """For `open_walk` (True) and `possible_walk`, an atom for each one asked about. `walks.py` gives their meaning."""


class Unknowns(Circuit):
    """A skeleton and an oracle of which nothing is assumed: an atom for each pair, and one for each statement."""

    def __init__(self, size: int, keep_proof: bool = False) -> None:
        super().__init__(keep_proof)
        self.size, self.vertices, self.names = size, range(size), Names(list(ascii_uppercase[:size]))
        self.edges = {pair: self.atom() for pair in combinations(self.vertices, 2)}
        self.triples = [(a, b, c) for a, b, c in permutations(self.vertices, 3) if a < c]
        self.dependences = {(x, y, given): self.atom() for x, y in self.edges for given in subsets(others(size, x, y))}

    def edge(self, u: int, v: int) -> int:
        return self.edges.get((min(u, v), max(u, v)), FALSE)

    def dependent(self, x: int, y: int, given: int) -> int:
        return self.dependences[min(x, y), max(x, y), given]

    def unshielded(self, a: int, b: int, c: int) -> int:
        return self.all([self.edge(a, b), self.edge(b, c), -self.edge(a, c)])

    def any_arrows(self) -> dict[Pair, int]:
        """Each edge points either way, or is undirected."""
        arrows = {}
        for (u, v), edge in self.edges.items():
            directed, forwards = self.all([edge, self.atom()]), self.atom()
            arrows[u, v], arrows[v, u] = self.all([directed, forwards]), self.all([directed, -forwards])
        return arrows

    def new_walks(self) -> dict[bool, dict[Statement, int]]:
        return {surely: defaultdict(self.atom) for surely in (True, False)}

    def any_marks(self) -> Marks:
        marks = Marks(self.any_arrows(), {}, {}, self.new_walks())
        for triple in self.triples:
            settled, collides = self.all([self.unshielded(*triple), self.atom()]), self.atom()
            marks.colliders[triple] = self.all([settled, collides])
            marks.noncolliders[triple] = self.all([settled, -collides])
        return marks


class World(Unknowns):
    """Every edge points from the lower vertex to the higher, which gives every DAG up to the names of its variables.

    The oracle obeys the axioms, and is Markov and adjacency-faithful to the DAG, or else faithful.
    """

    def __init__(self, size: int, faithful: bool, axioms: Axioms, keep_proof: bool = False) -> None:
        super().__init__(size, keep_proof)
        self._walks: Callable[[int, int], Projection] = cache(self._walks_through)
        self.connections = {statement: self._connected(*statement) for statement in self.dependences}
        if faithful:
            self.dependences = self.connections
            return
        for statement, dependent in self.dependences.items():
            self.require([-dependent, self.connections[statement]])
            self.require([-self.edges[statement[:2]], dependent])
        for instance in instances(size, axioms):
            premises = [self.dependences[statement] for statement in instance.premises]
            self.require([*premises, *(-self.dependences[statement] for statement in instance.conclusions)])

    def arrow(self, tail: int, head: int) -> int:
        return self.edges.get((tail, head), FALSE)

    def collides(self, a: int, b: int, c: int) -> int:
        return self.all([self.arrow(a, b), self.arrow(c, b)])

    def true_arrows(self) -> dict[Pair, int]:
        """Any of the DAG's arrows."""
        return {pair: self.all([edge, self.atom()]) for pair, edge in self.edges.items()}

    def true_marks(self) -> Marks:
        """Any marks that hold in the DAG. A collider has its arrows."""
        marks = Marks(self.true_arrows(), {}, {}, self.new_walks())
        for a, b, c in self.triples:
            settled = self.all([self.unshielded(a, b, c), self.atom()])
            drawn = [marks.arrows.get((end, b), FALSE) for end in (a, c)]
            marks.colliders[a, b, c] = self.all([settled, *drawn])
            marks.noncolliders[a, b, c] = self.all([settled, -self.collides(a, b, c)])
        return marks

    def forced(self, a: int, b: int) -> int:
        """Whether the edge a - b is there, and no order with b before a turns the skeleton into a Markov DAG.

        In a semigraphoid an order does so just when each variable, given its earlier neighbours, is independent of the
        other earlier variables. That depends only on the set of those, so the orders are paths through the subsets.
        """
        may_begin = {0: TRUE}
        for first in range(1, 1 << self.size):
            lasts = [last for last in members(first) if last != a or first >> b & 1]
            may_begin[first] = self.any(
                [self.all([may_begin[first ^ 1 << v], self._may_follow(v, first ^ 1 << v)]) for v in lasts]
            )
        return self.all([self.edge(a, b), -may_begin[(1 << self.size) - 1]])

    def oracle(self) -> Graph:
        """That of the last solution."""
        names = self.names
        cancelled = [
            named(names, statement, True).statement
            for statement, dependent in self.dependences.items()
            if self.holds(self.connections[statement]) and not self.holds(dependent)
        ]
        return Graph(names.sorted, self.drawn(self.edges), cancelled)

    def drawn(self, arrows: dict[Pair, int]) -> list[tuple[str, str]]:
        """Those that hold in the last solution, by name."""
        return [(self.names[u], self.names[v]) for (u, v), literal in arrows.items() if self.holds(literal)]

    def _may_follow(self, vertex: int, earlier: int) -> int:
        def is_kept(statement: Statement) -> int:
            """It need hold only if all the earlier neighbours are given."""
            return self.any([-self.dependent(*statement), *map(edge, members(earlier ^ statement[2]))])

        edge = partial(self.edge, vertex)
        return self.all([is_kept((vertex, u, given)) for u in members(earlier) for given in subsets(earlier ^ 1 << u)])

    def _connected(self, x: int, y: int, given: int) -> int:
        walks = self._walks(given, others(self.size, x, y) ^ given)
        return self.any([walks[x, y, at_x, at_y] for at_x, at_y in _ENDS])

    def _walks_through(self, given: int, summed_out: int) -> Projection:
        """The open walks between the other vertices whose inner vertices are all among these.

        A walk is open if its colliders are given and its non-colliders are not. One vertex is removed at a time, the
        lowest first, so that most of the work is shared among statements. Of the walks that return to their start,
        only those with two tails are kept: any other can be cut out of a longer walk, which stays open.
        """
        left = members((1 << self.size) - 1 ^ given ^ summed_out)
        keys = [(u, v, *ends) for u in left for v in left for ends in _ENDS if u < v or (u == v and not any(ends))]
        if not given | summed_out:
            walks = {key: self.arrow(*key[:2]) if key[2:] == (_TAIL, _HEAD) else FALSE for key in keys}
        else:
            w = (given | summed_out).bit_length() - 1
            before = self._walks(given & ~(1 << w), summed_out & ~(1 << w))
            if given >> w & 1:
                turns = {(_HEAD, _HEAD): TRUE}
            else:  # two heads meet at w only by a detour that leaves it and returns by tails
                turns = dict.fromkeys(_ENDS, TRUE) | {(_HEAD, _HEAD): before[w, w, _TAIL, _TAIL]}
            walks = {}
            for u, v, at_u, at_v in keys:
                through = ([before[u, w, at_u, i], turn, before[w, v, j, at_v]] for (i, j), turn in turns.items())
                walks[u, v, at_u, at_v] = self.any([before[u, v, at_u, at_v], *map(self.all, through)])
        return walks | {(v, u, at_v, at_u): literal for (u, v, at_u, at_v), literal in walks.items()}
