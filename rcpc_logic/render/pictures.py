"""The formats in which a result can be drawn."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rcpc_logic.render.figure import Drawable

PICTURES = ("svg", "tex")
"""Each is also its file's suffix."""


def picture_text(result: Drawable, format: str) -> str:
    from rcpc_logic.render.svg import to_svg
    from rcpc_logic.render.tikz import to_tikz

    return {"svg": to_svg, "tex": to_tikz}[format](result)
