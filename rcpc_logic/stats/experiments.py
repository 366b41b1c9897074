"""Tables in which the experimenter set some variables in some rows.

Such a row says nothing of the causes of the variable that was set, and as much as any other of all else. So a family is
costed on the rows in which its child was left alone (Hauser and Bühlmann 2012).
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np

from rcpc_logic.model.constants import MIN_ROWS
from rcpc_logic.model.errors import InputError
from rcpc_logic.oracles.arrays import Bools, Ints
from rcpc_logic.stats.choice import DataTable
from rcpc_logic.stats.sample import Sample
from rcpc_logic.stats.table import Column, row_keys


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


Tester = Callable[[Mapping[str, Column]], Sample]


def with_experiments(whole: Sample, intervened: Bools, tested: Tester) -> Sample:
    """`tested` gives the test of some columns, as it gave `whole`."""
    assert whole.columns is not None
    table = DataTable(whole.columns, whole.alpha, partial(_test_of_observed_rows, whole.columns, intervened, tested))
    counts = zip(table.names.sorted, intervened.sum(axis=1).tolist(), strict=True)
    table.reading = whole.reading | {"rows_set": {name: count for name, count in counts if count}}
    table.notes, table.intervened = whole.notes, intervened
    return table


def _test_of_observed_rows(whole: Mapping[str, Column], intervened: Bools, tested: Tester) -> Sample:
    """Rows in which something was set do not come from the same distribution as the rest."""
    observed = intervened.sum(axis=0) == 0
    columns = {name: column.at(observed) for name, column in whole.items()}
    if (rows := min(len(column.present) for column in columns.values())) < MIN_ROWS:
        raise InputError(
            f"a test of independence can use only the rows in which nothing was set, and some column has {rows} "
            f"of those, where {MIN_ROWS} are needed. --algorithm exact with --assume frugal uses all the rows"
        )
    test = tested(columns)
    test = test.test if isinstance(test, DataTable) else test
    test.testing["rows_tested"] = test.rows
    return test


def experiments_of(intervened: Bools) -> Ints:
    """A number for each row, the same where the same variables were set."""
    return np.unique(row_keys(np.packbits(intervened, axis=0).T), return_inverse=True)[1]
