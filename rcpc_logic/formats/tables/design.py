"""The columns that say how the rows were collected: whose they are, and what the experimenter set in them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from rcpc_logic.formats.tables.columns import Text
from rcpc_logic.model.errors import InputError, not_among, shown
from rcpc_logic.model.names import joined, quote
from rcpc_logic.oracles.arrays import Bools, Ints

_NOTHING_SET = ("none", "observational", "observed", "obs", "control", "baseline", "-")


def group_codes(places: Ints) -> Ints:
    """From 0, in order of first appearance. A row whose group is missing is a group of its own."""
    import pandas

    codes = pandas.factorize(np.where(places < 0, -1 - np.arange(len(places)), places))[0]
    if not codes.any():
        raise InputError("all rows are in one group, so no two are independent; name the column of subjects")
    return codes


def rows_set(name: str, text: Text, labels: Sequence[str]) -> dict[str, Bools]:
    """For each column that the cells of column `name` mention, the rows that do so."""
    known = set(labels) - {name, ""}
    mentions: dict[str, list[int]] = {}
    for place, cell in enumerate(text.labels):
        if cell not in known and cell.casefold() in _NOTHING_SET:
            continue
        for target in [cell] if cell in known else map(str.strip, cell.split("+")):
            target = target if target in known else target.removesuffix(".0")  # a name such as 3, read as a number
            if target not in known:
                raise InputError(
                    f"row {np.argmax(text.places == place) + 1}: {not_among('variable', target, sorted(known))}. "
                    f"Join names by +, and give --missing {shown(f'{name}={cell}')} if nothing was set in such rows"
                )
            mentions.setdefault(target, []).append(place)
    return {target: np.isin(text.places, places) for target, places in mentions.items()}


def intervention_notes(set_in: Mapping[str, Bools], variables: Sequence[str], column: str) -> Iterator[str]:
    if not set_in:
        yield f"column {quote(column)} names no variable, so no row counts as an experiment"
    if always := sorted(name for name, rows in set_in.items() if name in variables and rows.all()):
        yield f"set in every row, so the data say nothing of what would cause them otherwise: {joined(always)}"
    if absent := sorted(set_in.keys() - set(variables)):
        yield (
            f"set in some rows, but not among the variables: {joined(absent)}. Such an experiment acts as a hidden "
            "cause of all that it affects"
        )
