"""The things that a pattern can assert."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

from rcpc_logic.model.errors import InputError, shown
from rcpc_logic.model.names import joined, quote, split

Kind = Literal["arrow", "edge", "gap", "collider", "noncollider"]
Verdict = Literal["certified", "unsupported", "contradicted", "undecided", "assumed"]
Arrows = tuple[tuple[str, str], ...]

_KINDS: dict[tuple[str, ...], Kind] = {
    ("->",): "arrow",
    ("-",): "edge",
    ("-/-",): "gap",
    ("->", "<-"): "collider",
    ("-", "-"): "noncollider",
}
_SIGNS = {kind: signs for signs, kind in _KINDS.items()}


@dataclass(frozen=True)
class Claim:
    """An arrow, an edge (some arrow), a gap (no arrow), or an unshielded triple with its middle second.

    `witness` is a consistent DAG in which the claim fails, and `example` one in which it holds.
    """

    kind: Kind
    nodes: tuple[str, ...]
    verdict: Verdict | None = None
    witness: Arrows | None = None
    example: Arrows | None = None
    p: float | None = None

    @classmethod
    def parse(cls, text: str) -> Claim:
        names, signs = split(text)
        if signs == ["<-"]:
            names, signs = names[::-1], ["->"]
        if tuple(signs) not in _KINDS or not all(names) or len(set(names)) < len(names):
            raise InputError(
                f'found {shown(text)}, expected a claim on different variables: "A -> B" (arrow), '
                '"A - B" (edge), "A -/- B" (gap), "A -> B <- C" (collider) or "A - B - C" (non-collider)'
            )
        return cls(_KINDS[tuple(signs)], tuple(names))

    def to_dict(self) -> dict[str, Any]:
        claim: dict[str, Any] = {"kind": self.kind, "nodes": list(self.nodes)}
        if self.verdict is not None:
            claim["verdict"] = self.verdict
        if self.witness is not None:
            claim["witness"] = arrow_lists(self.witness)
        if self.p is not None:
            claim["p"] = self.p
        return claim

    def __str__(self) -> str:
        steps = zip(_SIGNS[self.kind], self.nodes[1:], strict=True)
        return quote(self.nodes[0]) + "".join(f" {sign} {quote(name)}" for sign, name in steps)


def arrow_lists(arrows: Arrows) -> list[list[str]]:
    return list(map(list, arrows))


def arrow_text(arrows: Arrows) -> str:
    return ", ".join(joined(arrow, " -> ") for arrow in arrows) or "(no arrows)"
