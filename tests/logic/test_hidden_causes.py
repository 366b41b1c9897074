"""MAGs in place of DAGs, beside their own twin."""

import random

import pytest

import rcpc_logic as rl
import twin
import twin_mags
from rcpc_logic.oracles import base
from worlds import Own, random_dag, random_pattern, random_world

HIDDEN = {"hidden_causes": True}
FOUR = tuple("ABCD")


def marks_of(pattern):
    claims = pattern.claims()
    return tuple({claim.nodes for claim in claims if claim.kind == kind} for kind in ("arrowhead", "tail"))


@pytest.mark.parametrize(("size", "mags", "classes"), [(2, 4, 2), (3, 56, 11), (4, 2492, 248)])
def test_counts_with_no_facts(size, mags, classes):
    oracle = rl.Facts(FOUR[:size], unlisted="unknown")
    assert (rl.count_dags(oracle, **HIDDEN), rl.count_dags(oracle, classes=True, **HIDDEN)) == (mags, classes)


def test_every_class_on_four_variables():
    classes = {}
    for mag in twin_mags.MagTwin(FOUR, {}).dags():
        classes.setdefault(twin_mags.separations(FOUR, mag), []).append(mag)
    assert len(classes) == 248
    for separated, mags in classes.items():
        oracle = rl.Facts(FOUR, separated, unlisted="dependent")
        assert marks_of(rl.exact(oracle, **HIDDEN)) == twin_mags.marks(mags)
        assert rl.count_dags(oracle, assume="faithful", **HIDDEN) == len(mags)


def agrees_with_the_twin(world, rng):
    oracle, mags = world.oracle, world.twin.dags()
    assert sorted(map(sorted, rl.dag_arrows(oracle, **world.options))) == sorted(map(sorted, mags))
    assert rl.count_dags(oracle, **world.options) == len(mags)
    classes = {twin_mags.separations(world.variables, mag) for mag in mags}
    assert rl.count_dags(oracle, classes=True, **world.options) == len(classes)
    report = rl.verify(oracle, random_pattern(rng, world.variables), certificate=True, ancestors=True, **world.options)
    assert rl.check(report.certificate, oracle).problem is None
    assert (report.status == "inconsistent") == (not mags)
    if mags:
        assert all(claim.verdict == twin.verdict(claim.kind, claim.nodes, mags) for claim in report.claims)
        assert all(frozenset(c.witness) in mags and not twin.holds(c.kind, c.nodes, c.witness) for c in report.refuted)
        assert all(twin.verdict(c.kind, c.nodes, mags) == "certified" for c in (*report.missed, *report.ancestors))
        heads, tails = twin_mags.marks(mags)
        assert marks_of(rl.exact(oracle, **world.options)) == (heads, tails)
        stated = marks_of(report.pattern)
        assert len(report.missed_arrows) == len(heads - stated[0]) + len(tails - stated[1])


def test_random_facts_and_knowledge():
    rng = random.Random(0)
    for size in [2, 3, 3, 3, *[4] * 50]:
        agrees_with_the_twin(random_world(rng, size, **HIDDEN), rng)


def test_random_facts_on_five_variables():
    """With at most six pairs that may be joined, which the twin can list quickly."""
    rng = random.Random(1)
    worlds = (random_world(rng, 5, **HIDDEN) for _ in range(200))
    for world in [world for world in worlds if len(world.twin.gaps) in (8, 10)][:3]:
        agrees_with_the_twin(world, rng)


def hidden_model(arrows, bidirected=()):
    causes = {f"L{number}": pair for number, pair in enumerate(bidirected)}
    edges = [*map(tuple, arrows), *((cause, end) for cause, pair in causes.items() for end in pair)]
    return rl.Graph(sorted({name for edge in edges for name in edge}), edges, hidden=list(causes))


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        (hidden_model(["12", "13", "24", "34"]), {"circles": ["12", "13"], "directed": ["24", "34"]}),
        (hidden_model(["XW", "VW", "VY", "WY"]), {"partial": ["VW", "XW"], "directed": ["VY", "WY"]}),
        (
            hidden_model(["34", "36", "45", "67"], ["56", "47"]),
            {"partial": ["34", "36"], "directed": ["45", "67"], "bidirected": ["47", "56"]},
        ),
    ],
)
def test_known_pags(model, expected):
    found = rl.exact(model, **HIDDEN).to_dict()
    groups = ("directed", "bidirected", "partial", "circles", "undirected")
    assert {key: list(map("".join, found[key])) for key in groups if found[key]} == expected
    assert found["hidden_causes"] is True


@pytest.mark.parametrize("seed", range(24))
def test_asking_on_demand_agrees_with_the_full_table(seed, monkeypatch):
    rng, names = random.Random(seed), list("ABCDEFGH")
    arrows = [*random_dag(rng, names, 0.2), *((cause, end) for cause in "LMN" for end in rng.sample(names, 2))]
    weights = {arrow: rng.choice([-2, -1, 1, 2, 3]) for arrow in arrows}
    make = [rl.Graph, rl.Linear][seed % 2]
    model = make([*names, *"LMN"], weights if seed % 2 else arrows, hidden=list("LMN"))
    expected = rl.verify(model, "pc")
    monkeypatch.setattr(base, "ALWAYS_TABULATED", 1)
    for oracle in (model, Own(model, semigraphoid=True, compositional=True)):
        report = rl.verify(oracle, expected.pattern, certificate=True, **HIDDEN)
        assert (report.status, report.missed) == (expected.status, expected.missed)
        assert [claim.verdict for claim in report.claims] == [claim.verdict for claim in expected.claims]
        assert rl.check(report.certificate, oracle).problem is None


def test_an_input_with_hidden_variables_is_never_judged_without_them(rcpc, tmp_path):
    (tmp_path / "case.toml").write_text(rl.case_text(hidden_model(["AB", "DC"], ["BC"])))
    run = rcpc("verify", "case.toml", "--algorithm", "pc", "--certificate", "proof.json")
    assert (run.code, rcpc("check", "proof.json", "--against", "case.toml").code) == (1, 0)
    assert "A --* B (tail: A causes B) fails in" in run.out
    assert "A *-> B says that B does not cause A" in run.out
    assert sorted(rcpc("dags", "case.toml").out.splitlines())[0] == "A -> B, B <-> C, C <-> D"
    assert rcpc("explain", "case.toml", "B <-> C", "--json").json["verdict"] == "certified"
    assert rcpc("discover", "case.toml", "--algorithm", "exact", "--out", "pag.txt").code == 0
    (tmp_path / "facts.toml").write_text(rl.case_text(rl.Facts(FOUR, unlisted="unknown")))
    assert rcpc("verify", "facts.toml", "--graph", "pag.txt", "--json").json["hidden_causes"]
    assert rcpc("dags", "pag.txt", "--count").out == "4\n"
    rcpc("explain", "facts.toml", "A *-> B").refuses("--hidden-causes")


def test_hidden_variables_are_not_the_oracles():
    whole = rl.Linear(list("ABL"), {"L -> A": 2, "L -> B": 3})
    model = rl.Linear(list("ABL"), {"L -> A": 2, "L -> B": 3}, hidden=["L"])
    assert (model.variables, model.hidden, model.independent("A", "B")) == (("A", "B"), ("L",), False)
    assert model.covariance().to_numpy().tolist() == [[5, 6], [6, 10]]
    assert model.sample(5, seed=1).equals(whole.sample(5, seed=1)[["A", "B"]])
    with pytest.raises(rl.InputError, match="hidden: unknown variable 'Q'"):
        rl.Graph(list("AB"), hidden=["Q"])


@pytest.mark.parametrize("seed", range(10))
def test_the_models_own_mag_has_its_separations(seed):
    rng = random.Random(seed)
    model = rl.Graph(list("ABCDELM"), random_dag(rng, list("ABCDELM"), 0.4), hidden=list("LM"))
    mag = frozenset(model.names.arrows(model.mag))
    assert twin_mags.is_mag(model.variables, mag)
    assert twin_mags.separations(model.variables, mag) == {s for s, holds in twin.facts_of(model).items() if holds}
