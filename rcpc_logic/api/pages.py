"""The HTML report."""

from __future__ import annotations

from contextlib import suppress
from typing import Unpack

from rcpc_logic.api.judges import Terms, judge_for
from rcpc_logic.model.clock import checkpoint, limited
from rcpc_logic.model.errors import OutOfTime
from rcpc_logic.model.results import Explanation, Report
from rcpc_logic.oracles.own import as_oracle
from rcpc_logic.render import html

_SECONDS_FOR_REASONS = 15


def to_html(oracle: object, report: Report, subject: str = "a graph", **terms: Unpack[Terms]) -> str:
    """The report as one self-contained page. Give the same oracle, knowledge and assumption as to `verify`.

    Reasons are worked out for the findings first, and then for other claims until its time is up.
    """
    claims = [claim for claim, verdict in html.shown_claims(report) if verdict not in ("unsupported", "undecided")]
    claims.sort(key=lambda claim: claim.kind != "arrow")
    reasons: dict[tuple[str, tuple[str, ...]], Explanation] = {}
    judge = judge_for(as_oracle(oracle), **terms)
    with suppress(OutOfTime), limited(0 if report.timed_out else _SECONDS_FOR_REASONS):
        for claim in claims:
            checkpoint("reasons", len(reasons), len(claims))
            reasons[claim.kind, claim.nodes] = judge.explain(claim, brief=True)
    return html.to_html(report, subject, reasons)
