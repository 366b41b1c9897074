"""CPC's test and the rules R1 to R6, as `rcpc prove` reads them.

R1 to R6 say whether the undirected a - b must be a -> b. They use only triples known to be non-colliders. Treating
every unshielded triple that is not a collider as one, as is right under faithfulness, draws false arrows through
ambiguous triples.

`triples.py` and `revision.py` run the two tests and R6 in batches, and a test holds them to these definitions.
"""

from __future__ import annotations

from collections.abc import Callable

from rcpc_logic.algorithms.vocabulary import Truth, Vocabulary

TripleTest = Callable[[Vocabulary, str, str, str], tuple[Truth, Truth]]
"""Whether the unshielded a - b - c is a collider, and whether it is a non-collider. With neither, it is ambiguous."""


def cpc_test(graph: Vocabulary, a: str, b: str, c: str) -> tuple[Truth, Truth]:
    """A collider if b is in none of the sets that separate a and c, and a non-collider if it is in all of them."""
    return _by_separating_sets(graph, a, b, c, lambda given: graph.independent(a, c, given))


def r1(graph: Vocabulary, a: str, b: str) -> Truth:
    """c -> a with (c, a, b) a non-collider: b -> a would make it a collider."""
    return graph.some(graph.parents(a), lambda c: graph.noncollider(c, a, b))


def r2(graph: Vocabulary, a: str, b: str) -> Truth:
    """a -> c -> b: b -> a would close a cycle."""
    return graph.some(graph.children(a), lambda c: graph.arrow(c, b))


def r3(graph: Vocabulary, a: str, b: str) -> Truth:
    """c -> b <- d with (c, a, d) a non-collider: b -> a would force c -> a <- d."""
    return graph.some(graph.parents(b), lambda c: graph.some(graph.parents(b), lambda d: graph.noncollider(c, a, d)))


def r4(graph: Vocabulary, a: str, b: str) -> Truth:
    """c -> d -> b with d next to a and (c, a, b) a non-collider: b -> a would force a -> c, and a cycle."""
    return graph.some(
        graph.parents(b),
        lambda d: graph.edge(a, d) & graph.some(graph.parents(d), lambda c: graph.noncollider(c, a, b)),
    )


def r5(graph: Vocabulary, a: str, b: str, c: str) -> tuple[Truth, Truth]:
    """What the arrows say of a triple, or else CPC's test without the sets across which a walk is seen to be open."""
    collider, noncollider = _by_separating_sets(
        graph, a, b, c, lambda given: graph.independent(a, c, given) & graph.no(graph.open_walk(a, c, given))
    )
    return graph.arrow(a, b) & graph.arrow(c, b) | collider, graph.arrow(b, a) | graph.arrow(b, c) | noncollider


def r6(graph: Vocabulary, a: str, b: str) -> Truth:
    """b -> a would lead back to b, along the arrows already drawn and those that it forces at non-colliders."""
    return graph.walk(b, a, b, lambda x, y, z: graph.arrow(y, z) | graph.noncollider(x, y, z))


def _by_separating_sets(
    graph: Vocabulary, a: str, b: str, c: str, separates: Callable[[frozenset[str]], Truth]
) -> tuple[Truth, Truth]:
    sets = graph.subsets(graph.neighbours(a)) | graph.subsets(graph.neighbours(c))
    with_middle = graph.some(sets, lambda given: b in given and separates(given))
    without_middle = graph.some(sets, lambda given: b not in given and separates(given))
    return without_middle & graph.no(with_middle), with_middle & graph.no(without_middle)


MEEK = {"R1": r1, "R2": r2, "R3": r3, "R4": r4}
