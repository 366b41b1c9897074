"""What goes wrong on real tables: curves, faint edges, dependent rows, bystanders, and gaps that cannot all hold."""

import numpy as np
import pandas as pd
import pytest

import rcpc_logic as rl
from fitted import GARDEN, linear_table, random_weights
from rcpc_logic.render.text import report_text

WEAK = dict.fromkeys([("x", "z"), ("y", "z"), ("z", "v")], 0.3)
FAINT_EDGE = {("a", "d"): 0.04}


def verified(frame, *graph, group=None, **terms):
    """The report, whose certificate must check."""
    data = rl.from_data(frame, group=group)
    report = rl.verify(data, *graph, certificate=True, **terms)
    assert rl.check(report.certificate, data).problem is None
    return report


def arrows(frame, **options):
    return set(rl.exact(rl.from_data(frame, **options)).directed)


def u_shape():
    temp, *noise = np.random.default_rng(0).standard_normal((3, 5000))
    return pd.DataFrame({"temp": temp, "energy": temp**2 + noise[0], "ice": np.logaddexp(0, 3 * temp) + noise[1]})


def test_a_u_shaped_effect_makes_no_collider():
    frame = u_shape()
    report = verified(frame, {"variables": list(frame), "directed": [("temp", "ice"), ("energy", "ice")]})
    assert {("temp", "ice"), ("energy", "ice")} <= set(report.fit.best)
    assert (report.fit.trusted, {claim.reason.kind for claim in report.refuted}) == ((), {"curves"})


def test_a_sign_is_given_only_for_an_effect_that_goes_one_way():
    x, z, *noise = np.random.default_rng(0).standard_normal((5, 4000))
    effects = {"bent": np.exp(x) + noise[0], "u": (x + 0.5) ** 2 + noise[1], "mixed": x * (0.5 + z) + z + noise[2]}
    required = [*(("x", name) for name in effects), ("z", "mixed")]
    fit = verified(pd.DataFrame({"x": x, "z": z, **effects}), knowledge=rl.Knowledge(required=required)).fit
    signs = {claim.nodes[1]: claim.sign for claim in fit.trusted if claim.nodes[0] == "x"}
    assert signs == {"bent": 1, "u": None, "mixed": None}


def test_uniform_inputs_are_left_as_they_are():
    rng = np.random.default_rng(0)
    lamps = rng.random((2, 5000))
    sensors = np.array([[1, 2], [2, 1], [1, 1]]) @ lamps + 0.05 * rng.standard_normal((3, 5000))
    frame = pd.DataFrame(np.vstack([lamps, sensors]).T, columns=list("ABXYZ"))
    assert arrows(frame) == {(lamp, sensor) for lamp in "AB" for sensor in "XYZ"}


def test_a_reason_gives_the_correlations_that_a_person_would_compute():
    frame = linear_table(GARDEN, 2000, 0)
    reasons = {claim.nodes: claim.reason for claim in verified(frame).fit.trusted}
    for arrow, kind, other in (("rain", "wet"), "collider", "sprinkler"), (("wet", "slippery"), "chain", None):
        reason = reasons[arrow]
        pair = [arrow[kind == "chain"], other or reason.other]
        precision = np.linalg.inv(frame[[*pair, "wet"]].corr())
        assert reason.kind == kind
        assert reason.before == pytest.approx(frame[pair].corr().iloc[0, 1], abs=1e-3)
        assert reason.after == pytest.approx(-precision[0, 1] / np.sqrt(precision[0, 0] * precision[1, 1]), abs=1e-3)


def test_an_arrow_whose_collider_cannot_be_seen_is_neither_certified_nor_contradicted():
    """Causes of weight w correlate at w² / (1 + w²) given their effect. That is 0.038 at 0.2, and 0.014 at 0.12."""
    assert arrows(linear_table({("a", "c"): 0.2, ("b", "c"): 0.2, **FAINT_EDGE}, 200_000, 0)) == {
        ("a", "c"),
        ("b", "c"),
    }
    frame = linear_table({("a", "c"): 0.12, ("b", "c"): 0.12, **FAINT_EDGE}, 200_000, 0)
    assert arrows(frame.drop(columns="d")) == {("a", "c"), ("b", "c")}  # where no faint edge is in sight
    assert arrows(frame.drop(columns="d").assign(a=frame.a > 0)) == set()  # but no line is exact on a category
    report = verified(frame, {"variables": list(frame), "directed": [("a", "c"), ("c", "b")]})
    assert report.certificate["agreed"] == [["a", "c"], ["b", "c"]]
    assert [(claim.verdict, claim.reason.kind) for claim in report.claims[:2]] == [("unsupported", "faint")] * 2
    report.certificate["claims"][0]["verdict"] = "certified"
    report.certificate["forced"].append(report.certificate["claims"][0])
    assert "visible reason" in rl.check(report.certificate, rl.from_data(frame)).problem


def test_a_collider_with_one_faint_arrow_has_a_witness_against_that_arrow():
    frame = linear_table({("a", "e"): 0.11, ("b", "e"): 0.17, ("c", "e"): 0.17, **FAINT_EDGE}, 400_000, 0)
    pattern = {"variables": list(frame), "directed": [(cause, "e") for cause in "abc"], "possible": [("a", "d")]}
    report = verified(frame, pattern | {"colliders": [("a", "e", "b"), ("b", "e", "c")]})
    assert [claim.nodes for claim in report.refuted] == [("a", "e"), ("a", "e", "b")]
    assert all(("a", "e") not in claim.witness for claim in report.refuted)


@pytest.mark.parametrize(("direct", "stands"), [(0.2, True), (-0.3, False)])
def test_a_faint_collider_counts_only_if_nothing_points_the_other_way(direct, stands):
    """Given c and x, a and b correlate at 0.044. Where x's two paths partly cancel, a looks like a collider as well."""
    weights = {("x", "a"): 0.7, ("a", "c"): 0.2, ("b", "c"): 0.23, ("x", "c"): direct}
    frame = linear_table(weights | FAINT_EDGE, 100_000, 0)
    report = verified(frame)
    assert ["a", "c"] in report.certificate["agreed"]
    assert (("a", "c") in report.pattern.directed) == stands


@pytest.mark.parametrize(("weight", "stands"), [(0.5, True), (0.09, False)])
def test_a_chain_must_show_in_the_correlations(weight, stands):
    """The causes of c correlate with e at about a fifth of the weight."""
    report = verified(linear_table({("a", "c"): 0.2, ("b", "c"): 0.2, ("c", "e"): weight, **FAINT_EDGE}, 200_000, 0))
    assert report.certificate["agreed"] == [["a", "c"], ["b", "c"], ["c", "e"]]
    assert set(report.pattern.directed) == {("a", "c"), ("b", "c"), *[("c", "e")] * stands}


@pytest.mark.parametrize(("direct", "drawn"), [(0.5, {"ac", "bc", "dc", "xc"}), (-0.4, set())])
def test_beside_a_category_no_arrow_points_to_where_effects_cancel(direct, drawn):
    """The path x -> a -> c adds 0.4 to x's direct effect. With no category, lines can be exact."""
    frame = linear_table({("x", "a"): 0.8, ("a", "c"): 0.5, ("b", "c"): 1, ("d", "c"): 1, ("x", "c"): direct}, 5000, 0)
    known = rl.Knowledge(required=[("x", "a")])
    assert {("a", "c"), ("b", "c")} <= set(verified(frame, knowledge=known).pattern.directed)
    frame["b"] = frame.b > 0
    report = verified(frame, {"variables": list(frame), "directed": [("b", "c")]}, knowledge=known)
    assert {"".join(claim.nodes) for claim in report.fit.trusted} == {"xa", *drawn}
    assert [(claim.reason.kind, claim.reason.other) for claim in report.refuted if claim.nodes == ("b", "c")] == (
        [] if drawn else [("cancelling", "x")]
    )


def test_where_effects_cancel_the_knowledge_still_forbids_a_cycle():
    frame = linear_table({("x", "a"): 0.8, ("a", "c"): 0.5, ("b", "c"): 1, ("x", "c"): -0.4}, 5000, 0)
    report = verified(frame.assign(b=frame.b > 0), knowledge=rl.Knowledge(required=[("x", "a"), ("a", "c")]))
    assert {claim.nodes: claim.reason.kind for claim in report.fit.trusted}["x", "c"] == "cycle"


def test_beside_a_category_a_collider_cannot_rest_wholly_on_holding_others_fixed():
    """Through x, a and b correlate at 0.5. Only with x held fixed does c raise that."""
    frame = linear_table({("x", "a"): 1, ("x", "b"): 1, ("a", "c"): 0.5, ("b", "c"): 0.5, ("x", "y"): 1}, 5000, 0)
    assert set(verified(frame).pattern.directed) == {("a", "c"), ("b", "c")}
    report = verified(frame.assign(y=frame.y > 0))
    assert (report.certificate["agreed"], report.pattern.directed) == ([["a", "c"], ["b", "c"]], ())


def test_a_curve_holds_back_the_arrows_that_only_follow():
    frame = linear_table(dict.fromkeys([("a", "c"), ("b", "c"), ("c", "d"), ("c", "e")], 0.8), 5000, 0)
    report = verified(frame.assign(e=frame.e + 0.2 * frame.c**2))
    assert set(report.pattern.directed) == {("a", "c"), ("b", "c")}
    assert [set(d.arrows) for d in report.fit.doubts if d.kind == "nonlinear"] == [{("c", "d"), ("c", "e")}]


def test_skewed_noise_at_a_wrong_turn_of_the_best_dag_is_no_curve():
    a, b, c, d, e = np.random.default_rng(0).exponential(size=(5, 3000))
    c = 0.8 * (a + b) + c
    d = 0.8 * c + d
    e = a + e
    f = e - 0.9 * a + np.random.default_rng(1).standard_normal(3000)  # the two paths from a nearly cancel
    report = verified(pd.DataFrame({"a": a, "b": b, "c": c, "d": d, "e": e, "f": f}))
    assert ("f", "e") in report.fit.best
    assert set(report.pattern.directed) == {("a", "c"), ("b", "c"), ("c", "d")}


def test_a_true_edge_that_few_rows_do_not_show_is_not_contradicted():
    frame = linear_table({("a", "b"): 0.1, ("b", "c"): 0.8}, 120, 0)
    report = verified(frame, {"variables": list(frame), "directed": [("a", "b")], "undirected": [("b", "c")]})
    assert {(claim.verdict, claim.reason.kind) for claim in report.refuted} == {("unsupported", "unseen")}
    report.certificate["claims"][0]["verdict"] = "contradicted"
    assert "want of an edge" in rl.check(report.certificate, rl.from_data(frame)).problem


def test_a_tail_has_a_reason_of_its_own():
    fit = rl.verify(rl.from_data(linear_table(GARDEN, 2000, 0)), hidden_causes=True).fit
    [tail] = [claim for claim in fit.trusted if claim.kind == "tail"]
    assert (tail.nodes, tail.reason.kind) == (("wet", "slippery"), "chain")


def test_a_small_effect_in_a_large_trial_is_found_and_listed_as_the_users_direction():
    rng = np.random.default_rng(0)
    treated = rng.integers(2, size=100_000)
    frame = pd.DataFrame({"treated": treated, "cured": rng.random(100_000) < 0.05 + 0.012 * treated})
    report = verified(frame, knowledge=rl.Knowledge(tiers=[["treated"], ["cured"]]))
    assert [(claim.nodes, claim.reason.kind) for claim in report.fit.trusted] == [(("treated", "cured"), "knowledge")]
    assert "Your knowledge directs 1 arrow:\n  - treated -> cured" in report_text(report, "exact")


BYSTANDERS = {
    "rating": lambda rng, rows: rng.integers(1, 6, rows),
    "category": lambda rng, rows: rng.choice(list("abc"), rows),
    "skewed": lambda rng, rows: rng.lognormal(size=rows),
    "walk": lambda rng, rows: rng.standard_normal(rows).cumsum(),
    "mostly missing": lambda rng, rows: np.where(rng.random(rows) < 0.9, np.nan, rng.standard_normal(rows)),
}


@pytest.mark.parametrize("kind", BYSTANDERS)
def test_an_unrelated_column_changes_no_arrow(kind):
    rng = np.random.default_rng(1)
    frame = linear_table(WEAK, 5000, 3)
    assert arrows(frame.assign(other=BYSTANDERS[kind](rng, 5000))) == arrows(frame) == set(WEAK)
    a, b = rng.integers(2, size=(2, 2000))
    gate = pd.DataFrame({"a": a, "b": b, "c": (a + 2 * b + (rng.random(2000) < 0.1)) % 3}).astype("category")
    assert verified(gate.assign(other=BYSTANDERS[kind](rng, 2000))).pattern.directed == (("a", "c"), ("b", "c"))


@pytest.mark.parametrize("seed", [0, 2])
def test_noise_that_takes_a_table_past_20_columns_changes_no_arrow(seed):
    weights, names = random_weights(8, 16, seed)
    frame = linear_table(weights, 2000, seed, [*names, *(f"Z{number}" for number in range(13))])
    assert arrows(frame) == arrows(frame[names]) != set()


def clustered(rng):
    return np.repeat(rng.standard_normal((25, 6)), 40, axis=0) + 0.7 * rng.standard_normal((1000, 6))


DEPENDENT = {
    "walks": lambda rng: rng.standard_normal((500, 6)).cumsum(axis=0),
    "copies": lambda rng: rng.permutation(np.repeat(rng.standard_normal((50, 6)), 20, axis=0)),
    "copied categories": lambda rng: np.repeat(rng.choice(list("xyz"), (100, 6)), 20, axis=0),
    "clusters": clustered,
}


@pytest.mark.parametrize("kind", DEPENDENT)
def test_dependent_rows_count_for_less(kind):
    for seed in range(4):
        frame = pd.DataFrame(DEPENDENT[kind](np.random.default_rng(seed)), columns=list("abcdef"))
        fit = rl.verify(rl.from_data(frame)).fit
        assert (fit.trusted, fit.doubts[0].kind) == ((), "rows")
        assert fit.costing.rows < len(frame) / 5


def test_groups_count_wherever_their_rows_stand():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(clustered(rng), columns=list("abcdef")).assign(subject=np.arange(1000) // 40)
    report = verified(frame.sample(frac=1, random_state=0), group="subject")
    assert report.fit.costing.rows == pytest.approx(1000 / (1 + 39 / 1.49**2), rel=0.25)  # Kish's formula
    assert (report.fit.best, report.fit.doubts) == ((), ())


@pytest.mark.parametrize("keys", [["wet"], ["half", "rain"], ["hidden"]])
def test_a_table_that_is_merely_sorted_keeps_its_rows(keys):
    frame = linear_table(GARDEN, 2000, 0).assign(half=lambda f: f.slippery > 0, hidden=lambda f: f.wet + f.rain)
    assert rl.verify(rl.from_data(frame.sort_values(keys).drop(columns="hidden"))).fit.costing.rows == 2000


def test_gaps_that_each_hold_alone_must_hold_together():
    cause, *noise = np.random.default_rng(0).standard_normal((4, 1000))
    frame = pd.DataFrame({"A": cause + 0.03 * noise[0], "B": cause + 0.03 * noise[1], "Y": cause + noise[2]})
    report = verified(frame, {"variables": list(frame), "undirected": [("A", "B")]})
    assert report.status == "unsound"
    assert [claim.reason.gaps for claim in report.refuted] == [(("A", "Y"), ("B", "Y"))] * 2
    assert verified(frame, {"variables": list(frame), "possible": [("A", "B"), ("A", "Y")]}).status == "sound"
