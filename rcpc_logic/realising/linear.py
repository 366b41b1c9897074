"""A linear Gaussian model for a gaussoid.

Variables are added one at a time, each a weighted sum of its parents plus noise. Of the independences that the new
variable v completes,

- v _||_ y | S is a linear equation in v's weights: the sum of weight(u) cov(u, y | S) is 0;
- x _||_ y | S, v is a linear equation in its noise: cov(x, y | S) var(v | S) is cov(x, v | S) cov(y, v | S).

So small weights are drawn, and moved onto each equation of the first kind that fails. One of the second kind sets
the noise. If the table is still wrong, the variable is drawn again, and then the search starts over in another order.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import islice
from random import Random

import numpy as np

from rcpc_logic.model.bits import members
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.oracles.linear import Linear
from rcpc_logic.realising.target import Target

_ORDERS = 10  # for each unit of effort
_DRAWS_A_VARIABLE = 4
_COMPARED = 4  # models, of which the one with the shortest numbers is kept

Vector = list[Fraction]
Equations = dict[int, tuple[dict[int, Fraction], Fraction]]
"""For each vertex that is placed, the weight of each parent and the variance of its noise."""


def find_linear(target: Target, effort: int) -> Linear | None:
    orders = enumerate(islice(target.orders(), _ORDERS * effort))
    # Small weights read best, but in a large model they often cancel by chance.
    found = filter(None, (_in_order(target, order, 2 + attempt % 8 * target.size // 4) for attempt, order in orders))
    rewritten = (_regressions(target, _model(target, equations)) for equations in islice(found, min(effort, _COMPARED)))
    shortest = min(rewritten, key=_digits, default=None)
    return None if shortest is None else _model(target, shortest)


def _in_order(target: Target, order: Sequence[int], largest: int) -> Equations | None:
    equations: Equations = {}
    for vertex, parents, placed in target.families(order):
        if not any(_add(target, equations, vertex, parents, placed, largest) for _ in range(_DRAWS_A_VARIABLE)):
            return None
    return equations


def _add(target: Target, equations: Equations, vertex: int, parents: list[int], placed: int, largest: int) -> bool:
    """Draw the vertex's equation, and say whether the table is now right on the vertices `placed`."""
    basis = [[Fraction(parent == other) for other in parents] for parent in parents]
    weights, noise, noise_is_free = (
        _draw(basis, target.rng, largest),
        Fraction(target.rng.randint(1, largest - 1)),
        True,
    )
    while all(weights) and noise > 0:
        checkpoint()
        equations[vertex] = dict(zip(parents, weights, strict=True)), noise
        model = _model(target, equations)
        wrong = _differences(target, model, placed)
        if not wrong:
            return True
        missing = [(x, y, tuple(members(given))) for x, given, y in wrong if target.answers[x, given, y]]
        covariance = model.partial_covariance
        if at_end := next(((y, given) for x, y, given in missing if x == vertex), None):
            basis = _orthogonal(basis, [covariance(parent, *at_end) for parent in parents])
            if not basis:
                break
            weights = _draw(basis, target.rng, largest)
        elif missing and noise_is_free:
            x, y, given = missing[0]
            rest = tuple(other for other in given if other != vertex)
            if not covariance(x, y, rest):
                break
            variance = covariance(x, vertex, rest) * covariance(y, vertex, rest) / covariance(x, y, rest)
            noise, noise_is_free = noise + variance - covariance(vertex, vertex, rest), False
        else:
            break
    return False


def _differences(target: Target, model: Linear, placed: int) -> list[list[int]]:
    """Each [x, given, y] within `placed` on which the model differs from the target."""
    cells = np.argwhere(model.answers != target.answers)
    x, given, y = cells.T
    return list(cells[(1 << x | 1 << y | given) & ~placed == 0].tolist())


def _orthogonal(basis: list[Vector], row: Vector) -> list[Vector]:
    """A basis of the part of the span that is orthogonal to `row`, which the whole span is not."""
    products = [sum(a * b for a, b in zip(vector, row, strict=True)) for vector in basis]
    pivot = next(at for at, product in enumerate(products) if product)
    return [
        _whole([a * products[pivot] - b * products[at] for a, b in zip(vector, basis[pivot], strict=True)])
        for at, vector in enumerate(basis)
        if at != pivot
    ]


def _whole(vector: Vector) -> Vector:
    """The multiple with the smallest whole numbers."""
    scale = Fraction(math.lcm(*(a.denominator for a in vector)), math.gcd(*(a.numerator for a in vector)))
    return [a * scale for a in vector]


def _draw(basis: list[Vector], rng: Random, largest: int) -> Vector:
    factors = [rng.choice((-1, 1)) * rng.randint(1, largest) for _ in basis]
    columns = zip(*basis, strict=True)
    return [sum((a * factor for a, factor in zip(column, factors, strict=True)), Fraction(0)) for column in columns]


def _regressions(target: Target, model: Linear) -> Equations:
    """The same distribution, over the DAG of the target's own order."""
    covariance, equations = model.partial_covariance, {}
    for vertex, parents, _ in target.families(target.order):
        rests = {parent: tuple(other for other in parents if other != parent) for parent in parents}
        weights = {u: covariance(vertex, u, rest) / covariance(u, u, rest) for u, rest in rests.items()}
        equations[vertex] = weights, covariance(vertex, vertex, tuple(parents))
    return equations


def _digits(equations: Equations) -> int:
    numbers = (number for weights, noise in equations.values() for number in (*weights.values(), noise))
    return sum((number.numerator * number.denominator**2).bit_length() for number in numbers)


def _model(target: Target, equations: Equations) -> Linear:
    """Vertices that are not placed yet stand alone."""
    names = target.names
    weights = {(names[u], names[v]): weight for v, (row, _) in equations.items() for u, weight in row.items()}
    return Linear(names.variables, weights, {names[v]: noise for v, (_, noise) in equations.items()})
