"""The consistent graphs, and what they all share."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Unpack

from rcpc_logic.api.judges import Terms, judge_for
from rcpc_logic.model.claims import Arrows
from rcpc_logic.model.clock import limited
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.oracles.own import as_oracle

if TYPE_CHECKING:
    import networkx


def exact(oracle: object, *, time_limit: float | None = None, **terms: Unpack[Terms]) -> Pattern:
    """All that holds in every consistent DAG. Raises Inconsistent, with the conflicts, if there is none."""
    judge = judge_for(as_oracle(oracle), **terms)
    with limited(time_limit):
        return judge.exact()


def dag_arrows(oracle: object, *, classes: bool = False, **terms: Unpack[Terms]) -> Iterator[Arrows]:
    """Like `dags`, but each is just its sorted arrows, which is several times faster."""
    return judge_for(as_oracle(oracle), **terms).dags(classes)


def dags(oracle: object, *, classes: bool = False, **terms: Unpack[Terms]) -> Iterator[networkx.DiGraph]:
    """The consistent DAGs, one at a time. With `classes`, a CPDAG each: two opposite arcs are an undirected edge."""
    source = as_oracle(oracle)
    return (Pattern(source.variables, arrows).to_networkx() for arrows in dag_arrows(source, classes=classes, **terms))


def count_dags(
    oracle: object, *, classes: bool = False, time_limit: float | None = None, **terms: Unpack[Terms]
) -> int:
    """How many DAGs, or equivalence classes, are consistent. Raises OutOfTime at the limit."""
    judge = judge_for(as_oracle(oracle), **terms)
    with limited(time_limit):
        return judge.count(classes)
