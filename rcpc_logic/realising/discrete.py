"""A discrete model for a semigraphoid.

Put independent distributions side by side, so that each variable is the tuple of its copies. The whole has just the
independences that all its parts have. So it is enough that each part has all the wanted independences, and that each
wanted dependence shows in some part. Levels multiply, so the search is for few parts, and at best for one.
Afterwards, levels are merged wherever that changes nothing.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import reduce
from itertools import cycle, islice
from operator import or_
from typing import Any

import numpy as np

from rcpc_logic.model.bits import members
from rcpc_logic.oracles.arrays import Ints, unpack
from rcpc_logic.oracles.discrete import Discrete
from rcpc_logic.realising.joints import with_merged_levels
from rcpc_logic.realising.parts import Part, Style, drawn_parts, known_parts
from rcpc_logic.realising.target import Target

MAX_OUTCOMES = 1 << 20  # of all the variables together: the exact check takes some seconds at this size
_MERGED_UP_TO = 1 << 16  # outcomes; each try goes over them all
_ROUNDS = 6  # for each unit of effort
_ROUNDS_TO_SHRINK = 18  # once there is a model, the search for a smaller one ends here
_STARTS = 8  # of the greedy choice of parts
_STYLES = (
    Style(2, 4, zeros=False, greed=30),
    Style(2, 10, zeros=False, greed=10_000),
    Style(2, 20, zeros=False, greed=10_000),
    Style(2, 2, zeros=True),
    Style(3, 6, zeros=False),
    Style(2, 4, zeros=True),
    Style(3, 3, zeros=True),
    Style(2, 4, zeros=False),
    Style(2, 6, zeros=False),
    Style(2, 6, zeros=True),
    Style(4, 2, zeros=True),
)


def find_discrete(target: Target, effort: int) -> Discrete | None:
    everything = (1 << len(target.dependences)) - 1
    smallest: dict[int, Part] = {}
    best: list[Part] | None = None

    def keep(parts: Iterable[Part]) -> None:
        for part in parts:
            if part.shows not in smallest or _size([part]) < _size([smallest[part.shows]]):
                smallest[part.shows] = part

    rounds = islice(zip(target.orders(), cycle(_STYLES)), _ROUNDS * effort)
    for number, (order, style) in enumerate(rounds):
        missing = everything & ~reduce(or_, smallest, 0)
        keep(drawn_parts(target, order, style, unpack([missing or everything], len(target.dependences))[0]))
        if number == 3:  # most tables are done before, by one part that has no zeros
            keep(known_parts(target))
        if (cover := _cover(list(smallest.values()), everything)) is not None:
            best = min(best or cover, cover, key=_size)
        if best is not None and _size(best) <= (MAX_OUTCOMES if number >= _ROUNDS_TO_SHRINK else 2**target.size, False):
            break
    counts = None if best is None else _side_by_side(target, best)
    return None if counts is None else _model(target, counts)


def _size(parts: Sequence[Part]) -> tuple[int, bool]:
    """The number of outcomes, and then whether any is impossible."""
    return math.prod(part.counts.size for part in parts), not all(part.counts.all() for part in parts)


def _cover(parts: list[Part], everything: int) -> list[Part] | None:
    """Parts that show every dependence between them, and have few outcomes."""
    if reduce(or_, (part.shows for part in parts), 0) != everything:
        return None
    parts.sort(key=lambda part: (-part.shows.bit_count(), _size([part])))
    covers = []
    for start in parts[:_STARTS]:
        chosen, missing = [start], everything & ~start.shows
        while missing:
            chosen.append(max(parts, key=lambda p: (p.shows & missing).bit_count() / math.log(p.counts.size + 1)))
            missing &= ~chosen[-1].shows
        for at in reversed(range(len(chosen))):
            if reduce(or_, (part.shows for part in chosen[:at] + chosen[at + 1 :]), 0) == everything:
                del chosen[at]
        covers.append(chosen)
    return min(covers, key=_size, default=[])


def _side_by_side(target: Target, parts: Sequence[Part]) -> Ints | None:
    """Their joint counts, unless there are too many outcomes."""
    counts, shows = np.ones((1,) * target.size, object), 0
    for part in parts:
        if counts.size * part.counts.size > MAX_OUTCOMES:
            return None
        counts, shows = np.kron(counts, part.counts.astype(object)), shows | part.shows
        if counts.size <= _MERGED_UP_TO:
            dependent = {target.dependences[at]: True for at in members(shows)}
            counts = with_merged_levels(counts, dict.fromkeys(target.independences, False) | dependent)
    return counts


def _model(target: Target, counts: Ints) -> Discrete:
    tables: dict[str, Any] = {}
    for vertex, parents, _ in target.families(target.order):
        family = np.einsum(counts, list(range(target.size)), [*parents, vertex])
        rows = family.reshape(-1, counts.shape[vertex]).tolist() if family.size > 1 else [[1, 1]]
        possible = next(filter(any, rows))  # it stands in where the parents' state never occurs
        rows = [row if any(row) else possible for row in rows]
        tables[target.names[vertex]] = {
            "parents": target.names.at(parents),
            "rows": [[Fraction(count, sum(row)) for count in row] for row in rows],
        }
    return Discrete(target.names.variables, tables)
