"""The consistent graphs, and what they all share."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Unpack

from rcpc_logic.api.judges import Terms, judge_for, judge_of, question_of
from rcpc_logic.judging.judge import Judge
from rcpc_logic.model.claims import Arrows
from rcpc_logic.model.clock import limited
from rcpc_logic.model.errors import InputError
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.oracles.facts import Facts

if TYPE_CHECKING:
    import networkx


def exact(oracle: object, *, time_limit: float | None = None, **terms: Unpack[Terms]) -> Pattern:
    """All that holds in every consistent DAG. Raises Inconsistent, with the conflicts, if there is none."""
    judge = judge_for(oracle, **terms)
    with limited(time_limit):
        return judge.exact()


def dag_arrows(oracle: object, *, classes: bool = False, **terms: Unpack[Terms]) -> Iterator[Arrows]:
    """Like `dags`, but each is just its sorted arrows, which is several times faster."""
    return lister_for(oracle, **terms).dags(classes)


def dags(oracle: object, *, classes: bool = False, **terms: Unpack[Terms]) -> Iterator[networkx.DiGraph]:
    """The consistent DAGs, one at a time. With `classes`, a CPDAG each: two opposite arcs are an undirected edge.

    In place of the oracle it takes a CPDAG or any partly directed graph, and gives the DAGs that extend it. With
    hidden causes they are MAGs, with `classes` one of each class, and two opposite arcs have the `kind` "bidirected".
    """
    judge = lister_for(oracle, **terms)
    blank = Pattern(judge.oracle.variables).over(judge.graphs)
    return (blank.with_arrows(arrows).to_networkx() for arrows in judge.dags(classes))


def count_dags(
    oracle: object, *, classes: bool = False, time_limit: float | None = None, **terms: Unpack[Terms]
) -> int:
    """How many graphs, or equivalence classes, `dags` would give. Raises OutOfTime at the limit."""
    judge = lister_for(oracle, **terms)
    with limited(time_limit):
        return judge.count(classes)


def lister_for(source: Any, **terms: Unpack[Terms]) -> Judge:
    """For an oracle, or for a graph to extend."""
    if not (isinstance(source, Pattern) or hasattr(source, "is_directed")):
        return judge_for(source, **terms)
    from rcpc_logic.formats.graphs.objects import as_pattern
    from rcpc_logic.logic.assumptions.extends import Extends

    if given := [key for key in ("assume", "axioms") if terms.get(key) is not None]:
        raise InputError(f"--{given[0]} is for facts, and this input is a graph to extend")
    pattern = source if isinstance(source, Pattern) else as_pattern(source, list(map(str, source.nodes)))
    question = question_of(Facts(pattern.variables, unlisted="unknown"), **terms).admitting(pattern)
    return judge_of(replace(question, assume=Extends(pattern)))
