"""Discrete models in which some variables are two bits, and each arrow reads and writes just one of them.

A chain that enters by one bit and leaves by the other is intransitive. A bit may also be the noisy parity of its
inputs, which hides each of them from its children until the others are given.
"""

from __future__ import annotations

import math
from fractions import Fraction
from functools import cache
from itertools import product
from random import Random

from rcpc_logic.experiments.generate.specification import ATTEMPTS, Specification
from rcpc_logic.model.graphs import skeleton_of, unshielded_triples
from rcpc_logic.oracles.base import Oracle
from rcpc_logic.oracles.discrete import Discrete

_MOST_SPLIT = 3  # variables of two bits; each doubles the joint table

Chances = dict[tuple[int, ...], int]
"""For each state of a bit's inputs, the chance that it is 1, in tenths."""


def discrete(spec: Specification, rng: Random) -> Oracle | None:
    middles = sorted({spec.whole.names[b] for _, b, _ in unshielded_triples(skeleton_of(spec.whole.graph))})
    if spec.cancelled != "nothing" and not middles:
        return None
    parents = {name: [tail for tail, head in spec.arrows if head == name] for name in spec.variables}
    for _ in range(2 * ATTEMPTS):  # an attempt costs half as much as a linear one
        split = rng.sample(middles, min(len(middles), spec.cancellations, _MOST_SPLIT))
        bits = {name: 2 if name in split else 1 for name in spec.variables}
        tables = {}
        for name in spec.variables:
            may_be_parity = len(parents[name]) > 1 and (name in split or spec.cancelled == "edges")
            widths = [bits[parent] for parent in parents[name]]
            rows = _rows(rng, bits[name], widths, parity=may_be_parity and rng.random() < 0.5)
            tables[name] = {"parents": parents[name], "rows": rows}
        if spec.is_met_by(oracle := spec.observed(Discrete(spec.variables, tables))):
            return oracle
    return None


def _rows(rng: Random, bits: int, bits_of_parents: list[int], parity: bool) -> list[tuple[Fraction, ...]]:
    """With `parity`, the last bit is that of all the parents. Any other reads them all too, so the edges show."""
    read = [rng.randrange(width) for width in bits_of_parents]
    written = [rng.randrange(bits) for _ in bits_of_parents]
    inputs = [[at for at, target in enumerate(written) if parity or target == bit] for bit in range(bits)]
    chances = [_random_chances(rng, len(places), root=not bits_of_parents) for places in inputs]
    if parity:
        chances[-1] = {state: 1 if sum(state) % 2 else 9 for state in chances[-1]}
    rows = []
    for states_of_parents in product(*(range(1 << width) for width in bits_of_parents)):
        seen = [state >> bit & 1 for state, bit in zip(states_of_parents, read, strict=True)]
        ones = [chance[tuple([seen[at] for at in places])] for chance, places in zip(chances, inputs, strict=True)]
        rows.append(_row(*ones))
    return rows


def _random_chances(rng: Random, inputs: int, root: bool) -> Chances:
    states = list(product((0, 1), repeat=inputs))
    if root and rng.random() < 0.5:
        tenths = [5]  # only a fair coin hides another input of a parity
    elif inputs == 1:
        tenths = rng.sample(range(1, 10), 2)  # equal chances would remove the edge
    else:
        tenths = [rng.randint(1, 9) for _ in states]
    return dict(zip(states, tenths, strict=True))


@cache
def _row(*ones: int) -> tuple[Fraction, ...]:
    """The probability of each state of independent bits, from the tenths in which each is 1."""
    return tuple(
        math.prod(
            (Fraction(one if state >> bit & 1 else 10 - one, 10) for bit, one in enumerate(ones)), start=Fraction(1)
        )
        for state in range(1 << len(ones))
    )
