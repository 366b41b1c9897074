"""The DOT language: which nodes and edges a file makes, and the attributes that each ends up with.

    graph      [strict] (graph | digraph) [ID] { statement* }
    statement  (graph | node | edge) attributes  |  ID = ID  |  end (ARROW end)* [attributes]      then perhaps ;
    end        ID[:port[:side]] (, ID[:port[:side]])*  |  [subgraph [ID]] { statement* }
    attributes ( [ (ID = ID [; | ,])* ] )+

A node or edge takes the defaults that are in force where it is first named.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from itertools import pairwise, product

from rcpc_logic.formats.graphs.diagram import check_edge_count
from rcpc_logic.formats.graphs.tokens import C_COMMENT, Tokens, lexicon
from rcpc_logic.model.errors import InputError
from rcpc_logic.model.names import joined

Attributes = dict[str, str]

COMMENT = rf"{C_COMMENT}|#[^\n]*+"
_LETTER = r"[A-Za-z_]|[^\x00-\x7f\s]"
# Graphviz cuts 2nd or IL-6 into two nodes, and takes a no-break space for a letter. Here each is refused.
_LEXICON = lexicon(rf"[ \t\r\n]++|{COMMENT}", r'->|--|"(?:[^"\\]++|\\.)*"|(?:[\w.]++|[^\x00-\x7f]|-(?=[\d.]))+')
_BARE_ID = re.compile(rf"(?:{_LETTER})(?:{_LETTER}|[0-9])*|-?(?:[0-9]++\.?[0-9]*+|\.[0-9]+)")
_KEYWORDS = ("strict", "graph", "digraph", "subgraph", "node", "edge")
_ESCAPE = re.compile(r"\\.", re.DOTALL)
_UNESCAPED = {'\\"': '"', "\\\n": ""}
_ANGLE_BRACKET = re.compile("[<>]")


@dataclass
class DotGraph:
    directed: bool
    attributes: Attributes = field(default_factory=dict)
    nodes: dict[str, Attributes] = field(default_factory=dict)
    edges: list[tuple[str, str, Attributes]] = field(default_factory=list)
    has_node_statements: bool = False


@dataclass
class _Subgraph:
    """A name that comes again in the same parent reopens the subgraph, with its nodes and its own defaults."""

    nodes: set[str] = field(default_factory=set)
    defaults: dict[str, Attributes] = field(default_factory=lambda: {"graph": {}, "node": {}, "edge": {}})
    named: dict[str, _Subgraph] = field(default_factory=dict)


def parse_dot(text: str) -> DotGraph:
    return _Parser(text).parse()


class _Parser:
    def __init__(self, text: str) -> None:
        self.tokens = Tokens(text, _LEXICON, "DOT")
        self.strict = self.tokens.skip("strict")
        self.graph = DotGraph(directed=self.tokens.expect("graph", "digraph") == "digraph")
        self.open: list[_Subgraph] = []
        self.rank: dict[str, int] = {}
        self.restatable: dict[tuple[str, str, str | None], Attributes] = {}

    def parse(self) -> DotGraph:
        if self.tokens.next != "{":
            self.identifier()
        self.body(root := _Subgraph())
        self.tokens.expect("")
        self.graph.attributes = root.defaults["graph"]
        return self.graph

    def body(self, subgraph: _Subgraph) -> None:
        self.tokens.check_nesting(len(self.open))
        self.tokens.expect("{")
        self.open.append(subgraph)
        while not self.tokens.skip("}"):
            self.statement()
            self.tokens.skip(";")
        self.open.pop()

    def statement(self) -> None:
        tokens, defaults = self.tokens, self.open[-1].defaults
        if (subject := tokens.next.lower()) in defaults:
            tokens.take()
            if tokens.next != "[":
                raise tokens.error(f"'[' after {subject}, which is a name only in quotes")
            defaults[subject] |= self.attributes()
        elif self.at_subgraph():
            self.edges_from(self.subgraph())
        else:
            name = self.identifier()
            if tokens.skip("="):
                defaults["graph"][name] = self.identifier()
                return
            names = self.node_list(name)
            if tokens.next in ("->", "--"):
                self.edges_from(names)
                return
            self.graph.has_node_statements = True
            attributes = self.attributes()
            for name in names:
                self.graph.nodes[name] |= attributes

    def edges_from(self, first: list[str] | _Subgraph) -> None:
        ends = [first]
        while self.tokens.next in ("->", "--"):
            if (self.tokens.next == "->") != self.graph.directed:
                raise self.tokens.error("'->' in a digraph" if self.graph.directed else "'--' in a graph")
            self.tokens.take()
            ends.append(self.subgraph() if self.at_subgraph() else self.node_list(self.identifier()))
        attributes = self.attributes()
        for left, right in pairwise(ends):
            tails, heads = self.nodes_of(left), self.nodes_of(right)
            check_edge_count(len(self.graph.edges) + len(tails) * len(heads))
            for tail, head in product(tails, heads):
                self.edge(tail, head, attributes.get("key")).update(attributes)

    def nodes_of(self, end: list[str] | _Subgraph) -> list[str]:
        """A subgraph's come in the order in which the graph met them, which decides an undirected edge's tail."""
        return sorted(end.nodes, key=self.rank.__getitem__) if isinstance(end, _Subgraph) else end

    def edge(self, tail: str, head: str, key: str | None) -> Attributes:
        """In a strict graph, or with the same key, an edge that is stated again is the same edge."""
        a, b = (tail, head) if self.graph.directed else sorted((tail, head))
        identity = a, b, None if self.strict else key
        if (edge := self.restatable.get(identity)) is None:
            self.graph.edges.append((tail, head, edge := self.in_force("edge")))
            if self.strict or key is not None:
                self.restatable[identity] = edge
        elif key not in (None, edge.get("key")):
            raise InputError(f"a strict graph has one edge for {joined((a, b), ' and ')}, but it is given two keys")
        return edge

    def at_subgraph(self) -> bool:
        return self.tokens.next.lower() in ("{", "subgraph")

    def subgraph(self) -> _Subgraph:
        subgraph, parent = _Subgraph(), self.open[-1]
        if self.tokens.skip("subgraph") and self.tokens.next != "{":
            subgraph = parent.named.setdefault(self.identifier(), subgraph)
        self.body(subgraph)
        return subgraph

    def node_list(self, first: str) -> list[str]:
        names = [self.node(first)]
        while self.tokens.skip(","):
            names.append(self.node(self.identifier()))
        return names

    def node(self, name: str) -> str:
        for _ in ("port", "side"):
            if self.tokens.skip(":"):
                self.identifier()
        if name not in self.graph.nodes:
            self.graph.nodes[name] = self.in_force("node")
            self.rank[name] = len(self.rank)
        for subgraph in self.open:
            subgraph.nodes.add(name)
        return name

    def in_force(self, subject: str) -> Attributes:
        return {key: value for subgraph in self.open for key, value in subgraph.defaults[subject].items()}

    def attributes(self) -> Attributes:
        attributes = {}
        while self.tokens.skip("["):
            while not self.tokens.skip("]"):
                key = self.identifier()
                self.tokens.expect("=")
                attributes[key] = self.identifier()
                self.tokens.skip(";", ",")
        return attributes

    def identifier(self) -> str:
        token = self.tokens.next
        if _BARE_ID.fullmatch(token) and token.lower() not in _KEYWORDS:
            return self.tokens.take()
        parts = [self.string()]
        while self.tokens.skip("+"):
            parts.append(self.string())
        return "".join(parts)

    def string(self) -> str:
        """Text in double quotes, or between angle brackets that may hold more of them."""
        tokens = self.tokens
        if len(tokens.next) > 1 and tokens.next[0] == '"':
            return _ESCAPE.sub(lambda escape: _UNESCAPED.get(escape[0], escape[0]), tokens.take()[1:-1])
        if tokens.next == "<":
            start, depth = tokens.start, 0
            for bracket in _ANGLE_BRACKET.finditer(tokens.text, start):
                depth += 1 if bracket[0] == "<" else -1
                if depth == 0:
                    tokens.resume_at(bracket.end())
                    return tokens.text[start + 1 : bracket.start()]
        raise tokens.error("a name, in a pair of double quotes unless it is a plain word or number")
