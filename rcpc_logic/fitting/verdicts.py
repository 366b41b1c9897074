"""The verdict on a claim, from the cheapest DAGs in which it fails and holds."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from rcpc_logic.fitting import branching
from rcpc_logic.fitting.conditions import NO_RIVAL, Condition, DagSearch, Rival, toward, ways
from rcpc_logic.model.claims import Arrows, Claim, Verdict
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.graphs import (
    Dag,
    Pair,
    adjacent,
    arrows_of,
    descendants,
    from_arrows,
    has_head,
    pairs_of,
    skeleton_of,
    sort_vertices,
    unshielded_triples,
)
from rcpc_logic.model.knowledge import KnownArrows
from rcpc_logic.model.memo import remembering
from rcpc_logic.model.pattern import EDGE_KEYS, Pattern
from rcpc_logic.stats.sample import Sample
from rcpc_logic.stats.scores.base import Score


class Found(NamedTuple):
    """A rival, and the condition that it meets."""

    rival: Rival
    condition: Condition

    @property
    def excess(self) -> float | None:
        """As results give it. Further digits would be the machine's rounding."""
        return None if self.rival.excess == math.inf else round(self.rival.excess, 4)


class FitVerdicts:
    """What is said here holds for as long as the search keeps its best DAG."""

    def __init__(self, search: DagSearch, score: Score, sample: Sample, known: KnownArrows, margin: float) -> None:
        self.search, self.score, self.sample, self.known, self.margin = search, score, sample, known, margin
        self.best, self.names = search.best, sample.names
        self.arrows = cache(self.names.arrows)
        self.cheapest = remembering(self._cheapest)

    @property
    def proven(self) -> bool:
        """Whether a claim that no rival refutes is certified."""
        return self.search.exhaustive

    def plausible(self, found: Found) -> bool:
        return found.rival.excess <= self.margin

    def dag(self, found: Found) -> Dag:
        return toward(self.best, found.rival.dag, found.condition, self.known)

    def failing(self, kind: str, nodes: Sequence[int]) -> Found:
        """The cheapest DAG in which the claim fails."""
        checkpoint("margins")
        return self._cheapest_of(ways(kind, nodes, to_hold=False), math.inf if self.search.exhaustive else self.margin)

    def holding(self, kind: str, nodes: Sequence[int], enough: float) -> Found:
        """The cheapest DAG in which the claim holds."""
        return self._cheapest_of(ways(kind, nodes, to_hold=True), enough)

    def trusts(self, kind: str, nodes: Sequence[int]) -> bool:
        return not self.plausible(self.failing(kind, nodes))

    def claim(self, kind: str, nodes: Sequence[int]) -> Claim:
        """`nodes` are the claim's arguments, by number."""
        claim = Claim.numbered(kind, nodes, self.names)
        if kind == "gap" and self.plausible(self.holding(kind, nodes, self.margin)):
            return replace(claim, verdict="assumed")
        failing = self.failing(kind, nodes)
        in_best = kind == "arrow" and has_head(self.best, *nodes)
        sign = self.score.sign(nodes[0], nodes[1], self.best[nodes[1]]) if in_best else None
        if not self.plausible(failing):
            # A local search stops at the first sign that a non-collider is safe, so it has no margin for one.
            margin = failing.excess if self.search.exhaustive or kind != "noncollider" else None
            return replace(claim, verdict="certified" if self.proven else "supported", margin=margin, sign=sign)
        verdict: Verdict = "unsupported"
        example: Arrows | None = self.arrows(self.best) if not failing.condition.met_by(self.best) else None
        if example is None and self.proven:
            if self.plausible(holding := self.holding(kind, nodes, self.margin)):
                example = self.arrows(self.dag(holding))
            else:
                verdict = "contradicted"
        witness = self.arrows(self.dag(failing))
        return replace(claim, verdict=verdict, witness=witness, example=example, margin=failing.excess, sign=sign)

    def left_out(self, pattern: Pattern) -> list[Pair]:
        """The pattern's gaps that the best DAG does not have. All its other gaps are assumed."""
        drawn = skeleton_of(pattern.masks(*EDGE_KEYS))
        return pairs_of([mask & ~taken for mask, taken in zip(skeleton_of(self.best), drawn, strict=True)])

    def pattern(self) -> Pattern:
        """What every plausible DAG has. The other edges of the best DAG are `possible`."""
        sure = [arrow for arrow in arrows_of(self.best) if self.trusts("arrow", arrow)]
        edges = [arrow for arrow in arrows_of(self.best) if self.trusts("edge", arrow) or self.trusts("arrow", arrow)]
        groups: dict[str, list[Sequence[int]]] = {
            "directed": [*sure],
            "undirected": [*set(edges).difference(sure)],
            "possible": [*set(arrows_of(self.best)).difference(edges)],
        }
        parents = from_arrows(len(self.best), sure)
        for a, b, c in unshielded_triples(skeleton_of(from_arrows(len(self.best), edges))):
            if adjacent(self.best, a, c):
                continue
            if has_head(parents, a, b) and has_head(parents, c, b):
                key = "colliders"
            elif has_head(parents, b, a) or has_head(parents, b, c) or self.trusts("noncollider", (a, b, c)):
                key = "noncolliders"
            else:
                key = "ambiguous"
            groups.setdefault(key, []).append((a, b, c))
        named: dict[str, Any] = {key: tuple(map(self.names.at, group)) for key, group in groups.items()}
        return Pattern(self.names.variables, **named)

    def ancestors(self, sure: Sequence[int]) -> Iterator[Claim]:
        """Each directed path that every plausible DAG has. `sure` are the arrows that they all have."""
        order = sort_vertices(self.best)[0]
        candidates, by_sure_arrows = descendants(self.best, order), descendants(sure, order)
        for done, cause in enumerate(order):
            for effect in (effect for effect in order[done + 1 :] if candidates[cause] >> effect & 1):
                checkpoint("ancestors", done, len(order))
                if by_sure_arrows[cause] >> effect & 1 and not self.search.exhaustive:
                    yield Claim("ancestor", self.names.at((cause, effect)), "supported")
                elif self.plausible(failing := self.failing("ancestor", (cause, effect))):
                    witness = failing.rival.dag
                    kept = descendants(witness, sort_vertices(witness)[0])
                    candidates[:] = map(int.__and__, candidates, kept)
                else:
                    yield self.claim("ancestor", (cause, effect))

    def _cheapest(self, condition: Condition, enough: float) -> Rival:
        """Branching may take long, so it looks no further than the margin."""
        if condition.basic:
            return self.search.cheapest(condition, enough)
        return branching.cheapest(self.search, self.known, condition, min(enough, self.margin))

    def _cheapest_of(self, conditions: Sequence[Condition], enough: float) -> Found:
        for condition in conditions:
            if condition.met_by(self.best):
                return Found(Rival(0.0, lambda: self.best), condition)
        found = (Found(self.cheapest(condition, enough), condition) for condition in conditions)
        return min(found, key=lambda found: found.rival.excess, default=Found(NO_RIVAL, Condition()))
