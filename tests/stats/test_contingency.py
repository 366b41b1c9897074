"""Tests of categories and ratings, beside SciPy and statsmodels."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.contingency_tables import Table

import rcpc_logic as rl
from coded import STATEMENTS, categorical, complete_for, with_holes
from rcpc_logic.oracles.base import every_statement
from rcpc_logic.stats import all_subsets, counting
from samples import p_of


def tables_of(frame, x, y, given):
    frame = complete_for(frame, x, y, given)
    strata = [part for _, part in frame.groupby(list(given))] if given else [frame]
    return [stats.contingency.crosstab(part[x], part[y]).count for part in strata]


def statistic_of(table, test):
    if test is None:
        return min(statistic_of(table, "chi2") * (1 - 1 / table.sum()), statistic_of(table, "g2"))
    return stats.chi2_contingency(table, False, {"chi2": 1, "g2": 0}[test]).statistic


def contingency_p(frame, x, y, given, test):
    tables = tables_of(frame, x, y, given)
    freedom = sum((len(table) - 1) * (len(table.T) - 1) for table in tables)
    return stats.chi2.sf(sum(statistic_of(table, test) for table in tables), freedom) if freedom else 1.0


WAYS_OF_COUNTING = [
    {"_STEPS_A_CALL": 500},
    {"_CELLS_BY_BITS": 0, "_ROWS_A_KEPT_CELL": 10**6},
    {"_CELLS_BY_BITS": 0, "_ROWS_A_KEPT_CELL": 0.1},
    {"_CELLS_BY_BITS": 0, "_ROWS_A_KEPT_CELL": 1, "_CELLS_KEPT": 50},
]


@pytest.mark.parametrize(("test", "holes"), [("chi2", 0), ("g2", 0), ("chi2", 0.15), (None, 0.15)])
def test_each_way_of_counting_agrees_with_scipy(test, holes, monkeypatch):
    frame = with_holes(categorical(rows=150), holes)
    expected = [contingency_p(frame, *statement, test) for statement in STATEMENTS[::2]]
    for settings in WAYS_OF_COUNTING:
        with monkeypatch.context() as patch:
            for setting, value in settings.items():
                patch.setattr(counting, setting, value)
            oracle = rl.from_data(frame, test, categorical=list(frame))
            assert [p_of(oracle, *statement) for statement in STATEMENTS[::2]] == pytest.approx(expected, rel=1e-7)


def test_many_levels_and_many_strata_agree_with_scipy():
    """The 60 strata of A and B are counted in several slices. The states of the C's pass 64 bits."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"A": rng.integers(6, size=2000), "B": rng.integers(10, size=2000)})
    frame["X"], frame["Y"] = rng.integers(70, size=(2, 2000))
    wide = [f"C{at}" for at in range(12)]
    frame[wide] = rng.integers(70, size=(90, 12))[rng.integers(90, size=2000)]
    frame = with_holes(frame, 0.01)
    oracle = rl.from_data(frame, "chi2", categorical=list(frame))
    for statement in (("X", "Y", ["A", "B"]), ("A", "X", wide)):
        assert p_of(oracle, *statement) == pytest.approx(contingency_p(frame, *statement, "chi2"), rel=1e-7)


@pytest.mark.parametrize("test", ["chi2", "g2", None])
@pytest.mark.parametrize("cells_by_bits", [0, counting._CELLS_BY_BITS])
def test_a_batch_gets_the_answers_of_its_tests_alone_even_at_the_threshold(test, cells_by_bits, monkeypatch):
    oracle = rl.from_data(with_holes(categorical(), 0.05), test)
    for x, y, given, _ in every_statement(5):
        p = np.concatenate([oracle.p_values(x[[at]], y[[at]], given[[at]]) for at in range(len(x))])
        with monkeypatch.context() as patch:
            patch.setattr(counting, "_CELLS_BY_BITS", cells_by_bits)
            for alpha in np.outer(p[(p > 1e-200) & (p < 0.99)], [1 - 1e-6, 1 + 1e-6]).ravel().tolist():
                assert (oracle.accepts(x, y, given, alpha) == (p > alpha)).all()


def test_stored_values_answer_whichever_end_comes_first():
    stored = all_subsets.SubsetValues(5)
    stored.add(3, 0, [1, 2], np.array([10.0, 11, 12, 13]))
    values = stored.look_up(np.array([3, 0, 0, 1]), np.array([0, 3, 3, 3]), np.array([[1], [2], [4], [2]]))
    np.testing.assert_array_equal(values, [12, 11, np.nan, np.nan])


def test_the_trend_is_mantels():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"S": rng.integers(3, size=3000), "X": rng.integers(5, size=3000)})
    frame["Y"] = np.clip(np.rint(rng.normal(2 + 0.08 * frame.X, 1.5)), 0, 4)
    trends = [Table(table, shift_zeros=False).test_ordinal_association() for table in tables_of(frame, "X", "Y", "S")]
    z = sum(trend.statistic - trend.null_mean for trend in trends) / np.sqrt(sum(t.null_sd**2 for t in trends))
    assert 4 * stats.norm.sf(abs(z)) < contingency_p(frame, "X", "Y", "S", None)
    assert p_of(rl.from_data(frame), "X", "Y", "S") == pytest.approx(4 * stats.norm.sf(abs(z)), rel=0.25, abs=0)


def test_one_coincidence_is_no_edge():
    """Fisher's exact test gives 1 / 24."""
    lone = [1] + [0] * 23
    for other in ([0, 1] * 12, np.linspace(0, 1, 24)):
        assert p_of(rl.from_data({"A": lone, "B": lone, "C": other}), "A", "B", "") > 0.01


def test_memory_follows_the_rows():
    oracle = rl.from_data(np.random.default_rng(0).integers(20, size=(5000, 9)), "chi2")
    tracemalloc.start()
    assert oracle.independent("X1", "X2", oracle.variables[2:]) is True  # no two rows share a stratum
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10**7
