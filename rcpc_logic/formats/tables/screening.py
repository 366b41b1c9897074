"""What would pass for data and ruin the tests: totals, codes for missing cells, copied rows."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rcpc_logic.formats.tables.problems import Problem, option
from rcpc_logic.model.constants import (
    COPIES_THAT_MATTER,
    MIN_ROWS,
    NO_ACCIDENT,
    RARE_CODE_SHARE,
    STANDING_OUT,
    VALUES_BESIDE_A_NEGATIVE,
)
from rcpc_logic.model.errors import shown
from rcpc_logic.model.names import joined
from rcpc_logic.stats.table import Column, count_rows

_TOTAL = re.compile(r"(grand |sub-?)?totals?( général)?:?|sum|summe|gesamt(ergebnis)?", re.IGNORECASE)
_SUMMARY = re.compile(r"mean|average|median|all|overall", re.IGNORECASE)
_ROWS_AT_THE_EDGE = (0, -1, -2, -3)  # where totals stand
_ROUNDED_TOTAL = 0.005  # a total of the unrounded cells may differ by this share
_NINES = ["9" * digits for digits in range(1, 10)]
_POSITIVE_CODES = [
    *(nines + ending for nines in _NINES for ending in ("", ".9", ".99", "8", "7")),
    *(digit * length for digit in "78" for length in range(2, 11)),
]
_CODES = np.array([sign * float(code) for code in _POSITIVE_CODES for sign in (-1, 1)])
_NEVER_MEASURED = -999
_BY_CHANCE = 1e-3


def total_labels(name: str, cells: NDArray[Any], is_variable: bool) -> Iterator[Problem]:
    """In a variable, "Average" is a category, and so is "Total" if it occurs more than once."""
    labels = cells.tolist()
    for label, count in Counter(cell for cell in labels if isinstance(cell, str)).items():
        total = _TOTAL.fullmatch(label.strip()) and (count == 1 or not is_variable)
        if total or (count == 1 and not is_variable and label is labels[-1] and _SUMMARY.fullmatch(label.strip())):
            rows = [at for at, cell in enumerate(labels, 1) if isinstance(cell, str) and cell == label]
            yield Problem(
                f"row {rows[0]} is labelled {shown(label)}, so it sums up others and is no case; leave it out with "
                f"--skip-rows, or give {option('--categorical', name)} if it is one",
                skip_rows=rows,
            )


def check_no_total_row(columns: Mapping[str, Column]) -> None:
    numeric = [column for column in columns.values() if column.kind != "categorical" and len(column.present)]
    if len(numeric) < 2 or len(numeric[0].values) < MIN_ROWS:
        return
    totals = np.array([column.present.sum() for column in numeric])
    telling = np.array(
        [column.levels > NO_ACCIDENT or column.counts[column.distinct != 0].sum() > NO_ACCIDENT for column in numeric]
    )
    for row in _ROWS_AT_THE_EDGE:
        cells = np.array([column.values[row] for column in numeric])
        sums = telling & (abs(2 * cells - totals) < _ROUNDED_TOTAL * abs(cells))
        if sums.sum() >= max(2, (telling & ~np.isnan(cells)).sum() / 2):
            number = row % len(numeric[0].values) + 1
            raise Problem(
                f"row {number} is the total of the others, and no case; give --skip-rows {number}", skip_rows=[number]
            )


def check_no_missing_code(name: str, column: Column) -> None:
    """A value such as -999 that stands apart from all the rest, or is far commoner than any measurement."""
    if column.kind == "categorical" or column.levels < 3:
        return
    values, counts = column.distinct, column.counts
    if column.is_whole and values[-1] - values[0] < column.levels <= VALUES_BESIDE_A_NEGATIVE:  # a scale with no gap
        return
    found = values.take(places := values.searchsorted(_CODES), mode="clip") == _CODES
    coded = set(places[found].tolist())
    suspects = sorted({0, len(values) - 1, *coded})
    is_code = [at in coded for at in suspects]
    for at, code in zip(suspects, is_code, strict=True):
        value, count = values.item(at), counts.item(at)
        if count < NO_ACCIDENT and not (code and abs(value) >= 99):
            continue
        others = [place for place, like in zip(suspects, is_code, strict=True) if like and abs(values[place]) > 9]
        rest = np.delete(values, [at, *others] if code else at)
        if len(rest) < 2 or (not code and (len(rest) < NO_ACCIDENT or count > RARE_CODE_SHARE * len(column.present))):
            continue
        gap, spread = max(rest[0] - value, value - rest[-1]), rest[-1] - rest[0]
        apart = gap > spread * (STANDING_OUT if not code else 0.5 if count >= NO_ACCIDENT else 2)
        lone_negative = (code or value == -1) and value < 0 <= rest[0] and len(rest) > VALUES_BESIDE_A_NEGATIVE
        spike = code and abs(value) >= 999 and count > STANDING_OUT * np.delete(counts, at).max()
        if apart or lone_negative or spike:
            # Another column may well have a true 9 or 99, but hardly a true -999.
            text = f"{value:.12g}"
            spelling = text if code and value <= _NEVER_MEASURED else f"{name}={text}"
            raise Problem(
                f"{text} is in {count:,} of its cells and the others lie from {rest[0]:.6g} to {rest[-1]:.6g}, so it "
                f"looks like a code for a missing cell; give {option('--missing', spelling)}, or "
                f"{option('--continuous', name)} if it was measured",
                missing=[spelling],
            )


def seldom_together(columns: Mapping[str, Column]) -> Iterator[str]:
    rows = count_rows(columns)
    holes = sorted(rows - len(column.present) for column in columns.values())
    if rows - sum(holes[-2:]) >= MIN_ROWS:
        return
    names = sorted(columns)
    present = np.array([~columns[name].missing for name in names], np.float32)
    if len(pairs := np.argwhere(np.triu(present @ present.T < MIN_ROWS, 1))):
        more = f" (nor can {len(pairs) - 1:,} more pairs)" if len(pairs) > 1 else ""
        yield (
            f"{joined((names[at] for at in pairs[0]), ' and ')} have values together in under {MIN_ROWS} rows, "
            f"so they can hardly be found joined{more}"
        )


def repeated_rows(columns: Mapping[str, Column]) -> Iterator[str]:
    """Rows repeat by chance among few categories, but not among measurements, nor all equally often."""
    rows = count_rows(columns)
    if any(
        2 * len(c.present) > rows and c.levels > len(c.present) * (1 - COPIES_THAT_MATTER / 2) for c in columns.values()
    ):
        return  # copies would show as ties in every column
    fingerprint = np.zeros(rows, np.uint64)
    for column in columns.values():
        fingerprint *= np.uint64(0x9E3779B97F4A7C15)  # odd, with well-mixed bits
        np.add(fingerprint, column.codes, out=fingerprint, dtype=np.uint64, casting="unsafe")
    order = np.argsort(fingerprint)
    starts = np.append(0, np.flatnonzero(np.diff(fingerprint[order])) + 1)
    first, times = order[starts], np.diff(starts, append=rows)
    chance = np.full(len(first), float(rows) ** 2)
    for column in (column for column in columns.values() if column.kind == "continuous"):
        chance *= (np.append(column.counts, column.missing.sum())[column.codes[first]] - times + 1) / rows
    # However the columns depend on one another, about as many rows occur k times as k - 1 and k + 1 times.
    tally = np.append(np.bincount(times), 0)
    usual = np.sqrt((tally[:-2] + 1) * (tally[2:] + 1))
    spikes = np.flatnonzero(tally[1:-1] > 2 * usual + 2 * STANDING_OUT) + 1
    copies = int((times - 1)[(chance < _BY_CHANCE) | np.isin(times, spikes)].sum())
    if copies >= max(NO_ACCIDENT, rows * COPIES_THAT_MATTER):
        yield (
            f"{copies:,} of the {rows:,} rows repeat others, which chance cannot explain. Tests count each as a new "
            "case, and so find too many edges; remove the copies"
        )
