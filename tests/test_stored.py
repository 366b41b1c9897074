"""Files that each release wrote must open whole."""

import json

import pytest

import rcpc_logic as rl
from places import ROOT, case

STORED = ROOT / "tests" / "stored"


@pytest.mark.parametrize(
    ("kind", "status"), [("linear", "sound"), ("discrete", "inconsistent"), ("graph", "unsound"), ("facts", "sound")]
)
def test_a_case_file_and_its_version_1_certificate(rcpc, kind, status):
    path, certificate = STORED / f"{kind}-1.toml", STORED / f"{kind}-certificate-1.json"
    assert json.loads(certificate.read_text())["version"] == 1
    result = rcpc("check", certificate, "--against", path, "--json").json
    assert (result["problem"], result["status"]) == (None, status)


def test_a_version_1_certificate_can_be_exported(rcpc):
    assert rl.check(STORED / "certificate-1.json", case("meek-3-trap")).status == "unsound"
    assert rcpc("export", STORED / "linear-certificate-1.json", "B -> C", "--out", "claim").code == 0


def test_a_pattern_keeps_all_that_it_had():
    stored = json.loads((STORED / "pattern-1.json").read_text())
    assert stored["non_markov"]
    assert rl.read_graph(STORED / "pattern-1.json").to_dict() == stored


@pytest.mark.parametrize(
    ("name", "version", "status"),
    [
        ("partial-certificate-2", 2, "unsound"),
        ("partial-frugal-certificate-2", 2, "unsound"),
        ("partial-hidden-certificate-2", 2, "unsound"),
        ("partial-certificate-3", 3, "sound"),
        ("partial-gaussoid-certificate-3", 3, "unsound"),
    ],
)
def test_a_certificate_on_partial_facts_keeps_its_meaning(name, version, status):
    """Each is about A -> C. Release 0.2 applied no axioms, so its witness against that arrow still counts."""
    certificate = json.loads((STORED / f"{name}.json").read_text())
    result = rl.check(certificate, rl.load(STORED / "partial-2.toml"))
    assert (certificate["version"], result.problem, result.status) == (version, None, status)


@pytest.mark.parametrize(
    ("name", "problem"),
    [("garden", None), ("gate", None), ("twins", "gaps: no plausible DAG has them all together")],
)
def test_a_version_2_certificate_on_data(name, problem):
    """Release 0.2 wrongly called a graph sound that leaves Y apart from both of two twins."""
    certificate = json.loads((STORED / f"{name}-certificate-2.json").read_text())
    assert (certificate["version"], rl.check(certificate).status) == (2, "sound")
    assert rl.check(certificate, rl.load(STORED / f"{name}.csv")).problem == problem


@pytest.mark.parametrize("version", [3, 4])
@pytest.mark.parametrize("name", ["garden", "holes"])
def test_a_later_certificate_on_data_is_held_to_the_terms_of_its_version(name, version):
    certificate, data = json.loads((STORED / f"{name}-certificate-{version}.json").read_text()), STORED / f"{name}.csv"
    assert (certificate["version"], rl.check(certificate, rl.load(data)).problem) == (version, None)
    assert "other costs" in rl.check(certificate | {"version": 7 - version}, rl.load(data)).problem


@pytest.mark.parametrize(("version", "drawn"), [(3, []), (4, ["ac", "bc"])])
def test_a_reason_is_held_to_the_rule_of_its_version(version, drawn):
    """Given c, its causes correlate at 0.04, which was too faint for release 0.3."""
    certificate = json.loads((STORED / f"chain-certificate-{version}.json").read_text())
    data = rl.load(STORED / "chain.cov.txt")
    assert list(map("".join, certificate["pattern"]["directed"])) == drawn
    assert rl.check(certificate, data).problem is None
    assert "visible reason" in rl.check(certificate | {"version": 7 - version}, data).problem


@pytest.mark.parametrize(("name", "version"), [("partial-certificate-3", 2), ("partial-certificate-2", 1)])
def test_an_earlier_version_number_does_not_switch_checks_off(name, version):
    certificate = json.loads((STORED / f"{name}.json").read_text())
    false_claim = [{"kind": "ancestor", "nodes": ["C", "A"], "verdict": "certified"}]
    forged = certificate | {"version": version, "further" if version == 2 else "ancestors": false_claim}
    assert f"which version {version} does not" in rl.check(forged).problem
