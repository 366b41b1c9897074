"""Knowledge of edges, paths and triples in a certificate about data. This repeats the branching, in its own code."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from itertools import permutations, product
from typing import NamedTuple

from rcpc_logic.checker.fit_search import AllDags
from rcpc_logic.model.bits import first, members
from rcpc_logic.model.graphs import Pair, closure, from_arrows, reverse
from rcpc_logic.model.knowledge import Knowledge, KnownArrows
from rcpc_logic.model.names import Names


def holds(kind: str, nodes: Sequence[int], parents: Sequence[int]) -> bool:
    """A triple is judged by its two edges alone."""
    a, b, c = nodes[0], nodes[1], nodes[-1]
    a_into, c_into = bool(parents[b] >> a & 1), bool(parents[b] >> c & 1)
    a_joined, c_joined = a_into or bool(parents[a] >> b & 1), c_into or bool(parents[c] >> b & 1)
    if kind == "ancestor":
        return bool(closure(parents, 1 << b) >> a & 1)
    return {
        "arrow": a_into,
        "edge": a_joined,
        "gap": not a_joined,
        "collider": a_into and c_into,
        "noncollider": a_joined and c_joined and not (a_into and c_into),
    }[kind]


class Demand(NamedTuple):
    """That a claim be true or false. A triple that is `knowledge` speaks of the pair at its ends, too."""

    kind: str
    nodes: Sequence[int]
    truth: bool
    knowledge: bool = False

    def met_by(self, parents: Sequence[int]) -> bool:
        kind, nodes = self.kind.removeprefix("conditional "), self.nodes
        if self.knowledge and len(nodes) == 3 and holds("edge", nodes[::2], parents):
            joined = holds("edge", nodes[:2], parents) and holds("edge", nodes[1:], parents)
            return (kind != self.kind and joined) == self.truth
        return holds(kind, nodes, parents) == self.truth

    def to_blame(self, parents: Sequence[int]) -> list[Pair]:
        """For a DAG that does not meet it: arrows, there or not, of which one is otherwise in any DAG that does."""
        if self.kind != "ancestor":
            return list(permutations(self.nodes, 2))
        cause, effect = self.nodes
        reached = closure(reverse(parents), 1 << cause)
        if self.truth:
            return list(product(members(reached), (v for v in range(len(parents)) if not reached >> v & 1)))
        path = []
        while effect != cause:
            path.append((tail := first(parents[effect] & reached), effect))
            effect = tail
        return path

    def can_be_met(self, certain: Sequence[int], neighbours: Sequence[int]) -> bool:
        """By giving directions to the edges between `neighbours` that are not among the `certain` arrows."""
        possible = [near & ~away for near, away in zip(neighbours, reverse(certain), strict=True)]
        if self.kind == "ancestor":
            return self.met_by(possible if self.truth else certain)
        edges = [(x, y) for x, y in permutations(self.nodes, 2) if x < y and neighbours[x] >> y & 1]
        choices = ([(x, y) for x, y in (edge, edge[::-1]) if possible[y] >> x & 1] for edge in edges)
        return any(self.met_by(from_arrows(len(certain), arrows)) for arrows in product(*choices))


def demands_of(knowledge: Knowledge, names: Names) -> list[Demand]:
    """Those that say more than which arrows are required and forbidden."""
    return [
        Demand(known.constraint.claim, known.nodes, known.constraint.kind == "holds", True)
        for known in knowledge.known_claims(names)
        if known.constraint.claim and not known.only_arrows
    ]


class AgreeingDags:
    """The least costs of `AllDags`, among the DAGs that meet the demands. Each is exact up to its `limit`."""

    def __init__(self, dags: AllDags, demands: Sequence[Demand], limit: float) -> None:
        self.dags, self.demands = dags, demands
        self.least = _least(dags, demands, limit) if demands else dags.least

    def failing(self, kind: str, nodes: Sequence[int], limit: float) -> float:
        least = self.dags.failing(kind, nodes)
        return self._meeting([Demand(kind, nodes, False)], limit) if self.demands and least <= limit else least

    def holding(self, kind: str, nodes: Sequence[int], limit: float) -> float:
        if self.demands or kind == "ancestor":
            return self._meeting([Demand(kind, nodes, True)], limit)
        return self.dags.holding(kind, nodes, limit)

    def lacking(self, edges: Iterable[Sequence[int]], limit: float) -> float:
        if self.demands:
            return self._meeting([Demand("gap", edge, True) for edge in edges], limit)
        return self.dags.lacking(edges)

    def _meeting(self, further: Sequence[Demand], limit: float) -> float:
        return _least(self.dags, [*further, *self.demands], limit)


def _least(dags: AllDags, demands: Sequence[Demand], limit: float) -> float:
    """Change each arrow to blame in turn, and keep those that were changed before as they are."""
    if dags.least > limit:
        return math.inf
    best, least, known = dags.best, math.inf, dags.known
    if (broken := next((demand for demand in demands if not demand.met_by(best)), None)) is None:
        return dags.least
    there = {arrow: holds("arrow", arrow, best) for arrow in broken.to_blame(best)}
    for bound, arrow in sorted(((dags.failing if there[a] else dags.holding)("arrow", a), a) for a in there):
        if bound > limit or bound >= least:
            break
        changed = AllDags(dags.set_costs, _with(known, arrow, not there[arrow]))
        least, known = min(least, _least(changed, demands, min(limit, least))), _with(known, arrow, there[arrow])
    return least


def _with(known: KnownArrows, arrow: Pair, present: bool) -> KnownArrows:
    more = KnownArrows(list(known.required), list(known.forbidden))
    (more.required if present else more.forbidden)[arrow[1]] |= 1 << arrow[0]
    return more
