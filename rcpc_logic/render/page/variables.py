"""What the page says of a variable, beside its edges: what acts on it, and what to adjust for."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rcpc_logic.effects.arrows import Cause
from rcpc_logic.model.names import joined, quote
from rcpc_logic.render.effect_text import contrast_text
from rcpc_logic.render.page.parts import Block

_CONTRASTS = 3
_GROUNDS = (
    "These are total effects, by every path. Each set is valid whichever way the open edges point, if no edge is "
    "missing. `rcpc effect` tries every graph that the input allows."
)


def cause_blocks(variable: str, causes: Sequence[Cause]) -> Iterator[Block]:
    for title, direct in (("What acts on it directly", True), ("What acts on it through others", False)):
        if lines := [_line(cause, variable) for cause in causes if cause.direct == direct]:
            yield "heading", title
            yield "bullets", lines
    if any(cause.adjustment is not None for cause in causes):
        yield "aside", _GROUNDS


def _line(cause: Cause, variable: str) -> str:
    if cause.adjustment is None:
        return f"{quote(cause.name)}: no set to adjust for was found here."
    sizes = (contrast_text(size, cause.name, variable) for size in cause.total[:_CONTRASTS])
    return " ".join([f"{quote(cause.name)}: adjust for {joined(cause.adjustment) or 'nothing'}.", *sizes])
