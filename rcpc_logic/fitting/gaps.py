"""Whether a graph's gaps can all hold at once. Each of two twins may be spared its edge, and yet not both."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from rcpc_logic.fitting.conditions import Condition
from rcpc_logic.fitting.plausible import Found, Plausible
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.graphs import Dag, Pair, minus, pairs_of, skeleton_of

_MOST_THINNED = 6  # gaps; leaving out each one takes a whole search, and a longer list is not read anyway


def within_skeleton(costs: Sequence[Plausible], allowed: Sequence[int]) -> Found | dict[Pair, Dag]:
    """A plausible DAG with only `allowed` edges. Or else gaps that none has together, each with a DAG that lacks it."""
    clash: dict[Pair, Dag] = {}
    while (found := _lacking(costs, clash)) is not None:
        dag = found.rival.dag
        if not (extra := pairs_of(minus(skeleton_of(dag), allowed))):
            return found
        clash |= dict.fromkeys(extra, dag)
    for pair in list(clash) if len(clash) <= _MOST_THINNED else ():
        if _lacking(costs, clash.keys() - {pair}) is None:
            del clash[pair]
    return clash


def _lacking(costs: Sequence[Plausible], edges: Collection[Pair]) -> Found | None:
    checkpoint("gaps")
    condition = Condition(absent=tuple(sorted(arrow for x, y in edges for arrow in ((x, y), (y, x)))))
    return next((found for cost in costs if (found := cost.cheapest([condition])).plausible), None)
