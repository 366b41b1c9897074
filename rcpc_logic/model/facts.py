"""Statements, and what an oracle says of them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from rcpc_logic.model.errors import InputError
from rcpc_logic.model.names import Names, joined, quote

_NAMES_SPELT_OUT = 8  # about a line

Statement = tuple[int, int, int]
"""x _||_ y | given, by number, with `given` a mask."""


class Fact(NamedTuple):
    """A statement and whether it holds. `p` is the test's p-value, on data."""

    x: str
    y: str
    given: tuple[str, ...]
    independent: bool
    p: float | None = None

    @property
    def statement(self) -> str:
        return f"{quote(self.x)} _||_ {quote(self.y)}" + (f" | {joined(self.given)}" if self.given else "")

    def to_dict(self) -> dict[str, Any]:
        fact = {"x": self.x, "y": self.y, "given": list(self.given), "independent": self.independent}
        return fact if self.p is None else {**fact, "p": self.p}

    def described(self, variables: int) -> str:
        """Among so many variables. A long set that has all the others is not spelt out."""
        if len(self.given) == variables - 2 > _NAMES_SPELT_OUT:
            return f"{self._replace(given=(), p=None)} given all other variables"
        return str(self)

    def __str__(self) -> str:
        relation = "independent" if self.independent else "dependent"
        given = f" given {joined(self.given)}" if self.given else ""
        p = "" if self.p is None else f" ({p_text(self.p)})"
        return f"{quote(self.x)} and {quote(self.y)} are {relation}{given}{p}"


def p_text(p: float) -> str:
    """A float cannot tell a smaller p from 0, which it never is."""
    return f"p = {p:.2g}" if p > 1e-300 else "p < 1e-300"


def ordered(statement: Statement) -> Statement:
    x, y, given = statement
    return statement if x < y else (y, x, given)


def numbered(names: Names, x: object, y: object, given: Sequence[object]) -> Statement:
    """The statement with these names, smaller end first."""
    first, second = names.number(x), names.number(y)
    mask = names.mask([given] if isinstance(given, str) else given)
    if first == second:
        raise InputError(f"found {quote(str(x))} on both sides of a statement, expected two different variables")
    for end in (first, second):
        if mask >> end & 1:
            raise InputError(f"{quote(names[end])} is both tested and given; it can be only one of the two")
    return ordered((first, second, mask))


def named(names: Names, statement: Statement, independent: bool, p: float | None = None) -> Fact:
    x, y, given = ordered(statement)
    return Fact(names[x], names[y], names.of(given), independent, p)
