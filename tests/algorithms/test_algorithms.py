"""The procedural algorithms beside their definitions, written out slowly."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rcpc_logic as rl
import twin
from book import by_the_book
from places import case
from rcpc_logic.testing import faithful_oracles, unfaithful_oracles
from worlds import worlds

PROCEDURES = ("sgs", "pc", "pc-1991", "cpc", "rcpc")


@pytest.mark.parametrize("name", PROCEDURES[:-1])
@given(
    world=worlds(complete=True, with_knowledge=False), depth=st.sampled_from([None, None, 0, 1]), start=st.booleans()
)
def test_skeleton_and_triples_follow_the_definition(name, world, depth, start):
    edges, triples = by_the_book(name, world.variables, world.facts, depth, start)
    pattern = rl.discover(world.oracle, name, max_depth=depth, start="verma-pearl" if start else None)
    assert twin.skeleton(pattern.directed + pattern.undirected + pattern.bidirected) == edges
    assert {key: set(getattr(pattern, key)) for key in triples} == triples


@given(faithful_oracles(max_variables=5))
def test_all_are_complete_under_faithfulness(oracle):
    expected = twin.exact(oracle.variables, twin.Twin.of(oracle, faithful=True).dags())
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
def test_verma_and_pearls_start_leaves_cpc_and_rcpc_unchanged(oracle):
    for algorithm in (rl.cpc, rl.rcpc):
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
