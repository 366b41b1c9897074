"""Background knowledge: arrows that must, or must not, be in the DAG."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

from rcpc_logic.model.errors import InputError, located
from rcpc_logic.model.graphs import from_arrows
from rcpc_logic.model.names import Names, joined, listed, parse_arrow, quote

ArrowLike = str | Sequence[str]


class Constraint(NamedTuple):
    """One piece of knowledge. Tiers come down to forbidden arrows."""

    kind: Literal["required", "forbidden"]
    nodes: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        return {"kind": self.kind, "nodes": list(self.nodes)}

    def __str__(self) -> str:
        return f"{joined(self.nodes, ' -> ')} is {self.kind}"


class KnownArrows(NamedTuple):
    """Knowledge by number: for each vertex, the parents that it must have and those that it must not."""

    required: list[int]
    forbidden: list[int]


class Knowledge:
    """Required arrows, forbidden arrows, and tiers: no arrow goes from a later tier to an earlier one.

    An arrow is "A -> B" or ("A", "B"). Forbidding one direction leaves the other.
    """

    def __init__(
        self,
        required: Iterable[ArrowLike] = (),
        forbidden: Iterable[ArrowLike] = (),
        tiers: Iterable[Iterable[str]] = (),
    ) -> None:
        with located("required"):
            self.required = tuple(sorted({parse_arrow(arrow) for arrow in listed(required)}))
        with located("forbidden"):
            self.forbidden = tuple(sorted({parse_arrow(arrow) for arrow in listed(forbidden)}))
        with located("tiers"):
            self.tiers = tuple(tuple(map(str, listed(tier))) for tier in listed(tiers))
        placed: set[str] = set()
        for tier in self.tiers:
            if twice := placed.intersection(tier):
                raise InputError(f"tiers: {quote(min(twice))} is in two tiers, expected at most one")
            placed.update(tier)

    def __bool__(self) -> bool:
        return bool(self.required or self.forbidden or any(self.tiers))

    def __repr__(self) -> str:
        return f"Knowledge(required={self.required}, forbidden={self.forbidden}, tiers={self.tiers})"

    @property
    def summary(self) -> str:
        return f"{len(self.required)} required, {len(self.forbidden)} forbidden, {len(self.tiers)} tiers"

    def to_dict(self) -> dict[str, Any]:
        return {key: list(map(list, getattr(self, key))) for key in ("required", "forbidden", "tiers")}

    def known_arrows(self, names: Names) -> KnownArrows:
        with located("knowledge"):
            required = from_arrows(len(names), map(names.arrow, self.required))
            forbidden = from_arrows(len(names), map(names.arrow, self.forbidden))
            later = 0
            for tier in reversed(self.tiers):
                for vertex in names.numbers(tier):
                    forbidden[vertex] |= later
                later |= names.mask(tier)
        return KnownArrows(required, forbidden)
