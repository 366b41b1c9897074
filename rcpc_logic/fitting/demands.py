"""Claims as demands on a DAG, and what a search for the cheapest DAG that meets one offers."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple, Protocol

from rcpc_logic.model.bits import members
from rcpc_logic.model.errors import InputError
from rcpc_logic.model.graphs import Dag, Pair, closure, has_head
from rcpc_logic.model.knowledge import KnownArrows


class Demand(NamedTuple):
    """Arrows that a DAG must have and must lack, and a pair whose first must not be an ancestor of its second."""

    present: tuple[Pair, ...] = ()
    absent: tuple[Pair, ...] = ()
    no_path: Pair | None = None

    @property
    def ends(self) -> list[int]:
        pairs = (*self.present, *self.absent, self.no_path or ())
        return list(dict.fromkeys(vertex for pair in pairs for vertex in pair))

    def met_by(self, dag: Sequence[int]) -> bool:
        return (
            all(has_head(dag, *arrow) for arrow in self.present)
            and not any(has_head(dag, *arrow) for arrow in self.absent)
            and not (self.no_path and closure(dag, 1 << self.no_path[1]) >> self.no_path[0] & 1)
        )

    def added_to(self, known: KnownArrows) -> KnownArrows:
        result = KnownArrows(list(known.required), list(known.forbidden))
        for masks, arrows in zip(result, (self.present, self.absent), strict=True):
            for tail, head in arrows:
                masks[head] |= 1 << tail
        return result


class Rival:
    """A DAG, and how much more than the best it costs. Most are never shown, so the DAG is built when asked for."""

    def __init__(self, excess: float, build: Callable[[], Dag]) -> None:
        self.excess, self._build = excess, build

    @cached_property
    def dag(self) -> Dag:
        return self._build()


NO_RIVAL = Rival(math.inf, tuple)


class Search(Protocol):
    """Finds cheap DAGs that agree with the knowledge. One that is not `exhaustive` may change `best` when asked."""

    exhaustive: bool
    cost: float

    @property
    def best(self) -> Dag: ...

    def cheapest(self, demand: Demand, enough: float = math.inf) -> Rival:
        """The cheapest DAG that meets the demand. Where that has an excess above `enough`, NO_RIVAL may do."""

    def without_knowledge(self) -> Rival:
        """The best DAG if the knowledge is set aside. Its excess is 0 or less."""


def arrow_fails(tail: int, head: int) -> Demand:
    return Demand(absent=((tail, head),))


def edge_fails(x: int, y: int) -> Demand:
    return Demand(absent=((min(x, y), max(x, y)), (max(x, y), min(x, y))))


def has(*arrows: Pair) -> Demand:
    return Demand(present=tuple(sorted(arrows)))


def ways(kind: str, nodes: Sequence[int]) -> tuple[list[Demand], list[Demand]]:
    """How a claim can fail, and how it can hold. A triple is judged by its two edges alone.

    For an ancestor the second list has only the direct arrow.
    """
    a, b, c = nodes[0], nodes[1], nodes[-1]
    if kind == "bidirected":
        return [Demand()], []
    if kind in ("arrow", "arrowhead", "tail"):
        return [arrow_fails(a, b)], [has((a, b))]
    if kind == "edge":
        return [edge_fails(a, b)], [has((a, b)), has((b, a))]
    if kind == "gap":
        return [has((a, b)), has((b, a))], [edge_fails(a, b)]
    if kind == "collider":
        return [arrow_fails(a, b), arrow_fails(c, b)], [has((a, b), (c, b))]
    if kind == "noncollider":
        open_ways = [has((a, b), (b, c)), has((c, b), (b, a)), has((b, a), (b, c))]
        return [edge_fails(a, b), edge_fails(b, c), has((a, b), (c, b))], open_ways
    if kind == "ancestor":
        return [Demand(no_path=(a, b))], [has((a, b))]
    raise InputError(
        f"a claim of the kind {kind!r} is not judged over plausible DAGs; give --assume adjacency-faithful"
    )


def toward(best: Dag, rival: Dag, demand: Demand, known: KnownArrows) -> Dag:
    """A DAG equivalent to `rival` that still meets the demand, and departs from `best` only where it has to.

    An arrow can be turned at no cost when its ends have the same other parents (Chickering 1995).
    """
    parents = list(rival)
    turned = [(tail, head) for head, mask in enumerate(rival) for tail in members(mask & ~best[head])]
    turned = [arrow for arrow in turned if has_head(best, *arrow[::-1]) and not has_head(known.required, *arrow)]
    while True:
        for tail, head in turned:
            if parents[head] == parents[tail] | 1 << tail:
                trial = parents.copy()
                trial[head], trial[tail] = parents[tail], parents[tail] | 1 << head
                if demand.met_by(trial):
                    parents = trial
                    break
        else:
            return tuple(parents)
