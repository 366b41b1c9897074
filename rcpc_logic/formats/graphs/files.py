"""Graph files in every format: which one a file is in, reading it, and writing it."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from rcpc_logic.formats.files import PathLike, parse_json, read_text, write_text
from rcpc_logic.formats.graphs import bif, dagitty, dot, matrix, pattern_json, tetrad
from rcpc_logic.formats.graphs.diagram import Diagram, default_names
from rcpc_logic.formats.graphs.dot_syntax import COMMENT
from rcpc_logic.model.errors import InputError, located, not_among
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.oracles.base import Oracle
from rcpc_logic.render.pictures import PICTURES, picture_text

_WRITERS: dict[str, Callable[[Pattern], str]] = {
    "json": pattern_json.write,
    "tetrad": tetrad.write,
    "dagitty": dagitty.write,
    "dot": dot.write,
    **{name: partial(matrix.write, convention=name) for name in matrix.CONVENTIONS},
    **{name: partial(picture_text, format=name) for name in PICTURES},
}
FORMATS = (*_WRITERS, "bif")

_GAP = rf"(?>(?:\s++|{COMMENT})*)"
_NAME_THEN_BRACE = rf'\b{_GAP}(?>(?:"(?:[^"\\]|\\.)*"|{COMMENT}|[^{{\n,;"])*){_GAP}\{{'
_OPENINGS = {
    "json": r"\s*+\{",
    "dagitty": rf"{_GAP}(strict{_GAP})?(p?dag|pag|mag){_NAME_THEN_BRACE}",
    "dot": rf"{_GAP}(strict{_GAP})?(di)?graph(?! nodes:){_NAME_THEN_BRACE}",
    "bif": rf"{_GAP}(network|variable){_NAME_THEN_BRACE}",
    "tetrad": r"(?:[^\n]*+\n)*?[ \t]*+graph\snodes:",  # a log may come first
}
_OPENING_LENGTH = 20_000  # room for a licence in a comment, without searching all of a large table
_SUFFIXES = {
    ".json": "json",
    ".txt": "tetrad",
    ".dagitty": "dagitty",
    ".dot": "dot",
    ".gv": "dot",
    ".bif": "bif",
    **{f".{name}": name for name in PICTURES},
}
_NAME_A_CONVENTION = (
    f"--graph-format {', '.join(matrix.CONVENTIONS)}: a matrix does not say which it follows, and two are "
    "transposes of each other"
)


def format_of(text: str, path: PathLike) -> str | None:
    """The format that the text announces, or else the file's name does. A matrix or a table announces none."""
    for name, opening in _OPENINGS.items():
        if re.match(opening, text[:_OPENING_LENGTH], re.IGNORECASE | re.DOTALL):
            return name
    suffix = Path(path).suffix.lower()
    return None if suffix == ".txt" else _SUFFIXES.get(suffix)


def read_graph(path: PathLike, format: str | None = None, variables: Sequence[str] | None = None) -> Pattern:
    """The graph in a file. A matrix needs its `format`.

    `variables` name the rows of a matrix that has no header, and complete a DOT file that lists only edges.
    """
    with located(path):
        text = read_text(path)
        return parse_graph(text, format or format_of(text, path), variables)


def parse_graph(text: str, format: str | None, variables: Sequence[str] | None = None) -> Pattern:
    if format == "json":
        return pattern_json.from_dict(parse_json(text))
    return _parse_diagram(text, format, variables).pattern()


def parse_oracle(text: str, format: str) -> Oracle:
    """The separations of the DAG or MAG in a file, among its observed variables."""
    return _parse_diagram(text, format, None).oracle()


def parse_open_graph(text: str, format: str) -> Pattern | None:
    """The graph in a file if it leaves something open, as a CPDAG does. None if it is a DAG or a MAG."""
    if format == "json":
        pattern = parse_graph(text, format)
        return pattern if pattern.undirected or pattern.partial or pattern.circles or pattern.possible else None
    diagram = _parse_diagram(text, format, None)
    is_open = any({at_a, at_b} == {"tail"} or "circle" in (at_a, at_b) for _, at_a, at_b, _ in diagram.edges)
    return diagram.pattern() if is_open else None


def _parse_diagram(text: str, format: str | None, variables: Sequence[str] | None) -> Diagram:
    readers: dict[str, Callable[[str], Diagram]] = {
        "json": lambda text: pattern_json.as_diagram(parse_graph(text, "json")),
        "tetrad": tetrad.parse,
        "dagitty": dagitty.parse,
        "dot": partial(dot.parse, variables=variables),
        "bif": bif.parse,
        **{name: partial(matrix.parse, convention=name, variables=variables) for name in matrix.CONVENTIONS},
    }
    if format is None:
        raise InputError(
            f"this is not pattern JSON, Tetrad, dagitty, DOT or BIF. If it is a matrix, give {_NAME_A_CONVENTION}"
        )
    if format not in readers:
        raise not_among("graph format to read", format, readers)
    return readers[format](text)


def format_to_write(path: PathLike, format: str | None) -> str:
    format = format or _SUFFIXES.get(Path(path).suffix.lower())
    if format is None:
        suffixes = ", ".join(suffix for suffix, name in _SUFFIXES.items() if name in _WRITERS)
        raise InputError(f"{path}: end the file's name in one of {suffixes}, or give {_NAME_A_CONVENTION}")
    if format not in _WRITERS:
        raise not_among("graph format to write", format, _WRITERS)
    return format


def write_graph(pattern: Pattern, path: PathLike, format: str | None = None) -> str | None:
    """Write the graph, in the format that the file's name implies. Returns what the format has no room for, if any."""
    format = format_to_write(path, format)
    with located(path):
        text = graph_text(pattern, format)
    write_text(path, text)
    lost = _lost(pattern, format)
    return f"{format} does not record {' or '.join(lost)}; JSON does" if lost else None


def graph_text(pattern: Pattern, format: str) -> str:
    return _WRITERS[format](pattern)


def _lost(pattern: Pattern, format: str) -> list[str]:
    lost = []
    if format not in ("json", "tetrad", *PICTURES) and (pattern.ambiguous or pattern.noncolliders):
        lost.append("which triples are ambiguous or non-colliders")
    if format == "causal-learn" and list(pattern.variables) != default_names(len(pattern.variables)):
        lost.append("the names (its rows are in the variables' order)")
    if format in ("tetrad", *matrix.CONVENTIONS) and pattern.hidden_causes and not (pattern.partial or pattern.circles):
        lost.append("that a graph without circles allows hidden causes (verify it with --hidden-causes)")
    return lost
