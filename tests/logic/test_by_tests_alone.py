"""Data under adjacency-faithfulness: the tests' skeleton is given, and their clearest rejections are the facts."""

import random
from itertools import combinations

import pytest

import rcpc_logic as rl
import twin
from samples import gaussian, p_of
from worlds import random_dag

BY_TESTS = {"assume": "adjacency-faithful"}
OPTION = ["--assume", "adjacency-faithful"]
TRUTH = (("A", "C"), ("B", "C"), ("C", "D"), ("D", "E"))


@pytest.mark.parametrize("seed", range(20))
def test_verify_on_data_agrees_with_the_twin(seed):
    rng, names = random.Random(seed), tuple("ABCDE")
    frame = gaussian(seed, 300, sorted(random_dag(rng, names, 0.55)))
    oracle = rl.from_data(frame if seed % 3 else (frame > 0) * 1)
    report = rl.verify(oracle, "pc", certificate=True, **BY_TESTS)
    edges = twin.skeleton(report.pattern.directed + report.pattern.undirected + report.pattern.bidirected)
    tests = [
        (x, y, given)
        for x in names
        for y in names
        if x != y and {x, y} not in edges
        for size in range(4)
        for given in combinations([z for z in names if {x, z} in edges], size)
    ]
    facts = {(*sorted((x, y)), given): False for x, y, given in tests if p_of(oracle, x, y, given) < 0.01 / len(tests)}
    dags = [dag for dag in twin.Twin(names, facts).dags() if twin.skeleton(dag) == edges]
    assert (report.status == "inconsistent") == (not dags)
    assert all(
        c.verdict == ("assumed" if c.kind == "edge" else twin.verdict(c.kind, c.nodes, dags)) for c in report.claims
    )
    assert all(fact.p < 0.01 / len(tests) for conflict in report.conflicts for fact in conflict.facts)
    assert rl.count_dags(oracle, **BY_TESTS) == len(dags)
    assert rl.check(report.certificate, oracle).problem is None


def test_an_edge_that_differs_from_the_skeleton_is_undecided_with_its_p_value():
    oracle = rl.from_data(gaussian())
    report = rl.verify(oracle, {"variables": list("ABCDE"), "directed": [*TRUTH[:3], ("A", "B")]}, **BY_TESTS)
    undecided = {(claim.kind, claim.nodes): claim.p for claim in report.claims if claim.verdict == "undecided"}
    assert report.status == "undecided"
    assert undecided.keys() == {("arrow", ("A", "B")), ("gap", ("D", "E"))}
    assert undecided["gap", ("D", "E")] < 0.01 < undecided["arrow", ("A", "B")] == p_of(oracle, "A", "B", [])


def test_a_hidden_cause_shows_as_a_conflict(rcpc):
    gaussian(arrows=("XY", "LY", "LZ", "WZ"), names="XYZWL").drop(columns="L").to_csv("data.csv")
    assert rcpc("discover", "data.csv", "--json").json["bidirected"] == [["Y", "Z"]]
    run = rcpc("verify", "data.csv", *OPTION, "--alpha", "0.02", "--certificate", "proof.json")
    assert run.code == 3
    assert all(
        words in " ".join(run.out.split())
        for words in ("hidden common cause", "(p = ", "fisher-z at alpha 0.02, on 2,000 rows")
    )
    assert rcpc("check", "proof.json", "--against", "data.csv").code == 0
    assert rcpc("check", "proof.json", "--against", "data.csv", "--alpha", "0.01").code == 1


def test_explain_gives_the_test_behind_an_edge_or_a_gap(rcpc):
    gaussian().to_csv("data.csv")
    [fact] = rcpc("explain", "data.csv", *OPTION, "C - E", "--json").json["facts"]
    assert (fact["given"], fact["independent"], fact["p"] > 0.01) == (["D"], True, True)
    result = rcpc("explain", "data.csv", *OPTION, "D - E", "--json").json
    assert (result["verdict"], result["facts"][0]["p"] < 0.01) == ("assumed", True)
    assert rcpc("explain", "data.csv", *OPTION, "D -> E", "--json").json["verdict"] == "certified"
