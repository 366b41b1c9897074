"""The lemmas so far, and the SAT solver that holds them.

The basic atoms are `arrow(x, y)`, `before(x, y)`, which speaks of one topological order of the graph, and with hidden
causes `bidirected(x, y)`. An edge that a gap or knowledge rules out has no atom, and is left out of every clause.
Claims and assumptions may define further atoms.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

from pysat.solvers import Glucose4

from rcpc_logic.model.adjustment import AdjustmentSet
from rcpc_logic.model.bits import members
from rcpc_logic.model.classes import GraphClass
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.facts import Statement, ordered
from rcpc_logic.model.graphs import (
    Dag,
    Pair,
    bidirected_part,
    closure,
    directed_part,
    leads_to,
    minus,
    pairs_of,
    reverse,
)
from rcpc_logic.model.kinds import KINDS, Clause
from rcpc_logic.model.walks import Sides

_CONFLICTS_BETWEEN_CHECKPOINTS = 1000  # some tens of milliseconds


class Lemma(NamedTuple):
    """A clause that every consistent graph satisfies, and why. docs/certificates.md lists the kinds.

    With `given`, it rests on the fact about its first and last `nodes` given that set. `rival` is a Markov DAG that
    the assumption prefers to those that the clause rules out.
    """

    kind: str
    clause: Clause
    nodes: tuple[int, ...] = ()
    given: int | None = None
    independent: bool = False
    rival: Dag | None = None

    @property
    def statement(self) -> Statement | None:
        return None if self.given is None else ordered((self.nodes[0], self.nodes[-1], self.given))


class Meaning(NamedTuple):
    """What a defined atom says, as a certificate states it."""

    kind: str
    nodes: tuple[int, ...]
    number: int | None = None


def new_sat(clauses: Iterable[Sequence[int]] = (), with_proof: bool = False) -> Any:
    """Glucose: it takes assumptions and budgets, and every step of its proofs is a consequence."""
    sat = Glucose4(with_proof=with_proof)
    for clause in clauses:
        sat.add_clause(clause)
    return sat


def solve(sat: Any, assumptions: Sequence[int]) -> bool:
    """Solve in short spells, so that the time limit and Ctrl-C are heard."""
    while True:
        checkpoint()
        sat.conf_budget(_CONFLICTS_BETWEEN_CHECKPOINTS)
        # expect_interrupt keeps python-sat from taking over the interrupt signal.
        if (answer := sat.solve_limited(assumptions, expect_interrupt=True)) is not None:
            return bool(answer)


def switches_used(sat: Any, goal: Iterable[Clause], switches: Sequence[int]) -> set[int] | None:
    """Those of these assumed literals that a proof of the goal's clauses uses, or None if it has none."""
    used: set[int] = set()
    for clause in goal:
        if solve(sat, [*(-literal for literal in clause), *switches]):
            return None
        used.update(sat.get_core() or ())
    return used.intersection(switches)


class Formula:
    """`parents`, `children`, `spouses` and `neighbours` are those that each vertex may have."""

    def __init__(self, pairs: Sequence[int], forbidden: Sequence[int], graphs: GraphClass) -> None:
        self.size, self.graphs = len(pairs), graphs
        self.parents = minus(pairs, forbidden)
        self.children = reverse(self.parents)
        self.spouses = graphs.possible_spouses(pairs)
        self.neighbours = [a | b | c for a, b, c in zip(self.parents, self.children, self.spouses, strict=True)]
        self.sat = new_sat()
        self.lemmas: list[Lemma] = []
        self.atoms = 0
        self.arrows: dict[Pair, int] = {}
        self.arrow_at: dict[int, Pair] = {}
        self.bidirected_at: dict[int, Pair] = {}
        self.orders: dict[Pair, int] = {}
        self.defined: dict[Meaning, int] = {}
        self.meanings: dict[int, Meaning] = {}
        self.switches: dict[Statement, int] = {}
        """For dependences that can be switched off, the atom to assume in order to have their lemmas."""
        self.watched: dict[Pair, int] = {}
        """The order atoms that each proposal is read with."""
        self.late_gaps: list[Pair] = []
        self.known: list[int] = []
        """The literals that the knowledge states outright. A check must see to them as to those that are assumed."""
        self._bidirected: dict[Pair, Clause] = {}
        self._heads: dict[Pair, Clause] = {}
        self._edges: dict[Pair, Clause] = {}
        self._tests: dict[int, Callable[[Dag], bool]] = {}
        self._standing = list(self.parents)
        self._ordered = list(self.neighbours)
        self._clauses: set[Clause] = set()
        self._guards: dict[Clause, int] = {}
        self.pairs = [(x, y, self.before(x, y)) for x, y in pairs_of(self.neighbours)]
        for x, y, order in self.pairs:
            for tail, head, implied in ((x, y, order), (y, x, -order)):
                if self.parents[head] >> tail & 1:
                    atom = self.arrows[tail, head] = self.new_atom()
                    self.arrow_at[atom] = tail, head
                    self.add("order", (-atom, implied), (tail, head))
            if self.spouses[x] >> y & 1:
                self._define_bidirected(x, y)
            for other, end in (x, y), (y, x):
                self._heads[other, end] = self.arrow(other, end) + self.bidirected(other, end)
            self._edges[x, y] = self._edges[y, x] = self.arrow(x, y) + self.head(y, x)

    def add(
        self,
        kind: str,
        clause: Clause,
        nodes: tuple[int, ...] = (),
        given: int | None = None,
        *,
        independent: bool = False,
        rival: Dag | None = None,
    ) -> None:
        if self.switches and given is not None and not independent:
            clause = (*clause, -self.switches[ordered((nodes[0], nodes[-1], given))])
        if clause not in self._clauses:
            self._clauses.add(clause)
            self.lemmas.append(Lemma(kind, clause, nodes, given, independent, rival))
            self.sat.add_clause(clause)

    def conclude(self, clause: Clause) -> None:
        """For a clause that follows from the lemmas. No path need be followed against an arrow that is forced."""
        self.sat.add_clause(clause)
        if len(clause) == 1 and (arrow := self.arrow_at.get(clause[0])):
            self._standing[arrow[0]] &= ~(1 << arrow[1])

    def has_lemma(self, clause: Clause) -> bool:
        return clause in self._clauses

    def new_atom(self) -> int:
        self.atoms += 1
        return self.atoms

    def define(self, meaning: Meaning, test: Callable[[Dag], bool] | None = None) -> int:
        """The atom with this meaning. If claims use it, `test` says whether it holds in a graph."""
        if meaning not in self.defined:
            self.defined[meaning] = self.new_atom()
            self.meanings[self.atoms] = meaning
            if test is not None:
                self._tests[self.atoms] = test
        return self.defined[meaning]

    def arrow(self, tail: int, head: int) -> Clause:
        return (atom,) if (atom := self.arrows.get((tail, head))) else ()

    def bidirected(self, x: int, y: int) -> Clause:
        return self._bidirected.get((x, y), ())

    def head(self, other: int, end: int) -> Clause:
        return self._heads.get((other, end), ())

    def edge(self, x: int, y: int) -> Clause:
        return self._edges.get((x, y), ())

    def ancestor(self, cause: int, effect: int) -> Clause:
        """Lemmas make it true along every path. `refute_missing_path` sees to the converse."""
        if (meaning := Meaning("ancestor", (cause, effect))) not in self.defined:
            if not leads_to(self.children, cause, effect):
                return ()
            parents = self._standing
            above = closure(parents, 1 << effect, ~(1 << cause))
            between = closure(self.children, 1 << cause, above) ^ 1 << cause | 1 << effect
            new = [v for v in members(between) if Meaning("ancestor", (cause, v)) not in self.defined]
            reached = {
                v: self.define(Meaning("ancestor", (cause, v)), partial(KINDS["ancestor"].holds, nodes=(cause, v)))
                for v in members(between)
            }
            for head in new:
                for tail in members(parents[head] & (between | 1 << cause)):
                    so_far = () if tail == cause else (-reached[tail],)
                    self.add(
                        "path",
                        (*so_far, -self.arrows[tail, head], reached[head]),
                        tuple(dict.fromkeys((cause, tail, head))),
                    )
        return (self.defined[meaning],)

    def adjustment(self, cause: int, outcome: int, given: int) -> Clause:
        """`refute_misjudged_set` gives it its meaning."""
        adjustment = AdjustmentSet(self.graphs, cause, outcome, given)
        meaning = Meaning("adjustment", (cause, outcome, *members(given)))
        return (self.define(meaning, lambda graph: adjustment.flaw(graph) is None),)

    def possible_and_standing(self) -> tuple[Sides, Sides]:
        """The edges that have atoms, and the same without the opposites of forced arrows."""
        return (
            Sides(self.parents, self.children, self.spouses),
            Sides(self._standing, reverse(self._standing), self.spouses),
        )

    def edges_of(self, graph: Dag) -> list[int]:
        """The atom of each edge of a graph."""
        arrows = [self.arrows[tail, head] for head, mask in enumerate(directed_part(graph)) for tail in members(mask)]
        return arrows + [self._bidirected[pair][0] for pair in pairs_of(bidirected_part(graph))]

    def graph_of(self, atoms: Iterable[int]) -> list[int]:
        """The graph with those of these atoms that are edges."""
        graph = [0] * self.size
        for atom in atoms:
            if pair := self.arrow_at.get(atom) or self.bidirected_at.get(atom):
                graph[pair[1]] |= 1 << pair[0]
                if atom in self.bidirected_at:
                    graph[pair[0]] |= 1 << pair[1]
        return graph

    def before(self, x: int, y: int) -> int:
        if (literal := self.orders.get((x, y))) is None:
            literal = self.new_atom() if x < y else -self.new_atom()
            self.orders[x, y], self.orders[y, x] = literal, -literal
        return literal

    def watched_before(self, x: int, y: int) -> int:
        """`before`, for a lemma that bites only if each proposed order is read with this literal in it."""
        literal = self.before(x, y)
        if (pair := (x, y) if x < y else (y, x)) not in self.watched:
            self.watched[pair] = abs(literal)
            if not self._ordered[x] >> y & 1:
                self.forbid_triangles(x, y, self._ordered[x] & self._ordered[y])
                self._ordered[x] |= 1 << y
                self._ordered[y] |= 1 << x
        return literal

    def forbid_cycle(self, cycle: Sequence[int]) -> None:
        start = cycle.index(min(cycle))
        vertices = (*cycle[start:], *cycle[:start])
        self.add("cycle", tuple(map(self.before, (*vertices[1:], vertices[0]), vertices)), vertices)

    def forbid_triangles(self, x: int, y: int, thirds: int) -> None:
        orders = self.orders
        x_y = self.before(x, y)
        for z in members(thirds):
            y_z, z_x = orders[y, z], orders[z, x]
            for lemma in (Lemma("cycle", (-x_y, -y_z, -z_x), (x, y, z)), Lemma("cycle", (x_y, y_z, z_x), (z, y, x))):
                self.lemmas.append(lemma)
                self.sat.add_clause(lemma.clause)

    def forbid_edge(self, x: int, y: int, given: int) -> None:
        """For a separating set that turns up after the pair got its atoms."""
        self.late_gaps.append((x, y))
        for atom in self.edge(x, y):
            self.add("gap", (-atom,), (x, y), given, independent=True)

    def guard(self, clause: Clause) -> int:
        """A literal to assume in order to have `clause` hold. It is no part of any lemma."""
        if len(clause) == 1:
            return clause[0]
        if clause not in self._guards:
            self._guards[clause] = self.new_atom()
            self.sat.add_clause((-self._guards[clause], *clause))
        return self._guards[clause]

    def holds(self, clause: Clause, graph: Dag) -> bool:
        for literal in clause:
            if arrow := self.arrow_at.get(abs(literal)):
                tail, head = arrow
                true = graph[head] >> tail & 1 == 1 and not graph[tail] >> head & 1
            else:
                true = self._tests[abs(literal)](graph)
            if true == (literal > 0):
                return True
        return False

    def _define_bidirected(self, x: int, y: int) -> None:
        atom = self.define(Meaning("bidirected", (x, y)), partial(KINDS["bidirected"].holds, nodes=(x, y)))
        self._bidirected[x, y] = self._bidirected[y, x] = (atom,)
        self.bidirected_at[atom] = x, y
        for arrow in ((x, y), (y, x)):
            for literal in self.arrow(*arrow):
                self.add("ancestral", (-atom, -literal), arrow)
