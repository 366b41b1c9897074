"""Variables that have nothing to do with an edge must not hide the set that separates it."""

import json
import random
from itertools import pairwise, product

import pytest

import rcpc_logic as rl
from places import case
from rcpc_logic.oracles import base
from worlds import Own, random_dag

FAR = {("A", "B"): 1, ("A", "C"): 2, ("B", "C"): 1, ("C", "D"): 1}
PADDINGS = ("apart", "beside", "hanging")


def random_model(rng, size, discrete):
    """Small numbers, so that paths often cancel."""
    names = list("ABCDEF"[:size]) if size < 7 else [f"V{number:02}" for number in range(size)]
    arrows = sorted(random_dag(rng, names, 0.55 if size < 7 else 2.6 / size))
    if not discrete:
        return names, {arrow: rng.choice([-2, -1, 1, 2]) for arrow in arrows}
    tables = {}
    for name in names:
        parents = [tail for tail, head in arrows if head == name]
        quarters = [rng.choice([1, 2, 3]) for _ in range(2 ** len(parents))]
        tables[name] = {"parents": parents, "rows": [[f"{n}/4", f"{4 - n}/4"] for n in quarters]}
    return names, tables


def built(names, parameters):
    return (rl.Discrete if names[0] in parameters else rl.Linear)(names, parameters)


def inconsistent_models(seed, discrete):
    rng = random.Random(seed)
    while True:
        model = random_model(rng, rng.randint(4, 6), discrete)
        if not rl.count_dags(built(*model)):
            yield model


def padded(names, parameters, size, how):
    more = [f"P{number:02}" for number in range(size - len(names))]
    arrows = list({"apart": (), "beside": pairwise(more), "hanging": pairwise([names[size % len(names)], *more])}[how])
    if names[0] not in parameters:
        return rl.Linear(names + more, parameters | dict.fromkeys(arrows, 3))
    tables = {name: {"rows": [["1/3", "2/3"]]} for name in more}
    tables |= {head: {"parents": [tail], "rows": [["1/7", "6/7"], ["4/5", "1/5"]]} for tail, head in arrows}
    return rl.Discrete(names + more, parameters | tables)


@pytest.mark.parametrize(("discrete", "count"), [(False, 25), (True, 2)])
def test_padding_leaves_a_model_inconsistent(discrete, count):
    for model, _ in zip(inconsistent_models(0, discrete), range(count), strict=False):
        for size, how in product((13, 50), PADDINGS):
            assert rl.count_dags(padded(*model, size, how)) == 0, (model, size, how)


@pytest.mark.parametrize("how", PADDINGS)
def test_every_question_finds_the_far_separator(how):
    oracle = padded(list("ABCD"), FAR, 13, how)
    for source in (oracle, Own(oracle, semigraphoid=True)):
        assert rl.explain(source, "A - B").verdict == "inconsistent"
        report = rl.verify(source, "sgs", certificate=True)
        assert (report.status, rl.check(report.certificate, source).status) == ("inconsistent", "inconsistent")


def test_an_edge_on_no_cycle_can_cancel():
    """C is a leaf. B shows A's other parent along with A, and given B, C tells nothing of A."""
    oracle = padded(list("ABCD"), {("C", "A"): 2, ("A", "B"): 1, ("D", "A"): -2, ("D", "B"): 1}, 50, "hanging")
    assert oracle.independent("A", "C", ["B"])
    assert rl.count_dags(oracle) == 0


def test_against_refuses_a_dag_that_bridges_a_far_gap():
    """The other model has the same graph, and nothing in it cancels."""
    certificate = rl.verify(padded(list("ABCD"), FAR | {("A", "B"): 5}, 13, "apart"), certificate=True).certificate
    assert "bridges a gap" in rl.check(certificate, padded(list("ABCD"), FAR, 13, "apart")).problem


def separated_from_afar(padding=0):
    """The separator is the end of a long chain, in a part that is too large to try every set of."""
    chain = ["C", *(f"D{number:02}" for number in range(20))]
    weights = {("A", "B"): 1, ("A", "C"): 4, ("B", "C"): 4} | dict.fromkeys(pairwise(chain), 1)
    names = ["A", "B", *chain, *(f"P{number}" for number in range(padding))]
    oracle = rl.Linear(names, weights, noise={"C": "2/3"} | dict.fromkeys(chain[1:], "23/30"))
    assert oracle.independent("A", "B", ["D19"])
    return oracle


@pytest.mark.parametrize("padding", [0, 400])
def test_every_command_finds_the_set_that_pc_does(padding):
    oracle = separated_from_afar(padding)
    assert rl.compare(oracle)["pc"].status == rl.verify(oracle).status == "inconsistent"
    assert (rl.explain(oracle, "A - B").verdict, rl.count_dags(oracle)) == ("inconsistent", 0)


def test_a_set_that_the_algorithm_offers_is_asked_about(monkeypatch):
    monkeypatch.setattr("rcpc_logic.search.edges._far", lambda *_: {})
    oracle = separated_from_afar()
    unaware = rl.verify(oracle, "exact")
    assert (unaware.status, unaware.proviso) == ("sound", "some consistent DAG exists")
    graph = unaware.pattern.to_dict()
    for given, status in ((["D18"], "sound"), (["D19"], "inconsistent")):
        offer = {"x": "A", "y": "B", "given": given, "independent": True}
        assert rl.verify(oracle, graph | {"separating_sets": [offer]}).status == status


@pytest.mark.parametrize("discrete", [False, True])
def test_the_large_path_agrees_with_the_exhaustive_one(discrete, monkeypatch):
    rng, statuses = random.Random(2), set()
    for size in [6, 6, 6, 7, 7, 8, 8, 9, 10, 11, 12]:
        model = random_model(rng, size, discrete)
        pattern = rl.pc(built(*model))
        expected = rl.verify(built(*model), pattern), rl.count_dags(built(*model))
        with monkeypatch.context() as patch:
            patch.setattr(base, "ALWAYS_TABULATED", 1)
            report = rl.verify(oracle := built(*model), pattern, certificate=True)
            assert rl.check(report.certificate, oracle).problem is None
            assert rl.count_dags(oracle) == expected[1]
        assert (report.status, report.missed, report.proviso) == (expected[0].status, expected[0].missed, None)
        assert [claim.verdict for claim in report.claims] == [claim.verdict for claim in expected[0].claims]
        statuses.add(report.status)
    assert {"sound", "inconsistent"} <= statuses


def test_the_proviso_is_in_the_first_line_of_every_answer(rcpc, tmp_path):
    (tmp_path / "case.toml").write_text(rl.case_text(case("alarm-cancelled")))
    for command, *more in (["verify"], ["compare"], ["discover", "--algorithm", "exact"], ["explain", "HR -> CO"]):
        assert "rovided that some consistent DAG exists" in rcpc(command, "case.toml", *more).out.splitlines()[0]
    assert "only a certified verdict is final" in rcpc("verify", "case.toml").out.splitlines()[0]
    assert "is final" not in rcpc("verify", "case.toml", "--assume", "frugal").out
    for more in ([], ["--count"]):
        assert rcpc("dags", "case.toml", *more).err == "rcpc: provided that some consistent DAG exists:\n"
    rcpc("verify", "case.toml", "--certificate", "proof.json")
    forged = json.loads((tmp_path / "proof.json").read_text()) | {"proviso": False}
    assert "needs the proviso" in rl.check(forged, case("alarm-cancelled")).problem


def test_a_model_whose_edges_were_all_tried_needs_no_proviso():
    assert rl.verify(padded(list("ABCD"), FAR | {("A", "B"): 5}, 50, "beside")).proviso is None
    assert rl.verify(padded(["A"], {("A", "P00"): 1}, 50, "beside")).proviso is None
