"""Data in memory as an oracle: a table, or a covariance matrix."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from rcpc_logic.formats.tables import design, screening
from rcpc_logic.formats.tables.columns import MISSING, Text, merged, read_columns, typed
from rcpc_logic.formats.tables.options import DEFAULT_ALPHA, TableKeywords, TableOptions
from rcpc_logic.formats.tables.sources import Source, cells_of, declared_kind, each_column, labelled
from rcpc_logic.model.errors import InputError, located, shown
from rcpc_logic.model.names import Names, joined, quote
from rcpc_logic.oracles.arrays import Bools
from rcpc_logic.stats.choice import default_test, has_light_tails, named_test
from rcpc_logic.stats.gaussian import FisherZ
from rcpc_logic.stats.sample import MIN_ROWS, Sample
from rcpc_logic.stats.table import Column, ContinuousColumns, skew_and_kurtosis

_UNNAMED = ("", "Unnamed: 0")  # the second is what pandas makes of the first
_COUNTING_UP = 0.8  # a share of the rows; the count starts again where tables were stacked
_ASYMMETRY = 1e-6  # as a correlation; more is not rounding
_TWO_HUMPS = -1.5  # a kurtosis below the uniform distribution's
_HIDES_A_CODE = 100  # a standard deviation at which -999 need not stand out
_ROWS_FOR_A_GLANCE = 200  # with fewer, a single wild cell need not show in the kurtosis


def from_data(
    data: Any,
    test: str | None = None,
    alpha: float = DEFAULT_ALPHA,
    *,
    variables: Sequence[str] | None = None,
    **keywords: Unpack[TableKeywords],
) -> Sample:
    """An oracle that tests a table with a row for each case. The test is chosen from the columns unless given.

    `variables` names the columns of an array: X1, X2 and so on otherwise. `columns`, `ignore`, `categorical` and
    `continuous` are lists of names, and `missing` lists more spellings of a missing cell. `decimal` is "." or ",".
    Each test uses the rows that are complete for its own variables; with `complete_rows`, those with no hole at all.
    """
    options = TableOptions.of({"test": test, "alpha": alpha, **keywords})
    return table_oracle(*labelled(data, variables), options)


def from_covariance(
    matrix: Any, n: int, *, variables: Sequence[str] | None = None, alpha: float = DEFAULT_ALPHA
) -> Sample:
    """Fisher's z from a covariance or correlation matrix, and the number of rows behind it."""
    return covariance_oracle(*labelled(matrix, variables), n, TableOptions.of({"alpha": alpha}))


def covariance_oracle(labels: Sequence[str], source: Source, rows: object, options: TableOptions) -> Sample:
    try:
        values = np.array(source, float)
    except (TypeError, ValueError):
        raise InputError("a covariance matrix holds only numbers") from None
    if values.shape != (len(labels), len(labels)) or not np.isfinite(values).all() or values.diagonal().min() < 0:
        raise InputError("expected a square matrix of finite numbers, with no negative variance")
    scale = np.sqrt(np.outer(values.diagonal(), values.diagonal()))
    for a, b in np.argwhere(abs(values - values.T) > _ASYMMETRY * scale)[:1]:
        raise InputError(
            f"the matrix is not symmetric: it has two values for {joined((labels[a], labels[b]), ' and ')}"
        )
    if not isinstance(rows, int | np.integer):
        raise InputError(f"found the sample size {shown(rows)}, expected a whole number")
    if options.test not in (None, "fisher-z") or options.categorical:
        raise InputError("a covariance matrix serves only the test fisher-z, and has no categories")
    if options.design or options.merge:
        raise InputError("a covariance matrix has no rows, which --group, --intervened and --merge need")
    chosen = options.chosen(labels)
    values = (values + values.T)[np.ix_(chosen, chosen)] / 2
    oracle = FisherZ([labels[at] for at in chosen], values, int(rows), options.alpha)
    if options.screened:
        screening.check_no_sums(oracle.names.sorted, oracle.correlation, oracle.rows)
    if len(chosen) < len(labels):
        oracle.data["options"] = options.recorded()
    return oracle


def table_oracle(labels: Sequence[str], source: Source, options: TableOptions) -> Sample:
    return _plainly_continuous(labels, source, options) or _column_by_column(labels, source, options)


def _plainly_continuous(labels: Sequence[str], values: Source, options: TableOptions) -> Sample | None:
    """The quick way, for a matrix of measurements in which nothing needs a closer look."""
    if not (isinstance(values, np.ndarray) and values.dtype.kind == "f" and labels and labels[0] not in _UNNAMED):
        return None
    recorded = options.recorded()
    if recorded.keys() - {"test", "complete_rows"} or options.test not in (None, "fisher-z"):
        return None
    if len(values) < _ROWS_FOR_A_GLANCE:
        return None
    head, first_column = np.sort(values[:MIN_ROWS], axis=0), np.sort(values[:, 0])
    ties = np.count_nonzero(first_column[1:] == first_column[:-1])  # copied rows would make some
    measured = ((head[1:] != head[:-1]).sum(axis=0) > 1) & (head != np.rint(head)).any(axis=0)
    if not measured.all() or ties > screening.COPIES_THAT_MATTER * len(values) / 2:
        return None
    with np.errstate(all="ignore"):
        means = np.full(len(values), 1 / len(values)) @ values
        deviations = values - means
        shape = skew_and_kurtosis(deviations, len(values))
        if not (has_light_tails(shape, len(values)) & (shape[1] > _TWO_HUMPS) & (shape[1] != 0)).all():  # 0 if NaN
            return None
    covariance = deviations.T @ deviations
    wide = values[:, covariance.diagonal() > len(values) * _HIDES_A_CODE**2]
    if wide.size and (np.count_nonzero(wide == np.rint(wide), axis=0) >= screening.REPEATED).any():
        return None
    oracle = FisherZ(labels, covariance, len(values), options.alpha)
    if options.test is None:
        screening.check_no_sums(oracle.names.sorted, oracle.correlation, oracle.rows)
    oracle.columns, oracle.data["options"] = ContinuousColumns(labels, deviations, means), recorded
    return oracle


def _column_by_column(labels: Sequence[str], source: Source, options: TableOptions) -> Sample:
    source = each_column(source)
    sources = _variables(labels, source, options)
    about = {
        name: Text(cells_of(source[labels.index(name)]), MISSING + options.missing_in(name)) for name in options.design
    }
    declared = {name: declared_kind(column) for name, column in sources.items() if name not in options.continuous}
    # With these recorded, the same table is read the same way from a file, where columns have no types.
    categorical = {*options.categorical, *(name for name, kind in declared.items() if kind == "categorical")}
    categorical.difference_update(*options.merge.values())
    options = replace(options, categorical=tuple(sorted(categorical)))
    read = merged(read_columns(sources, options), options.merge)
    empty = sorted(name for name, column in read.items() if not len(column.present))
    if len(empty) < len(read):
        read = {name: column for name, column in read.items() if name not in empty}
    if options.screened:
        screening.check_no_total_row(read)
    read, kept = _kept_rows(read, options)
    set_in = {}
    if options.intervened is not None:
        with located(f"column {quote(options.intervened)}"):
            mentioned = design.rows_set(options.intervened, about[options.intervened], [*labels, *options.merge])
        set_in = {name: rows[kept] for name, rows in mentioned.items() if rows[kept].any()}
    columns = {}
    for name, column in read.items():
        with located(f"column {quote(name)}"):
            if options.screened and name not in options.continuous and name not in categorical:
                screening.check_no_missing_code(name, column)
            columns[name] = typed(name, column, options)
    notes = [*screening.repeated_rows(columns), *screening.seldom_together(columns)]
    if empty:
        notes.append(f"empty, and so left out: {joined(empty)}")
    if options.test is None:
        notes += dict.fromkeys(screening.sums_among(columns))
        oracle = default_test(columns, options.alpha)
    else:
        fixed = frozenset(name for name, kind in declared.items() if kind).union(categorical, options.continuous)
        oracle = named_test(columns, options.test, options.alpha, fixed)
    if options.test in (None, "chi2", "g2"):
        notes += screening.copies_among(read, oracle.columns or {}, strict=options.test is not None)
    if options.group is not None:
        with located(f"column {quote(options.group)}"):
            oracle.groups = design.group_codes(about[options.group].places[kept])
    if options.intervened is not None:
        notes += design.intervention_notes(set_in, oracle.variables, options.intervened)
    if set_in.keys() & columns.keys():
        oracle.intervened = np.array([set_in.get(name, np.zeros(oracle.rows, bool)) for name in oracle.names.sorted])
    oracle.notes += tuple(notes)
    oracle.data |= {"rows_dropped": int((~kept).sum()), "options": options.recorded()}
    if holes := sum(oracle.rows - len(column.present) for column in read.values()):
        oracle.data["missing_cells"] = holes
    return oracle


def _variables(labels: Sequence[str], sources: Sequence[Any], options: TableOptions) -> dict[str, Any]:
    """The chosen columns by name, without row labels and without unnamed columns that are empty."""
    chosen, variables = set(options.chosen(labels)), []
    for at, (label, source) in enumerate(zip(labels, sources, strict=True)):
        labels_rows = at == 0 and label in _UNNAMED and label not in options.columns
        if options.screened and label not in options.categorical and _may_hold_text(source):
            screening.check_no_total_label(label, np.asarray(source, object), at in chosen and not labels_rows)
        if at not in chosen:
            continue
        if labels_rows:
            if options.screened:
                _check_row_labels(label, cells_of(source))
        elif label:
            variables.append((label, source))
        elif len(read_columns({f"{at + 1}": source}, options)[f"{at + 1}"].present):
            raise InputError(f'column {at + 1}: it has values but no name; name it, or give --ignore ""')
    Names(label for label, _ in variables)
    return dict(variables)


def _may_hold_text(source: Any) -> bool:
    if isinstance(source, np.ndarray):
        return source.dtype.kind in "OU"
    return isinstance(source, list | tuple) or any(
        word in str(getattr(source, "dtype", None) or getattr(source, "type", "")).lower()
        for word in ("object", "str", "categor")
    )


def _check_row_labels(label: str, cells: NDArray[Any]) -> None:
    """Labels count up, or else are whole numbers or words that mostly differ."""
    numeric = cells.dtype.kind in "iuf"
    if len(cells) < MIN_ROWS or (numeric and np.mean(cells[1:] > cells[:-1]) > _COUNTING_UP):
        return
    different = set(map(str, cells.tolist())) - {"nan", "None"}
    if (numeric and (cells % 1 > 0).any()) or 0 < len(different) < len(cells) / 2:
        raise InputError(
            f'the first column has no name, yet its values are no row labels; name it, or give --ignore "{label}"'
        )


def _kept_rows(columns: dict[str, Column], options: TableOptions) -> tuple[dict[str, Column], Bools]:
    """The columns without the rows that no test can use, and which rows are kept."""
    if not any(column.has_holes for column in columns.values()):
        Sample.check_rows(rows := len(next(iter(columns.values())).values))
        return columns, np.ones(rows, bool)
    holes = np.array([column.missing for column in columns.values()])
    lost = np.asarray(holes.any(axis=0) if options.complete_rows else holes.all(axis=0))
    dropped, rows = int(lost.sum()), int((~lost).sum())
    if options.complete_rows and dropped > rows:
        worst = sorted(zip(holes.sum(axis=1).tolist(), columns, strict=True), reverse=True)
        blamed = ", ".join(f"{quote(name)} ({count:,})" for count, name in worst[:5] if count)
        raise InputError(
            f"{dropped:,} of {dropped + rows:,} rows have missing cells, most of all in {blamed}; "
            "leave those columns out with --ignore, or do without --complete-rows"
        )
    Sample.check_rows(rows)
    if dropped:
        columns = {name: Column(column.kind, column.values[~lost]) for name, column in columns.items()}
    return columns, ~lost
