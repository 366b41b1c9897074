"""The verdict on a claim, from the cheapest DAGs in which it fails and holds under each cost."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import Any

from rcpc_logic.fitting.conditions import Condition, arrow_fails, ways
from rcpc_logic.fitting.gaps import within_skeleton
from rcpc_logic.fitting.plausible import Found, Plausible
from rcpc_logic.fitting.visible import Visible
from rcpc_logic.judging.question import Question
from rcpc_logic.model.bits import mask_of, members
from rcpc_logic.model.claims import Arrows, Claim, Verdict
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.equivalence import reversible
from rcpc_logic.model.graphs import (
    Pair,
    adjacent,
    arrows_of,
    closure,
    descendants,
    from_arrows,
    has_head,
    leads_to,
    minus,
    pairs_of,
    skeleton_of,
    sort_vertices,
    unshielded_triples,
)
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.model.reasons import Reason
from rcpc_logic.stats.off_target import off_target_shares
from rcpc_logic.stats.sample import Sample
from rcpc_logic.stats.scores.shapes import curved_share, one_way_sign

_UNDIRECTED = ("edge", "gap", "noncollider")
"""Kinds of claim that need no arrow, and so no visible collider."""
_REFUSING = ("faint", "cancelling", "nonlinear", "off-target")


class FitVerdicts:
    """A DAG is plausible if it is so under any of the `costs`. The first is the main one, and gives the margins.

    `known` is the user's knowledge, which with hidden causes may be more than the searches were given.
    """

    def __init__(self, costs: Sequence[Plausible], sample: Sample, question: Question) -> None:
        self.costs, self.main, self.sample, self.known = costs, costs[0], sample, question.known
        self.best, self.names, self.score = self.main.best, sample.names, self.main.score
        self.arrows = cache(self.names.arrows)
        self._claims: dict[tuple[str, tuple[int, ...]], Claim] = {}
        self.visible = Visible(costs, self.names)
        self.together: dict[Pattern, Found] = {}
        """For each pattern whose gaps were judged, a plausible DAG that has them all."""

    @property
    def proven(self) -> bool:
        """Whether a claim that no rival refutes is certified."""
        return self.main.search.exhaustive

    @cached_property
    def agreed(self) -> list[Pair]:
        """The arrows of every plausible DAG."""
        return [arrow for arrow in arrows_of(self.best) if not self.cheapest([arrow_fails(*arrow)]).plausible]

    @cached_property
    def curved(self) -> dict[int, float]:
        """Where the main model is seen to fail: the share of what a line leaves of a variable that curves explain.

        A straight effect with skewed noise looks curved from the wrong end, so an edge that could turn proves nothing.
        Nor does a variable with no agreed arrow into it, where the best DAG may well have an effect among the parents.
        """
        shares, turning = {}, reversible(self.best, self.score.model.regimes)
        for vertex in sorted({head for _, head in self.agreed}):
            checkpoint("checks", vertex, len(self.best))
            parents = self.best[vertex]
            if not parents & turning[vertex] and (share := curved_share(self.score.model.of(vertex), vertex, parents)):
                shares[vertex] = share
        return shares

    @cached_property
    def strict(self) -> int:
        """The connected parts of the best DAG that have such a variable."""
        return closure(skeleton_of(self.best), mask_of(self.curved))

    @cached_property
    def off_target(self) -> dict[int, float]:
        """The variables that experiments on others changed directly, against what the costs assume."""
        return off_target_shares(self.sample, self.score.model, self.best)

    @cached_property
    def reasons(self) -> dict[Pair, Reason]:
        """For each of the agreed arrows, why it stands or why it does not."""
        upset = {arrow for arrow in self.agreed if self.off_target.keys() & arrow and not self._directed(*arrow)}
        eligible = [arrow for arrow in self.agreed if arrow not in upset]
        standing = lenient = self.visible.reasons(eligible, 0)
        if lenient and self.strict:
            standing = self.visible.reasons(eligible, self.strict)
        partners = self.visible.cancelling if eligible else {}
        refused = {(a, b): Reason("cancelling", self.names[partners[b]]) for a, b in eligible if b in partners}
        refused |= dict.fromkeys(lenient, Reason("nonlinear")) | dict.fromkeys(upset, Reason("off-target"))
        return {arrow: standing.get(arrow) or refused.get(arrow, Reason("faint")) for arrow in self.agreed}

    @cached_property
    def standing(self) -> list[int]:
        return from_arrows(len(self.best), (arrow for arrow, why in self.reasons.items() if why.kind not in _REFUSING))

    @cached_property
    def faint_rivals(self) -> list[Found]:
        """For each agreed arrow that does not stand, the cheapest DAG without it. Its cost does not rule it out."""
        faint = (arrow for arrow in self.agreed if not has_head(self.standing, *arrow))
        return [found for arrow in faint if (found := self.cheapest([arrow_fails(*arrow)])).excess is not None]

    def cheapest(self, conditions: Sequence[Condition], enough: float | None = None) -> Found:
        """A plausible DAG that meets one of these, under the first cost that has one. Or else the main cost's."""
        checkpoint("margins")
        main = self.main.cheapest(conditions, enough)
        others = (cost.cheapest(conditions) for cost in self.costs[1:])
        return main if main.plausible else next((found for found in others if found.plausible), main)

    def failing(self, kind: str, nodes: Sequence[int]) -> Found:
        return self.cheapest(ways(kind, nodes, to_hold=False), math.inf if self.main.search.exhaustive else None)

    def holding(self, kind: str, nodes: Sequence[int], enough: float | None = None) -> Found:
        return self.cheapest(ways(kind, nodes, to_hold=True), enough)

    def objection(self, kind: str, nodes: Sequence[int]) -> Found | None:
        """A witness against the claim: a plausible DAG, or one that only arrows with no visible reason rule out."""
        if (failing := self.failing(kind, nodes)).plausible:
            return failing
        if kind in _UNDIRECTED:
            return None
        for condition in (c for c in ways(kind, nodes, to_hold=False) if not self._ruled_out(c)):
            if condition.basic and not condition.present and len(condition.absent) < 2:
                rivals = [self.main.cheapest([condition], math.inf)]
            else:
                rivals = [f._replace(condition=condition) for f in self.faint_rivals if condition.met_by(f.rival.dag)]
            if rivals and rivals[0].excess is not None:
                return rivals[0]
        return None

    def claim(self, kind: str, nodes: Sequence[int]) -> Claim:
        """`nodes` are the claim's arguments, by number."""
        if (key := (kind, tuple(nodes))) not in self._claims:
            self._claims[key] = self._claim(kind, nodes)
        return self._claims[key]

    def _claim(self, kind: str, nodes: Sequence[int]) -> Claim:
        claim = Claim.numbered(kind, nodes, self.names)
        if kind == "gap" and self.holding(kind, nodes).plausible:
            return replace(claim, verdict="assumed")
        if kind == "arrow" and has_head(self.best, *nodes):
            claim = replace(
                claim, sign=one_way_sign(self.score.model.of(nodes[1]), nodes[0], nodes[1], self.best[nodes[1]])
            )
        reason = self.reasons.get((nodes[0], nodes[1])) if kind in ("arrow", "arrowhead", "tail") else None
        if (against := self.objection(kind, nodes)) is None:
            # A local search stops at the first sign that a non-collider is safe, so it has no margin for one.
            margin = self.failing(kind, nodes).excess if self.main.search.exhaustive or kind != "noncollider" else None
            return replace(claim, verdict="certified" if self.proven else "supported", margin=margin, reason=reason)
        if against.under is not self.main:
            reason = Reason("slack" if against.under.score.costing.slack else "curves")
        elif not against.plausible:
            reason = reason or Reason("faint")
        verdict: Verdict = "unsupported"
        example: Arrows | None = self.arrows(self.best) if not against.condition.met_by(self.best) else None
        if example is None and self.proven:
            if (holding := self.holding(kind, nodes)).plausible:
                example = self.arrows(holding.dag)
            elif any(map(self._open, ways(kind, nodes, to_hold=True))):
                reason = Reason("faint")
            elif any(map(self._unseen, ways(kind, nodes, to_hold=True))):
                reason = Reason("unseen")
            else:
                verdict = "contradicted"
        witness = self.arrows(against.dag)
        return replace(claim, verdict=verdict, witness=witness, example=example, margin=against.excess, reason=reason)

    def gaps(self, pattern: Pattern) -> list[Claim]:
        """Those of the pattern's gaps that the best DAG lacks, or that cannot hold together. The rest are assumed."""
        allowed = self.allowed_edges(pattern)
        left_out = pairs_of(minus(skeleton_of(self.best), allowed))
        claims = {pair: self.claim("gap", pair) for pair in left_out}
        if any(claim.verdict != "assumed" for claim in claims.values()):
            return list(claims.values())
        if isinstance(found := within_skeleton(self.costs, allowed), Found):
            self.together[pattern] = found
            return list(claims.values())
        reason = Reason("together", gaps=tuple(map(self.names.at, sorted(found))))
        for pair, dag in found.items():
            claims[pair] = Claim("gap", self.names.at(pair), "unsupported", self.arrows(dag), reason=reason)
        return [claims[pair] for pair in sorted(claims)]

    def allowed_edges(self, pattern: Pattern) -> list[int]:
        return list(pattern.neighbours)

    def pattern(self) -> Pattern:
        """The arrows that stand, and the edges of every plausible DAG. The best DAG's other edges are `possible`."""
        parents, sure = self.standing, arrows_of(self.standing)
        edges = [arrow for arrow in arrows_of(self.best) if arrow in self.reasons or not self.objection("edge", arrow)]
        groups: dict[str, list[Sequence[int]]] = {
            "directed": [*sure],
            "undirected": [*set(edges).difference(sure)],
            "possible": [*set(arrows_of(self.best)).difference(edges)],
        }
        for a, b, c in unshielded_triples(skeleton_of(from_arrows(len(self.best), edges))):
            if adjacent(self.best, a, c):
                continue
            if has_head(parents, a, b) and has_head(parents, c, b):
                key = "colliders"
            elif (b, a) in self.reasons or (b, c) in self.reasons or not self.objection("noncollider", (a, b, c)):
                key = "noncolliders"
            else:
                key = "ambiguous"
            groups.setdefault(key, []).append((a, b, c))
        named: dict[str, Any] = {key: tuple(map(self.names.at, group)) for key, group in groups.items()}
        return Pattern(self.names.variables, **named)

    def ancestors(self) -> Iterator[Claim]:
        """Each directed path of arrows that stand."""
        order = sort_vertices(self.standing)[0]
        for cause, effects in enumerate(descendants(self.standing, order)):
            for effect in members(effects ^ 1 << cause):
                checkpoint("ancestors", cause, len(order))
                claim = Claim("ancestor", self.names.at((cause, effect)), "supported")
                yield self.claim("ancestor", (cause, effect)) if self.proven else claim

    def _directed(self, tail: int, head: int) -> bool:
        """Whether the knowledge leaves an edge only this direction."""
        return has_head(self.main.known.required, tail, head) or has_head(self.main.known.forbidden, head, tail)

    def _ruled_out(self, condition: Condition) -> bool:
        """Whether it goes against the arrows that stand."""
        paths = (*condition.no_paths, *(pair[::-1] for pair in (*condition.present, *condition.paths)))
        return any(has_head(self.standing, *arrow) for arrow in condition.absent) or any(
            leads_to(self.standing, effect, cause) for cause, effect in paths
        )

    def _open(self, condition: Condition) -> bool:
        """Whether only arrows with no visible reason rule out this way for a claim to hold."""
        turned = all(adjacent(self.best, *arrow) for arrow in condition.present) and not self._ruled_out(condition)
        return turned and any(arrow[::-1] in self.reasons for arrow in (*condition.present, *condition.paths))

    def _unseen(self, condition: Condition) -> bool:
        """Whether this way for a claim to hold needs an edge that the best DAG lacks, and nothing else rules it out.

        An edge may fail to pay its price because it is faint or the rows are few, so that contradicts nothing.
        """
        forbidden = any(has_head(self.main.known.forbidden, *arrow) for arrow in condition.present)
        lacking = not all(adjacent(self.best, *arrow) for arrow in condition.present)
        return lacking and not forbidden and not self._ruled_out(condition)
