"""Abstract models: add independences to a DAG's own, each with all that the semigraphoid axioms then demand."""

from __future__ import annotations

from random import Random

from rcpc_logic.experiments.generate.specification import ATTEMPTS, Specification
from rcpc_logic.model.axioms import consequences
from rcpc_logic.model.facts import Statement, named
from rcpc_logic.oracles.arrays import INDEPENDENT
from rcpc_logic.oracles.base import Oracle
from rcpc_logic.oracles.graph import Graph


def semigraphoid(spec: Specification, rng: Random) -> Oracle | None:
    if spec.cancelled == "nothing":
        return spec.separations
    targets, added = spec.targets(), 0
    extra: set[Statement] = set()
    for target in rng.sample(targets, min(len(targets), spec.cancellations * ATTEMPTS)):
        if added < spec.cancellations and target not in extra and (closed := _closure(spec, extra, target)):
            extra, added = closed, added + 1
    statements = [named(spec.whole.names, statement, True)[:3] for statement in extra]
    return spec.observed(Graph(spec.variables, spec.arrows, statements)) if extra else None


def _closure(spec: Specification, extra: set[Statement], target: Statement) -> set[Statement] | None:
    """None if the axioms then separate an edge where none should cancel."""
    answers, closed = spec.separations.answers, extra | {target}

    def holds(statement: Statement) -> bool:
        x, y, given = statement
        return statement in extra or answers.item(x, given, y) == INDEPENDENT

    for step in consequences(len(answers), [target], holds):
        x, y, _ = implied = step.conclusions[0]
        if spec.cancelled != "edges" and spec.neighbours[x] >> y & 1:
            return None
        closed.add(implied)
    return closed
