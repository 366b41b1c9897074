"""What would pass for data and ruin the tests: totals, codes for missing cells, sums of columns, copied rows."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rcpc_logic.model.errors import InputError, shown
from rcpc_logic.model.names import joined, quote
from rcpc_logic.oracles.arrays import Floats
from rcpc_logic.stats.gaussian import correlation_of, covariance_of
from rcpc_logic.stats.relations import linear_relations
from rcpc_logic.stats.sample import MIN_ROWS, determined
from rcpc_logic.stats.table import Column, features_of

_TOTAL = re.compile(r"(grand |sub-?)?totals?( général)?:?|sum|summe|gesamt(ergebnis)?", re.IGNORECASE)
_SUMMARY = re.compile(r"mean|average|median|all|overall", re.IGNORECASE)
_ROWS_AT_THE_EDGE = (0, -1, -2, -3)  # where totals stand
_ROUNDED_TOTAL = 0.005  # a total of the unrounded cells may differ by this share
_CODES = np.array(
    [
        sign * float(code)
        for sign in (-1, 1)
        for digits in range(1, 10)
        for nines in ["9" * digits]
        for code in (
            nines,
            f"{nines}.9",
            f"{nines}.99",
            f"{nines}8",
            f"{nines}7",
            "8" * (digits + 1),
            "7" * (digits + 1),
        )
    ]
)
REPEATED = 3  # cells of one value that are no accident
_FAR = 5  # times the range of all other values
_RARE = 0.2  # a share of the cells; a commoner value, such as a dose of 0, is data unless it is written like a code
_MANY_VALUES = 20  # among so many that are not negative, a negative one is out of place
COPIES_THAT_MATTER = 0.02  # a share of the rows; it inflates a test statistic by about twice as much
_BY_CHANCE = 1e-3


def check_no_total_label(name: str, cells: NDArray[Any], is_variable: bool) -> None:
    """In a variable, "Average" is a category, and so is "Total" if it occurs more than once."""
    labels = cells.tolist()
    for label, count in Counter(cell for cell in labels if isinstance(cell, str)).items():
        total = _TOTAL.fullmatch(label.strip()) and (count == 1 or not is_variable)
        if total or (count == 1 and not is_variable and label is labels[-1] and _SUMMARY.fullmatch(label.strip())):
            row = next(at for at, cell in enumerate(labels, 1) if cell is label)
            raise InputError(
                f"row {row} is labelled {shown(label)}, so it sums up others and is no case; remove the row, "
                f"or give --categorical {quote(name)} if it is one"
            )


def check_no_total_row(columns: Mapping[str, Column]) -> None:
    numeric = [column for column in columns.values() if column.kind != "categorical" and len(column.present)]
    if len(numeric) < 2 or len(numeric[0].values) < MIN_ROWS:
        return
    totals = np.array([column.present.sum() for column in numeric])
    telling = np.array(
        [column.levels > REPEATED or column.counts[column.distinct != 0].sum() > REPEATED for column in numeric]
    )
    for row in _ROWS_AT_THE_EDGE:
        cells = np.array([column.values[row] for column in numeric])
        sums = telling & (abs(2 * cells - totals) < _ROUNDED_TOTAL * abs(cells))
        if sums.sum() >= max(2, (telling & ~np.isnan(cells)).sum() / 2):
            raise InputError(
                f"row {row % len(numeric[0].values) + 1} is the total of the others, and no case; remove the row"
            )


def check_no_missing_code(name: str, column: Column) -> None:
    """A value such as -999 that stands apart from all the rest, or is far commoner than any measurement."""
    if column.kind == "categorical" or column.levels < 3:
        return
    values, counts = column.distinct, column.counts
    if column.is_whole and values[-1] - values[0] < column.levels <= _MANY_VALUES:  # a scale with no gap
        return
    found = values.take(places := values.searchsorted(_CODES), mode="clip") == _CODES
    coded = set(places[found].tolist())
    suspects = sorted({0, len(values) - 1, *coded})
    is_code = [at in coded for at in suspects]
    for at, code in zip(suspects, is_code, strict=True):
        value, count = values.item(at), counts.item(at)
        if count < REPEATED and not (code and abs(value) >= 99):
            continue
        others = [place for place, like in zip(suspects, is_code, strict=True) if like and abs(values[place]) > 9]
        rest = np.delete(values, [at, *others] if code else at)
        if len(rest) < 2 or (not code and (len(rest) < REPEATED or count > _RARE * len(column.present))):
            continue
        gap, spread = max(rest[0] - value, value - rest[-1]), rest[-1] - rest[0]
        apart = gap > spread * (_FAR if not code else 0.5 if count >= REPEATED else 2)
        lone_negative = (code or value == -1) and value < 0 <= rest[0] and len(rest) > _MANY_VALUES
        spike = code and abs(value) >= 999 and count > _FAR * np.delete(counts, at).max()
        if apart or lone_negative or spike:
            text = f"{value:.12g}"
            raise InputError(
                f"{text} is in {count:,} of its cells and the others lie from {rest[0]:.6g} to {rest[-1]:.6g}, so it "
                f"looks like a code for a missing cell; give --missing {text}, or --continuous {quote(name)} if it "
                "was measured"
            )


def check_no_sums(names: Sequence[str], correlation: Floats, rows: int) -> None:
    for involved, _ in linear_relations(correlation, rows):
        raise determined(names[at] for at in involved)


def sums_among(columns: Mapping[str, Column]) -> Iterator[str]:
    """Refuse a column that is a sum of others. Categories that agree on every row do occur in networks: note those."""
    names = sorted(name for name, c in columns.items() if c.levels == 2 or (c.levels > 2 and c.kind != "categorical"))
    if len(names) < 2:
        return
    numbers = [columns[name].as_kind("continuous") for name in names]
    # Filling holes with the mean keeps a relation whose cells are missing together.
    tables = [numbers]
    if any(column.has_holes for column in numbers):
        complete = ~np.any([column.missing for column in numbers], axis=0)
        if complete.sum() > len(names):
            tables.append([Column("continuous", column.values[complete]) for column in numbers])
    for table in tables:
        correlation = correlation_of(covariance_of(features_of(table)))
        for involved, weights in linear_relations(correlation, len(table[0].values)):
            group = [names[at] for at in involved]
            kinds = {columns[name].kind for name in group}
            # Columns that seldom leave their commonest value are related by chance.
            if max(table[at].odd_cells for at in involved) < MIN_ROWS:
                continue
            if len(group) == 2 and "continuous" not in kinds and weights[0] * weights[1] < 0:
                continue  # see `copies_among`
            if kinds != {"categorical"} or _is_one_hot(group, weights):
                raise determined(group)
            yield f"one of {joined(group)} follows from the others on every row, so they hide one another's edges"


def _is_one_hot(names: Sequence[str], weights: Floats) -> bool:
    """Two opposite columns may be cause and effect, unless they are named as indicators are: sex_f and sex_m."""
    stems = {re.sub(r"[^_.= ]*$", "", name) for name in names}
    return bool((weights > 0).all()) and (len(names) > 2 or (len(stems) == 1 and stems != {""}))


def copies_among(read: Mapping[str, Column], columns: Mapping[str, Column], strict: bool) -> Iterator[str]:
    """Discrete columns that agree on every row. One measure in two units is an error, if `strict` or beyond chance."""
    seen: dict[tuple[int, ...], list[str]] = {}
    for name, column in sorted(columns.items()):
        if column.kind != "continuous" and column.levels > 1:
            seen.setdefault(tuple(column.counts.tolist()), []).append(name)
    for alike in seen.values():
        first_with: dict[bytes, str] = {}
        for name in alike if len(alike) > 1 else ():
            if (other := first_with.setdefault(columns[name].codes.astype(np.uint8).tobytes(), name)) != name:
                pair = read[other], read[name]
                numbers = all(column.kind == "continuous" for column in pair)
                rescaled = numbers and not np.array_equal(pair[0].distinct, pair[1].distinct)
                if rescaled and (strict or columns[name].odd_cells >= MIN_ROWS):
                    raise determined((other, name))
                yield f"{joined((other, name), ' and ')} agree on every row, so each hides the other's edges"


def seldom_together(columns: Mapping[str, Column]) -> Iterator[str]:
    rows = len(next(iter(columns.values())).values)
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
    rows = len(next(iter(columns.values())).values)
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
    spikes = np.flatnonzero(tally[1:-1] > 2 * usual + 2 * _FAR) + 1
    copies = int((times - 1)[(chance < _BY_CHANCE) | np.isin(times, spikes)].sum())
    if copies >= max(REPEATED, rows * COPIES_THAT_MATTER):
        yield (
            f"{copies:,} of the {rows:,} rows repeat others, which chance cannot explain. Tests count each as a new "
            "case, and so find too many edges; remove the copies"
        )
