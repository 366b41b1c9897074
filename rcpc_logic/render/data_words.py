"""How a table was read and tested, in words."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from rcpc_logic.model.names import joined, printable

_NAMES_SHOWN = 8  # about a line; the JSON has them all
_COLUMN_KINDS = {"categorical": "As categories", "ordered": "As ordered", "normal_scores": "By normal scores"}


def data_lines(data: Mapping[str, Any] | None) -> list[str]:
    """Sentences for an oracle's `data`."""
    if not data:
        return []
    dropped = f" ({data['rows_dropped']:,} more had missing cells and were left out)" if data["rows_dropped"] else ""
    options = data.get("options", {"test": data["test"]})
    guarded = "" if "test" in options or data["test"] == "fisher-z" else ", guarded against sparse cells,"
    lines = [f"Test: {data['test']}{guarded} at alpha {data['alpha']:g}, on {data['rows']:,} rows{dropped}."]
    return lines + reading_lines(data)


def reading_lines(data: Mapping[str, Any]) -> list[str]:
    """What was done with which column, and with missing cells. A column that is not named was taken as it is."""
    options = data.get("options", {})
    lines = [f"{label}: {_some(data[key])}." for key, label in _COLUMN_KINDS.items() if data.get(key)]
    if options.get("ignore"):
        lines.append(f"Left out: {_some(options['ignore'])}.")
    if data.get("missing_cells"):
        codes = f" (counting {printable(', '.join(options['missing']))})" if options.get("missing") else ""
        remedy = (
            "the correlations are estimated from all the rest"
            if data.get("estimated_covariance")
            else "each test uses the rows that are complete for it"
        )
        lines.append(f"Missing cells: {data['missing_cells']:,}{codes}; {remedy}.")
    return lines


def _some(names: Sequence[str]) -> str:
    if len(names) <= _NAMES_SHOWN + 1:
        return joined(names)
    return f"{joined(names[:_NAMES_SHOWN])} and {len(names) - _NAMES_SHOWN:,} more"
