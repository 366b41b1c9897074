"""Adjacency matrices. A file does not say which convention it follows, so the user must."""

from __future__ import annotations

import csv
import io
import math
from collections.abc import Mapping, Sequence

from rcpc_logic.formats.graphs.edges import Mark, MarkedEdge, marked_edges, pattern_of, refuse_names
from rcpc_logic.formats.tables.delimited import Shape, is_number
from rcpc_logic.model.errors import InputError, located, shown
from rcpc_logic.model.names import joined
from rcpc_logic.model.pattern import Pattern

Cells = tuple[float, float]


def _by_end(marks: Mapping[int, Mark], own_end: bool) -> dict[Cells, tuple[Mark, Mark]]:
    """Conventions in which M[a, b] is the mark at a (`own_end`) or at b."""
    return {(i, j): (marks[i], marks[j]) if own_end else (marks[j], marks[i]) for i in marks for j in marks}


CONVENTIONS: dict[str, dict[Cells, tuple[Mark, Mark]]] = {
    "causal-learn": _by_end({-1: "tail", 1: "head", 2: "circle"}, own_end=True),
    "pcalg": {(0, 1): ("tail", "head"), (1, 0): ("head", "tail"), (1, 1): ("tail", "tail"), (2, 2): ("head", "head")},
    "adjacency": {(1, 0): ("tail", "head"), (0, 1): ("head", "tail"), (1, 1): ("tail", "tail")},
    "pcalg-pag": _by_end({1: "circle", 2: "head", 3: "tail"}, own_end=False),
}
"""For each, the marks at a and at b that (M[a, b], M[b, a]) stands for."""

_WORDS = {"true": 1.0, "false": 0.0}


def parse(text: str, convention: str, variables: Sequence[str] | None) -> Pattern:
    """A matrix without a header takes `variables` by position."""
    rows = list(Shape.of(text).rows(text))
    if not rows:
        raise InputError("found only empty cells, expected a square matrix")
    if not any(row[-1] for row in rows):  # every line ends in a separator
        rows = [row[:-1] for row in rows]
    named = not all(is_number(cell) or cell.lower() in _WORDS for cell in rows[0][1:] or rows[0])
    has_header = named or not rows[0][0] or len(rows) > len(rows[-1]) or len(rows[0]) < len(rows[-1])
    body = rows[has_header:]
    size = len(body)
    if {len(row) for row in body} not in ({size}, {size + 1}) or len(rows[0]) not in (size, size + 1):
        raise InputError(f"found {size} rows of {max(map(len, rows))} cells, expected a square matrix")
    labels = [row[0] for row in body] if len(body[0]) > size else None
    names = rows[0][-size:] if has_header else labels
    if names and labels and sorted(labels) == sorted(names):
        by_label = dict(zip(labels, body, strict=True))
        body = [by_label[name] for name in names]
    elif names and labels:
        for number, (label, name) in enumerate(zip(labels, names, strict=True), 1):
            if not label.isdigit() and label.casefold() != name.casefold():
                raise InputError(f"row {number} has the label {shown(label)}, expected {shown(name)} or a number")
    if names is None and variables is not None and len(variables) != size:
        raise InputError(f"the matrix has no header and {size} rows, but the input has {len(variables)} variables")
    cells = []
    for number, row in enumerate(body, 1):
        with located(f"row {number}"):
            cells.append([_value(cell) for cell in row[-size:]])
    return from_cells(cells, convention, names or list(variables or (f"X{at + 1}" for at in range(size))))


def from_cells(cells: Sequence[Sequence[float]], convention: str, names: Sequence[str]) -> Pattern:
    edges: list[MarkedEdge] = []
    pairs = {(min(a, b), max(a, b)) for a, row in enumerate(cells) for b, cell in enumerate(row) if cell}
    for a, b in sorted(pairs):
        found = cells[a][b], cells[b][a]
        key = (found[0] != 0, found[1] != 0) if convention == "adjacency" else found  # weights count as 1
        if key not in CONVENTIONS[convention]:
            raise InputError(
                f"the cells for {joined((names[a], names[b]), ' and ')} are {found[0]:g} and {found[1]:g}, which "
                f"is no edge in the {convention} convention; is --graph-format right?"
            )
        edges.append((names[a], *CONVENTIONS[convention][key], names[b]))
    return pattern_of(names, edges)


def _value(cell: str) -> float:
    if cell == "0":
        return 0.0
    if cell.lower() in _WORDS:
        return _WORDS[cell.lower()]
    if not is_number(cell) or not math.isfinite(value := float(cell.replace(",", "."))):
        raise InputError(f"found the cell {shown(cell)}, expected a number, TRUE or FALSE")
    return value


def write(pattern: Pattern, convention: str) -> str:
    codes = {marks: cells for cells, marks in CONVENTIONS[convention].items()}
    position = {name: at for at, name in enumerate(pattern.variables)}
    matrix = [[0] * len(position) for _ in position]
    for a, at_a, at_b, b in marked_edges(pattern, "a matrix"):
        if (at_a, at_b) not in codes:
            raise InputError(f"the {convention} convention has no code for {joined((a, b), ' <-> ')}; use another")
        matrix[position[a]][position[b]], matrix[position[b]][position[a]] = map(int, codes[at_a, at_b])
    if convention == "causal-learn":
        return "".join(" ".join(map(str, row)) + "\n" for row in matrix)
    unfit = [name for name in position if name[0] in "=+-@" or name != name.strip() or not name.isprintable()]
    refuse_names(unfit, "CSV", "a spreadsheet would run it as a formula, or change it")
    out = io.StringIO()
    rows = ([name, *row] for name, row in zip(position, matrix, strict=True))
    csv.writer(out, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n").writerows([["", *position], *rows])
    return out.getvalue()
