"""Graph and knowledge files of other tools."""

from types import SimpleNamespace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings

import rcpc_logic as rl
from drawn import patterns
from rcpc_logic.formats.graphs.files import FORMATS, format_of, graph_text, parse_graph
from rcpc_logic.formats.knowledge import as_knowledge

REFUSED = {
    "tetrad": {"two words", "a,b", "x&amp;y"},
    "dot": {"a\\"},
    **{name: {"=1+1"} for name in ("pcalg", "adjacency", "pcalg-pag")},
}


@pytest.mark.parametrize("name", [name for name in FORMATS if name not in ("bif", "svg")])
@settings(max_examples=100)
@given(pattern=patterns())
def test_round_trip(name, pattern):
    if REFUSED.get(name, set()) & set(pattern.variables) or (name == "adjacency" and pattern.bidirected):
        with pytest.raises(rl.InputError, match=r"cannot hold the name|no code for"):
            graph_text(pattern, name)
        return
    text = graph_text(pattern, name)
    assert format_of(text, "file") == (name if name in ("json", "tetrad", "dagitty", "dot") else None)
    edges_only = rl.Pattern(pattern.variables, pattern.directed, pattern.undirected, pattern.bidirected)
    assert parse_graph(text, name, pattern.variables) == (pattern if name in ("json", "tetrad") else edges_only)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "tetrad",
            "Graph Nodes:\na,b,c,d\n\nGraph Edges:\n1. a --> c dd nl\n2. c <-- b [b --> c]:0.8\n"
            "3. a --- d\n\nGraph Attributes:\nBIC: 1",
        ),
        ("dagitty", 'pdag { bb="0,0,1,1" a [pos="1,]"]; {a "b"} -> c [x=1] a -- d }'),
        ("dagitty", "pdag{d--a->c<-b}"),
        (
            "dot",
            "digraph { 0 [label=a]; 1 [label=b]; 2 [label=c]; 3 [label=d]; "
            "0 -> 2 [dir=both, arrowtail=none]; 2 -> 1 [dir=back]; 0 -> 3 [arrowhead=none] }",
        ),
        ("dot", '// remark\ndigraph g { a [label="Age"]; {a b} -> c:n; subgraph s { edge [dir=none]; a -> "d" } }'),
        ("causal-learn", "0 0 -1 -1\n0 0 -1 0\n1 1 0 0\n-1 0 0 0"),
        ("pcalg", '"","a","b","c","d"\n"a",0,0,0,1\n"b",0,0,0,0\n"c",1,1,0,0\n"d",1,0,0,0'),
        ("pcalg", ",a,b,c,d,\nA,0,0,0,1,\nB,0,0,0,0,\nC,1,1,0,0,\nD,1,0,0,0,"),
        ("pcalg", ";a;b;c;d\nd;1;0;0;0\nc;1;1;0;0\nb;0;0;0;0\na;0;0;0;1"),
        ("adjacency", "a,b,c,d\n0,0,-0.7,1\n0,0,2.5,0\n0,0,0,0\n1,0,0,0"),
        (
            "adjacency",
            '"","a","b","c","d"\n"1",FALSE,FALSE,TRUE,TRUE\n'
            '"2",FALSE,FALSE,TRUE,FALSE\n'
            '"3",FALSE,FALSE,FALSE,FALSE\n'
            '"4",TRUE,FALSE,FALSE,FALSE',
        ),
        ("pcalg-pag", "a b c d\na 0 0 2 3\nb 0 0 2 0\nc 3 3 0 0\nd 3 0 0 0"),
    ],
)
def test_each_format_gives_the_same_graph(name, text):
    pattern = parse_graph(text, name, list("abcd"))
    assert (pattern.directed, pattern.undirected) == ((("a", "c"), ("b", "c")), (("a", "d"),))
    assert sorted(pattern.variables) == list("abcd")


def test_old_tetrad_heading_of_ambiguous_triples():
    text = "Graph Nodes:\nA;B;C\n\nGraph Edges:\n1. A --- B\n2. B --- C\n\n"
    text += "Ambiguous triples (i.e.\nabout whether they are colliders or not): \n<C, B, A>"
    assert parse_graph(text, "tetrad").ambiguous == (("A", "B", "C"),)


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("0 1\n0 0", [], "--graph-format"),
        ("0 -1\n1 0", ["--graph-format", "pcalg"], "is --graph-format right"),
        ('"",', ["--graph-format", "pcalg"], "square"),
        ("0 1 0\n0 0", ["--graph-format", "pcalg"], "square"),
        ("0 2\n1 0", ["--graph-format", "causal-learn"], "PAG"),
        ("0 2\n1 0", ["--graph-format", "pcalg-pag"], "PAG"),
        ("Graph Nodes:\nA;B\n\nGraph Edges:\n1. A o-> B", [], "PAG"),
        ("Graph Nodes:\nA;B\n\nGraph Edges:\n1. A -> B", [], "line 5"),
        ("pag { a @-> b }", [], "PAG"),
        ("dag {\na -> \n}", [], "line 3"),
        ("digraph { a -> b [arrowtail=odot, dir=both] }", [], "PAG"),
        ("digraph { a -> ", [], "not valid DOT"),
        ('{"variables": ["A", "B"], "directed": [["A", "B"]], "undirected": [["B", "A"]]}', [], "under both"),
        ('{"variables": ["A", "B", "C"], "colliders": [["A", "B", "C"]]}', [], "not an unshielded triple"),
        ('{"variables": ["A", "B"], "possible": [["A", "B"]]}', [], "would claim a gap"),
        ('{"variables": ["A B"]}', [], "cannot hold the name"),
    ],
)
def test_convert_refuses_with_the_cause(rcpc, tmp_path, text, options, words):
    (tmp_path / "graph").write_text(text)
    (tmp_path / "out.txt").write_text("earlier")
    rcpc("convert", "graph", "--out", "out.txt", *options).refuses(words)
    assert (tmp_path / "out.txt").read_text() == "earlier"


def test_convert_between_matrices_and_text(rcpc, tmp_path):
    (tmp_path / "in.dagitty").write_text("dag { a -> b }")
    rcpc("convert", "in.dagitty", "--out", "pcalg.csv", "--graph-format", "pcalg")
    rcpc("convert", "pcalg.csv", "--out", "plain.csv", "--graph-format", "pcalg", "--out-format", "adjacency")
    assert (tmp_path / "pcalg.csv").read_text() == '"","a","b"\n"a",0,0\n"b",1,0\n'
    assert (tmp_path / "plain.csv").read_text() == '"","a","b"\n"a",0,1\n"b",0,0\n'


def test_a_dag_file_is_an_oracle(rcpc, tmp_path):
    variables = "".join(f"variable {name} {{\n  type discrete [ 2 ] {{ <5, Asy/Patch }};\n}}\n" for name in "ABC")
    families = "probability ( A ) { table 0.5, 0.5; }\nprobability ( B ) { }\nprobability ( C | A, B ) { }"
    (tmp_path / "net.bif").write_text("network unknown {\n}\n" + variables + families)
    assert rcpc("discover", "net.bif", "--json").json["directed"] == [["A", "C"], ["B", "C"]]
    (tmp_path / "open.dagitty").write_text("pdag { a -- b }")
    rcpc("discover", "open.dagitty").refuses("only if it is a DAG")


def test_tetrad_knowledge(tmp_path):
    text = "/knowledge\nrequiredirect\nage x1\n\naddtemporal\n3\n2* x*\n1  age\n\nforbiddirect\ny x*\n"
    (tmp_path / "k.txt").write_text(text)
    assert as_knowledge(tmp_path / "k.txt", ["age", "x1", "x2", "y"]).to_dict() == {
        "required": [["age", "x1"]],
        "forbidden": [["x1", "x2"], ["x2", "x1"], ["y", "x1"], ["y", "x2"]],
        "tiers": [["age"], ["x1", "x2"]],
    }
    with pytest.raises(rl.InputError, match="line 3: unknown variable 'age'"):
        as_knowledge(tmp_path / "k.txt", ["Age", "x1"])


def test_other_libraries_results_are_taken_as_they_are():
    oracle = rl.Graph(["c", "b", "a", "lone"], ["c -> b", "b -> a"])
    both_ways = nx.DiGraph([("a", "b"), ("b", "a"), ("b", "c"), ("c", "b")])
    cells = np.array([[0, -1, 0, 0], [-1, 0, -1, 0], [0, -1, 0, 0], [0, 0, 0, 0]])
    causal_learn = SimpleNamespace(G=SimpleNamespace(graph=cells, get_node_names=lambda: ["X1", "X2", "X3", "X4"]))
    for graph in (both_ways, nx.Graph(both_ways), SimpleNamespace(causal_graph_=both_ways), causal_learn):
        report = rl.verify(oracle, graph)
        assert (report.status, report.pattern.undirected) == ("sound", (("a", "b"), ("b", "c")))
    with pytest.raises(rl.InputError, match="which way"):
        rl.verify(oracle, cells)
