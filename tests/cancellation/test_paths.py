"""Cancelled paths, against the paper's examples and a twin that follows the definitions word for word."""

from fractions import Fraction
from itertools import combinations, pairwise

import networkx as nx
import pytest

import rcpc_logic as rl
import twin
from places import case, path_of
from rcpc_logic.api.cancellation import cancellation_notes
from twin_paths import book_breaches, book_parts, book_paths, random_model


@pytest.mark.parametrize("seed", range(45))
def test_the_twin_agrees(seed):
    model = random_model(seed)
    dag, unfaithful = model.dag, {}
    for x, y, given in twin.statements(model.variables):
        expected = {path: book_parts(model, path, given) for path in book_paths(dag, x, y, given)}
        if expected and model.independent(x, y, given):
            unfaithful[x, y, given] = expected
        result = rl.paths(model, rl.Fact(x, y, given, True).statement)
        assert sorted((path.nodes, set(path.cancelled)) for path in result.paths) == sorted(expected.items())
        assert result.independent == model.independent(x, y, given)
        assert result.d_separated == nx.is_d_separator(dag, x, y, set(given))
        assert result.uf_separated == all(expected.values())
        if isinstance(model, rl.Linear) and not given:
            assert sum(path.amount for path in result.paths) == model.covariance(x, y) == result.covariance
        else:
            assert all(path.amount is None for path in result.paths)
    listed = rl.paths(model)
    assert {c.fact[:3]: {p.nodes: set(p.cancelled) for p in c.paths} for c in listed.unfaithful} == unfaithful
    assert [len(c.fact.given) for c in listed.unfaithful] == sorted(len(given) for *_, given in unfaithful)
    assert set(listed.breaks) == set(book_breaches(dag, unfaithful))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("rcpc-example-1", {"A _||_ C | B, D": ["A -> B <- C", "A -> D <- C"]}),
        ("rcpc-example-2", {"A _||_ C": ["A -> B -> C", "A -> D -> C"], "B _||_ D | A, C": ["B -> C <- D"]}),
        ("cancelled-triangle", {"A _||_ C": ["A -> C", "A -> B -> C"]}),
        ("intransitive-chain", {"A _||_ C": ["A -> B -> C"]}),
        ("twin-colliders", {"A _||_ B | C, D": ["A -> C <- B", "A -> D <- B"]}),
    ],
)
def test_worked_cases(name, expected):
    assert {c.fact.statement: list(map(str, c.paths)) for c in rl.paths(case(name)).unfaithful} == expected


def test_an_amount_has_the_whole_variance_of_its_top():
    """A = 2U + W + noise has variance 6."""
    found = rl.paths(case("uf-separation-gap"), "C _||_ A").to_dict()["paths"]
    assert {"".join(path["nodes"]): Fraction(path["amount"]) for path in found} == {"CMA": 6, "CWA": -6}


def test_uf_separation_is_not_taken_for_independence(rcpc):
    answer = rcpc("paths", path_of("uf-separation-gap"), "U _||_ C", "--json").json
    assert (answer["independent"], answer["d_separated"], answer["uf_separated"]) == (False, False, True)
    assert answer["paths"] == [{"nodes": list("UAMC"), "cancelled": [list("AMC")], "amount": "2"}]


def test_every_planted_cancellation_is_found():
    """The planted ones are on 4-cycles: across the cycle, given nothing or given its other two corners."""
    model = case("planted-100")
    skeleton, planted = model.dag.to_undirected(), set()
    for x, y in combinations(sorted(model.variables), 2):
        for corners in combinations(sorted(nx.common_neighbors(skeleton, x, y)), 2):
            for given in ((), corners):
                if model.covariance(x, y, given) == 0 and not nx.is_d_separator(model.dag, x, y, set(given)):
                    planted.add((x, y, given))
    result = rl.paths(model)
    assert len(planted) == 10
    assert planted <= {c.fact[:3] for c in result.unfaithful}
    assert "neighbours" in result.to_dict()["tried"]


def test_unrelated_variables_hide_nothing():
    far = {"A -> B": 1, "B -> C": 1, "C -> D": 1, "A -> E": 1, "E -> F": 1, "F -> D": -1, "G -> A": 1}
    model = rl.Linear([*"ABCDEFG", *(f"X{at}" for at in range(20))], far)
    assert {c.fact for c in rl.paths(model).unfaithful} == {
        c.fact for c in rl.paths(rl.Linear(["A", "B", "C", "D", "E", "F", "G"], far)).unfaithful
    }


def test_paths_run_through_hidden_variables(rcpc):
    model = rl.Linear(list("ABL"), {"L -> A": 1, "L -> B": 2, "A -> B": -1}, hidden=["L"])
    (found,) = rl.paths(model).unfaithful
    assert {str(path): path.amount for path in found.paths} == {"A -> B": -2, "A <- L -> B": 2}
    with pytest.raises(rl.InputError, match="unknown variable 'L'"):
        rl.paths(model, "A _||_ L")


def test_limits_cut_an_endless_list_short(rcpc, tmp_path, monkeypatch):
    """The clock is one that ticks each time it is read."""
    ticks = iter(range(10**9))
    monkeypatch.setattr("rcpc_logic.model.clock.time", type("Clock", (), {"monotonic": ticks.__next__}))
    names = [f"X{at:02}" for at in range(60)]
    (tmp_path / "dense.toml").write_text(rl.case_text(rl.Graph(names, combinations(names, 2))))
    some = rcpc("paths", "dense.toml", "X00 _||_ X59", "--limit", 5, "--json")
    assert (some.code, len(some.json["paths"]), some.json["stopped"]) == (0, 5, "limit")
    late = rcpc("paths", "dense.toml", "X00 _||_ X59", "--time-limit", 200, "--json")
    assert (late.code, late.json["stopped"]) == (4, "time-limit")
    assert late.json["paths"]
    assert rl.paths(case("rcpc-example-2"), limit=2).stopped is None
    assert rl.paths(case("twin-colliders"), time_limit=0).stopped == "time-limit"


def test_a_long_path_needs_no_deep_stack():
    names = [f"X{at}" for at in range(1050)]
    (path,) = rl.paths(rl.Graph(names, pairwise(names)), "X0 _||_ X1049").paths
    assert path.nodes == tuple(names)


def test_the_command_gives_what_python_gives(rcpc):
    assert rcpc("paths", path_of("rcpc-example-2"), "--json").json == rl.paths(case("rcpc-example-2")).to_dict()


def test_bad_input(rcpc):
    rcpc("paths", path_of("three-causes")).refuses("DAG of its own")
    rcpc("paths", path_of("twin-colliders"), "A, B _||_ B").refuses("both sides")
    rcpc("paths", path_of("twin-colliders"), "A _||_ B | A").refuses("both tested and given")
    rcpc("paths", path_of("twin-colliders"), "--out", "paths.png").refuses(".svg or .tex")


def test_notes():
    (note,) = cancellation_notes(case("twin-colliders"), ("A", "C", "B"))
    assert "A -> C <- B and A -> D <- B" in note
    assert cancellation_notes(case("twin-colliders"), ("C", "A", "D")) == cancellation_notes(case("three-causes")) == ()
