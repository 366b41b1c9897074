"""Putting claims to the solver, and reading off their verdicts."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, partial

from rcpc_logic.logic.solve.solver import Solver
from rcpc_logic.model.claims import Claim, ClaimKey
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.graphs import Pair, minus, pairs_of
from rcpc_logic.model.kinds import Clause, kind_of, negation
from rcpc_logic.model.pattern import Pattern


class ClaimSolver:
    def __init__(self, solver: Solver) -> None:
        self.solver, self.evidence = solver, solver.evidence
        self.names = solver.evidence.oracle.names
        self.arrows = cache(self.names.arrows)
        self._clauses: dict[ClaimKey, list[Clause]] = {}

    def claims_of(self, pattern: Pattern) -> list[Claim]:
        """Its claims, with those of its gaps that no independence fact settles outright."""
        checkpoint()
        gaps = pairs_of(minus(self.evidence.pairs, pattern.neighbours))
        return [*pattern.claims(), *(Claim("gap", self.names.at(pair)) for pair in gaps)]

    def clauses(self, claim: Claim) -> list[Clause]:
        if (key := claim.key) not in self._clauses:
            checkpoint()
            self._clauses[key] = kind_of(claim.kind).clauses(self.solver.formula, claim.arguments(self.names))
        return self._clauses[key]

    def settle(self, claims: Iterable[Claim]) -> None:
        solver = self.solver
        goals = [self.clauses(claim) for claim in claims if self.off_skeleton(claim) is None]
        solver.settle([clause for goal in goals for clause in goal], "claims")
        solver.settle([clause for goal in goals if not solver.forces(goal) for clause in negation(goal)], "witnesses")

    def off_skeleton(self, claim: Claim) -> Pair | None:
        """Where a skeleton is taken as given, a pair on which the claim differs from it."""
        if edges := self.evidence.edges:
            nodes = self.names.numbers(claim.nodes)
            for (one, other), adjacent in kind_of(claim.kind).adjacencies.items():
                if edges[nodes[one]] >> nodes[other] & 1 != adjacent:
                    return nodes[one], nodes[other]
        return None

    def is_assumed(self, claim: Claim) -> bool:
        return bool(self.evidence.edges) and claim.kind in ("edge", "gap")

    def of(self, claim: Claim) -> Claim:
        """The claim with its verdict, by what has been settled so far."""
        checkpoint()
        solver, judged = self.solver, partial(Claim, claim.kind, claim.nodes, sets=claim.sets)
        if (pair := self.off_skeleton(claim)) is not None:
            return judged("undecided", p=self.evidence.gap_fact(pair).p)
        if self.is_assumed(claim):
            return judged("assumed")
        goal = self.clauses(claim)
        if solver.forces(goal):
            return judged("certified")
        if (witness := next(filter(None, map(solver.refutations.get, goal)), None)) is not None:
            opposite = negation(goal)
            if solver.forces(opposite):
                return judged("contradicted", self.arrows(witness))
            if (example := next(filter(None, map(solver.refutations.get, opposite)), None)) is not None:
                return judged("unsupported", self.arrows(witness), self.arrows(example))
        return judged("undecided")
