"""Abstract models: add independences to a DAG's own, each with all that the semigraphoid axioms then demand."""

from __future__ import annotations

from random import Random

from rcpc_logic.experiments.generate.plans import ATTEMPTS, Plan
from rcpc_logic.model.axioms import consequences
from rcpc_logic.model.facts import Statement, named
from rcpc_logic.oracles.arrays import INDEPENDENT
from rcpc_logic.oracles.base import Oracle
from rcpc_logic.oracles.graph import Graph


def semigraphoid(plan: Plan, rng: Random) -> Oracle | None:
    if plan.cancelled == "nothing":
        return plan.separations
    targets, added = plan.targets(), 0
    extra: set[Statement] = set()
    for target in rng.sample(targets, min(len(targets), plan.cancellations * ATTEMPTS)):
        if added < plan.cancellations and target not in extra and (closed := _closure(plan, extra, target)):
            extra, added = closed, added + 1
    statements = [named(plan.whole.names, statement, True)[:3] for statement in extra]
    return plan.observed(Graph(plan.variables, plan.arrows, statements)) if extra else None


def _closure(plan: Plan, extra: set[Statement], target: Statement) -> set[Statement] | None:
    """None if the axioms then separate an edge, and the plan is that none should cancel."""
    answers, closed = plan.separations.answers, extra | {target}

    def holds(statement: Statement) -> bool:
        x, y, given = statement
        return statement in extra or answers.item(x, given, y) == INDEPENDENT

    for step in consequences(len(answers), [target], holds):
        x, y, _ = implied = step.conclusions[0]
        if plan.cancelled != "edges" and plan.neighbours[x] >> y & 1:
            return None
        closed.add(implied)
    return closed
