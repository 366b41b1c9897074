"""Oracles that answer by a statistical test."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from rcpc_logic.model.constants import MIN_ROWS
from rcpc_logic.model.errors import InputError, shown
from rcpc_logic.model.facts import Fact, Statement, named
from rcpc_logic.model.names import joined
from rcpc_logic.oracles.arrays import BATCH, Answers, Bools, Floats, Ints, batches, by_size, unpack
from rcpc_logic.oracles.base import Oracle
from rcpc_logic.stats.table import Column


class Unusable(InputError):
    """A test or a score cannot do with some columns. It can once `keywords` leave out those in `drop`."""

    def __init__(self, message: str, drop: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.keywords = {"ignore": list(drop)}


def dependence_in_words(names: Iterable[str]) -> str:
    names = sorted(names)
    if len(names) == 2:
        return f"the columns {joined(names, ' and ')} carry the same information"
    return f"one of the columns {joined(names)} is determined by the others"


class Sample(Oracle):
    """Calls a statement independent when its p-value is above `alpha`. A subclass needs only `p_values`."""

    reading: dict[str, Any]
    """How the table was read: what a result records if it rests on no test."""
    columns: Mapping[str, Column] | None = None
    """The table, by name. None where only a covariance matrix was given."""
    deviations: Floats | None = None
    """Where only a matrix was given, each vertex's standard deviation."""
    groups: Ints | None = None
    """A code from 0 for each row. Rows with the same code are repeated measures of one subject."""
    intervened: Bools | None = None
    """As [vertex, row]: whether the experimenter set that variable in that row. None if none was ever set."""

    def __init__(self, variables: Iterable[object], test: str, alpha: float, rows: int) -> None:
        super().__init__(variables)
        if not (isinstance(alpha, float) and 0 < alpha < 1):
            raise InputError(f"found alpha {shown(alpha)}, expected a number between 0 and 1, such as 0.01")
        self.check_rows(rows)
        self.alpha = alpha
        self.rows = rows
        self.testing: dict[str, Any] = {"test": test, "alpha": alpha}
        self.reading = {"rows": rows, "rows_dropped": 0}

    @cached_property
    def data(self) -> dict[str, Any]:  # type: ignore[override]
        """What a result records if it rests on the test."""
        return self.testing | self.reading

    @staticmethod
    def check_rows(rows: int) -> None:
        if rows < MIN_ROWS:
            raise InputError(
                f"found {rows} complete rows, expected at least {MIN_ROWS}: with fewer, no test can find an edge"
            )

    def note_constants(self, constant: Bools) -> None:
        if names := self.names.at(np.flatnonzero(constant).tolist()):
            self.notes += (f"constant, and so joined to nothing: {joined(names)}",)

    def determined(self, vertices: Iterable[int]) -> InputError:
        names = sorted(self.names.at(vertices), key=self.variables.index)
        advice = "so no test can tell their roles apart; leave one of them out with --ignore"
        return Unusable(f"{dependence_in_words(names)}, {advice}", names[-1:])

    def too_few_rows(self, given: int) -> InputError:
        return InputError(
            f"{self.rows} rows are too few for a test given {given} variables; bound the sets with --max-depth"
        )

    def p_values(self, x: Ints, y: Ints, given: Ints) -> Floats:
        raise NotImplementedError

    def accepts(self, x: Ints, y: Ints, given: Ints, alpha: float) -> Bools:
        """Which p-values are above `alpha`. A subclass may tell that sooner than it works them out."""
        return self.p_values(x, y, given) > alpha

    def ask(self, x: Ints, y: Ints, given: Ints) -> Answers:
        return self.accepts(x, y, given, self.alpha).view(np.int8)

    def dependence_table(self, x: int, sets: Sequence[int], alpha: float) -> Bools:
        """At this level, which variables depend on x given each of `sets`: all the subsets of the last, in order."""
        table = ~unpack([given | 1 << x for given in sets], self.size)
        for positions, given in by_size(sets):
            for part in batches(len(positions), max(1, BATCH // self.size)):
                rows, y = table[positions[part]].nonzero()
                if len(y):
                    table[positions[part][rows], y] = ~self.accepts(np.full_like(y, x), y, given[part][rows], alpha)
        return table

    def p_each(self, statements: Sequence[Statement]) -> Floats:
        """`p_values`, for sets of mixed sizes."""
        p = np.empty(len(statements))
        ends = np.array([statement[:2] for statement in statements], np.intp)
        for positions, given in by_size([statement[2] for statement in statements]):
            p[positions] = self.p_values(ends[positions, 0], ends[positions, 1], given)
        return p

    def facts(self, statements: Sequence[Statement], independent: bool) -> list[Fact]:
        tested = zip(statements, self.p_each(statements).tolist(), strict=True)
        return [named(self.names, statement, independent, p) for statement, p in tested]
