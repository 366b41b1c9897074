"""The things that a pattern can assert."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

from rcpc_logic.model.errors import InputError, shown
from rcpc_logic.model.kinds import KINDS
from rcpc_logic.model.names import joined, quote, split

Verdict = Literal["certified", "supported", "unsupported", "contradicted", "undecided", "assumed"]
Arrows = tuple[tuple[str, str], ...]
"""A graph by name. In a MAG, two opposite arrows are a bidirected edge."""


@dataclass(frozen=True)
class Claim:
    """One of the `KINDS` of claim, about these variables. A triple has its middle second.

    `witness` is a consistent graph in which the claim fails, and `example` one in which it holds. On data, `margin`
    is how much more than the best DAG the witness costs, and `sign` is that of an arrow's linear effect, 1 or -1.
    """

    kind: str
    nodes: tuple[str, ...]
    verdict: Verdict | None = None
    witness: Arrows | None = None
    example: Arrows | None = None
    p: float | None = None
    margin: float | None = None
    sign: int | None = None

    @classmethod
    def parse(cls, text: str) -> Claim:
        kinds = {kind.signs: kind.name for kind in KINDS.values()} | {("o->",): "arrowhead", ("o-o",): "edge"}
        names, signs = split(text, frozenset(sign for signs in kinds for sign in signs))
        if signs == ["<-"]:
            names, signs = names[::-1], ["->"]
        if tuple(signs) not in kinds or not all(names) or len(set(names)) < len(names):
            raise InputError(f"found {shown(text)}, expected a claim on different variables: {notation()}")
        return cls(kinds[tuple(signs)], tuple(names))

    def to_dict(self) -> dict[str, Any]:
        optional = {
            "verdict": self.verdict,
            "witness": None if self.witness is None else arrow_lists(self.witness),
            "p": self.p,
            "margin": self.margin,
            "sign": self.sign,
        }
        return {"kind": self.kind, "nodes": list(self.nodes)} | {k: v for k, v in optional.items() if v is not None}

    def __str__(self) -> str:
        steps = zip(KINDS[self.kind].signs, self.nodes[1:], strict=True)
        return quote(self.nodes[0]) + "".join(f" {sign} {quote(name)}" for sign, name in steps)


def notation() -> str:
    """An example of each kind of claim."""
    return ", ".join(f'"{Claim(k.name, tuple("ABCDEF"[: len(k.signs) + 1]))}" ({k.noun})' for k in KINDS.values())


def arrow_lists(arrows: Arrows) -> list[list[str]]:
    return list(map(list, arrows))


def arrow_text(arrows: Arrows, both_ways: str = " <-> ") -> str:
    """`both_ways` is the sign for two opposite arrows."""
    mutual = {arrow[::-1] for arrow in arrows}.intersection(arrows)
    once = (arrow for arrow in arrows if arrow not in mutual or arrow[0] < arrow[1])
    return ", ".join(joined(arrow, both_ways if arrow in mutual else " -> ") for arrow in once) or "(no arrows)"
