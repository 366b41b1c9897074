"""Listed facts."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np

from rcpc_logic.model.bits import mask_of, subsets
from rcpc_logic.model.errors import InputError, LimitError, located, not_among, shown
from rcpc_logic.model.facts import Statement, named, numbered
from rcpc_logic.model.names import Names, listed, parse_statement
from rcpc_logic.oracles.arrays import DEPENDENT, UNKNOWN, Answers, Ints
from rcpc_logic.oracles.base import ALWAYS_TABULATED, Oracle, every_statement
from rcpc_logic.oracles.table import FactTable

MAX_GROUPED = 14  # a statement about so many stands for 200,000 pairwise ones

StatementLike = str | Sequence[Any]


class Facts(Oracle):
    """Statements that hold and statements that fail, each "A _||_ B | C" or ("A", "B", ["C"]).

    `unlisted` is "dependent" or "unknown". It has no default, since either guess can be wrong.
    """

    def __init__(
        self,
        variables: Iterable[str],
        independent: Iterable[StatementLike] = (),
        dependent: Iterable[StatementLike] = (),
        *,
        unlisted: str,
    ) -> None:
        super().__init__(variables)
        if unlisted not in ("dependent", "unknown"):
            raise not_among("value of 'unlisted'", unlisted, ("dependent", "unknown"))
        self.unlisted = unlisted
        with located("independent"):
            self.listed = dict.fromkeys(read_statements(self.names, independent), True)
        with located("dependent"):
            for statement in read_statements(self.names, dependent, grouped=False):
                if self.listed.setdefault(statement, False):
                    text = named(self.names, statement, False).statement
                    raise InputError(f'"{text}" is listed as independent too, expected only one of the two')
        if unlisted == "unknown":
            self.table = FactTable.of(self.size, self.listed)

    def ask(self, x: Ints, y: Ints, given: Ints) -> Answers:
        if self.unlisted == "dependent" and self.size <= ALWAYS_TABULATED:
            return self.answers[x, (1 << given).sum(axis=1), y]
        default = DEPENDENT if self.unlisted == "dependent" else UNKNOWN
        return np.array([self.listed.get(statement, default) for statement in statements_of(x, y, given)], np.int8)

    def fill(self, answers: Answers) -> None:
        for x, y, _, masks in every_statement(self.size) if self.unlisted == "dependent" else ():
            answers[x, masks, y] = answers[y, masks, x] = DEPENDENT
        x, y, masks = np.fromiter(chain.from_iterable(self.listed), np.intp).reshape(-1, 3).T
        answers[x, masks, y] = answers[y, masks, x] = np.fromiter(self.listed.values(), np.int8)


def statements_of(x: Ints, y: Ints, given: Ints) -> Iterator[Statement]:
    small = not given.size or given.max() < 62
    masks = (1 << given).sum(axis=1).tolist() if small else map(mask_of, given.tolist())
    return zip(np.minimum(x, y).tolist(), np.maximum(x, y).tolist(), masks, strict=True)


def read_statements(names: Names, items: Iterable[StatementLike], grouped: bool = True) -> Iterator[Statement]:
    for item in listed(items):
        try:
            if isinstance(item, str):
                yield from _implied(names, item, grouped)
            elif isinstance(item, list | tuple) and len(item) == 2:
                yield numbered(names, item[0], item[1], ())
            elif isinstance(item, list | tuple) and len(item) == 3 and isinstance(item[2], Iterable):
                yield numbered(names, *item)
            else:
                raise InputError('expected a statement such as "A _||_ B | C"')
        except InputError:
            with located(shown(item)):
                raise


def _implied(names: Names, text: str, grouped: bool) -> Iterator[Statement]:
    """A, B _||_ C | D gives each pair across it, given D and any of the other members."""
    left, right, given = parse_statement(text)
    if len(left) + len(right) > 2 and not grouped:
        raise InputError("expected one variable on each side: a dependence of groups does not say which pair")
    if len(left) + len(right) > MAX_GROUPED:
        raise LimitError(f"the two sides may hold {MAX_GROUPED} variables together; use a [graph] for more")
    pairs = [numbered(names, x, y, given) for x in left for y in right]
    sides = names.mask(left + right)
    for x, y, mask in pairs:
        for extra in subsets(sides ^ 1 << x ^ 1 << y):
            yield x, y, mask | extra
