"""A quick lower bound on the dependence of two columns that have several features each.

A column's summary is one weighted sum of its features. Given any set, two summaries correlate no more than the
columns' first canonical variates do, and most tests in a search find a dependence so clear that this shows it.
"""

from __future__ import annotations

import numpy as np

from rcpc_logic.model.clock import checkpoint
from rcpc_logic.oracles.arrays import Floats, Ints
from rcpc_logic.oracles.pools import Pools
from rcpc_logic.stats.all_subsets import SubsetValues
from rcpc_logic.stats.gaussian import NEGLIGIBLE
from rcpc_logic.stats.regression import Blocks, batches, given_each_subset, regress_out

_TESTS_FOR_A_START, _SUBSETS_FOR_A_TEST = 200, 16  # measured costs of going through all the subsets of a pool
_LARGEST_POOL = 19  # its subsets take about 100 MB
_WELL_ABOVE_ROUNDING = 1e-6  # a variance


class Summaries:
    def __init__(self, correlation: Floats, blocks: Blocks) -> None:
        weights = np.zeros((len(correlation), len(blocks.widths)))
        for column, (start, width) in enumerate(zip(blocks.starts, blocks.widths, strict=True)):
            inside = slice(start, start + width)
            weights[inside, column] = _best_predicted(correlation, inside) if width > 1 else 1
        beside = correlation @ weights
        self._correlation = np.block([[correlation, beside], [beside.T, weights.T @ beside]])
        self._first, self._blocks = len(correlation), blocks
        self._stored = SubsetValues(len(blocks.widths))

    def marginal(self, x: Ints, y: Ints) -> Floats:
        return self._correlation[self._first + x, self._first + y]

    def squared_correlation(self, x: Ints, y: Ints, given: Ints) -> Floats:
        squared = self._stored.look_up(x, y, given)
        left = np.flatnonzero(np.isnan(squared))
        for part in map(left.take, batches(self._blocks.widths[given[left]].sum(axis=1))):
            ends = self._first + np.array([x[part], y[part]])
            squared[part] = _squared(regress_out(self._correlation, self._blocks.features(given[part]), ends)[0])
        return squared

    def expect(self, pools: Pools, tests: Ints) -> None:
        """Work out every subset of a pool at once, where that is cheaper than the tests to come one by one."""
        cost = _TESTS_FOR_A_START + np.exp2(pools.size.clip(max=_LARGEST_POOL)) / _SUBSETS_FOR_A_TEST
        for task in np.flatnonzero((tests > cost) & (pools.size <= _LARGEST_POOL)).tolist():
            x, y = int(pools.x[task]), int(pools.y[task])
            pool = sorted(pools.members(task), key=self._blocks.widths.item)
            if self._stored.wants(x, y, pool):
                checkpoint()
                widest_first = np.array([pool[::-1]])  # while the subsets are still few
                features = np.append(self._blocks.features(widest_first), [self._first + x, self._first + y])
                matrix = self._correlation[features[:, None], features]
                left = given_each_subset(matrix, self._blocks.widths[widest_first[0]].tolist())
                self._stored.add(x, y, pool, _squared(left))


def _best_predicted(correlation: Floats, inside: slice) -> Floats:
    """The weights of the sum of these features, of variance 1, that correlates most with all others."""
    spectrum, axes = np.linalg.eigh(correlation[inside, inside])
    root = axes / np.sqrt(np.maximum(spectrum, NEGLIGIBLE))
    outside = root.T @ np.delete(correlation[inside], inside, axis=1)
    return root @ np.linalg.eigh(outside @ outside.T)[1][:, -1]


def _squared(pair: Floats) -> Floats:
    reliable = np.minimum(pair[0, 0], pair[1, 1]) > _WELL_ABOVE_ROUNDING
    return pair[0, 1] ** 2 / np.where(reliable, pair[0, 0] * pair[1, 1], np.inf)
