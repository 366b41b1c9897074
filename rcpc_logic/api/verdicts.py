"""Verdicts on a graph, on every algorithm's graph, and on one claim."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any, Unpack

from rcpc_logic.algorithms.procedures import check_options
from rcpc_logic.api.discovery import ALGORITHMS, discover
from rcpc_logic.api.inputs import read_inputs
from rcpc_logic.api.judges import Terms, judge_for
from rcpc_logic.model.claims import Claim
from rcpc_logic.model.clock import limited
from rcpc_logic.model.errors import InputError, OutOfTime
from rcpc_logic.model.judge import Judge
from rcpc_logic.model.names import joined
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.model.results import Explanation, Inconsistent, Report
from rcpc_logic.oracles.base import Oracle

NO_DAG = "no DAG is consistent with the facts"
_NAMES_IN_A_MESSAGE = 8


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
    source, terms["knowledge"] = read_inputs(oracle, terms.get("knowledge"))
    given = None if isinstance(pattern, str) or callable(pattern) else _read_pattern(pattern, source)
    judge = judge_for(source, **_allowing(given, terms))
    with limited(time_limit):
        try:
            found = given or _run(pattern, source, judge, max_depth=max_depth, start=start, **terms)
        except Inconsistent:
            found = Pattern(source.variables)
        except OutOfTime:
            [report] = judge.reports([Pattern(source.variables)])
            notes = ("the time limit came before the algorithm had a pattern",)
            return Report(
                report.pattern, "undecided", report.assumptions, notes=notes, data=source.data, timed_out=True
            )
        if found.hidden_causes and given is None and pattern != "exact":
            judge = judge_for(source, **_allowing(found, terms))
        found = found.as_cpdag() if as_cpdag else found
        return judge.reports([found], certificate=certificate, ancestors=ancestors)[0]


def compare(
    oracle: object,
    *,
    algorithms: Iterable[str | Callable[[Any], object]] = (),
    time_limit: float | None = None,
    max_depth: int | None = None,
    start: str | None = None,
    **terms: Unpack[Terms],
) -> dict[str, Report | str]:
    """A report on each built-in algorithm, the exact pattern and any further `algorithms`, or why there is none."""
    source, terms["knowledge"] = read_inputs(oracle, terms.get("knowledge"))
    check_options(max_depth, start)
    judge = judge_for(source, **terms)
    chosen = {getattr(algorithm, "__name__", str(algorithm)): algorithm for algorithm in (*ALGORITHMS, *algorithms)}
    patterns: dict[str, Pattern] = {}
    results: dict[str, Report | str] = {}
    with limited(time_limit):
        for name in reversed(chosen):  # the cheapest first, in case time runs out
            try:
                patterns[name] = _run(chosen[name], source, judge, max_depth=max_depth, start=start, **terms)
            except Inconsistent:
                results[name] = NO_DAG
            except (InputError, OutOfTime) as error:
                if isinstance(error, InputError) and (name == "exact" or name not in ALGORITHMS):
                    raise
                results[name] = str(error)
        results.update(zip(patterns, judge.reports(list(patterns.values())), strict=True))
    return {name: results[name] for name in chosen}


def explain(
    oracle: object, claim: str | Claim, *, time_limit: float | None = None, **terms: Unpack[Terms]
) -> Explanation:
    """A minimal set of facts that forces the claim, or DAGs that disagree on it.

    A claim is "A -> B", "A - B" (an edge), "A -/- B" (a gap), "A -> B <- C", "A - B - C" (a non-collider) or
    "A ~> B" (a directed path); with hidden causes also "A *-> B" (an arrowhead) or "A --* B" (a tail).
    """
    source, terms["knowledge"] = read_inputs(oracle, terms.get("knowledge"))
    wanted = claim if isinstance(claim, Claim) else Claim.parse(claim)
    source.names.numbers(wanted.nodes)
    judge = judge_for(source, **terms)
    with limited(time_limit):
        result = judge.explain(wanted)
        if wanted.kind == "arrow" and result.verdict not in ("inconsistent", "undecided") and _rcpc_applies(result):
            with suppress(InputError, OutOfTime):  # it stops at an unknown statement, and at a hub
                result = replace(result, rule=discover(source, knowledge=terms["knowledge"]).rules.get(wanted.nodes))
        if len(wanted.nodes) == 3 and result.verdict != "undecided":
            from rcpc_logic.api.cancellation import cancellation_notes

            with suppress(OutOfTime):
                result = replace(result, notes=(*result.notes, *cancellation_notes(source, wanted.nodes)))
    return result


def _rcpc_applies(result: Explanation) -> bool:
    return result.fit is None and not result.hidden_causes


def _run(algorithm: Any, oracle: Oracle, judge: Judge, **options: Any) -> Pattern:
    return judge.exact() if algorithm == "exact" else discover(oracle, algorithm, **options)


def _allowing(pattern: Pattern | None, terms: Terms) -> Terms:
    """A PAG implies hidden causes."""
    return {**terms, "hidden_causes": True} if pattern and pattern.hidden_causes else terms


def _read_pattern(graph: object, oracle: Oracle) -> Pattern:
    from rcpc_logic.formats.graphs.objects import as_pattern

    pattern = as_pattern(graph, oracle.variables)
    ours, theirs = set(oracle.variables), set(pattern.variables)
    sides = {"only in the graph": sorted(theirs - ours), "only in the input": sorted(ours - theirs)}
    if differences := [
        f"{side}: {joined(names[:_NAMES_IN_A_MESSAGE])}{', ...' if len(names) > _NAMES_IN_A_MESSAGE else ''}"
        for side, names in sides.items()
        if names
    ]:
        raise InputError(f"the graph is over other variables than the input ({'; '.join(differences)})")
    return pattern
