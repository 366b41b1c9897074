"""How a table in a text file is laid out: its separator, and the titles above it."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from rcpc_logic.model.errors import InputError

_SEPARATORS = ("\t", ";", "|", ",", " ")
_LINES_LOOKED_AT = 200
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def lines_of(text: str) -> Iterator[re.Match[str]]:
    return re.finditer(r"^.*\S.*$", text, re.MULTILINE)


class Shape(NamedTuple):
    """`start` is where in the text the table's first row begins, and `head` has its first rows."""

    separator: str
    start: int
    head: list[list[str]]

    @classmethod
    def of(cls, text: str) -> Shape:
        """The separator is the one that cuts the most lines into the same number of cells."""
        lines = list(islice((line for line in lines_of(text) if line[0].strip(" \t,;|")), _LINES_LOOKED_AT))
        if not lines:
            raise InputError("found only separators, expected a table")
        best = 0, 1, ","
        for separator in _SEPARATORS:
            widths = Counter(map(len, _split((line[0] for line in lines), separator)))
            width, count = max(widths.items(), key=lambda item: item[::-1])
            if width > 1 and count > best[0]:
                best = count, width, separator
        _, width, separator = best
        for at, line in enumerate(lines):
            row = next(_split([line[0]], separator))
            filled = sum(map(bool, row))
            title = len(row) not in (width, width - 1) or line[0].startswith("//") or (filled == 1 and width > 2)
            title = title or (
                filled == 1
                and bool(row[0])
                and at + 1 < len(lines)
                and width == 2
                and not _has_numbers(lines[at + 1][0], separator)
            )
            if not title:
                return cls(separator, line.start(), list(_split((line[0] for line in lines[at:]), separator)))
        raise InputError("found no row with a cell in every column, expected a table")

    def rows(self, text: str) -> Iterator[list[str]]:
        return filter(any, _split((line[0] for line in lines_of(text[self.start :])), self.separator))


def _has_numbers(line: str, separator: str) -> bool:
    return any(map(is_number, next(_split([line], separator))))


def _split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    try:
        for line in lines:
            cells = csv.reader([line.strip() if separator == " " else line], delimiter=separator, skipinitialspace=True)
            yield [cell.strip() for cell in next(cells)]
    except csv.Error as error:
        raise InputError(f"not a table: {error}") from None


def rows_of(text: str) -> list[list[str]]:
    """The cells of each row, without titles, empty rows, or a separator that ends every line."""
    rows = list(Shape.of(text).rows(text))
    return rows if any(row[-1] for row in rows) else [row[:-1] for row in rows]
