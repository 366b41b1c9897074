"""The solver for large oracles, which asks as it goes, beside the twin and beside the solver that knows every fact."""

import math
import random
from itertools import combinations, count, pairwise

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rcpc_logic as rl
import twin
from places import case
from rcpc_logic.logic.explain import reasons
from rcpc_logic.logic.solve import seeds
from rcpc_logic.oracles import base
from rcpc_logic.search import skeleton
from rcpc_logic.testing import unfaithful_oracles
from worlds import Own, random_dag


def as_if_large(patch, unaided=False):
    """Small oracles take the large ones' path. `unaided` leaves the gaps and edges to the solver, as at a hub."""
    patch.setattr(base, "ALWAYS_TABULATED", 1)
    if unaided:
        patch.setattr(skeleton, "QUICK_SETS", 0)
        patch.setattr(seeds, "_NEIGHBOURS_FOR_AN_EDGE_LEMMA", 0)


@given(unfaithful_oracles(family=["linear", "discrete"], max_variables=5), st.booleans(), st.randoms())
def test_on_demand_agrees_with_the_twin(oracle, unaided, rng):
    required = [arrow for arrow in oracle.dag.edges if rng.random() < 0.1]
    dags, knowledge = twin.Twin.of(oracle, required=required).dags(), rl.Knowledge(required)
    with pytest.MonkeyPatch.context() as patch:
        as_if_large(patch, unaided)
        found, expected = rl.exact(oracle, knowledge=knowledge).to_dict(), twin.exact(oracle.variables, dags)
        assert {key: found[key] for key in expected} == expected
        assert rl.count_dags(oracle, knowledge=knowledge) == len(dags)
        assert set(map(frozenset, rl.dag_arrows(oracle, knowledge=knowledge))) == set(dags)
        report = rl.verify(oracle, "pc", knowledge=knowledge, certificate=True)
        assert all(claim.verdict == twin.verdict(claim.kind, claim.nodes, dags) for claim in report.claims)
        assert rl.check(report.certificate, oracle).problem is None


def chained_cancellations(rng, size):
    """A sparse linear model in which several 4-cycles cancel, some of them in series."""
    names = [f"V{number:02}" for number in range(size)]
    weights = {}
    start = 0
    while start + 4 <= size:
        a, b, c, d = names[start : start + 4]
        s, t, u = rng.sample(range(2, 60), 3)
        weights |= {(a, b): s * u, (b, d): t, (a, c): s, (c, d): -t * u}
        start += rng.choice([3, 3, 4, 5])
    for tail, head in rng.sample(list(combinations(names, 2)), rng.randint(0, 2)):
        weights.setdefault((tail, head), rng.randint(61, 999))
    return rl.Linear(names, weights)


@pytest.mark.parametrize("seed", range(25))
def test_counting_by_parts_agrees_with_listing(seed, monkeypatch):
    oracle = chained_cancellations(random.Random(seed), 11)
    listed = set(rl.dag_arrows(oracle))
    classes = len(set(map(twin.equivalence_class, listed)))
    assert (rl.count_dags(oracle), rl.count_dags(oracle, classes=True)) == (len(listed), classes)
    if listed:
        exact = rl.exact(oracle)
        as_if_large(monkeypatch)
        assert (rl.count_dags(oracle), rl.count_dags(oracle, classes=True), rl.exact(oracle)) == (
            len(listed),
            classes,
            exact,
        )


@pytest.mark.parametrize("seed", range(40))
def test_counting_partial_facts_by_parts_agrees_with_listing(seed):
    rng, names = random.Random(seed), list("ABCDEFGH")
    graph = rl.Graph(names, random_dag(rng, names, 0.22))
    facts = {s: graph.independent(*s) for s in twin.statements(names) if len(s[2]) < 2}
    free = twin.skeleton(graph.dag.edges) | {frozenset(rng.sample(names, 2))}
    gaps = [(x, y, tuple(v for v in names if v not in (x, y))) for x, y in combinations(names, 2) if {x, y} not in free]
    oracle = rl.Facts(
        names, gaps, [s for s, holds in facts.items() if not holds and rng.random() < 0.05], unlisted="unknown"
    )
    assert rl.count_dags(oracle) == len(set(rl.dag_arrows(oracle))) > 0


def two_class_copies(copies):
    """Copies of a model that has two classes of consistent DAGs, since its paths from A to D cancel."""
    one = {"AB": 2, "AC": 2, "BC": -2, "BD": 1, "CD": 1}
    weights = {(f"{a}{copy}", f"{b}{copy}"): weight for copy in range(copies) for (a, b), weight in one.items()}
    return [f"{letter}{copy}" for copy in range(copies) for letter in "ABCD"], weights


def test_the_parts_of_a_large_model_that_have_several_classes_are_counted_apart():
    one, oracle = twin.Twin.of(rl.Linear(*two_class_copies(1))).dags(), rl.Linear(*two_class_copies(20))
    assert len(set(map(twin.equivalence_class, one))) == 2
    assert (rl.count_dags(oracle), rl.count_dags(oracle, classes=True)) == (len(one) ** 20, 2**20)


@pytest.mark.parametrize("ends", ["AA", "BA", "DA", "BD", "DD"])
@pytest.mark.parametrize("link", ["arrow", "fork", "collider"])
def test_such_parts_when_linked_count_as_they_list(ends, link, monkeypatch):
    (names, weights), x, y = two_class_copies(2), f"{ends[0]}0", f"{ends[1]}1"
    arrows = {"arrow": [(x, y)], "fork": [("M", x), ("M", y)], "collider": [(x, "M"), (y, "M")]}[link]
    model = [*names, "M"], weights | dict.fromkeys(arrows, 37)
    listed = set(rl.dag_arrows(rl.Linear(*model)))
    as_if_large(monkeypatch)
    assert rl.count_dags(rl.Linear(*model)) == len(listed) > 0


def test_parts_that_share_a_cycle_are_not_independent():
    oracle = rl.Facts(
        list("ABCD"), ["A _||_ C", "B _||_ D"], ["A _||_ B | C, D", "C _||_ D | A, B"], unlisted="unknown"
    )
    required = [("B", "C"), ("D", "A")]
    assert (
        rl.count_dags(oracle, knowledge=rl.Knowledge(required))
        == len(twin.Twin.of(oracle, required=required).dags())
        == 3
    )


def test_counts_are_exact_past_listing():
    """Sixty copies of a cancelled 4-cycle, each counted alone by the twin, beside a clique of 8."""
    names, weights = [], {}
    for copy in range(60):
        a, b, c, d = four = [f"{letter}{copy}" for letter in "ABCD"]
        names += four
        weights |= {(a, b): 6, (b, d): 5, (a, c): 2, (c, d): -15}
    one = twin.Twin.of(rl.Linear(names[:4], dict(list(weights.items())[:4]))).dags()
    clique = list("STUVWXYZ")
    weights |= dict(zip(combinations(clique, 2), random.Random(1).sample(range(100, 9999), 28), strict=True))
    oracle = rl.Linear(names + clique, weights)
    assert rl.count_dags(oracle) == len(one) ** 60 * math.factorial(8)
    assert rl.count_dags(oracle, classes=True) == len(set(map(twin.equivalence_class, one))) ** 60


CHILDREN = [f"C{number}" for number in range(30)]
HUBS = {
    "children": [("H", child) for child in CHILDREN],
    "parents": [(child, "H") for child in CHILDREN],
    "linked children": [("H", child) for child in CHILDREN] + list(pairwise(CHILDREN)),
    "two parents": [(parent, child) for child in CHILDREN for parent in "GH"],
    "two joined parents": [("G", "H"), *((parent, child) for child in CHILDREN for parent in "GH")],
}


@pytest.mark.parametrize("shape", HUBS)
@pytest.mark.parametrize("linear", [False, True])
def test_hubs(shape, linear):
    """In each of these shapes, the forced arrows are those of the unshielded colliders."""
    arrows, names, rng = HUBS[shape], ["G", "H", *CHILDREN], random.Random(0)
    oracle = rl.Linear(names, {arrow: rng.randint(2, 9999) for arrow in arrows}) if linear else rl.Graph(names, arrows)
    edges, colliders = twin.equivalence_class(arrows)
    pattern = rl.exact(oracle)
    assert twin.skeleton(pattern.directed + pattern.undirected) == edges
    assert set(pattern.directed) == {(end, b) for a, b, c in colliders for end in (a, c)}
    report = rl.verify(oracle, pattern, certificate=True)
    assert (report.status, report.complete, rl.check(report.certificate, oracle).problem) == ("sound", True, None)


@pytest.mark.parametrize("seed", range(6))
def test_plain_d_separation_gives_the_cpdag_under_either_assumption(seed):
    rng, names = random.Random(seed), [f"V{number}" for number in range(40)]
    oracle = rl.Graph(names, random_dag(rng, names, 0.08))
    assert rl.exact(oracle) == rl.exact(oracle, assume="faithful") == rl.pc(oracle) == rl.rcpc(oracle)
    assert rl.check(rl.verify(oracle, "pc", assume="faithful", certificate=True).certificate, oracle)
    first = next(rl.dags(oracle))
    assert nx.is_directed_acyclic_graph(first)
    assert twin.equivalence_class(first.edges) == twin.equivalence_class(oracle.dag.edges)


def test_a_large_own_oracle_must_say_that_it_is_a_semigraphoid():
    names = [f"V{number:02}" for number in range(17)]
    chain = rl.Graph(names, pairwise(names))
    with pytest.raises(rl.LimitError, match="semigraphoid = True"):
        rl.exact(Own(chain))
    assert rl.count_dags(Own(chain, semigraphoid=True)) == 17


@settings(max_examples=40)
@given(unfaithful_oracles(family="linear", max_variables=5))
def test_explanations_with_the_skeleton_given_are_minimal(oracle):
    edges = twin.skeleton(oracle.dag.edges)
    with pytest.MonkeyPatch.context() as patch:
        as_if_large(patch)
        patch.setattr(reasons, "ALWAYS_TABULATED", 1)
        results = [rl.explain(oracle, " -> ".join(arrow)) for arrow in rl.exact(oracle).directed[:2]]
    same_skeleton = [dag for dag in twin.all_dags(oracle.variables) if twin.skeleton(dag) == edges]
    for result in results:
        facts = twin.facts_from([fact.to_dict() for fact in result.facts])
        assert result.skeleton_given
        assert all(oracle.independent(*statement) == holds for statement, holds in facts)
        for left_out in [None, *facts]:
            judge = twin.Twin(oracle.variables, [fact for fact in facts if fact != left_out])
            assert all(result.claim.nodes in dag for dag in same_skeleton if judge.accepts(dag)) == (left_out is None)


def test_a_large_inconsistent_oracle_has_a_conflict_at_each_cancelled_edge():
    names, weights = [], {}
    for copy in range(4):
        a, b, c, d = four = [f"{letter}{copy}" for letter in "ABCD"]
        names += four
        weights |= {(a, b): 1, (b, c): 2, (c, d): 3, (a, d): -6}
    oracle = rl.Linear(names, weights)
    report = rl.verify(oracle, "rcpc", certificate=True)
    assert report.status == "inconsistent"
    assert {conflict.variables[0][1] for conflict in report.conflicts} == set("0123")
    assert rl.check(report.certificate, oracle)


def test_an_explanation_that_is_cut_short_says_so_and_still_suffices(monkeypatch):
    monkeypatch.setattr(reasons, "_ALWAYS_MINIMAL", 0)
    monkeypatch.setattr(reasons, "_SMALL_PROPOSALS", 0)
    result = rl.explain(case("twin-colliders"), "A -> C")
    dags = twin.Twin("ABCD", twin.facts_from([fact.to_dict() for fact in result.facts])).dags()
    assert (result.minimal, twin.verdict("arrow", ("A", "C"), dags)) == (False, "certified")


def test_large_knowledge_clash_names_the_fact():
    with pytest.raises(rl.Inconsistent) as caught:
        rl.exact(case("alarm-cancelled"), knowledge=rl.Knowledge(required=["HR -> BP"]))
    [conflict] = caught.value.conflicts
    [fact] = conflict.facts
    assert (fact.x, fact.y, fact.independent, str(conflict.knowledge[0])) == ("BP", "HR", True, "HR -> BP is required")
    assert case("alarm-cancelled").independent(fact.x, fact.y, fact.given)


def test_limits_name_the_way_out():
    star, names = rl.Graph(["H", *CHILDREN], HUBS["children"]), ["H", *CHILDREN]
    for job, way_out in [
        (lambda: rl.sgs(star), "--max-depth"),
        (lambda: rl.pc(star), "--algorithm exact"),
        (lambda: rl.pc(rl.Graph(names, HUBS["children"], ["C0 _||_ C1"])), "--max-depth"),
        (lambda: rl.rcpc(rl.Graph([*names, "G"], [*HUBS["children"], ("C0", "G")])), "--algorithm exact"),
        (lambda: rl.exact(rl.Facts(names, unlisted="dependent")), "unknown"),
        (lambda: rl.exact(rl.Graph(names, combinations(names, 2))), "sparser"),
        (lambda: rl.exact(case("alarm-cancelled"), assume="faithful"), "adjacency-faithful"),
        (lambda: rl.count_dags(rl.Facts(names, unlisted="unknown")), "--limit"),
    ]:
        with pytest.raises(rl.LimitError, match=way_out):
            job()


@pytest.mark.parametrize(
    ("name", "algorithm", "status", "misses"),
    [("meek-3-trap", rl.pc, "unsound", False), ("twin-colliders", rl.cpc, "sound", True)],
)
def test_wherever_time_runs_out_nothing_false_is_said(monkeypatch, name, algorithm, status, misses):
    """The clock ticks each time it is read. A tick is short, so that there is time to write down what was settled."""
    oracle, tick = case(name), 2**-12
    pattern, dags = algorithm(oracle), twin.Twin.of(oracle).dags()
    monkeypatch.setattr("rcpc_logic.model.clock.time", type("Clock", (), {"monotonic": count(0, tick).__next__}))
    reports, limit = [], 0
    while (report := rl.verify(oracle, pattern, time_limit=(limit := limit + tick), certificate=True)).timed_out:
        reports.append(report)
        assert all(c.verdict in ("undecided", twin.verdict(c.kind, c.nodes, dags)) for c in report.claims)
        assert all(twin.verdict(c.kind, c.nodes, dags) == "certified" for c in report.missed)
        assert report.complete is not True
        assert report.certificate is None or rl.check(report.certificate, oracle)
    assert {report.status for report in reports} == {"undecided", status}
    assert (any(report.missed for report in reports), any(report.certificate for report in reports)) == (misses, True)


@pytest.mark.parametrize("linear", [False, True])
def test_a_large_tree_forces_only_what_lies_below_a_known_arrow(linear):
    rng, names = random.Random(0), [f"V{number:03}" for number in range(120)]
    arrows = [(rng.choice(names[:at]), names[at]) for at in range(1, len(names))]
    oracle = rl.Linear(names, dict.fromkeys(arrows, 2)) if linear else rl.Graph(names, arrows)
    tail, head = arrows[2]
    below = nx.DiGraph([(tail, head), *nx.bfs_edges(oracle.dag, head)])
    pattern = {"variables": names, "directed": arrows}
    report = rl.verify(oracle, pattern, knowledge=rl.Knowledge([arrows[2]]), ancestors=True, certificate=True)
    certified = {claim.nodes for claim in report.claims if (claim.kind, claim.verdict) == ("arrow", "certified")}
    assert certified == set(below.edges)
    assert {claim.nodes for claim in report.ancestors} == set(nx.transitive_closure(below).edges)
    assert rl.check(report.certificate, oracle).problem is None
    assert rl.verify(oracle, ancestors=True).ancestors == ()


def test_a_count_of_far_too_many_mags_is_refused():
    """Each of the 15 causes may be confounded with the effect or not."""
    oracle = rl.Graph(["H", *CHILDREN[:15]], HUBS["parents"][:15])
    with pytest.raises(rl.LimitError, match="open marks"):
        rl.count_dags(oracle, hidden_causes=True)
    assert rl.count_dags(oracle, hidden_causes=True, classes=True) == 1


def test_classes_of_mags_that_differ_only_at_the_end_of_a_long_discriminating_path():
    """Five variables are the fewest that have one. The figure is by brute force."""
    assert rl.count_dags(rl.Facts(list("ABCDE"), unlisted="unknown"), hidden_causes=True, classes=True) == 24_259


@pytest.mark.parametrize(("size", "step", "limit"), [(201, 1, "200 variables"), (30, 2, "20 independent cycles")])
def test_a_large_linear_model_with_hidden_causes_is_refused(size, step, limit):
    names = [f"V{number:03}" for number in range(size)]
    arrows = {*pairwise(names), *zip(names, names[step:], strict=False)}
    with pytest.raises(rl.LimitError, match=rf"{limit}.*plain \[graph\]"):
        rl.exact(rl.Linear(names, dict.fromkeys(arrows, 3)), hidden_causes=True)


def test_a_model_that_is_too_dense_is_refused_before_the_algorithm_runs():
    def algorithm(oracle):
        pytest.fail("it ran")

    names = [f"V{number:02}" for number in range(16)]
    weights = {pair: 2 + at**2 for at, pair in enumerate(combinations(names, 2))}
    with pytest.raises(rl.LimitError, match="over 14 possible neighbours"):
        rl.verify(rl.Linear(names, weights), algorithm)
