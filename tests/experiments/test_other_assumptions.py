"""Strategies, hunts and the census under the weaker assumptions, and with hidden causes."""

import re
import shlex
import tomllib

import networkx as nx
import pytest
from hypothesis import given, settings

import rcpc_logic as rl
import twin
from places import case
from rcpc_logic import testing
from rcpc_logic.experiments import structures
from rcpc_logic.experiments.setting import Setting
from rcpc_logic.model.classes import MAGS
from twin_mags import MagTwin, marks

FAMILIES = ["linear", "discrete", "semigraphoid"]
WEAKER = ["frugal", "p-minimal", "minimal", "triangle-faithful"]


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
    [(3, "graph", MAGS, 11), (4, "graph", MAGS, 248), (4, "gaussoid", None, 679), (4, "semigraphoid", None, 26_424)],
)
def test_a_family_has_the_known_number_of_structures(size, family, markov_to, count):
    listed = structures.all_structures(size, family, markov_to)
    assert sum(len(structures.relabelled(size, structure)) for structure in listed) == count


def test_pc_is_sound_and_complete_under_its_own_assumption(rcpc):
    result = rcpc("census", "--variables", 4, "--family", "semigraphoid", "--assume", "faithful", "--json").json
    assert (result["faithful"], result["unfaithful"], result["inconsistent"]) == (185, 0, 0)
    assert {(row["unsound"], row["incomplete"]) for row in result["algorithms"].values()} == {(0, 0)}
    for option in (["--assume", "faithful"], ["--only-faithful"]):
        assert rcpc("hunt", "--algorithm", "pc", "--examples", 50, "--seed", 1, *option).code == 0


@pytest.mark.parametrize("assume", WEAKER)
def test_a_census_under_a_weaker_assumption_agrees_with_brute_force(assume):
    result = testing.census(3, "semigraphoid", algorithms=["cpc"], assume=assume).to_dict()
    oracles = list(testing.census_oracles(3, "semigraphoid", assume="minimal"))
    assert len(oracles) == 22  # the published number of semigraphoids
    judged = [(rl.cpc(oracle), dags) for oracle in oracles if (dags := twin.Twin.of(oracle, assume=assume).dags())]
    assert (result["faithful"], result["unfaithful"], result["inconsistent"]) == (
        11,
        len(judged) - 11,
        22 - len(judged),
    )
    false_arrows = sum(not set(pattern.directed) <= frozenset.intersection(*dags) for pattern, dags in judged)
    assert result["algorithms"]["cpc"]["unsound_arrow"] == false_arrows


@pytest.mark.parametrize("assume", WEAKER)
def test_a_hunt_under_a_weaker_assumption_cancels_edges(assume):
    options = {"assume": assume, "family": "semigraphoid", "max_variables": 3, "seed": 1}
    oracle = testing.hunt("rcpc", **options).oracle
    pattern, dags = rl.rcpc(oracle), twin.Twin.of(oracle, assume=assume).dags()
    assert {twin.skeleton(dag) for dag in dags} != {twin.skeleton(pattern.directed + pattern.undirected)} or any(
        twin.verdict(claim.kind, claim.nodes, dags) != "certified" for claim in pattern.claims()
    )
    assert testing.hunt("exact", examples=10, **options).oracle is None


def test_a_hunt_ends_where_the_assumption_allows_no_unfaithful_oracle(monkeypatch):
    monkeypatch.setattr(Setting, "cancelled", ("paths",))
    found = testing.hunt(property=lambda *_: False, assume="faithful", family="semigraphoid", max_variables=3, seed=1)
    assert (found.kind, holding(found.oracle)) == ("failed", separations(found.oracle))


@pytest.mark.parametrize("assume", WEAKER)
def test_a_census_reaches_the_gaussoids_on_five_variables(assume):
    first = next(testing.census_oracles(5, "gaussoid", assume=assume))
    assert holding(first) == set(twin.statements(first.variables))


def test_a_census_of_mag_classes_counts_marks():
    result = testing.census(3, "graph", algorithms=["pc", "exact"], hidden_causes=True).to_dict()
    forced = [marks(MagTwin.of(oracle).dags()) for oracle in testing.census_oracles(3, "graph", hidden_causes=True)]
    assert (result["faithful"], result["forced_arrows"]) == (
        11,
        sum(len(heads) + len(tails) for heads, tails in forced),
    )
    # PC draws tails in each of the three colliders, where hidden causes would do.
    assert [(row["unsound_arrow"], row["incomplete"]) for row in result["algorithms"].values()] == [(3, 0), (0, 0)]


def test_a_hunt_with_hidden_causes_says_how_to_replay_its_find(rcpc):
    run = rcpc("hunt", "--algorithm", "cpc", "--hidden-causes", "--seed", 1, "--out", "found.toml")
    replay = re.search("`rcpc (verify .*?)`", run.out)[1]
    assert (run.code, rcpc(*shlex.split(replay)).code) == (1, 1)
    assert testing.hunt("exact", hidden_causes=True, examples=10, max_variables=4, seed=1).oracle is None


def test_a_census_does_not_judge_a_pag_as_a_dag():
    with pytest.raises(rl.InputError, match="--hidden-causes"):
        testing.census(3, "graph", algorithms=[lambda oracle: rl.exact(oracle, hidden_causes=True)])


@pytest.mark.parametrize(
    ("terms", "option"), [({"assume": "minimal"}, "--assume minimal"), ({"hidden_causes": True}, "--hidden-causes")]
)
def test_the_assertions_take_the_assumptions(terms, option):
    oracle = case("twin-colliders")
    for assertion in (testing.assert_sound, testing.assert_complete):
        assertion(oracle, rl.exact(oracle, **terms), **terms)
    with pytest.raises(AssertionError, match=f"graph.json {option} --knowledge") as caught:
        testing.assert_sound(oracle, rl.exact(oracle), knowledge={"forbidden": ["C -> D"]}, **terms)
    knowledge = re.search("# knowledge.toml\n(.*?)\n\n#", str(caught.value), re.DOTALL)[1]
    assert tomllib.loads(knowledge)["forbidden"] == [["C", "D"]]
