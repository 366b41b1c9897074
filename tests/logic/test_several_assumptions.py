"""`markov`, `orientation-faithful`, and several assumptions at once, beside the twin."""

import random
from dataclasses import replace
from itertools import combinations

import pytest

import rcpc_logic as rl
import twin
from places import ROOT
from worlds import WEAKER, random_pattern, random_world

NAMES = ("markov", "adjacency-faithful", "orientation-faithful", "faithful", *WEAKER)


@pytest.mark.parametrize("assume", [("markov",), ("orientation-faithful",), *combinations(NAMES[1:], 2)], ids="+".join)
def test_the_graphs_are_those_that_each_assumption_allows(assume, cases=4):
    rng = random.Random(str(assume))
    for _ in range(cases):
        hidden_causes = set(assume).isdisjoint(WEAKER) and rng.random() < 0.2
        world = random_world(rng, rng.choice([3, 4]), assume="minimal", hidden_causes=hidden_causes)
        twins = [replace(world, assume=name).twin for name in assume]
        for each in twins:
            each.axioms = "none"
        expected = set.intersection(*(set(each.dags()) for each in twins))
        options = world.options | {"assume": list(assume), "axioms": "none"}
        assert sorted(map(sorted, rl.dag_arrows(world.oracle, **options))) == sorted(map(sorted, expected))
        assert rl.count_dags(world.oracle, **options) == len(expected)
        certified = {"frugal", "p-minimal"}.isdisjoint(assume)
        report = rl.verify(world.oracle, random_pattern(rng, world.variables), certificate=certified, **options)
        assert all(claim.verdict == twin.verdict(claim.kind, claim.nodes, expected) for claim in report.claims)
        assert not certified or rl.check(report.certificate, world.oracle).problem is None
        result = rl.explain(world.oracle, "A - B", **options)
        assert result.verdict == (twin.verdict("edge", "AB", expected) if expected else "inconsistent")


def test_the_option_repeats(rcpc):
    both = "--assume", "adjacency-faithful", "--assume", "orientation-faithful"
    result = rcpc("verify", ROOT / "cases" / "twin-colliders.toml", *both, "--json").json
    assert result["status"] == "inconsistent"
    assert {"adjacency-faithful", "orientation-faithful"} <= {text.split(":")[0] for text in result["assumptions"]}


def test_a_triple_whose_ends_may_be_adjacent():
    """A and C are dependent given B, so if they are not adjacent, B is a collider."""
    facts = rl.Facts(
        ["A", "B", "C"],
        [],
        ["A _||_ C | B", "A _||_ B", "A _||_ B | C", "B _||_ C", "B _||_ C | A"],
        unlisted="unknown",
    )
    edges = {"variables": ["A", "B", "C"], "undirected": [["A", "B"], ["B", "C"]], "possible": [["A", "C"]]}
    for key, text, verdict in (
        ("colliders", "A ?-> B <-? C", "certified"),
        ("noncolliders", "A ?- B -? C", "unsupported"),
    ):
        report = rl.verify(facts, edges | {key: [["A", "B", "C"]]}, certificate=True)
        assert (str(report.claims[-1]), report.claims[-1].verdict) == (text, verdict)
        assert rl.check(report.certificate, facts).problem is None
        assert rl.explain(facts, text).verdict == verdict
