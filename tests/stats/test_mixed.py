"""Tests of continuous and categorical columns together, beside statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.multivariate.manova import MANOVA

import rcpc_logic as rl
from coded import STATEMENTS, TRUTH, categorical, complete_for, with_holes
from rcpc_logic.oracles.base import every_statement
from rcpc_logic.search.skeleton import neighbour_pools
from samples import gaussian, p_of


def statsmodels_p(frame, x, y, given, statistic):
    x, y = (y, x) if y in "AD" else (x, y)
    frame, rest = complete_for(frame, x, y, given), " + ".join(["1", *given])
    if x in "AD":
        return smf.ols(f"{x} ~ {rest} + {y}", frame).fit().compare_f_test(smf.ols(f"{x} ~ {rest}", frame).fit())[1]
    indicators = pd.get_dummies(frame[x], drop_first=True, dtype=float)
    fitted = MANOVA.from_formula(f"{' + '.join(indicators)} ~ {rest} + {y}", frame.join(indicators))
    return fitted.mv_test().results[y]["stat"].loc[statistic, "Pr > F"]


MIXED = gaussian(rows=200).assign(**{name: categorical(rows=200)[name].map("k{}".format) for name in "BCE"})


@pytest.mark.parametrize("holes", [0, 0.1])
def test_mixed_agrees_with_statsmodels(holes):
    frame = with_holes(MIXED, holes)
    oracle = rl.from_data(frame, "mixed")
    expected = [statsmodels_p(frame, *statement, "Wilks' lambda") for statement in STATEMENTS]
    numbered = [(*oracle.names.numbers((x, y)), oracle.names.mask(given)) for x, y, given in STATEMENTS]
    assert oracle.p_each(numbered) == pytest.approx(expected, rel=1e-6, abs=0)


def test_the_default_is_pillais_trace_where_no_value_is_rare(monkeypatch):
    oracle = rl.from_data(MIXED)
    expected = np.array([statsmodels_p(MIXED, *statement, "Pillai's trace") for statement in STATEMENTS])
    assert all(np.array([p_of(oracle, *statement) for statement in STATEMENTS]) >= expected * (1 - 1e-6))
    monkeypatch.setattr("rcpc_logic.stats.mixed.tempered", lambda squared_z, rarity: squared_z)
    assert [p_of(oracle, *statement) for statement in STATEMENTS] == pytest.approx(expected, rel=1e-6, abs=0)


def test_nested_categories_add_nothing():
    oracle = rl.from_data(MIXED.assign(F=MIXED.C.isin(["k0", "k1"])), "mixed")
    assert p_of(oracle, "A", "D", "CF") == pytest.approx(p_of(oracle, "A", "D", "C"))
    assert p_of(oracle, "A", "F", "C") == 1


@pytest.mark.parametrize(("test", "holes"), [(None, 0), ("mixed", 0), (None, 0.05)])
@pytest.mark.parametrize("all_subsets", [False, True])
def test_the_shortcut_for_clear_dependences_changes_no_answer(test, holes, all_subsets, monkeypatch):
    oracle = rl.from_data(with_holes(MIXED.assign(F=MIXED.D > 3, G=np.maximum(MIXED.A, 1)), holes), test)
    if all_subsets:
        oracle.expect(neighbour_pools(oracle, ~np.eye(7, dtype=bool), *np.triu_indices(7, 1)), np.full(42, 10**6))
        monkeypatch.delattr("rcpc_logic.stats.summaries.regress_out")  # so that only the stored subsets can answer
    x, y, given, _ = every_statement(7)[2]
    p_values, asked = oracle.p_values, []
    p = p_values(x, y, given)
    monkeypatch.setattr(oracle, "p_values", lambda x, y, given: asked.extend(x) or p_values(x, y, given))
    for alpha in p[(p > 1e-30) & (p < 0.9)] * 0.999:
        assert (oracle.accepts(x, y, given, alpha) == (p > alpha)).all()
    asked.clear()
    oracle.ask(x, y, given)
    assert len(x) - len(asked) > (p < 0.01).sum() / 2


def test_an_estimate_serves_scattered_holes_but_not_a_skipped_question():
    frame = gaussian().assign(A=lambda f: f.A > 0)
    scattered = rl.from_data(with_holes(frame))
    assert (scattered.data["estimated_covariance"], rl.pc(scattered).directed) == (True, TRUTH)
    skipped = rl.from_data(frame.assign(C=frame.C.where(frame.A)))
    assert p_of(skipped, "A", "C", "") == 1  # A is constant wherever C is known


def test_a_remembered_p_value_is_that_of_its_own_statement():
    frame = with_holes(MIXED, 0.05)
    oracle = rl.from_data(frame, "mixed")
    for x, y, given, _ in every_statement(oracle.size):
        p = oracle.p_values(x, y, given)
        assert (oracle.p_values(y[::-1], x[::-1], given[::-1, ::-1]) == p[::-1]).all()
        assert rl.from_data(frame, "mixed").p_values(y[-1:], x[-1:], given[-1:, ::-1]) == pytest.approx(p[-1:])
