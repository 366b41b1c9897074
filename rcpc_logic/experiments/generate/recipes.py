"""Recipes for oracles: a DAG around a motif, and what should cancel in it.

A recipe is drawn from a series of choices, and shrinks by losing variables and arrows.
"""

from __future__ import annotations

import random
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import combinations
from string import ascii_uppercase
from typing import NamedTuple, TypeVar

from rcpc_logic.experiments.generate.discrete import discrete
from rcpc_logic.experiments.generate.linear import linear
from rcpc_logic.experiments.generate.semigraphoid import semigraphoid
from rcpc_logic.experiments.generate.specification import Arrow, Cancelled, Specification
from rcpc_logic.model.errors import InputError, not_among
from rcpc_logic.oracles.base import Oracle

FAMILIES = {"semigraphoid": semigraphoid, "linear": linear, "discrete": discrete}
MAX_VARIABLES = 10  # each oracle's whole table is checked: 11,520 statements
_MOST_CANCELLATIONS = 4
_HIDDEN_NAMES = ("L1", "L2", "L3")  # they sort after the tenth letter
_SEEDS = 1 << 16

_Item = TypeVar("_Item")
Pick = Callable[[int], int]
"""A number below its argument."""
Motif = Sequence[tuple[int, int]]
"""Arrows between places in a topological order."""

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
    hidden: tuple[str, ...]
    cancelled: Cancelled
    cancellations: int
    seed: int

    @property
    def real(self) -> bool:
        """Whether some distribution is known to have just the oracle's independences."""
        return self.family != "semigraphoid" or self.cancelled == "nothing"

    def build(self) -> Oracle | None:
        """An oracle that is Markov to the DAG, or None if none was found in which the right things cancel."""
        spec = Specification(self.variables, self.arrows, self.hidden, self.cancelled, self.cancellations)
        if (oracle := FAMILIES[self.family](spec, random.Random(self.seed))) is not None:
            oracle.source = f"Generated: {self._description()}"
        return oracle

    def _description(self) -> str:
        if self.family != "semigraphoid":
            return f"an exact {'linear Gaussian' if self.family == 'linear' else 'discrete'} distribution"
        if self.real:
            return "the d-separations of a DAG"
        return "an abstract semigraphoid; a distribution with just these independences may not exist"

    @property
    def parts(self) -> tuple[str | Arrow, ...]:
        return (*reversed((*self.variables, *self.hidden)), *self.arrows)

    def without(self, parts: Collection[str | Arrow]) -> Recipe:
        """Less these variables and arrows. The variables that are left are named A, B, C and so on again."""
        variables = dict(zip((name for name in self.variables if name not in parts), ascii_uppercase, strict=False))
        hidden = dict(zip((name for name in self.hidden if name not in parts), _HIDDEN_NAMES, strict=False))
        renamed = variables | hidden
        kept = ((a, b) for a, b in self.arrows if (a, b) not in parts and a in renamed and b in renamed)
        arrows = tuple((renamed[a], renamed[b]) for a, b in kept)
        return self._replace(variables=tuple(variables.values()), arrows=arrows, hidden=tuple(hidden.values()))

    def simpler(self) -> Iterator[Recipe]:
        yield from (recipe for part in self.parts if (recipe := self.without([part])).variables)
        for fewer in range(1, self.cancellations):
            yield self._replace(cancellations=fewer)


class Population(NamedTuple):
    """The oracles to draw from. A kind is a family, and what cancels in it."""

    kinds: tuple[tuple[str, Cancelled], ...]
    min_variables: int
    max_variables: int
    most_hidden: int

    def admits(self, recipe: Recipe) -> bool:
        return len(recipe.variables) >= self.min_variables and bool(recipe.hidden) == bool(self.most_hidden)

    def draw(self, pick: Pick) -> Recipe:
        return self.draw_of(*self.kind_and_size(pick), pick)

    def kind_and_size(self, pick: Pick) -> tuple[str, Cancelled, int]:
        """The choice 0 is the simplest."""
        family, cancelled = self.kinds[pick(len(self.kinds))]
        fewest = max(self.min_variables, fewest_variables(family, cancelled))
        return family, cancelled, fewest + pick(self.max_variables - fewest + 1)

    def draw_of(self, family: str, cancelled: Cancelled, size: int, pick: Pick) -> Recipe:
        variables, arrows = draw_dag(pick, size, _motif(pick, size, family, cancelled))
        arrows, hidden = _confounded(pick, variables, arrows, self.most_hidden) if self.most_hidden else (arrows, ())
        cancellations = 0 if cancelled == "nothing" else 1 + pick(_MOST_CANCELLATIONS)
        return Recipe(family, variables, arrows, hidden, cancelled, cancellations, pick(_SEEDS))


def population(
    families: Sequence[str] | str | None,
    cancelled: Sequence[Cancelled],
    min_variables: int,
    max_variables: int,
    most_hidden: int,
) -> Population:
    wanted = [families] if isinstance(families, str) else list(families or FAMILIES)
    for family in wanted:
        if family not in FAMILIES:
            raise not_among("family", family, FAMILIES)
    check_sizes(min_variables, max_variables)
    needs = {(family, what): fewest_variables(family, what) for family in wanted for what in cancelled}
    if not (kinds := tuple(kind for kind, fewest in needs.items() if fewest <= max_variables)):
        raise InputError(f"an unfaithful {wanted[-1]} oracle needs at least {min(needs.values())} variables")
    return Population(kinds, min_variables, max_variables, most_hidden)


def fewest_variables(family: str, cancelled: Cancelled) -> int:
    """A Gaussian cancellation needs two paths, so that with no edge between their ends it needs four variables."""
    if cancelled == "nothing":
        return 1
    return 4 if (family, cancelled) == ("linear", "paths") else 3


def check_sizes(min_variables: int, max_variables: int) -> None:
    if not 1 <= min_variables <= max_variables <= MAX_VARIABLES:
        raise InputError(
            f"found {min_variables} to {max_variables} variables, expected a range within 1 to {MAX_VARIABLES}"
        )


def draw_dag(pick: Pick, size: int, motif: Motif = ()) -> tuple[tuple[str, ...], tuple[Arrow, ...]]:
    """A DAG that holds the motif, with one of the motif's missing edges still missing."""
    span = 1 + max((head for _, head in motif), default=-1)
    places = sorted(_sample(pick, range(size), span))
    fixed = {(places[tail], places[head]): True for tail, head in motif}
    if missing := [pair for pair in combinations(places, 2) if pair not in fixed]:
        fixed[missing[pick(len(missing))]] = False
    variables = tuple(ascii_uppercase[:size])
    order = _sample(pick, variables, size)
    fifths = pick(4) if motif else 1 + pick(4)  # the chance of each other edge
    pairs = [pair for pair in combinations(range(size), 2) if fixed.get(pair, pick(5) >= 5 - fifths)]
    return variables, tuple((order[tail], order[head]) for tail, head in pairs)


def _confounded(
    pick: Pick, variables: Sequence[str], arrows: Sequence[Arrow], most: int
) -> tuple[tuple[Arrow, ...], tuple[str, ...]]:
    """The arrows with some hidden causes added, and their names. Each has two children, and replaces their edge."""
    pairs = list(combinations(variables, 2))
    chosen = _sample(pick, pairs, min(len(pairs), 1 + pick(most)))
    kept = [arrow for arrow in arrows if tuple(sorted(arrow)) not in chosen]
    hidden = _HIDDEN_NAMES[: len(chosen)]
    return (*kept, *((cause, child) for cause, pair in zip(hidden, chosen, strict=True) for child in pair)), hidden


def _motif(pick: Pick, size: int, family: str, cancelled: Cancelled) -> Motif:
    if cancelled == "nothing":
        return ()
    shortest_cycle = 3 if cancelled == "edges" else 4
    shapes = [] if family == "linear" else _TRIPLES + [shape for shape in _RULE_SHAPES if shape[-1][1] < size]
    chosen = pick(len(shapes) + (size >= shortest_cycle))
    return shapes[chosen] if chosen < len(shapes) else _cycle(pick, size, shortest_cycle)


def _cycle(pick: Pick, size: int, shortest: int) -> Motif:
    """An undirected cycle, directed along the order. Short ones are the likelier."""
    length = shortest + min(pick(size - shortest + 1), pick(size - shortest + 1))
    around = [0, *_sample(pick, range(1, length), length - 1)]
    return [(min(around[at - 1], place), max(around[at - 1], place)) for at, place in enumerate(around)]


def _sample(pick: Pick, population: Sequence[_Item], count: int) -> list[_Item]:
    left = list(population)
    return [left.pop(pick(len(left))) for _ in range(count)]
