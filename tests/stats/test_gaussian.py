"""Fisher's z beside SciPy, with and without missing cells."""

import numpy as np
import pytest
import statsmodels.formula.api as smf
from scipy import stats

import rcpc_logic as rl
from coded import STATEMENTS, TRUTH, complete_for, with_holes
from rcpc_logic.stats.likelihood import expected_covariance
from samples import gaussian, p_of


def estimate(frame):
    covariance, _ = expected_covariance((frame - frame.mean()).fillna(0).to_numpy().T.copy(), frame.isna().to_numpy().T)
    return covariance * np.outer(frame.std(ddof=0), frame.std(ddof=0))


def fisher_p(frame, x, y, given):
    frame = complete_for(frame, x, y, given)
    design = np.column_stack([np.ones(len(frame)), frame[list(given)]])
    residuals = [frame[v] - design @ np.linalg.lstsq(design, frame[v])[0] for v in (x, y)]
    return 2 * stats.norm.sf(
        abs(np.arctanh(stats.pearsonr(*residuals).statistic)) * np.sqrt(len(frame) - 3 - len(given))
    )


@pytest.mark.parametrize("holes", [0, 0.02, 0.2])
def test_fisher_z_agrees_with_scipy(holes):
    frame = with_holes(gaussian(rows=80), holes)
    for oracle in [rl.from_data(frame, "fisher-z")] + ([] if holes else [rl.from_covariance(frame.cov(), 80)]):
        for statement in STATEMENTS:
            expected = fisher_p(frame, *statement)
            assert p_of(oracle, *statement) == pytest.approx(expected, rel=1e-8, abs=0)
            assert oracle.independent(*statement) == (expected > 0.01)


def test_the_estimated_covariance_is_andersons_where_one_column_has_holes():
    """With monotone holes the estimate has a closed form: regress on the complete rows, and spread over all."""
    frame = gaussian()[["C", "D"]]
    frame["D"] = frame.D.mask(frame.C > 0.5)
    fitted = smf.ols("D ~ C", frame).fit()
    slope, variance = fitted.params["C"], frame.C.var(ddof=0)
    expected = [[variance, slope * variance], [slope * variance, slope**2 * variance + fitted.ssr / fitted.nobs]]
    assert estimate(frame) == pytest.approx(np.array(expected), rel=0.02)  # half a standard error


def test_an_estimate_counts_only_the_rows_complete_for_each_test():
    frame = with_holes(gaussian())
    oracle = rl.from_data(frame)
    assert oracle.data["estimated_covariance"]
    assert rl.pc(oracle).directed == TRUTH
    covariance = estimate(frame)
    for statement in STATEMENTS:
        peer = rl.from_covariance(covariance, len(complete_for(frame, *statement)), variables=list(frame))
        p = p_of(peer, *statement)
        assert p_of(oracle, *statement) == pytest.approx(p, rel=1e-6)
        for alpha in (p * 0.999, p * 1.001) if 1e-12 < p < 0.99 else ():
            assert rl.from_data(frame, alpha=float(alpha)).independent(*statement) == (p > alpha)


@pytest.mark.parametrize("test", [None, "fisher-z", "mixed"])
def test_a_table_of_dependences_follows_the_p_values_at_its_own_level(test):
    oracle, sets, alpha = rl.from_data(gaussian(rows=150), test), [0, 2, 4, 6], 0.3
    expected = [[oracle.p_each([(0, y, given)])[0] <= alpha for y in (3, 4)] for given in sets]
    assert oracle.dependence_table(0, sets, alpha)[:, 3:].tolist() == expected
    assert (oracle.dependence_table(0, sets, alpha) != oracle.dependence_table(0, sets, oracle.alpha)).any()


def test_a_wide_table_with_a_hole_in_every_row():
    frame = with_holes(gaussian(rows=400, names=[*"ABCDE", *(f"V{at}" for at in range(119))]))
    assert frame.isna().any(axis=1).all()
    oracle = rl.from_data(frame, alpha=1e-4)
    assert p_of(oracle, "C", "E", "D") == pytest.approx(fisher_p(frame, "C", "E", "D"))
    assert set(TRUTH) <= set(rl.pc(oracle).directed)
    with pytest.raises(rl.InputError, match=r"400 of 400 rows have missing cells.*--ignore"):
        rl.from_data(frame, complete_rows=True)


def test_columns_that_are_never_seen_together_are_named():
    frame = gaussian().assign(A=lambda f: f.A.mask(f.index < 1000), B=lambda f: f.B.mask(f.index >= 1000))
    assert any("A and B have values together in under 10 rows" in note for note in rl.pc(rl.from_data(frame)).notes)


def test_impossible_covariances_are_refused():
    with pytest.raises(rl.InputError, match="not positive definite"):
        rl.pc(rl.from_covariance([[1, 0.9, 0.9], [0.9, 1, -0.9], [0.9, -0.9, 1]], 100))


@pytest.mark.parametrize("seed", range(4))
def test_a_covariance_that_is_singular_to_eight_digits_is_refused(seed):
    covariance = gaussian(seed).assign(total=lambda f: f.A + f.B + f.E).cov().map(lambda cell: float(f"{cell:.8g}"))
    with pytest.raises(rl.InputError, match="A, B, E, total is determined"):
        rl.from_covariance(covariance, 2000)
