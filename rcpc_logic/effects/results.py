"""What `effect` returns."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal

from rcpc_logic.model.claims import Arrows, Verdict
from rcpc_logic.model.classes import GraphClass
from rcpc_logic.model.contrasts import Contrast, Interval
from rcpc_logic.model.errors import InputError
from rcpc_logic.model.plain import plain, plain_fields

Distributions = tuple[tuple[Fraction, ...] | None, ...]
"""The outcome's distribution under each setting of the cause. None for a setting that the model says nothing of."""


@dataclass(frozen=True)
class PossibleEffect:
    """The effect in `dag`, and in every other consistent graph where `adjustment` is valid or, if the cause never
    `acts` there, where it does not.

    On data, `estimate`, `interval` and `robustness` are those of the first of the `contrasts`, from so many `rows`.
    `curve` has further ones, where the effect is clearly not a line.
    """

    acts: bool
    adjustment: list[str] | None
    dag: Arrows = field(repr=False)
    estimate: Fraction | Distributions | float | None = None
    interval: Interval | None = None
    robustness: float | None = None
    rows: int | None = None
    contrasts: tuple[Contrast, ...] = ()
    curve: tuple[Contrast, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        result = plain_fields(self, "acts", "adjustment", "estimate")
        if isinstance(self.estimate, Fraction | tuple):
            result["exact"] = plain(self.estimate, str)
        if self.contrasts:
            result |= plain_fields(self, "interval", "robustness", "rows", "contrasts")
        return result | plain_fields(self, *(["curve"] if self.curve else []), "dag")


@dataclass(frozen=True)
class Flaw:
    """A path from the cause: to a member of the set that is a `mediator` or a `descendant` of one or of the outcome;
    or to the outcome, left `open` or begun by an `invisible` arrow."""

    kind: Literal["mediator", "descendant", "open", "invisible"]
    path: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        return {"kind": self.kind, "path": list(self.path)}


@dataclass(frozen=True)
class Effects:
    """`causes` and `adjustment` speak of every consistent graph, and are only supported unless they are `proved`.

    `effects` has one for each graph unless it is not `complete`, and `deciding` has the edges on which they turn. On
    data, `contrasts` cover all of them, each with the estimate of the likeliest, and `interval` is the first one's.
    `adjust` is the user's own set, with its `verdict`, and if that is against it, a `witness` with its `flaw`.
    """

    cause: str
    outcome: str
    causes: Literal["always", "sometimes", "never"]
    adjustment: list[str] | None
    effects: tuple[PossibleEffect, ...]
    variables: tuple[str, ...] = field(repr=False)
    graphs: GraphClass = field(repr=False)
    assumptions: tuple[str, ...] = field(default=(), repr=False)
    proved: bool = True
    complete: bool = True
    deciding: Arrows = ()
    interval: Interval | None = None
    robustness: float | None = None
    contrasts: tuple[Contrast, ...] = field(default=(), repr=False)
    adjust: list[str] | None = None
    verdict: Verdict | None = None
    witness: Arrows | None = field(default=None, repr=False)
    flaw: Flaw | None = None
    notes: tuple[str, ...] = field(default=(), repr=False)
    proviso: str | None = field(default=None, repr=False)
    data: Mapping[str, Any] | None = field(default=None, repr=False)
    certificate: dict[str, Any] | None = field(default=None, repr=False, compare=False)

    @property
    def dag(self) -> Arrows:
        """That of the first effect."""
        return self.effects[0].dag

    def for_dowhy(self) -> dict[str, Any]:
        """Keywords for `dowhy.CausalModel`. Given a graph instead, it would choose a set for that graph alone."""
        if self.adjustment is None:
            raise InputError(f"no set is valid in every {self.graphs.noun}; choose among `effects`, or add knowledge")
        return {"treatment": self.cause, "outcome": self.outcome, "common_causes": list(self.adjustment)}

    def to_dict(self) -> dict[str, Any]:
        keys = ["cause", "outcome", "causes", "adjustment", "proved", "effects", "complete", "deciding"]
        keys += ["interval", "robustness", "contrasts", "data"] if self.data else []
        keys += [] if self.adjust is None else ["adjust", "verdict", "witness", "flaw"]
        keys += ["assumptions", "notes", *(["proviso"] if self.proviso else [])]
        return plain_fields(self, *keys)
