"""Numbers written as text. Whether a point or a comma marks decimals is decided from the whole column."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

import numpy as np

from rcpc_logic.model.errors import InputError, shown
from rcpc_logic.oracles.arrays import Floats

_OTHER_MARK = {".": ",", ",": "."}
_SPACERS = " '\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}\N{RIGHT SINGLE QUOTATION MARK}"
_UNITS = "%$\N{EURO SIGN}\N{POUND SIGN}"
_ACCOUNTANTS_MINUS = re.compile(r"^(?:\( *([\d.,].*?) *\)|(.*[.,]\d+)-)$")  # (3.67), and 3.67-
_FEW_WHOLE_CELLS = 2  # among numbers with three decimals, so many may be whole by chance


def _grammar(mark: str) -> re.Pattern[str]:
    group = f"[{_OTHER_MARK[mark]}{_SPACERS}]"
    whole = rf"\d+|[1-9]\d{{0,2}}(?:{group}\d{{3}})+|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}"  # the last is India's
    return re.compile(rf"[-+]?(?:(?:{whole})(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?", re.ASCII)


_GRAMMARS = {mark: _grammar(mark) for mark in _OTHER_MARK}


class Numerals:
    """The different cells of one column, none of them missing."""

    def __init__(self, cells: Sequence[str]) -> None:
        self.cells = cells
        self._plain = [cell.replace("\N{MINUS SIGN}", "-") for cell in cells]
        for unit in _UNITS:
            if any(unit in cell for cell in cells) and all(unit in cell for cell in cells if re.search("[1-9]", cell)):
                # Accounts write 0 as a dash beside the sign.
                self._plain = [re.sub(rf"^[{unit}] *-+$|^-+ *[{unit}]$", "0", cell) for cell in self._plain]
                self._plain = [cell.replace(unit, "").strip() for cell in self._plain]
        if any(cell.endswith((")", "-")) for cell in cells) and not any(re.match(r"-[\d.,]", c) for c in self._plain):
            self._plain = [_ACCOUNTANTS_MINUS.sub(r"-\1\2", cell) for cell in self._plain]
        self._fits = {
            mark: np.fromiter(map(bool, map(grammar.fullmatch, self._plain)), bool, len(cells))
            for mark, grammar in _GRAMMARS.items()
        }
        self.is_word = ~(self._fits["."] | self._fits[","])

    @property
    def marks(self) -> list[str]:
        """The decimal marks with which every number here can be read."""
        return [mark for mark, fits in self._fits.items() if (fits | self.is_word).all()]

    def values(self, stated: str | None, elsewhere: Iterable[str]) -> Floats:
        """NaN for a word. `elsewhere` has the decimal marks that other columns show."""
        mark = self._mark(stated, set(elsewhere))
        as_python = str.maketrans(mark, ".", _OTHER_MARK[mark] + _SPACERS)
        values = np.full(len(self.cells), np.nan)
        numbers = "\n".join(cell for cell, word in zip(self._plain, self.is_word.tolist(), strict=True) if not word)
        values[~self.is_word] = list(map(float, numbers.translate(as_python).split()))
        return values

    def _mark(self, stated: str | None, elsewhere: set[str]) -> str:
        marks = self.marks
        if stated is not None and stated not in marks:
            raise InputError(f"{self._against(stated)} is no number with the decimal mark {stated!r}")
        if not marks:
            raise InputError(f"it has both {self._against('.')} and {self._against(',')}; write all numbers one way")
        if stated is not None or len(marks) == 1:
            return stated or marks[0]
        # What is left is whole numbers, and cells such as 1.755 or 1,755.
        numbers = [cell for cell, word in zip(self._plain, self.is_word, strict=True) if not word]
        marked = [cell for cell in numbers if "." in cell or "," in cell]
        if not marked:
            return "."
        mark = "." if "." in marked[0] else ","
        if any(mark not in cell for cell in marked):
            raise InputError(f"it has numbers such as {shown(marked[0])} with both marks; give --decimal . or ,")
        if elsewhere == {_OTHER_MARK[mark]}:
            return _OTHER_MARK[mark]
        bare = [cell for cell in numbers if mark not in cell and cell.strip("+-0")]
        # With no bare number beside them, the two readings differ only in their unit.
        if not bare or (elsewhere == {mark} and len(bare) <= min(_FEW_WHOLE_CELLS, len(marked) / 4)):
            return mark
        raise InputError(
            f"it has {shown(bare[0])} and {shown(marked[0])}, in which {mark!r} could mark thousands or decimals; "
            f"give --decimal {_OTHER_MARK[mark]} for thousands, or --decimal {mark} for decimals"
        )

    def _against(self, mark: str) -> str:
        return shown(self.cells[int(np.argmax(~self._fits[mark] & ~self.is_word))])


def could_be_grouped(values: Floats) -> bool:
    """Whether numbers that were read with decimal points could be whole numbers with points between thousands."""
    fractions = abs(values[values != np.floor(values)])
    fractions = fractions[~np.isnan(fractions)]
    three_decimals = abs(fractions * 1000 - np.rint(fractions * 1000)) < 1e-6
    return bool((three_decimals & (fractions > 1) & (fractions < 1000)).all())
