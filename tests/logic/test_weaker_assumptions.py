"""Frugality and the three kinds of minimality, beside the twin."""

import random
from itertools import permutations

import pytest

import rcpc_logic as rl
import twin
from places import case, path_of
from rcpc_logic.logic.assumptions import frugal
from worlds import WEAKER, random_pattern, random_world

# From two separate brute forces, with all else dependent.
COUNTS = [
    (["1 _||_ 3 | 2", "2 _||_ 4 | 1, 3", "1 _||_ 2 | 4"], (3, 6, 20, 3)),
    (["1 _||_ 3 | 2", "2 _||_ 4 | 1, 3", "1 _||_ 4"], (4, 4, 19, 3)),
    (["1 _||_ 2", "1 _||_ 2 | 3", "1 _||_ 3", "1 _||_ 3 | 2", "2 _||_ 3 | 4"], (2, 5, 17, 0)),
]


@pytest.mark.parametrize(("independent", "counts"), COUNTS)
def test_known_counts(independent, counts):
    oracle = rl.Facts(list("1234"), independent, unlisted="dependent")
    assert tuple(rl.count_dags(oracle, assume=assume) for assume in WEAKER) == counts


def agrees_with_the_twin(world, rng):
    oracle, dags = world.oracle, world.twin.dags()
    assert sorted(map(sorted, rl.dag_arrows(oracle, **world.options))) == sorted(map(sorted, dags))
    assert rl.count_dags(oracle, **world.options) == len(dags)
    assert rl.count_dags(oracle, classes=True, **world.options) == len(set(map(twin.equivalence_class, dags)))
    pattern = random_pattern(rng, world.variables)
    report = rl.verify(oracle, pattern, certificate=True, ancestors=True, **world.options)
    assert rl.check(report.certificate, oracle).problem is None
    assert (report.status == "inconsistent") == (not dags) == bool(report.conflicts)
    if dags:
        assert all(claim.verdict == twin.verdict(claim.kind, claim.nodes, dags) for claim in report.claims)
        assert all(frozenset(claim.witness) in dags for claim in report.refuted)
        pairs = permutations(world.variables, 2)
        assert [c.nodes for c in report.ancestors] == [
            p for p in pairs if twin.verdict("ancestor", p, dags) == "certified"
        ]
        expected, found = twin.exact(world.variables, dags), rl.exact(oracle, **world.options).to_dict()
        assert {key: found[key] for key in expected} == expected
        claim = rl.Claim(rng.choice(["arrow", "edge", "gap", "ancestor"]), tuple(rng.sample(world.variables, 2)))
        assert rl.explain(oracle, claim, **world.options).verdict == twin.verdict(claim.kind, claim.nodes, dags)


@pytest.mark.parametrize("assume", WEAKER)
def test_random_facts_and_knowledge(assume):
    rng = random.Random(assume)
    for size in [2, 3, 3, *[4] * 50, 5, 5]:
        agrees_with_the_twin(random_world(rng, size, assume=assume), rng)


def test_frugality_by_orders(monkeypatch):
    monkeypatch.setattr(frugal, "_BY_LEMMAS_ALONE", 0)
    rng = random.Random(0)
    for size in [*[4] * 60, 5, 5, 5]:
        agrees_with_the_twin(random_world(rng, size, assume="frugal"), rng)


def test_frugality_on_a_large_model_is_adjacency_faithfulness_where_that_is_consistent():
    oracle = case("planted-100")
    report = rl.verify(oracle, assume="frugal", certificate=True)
    assert (report.claims, report.missed) == (rl.verify(oracle).claims, rl.verify(oracle).missed)
    assert report.proviso == "some adjacency-faithful DAG exists"
    assert rl.check(report.certificate, oracle).problem is None
    assert any("dependent given every set" in line for line in rl.check(report.certificate).trusted)


def test_frugality_finds_a_cancelled_edge_among_bystanders():
    """They hang from the model by a chain, whose edges every Markov DAG needs."""
    small = {("A", "B"): 1, ("B", "C"): 2, ("C", "D"): 3, ("A", "D"): -6}
    chain = dict.fromkeys(zip("DEFGHI", "EFGHIJ", strict=True), 2)
    oracle = rl.Linear(list("ABCDEFGHIJ"), small | chain)
    report = rl.verify(oracle, "exact", assume="frugal", certificate=True)
    assert rl.verify(oracle).status == "inconsistent"
    assert {len(dag) for dag in rl.dag_arrows(oracle, assume="frugal")} == {10}
    assert tuple(sorted(small | chain)) in set(rl.dag_arrows(oracle, assume="frugal"))
    assert (report.status, rl.check(report.certificate, oracle).problem) == ("sound", None)


def test_an_inconsistent_oracle_points_to_frugality(rcpc):
    for command, *more in (["verify"], ["discover", "--algorithm", "exact"], ["explain", "A -> B"]):
        assert "--assume frugal will answer" in rcpc(command, path_of("far-separator"), *more).out
    assert rcpc("verify", path_of("far-separator"), "--algorithm", "exact", "--assume", "frugal").code == 0


def test_assumptions_side_by_side(rcpc):
    oracle = case("twin-colliders")
    result = rcpc("compare", path_of("twin-colliders"), "--assumptions", "--json").json
    assert "skipped" in result["assumptions"]["faithful"]
    assert len(result["arrows"]) == 4
    for row in result["arrows"]:
        assert row["verdicts"] == {
            name: twin.verdict("arrow", row["nodes"], twin.Twin.of(oracle, assume=name).dags())
            for name in ("adjacency-faithful", *WEAKER)
        }
    assert "A -> C  certified" in rcpc("compare", path_of("twin-colliders"), "--assumptions").out


@pytest.mark.parametrize("assume", WEAKER)
def test_limits_and_refusals(assume):
    with pytest.raises(rl.LimitError, match=f"assuming '{assume}', the limit is"):
        rl.exact(rl.Facts([f"V{number}" for number in range(17)], unlisted="unknown"), assume=assume)
    with pytest.raises(rl.InputError, match="with hidden causes, assume"):
        rl.exact(case("twin-colliders"), assume=assume, hidden_causes=True)
