"""The lemmas so far, and the SAT solver that holds them.

There are two kinds of atom: `arrow(x, y)`, and `before(x, y)`, which speaks of one topological order of the
DAG. An arrow that a gap or knowledge rules out has no atom, and is left out of every clause.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

from pysat.solvers import Glucose4

from rcpc_logic.model.bits import members
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.facts import Statement, ordered
from rcpc_logic.model.graphs import Dag, Pair, pairs_of, reverse

Clause = tuple[int, ...]
LemmaKind = Literal["order", "cycle", "required", "given", "gap", "edge", "cut", "parents", "walk"]

_CONFLICTS_BETWEEN_CHECKPOINTS = 1000


class Lemma(NamedTuple):
    """A clause that every consistent DAG satisfies. `about` is the fact, or the vertices, that show it."""

    kind: LemmaKind
    clause: Clause
    about: tuple[int, ...]

    @property
    def statement(self) -> Statement | None:
        if self.kind not in ("gap", "cut", "parents", "walk"):
            return None
        x, y, given = self.about
        return x, y, given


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


class Formula:
    def __init__(self, pairs: Sequence[int], forbidden: Sequence[int]) -> None:
        self.size = len(pairs)
        self.parents = [mask & ~barred for mask, barred in zip(pairs, forbidden, strict=True)]
        """For each vertex, the parents that it may have."""
        self.children = reverse(self.parents)
        self.neighbours = [into | out for into, out in zip(self.parents, self.children, strict=True)]
        self.sat = new_sat()
        self.lemmas: list[Lemma] = []
        self.atoms = 0
        self.arrows: dict[Pair, int] = {}
        self.orders: dict[Pair, int] = {}
        self.arrow_at: dict[int, Pair] = {}
        self.switches: dict[Statement, int] = {}
        """In a trial, the atom to assume in order to have each dependence's lemmas."""
        self.watched: dict[Pair, int] = {}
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

    def add(self, kind: LemmaKind, clause: Clause, about: tuple[int, ...]) -> None:
        if self.switches and kind in ("cut", "parents"):
            clause = (*clause, -self.switches[ordered((about[0], about[1], about[2]))])
        if clause not in self._clauses:
            self._clauses.add(clause)
            self.lemmas.append(Lemma(kind, clause, about))
            self.sat.add_clause(clause)

    def new_atom(self) -> int:
        self.atoms += 1
        return self.atoms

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

    def any_of(self, arrows: Iterable[Pair]) -> Clause:
        """At least one of these arrows."""
        return tuple(filter(None, map(self.arrows.get, arrows)))

    def edge(self, x: int, y: int) -> Clause:
        return self.any_of(((x, y), (y, x)) if x < y else ((y, x), (x, y)))

    def not_all(self, arrows: Sequence[Pair]) -> list[Clause]:
        """Not all of these arrows: one clause, or none if one of them is ruled out already."""
        literals = self.any_of(arrows)
        return [tuple([-literal for literal in literals])] if len(literals) == len(arrows) else []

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

    def guard(self, clause: Clause) -> int:
        """A literal to assume in order to have `clause` hold. It is no part of any lemma."""
        if len(clause) == 1:
            return clause[0]
        if clause not in self._guards:
            self._guards[clause] = self.new_atom()
            self.sat.add_clause((-self._guards[clause], *clause))
        return self._guards[clause]

    def holds(self, clause: Clause, dag: Dag) -> bool:
        for literal in clause:
            tail, head = self.arrow_at[abs(literal)]
            if dag[head] >> tail & 1 == (literal > 0):
                return True
        return False
