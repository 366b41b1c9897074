"""The solver beside the brute-force twin, on complete and partial facts, knowledge and both assumptions."""

from itertools import combinations, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rcpc_logic as rl
import twin
from worlds import random_pattern, worlds

randoms = st.randoms(use_true_random=True)


@given(worlds())
def test_lists_and_counts_the_same_dags(world):
    expected = world.twin.dags()
    found = [frozenset(arrows) for arrows in rl.dag_arrows(world.oracle, **world.options)]
    assert sorted(map(sorted, found)) == sorted(map(sorted, expected))
    assert rl.count_dags(world.oracle, **world.options) == len(expected)


@given(worlds().filter(lambda world: len(world.facts) > 20 or len(world.variables) < 5))
def test_lists_and_counts_the_same_classes(world):
    classes = {twin.equivalence_class(arrows) for arrows in world.twin.dags()}
    assert rl.count_dags(world.oracle, classes=True, **world.options) == len(classes)
    found = list(rl.dag_arrows(world.oracle, classes=True, **world.options))
    assert len(set(found)) == len(found) == len(classes)
    if len(world.variables) < 5:
        every = twin.all_dags(world.variables)
        unions = {frozenset().union(*(d for d in every if twin.equivalence_class(d) == key)) for key in classes}
        assert set(map(frozenset, found)) == unions


@given(worlds())
def test_exact_pattern(world):
    if not (dags := world.twin.dags()):
        with pytest.raises(rl.Inconsistent):
            rl.exact(world.oracle, **world.options)
        return
    expected = twin.exact(world.variables, dags)
    found = rl.exact(world.oracle, **world.options).to_dict()
    assert {key: found[key] for key in expected} == expected


@given(worlds(), randoms)
def test_verdicts_witnesses_and_certificate(world, rng):
    pattern, dags = random_pattern(rng, world.variables), world.twin.dags()
    report = rl.verify(world.oracle, pattern, certificate=True, **world.options)
    assert rl.check(report.certificate, world.oracle).problem is None
    if not dags:
        assert (report.status, report.claims, report.missed) == ("inconsistent", (), ())
        return
    drawn = {frozenset(pair) for pair in pattern.directed + pattern.undirected + pattern.possible}
    gaps = [("gap", pair) for pair in combinations(world.variables, 2) if frozenset(pair) not in drawn]
    expected = {key: twin.verdict(*key, dags) for key in gaps + [(c.kind, c.nodes) for c in pattern.claims()]}
    counted = [key for key in gaps if expected[key] == "certified"]
    assert {(c.kind, c.nodes): c.verdict for c in report.claims} == {
        k: v for k, v in expected.items() if k not in counted
    }
    assert report.gaps == {"certified": len(counted)}
    assert (report.status == "sound") == (set(expected.values()) <= {"certified"})
    for claim in report.refuted:
        assert world.twin.accepts(claim.witness)
        assert not twin.holds(claim.kind, claim.nodes, claim.witness)
    forced = set(map(tuple, twin.exact(world.variables, dags)["directed"]))
    assert {claim.nodes for claim in report.missed_arrows} == forced - set(pattern.directed)
    assert all(twin.verdict(claim.kind, claim.nodes, dags) == "certified" for claim in report.missed)


def subsets_of_premises(world, facts, knowledge):
    """The DAGs that fit all the premises, and then those that fit all but one, for each in turn."""
    premises = [*twin.facts_from([fact.to_dict() for fact in facts]), *knowledge]
    assert all(world.facts[statement] == holds for statement, holds in premises[: len(facts)])
    given = world.options["knowledge"]
    stated = {
        "required": world.twin.required,
        "forbidden": world.twin.forbidden,
        "exogenous": given.exogenous,
        **{key: [claim.key[:2] for claim in getattr(given, key)] for key in ("holds", "fails")},
    }

    def entry(piece):
        return (piece.claim, piece.nodes) if piece.claim else piece.nodes if len(piece.nodes) > 1 else piece.nodes[0]

    assert all(entry(piece) in stated[piece.kind] for piece in knowledge)
    for left_out in [None, *premises]:
        kept = [premise for premise in premises if premise is not left_out]
        known = {kind: [entry(piece) for piece in kept if piece[0] == kind] for kind in stated}
        yield world.twin_of([p for p in kept if p[0] not in known], **known).dags()


@given((worlds() | worlds(4, hidden_causes=True)).filter(lambda world: len(world.variables) > 2), randoms)
def test_explanations_are_sufficient_and_minimal(world, rng):
    dags = world.twin.dags()
    claims = [
        rl.Claim(kind, nodes)
        for kind in ("arrow", "edge", "gap", "ancestor")
        for nodes in permutations(world.variables, 2)
    ]
    claims += [
        rl.Claim(kind, nodes) for kind in ("collider", "noncollider") for nodes in permutations(world.variables, 3)
    ]
    claim = rng.choice(
        [c for c in claims if dags and twin.holds(c.kind, c.nodes, dags[0])] if dags and rng.random() < 0.7 else claims
    )
    result = rl.explain(world.oracle, str(claim), **world.options)
    assert result.verdict == (twin.verdict(claim.kind, claim.nodes, dags) if dags else "inconsistent")
    if result.verdict == "unsupported":
        assert {frozenset(result.witness), frozenset(result.example)} <= set(dags)
        assert [twin.holds(claim.kind, claim.nodes, dag) for dag in (result.witness, result.example)] == [False, True]
    elif dags:
        assert not result.skeleton_given
        found = [
            twin.verdict(claim.kind, claim.nodes, d) for d in subsets_of_premises(world, result.facts, result.knowledge)
        ]
        assert found[0] == result.verdict
        assert result.verdict not in found[1:]


@given(worlds() | worlds(4, hidden_causes=True) | worlds(4, assume="triangle-faithful"), randoms)
def test_conflicts_are_minimal_and_disjoint(world, rng):
    for statement in rng.sample(sorted(world.facts), min(3, len(world.facts))):
        world.facts[statement] = not world.facts[statement]
    conflicts = rl.verify(world.oracle, rl.Pattern(world.variables), **world.options).conflicts
    assert bool(conflicts) == (not world.twin.dags())
    used = [premise for conflict in conflicts for premise in (*conflict.facts, *conflict.knowledge)]
    assert len(set(used)) == len(used)
    for conflict in conflicts[:2]:
        all_of_them, *all_but_one = subsets_of_premises(world, conflict.facts, conflict.knowledge)
        assert not all_of_them
        assert all(all_but_one)


@given(worlds(complete=True))
def test_cpc_and_rcpc_claim_only_what_is_forced(world):
    dags = world.twin.dags()
    for algorithm in (rl.cpc, rl.rcpc):
        pattern = algorithm(world.oracle, knowledge=world.options["knowledge"])
        assert not dags or all(twin.verdict(c.kind, c.nodes, dags) == "certified" for c in pattern.claims())


@given(worlds())
def test_forced_ancestors(world):
    if dags := world.twin.dags():
        report = rl.verify(world.oracle, "exact", ancestors=True, certificate=True, **world.options)
        forced = [
            pair for pair in permutations(world.variables, 2) if all(twin.holds("ancestor", pair, d) for d in dags)
        ]
        assert [claim.nodes for claim in report.ancestors] == forced
        assert rl.check(report.certificate, world.oracle).problem is None


@given(st.integers(2, 5), randoms)
def test_the_dags_that_extend_a_partly_directed_graph(size, rng):
    variables = tuple("ABCDE"[:size])
    graph = random_pattern(rng, variables).to_dict() | {"colliders": [], "noncolliders": []}
    triples = rl.Pattern.from_dict(graph).settled_triples()
    graph["ambiguous"] = [triple for triple in triples if rng.random() < 0.2]
    arrows, edges = set(map(tuple, graph["directed"])), twin.skeleton(graph["directed"] + graph["undirected"])
    barred = {
        (a, b, c) for a, b, c in triples if (a, b, c) not in graph["ambiguous"] and not {(a, b), (c, b)} <= arrows
    }
    expected = {
        dag
        for dag in twin.all_dags(variables)
        if arrows <= dag
        and edges == twin.skeleton(dag) - twin.skeleton(graph["possible"])
        and barred.isdisjoint(twin.equivalence_class(dag)[1])
    }
    pattern = rl.Pattern.from_dict(graph)
    assert sorted(map(sorted, expected)) == sorted(sorted(dag.edges) for dag in rl.dags(pattern))
    assert rl.count_dags(pattern) == len(expected)
