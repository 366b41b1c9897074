"""Edges, paths and triples as knowledge on data, against the cost of every DAG."""

import copy
import random

import networkx as nx
import pytest

import rcpc_logic as rl
from fitted import costs_of_every_dag, every_dag, holds, linear_table, random_table
from rcpc_logic.model.claims import Claim

CHAIN = linear_table({("A", "B"): 1, ("B", "C"): 1}, 500, 0, "D")
LENGTHS = {"ancestor": 2, "edge": 2, "collider": 3, "noncollider": 3}


def agrees(knowledge, dag):
    def is_true(claim):
        ends = claim.nodes[::2]
        return holds(claim, dag) and not (len(claim.nodes) == 3 and (ends in dag or ends[::-1] in dag))

    return all(map(is_true, knowledge["holds"])) and not any(map(is_true, knowledge["fails"]))


@pytest.mark.parametrize("seed", range(15))
def test_margins_and_plausible_dags_are_those_of_every_dag_that_agrees(seed):
    rng, frame = random.Random(seed), random_table(4, 3 + seed % 2, 300, seed)
    knowledge = {"holds": [], "fails": []}
    for kind in rng.choices(list(LENGTHS), [3, 1, 1, 1], k=1 + seed % 3):
        knowledge[rng.choice(["holds", "fails"])].append(Claim(kind, tuple(rng.sample(sorted(frame), LENGTHS[kind]))))
    report = rl.verify(frame, "rcpc", knowledge=rl.Knowledge(**knowledge), certificate=True, ancestors=True)
    checked = rl.check(report.certificate, frame, knowledge=rl.Knowledge(**knowledge))
    assert checked.valid, checked
    allowed = [dag for dag in every_dag(tuple(sorted(frame))) if agrees(knowledge, dag)]
    assert (report.status == "inconsistent") == (not allowed)
    if not allowed:
        return
    costs = costs_of_every_dag(frame, report.fit.costing)
    least = min(map(costs.get, allowed))
    assert report.fit.cost == pytest.approx(least, abs=0.01)
    for claim in (*report.fit.trusted, *report.ancestors):
        rival = min((costs[dag] for dag in allowed if not holds(claim, dag)), default=None)
        assert claim.margin == (rival and pytest.approx(rival - least, abs=0.01))
    assert all(frozenset(claim.witness) in allowed for claim in report.claims if claim.witness is not None)
    listed = {frozenset(dag.edges) for dag in rl.dags(frame, knowledge=rl.Knowledge(**knowledge))}
    assert {dag for dag in allowed if costs[dag] <= least + report.fit.margin} <= listed <= set(allowed)


def test_a_known_path_directs_a_chain_and_is_named_as_the_reason():
    knowledge = {"holds": ["C ~> A"]}
    report = rl.verify(CHAIN, "exact", knowledge=knowledge, certificate=True)
    assert {claim.nodes: claim.reason.known for claim in report.fit.trusted} == dict.fromkeys(
        [("C", "B"), ("B", "A")], "C ~> A holds"
    )
    assert not rl.check(report.certificate, CHAIN, knowledge={"forbidden": ["A -> C"]}).valid
    forged = copy.deepcopy(report.certificate)
    forged["knowledge"] = {"forbidden": [["A", "C"]]}
    assert not rl.check(forged, CHAIN).valid
    assert all(nx.has_path(dag, "C", "A") for dag in rl.dags(CHAIN, knowledge=knowledge))


def test_a_conflict_names_just_the_knowledge_in_it_and_is_proved():
    circle = ["A ~> B", "B ~> C", "C ~> A"]
    report = rl.verify(CHAIN, "rcpc", knowledge={"holds": [*circle, "A - D"]}, certificate=True)
    assert [sorted(map(str, conflict.knowledge)) for conflict in report.conflicts] == [[f"{c} holds" for c in circle]]
    assert rl.check(report.certificate, CHAIN).valid
    forged = copy.deepcopy(report.certificate)
    forged["knowledge"]["holds"].remove("C ~> A")
    assert not rl.check(forged, CHAIN).valid


def test_knowledge_that_the_data_speak_against_is_doubted():
    (doubt,) = rl.verify(CHAIN, "exact", knowledge={"fails": ["A ~> C", "C ~> A", "B ~> A", "B ~> C"]}).fit.doubts[:1]
    assert doubt.kind == "knowledge"


def test_a_table_too_wide_to_honour_a_path_is_refused():
    with pytest.raises(rl.LimitError, match='cannot honour that "V00 ~> V01 holds"'):
        rl.exact(random_table(21, 5, 100, 0), knowledge={"holds": ["V00 ~> V01"]})
