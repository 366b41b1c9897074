"""Square tables that are matrices about the variables, and not a row for each case."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from rcpc_logic.formats.tables.columns import read_columns
from rcpc_logic.formats.tables.options import TableOptions
from rcpc_logic.formats.tables.problems import Refusal
from rcpc_logic.formats.tables.sources import Source, cells_of, each_column
from rcpc_logic.model.errors import InputError
from rcpc_logic.model.names import quote
from rcpc_logic.oracles.arrays import Floats

_EXTRA_LINES = 3  # such as row labels, or rows of means, deviations and counts
_SMALLEST_BARE = 3  # a smaller square without row labels may be symmetric by chance


def matrix_in(labels: Sequence[str], source: Source, options: TableOptions) -> tuple[list[str], Floats] | None:
    """The row labels repeat the header, or else the numbers are symmetric or have an empty diagonal."""
    rows = len(source) if isinstance(source, np.ndarray) else len(source[0]) if source else 0
    if rows < 2 or abs(len(labels) - rows) > _EXTRA_LINES:
        return None
    in_order = each_column(source)
    columns = dict(zip(labels, in_order, strict=True))
    for end, column in ((labels[0], in_order[0]), (labels[-1], columns[labels[-1]])):
        row_of = {_bare(label): at for at, label in enumerate(cells_of(column).tolist())}
        names = [name for name in columns if name and name != end]
        found = [name for name in names if _bare(name) in row_of]
        if len(found) >= max(2, len(names) - 1) and len(row_of) == rows and not found[0].isdigit():
            for name in sorted(set(names) - set(found)):
                raise InputError(f"this is a matrix whose rows are named as its columns, but none is {quote(name)}")
            places = [row_of[_bare(name)] for name in names]
            return names, _numbers({name: cells_of(columns[name])[places] for name in names}, options)
    columns.pop("", None)
    if rows < _SMALLEST_BARE or len(columns) != rows:
        return None
    try:
        values = _numbers(columns, options)
    except InputError:
        return None
    return (list(columns), values) if _is_symmetric(values) or not np.nan_to_num(values.diagonal()).any() else None


def _numbers(columns: Mapping[str, Any], options: TableOptions) -> Floats:
    try:
        read = read_columns(columns, TableOptions(continuous=tuple(columns), decimal=options.decimal), screened=True)
    except Refusal as refusal:  # whose advice is for tables
        raise InputError(f"this is a matrix, and in its {str(refusal.problems[0]).partition('; ')[0]}") from None
    values = np.column_stack([column.values for column in read.values()])
    return np.where(np.isnan(values), values.T, values)  # one triangle may be left blank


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
