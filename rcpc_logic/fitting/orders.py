"""Improving an order by moving one variable at a time to its best place (BOSS: Andrews and others 2023).

Each variable chooses its parents among those before it, by adding or dropping one at a time. As in FLOP (arXiv
2510.04970), the choice starts from the parents that it had.
"""

from __future__ import annotations

from array import array
from collections import deque
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain
from operator import or_
from typing import NamedTuple

import numpy as np

from rcpc_logic.model.bits import mask_of, members
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.constants import EDGES_LOST, FURTHER_PARENTS, JOINT_PARENTS_TRIED, ROWS_A_PARENT
from rcpc_logic.model.graphs import Dag
from rcpc_logic.model.knowledge import KnownArrows
from rcpc_logic.model.memo import remembering
from rcpc_logic.stats.scores.base import Score

TINY = 1e-5
"""A saving below this is rounding."""
_CACHED_BYTES = 1 << 29


class Family(NamedTuple):
    """A variable's parents and their cost, with the changes to them that are worth trying.

    `changes` are the variables whose adding or dropping would save cost, best first. `joint_candidates` might save
    cost together with further parents. `candidates` is the mask of both.
    """

    parents: int
    cost: float
    candidates: int
    changes: Sequence[int]
    joint_candidates: Sequence[int]


class Families:
    def __init__(self, score: Score) -> None:
        self.score, costing = score, score.costing
        self.cheap = max(score.margin, costing.plain_edge_price)
        self.abandon_at = EDGES_LOST * self.cheap
        self.most_parents = max(2, costing.rows // ROWS_A_PARENT)
        self.of = remembering(self._family, _CACHED_BYTES // (400 + score.size))

    def chosen(self, vertex: int, parents: int, allowed: int, required: int) -> Family:
        """Add or drop the parent that saves most, until nothing saves anything."""
        family, free = self.of(vertex, parents), allowed & ~required
        while open_changes := family.candidates & free:
            for other in family.changes:
                if open_changes >> other & 1:
                    changed = self.of(vertex, family.parents ^ 1 << other)
                    break
            else:
                changed = self._with_several_more(vertex, family, free)
            if changed.cost >= family.cost:
                break
            family = changed
        return family

    def _with_several_more(self, vertex: int, family: Family, free: int) -> Family:
        """A larger family that costs less, although the first parent added does not pay. Or else the same one."""
        for first in [other for other in family.joint_candidates if free >> other & 1][:JOINT_PARENTS_TRIED]:
            larger = self.of(vertex, family.parents | 1 << first)
            for left in reversed(range(FURTHER_PARENTS)):
                outside = free & ~larger.parents
                candidates = chain(larger.changes, larger.joint_candidates if left else ())
                if (further := next((other for other in candidates if outside >> other & 1), None)) is None:
                    break
                larger = self.of(vertex, larger.parents | 1 << further)
                if larger.cost < family.cost - TINY:
                    return larger
        return family

    def _family(self, vertex: int, parents: int) -> Family:
        costs = self.score.edge_costs(vertex, parents)
        has_room = parents.bit_count() + 1 < self.most_parents
        joint = self.score.model.joint_candidates(vertex, parents) if has_room else ()
        costs[vertex] = 0
        if parents.bit_count() >= self.most_parents:
            costs[[other for other in range(len(costs)) if not parents >> other & 1]] = 0
        for parent in members(parents):
            costs[parent] = -costs[parent]
        saving = costs < -TINY
        changes = saving.nonzero()[0]
        return Family(
            parents,
            self.score.family_cost(vertex, parents),
            int.from_bytes(np.packbits(saving, bitorder="little").tobytes(), "little") | mask_of(joint),
            array("H", changes[costs[changes].argsort(kind="stable")].tolist()),
            joint,
        )


class Order:
    """An order, and each variable's family. A variable stays behind those `ahead` of it: its required parents."""

    def __init__(
        self,
        families: Families,
        known: KnownArrows,
        order: Sequence[int],
        chosen: Sequence[Family],
        ahead: Sequence[int] | None = None,
    ) -> None:
        self.families, self.known, self.order, self.chosen = families, known, list(order), list(chosen)
        self.ahead = ahead or known.required
        self.before = [0, *accumulate([1 << vertex for vertex in order], or_)]
        """The set of vertices before each place."""

    def misplaced(self) -> list[int]:
        """The vertices that come before a parent."""
        return [v for v, before in zip(self.order, self.before, strict=False) if self.chosen[v].parents & ~before]

    def dag(self) -> Dag:
        return tuple([family.parents for family in self.chosen])

    def cost(self) -> float:
        return sum([family.cost for family in self.chosen])

    def refit(self, vertices: Iterable[int]) -> None:
        for vertex in vertices:
            start = self.chosen[vertex].parents | self.known.required[vertex]
            self.chosen[vertex] = self._family(vertex, start, self.before[self.order.index(vertex)])

    def improve(self, vertices: Iterable[int]) -> None:
        """Move these vertices, and those around any that gain by it, until none does."""
        queue = deque(dict.fromkeys(vertices))
        waiting = set(queue)
        while queue:
            checkpoint()
            waiting.remove(vertex := queue.popleft())
            fresh = [other for other in members(self._move(vertex)) if other not in waiting and other != vertex]
            queue += fresh
            waiting.update(fresh)

    def _family(self, vertex: int, start: int, before: int) -> Family:
        allowed = before & ~self.known.forbidden[vertex]
        return self.families.chosen(vertex, start & allowed, allowed, self.known.required[vertex])

    def _move(self, vertex: int) -> int:
        """Move it to its best place, and return the vertices whose surroundings changed."""
        order, here = self.order, self.order.index(vertex)
        change, there, changes = min(self._earlier(vertex, here), self._later(vertex, here), key=lambda move: move[0])
        if change > -TINY:
            return 0
        order.insert(there, order.pop(here))
        for place in range(min(here, there), max(here, there)):
            self.before[place + 1] = self.before[place] | 1 << order[place]
        touched = 0
        for other, family in dict(changes).items():
            touched |= 1 << other | family.parents | self.chosen[other].parents
            self.chosen[other] = family
        return touched

    def _earlier(self, vertex: int, here: int) -> tuple[float, int, list[tuple[int, Family]]]:
        """The best earlier place, after the change in cost and before the families that change with it."""
        order, chosen, bit, mine = self.order, self.chosen, 1 << vertex, self.chosen[vertex]
        barrier, parents = self.ahead[vertex], mine.parents | self.ahead[vertex]
        total, changes, best = 0.0, [], (0.0, here, 0)
        for place in range(here - 1, -1, -1):
            other = order[place]
            if not (parents >> other & 1 or chosen[other].candidates & bit):
                continue
            if barrier >> other & 1:
                break
            theirs = self._family(other, chosen[other].parents, self.before[place] | bit)
            total += theirs.cost - chosen[other].cost
            if theirs.parents != chosen[other].parents:
                changes.append((other, theirs))
            if parents >> other & 1:
                total -= mine.cost
                mine = self._family(vertex, mine.parents, self.before[place])
                total, parents = total + mine.cost, mine.parents | barrier
                changes.append((vertex, mine))
            if total < best[0] - TINY:
                best = total, place, len(changes)
            elif total > best[0] + self.families.abandon_at:
                break
        return best[0], best[1], changes[: best[2]]

    def _later(self, vertex: int, here: int) -> tuple[float, int, list[tuple[int, Family]]]:
        order, chosen, bit, mine = self.order, self.chosen, 1 << vertex, self.chosen[vertex]
        ahead, candidates = self.ahead, mine.candidates
        total, changes, best = 0.0, [], (0.0, here, 0)
        for place in range(here + 1, len(order)):
            other = order[place]
            if ahead[other] & bit:
                break
            if is_child := chosen[other].parents & bit:
                theirs = self._family(other, chosen[other].parents, self.before[place] ^ bit)
                total += theirs.cost - chosen[other].cost
                changes.append((other, theirs))
            if candidates >> other & 1:
                total -= mine.cost
                mine = self._family(vertex, mine.parents, self.before[place + 1] ^ bit)
                total, candidates = total + mine.cost, mine.candidates
                changes.append((vertex, mine))
            elif not is_child:
                continue
            if total < best[0] - TINY:
                best = total, place, len(changes)
            elif total > best[0] + self.families.abandon_at:
                break
        return best[0], best[1], changes[: best[2]]


def descended(families: Families, known: KnownArrows, order: Sequence[int], parents: Sequence[int]) -> Order:
    """An order that no single move improves, reached from this one with these parents."""
    state = Order(families, known, order, [families.of(*family) for family in enumerate(parents)])
    state.refit(order)
    state.improve(order)
    return state
