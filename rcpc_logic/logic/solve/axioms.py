"""Checking a graph against all that the axioms derive from its separations and the listed independences.

Say that A _||_ B | D is listed, and that a graph separates A from C given B and D. A distribution that is Markov to the
graph then has A _||_ C | D. If that is listed as a dependence, no distribution has both the graph and the facts.

The lemmas use an atom for "this statement holds in the distribution". Only those statements get one that some
refutation passes through.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import starmap

from rcpc_logic.logic.solve.closure import Closure, Derivation
from rcpc_logic.logic.solve.cuts import ListedDependences, cut
from rcpc_logic.logic.solve.formula import Formula, Lemma, Meaning
from rcpc_logic.logic.solve.proposer import Proposal
from rcpc_logic.model.axioms import Axioms, Instance, Sets, instances_from, sets_of
from rcpc_logic.model.bits import mask_of, members
from rcpc_logic.model.facts import Statement
from rcpc_logic.model.graphs import Dag

AXIOMS = ("semigraphoid", "intersection", "composition", "weak transitivity")

Implied = Callable[[Formula, Statement], Iterable[Lemma]]
"""What the assumption says of a graph, if a statement holds."""


class AxiomCheck:
    """Weak transitivity has two conclusions, and the SAT solver chooses between them. `choices` has, for each graph
    that passed, the independences that make its separations a gaussoid.

    `only_dependences` says that nothing but a listed dependence can fail a graph, which is quick to see.
    """

    def __init__(self, listed: ListedDependences, axioms: Axioms, implied: Implied, only_dependences: bool) -> None:
        self.listed, self.formula, self.axioms, self._implied = listed, listed.formula, axioms, implied
        self._independences = listed.table.known(True)
        self._independent = sets_of(self.formula.size, self._independences)
        self._only_dependences = only_dependences
        self._dependences: tuple[list[int] | None, Sets] = None, []
        self._atoms: dict[Statement, int] = {}
        self._options: dict[Statement, None] = {}
        self.choices: dict[Dag, list[Statement]] = {}

    def refute(self, proposal: Proposal) -> bool:
        formula, graph = self.formula, proposal.graph
        chosen = [statement for statement in self._options if proposal.says(self._atoms[statement])]
        further = sets_of(formula.size, [*self._independences, *chosen]) if chosen else self._independent
        closure, held = Closure(graph, formula.graphs, self.axioms, further), []
        if self.axioms == "gaussoid":  # a dense graph has few separations, and so leaves few choices to make
            formula.sat.set_phases([*formula.arrow_at, *(-atom for atom in self._atoms.values())])
        for x, y, sets in closure:
            if (wrong := self._dependence_among(x, y, sets)) is not None:
                formula.add("fact", (-self._atom(wrong),), (x, y), wrong[2])
            elif not self._only_dependences:
                held += (new := [(x, y, given) for given in members(sets)])
                wrong = next((statement for statement in new if self._breaks_assumption(statement, graph)), None)
            if wrong is not None:
                self._add(closure.derivation([wrong]), graph)
                return True
        return self.axioms == "gaussoid" and self._refute_by_weak_transitivity(closure, held, graph)

    def needed_edges(self, graph: list[int]) -> list[int] | None:
        """Edges of which every consistent supergraph has one, or None if the graph needs none. For semigraphoids."""
        closure = Closure(graph, self.formula.graphs, self.axioms, self._independent)
        if (wrong := next(filter(None, starmap(self._dependence_among, closure)), None)) is None:
            return None
        sides = self.formula.graphs.sides(graph)
        return [atom for used in closure.derivation([wrong]).separations for atom in cut(self.formula, sides, used)[0]]

    def _refute_by_weak_transitivity(self, closure: Closure, held: list[Statement], graph: Dag) -> bool:
        found = (step for first in held for step in instances_from(first, closure.size, closure.holds, "gaussoid"))
        broken = [step for step in found if not any(map(closure.holds, step.conclusions))]
        for step in broken:
            self._add(closure.derivation(step.premises), graph)
            self._add_step(step)
            self._options |= dict.fromkeys(step.conclusions)
        if not broken:
            self.choices[graph] = held
        return bool(broken)

    def _dependence_among(self, x: int, y: int, sets: int) -> Statement | None:
        """An explanation switches dependences off, by giving `listed` others."""
        if (rows_at := self.listed.dependent) is not self._dependences[0]:
            listed = (self.listed.table.statement(row, v) for v, rows in enumerate(rows_at) for row in members(rows))
            self._dependences = rows_at, sets_of(self.formula.size, listed)
        met = sets & self._dependences[1][x][y]
        return (x, y, min(members(met), key=int.bit_count)) if met else None

    def _breaks_assumption(self, statement: Statement, graph: Dag) -> bool:
        for lemma in self._implied(self.formula, statement):
            if not self.formula.holds(lemma.clause, graph):
                self.formula.add(lemma.kind, (-self._atom(statement), *lemma.clause), lemma.nodes)
                return True
        return False

    def _add(self, derivation: Derivation, graph: Dag) -> None:
        formula, sides = self.formula, self.formula.graphs.sides(graph)
        for step in derivation.steps:
            self._add_step(step)
        for x, y, given in derivation.separations:
            for start, end in (x, y), (y, x):
                edges = cut(formula, sides, (start, end, given))[0]
                formula.add("markov", (self._atom((x, y, given)), *edges), (start, end))
        for statement in filter(self._independences.__contains__, derivation.listed):
            formula.add("fact", (self._atom(statement),), statement[:2], statement[2], independent=True)

    def _add_step(self, step: Instance) -> None:
        denied = (-self._atom(premise) for premise in sorted(step.premises))
        self.formula.add(step.axiom, (*denied, *map(self._atom, step.conclusions)))

    def _atom(self, statement: Statement) -> int:
        x, y, given = statement
        if statement not in self._atoms:
            self._atoms[statement] = self.formula.define(Meaning("independent", (x, y, *members(given))))
        return self._atoms[statement]


def instance_of(formula: Formula, lemma: Lemma) -> Instance | None:
    """The instance of an axiom that a lemma states, if it states one."""
    if lemma.kind not in AXIOMS:
        return None
    nodes = (formula.meanings[abs(literal)].nodes for literal in lemma.clause)
    first, second, *conclusions = ((x, y, mask_of(given)) for x, y, *given in nodes)
    return Instance(lemma.kind, (first, second), tuple(conclusions))  # type: ignore[arg-type]
