"""Abstract models: add independences to a DAG's own, each with all that the semigraphoid axioms then demand."""

from __future__ import annotations

from itertools import product
from random import Random

from rcpc_logic.experiments.generate.plans import ATTEMPTS, Plan
from rcpc_logic.model.bits import members, others
from rcpc_logic.model.facts import Statement, named, ordered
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
    """(i, j | K) and (i, k | K + j) hold together just when (i, k | K) and (i, j | K + k) do.

    None if the closure separates an edge, and the plan is that none should cancel.
    """
    closed, pending, answers = extra | {target}, [target], plan.separations.answers

    def holds(statement: Statement) -> bool:
        x, y, given = statement
        return ordered(statement) in closed or answers.item(x, given, y) == INDEPENDENT

    while pending:
        x, y, given = pending.pop()
        if plan.cancelled != "edges" and plan.neighbours[x] >> y & 1:
            return None
        for (i, j), k in product(((x, y), (y, x)), members(others(len(answers), x, y))):
            partner = (i, k, given ^ 1 << k) if given >> k & 1 else (i, k, given | 1 << j)
            if holds(partner):
                for implied in ((i, j, given ^ 1 << k), (i, k, partner[2] ^ 1 << j)):
                    if not holds(implied):
                        closed.add(ordered(implied))
                        pending.append(implied)
    return closed
