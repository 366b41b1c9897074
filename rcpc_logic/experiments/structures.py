"""Independence structures as strings of bits, and every semigraphoid, gaussoid or graph's structure of a size.

A structure has a character for each statement, "0" where it holds. Pairs come in order, and within a pair the
conditioning sets come by size and then in order.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations, permutations
from string import ascii_uppercase
from typing import Any

import numpy as np

from rcpc_logic.experiments.setting import CLASSES
from rcpc_logic.logic.solve.formula import new_sat, solve
from rcpc_logic.model.axioms import instances
from rcpc_logic.model.bits import mask_of, members, others
from rcpc_logic.model.classes import DAGS, GraphClass
from rcpc_logic.model.facts import Statement, ordered
from rcpc_logic.model.graphs import Pair, sort_vertices
from rcpc_logic.oracles.arrays import Ints
from rcpc_logic.oracles.base import Oracle
from rcpc_logic.oracles.facts import Facts
from rcpc_logic.oracles.reach import reach
from rcpc_logic.oracles.table import all_rows

# Where the graphs of each size begin in networkx's atlas. Reading all of it took a third of a census of 4 variables.
_ATLAS_STARTS = (0, 1, 2, 4, 8, 19, 53, 209, 1253)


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


def count_edges(size: int, structure: str) -> int:
    """The pairs that no set separates."""
    sets = 1 << max(0, size - 2)
    return sum("0" not in structure[start : start + sets] for start in range(0, len(structure), sets))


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


def all_structures(size: int, family: str, markov_to: GraphClass | None) -> Iterator[str]:
    """One of each set of relabellings, always in the same order. `family` is "semigraphoid", "gaussoid" or "graph".

    With `markov_to`, only those that are Markov and adjacency-faithful to a graph of that class. The pairs that a
    structure never separates are its skeleton, so the structures are listed one skeleton at a time.
    """
    import networkx

    for graph in map(networkx.graph_atlas, range(*_ATLAS_STARTS[size : size + 2])):
        edges = sorted((min(edge), max(edge)) for edge in graph.edges)
        symmetries = [
            number
            for number, old in enumerate(_relabellings(size)[0])
            if all(graph.has_edge(old[x], old[y]) for x, y in edges)
        ]
        for structure in _with_skeleton(size, edges, family, markov_to):
            if structure == min(relabelled(size, structure, symmetries)):
                yield structure


def _with_skeleton(size: int, edges: list[Pair], family: str, markov_to: GraphClass | None) -> Iterable[str]:
    graphs = markov_to or DAGS
    classes = _separations(size, edges, map(graphs.as_dag, CLASSES[graphs].orientations(size, edges)))
    if family == "graph":
        return classes
    clauses = [*_axioms(size, family == "gaussoid"), *_skeleton_clauses(size, edges)]
    if markov_to:
        clauses += _holds_one_of(classes, len(statements(size)))
    return _models(new_sat(clauses), len(statements(size)))


def _separations(size: int, edges: list[Pair], dags: Iterable[Sequence[int]]) -> list[str]:
    """The distinct structures of these DAGs' first vertices, but for those in which a gap is never separated."""
    rows = all_rows(size)[0]
    source, free = rows.source + [0] * len(edges), rows.free + [(1 << len(rows.questions)) - 1] * len(edges)
    connections = {
        tuple(reach(dag, sort_vertices(dag)[0], source[: len(dag)], free[: len(dag)])[:size]) for dag in dags
    }
    structures = {
        "".join(str(reached[y] >> rows.position[x, given] & 1) for x, y, given in statements(size))
        for reached in connections
    }
    return sorted(structure for structure in structures if count_edges(size, structure) == len(edges))


def _axioms(size: int, gaussoid: bool) -> Iterator[tuple[int, ...]]:
    """As clauses, in which atom i + 1 says that statement i holds."""
    places = statements(size)
    for _, premises, conclusions in instances(size, "gaussoid" if gaussoid else "semigraphoid"):
        yield (*(-places[premise] - 1 for premise in premises), *(places[conclusion] + 1 for conclusion in conclusions))


def _skeleton_clauses(size: int, edges: list[Pair]) -> Iterator[tuple[int, ...]]:
    """No edge is separated, and every other pair is. Atom i + 1 says that statement i holds."""
    for pair in combinations(range(size), 2):
        atoms = tuple(place + 1 for statement, place in statements(size).items() if statement[:2] == pair)
        yield from ((-atom,) for atom in atoms) if pair in edges else [atoms]


def _holds_one_of(structures: Sequence[str], atoms_taken: int) -> Iterator[tuple[int, ...]]:
    """All the independences of one of these hold. Each structure gets an atom that switches it on."""
    switches = range(atoms_taken + 1, atoms_taken + 1 + len(structures))
    yield tuple(switches)
    for switch, structure in zip(switches, structures, strict=True):
        yield from ((-switch, place + 1) for place, bit in enumerate(structure) if bit == "0")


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
