"""The DAGs that have some arrows and may have others, where only acyclicity is left to satisfy."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from rcpc_logic.model.bits import mask_of, members, union
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.errors import LimitError
from rcpc_logic.model.graphs import Dag, Pair, blocks, descendants, from_arrows, skeleton_of, sort_vertices

MAX_BLOCK = 15
_TOO_SMALL_TO_SPLIT = 6


def completions(parents: Sequence[int], optional: Sequence[Pair]) -> Iterator[Dag]:
    dag = tuple(parents)
    yield dag
    stack = [(0, dag, descendants(dag, sort_vertices(dag)[0]))]
    while stack:
        start, dag, below = stack.pop()
        for at in range(start, len(optional)):
            tail, head = optional[at]
            if not (gained := below[head]) >> tail & 1:
                larger = (*dag[:head], dag[head] | 1 << tail, *dag[head + 1 :])
                yield larger
                stack.append((at + 1, dag, below))
                stack.append((at + 1, larger, [mask | gained if mask >> tail & 1 else mask for mask in below]))
                break


def count_completions(parents: Sequence[int], optional: Sequence[Pair]) -> int:
    size = len(parents)
    extra = from_arrows(size, optional)
    if size <= _TOO_SMALL_TO_SPLIT:
        pieces = [(1 << size) - 1]
    else:
        pieces = blocks(skeleton_of([a | b for a, b in zip(parents, extra, strict=True)]))
    return math.prod(_count_in(members(piece), parents, extra) for piece in pieces if union(extra, piece) & piece)


def _count_in(vertices: list[int], parents: Sequence[int], extra: Sequence[int]) -> int:
    """Robinson's inclusion and exclusion over the sinks, on every subset of the vertices."""
    required, optional = (
        [mask_of(at for at, other in enumerate(vertices) if masks[vertex] >> other & 1) for vertex in vertices]
        for masks in (parents, extra)
    )
    if len(required) > MAX_BLOCK:
        raise LimitError(
            f"{len(vertices)} variables lie on common cycles of edges that the facts leave open, and the limit for "
            f"counting is {MAX_BLOCK}. List more facts, or list some of the DAGs with --limit"
        )
    counts = [1] + [0] * ((1 << len(required)) - 1)
    for placed, count in enumerate(counts):
        checkpoint()
        terms = [(placed, -count)]
        for sink, needed in enumerate(required if count else ()):
            if not placed >> sink & 1 and not needed & ~placed:
                ways = -1 << (optional[sink] & placed).bit_count()
                terms += [(subset | 1 << sink, term * ways) for subset, term in terms]
        for subset, term in terms[1:]:
            counts[subset] += term
    return counts[-1]
