"""Every worked case gives its recorded answer, and the counts that the literature gives."""

import json

import pytest

import rcpc_logic as rl
import twin
from places import CASES, case, path_of

ANSWERS = json.loads((CASES / "answers.json").read_text())


def test_every_case_has_a_source_and_an_answer():
    assert {path.stem for path in CASES.glob("*.toml")} == set(ANSWERS)
    assert all(case(name).source for name in ANSWERS)


@pytest.mark.parametrize(("name", "key"), [(name, key) for name, answer in ANSWERS.items() for key in answer])
def test_recorded_answer(name, key):
    oracle, expected = case(name), ANSWERS[name][key]
    question, faithful, _ = key.partition("_assuming_faithful")
    assume = "faithful" if faithful else "adjacency-faithful"
    if question in ("dags", "classes"):
        assert rl.count_dags(oracle, assume=assume, classes=question == "classes") == expected
    else:
        found = rl.discover(oracle, question, assume=assume).to_dict()
        assert {group: found[group] for group in expected} == expected


@pytest.mark.parametrize("name", ANSWERS)
def test_certificate_is_accepted(name, rcpc):
    algorithm = "exact" if name == "first-order-facts" else "rcpc"
    run = rcpc("verify", path_of(name), "--algorithm", algorithm, "--certificate", "proof.json")
    assert run.code == (3 if ANSWERS[name].get("dags") == 0 else 0)
    assert len(run.out.splitlines()) < 80
    checked = rcpc("check", "proof.json", "--against", path_of(name))
    assert (checked.code, checked.out[:5]) == (0, "VALID")


@pytest.mark.parametrize(("name", "certified", "missed"), [("alarm-cancelled", 36, 6), ("planted-100", 124, 4)])
def test_large_verification(name, certified, missed):
    report = rl.verify(case(name), "rcpc")
    assert (report.status, report.complete) == ("sound", False)
    assert (report.tally()["arrow", "certified"], len(report.missed_arrows)) == (certified, missed)
    assert any("some consistent DAG exists" in assumption for assumption in report.assumptions)


@pytest.mark.parametrize(
    ("name", "kind", "nodes"),
    [("intransitive-chain", "collider", "ABC"), ("meek-1-trap", "arrow", "DA"), ("meek-3-trap", "arrow", "CD")],
)
def test_known_unsound_claims_are_refuted(name, kind, nodes):
    oracle = case(name)
    graph = rl.pc(oracle).to_dict()
    if kind == "arrow":
        graph = rl.cpc(oracle).to_dict()
        graph["undirected"].remove(sorted(nodes))
        graph["directed"].append(list(nodes))
    report = rl.verify(oracle, graph)
    [claim] = [claim for claim in report.refuted if (claim.kind, claim.nodes) == (kind, tuple(nodes))]
    assert (report.status, claim.verdict) == ("unsound", "unsupported")
    assert twin.Twin.of(oracle).accepts(claim.witness)
    assert not twin.holds(kind, claim.nodes, claim.witness)


@pytest.mark.parametrize(
    ("size", "dags", "classes"), [(1, 1, 1), (2, 3, 2), (3, 25, 11), (4, 543, 185), (5, 29_281, 8_782)]
)
def test_counts_with_no_facts(size, dags, classes):
    """Robinson 1977; Gillispie and Perlman 2002."""
    oracle = rl.Facts(list("ABCDE"[:size]), unlisted="unknown")
    assert rl.count_dags(oracle) == len(set(rl.dag_arrows(oracle))) == dags
    assert rl.count_dags(oracle, classes=True) == classes


def test_counts_past_listing():
    assert rl.count_dags(rl.Facts(list("ABCDEF"), unlisted="unknown")) == 3_781_503
    assert rl.count_dags(rl.Facts(list("ABCDEFGH"), unlisted="unknown")) == 783_702_329_343


def test_says_when_the_own_graph_is_not_consistent():
    assert "own graph is not among" in rl.verify(case("cancelled-triangle")).notes[0]
    assert rl.verify(case("twin-colliders")).notes == ()


@pytest.mark.parametrize("name", [name for name in ANSWERS if "dags" in ANSWERS[name] and case(name).size <= 5])
def test_the_twin_gives_the_recorded_answer(name):
    dags, answer = twin.Twin.of(case(name)).dags(), ANSWERS[name]
    assert len(dags) == answer["dags"]
    if "exact" in answer:
        found = twin.exact(case(name).variables, dags)
        assert {group: found.get(group, []) for group in answer["exact"]} == answer["exact"]
