"""Verdicts on a graph, on every algorithm's graph, under every assumption, and on one claim."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Unpack

from rcpc_logic.api.discovery import ALGORITHMS, Algorithm, name_of, refuse_search_options, runner_of
from rcpc_logic.api.judges import Terms, judge_of, question_of
from rcpc_logic.api.user_algorithms import read_pattern
from rcpc_logic.judging.judge import Judge
from rcpc_logic.judging.question import Question
from rcpc_logic.model.claims import Claim
from rcpc_logic.model.clock import limited
from rcpc_logic.model.errors import InputError, OutOfTime
from rcpc_logic.model.names import listed
from rcpc_logic.model.negation import denied_in, negated
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.model.results import Explanation, Inconsistent, Report

NO_DAG = "no DAG is consistent with the facts"


def verify(
    oracle: object,
    pattern: object = None,
    *,
    time_limit: float | None = None,
    as_cpdag: bool = False,
    certificate: bool = False,
    ancestors: bool = False,
    claims: Iterable[str | Claim] = (),
    max_depth: int | None = None,
    start: str | None = None,
    **terms: Unpack[Terms],
) -> Report:
    """A verdict on each claim of `pattern` and on any further `claims`, and what the pattern missed.

    `pattern` is a Pattern, its dict, a networkx, pgmpy or causal-learn graph, or an algorithm: by default "exact" on
    data or with hidden causes, and otherwise "rcpc". `as_cpdag` reads its unlisted triples as claims. With
    `certificate` or `ancestors`, the report has those.
    """
    question = question_of(oracle, **terms)
    with limited(time_limit):
        subject = default_algorithm(question) if pattern is None else pattern
        judge, found = subject_of(question, subject, max_depth, start, as_cpdag)
        return report_on(judge, found, certificate=certificate, ancestors=ancestors, claims=claims)


def default_algorithm(question: Question) -> str:
    """RCPC assumes exact facts and no hidden cause. Elsewhere a report on it would be about its faults."""
    return question.graphs.algorithm if question.oracle.data is None else "exact"


def subject_of(
    question: Question, subject: object, max_depth: int | None, start: str | None, as_cpdag: bool
) -> tuple[Judge, Pattern]:
    """The pattern to judge, and its judge. If the time limit came first, it is empty and marked `undecided`."""
    judge, oracle = judge_of(question), question.oracle
    if as_cpdag and isinstance(subject, str) and subject in ALGORITHMS and subject != "exact":
        raise InputError(f"--as-cpdag is for a graph that leaves triples unlisted, and {subject} lists them all")
    try:
        if isinstance(subject, str) and subject == "exact":
            refuse_search_options("exact", max_depth, start)
            pattern = judge.exact()
        elif isinstance(subject, str) or callable(subject):
            pattern = runner_of(question, max_depth, start)(subject)
        else:
            refuse_search_options("a graph that is given", max_depth, start)
            pattern = replace(read_pattern(subject, oracle), undecided=False)
    except Inconsistent:
        return judge, Pattern(oracle.variables)
    except OutOfTime:
        return judge, Pattern(oracle.variables, undecided=True)
    wider = question.admitting(pattern)
    return judge if wider is question else judge_of(wider), pattern.as_cpdag() if as_cpdag else pattern


def report_on(
    judge: Judge, pattern: Pattern, *, certificate: bool, ancestors: bool, claims: Iterable[str | Claim]
) -> Report:
    further = [_claim(claim, judge) for claim in listed(claims)]
    if pattern == Pattern(pattern.variables) and pattern.undecided:
        notes = ("the time limit came before the algorithm had a pattern",)
        blank = pattern.over(judge.graphs)
        return Report(blank, "undecided", judge.assumptions(), notes=notes, data=judge.engine.data, timed_out=True)
    report = judge.reports([pattern], claims=further, certificate=certificate, ancestors=ancestors)[0]
    if report.fit is None:
        return report
    from rcpc_logic.effects.arrows import with_direct_effects

    return with_direct_effects(report, judge.oracle)


def _claim(claim: str | Claim, judge: Judge) -> Claim:
    if (denied := denied_in(claim, judge.oracle.variables)) is not None:
        raise InputError(f'only `explain` takes a negation. Ask about "{denied}": it may be contradicted')
    return claim if isinstance(claim, Claim) else Claim.parse(claim, judge.oracle.variables)


def compare(
    oracle: object,
    *,
    algorithms: Iterable[Algorithm] = (),
    assumptions: bool = False,
    time_limit: float | None = None,
    max_depth: int | None = None,
    start: str | None = None,
    **terms: Unpack[Terms],
) -> dict[str, Report | str]:
    """A report on each built-in algorithm, the exact pattern and any further `algorithms`, or why there is none.

    With `assumptions`, a report for each assumption instead, all on the arrows that any of them forces.
    """
    question = question_of(oracle, **terms)
    with limited(time_limit):
        if assumptions:
            refuse_search_options("a comparison of assumptions", max_depth, start)
            return _by_assumption(question)
        judge, run = judge_of(question), runner_of(question, max_depth, start)
        chosen = {name_of(algorithm): algorithm for algorithm in (*ALGORITHMS, *algorithms)}
        patterns: dict[str, Pattern] = {}
        results: dict[str, Report | str] = {}
        for name in reversed(chosen):  # the cheapest first, in case time runs out
            try:
                patterns[name] = judge.exact() if name == "exact" else run(chosen[name])
            except Inconsistent:
                results[name] = NO_DAG
            except (InputError, OutOfTime) as error:
                if isinstance(error, InputError) and (name == "exact" or name not in ALGORITHMS):
                    raise
                results[name] = str(error)
        results.update(zip(patterns, judge.reports(list(patterns.values())), strict=True))
    return {name: results[name] for name in chosen}


def _by_assumption(question: Question) -> dict[str, Report | str]:
    from rcpc_logic.logic.assumptions.by_name import COMPARED

    if question.assume is not None:
        raise InputError("--assumptions tries every assumption, so leave --assume out")
    judges: dict[str, Judge] = {}
    results: dict[str, Report | str] = {}
    heads: set[tuple[str, ...]] = set()
    for name in COMPARED:
        try:
            judge = judge_of(replace(question, assume=name, margin=question.margin if name == "frugal" else None))
            forced = judge.exact()
        except Inconsistent:
            results[name] = NO_DAG
        except (InputError, OutOfTime) as error:
            results[name] = str(error)
        else:
            judges[name] = judge
            heads.update(claim.nodes for claim in forced.claims() if claim.kind in ("arrow", "arrowhead"))
    pattern = Pattern.from_dict({"variables": question.oracle.variables, "directed": heads})
    results |= {name: judge.reports([pattern])[0] for name, judge in judges.items()}
    return {name: results[name] for name in COMPARED}


def explain(
    oracle: object, claim: str | Claim, *, time_limit: float | None = None, **terms: Unpack[Terms]
) -> Explanation:
    """A minimal set of facts that forces the claim, or DAGs that disagree on it.

    A claim is "A -> B", "A - B" (an edge), "A -/- B" (a gap), "A -> B <- C", "A - B - C" (a non-collider) or
    "A ~> B" (a directed path); with hidden causes also "A *-> B" (an arrowhead), "A --* B" (a tail) or "A <-> B".
    On facts, "not" before any of these asks about its negation.
    """
    judge = judge_of(question := question_of(oracle, **terms))
    denied = denied_in(claim, judge.oracle.variables)
    if denied is not None and question.oracle.data is not None:
        raise InputError(f'on data, ask about "{denied}" itself: the answer says whether it is contradicted')
    wanted = denied or _claim(claim, judge)
    with limited(time_limit):
        result = judge.explain(wanted)
        settled = result.verdict not in ("inconsistent", "undecided")
        with suppress(InputError, OutOfTime):  # RCPC stops at an unknown statement, and at a hub
            if wanted.kind == "arrow" and settled and result.fit is None and question.graphs.algorithm == "rcpc":
                result = replace(result, rule=runner_of(question, None, None)("rcpc").rules.get(wanted.nodes))
            if len(wanted.nodes) == 3:
                from rcpc_logic.api.cancellation import cancellation_notes

                result = replace(result, notes=(*result.notes, *cancellation_notes(question.oracle, wanted.nodes)))
    return result if denied is None else negated(result)
