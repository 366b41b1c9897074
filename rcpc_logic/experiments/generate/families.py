"""Three ways to make a DAG's oracle unfaithful while it stays Markov and adjacency-faithful.

Random parameters almost never cancel, so each family constructs its extra independences, and then checks the
whole table.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import islice, product
from random import Random

import numpy as np

from rcpc_logic.model.bits import members, others
from rcpc_logic.model.facts import Statement, named, ordered
from rcpc_logic.model.graphs import core, skeleton_of, unshielded_triples
from rcpc_logic.oracles.arrays import DEPENDENT, INDEPENDENT, unpack
from rcpc_logic.oracles.base import Oracle
from rcpc_logic.oracles.discrete import Discrete
from rcpc_logic.oracles.graph import Graph
from rcpc_logic.oracles.linear import Linear

Arrow = tuple[str, str]
Builder = Callable[[Sequence[str], Sequence[Arrow], int, Random], Oracle | None]

_ATTEMPTS = 12
_MOST_SPLIT = 3


def linear(variables: Sequence[str], arrows: Sequence[Arrow], cancellations: int, rng: Random) -> Oracle | None:
    """Solve for one weight so that paths cancel, and again for each further cancellation."""
    graph = Graph(variables, arrows)
    on_cycles = core(skeleton_of(graph.graph), 2)
    targets = [target for target in _targets(graph) if on_cycles >> target[0] & on_cycles >> target[1] & 1]
    movable = [arrow for arrow in arrows if graph.names.mask(arrow) & ~on_cycles == 0]
    without = cache(lambda arrow: Graph(variables, [other for other in arrows if other != arrow]).answers)

    def levers() -> Iterator[tuple[Statement, Arrow]]:
        """An arrow at one end of a statement can cancel it only if another open path is left without the arrow."""
        for x, y, given in rng.sample(targets, min(len(targets), 10 * _ATTEMPTS)):
            near = [arrow for arrow in movable if graph.names.mask(arrow) & (1 << x | 1 << y)]
            if without(arrow := rng.choice(near))[x, given, y] == DEPENDENT:
                yield (x, y, given), arrow

    for attempt in range(_ATTEMPTS if targets else 0):
        weights = {arrow: Fraction(rng.choice((-1, 1)) * rng.randint(1, 5 + 4 * attempt)) for arrow in arrows}
        made: list[Statement] = []
        for target, arrow in islice(levers(), 2 + 2 * cancellations):
            root = Fraction(0) if target in made else _root(variables, weights, arrow, target)
            if root and not any(_minor(variables, weights | {arrow: root}, earlier) for earlier in made):
                weights[arrow] = root
                made.append(target)
            if len(made) >= cancellations - attempt // 2 and made:  # each one more risks cancelling an edge too
                break
        if made and _as_promised(model := Linear(variables, weights), graph):
            return _labelled(model, "an exact linear Gaussian distribution")
    return None


def _root(variables: Sequence[str], weights: dict[Arrow, Fraction], arrow: Arrow, target: Statement) -> Fraction:
    """A weight for the arrow at which the statement holds, or 0. Its minor is at most quadratic in that weight."""
    constant, at_one, at_minus_one = (_minor(variables, weights | {arrow: Fraction(w)}, target) for w in (0, 1, -1))
    square, slope = (at_one + at_minus_one) / 2 - constant, (at_one - at_minus_one) / 2
    if not square:
        return -constant / slope if slope else Fraction(0)
    discriminant = slope * slope - 4 * square * constant
    root = Fraction(math.isqrt(max(0, discriminant.numerator)), math.isqrt(discriminant.denominator))
    return ((root - slope) or (-root - slope)) / (2 * square) if root * root == discriminant else Fraction(0)


def _minor(variables: Sequence[str], weights: dict[Arrow, Fraction], statement: Statement) -> Fraction:
    model, (x, y, mask) = Linear(variables, weights), statement
    given = tuple(members(mask))
    return model.partial_covariance(x, y, given) * math.prod(
        model.partial_covariance(v, v, given[:at]) for at, v in enumerate(given)
    )


def discrete(variables: Sequence[str], arrows: Sequence[Arrow], cancellations: int, rng: Random) -> Oracle | None:
    """Some variables are two bits, and each arrow reads and writes just one of them.

    A chain that enters by one bit and leaves by the other is intransitive. A bit may also be the noisy parity of
    its inputs, which hides each of them from its children until the others are given.
    """
    graph = Graph(variables, arrows)
    middles = sorted({graph.names[b] for _, b, _ in unshielded_triples(skeleton_of(graph.graph))})
    for _ in range(2 * _ATTEMPTS if middles else 0):
        split = rng.sample(middles, min(len(middles), cancellations, _MOST_SPLIT))
        bits = {name: 1 + (name in split) for name in variables}
        tables = {name: _table(rng, bits, name, [tail for tail, head in arrows if head == name]) for name in variables}
        if _as_promised(model := Discrete(variables, tables), graph):
            return _labelled(model, "an exact discrete distribution")
    return None


def _table(rng: Random, bits: dict[str, int], name: str, parents: list[str]) -> dict[str, object]:
    read = [rng.randrange(bits[parent]) for parent in parents]
    written = [rng.randrange(bits[name]) for _ in parents]
    inputs = [[at for at, bit in enumerate(written) if bit == own] for own in range(bits[name])]
    parity = bits[name] == 2 and len(parents) > 1 and rng.random() < 0.5
    if parity:  # the other bit reads every parent too, so that the edges stay visible
        inputs = [list(range(len(parents)))] * 2
    chances = []
    for own, places in enumerate(inputs):
        states = list(product((0, 1), repeat=len(places)))
        tenths = [9 - 8 * (sum(state) % 2) if parity and own else rng.randint(1, 9) for state in states]
        tenths = (
            [5] if not parents and rng.random() < 0.5 else rng.sample(range(1, 10), 2) if len(places) == 1 else tenths
        )
        chances.append({state: Fraction(count, 10) for state, count in zip(states, tenths, strict=True)})
    rows = []
    for states_of_parents in product(*(range(1 << bits[parent]) for parent in parents)):
        seen = [state >> bit & 1 for state, bit in zip(states_of_parents, read, strict=True)]
        ones = [chance[tuple(seen[at] for at in places)] for chance, places in zip(chances, inputs, strict=True)]
        rows.append(
            [
                math.prod(p if state >> bit & 1 else 1 - p for bit, p in enumerate(ones))
                for state in range(1 << len(ones))
            ]
        )
    return {"parents": parents, "rows": rows}


def semigraphoid(variables: Sequence[str], arrows: Sequence[Arrow], cancellations: int, rng: Random) -> Oracle | None:
    """Add independences to the DAG's own, each with all that the semigraphoid axioms then demand."""
    graph = Graph(variables, arrows)
    neighbours = skeleton_of(graph.graph)
    targets = _targets(graph)
    extra: set[Statement] = set()
    for target in rng.sample(targets, min(len(targets), 4 * _ATTEMPTS)):
        if target not in extra and (closed := _closure(graph, neighbours, extra, target)):
            extra = closed
            if not (cancellations := cancellations - 1):
                break
    statements = [named(graph.names, statement, True)[:3] for statement in extra]
    what = "an abstract semigraphoid; a distribution with just these independences may not exist"
    return _labelled(Graph(variables, arrows, statements), what) if extra else None


def _closure(
    graph: Graph, neighbours: Sequence[int], extra: set[Statement], target: Statement
) -> set[Statement] | None:
    """(i, j | K) and (i, k | K + j) hold together just when (i, k | K) and (i, j | K + k) do.

    None if the closure separates an edge.
    """
    closed, pending = extra | {target}, [target]

    def holds(statement: Statement) -> bool:
        return (
            ordered(statement) in closed or graph.answers.item(statement[0], statement[2], statement[1]) == INDEPENDENT
        )

    while pending:
        x, y, given = pending.pop()
        if neighbours[x] >> y & 1:
            return None
        for (i, j), k in product(((x, y), (y, x)), members(others(graph.size, x, y))):
            partner = (i, k, given ^ 1 << k) if given >> k & 1 else (i, k, given | 1 << j)
            if holds(partner):
                for implied in ((i, j, given ^ 1 << k), (i, k, partner[2] ^ 1 << j)):
                    if not holds(implied):
                        closed.add(ordered(implied))
                        pending.append(implied)
    return closed


def _targets(graph: Graph) -> list[Statement]:
    """D-connected statements between variables that are not adjacent. Those that make a triple ambiguous, a
    separating set with the middle put in or taken out, are listed many times, so that they are drawn more often."""
    neighbours = skeleton_of(graph.graph)
    apart = np.triu(~unpack(neighbours, graph.size), 1)
    plain = [(x, y, given) for x, given, y in np.argwhere((graph.answers == DEPENDENT) & apart[:, None]).tolist()]
    aimed = list(_toggled(graph, neighbours))
    return plain + aimed * (1 + 3 * len(plain) // max(1, len(aimed)))


def _toggled(graph: Graph, neighbours: Sequence[int]) -> Iterator[Statement]:
    for a, b, c in unshielded_triples(neighbours):
        for given in np.flatnonzero(graph.answers[a, :, c] == INDEPENDENT).tolist():
            if not given & ~neighbours[a] or not given & ~neighbours[c]:
                yield a, c, given ^ 1 << b


def _as_promised(model: Oracle, graph: Graph) -> bool:
    separated = (model.answers == INDEPENDENT).any(axis=1)
    return not (separated & unpack(graph.graph, graph.size)).any() and not np.array_equal(model.answers, graph.answers)


def _labelled(oracle: Oracle, what: str) -> Oracle:
    oracle.source = f"Generated: {what}"
    return oracle


BUILDERS: dict[str, Builder] = {"semigraphoid": semigraphoid, "linear": linear, "discrete": discrete}
