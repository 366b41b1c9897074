"""From cells to columns: which hold numbers and which categories, and which cells are missing."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rcpc_logic.formats.tables.numerals import Numerals
from rcpc_logic.formats.tables.options import TableOptions
from rcpc_logic.formats.tables.sources import cells_of, declared_kind
from rcpc_logic.model.errors import InputError, LimitError, located, shown
from rcpc_logic.model.names import quote
from rcpc_logic.oracles.arrays import Floats
from rcpc_logic.stats.table import MAX_CATEGORIES, Column

MISSING = ("", "*", "?", ".", "NA", "N/A", "n/a", "na", "NaN", "nan", "NAN", "NULL", "null", "#N/A", "<NA>")
MAX_LEVELS = 32  # whole numbers with more are measurements
_RARE_WORDS, _RARE_SHARE = 5, 0.05  # a word among codes is a category of its own once it has both
_DATES_LOOKED_AT = 20
_DATE = re.compile(
    r"(\d{1,4}-\d{1,2}-\d{1,4}|\d{1,4}[/.]\d{1,2}[/.]\d{1,4})([ T].*)?|\d{4}-\d\d|\d{1,2}:\d\d(:\d\d.*)?"
    r"|\d{1,2}[ -][A-Za-z]{3,9}[ -]\d{2,4}"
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
        return Column("categorical", self.spread(np.argsort(np.argsort(self.labels)).astype(float)))


def read_columns(sources: Mapping[str, Any], options: TableOptions) -> dict[str, Column]:
    """A column of numbers is continuous until `typed` has seen the rows that are kept."""
    cells: dict[str, Column | Text] = {}
    for name, source in sources.items():
        with located(f"column {quote(name)}"):
            cells[name] = _read(name, source, options)
    marks = set().union(*map(_decimal_marks, cells.values())) if Text in map(type, cells.values()) else set()
    columns = {}
    for name, column in cells.items():
        with located(f"column {quote(name)}"):
            read = _from_text(name, column, options, marks) if isinstance(column, Text) else column
            columns[name] = _without_codes(read, options.missing_in(name), marks)
    return columns


def _read(name: str, source: Any, options: TableOptions) -> Column | Text:
    cells = cells_of(source)
    declared = None if name in options.continuous else declared_kind(source)
    if declared == "ordered" and name not in options.categorical:
        codes = np.where(source.astype(str).isin(options.missing_in(name)), -1, source.cat.codes)
        return Column("ordered", np.where(codes < 0, np.nan, codes))
    if cells.dtype.kind in "mM" and name not in options.categorical:
        raise InputError(f"it holds dates or times, {_leave_out(name)}")
    if cells.dtype.kind in "iub":
        return Column.of_integers(cells)
    if cells.dtype.kind == "f":
        return _measured(np.array(cells, float))
    if declared:
        return Text(cells, ("", *options.missing_in(name))).categories()
    return Text(cells, MISSING + options.missing_in(name))


def _measured(values: Floats) -> Column:
    if np.isinf(values).any():
        raise InputError(f"row {np.isinf(values).argmax() + 1} is infinite, expected a finite number")
    return Column("continuous", values)


def _decimal_marks(column: Column | Text) -> set[str]:
    """The mark that this column shows beyond doubt."""
    if isinstance(column, Column):
        return set() if column.is_whole else {"."}
    marks = column.numerals.marks
    return set(marks) if len(marks) == 1 and not column.numerals.is_word.any() else set()


def _from_text(name: str, text: Text, options: TableOptions, marks: set[str]) -> Column:
    labels, is_word = text.labels, text.numerals.is_word
    if not is_word.any():
        return _measured(text.spread(text.numerals.values(options.decimal if text.written else ".", marks)))
    if name not in options.categorical:
        if all(_DATE.fullmatch(label) for label in labels[:_DATES_LOOKED_AT]):
            raise InputError(f"it holds dates or times such as {shown(labels[0])}, {_leave_out(name)}")
        _check_no_stray_word(name, text, name in options.continuous)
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
    return Column("continuous", values)


def _check_no_stray_word(name: str, text: Text, continuous: bool) -> None:
    """Codes such as 1, 2 and "3+" are categories. A word among measurements, or a rare one, is a slip."""
    is_word = text.numerals.is_word
    words, rows = np.flatnonzero(text.spread(is_word.astype(float)) == 1), int((text.places >= 0).sum())
    numbers = [label for label, word in zip(text.labels, is_word, strict=True) if not word]
    like_codes = len(numbers) <= MAX_LEVELS and all(re.fullmatch(r"[-+]?\d+([.,]0*)?", label) for label in numbers)
    rare = len(words) < max(_RARE_WORDS, rows * _RARE_SHARE) < rows - len(words)
    if continuous or rare or (not like_codes and len(numbers) > is_word.sum()):
        word = text.labels[text.places[words[0]]]
        ways = ["correct it"]
        if not re.search(r"\d[.,]\d", word):  # that is a number in some other notation
            ways.append(f"give --missing {shown(word)}")
        if like_codes and not continuous:
            ways.append(f"give --categorical {quote(name)}")
        raise InputError(f"row {words[0] + 1} has {shown(word)} among numbers; {', or '.join(ways)}")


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
                f"or give --categorical {quote(name)} if they differ"
            )


def merged(columns: Mapping[str, Column], merges: Mapping[str, list[str]]) -> dict[str, Column]:
    """Each combination of the parts' values is a category. The new column stands where its first part did."""
    whole_of = {part: name for name, parts in merges.items() for part in parts}
    result = {whole_of.get(name, name): column for name, column in columns.items()}
    for name, parts in merges.items():
        cells = np.column_stack([columns[part].values for part in parts])
        present, codes = ~np.isnan(cells).any(axis=1), np.full(len(cells), np.nan)
        codes[present] = np.unique(-cells[present], axis=0, return_inverse=True)[1].ravel()  # one-hot, in order of name
        result[name] = Column("categorical", codes)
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
            f"it numbers the rows, like an identifier or a date, {_leave_out(name)}, or --continuous {quote(name)}"
        )
    return column.as_kind("ordered") if column.levels <= min(MAX_LEVELS, rows // 2) else column


def _leave_out(name: str) -> str:
    return f"which is not a variable to test; give --ignore {quote(name)}"
