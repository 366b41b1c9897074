"""Running an algorithm."""

from __future__ import annotations

from typing import Unpack

from rcpc_logic.algorithms import procedures
from rcpc_logic.api.exact import exact
from rcpc_logic.api.inputs import KnowledgeLike, read_inputs
from rcpc_logic.api.judges import Terms
from rcpc_logic.model.clock import limited
from rcpc_logic.model.errors import not_among
from rcpc_logic.model.pattern import Pattern

ALGORITHMS = (*procedures.PROCEDURES, "exact")


def discover(
    oracle: object,
    algorithm: str = "rcpc",
    *,
    max_depth: int | None = None,
    start: str | None = None,
    time_limit: float | None = None,
    **terms: Unpack[Terms],
) -> Pattern:
    """The pattern that the named algorithm gives. `max_depth` and `start` apply to all but "exact"."""
    if algorithm not in ALGORITHMS:
        raise not_among("algorithm", algorithm, ALGORITHMS)
    if algorithm == "exact":
        return exact(oracle, time_limit=time_limit, **terms)
    with limited(time_limit):
        return procedures.run(algorithm, *read_inputs(oracle, terms.get("knowledge")), max_depth, start)[0]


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
