"""Improving an order by moving one variable at a time to its best place (BOSS: Andrews and others 2023).

Each variable chooses its parents among those before it, by adding or dropping one at a time. As in FLOP (arXiv
2510.04970), the choice starts from the parents that it had. Each family is costed once, together with the changes to it
that would save cost, so a move only looks at the variables that it could affect. The loops are in `moves.py`.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from rcpc_logic.fitting import moves
from rcpc_logic.fitting.arranging import patched
from rcpc_logic.fitting.conditions import Condition
from rcpc_logic.fitting.moves import AHEAD, BEHIND, FORBIDDEN, REQUIRED
from rcpc_logic.model.bits import mask_of, members
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.constants import EDGES_LOST, ROWS_A_PARENT
from rcpc_logic.model.graphs import Dag, Pair, arrows_of
from rcpc_logic.model.knowledge import KnownArrows
from rcpc_logic.oracles.arrays import Ints, unpack
from rcpc_logic.stats.scores.base import Score
from rcpc_logic.stats.scores.linear import LinearModel

_MOST_BYTES = 1 << 27  # of families; past it they are forgotten before the next start
_FAMILIES_A_VERTEX, _MEMBERS_A_FAMILY = 128, 16  # the room at first, which is enough for a sparse table
_NOTHING = np.empty(0, np.int64)


class Orders:
    """One order and its families, which start again and again from near a `base` DAG. Costs are excesses over that."""

    def __init__(self, score: Score, known: KnownArrows) -> None:
        self.score, self.cheap = score, max(score.margin, score.costing.plain_edge_price)
        self.abandon_at = EDGES_LOST * self.cheap
        self._space = _space(score, self.abandon_at)
        self.base: Dag = (0,) * score.size
        self.base_order = np.arange(score.size)
        self.obey(known)
        self._forget()

    @property
    def order(self) -> list[int]:
        return self._space.order.tolist()

    @property
    def base_cost(self) -> float:
        return float(self._space.families["cost"][self._space.vertices["base"]].sum())

    def obey(self, known: KnownArrows) -> None:
        ties, (required, forbidden) = self._space.ties, (unpack(masks, len(masks)) for masks in known)
        ties &= 0xFF ^ (REQUIRED | AHEAD | BEHIND | FORBIDDEN)
        for cells, bits in ((required, REQUIRED | AHEAD), (required.T, BEHIND), (forbidden, FORBIDDEN)):
            ties[cells] |= bits
        self._required = arrows_of(known.required)

    def meeting(self, condition: Condition) -> _Meeting:
        """A context in which this is obeyed too. Of its paths, only those that must be absent count."""
        cells = [(head, tail, FORBIDDEN) for tail, head in condition.absent]
        cells += [(head, tail, REQUIRED) for tail, head in condition.present]
        for early, late in (*condition.present, *(pair[::-1] for pair in condition.no_paths)):
            cells += [(late, early, AHEAD), (early, late, BEHIND)]
        return _Meeting(self._space.ties, cells)

    def start(
        self, changed: Mapping[int, int], ends: Sequence[int] = (), pairs: Sequence[Pair] = (), *, delay: bool = False
    ) -> bool:
        """Take the base with these parents `changed`, in an order compact around the `ends`. Say if it is a DAG.

        The first of each pair then goes before the second: by bringing it on, or by a `delay` of the second.
        """
        if self._overgrown:
            self._forget()
        patch = [number for family in changed.items() for number in (family[0], self._number(*family))]
        flat = _array([*chain(*pairs)]) if pairs else _NOTHING
        return moves.arrange(self._space, self.base_order, _array(patch), _array(ends), flat, delay, True)

    def descend(self, stale: Sequence[int], movers: Sequence[int], limit: float = math.inf) -> tuple[float, int]:
        """Let the `stale` vertices choose parents. Then, below an excess of `limit`, move vertices until none gains.

        The `movers` go first, and then those around any that gain. This gives the excess, and a key of the DAG.
        """
        lists = _array(stale), _array(movers)
        while True:
            checkpoint()
            status, excess, key, self._differing = moves.descend(self._space, *lists, limit)
            if status == moves.DONE:
                return excess, key
            if status == moves.MISSING:
                self._supply()
            lists = _NOTHING, _NOTHING

    def descend_from(self, order: Sequence[int], dag: Sequence[int]) -> float:
        """Reach an order that no single move improves, from this one with these parents."""
        patch = [number for family in enumerate(dag) for number in (family[0], self._number(*family))]
        pairs = _array([*chain(*self._required)])
        moves.arrange(self._space, _array(order), _array(patch), _NOTHING, pairs, False, False)
        return self.descend(order, self.order)[0]

    def changed(self) -> dict[int, int]:
        """The parents that differ from the base's after a descent, in the order of their children."""
        lists, count = self._space.lists, self._differing
        numbers = lists[moves.THEIRS, :count].tolist()
        return dict(zip(lists[moves.LISTED, :count].tolist(), map(self._parents, numbers), strict=True))

    def excess(self, changed: Mapping[int, int]) -> float:
        pairs = [(self._number(v, parents), self._number(v, self.base[v])) for v, parents in changed.items()]
        cost = self._space.families["cost"].item
        return sum(cost(new) - cost(old) for new, old in pairs)

    def rebase(self) -> None:
        """The DAG of the last descent becomes the base."""
        self.base = patched(self.base, self.changed())
        self._space.vertices["base"], self.base_order = self._space.vertices["family"], self._space.order.copy()

    def _forget(self) -> None:
        space, capacity = self._space, len(self._space.buckets)
        space = self._space = space._replace(
            families=np.zeros(capacity, moves.FAMILY), members=np.zeros(_MEMBERS_A_FAMILY * capacity, moves.MEMBER)
        )
        self._overgrown = False
        self._numbers: dict[Pair, int] = {}
        self._masks: dict[int, int] = {}
        space.buckets[:] = space.vertices["family"] = space.tally["members"] = 0
        space.tally["families"] = 1
        space.ties[:] &= REQUIRED | AHEAD | BEHIND | FORBIDDEN
        space.vertices["base"] = [self._number(*family) for family in enumerate(self.base)]

    def _parents(self, number: int) -> int:
        if number not in self._masks:
            _, _, start, middle, _, _ = self._space.families.item(number)
            self._masks[number] = mask_of(self._space.members["vertex"][start:middle].tolist())
        return self._masks[number]

    def _number(self, vertex: int, parents: int) -> int:
        while not (number := self._numbers.get((vertex, parents))):
            checkpoint()
            count = parents.bit_count()
            self._space.lists[moves.PARENTS, :count] = members(parents)
            self._numbers[vertex, parents] = number = moves.stored(self._space, vertex, count, 0, math.nan)
            if not number:
                self._supply()
        return number

    def _supply(self) -> None:
        """Make room for the missing family, and cost it if the compiled loops cannot."""
        space, score = self._space, self.score
        families, members_, _, _, _, vertex, count, _ = space.tally.item(0)
        space.tally["missing"] = -1
        if families == len(space.families):
            space = self._space = space._replace(families=np.resize(space.families, 2 * families))
        if members_ + 3 * score.size > len(space.members):
            space = self._space = space._replace(members=np.resize(space.members, 2 * len(space.members)))
        self._overgrown |= families * moves.FAMILY.itemsize + members_ * moves.MEMBER.itemsize > _MOST_BYTES
        if not len(space.correlations):
            parents = mask_of(space.lists[moves.PARENTS, :count].tolist())
            has_room = count + 1 < space.vertices["most_parents"][vertex]
            joint = score.model.of(vertex).joint_candidates(vertex, parents) if has_room else ()
            space.lists[moves.JOINT, : len(joint)], space.added[:] = joint, score.edge_costs(vertex, parents)
            moves.stored(space, vertex, count, len(joint), score.family_cost(vertex, parents))


class _Meeting:
    """Sets these bits of the ties for a while. It is entered for every attempt, so it has to be quick."""

    def __init__(self, ties: NDArray[np.uint8], cells: Iterable[tuple[int, int, int]]) -> None:
        self._bytes = ties.ravel().data
        self._flips = {
            (row * len(ties) + column, bit) for row, column, bit in cells if not ties.item(row, column) & bit
        }

    def __enter__(self) -> None:
        for at, bit in self._flips:
            self._bytes[at] ^= bit

    def __exit__(self, *_: object) -> None:
        self.__enter__()


def _array(numbers: Sequence[int]) -> Ints:
    return np.array(numbers, np.int64) if len(numbers) else _NOTHING


def _space(score: Score, abandon_at: float) -> moves.Space:
    size, model = score.size, score.model
    owners = [model.of(vertex) for vertex in range(size)]
    vertices, tally = np.zeros(size, moves.VERTEX), np.zeros(1, moves.TALLY)
    vertices["key"], vertices["own_key"] = np.random.default_rng(0).integers(1 << 63, size=(2, size))
    vertices["rows"] = [owner.costing.rows for owner in owners]
    vertices["most_parents"] = np.maximum(2, vertices["rows"] // ROWS_A_PARENT)
    tally["missing"], tally["abandon_at"] = -1, abandon_at
    prices, correlations, workings = np.empty((0, 0)), np.empty((0, 0, 0)), np.empty((0, 0))
    if linear := [owner for owner in owners if isinstance(owner, LinearModel)]:
        distinct, widths = list(dict.fromkeys(linear)), model.widths
        vertices["width"] = widths
        vertices["regime"] = [distinct.index(owner) for owner in linear]
        vertices["alone"] = [owner.alone[vertex] for vertex, owner in enumerate(linear)]
        prices = score.edge_prices + score.costing.parameter_price * np.outer(widths, widths)
        correlations = np.array([owner.with_diagonals for owner in distinct])
        workings = np.empty((1 + 2 * widths.max() + widths.sum(), widths.sum()))
    capacity = 1 << (_FAMILIES_A_VERTEX * size).bit_length()
    return moves.Space(
        vertices,
        np.arange(size),
        np.zeros((size, size), np.uint8),
        np.zeros(0, moves.FAMILY),
        np.zeros(0, moves.MEMBER),
        np.zeros(capacity, np.int64),
        np.zeros((moves.SWEPT + 1, model.widths.sum() + 8), np.int64),
        tally,
        np.zeros(size),
        prices,
        correlations,
        np.cumsum([0, *model.widths]),
        workings,
    )
