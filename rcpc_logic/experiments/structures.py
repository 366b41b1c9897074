"""Independence structures as strings of bits, and every consistent semigraphoid or gaussoid of a size.

A structure has a character for each statement, "0" where it holds. Pairs come in order, and within a pair the
conditioning sets come by size and then in order.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations, permutations
from string import ascii_uppercase
from typing import Any

import numpy as np

from rcpc_logic.logic.solve.formula import new_sat, solve
from rcpc_logic.model.bits import mask_of, members, others, subsets
from rcpc_logic.model.facts import Statement, ordered
from rcpc_logic.model.graphs import Pair
from rcpc_logic.oracles.arrays import INDEPENDENT, Ints
from rcpc_logic.oracles.base import Oracle
from rcpc_logic.oracles.facts import Facts
from rcpc_logic.oracles.graph import Graph


@cache
def statements(size: int) -> dict[Statement, int]:
    """Each statement's place in a structure."""
    listed = (
        (x, y, mask_of(given))
        for x, y in combinations(range(size), 2)
        for length in range(size - 1)
        for given in combinations(members(others(size, x, y)), length)
    )
    return {statement: place for place, statement in enumerate(listed)}


def oracle_of(size: int, structure: str) -> Oracle:
    names = ascii_uppercase[:size]
    holding = (statement for statement, bit in zip(statements(size), structure, strict=True) if bit == "0")
    listed = [(names[x], names[y], [names[v] for v in members(given)]) for x, y, given in holding]
    return Facts(list(names), listed, unlisted="dependent")


def structure_of(oracle: Oracle) -> str:
    answers = oracle.answers
    return "".join("0" if answers.item(x, given, y) == INDEPENDENT else "1" for x, y, given in statements(oracle.size))


@cache
def _relabellings(size: int) -> tuple[list[tuple[int, ...]], Ints]:
    """Each permutation, and where the relabelled structure takes each character from."""
    places, orders = statements(size), list(permutations(range(size)))
    sources = [
        [places[ordered((old[x], old[y], mask_of(old[v] for v in members(given))))] for x, y, given in places]
        for old in orders
    ]
    return orders, np.array(sources, np.intp).reshape(len(orders), len(places))


def relabelled(size: int, structure: str, among: Sequence[int] | None = None) -> dict[str, tuple[int, ...]]:
    """Each distinct relabelling, with the old vertex that each new one was. `among` picks permutations by number."""
    orders, sources = _relabellings(size)
    chosen = range(len(orders)) if among is None else among
    rows = np.frombuffer(structure.encode(), np.uint8)[sources[list(chosen)]]
    return {row.tobytes().decode(): orders[number] for number, row in zip(chosen, rows, strict=True)}


def consistent_structures(size: int, gaussoid: bool) -> Iterator[str]:
    """One of each set of relabellings, always in the same order.

    All DAGs consistent with a complete oracle share a skeleton, so the skeletons part the oracles among them.
    """
    import networkx

    axioms = list(_axioms(size, gaussoid))
    for graph in networkx.graph_atlas_g():
        if len(graph) == size:
            edges = {(min(edge), max(edge)) for edge in graph.edges}
            symmetries = [
                number
                for number, old in enumerate(_relabellings(size)[0])
                if all(graph.has_edge(old[x], old[y]) for x, y in edges)
            ]
            sat = new_sat([*axioms, *_consistent_with(size, edges)])
            for structure in _models(sat, len(statements(size))):
                if structure == min(relabelled(size, structure, symmetries)):
                    yield structure


def _axioms(size: int, gaussoid: bool) -> Iterator[tuple[int, ...]]:
    """The semigraphoid axiom; for gaussoids also intersection, composition and weak transitivity."""
    places = statements(size)
    for i, j, k in permutations(range(size), 3):
        for rest in subsets(others(size, i, j) ^ 1 << k):
            ij, ij_k, ik, ik_j, jk = (
                places[ordered(statement)] + 1
                for statement in (
                    (i, j, rest),
                    (i, j, rest | 1 << k),
                    (i, k, rest),
                    (i, k, rest | 1 << j),
                    (j, k, rest),
                )
            )
            yield from ((-ij, -ik_j, ik), (-ij, -ik_j, ij_k))
            if gaussoid:
                yield from ((-ij_k, -ik_j, ij), (-ij, -ik, ij_k), (-ij, -ij_k, ik, jk))


def _consistent_with(size: int, edges: set[Pair]) -> Iterator[Sequence[int]]:
    """No edge is separated, and all the d-separations of some orientation hold."""
    places, names = statements(size), ascii_uppercase[:size]
    yield from ((-place - 1,) for statement, place in places.items() if statement[:2] in edges)
    dags = {
        frozenset((names[x], names[y]) if order[x] < order[y] else (names[y], names[x]) for x, y in edges)
        for order in permutations(range(size))
    }
    classes = sorted({structure_of(Graph(list(names), arrows)) for arrows in dags})
    yield range(len(places) + 1, len(places) + 1 + len(classes))
    for switch, separations in enumerate(classes, len(places) + 1):
        yield from ((-switch, place + 1) for place, bit in enumerate(separations) if bit == "0")


def _models(sat: Any, length: int) -> Iterator[str]:
    """Every assignment to the first atoms, in increasing order as strings. No clause is added, so memory is flat."""
    stack: list[list[int]] = [[]]
    while stack:
        assumed = stack.pop()
        if not solve(sat, assumed):
            continue
        model = sat.get_model()
        for atom in range(len(assumed) + 1, length + 1):
            if model[atom - 1] > 0:
                stack.append([*assumed, -atom])
            elif solve(sat, [*assumed, atom]):
                model = sat.get_model()
                stack.append([*assumed, -atom])
            assumed = [*assumed, model[atom - 1]]
        yield "".join("0" if literal > 0 else "1" for literal in assumed)
