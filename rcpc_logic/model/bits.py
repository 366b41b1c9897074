"""Sets of vertices as integers: vertex v is in the set when bit v is 1."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence

Masks = Sequence[int] | Mapping[int, int]
"""A set of vertices for each vertex."""


def _members_table(start: int) -> list[list[int]]:
    table: list[list[int]] = [[]]
    for vertex in range(start, start + 10):
        table += [[*found, vertex] for found in table]
    return table


_LOW, _MIDDLE, _HIGH = map(_members_table, (0, 10, 20))


def members(mask: int) -> list[int]:
    """In increasing order. This is the solver's innermost call, so small sets are looked up."""
    if mask < 1 << 10:
        return _LOW[mask].copy()
    if mask < 1 << 30:
        return _LOW[mask & 1023] + _MIDDLE[mask >> 10 & 1023] + _HIGH[mask >> 20]
    found = []
    while mask:
        found.append(vertex := mask.bit_length() - 1)
        mask ^= 1 << vertex
    return found[::-1]


def first(mask: int) -> int:
    return (mask & -mask).bit_length() - 1


def mask_of(vertices: Iterable[int]) -> int:
    mask = 0
    for vertex in vertices:
        mask |= 1 << vertex
    return mask


def union(masks: Masks, chosen: int) -> int:
    """The union of `masks[v]` over the vertices v in `chosen`."""
    total = 0
    for vertex in members(chosen):
        total |= masks[vertex]
    return total


def subsets(mask: int) -> Iterator[int]:
    subset = 0
    while True:
        yield subset
        if subset == mask:
            return
        subset = (subset - mask) & mask


def others(size: int, x: int, y: int) -> int:
    """Every vertex but x and y."""
    return ((1 << size) - 1) ^ (1 << x) ^ (1 << y)
