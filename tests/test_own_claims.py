"""Kinds of claim that the package does not know, defined here and nowhere else, beside a brute force."""

import random
from itertools import combinations

import networkx as nx
import pytest

import rcpc_logic as rl
import twin
from fitted import GARDEN, costs_of_every_dag, linear_table, random_table
from places import CASES
from rcpc_logic.model.bits import members
from rcpc_logic.model.kinds import Ancestor, Arrow
from worlds import random_world


class Fork(rl.Kind):
    name, noun, signs = "fork", "fork", ("<-", "->")

    def holds(self, graph, nodes):
        return bool(graph[nodes[0]] >> nodes[1] & graph[nodes[2]] >> nodes[1] & 1)

    def clauses(self, atoms, nodes):
        return [atoms.arrow(nodes[1], nodes[0]), atoms.arrow(nodes[1], nodes[2])]


class ParentsAre(rl.Kind):
    """In a DAG of four variables, the parents of the variable are just the set."""

    name, noun, signs, sets = "parents-are", "family", ("<=",), 1

    def holds(self, graph, nodes):
        return graph[nodes[0]] == nodes[1]

    def clauses(self, atoms, nodes):
        child, parents = nodes
        others = (other for other in range(4) if other != child and not parents >> other & 1)
        return [
            *(atoms.arrow(p, child) for p in members(parents)),
            *((-n,) for o in others for n in atoms.arrow(o, child)),
        ]


class CausesNone(rl.Kind):
    name, noun, signs, sets = "causes-none", "lack of effect", ("~/>",), 1

    def holds(self, graph, nodes):
        return not any(Ancestor().holds(graph, (nodes[0], effect)) for effect in members(nodes[1]))

    def clauses(self, atoms, nodes):
        return [(-atom,) for effect in members(nodes[1]) for atom in atoms.ancestor(nodes[0], effect)]


def claims_on(variables):
    for name in variables:
        for size in range(3):
            for others in combinations([other for other in variables if other != name], size):
                yield from (f"{name} {sign} {', '.join(others) or '{}'}" for sign in ("<=", "~/>"))


def holds(claim, dag):
    [name], [others], graph = claim.nodes, claim.sets, nx.DiGraph(list(dag))
    graph.add_node(name)
    return (
        set(graph.pred[name]) == set(others)
        if claim.kind == "parents-are"
        else not nx.descendants(graph, name) & {*others}
    )


def check(claims, dags, may_yet_hold=lambda claim: False):
    for claim in claims:
        found = {holds(claim, dag) for dag in dags} | ({True} if may_yet_hold(claim) else set())
        assert claim.verdict == ("unsupported" if len(found) == 2 else "certified" if True in found else "contradicted")
        if claim.verdict != "certified":
            assert frozenset(claim.witness) in dags
            assert not holds(claim, claim.witness)
    return {claim.verdict for claim in claims}


def test_on_facts():
    rng, seen = random.Random(0), set()
    for _ in range(12):
        world = random_world(rng, 4)
        options = world.options | {"assume": "faithful"}
        dags = set(map(frozenset, twin.Twin(world.variables, world.facts, "faithful", **world.knowledge).dags()))
        report = rl.verify(world.oracle, "exact", claims=claims_on(world.variables), **options)
        seen |= check([claim for claim in report.claims if claim.sets], dags)
    assert seen == {"certified", "unsupported", "contradicted"}


@pytest.mark.parametrize("seed", [0, 1])
def test_on_a_table(seed):
    frame = random_table(4, 3, 400, seed, 0)
    report = rl.verify(rl.from_data(frame), claims=claims_on(list(frame)))
    costs = costs_of_every_dag(frame, report.fit.costing)
    plausible = {dag for dag, cost in costs.items() if cost <= min(costs.values()) + report.fit.margin}
    edges, standing = set(map(frozenset, report.fit.best)), {claim.nodes for claim in report.fit.trusted}

    def by_an_unseen_edge(claim):
        lacking = claim.kind == "parents-are" and any({*claim.nodes, parent} not in edges for parent in claim.sets[0])
        return lacking and any(holds(claim, dag) for dag in costs if standing <= dag)

    assert len(check([claim for claim in report.claims if claim.sets], plausible, by_an_unseen_edge)) == 3


@pytest.mark.parametrize("on_data", [False, True])
def test_in_explanations_and_in_the_report(on_data):
    names = ["rain", "slippery", "sprinkler", "wet"]
    oracle = rl.from_data(linear_table(GARDEN, 3000, 0)) if on_data else rl.Graph(names, list(GARDEN))
    assert rl.explain(oracle, "wet <= sprinkler, rain").verdict == "certified"
    assert ("wet", "slippery") in rl.explain(oracle, "rain ~/> slippery, sprinkler").witness
    report = rl.verify(oracle, claims=["wet <= sprinkler, rain", "rain ~/> slippery, sprinkler"])
    assert report.status == "unsound"
    assert report.to_dict()["claims"][-1]["sets"] == [["slippery", "sprinkler"]]
    page = rl.to_html(oracle, report)
    assert "rain, sprinkler (family)" in page
    assert "rain ~/> slippery, sprinkler (lack of effect)" in page


def test_a_kind_with_three_variables():
    chain, collider = (rl.Graph(list("ABC"), arrows) for arrows in (["A -> B", "B -> C"], ["A -> B", "C -> B"]))
    assert rl.explain(chain, "A <- B -> C").verdict == "unsupported"
    assert rl.explain(collider, "A <- B -> C").verdict == "contradicted"


def test_defining_a_class_changes_no_verdict():
    class Mine(Arrow):
        def clauses(self, atoms, nodes):
            return []

    class SameSigns(Mine):
        name = "same-signs"

    class OtherFork(Fork):
        def clauses(self, atoms, nodes):
            return []

    oracle = rl.load(CASES / "twin-colliders.toml")
    assert rl.explain(oracle, "C -> A").verdict == "contradicted"
    assert rl.explain(oracle, "A <- C -> B").verdict == "contradicted"
