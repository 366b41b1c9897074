"""Adjacency matrices. A file does not say which convention it follows, so the user must."""

from __future__ import annotations

import csv
import io
import math
from collections.abc import Mapping, Sequence
from itertools import compress

import numpy as np

from rcpc_logic.formats.graphs.diagram import (
    Diagram,
    Mark,
    MarkedEdge,
    Marks,
    default_names,
    marked_edges,
    refuse_names,
    spelt,
)
from rcpc_logic.formats.tables.delimited import is_number, rows_of
from rcpc_logic.model.errors import InputError, shown
from rcpc_logic.model.names import joined
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.oracles.arrays import Floats

Cells = tuple[float, float]
Rows = list[list[str]]

_CAUSAL_LEARN_MARKS: Mapping[int, Mark] = {-1: "tail", 1: "head", 2: "circle"}  # M[a, b] is the mark at a
_PCALG_MARKS: Mapping[int, Mark] = {1: "circle", 2: "head", 3: "tail"}  # M[a, b] is the mark at b

CONVENTIONS: dict[str, dict[Cells, Marks]] = {
    "causal-learn": {
        (i, j): (at_a, at_b) for i, at_a in _CAUSAL_LEARN_MARKS.items() for j, at_b in _CAUSAL_LEARN_MARKS.items()
    },
    "pcalg": {(0, 1): ("tail", "head"), (1, 0): ("head", "tail"), (1, 1): ("tail", "tail"), (2, 2): ("head", "head")},
    "adjacency": {(1, 0): ("tail", "head"), (0, 1): ("head", "tail"), (1, 1): ("tail", "tail")},
    "pcalg-pag": {(i, j): (at_a, at_b) for i, at_b in _PCALG_MARKS.items() for j, at_a in _PCALG_MARKS.items()},
}
"""For each, the marks at a and at b that (M[a, b], M[b, a]) stands for."""

_WORDS = {"true": 1.0, "false": 0.0}
_FORMULA_STARTS = "=+-@"


def parse(text: str, convention: str, variables: Sequence[str] | None) -> Diagram:
    """A matrix without names takes `variables` by position."""
    names, body = _names_and_body(_without_empty_columns(rows_of(text)))
    if names is None and variables is not None and len(variables) != len(body):
        raise InputError(f"the matrix has no header and {len(body)} rows, but the input has {len(variables)} variables")
    cells = np.empty((len(body), len(body)))
    for at, row in enumerate(body):
        values = {cell: _value(cell, row_number=at + 1) for cell in dict.fromkeys(row)}
        cells[at] = [values[cell] for cell in row]
    names = names or list(variables or default_names(len(body)))
    return Diagram(names, edges_of(cells, convention, names))


def _without_empty_columns(rows: Rows) -> Rows:
    if len(set(map(len, rows))) != 1 or all(rows[-1]):
        return rows
    filled = [any(column) for column in zip(*rows, strict=True)]
    return [list(compress(row, filled)) for row in rows]


def _names_and_body(rows: Rows) -> tuple[list[str] | None, Rows]:
    """The names come from the header or else from the rows' labels. The body is square, and in their order."""
    if not rows:
        raise InputError("found only empty cells, expected a square matrix")
    first, width = rows[0], len(rows[-1])
    has_words = not all(is_number(cell) or cell.lower() in _WORDS for cell in first[1:] or first)
    has_header = has_words or not first[0] or len(rows) > width or len(first) < width
    body = rows[1:] if has_header else rows
    size = len(body)
    if {len(row) for row in body} not in ({size}, {size + 1}) or len(first) not in (size, size + 1):
        raise InputError(f"found {size} rows of {max(map(len, rows))} cells, expected a square matrix")
    names = first[-size:] if has_header else None
    if names and not all(names):
        raise InputError(f"the header has an empty name, over {size} rows of {width} cells; expected a square matrix")
    if width == size:
        return names, body
    labels, body = [row[0] for row in body], [row[1:] for row in body]
    if names is None:
        return labels, body
    return names, [body[at] for at in _row_order(labels, names)]


def _row_order(labels: Sequence[str], names: Sequence[str]) -> list[int]:
    """Which row belongs to each column. The labels are the names, or else they number the rows from 0 or 1."""
    readings: list[tuple[Sequence[object], Sequence[object]]] = [
        (labels, names),
        ([label.casefold() for label in labels], [name.casefold() for name in names]),
    ]
    if all(map(is_number, labels)):
        numbers = [_value(label, row_number=at + 1) for at, label in enumerate(labels)]
        readings += [(numbers, range(start, start + len(names))) for start in (0, 1)]
    for found, wanted in readings:
        row_of = {label: at for at, label in enumerate(found)}
        if len(row_of) == len(names) and row_of.keys() == set(wanted):
            return [row_of[label] for label in wanted]
    raise InputError(f"found the row labels {shown(labels)}, expected each name of the header once, or row numbers")


def edges_of(cells: Floats, convention: str, names: Sequence[str]) -> list[MarkedEdge]:
    edges: list[MarkedEdge] = []
    for a, b in np.argwhere(np.triu((cells != 0) | (cells.T != 0))).tolist():
        there, back = float(cells[a, b]), float(cells[b, a])
        # A weight counts as 1. Two different ones are a feedback loop, or another convention's marks.
        weights = convention == "adjacency" and (there == back or not there or not back)
        marks = CONVENTIONS[convention].get((bool(there), bool(back)) if weights else (there, back))
        if marks is None:
            raise InputError(
                f"the cells for {joined((names[a], names[b]), ' and ')} are {there:g} and {back:g}, which "
                f"is no edge in the {convention} convention; is --graph-format right?"
            )
        edges.append((names[a], *marks, names[b]))
    return edges


def _value(cell: str, row_number: int) -> float:
    if cell.lower() in _WORDS:
        return _WORDS[cell.lower()]
    if not is_number(cell) or not math.isfinite(value := float(cell.replace(",", "."))):
        raise InputError(f"row {row_number}: found the cell {shown(cell)}, expected a number, TRUE or FALSE")
    return value


def write(pattern: Pattern, convention: str) -> str:
    codes = {marks: cells for cells, marks in CONVENTIONS[convention].items()}
    position = {name: at for at, name in enumerate(pattern.variables)}
    matrix = [[0] * len(position) for _ in position]
    for edge in marked_edges(pattern, "a matrix"):
        a, at_a, at_b, b = edge
        if (at_a, at_b) not in codes:
            raise InputError(f"the {convention} convention has no code for {spelt(edge)}; use pcalg-pag")
        matrix[position[a]][position[b]], matrix[position[b]][position[a]] = map(int, codes[at_a, at_b])
    if convention == "causal-learn":
        return "".join(" ".join(map(str, row)) + "\n" for row in matrix)
    unfit = (name for name in position if name[0] in _FORMULA_STARTS or name != name.strip() or not name.isprintable())
    refuse_names(unfit, "CSV", "a spreadsheet would run it as a formula, or change it")
    out = io.StringIO()
    rows = ([name, *row] for name, row in zip(position, matrix, strict=True))
    csv.writer(out, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n").writerows([["", *position], *rows])
    return out.getvalue()
