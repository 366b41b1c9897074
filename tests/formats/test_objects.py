"""Other libraries' results. The stand-ins have the attributes of pgmpy 1.1, causal-learn 0.1.4,
pywhy-graphs 0.1 and andrey 0.10.
"""

from itertools import combinations, pairwise
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rcpc_logic as rl
from drawn import pags, patterns
from rcpc_logic.formats.graphs.objects import as_pattern

ABC = ["a", "b", "c"]


def causal_learn(cells, names=("X1", "X2", "X3"), **more):
    return SimpleNamespace(graph=np.array(cells), get_node_names=lambda: list(names), **more)


def andrey(kind, edges, labels=None, node_types=None):
    graph = SimpleNamespace(kind=kind, labels=labels, n_nodes=3, node_types=node_types, to_edges=lambda: edges)
    return SimpleNamespace(structure=graph)


def pywhy(**layers):
    graphs = {kind: (nx.DiGraph if kind in ("directed", "circle") else nx.Graph)(arcs) for kind, arcs in layers.items()}
    return SimpleNamespace(nodes=ABC, get_graphs=lambda: graphs, **{f"{kind}_edge_name": kind for kind in layers})


class Ancestral(nx.Graph):
    valid_marks = frozenset(">-o")

    @classmethod
    def of(cls, *edges):
        return cls([(a, b, {"marks": {a: at_a, b: at_b}}) for a, at_a, at_b, b in edges])


class ADMG(nx.MultiDiGraph):
    pass


class WithLatents(nx.DiGraph):
    latents = frozenset("b")


def test_results_are_taken_as_they_are():
    oracle = rl.Graph(["c", "b", "a", "lone"], ["c -> b", "b -> a"])
    both_ways = nx.DiGraph([("a", "b"), ("b", "a"), ("b", "c"), ("c", "b")])
    cells = np.array([[0, -1, 0, 0], [-1, 0, -1, 0], [0, -1, 0, 0], [0, 0, 0, 0]])
    by_position = SimpleNamespace(G=causal_learn(cells, ["X1", "X2", "X3", "X4"]))
    for graph in (both_ways, nx.Graph(both_ways), SimpleNamespace(causal_graph_=both_ways), by_position):
        report = rl.verify(oracle, graph)
        assert (report.status, report.pattern.undirected) == ("sound", (("a", "b"), ("b", "c")))
    with pytest.raises(rl.InputError, match="which way"):
        rl.verify(oracle, cells)


@pytest.mark.parametrize(
    "result",
    [
        (causal_learn([[0, 2, 0], [1, 0, 1], [0, -1, 0]]), []),
        Ancestral.of("b>oa", "b>-c"),
        pywhy(directed=["ab", "cb"], circle=["ba"], bidirected=[], undirected=[]),
        andrey("pag", [(0, 1, 3, 2), (1, 2, 2, 1)]),
        nx.MultiDiGraph([("a", "b", {"endpoints": (3, 2)}), ("b", "c", {"endpoints": (2, 1)})]),
    ],
)
def test_pags_keep_their_marks(result):
    assert as_pattern(result, ABC) == rl.Pattern(ABC, [("c", "b")], partial=[("a", "b")])


@pytest.mark.parametrize(
    "result",
    [
        causal_learn([[0, -1, 0], [1, 0, 0], [0, 0, 0]], pag=True),
        Ancestral.of("a->b"),
        andrey("pag", [(0, 1, 1, 2)], labels=tuple(ABC)),
    ],
)
def test_a_declared_mag_or_pag_needs_no_circle(result):
    assert as_pattern(result, ABC) == rl.Pattern(ABC, [("a", "b")], hidden_causes=True)


@settings(max_examples=100)
@given(st.one_of(patterns(), pags()))
def test_our_own_networkx_graph(pattern):
    read = as_pattern(pattern.to_networkx(), pattern.variables)
    for key in ("directed", "undirected", "bidirected", "partial", "circles", "hidden_causes"):
        assert getattr(read, key) == getattr(pattern, key)


@pytest.mark.parametrize(
    ("result", "words"),
    [
        (ADMG([("a", "b")]), "ADMG"),
        (pywhy(directed=["ab", "bc"], bidirected=["ac"]), "is not a MAG"),
        (pywhy(directed=[], circle=["ab"]), "needs selection"),
        (nx.MultiDiGraph([("a", "b", {"type": "bidirected"})]), "bidirected"),
        (nx.DiGraph([("a", "b", {"dir": "none"})]), "DOT file"),
        (Ancestral.of("a--b"), "needs selection"),
        (Ancestral.of("a*>b"), "not understood"),
        (WithLatents([("b", "a"), ("b", "c")]), "b is declared hidden"),
        (andrey("dag", [], node_types=[0, 1, 0]), "b is declared hidden"),
        (causal_learn([[0, 4, 0], [5, 0, 0], [0, 0, 0]]), "no edge in the causal-learn convention"),
    ],
)
def test_refusals(result, words):
    with pytest.raises(rl.InputError, match=words):
        as_pattern(result, ABC)


def test_other_holders_of_a_pattern():
    assert as_pattern(pywhy(directed=["ab"], undirected=["bc"]), ABC) == rl.Pattern(ABC, [("a", "b")], [("b", "c")])
    assert as_pattern(pywhy(directed=[], circle=["ab", "ba"]), ABC).circles == (("a", "b"),)
    dag = causal_learn([[0, -1, 0], [1, 0, 0], [0, 0, 0]], [lambda name=name: name for name in ABC])
    assert as_pattern(dag, ABC).directed == (("a", "b"),)
    colours = {(0, 1): "r", (1, 0): "r", (1, 2): "g", (2, 1): "g"}
    nx_graph = nx.DiGraph([(*arc, {"color": colour}) for arc, colour in colours.items()])
    assert as_pattern(nx_graph, ABC) == rl.Pattern(ABC, [], [("b", "c")], [("a", "b")])


def test_causal_learns_names_are_not_guessed_at():
    cells, columns = [[0, -1, 0], [1, 0, 0], [0, 0, 0]], ["X3", "X2", "X1"]
    assert as_pattern(causal_learn(cells, columns), columns).directed == (("X3", "X2"),)
    assert as_pattern(causal_learn(cells), ["X2", "X1", "y"]).directed == (("X2", "X1"),)
    with pytest.raises(rl.InputError, match="its X1 may be the input's X3"):
        as_pattern(causal_learn(cells), columns)


def test_separating_sets_are_kept():
    sepset = np.empty((3, 3), object)
    sepset[0, 2] = sepset[2, 0] = [(), (np.int64(1),), (np.int64(1),)]
    chain = causal_learn([[0, -1, 0], [-1, 0, -1], [0, -1, 0]])
    estimator = SimpleNamespace(causal_graph_=nx.Graph(["ab", "bc"]), separating_sets_={frozenset("ac"): ("b",)})
    for result in (SimpleNamespace(G=chain, sepset=sepset), estimator):
        assert list(map(str, as_pattern(result, ABC).separating_sets)) == ["a and c are independent given b"]


def test_a_wide_graph_keeps_only_its_largest_separating_sets():
    names = [f"v{number}" for number in range(100)]
    sets = {frozenset((names[a], names[b])): names[a + 1 : min(b, a + 2)] for a, b in combinations(range(100), 2)}
    sets[frozenset(("v90", "v99"))] = names[91:99]
    result = SimpleNamespace(causal_graph_=nx.Graph(pairwise(names)), separating_sets_=sets)
    kept = as_pattern(result, names).separating_sets
    assert len(kept) < len(sets) / 2
    assert max(len(fact.given) for fact in kept) == 8
