"""The default test: what it makes of each kind of column, its level, and its power."""

import json
import random

import numpy as np
import pandas as pd
import pytest

import rcpc_logic as rl
import twin
from coded import TRUTH, categorical, with_holes
from rcpc_logic.render.data_words import data_lines
from samples import gaussian
from worlds import random_dag


def edges(pattern):
    return twin.skeleton(pattern.directed + pattern.undirected + pattern.bidirected)


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng: rng.poisson(0.15, (24, 12)),
        lambda rng: rng.negative_binomial(0.1, 0.1, (100, 12)),
        lambda rng: np.column_stack([rng.poisson(0.1, (50, 11)), rng.standard_normal(50)]),
        lambda rng: rng.lognormal(0, 2, (50, 12)),
        lambda rng: np.ma.array(rng.integers(1, 6, (40, 12)), mask=rng.random((40, 12)) < 0.15),
    ],
    ids=["sparse counts", "bursts", "mixed", "skewed", "ratings with holes"],
)
def test_independent_columns_are_seldom_joined(draw):
    rng = np.random.default_rng(0)
    joined = sum(rl.from_data(draw(rng)).marginal_graph().sum() / 2 for _ in range(30))
    assert joined / (30 * 66) < 0.02


@pytest.mark.parametrize("levels", [5, 15])
def test_ordered_columns_gain_power(levels):
    found = {None: 0, "chi2": 0}
    for seed in range(50):
        noise = np.random.default_rng(seed).standard_normal((2, 150))
        table = {
            name: pd.qcut(v, levels, labels=False)
            for name, v in {"X": noise[0], "Y": 0.33 * noise[0] + noise[1]}.items()
        }
        for test in found:
            found[test] += not rl.from_data(table, test).independent("X", "Y")
    assert found[None] >= 30  # Fisher's z on the uncut values has a power of 0.9
    assert found[None] >= 1.3 * found["chi2"]


def test_codes_whose_order_means_nothing_are_categories():
    rng = np.random.default_rng(0)
    region = rng.integers(4, size=1000)
    effect = np.array([0, 1.5, -1, 0.5])[region]
    oracle = rl.from_data({"region": region, "X": rng.normal(effect), "Y": rng.normal(effect)})
    assert oracle.data["categorical"] == ["region"]
    assert edges(rl.pc(oracle)) == twin.skeleton([("region", "X"), ("region", "Y")])


def test_skew_and_outliers_are_tested_by_normal_scores():
    frame = gaussian()
    wild = frame.mask(np.random.default_rng(1).random(frame.shape) < 0.003, lambda f: f * 40)
    for table in (np.exp(frame), wild):
        pattern = rl.cpc(rl.from_data(table))
        assert (pattern.directed, pattern.data["normal_scores"]) == (TRUTH, list("ABCDE"))
        plain = rl.from_data(table, "fisher-z")
        assert plain.correlation == pytest.approx(table.corr().to_numpy())
        assert rl.cpc(plain).directed != TRUTH
    assert "normal_scores" not in rl.from_data(frame).data


def test_a_result_says_what_was_used_for_which_column():
    frame = gaussian().assign(
        A=lambda f: np.exp(f.A), B=lambda f: f.B > 0, E=lambda f: (f.E / 2).round(), id=range(2000)
    )
    frame.loc[:2, "C"] = -999
    data = rl.from_data(frame, ignore=["id"], missing=[-999]).data
    assert json.loads(json.dumps(data)) == data
    assert data_lines(data) == [
        "Test: mixed, guarded against sparse cells, at alpha 0.01, on 2,000 rows.",
        "As categories: B.",
        "As ordered: E.",
        "By normal scores: A.",
        "Left out: id.",
        "Missing cells: 3 (counting -999); the correlations are estimated from all the rest.",
    ]


def test_a_test_that_does_not_fit_a_column_is_refused():
    with pytest.raises(rl.InputError, match="column A is continuous"):
        rl.from_data(gaussian(), "g2")
    with pytest.raises(rl.InputError, match="column B holds categories"):
        rl.from_data(gaussian().assign(B=list("xyzx") * 500), "fisher-z")


@pytest.mark.parametrize("frame", [gaussian(), categorical(rows=3000), gaussian().assign(A=lambda f: f.A > 0)])
def test_a_constant_column_stays_isolated(frame):
    pattern = rl.rcpc(rl.from_data(frame.assign(K=0.1)))
    assert pattern.directed == rl.rcpc(rl.from_data(frame)).directed
    assert "constant, and so joined to nothing: K" in pattern.notes


@pytest.mark.parametrize(
    "change",
    [lambda f: f, np.exp, with_holes, lambda f: f.round().clip(-2, 2), lambda f: f.assign(A=f.A > 0, B=f.B.round())],
)
def test_shuffled_columns_give_the_same_result(change):
    names = tuple("ABCDEFGHIJ")
    frame = change(gaussian(3, 200, sorted(random_dag(random.Random(3), names, 0.4)), names))
    for name in ("pc", "pc-1991", "cpc", "rcpc"):
        first, second = (
            rl.discover(rl.from_data(frame[list(order)]), name).to_dict() for order in (names, "JDAHCFIBEG")
        )
        assert first | {"variables": 0} == second | {"variables": 0}


def test_a_skew_that_groups_explain_is_left_alone():
    rng = np.random.default_rng(0)
    treated = rng.random(20_000) < 0.1
    dose = rng.normal(4 * treated)
    oracle = rl.from_data({"treated": treated, "dose": dose, "effect": rng.normal(dose), "cost": rng.lognormal(dose)})
    assert oracle.data["normal_scores"] == ["cost"]
    assert oracle.independent("treated", "effect", ["dose"])
