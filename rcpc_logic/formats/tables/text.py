"""Data tables in text files. pandas does the reading, once the layout is known."""

from __future__ import annotations

import io
import re
import warnings
from collections.abc import Sequence

from rcpc_logic.formats.tables.columns import MISSING
from rcpc_logic.formats.tables.delimited import Shape, is_number
from rcpc_logic.formats.tables.frames import from_data
from rcpc_logic.model.errors import InputError, shown
from rcpc_logic.stats.sample import Sample


def parse(text: str, test: str | None, alpha: float) -> Sample:
    import pandas

    shape = Shape.of(text)
    first, *below = shape.head
    if not below:
        raise InputError("found one row, expected a header and then a row for each case")
    width = max(len(first), len(below[0]))
    names = [""] * (width - len(first)) + first  # R's write.table gives the row labels no name
    has_header = _is_header(names, below)
    start = text.index("\n", shape.start) + 1 if has_header else shape.start
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error", pandas.errors.ParserWarning)
            warnings.simplefilter("ignore", pandas.errors.DtypeWarning)
            frame = pandas.read_csv(
                # Blank lines stand in for the title and header, so that pandas counts lines as the user does.
                io.BytesIO(b"\n" * text.count("\n", 0, start) + text[start:].encode()),
                sep=r"\s+" if shape.separator == " " else shape.separator,
                decimal=_decimal_mark(shape),
                names=range(width),
                index_col=False,
                skipinitialspace=True,
                keep_default_na=False,
                na_values=MISSING,
            )
    except (pandas.errors.ParserError, pandas.errors.ParserWarning) as error:
        raise InputError(f"the rows differ in length: {str(error).rpartition('error: ')[2].strip()}") from None
    if len(first) < width and frame[width - 1].isna().all():  # the rows end in a separator, and have no labels
        names = [*first, ""]
    frame.columns = (
        names if has_header else [f"X{at}" if frame[at - 1].notna().any() else "" for at in range(1, width + 1)]
    )
    oracle = from_data(frame.dropna(how="all"), test=test, alpha=alpha)
    if not has_header:
        oracle.notes += ("the file has no header, so its columns are called X1, X2 and so on",)
    return oracle


def _is_header(first: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """A first row is a header when it does not look like the rows below it."""
    columns = [{row[at] for row in below if at < len(row)} for at in range(len(first))]
    cells = [(cell, column) for cell, column in zip(first, columns, strict=True) if cell not in MISSING]
    if any(not is_number(cell) and cell not in column for cell, column in cells):
        return True
    if not all(cell.isdigit() for cell, _ in cells) or len({cell for cell, _ in cells}) < len(cells):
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


def _decimal_mark(shape: Shape) -> str:
    with_comma = [cell for row in shape.head[1:] for cell in row if "," in cell and is_number(cell)]
    if (
        with_comma
        and shape.separator != ";"
        and all(re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", cell) for cell in with_comma)
    ):
        raise InputError(
            f"the comma in {shown(with_comma[0])} could mark decimals or thousands; save numbers without it"
        )
    return "," if with_comma else "."
