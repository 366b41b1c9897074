"""Columns that determine one another: a total, a ratio, two codings of one thing, one-hot columns.

No test can tell the roles of such columns apart, and each hides the edges of the others.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from rcpc_logic.formats.tables.problems import Problem, option
from rcpc_logic.model.constants import MAX_FOR_FORMULAS, MIN_ROWS, NEARLY_DETERMINED, VALUES_OF_A_FORMULA
from rcpc_logic.model.names import joined, quote
from rcpc_logic.oracles.arrays import Floats
from rcpc_logic.stats.gaussian import correlation_of, covariance_of
from rcpc_logic.stats.relations import linear_relations
from rcpc_logic.stats.sample import dependence_in_words
from rcpc_logic.stats.table import Column, features_of

Finding = Problem | str
"""A refusal, or a note."""

_DERIVED = re.compile(r"(?<![a-z])(total|tot|sum|change|gain|diff|ratio|bmi)(?![a-z])", re.IGNORECASE)
_ROWS_FOR_FORMULAS = 100  # beyond the number of columns, to pick those worth checking on every row
_MOST_DECIMALS = 6  # a column with more is as exact as single precision makes it
_SINGLE_PRECISION = 1e-6
_SLACK = 1.5  # on the most that rounding can do, since the weights are estimated


def one_drop_each(findings: Iterable[tuple[Sequence[str], Problem]]) -> Iterator[Problem]:
    """A relation may vanish with a column that is dropped for another."""
    gone: set[str] = set()
    for names, problem in findings:
        if gone.isdisjoint(names):
            gone.update(problem.keywords.get("ignore", names))
            yield problem


def redundant_among(names: Sequence[str], weights: Floats | None = None) -> Problem:
    """Says to drop the column that looks derived: by its name, as the total of the rest, or by coming last."""
    named = [name for name in names if _DERIVED.search(name)]
    longer = [name for name in names if len(names) == 2 and any(other in name != other for other in names)]
    signs = np.sign(weights).tolist() if weights is not None and len(names) > 2 else []
    total = [name for name, sign in zip(names, signs, strict=False) if signs.count(sign) == 1]
    if len(names) == 3 and total == [names[0]] and not set(total) & set(named):
        total = []  # as likely, the last is the difference of the others
    drop = (longer or [name for name in total if name in named] or named or total or names)[-1]
    return Problem(f"{dependence_in_words(names)}; drop one, as with {option('--ignore', drop)}", ignore=[drop])


def sums_in(names: Sequence[str], correlation: Floats, rows: int) -> Iterator[Problem]:
    groups = (([names[at] for at in involved], weights) for involved, weights in linear_relations(correlation, rows))
    return one_drop_each((group, redundant_among(group, weights)) for group, weights in groups)


def sums_among(columns: Mapping[str, Column], taken: Sequence[str]) -> Iterator[Finding]:
    """Categories that follow from others do occur in networks, and are only noted. `taken` are the names in use."""
    names = [name for name, c in columns.items() if c.levels == 2 or (c.levels > 2 and c.kind != "categorical")]
    if len(names) < 2:
        return
    numbers = [columns[name].as_kind("continuous") for name in names]
    # Filling holes with the mean keeps a relation whose cells are missing together.
    tables, found = [numbers], []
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
                continue  # see `codings_among`
            if kinds != {"categorical"}:
                found.append((group, _indicators_of_a_column(group, columns) or redundant_among(group, weights)))
            elif _is_one_hot(group, weights):
                # Such as a number of doors, 2 or 4, beside indicators of the kinds of car that have 2.
                coded = [name for name in group if columns[name].labels[0].isdigit() and columns[name].labels[0] != "0"]
                problem = redundant_among(group) if 0 < len(coded) < len(group) else _one_hot(group, taken)
                found.append((group, problem))
                taken = [*taken, *problem.keywords.get("merge", ())]
            else:
                yield (
                    f"one of {joined(sorted(group))} follows from the others on every row, so they hide one "
                    "another's edges"
                )
    yield from one_drop_each(found)


def _indicators_of_a_column(names: Sequence[str], columns: Mapping[str, Column]) -> Problem | None:
    """A coded column beside its own indicators says all that they do."""
    whole = max(names, key=lambda name: columns[name].levels)
    parts, codes = [name for name in names if name != whole], columns[whole].codes.astype(np.intp)
    for part in parts:
        present = ~(columns[part].missing | columns[whole].missing)
        ones = columns[part].values == 1
        if len(parts) < 2 or columns[part].levels > 2 or np.isin(codes[present & ones], codes[present & ~ones]).any():
            return None
    return Problem(f"{joined(parts)} only restate {quote(whole)}; leave them out with --ignore", ignore=parts)


def _stem(name: str) -> str:
    """What indicators of one category share, such as "sex_" in sex_f and sex_m."""
    return re.sub(r"[^_.= ]*$", "", name)


def _is_one_hot(names: Sequence[str], weights: Floats) -> bool:
    """Two opposite columns may be cause and effect, unless they are named as indicators are."""
    return bool((weights > 0).all()) and (len(names) > 2 or _stem(names[0]) == _stem(names[1]) != "")


def _one_hot(parts: Sequence[str], taken: Sequence[str]) -> Problem:
    name = min(map(_stem, parts), key=len)
    name = (all(part.startswith(name) for part in parts) and name.partition("=")[0].rstrip("_. ")) or "category"
    while name in taken:
        name += "_"
    return Problem(
        f"{dependence_in_words(parts)}. They are indicators of one category; make them one column, {quote(name)}, "
        "with --merge, and list there any other indicators of the same thing",
        merge={name: list(parts)},
    )


def indicators_among(columns: Mapping[str, Column]) -> Iterator[str]:
    """With one category left out, indicators no longer add up to 1, but they still exclude one another."""
    alike: dict[str, list[str]] = {}
    for name, column in columns.items():
        if column.kind == "categorical" and column.levels == 2 and _stem(name):
            alike.setdefault(_stem(name), []).append(name)
    for names in alike.values():
        ones = np.array([columns[name].values == 1 for name in names])
        shares = ones.mean(axis=1)
        by_chance = ones.shape[1] * (shares.sum() ** 2 - shares @ shares) / 2  # rows in which two would be 1
        if by_chance >= MIN_ROWS and ones.sum(axis=0).max() == 1:
            yield f"{joined(names)} exclude one another, as indicators of one category do; if they are, --merge them"


def codings_among(read: Mapping[str, Column], columns: Mapping[str, Column], strict: bool) -> Iterator[Finding]:
    """Columns that sort the rows alike. Two codings of a measure are refused, if `strict` or beyond chance."""
    seen: dict[bytes, list[str]] = {}
    for name, column in columns.items():
        if 1 < column.levels <= len(column.present) / 2:  # any two measurements give each row a value of its own
            seen.setdefault(np.sort(column.counts).tobytes(), []).append(name)
    for alike in seen.values():
        first_with: dict[bytes, str] = {}
        for name in alike if len(alike) > 1 else ():
            _, first, codes = np.unique(columns[name].codes, return_index=True, return_inverse=True)
            if (other := first_with.setdefault(first[codes].tobytes(), name)) != name:
                a, b = read[other], read[name]
                numbers = [column.kind == "continuous" for column in (a, b)]
                measured = "continuous" in (columns[other].kind, columns[name].kind)
                if measured and not (all(numbers) and _in_one_order(a, b)):
                    continue  # two measurements of each subject or site sort the rows alike too
                recoded = not np.array_equal(a.distinct, b.distinct) if all(numbers) else any(numbers)
                if recoded and (strict or columns[name].odd_cells >= MIN_ROWS):
                    yield redundant_among([other, name])
                else:
                    yield (
                        f"{joined(sorted((other, name)), ' and ')} agree on every row, so each hides the other's "
                        f"edges; if they are one thing, give {option('--ignore', name)}"
                    )


def _in_one_order(a: Column, b: Column) -> bool:
    x, y = (column.codes[~column.missing].astype(np.intp) for column in (a, b))
    return np.array_equal(x, y) or np.array_equal(x, b.levels - 1 - y)


def formulas_among(names: Sequence[str], columns: Sequence[Floats] | Floats) -> Iterator[Problem]:
    """Rounded sums, products and ratios, and one measure on two scales."""
    if not 2 <= len(names) <= MAX_FOR_FORMULAS:
        return iter(())
    table = np.asarray(columns)
    holes = np.isnan(table)
    if holes.any():  # a column with many would leave few complete rows
        full = np.flatnonzero(holes.mean(axis=1) < 0.5)
        names, table = [names[at] for at in full.tolist()], table[full][:, ~holes[full].any(axis=0)]
    some = table[:, :: max(1, table.shape[1] // (len(names) + _ROWS_FOR_FORMULAS))].copy()
    if len(names) < 2 or some.shape[1] < VALUES_OF_A_FORMULA:
        return iter(())
    found: list[tuple[list[int], Floats | None]] = []
    nonzero = np.flatnonzero(some.all(axis=1))
    for lines, in_logs in ((np.arange(len(names)), False), (nonzero, True)):
        correlation = _correlation(np.log(abs(some[lines])) if in_logs else some[lines])
        for involved, weights in linear_relations(correlation, some.shape[1], NEARLY_DETERMINED):
            if _holds_but_for_rounding(table[lines[involved]], in_logs):
                found.append((lines[involved].tolist(), None if in_logs else weights))
    ranks = _correlation(_ranks(some))
    for a, b in np.argwhere(np.triu(abs(ranks) > 1 - NEARLY_DETERMINED, 1)).tolist():
        if _rise_together(table[a], table[b] * np.sign(ranks[a, b])):
            found.append(([a, b], None))
    groups = (([names[at] for at in involved], weights) for involved, weights in found)
    return one_drop_each((group, redundant_among(group, weights)) for group, weights in groups)


def _ranks(lines: Floats) -> Floats:
    """Ties are ranked by row. The stable sort that this needs is several times slower, so other lines do without."""
    order, ranks, each = lines.argsort(axis=1), np.empty(lines.shape), np.arange(len(lines))[:, None]
    if len(tied := np.flatnonzero(~np.diff(lines[each, order]).all(axis=1))):
        order[tied] = lines[tied].argsort(axis=1, kind="stable")
    ranks[each, order] = np.arange(lines.shape[1])
    return ranks


def _correlation(lines: Floats) -> Floats:
    return correlation_of(covariance_of(lines - lines.mean(axis=1, keepdims=True)))


def _holds_but_for_rounding(lines: Floats, in_logs: bool) -> bool:
    """Whether the last line is linear in the others on every row. A product is a sum of logarithms."""
    lines = lines[:, lines.all(axis=0)] if in_logs else lines
    error = np.array([_last_digit(line) / 2 + _SINGLE_PRECISION * abs(line) for line in lines])
    if len(lines) < 2 or len(np.unique(lines[-1])) < VALUES_OF_A_FORMULA:
        return False
    if in_logs:
        lines, error = np.log(abs(lines)), error / abs(lines)
    # Each row counts by how exact it is. The last feature is the constant term.
    exactness = 1 / (error / lines.std(axis=1, keepdims=True)).sum(axis=0).clip(_SINGLE_PRECISION)
    features = np.vstack([lines[:-1], np.ones(lines.shape[1])])
    weights = np.linalg.lstsq((features * exactness).T, lines[-1] * exactness)[0]
    allowed = _SLACK * (abs(weights[:-1]) @ error[:-1] + error[-1]) + _SINGLE_PRECISION * lines[-1].std()
    return bool((abs(lines[-1] - weights @ features) <= allowed).all())


def _last_digit(values: Floats) -> float:
    for decimals in range(_MOST_DECIMALS + 1):
        if np.allclose(values, values.round(decimals), rtol=1e-12, atol=0):
            return 10.0**-decimals
    return 0


def _rise_together(a: Floats, b: Floats) -> bool:
    many = min(len(np.unique(a)), len(np.unique(b))) >= VALUES_OF_A_FORMULA
    return many and bool((np.diff(b[np.lexsort((b, a))]) >= 0).all())
