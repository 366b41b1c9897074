"""Tables with rows in which the experimenter set some variables."""

from functools import cache

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import rcpc_logic as rl
from fitted import _by_counting, _by_regression, every_dag, holds, random_weights
from rcpc_logic.model.equivalence import cpdag
from rcpc_logic.model.names import Names
from rcpc_logic.render.text import report_text

CHAIN = {("x", "y"): 1, ("y", "z"): -1}


def trial(weights, blocks, rows=400, seed=0, names=(), dose=None):
    """Each of the `blocks` says what was set in so many rows."""
    rng, graph = np.random.default_rng(seed), nx.DiGraph(list(weights))
    graph.add_nodes_from(names)
    did, columns = np.repeat(blocks, rows), {}
    for name in nx.topological_sort(graph):
        values = rng.standard_normal(len(did)) + sum(weights[p, name] * columns[p] for p in graph.pred[name])
        was_set = np.array([name in cell.split("+") for cell in did])
        columns[name] = np.where(was_set, rng.standard_normal(len(did)) if dose is None else dose, values)
    return pd.DataFrame(columns).assign(did=did)


def cut(frame, names):
    return frame.assign(**{name: np.where(frame[name] > 0, "high", "low") for name in names})


def read(frame, **keywords):
    return rl.from_data(frame, intervened="did", **keywords)


def with_holes(frame, share):
    return frame.mask((np.random.default_rng(1).random(frame.shape) < share) & (frame.columns != "did"))


@pytest.mark.parametrize("categories", ["", "y", "xyz"])
@pytest.mark.parametrize("holes", [0, 0.02, 0.3])
def test_randomising_the_middle_of_a_chain_tells_both_arrows(categories, holes):
    sample = read(with_holes(cut(trial(CHAIN, ["", "y"], 2000), categories), holes))
    report = rl.verify(sample, "exact", certificate=True)
    assert set(CHAIN) <= set(report.pattern.directed)
    assert {claim.reason.set for claim in report.fit.trusted if claim.nodes in CHAIN} == {("y",)}
    assert "an experiment settled it" in " ".join(report_text(report, "exact").split())
    assert rl.check(report.certificate, sample).valid


@pytest.mark.parametrize(("seed", "categories"), [(0, 0), (1, 0), (2, 4), (3, 4)])
def test_margins_and_counts_are_those_of_regressing_each_child_on_its_own_rows(seed, categories):
    weights, names = random_weights(4, 4, seed, 0.4)
    names = tuple(sorted(names))
    frame = cut(trial(weights, ["", "V00", "V01+V02"], 500, seed, names), names[:categories])
    report = rl.verify(read(frame), "exact", certificate=True, ancestors=True)
    costing = report.fit.costing
    by = _by_counting if categories else _by_regression

    @cache
    def family(child, *parents):
        rows = frame[~frame.did.str.contains(child)]
        return by(rows, costing, child, *parents) - by(rows, costing, child)

    costs = {dag: sum(family(v, *sorted(a for a, b in dag if b == v)) for v in names) for dag in every_dag(names)}
    least = min(costs.values())
    assert (costing.rows, report.fit.cost) == (len(frame), pytest.approx(least, abs=0.01))
    assert report.fit.trusted
    for claim in (*report.fit.trusted, *report.ancestors):
        rival = min(cost for dag, cost in costs.items() if not holds(claim, dag))
        assert claim.margin == pytest.approx(rival - least, abs=0.01)
    plausible = {dag for dag, cost in costs.items() if cost <= least + report.fit.margin}
    assert plausible <= {frozenset(dag.edges) for dag in rl.dags(read(frame))}
    assert rl.check(report.certificate, read(frame)).valid


@pytest.mark.parametrize("regimes", [(1, 0, 0, 0), (1, 1, 0, 0), (1, 2, 0, 1)])
def test_a_class_is_the_dags_that_share_skeleton_colliders_and_arrows_between_regimes(regimes):
    names, classes = Names(list("ABCD")), {}
    for dag in every_dag(tuple("ABCD")):
        edges = frozenset(map(frozenset, dag))
        colliders = {(a, b) for a, b in dag for c, d in dag if b == d and a != c and {a, c} not in edges}
        told = {(a, b) for a, b in dag if regimes[names.number(a)] != regimes[names.number(b)]}
        classes.setdefault((edges, frozenset(colliders | told)), []).append(dag)
    for members in classes.values():
        for dag in members:
            masks = tuple(names.mask(a for a, b in dag if b == name) for name in "ABCD")
            assert set(names.arrows(cpdag(masks, regimes))) == set().union(*members)


def test_what_no_experiment_touches_stays_open():
    sample = read(trial(CHAIN, ["", "z"], 1500))
    assert (rl.exact(sample).directed, rl.exact(sample).undirected) == ((("y", "z"),), (("x", "y"),))
    assert rl.explain(sample, "z -> y").verdict == "contradicted"
    assert ("y", "z") in rl.explain(sample, "x -> y").witness
    together = rl.exact(read(trial({("x", "y"): 1}, ["", "x+y"], 1500)))
    assert (together.directed, together.undirected) == ((), (("x", "y"),))


def test_a_wide_table_has_the_arrows_of_its_narrow_parts():
    weights = {(f"{a}{part}", f"{b}{part}"): w for part in range(8) for (a, b), w in CHAIN.items()}
    sample = read(trial(weights, ["", "y0+z1", "y2+x3"], 700))
    report = rl.verify(sample, "exact", certificate=True)
    assert not report.fit.exhaustive
    both = [(f"{a}{part}", f"{b}{part}") for part in (0, 2, 3) for a, b in CHAIN]
    assert set(report.pattern.directed) == {*both, ("y1", "z1")}
    assert rl.check(report.certificate, sample).valid


def test_blocks_of_fixed_doses_are_no_series_and_groups_still_count():
    frame = trial(CHAIN, ["", "y", "x"], dose=4)
    report = rl.verify(read(frame), "exact")
    assert (report.fit.costing.rows, report.fit.doubts, set(report.pattern.directed)) == (1200, (), set(CHAIN))
    thrice = pd.concat([frame.assign(who=frame.index)] * 3)
    assert rl.verify(read(thrice, group="who"), "exact").fit.costing.rows == pytest.approx(1200, abs=5)


@pytest.mark.parametrize("categories", ["", "xyz"])
def test_a_variable_that_is_always_set_has_effects_and_no_causes(categories):
    sample = read(cut(trial(CHAIN, ["y"], 1500), categories))
    report = rl.verify(sample, "exact", certificate=True)
    assert report.pattern.directed == (("y", "z"),)
    assert "set in every row" in " ".join(report.notes)
    assert rl.check(report.certificate, sample).valid
    with pytest.raises(rl.InputError, match="only the rows in which nothing was set"):
        rl.pc(sample)


@pytest.mark.parametrize("test", [None, "fisher-z"])
def test_tests_use_the_rows_in_which_nothing_was_set(test):
    frame = trial({("x", "y"): 1}, ["", "x+z"], names="z", dose=3)
    pooled = rl.pc(rl.from_data(frame, ignore=["did"]))
    assert any("z" in edge for edge in (*pooled.directed, *pooled.undirected))
    sample = read(frame, test=test)
    assert rl.pc(sample).undirected == (("x", "y"),)
    report = rl.verify(sample, "rcpc", assume="adjacency-faithful", certificate=True)
    assert report.status == "sound"
    assert "on the 400 of 800 rows in which nothing was set" in " ".join(report_text(report, "rcpc").split())
    assert rl.check(report.certificate, sample).valid


@pytest.mark.parametrize("categories", ["", "z", "xyz"])
def test_no_arrow_is_drawn_at_a_variable_that_an_experiment_changed_on_the_side(categories):
    frame = trial(CHAIN, ["", "y"], 2000)
    sample = read(cut(frame.assign(z=frame.z + 1.5 * (frame.did == "y")), categories))
    report = rl.verify(sample, rl.Pattern(list("xyz"), directed=list(CHAIN)), certificate=True)
    assert [claim.nodes for claim in report.fit.trusted] == [("x", "y")]
    assert [doubt.variables for doubt in report.fit.doubts if doubt.kind == "off-target"] == [("z",)]
    assert "changed more than they set" in report_text(report, "exact")
    assert rl.check(report.certificate, sample).valid


def test_what_cannot_be_weighed_is_refused():
    frame = trial(CHAIN, ["", "y"])
    with pytest.raises(rl.InputError, match="cannot allow for hidden causes"):
        rl.exact(read(frame), hidden_causes=True)
    with pytest.raises(rl.InputError, match="y is missing in 100% of the rows in which y was set"):
        rl.exact(read(frame.assign(y=frame.y.mask(frame.did == "y"))))


def test_a_certificate_holds_only_for_the_experiments_that_were_made():
    frame = trial(CHAIN, ["", "y"])
    certificate = rl.verify(read(frame), "exact", certificate=True).certificate
    assert rl.check(certificate, frame).valid
    assert not rl.check(certificate, read(frame.assign(did=frame.did.replace("y", "x")))).valid
    assert not rl.check(certificate, rl.from_data(frame, ignore=["did"])).valid
