"""Graph files of other tools."""

from dataclasses import replace

import pytest
from hypothesis import given, settings

import rcpc_logic as rl
from drawn import pags, patterns
from rcpc_logic.formats.graphs.bif import parse_network
from rcpc_logic.formats.graphs.files import FORMATS, format_of, graph_text, parse_graph, parse_oracle
from rcpc_logic.render.pictures import PICTURES

REFUSED = {
    "tetrad": {"two words", "a,b", "x&amp;y"},
    "dot": {"a\\"},
    "dagitty": {"a\\", "node"},
    **{name: {"=1+1"} for name in ("pcalg", "adjacency", "pcalg-pag")},
}
READ_AND_WRITTEN = [name for name in FORMATS if name not in ("bif", *PICTURES)]


@pytest.mark.parametrize("name", READ_AND_WRITTEN)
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


@pytest.mark.parametrize("name", READ_AND_WRITTEN)
@settings(max_examples=60)
@given(pag=pags())
def test_round_trip_with_hidden_causes(name, pag):
    has_circles = bool(pag.partial or pag.circles)
    no_code = {"pcalg": has_circles, "adjacency": has_circles or pag.bidirected}.get(name)
    if no_code or REFUSED.get(name, set()) & set(pag.variables):
        with pytest.raises(rl.InputError, match=r"cannot hold the name|no code for"):
            graph_text(pag, name)
        return
    recorded = has_circles or name in ("json", "dagitty", "dot")
    assert parse_graph(graph_text(pag, name), name, pag.variables) == replace(pag, hidden_causes=recorded)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("tetrad", "Graph Nodes:\na;b;c;d;e\n\nGraph Edges:\n1. b <-o a\n2. b <-> c\n3. c --> d dd nl\n4. a o-o e"),
        ("dagitty", "pag { b <-@ a @-@ e; b <-> c -> d }"),
        ("causal-learn", "0 2 0 0 2\n1 0 1 0 0\n0 1 0 -1 0\n0 0 1 0 0\n2 0 0 0 0"),
        ("pcalg-pag", "0 2 0 0 1\n1 0 2 0 0\n0 2 0 2 0\n0 0 3 0 0\n1 0 0 0 0"),
    ],
)
def test_each_format_gives_the_same_pag(name, text):
    pag = parse_graph(text, name, list("abcde"))
    assert (pag.partial, pag.bidirected, pag.directed, pag.circles) == tuple(
        (tuple(pair),) for pair in ("ab", "bc", "cd", "ae")
    )


def test_a_format_that_cannot_record_hidden_causes_says_so(tmp_path):
    mag = parse_graph("mag { a -> b }", "dagitty")
    assert "--hidden-causes" in rl.write_graph(mag, tmp_path / "mag.txt")
    assert rl.write_graph(mag, tmp_path / "mag.dot") is None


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
        ("dagitty", 'strict PDAG "x {" { graph [bb="0,0,1,1"] "a" + "" -> c [pos="1,2"] b [exposure; e] b->c d--a }'),
        (
            "tetrad",
            "A log\nGraph Nodes:\na b c d\nGraph Edges:\n1. a --> c\n2. b --> c\n3. a --- d\n"
            "4. b ... d [no edge]:0.8000;[b --> d]:0.2000;[edge]:0.2000",
        ),
        ("pcalg", ",a,b,c,d\n4,1,0,0,0\n3,1,1,0,0\n2,0,0,0,0\n1,0,0,0,1"),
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
        ("pcalg", ",a,b,,c,d\n0.0,0,0,,0,1\n1.0,0,0,,0,0\n2.0,1,1,,0,0\n3.0,1,0,,0,0"),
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


def test_a_table_whose_first_column_is_a_keyword_is_no_graph():
    assert format_of("network\tsize\nlan\t3\n{wan}\t4", "table.txt") is None


def test_old_tetrad_heading_of_ambiguous_triples():
    text = "Graph Nodes:\nA;B;C\n\nGraph Edges:\n1. A --- B\n2. B --- C\n\n"
    text += "Ambiguous\xa0triples (i.e.\nabout whether they are colliders or not): \n<C, B, A>"
    assert parse_graph(text, "tetrad").ambiguous == (("A", "B", "C"),)


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("0 1\n0 0", [], "--graph-format"),
        ("0 -1\n1 0", ["--graph-format", "pcalg"], "is --graph-format right"),
        ('"",', ["--graph-format", "pcalg"], "square"),
        ("0 1 0\n0 0", ["--graph-format", "pcalg"], "square"),
        ("0 -1\n1 0", ["--graph-format", "adjacency"], "is --graph-format right"),
        (",a,b\n1,0,1\n7,0,0", ["--graph-format", "adjacency"], "row labels"),
        (",a\n1,0\n2,0", ["--graph-format", "adjacency"], "empty name"),
        ("0 2\n-1 0", ["--graph-format", "causal-learn"], "X1 o-- X2 needs selection"),
        ("0 3\n1 0", ["--graph-format", "pcalg-pag"], "X1 o-- X2 needs selection"),
        ("Graph Nodes:\nA;B;C\n\nGraph Edges:\n1. A o-> B\n2. B --- C", [], "B --- C needs selection"),
        ("Graph Nodes:\nA;[S]\n\nGraph Edges:\n1. A --> S", [], "S is declared a selection variable"),
        ("Graph Nodes:\nA;(L)\n\nGraph Edges:\n1. L --> A", [], "L is declared hidden"),
        ("Graph Nodes:\nA;B\n\nGraph Edges:\n1. A -> B", [], "line 5"),
        ("Graph Nodes:\nA;B;C\n\nGraph Edges:\n1. A --> B --> C", [], "one edge"),
        ("Graph Nodes:\nA;B\n\nGraph Edges:\n\nMore:\n1. A --> B", [], "outside the section"),
        ("Graph Nodes:\nA\n\nGraph Edges:\n\nGraph Nodes:\nB", [], "one graph"),
        ("Graph Nodes:\nA;B;C\n\nGraph Edges:\n\nUnderlined:\n<A, B, C>", [], "outside the section"),
        ("mag { a -- b }", [], "a --- b needs selection"),
        ("pag { a -> b -> a }", [], "one edge for a pair"),
        ("dag { a -> s; s [selected] }", [], "s is declared a selection variable"),
        ('dag { U [u, pos="1,2"] U -> b }', [], "U is declared hidden"),
        ("dag { a -> b; a <-> b }", [], "one edge for a pair"),
        ("dag { x -> m -> y; x <-> y }", [], "is not a MAG"),
        ("dag { a <-> b <-> c <-> d; b -> d; c -> a }", [], "is not a MAG"),
        ("dag { node [shape=box] }", [], "no variable called node"),
        ("dag { a [latent }", [], "not valid dagitty"),
        ("dag {\na -> \n}", [], "line 3"),
        ('{"variables": ["A", "B"], "hidden_causes": true, "undirected": [["A", "B"]]}', [], "needs selection"),
        ('{"variables": ["A", "B"], "hidden_causes": true, "directed": [["A", "B"], ["B", "A"]]}', [], "one edge"),
        ('{"variables": ["(A)"]}', [], "cannot hold the name"),
        ("variable A { }\nprobability ( A ) { }\nprobability ( A ) { }", [], "line 3: A has a second"),
        ("variable A { }\nprobability ( A | B ) { }", [], "unknown variable 'B'"),
        ("variable A { }\nprobability ( A ) { table 0.5,", [], "the end of the file"),
        ("variable A { }", [], "cut short"),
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


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("dagitty", "dag { a -> b <- L -> c <- d; L [latent] }"),
        ("dagitty", "dag { a -> b <-> c <- d }"),
        ("dagitty", "a -> b <-> c <- d"),
        ("dagitty", "mag { a -> b <-> c <- d }"),
        ("tetrad", "Graph Nodes:\na;b;(L);c;d\n\nGraph Edges:\n1. a --> b\n2. L --> b\n3. L --> c\n4. d --> c"),
        ("dot", "digraph { hidden_causes=true; a -> b; b -> c [dir=both]; d -> c }"),
        (
            "json",
            '{"variables": ["a", "b", "c", "d"], "hidden_causes": true, "directed": [["a", "b"], ["d", "c"]],'
            '"bidirected": [["b", "c"]]}',
        ),
    ],
)
def test_hidden_variables_of_an_input(name, text):
    oracle = parse_oracle(text, name)
    assert (oracle.variables, len(oracle.hidden)) == (tuple("abcd"), 1)
    statements = [("b", "c", "ad"), ("a", "c", ""), ("a", "c", "b"), ("a", "d", "b"), ("a", "d", "bc")]
    assert [oracle.independent(x, y, list(given)) for x, y, given in statements] == [False, True, False, True, False]


def test_a_mag_as_input_allows_hidden_causes_that_it_does_not_show():
    oracle = parse_oracle("mag { U1 -> b }", "dagitty")
    assert (oracle.variables, oracle.hidden) == (("U1", "b"), ("U2",))


def test_a_dag_with_bidirected_edges_that_is_a_mag_is_read_as_one():
    assert parse_graph("dag { a -> b <-> c }", "dagitty") == parse_graph("mag { a -> b <-> c }", "dagitty")


def test_names_with_spaces_as_causal_learn_prints_them():
    text = "Graph Nodes:\nage;age group;birth year\n\nGraph Edges:\n1. birth year --> age group"
    assert parse_graph(text, "tetrad").directed == (("birth year", "age group"),)


def test_bif_comments_and_properties_are_not_live_text():
    text = """/* graph g { */ network "a // b" { property url = http://x/y ; }
    variable A {// variable Z { }
      property "probability ( A | B ); }" ;
      type discrete[2] { "x y", Asy/Patch };
    }
    variable "B C" { type discrete [ 1 ] { <5 }; }//probability ( A | "B C" ) { }
    probability ( A ) { table 0.5 0.5; }/*probability ( A | "B C" ) { }*/
    probability("B C" A){ ("x y") 1; default 1.0; }
    """
    assert format_of(text, "file") == "bif"
    assert parse_network(text) == (
        {"A": ["x y", "Asy/Patch"], "B C": ["<5"]},
        {"A": ([], {"table": ["0.5", "0.5"]}), "B C": (["A"], {("x y",): ["1"], "default": ["1.0"]})},
    )
