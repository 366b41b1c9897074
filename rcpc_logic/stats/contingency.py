"""Pearson's chi-square and the G-squared test, within each state (stratum) of the conditioning set.

The degrees of freedom are the sum over the strata of (occupied rows - 1)(occupied columns - 1), and a test
with none says independent. A test counts the rows that are complete for its own variables.
"""

from __future__ import annotations

import math
from collections.abc import Mapping

import numpy as np
from scipy.special import chdtrc

from rcpc_logic.oracles.arrays import Bools, Floats, Ints
from rcpc_logic.stats.counting import G_SQUARED, PEARSON, Counter
from rcpc_logic.stats.sample import Sample
from rcpc_logic.stats.table import Column, count_rows

STATISTICS = {"chi2": PEARSON, "g2": G_SQUARED}


class Contingency(Sample):
    cheap_batch = 1024  # about a millisecond of small tables

    def __init__(self, columns: Mapping[str, Column], test: str, alpha: float, statistic: int) -> None:
        super().__init__(list(columns), test, alpha, count_rows(columns))
        self.counter = Counter([columns[name] for name in self.names.sorted], statistic)
        self.note_constants(self.counter.levels == 1)
        self._marginal = np.zeros((self.size, self.size), np.float32)

    def accepts(self, x: Ints, y: Ints, given: Ints, alpha: float) -> Bools:
        """A p-value costs as much as counting, so a statistic that is surely significant is taken as infinite."""
        sums = self._sums(x, y, given)
        # Laurent and Massart (2000), Lemma 1: a chi-square passes this bound with a chance under exp(-depth).
        depth, statistic, freedom = math.log(2) - math.log(alpha), sums[0], sums[1]
        statistic[statistic > freedom + 2 * np.sqrt(freedom * depth) + 2 * depth] = np.inf
        return self.p_of(x, y, sums) > alpha

    def p_values(self, x: Ints, y: Ints, given: Ints) -> Floats:
        return self.p_of(x, y, self._sums(x, y, given))

    def p_of(self, x: Ints, y: Ints, sums: Floats) -> Floats:
        statistic, freedom = sums[:2]
        return np.where(freedom > 0, chdtrc(np.maximum(freedom, 1), np.maximum(statistic, 0)), 1.0)

    def closeness(self, x: Ints, y: Ints) -> Floats:
        return self._marginal[x, y].astype(float)

    def _sums(self, x: Ints, y: Ints, given: Ints) -> Floats:
        sums = self.counter.sums(x, y, given)
        if not given.shape[1]:
            self._marginal[x, y] = self._marginal[y, x] = abs(sums[0]) / (abs(sums[0]) + self.rows)
        return sums
