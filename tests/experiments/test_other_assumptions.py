"""Strategies, hunts and the census under the weaker assumptions, and with hidden causes."""

import networkx as nx
import pytest
from hypothesis import given, settings

import rcpc_logic as rl
import twin
from rcpc_logic import testing
from rcpc_logic.experiments import structures

FAMILIES = ["linear", "discrete", "semigraphoid"]


def holding(oracle):
    return {statement for statement, holds in twin.facts_of(oracle).items() if holds}


def separations(oracle):
    """Those of the model's whole DAG, among the oracle's variables."""
    return {(x, y, z) for x, y, z in twin.statements(oracle.variables) if nx.is_d_separator(oracle.dag, x, y, set(z))}


def pairs(statements):
    return {statement[:2] for statement in statements}


@pytest.mark.parametrize("family", FAMILIES)
def test_edges_cancel_in_some_draws_when_asked(family):
    seen = set()

    @settings(max_examples=25)
    @given(testing.unfaithful_oracles(family=family, max_variables=4, cancel_edges=True))
    def check(oracle):
        assert holding(oracle) > separations(oracle)
        seen.add(pairs(holding(oracle)) == pairs(separations(oracle)))

    check()
    assert seen == {True, False}


@pytest.mark.parametrize("family", FAMILIES)
def test_models_with_hidden_causes_are_as_promised(family):
    options = {"family": family, "min_variables": 3, "max_variables": 4, "hidden_causes": True}

    @settings(max_examples=15)
    @given(testing.faithful_oracles(**options), testing.unfaithful_oracles(**options))
    def check(faithful, unfaithful):
        for oracle in (faithful, unfaithful):
            assert set(oracle.dag) - set(oracle.variables) == set(oracle.hidden) != set()
            assert pairs(holding(oracle)) == pairs(separations(oracle))
        assert holding(faithful) == separations(faithful)
        assert holding(unfaithful) > separations(unfaithful)

    check()


@pytest.mark.parametrize(
    ("size", "family", "markov_to", "count"),
    [(3, "graph", "mag", 11), (4, "graph", "mag", 248), (4, "gaussoid", None, 679), (4, "semigraphoid", None, 26_424)],
)
def test_a_roll_has_the_known_number_of_structures(size, family, markov_to, count):
    listed = structures.all_structures(size, family, markov_to)
    assert sum(len(structures.relabelled(size, structure)) for structure in listed) == count


def test_pc_is_sound_and_complete_under_its_own_assumption(rcpc):
    result = rcpc("census", "--variables", 4, "--family", "semigraphoid", "--assume", "faithful", "--json").json
    assert (result["faithful"], result["unfaithful"], result["inconsistent"]) == (185, 0, 0)
    assert {(row["unsound"], row["incomplete"]) for row in result["algorithms"].values()} == {(0, 0)}
    for option in (["--assume", "faithful"], ["--only-faithful"]):
        assert rcpc("hunt", "--algorithm", "pc", "--examples", 50, "--seed", 1, *option).code == 0
