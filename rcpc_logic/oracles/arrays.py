"""Between NumPy arrays, which oracles answer in, and the integer masks that graphs are made of."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rcpc_logic.model.bits import members

Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]
Floats = NDArray[np.floating[Any]]
Answers = NDArray[np.int8]
Bytes = NDArray[np.uint8]

DEPENDENT, INDEPENDENT, UNKNOWN = 0, 1, -1
BATCH = 1 << 15  # statements at once: NumPy's overhead vanishes, and the arrays still fit in cache


def from_bytes(rows: Bytes) -> list[int]:
    raw, width = rows.tobytes(), rows.shape[1]
    return [int.from_bytes(raw[row * width : (row + 1) * width], "little") for row in range(len(rows))]


def to_bytes(masks: Sequence[int], width: int) -> Bytes:
    length = (width + 7) // 8
    raw = b"".join([mask.to_bytes(length, "little") for mask in masks])
    return np.frombuffer(raw, np.uint8).reshape(len(masks), length)


def pack(matrix: Bools) -> list[int]:
    """Each row as a mask."""
    return from_bytes(np.packbits(matrix, axis=1, bitorder="little"))


def unpack(masks: Sequence[int], width: int) -> Bools:
    return np.unpackbits(to_bytes(masks, width), axis=1, count=width, bitorder="little").view(np.bool_)


def incidence(size: int, vertices: Ints, rows: Ints, count: int) -> list[int]:
    """For each of `size` vertices, the mask of the rows, out of `count`, that it is paired with. No pair may repeat."""
    width = (count + 7) // 8
    packed = np.zeros(size * width, np.uint8)
    np.add.at(packed, vertices * width + (rows >> 3), (1 << (rows & 7)).astype(np.uint8))
    return from_bytes(packed.reshape(size, width))


def row_sets(size: int, vertices: Ints) -> list[int]:
    """For each of `size` vertices, the rows of `vertices` that hold it, as a mask."""
    return incidence(size, vertices.T.ravel(), np.tile(np.arange(len(vertices)), vertices.shape[1]), len(vertices))


def own_bits(masks: Sequence[int], vertices: Ints) -> Bools:
    """For each row i, bit i of the mask of vertices[i]."""
    rows = np.arange(len(vertices))
    return to_bytes(masks, len(rows))[vertices, rows >> 3] >> (rows & 7) & 1 == 1


def by_size(masks: Sequence[int]) -> Iterator[tuple[Ints, Ints]]:
    """Sets grouped into rectangles: the positions of those of one size, and their members."""
    groups: dict[int, list[int]] = defaultdict(list)
    for position, mask in enumerate(masks):
        groups[mask.bit_count()].append(position)
    for size, positions in groups.items():
        sets = np.array([members(masks[position]) for position in positions], np.intp)
        yield np.array(positions, np.intp), sets.reshape(len(positions), size)
