"""The estimator, as scikit-learn and its users handle it."""

import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import get_tags

import rcpc_logic as rl
from fitted import GARDEN, linear_table

TABLE = linear_table(GARDEN, 3000, 0)


def test_a_procedure():
    estimator = rl.CausalDiscovery().set_params(algorithm="cpc").fit(TABLE)
    assert set(estimator.causal_graph_.edges) == set(GARDEN)
    assert (estimator.adjacency_matrix_.loc["rain", "wet"], estimator.adjacency_matrix_.loc["wet", "rain"]) == (1, 0)
    assert estimator.separating_sets_[frozenset(("rain", "slippery"))] == ("wet",)
    assert estimator.verify().status == "sound"
    assert estimator.set_params(assume="adjacency-faithful").verify().fit is None


def test_a_procedure_says_which_knowledge_it_left_unused():
    knowledge = {"holds": ["rain ~> slippery"]}
    pattern = rl.CausalDiscovery("cpc", knowledge=knowledge).fit(TABLE).pattern_
    assert any("rain ~> slippery" in note and "--algorithm exact uses it in full" in note for note in pattern.notes)
    assert pattern.notes == rl.cpc(TABLE, knowledge=knowledge).notes


def test_the_exact_pattern_under_its_options():
    estimator = rl.CausalDiscovery("exact", ignore=["slippery"], margin=3).fit(TABLE)
    assert set(estimator.pattern_.margins) == {("rain", "wet"), ("sprinkler", "wet")}
    assert estimator.verify().fit.margin == 3
    assert rl.CausalDiscovery("exact", hidden_causes=True).fit(TABLE).pattern_.directed == (("wet", "slippery"),)
    with pytest.raises(rl.OutOfTime):
        rl.CausalDiscovery(time_limit=0).fit(TABLE)


def test_scikit_learn_can_clone_it_and_end_a_pipeline_with_it():
    estimator = rl.CausalDiscovery("exact", margin=5)
    assert clone(estimator).get_params() == estimator.get_params()
    assert get_tags(estimator).input_tags.allow_nan
    pipeline = make_pipeline(StandardScaler().set_output(transform="pandas"), estimator).fit(TABLE)
    assert set(pipeline[-1].pattern_.directed) == set(GARDEN)


def test_the_features_are_those_that_were_given():
    estimator = rl.CausalDiscovery(ignore=["slippery"]).fit(TABLE)
    assert estimator.n_features_in_ == 4
    assert (estimator.feature_names_in_.dtype, estimator.feature_names_in_.tolist()) == (object, list(TABLE))
    estimator.set_params(ignore=None).fit(TABLE.to_numpy()[:, :3])
    assert estimator.n_features_in_ == 3
    assert not hasattr(estimator, "feature_names_in_")


def test_misuse_gets_a_clear_error():
    with pytest.raises(NotFittedError, match="call `fit`"):
        rl.CausalDiscovery().verify()
    with pytest.raises(rl.InputError, match="unknown assumption 'nonsense'"):
        rl.CausalDiscovery(assume="nonsense").fit(TABLE)
