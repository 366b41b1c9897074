"""Tetrad's covariance files: the sample size, the names, then the lower triangle or the whole square."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np

from rcpc_logic.formats.tables.delimited import is_number
from rcpc_logic.formats.tables.frames import covariance_oracle
from rcpc_logic.formats.tables.options import TableOptions
from rcpc_logic.model.errors import InputError, shown
from rcpc_logic.stats.sample import Sample

_TITLES_ALLOWED = 3


def _rows(text: str) -> Iterator[list[str]]:
    for line in re.finditer(r"^.*\S.*$", text, re.MULTILINE):
        if not line[0].lstrip().startswith(("//", "#")):
            # A comma is a decimal mark only where something else parts the cells.
            decimal = re.search(r"\d,\d", line[0]) and re.search(r"\d[\s;]+[-\d]", line[0]) and "." not in line[0]
            cells = re.findall(r'"([^"]*)"|([^\s,;"]+)', line[0].replace(",", ".") if decimal else line[0])
            if cells:
                yield [quoted or bare for quoted, bare in cells]


def _sample_size(rows: Iterator[list[str]]) -> int | None:
    for row in islice(rows, _TITLES_ALLOWED + 1):
        if len(row) == 1 and re.fullmatch(r"\d{1,15}", row[0]):
            return int(row[0])
    return None


def is_covariance(text: str) -> bool:
    if text.lstrip()[:11].lower() == "/covariance":
        return True
    rows = _rows(text)
    if _sample_size(rows) is None or len(names := next(rows, [])) < 2:
        return False
    # A table under a title such as "2024" starts alike, but has neither a short first row nor so few rows.
    return len(next(rows, [])) == 1 or len(list(islice(rows, len(names)))) < len(names)


def parse(text: str, options: TableOptions, screened: bool) -> Sample:
    if options.sample_size:
        raise InputError("this file gives its own sample size; do without --sample-size")
    rows = _rows(text)
    if (sample_size := _sample_size(rows)) is None:
        raise InputError("expected the sample size alone on a line, above the names")
    names, body = next(rows, []), list(rows)
    if len(body) != len(names) or not names:
        raise InputError(f"found {len(names)} names and {len(body)} rows of numbers, expected as many of each")
    square = len(body[0]) == len(names)
    matrix = np.zeros((len(names), len(names)))
    for at, row in enumerate(body):
        if len(row) != (expected := len(names) if square else at + 1):
            raise InputError(f"the row of {shown(names[at])} has {len(row)} numbers, expected {expected}")
        for cell in row:
            if not is_number(cell):
                raise InputError(f"the row of {shown(names[at])} has {shown(cell)}, expected a number")
        matrix[at, :expected] = list(map(float, row))
    return covariance_oracle(
        names, matrix if square else matrix + np.tril(matrix, -1).T, sample_size, options, screened
    )
