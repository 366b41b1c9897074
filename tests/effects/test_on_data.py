"""`effect` on tables: it must hold in every plausible DAG, and claim no more than `verify`."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest

import rcpc_logic as rl
from fitted import linear_table, random_table
from rcpc_logic.api.judges import judge_for
from rcpc_logic.effects.answer import effects_of
from twin_adjustment import acts, valid_sets

CONFOUNDED = {("I", "X"): 0.8, ("Z", "X"): 0.8, ("Z", "Y"): 0.6, ("X", "M"): 0.7, ("M", "Y"): 0.5}


@pytest.mark.parametrize("seed", range(4))
def test_what_is_proved_holds_in_every_plausible_dag(seed):
    frame = random_table(5, 5, 500, seed, 0)
    judge, names = judge_for(sample := rl.from_data(frame)), tuple(sorted(frame))
    dags = set(map(frozenset, judge.dags(False)))
    pairs = list(permutations(names, 2))
    claims = rl.verify(sample, claims=[rl.Claim("ancestor", pair) for pair in pairs]).claims[-len(pairs) :]
    for pair, claim in zip(pairs, claims, strict=True):
        result = effects_of(judge, *pair, None, None, False)
        assert {"always": "certified", "never": "contradicted"}.get(result.causes, "unsupported") == claim.verdict
        assert result.causes == "sometimes" or {acts(names, dag, *pair) for dag in dags} == {result.causes == "always"}
        if result.adjustment is not None:
            assert all(tuple(result.adjustment) in valid_sets(names, dag, *pair) for dag in dags)
        assert all(result.interval[0] <= end <= result.interval[1] for one in result.effects for end in one.interval)


def test_a_settled_effect_and_a_refused_set(rcpc, tmp_path):
    linear_table(CONFOUNDED, 3000, 0).to_csv(tmp_path / "a.csv", index=False)
    answer = rcpc("effect", "a.csv", "X", "Y", "--json").json
    assert (answer["causes"], answer["adjustment"], answer["proved"]) == ("always", ["Z"], True)
    assert answer["interval"][0] < 0.35 < answer["interval"][1] < answer["interval"][0] + 0.1
    run = rcpc("effect", "a.csv", "X", "Y", "--adjust", "I")
    assert (run.code, "X <- Z -> Y" in run.out, "no hidden common cause" in run.out) == (1, True, True)
    assert "CERTIFIED" in rcpc("explain", "a.csv", "X => Y | Z").out
    for option in (["--hidden-causes"], ["--certificate", "p.json"], ["--reference", "1"]):
        assert rcpc("effect", "a.csv", "X", "Y", *option).code == 2
    arrows = {tuple(claim["nodes"]): claim for claim in rcpc("verify", "a.csv", "--json").json["fit"]["trusted"]}
    assert {arrow: claim["effect"] for arrow, claim in arrows.items()} == pytest.approx(CONFOUNDED, abs=0.06)


def test_an_open_edge_gives_an_interval_that_covers_both_ways_until_knowledge_settles_it():
    sample = rl.from_data(linear_table({("X", "Y"): 0.5}, 1000, 0))
    result = rl.effect(sample, "X", "Y")
    assert (result.causes, result.deciding, result.robustness) == ("sometimes", (("X", "Y"),), 0)
    assert result.interval[0] == 0 < 0.5 < result.interval[1]
    assert 0.4 < rl.effect(sample, "X", "Y", knowledge={"forbidden": ["Y -> X"]}).interval[0] < 0.5


def test_an_edge_that_the_rows_are_too_few_to_show_is_not_said_never_to_act(rcpc, tmp_path):
    linear_table({("X", "Y"): 0.2}, 60, 0).to_csv(tmp_path / "few.csv", index=False)
    answer, said = rcpc("effect", "few.csv", "X", "Y", "--json").json, rcpc("effect", "few.csv", "X", "Y").out
    assert answer["causes"] == "never"
    assert answer["interval"][0] < 0.2 < answer["interval"][1]
    assert said.startswith("NO EFFECT SHOWN")
    assert "60 rows can be too few" in said
    linear_table(CONFOUNDED, 3000, 0).to_csv(tmp_path / "many.csv", index=False)
    assert "would close a cycle" in rcpc("effect", "many.csv", "Y", "X").out


def test_copies_of_rows_do_not_narrow_the_interval():
    frame, knowledge = linear_table({("X", "Y"): 0.5}, 300, 0), {"required": ["X -> Y"]}
    once, often = (rl.effect(t, "X", "Y", knowledge=knowledge).interval for t in (frame, frame.loc[[*range(300)] * 9]))
    assert often == pytest.approx(once, abs=0.01)


def test_an_experiment_on_the_cause_settles_its_effect():
    rng, target = np.random.default_rng(0), np.resize(["", "x", "y"], 3000)
    x = rng.normal(size=3000) + (target == "x")
    y = np.where(target == "y", 0, 0.7 * x) + rng.normal(size=3000)
    result = rl.effect(rl.from_data(pd.DataFrame({"x": x, "y": y, "set": target}), intervened="set"), "x", "y")
    assert (result.causes, result.adjustment, result.effects[0].rows) == ("always", [], 2000)
    assert result.interval == pytest.approx((0.7, 0.7), abs=0.08)
