"""dagitty's graph language.

graph      [strict] TYPE [ID] { statement* }  |  statement*
statement  ID = ID  |  ID [attributes]  |  group  |  (ID | group) (EDGE (ID | group))+ [attributes]
group      { statement* }
attributes [ (ID [= ID])* ]
"""

from __future__ import annotations

import re

from rcpc_logic.formats.graphs.diagram import (
    MARK_OF_SIGN,
    Diagram,
    MarkedEdge,
    Marks,
    check_edge_count,
    marked_edges,
    refuse_names,
)
from rcpc_logic.formats.graphs.tokens import Tokens, lexicon
from rcpc_logic.model.errors import InputError
from rcpc_logic.model.pattern import Pattern

_SIGNS = ("<->", "<-@", "@->", "@-@", "@--", "--@", "->", "<-", "--")
_ID = re.compile(r'"(?:[^"\\]++|\\"|\\(?!"))*"|-?[\w.]++')
_LEXICON = lexicon(r"[\s;,]", "|".join((*_SIGNS, _ID.pattern)))
_HEADING = re.compile(rf"\s*+(strict\s*+)?(p?dag|mag|pag|(di)?graph)\b\s*+({_ID.pattern})?\s*+\{{", re.IGNORECASE)
_HIDDEN = {"latent", "l", "unobserved", "u"}
_SELECTED = {"selected", "s"}
_RESERVED = ("graph", "node")
_WRITTEN: dict[Marks, str] = {
    ("tail", "head"): "->",
    ("tail", "tail"): "--",
    ("head", "head"): "<->",
    ("circle", "head"): "@->",
    ("circle", "circle"): "@-@",
}


def parse(text: str) -> Diagram:
    return _Parser(text).parse()


class _Parser:
    def __init__(self, text: str) -> None:
        self.tokens = Tokens(text, _LEXICON, "dagitty")
        self.attributes_of: dict[str, set[str]] = {}
        self.edges: list[MarkedEdge] = []

    def parse(self) -> Diagram:
        heading = _HEADING.match(self.tokens.text)
        kind = heading[2].lower() if heading else "dag"
        self.tokens.resume_at(heading.end() if heading else 0)
        self.statements(closing="}" if heading else "", depth=0)
        self.tokens.expect("")
        return Diagram(
            list(self.attributes_of),
            self.edges,
            hidden=[name for name, attributes in self.attributes_of.items() if attributes & _HIDDEN],
            selected=[name for name, attributes in self.attributes_of.items() if attributes & _SELECTED],
            hidden_causes=kind in ("mag", "pag"),
            confounded=kind == "dag",
        )

    def statements(self, closing: str, depth: int) -> list[str]:
        """Returns the variables that they name."""
        self.tokens.check_nesting(depth)
        names = []
        while self.tokens.next != closing:
            names += self.statement(depth)
        self.tokens.take()
        return list(dict.fromkeys(names))

    def statement(self, depth: int) -> list[str]:
        if self.tokens.skip("{"):
            return self.edges_from(self.statements("}", depth + 1), depth)
        name = self.identifier()
        if self.tokens.skip("="):
            self.identifier()
            return []
        if name == "graph" and self.tokens.next == "[":
            self.attributes()
            return []
        self.declare(name)
        if self.tokens.next in _SIGNS:
            return self.edges_from([name], depth)
        self.attributes_of[name] |= self.attributes()
        return [name]

    def edges_from(self, left: list[str], depth: int) -> list[str]:
        names = list(left)
        while self.tokens.next in _SIGNS:
            sign = self.tokens.take()
            right = self.statements("}", depth + 1) if self.tokens.skip("{") else [self.declare(self.identifier())]
            check_edge_count(len(self.edges) + len(left) * len(right))
            self.edges += [(a, MARK_OF_SIGN[sign[0]], MARK_OF_SIGN[sign[-1]], b) for a in left for b in right]
            names += right
            left = right
            if self.tokens.next == "[":
                self.attributes()
                break
        return names

    def declare(self, name: str) -> str:
        if name in _RESERVED:
            raise InputError(f"line {self.tokens.line}: dagitty allows no variable called {name}")
        self.attributes_of.setdefault(name, set())
        return name

    def attributes(self) -> set[str]:
        """Only their keys: to dagitty, even latent=0 means latent."""
        keys = set()
        if self.tokens.skip("["):
            while not self.tokens.skip("]"):
                keys.add(self.identifier().lower())
                if self.tokens.skip("="):
                    self.identifier()
        return keys

    def identifier(self) -> str:
        parts: list[str] = []
        while _ID.fullmatch(self.tokens.next):
            token = self.tokens.take()
            if not token.startswith('"'):
                return "".join((*parts, token))
            parts.append(re.sub(r"\\\n+", "", token[1:-1]).replace('\\"', '"'))
            if not self.tokens.skip("+"):
                return "".join(parts)
        raise self.tokens.error("a name")


def write(pattern: Pattern) -> str:
    unfit = (name for name in pattern.variables if "\\" in name or not name.isprintable())
    refuse_names(unfit, "dagitty", "it has no escape for a backslash or a control character")
    refuse_names((name for name in pattern.variables if name in _RESERVED), "dagitty", "the word is reserved")
    edges = [
        f"{_quoted(a)} {_WRITTEN[at_a, at_b]} {_quoted(b)}" for a, at_a, at_b, b in marked_edges(pattern, "dagitty")
    ]
    return "\n".join([f"{_kind(pattern)} {{", *map(_quoted, pattern.variables), *edges, "}\n"])


def _kind(pattern: Pattern) -> str:
    if pattern.hidden_causes:
        return "pag" if pattern.partial or pattern.circles else "mag"
    return "pdag" if pattern.undirected or pattern.bidirected else "dag"


def _quoted(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_]+", name) else '"' + name.replace('"', '\\"') + '"'
