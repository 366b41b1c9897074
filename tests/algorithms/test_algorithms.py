"""The procedural algorithms beside their definitions, written out slowly."""

import random
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rcpc_logic as rl
import twin
from book import Rcpc, by_the_book
from places import case
from rcpc_logic.algorithms import separators
from rcpc_logic.model import clock
from rcpc_logic.model.clock import reporting
from rcpc_logic.testing import census_oracles, faithful_oracles, unfaithful_oracles
from worlds import Own, random_dag, worlds

PROCEDURES = ("sgs", "pc", "pc-1991", "cpc", "rcpc", "rcpc-plus")


@pytest.mark.parametrize("name", PROCEDURES[:4])
@given(
    world=worlds(complete=True, with_knowledge=False), depth=st.sampled_from([None, None, 0, 1]), start=st.booleans()
)
def test_skeleton_and_triples_follow_the_definition(name, world, depth, start):
    edges, triples = by_the_book(name, world.variables, world.facts, depth, start)
    pattern = rl.discover(world.oracle, name, max_depth=depth, start="verma-pearl" if start else None)
    assert twin.skeleton(pattern.directed + pattern.undirected + pattern.bidirected) == edges
    assert {key: set(getattr(pattern, key)) for key in triples} == triples


def check_rcpc_beside_the_book(oracle):
    pattern, book = rl.rcpc(oracle), Rcpc(oracle.variables, twin.facts_of(oracle))
    assert set(pattern.directed) == book.arrows
    assert {key: set(getattr(pattern, key)) for key in book.triples} == book.triples
    return set(pattern.rules.values())


def test_rcpc_follows_the_book_on_every_small_oracle():
    cases = map(case, ("rcpc-example-1", "rcpc-example-2", "retraced-walk", "meek-3-trap"))
    rules = [check_rcpc_beside_the_book(o) for o in (*cases, *census_oracles(4, "semigraphoid", labelled=False))]
    assert set().union(*rules) >= {"collider", "R1", "R2", "R3", "R5", "R6"}


@settings(max_examples=80)
@given(unfaithful_oracles(min_variables=5, max_variables=6))
def test_rcpc_follows_the_book(oracle):
    check_rcpc_beside_the_book(oracle)


@given(faithful_oracles(max_variables=5))
def test_all_are_complete_under_faithfulness(oracle):
    expected = twin.exact(oracle.variables, twin.Twin.of(oracle, assume="faithful").dags())
    for name in PROCEDURES:
        found = rl.discover(oracle, name).to_dict()
        assert {key: found[key] for key in expected} == expected


@given(faithful_oracles(min_variables=4, max_variables=5), st.randoms())
def test_meeks_rules_are_complete_with_knowledge(oracle, rng):
    """Meek 1995. R4 is needed only here."""
    required = [arrow for arrow in oracle.dag.edges if rng.random() < 0.3]
    expected = twin.exact(oracle.variables, twin.Twin.of(oracle, required=required).dags())
    assert rl.pc(oracle, knowledge=rl.Knowledge(required)).to_dict()["directed"] == expected["directed"]


def test_r4():
    oracle = rl.Graph(list("ABCD"), ["C -> D", "D -> B", "A -> B", "A -> C", "A -> D"])
    assert rl.cpc(oracle, knowledge=rl.Knowledge(["C -> D", "D -> B"])).rules["A", "B"] == "R4"


@given(worlds(complete=True, with_knowledge=False), st.randoms())
def test_order_of_variables_changes_nothing(world, rng):
    independent = [statement for statement, holds in world.facts.items() if holds]
    shuffled = rl.Facts(rng.sample(world.variables, len(world.variables)), independent, unlisted="dependent")
    for name in PROCEDURES:
        assert rl.discover(shuffled, name).to_dict() | {"variables": 0} == rl.discover(world.oracle, name).to_dict() | {
            "variables": 0
        }


@given(unfaithful_oracles(max_variables=6))
def test_verma_and_pearls_start_changes_only_pc(oracle):
    for algorithm in (rl.pc_1991, rl.cpc, rl.rcpc):
        assert algorithm(oracle, start="verma-pearl") == algorithm(oracle, start="complete")


def test_rules_and_non_markov_statements_are_recorded():
    """Lee and Kocaoglu 2024, Figure 1."""
    first, second = rl.rcpc(case("rcpc-example-1")), rl.rcpc(case("rcpc-example-2"))
    assert (first.rules["A", "B"], first.rules["A", "D"]) == ("R5", "collider")
    assert [fact.statement for fact in first.non_markov] == ["A _||_ C | B, D"]
    assert (second.rules["D", "C"], second.rules["B", "C"]) == ("R1", "R6")


CHAIN = rl.Graph(list("ABC"), ["A -> B", "B -> C"])


@pytest.mark.parametrize("name", (*PROCEDURES, "exact"))
def test_forbidding_a_gap_invents_no_collider(name):
    pattern = rl.discover(CHAIN, name, knowledge=rl.Knowledge(forbidden=["A -> C", "C -> A"]))
    assert (pattern.undirected, pattern.directed, pattern.notes) == ((("A", "B"), ("B", "C")), (), ())


@pytest.mark.parametrize("name", PROCEDURES)
def test_knowledge_is_kept_and_its_clash_reported(name):
    pattern = rl.discover(CHAIN, name, knowledge=rl.Knowledge(required=["A -> C"]))
    assert ("A", "C") in pattern.directed
    assert "A and C are independent given B" in pattern.notes[0]
    triangle = rl.Graph(list("ABC"), ["A -> B", "B -> C", "A -> C"])
    pattern = rl.discover(triangle, name, knowledge=rl.Knowledge(forbidden=["A -> C", "C -> A"]))
    assert (pattern.directed, pattern.ambiguous) == ((), (("A", "B", "C"),))
    assert "forbidden both ways" in pattern.notes[0]
    collider = rl.Graph(list("ABC"), ["A -> B", "C -> B"])
    pattern = rl.discover(collider, name, knowledge=rl.Knowledge(tiers=[["B"], ["A"]]))
    assert (pattern.directed, pattern.colliders) == ((("B", "A"),), ())
    assert "knowledge rules that out" in pattern.notes[0]


@pytest.mark.parametrize("name", PROCEDURES)
def test_clashing_colliders_give_a_bidirected_edge(name):
    hidden = rl.Graph(list("XYZWL"), ["X -> Y", "L -> Y", "L -> Z", "W -> Z"])
    facts = [statement for statement in twin.statements("XYZW") if hidden.independent(*statement)]
    pattern = rl.discover(rl.Facts(list("XYZW"), facts, unlisted="dependent"), name)
    assert (pattern.bidirected, pattern.faults) == ((("Y", "Z"),), ("bidirected edge Y <-> Z",))


def test_an_unknown_statement_is_named():
    with pytest.raises(rl.InputError, match=r'needs "\w _\|\|_ \w \| \w, \w", which is unknown'):
        rl.pc(case("first-order-facts"))
    assert rl.pc(case("first-order-facts"), max_depth=1).colliders


@pytest.mark.parametrize("seed", range(3))
def test_one_separating_set_decides_a_triple_of_a_large_graph(seed):
    names = [f"V{number}" for number in range(30)]
    graph = rl.Graph(names, random_dag(random.Random(seed), names, 0.1))
    for name in ("pc-1991", "cpc"):
        assert rl.discover(graph, name) == rl.discover(Own(graph, semigraphoid=True), name) == rl.exact(graph)


@pytest.mark.parametrize("name", ["pc-1991", "cpc", "rcpc"])
def test_screening_whole_pools_changes_nothing(name, monkeypatch):
    expected = rl.discover(case("planted-100"), name)
    monkeypatch.setattr(separators, "_SCREENED_FROM_LENGTH", 0)
    monkeypatch.setattr(separators, "_WORTH_SCREENING", 0)
    assert rl.discover(case("planted-100"), name) == expected
    monkeypatch.setattr(separators, "MAX_POOL", -1)
    assert rl.discover(case("planted-100"), name) == expected


@pytest.mark.parametrize("name", PROCEDURES[1:])
def test_a_large_distribution_s_surprising_gaps_come_with_their_sets(name):
    weights = {"A -> B": 1, "B -> C": 1, "A -> C": -1}
    model = rl.Linear([*"ABC", *(f"V{number}" for number in range(11))], weights)
    for oracle in (model, Own(model, semigraphoid=True)):
        assert [fact.statement for fact in rl.discover(oracle, name).separating_sets] == ["A _||_ C"]


def cut_at(stage, monkeypatch):
    """The clock jumps past any limit as this stage begins."""
    now = SimpleNamespace(seconds=0)
    monkeypatch.setattr(clock, "time", SimpleNamespace(monotonic=lambda: now.seconds))

    def listener(begun, done, total):
        if begun == stage:
            now.seconds += 10_000
            clock.checkpoint()

    return reporting(listener)


def test_the_time_limit_on_data_gives_the_graph_so_far(monkeypatch):
    a, b, c, d = np.random.default_rng(0).standard_normal((4, 2000))
    oracle = rl.from_data({"A": a, "B": a + b, "C": a + c, "D": 2 * a + b + c + d})
    with cut_at("adjacencies, sets of 2", monkeypatch):
        pattern = rl.discover(oracle, time_limit=1000)
        assert rl.verify(oracle, rl.rcpc, time_limit=1000, assume="adjacency-faithful").status == "undecided"
    assert (pattern.undecided, pattern.directed, pattern.colliders) == (True, (), ())
    assert set(pattern.undirected) == {("A", "B"), ("A", "C"), ("A", "D"), ("B", "D"), ("C", "D")}
    assert "depth 1" in pattern.notes[-1]
    with cut_at("triples", monkeypatch):
        pattern = rl.discover(oracle, time_limit=1000)
    assert (pattern.undecided, len(pattern.undirected)) == (True, 4)
    assert not rl.discover(oracle, time_limit=1000).undecided
