"""What a run and its report hold against an algorithm."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, NamedTuple

from rcpc_logic.api.discovery import Algorithm, name_of
from rcpc_logic.api.user_algorithms import AlgorithmError, UnreadableResult
from rcpc_logic.judging.question import Question
from rcpc_logic.model.claims import Claim
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.model.results import Report
from rcpc_logic.render import words

REALISING_EFFORT = 3  # `rcpc realise` tries harder, but nobody should wait long for a counterexample already found

Run = Callable[[Algorithm], Pattern]
"""Runs any algorithm on one oracle."""


class Finding(NamedTuple):
    """`kind` is "failed" for any property other than soundness and completeness."""

    kind: Literal["unsound", "incomplete", "failed", "error", "unreadable"]
    title: str
    details: tuple[str, ...] = ()

    @property
    def fault(self) -> str:
        """The count under which a census puts it."""
        return "errors" if self.kind in ("error", "unreadable") else self.kind


def attempt(run: Run, algorithm: Algorithm) -> Pattern | Finding:
    """The algorithm's pattern, or why there is none."""
    try:
        return run(algorithm)
    except UnreadableResult as error:
        return Finding("unreadable", f"{name_of(algorithm)} gives a result that cannot be read", (error.summary,))
    except AlgorithmError as error:
        return Finding("error", f"{name_of(algorithm)} raises an error", (error.summary,))


def missed(report: Report, triples: bool) -> list[Claim]:
    return [*report.missed_arrows, *(claim for claim in report.missed if triples and len(claim.nodes) == 3)]


def missed_lines(report: Report, triples: bool) -> tuple[str, ...]:
    return tuple(f"{words.described(claim)} is forced, and missed" for claim in missed(report, triples))


def unsound_lines(report: Report) -> tuple[str, ...]:
    refuted = (
        f"{words.described(c)} is {c.verdict}; it fails in {words.dag_text(c.witness or (), c)}" for c in report.refuted
    )
    return (*report.faults, *refuted)


def compared(
    question: Question, name: str, pattern: Pattern, other_name: str, other: Pattern, both_ways: bool
) -> Finding | None:
    """None if the pattern makes all the other's claims and, with `both_ways`, no more."""
    graphs = question.admitting(pattern).admitting(other).graphs
    pattern, other = pattern.over(graphs), other.over(graphs)
    lines = _lacking_lines(name, pattern, other_name, other)
    if both_ways:
        lines += _lacking_lines(other_name, other, name, pattern)
    title = f"{name} {'differs from' if both_ways else 'does not refine'} {other_name}"
    return Finding("failed", title, lines) if lines else None


def _lacking_lines(name: str, pattern: Pattern, other_name: str, other: Pattern) -> tuple[str, ...]:
    """A line for each claim, gaps included, that the other pattern makes and this one does not."""
    made = set(pattern.claims())  # `lacks` gives no credit for a bidirected edge, which two algorithms may share
    lacking = (claim for claim in pattern.lacks(other) if claim not in made)
    return tuple(f"{other_name} claims {words.described(claim)}, and {name} does not" for claim in lacking)
