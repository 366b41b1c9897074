"""What is said of a model's paths."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Context, Decimal, Inexact
from fractions import Fraction
from typing import Any, Literal, NamedTuple

from rcpc_logic.model import notebook
from rcpc_logic.model.facts import Fact
from rcpc_logic.model.names import Names, joined, quote
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.model.plain import plain_fields

Stop = Literal["limit", "time-limit"]

_DECIMAL_DIGITS = 30  # a longer decimal is no easier to read than the fraction


def exact_text(number: Fraction) -> str:
    """A decimal where one is exact, and else a fraction. `Fraction` reads both."""
    top, bottom = Decimal(number.numerator), Decimal(number.denominator)  # str() refuses over 4,300 digits
    try:
        return f"{Context(prec=_DECIMAL_DIGITS, traps=[Inexact]).divide(top, bottom):f}"
    except Inexact:
        return f"{top}" if bottom == 1 else f"{top}/{bottom}"


@dataclass(frozen=True)
class Path:
    """An open path. `forward` says of each edge whether it points onward, and `cancelled` has the cancelled parts.

    `amount` is its share of the covariance, in a linear model with nothing given.
    """

    nodes: tuple[str, ...]
    forward: tuple[bool, ...]
    cancelled: tuple[tuple[str, ...], ...] = ()
    amount: Fraction | None = None

    def text_of(self, part: tuple[str, ...]) -> str:
        start = self.nodes.index(part[0])
        steps = zip(self.forward[start:], part[1:], strict=False)
        return quote(part[0]) + "".join(f" {'->' if onward else '<-'} {quote(name)}" for onward, name in steps)

    def to_dict(self) -> dict[str, Any]:
        path = {"nodes": list(self.nodes), "cancelled": list(map(list, self.cancelled))}
        return path if self.amount is None else {**path, "amount": exact_text(self.amount)}

    def __str__(self) -> str:
        return self.text_of(self.nodes)


class Breach(NamedTuple):
    """A weaker form of faithfulness that fails, and the edge or triple at which it does."""

    assumption: Literal["adjacency-faithfulness", "orientation-faithfulness", "triangle-faithfulness"]
    nodes: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        return {"assumption": self.assumption, "nodes": list(self.nodes)}


@dataclass(frozen=True)
class Cancellation:
    """An independence that the DAG does not entail. `more_paths` says that `paths` was cut short."""

    fact: Fact
    paths: tuple[Path, ...]
    breaks: tuple[Breach, ...]
    more_paths: bool = False

    @property
    def routes(self) -> frozenset[tuple[str, ...]]:
        """The same paths often cancel given several sets."""
        return frozenset(path.nodes for path in self.paths)

    def to_dict(self) -> dict[str, Any]:
        return self.fact.to_dict() | plain_fields(self, "paths", "more_paths", "breaks")


@dataclass(frozen=True, kw_only=True)
class Listing:
    """`dag` is the model's own, its `hidden` variables included. `stopped` says what cut the list short."""

    dag: Pattern
    hidden: tuple[str, ...] = ()
    stopped: Stop | None = None

    def _repr_svg_(self) -> str | None:
        return notebook.picture(self, len(self.dag.variables))


@dataclass(frozen=True, kw_only=True)
class Unfaithfulness(Listing):
    """A model's cancellations, simplest first. `tried` says which sets were, where not all could be."""

    unfaithful: tuple[Cancellation, ...] = ()
    tried: str | None = None

    @property
    def breaks(self) -> list[Breach]:
        return sorted({breach for cancellation in self.unfaithful for breach in cancellation.breaks})

    def to_dict(self) -> dict[str, Any]:
        return {
            **plain_fields(self, "unfaithful", "breaks"),
            "exhaustive": self.tried is None,
            **({"tried": self.tried} if self.tried else {}),
            "stopped": self.stopped,
        }


class SetFact(NamedTuple):
    """As a `Fact`, where a side has several variables."""

    x: tuple[str, ...]
    y: tuple[str, ...]
    given: tuple[str, ...]
    independent: bool

    @property
    def statement(self) -> str:
        return f"{joined(self.x)} _||_ {joined(self.y)}" + (f" | {joined(self.given)}" if self.given else "")

    def to_dict(self) -> dict[str, Any]:
        return plain_fields(self, *self._fields)

    def __str__(self) -> str:
        sides = " and ".join(f"{{{joined(side)}}}" if len(side) > 1 else joined(side) for side in (self.x, self.y))
        given = f" given {joined(self.given)}" if self.given else ""
        return f"{sides} are {'independent' if self.independent else 'dependent'}{given}"


def fact_of(names: Names, left: int, right: int, given: int, independent: bool) -> Fact | SetFact:
    x, y = names.of(left), names.of(right)
    if len(x) == len(y) == 1:
        return Fact(x[0], y[0], names.of(given), independent)
    return SetFact(x, y, names.of(given), independent)


class Condition(NamedTuple):
    """A condition of Theorem A.2 that holds, with its sets and its independences. The second has no `y`.

    `all_along` says of the first whether, besides, every cancelled path from `x` to `y` is part of an open path.
    """

    x: tuple[str, ...]
    y: tuple[str, ...]
    facts: tuple[Fact | SetFact, ...]
    all_along: bool | None = None

    def to_dict(self) -> dict[str, Any]:
        return {
            "condition": "cancelled-paths" if self.y else "independences",
            "variable": self.x[0] if len(self.x) == 1 else None,
            **plain_fields(self, *self._fields),
        }


@dataclass(frozen=True, kw_only=True)
class Connection(Listing):
    """One statement: the oracle's answer, and its open paths from `fact.x` to `fact.y`."""

    fact: Fact | SetFact
    distribution: bool
    """Whether the model is one, and not a mere table of answers. The theorems speak only of distributions."""
    d_separated: bool
    uf_separated: bool
    paths: tuple[Path, ...] = ()
    breaks: tuple[Breach, ...] = ()
    theorem_a2: tuple[Condition, ...] = ()
    theorem_a2_exhaustive: bool = True
    """Whether every choice of the theorem's sets was tried."""
    covariance: Fraction | None = None
    """The sum of the amounts, where the paths have them."""

    @property
    def independent(self) -> bool:
        return self.fact.independent

    @property
    def theorem_a1_fails(self) -> bool:
        return self.distribution and self.uf_separated and not self.independent

    def to_dict(self) -> dict[str, Any]:
        return {
            **self.fact.to_dict(),
            **plain_fields(self, "d_separated", "uf_separated", "paths", "breaks", "distribution"),
            **plain_fields(self, "theorem_a1_fails", "theorem_a2", "theorem_a2_exhaustive"),
            **({} if self.covariance is None else {"covariance": exact_text(self.covariance)}),
            "stopped": self.stopped,
        }
