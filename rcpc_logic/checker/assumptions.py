"""Each assumption: the lemmas that it allows, and what it asks of a graph that is Markov."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import combinations, permutations
from typing import NamedTuple

from rcpc_logic.checker.graphs import Graph, Questions
from rcpc_logic.checker.knowledge import agrees
from rcpc_logic.checker.lemmas import Lemma, LemmaCheck
from rcpc_logic.checker.premises import BY_RIVALS, Known, Premises
from rcpc_logic.checker.steps import require
from rcpc_logic.model.bits import members, others, subsets
from rcpc_logic.oracles.arrays import DEPENDENT, INDEPENDENT

Follows = Callable[[Sequence[int]], None]
GraphCheck = Callable[[Premises, Graph, Questions, Follows], None]


def gap(premises: Premises, lemma: Lemma) -> None:
    x, y = lemma.fact(independent=True)[:2]
    require({(x, y), (y, x)}.intersection(lemma.denies("arrow") + lemma.denies("bidirected")), "it is not that gap")


def walk(premises: Premises, lemma: Lemma) -> None:
    lemma.denies_an_open_walk(lemma.fact(independent=True))


def sparser(premises: Premises, lemma: Lemma) -> None:
    """The DAG has no more edges than the rival."""
    require(any(edges > len(lemma.rival.arrows) for *_, edges in lemma.denies("edges")), "the rival is not sparser")


def subgraph(premises: Premises, lemma: Lemma) -> None:
    """A DAG with all the rival's arrows has no others."""
    lemma.has(-premises.atom["arrow", tail, head] for tail, head in lemma.rival.arrows)
    sparser(premises, lemma)


def triangle(premises: Premises, lemma: Lemma) -> None:
    (x, y, z), arrows = lemma.nodes, set(lemma.denies("arrow"))
    sides = {frozenset(arrow) for arrow in arrows}
    require(len(arrows) == 3 and sides == set(map(frozenset, combinations((x, y, z), 2))), "it is not that triangle")
    require(lemma.fact(independent=True).conditions_on(y) == ({(x, y), (z, y)} <= arrows), "its fact closes the path")


def unshielded(premises: Premises, lemma: Lemma) -> None:
    """Either the ends are adjacent, or the clause denies two edges through the middle that the fact leaves open."""
    x, y, z = lemma.nodes
    lemma.has(premises.edge(x, z))
    sides = [[atom for atom in premises.edge(end, y) if -atom in lemma.literals] for end in (x, z)]
    require([len(side) for side in sides] == [1, 1], "it is not that triple")
    collides = sides[0][0] in premises.head(x, y) and sides[1][0] in premises.head(z, y)
    require(lemma.fact(independent=True).conditions_on(y) == collides, "its fact closes the path")


def open_(premises: Premises, lemma: Lemma) -> None:
    (x, y, *given), *_ = lemma.denies("separated")
    lemma.denies_an_open_walk(Known(x, y, frozenset(given), True))


def dominated(premises: Premises, lemma: Lemma) -> None:
    """The rival separates a pair that the DAG joins. So the DAG must separate something that the rival does not."""
    require(any(arrow not in lemma.rival.edges for arrow in lemma.denies("arrow")), "the rival joins that pair too")
    lemma.has(premises.atom["separated", *statement] for statement in _connected_for_nothing(premises, lemma.rival))


@lru_cache(maxsize=1)  # a rival's lemmas come together
def _connected_for_nothing(premises: Premises, dag: Graph) -> list[tuple[int, ...]]:
    """The statements that the DAG connects although they are not known to fail."""
    assert premises.table is not None
    return [
        (x, y, *members(given))
        for x, y in combinations(range(premises.size), 2)
        for given in subsets(others(premises.size, x, y))
        if premises.table[x, given, y] != DEPENDENT and dag.connects(Known(x, y, frozenset(members(given)), True))
    ]


def bridges_no_gap(premises: Premises, graph: Graph, questions: Questions, follows: Follows) -> None:
    require(not any(questions.independent[y] & questions.starts[x] for x, y in graph.edges), "it bridges a gap")


def is_orientation_faithful(premises: Premises, graph: Graph, questions: Questions, follows: Follows) -> None:
    for y in range(premises.size):
        heads = graph.parents[y] | graph.spouses[y]
        for x, z in set(permutations(heads | graph.children[y], 2)) - graph.edges:
            separating = questions.independent[z] & questions.starts[x]
            opening = ~questions.open_at[y] if {x, z} <= heads else questions.open_at[y]
            require(not separating & opening, "an independence goes against one of its unshielded triples")


def has_inseparable_edges(premises: Premises, graph: Graph, questions: Questions, follows: Follows) -> None:
    """Every Markov DAG has such edges. So where frugality is shown by way of this assumption, none is sparser."""
    if premises.table is None or not premises.by_way_of:
        return
    for x, y in graph.arrows:
        sets = list(subsets(others(premises.size, x, y)))
        require((premises.table[x, sets, y] == DEPENDENT).all(), "some set may separate the ends of one of its edges")


def is_faithful(premises: Premises, graph: Graph, questions: Questions, follows: Follows) -> None:
    reached = graph.reached(questions)
    require(not any(map(int.__and__, questions.independent, reached)), "it d-connects an independence")
    for vertex in range(premises.size) if premises.moral is not None else ():
        connected = permutations(graph.collider_connected(vertex), 2)
        require(
            (premises.moral or set()).issuperset(connected), "it connects a pair that is independent given the rest"
        )


def is_frugal(premises: Premises, graph: Graph, questions: Questions, follows: Follows) -> None:
    """Some DAG is frugal, since this one is Markov. The orders or the lemmas show that it has as many edges."""
    edges = len(graph.arrows)
    require(premises.most_edges is None or edges <= premises.most_edges, "it has more edges than the orders allow for")
    if edges > premises.fewest_edges:
        counts = [meaning for meaning in premises.atom if meaning[0] == "edges" and meaning[-1] == edges]
        require(counts, "nothing shows that no Markov DAG is sparser")
        follows([premises.atom[max(counts)]])


def is_minimal(premises: Premises, graph: Graph, questions: Questions, follows: Follows) -> None:
    require(all(len(claim.nodes) < 3 for claim in premises.knowledge.fails), "one arrow at a time cannot show that")
    for arrow in graph.arrows - premises.required:
        if graph.is_markov(questions, without=arrow):
            rest = Graph(premises, [list(premises.names.at(other)) for other in graph.arrows - {arrow}])
            require(not agrees(premises, rest), "it is Markov without one of its arrows")


def is_p_minimal(premises: Premises, graph: Graph, questions: Questions, follows: Follows) -> None:
    """If any rival beats it, a p-minimal one does. By the lemmas, one with all its separations has all its edges."""
    atoms = ((atom, meaning[1:]) for meaning, atom in premises.atom.items() if meaning[0] == "separated")
    lost = [-atom for atom, (x, y, *given) in atoms if not graph.connects(Known(x, y, frozenset(given), True))]
    for arrow in graph.arrows:
        follows(lost + premises.edge(*arrow))


def has_faithful_triangles(premises: Premises, graph: Graph, questions: Questions, follows: Follows) -> None:
    assert premises.table is not None
    for x, y, z in permutations(range(premises.size), 3):
        if graph.edges.issuperset(combinations((x, y, z), 2)):
            middle = 1 << y if {x, z} <= graph.parents[y] else 0
            sets = [given | middle for given in subsets(others(premises.size, x, z) ^ 1 << y)]
            require(
                not (premises.table[x, sets, z] == INDEPENDENT).any(),
                "an independence goes against one of its triangles",
            )


class Assumption(NamedTuple):
    words: str
    lemmas: dict[str, LemmaCheck]
    demands: tuple[GraphCheck, ...]


ASSUMPTIONS = {
    "adjacency-faithful": Assumption(
        "no set separates two adjacent variables", {"gap": gap}, (bridges_no_gap, has_inseparable_edges)
    ),
    "markov": Assumption("nothing more", {}, ()),
    "orientation-faithful": Assumption(
        "no independence goes against an unshielded triple", {"unshielded": unshielded}, (is_orientation_faithful,)
    ),
    "faithful": Assumption(
        "every independence is a separation", {"gap": gap, "walk": walk}, (bridges_no_gap, is_faithful)
    ),
    "frugal": Assumption("no Markov DAG has fewer edges", {"sparser": sparser}, (is_frugal,)),
    "p-minimal": Assumption(
        "no Markov DAG has more d-separations", {"open": open_, "dominated": dominated}, (is_p_minimal,)
    ),
    "minimal": Assumption("every arrow is needed", {"subgraph": subgraph}, (is_minimal,)),
    "triangle-faithful": Assumption(
        "every arrow is needed, and no independence goes against a triangle",
        {"subgraph": subgraph, "triangle": triangle},
        (is_minimal, has_faithful_triangles),
    ),
}


def check_independences(premises: Premises, graph: Graph, questions: Questions) -> None:
    """What the assumptions that go fact by fact ask of a graph, for independences beyond those in the certificate."""
    for name in premises.used:
        for demand in ASSUMPTIONS[name].demands if name not in BY_RIVALS else ():
            demand(premises, graph, questions, lambda clause: None)


def in_words(premises: Premises) -> list[str]:
    """From the certificate's identifiers. Its own sentences are for the reader, and prove nothing."""
    graph = "a MAG: no feedback and no selection" if premises.hidden_causes else "a DAG, with no hidden common cause"
    words = [f"acyclic: the variables form {graph}", "Markov: every dependence has an open path"]
    if premises.data:
        words.append(f"skeleton: the edges are those that the tests give at alpha {premises.data['alpha']:g}")
        words.append(f"tests: a dependence with p below {premises.threshold:.3g} is real")
    else:
        words += (f"{name}: {ASSUMPTIONS[name].words}" for name in premises.stated)
    if premises.axioms != "none":
        words.append(f"axioms: the independences, listed or not, form a {premises.axioms}")
    if premises.proviso:
        words.append("some consistent DAG exists: no set that was left untried separates an edge")
    if premises.knowledge:
        words.append(f"knowledge: {premises.knowledge.summary}")
    return words
