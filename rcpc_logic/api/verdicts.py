"""Verdicts on a graph, on every algorithm's graph, under every assumption, and on one claim."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Unpack

from rcpc_logic.api.discovery import ALGORITHMS, Algorithm, name_of, runner
from rcpc_logic.api.inputs import read_inputs
from rcpc_logic.api.judges import Terms, judge_for
from rcpc_logic.api.user_algorithms import read_pattern
from rcpc_logic.model.claims import Claim
from rcpc_logic.model.clock import limited
from rcpc_logic.model.errors import InputError, OutOfTime
from rcpc_logic.model.judge import Judge
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.model.results import Explanation, Inconsistent, Report
from rcpc_logic.oracles.base import Oracle

NO_DAG = "no DAG is consistent with the facts"


def verify(
    oracle: object,
    pattern: object = "rcpc",
    *,
    time_limit: float | None = None,
    as_cpdag: bool = False,
    certificate: bool = False,
    ancestors: bool = False,
    max_depth: int | None = None,
    start: str | None = None,
    **terms: Unpack[Terms],
) -> Report:
    """A verdict on each claim of `pattern`, and what it missed.

    `pattern` is a Pattern, its dict, a networkx, pgmpy or causal-learn graph, or an algorithm.
    `as_cpdag` reads its unlisted triples as claims. With `certificate` or `ancestors`, the report has those.
    """
    with limited(time_limit):
        judge, found = subject_of(oracle, pattern, max_depth=max_depth, start=start, **terms)
        return report_on(judge, found, as_cpdag=as_cpdag, certificate=certificate, ancestors=ancestors)


def subject_of(
    oracle: object, subject: object, *, max_depth: int | None, start: str | None, **terms: Unpack[Terms]
) -> tuple[Judge, Pattern]:
    """The pattern to judge, and its judge. If the time limit came first, it is empty and marked `undecided`."""
    source, terms["knowledge"] = read_inputs(oracle, terms.get("knowledge"))
    judge = judge_for(source, **terms)
    try:
        if isinstance(subject, str) and subject == "exact":
            return judge, judge.exact()
        if isinstance(subject, str) or callable(subject):
            pattern = runner(source, max_depth=max_depth, start=start, **terms)(subject)
        else:
            pattern = replace(read_pattern(subject, source), undecided=False)
    except Inconsistent:
        return judge, Pattern(source.variables)
    except OutOfTime:
        return judge, Pattern(source.variables, undecided=True)
    if pattern.hidden_causes and not terms.get("hidden_causes"):
        terms["hidden_causes"] = True
        judge = judge_for(source, **terms)
    return judge, pattern


def report_on(judge: Judge, pattern: Pattern, *, as_cpdag: bool, certificate: bool, ancestors: bool) -> Report:
    if pattern == Pattern(pattern.variables) and pattern.undecided:
        with limited(0):
            [blank] = judge.reports([pattern])
        notes = ("the time limit came before the algorithm had a pattern",)
        return Report(blank.pattern, "undecided", blank.assumptions, notes=notes, data=blank.data, timed_out=True)
    return judge.reports([pattern.as_cpdag() if as_cpdag else pattern], certificate=certificate, ancestors=ancestors)[0]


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
    source, terms["knowledge"] = read_inputs(oracle, terms.get("knowledge"))
    with limited(time_limit):
        if assumptions:
            return _by_assumption(source, terms)
        judge, run = judge_for(source, **terms), runner(source, max_depth=max_depth, start=start, **terms)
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


def _by_assumption(oracle: Oracle, terms: Terms) -> dict[str, Report | str]:
    from rcpc_logic.logic.assumptions.by_name import ASSUMPTIONS

    if terms.get("assume") is not None:
        raise InputError("--assumptions tries every assumption, so leave --assume out")
    judges: dict[str, Judge] = {}
    results: dict[str, Report | str] = {}
    heads: set[tuple[str, ...]] = set()
    for name in ASSUMPTIONS:
        try:
            its_terms: Terms = {**terms, "assume": name, "margin": terms.get("margin") if name == "frugal" else None}
            forced = (judge := judge_for(oracle, **its_terms)).exact()
        except Inconsistent:
            results[name] = NO_DAG
        except (InputError, OutOfTime) as error:
            results[name] = str(error)
        else:
            judges[name] = judge
            heads.update(claim.nodes for claim in forced.claims() if claim.kind in ("arrow", "arrowhead"))
    pattern = Pattern.from_dict({"variables": oracle.variables, "directed": heads})
    results |= {name: judge.reports([pattern])[0] for name, judge in judges.items()}
    return {name: results[name] for name in ASSUMPTIONS}


def explain(
    oracle: object, claim: str | Claim, *, time_limit: float | None = None, **terms: Unpack[Terms]
) -> Explanation:
    """A minimal set of facts that forces the claim, or DAGs that disagree on it.

    A claim is "A -> B", "A - B" (an edge), "A -/- B" (a gap), "A -> B <- C", "A - B - C" (a non-collider) or
    "A ~> B" (a directed path); with hidden causes also "A *-> B" (an arrowhead), "A --* B" (a tail) or "A <-> B".
    """
    source, terms["knowledge"] = read_inputs(oracle, terms.get("knowledge"))
    wanted = claim if isinstance(claim, Claim) else Claim.parse(claim)
    source.names.numbers(wanted.nodes)
    judge = judge_for(source, **terms)
    with limited(time_limit):
        result = judge.explain(wanted)
        settled = result.verdict not in ("inconsistent", "undecided")
        with suppress(InputError, OutOfTime):  # RCPC stops at an unknown statement, and at a hub
            if wanted.kind == "arrow" and settled and result.fit is None and not result.hidden_causes:
                result = replace(result, rule=runner(source, **terms)("rcpc").rules.get(wanted.nodes))
            if len(wanted.nodes) == 3:
                from rcpc_logic.api.cancellation import cancellation_notes

                result = replace(result, notes=(*result.notes, *cancellation_notes(source, wanted.nodes)))
    return result
