"""The programme over orders, as `frugal` uses it, against every permutation."""

from itertools import permutations

import numpy as np
import pytest

from rcpc_logic.logic.assumptions.orders import SparsestOrders
from rcpc_logic.model.knowledge import KnownArrows
from rcpc_logic.oracles.arrays import DEPENDENT

SIZE = 5


def needed_in(order, answers, known):
    """For each vertex, the set before it and its parents; None if the knowledge rules the order out."""
    families, before = {}, 0
    for v in order:
        dependent = (u for u in range(SIZE) if before >> u & 1 and answers[v, before ^ 1 << u, u] == DEPENDENT)
        parents = sum(1 << u for u in dependent) | known.required[v]
        if parents & (known.forbidden[v] | ~before):
            return None
        families[v], before = (before, parents), before | 1 << v
    return families


@pytest.mark.parametrize("seed", range(6))
def test_the_fewest_edges_and_the_arrows_that_need_more(seed):
    answers = np.random.default_rng(seed).integers(-1, 2, (SIZE, 1 << SIZE, SIZE), np.int8)
    known = KnownArrows([0, seed % 2, 0, 0, 0], [0, 0, 0, seed % 3, 0])
    possible = filter(None, (needed_in(order, answers, known) for order in permutations(range(SIZE))))
    costed = [(sum(parents.bit_count() for _, parents in families.values()), families) for families in possible]
    orders, fewest = SparsestOrders(answers, known), min(edges for edges, _ in costed)
    assert orders.fewest == sum(map(int.bit_count, orders.cheapest()[0])) == fewest
    for most in fewest, fewest + 1:
        barred = [(1 << SIZE) - 1] * SIZE
        for edges, families in costed:
            for v, (before, parents) in families.items() if edges <= most else ():
                barred[v] &= ~(before if edges < most else parents)
        assert orders.too_costly(most) == barred
