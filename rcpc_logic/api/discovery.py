"""Running an algorithm: a built-in one, or the user's own."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Unpack

from rcpc_logic.algorithms.procedures import PROCEDURES, CutShort, Runs
from rcpc_logic.api.inputs import KnowledgeLike
from rcpc_logic.api.judges import Terms, judge_of, question_of
from rcpc_logic.api.parts import algorithm_named
from rcpc_logic.api.user_algorithms import Function, load_function, run_function
from rcpc_logic.judging.question import Question
from rcpc_logic.model.clock import limited
from rcpc_logic.model.errors import InputError, not_among
from rcpc_logic.model.pattern import Pattern

ALGORITHMS = (*PROCEDURES, "exact")

Algorithm = str | Function
"""A built-in one's name, "module:function", rules such as "cpc+R6", or a function from an oracle to a graph."""


def discover(
    oracle: object,
    algorithm: Algorithm = "rcpc",
    *,
    max_depth: int | None = None,
    start: str | None = None,
    time_limit: float | None = None,
    **terms: Unpack[Terms],
) -> Pattern:
    """The pattern that the algorithm gives. `max_depth` and `start` are for all but "exact", and the terms other
    than `knowledge` for "exact" alone.

    On data, the time limit gives the graph so far, marked `undecided`.
    """
    if algorithm == "exact":
        refuse_search_options("exact", max_depth, start)
    elif unused := [key for key, value in terms.items() if key != "knowledge" and not _is_default(value)]:
        raise InputError(
            f"--{unused[0].replace('_', '-')} says what a consistent graph is, and {name_of(algorithm)} takes no "
            "notice of it. Use --algorithm exact, or `verify` the algorithm's graph"
        )
    run = runner_of(question := question_of(oracle, **terms), max_depth, start)
    try:
        with limited(time_limit):
            return run(algorithm)
    except CutShort as cut:
        if time_limit is None:  # the limit is that of a caller, who did not ask for half a graph
            raise
        return with_unused_knowledge(cut.pattern, question)


def _is_default(term: object) -> bool:
    return term is None or term is False or term == "adjacency-faithful"


def runner_of(question: Question, max_depth: int | None, start: str | None) -> Callable[[Algorithm], Pattern]:
    """Runs any algorithm on the oracle, and shares what work it can among them. At the time limit it raises."""
    oracle, knowledge = question.oracle, question.knowledge or None
    runs = Runs(oracle, knowledge, max_depth, start)

    def run(algorithm: Algorithm) -> Pattern:
        if algorithm == "exact":
            return judge_of(question).exact()
        if isinstance(algorithm, str) and algorithm in PROCEDURES:
            return with_unused_knowledge(runs.pattern(PROCEDURES[algorithm]), question)
        options = {"knowledge": knowledge, "max_depth": max_depth, "start": start}
        from_rules = isinstance(algorithm, str) and "+" in algorithm
        # It is loaded where it runs, so that a slow import counts against the time limit.
        importable = isinstance(algorithm, str) and ":" in algorithm and not from_rules
        found = run_function(name_of(algorithm), algorithm if importable else _function_of(algorithm), oracle, options)
        return with_unused_knowledge(found, question) if from_rules else found

    return run


def with_unused_knowledge(pattern: Pattern, question: Question) -> Pattern:
    """The built-in algorithms know only of required and forbidden arrows."""
    notes = tuple(
        f'the knowledge that "{known.constraint}" was '
        + ("used only to forbid arrows" if known.forbidden else "not used")
        + "; --algorithm exact uses it in full"
        for known in question.known_claims
        if not known.only_arrows
    )
    return replace(pattern, notes=(*pattern.notes, *notes)) if notes else pattern


def refuse_search_options(subject: str, max_depth: int | None, start: str | None) -> None:
    if max_depth is not None or start is not None:
        option = "--start" if max_depth is None else "--max-depth"
        raise InputError(
            f"{option} is for an algorithm's search for separating sets, and {subject} has none. Leave it out, or "
            "name such an algorithm, as in --algorithm rcpc"
        )


def name_of(algorithm: Algorithm) -> str:
    return algorithm if isinstance(algorithm, str) else getattr(algorithm, "__name__", repr(algorithm))


def check_algorithm(algorithm: Algorithm) -> None:
    """Raise InputError now if it is unknown or cannot be loaded."""
    if algorithm not in ALGORITHMS:
        _function_of(algorithm)


def _function_of(algorithm: Algorithm) -> Function:
    if callable(algorithm):
        return algorithm
    if isinstance(algorithm, str) and "+" in algorithm:
        return algorithm_named(algorithm)
    if not isinstance(algorithm, str) or ":" not in algorithm:
        raise not_among("algorithm", algorithm, (*ALGORITHMS, "module:function"))
    return load_function(algorithm)


def sgs(oracle: object, *, knowledge: KnowledgeLike = None, max_depth: int | None = None) -> Pattern:
    """Spirtes, Glymour and Scheines's algorithm, which tests every subset."""
    return discover(oracle, "sgs", knowledge=knowledge, max_depth=max_depth)


def pc(
    oracle: object, *, knowledge: KnowledgeLike = None, max_depth: int | None = None, start: str | None = None
) -> Pattern:
    """PC-stable. `start` is "complete" or "verma-pearl"."""
    return discover(oracle, "pc", knowledge=knowledge, max_depth=max_depth, start=start)


def pc_1991(
    oracle: object, *, knowledge: KnowledgeLike = None, max_depth: int | None = None, start: str | None = None
) -> Pattern:
    """PC as first published, which conditions only on variables that lie on a path between the pair."""
    return discover(oracle, "pc-1991", knowledge=knowledge, max_depth=max_depth, start=start)


def cpc(
    oracle: object, *, knowledge: KnowledgeLike = None, max_depth: int | None = None, start: str | None = None
) -> Pattern:
    """Conservative PC, which marks a triple ambiguous when its separating sets disagree."""
    return discover(oracle, "cpc", knowledge=knowledge, max_depth=max_depth, start=start)


def rcpc(
    oracle: object, *, knowledge: KnowledgeLike = None, max_depth: int | None = None, start: str | None = None
) -> Pattern:
    """CPC, and then the two rules that settle some of its ambiguous triples."""
    return discover(oracle, "rcpc", knowledge=knowledge, max_depth=max_depth, start=start)


def rcpc_plus(
    oracle: object, *, knowledge: KnowledgeLike = None, max_depth: int | None = None, start: str | None = None
) -> Pattern:
    """RCPC, and then each arrow whose opposite would leave some variable with no possible set of parents."""
    return discover(oracle, "rcpc-plus", knowledge=knowledge, max_depth=max_depth, start=start)
