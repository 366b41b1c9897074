"""The certificate of a report on data: the best DAG, and for each verdict the DAGs that give it."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

from rcpc_logic.fitting.verdicts import Found, Verdicts
from rcpc_logic.model.claims import Claim, arrow_lists
from rcpc_logic.model.knowledge import Knowledge
from rcpc_logic.model.results import Report


def certify(report: Report, knowledge: Knowledge, verdicts: Verdicts | None) -> dict[str, Any]:
    """With no `verdicts`, the knowledge contradicts itself, which the checker can see for itself."""
    certificate = {
        "format": "rcpc-certificate",
        "version": 2,
        "evidence": "fit",
        "data": dict(report.data or {}),
        "variables": list(report.pattern.variables),
        "knowledge": knowledge.to_dict(),
        "pattern": report.pattern.to_dict(),
        "status": report.status,
    }
    if verdicts is None or (fit := report.fit) is None:
        return certificate
    return certificate | {
        "costing": {**asdict(fit.costing), "categories": list(fit.costing.categories)},
        "margin": fit.margin,
        "exhaustive": fit.exhaustive,
        "best": arrow_lists(fit.best),
        "cost": fit.cost,
        "claims": [_entry(claim, verdicts) for claim in report.claims],
        "forced": [
            _entry(verdicts.claim(claim.kind, verdicts.names.numbers(claim.nodes)), verdicts)
            for claim in (*fit.trusted, *(claim for claim in report.missed if claim.kind != "arrow"))
        ]
        + [_entry(claim, verdicts) for claim in report.ancestors or ()],
        "assumed_gaps": [
            {"nodes": list(arrow), "example": _changes(found, verdicts)}
            for arrow in fit.best
            if verdicts.plausible(found := verdicts.holding("gap", verdicts.names.numbers(arrow), fit.margin))
        ],
    }


def _entry(claim: Claim, verdicts: Verdicts) -> dict[str, Any]:
    entry: dict[str, Any] = {"kind": claim.kind, "nodes": list(claim.nodes), "verdict": claim.verdict}
    nodes = verdicts.names.numbers(claim.nodes)
    if claim.margin is not None:
        entry |= {"margin": claim.margin, "witness": _changes(verdicts.failing(claim.kind, nodes), verdicts)}
    return entry


def _changes(found: Found, verdicts: Verdicts) -> dict[str, list[str]]:
    """The parents of each variable whose parents are not those that it has in the best DAG."""
    names, dag = verdicts.names, verdicts.dag(found)
    return {names[v]: list(names.of(parents)) for v, parents in enumerate(dag) if parents != verdicts.best[v]}
