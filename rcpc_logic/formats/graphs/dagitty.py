"""dagitty's graph language."""

from __future__ import annotations

import re
from collections import deque

from rcpc_logic.formats.graphs.edges import Mark, MarkedEdge, marked_edges, pattern_of, refuse_names
from rcpc_logic.model.errors import InputError, shown
from rcpc_logic.model.pattern import Pattern

_QUOTED = r'"(?:[^"\\]|\\.)*"'
_TOKEN = re.compile(rf'{_QUOTED}|\[(?:{_QUOTED}|[^\]"])*\]|<->|<-@|@->|@-@|@--|--@|->|<-|--|[\w.]+|[^\s;,]')
_MARKS: dict[str, Mark] = {"-": "tail", "<": "head", ">": "head", "@": "circle"}
_MAX_NESTING = 50


def parse(text: str) -> Pattern:
    return _Parser(text).graph()


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = deque(_TOKEN.finditer(text))
        self.variables: dict[str, None] = {}
        self.edges: list[MarkedEdge] = []

    def graph(self) -> Pattern:
        if self.peek() == "strict":
            self.take()
        if self.peek().lower() in ("pag", "mag"):
            raise InputError(f"this is a {self.peek().upper()}, which allows hidden causes; these checks assume none")
        if self.peek().lower() not in ("dag", "pdag"):
            raise self.error("'dag' or 'pdag'")
        self.take()
        if self.peek() != "{":
            self.name()
        if self.peek() != "{":
            raise self.error("'{'")
        self.operand(0)
        if self.tokens:
            raise self.error("the end of the file")
        return pattern_of(self.variables, self.edges)

    def operand(self, depth: int) -> list[str]:
        """A name, or all the names in a group of statements."""
        if self.peek() != "{":
            name = self.name()
            if self.peek() == "=":  # an attribute of the graph
                self.take()
                self.name()
                return []
            self.variables[name] = None
            return [name]
        if depth > _MAX_NESTING:
            raise self.error(f"at most {_MAX_NESTING} groups inside one another")
        self.take()
        names: list[str] = []
        while self.peek() != "}":
            names += (left := self.operand(depth + 1))
            while self.skip_attributes() and len(sign := self.peek()) > 1 and sign[0] in _MARKS:
                self.take()
                right = self.operand(depth + 1)
                self.edges += [(a, _MARKS[sign[0]], _MARKS[sign[-1]], b) for a in left for b in right]
                names += (left := right)
        self.take()
        return names

    def skip_attributes(self) -> bool:
        while self.peek().startswith("[") and len(self.peek()) > 1:
            self.take()
        return True

    def name(self) -> str:
        if not re.fullmatch(rf"{_QUOTED}|[\w.]+", self.peek()):
            raise self.error("a name")
        token = self.take()
        return re.sub(r'\\(["\\])', r"\1", token[1:-1]) if token.startswith('"') else token

    def peek(self) -> str:
        return self.tokens[0][0] if self.tokens else ""

    def take(self) -> str:
        return self.tokens.popleft()[0]

    def error(self, expected: str) -> InputError:
        line = self.text.count("\n", 0, self.tokens[0].start() if self.tokens else len(self.text.rstrip())) + 1
        return InputError(
            f"line {line}: found {shown(self.peek()) if self.tokens else 'the end of the file'}, expected {expected}"
        )


def write(pattern: Pattern) -> str:
    refuse_names(
        [name for name in pattern.variables if not name.isprintable()], "dagitty", "it has a control character"
    )
    signs = {("tail", "head"): "->", ("tail", "tail"): "--", ("head", "head"): "<->"}
    edges = [f"{_quoted(a)} {signs[at_a, at_b]} {_quoted(b)}" for a, at_a, at_b, b in marked_edges(pattern, "dagitty")]
    return "\n".join(["pdag {" if pattern.undirected else "dag {", *map(_quoted, pattern.variables), *edges, "}\n"])


def _quoted(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_]+", name) else '"' + re.sub(r'(["\\])', r"\\\1", name) + '"'
