"""Strategies, assertions, hunts and the census."""

import os
import re
import shutil
import subprocess
import sys
import textwrap
import types
from itertools import product

import networkx as nx
import numpy as np
import pytest
from distributed import LocalCluster
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st

import faults
import rcpc_logic as rl
import twin
from places import ROOT, case
from rcpc_logic import testing
from rcpc_logic.experiments import structures, workers
from rcpc_logic.experiments.tallies import Tallier
from rcpc_logic.experiments.workers import in_order
from rcpc_logic.formats.case import parse_case
from rcpc_logic.model.classes import DAGS
from rcpc_logic.testing import unfaithful_oracles


def is_semigraphoid(variables, facts):
    def holds(x, y, given):
        return facts[(*sorted((x, y)), tuple(sorted(given)))]

    premises = (
        (i, j, k, rest) for x, y, rest in facts for i, j in ((x, y), (y, x)) for k in set(variables) - {x, y, *rest}
    )
    return all(
        holds(i, k, rest) and holds(i, j, (*rest, k))
        for i, j, k, rest in premises
        if holds(i, j, rest) and holds(i, k, (*rest, j))
    )


@pytest.mark.parametrize("family", ["linear", "discrete", "semigraphoid"])
def test_every_draw_is_unfaithful_as_promised(family):
    seen = set()

    @settings(max_examples=100)
    @given(unfaithful_oracles(family=family, max_variables=6))
    def check(oracle):
        facts, arrows = twin.facts_of(oracle), list(oracle.dag.edges)
        assert twin.Twin(oracle.variables, facts).accepts(arrows)
        assert not twin.Twin(oracle.variables, facts, assume="faithful").accepts(arrows)
        assert is_semigraphoid(oracle.variables, facts)
        extra = {s for s, holds in facts.items() if holds} - twin.separations(oracle.variables, frozenset(arrows))
        seen.add("several" if len({statement[:2] for statement in extra}) > 1 else "one")
        seen.update("long cycle" for cycle in nx.chordless_cycles(oracle.dag.to_undirected()) if len(cycle) > 4)

    check()
    assert seen >= {"one", "several", "long cycle"}


@pytest.mark.parametrize("family", ["linear", "discrete"])
@settings(max_examples=40)
@given(data=st.data())
def test_a_faithful_distribution_has_just_its_dag_s_separations(family, data):
    oracle = data.draw(testing.faithful_oracles(family=family, max_variables=5))
    holding = {statement for statement, holds in twin.facts_of(oracle).items() if holds}
    assert holding == twin.separations(oracle.variables, frozenset(oracle.dag.edges))
    assert tuple(oracle.sample(3, seed=0).columns) == oracle.variables


@settings(max_examples=40)
@given(unfaithful_oracles(family="linear", max_variables=8) | testing.faithful_oracles(family="linear"))
def test_linear_models_are_well_conditioned(oracle):
    covariance = oracle.covariance().to_numpy()
    spread = np.sqrt(covariance.diagonal())
    assert np.abs(np.triu(covariance / np.outer(spread, spread), 1)).max() <= 0.99


def test_strategies_shrink():
    oracle = find(unfaithful_oracles(), lambda oracle: rl.verify(oracle, "pc").status == "unsound")
    assert len(oracle.variables) == 3
    assert len(find(testing.dags(), lambda dag: len(dag.edges) > 1)) == 3


def test_a_failing_test_is_called_few_times_while_it_shrinks():
    calls = []

    @settings(max_examples=1000, report_multiple_bugs=False, phases=[Phase.generate, Phase.shrink])
    @given(testing.faithful_oracles(hidden_causes=True))
    def has_no_clique_of_five(oracle):
        calls.append(fails := max(map(len, nx.find_cliques(oracle.dag.to_undirected()))) >= 5)
        assert not fails, oracle.size

    with pytest.raises(AssertionError, match=r"^5\n"):
        has_no_clique_of_five()
    assert len(calls) - calls.index(True) < 150


@pytest.mark.parametrize(
    ("assertion", "name", "algorithm"),
    [(testing.assert_sound, "intransitive-chain", rl.pc), (testing.assert_complete, "twin-colliders", rl.rcpc)],
)
def test_a_failure_prints_files_that_replay_it(assertion, name, algorithm, rcpc, tmp_path):
    oracle = case(name)
    assertion(oracle, rl.exact(oracle))
    with pytest.raises(AssertionError) as caught:
        assertion(oracle, algorithm(oracle))
    _, *parts = re.split(r"^# (\S+)\n", str(caught.value), flags=re.MULTILINE)
    for file, text in zip(parts[::2], parts[1::2], strict=True):
        (tmp_path / file).write_text(text)
    assert rcpc("verify", "case.toml", "--graph", "graph.json", "--require-complete").code == 1


def test_triples_count_only_when_asked_for():
    oracle = case("retraced-walk")
    testing.assert_complete(oracle, rl.cpc(oracle))
    with pytest.raises(AssertionError, match="A - B - D"):
        testing.assert_complete(oracle, rl.cpc(oracle), triples=True)


@pytest.mark.parametrize("seed", range(2))
def test_the_hunt_finds_rcpc_incomplete_on_four_variables(rcpc, seed):
    run = rcpc(
        "hunt",
        "--algorithm",
        "rcpc",
        "--property",
        "complete",
        "--family",
        "linear",
        "--seed",
        seed,
        "--out",
        "c.toml",
        "--json",
    )
    oracle = rl.load("c.toml")
    assert (run.code, len(oracle.variables), run.json["counterexample"]["real_distribution"]) == (1, 4, True)
    assert "they cancel" in run.json["counterexample"]["cancellations"][0]
    assert len(twin.exact(oracle.variables, twin.Twin.of(oracle).dags())["directed"]) > len(rl.rcpc(oracle).directed)


@pytest.mark.parametrize("name", ["r1", "r3", "r4", "r4_in_rcpc", "majority", "keeps_non_markov"])
def test_the_hunt_catches_a_planted_fault(name):
    oracle = testing.hunt(f"faults:{name}", seed=0).oracle
    dags = twin.Twin.of(oracle).dags()
    assert any(twin.verdict(c.kind, c.nodes, dags) != "certified" for c in getattr(faults, name)(oracle).claims())


def test_an_abstract_counterexample_is_offered_as_a_distribution(rcpc):
    run = rcpc("hunt", "--property", "complete", "--family", "semigraphoid", "--seed", 1, "--out", "c.toml", "--json")
    found = rl.load("c.toml")
    assert (run.json["counterexample"]["real_distribution"], len(found.sample(3, seed=0))) == (True, 3)
    assert len(twin.exact(found.variables, twin.Twin.of(found).dags())["directed"]) > len(rl.rcpc(found).directed)
    row = testing.census(4, "gaussoid", algorithms=["rcpc"]).to_dict()["algorithms"]["rcpc"]
    facts, model = (parse_case(row[key]["incomplete"]) for key in ("smallest", "distributions"))
    assert (type(model), twin.facts_of(model)) == (rl.Linear, twin.facts_of(facts))


def test_a_hunt_depends_on_its_seed_alone(monkeypatch):
    monkeypatch.setattr(workers, "_SECONDS_ALONE", 0)
    monkeypatch.setattr("rcpc_logic.experiments.hunt._ORACLES_A_TASK", 4)
    first, second = (testing.hunt(faults.r3, seed=5, family="semigraphoid", jobs=jobs).to_dict() for jobs in (1, 2))
    assert first == second
    assert first["examples"] > 4  # so that the workers found it
    assert len(first["counterexample"]["variables"]) <= 5


def test_workers_serve_a_script_with_no_guard_and_its_own_functions(tmp_path):
    script = """
        import multiprocessing, os
        import rcpc_logic as rl
        from rcpc_logic.experiments import workers
        from rcpc_logic.testing import census

        multiprocessing.set_start_method("spawn")
        workers._SECONDS_ALONE, parent = 0, os.getpid()

        def mine(oracle):
            return rl.rcpc(oracle) if os.getpid() == parent else 1 / 0

        print(census(4, "gaussoid", algorithms=[mine], jobs=2).to_dict()["algorithms"]["mine"]["error"])
    """
    (tmp_path / "script.py").write_text(textwrap.dedent(script))
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    run = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True, env=environment)
    assert (run.returncode, run.stderr, run.stdout.partition(":")[0]) == (0, "", "ZeroDivisionError")


def test_a_hunt_that_finds_nothing(rcpc):
    run = rcpc("hunt", "--examples", 300, "--seed", 1, "--json")
    assert (run.code, run.json["examples"], run.json["counterexample"]) == (0, 300, None)
    nothing_tried = rcpc("hunt", "--time-limit", 0)
    assert nothing_tried.code == 4 and nothing_tried.out.startswith("UNDECIDED")
    rcpc("hunt", "--algorithm", "nowhere:f").refuses("cannot load")
    rcpc("hunt", "--family", "linear", "--max-variables", 3).refuses("at least 4")


def test_an_exception_is_a_finding(rcpc):
    found = rcpc("hunt", "--algorithm", "faults:crashes", "--seed", 1, "--jobs", 1, "--json").json["counterexample"]
    assert (found["kind"], len(found["variables"])) == ("error", 4)
    assert "ZeroDivisionError: planted" in found["details"][0]
    run = rcpc("census", "--variables", 4, "--family", "graph", "--algorithm", "faults:crashes", "--jobs", 1)
    assert run.code == 1
    assert "faults:crashes raises an error: ZeroDivisionError: planted (faults.py, line" in run.out


@pytest.mark.parametrize(
    ("name", "why"),
    [("gives_a_matrix", "found a list"), ("needs_selection", "needs selection"), ("names_a_stranger", "'Z'")],
)
def test_a_result_that_cannot_be_read_is_a_finding(rcpc, name, why):
    options = ("--algorithm", f"faults:{name}", "--hidden-causes", "--json")
    run = rcpc("hunt", *options, "--seed", 1, "--out", "found.toml")
    assert (run.code, run.json["counterexample"]["kind"], rl.load("found.toml").size) == (1, "unreadable", 3)
    assert why in run.json["counterexample"]["details"][0]
    run = rcpc("census", "--variables", 3, "--family", "graph", *options)
    [row] = run.json["algorithms"].values()
    assert (run.code, row["errors"], why in row["error"]) == (1, 11, True)
    oracle, algorithm = case("twin-colliders"), getattr(faults, name)
    for assertion, subject in product((testing.assert_sound, testing.assert_complete), (algorithm, algorithm(oracle))):
        with pytest.raises(AssertionError, match=f"(?s){why}.*# case.toml"):
            assertion(oracle, subject)


def test_a_cycle_is_a_finding_even_where_no_arrow_is_missed():
    def cyclic(oracle):
        pattern = rl.exact(oracle)
        is_triangle = oracle.size == len(pattern.undirected) == 3
        return nx.cycle_graph(oracle.variables, nx.DiGraph) if is_triangle else pattern

    with pytest.raises(AssertionError, match="directed cycle"):
        testing.assert_complete(rl.Graph(list("ABC"), ["A -> B", "B -> C", "A -> C"]), cyclic)
    found = testing.hunt(cyclic, "complete", only_faithful=True, max_variables=3, seed=1)
    assert (found.kind, "directed cycle" in found.details[0]) == ("unsound", True)
    assert list(testing.census(3, "graph", algorithms=[cyclic], property="complete").smallest) == [
        ("cyclic", "unsound")
    ]


@pytest.mark.parametrize(
    ("family", "unfaithful", "cpc", "rcpc_", "plus"), [("semigraphoid", 1409, 262, 226, 40), ("gaussoid", 51, 6, 6, 0)]
)
def test_census_on_four_variables(rcpc, family, unfaithful, cpc, rcpc_, plus):
    """The figures are from a brute-force run over the published lists of models."""
    result = rcpc("census", "--variables", 4, "--family", family, "--json").json
    rows = result["algorithms"]
    assert (result["faithful"], result["unfaithful"]) == (185, unfaithful)
    assert [(rows[name]["unsound"], rows[name]["incomplete"]) for name in ("cpc", "rcpc")] == [(0, cpc), (0, rcpc_)]
    assert (rows["rcpc-plus"]["unsound"], rows["rcpc-plus"]["incomplete"]) == (0, plus)
    assert rl.verify(parse_case(rows["pc"]["smallest"]["unsound"]), "pc").status == "unsound"


@pytest.mark.parametrize(("gaussoid", "count"), [(False, 26_424), (True, 679)])
def test_the_axioms_have_the_published_number_of_models(gaussoid, count):
    sat = structures.new_sat(structures._axioms(4, gaussoid))
    assert sum(1 for _ in structures._models(sat, 24)) == count


def test_one_oracle_stands_for_its_relabellings_only_where_it_may(tmp_path):
    labelled = [
        copy for one in structures.all_structures(4, "semigraphoid", DAGS) for copy in structures.relabelled(4, one)
    ]
    (tmp_path / "models.txt").write_text("\n".join(labelled))
    algorithms = ["sgs", "pc", "pc-1991", "cpc", "rcpc", "rcpc-plus", "faults:by_name"]
    assert (
        testing.census(4, "semigraphoid", algorithms=algorithms).counts
        == testing.census(models=tmp_path / "models.txt", algorithms=algorithms).counts
    )


def test_ignoring_names_is_taken_on_trust_and_spot_checked(rcpc):
    options = ("census", "--variables", 4, "--family", "gaussoid", "--ignores-names", "--algorithm")
    rows = rcpc(*options, "rcpc", "--algorithm", "faults:just_rcpc", "--json").json["algorithms"]
    assert [(row["incomplete"], row["found_arrows"]) for row in rows.values()] == [
        (6, rows["rcpc"]["found_arrows"])
    ] * 2
    rcpc(*options, "faults:by_name").refuses("does not ignore names")


def test_the_oracles_of_a_census_can_be_listed():
    oracles = list(testing.census_oracles(4, "gaussoid"))
    assert len({frozenset(twin.facts_of(oracle).items()) for oracle in oracles}) == len(oracles) == 185 + 51
    assert [len(list(testing.census_oracles(size, "graph"))) for size in (1, 2, 3, 4)] == [1, 2, 11, 185]
    assert len(list(testing.census_oracles(3, "graph", labelled=False))) == 5
    with pytest.raises(rl.LimitError):
        testing.census_oracles(6, "semigraphoid")


def test_a_census_writes_every_failure(rcpc, tmp_path):
    options = ("census", "--variables", 4, "--family", "gaussoid", "--algorithm", "pc", "--out", "failures", "--json")
    row = rcpc(*options).json["algorithms"]["pc"]
    for fault in ("unsound", "incomplete"):
        reports = [rl.verify(rl.load(path), "pc") for path in (tmp_path / "failures").glob(f"pc-{fault}-*.toml")]
        assert len(reports) == row[fault] > 0
        assert all(report.refuted if fault == "unsound" else report.missed_arrows for report in reports)
    rcpc(*options).refuses("new or empty folder")


def test_a_list_of_models_follows_the_documented_order(rcpc, tmp_path):
    """The pairs 12, 13, 23, each given nothing and then the third: a collider, a chain, and an XOR."""
    (tmp_path / "models.txt").write_text("011111\n\n111011\n010101\n")
    result = rcpc("census", "--models", "models.txt", "--json").json
    assert [result[key] for key in ("faithful", "unfaithful", "inconsistent", "forced_arrows")] == [2, 0, 1, 2]
    (tmp_path / "models.txt").write_text("011111\n0111\n")
    rcpc("census", "--models", "models.txt").refuses("line 2")
    (tmp_path / "models.txt").write_text("s1,s2,s3,s4,s5,s6\nn/a,1,1,1,1,1\n0,1,1,1,1,1\n")
    rcpc("census", "--models", "models.txt").refuses("line 2", "n/a")


def test_a_census_resumes(tmp_path, monkeypatch):
    expected = testing.census(4, "semigraphoid", algorithms=["cpc"], jobs=2).to_dict()
    judge, batches = Tallier.tally, []

    def interrupted_once(*arguments):
        batches.append(tuple(arguments[-1]))
        if len(batches) == 6:
            raise KeyboardInterrupt
        return judge(*arguments)

    monkeypatch.setattr(Tallier, "tally", interrupted_once)
    options = {"algorithms": ["cpc"], "jobs": 1, "checkpoint_file": tmp_path}
    with pytest.raises(KeyboardInterrupt):
        testing.census(4, "semigraphoid", **options)
    assert testing.census(4, "semigraphoid", **options).to_dict() == expected
    assert [batches.count(batch) for batch in batches[1:6]] == [1, 1, 1, 1, 2]
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("written", "removed"), [(2, False), (40, False), (40, True)])
def test_an_interrupted_census_goes_on_in_its_folder(rcpc, tmp_path, monkeypatch, written, removed):
    options = ("census", "--variables", 4, "--family", "gaussoid", "--algorithm", "pc", "--jobs", 1, "--json", "--out")
    expected, module = rcpc(*options, "whole").json, sys.modules["rcpc_logic.experiments.census"]
    write, paths = module.write_text, []

    def interrupted_once(path, text):
        paths.append(path)
        if len(paths) == written + 1:
            raise KeyboardInterrupt
        write(path, text)

    monkeypatch.setattr(module, "write_text", interrupted_once)
    monkeypatch.setattr(module, "_STRUCTURES_A_TASK", 1 if written > 2 else 100)
    run = rcpc(*options, "parts")
    assert (run.code, "run the same command again" in run.err) == (130, True)
    if removed:
        shutil.rmtree("parts")
    assert rcpc(*options, "parts").json == expected
    assert sorted(os.listdir("parts")) == sorted(os.listdir("whole"))


def test_a_cluster_gives_the_same_results_and_may_lose_a_worker(tmp_path, monkeypatch):
    monkeypatch.setenv("DEATH_CERTIFICATE", str(tmp_path / "died"))
    monkeypatch.setenv("PYTHONPATH", str(faults.FOLDER))
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with LocalCluster(local_directory=tmp_path, **options) as cluster:
        address = cluster.scheduler_address
        result = testing.census(4, "gaussoid", algorithms=["faults:dies_once"], scheduler=address).to_dict()
        hunted = testing.hunt("pc", seed=5, scheduler=address)
    assert (tmp_path / "died").exists()
    assert result == testing.census(4, "gaussoid", algorithms=["faults:dies_once"], jobs=1).to_dict()
    assert hunted.to_dict() == testing.hunt("pc", seed=5, jobs=1).to_dict()


def test_a_function_that_workers_cannot_import_runs_here(monkeypatch):
    module = types.ModuleType("loaded_from_its_path")
    exec("def doubled(number): return 2 * number", vars(module))
    monkeypatch.setitem(sys.modules, module.__name__, module)
    monkeypatch.setattr("rcpc_logic.experiments.workers._SECONDS_ALONE", 0)
    assert list(in_order(module.doubled, range(4), 2, None)) == [0, 2, 4, 6]
