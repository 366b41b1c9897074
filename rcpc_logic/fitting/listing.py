"""Every plausible DAG, once."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from rcpc_logic.fitting.exhaustive import Exhaustive
from rcpc_logic.model.bits import members, union
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.graphs import Dag
from rcpc_logic.search.orders import widened


def plausible_dags(search: Exhaustive, margin: float) -> Iterator[Dag]:
    """Take a DAG apart by removing its last-numbered sink each time. The search knows what the rest must cost."""
    limit, parents = search.cost + margin, [0] * search.size
    families = [_plausible_families(search, vertex, limit) for vertex in range(search.size)]
    may_be_parents = [int(np.bitwise_or.reduce([mask for _, mask in listed])) for listed in families]

    def complete(left: int, owed: int, spent: float) -> Iterator[Dag]:
        """`owed` were passed over as sinks, so each needs a child among those left."""
        checkpoint()
        if not left:
            yield tuple(parents)
        for sink in members(0 if owed & ~union(may_be_parents, left) else left & ~owed):
            rest = left ^ 1 << sink
            affordable = limit - spent - search.first.item(rest)
            for cost, mask in families[sink]:
                if cost > affordable:
                    break
                if not mask & ~rest:
                    parents[sink] = mask
                    yield from complete(rest, (owed | rest >> sink << sink) & ~mask, spent + cost)

    return complete(search.everything, 0, 0.0)


def _plausible_families(search: Exhaustive, vertex: int, limit: float) -> list[tuple[float, int]]:
    """The sets of parents that the vertex has in some plausible DAG, after their costs, cheapest first."""
    index = np.flatnonzero(search.with_parents(vertex) <= limit)
    return sorted(
        zip(search.family_costs(vertex)[index].tolist(), widened(index, np.array(vertex)).tolist(), strict=True)
    )
