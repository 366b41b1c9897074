"""What plausible DAGs still tell if there may be hidden causes.

A DAG can imitate hidden causes. It then has extra edges, and arrows between variables that are only confounded, but it
hardly ever points from an effect to its cause. So its trusted arrows give arrowheads, once the extra edges are tested
away, and a tail needs a reason of its own. No search is made over MAGs, so a mark is never more than supported.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from rcpc_logic.fitting.doubts import separated_edges
from rcpc_logic.fitting.verdicts import FitVerdicts
from rcpc_logic.model.bits import members
from rcpc_logic.model.claims import Claim
from rcpc_logic.model.errors import InputError
from rcpc_logic.model.graphs import (
    adjacent,
    arrows_of,
    closure,
    descendants,
    has_head,
    sort_vertices,
)
from rcpc_logic.model.kinds import KINDS
from rcpc_logic.model.pattern import Pattern


class Marks(FitVerdicts):
    """A claim is judged over the DAGs first. It stands only if it survives hidden causes, too."""

    @property
    def proven(self) -> bool:
        return False

    @cached_property
    def separated(self) -> dict[frozenset[int], float]:
        """The best DAG's edges whose ends some test separates, with its p-value."""
        return {frozenset(statement[:2]): p for p, statement in separated_edges(self)}

    def solid(self, x: int, y: int) -> bool:
        return frozenset((x, y)) not in self.separated and self.trusts("edge", (x, y))

    def unsettled(self, x: int, y: int) -> bool:
        """Whether either is at a separated edge, where a hidden cause is likely."""
        return any(x in edge or y in edge for edge in self.separated)

    @cached_property
    def heads(self) -> list[int]:
        """An unsettled arrow must also hold in the DAGs that have one edge more."""
        heads, wider = [0] * len(self.best), max(self.margin, self.score.costing.plain_edge_price)
        for a, b in arrows_of(self.best):
            needed = wider if self.unsettled(a, b) else self.margin
            if self.solid(a, b) and self.failing("arrow", (a, b)).rival.excess > needed:
                heads[b] |= 1 << a
        return heads

    @cached_property
    def tails(self) -> list[int]:
        """A -> B is no confounding if some C *-> A is apart from B, or if a path of such arrows leads from A to B."""
        tails = [0] * len(self.best)
        for b in sort_vertices(self.best)[0]:
            for a in members(self.heads[b]):
                apart = any(not adjacent(self.best, c, b) for c in members(self.heads[a]))
                if (apart and not self.unsettled(a, b)) or has_head(self.known.required, a, b):
                    tails[b] |= 1 << a
            tails[b] |= self.heads[b] & closure(tails, tails[b])
        return tails

    def survives(self, kind: str, nodes: Sequence[int]) -> bool:
        a, b, c = nodes[0], nodes[:2][-1], nodes[-1]
        if kind in ("arrowhead", "collider"):
            return has_head(self.heads, a, b) and (kind == "arrowhead" or has_head(self.heads, c, b))
        if kind in ("tail", "arrow"):
            return has_head(self.tails, a, b)
        if kind == "ancestor":
            return bool(closure(self.tails, 1 << b) >> a & 1)
        if kind not in KINDS:
            raise InputError(f"on data, a claim of the kind {kind!r} cannot be judged with --hidden-causes")
        return self.solid(a, b) and (kind == "edge" or self.solid(b, c))

    def claim(self, kind: str, nodes: Sequence[int]) -> Claim:
        claim, p = replace(super().claim(kind, nodes), sign=None), self.separated.get(frozenset(nodes))
        if kind == "gap" and p is not None:
            return Claim(kind, claim.nodes, "assumed", p=p)
        if claim.verdict == "supported" and not self.survives(kind, nodes):
            return Claim(kind, claim.nodes, "unsupported", p=p)
        return claim

    def pattern(self) -> Pattern:
        groups: dict[str, Any] = {"directed": [], "partial": [], "circles": [], "possible": []}
        for a, b in arrows_of(self.best):
            if has_head(self.heads, a, b):
                groups["directed" if has_head(self.tails, a, b) else "partial"].append(self.names.at((a, b)))
            else:
                groups["circles" if self.solid(a, b) else "possible"].append(self.names.at((a, b)))
        return Pattern(self.names.variables, hidden_causes=True, **groups)

    def ancestors(self, sure: Sequence[int]) -> Iterator[Claim]:
        for cause, effects in enumerate(descendants(self.tails, sort_vertices(self.tails)[0])):
            for effect in members(effects ^ 1 << cause):
                yield Claim("ancestor", self.names.at((cause, effect)), "supported")
