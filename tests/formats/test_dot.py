"""DOT, as Graphviz reads it."""

import json
import random
import shutil
import subprocess
from collections import Counter

import pytest

import rcpc_logic as rl
from rcpc_logic.formats.graphs import dot
from rcpc_logic.formats.graphs.dot_syntax import parse_dot
from rcpc_logic.formats.graphs.files import format_of, parse_graph

needs_graphviz = pytest.mark.skipif(shutil.which("dot") is None, reason="Graphviz is not installed")

NAMES = ["a", '"a"', "<a>", "b", "b:n", "c:p:s", '"c" + ""', "d", '"d\\\n"', "é", "-1.5", '"x y"', '"q\\"r"', '"node"']
SETTINGS = {
    "dir": ["forward", "back", "both", "none", '""'],
    "arrowhead": ["none", "normal", "odot", "vee", '""'],
    "arrowtail": ["none", "normal", "odot", "oinv", '""'],
    "style": ["invis", '"invis,dashed"', '"bold, invis"', "dashed", "solid", '""'],
    "label": ['"x -> y; }"', "<<b>[dir=none]</b>>", '"// no remark"', '"\\\\"'],
}
GAPS = [" "] * 8 + ["\n", "\t", "/* a -> z */", "// b -> z\n", "\n# c -> z\n"]


class Generator:
    """Valid DOT, as a list of tokens."""

    def __init__(self, rng):
        self.rng = rng
        self.kind = rng.choice(["digraph", "DiGraph", "graph"])
        self.strict = rng.random() < 0.4

    def graph(self):
        name = self.rng.choice([[], ["g"], ['"a, {b}"']])
        return [*(["strict"] if self.strict else []), self.kind, *name, *self.body(depth=0)]

    def body(self, depth):
        tokens = []
        for _ in range(self.rng.randint(0, 2) if depth else self.rng.randint(2, 6)):
            tokens += self.statement(depth) + self.rng.choice([[], [";"]])
        return ["{", *tokens, "}"]

    def statement(self, depth):
        choice = self.rng.random()
        if choice < 0.25:
            return [self.rng.choice(["edge", "EDGE"]), *self.attributes()]
        if choice < 0.35:
            return self.rng.choice([["ranksep", "=", "1"], ["node", "[", "shape", "=", "box", "]"]])
        tokens = self.end(depth)
        arrows = self.rng.choice([0, 1, 1, 1, 2])
        for _ in range(arrows):
            tokens += ["--" if self.kind == "graph" else "->", *self.end(depth)]
        while arrows and self.rng.random() < 0.5:
            tokens += self.attributes()
        if arrows and not self.strict and self.rng.random() < 0.3:
            tokens += ["[", "key", "=", self.rng.choice("01"), "]"]
        return tokens

    def end(self, depth):
        choice = self.rng.random()
        if choice < 0.25 and depth < 3:
            return self.rng.choice([[], ["subgraph"], ["subgraph", "s"], ["subgraph", "s"]]) + self.body(depth + 1)
        return [self.rng.choice(NAMES), *([",", self.rng.choice(NAMES)] if choice > 0.8 else [])]

    def attributes(self):
        tokens = []
        for key in self.rng.sample(sorted(SETTINGS), self.rng.randint(0, 3)):
            tokens += [self.rng.choice([key, f'"{key}"']), "=", self.rng.choice(SETTINGS[key])]
            tokens += self.rng.choice([[], [","], [";"]])
        return ["[", *tokens, "]"]


def generated(seed, spoil=False):
    rng = random.Random(seed)
    tokens = Generator(rng).graph()
    if spoil:
        tokens[rng.randrange(len(tokens))] = rng.choice(["", "", ";", ",", "->", "--", "{", "]", "=", "+", "a"])
    return "".join(token + rng.choice(GAPS) for token in tokens)


def graphviz(text, output):
    return subprocess.run(["dot", "-Kcirco", f"-T{output}"], input=text, capture_output=True, encoding="utf-8")


def drawings(texts):
    """For each graph, the nodes and the marks in Graphviz's own drawing instructions."""
    rest = graphviz("\n".join(texts), "json").stdout
    while rest := rest.lstrip():
        graph, end = json.JSONDecoder(strict=False).raw_decode(rest)
        rest = rest[end:]
        nodes = {node["_gvid"]: node["name"] for node in graph.get("objects", [])[graph["_subgraph_cnt"] :]}
        edges = [
            (nodes[edge["tail"]], drawn_mark(edge, "_tdraw_"), drawn_mark(edge, "_hdraw_"), nodes[edge["head"]])
            for edge in graph.get("edges", ())
            if "_draw_" in edge
        ]
        yield set(nodes.values()), Counter(edges)


def drawn_mark(edge, key):
    shapes = {step["op"].lower() for step in edge.get(key, ())}
    return "circle" if "e" in shapes else "head" if "p" in shapes else "tail"


@needs_graphviz
def test_generated_files_read_as_graphviz_draws_them(count=400):
    texts = [generated(seed) for seed in range(count)]
    compared = 0
    for text, drawing in zip(texts, drawings(texts), strict=True):
        assert format_of(text, "file") == "dot"
        try:
            diagram = dot.parse(text, None)
        except rl.InputError as error:
            assert "early versions of Tetrad" in str(error), text
            continue
        # Two opposite arcs are read as an undirected edge, so there only the ends of the lines are compared.
        arcs = {(a, b) for a, *marks, b in drawing[1] if marks == ["tail", "head"] and a != b}
        two_way = {(a, b) for a, b in arcs if (b, a) in arcs}
        ours, drawn = (
            Counter(edge[::3] if edge[::3] in two_way else edge for edge in edges)
            for edges in (diagram.edges, drawing[1].elements())
        )
        assert (set(diagram.variables), ours) == (drawing[0], drawn), text
        compared += 1
    assert compared > 0.9 * count


@needs_graphviz
def test_spoilt_files_are_errors_where_they_are_to_graphviz(count=60):
    outcomes = Counter()
    for seed in range(count):
        text = generated(seed, spoil=True)
        run = subprocess.run(["nop", "-p"], input=text, capture_output=True, encoding="utf-8")
        # An attribute macro, `edge a = [...]`, is parsed only to be called not implemented.
        valid = "syntax error" not in run.stderr and "macros" not in run.stderr
        outcomes[valid] += 1
        if valid:
            parse_dot(text)
        else:
            with pytest.raises(rl.InputError, match="not valid DOT"):
                parse_dot(text)
    assert len(outcomes) == 2


@needs_graphviz
def test_graphviz_draws_the_marks_that_we_write():
    pag = rl.Pattern(list("abcde"), [("a", "b")], [], [("b", "c")], partial=[("d", "c")], circles=[("d", "e")])
    edges = ["a tail head b", "b head head c", "d circle head c", "d circle circle e"]
    assert list(drawings([dot.write(pag)])) == [(set("abcde"), Counter(tuple(edge.split()) for edge in edges))]
    assert parse_graph(graphviz(dot.write(pag), "canon").stdout, "dot").to_dict()["partial"] == [["d", "c"]]


def edges(text, variables=None):
    pattern = parse_graph(text, "dot", variables)
    signs = {"directed": ">", "undirected": "-", "bidirected": "=", "partial": ")", "circles": "o"}
    return " ".join(sorted(sign.join(pair) for key, sign in signs.items() for pair in getattr(pattern, key)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('digraph { edge [dir=none]; A -> B [dir=""]; C -> D }', "A>B C-D"),
        ("digraph { A -> B; edge [dir=none]; C -> D }", "A>B C-D"),
        ("digraph { A -> B [arrowtail=normal] }", "A>B"),
        ('digraph { A -> B [style="invis,dashed"]; A -> C [color=transparent]; B -> C }', "B>C"),
        ('digraph { <A> -> B ["dir"="none"]; A -> C }', "A-B A>C"),
        ("strict digraph { A -> B [kind=undirected]; B -> A [kind=undirected]; B -> C [kind=directed] }", "A-B B>C"),
        ("digraph { A -> B [kind=partial]; B -> C [kind=circles]; C -> B [kind=circles] }", "A)B BoC"),
        ("digraph { A -> {B, C}; A, B [shape=box]; C -> D [color=red; dir=none] }", "A>B A>C C-D"),
        ("strict digraph { A -> B; A -> B [dir=none] }", "A-B"),
        ("strict graph { A -- B; B -- A [dir=forward] }", "A>B"),
        ("strict graph { A; B; {B A} -- {B A} [style=invis]; B -- A [style=solid, dir=back] }", "B>A"),
        ("strict digraph { A -> B; B -> A; B -> C }", "A-B B>C"),
        ("digraph { A -> B [color=r]; B -> A [color=r] }", "A=B"),
        ("digraph { A -> B [kind=directed]; B -> A [kind=directed] }", "A=B"),
        ("digraph {" + "{" * 90 + "A -> B" + "}" * 90 + "}", "A>B"),
        ('digraph g { "A" -> "B" [dir=both, arrowtail=odot, arrowhead=normal]; }', "A)B"),
        ('digraph { node [label="v\\N"]; 1 -> 2 }', "v1>v2"),
    ],
)
def test_edges(text, expected):
    assert edges(text) == expected


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("graph { A -> B }", "'--' in a graph"),
        ("digraph {\n A -- B }", "line 2: .*'->' in a digraph"),
        ("digraph { IL-6 -> B }", "'IL-6'.*quotes"),
        ("digraph { A\xa0-> B }", "xa0"),
        ('digraph { "A -> B }', "quotes"),
        ("digraph { A } digraph { B }", "expected the end of the file"),
        ("digraph { A -> B [dir=None] }", "did you mean 'none'"),
        ("digraph { A -> B [arrowhead=None] }", "arrow shape 'None'"),
        ("digraph { A -> B [arrowhead=invodot] }", "arrow shape"),
        ('digraph g { "A" -> "B" [arrowtail=normal, arrowhead=none]; }', "Add dir=both"),
        ("digraph { A -> B [kind=directed, dir=none] }", "other marks"),
        ("digraph { A -> B [type=bidirected] }", "type='bidirected'"),
        ('digraph { A -> B [endpoints="(2, 1)"] }', "endpoints="),
        ("digraph { A -> B; A -> B [dir=none] }", "both A --> B and A --- B"),
        ("digraph { 0 [label=A]; 1 [label=A] }", "named twice"),
        ("digraph { U [observed=no]; U -> A }", "U is declared hidden"),
        ("digraph { fontsize=18; dpi=200; 0 [label=L, shape=square]; 1 [label=A] }", "L is declared hidden"),
        ("digraph {" + "{" * 5000, "nested"),
        ("digraph { {%s} -> {%s} }" % ((" ".join(map(str, range(1001))),) * 2), "edges, which is the limit"),
    ],
    ids=lambda value: value[:40],
)
def test_refusals(text, words):
    with pytest.raises(rl.InputError, match=words):
        parse_graph(text, "dot")


def test_only_a_file_without_node_statements_may_leave_out_isolated_variables():
    assert parse_graph('digraph g { "A" -> "B" }', "dot", list("ABC")).variables == ("A", "B", "C")
    assert parse_graph("digraph g {\n}", "dot", list("AB")).variables == ("A", "B")
    assert parse_graph("digraph { A; B; A -> B }", "dot", list("ABC")).variables == ("A", "B")


def test_an_invisible_spacer_is_no_variable():
    assert parse_graph("digraph { s [style=invis]; s -> A [style=invis]; A -> B }", "dot").variables == ("A", "B")


def test_causal_learns_default_labels_are_positions():
    text = "digraph { fontsize=18; dpi=200; 0 [label=X1]; 1 [label=X2]; 0 -> 1 }"
    assert edges(text, ["b", "a"]) == "b>a"
    with pytest.raises(rl.InputError, match="by position"):
        edges(text, ["X2", "X1"])
