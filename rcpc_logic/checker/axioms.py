"""The axioms of independence: the lemmas that state them, and that a graph and the facts can obey them together.

A table here is indexed [x, given, y], and says which statements are independences.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import permutations
from typing import Any

import numpy as np

from rcpc_logic.checker.assumptions import check_independences
from rcpc_logic.checker.graphs import Graph, Questions
from rcpc_logic.checker.lemmas import Lemma, LemmaCheck, cut
from rcpc_logic.checker.premises import Known, Premises
from rcpc_logic.checker.steps import item, items, require, step
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.oracles.arrays import Bools, Ints, unpack
from rcpc_logic.oracles.table import FactTable, all_rows


def fact(premises: Premises, lemma: Lemma) -> None:
    x, y, given, independent = lemma.fact(independent=max(lemma.clause) > 0)
    conditions = sorted(set(range(premises.size)) - {x, y} if given is None else given)
    atom = premises.atom["independent", min(x, y), max(x, y), *conditions]
    lemma.has([atom if independent else -atom])


def _instances(premises: Premises, lemma: Lemma) -> Iterator[tuple[int, int, int, frozenset[int]]]:
    """Each i, j, k and L of which the lemma might be an instance: its statements all lie within those."""
    about = [premises.meanings[abs(literal) - 1] for literal in lemma.clause]
    require(all(meaning[0] == "independent" for meaning in about), "it is not about independences")
    common = frozenset.intersection(*(frozenset(meaning[3:]) for meaning in about))
    rest = {vertex for meaning in about for vertex in meaning[1:]} - common
    require(len(rest) == 3, "it is no instance of that axiom")
    return ((i, j, k, common) for i, j, k in permutations(rest))


def _axiom(*clauses: tuple[str, str]) -> LemmaCheck:
    """Each clause is the premises and the conclusions. "ijk" is i _||_ j | L, k."""

    def check(premises: Premises, lemma: Lemma) -> None:
        for i, j, k, common in _instances(premises, lemma):
            vertex = {"i": i, "j": j, "k": k}
            for sides in clauses:
                literals = {
                    sign * premises.atom.get(("independent", *sorted((x, y)), *sorted(common.union(more))), 0)
                    for sign, side in zip((-1, 1), sides, strict=True)
                    for x, y, *more in ([vertex[letter] for letter in text] for text in side.split())
                }
                if literals <= lemma.literals:
                    return
        require(False, "it is no instance of that axiom")

    return check


_SEMIGRAPHOID = {"fact": fact, "markov": cut, "semigraphoid": _axiom(("ij ikj", "ik"), ("ij ikj", "ijk"))}
LEMMAS: dict[str, dict[str, LemmaCheck]] = {
    "none": {},
    "semigraphoid": _SEMIGRAPHOID,
    "gaussoid": {
        **_SEMIGRAPHOID,
        "intersection": _axiom(("ijk ikj", "ij")),
        "composition": _axiom(("ij ik", "ijk")),
        "weak transitivity": _axiom(("ij ijk", "ik jk")),
    },
}


def table_of(facts: Iterable[Known], size: int) -> Bools:
    table = np.zeros((size, 1 << size, size), bool)
    for x, y, given in (fact.statement(size) for fact in facts):
        table[x, given, y] = table[y, given, x] = True
    return table


def check_graphs(premises: Premises, graphs: Sequence[Graph], certificate: Mapping[str, Any]) -> None:
    independent = table_of((fact for fact in premises.facts if fact.independent), premises.size)
    dependent = table_of((fact for fact in premises.facts if not fact.independent), premises.size)
    for number, graph in enumerate(graphs):
        with step(f"DAG {number}"):
            if premises.axioms == "gaussoid":
                statements = map(premises.vertices, items(item(certificate["gaussoids"], number)))
                graph.gaussoid = [Known(x, y, frozenset(given), True) for x, y, *given in statements]
            obeys_axioms(premises, graph, independent, dependent)


def obeys_axioms(premises: Premises, graph: Graph, independent: Bools, dependent: Bools) -> None:
    holds = _closure(premises, graph, independent | table_of(graph.gaussoid, premises.size))
    require(not (holds & dependent).any(), "with it, the axioms derive an independence that is listed as a dependence")
    check_independences(premises, graph, Questions.from_table(FactTable.full(holds.astype(np.int8))))


def _closure(premises: Premises, graph: Graph, independent: Bools) -> Bools:
    """All that the axioms derive from these and the graph's separations. For a gaussoid, they must already include a
    conclusion of each instance of weak transitivity."""
    size, gaussoid = premises.size, premises.axioms == "gaussoid"
    holds = independent | _separations(graph, size)
    while True:
        before = holds.copy()
        for j, k, sets in _pairs_and_sets(size):
            ij, ik_given_j = holds[:, sets, j], holds[:, sets | 1 << j, k]
            all_four = ij & ik_given_j
            if gaussoid:
                all_four |= ij & holds[:, sets, k] | holds[:, sets | 1 << k, j] & ik_given_j
            for end, other in (j, k), (k, j):
                holds[:, sets, end] |= all_four
                holds[:, sets | 1 << other, end] |= all_four
        holds |= holds.transpose(2, 1, 0)
        if (holds == before).all():
            break
    for j, k, sets in _pairs_and_sets(size) if gaussoid else ():
        neither = ~holds[:, sets, k] & ~holds[j, sets, k]
        require(not (holds[:, sets, j] & holds[:, sets | 1 << k, j] & neither).any(), "it breaks weak transitivity")
    return holds


def _pairs_and_sets(size: int) -> Iterator[tuple[int, int, Ints]]:
    sets = np.arange(1 << size)
    for j, k in permutations(range(size), 2):
        checkpoint()
        yield j, k, sets[sets & (1 << j | 1 << k) == 0]


def _separations(graph: Graph, size: int) -> Bools:
    rows, outside = all_rows(size)  # outside[v, given] says that v is not in the set
    separated = np.zeros((size, 1 << size, size), bool)
    separated[outside] = ~unpack(graph.reached(Questions(rows.source, rows.free, (), ())), len(rows.questions)).T
    return separated & outside.T
