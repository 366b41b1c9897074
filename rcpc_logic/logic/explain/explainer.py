"""Why one claim has its verdict."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from rcpc_logic.logic.explain.reasons import Justification, Justifier, effort_within, statements
from rcpc_logic.logic.explain.steps import argument
from rcpc_logic.logic.explain.switchboard import Goal
from rcpc_logic.logic.solve.claims import ClaimSolver
from rcpc_logic.logic.solve.formula import Formula
from rcpc_logic.logic.solve.solver import Solver
from rcpc_logic.model.bits import members
from rcpc_logic.model.facts import Statement
from rcpc_logic.model.graphs import Pair
from rcpc_logic.model.kinds import Clause, kind_of, negation
from rcpc_logic.model.results import Explanation

_ROUTES_WORTH_READING = 6
_STEPS_SPENT_ON_ROUTES = 200  # by then there are too many routes to read, or too long ones
# Without the skeleton, each bystander needs facts that keep it out of the way, and they drown those that matter.
_FACTS_WORTH_READING = 12
_TOO_FEW_FOR_BYSTANDERS = 5
# Proposals times variables, spent on looking for facts to drop: about half a second, and a tenth of that.
_WORK, _BRIEF_WORK = 100_000, 10_000


class Explainer:
    """Explains any number of claims about one oracle, from one solver."""

    def __init__(self, solver: Solver, verdicts: ClaimSolver) -> None:
        self.solver, self.evidence, self.verdicts = solver, solver.evidence, verdicts
        self._reasons = Justifier(solver)

    def by_one_test(self, blank: Explanation) -> Explanation | None:
        """On data an edge or a gap rests on one test, whether or not any graph fits the others."""
        claim, evidence = blank.claim, self.evidence
        if (differing := self.verdicts.off_skeleton(claim)) is not None:
            return replace(blank, facts=(evidence.gap_fact(differing),))
        if not self.verdicts.is_assumed(claim):
            return None
        x, y = evidence.oracle.names.numbers(claim.nodes)
        return self._with_orientations(replace(blank, verdict="assumed", facts=(evidence.gap_fact((x, y)),)), (x, y))

    def explain(self, blank: Explanation, brief: bool) -> Explanation:
        """The solver must have a consistent graph."""
        claim, evidence, names = blank.claim, self.evidence, self.evidence.oracle.names
        kind, nodes = kind_of(claim.kind), names.numbers(claim.nodes)
        pair = min(nodes[:2]), max(nodes[:2])
        self.verdicts.settle([claim])
        judged = self.verdicts.of(claim)
        result = replace(blank, verdict=judged.verdict or "undecided", witness=judged.witness, example=judged.example)
        if judged.verdict == "unsupported":
            return result
        if list(kind.adjacencies) == [(0, 1)] and not evidence.pairs[pair[0]] >> pair[1] & 1:
            return replace(result, facts=(evidence.gap_fact(pair),))

        def goal(formula: Formula) -> list[Clause]:
            clauses = kind.clauses(formula, claim.arguments(names))
            return clauses if judged.verdict == "certified" else negation(clauses)

        reason = self._reason(goal, nodes, pair if claim.kind in ("edge", "gap") else None, brief)
        facts, dependences = reason.facts(evidence), statements(reason.premises, "dependent")[:_FACTS_WORTH_READING]
        routes = {
            fact: tuple(map(names.at, paths))
            for fact, statement in zip((fact for fact in facts if not fact.independent), dependences, strict=False)
            if (paths := _routes(reason.pairs, reason.formula.spouses, statement))
        }
        graph = evidence.graphs.noun
        conclusion = f"{claim} holds in {'every' if judged.verdict == 'certified' else 'no'} consistent {graph}"
        result = replace(
            result,
            facts=facts,
            knowledge=reason.knowledge(evidence),
            axioms=reason.axioms(evidence),
            rivals=tuple(names.arrows(premise.about) for premise in reason.premises if premise.kind == "rival"),
            skeleton_given=reason.skeleton_given,
            minimal=reason.minimal,
            routes=routes,
            argument=argument(reason, self.solver, goal, conclusion, brief),
        )
        return self._with_orientations(result, pair)

    def _reason(self, goal: Goal, nodes: Sequence[int], to_prove: Pair | None, brief: bool) -> Justification:
        evidence, reasons = self.evidence, self._reasons
        small, has_knowledge = evidence.size <= _TOO_FEW_FOR_BYSTANDERS, any(map(any, evidence.known))
        if not self.solver.assumption.fact_by_fact or (brief and not small and not has_knowledge):
            return reasons.from_lemmas(goal, nodes, to_prove)
        alone = reasons.from_facts_alone(goal, nodes) if small or not brief else None
        if alone and (small or len(alone.premises) <= _FACTS_WORTH_READING):
            return alone
        effort = effort_within(_BRIEF_WORK if brief else _WORK, evidence.size)
        return reasons.given_skeleton(goal, nodes, to_prove, effort)

    def _with_orientations(self, result: Explanation, pair: Pair) -> Explanation:
        ways = self.solver.formula.edge(*pair) if result.claim.kind == "edge" and self.solver.graph else ()
        graphs = [graph for atom in ways if (graph := self.solver.find([atom]))]
        return replace(result, orientations=tuple(map(self.verdicts.arrows, graphs))) if len(graphs) > 1 else result


def _routes(neighbours: Sequence[int], spouses: Sequence[int], statement: Statement) -> list[tuple[int, ...]]:
    """Every path that some graph could leave open, or none if they are too many to read.

    Given variables must be colliders, so two of them are next to each other on such a path only as spouses.
    """
    x, y, given = statement
    found: list[tuple[int, ...]] = []
    pending: list[tuple[tuple[int, ...], int]] = [((x,), 1 << x)]
    for _ in range(_STEPS_SPENT_ON_ROUTES):
        if len(found) > _ROUTES_WORTH_READING:
            break
        if not pending:
            return sorted(found, key=lambda path: (len(path), path))
        path, seen = pending.pop()
        for vertex in members(
            neighbours[path[-1]] & ~seen & ~(given & ~spouses[path[-1]] if given >> path[-1] & 1 else 0)
        ):
            if vertex == y:
                found.append((*path, y))
            else:
                pending.append(((*path, vertex), seen | 1 << vertex))
    return []
