"""The batched search for adjacencies, on data."""

import random

import pytest

import rcpc_logic as rl
from rcpc_logic.model.clock import reporting
from rcpc_logic.model.errors import OutOfTime
from rcpc_logic.search.skeleton import UnfinishedSkeleton, find_skeleton
from samples import gaussian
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
