"""Margins, verdicts, witnesses and lists equal a brute force over all DAGs."""

import math
from itertools import permutations

import pytest

import rcpc_logic as rl
from fitted import costs_of_every_dag, holds, random_table
from rcpc_logic.api.judges import judge_for
from rcpc_logic.model.claims import Claim

KNOWLEDGE = rl.Knowledge(required=["V00 -> V01"], forbidden=["V02 -> V03"], tiers=[["V02"], ["V01"]])
CASES = [
    # variables, categorical ones, knowledge, margin
    (2, 0, None, None),
    (3, 0, None, 0),
    (4, 0, None, None),
    (4, 0, KNOWLEDGE, 25),
    (4, 4, None, None),
    (4, 4, KNOWLEDGE, 4),
    (4, 2, None, None),
    (5, 0, KNOWLEDGE, None),
]


def weighed(size, categories, knowledge, margin):
    """The judge, its fit, each allowed DAG's excess, and how far the brute force may be off."""
    frame = random_table(size, size if size > 2 else 1, 400, size + categories, categories)
    judge = judge_for(rl.from_data(frame), knowledge=knowledge, margin=margin)
    fit = judge.reports([judge.exact()])[0].fit
    costs = costs_of_every_dag(frame, fit.costing)
    if knowledge:
        banned = {("V02", "V03"), ("V01", "V02")}
        costs = {dag: cost for dag, cost in costs.items() if ("V00", "V01") in dag and not banned & dag}
    error = 0.5 if 0 < categories < size else 1e-3  # the brute force adds no noise to indicators
    least = min(costs.values())
    assert fit.exhaustive
    assert fit.cost == pytest.approx(least, abs=error)
    return judge, fit, {dag: cost - least for dag, cost in costs.items()}, error


@pytest.mark.parametrize("case", CASES)
def test_every_claim(case):
    judge, fit, excess, error = weighed(*case)
    names = sorted(judge.oracle.variables)
    kinds = {2: ("arrow", "edge", "gap", "ancestor"), 3: ("collider", "noncollider")}
    claims = [Claim(k, nodes) for n, alike in kinds.items() for k in alike for nodes in permutations(names, n)]
    cheapest_first = sorted(excess, key=excess.get)
    for claim in claims:
        failing, holding = (
            next((excess[dag] for dag in cheapest_first if holds(claim, dag) == wanted), math.inf)
            for wanted in (False, True)
        )
        result = judge.explain(claim)
        assert (math.inf if result.margin is None else result.margin) == pytest.approx(failing, abs=error), claim
        for dag, wanted, cost in (
            (result.witness, False, result.margin),
            (result.example, True, result.fit.example_excess),
        ):
            if dag is not None:
                assert holds(claim, dag) == wanted
                assert excess[frozenset(dag)] == pytest.approx(cost, abs=error)
        limit = fit.margin + 1e-6
        expected = "certified" if failing > limit else "contradicted" if holding > limit else "unsupported"
        if claim.kind == "gap" and holding <= limit:
            expected = "assumed"
        if claim.kind == "ancestor" and expected == "contradicted":
            assert result.verdict in ("contradicted", "unsupported")
        else:
            assert result.verdict == expected, claim


@pytest.mark.parametrize("case", CASES[:-1])
def test_lists_and_what_is_forced(case):
    judge, fit, excess, _ = weighed(*case)
    plausible = {dag for dag, cost in excess.items() if cost <= fit.margin + 1e-6}
    assert sorted(map(sorted, judge.dags(False))) == sorted(map(sorted, plausible))
    assert judge.count(False) == len(plausible)
    assert set(judge.exact().directed) == frozenset.intersection(*plausible)
    [report] = judge.reports([judge.exact()], ancestors=True)
    assert (report.status, report.complete) == ("sound", True)
    pairs = permutations(judge.oracle.variables, 2)
    forced = {pair for pair in pairs if all(holds(Claim("ancestor", pair), dag) for dag in plausible)}
    assert {claim.nodes for claim in report.ancestors} == forced
