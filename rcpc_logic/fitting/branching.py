"""The cheapest DAG that meets any condition, by branch and bound over conditions on arrows alone.

If the cheapest DAG has a path that it must not, then some arrow of that path has to go. If it lacks a path that it
must have, then some arrow has to lead out of what the path's start reaches.
"""

from __future__ import annotations

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import pairwise

from rcpc_logic.fitting.conditions import NO_RIVAL, Condition, DagSearch, Rival
from rcpc_logic.model.bits import members
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.graphs import Dag, closure, find_cycles, leads_to, reverse, shortest_path
from rcpc_logic.model.knowledge import KnownArrows


def cheapest(search: DagSearch, known: KnownArrows, condition: Condition, enough: float) -> Rival:
    """NO_RIVAL if every such DAG has an excess above `enough`."""
    waiting = [(0.0, Condition(condition.present, condition.absent))]
    solved: dict[Condition, Rival] = {}
    while waiting and waiting[0][0] <= enough:
        checkpoint("margins")
        bound, arrows = heappop(waiting)
        if arrows not in solved:
            solved[arrows] = _by_arrows(search, known, arrows, enough)
            heappush(waiting, (solved[arrows].excess, arrows))
        elif bound < solved[arrows].excess:
            continue
        elif condition.met_by(dag := solved[arrows].dag):
            return solved[arrows]
        else:
            for step in repairs(dag, condition, search.exhaustive):
                present, absent = (tuple(sorted(old + new)) for old, new in zip(arrows[:2], step[:2], strict=True))
                if (narrower := Condition(present, absent)) not in solved:
                    heappush(waiting, (max(bound, search.cheapest(step, enough).excess), narrower))
    return NO_RIVAL


def _by_arrows(search: DagSearch, known: KnownArrows, condition: Condition, enough: float) -> Rival:
    required, forbidden = stricter = condition.added_to(known)
    if any(map(int.__and__, required, forbidden)) or find_cycles(required):
        return NO_RIVAL
    if condition.basic:
        return search.cheapest(condition, enough)
    rival = search.under(stricter)
    return Rival(max(0.0, rival.excess), lambda: rival.dag)


def repairs(dag: Dag, condition: Condition, exhaustive: bool) -> Iterator[Condition]:
    """Changes of one arrow, of which any DAG that meets the condition has one. A local search adds no far arrow."""
    for cause, effect in condition.no_paths:
        if path := shortest_path(dag, cause, effect):
            return (Condition(absent=(arrow,)) for arrow in pairwise(path))
    cause, effect = next((cause, effect) for cause, effect in condition.paths if not leads_to(dag, effect, cause))
    reached = closure(reverse(dag), 1 << cause)
    return (
        Condition(present=((tail, head),))
        for tail in members(reached)
        for head in members(((1 << len(dag)) - 1 if exhaustive else dag[tail] | 1 << effect) & ~reached)
    )
