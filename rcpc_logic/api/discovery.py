"""Running an algorithm: a built-in one, or the user's own."""

from __future__ import annotations

from collections.abc import Callable
from typing import Unpack

from rcpc_logic.algorithms.procedures import PROCEDURES, CutShort, Runs
from rcpc_logic.api.exact import exact
from rcpc_logic.api.inputs import KnowledgeLike, read_inputs
from rcpc_logic.api.judges import Terms
from rcpc_logic.api.user_algorithms import Function, load_function, run_function
from rcpc_logic.model.clock import limited
from rcpc_logic.model.errors import not_among
from rcpc_logic.model.pattern import Pattern

ALGORITHMS = (*PROCEDURES, "exact")

Algorithm = str | Function
"""A built-in one's name, "module:function", or a function from an oracle to a graph."""


def discover(
    oracle: object,
    algorithm: Algorithm = "rcpc",
    *,
    max_depth: int | None = None,
    start: str | None = None,
    time_limit: float | None = None,
    **terms: Unpack[Terms],
) -> Pattern:
    """The pattern that the algorithm gives. `max_depth` and `start` apply to all but "exact".

    On data, the time limit gives the graph so far, marked `undecided`.
    """
    run = runner(oracle, max_depth=max_depth, start=start, **terms)
    try:
        with limited(time_limit):
            return run(algorithm)
    except CutShort as cut:
        if time_limit is None:  # the limit is that of a caller, who did not ask for half a graph
            raise
        return cut.pattern


def runner(
    oracle: object, *, max_depth: int | None = None, start: str | None = None, **terms: Unpack[Terms]
) -> Callable[[Algorithm], Pattern]:
    """Runs any algorithm on this oracle, and shares what work it can among them. At the time limit it raises."""
    source, knowledge = read_inputs(oracle, terms.get("knowledge"))
    terms["knowledge"] = knowledge
    runs = Runs(source, knowledge, max_depth, start)

    def run(algorithm: Algorithm) -> Pattern:
        if algorithm == "exact":
            return exact(source, **terms)
        if isinstance(algorithm, str) and algorithm in PROCEDURES:
            return runs.pattern(PROCEDURES[algorithm])
        options = {"knowledge": knowledge, "max_depth": max_depth, "start": start}
        return run_function(name_of(algorithm), _function_of(algorithm), source, options)

    return run


def name_of(algorithm: Algorithm) -> str:
    return algorithm if isinstance(algorithm, str) else getattr(algorithm, "__name__", repr(algorithm))


def check_algorithm(algorithm: Algorithm) -> None:
    """Raise InputError now if it is unknown or cannot be loaded."""
    if algorithm not in ALGORITHMS:
        _function_of(algorithm)


def _function_of(algorithm: Algorithm) -> Function:
    if callable(algorithm):
        return algorithm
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
