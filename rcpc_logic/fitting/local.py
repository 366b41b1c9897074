"""A local search for the best DAG and its rivals, on tables too wide to search exhaustively.

A search over orders (`orders.py`) finds a cheap DAG. An arrow's margin needs more: the cheapest DAG without that arrow.
So each arrow is attacked in turn: it is forbidden, and the search runs again from the variables near it.

Say the best DAG is A -> C <- B, C -> D, and the attack is on A -> C.

1. With A -> C forbidden, C moves in front of A, and the search ends at C -> A, B -> A, B -> C, C -> D. That has one
   edge more and fits no better, so it costs about the price of an edge more. It is the rival of A -> C.
2. A, B and C now form a triangle, so equivalent DAGs turn B -> C or C -> D round at no further cost. They become the
   rivals of those two arrows, before either is attacked.
3. The ban is lifted, and the search goes on from the rival. If it ends below the best DAG, that was only a local
   optimum. The new DAG replaces it, and the arrows near the change are attacked again. A rival is kept as the few
   families in which it differs, so one that is far from the change still stands.

Last, every DAG on the few variables near each arrow that is left is tried (`windows.py`).

A rival that is missed makes a margin too large, which is why these verdicts are only "supported". Nothing is random,
and nothing depends on the clock.
"""

from __future__ import annotations

import math
from bisect import insort
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache, partial
from heapq import merge
from itertools import chain

from rcpc_logic.fitting.arranging import Patch, causes_first, first_order, pair_costs, patched, turning
from rcpc_logic.fitting.conditions import NO_RIVAL, Condition, Rival, arrow_fails, edge_fails
from rcpc_logic.fitting.moves import TINY
from rcpc_logic.fitting.orders import Orders
from rcpc_logic.fitting.windows import Window, windows
from rcpc_logic.model.bits import mask_of, members, union
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.constants import RESTARTS_FROM_RIVALS
from rcpc_logic.model.equivalence import LooseParents
from rcpc_logic.model.graphs import Dag, Pair, adjacent, has_head, leads_to, reverse, sort_vertices
from rcpc_logic.model.knowledge import KnownArrows
from rcpc_logic.model.memo import remembering
from rcpc_logic.stats.scores.base import Score

_ATTACKS, _RESTARTS, _WINDOWS = range(3)


class Local:
    exhaustive = False

    def __init__(self, score: Score, known: KnownArrows, start: Dag | None = None) -> None:
        """`start` is the best DAG under the main score, if this is a further one."""
        self.orders, self.score, self.known, self.size = Orders(score, known), score, known, score.size
        orders, self.regimes = self.orders, score.model.regimes
        if start is None:
            costs = pair_costs(score)
            orders.descend_from(first_order(costs, known), known.required)
            orders.rebase()
            if orders.descend_from(causes_first(orders.order, costs, known), orders.base) < -TINY:
                orders.rebase()
        else:
            orders.descend_from(sort_vertices(start)[0], start)
            orders.rebase()
        self.best, self._children = orders.base, reverse(orders.base)
        self._rivals: dict[Condition, Patch] = {}
        """The cheapest rival found for each arrow and each edge of the best DAG."""
        self._differing: defaultdict[Pair, list[Patch]] = defaultdict(list)
        """The rivals that differ from the best DAG about each arrow."""
        self._rewired: defaultdict[int, list[tuple[float, int, int, Patch]]] = defaultdict(list)
        """For each vertex, the cheap rivals that change its neighbours: by excess, age, and all such vertices."""
        self._windows: dict[int, int] = {}
        self._edge_costs = lru_cache(2 * self.size)(score.edge_costs)
        self._search_window = remembering(self._window_search)
        self._pending = [(1 << self.size) - 1] * 3
        """For each way to look for rivals, the heads whose arrows still need it."""
        self._good_enough = -math.inf if start is None else score.margin
        """Results give the margins of the main score alone. Under another, any plausible rival will do."""
        self._age = 0
        self._refresh()
        self._settle()

    def cheapest(self, condition: Condition, enough: float = math.inf) -> Rival:
        if any(self._excess(arrow_fails(head, tail), 0) > enough for tail, head in condition.present):
            return NO_RIVAL
        hub = self._hub_of(condition)
        if hub is not None and all(excess > enough for excess in self._collider_excesses(hub, condition)):
            return NO_RIVAL
        while not condition.met_by(self.best):
            if (rival := self._rival(condition)) is None:
                if self._improves(condition, enough, -math.inf if hub is None else enough):
                    self._settle()
                    continue
                rival = self._cheapest_found(condition)
            return NO_RIVAL if rival is None else Rival(rival.excess, partial(patched, self.best, rival))
        return Rival(0.0, partial(patched, self.best, {}))

    def under(self, known: KnownArrows) -> Rival:
        self.orders.obey(known)
        try:
            excess = self.orders.descend_from(self.orders.base_order.tolist(), self.best)
        finally:
            self.orders.obey(self.known)
        return Rival(excess, partial(patched, self.best, self.orders.changed()))

    # ---- Looking for rivals ----

    def _settle(self) -> None:
        """Look for rivals of every arrow in each way, the quickest first. After a change, look again near it."""
        while any(self._pending):
            if heads := self._pending[_ATTACKS]:
                self._turn(Patch(self.best, {}), members(heads))
                for arrow in self._take(_ATTACKS):
                    for condition in (arrow_fails(*arrow), edge_fails(*arrow)):
                        if has_head(self.best, *arrow) and self._excess(condition) > self._good_enough:
                            self._attack(condition, {})
            elif self._pending[_RESTARTS]:
                for arrow in self._take(_RESTARTS):
                    if has_head(self.best, *arrow) and self._excess(arrow_fails(*arrow)) > self._good_enough:
                        self._attack_from_rivals(arrow_fails(*arrow))
            else:
                self._search_windows(list(self._take(_WINDOWS)))
            for condition in () if any(self._pending) else list(self._rivals):
                self._rival(condition)

    def _take(self, way: int) -> Iterator[Pair]:
        heads = members(self._pending[way])
        for done, head in enumerate(heads):
            checkpoint("rivals", done, len(heads))
            self._pending[way] &= ~(1 << head)
            yield from ((tail, head) for tail in members(self.best[head]))

    def _search_windows(self, arrows: list[Pair]) -> None:
        """Try every DAG near each edge that no plausible rival lacks yet."""
        unrefuted = mask_of(head for tail, head in arrows if self._excess(edge_fails(tail, head)) > self.score.margin)
        listed = windows(self.score, self.best, unrefuted)
        for done, (inside, heads) in enumerate(listed.items()):
            checkpoint("windows", done, len(listed))
            self._windows |= dict.fromkeys(members(heads), inside)
            window = self._window(inside)
            if (least := self.orders.excess(Patch(self.best, window.best))) < -TINY:
                self._offer(window.best)
                least = self.orders.excess(Patch(self.best, window.best))  # over the new best DAG, if it was adopted
            for head in members(heads):
                for tail in members(self.best[head] & inside):
                    for condition in (arrow_fails(tail, head), edge_fails(tail, head)):
                        excess, changed = window.cheapest(condition)
                        if least + excess < self._excess(condition) - TINY:
                            self._offer(changed())

    def _window(self, inside: int) -> Window:
        return self._search_window(inside, tuple(self.best[vertex] & ~inside for vertex in members(inside)))

    def _window_search(self, inside: int, outside: tuple[int, ...]) -> Window:
        return Window(self.score, self.known, inside, outside)

    def _hub_of(self, condition: Condition) -> int | None:
        """The middle of a collider on two of the best DAG's edges, if it has more neighbours than a window holds.

        A hub has too many pairs of neighbours to search for each.
        """
        if len(condition.present) != 2 or condition.present[0][1] != (hub := condition.present[1][1]):
            return None
        (a, _), (c, _) = condition.present
        neighbours = self.best[hub] | self._children[hub]
        unshielded = neighbours >> a & neighbours >> c & 1 and not adjacent(self.best, a, c)
        return hub if unshielded and neighbours.bit_count() > self.score.model.window else None

    def _collider_excesses(self, hub: int, condition: Condition) -> Iterator[float]:
        """What the collider costs with nothing else changed: a new edge between its ends, or their lost dependence.

        The second has an edge's price taken off, since ends that are weakly related leave room for other changes.
        """
        (a, _), (c, _) = condition.present
        if condition.met_by(self.best):
            yield 0.0
        for child, other in ((a, c), (c, a)):
            if (parents := self.best[child]) >> hub & 1:
                yield self._edge_costs(child, parents).item(other)
                yield -self._edge_costs(child, parents ^ 1 << hub).item(other)

    def _improves(self, condition: Condition, enough: float, good_enough: float) -> bool:
        """Look for its rivals in every way, until one is `good_enough`. Say whether one beat the best DAG."""
        earlier, ends = self.best, mask_of(condition.ends)
        around = (self._windows.get(end, 0) for end in condition.ends)
        if inside := next((inside for inside in around if not ends & ~inside), 0):
            excess, changed = self._window(inside).cheapest(condition, enough)
            if excess < math.inf:
                self._offer(changed())
        if self.best is not earlier or self._attack(condition, {}, good_enough):
            return True
        settled = good_enough >= 0 and (rival := self._cheapest_found(condition)) and rival.excess <= good_enough
        return not settled and self._attack_from_rivals(condition)

    def _attack_from_rivals(self, condition: Condition) -> bool:
        """Start from cheap rivals that differ nearby. Two changes that each cost little may meet it together."""
        near = mask_of(condition.ends) | union(self.best, mask_of(condition.ends))
        dearest = min(self._excess(condition), self.orders.cheap)
        starts: dict[tuple[int, float], Patch] = {}
        for excess, _, rewired, rival in merge(*(self._rewired[vertex] for vertex in members(near))):
            if rival.excess >= dearest - TINY or len(starts) == RESTARTS_FROM_RIVALS:
                break
            if (rewired, excess) not in starts and self._stands(rival):  # one of each class
                starts[rewired, excess] = rival
        return any(self._attack(condition, start) for start in starts.values())

    def _attack(self, condition: Condition, start: Mapping[int, int], good_enough: float = -math.inf) -> bool:
        """Find cheap DAGs that meet the condition, and go on from each without it. Say whether one beat the best."""
        orders = self.orders
        for excess, key in self._attempts(condition, Patch(self.best, start)):
            if key in self._seen:
                continue
            self._seen.add(key)
            changed = orders.changed()
            if excess >= -TINY:
                self._record(Patch(self.best, changed, excess))
                if excess <= good_enough:
                    break
            excess, key = orders.descend(list(changed), list(changed))
            if excess < -TINY:
                self._adopt()
                return True
            if key not in self._seen:
                self._seen.add(key)
                self._record(Patch(self.best, orders.changed(), excess))
        return False

    def _attempts(self, condition: Condition, start: Patch) -> Iterator[tuple[float, int]]:
        """Each leaves its DAG in `orders`."""
        orders, ends = self.orders, condition.ends
        pairs = [*condition.present, *(pair[::-1] for pair in condition.no_paths)]
        if self._clashes(condition, pairs):
            return
        meeting = orders.meeting(condition)
        if len(condition.absent) == 2:
            orders.start({})
            with meeting:
                found = orders.descend(ends, [*ends, *members(union(self.best, mask_of(ends)))], orders.abandon_at)
            yield found
            return
        dags, loose = [start], LooseParents(start, self.regimes)
        for end in ends:  # an equivalent DAG in which this end has as few parents as it can
            arrows = [(end, parent) for parent in members(loose[end])]
            if arrows and (turned := turning(start, loose, self.known, arrows)):
                dags += [dag] if (dag := Patch(self.best, start | turned)) not in dags else []
        for dag in dags:
            parents = members(union(dag, mask_of(ends)))
            for movers in (ends, ends[::-1]):
                with meeting:
                    orders.start(dag, ends, pairs, delay=movers is ends)
                    found = orders.descend(ends, movers + parents)
                yield found

    def _clashes(self, condition: Condition, pairs: list[Pair]) -> bool:
        """Whether the knowledge rules the condition out, or leaves no order with each of these pairs in it."""
        required, forbidden = self.known
        ahead = Patch(tuple(required), {}) if pairs else {}
        for early, late in pairs:
            if leads_to(ahead, early, late):
                return True
            ahead[late] |= 1 << early
        return any(has_head(required, *arrow) for arrow in condition.absent) or any(
            has_head(forbidden, *arrow) for arrow in condition.present
        )

    # ---- Keeping them ----

    def _offer(self, changed: Mapping[int, int]) -> None:
        """Adopt these parents or record them, unless they make a cycle."""
        if (graph := Patch(self.best, changed)) and self.orders.start(graph):
            graph.excess = self.orders.excess(graph)
            if graph.excess < -TINY:
                self.orders.descend((), ())
                self._adopt()
            else:
                self._record(graph)

    def _adopt(self) -> None:
        """The DAG in `orders` is the new best."""
        changed, earlier = self.orders.changed(), self.best
        self.orders.rebase()
        self.best = self.orders.base
        for head, parents in changed.items():
            for tail in members(parents ^ earlier[head]):
                self._children[tail] ^= 1 << head
        near = mask_of(changed) | union(self.best, mask_of(changed)) | union(earlier, mask_of(changed))
        self._doubt(near | union(self._children, near))
        self._refresh()

    def _refresh(self) -> None:
        self.cost, self._seen, self._loose = self.orders.base_cost, {0}, LooseParents(self.best, self.regimes)

    def _doubt(self, vertices: int) -> None:
        self._pending = [pending | vertices for pending in self._pending]

    def _fits(self, rival: Patch) -> bool:
        """Whether a rival of an earlier best DAG changes the same families of this one. Then its excess is the same."""
        return rival.base is self.best or all(rival.base[vertex] == self.best[vertex] for vertex in rival)

    def _stands(self, rival: Patch) -> bool:
        """Whether it also makes no cycle."""
        if rival.base is not self.best and self._fits(rival) and self.orders.start(rival):
            rival.base = self.best
        return rival.base is self.best

    def _rival(self, condition: Condition) -> Patch | None:
        if (rival := self._rivals.get(condition)) is None or self._stands(rival):
            return rival
        del self._rivals[condition]
        if not condition.met_by(self.best):
            self._seen = {0}  # the next cheapest may be among those that were passed over
            self._doubt(mask_of(condition.ends))
        return None

    def _excess(self, condition: Condition, unknown: float = math.inf) -> float:
        """While the search goes on, a cycle may go unseen here. `_settle` ends by looking for those."""
        if (rival := self._rivals.get(condition)) is not None and not self._fits(rival):
            rival = self._rival(condition)
        return unknown if rival is None else rival.excess

    def _cheapest_found(self, condition: Condition) -> Patch | None:
        unmet = [arrow for arrow in condition.absent if has_head(self.best, *arrow)]
        unmet += [arrow for arrow in condition.present if not has_head(self.best, *arrow)]
        lists = [min((self._differing[arrow] for arrow in unmet), key=len)] if unmet else self._differing.values()
        rivals = sorted(chain(*lists), key=lambda rival: round(rival.excess, 3))
        return next((rival for rival in rivals if self._stands(rival) and condition.met_by(rival)), None)

    def _record(self, rival: Patch) -> None:
        """Hold the DAG, and those equivalent to it, against the arrows that they lack."""
        self._hold_against(rival)
        if rival.excess <= self.orders.abandon_at:
            self._turn(rival, list(rival))

    def _turn(self, rival: Patch, heads: list[int]) -> None:
        """Turn each loose arrow that the rival shares with the best DAG: into these heads, or loosened by them."""
        loose, seen = LooseParents(rival, self.regimes), mask_of(heads)
        for head in heads:
            for tail in members(loose[head] & self.best[head]):
                cheaper = rival.excess < self._excess(arrow_fails(tail, head)) - TINY
                if cheaper and (turned := turning(rival, loose, self.known, [(head, tail)])):
                    self._hold_against(Patch(self.best, rival | turned, rival.excess))
            if head in rival or loose[head] != self._loose[head]:
                fresh, seen = self._children[head] & ~seen, seen | self._children[head]
                heads += [child for child in members(fresh) if self._loose[child] != self.best[child]]

    def _hold_against(self, rival: Patch) -> None:
        best, rewired = self.best, 0
        rival.excess = excess = rival.excess if rival.excess > TINY else 0.0
        for head, parents in rival.items():
            for tail in members(parents ^ best[head]):
                self._differing[tail, head].append(rival)
                turned = rival[tail] >> head & 1
                if not (turned or has_head(best, head, tail)):
                    rewired |= 1 << tail | 1 << head
                if has_head(best, tail, head):
                    for condition in (arrow_fails(tail, head), *(() if turned else [edge_fails(tail, head)])):
                        if excess < self._excess(condition) - TINY:
                            self._rivals[condition] = rival
        self._age += 1
        for vertex in members(rewired if excess < self.orders.cheap else 0):
            insort(self._rewired[vertex], (round(excess, 3), self._age, rewired, rival))
