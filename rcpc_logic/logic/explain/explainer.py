"""Why one claim has its verdict."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from rcpc_logic.logic.explain.adjacency import deciding_test, gap_fact
from rcpc_logic.logic.explain.conflicts import find_conflicts
from rcpc_logic.logic.explain.reasons import PROPOSALS, find_reason
from rcpc_logic.logic.explain.trial import Effort
from rcpc_logic.logic.goals import clauses_of, negation
from rcpc_logic.logic.solve.evidence import assumptions, gather
from rcpc_logic.logic.solve.formula import Clause, Formula
from rcpc_logic.logic.solve.solver import Solver
from rcpc_logic.logic.verdicts import Judge
from rcpc_logic.model.bits import members
from rcpc_logic.model.claims import Claim
from rcpc_logic.model.facts import Statement
from rcpc_logic.model.knowledge import Knowledge
from rcpc_logic.model.results import Explanation
from rcpc_logic.oracles.base import Oracle

_ROUTES_WORTH_READING = 6
_STEPS_SPENT_ON_ROUTES = 2000


class Explainer:
    """Explains any number of claims about one oracle, from one solver."""

    def __init__(self, oracle: Oracle, knowledge: Knowledge | None, assume: str) -> None:
        self.oracle = oracle
        self.assumptions = assumptions(oracle, knowledge, assume)
        self.solver = Solver(gather(oracle, knowledge, assume))
        self.judge = Judge(self.solver)

    def explain(self, claim: Claim, proposals: int = PROPOSALS) -> Explanation:
        """`proposals` bounds the search for facts to drop, where the skeleton is given."""
        oracle, solver, evidence = self.oracle, self.solver, self.solver.evidence
        nodes = oracle.names.numbers(claim.nodes)
        pair = min(nodes[:2]), max(nodes[:2])
        result = Explanation(
            claim, "undecided", oracle.variables, self.assumptions, notes=oracle.notes, data=oracle.data
        )
        # On data an edge or a gap rests on one test, whether or not any DAG fits the others.
        if (differing := self.judge.off_skeleton(claim)) is not None:
            return replace(result, facts=(deciding_test(evidence, differing),))
        if evidence.edges is not None and claim.kind in ("edge", "gap"):
            result = replace(result, verdict="assumed", facts=(deciding_test(evidence, pair),))
            return self._with_orientations(result, pair) if solver.dag is not None else result
        if solver.dag is None:
            tests = (deciding_test(evidence, pair),) if oracle.data and len(nodes) == 2 else ()
            return replace(result, verdict="inconsistent", facts=tests, conflicts=find_conflicts(solver))
        self.judge.settle([claim])
        judged = self.judge.verdict(claim)
        result = replace(result, verdict=judged.verdict or "undecided", witness=judged.witness, example=judged.example)
        if judged.verdict == "unsupported":
            return result
        certified = judged.verdict == "certified"
        skeleton = evidence.skeleton
        if len(nodes) == 2 and not skeleton[pair[0]] >> pair[1] & 1:
            return replace(result, facts=(gap_fact(evidence, pair),))

        def goal(formula: Formula) -> list[Clause]:
            clauses = clauses_of(formula, claim.kind, nodes)
            return clauses if certified else negation(clauses)

        reason = find_reason(solver, goal, pair if claim.kind in ("edge", "gap") else None, Effort(proposals))
        routes = {
            oracle.fact(statement, False): tuple(map(oracle.names.at, paths))
            for statement in reason.statements("dependent")
            if (paths := _routes(reason.pairs, statement))
        }
        result = replace(
            result,
            facts=reason.facts(evidence),
            knowledge=reason.knowledge(evidence),
            skeleton_given=reason.skeleton_given,
            minimal=reason.minimal,
            routes=routes,
        )
        return self._with_orientations(result, pair)

    def _with_orientations(self, result: Explanation, pair: tuple[int, int]) -> Explanation:
        arrows = self.solver.formula.edge(*pair)
        dags = [dag for arrow in arrows if result.claim.kind == "edge" and (dag := self.solver.find([arrow]))]
        return replace(result, orientations=tuple(map(self.judge.arrows, dags))) if len(dags) == 2 else result


def _routes(neighbours: Sequence[int], statement: Statement) -> list[tuple[int, ...]]:
    """Every path that some DAG could leave open, or none if they are too many to read.

    Given variables must be colliders, so no two of them are next to each other on such a path.
    """
    x, y, given = statement
    found: list[tuple[int, ...]] = []
    pending: list[tuple[tuple[int, ...], int]] = [((x,), 1 << x)]
    for _ in range(_STEPS_SPENT_ON_ROUTES):
        if not pending:
            return sorted(found, key=lambda path: (len(path), path)) if len(found) <= _ROUTES_WORTH_READING else []
        path, seen = pending.pop()
        for vertex in members(neighbours[path[-1]] & ~seen & ~(given if given >> path[-1] & 1 else 0)):
            if vertex == y:
                found.append((*path, y))
            else:
                pending.append(((*path, vertex), seen | 1 << vertex))
    return []
