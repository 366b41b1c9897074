"""Each kind of oracle beside an independent way to get its answers."""

import math
import random
from fractions import Fraction
from itertools import product

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings

import rcpc_logic as rl
import twin
from rcpc_logic.formats.case import parse_case
from rcpc_logic.oracles.arrays import INDEPENDENT
from rcpc_logic.oracles.base import every_statement
from rcpc_logic.testing import faithful_oracles, partial_facts, unfaithful_oracles
from worlds import Own, random_dag


@pytest.mark.parametrize("size", [6, 40, 90])
def test_d_separation_agrees_with_networkx(size):
    rng, names = random.Random(size), [f"V{number}" for number in range(size)]
    oracle = rl.Graph(names, random_dag(rng, names, 3 / size))
    answers = set()
    for _ in range(300):
        x, y, *given_ = rng.sample(names, rng.randint(2, min(size, 15)))
        answers.add(expected := nx.is_d_separator(oracle.dag, x, y, set(given_)))
        assert oracle.independent(x, y, given_) == expected
    assert answers == {True, False}


def determinant(matrix):
    return (
        sum(
            (-1) ** at * cell * determinant([row[:at] + row[at + 1 :] for row in matrix[1:]])
            for at, cell in enumerate(matrix[0])
        )
        if matrix
        else 1
    )


@settings(max_examples=25)
@given(unfaithful_oracles(family="linear", max_variables=6))
def test_linear_answers_are_vanishing_minors(oracle):
    weights = np.array([[row.get(parent, 0) for parent in range(oracle.size)] for row in oracle.weights], object)
    effects = sum(np.linalg.matrix_power(weights, power) for power in range(oracle.size))
    covariance, index = effects.dot(effects.T), oracle.names.index
    for (x, y, rest), holds in twin.facts_of(oracle).items():
        assert holds == (determinant([[covariance[index[a], index[b]] for b in (y, *rest)] for a in (x, *rest)]) == 0)


def test_a_multiple_of_the_prime_is_not_taken_for_zero():
    prime = 2**31 - 1
    for weight in (prime, Fraction(1, prime), "1e-300"):
        assert rl.Linear(list("ABC"), {"A -> B": weight}).independent("A", "B") is False


def test_decimals_are_exact():
    oracle = rl.Linear(list("ABCD"), {"A -> B": 0.1, "B -> C": 3, "A -> C": "-0.3"}, {"A": "1/2"})
    assert oracle.independent("A", "C")


@settings(max_examples=25)
@given(unfaithful_oracles(family="discrete", max_variables=4))
def test_discrete_answers_are_factorisations(oracle):
    def chance(state, child):
        row = 0
        for parent in oracle.parents[child]:
            row = row * oracle.states[parent] + state[parent]
        return oracle.rows[child][row][state[child]]

    joint = {
        state: math.prod(chance(state, v) for v in range(oracle.size)) for state in product(*map(range, oracle.states))
    }

    def margin(*names):
        kept, sums = oracle.names.numbers(names), {}
        for state, p in joint.items():
            key = tuple(state[v] for v in kept)
            sums[key] = sums.get(key, 0) + p
        return {state: sums[tuple(state[v] for v in kept)] for state in joint}

    for (x, y, rest), holds in twin.facts_of(oracle).items():
        both, neither, with_x, with_y = margin(x, y, *rest), margin(*rest), margin(x, *rest), margin(y, *rest)
        assert holds == all(both[s] * neither[s] == with_x[s] * with_y[s] for s in joint)


CANCELLING = {"A -> B": "1/3", "B -> C": 6, "A -> C": -2, "C -> D": 0.5, "E -> D": "7/5"}


@pytest.mark.parametrize(
    "build",
    [
        lambda: rl.Linear(list("ABCDE"), CANCELLING, {"A": "2/7", "C": 0.1}),
        lambda: rl.Linear(list("ABCDE"), CANCELLING | {"E -> A": "1e-300"}, hidden=["B"]),
        lambda: rl.Linear(list("ABCDEFGHIJ"), CANCELLING),
        lambda: rl.Graph(list("ABCD"), ["A -> B", "B -> C", "C -> D"], ["C _||_ A"], hidden=["B"]),
    ],
)
def test_a_whole_table_has_the_answers_to_single_questions(build):
    table, asked = build().answers, build()
    for x, y, sets, masks in every_statement(asked.size):
        assert table[x, masks, y].tolist() == table[y, masks, x].tolist() == asked.ask(x, y, sets).tolist()
    assert table[0, 0, asked.names.number("C")] == INDEPENDENT


@settings(max_examples=60)
@given(unfaithful_oracles(max_variables=5) | faithful_oracles(max_variables=5) | partial_facts(max_variables=5))
def test_case_files_round_trip(oracle):
    assert twin.facts_of(parse_case(rl.case_text(oracle))) == twin.facts_of(oracle)


def test_notation():
    names = ["IL-6", "blood pressure", 'a"b, c', "温度", "x|y"]
    facts = ['IL-6 ⊥ blood pressure | "a\\"b, c"', '温度 ⫫ "x|y"', "IL-6 ⟂ 温度 |"]
    oracle = rl.Facts(names, facts, unlisted="dependent")
    holding = {statement for statement, holds in twin.facts_of(oracle).items() if holds}
    assert holding == {("IL-6", "blood pressure", ('a"b, c',)), ("x|y", "温度", ()), ("IL-6", "温度", ())}
    assert twin.facts_of(parse_case(rl.case_text(oracle))) == twin.facts_of(oracle)


def test_a_group_stands_for_the_pairs_that_it_implies():
    oracle = rl.Facts(list("ABCD"), ["A, B _||_ C | D"], unlisted="unknown")
    assert set(twin.facts_of(oracle)) == {
        ("A", "C", ("D",)),
        ("A", "C", ("B", "D")),
        ("B", "C", ("D",)),
        ("B", "C", ("A", "D")),
    }


@settings(max_examples=20)
@given(partial_facts(max_variables=4) | unfaithful_oracles(max_variables=4))
def test_an_object_of_the_users_own_is_an_oracle(oracle):
    assert rl.exact(Own(oracle)) == rl.exact(oracle)


def test_an_own_oracle_must_answer_true_false_or_none():
    with pytest.raises(rl.InputError, match=r"returned 0\.3"):
        rl.pc(Own(rl.Graph(list("AB")), independent=lambda x, y, given: 0.3))
