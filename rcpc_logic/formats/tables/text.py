"""Data tables in text files. pandas does the reading, once the layout is known."""

from __future__ import annotations

import io
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from rcpc_logic.formats.tables.columns import MISSING
from rcpc_logic.formats.tables.delimited import Layout, blank_above, is_number
from rcpc_logic.formats.tables.frames import table_oracle
from rcpc_logic.formats.tables.numerals import Numerals, could_be_grouped
from rcpc_logic.formats.tables.options import TableOptions
from rcpc_logic.formats.tables.sources import labelled
from rcpc_logic.model.errors import InputError, shown
from rcpc_logic.stats.sample import Sample


def parse(text: str, options: TableOptions) -> Sample:
    layout = Layout.of(text)
    if len(layout.head) < 2:
        raise InputError(
            f"found {'one row' if layout.head else 'no row'}, expected a header and then a row for each case"
        )
    first, *below = (row.cells for row in layout.head)
    width = max(len(first), len(below[0]))
    has_header = _is_header([""] * (width - len(first)) + first, below, MISSING + options.missing)
    body = layout._replace(text=blank_above(layout.text, layout.head[has_header].lines_above))
    frame = _read(body, width, options)
    filled = frame.notna().any().tolist()
    if filled[-1] and frame[width - 1].isna().any() and not options.complete_rows:
        _check_no_short_row(body, width)
    if not has_header:
        names = [f"X{at + 1}" if filled[at] else "" for at in range(width)]
    elif len(first) == width or not filled[-1]:  # or the rows end in a separator
        names = [*first, ""][:width]
    else:
        if options.screened and not _are_row_labels(frame[0], body, first[0]):
            raise InputError(
                f"the header has {len(first)} names and the rows have {width} cells, the first of which is no row "
                "label; add the missing name"
            )
        names = ["", *first]
    if has_header and options.screened and width > 1 and frame[width - 1].dtype.kind not in "iufb":
        for row in np.flatnonzero((frame == names).all(axis=1))[:1]:
            raise InputError(f"row {row + 1} repeats the header; remove it")
    oracle = table_oracle(*labelled(frame.dropna(how="all"), names), options)
    if not has_header:
        oracle.notes += ("the file has no header, so its columns are called X1, X2 and so on",)
    return oracle


def _read(body: Layout, width: int, options: TableOptions) -> Any:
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
                    na_values=MISSING + options.missing,
                    low_memory=False,
                    **more,
                )
        except (pandas.errors.ParserError, pandas.errors.ParserWarning) as error:
            raise InputError(f"the rows differ in length: {str(error).rpartition('error: ')[2].strip()}") from None

    frame = read()
    floats = [at for at, kind in enumerate(frame.dtypes) if kind.kind == "f" and "." in body.text]
    if doubtful := [at for at in floats if options.decimal == "," or could_be_grouped(frame[at].to_numpy())]:
        frame = read(dtype=dict.fromkeys(doubtful, object))
    return frame


def _check_no_short_row(body: Layout, width: int) -> None:
    """pandas fills a short row at its end, but the cell that was left out may be any."""
    for row in body.rows():
        if len(row.cells) < width:
            raise InputError(
                f"line {row.lines_above + 1} has {len(row.cells)} of {width} cells, starting with "
                f"{shown(row.cells[0])}; correct it, or give --complete-rows to leave it out"
            )


def _are_row_labels(column: Any, body: Layout, first_name: str) -> bool:
    """R gives its row labels no name. They all differ, and are quoted, or words, or row numbers."""
    if not column.is_unique or first_name.lower() in ("id", "name"):
        return False
    if column.dtype.kind not in "iuf":
        return bool(Numerals(column.astype(str).str.strip().tolist()).is_word.any())
    numbering = column.is_monotonic_increasing or np.ptp(column.to_numpy()) == len(column) - 1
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
