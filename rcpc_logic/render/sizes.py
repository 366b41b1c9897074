"""The sizes that all pictures share, in pixels."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

from rcpc_logic.model.names import printable

FONT_SIZE = 13.0
LETTER_WIDTH = 0.62 * FONT_SIZE  # in a monospaced font
BOX_HEIGHT = 26.0  # with one line of text
LINE_HEIGHT = 15.0
PADDING = 18.0
MARK_SIZE = 9.0
BADGE_SIZE = 14.0
DOT_RADIUS = 2.4

_NARROWEST = 50.0  # a box has room for three heads side by side
_LONGEST_LINE = 18 * LETTER_WIDTH  # two boxes and a half then fit across a phone
_WORDS = re.compile(r"[^\s_/-]*[\s_/-]*")


def text_width(text: str) -> float:
    """An East Asian character takes two cells, and an accent or a joiner none."""
    if text.isascii() and text.isprintable():
        return LETTER_WIDTH * len(text)
    spacing = (letter for letter in printable(text) if unicodedata.category(letter) not in ("Mn", "Me", "Cf"))
    return LETTER_WIDTH * sum(2 if unicodedata.east_asian_width(letter) in ("W", "F") else 1 for letter in spacing)


@lru_cache(maxsize=4096)
def wrapped(name: str) -> tuple[str, ...]:
    """Lines that join to make the name. A word is cut only if it would fill a line and a half."""
    lines = [""]
    for word in _WORDS.findall(printable(name)):
        for piece in word if text_width(word) > 1.5 * _LONGEST_LINE else [word]:
            if lines[-1] and text_width(piece.rstrip()) and text_width(lines[-1] + piece.rstrip()) > _LONGEST_LINE:
                lines.append("")
            lines[-1] += piece
    return tuple(lines)


def box_size(name: str) -> tuple[float, float]:
    lines = wrapped(name)
    return max(max(map(text_width, lines)) + PADDING, _NARROWEST), BOX_HEIGHT + (len(lines) - 1) * LINE_HEIGHT
