"""Checking a certificate's facts and graphs against the oracle itself.

The answers are the oracle's, so its code is shared with the solver. So are two searches of `search/`: for the
skeleton of data, and for sets that separate the edges of a large distribution.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from rcpc_logic.checker.assumptions import check_independences
from rcpc_logic.checker.axioms import obeys_axioms
from rcpc_logic.checker.graphs import Graph, Questions
from rcpc_logic.checker.premises import GAPS_FROM_INDEPENDENCES, Premises
from rcpc_logic.checker.steps import Invalid, require, step
from rcpc_logic.model.bits import mask_of, subsets
from rcpc_logic.model.graphs import arrows_of, from_arrows, skeleton_of
from rcpc_logic.oracles.arrays import DEPENDENT, INDEPENDENT, UNKNOWN, Bools, unpack
from rcpc_logic.oracles.base import Oracle
from rcpc_logic.oracles.table import FactTable, Rows
from rcpc_logic.search.edges import try_edges
from rcpc_logic.search.skeleton import find_skeleton
from rcpc_logic.stats.sample import Sample


def check_against(premises: Premises, graphs: Sequence[Graph], source: Graph | None, oracle: Oracle) -> None:
    """`source` is the graph that the certificate says the facts come from, if it says so."""
    with step("input"):
        require(oracle.names.sorted == premises.names.sorted, "its variables are not the certificate's")
        require(premises.hidden_causes or not oracle.hidden, "it has hidden variables, and the certificate allows none")
        require(isinstance(oracle, Sample) == (premises.evidence == "tests"), "only one of the two is about data")
    if premises.table is not None:
        with step("table"):
            require(np.array_equal(premises.table, oracle.answers), "it is not the input's")
    elif source is not None:
        with step("graph"):
            require(oracle.faithful and _mag_is_markov(source, oracle), "its separations are not the input's")
            require(source.edges == set(arrows_of(skeleton_of(oracle.mag or ()))), "its edges are not the input's")
    elif isinstance(oracle, Sample):
        _check_listed(premises, graphs, _rejections(premises, oracle))
    elif oracle.on_demand and (oracle.compositional or not premises.hidden_causes) and _only_gaps(premises):
        _check_distribution(premises, graphs, oracle)
    else:
        with step("input"):
            require(premises.evidence == "facts", "it is not a large distribution, as the gaps in bulk need")
        _check_listed(premises, graphs, oracle.table)
    for number, graph in enumerate(graphs) if premises.axioms != "none" else ():
        with step(f"DAG {number}, against the input"):
            obeys_axioms(premises, graph, oracle.answers == INDEPENDENT, oracle.answers == DEPENDENT)


def _only_gaps(premises: Premises) -> bool:
    return len(premises.used) == 1 and premises.used[0] in GAPS_FROM_INDEPENDENCES


def _check_listed(premises: Premises, graphs: Sequence[Graph], table: FactTable) -> None:
    statements = (fact.statement(premises.size) for fact in premises.facts)
    # On data a test is listed under one of its ends, and is UNKNOWN, the least answer, under the other.
    _check_answers(premises, [max(table.answer((x, y, s)), table.answer((y, x, s))) for x, y, s in statements])
    questions = Questions.from_table(table)
    for number, graph in enumerate(graphs):
        with step(f"DAG {number}, against the input"):
            require(graph.is_markov(questions), "it d-separates two variables that are dependent")
            check_independences(premises, graph, questions)


def _rejections(premises: Premises, oracle: Sample) -> FactTable:
    """Each variable against each that is not its neighbour, given each set of its neighbours."""
    with step("input"):
        recorded = {key: (oracle.data or {}).get(key) for key in ("test", "rows", *(premises.data or ()))}
        require(recorded == premises.data, "its test, alpha or number of rows is not the certificate's")
    with step("skeleton"):
        found = _pairs(find_skeleton(oracle, premises.known).adjacent)
        require(found == premises.skeleton, "it is not the one that the data give")
    threshold, questions, rows = float(premises.threshold or 0), [], []
    for x, neighbours in enumerate(from_arrows(oracle.size, found)):
        sets = list(subsets(neighbours))
        questions += [(x, given) for given in sets]
        rows.append(oracle.dependence_table(x, sets, threshold) & ~unpack([neighbours | 1 << x], oracle.size))
    return FactTable(Rows(oracle.size, questions), np.where(np.concatenate(rows), np.int8(DEPENDENT), np.int8(UNKNOWN)))


def _check_answers(premises: Premises, answers: Sequence[int]) -> None:
    for number, (fact, answer) in enumerate(zip(premises.facts, answers, strict=True)):
        if answer != fact.independent:
            raise Invalid(f"fact {number}: the input does not give it")


def _check_distribution(premises: Premises, graphs: Sequence[Graph], oracle: Oracle) -> None:
    moral = _pairs(oracle.moral_graph())
    with step("input"):
        require("faithful" not in premises.used or oracle.faithful, "it is too large to assume faithfulness")
    with step("gaps"):
        require(premises.moral is None or moral <= premises.moral, "a pair left out is dependent given the rest")
    asked = iter(oracle.ask_each([fact.statement(premises.size) for fact in premises.facts if fact.given is not None]))
    _check_answers(premises, [fact[:2] not in moral if fact.given is None else next(asked) for fact in premises.facts])
    for number, graph in enumerate(graphs):
        with step(f"DAG {number}, against the input"):
            is_markov = _mag_is_markov if graph.bidirected else _dag_is_markov
            require(is_markov(graph, oracle), "it d-separates two variables that are dependent")
            require(graph.edges <= moral and graph.edges == graphs[0].edges, "it bridges a gap")
            if number == 0:
                _check_edges(premises, graph, oracle)


def _check_edges(premises: Premises, graph: Graph, oracle: Oracle) -> None:
    """The search needs a Markov graph: the model's own, or else this one."""
    markov = oracle.mag or tuple(from_arrows(oracle.size, graph.arrows | graph.bidirected))
    joined = set(arrows_of(markov))
    separators, untried = try_edges(oracle, markov)
    require(all(edge in joined or edge[::-1] in joined for edge in graph.edges), "it bridges a gap")
    require(graph.edges.isdisjoint(separators), "it bridges a gap")
    require(premises.proviso or graph.edges.isdisjoint(untried), "not every set can be tried, so it needs the proviso")


def _dag_is_markov(dag: Graph, oracle: Oracle) -> bool:
    """For a distribution, it is enough that each variable is independent of its predecessors given its parents."""
    families = [(vertex, mask_of(dag.parents[vertex])) for vertex in dag.order]
    placed = 0
    for (vertex, given), dependents in zip(families, oracle.dependents(families), strict=True):
        if dependents & placed:
            return False
        chain = []
        for other in () if oracle.compositional else set(dag.order[: placed.bit_count()]) - dag.parents[vertex]:
            chain.append((vertex, other, given))
            given |= 1 << other
        if chain and (oracle.ask_each(chain) == DEPENDENT).any():
            return False
        placed |= 1 << vertex
    return True


def _mag_is_markov(mag: Graph, oracle: Oracle) -> bool:
    """For Gaussians and graphs, it is enough that each pair that is not adjacent is independent given its ancestors."""
    above = list(map(mask_of, mag.ancestors))
    gaps = (pair for pair in combinations(range(oracle.size), 2) if pair not in mag.edges)
    statements = [(x, y, (above[x] | above[y]) ^ 1 << x ^ 1 << y) for x, y in gaps]
    return not (oracle.ask_each(statements) == DEPENDENT).any()


def _pairs(adjacent: Bools) -> set[tuple[int, int]]:
    return {(x, y) for x, y in np.argwhere(adjacent).tolist()}
