"""Data in memory as an oracle: pandas, polars or NumPy, or a covariance matrix."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rcpc_logic.formats.tables.columns import MAX_LEVELS, Column, check_not_identifier, read_column
from rcpc_logic.model.errors import InputError, located, not_among, shown
from rcpc_logic.model.names import Names, joined, quote
from rcpc_logic.stats import table
from rcpc_logic.stats.gaussian import FisherZ, covariance_of
from rcpc_logic.stats.sample import MIN_ROWS, Sample

TESTS = ("fisher-z", "g2", "chi2", "mixed")
_LEVELS_AMONG_CONTINUOUS = 5


def from_data(
    data: Any, test: str | None = None, alpha: float = 0.01, *, variables: Sequence[str] | None = None
) -> Sample:
    """An oracle that tests a table with a row for each case. The test is chosen from the columns unless given.

    Rows with missing cells are left out. `variables` names the columns of an array: X1, X2 and so on otherwise.
    """
    if test is not None and test not in TESTS:
        raise not_among("test", test, TESTS)
    labels, source = _labelled(data, variables)
    if (
        isinstance(source, np.ndarray)
        and source.dtype.kind == "f"
        and test in (None, "fisher-z")
        and _all_measured(labels, source)
    ):
        oracle = FisherZ(labels, covariance_of(source), len(source), alpha)
        oracle.columns = table.ContinuousColumns(labels, source)
        return oracle
    raw = list(source.T) if isinstance(source, np.ndarray) else source
    columns = []
    for at, (label, values) in enumerate(zip(labels, raw, strict=True)):
        if not _is_row_labels(at, label):
            with located(f"column {quote(label) if label else at + 1}"):
                column = read_column(values)
                if label:
                    columns.append((label, column))
                elif not column.missing.all():
                    raise InputError("it has values but no name")
    Names(label for label, _ in columns)
    return _oracle(dict(columns), test, alpha)


def from_covariance(matrix: Any, n: int, *, variables: Sequence[str] | None = None, alpha: float = 0.01) -> Sample:
    """Fisher's z from a covariance or correlation matrix, and the number of rows behind it."""
    labels, source = _labelled(matrix, variables)
    try:
        values = np.array(source, float)
    except (TypeError, ValueError):
        raise InputError("a covariance matrix holds only numbers") from None
    if values.shape != (len(labels), len(labels)) or not np.isfinite(values).all() or values.diagonal().min() < 0:
        raise InputError("expected a square matrix of finite numbers, with no negative variance")
    scale = np.sqrt(np.outer(values.diagonal(), values.diagonal()))
    for a, b in np.argwhere(abs(values - values.T) > 1e-6 * scale)[:1]:
        raise InputError(
            f"the matrix is not symmetric: it has two values for {joined((labels[a], labels[b]), ' and ')}"
        )
    if not isinstance(n, int | np.integer):
        raise InputError(f"found the sample size {shown(n)}, expected a whole number")
    return FisherZ(labels, (values + values.T) / 2, int(n), alpha)


def _labelled(data: Any, variables: Sequence[str] | None) -> tuple[list[str], NDArray[Any] | list[Any]]:
    """The columns' names, and a matrix of floats or else each column on its own."""
    source: NDArray[Any] | list[Any]
    if hasattr(data, "iloc") and hasattr(data, "columns"):
        labels = list(data.columns)
        source = data.to_numpy() if set(data.dtypes) == {np.dtype(float)} else [column for _, column in data.items()]
    elif hasattr(data, "get_columns"):
        labels, source = data.columns, data.get_columns()
    elif isinstance(data, Mapping):
        labels, source = list(data), list(data.values())
        if len({len(column) for column in source}) > 1:
            raise InputError("the columns differ in length")
    elif isinstance(data, np.ndarray) and data.dtype.names:
        labels, source = list(data.dtype.names), [data[name] for name in data.dtype.names]
    else:
        try:
            source = np.asarray(data)
        except ValueError:
            raise InputError("the rows differ in length") from None
        if source.ndim != 2:
            raise InputError(f"found {shown(data)}, expected a table: a pandas or polars frame, or a 2-D array")
        labels = [f"X{at}" for at in range(1, source.shape[1] + 1)]
    if variables is not None and len(variables) != len(labels):
        raise InputError(f"found {len(variables)} names for {len(labels)} columns")
    return list(map(str, labels if variables is None else variables)), source


def _is_row_labels(position: int, label: str) -> bool:
    return position == 0 and label in ("", "Unnamed: 0")


def _all_measured(labels: Sequence[str], values: NDArray[Any]) -> bool:
    """Whether every column is plainly continuous and whole, so that none needs a closer look."""
    if not labels or _is_row_labels(0, labels[0]) or len(values) < MIN_ROWS:
        return False
    head = np.sort(values[:MIN_ROWS], axis=0)
    varied = (head[1:] != head[:-1]).sum(axis=0) > 1
    return bool((varied & (head != np.round(head)).any(axis=0)).all() and np.isfinite(values).all())


def _oracle(columns: dict[str, Column], test: str | None, alpha: float) -> Sample:
    missing = np.logical_or.reduce([column.missing for column in columns.values()])
    dropped, rows = int(missing.sum()), int((~missing).sum())
    if dropped > rows:
        worst = sorted(((int(column.missing.sum()), name) for name, column in columns.items()), reverse=True)
        blamed = ", ".join(f"{quote(name)} ({count:,})" for count, name in worst[:5] if count)
        raise InputError(
            f"{dropped:,} of {len(missing):,} rows have missing cells, most of all in {blamed}; "
            "drop or fill those columns"
        )
    Sample.check_rows(rows)
    columns = {name: column.only(~missing) for name, column in columns.items()} if dropped else columns
    for name, column in columns.items():
        with located(f"column {quote(name)}"):
            check_not_identifier(name, column)
    oracle = _tested(columns, test, alpha, rows, dropped)
    oracle.columns = {name: _typed(column, oracle.data["test"]) for name, column in columns.items()}
    return oracle


def _typed(column: Column, test: str) -> table.Column:
    if column.is_text or column.levels <= 2 or test in ("chi2", "g2"):
        return table.Column("categorical", column.codes.astype(float))
    return table.Column("ordered" if column.is_categorical(MAX_LEVELS) else "continuous", column.numbers)


def _tested(columns: dict[str, Column], test: str | None, alpha: float, rows: int, dropped: int) -> Sample:
    if test is None and all(column.is_categorical(min(MAX_LEVELS, rows // 2)) for column in columns.values()):
        test = "chi2"
    categorical = [name for name, c in columns.items() if c.levels != 1 and c.is_categorical(_LEVELS_AMONG_CONTINUOUS)]
    test = test or ("mixed" if categorical else "fisher-z")
    if test in ("chi2", "g2"):
        from rcpc_logic.stats.contingency import Contingency

        for name in (name for name, column in columns.items() if not column.is_categorical(rows // 2, whole=False)):
            raise InputError(f"column {quote(name)} is continuous, and {test} needs categories; use --test mixed")
        return _with_copies_named(Contingency({n: c.codes for n, c in columns.items()}, test, alpha, dropped), columns)
    if test == "mixed":
        from rcpc_logic.stats.mixed import Mixed

        return Mixed(
            {name: c.codes if name in categorical else c.numbers for name, c in columns.items()}, alpha, dropped
        )
    for name in (name for name, column in columns.items() if column.is_text and column.levels > 2):
        raise InputError(f"column {quote(name)} holds categories, and fisher-z needs numbers; use --test mixed")
    return FisherZ(
        list(columns), covariance_of(np.array([c.numbers for c in columns.values()]).T), rows, alpha, dropped
    )


def _with_copies_named(oracle: Sample, columns: dict[str, Column]) -> Sample:
    """One measure in two units is an error. Categories that agree on every row do occur in real networks."""
    seen: dict[bytes, str] = {}
    for name, column in sorted(columns.items()):
        if column.levels > 1 and (other := seen.setdefault(column.codes.tobytes(), name)) != name:
            if not (column.is_text or columns[other].is_text or np.array_equal(column.values, columns[other].values)):
                raise oracle.determined(oracle.names.numbers((other, name)))
            oracle.notes += (f"{joined((other, name), ' and ')} agree on every row, so each hides the other's edges",)
    return oracle
