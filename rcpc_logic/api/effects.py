"""How much one variable acts on another, and what to adjust for."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Unpack

from rcpc_logic.api.judges import Terms, judge_for
from rcpc_logic.effects.answer import effects_of
from rcpc_logic.effects.results import Effects
from rcpc_logic.model.clock import limited
from rcpc_logic.model.names import listed
from rcpc_logic.model.pattern import Pattern


def effect(
    oracle: object,
    cause: str,
    outcome: str,
    *,
    adjust: Iterable[str] | None = None,
    reference: object = None,
    certificate: bool = False,
    time_limit: float | None = None,
    **terms: Unpack[Terms],
) -> Effects:
    """Whether the cause acts on the outcome in every consistent graph, a set to adjust for, and the effect's size.

    `adjust` is a set of your own to judge, and `reference` the level that a categorical cause's others are compared
    with. May raise Inconsistent or OutOfTime.
    """
    judge, own = judge_for(oracle, **terms), None if adjust is None else listed(adjust)
    with limited(time_limit):
        return effects_of(judge, cause, outcome, own, None if reference is None else str(reference), certificate)


def graph_of(result: Effects) -> Pattern:
    """The graph of the first effect."""
    return Pattern(result.variables).over(result.graphs).with_arrows(result.dag)


def to_dagitty(result: Effects) -> str:
    """The graph of the first effect, with its exposure, its outcome and the variables adjusted for marked."""
    from rcpc_logic.formats.graphs import dagitty

    roles = dict.fromkeys(result.effects[0].adjustment or (), " [adjusted]")
    roles |= {result.cause: " [exposure]", result.outcome: " [outcome]"}
    lines = dagitty.write(graph_of(result)).split("\n")
    for line, name in enumerate(result.variables, 1):  # each has a line, after the one that opens the graph
        lines[line] += roles.get(name, "")
    return "\n".join(lines)
