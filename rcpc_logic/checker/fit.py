"""Checking a certificate about data. Alone, it can only be checked against itself; with the data, costs are redone."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from rcpc_logic.checker.fit_arrows import standing_arrows, unspoilt
from rcpc_logic.checker.fit_costs import MOST_STEPS, STEPS_A_SET, Costs, costs_on
from rcpc_logic.checker.fit_entries import Entries, Record, Rival
from rcpc_logic.checker.fit_knowledge import AgreeingDags, demands_of, holds
from rcpc_logic.checker.fit_search import MAX_VARIABLES, AllDags
from rcpc_logic.checker.result import Check
from rcpc_logic.checker.steps import Invalid, require, step
from rcpc_logic.model.graphs import arrows_of, gaps_of
from rcpc_logic.model.knowledge import Knowledge
from rcpc_logic.model.names import joined
from rcpc_logic.oracles.facts import Facts
from rcpc_logic.stats.sample import Sample
from rcpc_logic.stats.scores.choice import Table, scores_for

if TYPE_CHECKING:
    from rcpc_logic.oracles.base import Oracle

_ROUNDING = 2e-3  # margins have four decimals, and a cost is a sum of many terms that are scaled by the rows
_NEEDLESSLY_LOCAL = "it claims a local search, but every DAG on this table can be weighed"
_TERMS_BY_VERSION = {3: (0.6, 1), 4: (0.5, 1.2)}
"""The share of the margin that curves get, and the factor on the rows where categories are filled in."""
_EARLIER_RULES = {
    2: "; one cost alone, and no visible reason for an arrow, as in release 0.2",
    3: "; reasons are visible by the rule of release 0.3",
}


def check_fit(
    certificate: Mapping[str, Any],
    against: Oracle | None,
    knowledge: Callable[[Sequence[str]], Knowledge | None] | None,
    check_proof: Callable[..., Check],
) -> Check:
    """`check_proof` checks a certificate of the solver's, which proves a conflict in knowledge of more than arrows."""
    try:
        with step("reading"):
            require(
                certificate["format"] == "rcpc-certificate" and certificate["version"] in (2, 3, 4), "unknown format"
            )
            record = Record(certificate)
        if knowledge is not None and (expected := knowledge(record.names.variables)) is not None:
            with step("knowledge"):
                said = expected.known_arrows(record.names), demands_of(expected, record.names)
                require(said == (record.known, record.demands), "it is not the knowledge given")
        with step("input"):
            require(against is None or against.names.sorted == record.names.sorted, "it has other variables")
        trusted = ["the background knowledge"] if record.knowledge and knowledge is None else []
        if certificate["status"] == "inconsistent":
            with step("status"):
                if record.has_known_arrows(record.known.required):
                    require("conflict" in certificate, "the knowledge does not contradict itself")
                    no_facts = Facts(record.names.variables, unlisted="unknown")
                    proof = check_proof(certificate["conflict"], no_facts, lambda _: record.knowledge)
                    require(proof.valid and proof.status == "inconsistent", "its conflict is not proved")
                    terms = [certificate["conflict"].get(key) for key in ("evidence", "assume", "via")]
                    require(terms == ["facts", "adjacency-faithful", None], "its conflict needs more than knowledge")
            return Check(True, None, "inconsistent", ("the knowledge contradicts itself",), tuple(trusted), True)
        return _check_verdicts(Entries(record, certificate), certificate, against, trusted)
    except Invalid as error:
        return Check(False, str(error))


def _check_verdicts(
    entries: Entries, certificate: Mapping[str, Any], against: Oracle | None, trusted: list[str]
) -> Check:
    checked = [
        "each claim of the pattern has a verdict, which agrees with its margin, and the status follows",
        "each best DAG and each rival are acyclic, agree with the knowledge, and bear out their verdicts",
    ]
    with step("terms"):
        require(entries.exhaustive or not _surely_small(entries, certificate["data"]), _NEEDLESSLY_LOCAL)
    trusted.append(_terms(entries))
    if against is None:
        trusted.append("every cost and margin, and so every verdict: give --against with the data to recompute them")
    else:
        with step("input"):
            costs = _costs_on(against, entries, certificate.get("filled"))
        _check_costs(entries, costs)
        checked.append("the cost of each best DAG and of each rival, recomputed from the data")
        trusted += dict.fromkeys(line for cost in costs for line in cost.trusted)
        if entries.version > 2:
            with step("arrows"):
                assert isinstance(against, Sample)
                eligible = unspoilt(against, costs[0], entries.best, entries.record, entries.agreed)
                standing = standing_arrows(costs[0], entries, eligible)
                require(standing == entries.standing, "those with a visible reason are not those that it says stand")
            checked.append(
                "just the arrows that stand have a visible collider, chain or experiment, follow, or are known"
            )
        if entries.exhaustive:
            _check_searches(entries, costs)
            checked.append("no DAG costs less than the best, and no rival less than its margin says: searched anew")
    if not entries.exhaustive:
        trusted.append("that no cheaper DAG or rival exists: the search was not exhaustive, so nothing is certified")
    proved = against is not None and entries.exhaustive
    return Check(True, None, entries.status, tuple(checked), tuple(trusted), proved)


def _surely_small(entries: Entries, data: Mapping[str, Any]) -> bool:
    """As far as the certificate shows. It does not say how many categories a column has."""
    size, costing = len(entries.names), entries.costs[-1].costing
    if size > MAX_VARIABLES:
        return False
    if costing["model"] == "multinomial":
        return (data["rows"] + STEPS_A_SET) << size <= MOST_STEPS
    fewest = costing["rows"] * (1 - max(data.get("rows_set", {}).values(), default=0) / data["rows"])
    return not costing["categories"] and round(fewest) > 2 * size * (2 if costing["model"] == "curved" else 1)


def _terms(entries: Entries) -> str:
    costing, margin = entries.costs[0][:2]
    prices = "{parameter_price:g} a parameter, {cell_price:g} a cell and {edge_price:g} an edge".format_map(costing)
    rules = _EARLIER_RULES.get(entries.version, "")
    return (
        f"that the terms suit the data: a {costing['model']} model on {costing['rows']:,.0f} rows with "
        f"{len(costing['categories'])} columns as categories; prices of {prices}; margin {margin:g}{rules}"
    )


def _costs_on(sample: Oracle, entries: Entries, filled: object) -> list[Costs]:
    if not isinstance(sample, Sample):
        raise Invalid("the certificate is about data, and this is not")
    require(entries.version > 2 or sample.intervened is None, "it takes no notice of the experiments")
    cases, known = entries.costs[0].costing["rows"], entries.record.known
    if entries.version > 2:
        curves_share, filled_rows_factor = _TERMS_BY_VERSION[entries.version]
        table, margin = None if sample.columns is None else Table(sample, filled_rows_factor), entries.costs[0].margin
        due = scores_for(sample, table, known, margin)
        margins = [round(curves_share * margin, 3) if score.costing.model == "curved" else margin for score in due]
        terms = list(zip((score.costing.to_dict() for score in due), margins, strict=True))
        require([cost[:2] for cost in entries.costs] == terms, "the data call for other costs")
        if table is not None:
            cases, has_holes = table.cases, table.discrete and not table.observed[:, table.kept].all()
            require((filled is not None) == has_holes, "it treats missing categories otherwise than the data call for")
    costs = [costs_on(sample, cost.costing, filled, entries.version) for cost in entries.costs]
    if entries.version > 2:
        for cost, score in zip(costs, due, strict=True):
            cost.adjust_prices(score.inflation, known, np.isin(sample.names.sorted, score.costing.short_scales))
        costs[0].trusted.append("how each column enters and what the rows are worth, whose code the checker shares")
    small = sample.size <= MAX_VARIABLES and all(cost.can_be_searched(cases) for cost in costs)
    require(entries.exhaustive or not small, _NEEDLESSLY_LOCAL)
    return costs


def _check_costs(entries: Entries, costs: Sequence[Costs]) -> None:
    def check(rival: Rival | None) -> None:
        if rival is not None:
            cost = costs[rival.under].of_family
            families = enumerate(zip(rival.parents, entries.costs[rival.under].best, strict=True))
            excess = sum(cost(v, new) - cost(v, old) for v, (new, old) in families if new != old)
            _require_equal(excess, rival.excess, "its witness loses by")

    with step("best DAG"):
        for cost, listed in zip(costs, entries.costs, strict=True):
            _require_equal(cost.of_dag(listed.best), listed.least, "it costs")
    for entry in entries.entries:
        with step(entry.label):
            check(entry.rival)
    with step("gaps"):
        check(entries.together)


def _check_searches(entries: Entries, costs: Sequence[Costs]) -> None:
    """A claim stands or is contradicted only if it is so under every cost. One cost is enough for the opposite."""
    unrefuted = set(arrows_of(entries.best)) - entries.agreed if entries.version > 2 else set()
    unshown = [
        entry
        for entry in entries.entries
        if entry.verdict == "unsupported"
        and entry.rival is not None
        and not (
            holds(entry.kind, entry.nodes, entries.best) or entries.may_turn(entry) or entries.may_be_unseen(entry)
        )
    ]
    for number, (cost, listed) in enumerate(zip(costs, entries.costs, strict=True)):
        with step("best DAG"):
            every = AllDags(cost.of_every_set(), entries.record.known)
            dags = AgreeingDags(every, entries.record.demands, listed.least + _ROUNDING)
            _require_equal(dags.least, listed.least, "the cheapest of all DAGs costs")
        low, high = (dags.least + listed.margin + error for error in (-_ROUNDING, _ROUNDING))
        _check_search(entries, dags, number, low)
        unrefuted = {arrow for arrow in unrefuted if dags.failing("arrow", arrow, high) > high}
        unshown = [entry for entry in unshown if dags.holding(entry.kind, entry.nodes, high) > high]
        with step("gaps"):
            require(
                not entries.clashing or dags.lacking(entries.clashing, low) > low,
                "a plausible DAG has those that clash",
            )
            if entries.version == 2 and entries.status == "sound":
                require(dags.lacking(gaps_of(entries.allowed), high) <= high, "no plausible DAG has them all together")
    for arrow in unrefuted:
        raise Invalid(f"arrow {joined(entries.names.at(arrow))}: it is in every plausible DAG, but is not listed")
    for entry in unshown:
        raise Invalid(f"{entry.label}: it holds in no plausible DAG")


def _check_search(entries: Entries, dags: AgreeingDags, number: int, limit: float) -> None:
    """Under one cost, by which the DAGs below `limit` are plausible."""
    for entry in entries.entries:
        under, excess = entry.rival[1:] if entry.rival else (0, math.inf)
        recorded = under == number and entry.verdict != "assumed" and (entry.rival or entry.verdict == "certified")
        if entry.verdict == "unsupported" and excess > entries.costs[under].margin:
            continue  # its witness lacks the arrow that has no reason, and need not be the cheapest
        with step(entry.label):
            if recorded or entry.verdict == "certified":
                reach = dags.least + excess + _ROUNDING if recorded and entry.rival else limit
                failing = dags.failing(entry.kind, entry.nodes, max(limit, reach))
                if recorded and (entry.rival or not dags.demands):  # branching cannot show soon that no rival exists
                    _require_equal(failing - dags.least, excess, "its margin is")
                require(entry.verdict != "certified" or failing > limit, "it fails in a plausible DAG")
            if entry.verdict == "contradicted":
                require(dags.holding(entry.kind, entry.nodes, limit) > limit, "it holds in a plausible DAG")
                require(not entries.may_turn(entry), "it goes only against an arrow that has no visible reason")
                require(not entries.may_be_unseen(entry), "it fails only for want of an edge, which proves nothing")
    for arrow in entries.agreed - entries.standing:
        with step(f"arrow {joined(entries.names.at(arrow))}"):
            require(dags.failing("arrow", arrow, limit) > limit, "it fails in a plausible DAG")


def _require_equal(found: float, recorded: float, what: str) -> None:
    close = math.isclose(found, recorded, rel_tol=1e-8, abs_tol=_ROUNDING)
    require(close, f"{what} {found:,.3f}, and not {recorded:,.3f}")
