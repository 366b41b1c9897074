"""Claims as knowledge. test_against_twin.py draws them too, for explanations, conflicts and certificates."""

import random

import numpy as np
import pandas as pd
import pytest

import rcpc_logic as rl
import twin
from worlds import WEAKER, World, random_claims, random_dag, random_pattern, random_world

CHAIN = rl.Facts(["A", "B", "C"], ["A _||_ C | B"], unlisted="dependent")


@pytest.mark.parametrize(
    ("size", "hidden_causes", "assume", "cases"),
    [(4, False, None, 60), (5, False, "faithful", 3), (4, True, None, 20), *((4, False, name, 8) for name in WEAKER)],
)
def test_the_consistent_graphs_are_the_twins(size, hidden_causes, assume, cases, seed=0):
    rng = random.Random(seed)
    for _ in range(cases):
        world = random_world(rng, size, with_knowledge="claims", assume=assume, hidden_causes=hidden_causes)
        expected = world.twin.dags()
        assert sorted(map(sorted, rl.dag_arrows(world.oracle, **world.options))) == sorted(map(sorted, expected))
        assert rl.count_dags(world.oracle, **world.options) == len(expected)
        report = rl.verify(world.oracle, random_pattern(rng, world.variables), certificate=True, **world.options)
        assert all(claim.verdict == twin.verdict(claim.kind, claim.nodes, expected) for claim in report.claims)
        assert rl.check(report.certificate, world.oracle, knowledge=world.options["knowledge"]).problem is None


def test_only_the_part_that_a_claim_speaks_of_is_listed():
    """Thirty chains of three have three DAGs each. "Not C ~> A" leaves two of the first."""
    edges = [(f"{a}{n}", f"{b}{n}") for n in range(30) for a, b in ("AB", "BC")]
    model = rl.Graph(sorted(set().union(*edges)), edges)
    assert rl.count_dags(model, knowledge={"fails": ["C0 ~> A0"]}) == 2 * 3**29


def test_on_a_large_model_claims_leave_just_the_dags_that_agree(cases=6):
    rng, variables = random.Random(0), [f"V{number:02}" for number in range(14)]
    for _ in range(cases):
        dag = random_dag(rng, variables, 0.12)
        model = rl.Graph(variables, sorted(dag))
        world = World(variables, {}, None, random_claims(rng, sorted(set().union(*dag))[:5], dag, False, None))
        claims = [(*claim, key == "holds") for key in ("holds", "fails") for claim in world.knowledge[key]]
        expected = [
            arrows
            for arrows in rl.dag_arrows(model)
            if all(twin.holds(kind, nodes, arrows) == truth for kind, nodes, truth in claims)
            and not any(head in world.knowledge["exogenous"] for _, head in arrows)
        ]
        assert rl.count_dags(model, **world.options) == len(expected)
        report = rl.verify(model, "exact", certificate=True, **world.options)
        assert set(report.pattern.directed) == (set.intersection(*map(set, expected)) if expected else set())
        assert rl.check(report.certificate, model).problem is None
        assert bool(report.conflicts) == (not expected)


def test_a_claim_across_a_gap_of_a_large_model_conflicts_with_that_gap():
    chain = rl.Graph([f"V{n}" for n in range(14)], [(f"V{n}", f"V{n + 1}") for n in range(13)])
    (conflict,) = rl.verify(chain, "exact", knowledge={"holds": ["V0 - V2"]}).conflicts
    assert str(conflict) == "V0 and V2 are independent given V1; V0 - V2 holds"


def test_a_randomised_variable_shares_no_hidden_cause():
    found = rl.exact(CHAIN, knowledge={"exogenous": ["A"]}, hidden_causes=True)
    assert found.directed == (("A", "B"), ("B", "C"))


def test_a_certificate_is_bound_to_its_claims():
    proof = rl.verify(CHAIN, "exact", knowledge={"fails": ["C ~> A"]}, certificate=True).certificate
    assert "not the knowledge given" in rl.check(proof, knowledge={"forbidden": ["C -> A"]}).problem
    assert "no clause of the knowledge" in rl.check(proof | {"knowledge": {}}).problem
    free = rl.verify(CHAIN, {"variables": ["A", "B", "C"], "directed": [["B", "C"]]}, certificate=True).certificate
    assert not rl.check(free | {"knowledge": {"fails": ["A - B - C"]}}).valid


def test_an_algorithm_uses_what_it_can_and_says_what_it_did_not():
    found = rl.cpc(CHAIN, knowledge={"exogenous": ["A"], "holds": ["A - B"]})
    assert found.directed == (("A", "B"), ("B", "C"))
    assert [note.split(";")[0] for note in found.notes] == ['the knowledge that "A - B holds" was not used']


def test_a_negation_is_explained():
    known = {"knowledge": {"holds": ["A ~> C"]}}
    result = rl.explain(CHAIN, "not B -> A", **known)
    assert (str(result.claim), result.verdict, result.to_dict()["negated"]) == ("not B -> A", "certified", True)
    assert list(map(str, result.knowledge)) == ["A ~> C holds"]
    assert rl.explain(CHAIN, "not B -> C", **known).verdict == "contradicted"
    assert ("B", "C") in rl.explain(CHAIN, "not B -> C").witness
    assert rl.explain(rl.Facts(["not A", "B"], unlisted="dependent"), "not A - B").verdict == "certified"


def test_a_negation_is_never_read_as_the_claim_that_it_denies():
    denial = rl.explain(CHAIN, "not A - B").claim
    assert rl.explain(CHAIN, denial).verdict == "contradicted"
    for keywords in {"claims": [denial]}, {"claims": [str(denial)]}, {"knowledge": {"holds": [denial]}}:
        with pytest.raises(rl.InputError, match=r"negation|cannot be knowledge"):
            rl.verify(CHAIN, **keywords)


@pytest.mark.parametrize("claim", [("ancestor", ("A", "A")), ("arrow", ("A",)), ("adjustment", ("A", "B"))])
def test_a_claim_of_the_wrong_shape_is_refused(claim):
    for keywords in {"claims": [rl.Claim(*claim)]}, {"knowledge": {"holds": [rl.Claim(*claim)]}}:
        with pytest.raises(rl.InputError, match="expected 2 different variables"):
            rl.verify(CHAIN, **keywords)


@pytest.mark.parametrize(
    ("knowledge", "words"),
    [
        ({"holds": ["A <-> B"]}, "give --hidden-causes"),
        ({"fails": ["A ~> Z"]}, "Z"),
        ({"holds": ["A"]}, "expected a claim"),
        ({"holds": ["A => C | B"]}, "cannot be knowledge"),
    ],
)
def test_what_cannot_be_read_is_refused(knowledge, words):
    with pytest.raises(rl.InputError, match=words):
        rl.exact(CHAIN, knowledge=knowledge)


def test_on_data_arrows_are_used_and_the_rest_is_refused():
    noise = np.random.default_rng(0).normal(size=(3, 500))
    table = pd.DataFrame(dict(zip("FAB", noise.cumsum(axis=0), strict=True)))
    assert rl.exact(table, knowledge={"exogenous": ["F"]}).directed == (("A", "B"), ("F", "A"))
    with pytest.raises(rl.InputError, match="cannot honour"):
        rl.exact(table, knowledge={"holds": ["F ~> B"]}, hidden_causes=True)
    by_tests = {"assume": "adjacency-faithful", "hidden_causes": True}
    assert list(rl.dag_arrows(table, knowledge={"exogenous": ["F"]}, **by_tests)) == [(("A", "B"), ("F", "A"))]
