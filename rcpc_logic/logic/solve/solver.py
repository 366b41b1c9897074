"""One incremental solver for every question about an oracle."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Protocol

from rcpc_logic.logic.solve.adjusting import refute_misjudged_set
from rcpc_logic.logic.solve.ancestry import refute_missing_path, refute_non_mag
from rcpc_logic.logic.solve.axioms import AxiomCheck
from rcpc_logic.logic.solve.blankets import Blankets
from rcpc_logic.logic.solve.cuts import ListedDependences
from rcpc_logic.logic.solve.evidence import Evidence, Listed
from rcpc_logic.logic.solve.formula import Formula, Lemma
from rcpc_logic.logic.solve.on_demand import OnDemand
from rcpc_logic.logic.solve.parents import LocalMarkov, seed_open_skeleton
from rcpc_logic.logic.solve.proposer import Check, Proposal, Proposer
from rcpc_logic.logic.solve.seeds import formula_for, seed_bridges, seed_colliders, seed_edges
from rcpc_logic.model.classes import DAGS, MAGS
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.facts import Statement
from rcpc_logic.model.graphs import Dag, Pair, directed_part, minus, pairs_of, skeleton_of, sort_vertices
from rcpc_logic.model.kinds import Clause
from rcpc_logic.model.mags import separators_in

_STRIKES_BETWEEN_CHECKPOINTS = 1000  # some milliseconds
_FAR_TO_PROPAGATE = 100  # variables; below that, a further atom costs more than it saves


class Restriction(Protocol):
    """What a consistent graph must satisfy besides being Markov. `assumptions.base.Assumption` documents it."""

    independences_are_gaps: bool
    arrows_only_help: bool
    same_for_equivalent_dags: bool
    fact_by_fact: bool

    def prepare(self, loop: Loop) -> None: ...
    def refute(self, loop: Loop, proposal: Proposal) -> bool: ...
    def implied(self, formula: Formula, statement: Statement) -> Iterable[Lemma]: ...


class Loop(Proposer):
    """The proposer of the graphs that are Markov to the evidence, agree with its knowledge, and meet the assumption.

    `markov_checks` leave the assumption out. `listed` checks the dependences of a table, and `axioms` what
    follows from a partial one. `edges_only_help` says that no check fails a graph for having one edge more.
    """

    def __init__(self, evidence: Evidence, assumption: Restriction) -> None:
        formula = formula_for(evidence)
        self.evidence = evidence
        self.listed = ListedDependences(evidence.table, formula) if isinstance(evidence, Listed) else None
        self.markov_checks: list[Check] = [partial(refute_missing_path, formula)]
        if evidence.graphs is MAGS:
            self.markov_checks.append(partial(refute_non_mag, formula))
        if self.listed is not None:
            self.markov_checks.append(self.listed.refute)
        elif evidence.graphs is MAGS:
            self.markov_checks.append(Blankets(evidence, formula).refute)
        self.markov_checks.append(partial(refute_misjudged_set, formula))
        checks: list[Check] = [*self.markov_checks, partial(assumption.refute, self)]
        self.axioms: AxiomCheck | None = None
        if self.listed is not None and evidence.axioms and any(self.listed.table.independent):
            quick = assumption.arrows_only_help and evidence.axioms == "semigraphoid"
            self.axioms = AxiomCheck(self.listed, evidence.axioms, assumption.implied, quick)
            checks.append(self.axioms.refute)
        may_harm = evidence.axioms == "gaussoid" or evidence.beyond_arrows
        self.edges_only_help = assumption.arrows_only_help and not may_harm
        super().__init__(formula, checks, densest=self.edges_only_help and evidence.graphs is DAGS)


class Solver:
    """`graph` is a consistent graph, or None if there is none.

    `refutations` has, for each clause that `settle` has decided, a consistent graph in which it fails, or None
    if it holds in all of them. `witnesses` has every graph found.
    """

    def __init__(self, evidence: Evidence, assumption: Restriction) -> None:
        self.evidence, self.assumption = evidence, assumption
        self.loop = loop = Loop(evidence, assumption)
        self.formula, self.find = loop.formula, loop.find
        self.refutations: dict[Clause, Dag | None] = {}
        self.witnesses: list[Dag] = []
        self.local: LocalMarkov | None = None
        self._masks: dict[int, int] = {}
        if evidence.graphs is DAGS:
            self._seed_families()
        unproved = seed_edges(evidence, self.formula)
        assumption.prepare(loop)
        if (own := evidence.oracle.mag) is not None and evidence.oracle.on_demand:
            self._lean_towards(own)
        self.graph = self.find()
        if self.graph is not None and isinstance(evidence, OnDemand):
            self.graph = self._prove_edges(evidence, self.graph, unproved)
        if self.graph is not None:
            self.witnesses.append(self.graph)

    def settle(self, clauses: Iterable[Clause], stage: str | None = None) -> None:
        """Decide each clause. Every graph found strikes out all that it refutes, so few need be found."""
        pending = [clause for clause in dict.fromkeys(clauses) if clause not in self.refutations][::-1]
        for clause in filter(self.formula.has_lemma, pending):
            self.refutations[clause] = None
            if len(clause) == 1:  # a forced arrow spares lemmas about paths
                self.formula.conclude(clause)
        pending = [clause for clause in pending if clause not in self.refutations]
        total = len(pending)
        for graph in self.witnesses:
            pending = self._strike(pending, graph)
        self._lean_against(pending)
        while pending:
            checkpoint(stage, total - len(pending), total)
            if (found := self._against(pending[-1])) is None:
                self.formula.conclude(pending[-1])
                self.refutations[pending.pop()] = None
                continue
            # Witnesses differ in few families, and sharing the rest keeps thousands of them small.
            self.witnesses.append(tuple(map(self._masks.setdefault, found, found)))
            pending = self._strike(pending, self.witnesses[-1])
            self._lean_against(pending)

    def forces(self, clauses: Iterable[Clause]) -> bool:
        """Whether `settle` has shown that all of these hold."""
        return all(self.refutations.get(clause, ()) is None for clause in clauses)

    def accepts(self, graph: Dag) -> bool:
        """Whether this very graph is consistent."""
        formula = self.formula
        allowed = zip(directed_part(graph), formula.parents, graph, formula.neighbours, strict=True)
        if any(parents & ~may_be_parents or heads & ~pairs for parents, may_be_parents, heads, pairs in allowed):
            return False
        present = set(formula.edges_of(graph))
        atoms = (*formula.arrow_at, *formula.bidirected_at)
        return self.find([atom if atom in present else -atom for atom in atoms]) is not None

    def _against(self, clause: Clause) -> Dag | None:
        """A consistent graph in which the clause fails."""
        formula = self.formula
        if formula.has_lemma(clause):
            return None
        denied = [-literal for literal in clause]
        # Assumed one by one, the first would be followed through a whole tree before it met the second.
        at_once = [formula.new_atom()] if len(clause) > 1 and formula.size > _FAR_TO_PROPAGATE else []
        for atom in at_once:
            formula.sat.append_formula([(-atom, literal) for literal in denied])
        found = self.find(at_once + denied)
        for atom in at_once:
            formula.sat.add_clause([-atom])
        return found

    def _seed_families(self) -> None:
        settled = seed_colliders(self.evidence, self.formula)
        if self.evidence.one_skeleton:
            self.local = LocalMarkov(self.evidence, self.formula, settled, seed_bridges(self.evidence, self.formula))
            self.loop.predecessors = self.local.predecessors
            self.loop.checks.insert(0, self.local.refute)
        else:
            seed_open_skeleton(self.evidence, self.formula)

    def _strike(self, pending: list[Clause], graph: Dag) -> list[Clause]:
        standing = []
        for done, clause in enumerate(pending):
            if not done % _STRIKES_BETWEEN_CHECKPOINTS:
                checkpoint()
            if self.formula.holds(clause, graph):
                standing.append(clause)
            else:
                self.refutations[clause] = graph
        return standing

    def _lean_towards(self, graph: Dag) -> None:
        """A model's own graph is most often consistent, so have it proposed first."""
        formula = self.formula
        edges = {atom: formula.holds((atom,), graph) for atom in (*formula.arrow_at, *formula.bidirected_at)}
        place = {vertex: at for at, vertex in enumerate(sort_vertices(directed_part(graph))[0])}
        orders = [literal for (x, y), literal in formula.orders.items() if place[x] < place[y]]
        formula.sat.set_phases([*(atom if present else -atom for atom, present in edges.items()), *orders])

    def _lean_against(self, pending: Sequence[Clause]) -> None:
        """Have the next proposal fail as many of these as it can. With an open skeleton, that costs more cuts than
        it saves proposals."""
        if not self.evidence.one_skeleton:
            return
        phases: list[int] = []
        for literal in dict.fromkeys(literal for clause in pending for literal in clause):
            if arrow := self.formula.arrow_at.get(abs(literal)):
                order = self.formula.orders[arrow]
                phases += (-literal, -order if literal > 0 else order)
        self.formula.sat.set_phases(phases)

    def _prove_edges(self, evidence: OnDemand, graph: Dag, unproved: Sequence[Pair]) -> Dag | None:
        """Prove each pair an edge, or else find a Markov graph without it, which shows a set that separates it.

        An edge that is proved may be separated all the same, by a set far away. Then no graph is consistent.
        """
        self._close(evidence, self._gaps_in(graph))
        for done, (x, y) in enumerate(unproved):
            checkpoint("edges", done, len(unproved))
            if not evidence.pairs[x] >> y & 1:
                continue
            edge = self.formula.edge(x, y)
            if (sparser := self.find([-literal for literal in edge])) is None:
                self.formula.conclude(edge)
            else:
                self._close(evidence, self._gaps_in(graph := sparser))
        if separators := evidence.try_edges(graph):
            self._close(evidence, separators)
            return self.find()
        return graph

    def _gaps_in(self, graph: Dag) -> dict[Pair, int]:
        gaps = pairs_of(minus(self.evidence.pairs, skeleton_of(graph)))
        return dict(zip(gaps, separators_in(graph)(gaps), strict=True)) if gaps else {}

    def _close(self, evidence: OnDemand, separators: dict[Pair, int]) -> None:
        evidence.close(separators)
        for (x, y), given in separators.items():
            self.formula.forbid_edge(x, y, given)
