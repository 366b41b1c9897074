"""Exact models as data, for algorithms that need it."""

import numpy as np
import pytest

import rcpc_logic as rl

# Listed in neither the order of the names nor that of the arrows.
LINEAR = rl.Linear(["B", "C", "A"], {"C -> A": 2, "A -> B": "-1/2", "C -> B": 3}, noise={"C": 4, "B": "1/4"})
BY_HAND = [[16.5, 8, 15.5], [8, 4, 8], [15.5, 8, 17]]
TABLES = {
    "B": {"rows": [["1/4", "3/4"]]},
    "C": {"rows": [["1/2", 0, "1/2"]]},
    "A": {"parents": ["C", "B"], "rows": [[1, 0], ["1/2", "1/2"], [1, 0], [1, 0], ["1/5", "4/5"], [0, 1]]},
}


def test_the_covariance_is_by_name():
    covariance = LINEAR.covariance()
    assert list(covariance.index) == list(covariance.columns) == ["B", "C", "A"]
    assert covariance.to_numpy() == pytest.approx(np.array(BY_HAND))
    assert (LINEAR.covariance("A", "B"), LINEAR.covariance("A", "B", ["C"])) == (15.5, -0.5)


def test_a_linear_sample_has_that_covariance():
    assert LINEAR.sample(100_000, seed=1).cov().to_numpy() == pytest.approx(np.array(BY_HAND), rel=0.02)


def test_a_discrete_sample_follows_the_tables():
    frame = rl.Discrete(["B", "C", "A"], TABLES).sample(100_000, seed=1)
    assert (list(frame.columns), list(frame["C"].cat.categories)) == (["B", "C", "A"], [0, 1, 2])
    shares = frame.astype(int).value_counts(normalize=True).to_dict()
    expected = {(0, 0, 0): 1 / 8, (1, 0, 0): 3 / 16, (1, 0, 1): 3 / 16, (0, 2, 0): 1 / 40, (0, 2, 1): 1 / 10}
    assert shares == pytest.approx(expected | {(1, 2, 1): 3 / 8}, abs=0.005)


@pytest.mark.parametrize("model", [LINEAR, rl.Discrete(["B", "C", "A"], TABLES)], ids=["linear", "discrete"])
def test_a_sample_depends_on_its_seed(model):
    assert model.sample(50, seed=1).equals(model.sample(50, seed=1))
    assert not model.sample(50, seed=1).equals(model.sample(50, seed=2))
    with pytest.raises(rl.InputError, match="1 or more"):
        model.sample(0)


def test_hidden_variables_are_left_out():
    model = rl.Linear(["A", "B", "L"], {"L -> A": 1, "L -> B": 2}, hidden=["L"])
    assert list(model.sample(5, seed=0).columns) == ["A", "B"]
    assert model.covariance().to_numpy().tolist() == [[2, 2], [2, 5]]
