"""The DAGs that are plausible under one cost."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from rcpc_logic.fitting import branching
from rcpc_logic.fitting.conditions import NO_RIVAL, Condition, DagSearch, KnownClause, Rival, toward
from rcpc_logic.model.graphs import Dag
from rcpc_logic.model.knowledge import KnownArrows
from rcpc_logic.model.memo import remembering
from rcpc_logic.stats.scores.base import Score


class Found(NamedTuple):
    """A rival, the condition that it meets, and the cost under which it was found."""

    rival: Rival
    condition: Condition
    under: Plausible

    @property
    def excess(self) -> float | None:
        """As results give it. Further digits would be the machine's rounding."""
        return None if self.rival.excess == math.inf else round(self.rival.excess, 4)

    @property
    def plausible(self) -> bool:
        return self.rival.excess <= self.under.margin

    @property
    def dag(self) -> Dag:
        def allowed(dag: Sequence[int]) -> bool:
            return self.condition.met_by(dag) and under.meets_clauses(dag)

        under = self.under
        return toward(under.best, self.rival.dag, allowed, under.known, under.score.model.regimes)


class Plausible:
    """What is said here holds for as long as the search keeps its best DAG."""

    def __init__(self, score: Score, search: DagSearch, known: KnownArrows, clauses: Sequence[KnownClause]) -> None:
        self.score, self.search, self.known, self.clauses = score, search, known, clauses
        self.best, self.margin = search.best, score.margin
        self._rival = remembering(self._cheapest)

    def meets_clauses(self, dag: Sequence[int]) -> bool:
        return all(clause.met_by(dag) for clause in self.clauses)

    def cheapest(self, conditions: Sequence[Condition], enough: float | None = None) -> Found:
        """The cheapest DAG that meets one of these. Past an excess of `enough`, by default the margin, none may do."""
        for condition in conditions:
            if condition.met_by(self.best):
                return Found(Rival(0.0, lambda: self.best), condition, self)
        limit = self.margin if enough is None else enough
        found = (Found(self._rival(condition, limit), condition, self) for condition in conditions)
        return min(found, key=lambda found: found.rival.excess, default=Found(NO_RIVAL, Condition(), self))

    def _cheapest(self, condition: Condition, enough: float) -> Rival:
        """Branching may take long, so it looks no further than the margin."""
        if condition.basic:
            return self.search.cheapest(condition, enough)
        if self.clauses:  # that search branches by itself
            return self.search.cheapest(condition, min(enough, self.margin))
        return branching.cheapest(self.search, self.known, condition, min(enough, self.margin))
