"""Asking about "not A -> B": the claim is explained, and the answer is read the other way round."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from rcpc_logic.model.claims import Claim
from rcpc_logic.model.results import Explanation


class Negation(Claim):
    def __str__(self) -> str:
        return f"not {super().__str__()}"

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"negated": True}


def denied_in(text: str | Claim, variables: Collection[str]) -> Claim | None:
    """The claim that follows "not", unless that word starts a variable's name."""
    if not isinstance(text, str):
        return Claim(text.kind, text.nodes, sets=text.sets) if isinstance(text, Negation) else None
    match = re.fullmatch(r"\s*not\s+(.*)", text, re.DOTALL | re.IGNORECASE)
    named = (name for name in variables if name.lower().startswith("not") and text.lstrip().startswith(f"{name} "))
    return None if match is None or any(named) else Claim.parse(match[1], variables)


def negated(result: Explanation) -> Explanation:
    opposite = {"certified": "contradicted", "contradicted": "certified"}.get(result.verdict, result.verdict)
    claim = Negation(result.kind, result.nodes, sets=result.claim.sets)
    swapped: dict[str, Any] = {"verdict": opposite, "witness": result.example, "example": result.witness}
    return replace(result, claim=claim, rule=None, orientations=(), **swapped)
