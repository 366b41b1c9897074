"""The certificate of a report on data: the best DAG, and for each verdict the DAGs that give it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from rcpc_logic.fitting.verdicts import FitVerdicts, Found
from rcpc_logic.model.claims import Claim, arrow_lists
from rcpc_logic.model.knowledge import Knowledge
from rcpc_logic.model.results import Report
from rcpc_logic.stats.scores.base import Score
from rcpc_logic.stats.scores.multinomial import MultinomialScore


def certify(report: Report, knowledge: Knowledge, verdicts: FitVerdicts | None) -> dict[str, Any]:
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
    gaps = [("gap", pair) for pair in verdicts.left_out(report.pattern)]
    forced = [*fit.trusted, *(claim for claim in report.missed if claim.kind != "arrow"), *(report.ancestors or ())]
    return certificate | {
        "costing": {**asdict(fit.costing), "categories": list(fit.costing.categories)},
        "margin": fit.margin,
        "exhaustive": fit.exhaustive,
        "best": arrow_lists(fit.best),
        "cost": fit.cost,
        "claims": [_entry(verdicts, *claim) for claim in [*_numbered(report.pattern.claims(), verdicts), *gaps]],
        "forced": [_entry(verdicts, *claim) for claim in _numbered(forced, verdicts)],
        **_filled(verdicts.score),
    }


def _numbered(claims: Iterable[Claim], verdicts: FitVerdicts) -> list[tuple[str, tuple[int, ...]]]:
    return [(claim.kind, verdicts.names.numbers(claim.nodes)) for claim in claims]


def _entry(verdicts: FitVerdicts, kind: str, nodes: Sequence[int]) -> dict[str, Any]:
    """The witness of an assumed gap is a DAG that has the gap."""
    claim = verdicts.claim(kind, nodes)
    entry: dict[str, Any] = {"kind": kind, "nodes": list(claim.nodes), "verdict": claim.verdict}
    if claim.margin is None and claim.verdict != "assumed":
        return entry
    found = verdicts.failing("edge" if claim.verdict == "assumed" else kind, nodes)
    return entry | {"margin": found.excess, "witness": _changes(found, verdicts)}


def _filled(score: Score) -> dict[str, list[list[int]]]:
    if not isinstance(score, MultinomialScore) or not score.holes.any():
        return {}
    return {"filled": [line[holes].tolist() for line, holes in zip(score.codes, score.holes, strict=True)]}


def _changes(found: Found, verdicts: FitVerdicts) -> dict[str, list[str]]:
    """The parents of each variable whose parents are not those that it has in the best DAG."""
    names, dag = verdicts.names, verdicts.dag(found)
    return {names[v]: list(names.of(parents)) for v, parents in enumerate(dag) if parents != verdicts.best[v]}
