"""What plausible DAGs still tell if there may be hidden causes.

A DAG can imitate hidden causes. It then has extra edges, and arrows between variables that are only confounded, but it
hardly ever points from an effect to its cause. So the arrows that stand give arrowheads, and a tail needs a reason of
its own. No search is made over MAGs, so a mark is never more than supported.

Right beside a hidden cause the DAGs disagree: A -> B <-> C <- D fits as well with B -> C and an extra edge A -> C, as
with C -> B and an extra D -> B. A test separates the ends of an extra edge, and there the marks are read off the
correlations, as GFCI does (Ogarrio, Spirtes and Ramsey 2016).
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import permutations
from typing import Any

from rcpc_logic.fitting.conditions import has
from rcpc_logic.fitting.doubts import separated_edges
from rcpc_logic.fitting.plausible import Plausible
from rcpc_logic.fitting.verdicts import FitVerdicts
from rcpc_logic.judging.question import Question
from rcpc_logic.model.bits import mask_of, members
from rcpc_logic.model.claims import Claim
from rcpc_logic.model.constants import CONFOUNDED_DEVIATIONS, UNRELATED_DEVIATIONS
from rcpc_logic.model.errors import InputError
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
    reverse,
    skeleton_of,
    sort_vertices,
)
from rcpc_logic.model.kinds import KINDS
from rcpc_logic.model.knowledge import KnownArrows
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.model.reasons import Reason
from rcpc_logic.stats.sample import Sample


def allowing_confounding(question: Question) -> KnownArrows:
    """Two variables that may not cause each other may share a hidden cause, for which a DAG needs an edge.

    That is not so where the knowledge says that there is no edge, or that one of them is exogenous.
    """
    required, forbidden = question.known
    firm = (known for known in question.known_claims if known.constraint.claim in (None, "gap", "edge"))
    kept = skeleton_of(from_arrows(len(forbidden), (arrow for known in firm for arrow in known.forbidden)))
    return KnownArrows(required, minus(forbidden, minus(reverse(forbidden), kept)))


class Marks(FitVerdicts):
    """A claim is judged over the DAGs first. It stands only if it survives hidden causes, too."""

    def __init__(self, costs: Sequence[Plausible], sample: Sample, question: Question) -> None:
        super().__init__(costs, sample, question)
        self.exogenous = self.names.mask(question.knowledge.exogenous)

    @property
    def proven(self) -> bool:
        return False

    @cached_property
    def separated(self) -> dict[frozenset[int], tuple[float, int]]:
        """The best DAG's edges whose ends some test separates, with its p-value and its set."""
        return {frozenset((x, y)): (p, given) for p, (x, y, given) in separated_edges(self)}

    @cached_property
    def solid(self) -> list[int]:
        """Each vertex's neighbours by edges that every plausible DAG has, and that no test separates."""
        edges = (edge for edge in arrows_of(self.best) if frozenset(edge) not in self.separated)
        return skeleton_of(from_arrows(len(self.best), (edge for edge in edges if not self.objection("edge", edge))))

    @cached_property
    def unsettled(self) -> int:
        """The vertices at a separated edge, where a hidden cause is likely."""
        return mask_of(vertex for edge in self.separated for vertex in edge)

    @cached_property
    def heads(self) -> dict[Pair, Reason]:
        """Why each head is drawn. An unsettled arrow must also hold in the DAGs that have one edge more."""
        wider = max(self.main.margin, self.score.costing.plain_edge_price)
        heads = {
            (a, b): self.reasons[a, b]
            for a, b in arrows_of(list(map(int.__and__, self.standing, self.solid)))
            if not self.unsettled & (1 << a | 1 << b) or self.failing("arrow", (a, b)).rival.excess > wider
        }
        ruled_out = arrows_of(list(map(int.__and__, reverse(self.known.forbidden), self.solid)))
        heads = self._colliders() | dict.fromkeys(ruled_out, Reason("knowledge")) | heads
        while chains := self._chains(heads):
            heads |= chains
        return {
            (a, b): reason
            for (a, b), reason in heads.items()
            if not has_head(self.known.required, b, a) and not self.exogenous >> b & 1
        }

    @cached_property
    def tails(self) -> list[int]:
        """A -> B is no confounding if some C *-> A is apart from B, or if a path of such arrows leads from A to B."""
        heads, tails = from_arrows(len(self.best), self.heads), [0] * len(self.best)
        one_way = [
            (a, b) for a, b in self.heads if (b, a) not in self.heads and not has_head(self.known.forbidden, a, b)
        ]
        for a, b in one_way:
            apart = any(not adjacent(self.best, c, b) for c in members(heads[a]))
            if self.unsettled & (1 << a | 1 << b):
                apart = self._chain(heads[a], a, b) is not None
            known = has_head(self.known.required, a, b) or self.exogenous >> a & 1
            if (apart or known) and not leads_to(tails, a, b):
                tails[b] |= 1 << a
        for a, b in one_way:
            tails[b] |= closure(tails, tails[b]) & 1 << a
        return tails

    def claim(self, kind: str, nodes: Sequence[int]) -> Claim:
        claim, p = replace(super().claim(kind, nodes), sign=None), self.separated.get(frozenset(nodes), (None,))[0]
        if kind == "gap":
            return claim if p is None else Claim(kind, claim.nodes, "assumed", p=p)
        if kind not in KINDS and claim.verdict != "supported":
            return claim
        if not self._survives(kind, nodes):
            return Claim(kind, claim.nodes, "unsupported", p=p) if claim.verdict == "supported" else claim
        if kind in ("edge", "noncollider"):
            return claim
        margin = claim.margin if claim.verdict == "supported" else None
        reason = self.heads[nodes[0], nodes[1]] if kind in ("arrowhead", "arrow") else None
        reason = self._tail_reason(*nodes) if kind == "tail" else reason
        return Claim(kind, claim.nodes, "supported", margin=margin, reason=reason)

    def allowed_edges(self, pattern: Pattern) -> list[int]:
        """A DAG may need extra edges near a hidden cause, which are no part of the MAG."""
        allowed = super().allowed_edges(pattern)
        for x, y in self.separated:
            allowed[x], allowed[y] = allowed[x] | 1 << y, allowed[y] | 1 << x
        return allowed

    def pattern(self) -> Pattern:
        groups: dict[str, Any] = {"directed": [], "partial": [], "bidirected": [], "circles": [], "possible": []}
        for edge in arrows_of(self.best):
            a, b = edge if edge in self.heads else edge[::-1]
            if (a, b) in self.heads:
                key = "bidirected" if (b, a) in self.heads else "directed" if has_head(self.tails, a, b) else "partial"
            else:
                key = "circles" if has_head(self.solid, a, b) else "possible"
            shields = (c for c in members(self.solid[a] & self.solid[b]) if {(a, c), (b, c)} <= self.heads.keys())
            if frozenset(edge) not in self.separated or next(shields, None) is None:
                groups[key].append(self.names.at((a, b)))
        return Pattern(self.names.variables, hidden_causes=True, **groups)

    def ancestors(self) -> Iterator[Claim]:
        for cause, effects in enumerate(descendants(self.tails, sort_vertices(self.tails)[0])):
            for effect in members(effects ^ 1 << cause):
                yield Claim("ancestor", self.names.at((cause, effect)), "supported")

    def _tail_reason(self, a: int, b: int) -> Reason:
        if has_head(self.known.required, a, b) or self.exogenous >> a & 1:
            return self.heads[a, b]
        if causes := [c for c in members(self.solid[a]) if (c, a) in self.heads and c != b and self._apart(c, b)]:
            given = 0 if self.unsettled & (1 << a | 1 << b) else self.best[b] & ~(1 << a)
            clearest = max(causes, key=lambda c: self.visible.contrast(b, c, given | 1 << a, given))
            return self.visible.told("chain", b, clearest, a, given)
        last = next(c for c in members(self.tails[b]) if c != a and leads_to(self.tails, c, a))
        return Reason("cycle", self.names[last])

    def _apart(self, x: int, y: int) -> bool:
        return not adjacent(self.best, x, y) or frozenset((x, y)) in self.separated

    def _colliders(self) -> dict[Pair, Reason]:
        """The heads of each A *-> B <-> C <-* D whose two colliders show, and where A and C are separated.

        One such collider alone is more often two effects that cancel. Nothing is drawn where the model is seen to fail.
        """
        heads: dict[Pair, Reason] = {}
        for edge, (_, separating) in self.separated.items():
            for a, c in permutations(sorted(edge)):
                for b in members(self.solid[a] & self.solid[c] & ~self.strict & ~separating):
                    for d in members(self.solid[c] & ~(1 << b)):
                        if self._apart(b, d) and not adjacent(self.best, a, d):
                            given = separating & self.best[b] & self.best[c] & ~(1 << d)  # their common parents
                            heads |= self._confounded_pair(a, b, c, d, given)
        return heads

    def _confounded_pair(self, a: int, b: int, c: int, d: int, given: int) -> dict[Pair, Reason]:
        triples = (a, b, c), (c, b, a), (b, c, d), (d, c, b)
        strength, error = self.score.model.strength, self.score.costing.rows**-0.5
        unrelated = all(strength(x, y, given) < UNRELATED_DEVIATIONS * error for x, y in ((a, c), (b, d), (a, d)))
        shown = all(strength(x, z, given | 1 << y) > CONFOUNDED_DEVIATIONS * error for x, y, z in triples[::2])
        if not (unrelated and shown and self._tied(a, b, c, d)):
            return {}
        return {(x, y): self.visible.told("collider", x, z, y, given) for x, y, z in triples}

    def _tied(self, a: int, b: int, c: int, d: int) -> bool:
        """Whether both of the DAGs that imitate A -> B <-> C <- D are plausible."""
        imitations = has((a, b), (b, c), (a, c), (d, c)), has((d, c), (c, b), (d, b), (a, b))
        return all(self.main.cheapest([imitation]).plausible for imitation in imitations)

    def _chains(self, heads: dict[Pair, Reason]) -> dict[Pair, Reason]:
        """Heads that follow from those on which the DAGs disagree: C *-> A o-o B is no collider, so A -> B."""
        into = from_arrows(len(self.best), (arrow for arrow in heads if not has_head(self.standing, *arrow)))
        unmarked = (edge for edge in arrows_of(self.solid) if edge not in heads and edge[::-1] not in heads)
        return {(a, b): reason for a, b in unmarked if (reason := self._chain(into[a], a, b))}

    def _chain(self, causes: int, a: int, b: int) -> Reason | None:
        """Whether the dependence of B on one of A's `causes` can be seen to pass through A."""
        apart = mask_of(c for c in members(causes & ~(1 << b)) if self._apart(c, b))
        return None if self.strict >> a & 1 else self.visible.chain(a, b, apart, 0)

    def _survives(self, kind: str, nodes: Sequence[int]) -> bool:
        if kind not in KINDS:
            raise InputError(f"on data, a claim of the kind {kind!r} cannot be judged with --hidden-causes")
        a, b, c = nodes[0], nodes[1], nodes[-1]
        heads = {"arrowhead": [(a, b)], "collider": [(a, b), (c, b)], "bidirected": [(a, b), (b, a)]}
        if kind in heads:
            return all(head in self.heads for head in heads[kind])
        if kind in ("tail", "arrow"):
            return has_head(self.tails, a, b)
        if kind == "ancestor":
            return leads_to(self.tails, b, a)
        return has_head(self.solid, a, b) and (kind == "edge" or has_head(self.solid, b, c))
