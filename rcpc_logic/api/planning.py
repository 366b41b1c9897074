"""Which experiment to do next."""

from __future__ import annotations

from dataclasses import replace
from typing import Unpack

from rcpc_logic.api.exact import lister_for
from rcpc_logic.api.judges import Terms
from rcpc_logic.judging.judge import Judge
from rcpc_logic.logic.plan.planning import plan_for
from rcpc_logic.logic.verifier import Verifier
from rcpc_logic.model.clock import limited
from rcpc_logic.model.errors import OutOfTime
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.model.plans import Plan

_ON_DATA = "the counts take the edges that the data support as the whole graph, and an experiment's answer as certain"


def plan(oracle: object, *, time_limit: float | None = None, **terms: Unpack[Terms]) -> Plan:
    """The experiments, by how many open directions each settles in the worst case, and a few that settle all.

    In place of the oracle it takes a CPDAG or any partly directed graph. Raises Inconsistent if no graph is consistent,
    and OutOfTime at the limit.
    """
    judge = lister_for(oracle, **terms)
    with limited(time_limit):
        pattern = judge.exact()
        if pattern.undecided:
            raise OutOfTime("the time limit was reached")
        on_facts = isinstance(judge.engine, Verifier)
        found = plan_of(judge, pattern)
    notes = pattern.notes if on_facts else (_ON_DATA, *judge.oracle.notes)
    return replace(found, assumptions=pattern.assumptions, proviso=pattern.proviso, notes=notes, data=pattern.data)


def plan_of(judge: Judge, forced: Pattern) -> Plan:
    """`forced` is the judge's own answer. On data, the plan is for its edges alone."""
    if not isinstance(judge.engine, Verifier):
        judge = lister_for(_edges_alone(forced))
    assert isinstance(judge.engine, Verifier)
    if (space := judge.engine.solved.space) is None:
        raise judge.engine.solved.inconsistency()
    return plan_for(space)


def _edges_alone(pattern: Pattern) -> Pattern:
    """Without the pairs in doubt. A triple of which the data say nothing stays open."""
    sure = replace(pattern, possible=())
    stated = {*sure.colliders, *sure.noncolliders}
    unstated = (triple for triple, kind in sure.settled_triples().items() if kind is None and triple not in stated)
    return replace(sure, ambiguous=tuple(unstated))
