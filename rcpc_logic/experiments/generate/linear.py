"""Linear Gaussian models: solve for one weight so that paths cancel, and again for each further cancellation."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import islice
from random import Random

import numpy as np

from rcpc_logic.experiments.generate.plans import ATTEMPTS, Arrow, Plan
from rcpc_logic.model.bits import members
from rcpc_logic.model.facts import Statement
from rcpc_logic.model.graphs import core, skeleton_of
from rcpc_logic.oracles.arrays import DEPENDENT, Answers
from rcpc_logic.oracles.base import Oracle
from rcpc_logic.oracles.graph import Graph
from rcpc_logic.oracles.linear import Linear

# So that a score-based algorithm meets neither a near copy of a variable nor an edge too faint to see.
_LEAST_EIGENVALUE = 0.01  # of the correlation matrix. It keeps every correlation below 0.99
_SOLVED_WEIGHTS = (Fraction(1, 10), Fraction(4))
_TARGETS_LOOKED_AT = 120  # for one attempt; most have no second open path to cancel against

Weights = dict[Arrow, Fraction]


def linear(plan: Plan, rng: Random) -> Oracle | None:
    levers = _Levers(plan)
    if plan.cancelled != "nothing" and not levers.targets:
        return None
    for attempt in range(ATTEMPTS):
        steps = 4 * (1 + attempt)  # of a weight, from 1/4 to 1. Plain ones read best, but cancel by accident
        weights = {
            arrow: Fraction(rng.choice((-1, 1)) * rng.randint(steps // 4, steps), steps) for arrow in plan.arrows
        }
        wanted = max(1, plan.cancellations - attempt // 2)  # each one more risks cancelling an edge too
        if plan.cancelled != "nothing" and not _cancel(plan.variables, weights, levers.draw(rng), wanted):
            continue
        if _well_conditioned(plan, weights) and plan.is_met_by(
            oracle := plan.observed(Linear(plan.variables, weights))
        ):
            return oracle
    return None


class _Levers:
    """Statements on cycles, each with an arrow at one of its ends whose weight could make it hold."""

    def __init__(self, plan: Plan) -> None:
        self._plan, on_cycles = plan, core(skeleton_of(plan.whole.graph), 2)
        self.targets = [(x, y, given) for x, y, given in plan.targets() if on_cycles >> x & on_cycles >> y & 1]
        ends = {arrow: plan.whole.names.mask(arrow) for arrow in plan.arrows}
        self._movable = {arrow: mask for arrow, mask in ends.items() if not mask & ~on_cycles}
        self._answers_without = cache(self._separations_without)

    def draw(self, rng: Random) -> Iterator[tuple[Statement, Arrow]]:
        for x, y, given in rng.sample(self.targets, min(len(self.targets), _TARGETS_LOOKED_AT)):
            arrow = rng.choice([arrow for arrow, ends in self._movable.items() if ends & (1 << x | 1 << y)])
            if self._answers_without(arrow)[x, given, y] == DEPENDENT:  # else it has nothing to cancel against
                yield (x, y, given), arrow

    def _separations_without(self, arrow: Arrow) -> Answers:
        others = [other for other in self._plan.arrows if other != arrow]
        return self._plan.observed(Graph(self._plan.variables, others)).answers


def _cancel(variables: Sequence[str], weights: Weights, levers: Iterator[tuple[Statement, Arrow]], wanted: int) -> bool:
    """Change weights until so many statements hold, with two tries for each and two to spare. Whether any does."""
    made: list[Statement] = []
    for target, arrow in islice(levers, 2 * wanted + 2):
        root = Fraction(0) if target in made else _root(variables, weights, arrow, target)
        moderate = _SOLVED_WEIGHTS[0] <= abs(root) <= _SOLVED_WEIGHTS[1]
        if moderate and not any(_minor(variables, weights | {arrow: root}, earlier) for earlier in made):
            weights[arrow] = root
            made.append(target)
        if len(made) == wanted:
            break
    return bool(made)


def _well_conditioned(plan: Plan, weights: Weights) -> bool:
    equations = np.eye(plan.whole.size)
    for arrow, weight in weights.items():
        equations[plan.whole.names.arrow(arrow)] = -float(weight)
    covariance = np.linalg.inv(equations @ equations.T)
    spread = np.sqrt(covariance.diagonal())
    return bool(np.linalg.eigvalsh(covariance / spread / spread[:, None])[0] >= _LEAST_EIGENVALUE)


def _root(variables: Sequence[str], weights: Weights, arrow: Arrow, target: Statement) -> Fraction:
    """A weight for the arrow at which the statement holds, or 0. Its minor is at most quadratic in that weight."""
    constant, at_one, at_minus_one = (_minor(variables, weights | {arrow: Fraction(w)}, target) for w in (0, 1, -1))
    square, slope = (at_one + at_minus_one) / 2 - constant, (at_one - at_minus_one) / 2
    if not square:
        return -constant / slope if slope else Fraction(0)
    discriminant = slope * slope - 4 * square * constant
    root = Fraction(math.isqrt(max(0, discriminant.numerator)), math.isqrt(discriminant.denominator))
    return ((root - slope) or (-root - slope)) / (2 * square) if root * root == discriminant else Fraction(0)


def _minor(variables: Sequence[str], weights: Weights, statement: Statement) -> Fraction:
    model, (x, y, mask) = Linear(variables, weights), statement
    given = tuple(members(mask))
    return model.partial_covariance(x, y, given) * math.prod(
        model.partial_covariance(v, v, given[:at]) for at, v in enumerate(given)
    )
