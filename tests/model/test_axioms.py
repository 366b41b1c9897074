"""The axioms, against the published numbers of semigraphoids and gaussoids."""

from itertools import combinations
from random import Random

import pytest
from pysat.solvers import Solver

from rcpc_logic.model.axioms import consequences, first_broken, instances
from rcpc_logic.model.names import Names


def statements(size):
    pairs = combinations(range(size), 2)
    return [(x, y, given) for x, y in pairs for given in range(1 << size) if not given & (1 << x | 1 << y)]


@pytest.mark.parametrize(("axioms", "published"), [("semigraphoid", 22), ("gaussoid", 11)])
def test_so_many_tables_on_three_variables_break_nothing(axioms, published):
    tables = (table for length in range(7) for table in combinations(statements(3), length))
    assert sum(first_broken(3, table, axioms) is None for table in tables) == published


def test_the_instances_on_four_variables_leave_the_679_gaussoids():
    atom = {statement: number for number, statement in enumerate(statements(4), 1)}
    clauses = [
        [*(-atom[premise] for premise in one.premises), *(atom[conclusion] for conclusion in one.conclusions)]
        for one in instances(4, "gaussoid")
    ]
    assert len(set(map(frozenset, clauses))) == len(clauses)
    with Solver(bootstrap_with=clauses) as solver:
        assert sum(1 for _ in solver.enum_models()) == 679


def test_consequences_follow_from_earlier_steps_and_leave_nothing_broken():
    rng, steps = Random(0), 0
    for _ in range(40):
        known = set(rng.sample(statements(5), 8))
        for step in consequences(5, sorted(known), lambda statement: False):
            assert known.issuperset(step.premises)
            known.update(step.conclusions)
            steps += 1
        assert first_broken(5, known) is None
    assert steps > 40


def test_a_broken_instance_in_words():
    names = Names(["A", "B", "C"])
    assert first_broken(3, [(0, 1, 0), (0, 2, 2)]).broken_words(names) == (
        'by the semigraphoid axiom, "A _||_ B" and "A _||_ C | B" give "A _||_ C", which does not hold'
    )
    assert first_broken(3, [(0, 1, 0), (0, 1, 4)], "gaussoid").broken_words(names) == (
        'by the weak transitivity axiom, "A _||_ B" and "A _||_ B | C" give "A _||_ C" or "B _||_ C", and neither holds'
    )
