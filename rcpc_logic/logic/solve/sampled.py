"""Evidence from data by tests alone: their skeleton is taken as given, and their clearest rejections are the facts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from rcpc_logic.judging.question import Question
from rcpc_logic.logic.solve.evidence import Listed
from rcpc_logic.model.bits import mask_of, subsets
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.errors import LimitError
from rcpc_logic.model.facts import Fact, Statement
from rcpc_logic.model.graphs import Pair
from rcpc_logic.model.names import quote
from rcpc_logic.oracles.arrays import DEPENDENT, UNKNOWN, unpack
from rcpc_logic.oracles.table import MAX_CELLS, FactTable, Rows
from rcpc_logic.search.skeleton import Skeleton, ends_of, find_skeleton, neighbour_pools
from rcpc_logic.stats.sample import Sample


@dataclass(kw_only=True)
class Sampled(Listed):
    """The facts are the dependences with a p-value below `threshold`."""

    oracle: Sample
    search: Skeleton
    threshold: float

    def gap_fact(self, pair: Pair) -> Fact:
        """The test that removed the edge or, if none did, the one that came nearest."""
        oracle, (x, y) = self.oracle, sorted(pair)
        if (recorded := self.search.recorded_sets([(x, y)])[0]) is not None:
            return oracle.fact((x, y, recorded), True)
        pools = neighbour_pools(oracle, self.search.adjacent, *ends_of([(x, y)]))
        largest, nearest = -1.0, 0
        for length in range(pools.largest + 1):
            for task, given in pools.batches(length, pools.counts(length)):
                p = oracle.p_values(pools.x[task], pools.y[task], given)
                if p.max() > largest:
                    largest, nearest = float(p.max()), mask_of(given[np.argmax(p)].tolist())
        return oracle.fact((x, y, nearest), largest > oracle.alpha)

    def premises(self) -> tuple[dict[str, Any], list[Statement]]:
        tests = {"data": dict(self.oracle.data or {}), "threshold": self.threshold}
        return {"evidence": "tests", **tests, "skeleton": self.named_pairs(self.pairs)}, []


def sampled(question: Question, oracle: Sample) -> Sampled:
    """Test each variable against each non-neighbour given each set of its neighbours; keep p < alpha / m."""
    search = find_skeleton(oracle, question.known)
    pairs, size = search.neighbours, oracle.size
    degrees = [mask.bit_count() for mask in pairs]
    if sum(size << degree for degree in degrees) > MAX_CELLS:
        hub = degrees.index(max(degrees))
        raise LimitError(
            f"verifying by tests alone tests every variable given every set of a variable's neighbours, and with "
            f"{size:,} variables and {degrees[hub]} neighbours at {quote(oracle.names[hub])} that passes the limit "
            f"of {MAX_CELLS:,} tests. Lower --alpha, verify fewer columns, or leave --assume out"
        )
    threshold = oracle.alpha / max(1, sum((size - 1 - degree) << degree for degree in degrees))
    table = _rejections(oracle, pairs, threshold)
    return Sampled.of(question, pairs=pairs, edges=pairs, table=table, search=search, threshold=threshold)


def _rejections(oracle: Sample, neighbours: Sequence[int], threshold: float) -> FactTable:
    questions, blocks = [], []
    for x, mask in enumerate(neighbours):
        checkpoint("dependences", x, oracle.size)
        sets = list(subsets(mask))
        dependent = oracle.dependence_table(x, sets, threshold) & ~unpack([mask | 1 << x], oracle.size)
        questions += [(x, given) for given in sets]
        blocks.append(np.where(dependent, np.int8(DEPENDENT), np.int8(UNKNOWN)))
    return FactTable(Rows(oracle.size, questions), np.concatenate(blocks))
