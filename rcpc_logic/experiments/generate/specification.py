"""What a generated oracle must be like.

Random parameters almost never cancel, so each family constructs its extra independences, and then checks the whole
table against the specification.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np

from rcpc_logic.model.facts import Statement
from rcpc_logic.model.graphs import skeleton_of, unshielded_triples
from rcpc_logic.oracles.arrays import DEPENDENT, INDEPENDENT, unpack
from rcpc_logic.oracles.base import Oracle
from rcpc_logic.oracles.graph import Graph
from rcpc_logic.oracles.marginal import Marginal

Arrow = tuple[str, str]
Cancelled = Literal["nothing", "paths", "edges"]
"""With "paths" the oracle is adjacency-faithful but not faithful. With "edges" it is neither."""

ATTEMPTS = 12  # at one specification. After so many, another DAG is the better bet
_AIMED_FOR_EACH_PLAIN = 3  # targets that make a triple ambiguous are what sets the algorithms apart


class Specification:
    """A DAG, and what should cancel in it. Hidden names sort last, so a vertex has one number with or without them."""

    def __init__(
        self,
        variables: Sequence[str],
        arrows: Sequence[Arrow],
        hidden: tuple[str, ...],
        cancelled: Cancelled,
        cancellations: int,
    ) -> None:
        self.variables, self.arrows, self.hidden = (*variables, *hidden), arrows, hidden
        self.cancelled, self.cancellations = cancelled, cancellations
        self.whole = Graph(self.variables, arrows)
        self.separations = self.observed(self.whole)
        self.neighbours = skeleton_of(
            self.separations.mag if isinstance(self.separations, Marginal) else self.whole.graph
        )
        self._adjacent = unpack(self.neighbours, len(variables))

    def observed(self, model: Oracle) -> Oracle:
        return Marginal(model, self.hidden) if self.hidden else model

    def is_met_by(self, oracle: Oracle) -> bool:
        if np.array_equal(oracle.answers, self.separations.answers):
            return self.cancelled == "nothing"
        separates_an_edge = ((oracle.answers == INDEPENDENT).any(axis=1) & self._adjacent).any()
        return self.cancelled == ("edges" if separates_an_edge else "paths")

    def targets(self) -> list[Statement]:
        """D-connected statements that may be made to hold. Some are listed many times, to be drawn more often."""
        pairs = np.triu(self._adjacent if self.cancelled == "edges" else ~self._adjacent, 1)
        cells = np.argwhere((self.separations.answers == DEPENDENT) & pairs[:, None]).tolist()
        plain = [(x, y, given) for x, given, y in cells]
        if self.cancelled == "edges" or not (aimed := list(self._making_a_triple_ambiguous())):
            return plain
        return plain + aimed * (1 + _AIMED_FOR_EACH_PLAIN * len(plain) // len(aimed))

    def _making_a_triple_ambiguous(self) -> Iterator[Statement]:
        """Each separating set among an end's neighbours, with the middle put in or taken out."""
        for a, b, c in unshielded_triples(self.neighbours):
            for given in np.flatnonzero(self.separations.answers[a, :, c] == INDEPENDENT).tolist():
                if not given & ~self.neighbours[a] or not given & ~self.neighbours[c]:
                    yield a, c, given ^ 1 << b
