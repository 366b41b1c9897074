"""A local search for the best DAG and its rivals, on tables too wide to search exhaustively.

A search over orders (`orders.py`) finds a cheap DAG. An arrow's margin needs more: the cheapest DAG without that arrow.
So each arrow is attacked in turn: it is forbidden, and the search runs again from the variables near it.

Say the best DAG is A -> C <- B, C -> D, and the attack is on A -> C.

1. With A -> C forbidden, C moves in front of A, and the search ends at C -> A, B -> A, B -> C, C -> D. That has one
   edge more and fits no better, so it costs about the price of an edge more. It is the rival of A -> C.
2. A, B and C now form a triangle, so equivalent DAGs turn B -> C or C -> D round at no further cost. They become the
   rivals of those two arrows, before either is attacked.
3. The ban is lifted, and the search goes on from the rival. If it ends below the best DAG, that was only a local
   optimum. The new DAG replaces it, and the attacks start again.

Last, every DAG on the few variables near each arrow that is left is tried (`windows.py`).

A rival that is missed makes a margin too large, which is why these verdicts are only "supported". Nothing is random,
and nothing depends on the clock.
"""

from __future__ import annotations

import math
from bisect import insort
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

from rcpc_logic.fitting.arranging import (
    causes_first,
    compact_order,
    constrained_order,
    first_order,
    patched,
    reoriented,
)
from rcpc_logic.fitting.conditions import NO_RIVAL, Condition, Rival, arrow_fails, edge_fails
from rcpc_logic.fitting.orders import TINY, Families, Family, Order, descended
from rcpc_logic.fitting.windows import Window, windows
from rcpc_logic.model.bits import mask_of, members, union
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.constants import RESTARTS_FROM_RIVALS
from rcpc_logic.model.equivalence import reversible
from rcpc_logic.model.graphs import Dag, arrows_of, has_head, sort_vertices
from rcpc_logic.model.knowledge import KnownArrows
from rcpc_logic.stats.scores.base import Score

_RIVALS_KEPT = 512  # with their orders and classes, since the searches for several arrows restart from each


class Local:
    exhaustive = False

    def __init__(self, score: Score, known: KnownArrows, start: Dag | None = None) -> None:
        """`start` is a good DAG under a similar score."""
        self.families, self.score, self.known, self.size = Families(score), score, known, score.size
        self._reversible = lru_cache(_RIVALS_KEPT)(reversible)
        self._sorted = lru_cache(_RIVALS_KEPT)(sort_vertices)
        if start is None:
            first = descended(self.families, known, first_order(score, known), known.required)
            second = descended(self.families, known, causes_first(first.order, score, known), first.dag())
            self._adopt(second if second.cost() < first.cost() - TINY else first)
        else:
            self._adopt(descended(self.families, known, sort_vertices(start)[0], start))
        self._settle()

    def cheapest(self, condition: Condition, enough: float = math.inf) -> Rival:
        if any(self._excess(arrow_fails(head, tail), 0) > enough for tail, head in condition.present):
            return NO_RIVAL
        while condition not in self._rivals:
            if not condition.met_by(self.best) and self._improves(condition, enough):
                self._settle()
            else:
                self._rivals[condition] = next(
                    (rival for rival, _ in self._found if condition.met_by(rival.dag)), NO_RIVAL
                )
        return self._rivals[condition]

    def under(self, known: KnownArrows) -> Rival:
        order = constrained_order(self._order, known.required, delay=False) or self._order
        state = descended(self.families, known, order, self.best)
        return Rival(state.cost() - self.cost, state.dag)

    def _improves(self, condition: Condition, enough: float) -> bool:
        """Look for its rivals in every way. Say whether one beat the best DAG."""
        earlier, ends = self.best, mask_of(condition.ends)
        around = (self._windows[end] for end in condition.ends if end in self._windows)
        if (window := next((window for window in around if not ends & ~window.inside), None)) is not None:
            rival = window.cheapest(condition, enough)
            self._offer(rival.dag if rival.excess < math.inf else earlier)
        return self.best is not earlier or self._attack(condition, earlier) or self._attack_from_rivals(condition)

    def _excess(self, condition: Condition, unknown: float = math.inf) -> float:
        return self._rivals[condition].excess if condition in self._rivals else unknown

    def _adopt(self, state: Order) -> None:
        self.best, self.cost, self._order, self._chosen = state.dag(), state.cost(), state.order, state.chosen
        self._rivals: dict[Condition, Rival] = {}
        self._found: list[tuple[Rival, int]] = []
        """Cheapest first, each with the vertices whose neighbours are not those in the best DAG."""
        self._windows: dict[int, Window] = {}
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
                for condition in (arrow_fails(*arrow), edge_fails(*arrow)):
                    if has_head(self.best, *arrow):
                        self._attack(condition, self.best)
            if self.best is earlier and suspects == everything:
                for done, arrow in enumerate(arrows):
                    checkpoint("rivals", done, len(arrows))
                    if has_head(self.best, *arrow):
                        self._attack_from_rivals(arrow_fails(*arrow))
                if self.best is earlier and not self._search_windows():
                    return
            changed = mask_of(v for v in range(self.size) if self.best[v] != earlier[v])
            suspects = changed | union(self.best, changed) or everything

    def _search_windows(self) -> bool:
        """Try every DAG near each edge that no plausible rival lacks yet. Say whether one beat the best."""
        earlier = self.best
        unrefuted = [arrow for arrow in arrows_of(earlier) if self._excess(edge_fails(*arrow)) > self.score.margin]
        listed = windows(self.score, earlier, mask_of(head for _, head in unrefuted))
        for done, (inside, heads) in enumerate(listed.items()):
            checkpoint("windows", done, len(listed))
            window = Window(self.score, self.known, self.best, inside)
            self._offer(window.best)
            self._windows |= dict.fromkeys(members(heads), window)
            for head in members(heads):
                for condition in (
                    f(tail, head) for tail in members(self.best[head] & inside) for f in (arrow_fails, edge_fails)
                ):
                    if (rival := window.cheapest(condition)).excess < self._excess(condition) - TINY:
                        self._offer(rival.dag)
        return self.best is not earlier

    def _offer(self, graph: Dag) -> None:
        """Adopt it or record it, unless it has a cycle."""
        if graph == self.best:
            return
        order, cycles = sort_vertices(graph)
        if cycles:
            return
        state = Order(self.families, self.known, order, self._families(graph))
        if state.cost() < self.cost - TINY:
            self._adopt(state)
        else:
            self._record(graph, state.cost() - self.cost)

    def _attack_from_rivals(self, condition: Condition) -> bool:
        """Start from cheap rivals that differ nearby. Two changes that each cost little may meet it together."""
        near = mask_of(condition.ends) | union(self.best, mask_of(condition.ends))
        dearest = min(self._excess(condition), self.families.cheap)
        starts: dict[tuple[int, float], Dag] = {}
        for rival, rewired in self._found:
            if rival.excess >= dearest - TINY or len(starts) == RESTARTS_FROM_RIVALS:
                break
            if rewired & near:
                starts.setdefault((rewired, round(rival.excess, 3)), rival.dag)  # one of each class
        return any(self._attack(condition, start) for start in starts.values())

    def _attack(self, condition: Condition, start: Dag) -> bool:
        """Find cheap DAGs that meet the condition, and go on from each without it. Say whether one beat the best."""
        for state in self._attempts(condition, start):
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

    def _attempts(self, condition: Condition, start: Dag) -> Iterator[Order]:
        known = condition.added_to(self.known)
        ahead = list(known.required)
        if condition.no_path:
            ahead[condition.no_path[0]] |= 1 << condition.no_path[1]
        ends = condition.ends
        if any(known.required[vertex] & known.forbidden[vertex] for vertex in ends):
            return
        if len(condition.absent) == 2:
            state = Order(self.families, known, self._order, self._chosen)
            state.refit(ends)
            if state.cost() - self.cost < self.families.abandon_at:
                state.improve([*ends, *members(union(self.best, mask_of(ends)))])
            yield state
            return
        loose = self._reversible(start)
        for dag in dict.fromkeys([start, *(self._rooted(start, loose, end) for end in ends)]):
            order = compact_order(self._order if dag is self.best else self._sorted(dag)[0], dag, mask_of(ends))
            for movers in (ends, ends[::-1]):
                kept = order if condition.absent else constrained_order(order, ahead, delay=movers is ends)
                if kept is None:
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
        if excess <= self.families.abandon_at:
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
                for condition in (arrow_fails(tail, head), edge_fails(tail, head)):
                    if excess < self._excess(condition) - TINY and condition.met_by(dag):
                        self._rivals[condition] = rival
        insort(self._found, (rival, rewired), key=lambda found: round(found[0].excess, 3))
        return True
