"""The graphs that have some edges and may have others, where all that is left is to be a DAG, or a MAG."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from rcpc_logic.model.bits import mask_of, members, union
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.errors import LimitError
from rcpc_logic.model.graphs import (
    Dag,
    Pair,
    adjacent,
    ancestors,
    bidirected_part,
    blocks,
    directed_part,
    from_arrows,
    skeleton_of,
    sort_vertices,
)
from rcpc_logic.model.mags import inducing_paths

MAX_BLOCK = 15  # the count takes 3 ** variables steps


def completions(heads: Sequence[int], arrows: Sequence[Pair], bidirected: Sequence[Pair]) -> Iterator[Dag]:
    """Every MAG that adds some of these edges to a graph. With no bidirected edges, those are DAGs.

    A graph that is not ancestral stays so, whatever is added. One that is not maximal need not.
    """
    options = [(*arrow, False) for arrow in arrows] + [(*pair, True) for pair in bidirected]
    graph, parents, spouses = tuple(heads), directed_part(heads), bidirected_part(heads)
    stack = [(0, graph, spouses, ancestors(parents, sort_vertices(parents)[0]), True)]
    while stack:
        checkpoint()
        start, graph, spouses, above, is_new = stack.pop()
        if is_new and not (any(spouses) and any(inducing_paths(spouses, above))):
            yield graph
        for at in range(start, len(options)):
            x, y, both_ways = options[at]
            if above[x] >> y & 1 or adjacent(graph, x, y):
                continue
            larger, its_spouses, its_above = list(graph), list(spouses), above
            larger[y] |= 1 << x
            if both_ways:
                larger[x] |= 1 << y
                its_spouses[x] |= 1 << y
                its_spouses[y] |= 1 << x
            else:
                its_above = [mask | above[x] if mask >> y & 1 else mask for mask in above]
            if not any(map(int.__and__, its_spouses, its_above)):
                stack += (at + 1, graph, spouses, above, False), (at + 1, tuple(larger), its_spouses, its_above, True)
                break


def count_completions(parents: Sequence[int], optional: Sequence[Pair]) -> int:
    extra = from_arrows(len(parents), optional)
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
