"""Graph files in every format: which one a file is in, reading it, and writing it."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from rcpc_logic.formats.files import PathLike, parse_json, read_text, write_text
from rcpc_logic.formats.graphs import bif, dagitty, dot, matrix, tetrad
from rcpc_logic.model.errors import InputError, located, not_among
from rcpc_logic.model.names import joined
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.oracles.base import Oracle
from rcpc_logic.oracles.graph import Graph
from rcpc_logic.render.pictures import PICTURES, picture_text

_READERS: dict[str, Callable[[str], Pattern]] = {
    "json": lambda text: Pattern.from_dict(parse_json(text)),
    "tetrad": tetrad.parse,
    "dagitty": dagitty.parse,
    "dot": dot.parse,
    "bif": bif.parse,
}
_OPENINGS = {
    "json": r"\A\s*\{",
    "tetrad": r"^\s*graph nodes:",
    "dagitty": r"\A\s*(strict\s+)?(p?dag|pag|mag)\b[^{\n,;]*\s*\{",
    "dot": r"^\s*(strict\s+)?(di)?graph\b[^{\n,;]*\s*\{",
    "bif": r"^\s*(network|variable)\s[^{\n,;]*\s*\{",
}
_SUFFIXES = {
    ".json": "json",
    ".txt": "tetrad",
    ".dagitty": "dagitty",
    ".dot": "dot",
    ".gv": "dot",
    ".bif": "bif",
    **{f".{name}": name for name in PICTURES},
}
FORMATS = (*_READERS, *matrix.CONVENTIONS, *PICTURES)
_NAME_A_CONVENTION = (
    f"--graph-format {', '.join(matrix.CONVENTIONS)}: a matrix does not say which it follows, and two are "
    "transposes of each other"
)


def format_of(text: str, path: PathLike) -> str | None:
    """The format that the text announces, or else the file's name does. A matrix or a table announces none."""
    found = (
        name for name, opening in _OPENINGS.items() if re.search(opening, text[:20_000], re.IGNORECASE | re.MULTILINE)
    )
    by_name = _SUFFIXES.get(Path(path).suffix.lower())
    return next(found, None if by_name == "tetrad" else by_name)


def read_graph(path: PathLike, format: str | None = None, variables: Sequence[str] | None = None) -> Pattern:
    """The graph in a file. A matrix needs its `format`; if it has no header, it takes `variables` by position."""
    with located(path):
        text = read_text(path)
        return parse_graph(text, format or format_of(text, path), variables)


def parse_graph(text: str, format: str | None, variables: Sequence[str] | None = None) -> Pattern:
    if format is None:
        raise InputError(
            f"this is not pattern JSON, Tetrad, dagitty, DOT or BIF. If it is a matrix, give {_NAME_A_CONVENTION}"
        )
    if format in matrix.CONVENTIONS:
        return matrix.parse(text, format, variables)
    if format not in _READERS:
        raise not_among("graph format to read", format, (*_READERS, *matrix.CONVENTIONS))
    return _READERS[format](text)


def parse_oracle(text: str, format: str) -> Oracle:
    """The d-separations of the DAG in a file."""
    pattern = parse_graph(text, format)
    for pair in (*pattern.undirected, *pattern.bidirected, *pattern.possible):
        raise InputError(
            f"a graph serves as input only if it is a DAG, and the edge between {joined(pair, ' and ')} is not an "
            "arrow. To audit this graph, give it to `rcpc verify` with --graph"
        )
    return Graph(pattern.variables, pattern.directed)


def format_to_write(path: PathLike, format: str | None) -> str:
    format = format or _SUFFIXES.get(Path(path).suffix.lower())
    if format is None:
        raise InputError(
            f"{path}: name the file .json, .txt (Tetrad), .dagitty, .dot or .svg, or give {_NAME_A_CONVENTION}"
        )
    if format not in FORMATS or format == "bif":
        raise not_among("graph format to write", format, (name for name in FORMATS if name != "bif"))
    return format


def write_graph(pattern: Pattern, path: PathLike, format: str | None = None) -> str | None:
    """Write the graph, in the format that the file's name implies. Returns what the format has no room for, if any."""
    format = format_to_write(path, format)
    with located(path):
        text = graph_text(pattern, format)
    write_text(path, text)
    lost = []
    if format not in ("json", "tetrad", *PICTURES) and (pattern.ambiguous or pattern.noncolliders):
        lost.append("which triples are ambiguous or non-colliders")
    if format == "causal-learn" and any(name != f"X{at}" for at, name in enumerate(pattern.variables, 1)):
        lost.append("the names (its rows are in the variables' order)")
    return f"{format} does not record {' or '.join(lost)}; JSON does" if lost else None


def graph_text(pattern: Pattern, format: str) -> str:
    if format in matrix.CONVENTIONS:
        return matrix.write(pattern, format)
    if format in PICTURES:
        return picture_text(pattern, format)
    if format == "json":
        return json.dumps(pattern.to_dict()) + "\n"
    return {"tetrad": tetrad.write, "dagitty": dagitty.write, "dot": dot.write}[format](pattern)
