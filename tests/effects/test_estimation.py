"""The size of an effect on data, once the set is chosen."""

import numpy as np
import pandas as pd
import pytest

import rcpc_logic as rl
from rcpc_logic.effects.arrows import evidence_points, influences
from rcpc_logic.effects.estimation import estimate
from rcpc_logic.effects.regression import NotEstimable, Regression, robustness_value


def confounded(rows=3000, seed=0):
    rng = np.random.default_rng(seed)
    z = rng.normal(size=rows)
    return rng, z, z + rng.normal(size=rows), rng.normal(size=rows)


def size_in(columns, given=("z",), reference=None, **options):
    return estimate(rl.from_data(pd.DataFrame(columns), **options), "x", "y", given, reference)


def covers(contrast, truth):
    """At about four standard errors, so that no seed is lucky."""
    return abs(contrast.estimate - truth) < np.ptp(contrast.interval)


@pytest.mark.parametrize("grouped", [False, True])
def test_the_error_is_that_of_refitting_without_each_subject(grouped):
    rng, z, x, noise = confounded(60)
    y, subjects = x + z + noise * np.exp(x), rng.integers(12, size=60) if grouped else np.arange(60)
    design = np.column_stack([x, z, np.ones(60)])
    slope, *others = (np.linalg.lstsq(design[subjects != s], y[subjects != s])[0][0] for s in [-1, *set(subjects)])
    fit = Regression(y[:, None], x[:, None], z[:, None], subjects if grouped else None)
    assert fit.contrast(np.ones(1), 0)[:2] == pytest.approx((slope, np.linalg.norm(np.array(others) - slope)))


def test_the_robustness_value_of_the_darfur_study():
    assert robustness_value(4.18, 783) == pytest.approx(0.139, abs=0.001)  # Cinelli and Hazlett 2020


def test_skewed_columns_keep_their_units_and_missing_cells_cost_only_their_rows():
    _, z, x, noise = confounded()
    x = np.exp(x / 2) * 1000
    y = x / 100 + 3 * z * z + noise
    y[:300] = np.nan
    [slope], rows, curve = size_in({"x": x, "y": y, "z": z})
    assert (slope.estimate, rows, curve) == (pytest.approx(0.01, rel=0.03), 2700, ())


def test_a_u_shape_is_given_at_a_few_values():
    _, z, x, noise = confounded()
    curve = size_in({"x": x, "y": x * x + z + noise, "z": z}).curve
    assert [c.estimate for c in curve] == pytest.approx([c.level**2 - c.reference**2 for c in curve], abs=0.45)
    assert len(curve) == 4


def test_levels_are_compared_with_the_reference_over_all_rows():
    _, z, x, noise = confounded()
    level = np.where(x > 1.2, "high", np.where(x > -0.5, "middle", "low"))
    columns = {"x": level, "y": (level == "high") * (2 + 2 * z) + z + noise, "z": z}
    high, middle = size_in(columns, reference="low").contrasts
    assert (high.level, high.reference, covers(high, 2), covers(middle, 0)) == ("high", "low", True, True)
    assert size_in(columns).contrasts[0].reference == "middle"
    with pytest.raises(rl.InputError, match="unknown level of x 'Low'"):
        size_in(columns, reference="Low")


def test_a_two_valued_outcome_gives_a_difference_in_risk():
    rng, z, x, _ = confounded()
    ill = rng.random(len(z)) < 0.2 + 0.25 * (x > 0) + 0.2 * np.tanh(z) + 0.1
    [risk] = size_in({"x": (x > 0) * 1, "y": np.where(ill, "yes", "no"), "z": z}).contrasts
    assert (risk.level, risk.reference, risk.event, covers(risk, 0.25)) == ("1", "0", "yes", True)


def test_categories_that_confound_only_in_combination_are_adjusted_for():
    rng, z, x, noise = confounded()
    a, b = rng.integers(2, size=(2, len(z)))
    [slope] = size_in({"x": x + 2 * (a ^ b), "y": 3 * (a ^ b) + noise, "a": a, "b": b}, ("a", "b")).contrasts
    assert covers(slope, 0)


def test_repeated_measures_widen_the_interval():
    rng, z, x, noise = confounded(100)
    columns = {
        name: np.repeat(v, 9) + rng.normal(size=900) / 20 for name, v in {"x": x, "y": x + noise, "z": z}.items()
    }
    plain, grouped = size_in(columns), size_in(columns | {"who": np.repeat(range(100), 9)}, group="who")
    assert 2.5 < np.ptp(grouped.contrasts[0].interval) / np.ptp(plain.contrasts[0].interval) < 3.6


def test_rows_in_which_the_outcome_was_set_are_left_out():
    _, z, x, noise = confounded()
    target = np.resize(["", "y", "x"], len(z))
    x = np.where(target == "x", x - z + 3, x)
    y = np.where(target == "y", 0, 2 * x + z) + noise
    [slope], rows, _ = size_in({"x": x, "y": y, "z": z, "set": target}, intervened="set")
    assert (covers(slope, 2), rows) == (True, 2000)


def test_a_covariance_matrix_gives_the_slope_of_its_table():
    _, z, x, noise = confounded()
    frame = pd.DataFrame({"x": 10 * x, "y": x + z + noise, "z": z})
    [slope] = estimate(rl.from_covariance(frame.cov(), len(z)), "x", "y", ["z"]).contrasts
    [by_rows] = size_in(frame).contrasts
    assert (*slope.interval, slope.robustness) == pytest.approx((*by_rows.interval, by_rows.robustness), rel=0.01)


def test_a_cause_that_its_set_determines_is_refused():
    z = confounded()[1]
    with pytest.raises(NotEstimable, match="does not vary"):
        Regression(z[:, None] ** 2, 2 * z[:, None], z[:, None], None)


def test_what_a_report_shows():
    _, z, x, noise = confounded()
    sample = rl.from_data(pd.DataFrame({"x": x, "y": 2 * x + 5 * z + noise, "z": z}))
    places, means, _ = zip(*evidence_points(sample, (("x", "y"), ("z", "y")), "x", "y"), strict=True)
    assert np.polyfit(places, means, 1)[0] == pytest.approx(2, abs=0.15)
    pattern = rl.Pattern(tuple("MWXYZ"), directed=["ZX", "ZY", "XM", "MY"], undirected=["WZ"])
    assert influences(pattern, "Y") == [("M", True, ["Z"], ()), ("X", False, ["Z"], ()), ("Z", True, [], ())]
