"""One column of a table: whether it holds numbers or categories, and whether it is a variable at all."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rcpc_logic.model.errors import InputError, shown
from rcpc_logic.oracles.arrays import Bools, Floats

MISSING = ("", "*", "?", ".", "NA", "N/A", "n/a", "na", "NaN", "nan", "NAN", "NULL", "null", "#N/A", "<NA>")
MAX_LEVELS = 32
MAX_CATEGORIES = 100

_DATE = re.compile(
    r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}([ T].*)?|\d{4}-\d\d|\d{1,2}:\d\d(:\d\d.*)?|\d{1,2}[ -][A-Za-z]{3,9}[ -]\d{2,4}"
)
_IDENTIFIER = re.compile(r"(.*[_ .-])?(?i:id|timestamp|date)|(?i:index)|.*[a-z](Id|ID)")
_DROP_IT = "which is not a variable to test; remove the column"


@dataclass(frozen=True)
class Column:
    """`values` are the numbers themselves, or with `is_text`, a code for each category."""

    values: NDArray[Any]
    missing: Bools
    is_text: bool = False

    def only(self, rows: Bools) -> Column:
        return Column(self.values[rows], self.missing[rows], self.is_text)

    @property
    def numbers(self) -> Floats:
        return self.values.astype(float)

    @cached_property
    def is_whole(self) -> bool:
        return self.values.dtype.kind != "f" or bool((self.values == np.round(self.values)).all())

    @cached_property
    def _ranks(self) -> NDArray[np.unsignedinteger[Any]]:
        lowest = self.values.min()
        if self.is_whole and float(self.values.max()) - float(lowest) < 256:  # no need to sort
            shifted = (self.values - lowest).astype(np.uint8)
            present = np.bincount(shifted) > 0
            return shifted if present.all() else (np.cumsum(present) - 1).astype(np.uint8)[shifted]
        return np.unique(self.values, return_inverse=True)[1].astype(np.uint32)

    @cached_property
    def levels(self) -> int:
        return int(self._ranks.max()) + 1

    @property
    def codes(self) -> NDArray[np.uint8]:
        return self._ranks.astype(np.uint8, copy=False)

    def is_categorical(self, most_levels: int, whole: bool = True) -> bool:
        """Text is; numbers are if they take two values, or a few that are whole."""
        few = self.levels <= min(most_levels, MAX_CATEGORIES) and (self.is_whole or not whole)
        return self.is_text or self.levels <= 2 or few


def read_column(source: Any) -> Column:
    declared = str(getattr(source, "dtype", "")).lower().startswith(("categor", "enum"))
    values = np.asarray(source.to_numpy() if hasattr(source, "to_numpy") else source)
    if values.dtype.kind in "mM":
        raise InputError(f"it holds dates or times, {_DROP_IT}")
    if values.dtype.kind == "c" or values.ndim != 1:
        raise InputError("expected one real number or one category in each cell")
    if values.dtype.kind == "b":
        return Column(values.view(np.uint8), np.zeros(len(values), bool), is_text=True)
    if values.dtype.kind in "iuf" and not declared:
        if np.isinf(values).any():
            raise InputError(f"row {np.isinf(values).argmax() + 1} is infinite, expected a finite number")
        return Column(np.ascontiguousarray(values, None if values.itemsize == 8 else float), np.isnan(values))
    return _read_text(values, declared)


def _read_text(values: NDArray[Any], declared: bool) -> Column:
    import pandas

    try:
        codes, found = pandas.factorize(values)
    except TypeError:
        raise InputError("expected one number or one category in each cell") from None
    labels = np.array([str(label).strip() for label in found] + [""], object)  # the last is for the code -1
    blank = np.isin(labels, ("",) if declared else MISSING)
    missing = blank[codes]
    if not declared:
        if not blank.all() and all(_DATE.fullmatch(label) for label in labels[~blank][:20]):
            raise InputError(f"it holds dates or times such as {shown(labels[~blank][0])}, {_DROP_IT}")
        plain = pandas.Series(labels).str.translate(str.maketrans(",\N{MINUS SIGN}", ".-"))
        numbers = pandas.to_numeric(plain, errors="coerce").to_numpy(float)
        is_word = ~np.isfinite(numbers) & ~blank
        if not is_word.any():
            return Column(np.where(blank, np.nan, numbers)[codes], missing)
        _check_no_stray_word(labels, codes, is_word, numbers[~is_word & ~blank], int((~missing).sum()))
        _check_one_spelling(labels[~blank])
    return Column(np.unique(labels, return_inverse=True)[1][codes], missing, is_text=True)


def _check_no_stray_word(labels: NDArray[Any], codes: NDArray[Any], is_word: Bools, numbers: Floats, rows: int) -> None:
    """Codes such as 1, 2 and "3+" are categories. A word among measurements, or a rare one, is a slip."""
    words = np.flatnonzero(is_word[codes])
    like_codes = len(numbers) <= MAX_LEVELS and (numbers == np.round(numbers)).all()
    if len(words) < max(5, rows / 20) < rows - len(words) or (not like_codes and len(numbers) > is_word.sum()):
        raise InputError(
            f"row {words[0] + 1} has {shown(labels[codes[words[0]]])} among numbers; "
            "correct it, or leave the cell empty if it is missing"
        )


def _check_one_spelling(labels: NDArray[Any]) -> None:
    """Short codes such as the genotypes AA and Aa may differ by case alone; words do not."""
    spellings: dict[str, str] = {}
    for label in labels:
        other = spellings.setdefault(label.casefold(), label)
        if other != label and (len(label) != 2 or label.lower() == "no"):
            raise InputError(f"it has both {shown(other)} and {shown(label)}; spell each category one way")


def check_not_identifier(name: str, column: Column) -> None:
    rows = len(column.values)
    if column.is_text and column.levels > min(MAX_CATEGORIES, max(2, rows // 2)):
        raise InputError(f"it has {column.levels:,} different labels in {rows:,} rows, like an identifier, {_DROP_IT}")
    if not column.is_text and column.is_whole and column.levels > 2:
        values = column.values
        counts_rows = column.levels == rows and ((values[1:] > values[:-1]).all() or np.ptp(values) == rows - 1)
        if counts_rows or (_IDENTIFIER.fullmatch(name) and column.levels > min(MAX_LEVELS, rows - 1)):
            raise InputError(f"it numbers the rows, like an identifier or a date, {_DROP_IT}")
