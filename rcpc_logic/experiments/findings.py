"""What a run and its report hold against an algorithm."""

from __future__ import annotations

from collections.abc import Callable

from rcpc_logic.api.discovery import Algorithm
from rcpc_logic.api.user_algorithms import AlgorithmError
from rcpc_logic.model.claims import Claim
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.model.results import Report
from rcpc_logic.render import words


def attempt(run: Callable[[Algorithm], Pattern], algorithm: Algorithm) -> Pattern | str:
    """The algorithm's pattern, or the exception that it raised, in words."""
    try:
        return run(algorithm)
    except AlgorithmError as error:
        return error.summary


def title_of(name: str, fault: str) -> str:
    return f"{name} is {fault}" if fault in ("unsound", "incomplete") else f"{name} raises an error"


def missed(report: Report, triples: bool) -> list[Claim]:
    return [*report.missed_arrows, *(claim for claim in report.missed if triples and len(claim.nodes) == 3)]


def missed_lines(report: Report, triples: bool) -> list[str]:
    return [f"{words.described(claim)} is forced, and missed" for claim in missed(report, triples)]


def unsound_lines(report: Report) -> list[str]:
    refuted = (
        f"{words.described(c)} is {c.verdict}; it fails in {words.dag_text(c.witness or (), c)}" for c in report.refuted
    )
    return [*report.faults, *refuted]


def options_text(assume: object, hidden_causes: bool) -> str:
    """The options with which `rcpc verify` judges alike, each after a space."""
    return ("" if assume is None else f" --assume {assume}") + (" --hidden-causes" if hidden_causes else "")
