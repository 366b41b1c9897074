"""From cells to columns: which hold numbers and which categories, and which cells are missing."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from string import ascii_lowercase
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rcpc_logic.formats.tables.numerals import Numerals
from rcpc_logic.formats.tables.options import TableOptions
from rcpc_logic.formats.tables.problems import Problem, for_each_column, option
from rcpc_logic.formats.tables.sources import cells_of, declared_kind
from rcpc_logic.model.constants import MAX_LEVELS
from rcpc_logic.model.errors import InputError, LimitError, shown
from rcpc_logic.oracles.arrays import Floats
from rcpc_logic.stats.table import MAX_CATEGORIES, Column

MISSING = (
    *("", "*", "?", ".", "NA", "N/A", "n/a", "na", "NaN", "nan", "NAN", "NULL", "null", "<NA>"),
    *("#N/A", "#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!"),  # spreadsheets' errors
    *(f".{letter}" for letter in ascii_lowercase),  # Stata
    r"\N",  # MySQL and PostgreSQL
)
_FEW_WORDS = 5  # so many may all be reasons for a missing cell, such as "refused" and "not asked"
_DATES_LOOKED_AT = 20
_DATE = re.compile(
    r"(\d{1,4}-\d{1,2}-\d{1,4}|\d{1,4}[/.]\d{1,2}[/.]\d{1,4})([ T].*)?|\d{4}-\d\d|\d{1,2}:\d\d(:\d\d.*)?"
    r"|\d{1,2}[ -][A-Za-z]{3,9}[ -]\d{2,4}"
)
_NO_ANSWER = re.compile(
    r"^(none|null|nil|unk|dk|nd|x+|\W+)$|^(n\W?a|not|don.?t)\b|^no |missing|unknown|refus|declin|skip|blank|err",
    re.IGNORECASE,
)
_IDENTIFIER = re.compile(r"(.*[_ .-])?(?i:id|timestamp|date)|(?i:index)|.*[a-z](Id|ID)")


class Text:
    """A column of text, as its different labels and each cell's place among them; -1 for a missing cell."""

    def __init__(self, cells: NDArray[Any], blanks: tuple[str, ...]) -> None:
        import pandas

        try:
            places, found = pandas.factorize(cells)
        except TypeError:
            raise InputError("expected one number or one category in each cell") from None
        stripped = np.array([unicodedata.normalize("NFC", str(label).strip()) for label in found] + [None], object)
        stripped[pandas.Series(stripped).isin(blanks).to_numpy()] = None
        merged, labels = pandas.factorize(stripped)
        self.places, self.labels = merged[places], labels.tolist()
        self.written = any(isinstance(label, str) for label in found)
        self.numerals = Numerals(self.labels)

    def spread(self, per_label: Floats) -> Floats:
        return np.append(per_label, np.nan)[self.places]

    def categories(self) -> Column:
        codes = np.argsort(np.argsort(self.labels)).astype(float)
        return Column("categorical", self.spread(codes), tuple(sorted(self.labels)))


def read_columns(sources: Mapping[str, Any], options: TableOptions, screened: bool) -> dict[str, Column]:
    """A column of numbers is continuous until `typed` has seen the rows that are kept."""
    cells = for_each_column(sources, lambda name, source: _read(name, source, options))
    marks = set().union(*map(_decimal_marks, cells.values())) if Text in map(type, cells.values()) else set()

    def as_column(name: str, column: Column | Text) -> Column:
        read = _from_text(name, column, options, marks, screened) if isinstance(column, Text) else column
        return _without_codes(read, options.missing_in(name), marks)

    return for_each_column(cells, as_column)


def _read(name: str, source: Any, options: TableOptions) -> Column | Text:
    cells, codes = cells_of(source, options.skip_rows), options.missing_in(name)
    declared = None if name in options.continuous else declared_kind(source)
    if declared == "ordered" and name not in options.categorical:
        places = cells_of(np.where(source.astype(str).isin(codes), -1, source.cat.codes), options.skip_rows)
        return Column("ordered", np.where(places < 0, np.nan, places), tuple(map(str, source.cat.categories)))
    if cells.dtype.kind in "mM" and name not in options.categorical:
        raise InputError(f"it holds dates or times, {_leave_out(name)}")
    if cells.dtype.kind in "iub":
        return Column.of_integers(cells).as_kind("continuous", ("False", "True") if cells.dtype.kind == "b" else ())
    if cells.dtype.kind == "f":
        return _measured(name, np.array(cells, float), codes)
    if declared:
        return Text(cells, ("", *codes)).categories()
    return Text(cells, MISSING + codes)


def _measured(name: str, values: Floats, codes: tuple[str, ...]) -> Column:
    for code in ("inf", "-inf") if np.isinf(values).any() else ():
        cells = values == float(code)
        if cells.any() and code not in codes:
            raise Problem(
                f"row {cells.argmax() + 1} is infinite; correct it, or give {option('--missing', f'{name}={code}')}",
                missing=[f"{name}={code}"],
            )
        values[cells] = np.nan
    return Column("continuous", values)


def _decimal_marks(column: Column | Text) -> set[str]:
    """The mark that this column shows beyond doubt."""
    if isinstance(column, Column):
        return set() if column.is_whole else {"."}
    marks = column.numerals.marks
    return set(marks) if len(marks) == 1 and not column.numerals.is_word.any() else set()


def _from_text(name: str, text: Text, options: TableOptions, marks: set[str], screened: bool) -> Column:
    labels, is_word = text.labels, text.numerals.is_word
    if not is_word.any():
        values = text.numerals.values(options.decimal if text.written else ".", marks)
        return _measured(name, text.spread(values), options.missing_in(name))
    if name not in options.categorical:
        if all(_DATE.fullmatch(label) for label in labels[:_DATES_LOOKED_AT]):
            raise InputError(f"it holds dates or times such as {shown(labels[0])}, {_leave_out(name)}")
        if name in options.continuous or (screened and not is_word.all()):
            _check_words_among_numbers(name, text, name in options.continuous)
        _check_one_spelling(name, labels)
    return text.categories()


def _without_codes(column: Column, codes: tuple[str, ...], marks: set[str]) -> Column:
    """A code matches as a number too: -999 stands for -999.0."""
    if column.kind != "continuous" or not codes:
        return column
    values = column.values
    for code in codes:
        with suppress(InputError):
            number = Numerals([code]).values(None, marks)[0]
            values = np.where((values == number) | (values == np.float32(number)), np.nan, values)
    return Column("continuous", values, column.labels)


def _check_words_among_numbers(name: str, text: Text, continuous: bool) -> None:
    """Only the user knows if they are missing cells or categories. The remedy that distorts least is offered."""
    is_word = text.numerals.is_word
    words = [label for label, word in zip(text.labels, is_word, strict=True) if word]
    numbers = [label for label, word in zip(text.labels, is_word, strict=True) if not word]
    in_rows = np.flatnonzero(text.spread(is_word.astype(float)) == 1)
    found = f"row {in_rows[0] + 1} has {shown(words[0])} among numbers"
    whole = all(re.fullmatch(r"[-+]?\d+([.,]0*)?", label) for label in numbers)
    few = whole and not continuous and len(text.labels) <= MAX_LEVELS
    # A word with a digit, such as 136A, 3+ or <5, says something about the value. To call it missing would lose that.
    could_be_blanks = len(words) <= min(_FEW_WORDS, len(numbers) + 1) and not re.search(r"\d", "".join(words))
    slips = not whole and len(in_rows) <= _FEW_WORDS < len(numbers)
    if slips or (could_be_blanks and len(numbers) > 1 and (not few or all(map(_NO_ANSWER.search, words)))):
        codes = [f"{name}={word}" for word in words]
        other = f", or {option('--categorical', name)} if all are categories" if few else ""
        raise Problem(
            f"{found}; correct it if it stands for a number, or give {option('--missing', codes[0])}{other}",
            missing=codes,
        )
    if continuous or not text.categories().could_be_categories or (not few and len(numbers) > len(words)):
        labels = ", or --group if it names subjects" if whole and not continuous else ""
        raise InputError(f"{found}; correct it, or give {option('--ignore', name)}{labels}")
    raise Problem(
        f"it has both {shown(numbers[0])} and {shown(words[0])}; give {option('--categorical', name)} if all are "
        "categories, or --missing for those that are not",
        categorical=[name],
    )


def _check_one_spelling(name: str, labels: list[str]) -> None:
    """Short codes such as the genotypes AA and Aa may differ by case alone; words do not."""
    spellings: dict[str, str] = {}
    for label in labels:
        other = spellings.setdefault(
            " ".join(unicodedata.normalize("NFKC", label).casefold().rstrip(".").split()), label
        )
        if other != label and (len(label) != 2 or label.lower() == "no"):
            raise InputError(
                f"it has both {shown(other)} and {shown(label)}; spell each category one way, "
                f"or give {option('--categorical', name)} if they differ"
            )


def merged(columns: Mapping[str, Column], merges: Mapping[str, list[str]]) -> dict[str, Column]:
    """Each combination of the parts' values is a category. The new column stands where its first part did."""
    whole_of = {part: name for name, parts in merges.items() for part in parts}
    result = {whole_of.get(name, name): column for name, column in columns.items()}
    for name, parts in merges.items():
        cells = np.column_stack([columns[part].values for part in parts])
        present, codes = ~np.isnan(cells).any(axis=1), np.full(len(cells), np.nan)
        # Negated, so that one-hot columns keep the order of their names.
        combinations, places = np.unique(-cells[present], axis=0, return_inverse=True)
        codes[present] = places.ravel()
        labels = (
            "+".join(
                part if value == 1 else f"{part}={value:g}" for part, value in zip(parts, row, strict=True) if value
            )
            for row in -combinations
        )
        result[name] = Column("categorical", codes, tuple(label or "none" for label in labels))
    return result


def typed(name: str, column: Column, options: TableOptions) -> Column:
    """The column with its kind, unless it only identifies the rows."""
    rows = len(column.present)
    if name in options.continuous:
        return column
    if name in options.categorical or column.kind == "categorical":
        if name not in options.categorical and not column.could_be_categories:
            raise InputError(
                f"it has {column.levels:,} different labels in {rows:,} rows, like an identifier, {_leave_out(name)}"
            )
        if column.levels > MAX_CATEGORIES:
            raise LimitError(f"it has {column.levels:,} categories; the limit is {MAX_CATEGORIES}")
        return column.as_categories()
    if column.levels <= 2:
        return column.as_categories()
    if column.kind == "ordered" or not column.is_whole:
        return column
    values = column.present
    counts_rows = column.levels == rows and ((values[1:] > values[:-1]).all() or np.ptp(values) == rows - 1)
    if counts_rows or (_IDENTIFIER.fullmatch(name) and column.levels > min(MAX_LEVELS, rows - 1)):
        raise InputError(
            f"it numbers the rows, like an identifier or a date, {_leave_out(name)}, or "
            f"{option('--continuous', name) if counts_rows else option('--group', name)}"
        )
    return column.as_kind("ordered") if column.levels <= min(MAX_LEVELS, rows // 2) else column


def _leave_out(name: str) -> str:
    return f"which is not a variable to test; give {option('--ignore', name)}"
