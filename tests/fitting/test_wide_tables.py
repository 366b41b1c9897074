"""The local search, beside the exhaustive one and on its own."""

import pytest

import rcpc_logic as rl
from fitted import holds, joint_causes, linear_table, random_table, random_weights
from rcpc_logic.checker import fit
from rcpc_logic.fitting import engine
from rcpc_logic.stats.scores import multinomial

KNOWLEDGE = rl.Knowledge(required=["V00 -> V01", "V01 -> V05"], tiers=[["V02", "V03"], ["V04", "V06", "V07"]])


@pytest.mark.parametrize(("categories", "knowledge"), [(0, None), (0, KNOWLEDGE), (4, None), (9, KNOWLEDGE)])
def test_it_gives_the_exhaustive_answers_but_never_certifies(monkeypatch, categories, knowledge):
    monkeypatch.setattr(fit, "MAX_VARIABLES", 0)  # else the checker refuses a local search of so small a table
    found = 0
    for seed in range(3):
        data = rl.from_data(random_table(9, 12, 1500, seed, categories))
        monkeypatch.setattr(engine, "MAX_EXHAUSTIVE", 20)
        sure = rl.verify(data, "pc", knowledge=knowledge, ancestors=True)
        monkeypatch.setattr(engine, "MAX_EXHAUSTIVE", 0)
        local = rl.verify(data, "pc", knowledge=knowledge, ancestors=True, certificate=True)
        assert local.fit.cost == pytest.approx(sure.fit.cost, abs=1e-3)
        weaker = {"certified": "supported", "contradicted": "unsupported"}
        pairs = zip(local.claims, sure.claims, strict=True)
        assert [a for a, b in pairs if a.verdict != weaker.get(b.verdict, b.verdict)] == []
        assert {c.nodes for c in local.fit.trusted} == {c.nodes for c in sure.fit.trusted}
        assert [c.nodes for c in local.ancestors] == [c.nodes for c in sure.ancestors]
        assert not any(holds(claim, claim.witness) for claim in local.refuted)
        assert rl.check(local.certificate, data, knowledge=knowledge).problem is None
        found += len(local.fit.trusted)
    assert found >= 6


def test_a_wide_table_gives_true_arrows_in_any_order_of_the_columns():
    weights, names = random_weights(30, 40, 1, weakest=0.4)
    frame = linear_table(weights, 2000, 1, names)
    report = rl.verify(rl.from_data(frame), "exact")
    assert (report.status, report.fit.exhaustive) == ("sound", False)
    assert len(report.fit.trusted) > 20
    assert all(claim.verdict == "supported" and claim.sign * weights[claim.nodes] > 0 for claim in report.fit.trusted)
    assert rl.verify(rl.from_data(frame[frame.columns[::-1]]), "exact").fit == report.fit
    with pytest.raises(rl.LimitError, match="20 columns"):
        rl.count_dags(rl.from_data(frame))


def test_with_more_columns_than_rows_noise_gives_no_arrows():
    report = rl.verify(rl.from_data(random_table(18, 0, 15, 0)), "exact")
    assert not report.fit.exhaustive
    assert not report.fit.trusted


@pytest.mark.parametrize("seed", [4, 10])
def test_causes_that_act_only_together_are_found(seed):
    assert rl.exact(rl.from_data(joint_causes(seed))).directed == tuple((cause, "E") for cause in "ABCD")


@pytest.mark.parametrize("seed", range(5))
def test_unrelated_columns_do_not_pay_by_splitting_a_table_into_single_rows(seed):
    report = rl.verify(rl.from_data(joint_causes(seed)[list("ABCDEHIJKPS")]), "exact")
    assert report.fit.exhaustive
    assert {claim.nodes for claim in report.fit.trusted} == {(cause, "E") for cause in "ABCD"}


def test_tables_too_large_for_indicators_are_counted_alike(monkeypatch):
    fits = []
    for most in (multinomial._MOST_INDICATED, 0):
        monkeypatch.setattr(multinomial, "_MOST_INDICATED", most)
        fits.append(rl.verify(rl.from_data(joint_causes(4)), "exact").fit)
    assert fits[0] == fits[1]
