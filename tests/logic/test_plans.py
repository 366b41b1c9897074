"""`plan` against a brute force that lists every consistent graph."""

import json
from collections import defaultdict
from itertools import combinations
from random import Random

import numpy as np
import pandas as pd
import pytest

import rcpc_logic as rl
from places import case
from rcpc_logic.cli.main import main
from worlds import WEAKER, random_world


def marks_of(graph, hidden_causes):
    heads = {("head", arrow) for arrow in graph}
    return heads | {("tail", arrow) for arrow in graph if hidden_causes and arrow[::-1] not in graph}


def outcomes(graphs, variables):
    """The graphs that the experiments cannot tell apart. Each shows the marks at its variable."""
    groups = defaultdict(list)
    for graph in graphs:
        shown = ((a, b) for a, b in graph if b in variables or (a in variables and (b, a) not in graph))
        groups[
            frozenset((v, a, b) for a, b in shown for v in variables if v == b or (v == a and (b, a) not in graph))
        ].append(graph)
    return groups.values()


def check(plan, graphs, variables, hidden_causes=False):
    def shared(group):
        return len(set.intersection(*(marks_of(graph, hidden_causes) for graph in group)))

    expected = {v: min(map(shared, outcomes(graphs, [v]))) - shared(graphs) for v in variables}
    assert dict.fromkeys(variables, 0) | dict(plan.experiments) == expected
    assert [experiment.settles for experiment in plan.experiments] == sorted(dict(plan.experiments).values())[::-1]
    assert all(len(group) == 1 for group in outcomes(graphs, plan.enough))
    if plan.direction:
        sides = (
            [graph for graph in graphs if way in graph] for way in (plan.direction.edge, plan.direction.edge[::-1])
        )
        assert plan.direction.settles == min(map(shared, sides)) - shared(graphs)


@pytest.mark.parametrize(
    ("assume", "hidden_causes"), [(None, False), *((name, False) for name in WEAKER), (None, True)]
)
def test_the_counts_are_those_of_a_brute_force(assume, hidden_causes):
    rng, checked = Random(1), 0
    while checked < (6 if assume or hidden_causes else 20):
        size = 4 if assume or hidden_causes or checked % 12 else 5
        world = random_world(rng, size, assume=assume, hidden_causes=hidden_causes)
        if len(graphs := world.twin.dags()) > 1:
            check(rl.plan(world.oracle, **world.options), graphs, world.variables, hidden_causes)
            checked += 1


def test_larger_classes_with_knowledge_and_as_graphs_to_extend():
    rng, variables = Random(2), tuple("ABCDEFG")
    for _ in range(30):
        order, arrows = rng.sample(variables, 7), []
        for at, child in enumerate(order[1:], 1):  # its parents are a clique, so that no arrow is forced
            parent = rng.choice(order[:at])
            arrows += [(parent, child), *((a, child) for a, b in arrows if b == parent and rng.random() < 0.7)]
        oracle, knowledge = rl.Graph(variables, arrows), {"required": rng.sample(arrows, rng.randint(0, 2))}
        graphs = list(map(frozenset, rl.dag_arrows(oracle, knowledge=knowledge)))
        plan = rl.plan(oracle, knowledge=knowledge)
        check(plan, graphs, variables)
        assert rl.plan(rl.exact(oracle), knowledge=knowledge).experiments == plan.experiments
        if not knowledge["required"] and plan.enough:
            fewer = combinations(variables, len(plan.enough) - 1)
            assert all(any(len(group) > 1 for group in outcomes(graphs, chosen)) for chosen in fewer)


def test_on_data_the_middle_of_a_chain_settles_it():
    noise = np.random.default_rng(0).normal(size=(2000, 3))
    plan = rl.plan(rl.from_data(pd.DataFrame(noise.cumsum(axis=1), columns=list("xyz"))))
    assert (plan.experiments, plan.enough) == ((("y", 2), ("x", 1), ("z", 1)), ("y",))


def test_the_command_reads_a_partly_directed_graph_and_reports_a_conflict(tmp_path, capsys):
    (tmp_path / "chain.dagitty").write_text("pdag { A -- B  B -- C  C -- D  D -- E }")
    assert main(["plan", str(tmp_path / "chain.dagitty"), "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert (answer["experiments"][0], answer["enough"]) == ({"variable": "C", "settles": 3}, ["B", "D"])
    (tmp_path / "facts.toml").write_text(rl.case_text(case("far-separator")))
    assert main(["plan", str(tmp_path / "facts.toml")]) == 3
    assert capsys.readouterr().out.startswith("INCONSISTENT")
