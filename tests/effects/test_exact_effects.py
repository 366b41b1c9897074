"""`effect` on facts and exact models."""

import random
from fractions import Fraction
from itertools import permutations

import pytest

import rcpc_logic as rl
import twin
from twin_adjustment import acts, valid_sets
from worlds import World, random_world

WEIGHTS = {"I -> X": 1, "Z -> X": 2, "Z -> Y": 3, "X -> M": "1/2", "M -> Y": 5}


@pytest.mark.parametrize(("hidden_causes", "worlds"), [(False, 15), (True, 8)])
def test_the_answer_is_the_brute_forces(hidden_causes, worlds):
    rng, seen = random.Random(4), set()
    facts = twin.facts_of(rl.Graph(list("ABCD"), ["A -> C", "B -> C", "C -> D"]))  # C -> D is forced, and visible
    settled = World(tuple("ABCD"), facts, "adjacency-faithful", {}, hidden_causes)
    for world in [settled, *(random_world(rng, 4, hidden_causes=hidden_causes) for _ in range(worlds))]:
        graphs = set(map(frozenset, world.twin.dags()))
        for pair in rng.sample(list(permutations(world.variables, 2)), 12 if world is settled else 3) if graphs else ():
            result = rl.effect(world.oracle, *pair, **world.options)
            valid = {graph: valid_sets(world.variables, graph, *pair, hidden_causes) for graph in graphs}
            acting = {graph for graph in graphs if acts(world.variables, graph, *pair)}
            assert result.causes == ("always" if acting == graphs else "sometimes" if acting else "never")
            common = frozenset.intersection(*valid.values())
            assert tuple(result.adjustment) in common if common else result.adjustment is None
            offered = {tuple(one.adjustment) for one in result.effects if one.acts and one.adjustment is not None}
            assert result.complete == all(valid[graph] for graph in acting)
            assert not result.complete or all(valid[graph] & offered for graph in acting)
            assert all((frozenset(one.dag) in acting) == one.acts for one in result.effects)
            assert bool(result.deciding) == (len(result.effects) > 1)
            seen.add((result.causes, bool(common)))
    assert len(seen) >= 4


def test_a_linear_effect_is_the_product_along_its_path_with_the_set_of_least_variance():
    result = rl.effect(rl.Linear(list("IMXYZ"), WEIGHTS), "X", "Y", certificate=True)
    assert (result.causes, result.adjustment, result.effects[0].estimate) == ("always", ["Z"], Fraction(5, 2))
    assert rl.check(result.certificate).problem is None
    assert [claim["verdict"] for claim in result.certificate["further"]] == ["certified", "certified"]
    assert result.for_dowhy() == {"treatment": "X", "outcome": "Y", "common_causes": ["Z"]}


def test_an_open_triangle_leaves_three_effects():
    model = rl.Linear(list("XYZ"), {"Z -> X": 1, "Z -> Y": 2, "X -> Y": 3})
    result = rl.effect(model, "X", "Y")
    assert (result.causes, result.adjustment) == ("sometimes", None)
    assert sorted(one.estimate for one in result.effects) == [0, 3, 3 + Fraction(2, 2)]


def test_a_discrete_effect_is_the_distribution_under_each_setting():
    tables = {
        "Z": {"rows": [["1/4", "3/4"]]},
        "X": {"parents": ["Z"], "rows": [["0.9", "0.1"], ["0.2", "0.8"]]},
        "Y": {"parents": ["Z", "X"], "rows": [["0.9", "0.1"], ["0.7", "0.3"], ["0.5", "0.5"], ["0.1", "0.9"]]},
    }
    knowledge = {"tiers": [["Z"], ["X"], ["Y"]]}
    [effect] = rl.effect(rl.Discrete(list("XYZ"), tables), "X", "Y", knowledge=knowledge).effects
    assert effect.estimate == ((Fraction(3, 5), Fraction(2, 5)), (Fraction(1, 4), Fraction(3, 4)))
    tables["X"]["rows"][0] = [1, 0]  # X is then never 1 where Z is 0
    [effect] = rl.effect(rl.Discrete(list("XYZ"), tables), "X", "Y", knowledge=knowledge).effects
    assert effect.estimate == ((Fraction(3, 5), Fraction(2, 5)), None)


def test_the_command_shows_why_a_set_is_refused(rcpc, tmp_path):
    (tmp_path / "a.toml").write_text(rl.case_text(rl.Linear(list("IMXYZ"), WEIGHTS)))
    for adjust, path in (("", "X <- Z -> Y"), ("Z,M", "X -> M")):
        run = rcpc("effect", "a.toml", "X", "Y", "--adjust", adjust, "--certificate", "p.json", "--out", "g.dagitty")
        assert (run.code, "CONTRADICTED" in run.out, f": {path}\n" in run.out) == (1, True, True)
        assert rcpc("check", "p.json", "--against", "a.toml").code == 0
    assert rcpc("export", "p.json", "X => Y | Z", "--out", "claim").code == 0
    assert rcpc("export", "p.json", "X => Y | I", "--out", "claim").code == 2
    assert {"X [exposure]", "Y [outcome]", "Z [adjusted]"} <= set((tmp_path / "g.dagitty").read_text().splitlines())
    assert len(rl.read_graph(tmp_path / "g.dagitty").directed) == 5
    answer = rcpc("effect", "a.toml", "X", "Y", "--adjust", "I, Z", "--json").json
    assert (answer["verdict"], answer["witness"], answer["effects"][0]["exact"]) == ("certified", None, "5/2")
    for arguments, message in [
        (("X", "y"), "did you mean 'Y'"),
        (("X", "X"), "both the cause and the outcome"),
        (("X", "Y", "--adjust", "Y"), "neither the cause nor the outcome"),
        (("X", "Y", "--reference", "0"), "is for data"),
    ]:
        run = rcpc("effect", "a.toml", *arguments)
        assert (run.code, message in run.err) == (2, True)
