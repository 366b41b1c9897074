"""Facts laid out so that one pass over a DAG checks them all."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property

import numpy as np

from rcpc_logic.model.bits import first, members
from rcpc_logic.model.errors import LimitError
from rcpc_logic.model.facts import Statement, ordered
from rcpc_logic.oracles.arrays import DEPENDENT, INDEPENDENT, UNKNOWN, Answers, Bools, pack, unpack

MAX_CELLS = 400_000_000  # a byte each, and a few copies while the table is built


class Rows:
    """The questions (x, given) of a table, with the masks that `reach` takes."""

    def __init__(self, size: int, questions: Sequence[tuple[int, int]]) -> None:
        if len(questions) * size > MAX_CELLS:
            raise LimitError(
                f"the facts use {len(questions):,} conditioning sets on {size:,} variables; the limit on their "
                f"product is {MAX_CELLS:,}. List fewer facts, or give a [graph] or [linear] model instead"
            )
        self.size = size
        self.questions = questions
        starts = np.array([x for x, _ in questions], np.intp)
        self.source = pack(starts == np.arange(size)[:, None])
        self.given = pack(unpack([given for _, given in questions], size).T)
        self.everything = (1 << len(questions)) - 1
        self.free = [self.everything ^ given for given in self.given]

    @cached_property
    def position(self) -> dict[tuple[int, int], int]:
        return {question: row for row, question in enumerate(self.questions)}

    def simplest(self, rows: int) -> int:
        """One of these rows with the smallest conditioning set."""
        return first(next(filter(None, (rows & alike for alike in self._by_size))))

    @cached_property
    def _by_size(self) -> list[int]:
        sizes = np.array([given.bit_count() for _, given in self.questions])
        return pack(sizes == np.flatnonzero(np.bincount(sizes))[:, None])

    @cached_property
    def given_rest(self) -> list[tuple[int, int, int]]:
        """(row, x, y) for the rows that condition on all but two variables."""
        rows = enumerate(self.questions)
        return [(row, x, first(~(given | 1 << x))) for row, (x, given) in rows if given.bit_count() == self.size - 2]


@cache
def all_rows(size: int) -> tuple[Rows, Bools]:
    """Every question on `size` variables, and which cells [x, given] of a full table they are."""
    wanted = (np.arange(1 << size) >> np.arange(size)[:, None] & 1) == 0
    starts, sets = np.nonzero(wanted)
    return Rows(size, list(zip(starts.tolist(), sets.tolist(), strict=True))), wanted


class FactTable:
    """`answers[row, y]` is what is known of x _||_ y | given, for the row's question (x, given).

    `complete` says that every statement has an answer.
    """

    def __init__(self, rows: Rows, answers: Answers, complete: bool = False) -> None:
        self.rows = rows
        self.answers = answers
        self.complete = complete
        self.dependent = pack((answers == DEPENDENT).T)
        self.independent = pack((answers == INDEPENDENT).T)

    @classmethod
    def of(cls, size: int, facts: Mapping[Statement, bool]) -> FactTable:
        """The table of these facts, each under both of its ends."""
        position: dict[tuple[int, int], int] = {}
        cells = [
            (position.setdefault((start, given), len(position)), end, holds)
            for (x, y, given), holds in facts.items()
            for start, end in ((x, y), (y, x))
        ]
        rows = Rows(size, list(position))
        answers = np.full((len(position), size), UNKNOWN, np.int8)
        row, end, answer = np.array(cells, np.intp).reshape(-1, 3).T
        answers[row, end] = answer
        return cls(rows, answers, _all_answered(size, len(facts)))

    @classmethod
    def full(cls, answers: Answers) -> FactTable:
        """The table of an array indexed [x, given, y]."""
        size = len(answers)
        rows, wanted = all_rows(size)
        return cls(rows, answers[wanted], _all_answered(size, int(np.count_nonzero(answers != UNKNOWN)) // 2))

    def statement(self, row: int, y: int) -> Statement:
        x, given = self.rows.questions[row]
        return x, y, given

    def answer(self, statement: Statement) -> int:
        x, y, given = statement
        row = self.rows.position.get((x, given))
        return UNKNOWN if row is None else int(self.answers[row, y])

    def known(self, independent: bool) -> dict[Statement, bool]:
        """The statements with this answer, each once."""
        cells = np.argwhere(self.answers == independent).tolist()
        return dict.fromkeys((ordered(self.statement(row, y)) for row, y in cells), independent)

    def dependents(self, questions: Sequence[tuple[int, int]]) -> list[int]:
        """For each question (x, given), the variables known to depend on x given that set."""
        rows = [self.rows.position.get(question) for question in questions]
        known = iter(pack(self.answers[[row for row in rows if row is not None]] == DEPENDENT))
        return [0 if row is None else next(known) for row in rows]

    def dependent_given_rest(self) -> Iterator[tuple[int, int]]:
        for row, x, y in self.rows.given_rest:
            if self.answers[row, y] == DEPENDENT:
                yield x, y

    def separators(self, x: int, y: int) -> Iterator[int]:
        """The sets known to separate x from y."""
        for row in members(self.independent[y] & self.rows.source[x]):
            yield self.rows.questions[row][1]

    def unseparated(self) -> list[int]:
        """For each vertex, the others from which no fact separates it."""
        return [
            sum(1 << y for y, separated in enumerate(self.independent) if y != x and not separated & source)
            for x, source in enumerate(self.rows.source)
        ]

    def without(self, statements: Sequence[Statement] = (), variables: int = 0) -> FactTable:
        """The table less these facts, and less every dependence of one of these variables."""
        answers = self.answers.copy()
        for x, y, given in statements:
            for start, end in ((x, y), (y, x)):
                if (row := self.rows.position.get((start, given))) is not None:
                    answers[row, end] = UNKNOWN
        if variables:
            ends = unpack([variables], self.rows.size)[0]
            touched = ends[[x for x, _ in self.rows.questions], None] | ends
            answers[touched & (answers == DEPENDENT)] = UNKNOWN
        return FactTable(self.rows, answers)


def _all_answered(size: int, facts: int) -> bool:
    return facts * 8 == size * (size - 1) << size
