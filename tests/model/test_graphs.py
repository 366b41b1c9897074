"""Graphs as masks, beside networkx and brute force."""

import random
from collections import Counter

import networkx as nx
import pytest

import twin
from rcpc_logic.model.bits import mask_of
from rcpc_logic.model.equivalence import EquivalenceClass
from rcpc_logic.model.graphs import blocks, from_arrows, skeleton_of


@pytest.mark.parametrize("seed", range(40))
def test_blocks_agree_with_networkx(seed):
    graph = nx.gnm_random_graph(25, 15 + seed // 2, seed=seed)
    found = blocks(skeleton_of(from_arrows(25, graph.edges)))
    assert sorted(found) == sorted(map(mask_of, nx.biconnected_components(graph)))


def test_the_size_of_every_class_on_five_variables():
    dags = twin.all_dags(tuple(range(5)))
    sizes = Counter(map(twin.equivalence_class, dags))
    for key, dag in {twin.equivalence_class(dag): dag for dag in dags}.items():
        assert EquivalenceClass(tuple(from_arrows(5, dag)), [0] * 5).size(31) == sizes[key]


@pytest.mark.parametrize("seed", range(12))
def test_the_size_of_a_chordal_class_is_that_of_its_list(seed):
    """Each vertex takes some of an earlier clique as its parents, so there is no unshielded collider."""
    rng, parents = random.Random(seed), [[]]
    for _ in range(9):
        clique = [other := rng.randrange(len(parents)), *parents[other]]
        parents.append(rng.sample(clique, rng.randint(max(1, len(clique) - 1), len(clique))))
    found = EquivalenceClass(tuple(map(mask_of, parents)), [0] * 10)
    assert found.size(1023) == len(set(found))
