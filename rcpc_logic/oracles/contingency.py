"""Pearson's chi-square and the G-squared test, within each state of the conditioning set.

The degrees of freedom are the sum over those states of (occupied rows - 1)(occupied columns - 1), and a test
with none says independent.
"""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtrc

from rcpc_logic.oracles.arrays import Floats, Ints
from rcpc_logic.oracles.cells import Cells, Counter
from rcpc_logic.oracles.sample import Sample



class Contingency(Sample):
    cheap_batch = 64

    def __init__(self, codes: Mapping[str, NDArray[np.uint8]], test: str, alpha: float, dropped: int = 0) -> None:
        super().__init__(list(codes), test, alpha, len(next(iter(codes.values()))), dropped)
        self._pearson = test == "chi2"
        self._counter = Counter(np.array([codes[name] for name in self.names.sorted]))
        self.note_constants(self._counter.levels == 1)
        self._marginal = np.zeros((self.size, self.size))

    def p_values(self, x: Ints, y: Ints, given: Ints) -> Floats:
        statistic, freedom = np.empty(len(x)), np.empty(len(x))
        for cells in self._counter.tables(x, y, given):
            statistic[cells.tests], freedom[cells.tests] = self._statistics(cells)
        if not given.shape[1]:
            self._marginal[x, y] = self._marginal[y, x] = statistic / (statistic + self.rows)
        return np.where(freedom > 0, chdtrc(np.maximum(freedom, 1), statistic), 1.0)

    def closeness(self, x: Ints, y: Ints) -> Floats:
        return np.asarray(self._marginal[x, y])

    def _statistics(self, cells: Cells) -> tuple[Floats, Floats]:
        strata, count = len(cells.owner), cells.rows.astype(float)
        expected = 1 / np.bincount(cells.stratum, count)[cells.stratum]
        freedom = np.ones(strata)
        for level in (cells.x_level, cells.y_level):
            width = int(level.max()) + 1
            line = cells.stratum * width + level
            totals = np.bincount(line, count, strata * width)
            expected *= totals[line]
            freedom *= np.bincount(np.flatnonzero(totals) // width, minlength=strata) - 1
        # Pearson's sum over all cells equals that of O (O / E - 1) over the occupied ones.
        terms = count * (count / expected - 1 if self._pearson else 2 * np.log(count / expected))
        return np.maximum(np.bincount(cells.owner[cells.stratum], terms), 0), np.bincount(cells.owner, freedom).astype(
            float
        )
