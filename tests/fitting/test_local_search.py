"""The parts of the local search, each beside a slower way to the same answer."""

import random

import pytest

import rcpc_logic as rl
from fitted import linear_table, random_table
from rcpc_logic.fitting import engine, orders, windows
from rcpc_logic.fitting.conditions import arrow_fails, edge_fails
from rcpc_logic.fitting.local import Local
from rcpc_logic.model.equivalence import reversible
from rcpc_logic.model.graphs import arrows_of, find_cycles
from rcpc_logic.model.knowledge import KnownArrows
from rcpc_logic.stats.scores.choice import Table, scores_for


def searched(frame):
    sample = rl.from_data(frame)
    nothing = KnownArrows([0] * sample.size, [0] * sample.size)
    return Local(scores_for(sample, Table(sample), nothing, None)[0], nothing)


def test_rivals_that_outlive_a_change_of_the_best_dag_are_still_dags_at_their_excess():
    search = searched(random_table(70, 110, 300, 3, categories=6))
    assert len({id(rival.base) for rivals in search._differing.values() for rival in rivals}) > 3  # so it did change

    def cost(dag):
        return sum(map(search.score.family_cost, range(len(dag)), dag))

    assert search.cost == pytest.approx(cost(search.best))
    for condition in (fails(*arrow) for arrow in arrows_of(search.best) for fails in (arrow_fails, edge_fails)):
        rival = search.cheapest(condition)
        assert condition.met_by(rival.dag)
        assert not find_cycles(rival.dag)
        assert rival.excess == pytest.approx(cost(rival.dag) - search.cost, abs=1e-4)


@pytest.mark.parametrize("categories", [0, 22])
def test_little_room_for_families_changes_nothing(monkeypatch, categories):
    frame = random_table(22, 22, 300, 1, categories)
    roomy = searched(frame)
    monkeypatch.setattr(orders, "_FAMILIES_A_VERTEX", 4)
    monkeypatch.setattr(orders, "_MOST_BYTES", 20_000)
    cramped = searched(frame)
    assert cramped.best == roomy.best
    for condition in (arrow_fails(*arrow) for arrow in arrows_of(roomy.best)):
        assert cramped.cheapest(condition).excess == pytest.approx(roomy.cheapest(condition).excess)


@pytest.mark.parametrize(("weight", "seed"), [(0.8, 1), (0.3, 5), (0.25, 3)])
def test_the_triples_at_a_hub_get_the_exhaustive_verdicts(monkeypatch, weight, seed):
    data = rl.from_data(linear_table({("hub", f"V{child:02}"): weight for child in range(14)}, 2000, seed))
    sure = rl.exact(data)
    monkeypatch.setattr(engine, "MAX_EXHAUSTIVE", 0)
    monkeypatch.setattr(windows, "MAX_EXHAUSTIVE", 0)
    local = rl.exact(data)
    assert sure.ambiguous
    assert sure.noncolliders
    assert (local.ambiguous, local.noncolliders) == (sure.ambiguous, sure.noncolliders)


def test_reversible_edges_are_those_that_an_equivalent_dag_turns():
    rng = random.Random(0)
    for _ in range(300):
        density, order, dag = rng.random(), rng.sample(range(7), 7), [0] * 7
        for place, vertex in enumerate(order):
            dag[vertex] = sum(1 << parent for parent in order[:place] if rng.random() < density)
        regimes = [rng.choice([0] * 8 + [1, 2]) for _ in dag]
        equivalent, turned = {tuple(dag)}, [0] * 7
        for member in (pending := list(equivalent)):  # covered edges, turned one at a time, reach every equivalent DAG
            for tail, head in arrows_of(member):
                if member[head] == member[tail] | 1 << tail and regimes[head] == regimes[tail]:
                    other = list(member)
                    other[head], other[tail] = member[tail], member[tail] | 1 << head
                    turned[head] |= 1 << tail
                    pending += {tuple(other)} - equivalent
                    equivalent.add(tuple(other))
        assert reversible(tuple(dag), regimes) == turned
