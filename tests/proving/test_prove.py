"""`rcpc prove`, `rl.prove` and `assert_proved`."""

from itertools import combinations

import dratify
import pytest
from pysat.formula import CNF

import rcpc_logic as rl
import twin
from rcpc_logic.testing import assert_proved, census_oracles

RULES = """
def r1_through_ambiguous(graph, a, b):
    return graph.some(graph.parents(a), lambda c: graph.gap(c, b) & graph.no(graph.collider(c, a, b)))

def r3_through_ambiguous(graph, a, b):
    def apart(c, d):
        return graph.unshielded(c, a, d) & graph.no(graph.collider(c, a, d))
    return graph.some(graph.parents(b), lambda c: graph.some(graph.parents(b), lambda d: apart(c, d)))

def of_release_0_2(graph, a, b):
    return bool(graph.children(a) & graph.parents(b))

def never_ends(graph, a, b):
    while len(graph.variables) > 3:
        pass
    return False
"""


@pytest.fixture
def planted(rcpc, tmp_path, monkeypatch):
    (tmp_path / "planted_rules.py").write_text(RULES)
    monkeypatch.syspath_prepend(tmp_path)


def test_rcpc_is_proved_sound_and_says_no_more(rcpc):
    run = rcpc("prove", "--variables", 6, "--json")
    assert (run.code, run.json["algorithm"], run.json["variables"], run.json["counterexample"]) == (0, "rcpc", 6, None)
    assert run.json["every_size"] == ["R1", "R2", "R3", "R4"]
    text = rcpc("prove", "--variables", 4, "--family", "gaussoid").out
    assert all(words in text for words in ("PROVED", "up to 4 variables", "gaussoid", "adjacency-faithful"))


def test_meeks_first_three_rules_are_complete_under_faithfulness_and_two_are_not():
    assert_proved(rule=["R1", "R2", "R3"], property="complete", assume="faithful", variables=5)
    with pytest.raises(AssertionError, match=r"(?s)incomplete on 4 variables.*--assume faithful.*# case.toml"):
        assert_proved(rule=["R1", "R2"], property="complete", assume="faithful")


@pytest.mark.parametrize(
    "options, size",
    [
        (["--rule", "planted_rules:r1_through_ambiguous"], 3),
        (["--algorithm", "cpc", "--rule", "planted_rules:r3_through_ambiguous"], 4),
        (["--rule", "planted_rules:r1_through_ambiguous", "--property", "complete"], 3),
        (["--algorithm", "cpc", "--property", "complete"], 4),
        (["--property", "complete", "--family", "gaussoid"], 4),
    ],
)
def test_a_counterexample_is_a_distribution_that_replays(options, size, rcpc, planted):
    run = rcpc("prove", *options, "--json")
    found = run.json["counterexample"]
    assert (run.code, run.json["proved"], run.json["variables"], len(found["variables"])) == (1, False, size - 1, size)
    command = rcpc("prove", *options, "--out", "found.toml").out.splitlines()[-1].split("`")[1].split()[1:]
    assert rcpc(*command).code == 1
    oracle, report = rl.load("found.toml"), rcpc(*command, "--json").json
    assert found["real_distribution"] and isinstance(oracle, rl.Linear | rl.Discrete)
    dags = twin.Twin.of(oracle, required=found["knowledge"]).dags()
    if found["kind"] == "unsound":
        assert any(twin.verdict(claim["kind"], claim["nodes"], dags) != "certified" for claim in report["claims"])
    else:
        assert {twin.verdict(claim["kind"], claim["nodes"], dags) for claim in report["missed"]} == {"certified"}


def test_a_rule_may_rely_on_those_before_it():
    def rest_of_r1(graph, a, b):
        """c -> a with b apart from c. Under faithfulness, CPC's test has drawn b -> a if that is a collider."""
        return graph.some(graph.parents(a), lambda c: graph.gap(c, b))

    def after_r2(graph, a, b):
        return graph.some(graph.children(b), lambda c: graph.arrow(c, a))

    proof = rl.prove(rule=rest_of_r1, assume="faithful", variables=5)
    assert (proof.proved, proof.every_size) == (True, ())
    assert rl.prove(rule=["R2", after_r2], variables=5).proved
    assert rl.prove(rule=[after_r2, "R2"], variables=5).counterexample.kind == "unsound"


def test_a_solution_that_does_not_replay_is_excluded(monkeypatch):
    def rule(graph, a, b):
        """On 3 variables, R5 marks such a triple only once an arrow leaves b."""
        unmarked = graph.every(graph.children(b), lambda _: False)
        return unmarked & graph.some(graph.variables, lambda c: graph.noncollider(a, b, c) & graph.independent(a, c))

    assert rl.prove(rule=["R5", rule], variables=3).proved
    monkeypatch.setattr("rcpc_logic.proving.prover.MOST_EXCLUDED", 0)
    proof = rl.prove(rule=["R5", rule], variables=3)
    assert (proof.proved, proof.counterexample, proof.variables) == (False, None, 2)
    assert "no run reached" in str(proof)


def dependence_without_a_walk(graph):
    def lacks_one(x, y):
        sets = graph.subsets(graph.variables)
        return graph.some(sets, lambda s: graph.dependent(x, y, s) & graph.no(graph.possible_walk(x, y, s)))

    return graph.some(combinations(graph.variables, 2), lambda pair: lacks_one(*pair))


def walk_across_an_independence(graph):
    """No contradiction, since paths may cancel."""
    return graph.some(combinations(graph.variables, 2), lambda xy: graph.independent(*xy) & graph.open_walk(*xy))


def test_a_supposition_is_proved_or_refuted_as_a_census_finds():
    right, wrong = map(rl.ByContradiction, (dependence_without_a_walk, walk_across_an_independence))
    assert_proved("cpc", "complete", rule=right, variables=4)
    for oracle in census_oracles(4, "semigraphoid", labelled=False):
        pattern = rl.skeleton(oracle).cpc_triples().close([*rl.MEEK_RULES, right]).pattern()
        assert set(pattern.directed) == frozenset.intersection(*twin.Twin.of(oracle).dags())
    found = rl.prove("cpc", rule=wrong).counterexample
    assert (found.kind, len(found.variables)) == ("unsound", 3)


def test_the_formula_and_its_proof_check(rcpc, tmp_path):
    assert rcpc("prove", "--variables", 4, "--cnf", "rcpc").code == 0
    steps = [list(map(int, line.split()[:-1])) for line in (tmp_path / "rcpc.drup").read_text().splitlines()]

    def refutes(clauses):
        formula = dratify.CNF()
        for clause in clauses:
            formula.add(map(dratify.from_dimacs, clause))
        checker = dratify.DRATChecker(formula, check_rat=False)
        return all(checker.check_step("a", list(map(dratify.from_dimacs, step))) for step in steps)

    clauses = CNF(from_file=tmp_path / "rcpc.cnf").clauses
    assert (steps[-1], refutes(clauses), refutes(clauses[:-1])) == ([], True, False)


def test_the_time_limit_gives_the_largest_size_settled(rcpc, planted):
    run = rcpc("prove", "--rule", "planted_rules:never_ends", "--time-limit", 1, "--json")
    assert (run.code, run.json["proved"], run.json["timed_out"]) == (4, False, True)
    assert run.json["variables"] <= 3
    with pytest.raises(AssertionError, match="UNDECIDED"):
        assert_proved(time_limit=0)


def test_bad_requests_are_refused(rcpc, planted):
    rcpc("prove", "--rule", "planted_rules:of_release_0_2").refuses("planted_rules.py, line 11", "graph.some")
    rcpc("prove", "--rule", "R7").refuses("unknown rule")
    rcpc("prove", "--rule", "planted_rules:missing").refuses("cannot load")
    rcpc("prove", "--algorithm", "rcpc-plus").refuses("cpc")
    assert rcpc("prove", "--algorithm", "CPC+r6", "--rule", "R5", "--variables", 3).out.startswith("PROVED: cpc+R6+R5 ")
    rcpc("prove", "--variables", 13).refuses("12 variables")
    rcpc("prove", "--out", "found.csv").refuses(".toml")
    for options in {"variables": 1}, {"assume": "frugal"}, {"family": "linear"}, {"property": "same"}, {"rule": 3}:
        with pytest.raises(rl.InputError):
            rl.prove(**options)


def test_a_case_file_s_knowledge_adds_to_the_caller_s(tmp_path):
    text = 'variables = ["A", "B", "C", "D"]\n[graph]\nedges = ["A -> B", "C -> D"]\n[knowledge]\nrequired = ["B -> A"]'
    (tmp_path / "case.toml").write_text(text)
    oracle = rl.load(tmp_path / "case.toml")
    assert rl.cpc(oracle, knowledge={"tiers": [["C"], ["D"]]}).directed == (("B", "A"), ("C", "D"))
    (tmp_path / "case.toml").write_text(text.replace('required = ["B -> A"]', 'tiers = [["B"], ["A"]]'))
    both = rl.cpc(rl.load(tmp_path / "case.toml"), knowledge={"tiers": [["C"], ["D"]]})
    assert both.directed == (("B", "A"), ("C", "D"))
    (tmp_path / "case.toml").write_text(text.replace("required", "fails"))
    assert rl.exact(rl.load(tmp_path / "case.toml"), knowledge={"exogenous": ["D"]}).directed == (
        ("A", "B"),
        ("D", "C"),
    )
    (tmp_path / "case.toml").write_text(text.replace("B -> A", "B -> Z"))
    with pytest.raises(rl.InputError, match=r"knowledge.*'Z'"):
        rl.load(tmp_path / "case.toml")
