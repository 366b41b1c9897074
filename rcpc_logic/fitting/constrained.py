"""The cheapest DAG that agrees with knowledge of edges, paths and triples, by branch and bound.

The exhaustive search takes only arrows that are required or forbidden. If its best DAG breaks a clause of the
knowledge, then one of a few arrows has to come or go. Each such change starts a branch with a search of its own.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from heapq import heappop, heappush

from rcpc_logic.fitting.branching import repairs
from rcpc_logic.fitting.conditions import NO_RIVAL, Condition, DagSearch, KnownClause, Rival
from rcpc_logic.model.bits import members
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.errors import LimitError
from rcpc_logic.model.graphs import Dag, closure, find_cycles, reverse
from rcpc_logic.model.knowledge import KnownArrows

_MOST_SEARCHES, _MOST_SETS = 20_000, 1 << 28  # in all the branches; either takes about a minute
_TIE = 1e-6


class Constrained:
    """A `DagSearch`. Some DAG must satisfy the `clauses`, and `search_under` must be exhaustive."""

    exhaustive = True

    def __init__(
        self, search_under: Callable[[KnownArrows], DagSearch], known: KnownArrows, clauses: Sequence[KnownClause]
    ) -> None:
        self._search_under, self._known, self._clauses = search_under, known, clauses
        self._searches_left = min(_MOST_SEARCHES, _MOST_SETS >> len(known.required))
        self.unconstrained = search_under(known)
        self.cost, self.best = self._least(Condition(), math.inf)

    def cheapest(self, condition: Condition, enough: float = math.inf) -> Rival:
        cost, dag = self._least(condition, self.cost + enough)
        return Rival(max(0.0, cost - self.cost), lambda: dag) if dag else NO_RIVAL

    def under(self, known: KnownArrows) -> Rival:
        """This knowledge replaces the clauses as well as the arrows."""
        rival = self.unconstrained.under(known)
        return Rival(rival.excess + self.unconstrained.cost - self.cost, lambda: rival.dag)

    def _least(self, condition: Condition, limit: float) -> tuple[float, Dag]:
        """The DAG is empty if none costs at most `limit`."""
        paths = [Condition(paths=(pair,)) for pair in condition.paths]
        paths += (Condition(no_paths=(pair,)) for pair in condition.no_paths)
        clauses = [*((path,) for path in paths), *(clause.ways for clause in self._clauses)]
        found: tuple[float, Dag] = math.inf, ()

        def broken_by(dag: Dag) -> list[tuple[Condition, ...]]:
            unmet = [(path,) for path in paths if not path.met_by(dag)]
            return [*unmet, *(clause.ways for clause in self._clauses if not clause.met_by(dag))]

        if condition.basic:  # most rivals break no clause, and need no further search
            rival = self.unconstrained.cheapest(condition, limit - self.unconstrained.cost)
            if rival.excess == math.inf or (cost := self.unconstrained.cost + rival.excess) > limit:
                return found
            if not broken_by(rival.dag):
                return cost, rival.dag
        waiting = [(-math.inf, condition.added_to(self._known))]
        while waiting and waiting[0][0] <= limit:
            checkpoint("knowledge")
            if not _may_hold(clauses, known := heappop(waiting)[1]) or (search := self._search(known)).cost > limit:
                continue
            if not (broken := broken_by(search.best)):
                found, limit = (search.cost, search.best), search.cost - _TIE
                continue
            steps = min((_steps(search.best, clause) for clause in broken), key=len)
            rivals = sorted(((search.cheapest(step), step) for step in steps), key=lambda pair: pair[0].excess)
            for rival, step in rivals:
                if rival.excess == math.inf or (cost := search.cost + rival.excess) > limit:
                    break
                if not broken_by(rival.dag):
                    found, limit = (cost, rival.dag), cost - _TIE
                    break
                heappush(waiting, (cost, step.added_to(known)))
                known = Condition(step.absent, step.present).added_to(known)  # so that no two branches share a DAG
        return found

    def _search(self, known: KnownArrows) -> DagSearch:
        if known == self._known:
            return self.unconstrained
        self._searches_left -= 1
        if self._searches_left < 0:
            raise LimitError(
                "knowledge: too many DAGs have to be tried to honour what it says of edges and paths. Give some of it "
                "as arrows or tiers, or choose fewer columns with --column"
            )
        return self._search_under(known)


def _steps(dag: Dag, ways: Sequence[Condition]) -> list[Condition]:
    return [step for way in ways for step in (repairs(dag, way, True) if way.paths or way.no_paths else [way])]


def _may_hold(clauses: Sequence[Sequence[Condition]], known: KnownArrows) -> bool:
    """False if the arrows and paths that are certain already rule a clause out. Branching would take long to see it."""
    certain = [ways[0] for ways in clauses if len(ways) == 1]
    above = Condition(tuple(pair for way in certain for pair in way.paths)).added_to(known).required
    if find_cycles(above):
        return False
    below, everything = reverse(above), (1 << len(above)) - 1
    possible = [everything & ~mask & ~closure(below, 1 << vertex) for vertex, mask in enumerate(known.forbidden)]
    for cause, effect in (pair for way in certain for pair in way.no_paths):
        for vertex in members(closure(above, 1 << effect)):
            possible[vertex] &= ~closure(below, 1 << cause)
    return not any(must & ~may for must, may in zip(known.required, possible, strict=True)) and all(
        any(way.may_hold(known.required, possible) for way in ways) for ways in clauses
    )
