"""What plausible DAGs still tell if there may be hidden causes.

A DAG can imitate hidden causes. It then has extra edges, and arrows between variables that are only confounded, but it
hardly ever points from an effect to its cause. So its trusted arrows give arrowheads, once the extra edges are tested
away, and a tail needs a reason of its own. No search is made over MAGs, so a mark is never more than supported.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from rcpc_logic.fitting.doubts import separated_edges
from rcpc_logic.fitting.verdicts import Verdicts
from rcpc_logic.model.bits import members
from rcpc_logic.model.claims import Claim
from rcpc_logic.model.graphs import adjacent, arrows_of, closure, descendants, has_head, sort_vertices
from rcpc_logic.model.pattern import Pattern


class Marks(Verdicts):
    """A claim about DAGs is judged first. It stands only if it survives hidden causes, too."""

    @property
    def proven(self) -> bool:
        return False

    @cached_property
    def separated(self) -> dict[frozenset[int], float]:
        """The edges whose ends some test separates, with its p-value."""
        return {frozenset(statement[:2]): p for p, statement in separated_edges(self)}

    def solid(self, x: int, y: int) -> bool:
        return self.trusts("edge", (x, y)) and frozenset((x, y)) not in self.separated

    @cached_property
    def heads(self) -> list[int]:
        heads = [0] * len(self.best)
        for tail, head in arrows_of(self.best):
            if self.solid(tail, head) and self.trusts("arrow", (tail, head)):
                heads[head] |= 1 << tail
        return heads

    @cached_property
    def tails(self) -> list[int]:
        """A -> B is no confounding if some C *-> A is apart from B, or if a path of such arrows leads from A to B."""
        tails = [0] * len(self.best)
        for b in sort_vertices(self.best)[0]:
            for a in members(self.heads[b]):
                apart = any(not adjacent(self.best, c, b) for c in members(self.heads[a]))
                if apart or has_head(self.known.required, a, b):
                    tails[b] |= 1 << a
            tails[b] |= self.heads[b] & closure(tails, tails[b])
        return tails

    def survives(self, kind: str, nodes: Sequence[int]) -> bool:
        a, b, c = nodes[0], nodes[1], nodes[-1]
        if kind == "arrowhead":
            return has_head(self.heads, a, b)
        if kind in ("tail", "arrow"):
            return has_head(self.tails, a, b)
        if kind == "collider":
            return has_head(self.heads, a, b) and has_head(self.heads, c, b)
        if kind == "ancestor":
            return bool(closure(self.tails, 1 << b) >> a & 1)
        if kind == "gap":
            return False
        return self.solid(a, b) and (kind == "edge" or self.solid(b, c))

    def claim(self, kind: str, nodes: Sequence[int]) -> Claim:
        p = self.separated.get(frozenset(nodes))
        if kind == "gap" and p is not None:
            return Claim(kind, self.names.at(nodes), "assumed", p=p)
        claim = replace(super().claim(kind, nodes), sign=None)
        if claim.verdict == "supported" and not self.survives(kind, nodes):
            return Claim(kind, claim.nodes, "unsupported", p=p)
        return claim

    def pattern(self) -> Pattern:
        of_dags, numbers = super().pattern(), self.names.numbers
        joined = [pair for pair in (*of_dags.directed, *of_dags.undirected) if self.solid(*numbers(pair))]
        directed = {pair for pair in joined if has_head(self.tails, *numbers(pair))}
        headed = {pair for pair in joined if has_head(self.heads, *numbers(pair))}

        def kept(triples: Sequence[tuple[str, ...]]) -> tuple[tuple[str, ...], ...]:
            return tuple(triple for triple in triples if self.survives("noncollider", numbers(triple)))

        return Pattern(
            of_dags.variables,
            tuple(directed),
            possible=tuple({*of_dags.possible, *of_dags.directed, *of_dags.undirected}.difference(joined)),
            colliders=kept(of_dags.colliders),
            noncolliders=kept(of_dags.noncolliders),
            ambiguous=kept(of_dags.ambiguous),
            partial=tuple(headed - directed),
            circles=tuple(set(joined) - headed),
            hidden_causes=True,
        )

    def ancestors(self, sure: Sequence[int]) -> Iterator[Claim]:
        for cause, effects in enumerate(descendants(self.tails, sort_vertices(self.tails)[0])):
            for effect in members(effects ^ 1 << cause):
                yield Claim("ancestor", self.names.at((cause, effect)), "supported")
