"""Margins, verdicts, witnesses and lists equal a brute force over all DAGs."""

import math
from functools import cache
from itertools import combinations, pairwise, permutations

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


@cache
def weighed(size, categories, knowledge, margin):
    """The judge and its fit; and under each cost, each allowed DAG's excess, cheapest first, and the plausible DAGs."""
    frame = random_table(size, size if size > 2 else 1, 400, size + categories, categories)
    judge = judge_for(rl.from_data(frame), knowledge=knowledge, margin=margin)
    fit = judge.reports([judge.exact()])[0].fit
    required, banned = ({("V00", "V01")}, {("V02", "V03"), ("V01", "V02")}) if knowledge else (set(), set())
    excesses, plausible = [], set()
    for costing, limit in [(fit.costing, fit.margin), *fit.further_costs]:
        costs = costs_of_every_dag(frame, costing, list(map(set, required | banned)))
        allowed = sorted((dag for dag in costs if required <= dag and not banned & dag), key=costs.get)
        assert costing is not fit.costing or fit.cost == pytest.approx(costs[allowed[0]], abs=1e-3)
        excesses.append({dag: costs[dag] - costs[allowed[0]] for dag in allowed})
        plausible |= {dag for dag in allowed if excesses[-1][dag] <= limit + 1e-6}
    assert fit.exhaustive
    assert len(excesses) == (2 if categories == size else 3)
    return judge, fit, excesses, plausible


def could_be_unseen(claim, best, dags):
    """Whether it needs an edge that the best DAG lacks, and holds in one of these DAGs at whatever cost."""
    lacking = any(not holds(Claim("edge", pair), best) for pair in pairwise(claim.nodes))
    return claim.kind not in ("gap", "ancestor") and lacking and any(holds(claim, dag) for dag in dags)


@pytest.mark.parametrize("case", CASES)
def test_every_claim(case):
    judge, fit, excesses, plausible = weighed(*case)
    names, standing = sorted(judge.oracle.variables), {claim.nodes for claim in fit.trusted}
    faint = frozenset.intersection(*plausible) - standing
    kinds = {2: ("arrow", "edge", "gap", "ancestor"), 3: ("collider", "noncollider")}
    claims = [Claim(k, nodes) for n, alike in kinds.items() for k in alike for nodes in permutations(names, n)]
    for claim in claims:
        result = judge.explain(claim)
        excess = excesses[{"slack": 1, "curves": 2}.get(result.claim.reason and result.claim.reason.kind, 0)]
        failing = next((cost for dag, cost in excess.items() if not holds(claim, dag)), math.inf)
        assert (math.inf if result.margin is None else result.margin) == pytest.approx(failing, abs=1e-3), claim
        if result.witness is not None:
            assert not holds(claim, result.witness)
            assert excess[frozenset(result.witness)] == pytest.approx(failing, abs=1e-3)
        if result.example is not None:
            assert holds(claim, result.example)
        if result.fit.example_excess is not None:
            assert excesses[0][frozenset(result.example)] == pytest.approx(result.fit.example_excess, abs=1e-3)
        outcomes = {holds(claim, dag) for dag in plausible}
        if claim.kind == "gap" and True in outcomes:
            expected = {"assumed"}
        elif outcomes == {True} and (claim.kind in ("edge", "noncollider") or holds(claim, standing)):
            expected = {"certified"}
        elif outcomes == {False} and could_be_unseen(claim, fit.best, (dag for dag in excess if standing <= dag)):
            expected = {"unsupported"}
        elif outcomes == {False}:  # unless it goes only against an arrow with no visible reason
            expected = (
                {"contradicted", "unsupported"} if any({*a} <= {*claim.nodes} for a in faint) else {"contradicted"}
            )
        else:
            expected = {"unsupported"}
        assert result.verdict in expected, claim


@pytest.mark.parametrize("case", CASES)
def test_lists_and_what_is_forced(case):
    judge, _, _, plausible = weighed(*case)
    assert sorted(map(sorted, judge.dags(False))) == sorted(map(sorted, plausible))
    assert judge.count(False) == len(plausible)
    pattern, agreed = judge.exact(), frozenset.intersection(*plausible)
    [report] = judge.reports([pattern], ancestors=True, certificate=True)
    assert (report.status, report.complete) == ("sound", True)
    assert set(map(tuple, report.certificate["agreed"])) == agreed
    assert rl.check(report.certificate, judge.oracle).problem is None
    pairs = permutations(pattern.variables, 2)
    forced = {pair for pair in pairs if holds(Claim("ancestor", pair), pattern.directed)}
    assert {claim.nodes for claim in report.ancestors} == forced


@pytest.mark.parametrize("case", CASES[2:])
def test_a_skeleton_is_sound_in_its_gaps_just_when_one_plausible_dag_has_them_all(case):
    judge, _, _, plausible = weighed(*case)
    pairs = list(combinations(sorted(judge.oracle.variables), 2))
    for edges in combinations(pairs, 3):
        [report] = judge.reports([rl.Pattern(judge.oracle.variables, possible=edges)])
        assert (report.status == "sound") == any({tuple(sorted(a)) for a in dag} <= set(edges) for dag in plausible)
