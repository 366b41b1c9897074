"""Recipes for unfaithful oracles: a DAG around a motif, and how many independences to add to it.

A recipe is made from a series of choices in which 0 is always the simplest, so Hypothesis can shrink it, and a
hunt can draw it from a plain random generator.
"""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from string import ascii_uppercase
from typing import NamedTuple, TypeVar

from rcpc_logic.experiments.generate.families import BUILDERS, Arrow
from rcpc_logic.model.errors import InputError, not_among
from rcpc_logic.oracles.base import Oracle

FAMILIES = tuple(BUILDERS)
MAX_VARIABLES = 10
_MOST_CANCELLATIONS = 4

_Item = TypeVar("_Item")
Pick = Callable[[int], int]
"""A number below its argument."""

# Arrows between places in a topological order.
_TRIPLES = [[(0, 1), (1, 2)], [(0, 2), (1, 2)], [(0, 1), (0, 2)]]
# The shapes on which R1, R3 and R4 would fire if they trusted an ambiguous triple. Chance seldom makes them.
_RULE_SHAPES = [
    [(0, 3), (1, 3), (2, 3)],
    [(0, 2), (1, 2), (0, 3), (1, 3), (2, 3)],
    [(0, 2), (1, 2), (2, 3), (0, 4), (2, 4), (3, 4), (1, 4)],
]


class Recipe(NamedTuple):
    family: str
    variables: tuple[str, ...]
    arrows: tuple[Arrow, ...]
    cancellations: int
    seed: int

    def build(self) -> Oracle | None:
        """An oracle that is Markov and adjacency-faithful to the DAG and not faithful, or None if none was found."""
        return BUILDERS[self.family](self.variables, self.arrows, self.cancellations, random.Random(self.seed))

    def simpler(self) -> Iterator[Recipe]:
        for name in reversed(self.variables):
            kept = [other for other in self.variables if other != name]
            renamed = dict(zip(kept, ascii_uppercase, strict=False))
            arrows = tuple((renamed[a], renamed[b]) for a, b in self.arrows if name not in (a, b))
            yield self._replace(variables=tuple(renamed.values()), arrows=arrows)
        for arrow in self.arrows:
            yield self._replace(arrows=tuple(other for other in self.arrows if other != arrow))
        for fewer in range(1, self.cancellations):
            yield self._replace(cancellations=fewer)


def fewest_variables(family: str) -> int:
    """A Gaussian cancellation needs two paths between variables that are not adjacent."""
    return 4 if family == "linear" else 3


def usable_families(families: Sequence[str] | str | None, min_variables: int, max_variables: int) -> list[str]:
    wanted = [families] if isinstance(families, str) else list(families or FAMILIES)
    for family in wanted:
        if family not in FAMILIES:
            raise not_among("family", family, FAMILIES)
    check_sizes(min_variables, max_variables)
    if not (usable := [family for family in dict.fromkeys(wanted) if fewest_variables(family) <= max_variables]):
        raise InputError(f"an unfaithful {wanted[-1]} oracle needs at least {fewest_variables(wanted[-1])} variables")
    return usable


def check_sizes(min_variables: int, max_variables: int) -> None:
    if not 1 <= min_variables <= max_variables <= MAX_VARIABLES:
        raise InputError(
            f"found {min_variables} to {max_variables} variables, expected a range within 1 to {MAX_VARIABLES}"
        )


def draw_recipe(pick: Pick, families: Sequence[str], min_variables: int, max_variables: int) -> Recipe:
    family = families[pick(len(families))]
    fewest = max(min_variables, fewest_variables(family))
    size = fewest + pick(max_variables - fewest + 1)
    motif = _cycle(pick, size) if family == "linear" else _shape(pick, size)
    variables, arrows = draw_dag(pick, size, motif)
    return Recipe(family, variables, arrows, 1 + pick(_MOST_CANCELLATIONS), pick(1 << 16))


def draw_dag(pick: Pick, size: int, motif: Sequence[tuple[int, int]] = ()) -> tuple[tuple[str, ...], tuple[Arrow, ...]]:
    """A DAG that holds the motif, with one of the motif's missing edges still missing."""
    span = 1 + max((head for _, head in motif), default=-1)
    places = sorted(_sample(pick, range(size), span))
    fixed = {(places[tail], places[head]): True for tail, head in motif}
    if missing := [pair for pair in combinations(places, 2) if pair not in fixed]:
        fixed[missing[pick(len(missing))]] = False
    variables = tuple(ascii_uppercase[:size])
    order = _sample(pick, variables, size)
    density = pick(4) if motif else 1 + pick(4)
    pairs = [pair for pair in combinations(range(size), 2) if fixed.get(pair, pick(5) >= 5 - density)]
    return variables, tuple((order[tail], order[head]) for tail, head in pairs)


def _shape(pick: Pick, size: int) -> list[tuple[int, int]]:
    shapes = _TRIPLES + [shape for shape in _RULE_SHAPES if shape[-1][1] < size]
    return _cycle(pick, size) if (chosen := pick(len(shapes) + (size > 3))) == len(shapes) else shapes[chosen]


def _cycle(pick: Pick, size: int) -> list[tuple[int, int]]:
    """An undirected cycle of four or more edges, directed along the order."""
    length = 4 + min(pick(size - 3), pick(size - 3))
    around = [0, *_sample(pick, range(1, length), length - 1)]
    return [(min(around[at - 1], place), max(around[at - 1], place)) for at, place in enumerate(around)]


def _sample(pick: Pick, population: Sequence[_Item], count: int) -> list[_Item]:
    left = list(population)
    return [left.pop(pick(len(left))) for _ in range(count)]
