"""Tables in which the experimenter set some variables in some rows.

Such a row says nothing of the causes of the variable that was set, and as much as any other of all else. So a family is
costed on the rows in which its child was left alone (Hauser and Bühlmann 2012).
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rcpc_logic.model.constants import MIN_ROWS
from rcpc_logic.model.errors import InputError
from rcpc_logic.oracles.arrays import Bools, Ints
from rcpc_logic.stats.choice import DataTable
from rcpc_logic.stats.sample import Sample
from rcpc_logic.stats.table import Column


class Regimes(NamedTuple):
    """Variables that were set in just the same rows share a regime. Regime 0 is that of those never set."""

    of_vertex: tuple[int, ...]
    left_alone: list[Bools]
    """The rows of each regime from 1 on."""

    @classmethod
    def of(cls, intervened: Bools) -> Regimes:
        numbers = {np.zeros(intervened.shape[1], bool).tobytes(): 0}
        of_vertex = tuple(numbers.setdefault(line.tobytes(), len(numbers)) for line in intervened)
        return cls(of_vertex, [~np.frombuffer(rows, bool) for rows in list(numbers)[1:]])


class ExperimentTable(DataTable):
    """Its tests use only the rows in which nothing was set. The others do not come from the same distribution."""

    intervened: Bools

    def __init__(self, whole: Sample, intervened: Bools, tested: Callable[[Mapping[str, Column]], Sample]) -> None:
        """`tested` gives the test of some columns, as it gave `whole`."""
        assert whole.columns is not None
        Sample.__init__(self, whole.variables, "default", whole.alpha, whole.rows)
        self.columns, self.notes, self.intervened, self._tested = whole.columns, whole.notes, intervened, tested
        counts = zip(self.names.sorted, intervened.sum(axis=1).tolist(), strict=True)
        self.reading = whole.reading | {"rows_set": {name: count for name, count in counts if count}}

    @cached_property
    def test(self) -> Sample:
        observed = self.intervened.sum(axis=0) == 0
        columns = {name: column.at(observed) for name, column in self.columns.items()}
        if (rows := min(len(column.present) for column in columns.values())) < MIN_ROWS:
            raise InputError(
                f"a test of independence can use only the rows in which nothing was set, and some column has {rows} "
                f"of those, where {MIN_ROWS} are needed. --algorithm exact with --assume frugal uses all the rows"
            )
        test = self._tested(columns)
        test = test.test if isinstance(test, DataTable) else test
        test.testing["rows_tested"] = test.rows
        return test


def experiments_of(intervened: Bools) -> Ints:
    """A number for each row, the same where the same variables were set."""
    packed = np.ascontiguousarray(np.packbits(intervened, axis=0).T)
    return np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_inverse=True)[1]
