"""What a report holds against an algorithm, in words."""

from __future__ import annotations

from rcpc_logic.model.claims import Claim
from rcpc_logic.model.results import Report
from rcpc_logic.render import words


def missed(report: Report, triples: bool) -> list[Claim]:
    return [claim for claim in report.missed if claim.kind == "arrow" or (triples and len(claim.nodes) == 3)]


def missed_lines(report: Report, triples: bool) -> list[str]:
    return [f"{words.described(claim)} is forced, and missed" for claim in missed(report, triples)]


def unsound_lines(report: Report) -> list[str]:
    refuted = (
        f"{words.described(c)} is {c.verdict}; it fails in {words.dag_text(c.witness or (), c)}" for c in report.refuted
    )
    return [*report.faults, *refuted]
