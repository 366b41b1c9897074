"""The axioms, against the published numbers of semigraphoids and gaussoids."""

from itertools import combinations
from random import Random

import pytest
from pysat.solvers import Solver

from rcpc_logic.model.axioms import consequences, first_broken, instances, sets_of
from rcpc_logic.model.names import Names


def statements(size):
    pairs = combinations(range(size), 2)
    return [(x, y, given) for x, y in pairs for given in range(1 << size) if not given & (1 << x | 1 << y)]


@pytest.mark.parametrize(("axioms", "published"), [("semigraphoid", 22), ("gaussoid", 11)])
def test_so_many_tables_on_three_variables_break_nothing(axioms, published):
    tables = (table for length in range(7) for table in combinations(statements(3), length))
    assert sum(first_broken(sets_of(3, table), axioms) is None for table in tables) == published


def test_the_instances_on_four_variables_leave_the_679_gaussoids():
    atom = {statement: number for number, statement in enumerate(statements(4), 1)}
    clauses = [
        [*(-atom[premise] for premise in one.premises), *(atom[conclusion] for conclusion in one.conclusions)]
        for one in instances(4, "gaussoid")
    ]
    assert len(set(map(frozenset, clauses))) == len(clauses)
    with Solver(bootstrap_with=clauses) as solver:
        assert sum(1 for _ in solver.enum_models()) == 679


@pytest.mark.parametrize("axioms", ["semigraphoid", "gaussoid"])
def test_a_table_is_broken_just_when_some_listed_instance_is(axioms):
    def key(one):
        return one.axiom, frozenset(one.premises), frozenset(one.conclusions)

    rng, every, outcomes = Random(1), list(instances(5, axioms)), set()
    for _ in range(150):
        table = set(rng.sample(statements(5), rng.randrange(2, 9)))
        broken = {key(one) for one in every if table.issuperset(one.premises) and table.isdisjoint(one.conclusions)}
        found = first_broken(sets_of(5, table), axioms)
        assert key(found) in broken if broken else found is None
        outcomes.add(found and found.axiom)
    assert len(outcomes) == (2 if axioms == "semigraphoid" else 5)


def test_consequences_follow_from_earlier_steps_and_leave_nothing_broken():
    rng, steps = Random(0), 0
    for _ in range(40):
        known = set(rng.sample(statements(5), 8))
        for step in consequences(5, sorted(known), lambda statement: False):
            assert known.issuperset(step.premises)
            known.update(step.conclusions)
            steps += 1
        assert first_broken(sets_of(5, known)) is None
    assert steps > 40


def test_a_broken_instance_in_words():
    names = Names(["A", "B", "C"])
    assert first_broken(sets_of(3, [(0, 1, 0), (0, 2, 2)])).broken_words(names) == (
        'by the semigraphoid axiom, "A _||_ B" and "A _||_ C | B" give "A _||_ C", which does not hold'
    )
    assert first_broken(sets_of(3, [(0, 1, 0), (0, 1, 4)]), "gaussoid").broken_words(names) == (
        'by the weak transitivity axiom, "A _||_ B" and "A _||_ B | C" give "A _||_ C" or "B _||_ C", and neither holds'
    )
