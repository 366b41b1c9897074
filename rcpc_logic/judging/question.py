"""What is asked about: it is made once in `api/`, and never changed on its way down."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Protocol

from rcpc_logic.model.classes import DAGS, GraphClass
from rcpc_logic.model.errors import InputError
from rcpc_logic.model.graphs import Pair
from rcpc_logic.model.knowledge import Knowledge, KnownArrows, KnownClaim
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.oracles.base import Oracle


class OwnAssumption(Protocol):
    """An `rl.Assumption`, which the solver's floor defines."""

    name: str


@dataclass(frozen=True)
class Question:
    """Which graphs of the class are consistent with the oracle and the knowledge, under the assumption?

    `margin` is for data, and `axioms` for facts. `offered` has separating sets that an algorithm found and the
    oracle confirms.
    """

    oracle: Oracle
    knowledge: Knowledge = field(default_factory=Knowledge)
    assume: str | OwnAssumption | Sequence[str | OwnAssumption] | None = None
    graphs: GraphClass = DAGS
    margin: float | None = None
    offered: Mapping[Pair, int] = field(default_factory=dict)
    axioms: str | None = None

    def admitting(self, pattern: Pattern) -> Question:
        """A PAG is judged over MAGs, whether or not they were asked for."""
        return self if self.graphs.includes(pattern.graphs) else replace(self, graphs=pattern.graphs)

    @cached_property
    def known(self) -> KnownArrows:
        return self.knowledge.known_arrows(self.oracle.names, self.graphs)

    @cached_property
    def known_claims(self) -> tuple[KnownClaim, ...]:
        """`known` has their arrows. An engine must honour, or else refuse, those that say more."""
        for claim in (*self.knowledge.holds, *self.knowledge.fails):
            if claim.kind in self.graphs.refused_kinds:
                raise InputError(f'knowledge: "{claim}" is about hidden causes; give --hidden-causes, or use an arrow')
        return self.knowledge.known_claims(self.oracle.names, self.graphs)
