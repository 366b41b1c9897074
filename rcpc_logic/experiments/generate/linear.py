"""Linear Gaussian models: solve for one weight so that paths cancel, and again for each further cancellation."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from random import Random

import numpy as np

from rcpc_logic.experiments.generate.specification import ATTEMPTS, Specification
from rcpc_logic.model.bits import members, others
from rcpc_logic.model.facts import Statement
from rcpc_logic.model.graphs import Pair, core, reverse, skeleton_of
from rcpc_logic.model.walks import Sides, bayes_ball
from rcpc_logic.oracles.base import Oracle
from rcpc_logic.oracles.linear import Linear, eliminated

# So that a score-based algorithm meets neither a near copy of a variable nor an edge too faint to see.
_LEAST_EIGENVALUE = 0.01  # of the correlation matrix. It keeps every correlation below 0.99
_SOLVED_WEIGHTS = (Fraction(1, 10), Fraction(4))
_TARGETS_LOOKED_AT = 120  # for one attempt; most have no second open path to cancel against

Weights = dict[Pair, Fraction]


def linear(spec: Specification, rng: Random) -> Oracle | None:
    candidates = _Candidates(spec)
    if spec.cancelled != "nothing" and not candidates.targets:
        return None
    for attempt in range(ATTEMPTS):
        steps = 4 * (1 + attempt)  # of a weight, from 1/4 to 1. Plain ones read best, but cancel by accident
        weights = {
            arrow: Fraction(rng.choice((-1, 1)) * rng.randint(steps // 4, steps), steps) for arrow in candidates.arrows
        }
        wanted = max(1, spec.cancellations - attempt // 2)  # each one more risks cancelling an edge too
        if spec.cancelled != "nothing" and not _cancel(spec.whole.size, weights, candidates.draw(rng), wanted):
            continue
        if _well_conditioned(spec.whole.size, weights):
            named = dict(zip(spec.arrows, weights.values(), strict=True))
            if spec.is_met_by(oracle := spec.observed(Linear(spec.variables, named))):
                return oracle
    return None


class _Candidates:
    """Statements on cycles, each with an arrow at one of its ends whose weight could make it hold."""

    def __init__(self, spec: Specification) -> None:
        self._parents, on_cycles = spec.whole.graph, core(skeleton_of(spec.whole.graph), 2)
        self._children = reverse(self._parents)
        self.arrows = [spec.whole.names.arrow(arrow) for arrow in spec.arrows]
        self.targets = [(x, y, given) for x, y, given in spec.targets() if on_cycles >> x & on_cycles >> y & 1]
        self._movable = [(tail, head) for tail, head in self.arrows if on_cycles >> tail & on_cycles >> head & 1]

    def draw(self, rng: Random) -> Iterator[tuple[Statement, Pair]]:
        for x, y, given in rng.sample(self.targets, min(len(self.targets), _TARGETS_LOOKED_AT)):
            tail, head = arrow = rng.choice([arrow for arrow in self._movable if x in arrow or y in arrow])
            parents, children = list(self._parents), list(self._children)
            parents[head] ^= 1 << tail
            children[tail] ^= 1 << head
            falls, rises = bayes_ball(Sides(parents, children), 1 << x, given)
            if (falls | rises) >> y & 1:  # without another open path, the arrow has nothing to cancel against
                yield (x, y, given), arrow


def _cancel(size: int, weights: Weights, candidates: Iterator[tuple[Statement, Pair]], wanted: int) -> bool:
    """Change weights until so many statements hold, with two tries for each and two to spare. Whether any does."""
    made: list[Statement] = []
    for target, arrow in islice(candidates, 2 * wanted + 2):
        if target in made:
            continue
        precision = _Precision(size, weights, arrow)
        root = precision.root(target)
        if _SOLVED_WEIGHTS[0] <= abs(root) <= _SOLVED_WEIGHTS[1] and not any(precision.minor(s, root) for s in made):
            weights[arrow] = root
            made.append(target)
        if len(made) == wanted:
            break
    return bool(made)


def _well_conditioned(size: int, weights: Weights) -> bool:
    equations = np.eye(size)
    for arrow, weight in weights.items():
        equations[arrow] = -float(weight)
    covariance = np.linalg.inv(equations @ equations.T)
    spread = np.sqrt(covariance.diagonal())
    return bool(np.linalg.eigvalsh(covariance / spread / spread[:, None])[0] >= _LEAST_EIGENVALUE)


class _Precision:
    """The inverse covariance as a function of one arrow's weight, in whole numbers, since fractions are slow.

    Each variable's equation, as a vector, adds its outer product to the matrix.
    """

    def __init__(self, size: int, weights: Weights, arrow: Pair) -> None:
        self._size, (self._tail, head) = size, arrow
        self._scale = scale = math.lcm(*(weight.denominator for weight in weights.values()))
        equations = [{vertex: scale} for vertex in range(size)]
        for (tail, child), weight in weights.items():
            equations[child][tail] = -weight.numerator * (scale // weight.denominator)
        del equations[head][self._tail]
        self._equation = equations[head]
        self._at_zero = [[0] * size for _ in range(size)]
        for equation in equations:
            for a, of_a in equation.items():
                for b, of_b in equation.items():
                    self._at_zero[a][b] += of_a * of_b

    def root(self, statement: Statement) -> Fraction:
        """A weight at which the statement holds, or 0. Its minor is at most quadratic in that weight."""
        constant, at_one, at_minus_one = (self.minor(statement, weight) for weight in (0, 1, -1))
        square, slope = (at_one + at_minus_one) // 2 - constant, (at_one - at_minus_one) // 2
        if not square:
            return Fraction(-constant, slope) if slope else Fraction(0)
        discriminant = slope * slope - 4 * square * constant
        root = math.isqrt(max(0, discriminant))
        return Fraction((root - slope) or (-root - slope), 2 * square) if root * root == discriminant else Fraction(0)

    def minor(self, statement: Statement, weight: Fraction | int) -> int:
        """Zero just when the statement holds: what is left between x and y once those not given are eliminated."""
        x, y, given = statement
        matrix, tail = [row.copy() for row in self._at_zero], self._tail
        # The tail's row and column are multiplied by the weight's denominator, which keeps them whole.
        top, bottom = -weight.numerator * self._scale, weight.denominator
        for other, row in enumerate(matrix):
            row[tail] = matrix[tail][other] = row[tail] * bottom + top * self._equation.get(other, 0)
        matrix[tail][tail] = self._at_zero[tail][tail] * bottom * bottom + top * top
        rest, divisor = members(others(self._size, x, y) ^ given), 1
        left = [[matrix[row][column] for column in (*rest, y)] for row in (*rest, x)]
        for _ in rest:
            left, divisor = eliminated(left, divisor), left[0][0]
        return -left[0][0]
