"""The checker's messages, what it asks of the input, and an outside proof checker beside it."""

import json
import subprocess
import sys
from itertools import pairwise

import pytest

import rcpc_logic as rl
from places import case, path_of
from samples import gaussian


@pytest.fixture
def proof(rcpc, tmp_path):
    rcpc("verify", path_of("twin-colliders"), "--certificate", "proof.json")
    return tmp_path / "proof.json"


def test_truncated_and_foreign_files_are_invalid(rcpc, proof):
    whole = proof.read_text()
    for text in [
        whole[: len(whole) // 2],
        "[]",
        '{"format": "other"}',
        whole.replace('"version":3', '"version":4'),
        "[" * 10**5,
    ]:
        proof.write_text(text)
        run = rcpc("check", proof)
        assert (run.code, run.out[:8], run.err) == (1, "INVALID:", "")


def test_the_first_bad_step_is_named(proof):
    certificate = json.loads(proof.read_text())
    for number in (9, 5):
        certificate["lemmas"][number]["clause"].pop()
    assert rl.check(certificate).problem.startswith("lemma 5: ")


def test_against_finds_facts_and_dags_that_are_not_the_inputs(rcpc, proof):
    assert "see --against" in " ".join(rcpc("check", proof, "--json").json["trusted"])
    assert "does not give it" in rcpc("check", proof, "--against", path_of("non-markov-disambiguation")).out
    assert "variables" in rcpc("check", proof, "--against", path_of("noisy-xor")).out
    chain = rl.Graph(list("ABC"), ["A -> B", "B -> C"])
    fewer_facts = rl.verify(rl.Facts(list("ABC"), ["A _||_ C | B"], unlisted="unknown"), chain.dag, certificate=True)
    assert rl.check(fewer_facts.certificate)
    assert rl.check(fewer_facts.certificate, chain).problem.startswith("DAG")
    assert rl.check(proof, knowledge={"required": ["A -> C"]}).problem.startswith("knowledge")


def test_against_checks_gaps_given_in_bulk():
    oracle = case("alarm-cancelled")
    certificate = rl.verify(oracle, certificate=True).certificate
    arrows = [*oracle.dag.edges]
    weights = {(a, b): oracle.weights[oracle.names.index[b]][oracle.names.index[a]] for a, b in arrows}
    other = rl.Linear(oracle.variables, weights | {("HISTORY", "PAP"): 1})
    assert rl.check(certificate, other).problem.startswith("gaps")


@pytest.mark.parametrize(
    ("name", "claim"),
    [
        ("twin-colliders", "A -> C"),
        ("twin-colliders", "C - A - D"),
        ("alarm-cancelled", "HR -> CO"),
        ("noisy-xor", None),
    ],
)
def test_an_outside_checker_accepts_the_exported_proof(rcpc, tmp_path, name, claim):
    drup = pytest.importorskip("drup", reason="drup has a wheel only for CPython 3.11 on Linux")
    rcpc("verify", path_of(name), "--certificate", "proof.json")
    assert rcpc("export", "proof.json", *filter(None, [claim]), "--out", "claim").code == 0
    formula, steps = (
        [
            list(map(int, line.split()[:-1]))
            for line in (tmp_path / file).read_text().splitlines()
            if line[0] not in "cp"
        ]
        for file in ("claim.cnf", "claim.drup")
    )
    assert drup.check_proof(formula, steps).outcome == drup.Outcome.VALID
    if claim:  # without the denial of the claim, the lemmas have a model
        assert drup.check_proof(formula[:-1], steps).outcome == drup.Outcome.INVALID


def test_the_checker_loads_no_solver_and_no_algorithm(proof):
    program = (
        "import sys; from rcpc_logic.cli.main import main; code = main(sys.argv[1:]);"
        "print(code, [m for m in sys.modules "
        "if m.startswith(('pysat', 'pysolvers', 'rcpc_logic.logic', 'rcpc_logic.algo'))])"
    )
    command = [sys.executable, "-c", program, "check", proof, "--against", path_of("twin-colliders")]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout.endswith("0 []\n")


def test_the_wording_of_the_assumptions_proves_nothing(proof):
    certificate = json.loads(proof.read_text()) | {"assumptions": ["nothing at all"]}
    result = rl.check(certificate)
    assert result.valid
    assert any(line.startswith("adjacency-faithful") for line in result.trusted)
    assert "nothing at all" not in result.trusted


@pytest.mark.parametrize("hidden_causes", [False, True])
def test_against_refuses_a_graph_that_is_not_markov_to_a_large_distribution(hidden_causes):
    """No fact that the certificate lists goes against the collider, and it claims nothing."""
    names = [f"V{number:02}" for number in range(14)]
    oracle = rl.Linear(names, dict.fromkeys(pairwise(names), 2))
    nothing = {"variables": names, "possible": list(pairwise(names))}
    certificate = rl.verify(oracle, nothing, hidden_causes=hidden_causes, certificate=True).certificate
    certificate.update(facts=[], lemmas=[], proof=[], missed=[])
    certificate["dags"] = [[list(arrow) for arrow in pairwise(names)]]
    assert rl.check(certificate, oracle).problem is None
    certificate["dags"][0][5:6] = [["V06", "V05"], ["V05", "V06"]][: 1 + hidden_causes]
    assert rl.check(certificate).problem is None
    assert "d-separates two variables that are dependent" in rl.check(certificate, oracle).problem


def test_on_data_an_assumed_edge_cannot_be_called_certified():
    oracle = rl.from_data(gaussian(arrows=("AB", "BC"), names="ABC"))
    certificate = rl.verify(oracle, assume="adjacency-faithful", certificate=True).certificate
    assert rl.check(certificate, oracle).problem is None
    assumed = next(claim for claim in certificate["claims"] if claim["verdict"] == "assumed")
    assert not rl.check(certificate | {"missed": [assumed]})
    assumed["verdict"] = "certified"
    assert "cannot have that verdict" in rl.check(certificate).problem


def test_on_data_the_recorded_threshold_is_the_one_that_counts():
    oracle = rl.from_data(gaussian(rows=200))
    certificate = rl.verify(oracle, assume="adjacency-faithful", certificate=True).certificate
    assert 0 < certificate["threshold"] < 0.001
    assert "does not give it" in rl.check(certificate | {"threshold": 1e-200}, oracle).problem
    assert "above alpha" in rl.check(certificate | {"threshold": 0.5}).problem


def test_a_case_file_s_own_knowledge_must_be_the_certificate_s(tmp_path):
    text = 'variables = ["A", "B", "C"]\n[graph]\nedges = ["A -> B", "B -> C"]\n'
    (tmp_path / "plain.toml").write_text(text)
    (tmp_path / "known.toml").write_text(text + '[knowledge]\nrequired = ["A -> B"]')
    plain, known, more = rl.load(tmp_path / "plain.toml"), rl.load(tmp_path / "known.toml"), {"holds": ["A ~> C"]}
    unsupported = rl.verify(plain, claims=["B -> C"], certificate=True).certificate
    assert rl.check(unsupported, known).problem == "knowledge: it lacks some of the input's own"
    certificate = rl.verify(known, knowledge=more, certificate=True).certificate
    assert rl.check(certificate, known) and rl.check(certificate, known, knowledge=more)
    assert not rl.check(certificate, plain, knowledge=more)


def test_it_says_when_no_axioms_were_applied_to_partial_facts():
    facts = rl.Facts(list("ABCD"), ["A _||_ B | D", "B _||_ D | C"], ["B _||_ D | A, C"], unlisted="unknown")
    for axioms in "none", "semigraphoid":
        result = rl.check(rl.verify(facts, "exact", axioms=axioms, certificate=True).certificate, facts)
        assert result.valid and any("listed facts only" in line for line in result.trusted) == (axioms == "none")
