"""Explanations that a person can follow: short, near the claim, and with the argument spelt out."""

import rcpc_logic as rl
import twin
from places import case


def test_a_collider_in_two_steps():
    result = rl.explain(case("alarm-cancelled"), "HR -> CO")
    assert (result.kind, result.nodes) == ("arrow", ("HR", "CO"))
    assert [step.text for step in result.argument] == [
        "Suppose CO -> HR.",
        "HR and STROKEVOLUME are dependent given all other variables, but no path between them can be open: a "
        "contradiction.",
        "Therefore HR -> CO holds in every consistent DAG.",
    ]
    assert "CO is given, and is no collider since CO -> HR" in result.argument[1].closed[0]


def test_a_cycle_is_named():
    chain = rl.Graph(list("ABC"), ["A -> B", "B -> C", "A -> C"])
    steps = rl.explain(chain, "C -> A", knowledge={"required": ["A -> B", "B -> C"]}).steps
    assert steps[:2] == ("Suppose C -> A.", "  The knowledge requires A -> B. So A -> B.")
    assert steps[-2] == "  But A -> B -> C and C -> A close a cycle: a contradiction."


def test_bystanders_stay_out_of_it():
    inner = case("twin-colliders")
    weights = {
        arrow: inner.weights[inner.names.index[arrow[1]]][inner.names.index[arrow[0]]] for arrow in inner.dag.edges
    }
    noise = dict(zip(inner.names.sorted, inner.noise, strict=True))
    oracle = rl.Linear(["0", "1", "2", "3", *"ABCD"], weights | {("0", "1"): 2, ("2", "1"): 3}, noise)
    result = rl.explain(oracle, "A -> C")
    assert (result.verdict, result.skeleton_given, result.minimal) == ("certified", True, True)
    assert len(result.facts) <= 6
    assert {name for fact in result.facts for name in (fact.x, fact.y)} <= set("ABCD")
    assert "Suppose C -> A." in result.steps


def test_an_ancestor_can_be_forced_where_no_path_is():
    oracle = case("forced-ancestor")
    dags = twin.Twin.of(oracle).dags()
    forced = twin.digraph(oracle.variables, frozenset.intersection(*dags))
    report = rl.verify(oracle, ancestors=True)
    unpathed = [c.nodes for c in report.ancestors if not twin.holds("ancestor", c.nodes, forced.edges)]
    assert unpathed
    assert all(twin.verdict("ancestor", nodes, dags) == "certified" for nodes in unpathed)
    assert rl.explain(oracle, " ~> ".join(unpathed[0])).verdict == "certified"


def test_the_steps_for_an_ancestor_use_the_supposition():
    steps = rl.explain(case("forced-ancestor"), "A ~> D").steps
    assert "Suppose A is no ancestor of D." in steps
    assert "  A is no ancestor of D, but A -> D would be a directed path. So not A -> D." in steps
