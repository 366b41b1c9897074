"""Properties of one's own, and comparisons of two algorithms."""

import os
import re

import pytest

import rcpc_logic as rl
import twin
from places import case
from rcpc_logic import testing
from rcpc_logic.formats.case import parse_case

GAUSSOIDS = ("census", "--variables", 4, "--family", "gaussoid")


def is_faithful(oracle, report):
    return rl.count_dags(oracle, assume="faithful") > 0


def test_a_census_counts_where_a_property_fails(rcpc, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "own_property.py").write_text(
        "def misses_no_arrow(oracle, report):\n    return not report.missed_arrows\n"
    )
    run = rcpc(*GAUSSOIDS, "--property", "own_property:misses_no_arrow", "--out", "failures", "--jobs", 1, "--json")
    assert (run.code, run.json["algorithms"]["rcpc"]["failed"]) == (1, 6)  # as the brute force has it
    assert len([name for name in os.listdir("failures") if name.startswith("rcpc-failed-")]) == 6
    result = testing.census(4, "gaussoid", property=is_faithful, ignores_names=True)
    assert result.to_dict()["algorithms"]["rcpc"]["failed"] == 51


def test_a_property_that_names_variables_is_asked_of_every_labelling():
    def no_arrow_from_a(oracle, report):
        return all(tail != "A" for tail, _ in report.pattern.directed)

    # Of the three colliders on three variables, A is a parent in two.
    assert testing.census(3, "graph", property=no_arrow_from_a).counts["rcpc failed"] == 2
    with pytest.raises(rl.InputError, match="does not ignore names"):
        testing.census(4, "graph", property=no_arrow_from_a, ignores_names=True)


def test_a_hunt_shrinks_the_failure_of_a_property():
    found = testing.hunt(property=is_faithful, assume="triangle-faithful", family="discrete", seed=1)
    assert (found.kind, found.property, found.oracle.size) == ("failed", "is_faithful", 3)
    assert twin.Twin.of(found.oracle, assume="triangle-faithful").dags()
    assert not twin.Twin.of(found.oracle, assume="faithful").dags()
    assert testing.hunt(property=is_faithful, only_faithful=True, examples=20, seed=1).oracle is None


@pytest.mark.parametrize(
    ("test", "words"), [(lambda oracle, report: None, "returned None"), (lambda oracle: True, "raised TypeError")]
)
def test_a_faulty_property_is_no_counterexample(test, words):
    with pytest.raises(rl.InputError, match=f"the property <lambda> {words}"):
        testing.hunt(property=test, seed=1)
    with pytest.raises(rl.InputError, match=f"the property <lambda> {words}"):
        testing.census(3, "graph", property=test)


def test_a_hunt_compares_two_algorithms(rcpc):
    def code(algorithm, test, beside):
        options = ("--algorithm", algorithm, "--property", test, "--beside", beside, "--examples", 40, "--seed", 1)
        return rcpc("hunt", *options, "--family", "semigraphoid", "--out", "found.toml").code

    assert [code("rcpc", "refines", "cpc"), code("pc", "same", "pc"), code("faults:just_rcpc", "same", "rcpc")] == [
        0
    ] * 3
    assert [code("cpc", "refines", "rcpc"), code("rcpc", "same", "cpc")] == [1, 1]
    oracle = rl.load("found.toml")
    assert (oracle.size, rl.cpc(oracle) != rl.rcpc(oracle)) == (4, True)


def test_a_census_compares_on_every_labelling_where_one_algorithm_minds_names():
    differing = sum(rl.pc(oracle) != rl.pc_1991(oracle) for oracle in testing.census_oracles(4, "gaussoid"))
    unlike = sum(rl.pc(oracle) != rl.cpc(oracle) for oracle in testing.census_oracles(4, "gaussoid"))
    counts = testing.census(4, "gaussoid", algorithms=["pc-1991", "cpc"], property="same", beside="pc").counts
    assert (counts["pc-1991 failed"], counts["cpc failed"]) == (differing, unlike)
    assert unlike > 0


def test_the_assertions_compare_claims_and_gaps():
    oracle = case("retraced-walk")
    testing.assert_same(oracle, rl.rcpc(oracle), "rcpc")
    testing.assert_refines(oracle, rl.rcpc(oracle), rl.cpc(oracle))
    for assertion, pair in [(testing.assert_refines, ("cpc", "rcpc")), (testing.assert_same, ("rcpc", "cpc"))]:
        with pytest.raises(AssertionError, match=r"(?s)claims A - B - D.*# case.toml"):
            assertion(oracle, *pair)
    pair = rl.Graph(["A", "B"])
    gap, edge = rl.Pattern(pair.variables), rl.Pattern(pair.variables, undirected=[("A", "B")])
    arrow = rl.Pattern(pair.variables, directed=[("A", "B")])
    testing.assert_refines(pair, arrow, edge)
    for first, second, claim in [(edge, gap, "A -/- B"), (gap, edge, "A - B"), (edge, arrow, "A -> B")]:
        with pytest.raises(AssertionError, match=f"the second claims {claim}"):
            testing.assert_refines(pair, first, second)


def test_a_census_lists_one_property_with_its_claim_and_witness(rcpc):
    run = rcpc(*GAUSSOIDS, "--algorithm", "pc", "--property", "sound", "--out", "failures", "--json")
    row = run.json["algorithms"]["pc"]
    assert {name.split("-")[1] for name in os.listdir("failures")} == set(row["smallest"]) == {"unsound"}
    assert (run.code, len(os.listdir("failures")), row["incomplete"] > 0) == (1, row["unsound"], True)
    shown = rcpc("census", "--variables", 3, "--family", "semigraphoid", "--algorithm", "pc").out
    claim, witness = re.search(r"pc is unsound: (\w -> \w) is unsupported; it fails in (.*)", shown).groups()
    arrows = frozenset(tuple(arrow.split(" -> ")) for arrow in witness.split(", "))
    assert claim not in witness
    assert arrows in twin.Twin.of(parse_case(shown[shown.index("# The smallest") : shown.index("# A discrete")])).dags()
    assert [rcpc(*GAUSSOIDS, "--algorithm", name, "--property", "complete").code for name in ("rcpc", "exact")] == [
        1,
        0,
    ]


def test_options_that_would_do_nothing_are_refused(rcpc):
    for command in (("hunt",), GAUSSOIDS):
        rcpc(*command, "--property", "same").refuses("--beside")
        rcpc(*command, "--beside", "cpc").refuses("--beside")
        rcpc(*command, "--property", "same", "--beside", "cpx").refuses("unknown algorithm")
        rcpc(*command, "--property", "suond").refuses("did you mean 'sound'")
        rcpc(*command, "--property", "nowhere:f").refuses("cannot load")
    rcpc("hunt", "--triples").refuses("--property complete")
