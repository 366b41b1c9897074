"""Evidence from a large plain graph with hidden causes allowed.

Its answers are exactly the separations of its own MAG. A Markov MAG with no other edges is then equivalent to that
one, and so faithful. Independences settle its marks in a few short walks, where dependences would take cuts through
the whole graph.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from rcpc_logic.judging.question import Question
from rcpc_logic.logic.solve.evidence import Listed
from rcpc_logic.model.claims import arrow_lists
from rcpc_logic.model.facts import Statement
from rcpc_logic.model.graphs import Dag, Pair, skeleton_of, unshielded_triples
from rcpc_logic.model.mags import separators_in
from rcpc_logic.oracles.table import FactTable


@dataclass(kw_only=True)
class Separations(Listed):
    """The table has one set for each pair that is two edges apart, as the ends of a discriminating path are too.
    A MAG with the same skeleton that separates each of those is equivalent (Spirtes and Richardson 1996)."""

    mag: Dag
    any_separators: Callable[[Sequence[Pair]], list[int]]
    edge_lemma = "given"

    def separators(self, gaps: Sequence[Pair]) -> list[int]:
        return self.any_separators(gaps)

    def premises(self) -> tuple[dict[str, Any], list[Statement]]:
        keys = {"evidence": "graph", "graph": arrow_lists(self.oracle.names.arrows(self.mag))}
        return keys, list(self.table.known(True))


def separations(question: Question, mag: Dag) -> Separations:
    neighbours, separators = skeleton_of(mag), separators_in(mag)
    gaps = sorted({(a, c) for a, _, c in unshielded_triples(neighbours)})
    table = FactTable.of(len(mag), {(x, y, given): True for (x, y), given in zip(gaps, separators(gaps), strict=True)})
    return Separations.of(question, pairs=neighbours, table=table, inseparable=True, mag=mag, any_separators=separators)
