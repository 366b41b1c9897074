"""The batched search for adjacencies, on data."""

import random

import pytest

import rcpc_logic as rl
import twin
from book import by_the_book
from rcpc_logic.model.clock import reporting
from rcpc_logic.model.errors import OutOfTime
from rcpc_logic.search.skeleton import UnfinishedSkeleton, find_skeleton
from samples import gaussian, p_of
from worlds import random_dag


@pytest.mark.parametrize("depth", [0, 1, 2])
def test_the_time_limit_leaves_the_graph_of_the_last_depth_completed(depth):
    names = tuple("ABCDEFGHIJKL")
    oracle = rl.from_data(gaussian(1, 2000, sorted(random_dag(random.Random(1), names, 0.5)), names))

    def run_out(stage, done, total):
        if stage == f"adjacencies, sets of {depth + 1}":
            raise OutOfTime("the time limit was reached")

    with reporting(run_out), pytest.raises(UnfinishedSkeleton) as caught:
        find_skeleton(oracle)
    reached, bounded = caught.value.skeleton, find_skeleton(oracle, max_depth=depth)
    pairs = [(x, y) for x in range(12) for y in range(x)]
    assert caught.value.depth == depth
    assert reached.neighbours == bounded.neighbours != find_skeleton(oracle).neighbours
    assert reached.recorded_sets(pairs) == bounded.recorded_sets(pairs)


@pytest.mark.parametrize("seed", range(6))
def test_the_batched_search_follows_the_definition(seed):
    names = tuple("ABCDEFGH")
    frame = gaussian(seed, 400, sorted(random_dag(random.Random(seed), names, 0.45)), names)
    for table in (frame, (frame > 0) * 1 + (frame > 1)):
        oracle = rl.from_data(table, alpha=0.05)
        facts = {statement: p_of(oracle, *statement) > 0.05 for statement in twin.statements(names)}
        for name in ("pc", "cpc"):
            edges, triples = by_the_book(name, names, facts, None, False)
            pattern = rl.discover(oracle, name)
            assert twin.skeleton(pattern.directed + pattern.undirected + pattern.bidirected) == edges
            assert {key: set(getattr(pattern, key)) for key in triples} == triples


@pytest.mark.parametrize("seed", range(4))
def test_the_size_of_batches_changes_nothing(seed, monkeypatch):
    names = tuple(f"V{number}" for number in range(25))
    oracle = rl.from_data(
        gaussian(seed, 500, sorted(random_dag(random.Random(seed), names, 0.17), key=lambda a: a[::-1]), names)
    )
    expected = rl.rcpc(oracle)
    assert expected.non_markov
    for setting in (
        "algorithms.separators._SIFTED_AT_ONCE",
        "algorithms.revision._WALKS_AT_ONCE",
        "oracles.pools.BATCH",
    ):
        monkeypatch.setattr(f"rcpc_logic.{setting}", 3)
    assert rl.rcpc(oracle) == expected
