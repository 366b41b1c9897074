"""Square tables that are matrices about the variables, and not a row for each case."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from rcpc_logic.formats.tables.columns import read_columns
from rcpc_logic.formats.tables.options import TableOptions
from rcpc_logic.formats.tables.sources import Source, cells_of, each_column
from rcpc_logic.model.errors import InputError
from rcpc_logic.oracles.arrays import Floats

_SMALLEST_BARE = 3  # a smaller square without row labels may be symmetric by chance


def matrix_in(labels: Sequence[str], source: Source, options: TableOptions) -> tuple[list[str], Floats] | None:
    """The row labels repeat the header, or else the numbers are symmetric or have an empty diagonal."""
    rows = len(source) if isinstance(source, np.ndarray) else len(source[0]) if source else 0
    if rows < 2 or len(labels) - rows not in (0, 1):
        return None
    names, columns = list(labels[-rows:]), each_column(source)
    row_labels = [_bare(label) for label in cells_of(columns[0]).tolist()] if len(labels) > rows else None
    header = list(map(_bare, names))
    named = row_labels is not None and sorted(row_labels) == sorted(header) and len(set(header)) == rows
    if row_labels is not None and not named and labels[0]:
        return None
    try:
        read = read_columns(dict(zip(names, columns[-rows:], strict=True)), TableOptions(decimal=options.decimal), True)
    except InputError:
        return None
    if len(read) < rows or any(column.kind != "continuous" for column in read.values()):
        return None
    values = np.column_stack([column.values for column in read.values()])
    if named and row_labels:
        values = values[[row_labels.index(name) for name in header]]
    values = np.where(np.isnan(values), values.T, values)  # one triangle may be left blank
    by_shape = rows >= _SMALLEST_BARE and (_is_symmetric(values) or not np.nan_to_num(values.diagonal()).any())
    return (names, values) if by_shape or (named and not names[0].isdigit()) else None


def not_a_table(values: Floats) -> InputError:
    covariances = "--sample-size N, the number of rows behind it (in Python, sample_size=N)"
    if _is_symmetric(values) and (values.diagonal() > 0).all():
        return InputError(
            f"this is a matrix of correlations or covariances, not a row for each case; give {covariances}"
        )
    return InputError(
        "this is a square matrix, not a row for each case. If it is a graph, give --graph-format adjacency (row to "
        f"column), pcalg, pcalg-pag or causal-learn. If it holds covariances, give {covariances}"
    )


def _is_symmetric(values: Floats) -> bool:
    return bool(np.allclose(values, values.T, atol=0, equal_nan=True))


def _bare(label: Any) -> str:
    """R rewrites the spaces and signs in a header, but not those in row labels."""
    return "".join(filter(str.isalnum, str(label))).casefold() or str(label)
