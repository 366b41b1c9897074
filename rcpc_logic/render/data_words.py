"""How a table was read and tested, in words."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from rcpc_logic.model.names import joined, printable, quote
from rcpc_logic.render.words import some

_NAMES_SHOWN = 8  # about a line; the JSON has them all
_COLUMN_KINDS = {"categorical": "As categories", "ordered": "As ordered", "normal_scores": "By normal scores"}
_OPTIONS = {
    "sheet": "Sheet",
    "sample_size": "Rows said to lie behind the matrix",
    "columns": "Only these columns",
    "ignore": "Left out",
    "skip_rows": "Rows left out",
    "complete_rows": "Only rows without a missing cell",
    "merge": "Merged into",
    "categorical": "Said to be categories",
    "continuous": "Said to be measurements",
    "missing": "Said to be missing",
    "decimal": "Decimal mark",
    "group": "Repeated measures of",
    "intervened": "Experiments, as named in",
}


def data_lines(data: Mapping[str, Any] | None) -> list[str]:
    """Sentences for an oracle's `data`."""
    if not data:
        return []
    dropped = f" ({data['rows_dropped']:,} more had missing cells and were left out)" if data["rows_dropped"] else ""
    if "test" not in data:
        return [f"Data: {data['rows']:,} rows{dropped}.", *reading_lines(data)]
    options = data.get("options", {"test": data["test"]})
    guarded = "" if "test" in options or data["test"] == "fisher-z" else ", guarded against sparse cells,"
    rows = f"{data['rows']:,} rows{dropped}"
    if "rows_tested" in data:
        rows = f"the {data['rows_tested']:,} of {rows} in which nothing was set. Only plausible DAGs use the rest"
    lines = [f"Test: {data['test']}{guarded} at alpha {data['alpha']:g}, on {rows}."]
    return lines + reading_lines(data)


def reading_lines(data: Mapping[str, Any]) -> list[str]:
    """What was done with which column, and with missing cells. A column that is not named was taken as it is."""
    lines = [f"{label}: {_some(data[key])}." for key, label in _COLUMN_KINDS.items() if data.get(key)]
    options = dict(data.get("options", {}))
    options.pop("categorical", None)  # those are listed already
    codes = options.pop("missing", None) if data.get("missing_cells") else None
    lines += option_lines(options)
    if data.get("rows_set"):
        by_tests = "" if "test" in data else " Algorithms such as PC use only the rows in which nothing was set."
        lines.append(f"Set in some rows: {_some(list(data['rows_set']))}.{by_tests}")
    if data.get("missing_cells"):
        counting = f" (counting {printable(', '.join(codes))})" if codes else ""
        remedy = (
            "; the correlations are estimated from all the rest"
            if data.get("estimated_covariance")
            else "; each test uses the rows that are complete for it"
        )
        lines.append(f"Missing cells: {data['missing_cells']:,}{counting}{remedy if 'test' in data else ''}.")
    return lines


def option_lines(options: Mapping[str, Any], in_full: bool = False) -> list[str]:
    """A sentence for each option that changed the table."""
    lines = []
    for key, label in _OPTIONS.items():
        if key == "merge":
            lines += [f"{label} {quote(name)}: {joined(parts)}." for name, parts in options.get(key, {}).items()]
        elif (value := options.get(key)) is True:
            lines.append(f"{label}.")
        elif value is not None:
            values = list(map(str, value if isinstance(value, list) else [value]))
            lines.append(f"{label}: {joined(values) if in_full else _some(values)}.")
    return lines


def _some(names: Sequence[str]) -> str:
    return some(list(map(quote, names)), _NAMES_SHOWN)
