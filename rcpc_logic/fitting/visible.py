"""Which arrows have a reason that a person can see in the correlations.

In a real table everything is a little related to everything, so an edge too faint to matter can decide a direction. An
arrow on which the costs agree therefore stands only if a collider or a chain shows, or if it follows from arrows that
stand. "Age and sex are unrelated (0.01), but among people of equal wage they correlate at 0.18" is such a reason. So is
an experiment on either end. How plain a reason must be depends on what else the table shows.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations, product

from rcpc_logic.fitting.plausible import Plausible
from rcpc_logic.model.bits import first, mask_of, members, union
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.constants import (
    CANCELLED_DEVIATIONS,
    FAINTEST_VISIBLE,
    PLAINLY_VISIBLE,
    VISIBLE_RATIO,
    WEIGHT_AGAINST,
)
from rcpc_logic.model.graphs import (
    Pair,
    adjacent,
    arrows_of,
    closure,
    from_arrows,
    has_head,
    leads_to,
    minus,
    reverse,
    skeleton_of,
)
from rcpc_logic.model.knowledge import Constraint
from rcpc_logic.model.names import Names
from rcpc_logic.model.reasons import Reason, ReasonKind


class Visible:
    """The correlations and the edges are those of the first of the `costs`."""

    def __init__(self, costs: Sequence[Plausible], names: Names) -> None:
        main = costs[0]
        self.score, self.best, self.known, self.clauses = main.score, main.best, main.known, main.clauses
        self.model, self.names, self.error = main.score.model, names, 1 / math.sqrt(main.score.costing.rows)
        self.neighbours, *others = (skeleton_of(cost.best) for cost in costs)
        disputed = mask_of(v for other in others for v, mask in enumerate(other) if mask != self.neighbours[v])
        categories, short_scales = map(names.mask, (main.score.costing.categories, costs[1].score.costing.short_scales))
        self.inexact = closure(self.neighbours, disputed | categories | short_scales)
        """The connected parts with a discrete column, or with an edge about which the costs differ."""
        self.mixed = closure(self.neighbours, categories) if main.score.costing.model == "linear" else 0
        """The parts in which lines are fitted to categories, and so cannot be quite right."""

    @cached_property
    def cancelling(self) -> dict[int, int]:
        """In the mixed parts, each vertex that is related to some neighbour only given others, and such a neighbour.

        Either two effects cancel there or, too often, the best DAG has turned a collider round.
        """
        limit, strength = FAINTEST_VISIBLE + CANCELLED_DEVIATIONS * self.error, self.model.strength
        found: dict[int, int] = {}
        for x, y in arrows_of(self.best):
            checkpoint("reasons")
            if self.mixed >> y & 1 and strength(x, y, 0) < limit < strength(x, y, self.best[y] ^ 1 << x):
                found |= {x: y, y: x}
        return found

    def reasons(self, agreed: Sequence[Pair], strict: int) -> dict[Pair, Reason]:
        """Those of the `agreed` arrows that stand. The vertices in `strict` are where the model is seen to fail.

        Holding a variable fixed relies on the model. So there, a collider must show with nothing else given, and the
        only arrows that follow are those that avoid a cycle.
        """
        found = {arrow: reason for arrow in agreed if (reason := self._own_reason(*arrow, strict >> arrow[1] & 1))}
        while True:
            checkpoint("reasons")
            standing = from_arrows(len(self.best), found)
            left = (arrow for arrow in agreed if arrow not in found)
            more = {arrow: r for arrow in left if (r := self._derived(standing, *arrow, strict >> arrow[1] & 1))}
            if not more:
                return found
            found |= more

    def chain(self, a: int, b: int, causes: int, given: int) -> Reason | None:
        """A reason for a -> b, if the dependence of b on one of a's `causes` can be seen to pass through a."""
        contrasts = ((self.contrast(b, c, given | 1 << a, given), c) for c in members(causes))
        contrast, c = max(contrasts, default=(0, 0))
        return self.told("chain", b, c, a, given) if self._is_enough(contrast, a, b, 0) else None

    def contrast(self, x: int, y: int, weak_given: int, strong_given: int) -> float:
        """By how much x and y are far more dependent given the second set than given the first."""
        weak, strong = (self.model.strength(x, y, given) for given in (weak_given, strong_given))
        return round(strong - VISIBLE_RATIO * weak - self.error, 9)

    def told(self, kind: ReasonKind, end: int, other: int, middle: int, given: int) -> Reason:
        """With the correlations of `end` and `other`, before and after `middle` is held fixed."""
        before, after = (
            round(
                self.model.strength(end, other, held, discounted=False)
                * (self.model.slope_sign(end, other, held) or 1),
                3,
            )
            for held in (given, given | 1 << middle)
        )
        return Reason(kind, self.names[other], self.names.of(given), before, after)

    def _is_enough(self, contrast: float, a: int, b: int, strict: int) -> bool:
        """Whether it shows a -> b. A correlation of b that rises when a is held fixed would suit b -> a as well."""
        if not (strict or self.inexact >> b & 1):
            return contrast > 0
        if not FAINTEST_VISIBLE < contrast <= PLAINLY_VISIBLE:
            return contrast > PLAINLY_VISIBLE
        strength = self.model.strength
        rises = (strength(b, c, 1 << a) - strength(b, c, 0) for c in members(self._nearby(a) & ~(1 << b)))
        return all(contrast > FAINTEST_VISIBLE + WEIGHT_AGAINST * rise for rise in rises)

    def _nearby(self, vertex: int) -> int:
        """The others within two edges. Columns that have nothing to do with an arrow have no say in it."""
        return (self.neighbours[vertex] | union(self.neighbours, self.neighbours[vertex])) & ~(1 << vertex)

    def _own_reason(self, a: int, b: int, strict: int) -> Reason | None:
        checkpoint()
        if has_head(self.known.required, a, b):
            return Reason("required")
        if has_head(self.known.forbidden, b, a):
            return Reason("knowledge")
        parents = self.best[b] ^ 1 << a
        if any(self._told_by_experiment(a, b, given) for given in (0, 0 if strict else parents)):
            return Reason("experiment", set=self.names.at(end for end in (a, b) if self.model.regimes[end]))
        if b in self.cancelling:
            return None
        nearby = self._nearby(b) & ~self.best[b]
        attempts = (
            [(c, 0) for c in members(parents)],
            ((c, given) for c in members(0 if strict else parents) for given in self._separating(a, c, b)),
            [(c, 0) for c in members(nearby)],  # a stand-in for another parent may show it more plainly
        )
        for pairs in attempts:
            contrasts = ((self.contrast(a, c, given, given | 1 << b), c, given) for c, given in pairs)
            contrast, c, given = max(contrasts, default=(0, 0, 0))
            if self._is_enough(contrast, a, b, strict):
                return self.told("collider", a, c, b, given)
        return None

    def _told_by_experiment(self, a: int, b: int, given: int) -> bool:
        """Whether a -> b beats b -> a by the margin, both having these other parents. In one regime they tie."""
        if self.model.regimes[a] == self.model.regimes[b]:
            return False
        forwards, backwards = (self.model.of(head).added_costs(head, given)[tail] for tail, head in ((a, b), (b, a)))
        return bool(backwards - forwards > self.score.margin * self.score.inflation[a, b])

    def _separating(self, x: int, y: int, child: int) -> Iterator[int]:
        """Sets to hold fixed where two parents are not adjacent: the other parents, and those of one that comes later.

        In a mixed part, holding others fixed may sharpen a collider, but may not make one that is plainly not there.
        """
        belied = self.mixed >> child & 1 and self.contrast(x, y, 0, 1 << child) <= -PLAINLY_VISIBLE
        if not (belied or adjacent(self.best, x, y)):
            yield self.best[child] & ~(1 << x | 1 << y)
            yield from (self.best[end] for end, other in ((x, y), (y, x)) if not leads_to(self.best, other, end))

    def _may_agree(self, constraint: Constraint, arrows: list[Pair]) -> bool:
        """Whether the best DAG's other edges can be directed so that, with these arrows, the knowledge holds."""
        clauses = [clause.ways for clause in self.clauses if clause.constraint == constraint]
        edges = (pair for pair in combinations(self.names.numbers(constraint.nodes), 2) if adjacent(self.best, *pair))
        for chosen in product(*([arrow for arrow in (e, e[::-1]) if arrow[::-1] not in arrows] for e in edges)):
            certain = from_arrows(len(self.best), (*arrows, *chosen))
            possible = minus(self.neighbours, reverse(certain))
            if all(any(way.may_hold(certain, possible) for way in ways) for ways in clauses):
                return True
        return False

    def _derived(self, standing: Sequence[int], a: int, b: int, strict: int) -> Reason | None:
        """Meek's four rules and the knowledge, on the skeleton of the best DAG."""
        for constraint in dict.fromkeys(clause.constraint for clause in self.clauses):
            if not self._may_agree(constraint, [*arrows_of(standing), (b, a)]):
                return Reason("claim", known=str(constraint))
        if leads_to(standing, b, a):
            return Reason("cycle", self.names[first(standing[b] & closure(reverse(standing), 1 << a))])
        if strict or b in self.cancelling:
            return None
        if reason := self.chain(a, b, standing[a] & ~self.neighbours[b], self.best[b] ^ 1 << a):
            return reason
        beside = members(standing[b] & self.neighbours[a])
        third = (c for c, d in combinations(beside, 2) if not adjacent(self.best, c, d))
        fourth = (d for d in beside if standing[d] & self.neighbours[a] & ~self.neighbours[b])
        return next((Reason("meek", self.names[other]) for other in (*third, *fourth)), None)
