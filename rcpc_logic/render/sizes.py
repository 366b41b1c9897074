"""The sizes that all pictures share, in pixels."""

from __future__ import annotations

import unicodedata

from rcpc_logic.model.names import printable

FONT_SIZE = 13.0
LETTER_WIDTH = 0.62 * FONT_SIZE  # in a monospaced font
BOX_HEIGHT = 26.0
PADDING = 18.0
MARK_SIZE = 9.0
BADGE_RADIUS = 8.5
DOT_RADIUS = 2.4

_NARROWEST = 50.0  # a box has room for three heads side by side


def text_width(text: str) -> float:
    """An East Asian character takes two cells, and an accent or a joiner none."""
    spacing = (letter for letter in printable(text) if unicodedata.category(letter) not in ("Mn", "Me", "Cf"))
    return LETTER_WIDTH * sum(2 if unicodedata.east_asian_width(letter) in ("W", "F") else 1 for letter in spacing)


def box_width(name: str) -> float:
    return max(text_width(name) + PADDING, _NARROWEST)
