"""Patterns and claims."""

import pytest

import rcpc_logic as rl
from rcpc_logic.model.kinds import KINDS


def test_a_pattern_sorts_what_it_is_given():
    oracle = rl.Graph(list("ABC"), ["A -> B", "C -> B"])
    pattern = rl.Pattern(list("ABC"), directed=[["C", "B"], ["A", "B"]], colliders=[("C", "B", "A")])
    assert pattern == rl.exact(oracle)
    assert rl.verify(oracle, pattern).missed == ()


def test_faults_are_alike_in_a_pattern_and_its_report():
    pattern = rl.Pattern(tuple("ABC"), directed=["AB", "BC"], bidirected=["AC"])
    assert pattern.faults == rl.verify(rl.Graph(list("ABC")), pattern).faults == ("bidirected edge A <-> C",)


@pytest.mark.parametrize(
    ("group", "pair", "faulty"), [("bidirected", "AC", True), ("partial", "CA", True), ("partial", "AC", False)]
)
def test_an_arrowhead_at_an_ancestor_is_a_fault_of_a_pag(group, pair, faulty):
    pattern = rl.Pattern(tuple("ABC"), directed=["AB", "BC"], hidden_causes=True, **{group: [pair]})
    assert bool(pattern.faults) == faulty


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
def test_each_kind_of_claim_reads_as_it_is_written(kind):
    claim = rl.Claim(
        kind.name, ("Ro", "a *", "x ~> y")[: len(kind.signs) + 1 - kind.sets], sets=(("B", "C|"),) * kind.sets
    )
    assert rl.Claim.parse(str(claim)) == claim


def test_the_signs_of_marks_do_not_eat_into_names():
    assert rl.Claim.parse("Ro->B") == rl.Claim("arrow", ("Ro", "B"))
    assert rl.Claim.parse("R o-> B") == rl.Claim("arrowhead", ("R", "B"))
