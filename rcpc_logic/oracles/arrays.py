"""Between NumPy arrays, which oracles answer in, and the integer masks that graphs are made of."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rcpc_logic.model.bits import members
from rcpc_logic.model.clock import checkpoint

Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]
Floats = NDArray[np.floating[Any]]
Answers = NDArray[np.int8]
Bytes = NDArray[np.uint8]

DEPENDENT, INDEPENDENT, UNKNOWN = 0, 1, -1
BATCH = 1 << 15  # statements at once: NumPy's overhead vanishes, and the arrays still fit in cache
# How far the bits move, and which, to transpose the squares of side 2, 4 and then 8 in a word.
_SQUARE_SWAPS = ((7, 0x00AA00AA00AA00AA), (14, 0x0000CCCC0000CCCC), (28, 0x00000000F0F0F0F0))


def batches(count: int, step: int = BATCH) -> Iterator[slice]:
    for start in range(0, count, step):
        checkpoint()
        yield slice(start, start + step)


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


def cells_of(masks: Sequence[int], width: int) -> tuple[Ints, Ints]:
    """The row and the column of each bit that is set."""
    packed = to_bytes(masks, width)
    used = np.flatnonzero(packed != 0)
    bits = np.flatnonzero(np.unpackbits(packed.ravel()[used], bitorder="little").view(np.bool_))
    return np.divmod(used[bits >> 3] * 8 + (bits & 7), 8 * packed.shape[1])


def transposed(masks: Sequence[int], width: int) -> list[int]:
    """For each of `width` columns, the rows that have it. Each square of 8 by 8 bits is turned as one word."""
    height = (len(masks) + 7) // 8
    rows = to_bytes([*masks, *[0] * (-len(masks) % 8)], width).reshape(height, 8, (width + 7) // 8)
    words = rows.transpose(2, 0, 1).copy().view("<u8")
    for shift, movers in np.array(_SQUARE_SWAPS, np.uint64):
        differing = (words ^ words >> shift) & movers
        words ^= differing ^ differing << shift
    return from_bytes(words.view(np.uint8).transpose(0, 2, 1).reshape(8 * len(words), height)[:width])


def incidence(size: int, vertices: Ints, rows: Ints, count: int) -> list[int]:
    """For each of `size` vertices, the mask of the rows, out of `count`, that it is paired with. No pair may repeat."""
    width = (count + 7) // 8
    packed = np.zeros(size * width, np.uint8)
    np.add.at(packed, vertices * width + (rows >> 3), (1 << (rows & 7)).astype(np.uint8))
    return from_bytes(packed.reshape(size, width))


def row_sets(size: int, vertices: Ints) -> list[int]:
    """For each of `size` vertices, the rows of `vertices` that hold it, as a mask."""
    return incidence(size, vertices.T.ravel(), np.tile(np.arange(len(vertices)), vertices.shape[1]), len(vertices))


def bits_at(packed: Bytes, rows: Ints, columns: Ints) -> Bools:
    return packed[rows, columns >> 3] >> (columns & 7) & 1 == 1


def own_bits(masks: Sequence[int], vertices: Ints) -> Bools:
    """For each row i, bit i of the mask of vertices[i]."""
    return bits_at(to_bytes(masks, len(vertices)), vertices, np.arange(len(vertices)))


def by_size(masks: Sequence[int]) -> Iterator[tuple[Ints, Ints]]:
    """Sets grouped into rectangles: the positions of those of one size, and their members."""
    groups: dict[int, list[int]] = defaultdict(list)
    for position, mask in enumerate(masks):
        groups[mask.bit_count()].append(position)
    for size, positions in groups.items():
        sets = np.array([members(masks[position]) for position in positions], np.intp)
        yield np.array(positions, np.intp), sets.reshape(len(positions), size)
