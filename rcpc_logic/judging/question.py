"""What is asked about: it is made once in `api/`, and never changed on its way down."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar, Protocol

from rcpc_logic.model.classes import DAGS, GraphClass
from rcpc_logic.model.graphs import Pair
from rcpc_logic.model.knowledge import Knowledge, KnownArrows
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.oracles.base import Oracle


class OwnAssumption(Protocol):
    """An `rl.Assumption`, which the solver's floor defines."""

    name: ClassVar[str]


@dataclass(frozen=True)
class Question:
    """Which graphs of the class are consistent with the oracle and the knowledge, under the assumption?

    `margin` is for data. `offered` has separating sets that an algorithm found and the oracle confirms.
    """

    oracle: Oracle
    knowledge: Knowledge = field(default_factory=Knowledge)
    assume: str | OwnAssumption | None = None
    graphs: GraphClass = DAGS
    margin: float | None = None
    offered: Mapping[Pair, int] = field(default_factory=dict)

    def admitting(self, pattern: Pattern) -> Question:
        """A PAG is judged over MAGs, whether or not they were asked for."""
        return self if pattern.graphs in (DAGS, self.graphs) else replace(self, graphs=pattern.graphs)

    @cached_property
    def known(self) -> KnownArrows:
        return self.knowledge.known_arrows(self.oracle.names)
