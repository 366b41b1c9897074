"""The HTML report."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Unpack

from rcpc_logic.api.judges import Terms, judge_for
from rcpc_logic.cancellation.analysis import Analysis, whole_model, with_new_paths
from rcpc_logic.cancellation.results import Unfaithfulness
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.errors import LimitError
from rcpc_logic.model.judge import Judge
from rcpc_logic.model.results import MARKS, Explanation, Report
from rcpc_logic.oracles.base import Oracle
from rcpc_logic.oracles.own import as_oracle
from rcpc_logic.render.figure import judged
from rcpc_logic.render.page.html import page
from rcpc_logic.render.page.outline import Explanations

# Work is bounded by counts, so that a page is the same on every machine. A reason costs more in a larger graph.
_REASONS_TIMES_VARIABLES = 20_000
_FEWEST_REASONS = 20
_WITNESSES = 300
_CANCELLATIONS_SOUGHT, _CANCELLATIONS_SHOWN = 500, 50
_SEARCHED_WHOLE = 8  # variables; in a larger model, cancellations are sought only at the findings


def to_html(
    oracle: object,
    report: Report,
    subject: str = "a graph",
    *,
    command: Sequence[str] | None = None,
    **terms: Unpack[Terms],
) -> str:
    """The report as one self-contained page. Give the same oracle, knowledge and assumption as to `verify`.

    `command` is a command line that explains the claim put after it, such as ["rcpc", "explain", "case.toml"].
    """
    source = as_oracle(oracle)
    terms["hidden_causes"] = report.hidden_causes
    return report_page(judge_for(source, **terms), source, report, subject, command)


def report_page(
    judge: Judge, oracle: Oracle, report: Report, subject: str, command: Sequence[str] | None = None
) -> str:
    """`to_html`, with the judge that gave the report, so that nothing is solved twice."""
    return page(report, subject, _explanations(judge, report), _cancellations(oracle, report), command)


def _explanations(judge: Judge, report: Report) -> Explanations:
    """For the findings first, then for arrows, then for the rest."""
    variables = report.pattern.variables
    explanations = {
        (claim.kind, claim.nodes): Explanation(
            claim,
            claim.verdict or "undecided",
            variables,
            report.assumptions,
            witness=claim.witness,
            example=claim.example,
        )
        for claim in report.refuted[:_WITNESSES]
    }
    if report.timed_out:
        return explanations
    wanted = [(claim, verdict) for claim, verdict in judged(report) if verdict != "unsupported"]
    wanted.sort(
        key=lambda pair: (pair[1] not in ("contradicted", "missed"), pair[0].kind not in MARKS, len(pair[0].nodes))
    )
    del wanted[max(_FEWEST_REASONS, _REASONS_TIMES_VARIABLES // len(variables)) :]
    for done, (claim, verdict) in enumerate(wanted):
        checkpoint("reasons", done, len(wanted))
        found = judge.explain(claim, brief=True)
        # A search on data may go further now than it did, and a reason must not be for another verdict.
        if found.verdict in (("certified", "supported") if verdict == "missed" else (verdict,)):
            explanations[claim.kind, claim.nodes] = found
    return explanations


def _cancellations(oracle: Oracle, report: Report) -> Unfaithfulness | None:
    """Those that break an assumption at an edge or a triple."""
    places = [
        *(report.pattern.ambiguous if oracle.size > _SEARCHED_WHOLE else [oracle.variables]),
        *(claim.nodes for claim in (*report.refuted, *report.missed)),
        *(conflict.variables for conflict in report.conflicts),
    ]
    if places and whole_model(oracle) is not None and not report.timed_out:
        model, found = Analysis(oracle).unfaithfulness(sorted({name for nodes in places for name in nodes}))
        breaking = (cancellation for cancellation in islice(found, _CANCELLATIONS_SOUGHT) if cancellation.breaks)
        with suppress(LimitError):  # a discrete model refuses a set that takes too large a table
            return replace(model, unfaithful=tuple(islice(with_new_paths(breaking), _CANCELLATIONS_SHOWN)))
    return None
