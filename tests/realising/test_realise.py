"""Distributions for tables. Each model is checked again here, from its case file and by the definition."""

import math
import tomllib
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations, permutations, product
from random import Random

import numpy as np
import pytest

import rcpc_logic as rl
import twin
from places import case, path_of
from rcpc_logic.api import realisation
from rcpc_logic.experiments.structures import all_structures, oracle_of, relabelled
from rcpc_logic.realising.parts import known_parts
from rcpc_logic.realising.target import Target


def table(*independent, variables="ABCD"):
    return rl.Facts(list(variables), independent, unlisted="dependent")


def discrete_facts(text):
    model = tomllib.loads(text)
    names, tables = model["variables"], model["discrete"]
    levels = {name: range(len(tables[name]["rows"][0])) for name in names}
    rows = {
        name: dict(zip(product(*map(levels.get, t["parents"])), t["rows"], strict=True)) for name, t in tables.items()
    }
    states = [dict(zip(names, state, strict=True)) for state in product(*levels.values())]
    chances = [
        math.prod(Fraction(rows[v][tuple(map(s.get, tables[v]["parents"]))][s[v]]) for v in names) for s in states
    ]

    def margin(*kept):
        sums = defaultdict(Fraction)
        for state, chance in zip(states, chances, strict=True):
            sums[tuple(map(state.get, kept))] += chance
        return np.array([sums[tuple(map(state.get, kept))] for state in states])

    return {
        (x, y, given): (margin(x, y, *given) * margin(*given) == margin(x, *given) * margin(y, *given)).all()
        for x, y, given in twin.statements(names)
    }


def linear_facts(model):
    covariance = model.covariance()

    def vanishes(*names):
        inverse = np.linalg.inv(covariance.loc[list(names), list(names)].to_numpy(float))
        return abs(inverse[0, 1]) < 1e-9 * math.sqrt(inverse[0, 0] * inverse[1, 1])

    return {(x, y, given): vanishes(x, y, *given) for x, y, given in twin.statements(model.variables)}


def test_every_gaussoid_on_four_variables_is_settled():
    """Lněnička and Matúš 2007: regular Gaussians have 629 of the 679."""
    counts = Counter()
    for structure in all_structures(4, "gaussoid", None):
        result = rl.realise(oracle := oracle_of(4, structure), "linear")
        counts[result.family or result.broken["axiom"]] += len(relabelled(4, structure))
        assert not result.realised or linear_facts(result.model) == twin.facts_of(oracle)
    assert counts == {"linear": 629, "Gaussian": 50}


def test_the_thirteen_kinds_give_every_discrete_table_on_four_variables():
    """Šimeček 2006 counted 18,478."""
    irreducible = {part.shows for part in known_parts(Target(table(), Random(0)))}
    tables = {0}
    for shows in irreducible:
        tables |= {shows | other for other in tables}
    assert len(tables) == 18_478


@pytest.mark.parametrize(
    "independent",
    [
        [],
        ["A _||_ B, C, D"],
        ["A _||_ B, C, D", "B _||_ A, C, D", "C _||_ A, B, D"],
        ["A _||_ B", "A _||_ C", "A _||_ B | C, D"],
        ["A _||_ B", "C _||_ D | A", "C _||_ D | B", "C _||_ D | A, B"],
        ["A _||_ C", "A _||_ C | B, D", "B _||_ D | A"],
        [f"{x} _||_ {y}" for x, y in combinations("ABCD", 2)],
    ],
)
def test_a_discrete_model_has_just_the_tables_independences(independent):
    oracle = table(*independent)
    assert discrete_facts(rl.realise(oracle, "discrete", effort=2).case) == twin.facts_of(oracle)


def test_a_plain_dag_gets_two_levels_and_no_zeros():
    dag = rl.Graph(list("ABCDE"), ["A -> C", "B -> C", "C -> D", "B -> E"])
    model = rl.realise(dag, "discrete").model
    assert (model.states, set(model.dag.edges)) == ([2] * 5, set(dag.dag.edges))
    assert min(p for rows in model.rows for row in rows for p in row) > 0


def test_a_larger_model_comes_back_from_its_facts():
    weights = {"A -> B": 1, "B -> D": 2, "A -> C": 2, "C -> D": -1, "D -> E": 1, "F -> E": 3, "E -> G": 1, "B -> G": 5}
    facts = twin.facts_of(rl.Linear(list("ABCDEFG"), weights))
    result = rl.realise(table(*(statement for statement, holds in facts.items() if holds), variables="ABCDEFG"))
    assert linear_facts(result.model) == facts
    assert result.model.dag.number_of_edges() == len(weights)


def test_the_command_writes_a_case_that_verifies(rcpc):
    answer = rcpc("realise", path_of("rcpc-example-1"), "--out", "model.toml", "--json")
    assert (answer.code, answer.json) == (0, rl.realise(case("rcpc-example-1")).to_dict())
    assert twin.facts_of(rl.load("model.toml")) == twin.facts_of(case("rcpc-example-1"))


def test_none_can_exist_names_an_instance_that_is_broken(rcpc, tmp_path):
    answer = rcpc("realise", path_of("rcpc-example-2"), "--out", "model.toml", "--json")
    assert (answer.code, answer.json["realised"], answer.json["case"]) == (1, False, None)
    assert not (tmp_path / "model.toml").exists()
    broken, oracle = answer.json["broken"], case("rcpc-example-2")
    assert all(rl.paths(oracle, premise).independent for premise in broken["premises"])
    assert not rl.paths(oracle, *broken["conclusions"]).independent
    assert all(statement in answer.json["reason"] for statement in broken["premises"] + broken["conclusions"])


def test_none_found_is_not_none_can_exist(rcpc, tmp_path):
    """No distribution has this semigraphoid (Studený 1992), but no axiom here says so."""
    (tmp_path / "table.toml").write_text(rl.case_text(table("A _||_ B | C", "A _||_ C | D", "A _||_ D | B")))
    answer = rcpc("realise", "table.toml", "--effort", 1, "--json")
    assert (answer.code, answer.json["realised"], answer.json["reason"]) == (4, False, None)
    late = rcpc("realise", "table.toml", "--time-limit", 0)
    assert (late.code, "time limit" in late.out) == (4, True)


def test_a_wrong_proposal_is_not_called_realised(monkeypatch):
    monkeypatch.setitem(realisation._SEARCHES, "linear", lambda target, effort: rl.Linear(list("ABCD")))
    assert not rl.realise(table("A _||_ B"), "linear").realised


@pytest.mark.parametrize("family", ["linear", "discrete"])
def test_names_keep_their_order_and_need_not_be_plain(family, tmp_path):
    for names in [["only"], *permutations(["z", "a b", 'x->"y'])]:
        oracle = rl.Facts(list(names), [names[:2]] if len(names) > 1 else [], unlisted="dependent")
        (tmp_path / "model.toml").write_text(rl.realise(oracle, family).case)
        model = rl.load(tmp_path / "model.toml")
        assert (model.variables, twin.facts_of(model)) == (tuple(names), twin.facts_of(oracle))


def test_bad_input(rcpc):
    rcpc("realise", path_of("first-order-facts")).refuses("complete table")
    rcpc("realise", path_of("planted-100")).refuses("up to 10 variables")
    rcpc("realise", path_of("crops").with_suffix(".csv")).refuses("found data")
    rcpc("realise", path_of("twin-colliders"), "--out", "model.csv").refuses(".toml")
    for options in {"family": "gaussian"}, {"effort": 0}, {"seed": "1"}:
        with pytest.raises(rl.InputError, match=next(iter(options))):
            rl.realise(table(), **options)
