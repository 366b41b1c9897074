import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rcpc_logic as rl
import twin
from places import case
from rcpc_logic.algorithms import parent_sets
from rcpc_logic.testing import census_oracles, unfaithful_oracles


def forced_arrows(oracle, **knowledge):
    return frozenset.intersection(*twin.Twin.of(oracle, **knowledge).dags())


def test_on_four_variables_it_adds_only_forced_arrows_to_rcpc():
    for oracle in census_oracles(4, "semigraphoid", labelled=False):
        assert set(rl.rcpc(oracle).directed) <= set(rl.rcpc_plus(oracle).directed) <= forced_arrows(oracle)


@settings(max_examples=50)
@given(unfaithful_oracles(min_variables=4, max_variables=6), st.integers(0, 1000))
def test_it_is_sound_with_knowledge(oracle, seed):
    arrows = random.Random(seed).sample(sorted(oracle.dag.edges), 2)
    knowledge = rl.Knowledge(required=arrows[: seed % 2], forbidden=[arrows[1][::-1]])
    assert rl.verify(oracle, "rcpc-plus", knowledge=knowledge).status == "sound"


def test_each_arrow_names_its_rule_and_the_supposition_that_failed():
    pattern = rl.rcpc_plus(case("twin-colliders"))
    assert pattern.rules == dict.fromkeys([("A", "C"), ("A", "D"), ("B", "C"), ("B", "D")], "parent-sets")
    assert pattern.suppositions.keys() == pattern.rules.keys()
    assert pattern.suppositions["A", "C"].startswith("supposing C -> A leaves ")
    assert pattern.colliders == (("A", "C", "B"), ("A", "D", "B"))


@pytest.mark.parametrize(("name", "missed"), [("alarm-cancelled", 6), ("planted-100", 4)])
def test_it_finds_what_rcpc_misses_on_large_models(name, missed):
    reports = [rl.verify(case(name), algorithm) for algorithm in ("rcpc", "rcpc-plus")]
    assert [(report.status, len(report.missed_arrows)) for report in reports] == [("sound", missed), ("sound", 0)]


@pytest.mark.parametrize("name", ["three-causes", "rcpc-plus-gaussoid"])
def test_its_smallest_counterexamples(name):
    assert set(rl.rcpc_plus(case(name)).directed) < forced_arrows(case(name))


def test_a_contradiction_both_ways_orients_nothing():
    oracle = rl.Facts(
        list("ABCD"), ["A _||_ C | B", "A _||_ C | D", "B _||_ D | A", "B _||_ D | C"], unlisted="dependent"
    )
    assert not twin.Twin.of(oracle).dags()
    assert rl.rcpc(oracle).ambiguous
    assert rl.rcpc_plus(oracle) == rl.rcpc(oracle)


def test_passing_over_a_vertex_draws_no_false_arrow(monkeypatch):
    oracles = list(census_oracles(4, "semigraphoid", labelled=False))
    least, most = (sum(len(algorithm(oracle).directed) for oracle in oracles) for algorithm in (rl.rcpc, rl.rcpc_plus))
    monkeypatch.setattr(parent_sets, "MOST_SETS", 2)
    found = [set(rl.rcpc_plus(oracle).directed) for oracle in oracles]
    assert all(arrows <= forced_arrows(oracle) for arrows, oracle in zip(found, oracles, strict=True))
    assert least < sum(map(len, found)) < most
