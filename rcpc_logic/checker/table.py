"""A certificate's whole table of facts, for the assumptions that compare one Markov DAG with another."""

from __future__ import annotations

from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from rcpc_logic.checker.steps import require
from rcpc_logic.model.bits import mask_of
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.knowledge import KnownArrows
from rcpc_logic.oracles.arrays import DEPENDENT, INDEPENDENT, UNKNOWN, Answers
from rcpc_logic.oracles.base import MAX_TABULATED

_NEVER = 10_000  # more edges than any table's DAG has


def read_table(text: object, size: int) -> Answers:
    """Indexed [x, given, y]. The text has a character for each statement, as in a list of models."""
    require(isinstance(text, str) and size <= MAX_TABULATED, "it is not a table of few enough variables")
    assert isinstance(text, str)
    require(
        len(text) * 8 == size * (size - 1) << size and not text.strip("01?"), "it is not one of 0, 1, ? a statement"
    )
    letters = np.frombuffer(text.encode(), np.uint8)
    flat = np.select([letters == ord("0"), letters == ord("1")], [INDEPENDENT, DEPENDENT], UNKNOWN)
    sets = np.array([mask_of(given) for length in range(size) for given in combinations(range(size), length)])
    answers = np.full((size, 1 << size, size), UNKNOWN, np.int8)
    for (x, y), row in zip(combinations(range(size), 2), flat.reshape(-1, max(1, (1 << size) // 4)), strict=True):
        without_ends = sets[sets & (1 << x | 1 << y) == 0]
        answers[x, without_ends, y] = answers[y, without_ends, x] = row
    return answers


def by_orders(answers: Answers, known: KnownArrows, most: int) -> tuple[int, set[tuple[int, int]]]:
    """A lower bound on the edges of a Markov DAG, and the arrows that one with at most `most` edges might have.

    A variable has as parents those that it depends on given all its other predecessors, and those that are required.
    """
    size, sets = len(answers), np.arange(answers.shape[1])
    needs = np.zeros((size, size, len(sets)), bool)  # [variable, parent, predecessors]
    cost = np.zeros((size, len(sets)), int)
    for v in range(size):
        possible = sets >> v & 1 == 0
        for u in range(size):
            earlier = sets >> u & 1 == 1
            needs[v, u] = earlier & (answers[v, sets & ~(1 << u), u] == DEPENDENT) | bool(known.required[v] >> u & 1)
            possible &= ~needs[v, u] | earlier & (not known.forbidden[v] >> u & 1)
        cost[v] = np.where(possible, needs[v].sum(axis=0), _NEVER)
    to_start, to_finish = _cheapest(cost, backwards=False), _cheapest(cost, backwards=True)
    arrows = set()
    for v in range(size):
        total = to_start + cost[v] + to_finish[sets | 1 << v]
        arrows |= {(u, v) for u in range(size) if (total + ~needs[v, u])[sets >> u & 1 == 1].min() <= most}
    return int(to_start[-1]), arrows


def _cheapest(cost: NDArray[np.int_], backwards: bool) -> NDArray[np.int_]:
    """For each set: the least cost of putting it first or, `backwards`, of putting all the rest after it."""
    sets = np.arange(cost.shape[1])
    least = np.full(len(sets), _NEVER)
    least[-1 if backwards else 0] = 0
    for _ in cost:
        checkpoint()
        for v, its_cost in enumerate(cost):
            before = sets[sets >> v & 1 == 0]
            known, wanted = (before | 1 << v, before) if backwards else (before, before | 1 << v)
            least[wanted] = np.minimum(least[wanted], least[known] + its_cost[before])
    return least
