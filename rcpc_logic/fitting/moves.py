"""The compiled loops of the search over orders. `orders.py` explains the search, and owns the arrays.

A family is known by its number in `Space.families`. With a linear model, a new one is costed here. With any other, or
when the arrays are full, the loops stop with `MISSING`, and go on where they were once Python has stored the family.
"""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rcpc_logic.model.compiled import in_place, inner
from rcpc_logic.model.constants import FURTHER_PARENTS, JOINT_PARENTS_TRIED
from rcpc_logic.oracles.arrays import Floats, Ints
from rcpc_logic.stats.scores.loops import regress, variances

TINY = 1e-5
"""A saving below this is rounding."""
DONE, PAUSED, MISSING = range(3)
_WORK_A_CALL = 1 << 23  # roughly in nanoseconds, so that time limits and Ctrl-C hold

PARENT, CHILD, CANDIDATE, WANTING, AHEAD, BEHIND, FORBIDDEN, REQUIRED = (1 << bit for bit in range(8))
"""The bits of `ties[vertex, other]`, which say what the other is to the vertex. A candidate is worth adding or
dropping as a parent, and a `WANTING` one has the vertex as a candidate. One that is `AHEAD` or `BEHIND` in the order
must stay so. The last two are what the knowledge says of it as a parent."""


def _record(whole: str, real: str = "") -> np.dtype[Any]:
    return np.dtype([(name, "i8") for name in whole.split()] + [(name, "f8") for name in real.split()], align=True)


VERTEX = _record("family base rank stale waiting group key own_key most_parents regime width", "rows alone")
"""`rank` is twice the place in the order. The keys are random, and a family's is the exclusive or of its members'."""
FAMILY = _record("key next start middle end", "cost")
"""Its parents are `members[start:middle]`, and its candidates `members[middle:end]`. Number 0 is a missing one."""
MEMBER = np.dtype([("vertex", "i4"), ("saving", "f4")])
"""A candidate that might save cost only together with further ones has minus its rank as its saving."""
TALLY = _record("families members head length work missing count", "abandon_at")


class Space(NamedTuple):
    vertices: NDArray[Any]
    order: Ints
    ties: NDArray[np.uint8]
    families: NDArray[Any]
    members: NDArray[Any]
    buckets: Ints
    """The newest family with each ending of a key. Each has the `next` older one."""
    lists: Ints
    """Lines of working space, named below."""
    tally: NDArray[Any]
    added: Floats
    """What `Score.edge_costs` gives for the family being stored."""
    prices: Floats
    """The rest is empty unless the model is linear. This is the whole price of each edge."""
    correlations: Floats
    """One matrix for each regime, `with_diagonals`."""
    starts: Ints
    workings: Floats


PARENTS, JOINT, QUEUE, LISTED, PLACES, THEIRS, MINE, SWEPT = range(8)


# ---- The cost of a linear family, and of each change to it ----


@inner
def _linear_cost(s: Space, vertex: int, count: int) -> float:
    """Also fill in `added`, but only roughly for an edge that plainly does not pay."""
    own, parents, prices, added, starts = s.vertices[vertex], s.lists[PARENTS], s.prices[vertex], s.added, s.starts
    matrix, columns, before, done = s.correlations[own.regime], s.lists[SWEPT], s.workings[0], 0
    block, work = s.workings[1:], s.workings[1 + len(matrix) - matrix.shape[1] :]
    for at in range(count + 1):
        member = parents[at] if at < count else vertex
        for column in range(starts[member], starts[member + 1]):
            columns[done] = column
            done += 1
    regress(matrix, columns, 0, done - own.width, work)
    variances(starts, work, block, before)
    regress(matrix, columns, done - own.width, done, work)
    variances(starts, work, block, added)
    cost = own.rows * (own.width * math.log(before[vertex]) - own.alone)
    for at in range(count):  # for a parent these are precisions, so the ratio is upside down
        parent = parents[at]
        before[parent] = own.rows * s.vertices[parent].width * math.log(before[parent] / added[parent])
        cost += prices[parent]
    for other in range(len(added)):
        rows, after = own.rows * (starts[other + 1] - starts[other]), added[other]
        added[other] = prices[other]
        if rows * (before[other] - after) > after * prices[other]:
            added[other] += rows * math.log(after / before[other])
    for at in range(count):
        added[parents[at]] = prices[parents[at]] + before[parents[at]]
    s.tally[0].work += len(before) * done * (done + 4)
    return cost


# ---- Families ----


@inner
def _family(s: Space, vertex: int, count: int, joint: int, cost: float) -> int:
    """The family with the first `count` of `PARENTS`. Python gives the `cost` of one that was missing, and else NaN."""
    tally, parents, key = s.tally[0], s.lists[PARENTS], s.vertices[vertex].own_key
    if tally.missing >= 0:
        return 0
    for at in range(count):
        key ^= s.vertices[parents[at]].key
    bucket = key & len(s.buckets) - 1
    number = s.buckets[bucket]
    while number and s.families[number].key != key:
        number = s.families[number].next
    tally.work += 32
    if number:
        return number
    full = tally.families == len(s.families) or tally.members + 3 * len(s.order) > len(s.members)
    if full or (cost != cost and not len(s.correlations)):
        tally.missing, tally.count = vertex, count
        return 0
    family, added, end = s.families[tally.families], s.added, tally.members
    family.cost = _linear_cost(s, vertex, count) if cost != cost else cost
    family.key, family.next, family.start, family.middle = key, s.buckets[bucket], end, end + count
    end += count
    for at in range(count):
        parent = s.members[family.start + at].vertex = parents[at]
        if added[parent] > TINY:
            s.members[end].vertex, s.members[end].saving = parent, added[parent]
            end += 1
        added[parent] = 0
    for other in range(len(added) if count < s.vertices[vertex].most_parents else 0):
        if added[other] < -TINY and other != vertex:
            s.members[end].vertex, s.members[end].saving = other, -added[other]
            end += 1
    for at in range(joint):
        s.members[end].vertex, s.members[end].saving = s.lists[JOINT, at], -1 - at
        end += 1
    s.buckets[bucket], family.end = tally.families, end
    tally.families, tally.members = tally.families + 1, end
    return s.buckets[bucket]


@in_place
def stored(s: Space, vertex: int, count: int, joint: int, cost: float) -> int:
    return _family(s, vertex, count, joint, cost)


@inner
def _may_cause(s: Space, other: int, vertex: int) -> bool:
    return s.vertices[other].rank < s.vertices[vertex].rank and not s.ties[vertex, other] & FORBIDDEN


@inner
def _changed(s: Space, vertex: int, number: int, other: int) -> int:
    """The family with the other added or dropped, and without the parents that it may no longer have."""
    family, count, adding = s.families[number], 0, other >= 0
    if not number:
        return 0
    for at in range(family.start, family.middle):
        parent = s.members[at].vertex + 0
        if parent == other:
            adding = False
        elif _may_cause(s, parent, vertex):
            count += 1
    if other < 0 and count == family.middle - family.start:
        return number
    if s.tally[0].missing >= 0:
        return 0
    count = 0
    for at in range(family.start, family.middle):
        parent = s.members[at].vertex + 0
        if parent != other and _may_cause(s, parent, vertex):
            s.lists[PARENTS, count] = parent
            count += 1
    s.lists[PARENTS, count] = other
    return _family(s, vertex, count + adding, 0, math.nan)


@inner
def _best_candidate(s: Space, vertex: int, number: int, below: float, only_new: bool) -> tuple[int, float]:
    family, best, most = s.families[number], -1, -math.inf
    for at in range(family.middle, family.end):
        other, saving = s.members[at].vertex + 0, s.members[at].saving + 0.0
        if most < saving < below and _may_cause(s, other, vertex) and not s.ties[vertex, other] & REQUIRED:
            new = True
            for parent in range(family.start, family.middle if only_new else 0):
                new &= s.members[parent].vertex != other
            if new:
                best, most = other, saving
    return best, most


@inner
def _chosen(s: Space, vertex: int, number: int) -> int:
    """Add or drop the parent that saves most, until nothing saves anything.

    Then try parents that pay only together: a few first ones, each followed by a few more.
    """
    number, below, tried = _changed(s, vertex, number, -1), math.inf, 0
    while True:
        other, saving = _best_candidate(s, vertex, number, below, False)
        if other < 0:
            return number
        tried = 1 if below == math.inf else tried + 1
        changed, least = _changed(s, vertex, number, other), s.families[number].cost - TINY
        for further in range(FURTHER_PARENTS if saving < 0 else 0):
            other, more = _best_candidate(s, vertex, changed, math.inf, True)
            if other < 0 or (more < 0 and further == FURTHER_PARENTS - 1):
                break
            changed = _changed(s, vertex, changed, other)
            if s.families[changed].cost < least:
                break
        if not changed or s.families[changed].cost < least:
            number, below = changed, math.inf
        elif saving > 0 or tried == JOINT_PARENTS_TRIED:
            return number
        else:
            below = saving


@inner
def _assign(s: Space, vertex: int, number: int) -> None:
    """Turn off the ties of the old family, and turn on those of the new."""
    old, ties = s.vertices[vertex].family, s.ties
    s.vertices[vertex].family = number
    for side in range(2 if old != number else 0):
        family = s.families[number if side else old]
        for at in range(family.start, family.end):
            other, bit = s.members[at].vertex, PARENT if at < family.middle else CANDIDATE
            ties[vertex, other] ^= bit
            ties[other, vertex] ^= bit << 1


# ---- Moves ----


@inner
def _wake(s: Space, vertex: int) -> None:
    tally = s.tally[0]
    if not s.vertices[vertex].waiting:
        s.vertices[vertex].waiting = 1
        s.lists[QUEUE, (tally.head + tally.length) % len(s.order)] = vertex
        tally.length += 1


@inner
def _move(s: Space, vertex: int) -> None:
    """Move it to its best place, and wake the vertices whose surroundings change. A missing family changes nothing."""
    order, ties, own, log = s.order, s.ties[vertex], s.vertices[vertex], s.lists
    here, original, logged = own.rank >> 1, own.family, 0
    gain, there, first, last = 0.0, here, 0, 0
    for step in range(-1, 2, 2):
        theirs_bit, mine_bit = (WANTING, PARENT) if step < 0 else (CHILD, CANDIDATE)
        total, least, began, place = 0.0, 0.0, logged, here + step
        while 0 <= place < len(order):
            other = order[place]
            tie = ties[other]
            if tie & (theirs_bit | mine_bit | AHEAD | BEHIND):
                if tie & (AHEAD | BEHIND):
                    break
                own.rank, theirs, mine = 2 * place + step, s.vertices[other].family, own.family
                if step < 0 or tie & CHILD:
                    theirs = _chosen(s, other, theirs)
                    total += s.families[theirs].cost - s.families[s.vertices[other].family].cost
                if tie & mine_bit:
                    mine = _chosen(s, vertex, mine)
                    total += s.families[mine].cost - s.families[own.family].cost
                    _assign(s, vertex, mine)
                log[PLACES, logged], log[THEIRS, logged], log[MINE, logged] = other, theirs, mine
                logged += 1
                if total < least - TINY:
                    least = total
                    if total < gain - TINY:
                        gain, there, first, last = total, place, began, logged
                elif total > least + s.tally[0].abandon_at or s.tally[0].missing >= 0:
                    break
            place += step
        own.rank = 2 * here
        _assign(s, vertex, original)
    s.tally[0].work += len(order)
    if there == here or s.tally[0].missing >= 0:
        return
    step = 1 if there > here else -1
    for place in range(here, there, step):
        order[place] = order[place + step]
        s.vertices[order[place]].rank = 2 * place
    order[there], own.rank = vertex, 2 * there
    for at in range(first, last + 1):
        other, new = (log[PLACES, at], log[THEIRS, at]) if at < last else (vertex, log[MINE, last - 1])
        old = s.vertices[other].family
        _assign(s, other, new)
        for side in range(2 if old != new else 0):
            _wake(s, other)
            family = s.families[new if side else old]
            for member in range(family.start, family.middle):
                _wake(s, s.members[member].vertex + 0)


@in_place
def descend(s: Space, stale: Ints, movers: Ints, limit: float) -> tuple[int, float, int, int]:
    """Refit the `stale` vertices. Then, if the excess over the base is below `limit`, move vertices until none gains.

    After the status come the excess, a key of the DAG, and how many vertices differ from the base. Those are `LISTED`,
    with their families in `THEIRS`.
    """
    tally, vertices = s.tally[0], s.vertices
    tally.work = 0
    for at in range(len(stale)):
        vertices[stale[at]].stale = 1
    for at in range(len(movers)):
        _wake(s, movers[at])
    for vertex in range(len(vertices)):
        if vertices[vertex].stale:
            number, ties = vertices[vertex].family, s.ties[vertex]
            for other in range(len(ties)):
                if ties[other] & (REQUIRED | PARENT) == REQUIRED:
                    number = _changed(s, vertex, number, other)
            number = _chosen(s, vertex, number)
            if tally.missing >= 0:
                return MISSING, 0.0, 0, 0
            _assign(s, vertex, number)
            vertices[vertex].stale = 0
            if tally.work > _WORK_A_CALL:
                return PAUSED, 0.0, 0, 0
    while True:
        excess, key, changed = 0.0, 0, 0
        for place in range(len(vertices)):
            vertex = s.order[place]
            if vertices[vertex].family != vertices[vertex].base:
                new, old = s.families[vertices[vertex].family], s.families[vertices[vertex].base]
                s.lists[LISTED, changed], s.lists[THEIRS, changed] = vertex, vertices[vertex].family
                excess, key, changed = excess + new.cost - old.cost, key + new.key - old.key, changed + 1
        if not tally.length:
            return DONE, excess, key, changed
        while tally.length:
            vertex = s.lists[QUEUE, tally.head]
            if excess < limit:
                _move(s, vertex)
            if tally.missing >= 0:
                return MISSING, 0.0, 0, 0
            vertices[vertex].waiting, tally.head, tally.length = 0, (tally.head + 1) % len(vertices), tally.length - 1
            if tally.work > _WORK_A_CALL:
                return PAUSED, 0.0, 0, 0


# ---- Orders to start from ----

_EARLY, _BELOW_PARENTS, _ABOVE_ENDS, _ABOVE_CHILDREN, _LATE = range(5)


@inner
def _regroup(s: Space, start: int, end: int) -> None:
    """Sort this stretch of the order by group, and otherwise keep it."""
    listed, counts = s.lists[LISTED], s.lists[PLACES]
    for group in range(_LATE + 2):
        counts[group] = 0
    for place in range(start, end):
        listed[place] = s.order[place]
        counts[s.vertices[listed[place]].group + 1] += 1
    counts[0] = start
    for group in range(_LATE):
        counts[group + 1] += counts[group]
    for place in range(start, end):
        vertex = s.vertices[listed[place]]
        s.order[counts[vertex.group]], vertex.rank = listed[place], 2 * counts[vertex.group]
        counts[vertex.group] += 1


@inner
def _put_before(s: Space, early: int, late: int, delay: bool, bit: int) -> None:
    """Bring on the early one, with those that are `bit` to it. Or delay the late one, with those to which it is."""
    start, end = s.vertices[late].rank >> 1, (s.vertices[early].rank >> 1) + 1
    if start >= end:
        return
    moved, count = s.lists[MINE], 0
    for offset in range(end - start):
        vertex = s.order[start + offset if delay else end - 1 - offset]
        goes = offset == 0
        for at in range(count):
            goes |= s.ties[moved[at], vertex] & bit << delay != 0
        s.vertices[vertex].group = goes == delay
        moved[count] = vertex
        count += goes
    _regroup(s, start, end)


@inner
def _compact(s: Space, ends: Ints) -> None:
    """Another order of the DAG, with little between the `ends` and their neighbours that need not be there."""
    vertices, order, members, first = s.vertices, s.order, s.members, len(s.order)
    for vertex in range(len(order)):
        vertices[vertex].group = _EARLY
    for at in range(len(ends)):
        family = s.families[vertices[ends[at]].family]
        for member in range(family.start, family.middle):
            vertices[members[member].vertex].group = _BELOW_PARENTS
            first = min(first, vertices[members[member].vertex].rank >> 1)
    for at in range(len(ends)):
        vertices[ends[at]].group = _ABOVE_ENDS
        first = min(first, vertices[ends[at]].rank >> 1)
    for place in range(first, len(order)):
        own, latest = vertices[order[place]], _EARLY
        family = s.families[own.family]
        for member in range(family.start, family.middle):
            group = vertices[members[member].vertex].group
            latest = max(latest, _LATE + 1 if group == _ABOVE_ENDS else _LATE if group > _ABOVE_ENDS else group)
        if own.group != _ABOVE_ENDS:
            own.group = _ABOVE_CHILDREN if latest > _LATE else max(own.group, latest)
    for place in range(len(order) - 1, first - 1, -1):
        own = vertices[order[place]]
        if _ABOVE_ENDS <= own.group < _LATE:
            family = s.families[own.family]
            for member in range(family.start, family.middle):
                parent = vertices[members[member].vertex]
                parent.group = min(parent.group, own.group)
    _regroup(s, first, len(order))


@in_place
def arrange(s: Space, order: Ints, patch: Ints, ends: Ints, pairs: Ints, delay: bool, fitting: bool) -> bool:
    """Start from the base with the families of the `patch`. If `fitting`, change the order to suit them and the `ends`.

    The first of each of the `pairs` is then put before the second. Both arrays list their pairs flat. This gives False
    if the patch makes a cycle.
    """
    vertices = s.vertices
    for place in range(len(order)):
        s.order[place], vertices[order[place]].rank = order[place], 2 * place
        if vertices[place].family != vertices[place].base:
            _assign(s, place, vertices[place].base)
    for at in range(0, len(patch), 2):
        _assign(s, patch[at], patch[at + 1])
    for at in range(0, len(patch) if fitting else 0, 2):
        family = s.families[patch[at + 1]]
        for member in range(family.start, family.middle):
            _put_before(s, s.members[member].vertex + 0, patch[at], False, PARENT)
            if vertices[s.members[member].vertex].rank > vertices[patch[at]].rank:
                return False
    if len(ends):
        _compact(s, ends)
    for at in range(0, len(pairs), 2):
        _put_before(s, pairs[at], pairs[at + 1], delay, AHEAD)
    for vertex in range(len(order) if len(pairs) else 0):
        family = s.families[vertices[vertex].family]
        for member in range(family.start, family.middle):
            vertices[vertex].stale |= vertices[s.members[member].vertex].rank > vertices[vertex].rank
    return True
