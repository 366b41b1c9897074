"""Data in memory as an oracle: a table, or a covariance matrix."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from rcpc_logic.formats.tables import design, determined, screening
from rcpc_logic.formats.tables.columns import MISSING, Text, merged, read_columns, typed
from rcpc_logic.formats.tables.options import TableKeywords, TableOptions
from rcpc_logic.formats.tables.problems import Problem, asking_once, for_each_column, refuse
from rcpc_logic.formats.tables.sources import Source, cells_of, declared_kind, each_column, labelled, may_hold_text
from rcpc_logic.formats.tables.square import matrix_in, not_a_table
from rcpc_logic.model.constants import COPIES_THAT_MATTER, DEFAULT_ALPHA, MIN_ROWS, NO_ACCIDENT
from rcpc_logic.model.errors import InputError, whole_number
from rcpc_logic.model.names import joined, quote
from rcpc_logic.oracles.arrays import Bools
from rcpc_logic.stats.choice import data_table, has_light_tails, named_test
from rcpc_logic.stats.experiments import with_experiments
from rcpc_logic.stats.gaussian import FisherZ, correlation_of
from rcpc_logic.stats.sample import Sample
from rcpc_logic.stats.table import Column, ContinuousColumns, count_rows, skew_and_kurtosis

_UNNAMED = ("", "Unnamed: 0")  # the second is what pandas makes of the first
_INDEX = re.compile(r"__index_level_\d+__")  # what pyarrow makes of a frame's row labels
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
    `continuous` are lists of names, and `missing` lists more spellings of a missing cell, or maps columns to theirs.
    `merge` maps a new categorical column to its indicators. `group` and `intervened` each name a column.
    Each test uses the rows that are complete for its own variables; with `complete_rows`, those with no hole at all.
    A table that is refused gets one error, which lists its problems and the keywords that get past them.
    """
    options = TableOptions.of({"test": test, "alpha": alpha, **keywords})
    options.refuse_sheet()
    return asking_once(partial(table_oracle, *labelled(data, variables), screened=True), options)


def from_covariance(
    matrix: Any, n: int, *, variables: Sequence[str] | None = None, alpha: float = DEFAULT_ALPHA
) -> Sample:
    """Fisher's z from a covariance or correlation matrix, and the number of rows behind it."""
    labels, source = labelled(matrix, variables)
    options = TableOptions.of({"alpha": alpha})
    if labels[:1] == [""] and (square := matrix_in(labels, source, options)):
        labels, source = square
    return covariance_oracle(labels, source, n, options, screened=True)


def covariance_oracle(
    labels: Sequence[str], source: Source, rows: object, options: TableOptions, screened: bool
) -> Sample:
    try:
        values = np.array(source, float)
    except (TypeError, ValueError):
        raise InputError("a covariance matrix holds only numbers") from None
    if values.shape != (len(labels), len(labels)) or values.diagonal().min() < 0:
        raise InputError("expected a square matrix of finite numbers, with no negative variance")
    for a, b in np.argwhere(~np.isfinite(values))[:1]:
        raise InputError(f"the matrix has no finite number for {joined((labels[a], labels[b]), ' and ')}")
    scale = np.sqrt(np.outer(values.diagonal(), values.diagonal()))
    for a, b in np.argwhere(abs(values - values.T) > _ASYMMETRY * scale)[:1]:
        raise InputError(
            f"the matrix is not symmetric: it has two values for {joined((labels[a], labels[b]), ' and ')}"
        )
    rows = whole_number("sample size", rows, 1)
    if options.test not in (None, "fisher-z") or options.categorical:
        raise InputError("a covariance matrix serves only the test fisher-z, and has no categories")
    if options.design or options.merge or options.skip_rows:
        raise InputError("a covariance matrix has no cases, so the options about rows and indicators do not apply")
    chosen = options.chosen(labels)
    values = (values + values.T)[np.ix_(chosen, chosen)] / 2
    names = [labels[at] for at in chosen]
    if screened:
        refuse(determined.sums_in(names, correlation_of(values.copy()), rows))
    oracle = FisherZ(names, values, rows, options.alpha)
    oracle.deviations = np.sqrt(values.diagonal()[[names.index(name) for name in oracle.names.sorted]])
    if len(chosen) < len(labels) or options.sample_size:
        _record(oracle, labels, options)
    return oracle


def table_oracle(labels: Sequence[str], source: Source, options: TableOptions, screened: bool) -> Sample:
    """If `screened`, what is likely a slip is refused. An older certificate is about a table that may have some."""
    matrix = matrix_in(labels, source, options) if screened or options.sample_size else None
    if matrix and options.sample_size:
        return covariance_oracle(*matrix, options.sample_size, options, screened)
    if matrix:
        raise not_a_table(matrix[1])
    if options.sample_size:
        raise InputError("--sample-size is for a square matrix of correlations or covariances, and this is none")
    quickly = screened and _plainly_continuous(labels, source, options)
    return quickly or _column_by_column(labels, each_column(source), options, screened)


def _record(oracle: Sample, labels: Sequence[str], options: TableOptions) -> None:
    oracle.reading["options"] = options.recorded()
    if left_out := {label for label in labels if not _INDEX.fullmatch(label)} - {*oracle.variables, *_UNNAMED}:
        oracle.reading["left_out"] = sorted(left_out)


def _plainly_continuous(labels: Sequence[str], values: Source, options: TableOptions) -> Sample | None:
    """The quick way, for a matrix of measurements in which nothing needs a closer look."""
    if not (isinstance(values, np.ndarray) and values.dtype.kind == "f" and labels and labels[0] not in _UNNAMED):
        return None
    if len(set(labels)) < len(labels) or not all(labels) or any(map(_INDEX.fullmatch, labels)):
        return None
    recorded = options.recorded()
    if recorded.keys() - {"test", "complete_rows"} or options.test not in (None, "fisher-z"):
        return None
    if len(values) < _ROWS_FOR_A_GLANCE:
        return None
    head, first_column = np.sort(values[:MIN_ROWS], axis=0), np.sort(values[:, 0])
    ties = np.count_nonzero(first_column[1:] == first_column[:-1])  # copied rows would make some
    measured = ((head[1:] != head[:-1]).sum(axis=0) > 1) & (head != np.rint(head)).any(axis=0)
    if not measured.all() or ties > COPIES_THAT_MATTER * len(values) / 2:
        return None
    with np.errstate(all="ignore"):
        means = np.full(len(values), 1 / len(values)) @ values
        deviations = values - means
        shape = skew_and_kurtosis(deviations, len(values))
        if not (has_light_tails(shape, len(values)) & (shape[1] > _TWO_HUMPS) & (shape[1] != 0)).all():  # 0 if NaN
            return None
    covariance = deviations.T @ deviations
    wide = values[:, covariance.diagonal() > len(values) * _HIDES_A_CODE**2]
    if wide.size and (np.count_nonzero(wide == np.rint(wide), axis=0) >= NO_ACCIDENT).any():
        return None
    if options.test is None:
        refuse(determined.sums_in(labels, correlation_of(covariance.copy()), len(values)))
        refuse(determined.formulas_among(labels, values.T))
    oracle = FisherZ(labels, covariance, len(values), options.alpha)
    oracle.columns, oracle.reading["options"] = ContinuousColumns(labels, deviations, means), recorded
    return oracle


def _column_by_column(labels: Sequence[str], source: Sequence[Any], options: TableOptions, screened: bool) -> Sample:
    sources = _variables(labels, source, options, screened)
    declared = {name: declared_kind(column) for name, column in sources.items() if name not in options.continuous}
    # With these recorded, the same table is read the same way from a file, where columns have no types.
    categorical = {*options.categorical, *(name for name, kind in declared.items() if kind == "categorical")}
    options = replace(options, categorical=tuple(sorted(categorical)))
    read = merged(read_columns(sources, options, screened), options.merge)
    read = {name: column for name, column in read.items() if name not in options.ignore}  # a merged one may be
    empty = sorted(name for name, column in read.items() if not len(column.present))
    if len(empty) < len(read):
        read = {name: column for name, column in read.items() if name not in empty}
    if screened:
        screening.check_no_total_row(read)
    read, kept = _kept_rows(read, options)
    set_in = design.rows_set(labels, source, kept, options)

    def with_kind(name: str, column: Column) -> Column:
        if screened and name not in options.continuous and name not in categorical:
            # The value that an experimenter sets may well stand apart.
            left_alone = column.at(~set_in[name]) if name in set_in else column
            screening.check_no_missing_code(name, left_alone)
        return typed(name, column, options)

    columns = for_each_column(read, with_kind)
    findings = dict.fromkeys(_dependences(read, columns, labels, options))
    if screened:
        refuse(finding for finding in findings if isinstance(finding, Problem))
    fixed = frozenset(name for name, kind in declared.items() if kind).union(categorical, options.continuous)
    tested = partial(_tested, options=options, fixed=fixed)
    oracle = tested(columns)
    if set_in.keys() & columns.keys():
        intervened = np.array([set_in.get(name, np.zeros(oracle.rows, bool)) for name in oracle.names.sorted])
        oracle = with_experiments(oracle, intervened, tested)
    oracle.notes += (
        *screening.repeated_rows(columns),
        *screening.seldom_together(columns),
        *([f"empty, and so left out: {joined(empty)}"] if empty else []),
        *(finding for finding in findings if isinstance(finding, str)),
        *design.intervention_notes(set_in, oracle.variables, options),
    )
    oracle.groups = design.groups(labels, source, kept, options)
    oracle.reading["rows_dropped"] = int((~kept).sum()) - len(options.skip_rows)
    if holes := sum(oracle.rows - len(column.present) for column in read.values()):
        oracle.reading["missing_cells"] = holes
    _record(oracle, labels, options)
    return oracle


def _tested(columns: Mapping[str, Column], options: TableOptions, fixed: frozenset[str]) -> Sample:
    if options.test:
        return named_test(columns, options.test, options.alpha, fixed)
    return data_table(columns, options.alpha)


def _dependences(
    read: Mapping[str, Column], columns: Mapping[str, Column], labels: Sequence[str], options: TableOptions
) -> Iterator[determined.Finding]:
    if options.test in ("chi2", "g2"):
        categories = {name: c.as_kind("categorical") for name, c in columns.items() if c.could_be_categories}
        yield from determined.codings_among(read, categories, strict=True)
    elif options.test is None:
        exact = [
            *determined.sums_among(columns, [*labels, *options.merge]),
            *determined.codings_among(read, columns, strict=False),
        ]
        yield from exact
        if not any(isinstance(finding, Problem) for finding in exact):
            numeric = {name: c.values for name, c in columns.items() if c.kind != "categorical" and c.levels > 1}
            yield from determined.formulas_among(list(numeric), list(numeric.values()))
            yield from determined.indicators_among(columns)


def _variables(labels: Sequence[str], sources: Sequence[Any], options: TableOptions, screened: bool) -> dict[str, Any]:
    """The chosen columns by name, without row labels and without unnamed columns that are empty."""
    chosen, variables = set(options.chosen(labels)), []
    problems: list[Problem] = []
    if options.skip_rows and sources and options.skip_rows[-1] > len(sources[0]):
        raise InputError(f"found the row {options.skip_rows[-1]:,} to skip, but there are only {len(sources[0]):,}")
    for at, (label, source) in enumerate(zip(labels, sources, strict=True)):
        labels_rows = ((at == 0 and label in _UNNAMED) or _INDEX.fullmatch(label)) and label not in options.columns
        if screened and label not in options.categorical and may_hold_text(source):
            cells = cells_of(np.fromiter(np.asarray(source, object), object), options.skip_rows)
            problems += screening.total_labels(label, cells, at in chosen and not labels_rows)
        if at not in chosen:
            continue
        if labels_rows:
            if screened and label in _UNNAMED:
                problems += _not_row_labels(label, cells_of(source))
        elif label:
            variables.append((label, source))
        elif Text(cells_of(source, options.skip_rows), MISSING + options.missing).labels:
            problems.append(
                Problem(f'column {at + 1}: it has values but no name; name it, or give --ignore ""', ignore=[""])
            )
    for name, count in Counter(label for label, _ in variables).items():
        if count > 1:
            problems.append(Problem(f"{quote(name)} is named twice; rename one, or leave out both", ignore=[name]))
    refuse(problems)
    if not variables:
        raise InputError("no column is left to be a variable")
    return dict(variables)


def _not_row_labels(label: str, cells: NDArray[Any]) -> Iterator[Problem]:
    """Labels count up, or else are whole numbers or words that mostly differ."""
    numeric = cells.dtype.kind in "iuf"
    if len(cells) < MIN_ROWS or (numeric and np.mean(cells[1:] > cells[:-1]) > _COUNTING_UP):
        return
    different = set(map(str, cells.tolist())) - {"nan", "None"}
    if (numeric and (cells % 1 > 0).any()) or 0 < len(different) < len(cells) / 2:
        yield Problem(
            f'the first column has no name, yet its values are no row labels; name it, or give --ignore "{label}"',
            ignore=[label],
        )


def _kept_rows(columns: dict[str, Column], options: TableOptions) -> tuple[dict[str, Column], Bools]:
    """The columns without the rows that no test can use, and which rows are kept."""
    if not any(column.has_holes for column in columns.values()):
        Sample.check_rows(rows := count_rows(columns))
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
        columns = {name: column.at(~lost) for name, column in columns.items()}
    return columns, ~lost
