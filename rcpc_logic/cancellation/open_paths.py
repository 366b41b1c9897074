"""The open paths between two sets of vertices of a DAG, one at a time.

A path is extended only where it can still be finished, so the wait for the next one is polynomial.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import product

from rcpc_logic.model.bits import members, union
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.graphs import closure

Route = tuple[int, ...]


def open_paths(
    parents: Sequence[int],
    children: Sequence[int],
    left: int,
    right: int,
    given: int,
    allowed: Callable[[Route], bool] = lambda start: True,
) -> Iterator[Route]:
    """From any member of one set to any member of another: depth first, and nearest to the end first.

    A path is left out once a start of it is not `allowed`.
    """
    may_collide = closure(parents, given)

    def onward(path: Route, unused: int, y: int) -> list[int]:
        """The vertices that can come next, found by searching back from y."""
        last = path[-1]
        came_down = len(path) > 1 and parents[last] >> path[-2] & 1
        passes = not given >> last & 1
        up = parents[last] if (may_collide >> last & 1 if came_down else passes) else 0
        down = children[last] if passes else 0
        if len(path) > 1 and (choices := (up | down) & unused).bit_count() == 1:
            return members(choices)  # the path is known to go on
        # `falling` can reach y when they are entered along an arrow, and `rising` when entered against one.
        falling = rising = new_falling = new_rising = 1 << y
        found: list[int] = []
        while new_falling or new_rising:
            found += members(new_falling & down | new_rising & up)
            leave_down, leave_up = union(parents, new_falling) & unused, union(children, new_rising) & unused
            new_falling = (leave_down & ~given | leave_up & may_collide) & ~falling
            new_rising = (leave_down | leave_up) & ~given & ~rising
            falling, rising = falling | new_falling, rising | new_rising
        return found

    for x, y in product(members(left), members(right)):
        ancestors = closure(parents, 1 << x | 1 << y | given)  # no open path leaves them
        waiting: list[tuple[Route, int]] = [((x,), ancestors ^ 1 << x)]
        while waiting:
            checkpoint()
            path, unused = waiting.pop()
            if not allowed(path):
                continue
            if path[-1] == y:
                yield path
            else:
                waiting += [((*path, vertex), unused ^ 1 << vertex) for vertex in reversed(onward(path, unused, y))]
