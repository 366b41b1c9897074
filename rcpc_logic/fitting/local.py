"""For tables too wide to search exhaustively: attack each arrow of the best DAG, and keep the cheapest rivals.

Every DAG that turns up counts against every arrow that it, or a DAG equivalent to it, lacks. One that beats the best
becomes the best, and the attacks start again. Nothing is random, and nothing depends on the clock.
"""

from __future__ import annotations

import math
from bisect import insort
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

from rcpc_logic.fitting.arranging import causes_first, first_order, gathered, mended, patched, reoriented
from rcpc_logic.fitting.demands import NO_RIVAL, Demand, Rival, arrow_fails, edge_fails
from rcpc_logic.fitting.orders import TINY, Families, Family, Order, descended
from rcpc_logic.model.bits import mask_of, members, union
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.equivalence import reversible
from rcpc_logic.model.graphs import Dag, arrows_of, has_head, sort_vertices
from rcpc_logic.model.knowledge import KnownArrows
from rcpc_logic.stats.scores.base import Score

_FOOTHOLDS = 4  # on 18 variables, these cut the arrows that a plausible rival would refute from 2% to under 1%
_RIVALS_KEPT = 512  # with their orders and classes, since each is a foothold for several arrows


class Local:
    exhaustive = False

    def __init__(self, score: Score, known: KnownArrows, margin: float) -> None:
        self.families, self.known, self.size = Families(score, margin), known, score.size
        self._reversible = lru_cache(_RIVALS_KEPT)(reversible)
        self._sorted = lru_cache(_RIVALS_KEPT)(sort_vertices)
        first = descended(self.families, known, first_order(score, known), known.required)
        second = descended(self.families, known, causes_first(first.order, score, known), first.dag())
        self._adopt(second if second.cost() < first.cost() - TINY else first)
        self._settle()

    def cheapest(self, demand: Demand, enough: float = math.inf) -> Rival:
        if any(self._excess(arrow_fails(head, tail), 0) > enough for tail, head in demand.present):
            return NO_RIVAL
        while demand not in self._rivals:
            if not demand.met_by(self.best) and (self._attack(demand, self.best) or self._attack_from_rivals(demand)):
                self._settle()
            else:
                self._rivals[demand] = next((rival for rival, _ in self._found if demand.met_by(rival.dag)), NO_RIVAL)
        return self._rivals[demand]

    def under(self, known: KnownArrows) -> Rival:
        order = mended(self._order, known.required, delay=False) or self._order
        state = descended(self.families, known, order, self.best)
        return Rival(state.cost() - self.cost, state.dag)

    def _excess(self, demand: Demand, unknown: float = math.inf) -> float:
        return self._rivals[demand].excess if demand in self._rivals else unknown

    def _adopt(self, state: Order) -> None:
        self.best, self.cost, self._order, self._chosen = state.dag(), state.cost(), state.order, state.chosen
        self._rivals: dict[Demand, Rival] = {}
        self._found: list[tuple[Rival, int]] = []
        """Cheapest first, each with the vertices whose neighbours are not those in the best DAG."""
        self._seen: set[tuple[int, ...]] = set()
        self._record(self.best, 0.0)

    def _settle(self) -> None:
        """Attack every arrow, until a whole round leaves the best DAG as it was. After a change, look near it first."""
        everything = suspects = (1 << self.size) - 1
        while True:
            earlier = self.best
            arrows = [(tail, head) for tail, head in arrows_of(earlier) if suspects & (1 << tail | 1 << head)]
            for done, arrow in enumerate(arrows):
                checkpoint("rivals", done, len(arrows))
                for demand in (arrow_fails(*arrow), edge_fails(*arrow)):
                    if has_head(self.best, *arrow):
                        self._attack(demand, self.best)
            if self.best is earlier and suspects == everything:
                for done, arrow in enumerate(arrows):
                    checkpoint("rivals", done, len(arrows))
                    if has_head(self.best, *arrow):
                        self._attack_from_rivals(arrow_fails(*arrow))
                if self.best is earlier:
                    return
            changed = mask_of(v for v in range(self.size) if self.best[v] != earlier[v])
            suspects = changed | union(self.best, changed) or everything

    def _attack_from_rivals(self, demand: Demand) -> bool:
        """Start from cheap rivals that differ nearby. Two changes that each cost little may meet it together."""
        near = mask_of(demand.ends) | union(self.best, mask_of(demand.ends))
        dearest = min(self._excess(demand), self.families.cheap)
        footholds: dict[tuple[int, float], Dag] = {}
        for rival, rewired in self._found:
            if rival.excess >= dearest - TINY or len(footholds) == _FOOTHOLDS:
                break
            if rewired & near:
                footholds.setdefault((rewired, round(rival.excess, 3)), rival.dag)  # one of each class
        return any(self._attack(demand, foothold) for foothold in footholds.values())

    def _attack(self, demand: Demand, start: Dag) -> bool:
        """Look for cheap DAGs that meet the demand, and go on from each without it. Say whether one beat the best."""
        for state in self._attempts(demand, start):
            if state.cost() >= self.cost - TINY and not self._record(state.dag(), state.cost() - self.cost):
                continue
            state = Order(self.families, self.known, state.order, state.chosen)
            changed = [vertex for vertex in state.order if state.chosen[vertex].parents != self.best[vertex]]
            state.refit(changed)
            state.improve(changed)
            if state.cost() < self.cost - TINY:
                self._adopt(state)
                return True
            self._record(state.dag(), state.cost() - self.cost)
        return False

    def _attempts(self, demand: Demand, start: Dag) -> Iterator[Order]:
        known = demand.added_to(self.known)
        ahead = list(known.required)
        if demand.no_path:
            ahead[demand.no_path[0]] |= 1 << demand.no_path[1]
        ends = demand.ends
        if any(known.required[vertex] & known.forbidden[vertex] for vertex in ends):
            return
        if len(demand.absent) == 2:
            state = Order(self.families, known, self._order, self._chosen)
            state.refit(ends)
            if state.cost() - self.cost < self.families.hopeless:
                state.improve([*ends, *members(union(self.best, mask_of(ends)))])
            yield state
            return
        loose = self._reversible(start)
        for dag in dict.fromkeys([start, *(self._rooted(start, loose, end) for end in ends)]):
            order = gathered(self._order if dag is self.best else self._sorted(dag)[0], dag, mask_of(ends))
            for movers in (ends, ends[::-1]):
                if (kept := order if demand.absent else mended(order, ahead, delay=movers is ends)) is None:
                    return
                state = Order(self.families, known, kept, self._families(dag), ahead)
                state.refit(ends if kept is order else [*ends, *state.misplaced()])
                state.improve([*movers, *members(union(dag, mask_of(ends)))])
                yield state

    def _families(self, dag: Dag) -> list[Family]:
        return [old if old.parents == dag[v] else self.families.of(v, dag[v]) for v, old in enumerate(self._chosen)]

    def _rooted(self, dag: Dag, loose: Sequence[int], vertex: int) -> Dag:
        """An equivalent DAG in which the vertex has as few parents as it can."""
        if not loose[vertex] & dag[vertex]:
            return dag
        return reoriented(dag, loose, self.known, [(vertex, other) for other in members(loose[vertex])]) or dag

    def _record(self, dag: Dag, excess: float) -> bool:
        """Hold the DAG, and those equivalent to it, against the arrows that they lack. Say whether it is new."""
        if not self._hold_against(dag, excess):
            return False
        if excess <= self.families.hopeless:
            loose = self._reversible(dag)
            for tail, head in arrows_of([a & b & c for a, b, c in zip(loose, dag, self.best, strict=True)]):
                cheaper = excess < self._excess(arrow_fails(tail, head)) - TINY
                if cheaper and (turned := reoriented(dag, loose, self.known, [(head, tail)])):
                    self._hold_against(turned, excess)
        return True

    def _hold_against(self, dag: Dag, excess: float) -> bool:
        changed = {v: parents for v, (parents, old) in enumerate(zip(dag, self.best, strict=True)) if parents != old}
        if (key := (*changed, *changed.values())) in self._seen:
            return False
        self._seen.add(key)
        rival, rewired = Rival(excess if excess > TINY else 0.0, partial(patched, self.best, changed)), 0
        for head, parents in changed.items():
            for tail in members(parents ^ self.best[head]):
                if not (has_head(dag, head, tail) or has_head(self.best, head, tail)):
                    rewired |= 1 << tail | 1 << head
            for tail in members(self.best[head] & ~parents):
                for demand in (arrow_fails(tail, head), edge_fails(tail, head)):
                    if excess < self._excess(demand) - TINY and demand.met_by(dag):
                        self._rivals[demand] = rival
        insort(self._found, (rival, rewired), key=lambda found: round(found[0].excess, 3))
        return True
