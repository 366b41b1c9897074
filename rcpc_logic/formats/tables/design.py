"""The columns that say how the rows were collected: whose they are, and what the experimenter set in them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from rcpc_logic.formats.tables.columns import MISSING, Text
from rcpc_logic.formats.tables.options import TableOptions
from rcpc_logic.formats.tables.problems import option
from rcpc_logic.formats.tables.sources import cells_of
from rcpc_logic.model.constants import MIN_ROWS
from rcpc_logic.model.errors import InputError, located, not_among
from rcpc_logic.model.names import joined, quote
from rcpc_logic.oracles.arrays import Bools, Ints

_NOTHING_SET = ("none", "observational", "observed", "obs", "control", "baseline", "-")


def _column(name: str, labels: Sequence[str], sources: Sequence[Any], options: TableOptions) -> Text:
    if labels.count(name) > 1:
        raise InputError("two columns have this name")
    return Text(cells_of(sources[labels.index(name)], options.skip_rows), MISSING + options.missing_in(name))


def groups(labels: Sequence[str], sources: Sequence[Any], kept: Bools, options: TableOptions) -> Ints | None:
    """Codes from 0, in order of first appearance. A row whose group is missing is a group of its own."""
    if options.group is None:
        return None
    import pandas

    with located(f"column {quote(options.group)}"):
        places = _column(options.group, labels, sources, options).places[kept]
        codes = pandas.factorize(np.where(places < 0, -1 - np.arange(len(places)), places))[0]
        if not codes.any():
            raise InputError("all rows are in one group, so no two are independent; name the column of subjects")
    return codes


def rows_set(labels: Sequence[str], sources: Sequence[Any], kept: Bools, options: TableOptions) -> dict[str, Bools]:
    """For each column that was ever set, the rows in which it was, among those `kept`."""
    if (name := options.intervened) is None:
        return {}
    known = {*labels, *options.merge} - {*options.design, ""}
    mentions: dict[str, list[int]] = {}
    with located(f"column {quote(name)}"):
        text = _column(name, labels, sources, options)
        for place, cell in enumerate(text.labels):
            if cell not in known and cell.casefold() in _NOTHING_SET:
                continue
            for target in [cell] if cell in known else map(str.strip, cell.split("+")):
                target = target if target in known else target.removesuffix(".0")  # a name such as 3, read as a number
                if target not in known:
                    raise InputError(
                        f"row {np.argmax(text.places == place) + 1}: {not_among('variable', target, sorted(known))}. "
                        f"Join names by +, and give {option('--missing', f'{name}={cell}')} if nothing was set there"
                    )
                mentions.setdefault(target, []).append(place)
    rows = {target: np.isin(text.places[kept], places) for target, places in mentions.items()}
    return {target: mask for target, mask in rows.items() if mask.any()}


def intervention_notes(set_in: Mapping[str, Bools], variables: Sequence[str], options: TableOptions) -> Iterator[str]:
    if options.intervened is not None and not set_in:
        yield f"column {quote(options.intervened)} names no variable, so no row counts as an experiment"
    if always := sorted(name for name, rows in set_in.items() if name in variables and (~rows).sum() < MIN_ROWS):
        yield (
            f"set in every row, or in all but a few, so the data say nothing of what would cause them otherwise: "
            f"{joined(always)}. The verdicts are about the system in which they are set"
        )
    if absent := sorted(set_in.keys() - set(variables)):
        yield (
            f"set in some rows, but not among the variables: {joined(absent)}. Such an experiment acts as a hidden "
            "cause of all that it affects"
        )
