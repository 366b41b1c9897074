"""Sets of vertices as integers: vertex v is in the set when bit v is 1."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence

Masks = Sequence[int] | Mapping[int, int]
"""A set of vertices for each vertex."""


def members(mask: int) -> list[int]:
    found = []
    while mask:
        lowest = mask & -mask
        found.append(lowest.bit_length() - 1)
        mask ^= lowest
    return found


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
    while chosen:
        vertex = chosen.bit_length() - 1
        total |= masks[vertex]
        chosen ^= 1 << vertex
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
