"""Checking a certificate's facts and DAGs against the oracle itself."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rcpc_logic.checker.dags import Dag, Questions
from rcpc_logic.checker.premises import Known, Premises
from rcpc_logic.checker.steps import Invalid, require, step
from rcpc_logic.model.bits import mask_of, others
from rcpc_logic.oracles.arrays import DEPENDENT
from rcpc_logic.oracles.base import Oracle
from rcpc_logic.oracles.table import FactTable
from rcpc_logic.search.skeleton import find_skeleton, quick_skeleton
from rcpc_logic.stats.sample import Sample


def check_against(premises: Premises, dags: Sequence[Dag], oracle: Oracle) -> None:
    with step("input"):
        require(oracle.names.sorted == premises.names.sorted, "its variables are not the certificate's")
        require(oracle.data == premises.data, "its test, alpha or number of rows is not the certificate's")
        require(premises.proviso == (oracle.on_demand and not oracle.faithful), "it needs another proviso")
        require(not (premises.faithful and premises.proviso), "it is too large to assume faithfulness")
        require(premises.moral is None or oracle.on_demand, "it is not a large distribution, as the gaps in bulk need")
    if oracle.on_demand:
        _check_distribution(premises, dags, oracle)
        return
    table = _tests(premises, oracle) if isinstance(oracle, Sample) else oracle.table
    statements = (_statement(premises, fact) for fact in premises.facts)
    # On data a test is listed under one of its ends, and is UNKNOWN, the least answer, under the other.
    _check_answers(
        premises, [max(table.answer((x, y, given)), table.answer((y, x, given))) for x, y, given in statements]
    )
    questions = Questions(table.rows.source, table.rows.free, table.dependent, table.independent)
    for number, dag in enumerate(dags):
        with step(f"DAG {number}, against the input"):
            require(not any(table.independent[y] & table.rows.source[x] for x, y in dag.arrows), "it bridges a gap")
            dag.check_facts(questions, premises.faithful)


def _tests(premises: Premises, oracle: Sample) -> FactTable:
    skeleton = find_skeleton(oracle, premises.known)
    with step("skeleton"):
        require(_pairs(skeleton.adjacent) == premises.skeleton, "it is not the one that the data give")
    return oracle.rejections(skeleton.neighbours)


def _check_answers(premises: Premises, answers: Sequence[int]) -> None:
    for number, (fact, answer) in enumerate(zip(premises.facts, answers, strict=True)):
        if answer != fact.independent:
            raise Invalid(f"fact {number}: the input does not give it")


def _check_distribution(premises: Premises, dags: Sequence[Dag], oracle: Oracle) -> None:
    search = quick_skeleton(oracle)
    moral = _pairs(search.start)
    with step("gaps"):
        require(premises.moral is None or moral <= premises.moral, "a pair left out is dependent given the rest")
    asked = iter(oracle.ask_each([_statement(premises, fact) for fact in premises.facts if fact.given is not None]))
    _check_answers(premises, [fact[:2] not in moral if fact.given is None else next(asked) for fact in premises.facts])
    for number, dag in enumerate(dags):
        with step(f"DAG {number}, against the input"):
            require(all(search.adjacent[arrow] for arrow in dag.arrows), "it bridges a gap")
            if oracle.faithful and oracle.graph is not None:
                require(len(dag.arrows) == sum(map(int.bit_count, oracle.graph)), "it bridges a gap")
            require(_is_markov(dag, oracle), "a variable depends on its predecessors given its parents")


def _is_markov(dag: Dag, oracle: Oracle) -> bool:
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


def _statement(premises: Premises, fact: Known) -> tuple[int, int, int]:
    return fact.x, fact.y, others(premises.size, fact.x, fact.y) if fact.given is None else mask_of(fact.given)


def _pairs(adjacent: object) -> set[tuple[int, int]]:
    return {(x, y) for x, y in np.argwhere(np.asarray(adjacent)).tolist()}
