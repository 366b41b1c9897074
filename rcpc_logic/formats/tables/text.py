"""Data tables in text files. pandas does the reading, once the layout is known."""

from __future__ import annotations

import io
import re
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from rcpc_logic.formats.tables.columns import MISSING
from rcpc_logic.formats.tables.delimited import Layout, blank_above, is_number
from rcpc_logic.formats.tables.frames import table_oracle
from rcpc_logic.formats.tables.numerals import Numerals, could_be_grouped
from rcpc_logic.formats.tables.options import TableOptions
from rcpc_logic.formats.tables.problems import Problem
from rcpc_logic.formats.tables.sources import labelled
from rcpc_logic.model.errors import InputError, shown
from rcpc_logic.stats.sample import Sample

_COMMENT_SIGN = re.compile(r"^# +(?!of )")  # NumPy's, before a header; "# of children" is a name
_FEW_SHORT_ROWS = 20  # more would make too long a command line
_TIES_EXPECTED = 10  # where chance would give so many, numbers that all differ were made to


def parse(text: str, options: TableOptions, screened: bool, typed: bool = False) -> Sample:
    """If `typed`, the text was written from cells that held numbers, so a point in one marks decimals."""
    layout = Layout.of(text)
    if len(layout.head) < 2:
        raise InputError(
            f"found {'one row' if layout.head else 'no row'}, expected a header and then a row for each case"
        )
    first, *below = (row.cells for row in layout.head)
    width = max(len(first), len(below[0]))
    has_header = _is_header([""] * (width - len(first)) + first, below, MISSING + options.missing)
    if screened and (not has_header or any(map(is_number, first))):
        _check_no_header_above(layout, width)
    body = layout._replace(text=blank_above(layout.text, layout.head[has_header].lines_above))
    # Codes that are numbers are found later, so that naming one changes no row's number.
    blanks = (*MISSING, *(code for code in options.missing if not is_number(code)))
    frame = _read(body, width, blanks, options.decimal, typed).dropna(how="all")
    filled = frame.notna().any().tolist()
    if filled[-1] and frame[width - 1].isna().any() and not options.complete_rows:
        _check_no_short_row(body, width, blanks, options)
    in_comment = [] if has_header else _names_in_comment(layout.title, width)
    if not has_header:
        names = in_comment or [f"X{at + 1}" if filled[at] else "" for at in range(width)]
    elif len(first) == width or not filled[-1]:  # or the rows end in a separator
        names = [_COMMENT_SIGN.sub("", first[0]), *first[1:], ""][:width]
    else:
        if screened and "" not in options.ignore and not _are_row_labels(frame[0], body, first[0]):
            raise InputError(
                f"the header has {len(first)} names and the rows have {width} cells, the first of which looks like no "
                'row label; add the missing name, or give --ignore "" if it is one'
            )
        names = ["", *first]
    if has_header and screened and width > 1 and any(kind.kind not in "iufb" for kind in frame.dtypes):
        named = [at for at, name in enumerate(names) if name]
        again = (np.flatnonzero((frame[named] == [names[at] for at in named]).all(axis=1)) + 1).tolist()
        if again := [row for row in again if row not in options.skip_rows]:
            raise Problem(f"row {again[0]} repeats the header; leave it out with --skip-rows", skip_rows=again)
    oracle = table_oracle(*labelled(frame, names), options, screened)
    if not (has_header or in_comment):
        oracle.notes += ("the file has no header, so its columns are called X1, X2 and so on",)
    return oracle


def _check_no_header_above(layout: Layout, width: int) -> None:
    """A header of the wrong length must not pass for a title."""
    names = list(filter(None, layout.title))
    if len(names) > max(2, width / 2) and not names[0].startswith("#"):
        raise InputError(
            f"the header, which starts with {shown(names[0])}, has {len(names)} names and the rows have {width} cells; "
            "correct it, or begin it with // if it is a title"
        )


def _names_in_comment(title: Sequence[str], width: int) -> list[str]:
    """NumPy writes a header as a comment, whose names need not be separated as the cells are."""
    line = " ".join(title)
    names = re.findall(r"[^\s,;]+", line[1:]) if line.startswith("#") else []
    return names if len(names) == len(set(names)) == width else []


def _read(body: Layout, width: int, blanks: Sequence[str], decimal: str | None, typed: bool) -> Any:
    """A column stays text unless its numbers can be read only with decimal points."""
    import pandas

    def read(**more: Any) -> Any:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("error", pandas.errors.ParserWarning)
                return pandas.read_csv(
                    io.BytesIO(body.text.encode()),
                    sep=r"\s+" if body.separator == " " else body.separator,
                    names=range(width),
                    index_col=False,
                    skipinitialspace=True,
                    keep_default_na=False,
                    na_values=blanks,
                    low_memory=False,
                    **more,
                )
        except (pandas.errors.ParserError, pandas.errors.ParserWarning) as error:
            raise InputError(f"the rows differ in length: {str(error).rpartition('error: ')[2].strip()}") from None

    frame = read()
    floats = [at for at, kind in enumerate(frame.dtypes) if kind.kind == "f" and "." in body.text and not typed]
    if doubtful := [at for at in floats if decimal == "," or could_be_grouped(frame[at].to_numpy())]:
        frame = read(dtype=dict.fromkeys(doubtful, object))
    return frame


def _check_no_short_row(body: Layout, width: int, blanks: Sequence[str], options: TableOptions) -> None:
    """pandas fills a short row at its end, but the cell that was left out may be any."""
    empty, skipped = set(blanks), set(options.skip_rows)
    rows = enumerate((row for row in body.rows() if not empty.issuperset(row.cells)), 1)
    short = {number: row for number, row in rows if len(row.cells) < width and number not in skipped}
    for row in list(short.values())[:1]:
        keywords: dict[str, Any] = (
            {"skip_rows": list(short)} if len(short) <= _FEW_SHORT_ROWS else {"complete_rows": True}
        )
        raise Problem(
            f"line {row.lines_above + 1} has {len(row.cells)} of {width} cells, starting with {shown(row.cells[0])}; "
            "correct it, or leave it out with --skip-rows or --complete-rows",
            **keywords,
        )


def _are_row_labels(column: Any, body: Layout, first_name: str) -> bool:
    """R gives its row labels no name. They all differ, and are quoted, or words, or row numbers."""
    if not column.is_unique or first_name.lower() in ("id", "name"):
        return False
    if column.dtype.kind not in "iuf":
        return bool(Numerals(column.astype(str).str.strip().tolist()).is_word.any())
    # The numbers of a sample of rows are in no order, but lie too close together to differ by chance.
    crowded = len(column) ** 2 > 2 * _TIES_EXPECTED * np.ptp(column.to_numpy())
    numbering = column.is_monotonic_increasing or crowded or np.ptp(column.to_numpy()) == len(column) - 1
    return bool((column % 1 == 0).all() and (numbering or body.text.lstrip().startswith('"')))


def _is_header(first: Sequence[str], below: Sequence[Sequence[str]], missing: Sequence[str]) -> bool:
    """A first row is a header when it does not look like the rows below it."""
    columns = [{row[at] for row in below if at < len(row)} for at in range(len(first))]
    cells = [(cell, column) for cell, column in zip(first, columns, strict=True) if cell not in missing]
    if any(cell not in column and Numerals([cell]).is_word[0] for cell, column in cells):
        return True
    if not all(cell.isdecimal() for cell, _ in cells) or len({cell for cell, _ in cells}) < len(cells):
        return False
    # Column numbers, as R and pandas write them, or years.
    numbers = [int(cell) for cell, _ in cells]
    counting = numbers in (list(range(len(cells))), list(range(1, len(cells) + 1)))
    if counting and all(cell in column for cell, column in cells):
        raise InputError(
            f"the first row, {shown(', '.join(first))}, could be a header or data; put names above the columns"
        )
    return counting or all(
        any(is_number(value) and not value.lstrip("-").isdigit() for value in column) for _, column in cells
    )
