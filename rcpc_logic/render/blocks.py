"""The pieces that text for a terminal is made of. A block is a list of lines, and long lists are cut short."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Sequence, Sized

from rcpc_logic.model.names import printable

# So that an answer fits on about one screen.
WIDTH = 100
LINES_A_LIST = 12
ITEMS_A_PARAGRAPH = 60


def listing(title: str, items: Sequence[str], most: int | None = LINES_A_LIST) -> list[str]:
    lines = [line for item in items[:most] for line in wrapped(item, "  - ", 4)]
    return [title if ":" in title else f"{title}:", *lines, *more(items, most)] if items else []


def paragraph(title: str, items: Sequence[str]) -> list[str]:
    lines = [f"{title} ({len(items):,}):"]
    for item in items[:ITEMS_A_PARAGRAPH]:
        if len(lines) > 1 and len(lines[-1]) + len(item) + 3 <= WIDTH:
            lines[-1] += f",  {item}"
        else:
            lines.append(f"  {item}")
    return lines + more(items, ITEMS_A_PARAGRAPH) if items else []


def more(items: Sized, most: int | None) -> list[str]:
    return [f"  ... and {len(items) - most:,} more; --json has them all"] if most and len(items) > most else []


def table(rows: Sequence[Sequence[str]], left: int = 1) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    cells = (
        (cell.ljust(widths[at]) if at < left else cell.rjust(widths[at]) for at, cell in enumerate(row)) for row in rows
    )
    return ["  ".join(row).rstrip() for row in cells]


def wrapped(text: str, first: str = "", indent: int = 0) -> list[str]:
    return textwrap.wrap(
        printable(text),
        WIDTH,
        initial_indent=first,
        subsequent_indent=" " * indent,
        break_long_words=False,
        break_on_hyphens=False,
    )


def prose(sentences: Iterable[str]) -> list[str]:
    """Each starts a line, and is indented where it runs on."""
    return [line for sentence in sentences for line in wrapped(sentence, "", 2)]


def page(blocks: Iterable[Sequence[str]]) -> str:
    return "\n\n".join("\n".join(map(printable, block)) for block in blocks if block)
