"""What `plan` returns."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from rcpc_logic.model.classes import DAGS, GraphClass
from rcpc_logic.model.plain import filled_fields, plain_fields


class Experiment(NamedTuple):
    """Setting the variable `settles` at least so many open directions, whichever consistent graph is the true one."""

    variable: str
    settles: int


class Direction(NamedTuple):
    """Knowing which way the edge points `settles` at least so many, its own among them."""

    edge: tuple[str, ...]
    settles: int


@dataclass(frozen=True)
class Plan:
    """`open` has the pairs whose direction is open, and `experiments` one for each of their variables, best first.

    The experiments on the variables that are `enough` settle all of them, whatever they show. `direction` is the one
    piece of knowledge that would settle the most.
    """

    open: tuple[tuple[str, ...], ...]
    experiments: tuple[Experiment, ...]
    enough: tuple[str, ...]
    direction: Direction | None
    assumptions: tuple[str, ...] = ()
    proviso: str | None = None
    notes: tuple[str, ...] = ()
    data: Mapping[str, Any] | None = None
    graphs: GraphClass = field(default=DAGS, repr=False)

    @property
    def hidden_causes(self) -> bool:
        return self.graphs.hidden_causes

    def to_dict(self) -> dict[str, Any]:
        return {
            "experiments": [experiment._asdict() for experiment in self.experiments],
            "enough": list(self.enough),
            "direction": self.direction and plain_fields(self.direction, "edge", "settles"),
            **plain_fields(self, "open", "assumptions", "notes"),
            **filled_fields(self, "proviso", "data", "hidden_causes"),
        }
