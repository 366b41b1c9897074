"""Where the table in a text begins, and what separates its cells."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from rcpc_logic.model.errors import InputError

_SEPARATORS = ("\t", ";", "|", ",", " ")  # the first wins a tie, since the later ones also occur within cells
_ROWS_LOOKED_AT = 200
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
_COMMENT = re.compile(r"\n[ \t]*(?://|#[ #]).*")


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


class Row(NamedTuple):
    """`lines_above` counts the lines of the text before this row."""

    lines_above: int
    cells: list[str]


class Layout(NamedTuple):
    """`text` has blank lines for titles and comments, so that lines keep their numbers. `head` has its first rows.

    `title` has the cells of the line just above those, if there was one.
    """

    text: str
    separator: str
    head: list[Row]
    title: Sequence[str] = ()

    @classmethod
    def of(cls, text: str) -> Layout:
        """The separator is the one that cuts the most rows into the same number of cells."""
        text = re.sub(r"\A[ \t]*//.*", "", text)
        text = _COMMENT.sub(lambda line: line[0] if "#" in line[0] and _is_top(text, line.start()) else "\n", text)
        sample = "".join(islice(io.StringIO(text), 5 * _ROWS_LOOKED_AT))
        heads = {separator: list(islice(_split(sample, separator), _ROWS_LOOKED_AT)) for separator in _SEPARATORS}
        shapes = {separator: _usual_width(rows) for separator, rows in heads.items()}
        separator = max(_SEPARATORS, key=shapes.__getitem__) if max(shapes.values())[0] else ","
        head, width = heads[separator], shapes[separator][1]
        filled = max((_extent(row.cells) for row in head if len(row.cells) == width), default=width)
        for at, row in enumerate(head):
            # A header may end in more separators than the rows do, or in fewer.
            if _extent(row.cells) <= width < len(row.cells) or filled <= len(row.cells) < width - 1:
                row = row._replace(cells=(row.cells + [""] * width)[:width])
            if not _is_title(row.cells, head[at + 1].cells if at + 1 < len(head) else [], width):
                title = head[at - 1].cells if at else ()
                return cls(blank_above(text, row.lines_above), separator, [row, *head[at + 1 :]], title)
        return cls("", separator, [])

    def rows(self) -> Iterator[Row]:
        return _split(self.text, self.separator)


def rows_of(text: str) -> list[list[str]]:
    """The cells of each row, without titles, comments, empty rows, or a separator that ends every line."""
    rows = [row.cells for row in Layout.of(text).rows()]
    return rows if any(row[-1] for row in rows) else [row[:-1] for row in rows]


def blank_above(text: str, lines: int) -> str:
    return "\n" * lines + text.split("\n", lines)[-1]


def _is_top(text: str, position: int) -> bool:
    """Whether only comments stand above. A header may begin with "#", so `_is_title` judges such lines."""
    return re.compile(r"(\s*#.*)*+\s*+").fullmatch(text, 0, position) is not None


def _extent(cells: list[str]) -> int:
    """How many cells there are, up to the last that is not empty."""
    return max(at for at, cell in enumerate(cells, 1) if cell)


def _usual_width(rows: list[Row]) -> tuple[int, int]:
    """How many rows have the commonest number of cells, and that number. One cell is no cut at all."""
    count, width = max(((n, width) for width, n in Counter(len(row.cells) for row in rows).items()), default=(0, 1))
    return (count, width) if width > 1 else (0, 1)


def _is_title(cells: list[str], below: list[str], width: int) -> bool:
    above_a_header = bool(below) and not any(map(is_number, below))
    if len(cells) not in (width, width - 1) or (cells[0].startswith(("# ", "##")) and above_a_header):
        return True
    return sum(map(bool, cells)) == 1 and (width > 2 or (width == 2 and bool(cells[0]) and above_a_header))


def _split(text: str, separator: str) -> Iterator[Row]:
    lines = (line.strip().expandtabs(1) for line in io.StringIO(text)) if separator == " " else io.StringIO(text)
    reader, lines_above = csv.reader(lines, delimiter=separator, skipinitialspace=True), 0
    try:
        for cells in reader:
            if any(stripped := list(map(str.strip, cells))):
                yield Row(lines_above, stripped)
            lines_above = reader.line_num
    except csv.Error as error:
        if lines_above >= _ROWS_LOOKED_AT:
            raise InputError(f"line {lines_above + 1}: not a row of a table: {error}") from None
