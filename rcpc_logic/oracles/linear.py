"""An exact linear Gaussian model.

X and Y are independent given S when a minor of the covariance matrix is zero. Minors are first taken modulo
a prime, many at once; one that is not zero there is not zero. The few zeros are confirmed in fractions.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rcpc_logic.model.bits import mask_of, members
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.errors import InputError, located, shown
from rcpc_logic.model.graphs import closure, from_arrows, skeleton_of
from rcpc_logic.model.knowledge import ArrowLike
from rcpc_logic.oracles import sampling
from rcpc_logic.oracles.arrays import DEPENDENT, Answers, Bools, Ints
from rcpc_logic.oracles.graph import Structural
from rcpc_logic.oracles.numbers import Number, exact
from rcpc_logic.oracles.residues import PRIME, Residues, inverses, reduced, residue

_CELLS_AT_ONCE = 1 << 16  # so that the elimination stays in cache
_SMALL_SET = 11  # a minor costs the cube of its size
_REMEMBERED = 200_000  # exact covariances: some tens of megabytes


class Linear(Structural):
    """Each variable is a weighted sum of its parents plus noise, of variance 1 unless `noise` says."""

    semigraphoid = compositional = cancels_only_on_cycles = has_signatures = True

    def __init__(
        self,
        variables: Iterable[str],
        weights: Mapping[Any, Number] | None = None,
        noise: Mapping[str, Number] | None = None,
        *,
        hidden: Iterable[str] = (),
    ) -> None:
        super().__init__(variables)
        self.weights: list[dict[int, Fraction]] = [{} for _ in range(self.size)]
        """For each vertex, the weight of each parent."""
        self.noise = [Fraction(1)] * self.size
        for arrow, weight in _items("weights", weights):
            with located(f"weights: {shown(arrow)}"):
                tail, head = self.names.arrow(arrow)
                if tail in self.weights[head]:
                    raise InputError("this arrow has two weights, expected one")
                self.weights[head][tail] = exact(weight)
        for name, variance in _items("noise", noise):
            with located(f"noise: {shown(name)}"):
                self.noise[self.names.number(name)] = exact(variance)
                if exact(variance) <= 0:
                    raise InputError(f"found the variance {variance}, expected one above 0")
        with located("weights"):
            self.set_graph((tail, head) for head, row in enumerate(self.weights) for tail in row)
        self._effects: dict[int, dict[int, Fraction]] = {}
        self._partial: dict[tuple[int, int, tuple[int, ...]], Fraction] = {}

    def ask(self, x: Ints, y: Ints, given: Ints) -> Answers:
        """For small sets in a large graph, a minor shows a dependence sooner than a pass over the graph does."""
        if not self.on_demand or given.shape[1] > _SMALL_SET:
            return super().ask(x, y, given)
        answers = np.full(len(x), DEPENDENT, np.int8)
        if len(zeros := np.flatnonzero(self._minor_is_zero(x, y, given))):
            answers[zeros] = super().ask(x[zeros], y[zeros], given[zeros])
        return answers

    def cancels(self, x: Ints, y: Ints, given: Ints) -> Bools:
        if given.shape[1] == self.size - 2:
            return np.array([not self.moral[a] >> b & 1 for a, b in zip(x.tolist(), y.tolist(), strict=True)], bool)
        zero = self._minor_is_zero(x, y, given)
        for at in np.flatnonzero(zero).tolist():
            zero[at] = self.factorises(int(x[at]), int(y[at]), mask_of(given[at].tolist()))
        return zero

    def factorises(self, x: int, y: int, given: int) -> bool:
        return self.partial_covariance(x, y, tuple(members(given))) == 0

    def signatures(self, pools: Ints) -> Residues:
        """The principal minors. Each variable doubles the sets: left out, or eliminated by a step of Bareiss's."""
        left = self._residues[pools.T[:, None], pools.T].astype(np.int64)[:, :, None]  # [row, column, set, pool]
        minors = divisors = np.ones((1, len(pools)), np.int64)
        while len(left) > 1:
            pivots, rest = left[0, 0], left[1:, 1:]
            divisors = np.concatenate([divisors, inverses(minors[len(divisors) :])])
            eliminated = reduced(reduced(rest * pivots - left[1:, :1] * left[0, 1:]) * divisors)
            left, minors = np.concatenate([rest, eliminated], axis=2), np.concatenate([minors, pivots])
        return np.concatenate([minors, left[0, 0]])

    def covariance(self, x: str | None = None, y: str | None = None, given: Iterable[str] = ()) -> Any:
        """That of x and y given these variables, as an exact fraction. With no names, the whole matrix as a frame."""
        if x is None and y is None:
            return sampling.covariance_frame(self.names, self.order, self.weights, self.noise)
        return self.partial_covariance(
            self.names.number(x), self.names.number(y), tuple(members(self.names.mask(given)))
        )

    def sample(self, rows: int, seed: int | None = None) -> Any:
        """A pandas frame of so many cases."""
        return sampling.linear_frame(self.names, self.order, self.weights, self.noise, rows, seed)

    def partial_covariance(self, x: int, y: int, given: tuple[int, ...] = ()) -> Fraction:
        """The exact covariance of x and y given these vertices."""
        if len(self._partial) > _REMEMBERED:
            self._partial.clear()
        return self._covariance_given(x, y, given)

    def _covariance_given(self, x: int, y: int, given: tuple[int, ...]) -> Fraction:
        key = (min(x, y), max(x, y), given)
        if key not in self._partial:
            if given:
                checkpoint()
                rest, last = given[:-1], given[-1]
                value = self._covariance_given(x, y, rest)
                if shared := self._covariance_given(x, last, rest):
                    value -= shared * self._covariance_given(y, last, rest) / self._covariance_given(last, last, rest)
            else:
                on_x, on_y = self._total_effects(x), self._total_effects(y)
                value = sum((on_x[k] * on_y[k] * self.noise[k] for k in on_x.keys() & on_y.keys()), Fraction(0))
            self._partial[key] = value
        return self._partial[key]

    def _total_effects(self, vertex: int) -> dict[int, Fraction]:
        """The effect on `vertex` of each of its ancestors."""
        if vertex not in self._effects:
            checkpoint()
            effects: dict[int, Fraction] = defaultdict(Fraction, {vertex: Fraction(1)})
            ancestors = closure(self.graph, 1 << vertex)
            for child in reversed(self.order):
                if ancestors >> child & 1:
                    for parent, weight in self.weights[child].items():
                        effects[parent] += weight * effects[child]
            self._effects[vertex] = effects
        return self._effects[vertex]

    @cached_property
    def moral(self) -> list[int]:
        """Where the inverse covariance is not zero. Each family adds one term to it."""
        precision: dict[tuple[int, int], Fraction] = defaultdict(Fraction)
        for child, row in enumerate(self.weights):
            for (a, of_a), (b, of_b) in combinations(sorted([*row.items(), (child, Fraction(-1))]), 2):
                precision[a, b] += of_a * of_b / self.noise[child]
        return skeleton_of(from_arrows(self.size, (pair for pair, value in precision.items() if value)))

    @cached_property
    def _residues(self) -> NDArray[np.int32]:
        """The covariance modulo the prime; all zero, and so no help, if the prime divides a denominator."""
        covariance = np.zeros((self.size, self.size), np.int32)
        numbers = [*self.noise, *(weight for row in self.weights for weight in row.values())]
        if any(number.denominator % PRIME == 0 for number in numbers):
            return covariance
        for vertex in self.order:
            weights = {parent: residue(weight) for parent, weight in self.weights[vertex].items()}
            row = np.zeros(self.size, np.int64)
            for parent, weight in weights.items():
                row = reduced(row + covariance[parent].astype(np.int64) * weight)
            inherited = sum(weight * int(row[parent]) for parent, weight in weights.items())
            row[vertex] = (inherited + residue(self.noise[vertex])) % PRIME
            related = np.flatnonzero(row != 0)
            covariance[vertex, related] = covariance[related, vertex] = row[related]
        return covariance

    def _minor_is_zero(self, x: Ints, y: Ints, given: Ints) -> Bools:
        """Eliminates without dividing, which multiplies the minor by pivots: zero may be a false alarm."""
        zero = np.empty(len(x), bool)
        step = max(1, _CELLS_AT_ONCE // (given.shape[1] + 1) ** 2)
        for start in range(0, len(x), step):
            part = slice(start, start + step)
            rows, columns = np.vstack([given[part].T, x[part]]), np.vstack([given[part].T, y[part]])
            minor = self._residues.take(rows[:, None] * self.size + columns).astype(np.int64)
            while len(minor) > 1:
                minor = reduced(minor[1:, 1:] * minor[0, 0] - minor[1:, :1] * minor[0, 1:])
            zero[part] = minor[0, 0] == 0
        return zero


def eliminated(matrix: list[list[int]], divisor: int) -> list[list[int]]:
    """A step of Bareiss's elimination, which drops the first row and column. `divisor` is the last step's pivot."""
    (pivot, *top), *rows = matrix
    return [
        [(pivot * cell - first * above) // divisor for cell, above in zip(row, top, strict=True)]
        for first, *row in rows
    ]


def _items(key: str, table: object) -> Iterable[tuple[ArrowLike, object]]:
    if table is not None and not isinstance(table, Mapping):
        raise InputError(f"{key}: found {shown(table)}, expected a table of numbers")
    return (table or {}).items()
