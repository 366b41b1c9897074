"""The formats in which a result can be drawn."""

from __future__ import annotations

from rcpc_logic.model.pattern import Pattern
from rcpc_logic.model.results import Report

PICTURES = ("svg",)
"""Each is also its file's suffix."""


def picture_text(result: Pattern | Report, format: str) -> str:
    from rcpc_logic.render.svg import to_svg

    return to_svg(result)
