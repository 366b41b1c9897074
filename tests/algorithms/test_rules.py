"""The batched forms that the algorithms run, against the definitions that are proved."""

import random
from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

import rcpc_logic as rl
from places import case
from rcpc_logic.algorithms import revision, rules
from rcpc_logic.testing import census_oracles, unfaithful_oracles


def by_definition(graph, test):
    """Settle all the ambiguous triples at once."""
    said = {triple: test(graph, *triple) for triple, kind in graph.triples().items() if kind == "ambiguous"}
    for triple, (collider, noncollider) in said.items():
        if collider or noncollider:
            graph.mark(*triple, collider=collider)
    return graph


def marks(graph):
    return graph.triples(), graph.pattern().directed


def compare(oracle, known):
    """Returns which of R5 and R6 had something to do."""
    start = rl.skeleton(oracle, knowledge={"required": known})
    graph = start.copy().cpc_triples()
    assert marks(graph) == marks(by_definition(start, rules.cpc_test))
    slow, fast = graph.copy(), graph.copy().close(["R5"])
    while marks(slow.copy()) != marks(by_definition(slow, rules.r5)):
        pass
    assert marks(fast) == marks(slow)
    meek = graph.copy().close(list(rules.MEEK.values()))
    assert marks(graph.copy().close(rl.MEEK_RULES)) == marks(meek)
    drawn = {(a, b) for a in meek.variables for b in meek.undirected(a) if rules.r6(meek, a, b)}
    once = meek.copy()
    revision.r6(once._graph)
    assert set(once.pattern().directed) == drawn | set(meek.pattern().directed)
    return {name for name, worked in (("R5", marks(fast) != marks(graph)), ("R6", drawn)) if worked}


def test_they_agree_on_every_semigraphoid_of_4_variables():
    rng, worked = random.Random(0), set()
    for oracle in [*census_oracles(4, "semigraphoid", labelled=False), case("retraced-walk")]:
        dag = next(rl.dag_arrows(oracle))
        for known in [], *(rng.sample(list(dag), size) for size in range(1, len(dag))):
            worked |= compare(oracle, known)
    assert worked == {"R5", "R6"}


@settings(max_examples=60)
@given(unfaithful_oracles(min_variables=5, max_variables=7), st.randoms())
def test_they_agree_on_larger_oracles(oracle, rng):
    compare(oracle, [arrow for arrow in next(rl.dag_arrows(oracle)) if rng.random() < 0.3])


def test_they_agree_on_a_long_cycle_of_noncolliders():
    ring = ["A -> B", "B -> C", "C -> D", "D -> E", "E -> F", "A -> F"]
    oracle = rl.Graph(list("ABCDEF"), ring, [("A", "E", ["F", *rest]) for rest in combinations("BCD", 1)])
    assert "R6" in compare(oracle, [("A", "F")])
