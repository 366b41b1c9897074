"""The certificate of a report on data: the best DAG, and for each verdict the DAGs that give it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from rcpc_logic.fitting.plausible import Found
from rcpc_logic.fitting.verdicts import FitVerdicts
from rcpc_logic.model.claims import Claim, arrow_lists
from rcpc_logic.model.knowledge import Knowledge
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.model.results import Report
from rcpc_logic.stats.scores.base import Model
from rcpc_logic.stats.scores.multinomial import MultinomialModel


def certify(
    report: Report, knowledge: Knowledge, verdicts: FitVerdicts | None, gaps: Mapping[Pattern, Sequence[Claim]]
) -> dict[str, Any]:
    """With no `verdicts`, the knowledge contradicts itself, which the checker can see for itself."""
    certificate = {
        "format": "rcpc-certificate",
        "version": 4,
        "evidence": "fit",
        "data": dict(report.data or {}),
        "variables": list(report.pattern.variables),
        "knowledge": knowledge.to_dict(),
        "pattern": report.pattern.to_dict(),
        "status": report.status,
    }
    if verdicts is None or (fit := report.fit) is None:
        return certificate
    forced = [*fit.trusted, *(claim for claim in report.missed if claim.kind != "arrow"), *(report.ancestors or ())]
    together = verdicts.together.get(report.pattern)
    return certificate | {
        "exhaustive": fit.exhaustive,
        "costs": [
            {
                "costing": cost.score.costing.to_dict(),
                "margin": cost.margin,
                "best": arrow_lists(verdicts.arrows(cost.best)),
                "cost": round(cost.search.cost, 4),
            }
            for cost in verdicts.costs
        ],
        "agreed": arrow_lists(tuple((verdicts.names[a], verdicts.names[b]) for a, b in verdicts.agreed)),
        "claims": [
            *(_entry(verdicts, claim) for claim in report.claims if claim.kind != "gap"),
            *(_entry(verdicts, claim) for claim in gaps[report.pattern]),
        ],
        "forced": [
            _entry(verdicts, replace(claim, verdict="certified" if fit.exhaustive else "supported")) for claim in forced
        ],
        **({"gaps_together": _witness(verdicts, together)} if together else {}),
        **_filled(verdicts.score.model),
    }


def _entry(verdicts: FitVerdicts, claim: Claim) -> dict[str, Any]:
    """The witness of an assumed gap is a DAG that has the gap."""
    kind, nodes = claim.kind, claim.arguments(verdicts.names)
    entry: dict[str, Any] = {"kind": kind, "nodes": list(claim.nodes), "verdict": claim.verdict}
    if claim.reason and claim.reason.kind == "together":
        return entry | {"together": True}
    if claim.verdict == "assumed":
        return entry | _witness(verdicts, verdicts.holding(kind, nodes))
    if claim.margin is None:
        return entry
    return entry | _witness(verdicts, verdicts.objection(kind, nodes) or verdicts.failing(kind, nodes))


def _witness(verdicts: FitVerdicts, found: Found) -> dict[str, Any]:
    """A DAG under one of the costs, as the parents of each variable whose parents differ from that cost's best DAG."""
    names, best = verdicts.names, found.under.best
    changes = {names[v]: list(names.of(parents)) for v, parents in enumerate(found.dag) if parents != best[v]}
    return {"under": verdicts.costs.index(found.under), "margin": found.excess, "witness": changes}


def _filled(model: Model) -> dict[str, list[list[int]]]:
    if not isinstance(model, MultinomialModel) or not model.holes.any():
        return {}
    return {"filled": [line[holes].tolist() for line, holes in zip(model.codes, model.holes, strict=True)]}
