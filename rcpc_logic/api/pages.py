"""The HTML report."""

from __future__ import annotations

from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate, islice
from typing import Unpack

from rcpc_logic.api.judges import Terms, judge_of, question_of
from rcpc_logic.api.planning import plan_of
from rcpc_logic.cancellation.analysis import Analysis, whole_model, with_new_paths
from rcpc_logic.cancellation.results import Unfaithfulness
from rcpc_logic.effects.arrows import causes_of, evidence_for
from rcpc_logic.judging.judge import Judge
from rcpc_logic.model.claims import Claim, ClaimKey
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.errors import LimitError
from rcpc_logic.model.graphs import has_head
from rcpc_logic.model.pattern import EDGE_KEYS, Pattern
from rcpc_logic.model.plans import Plan
from rcpc_logic.model.results import MARKS, Explanation, Inconsistent, Report
from rcpc_logic.oracles.base import Oracle
from rcpc_logic.render.figure import judged
from rcpc_logic.render.page.html import page
from rcpc_logic.render.page.materials import Materials

# Work is bounded by counts, so that a page is the same on every machine.
_WORK_ON_FINDINGS = 75_000  # about a second
_WORK_ON_OTHERS = 45_000  # a fifth of that: their reasons are shorter
_WORK_ON_A_PAIR, _WORK_ON_A_TRIPLE = 250, 1500  # a triple is charged more than it costs, since few readers open one
# The first reasons get all the effort of `explain`: of the findings, or in a small graph of any claims.
_FULL_REASONS, _FULL_UP_TO, _SMALL = 20, 50, 12
_FINDINGS = "contradicted", "missed"
_WITNESSES = 300
_VARIABLES_WITH_CAUSES = 100  # the pairs of a cause and its effect grow as the square of this
_OPEN_EDGES_PLANNED = 20  # with more, the page names the command that plans experiments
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
    return report_page(judge_of(question_of(oracle, **terms).admitting(report.pattern)), report, subject, command)


def report_page(judge: Judge, report: Report, subject: str, command: Sequence[str] | None = None) -> str:
    """`to_html`, with the judge that gave the report, so that nothing is solved twice."""
    explanations, model = _explanations(judge, report), _cancellations(judge.oracle, report)
    settled = not report.timed_out and report.status != "inconsistent"
    forced = judge.exact() if settled and len(report.pattern.variables) <= _VARIABLES_WITH_CAUSES else None
    causes = causes_of(forced, judge.oracle, report.fit) if forced else {}
    evidence = evidence_for(judge.oracle, report.fit) if settled and report.fit else {}
    plan = _plan(judge, forced) if forced and report.fit else None
    return page(report, subject, Materials(explanations, model, causes, evidence, plan, _known(judge, report)), command)


def _known(judge: Judge, report: Report) -> set[tuple[str, ...]]:
    if report.fit or not judge.question.knowledge:  # on data, the reason of each claim says so
        return set()
    names, known = judge.oracle.names, judge.question.known
    arrows = map(names.numbers, report.pattern.directed)
    return {names.at((a, b)) for a, b in arrows if has_head(known.required, a, b) or has_head(known.forbidden, b, a)}


def _plan(judge: Judge, forced: Pattern) -> Plan | None:
    if len(forced.undirected) + len(forced.partial) + len(forced.circles) <= _OPEN_EDGES_PLANNED:
        with suppress(Inconsistent, LimitError):
            return plan_of(judge, forced)
    return None


def _explanations(judge: Judge, report: Report) -> dict[ClaimKey, Explanation]:
    variables = report.pattern.variables
    explanations = {}
    for claim in report.refuted[:_WITNESSES]:
        blank = Explanation(claim, claim.verdict or "undecided", variables, report.assumptions)
        explanations[claim.key] = replace(blank, witness=claim.witness, example=claim.example)
    wanted = [] if report.timed_out else _worth_a_reason(report)
    in_full = _FULL_REASONS if len(variables) <= _FULL_UP_TO and not report.fit else 0
    if len(variables) > _SMALL:
        in_full = min(in_full, sum(verdict in _FINDINGS for _, verdict in wanted))
    for done, (claim, verdict) in enumerate(wanted):
        checkpoint("reasons", done, len(wanted))
        found = judge.explain(claim, brief=done >= in_full)
        # A search on data may go further now than it did, and a reason must not be for another verdict.
        if found.verdict in (("certified", "supported") if verdict == "missed" else (verdict,)):
            explanations[claim.key] = found
    return explanations


def _worth_a_reason(report: Report) -> list[tuple[Claim, str]]:
    """Findings and then other claims; of each, arrows first and triples last. An unsupported one has its witness."""
    claims = sorted(judged(report), key=lambda pair: (len(pair[0].nodes), pair[0].kind not in MARKS))
    findings = [pair for pair in claims if pair[1] in _FINDINGS]
    others = [pair for pair in claims if pair[1] not in (*_FINDINGS, "unsupported")]
    if report.fit:  # there, a reason is read off the search
        return (findings + others)[:_WITNESSES]
    return _within(_WORK_ON_FINDINGS, findings, report.pattern) + _within(_WORK_ON_OTHERS, others, report.pattern)


def _within(work: int, claims: list[tuple[Claim, str]], pattern: Pattern) -> list[tuple[Claim, str]]:
    """The first claims. Beyond a fixed charge, each costs a unit a variable, and one for each pair of edges at it."""
    degrees = Counter(name for key in EDGE_KEYS for pair in getattr(pattern, key) for name in pair)
    costs = (
        (_WORK_ON_A_PAIR if len(claim.nodes) == 2 else _WORK_ON_A_TRIPLE)
        + len(pattern.variables)
        + sum(degrees[name] ** 2 for name in claim.nodes)
        for claim, _ in claims
    )
    return claims[: bisect(list(accumulate(costs)), work) + 1]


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
