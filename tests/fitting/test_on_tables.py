"""What an analyst meets: kinds of column, missing cells, knowledge, limits, doubts and hidden causes."""

import numpy as np
import pandas as pd
import pytest

import rcpc_logic as rl
from fitted import GARDEN, linear_table
from rcpc_logic.render.text import explanation_text, report_text


def garden(rows=3000):
    return linear_table(GARDEN, rows, 0)


def gates(rows=4000):
    """The garden in categories, with no blur from cutting."""
    rng = np.random.default_rng(0)
    rain, sprinkler = rng.integers(2, size=(2, rows))
    wet = np.where(rng.random(rows) < 0.8, rain + sprinkler, rng.integers(3, size=rows))
    slippery = np.where(rng.random(rows) < 0.7, wet, rng.integers(3, size=rows))
    return pd.DataFrame({"rain": rain, "sprinkler": sprinkler, "wet": wet, "slippery": slippery}).astype("category")


def with_holes(frame, share=0.2):
    return frame.mask(np.random.default_rng(1).random(frame.shape) < share)


def doubts(frame, kind, **terms):
    return [d.variables for d in rl.verify(rl.from_data(frame), "exact", **terms).fit.doubts if d.kind == kind]


TABLES = {
    "gaussian": garden,
    "skewed": lambda: np.exp(garden()),
    "mixed": lambda: garden().assign(slippery=pd.qcut(garden().slippery, 3).astype(str)),
    "categorical": gates,
    "gaussian with holes": lambda: with_holes(garden()),
    "categorical with holes": lambda: with_holes(gates()),
}


@pytest.mark.parametrize("name", TABLES)
def test_each_kind_of_table_gives_the_garden(name):
    frame = TABLES[name]()
    data = rl.from_data(frame)
    report = rl.verify(data, "exact", certificate=True)
    assert set(report.pattern.directed) == set(GARDEN) == set(report.pattern.margins)
    assert report.fit.doubts == ()
    assert report.fit.costing.rows <= len(frame.dropna(subset=["rain", "wet"]))
    assert rl.check(report.certificate, data).problem is None
    shuffled = rl.verify(rl.from_data(frame.sample(frac=1, random_state=0)[frame.columns[::-1]]), "exact")
    assert shuffled.pattern.margins == pytest.approx(report.pattern.margins, abs=1e-3)


def test_a_covariance_file_is_judged_too(tmp_path):
    (path := tmp_path / "garden.txt").write_text("500\nrain sprinkler wet\n1\n0 1\n.58 -.58 1\n")
    report = rl.verify(rl.load(path), certificate=True)
    # The cheapest rival joins the two causes, which gains nothing and so costs just the price of an edge.
    price = report.fit.costing.edge_price + report.fit.costing.parameter_price
    assert [(c.nodes[0], c.margin, c.sign) for c in report.fit.trusted] == [
        ("rain", price, 1),
        ("sprinkler", price, -1),
    ]
    assert rl.check(report.certificate, rl.load(path))


def test_a_weak_edge_that_would_undo_a_collider_leaves_its_arrows_open(tmp_path):
    (path := tmp_path / "weak.txt").write_text("1000\nA B C\n1\n.6 1\n.08 .6 1\n")
    data = rl.load(path)
    assert ("C", "B") in rl.cpc(data).directed
    assert rl.exact(data).directed == ()


@pytest.mark.parametrize("rows", [200, 1000])
def test_a_textbook_collider_is_nearly_always_certified(rows):
    tables = (linear_table({("a", "c"): 1, ("b", "c"): 1}, rows, seed) for seed in range(20))
    assert sum(len(rl.exact(rl.from_data(table)).directed) == 2 for table in tables) >= 18


def test_blurred_ratings_give_no_false_arrows_however_many_rows():
    frame = linear_table({("A", "B"): 0.9, ("B", "C"): 0.9, ("D", "C"): 0.9}, 50_000, 0)
    ratings = frame.apply(lambda column: np.digitize(column / column.std(), [-1.3, -0.45, 0.45, 1.3]))
    assert set(rl.exact(rl.from_data(ratings)).directed) == {("B", "C"), ("D", "C")}


def test_the_text_leads_with_the_arrows_and_says_how_a_rival_differs():
    data = rl.from_data(garden())
    head = " ".join(report_text(rl.verify(data), "exact").split("\n\n")[0].split())
    assert head.startswith("SOUND: every arrow and triple is certified (3 arrows). Nothing is missed. The data give 3")
    assert "lowers): sprinkler and rain correlate at only" in head
    assert "backwards" in head
    assert "trust" not in head
    text = " ".join(explanation_text(rl.explain(data, "rain -> wet")).split())
    assert "turns round rain -> wet" in text
    assert "adds" in text


def test_knowledge_that_contradicts_itself():
    data, knowledge = rl.from_data(garden()), rl.Knowledge(required=["rain -> wet", "wet -> rain"])
    report = rl.verify(data, {"variables": data.variables}, knowledge=knowledge, certificate=True)
    assert (report.status, report.conflicts[0].variables) == ("inconsistent", ("rain", "wet"))
    assert rl.check(report.certificate).status == "inconsistent"
    assert rl.explain(data, "rain -> wet", knowledge=knowledge).verdict == "inconsistent"
    assert rl.count_dags(data, knowledge=knowledge) == 0


def test_at_the_time_limit_nothing_is_decided():
    data = rl.from_data(garden())
    report = rl.verify(data, rl.cpc(data), time_limit=0)
    assert (report.status, {claim.verdict for claim in report.claims}) == ("undecided", {"undecided"})
    assert rl.explain(data, "rain -> wet", time_limit=0).verdict == "undecided"


@pytest.mark.parametrize("margin", [-1, float("nan"), float("inf"), "10"])
def test_a_bad_margin_is_refused(margin):
    with pytest.raises(rl.InputError, match="margin"):
        rl.exact(rl.from_data(garden()), margin=margin)


def test_columns_that_cannot_be_weighed_are_named():
    with pytest.raises(rl.InputError, match="copy and rain"):
        rl.exact(rl.from_data(garden().assign(copy=lambda frame: np.exp(frame.rain))))
    frame = garden()
    frame.loc[:1499, "rain"] = frame.loc[1500:, "wet"] = np.nan
    with pytest.raises(rl.InputError, match=r"rain.*wet"):
        rl.exact(rl.from_data(frame))


@pytest.mark.parametrize("table", [garden, gates])
def test_a_constant_column_changes_nothing(table):
    assert set(rl.exact(rl.from_data(table().assign(same=1))).directed) == set(GARDEN)


def test_doubts_name_their_variables():
    assert doubts(garden(), "knowledge", knowledge=rl.Knowledge(required=["slippery -> wet"])) == [("slippery", "wet")]
    apart = rl.Knowledge(forbidden=[(a, b)[::way] for a, b in [("wet", "slippery")] for way in (1, -1)])
    assert ("slippery", "wet") in doubts(garden(), "unexplained", knowledge=apart)
    curved = garden().assign(slippery=lambda frame: frame.slippery + 2 * np.abs(frame.rain) + frame.rain)
    assert "slippery" in doubts(curved, "nonlinear")[0]


def test_a_curve_is_spoken_of_where_it_holds_arrows_back():
    curved = garden().assign(slippery=lambda frame: frame.slippery + 2 * np.abs(frame.wet))
    report = rl.verify(rl.from_data(curved), {"variables": list(curved), "directed": list(GARDEN)}, certificate=True)
    assert [(d.kind, d.arrows) for d in report.fit.doubts] == [("nonlinear", (("wet", "slippery"),))]
    assert [(c.nodes, c.reason.kind) for c in report.refuted] == [(("wet", "slippery"), "nonlinear")]
    assert rl.check(report.certificate, rl.from_data(curved)).problem is None
    assert doubts(curved[["wet", "slippery"]], "nonlinear") == []


CONFOUNDED = dict.fromkeys([("A", "B"), ("L", "B"), ("L", "C"), ("D", "C"), ("C", "E")], 0.9)


@pytest.mark.parametrize("seed", range(3))
def test_the_marks_beside_a_hidden_cause_are_found(seed):
    data = rl.from_data(linear_table(CONFOUNDED, 5000, seed).drop(columns="L"))
    pattern = rl.exact(data, hidden_causes=True)
    marks = {"directed": [("C", "E")], "partial": [("A", "B"), ("D", "C")], "bidirected": [("B", "C")]}
    assert pattern == rl.Pattern(data.variables, **marks)
    report = rl.verify(data, pattern)
    assert (report.status, report.complete) == ("sound", True)
    assert {claim.verdict for claim in report.claims} == {"supported"}


def test_a_dependence_that_is_forbidden_both_ways_is_confounding():
    data = rl.from_data(linear_table({("L", "A"): 1, ("L", "B"): 1}, 1000, 0, ["C"]).drop(columns="L"))
    knowledge = rl.Knowledge(forbidden=["A -> B", "B -> A"])
    assert rl.exact(data, hidden_causes=True, knowledge=knowledge).bidirected == (("A", "B"),)
    assert rl.verify(data, {"variables": data.variables}, hidden_causes=True, knowledge=knowledge).status == "unsound"


def test_an_exogenous_variable_and_a_known_gap_allow_no_confounding():
    data = rl.from_data(linear_table({("A", "B"): 1}, 1000, 0, ["C"]))
    assert rl.exact(data, hidden_causes=True, knowledge=rl.Knowledge(exogenous=["A"])).directed == (("A", "B"),)
    for knowledge in rl.Knowledge(exogenous=["A", "B"]), rl.Knowledge(fails=["A - B"]):
        assert rl.exact(data, hidden_causes=True, knowledge=knowledge).claims() == []


def test_a_dags_arrow_is_two_marks_and_a_root_may_be_confounded():
    data = rl.from_data(garden())
    verdicts = {(c.kind, *c.nodes): c.verdict for c in rl.verify(data, "rcpc", hidden_causes=True).claims}
    assert (verdicts["arrowhead", "rain", "wet"], verdicts["tail", "rain", "wet"]) == ("supported", "unsupported")
    assert verdicts["tail", "wet", "slippery"] == "supported"
    assert "hidden cause" in explanation_text(rl.explain(data, "rain ~> wet", hidden_causes=True))
    with pytest.raises(rl.InputError, match="no certificate"):
        rl.verify(data, hidden_causes=True, certificate=True)
    with pytest.raises(rl.InputError, match="--hidden-causes"):
        rl.explain(data, "rain *-> wet")


def test_an_edge_that_stands_in_for_a_hidden_cause_is_doubted():
    """A and C are independent in the model. The tiers give arrows for the doubt to bear on."""
    frame = linear_table(CONFOUNDED, 5000, 0).drop(columns="L")
    assert doubts(frame, "separable", knowledge={"tiers": [["A", "D"], ["B"], ["C"], ["E"]]}) == [("A", "C")]


def test_the_terminal_names_a_doubt_only_where_there_is_one(rcpc):
    curved = garden().assign(slippery=lambda frame: frame.slippery + 2 * np.abs(frame.wet))
    for frame, warned in (garden(), False), (curved, True):
        frame.to_csv("garden.csv", index=False)
        assert ("slippery is not linear in wet" in rcpc("verify", "garden.csv").out) == warned
