"""Small distributions that have all of a table's independences, and some of its dependences."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np

from rcpc_logic.model.bits import others, subsets
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.oracles.arrays import Bools, Ints, pack
from rcpc_logic.realising.joints import Joints, without_idle_levels
from rcpc_logic.realising.target import Target, completed_by

# The independences of any four discrete variables are those common to some of these 13 kinds of distribution (Matúš
# and Studený 1995; Matúš 1995 and 1999). Each is a list of equally likely outcomes, with a digit for each variable.
_KINDS = (
    "0000 1100",
    "0000 1110",
    "0000 1111",
    "0000 0110 1010 1100",
    "0000 0111 1011 1100",
    "0000 0011 0101 0110 1001 1010 1100 1111",
    "0000 0112 0221 1011 1120 1202 2022 2101 2210",
    "0000 0111 1012 1103",
    "0000 0011 0103 0112 1002 1013 1101 1110",
    "0001 0010 0111 1000",
    "0001 0100 0100 1000 1010 1011",
    "0011 0110 1001 1001 1011 1101 1111",
    "0111 1000 1100 1101 1101 1110 1111",
)
_CELLS_AT_ONCE = 1 << 15  # over all the distributions drawn together, so that they stay in cache
_FEWEST_DRAWN = 32


class Part(NamedTuple):
    """`counts` has an axis for each variable. `shows` has a bit for each of the target's dependences."""

    counts: Ints
    shows: int


class Style(NamedTuple):
    """Variables have up to `levels`, and probabilities are multiples of 1 / `denominator`.

    `greed` is how strongly the search prefers the distributions that show the most dependences so far. The others
    are more likely to allow a cancellation later.
    """

    levels: int
    denominator: int
    zeros: bool
    greed: float = 6


def drawn_parts(target: Target, order: Sequence[int], style: Style, wanted: Bools) -> Iterator[Part]:
    """Extend many distributions by a random table for each variable, and keep those that lose no independence.

    The search leans towards the dependences that are `wanted`.
    """
    rng = np.random.default_rng(target.rng.getrandbits(64))
    counts = np.ones((1,) * (target.size + 1), np.int64)
    shows = np.zeros((len(target.dependences), 1), bool)
    for vertex, parents, placed in target.families(order):
        checkpoint()
        levels = int(rng.integers(2, style.levels + 1))
        number = max(_FEWEST_DRAWN, _CELLS_AT_ONCE // max(16, counts[..., 0].size * levels))
        chosen = _choose(shows, wanted, style.greed, number, rng)
        counts = counts[..., chosen] * _tables(counts.shape[:-1], vertex, parents, levels, style, number, rng)
        joints, kept = Joints(counts), np.ones(number, bool)
        for at in completed_by(vertex, placed, target.independences):
            kept &= ~joints.depend(target.independences[at])
        if not kept.any():
            return
        counts, shows = counts[..., kept], shows[:, chosen[kept]]
        joints = Joints(counts)
        for at in completed_by(vertex, placed, target.dependences):
            shows[at] = joints.depend(target.dependences[at])
    for mask, at in {mask: at for at, mask in enumerate(pack(shows.T))}.items():
        yield Part(without_idle_levels(counts[..., at]), mask)


def _choose(shows: Bools, wanted: Bools, greed: float, number: int, rng: np.random.Generator) -> Ints:
    """Each set of dependences gets its own share, however rarely it was drawn."""
    _, kind, copies = np.unique(np.array(pack(shows.T), object), return_inverse=True, return_counts=True)
    scores = shows[wanted].sum(axis=0)
    weights = np.exp(greed * (scores - scores.max()) / max(1, scores.max())) / copies[kind]
    return rng.choice(len(weights), number, p=weights / weights.sum())


def _tables(
    shape: Sequence[int],
    vertex: int,
    parents: list[int],
    levels: int,
    style: Style,
    number: int,
    rng: np.random.Generator,
) -> Ints:
    """Random tables, in the axes of a joint distribution.

    Those that cancel are rare among arbitrary tables. So a table may ignore parents, or be a noisy sum of them.
    """
    states = np.indices([shape[v] if v in parents else 1 for v in range(len(shape))])[..., None]
    heeded, summed = rng.random(number) * 1.5, rng.random(number) < 0.4
    row, shift, rows = np.zeros_like(states[0]), np.zeros_like(states[0]), 1
    for parent in parents:
        row = row * shape[parent] + states[parent] * (rng.random(number) < heeded)
        shift = shift + states[parent] * rng.integers(levels, size=number) * summed
        rows *= shape[parent]
    least = 0 if style.zeros else 1
    cuts = np.sort(rng.integers(style.denominator - least * levels + 1, size=(levels - 1, rows, number)), axis=0)
    drawn = np.diff(cuts, axis=0, prepend=0, append=style.denominator - least * levels) + least
    return np.concatenate([drawn[(level + shift) % levels, row, np.arange(number)] for level in range(levels)], vertex)


def known_parts(target: Target) -> Iterator[Part]:
    """Each of the 13 kinds that fits, on any four of the variables, with the others constant."""
    kinds, depends = _kinds()
    x, y, given = np.array(target.independences + target.dependences, np.intp).reshape(-1, 3).T
    split = len(target.independences)
    for four in permutations(range(target.size), 4):
        checkpoint()
        place = np.full(target.size, 4)
        place[list(four)] = range(4)
        local = place[x], place[y], sum((given >> vertex & 1) << at for at, vertex in enumerate(four))
        shows = depends[:, *local]
        for kind in np.flatnonzero(~shows[:, :split].any(axis=1)):
            counts = kinds[kind].reshape(kinds[kind].shape + (1,) * (target.size - 4))
            yield Part(np.moveaxis(counts, range(4), four), pack(shows[kind : kind + 1, split:])[0])


@cache
def _kinds() -> tuple[list[Ints], Bools]:
    """Each kind's counts, and its dependences as [kind, x, y, given]. Vertex 4 stands for any constant."""
    kinds, depends = [], np.zeros((len(_KINDS), 5, 5, 16), bool)
    for kind, text in enumerate(_KINDS):
        outcomes = np.array([list(map(int, outcome)) for outcome in text.split()])
        kinds.append(counts := np.zeros(outcomes.max(axis=0) + 1, np.int64))
        np.add.at(counts, tuple(outcomes.T), 1)
        joints = Joints(counts[..., None])
        for x, y in combinations(range(4), 2):
            for given in subsets(others(4, x, y)):
                depends[kind, x, y, given] = depends[kind, y, x, given] = joints.depend((x, y, given))[0]
    return kinds, depends
