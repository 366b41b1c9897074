"""Tables in memory, from pandas, polars, pyarrow, NumPy or plain Python, as names and arrays."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from rcpc_logic.model.errors import InputError, shown
from rcpc_logic.model.names import listed

Source = NDArray[Any] | list[Any]
"""A matrix with a row for each case, or else each column on its own."""


def is_table(data: object) -> bool:
    """Whether this is a data frame or an array. A mapping or a list could be meant as something else."""
    return isinstance(data, np.ndarray) or any(
        hasattr(type(data), key) for key in ("iloc", "get_columns", "column_names")
    )


def labelled(data: Any, variables: Sequence[str] | None) -> tuple[list[str], Source]:
    source: Source
    if hasattr(data, "iloc") and hasattr(data, "columns"):
        labels = list(data.columns)
        plain = set(data.dtypes) in ({np.dtype(float)}, {np.dtype(int)})
        source = data.to_numpy() if plain else [column for _, column in data.items()]
        if variables is None and len(data) == len(labels) and set(data.index) == set(labels):
            labels, source = ["", *labels], [data.index, *each_column(source)]  # they may show it to be a matrix
    elif hasattr(data, "get_columns"):
        labels, source = data.columns, data.get_columns()
    elif hasattr(data, "column_names") and hasattr(data, "columns"):
        labels, source = data.column_names, data.columns
    elif isinstance(data, Mapping):
        labels, source = list(data), _aligned(list(data.values()))
        if len({len(column) if hasattr(column, "__len__") else None for column in source}) > 1:
            raise InputError("the columns differ in length")
        if source and not hasattr(source[0], "__len__"):
            raise InputError(f"found {shown(data)}, expected a column of cells under each name")
    elif isinstance(data, np.ndarray) and data.dtype.names:
        labels, source = list(data.dtype.names), [data[name] for name in data.dtype.names]
    else:
        try:
            source = _unmasked(data)
        except ValueError:
            raise InputError("the rows differ in length") from None
        if source.ndim != 2:
            raise InputError(f"found {shown(data)}, expected a table: a data frame, or a 2-D array")
        labels = [f"X{at}" for at in range(1, source.shape[1] + 1)]
    if variables is not None and len(listed(variables)) != len(labels):
        raise InputError(f"found {len(variables)} names for {len(labels)} columns")
    return list(map(str, labels if variables is None else variables)), source


def _aligned(columns: list[Any]) -> list[Any]:
    """pandas' Series are matched by their index, as pandas matches them."""
    series = [column for column in columns if hasattr(column, "iloc")]
    if all(column.index.equals(series[0].index) for column in series):
        return columns
    if len(series) < len(columns) or not all(column.index.is_unique for column in series):
        raise InputError(
            "the Series have different indexes, and cannot be matched by them since labels repeat or a column has "
            "none; give one data frame"
        )
    import pandas

    return [column for _, column in pandas.concat(series, axis=1, sort=False).items()]


def each_column(source: Source) -> list[Any]:
    if not isinstance(source, np.ndarray):
        return source
    if (
        source.dtype.kind in "iu"
        and source.size
        and 0 <= np.bitwise_or.reduce(source, axis=None) <= np.iinfo(np.uint8).max
    ):
        source = source.astype(np.uint8)  # an eighth of the memory to pass over
    return list(np.ascontiguousarray(source.T))


def cells_of(column: Any, skipped: Sequence[int] = ()) -> NDArray[Any]:
    """One column as an array, in which a missing cell is NaN or None. Rows `skipped`, counted from 1, are missing."""
    kind = _type_name(column)
    if hasattr(column, "to_pylist"):
        plain = kind.startswith(("int", "uint", "float", "double"))
        column = column if plain else np.fromiter(column.to_pylist(), object)
    elif kind in ("int128", "uint128") and hasattr(column, "cast"):
        column = column.cast(float)
    elif hasattr(column, "to_numpy"):
        column = column.to_numpy()
    try:
        cells = _unmasked(column)
    except ValueError:
        cells = np.empty(())
    if cells.ndim != 1 or cells.dtype.kind in "cV":
        raise InputError("expected one real number or one category in each cell")
    if skipped and cells.dtype.kind not in "mM":
        cells = cells.astype(float if cells.dtype.kind in "iubf" else object)
        cells[np.subtract(skipped, 1)] = None
    return cells


def declared_kind(column: Any) -> Literal["ordered", "categorical"] | None:
    """What the column's own type says."""
    if not _type_name(column).startswith(("categor", "enum", "dictionary")):
        return None
    return "ordered" if hasattr(column, "cat") and getattr(column.dtype, "ordered", False) else "categorical"


def may_hold_text(column: Any) -> bool:
    if isinstance(column, np.ndarray):
        return column.dtype.kind in "OU"
    return isinstance(column, list | tuple) or any(word in _type_name(column) for word in ("object", "str", "categor"))


def _type_name(column: Any) -> str:
    if isinstance(column, np.ndarray):
        return ""
    return str(getattr(column, "dtype", None) or getattr(column, "type", "")).lower()


def _unmasked(data: Any) -> NDArray[Any]:
    cells = np.asarray(data)
    if type(data) is not np.ndarray and isinstance(data, np.ma.MaskedArray) and np.any(data.mask):
        numeric = cells.dtype.kind in "iuf"
        cells = cells.astype(float if numeric else object)
        cells[data.mask] = np.nan if numeric else None
    return cells
