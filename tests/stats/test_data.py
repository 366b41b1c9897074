"""Statistical tests beside SciPy and statsmodels, and tables as users really have them."""

import random
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from statsmodels.multivariate.manova import MANOVA

import rcpc_logic as rl
import twin
from book import by_the_book
from rcpc_logic.search.skeleton import neighbour_pools
from rcpc_logic.stats import cells, contingency, cube
from samples import gaussian, p_of
from worlds import random_dag


def categorical(seed=0, rows=600):
    frame = gaussian(seed, rows)
    return pd.DataFrame(
        {name: pd.qcut(frame[name], levels, labels=False) for name, levels in zip(frame, (2, 3, 4, 7, 2), strict=True)}
    )


STATEMENTS = list(twin.statements("ABCDE"))[::3]
TRUTH = (("A", "C"), ("B", "C"), ("C", "D"), ("D", "E"))


def test_fisher_z_agrees_with_scipy():
    frame = gaussian(rows=60)
    for oracle in (rl.from_data(frame), rl.from_covariance(frame.cov(), 60)):
        for x, y, given in STATEMENTS:
            design = np.column_stack([np.ones(60), frame[list(given)]])
            residuals = [frame[v] - design @ np.linalg.lstsq(design, frame[v])[0] for v in (x, y)]
            expected = 2 * stats.norm.sf(
                abs(np.arctanh(stats.pearsonr(*residuals).statistic)) * np.sqrt(57 - len(given))
            )
            assert p_of(oracle, x, y, given) == pytest.approx(expected, rel=1e-8)
            assert oracle.independent(x, y, given) == (expected > 0.01)


def contingency_p(frame, x, y, given, test):
    strata = [part for _, part in frame.groupby(list(given))] if given else [frame]
    tables = (stats.contingency.crosstab(part[x], part[y]).count for part in strata)
    results = [stats.chi2_contingency(table, False, {"chi2": 1, "g2": 0}[test]) for table in tables]
    freedom = sum(result.dof for result in results)
    return stats.chi2.sf(sum(result.statistic for result in results), freedom) if freedom else 1.0


@pytest.mark.parametrize("test", ["chi2", "g2"])
def test_each_way_of_counting_agrees_with_scipy(test, monkeypatch):
    frame = categorical(rows=150)
    expected = [contingency_p(frame, *statement, test) for statement in STATEMENTS]
    for setting, value in (
        ("_CELLS_BY_BITS", 10**6),
        ("_CELLS_BY_BITS", 0),
        ("MAX_DENSE_CELLS", 0),
        ("_CELLS_AT_ONCE", 20),
    ):
        monkeypatch.setattr(cells, setting, value)
        oracle = rl.from_data(frame, test)
        assert [p_of(oracle, *statement) for statement in STATEMENTS] == pytest.approx(expected, rel=1e-7)


@pytest.mark.parametrize("test", ["chi2", "g2"])
@pytest.mark.parametrize("at_once", [4, 1 << 16])
def test_cubes_give_the_same_answers_even_at_the_threshold(test, at_once, monkeypatch):
    monkeypatch.setattr(contingency, "_COST_OF_A_TEST", 10**9)
    monkeypatch.setattr(cube, "_STRATA_AT_ONCE", at_once)
    monkeypatch.setattr(cube, "_LEVELS_A_FACTOR", 6)
    frame = categorical()
    oracle = rl.from_data(frame, test)
    x, y = np.triu_indices(5, 1)
    oracle.expect(neighbour_pools(oracle, ~np.eye(5, dtype=bool), x, y), np.ones(20, int))
    for statement in STATEMENTS:
        p = contingency_p(frame, *statement, test)
        for alpha in (p * 0.5, p * (1 - 1e-6), p * (1 + 1e-6), (1 + p) / 2) if 0 < p < 0.99 else ():
            assert oracle.at_level(alpha).independent(*statement) == (p > alpha)


def test_mixed_agrees_with_statsmodels():
    frame = gaussian(rows=200).assign(**{name: categorical(rows=200)[name].map("k{}".format) for name in "BCE"})
    oracle = rl.from_data(frame)
    assert oracle.data["test"] == "mixed"
    for x, y, given in STATEMENTS:
        x, y = (y, x) if y in "AD" else (x, y)
        rest = " + ".join(["1", *given])
        if x in "AD":
            expected = (
                smf.ols(f"{x} ~ {rest} + {y}", frame).fit().compare_f_test(smf.ols(f"{x} ~ {rest}", frame).fit())[1]
            )
        else:
            indicators = pd.get_dummies(frame[x], drop_first=True, dtype=float)
            fitted = MANOVA.from_formula(f"{' + '.join(indicators)} ~ {rest} + {y}", frame.join(indicators))
            expected = fitted.mv_test().results[y]["stat"].loc["Wilks' lambda", "Pr > F"]
        assert p_of(oracle, x, y, given) == pytest.approx(expected, rel=1e-6)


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
    for setting in ("algorithms.triples._SIFTED_AT_ONCE", "algorithms.revision._WALKS_AT_ONCE", "oracles.pools.BATCH"):
        monkeypatch.setattr(f"rcpc_logic.{setting}", 3)
    assert rl.rcpc(oracle) == expected


def test_shuffled_columns_give_the_same_result():
    names = tuple("ABCDEFGHIJ")
    frame = gaussian(3, 200, sorted(random_dag(random.Random(3), names, 0.4)), names)
    for name in ("pc", "pc-1991", "cpc", "rcpc"):
        first, second = (
            rl.discover(rl.from_data(frame[list(order)]), name).to_dict() for order in (names, "JDAHCFIBEG")
        )
        assert first | {"variables": 0} == second | {"variables": 0}


@pytest.mark.parametrize("frame", [gaussian(), categorical(rows=3000), gaussian().assign(A=lambda f: f.A > 0)])
def test_a_constant_column_stays_isolated(frame):
    pattern = rl.rcpc(rl.from_data(frame.assign(K=0.1)))
    assert pattern.directed == rl.rcpc(rl.from_data(frame)).directed
    assert "constant, and so joined to nothing: K" in pattern.notes


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda f: f.assign(twice=2 * f.B), "B and twice"),
        (lambda f: (f > 0).astype(int).assign(twice=lambda g: 2 * g.B), "B and twice"),
        (lambda f: f.assign(A=f.A > 0, twice=2 * f.B), "B and twice"),
        (lambda f: f.assign(total=f.A + f.B), "A, B, total is determined"),
        (lambda f: f[:3], "3 complete rows"),
        (lambda f: f.assign(B=f.B.where(f.index % 10 == 0)), r"most of all in B \(1,800\)"),
        (lambda f: f.assign(number=range(len(f))), "number.*identifier"),
        (lambda f: f.assign(patient_id=np.arange(len(f)) // 2 * 7), "patient_id.*identifier"),
        (lambda f: f.assign(who=[f"p{n}" for n in f.index]), "who.*identifier"),
        (lambda f: f.assign(day=pd.date_range("2020-01-01", periods=len(f))), "day.*dates"),
        (lambda f: f.assign(day=["2020-01-01", "2020-01-02"] * 1000), "day.*dates"),
        (lambda f: f.rename(columns={"B": "A"}), "A is named twice"),
        (lambda f: f.assign(B=f.B.astype(object).where(f.index != 6, "oops")), "column B: row 7 has 'oops'"),
        (lambda f: f.assign(B=["x"] + [0, 1] * 999 + [0]), "column B: row 1 has 'x'"),
        (lambda f: f.assign(B=["yes", "Yes", "no", "no"] * 500), "column B.*'yes' and 'Yes'"),
        (lambda f: f.assign(B=np.inf), "column B.*infinite"),
    ],
)
def test_bad_tables_name_the_cause(change, message):
    with pytest.raises(rl.InputError, match=message):
        rl.pc(rl.from_data(change(gaussian())))


def test_a_test_that_does_not_fit_a_column_is_refused():
    with pytest.raises(rl.InputError, match="column A is continuous"):
        rl.from_data(gaussian(), "g2")
    with pytest.raises(rl.InputError, match="column B holds categories"):
        rl.from_data(gaussian().assign(B=list("xyzx") * 500), "fisher-z")


def test_memory_follows_the_rows():
    oracle = rl.from_data(np.random.default_rng(0).integers(20, size=(5000, 9)))
    tracemalloc.start()
    assert oracle.independent("X1", "X2", oracle.variables[2:]) is True  # no two rows share a stratum
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10**7


def test_column_types_keep_their_names_and_results():
    codes = categorical(rows=3000)
    typed = codes.assign(A=codes.A == 1, B=codes.B.map({0: "low", 1: "None", 2: "high"}), C=codes.C.astype("category"))
    expected = rl.rcpc(rl.from_data(codes))
    assert expected.directed
    for table in (typed, typed.convert_dtypes(), pl.DataFrame(typed.to_dict("list")), typed.to_dict("list")):
        assert rl.rcpc(rl.from_data(table)) == expected
    assert rl.rcpc(rl.from_data(codes.to_numpy(), variables=list("ABCDE"))) == expected


def test_rows_with_missing_cells_are_counted():
    frame = gaussian().convert_dtypes()
    frame.loc[:9, "B"] = pd.NA
    for table in (frame, pl.DataFrame({name: [None if pd.isna(v) else v for v in frame[name]] for name in frame})):
        assert rl.pc(rl.from_data(table)).data == {"test": "fisher-z", "alpha": 0.01, "rows": 1990, "rows_dropped": 10}


SMALL = gaussian(rows=300).round(4)
CLEAN = SMALL.to_csv(index=False)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", "),
        CLEAN.replace(",", "|"),
        CLEAN.replace("-", "\N{MINUS SIGN}"),
        CLEAN.replace("\n", ",\n"),
        SMALL.to_string(index=False),
        SMALL.to_csv(),
        SMALL.to_csv(sep=" ").lstrip(),
        SMALL.to_csv(index=False, quoting=1),
        SMALL.to_csv(index=False, sep=";", decimal=","),
        SMALL.to_csv(index=False, sep="\t", decimal=","),
        SMALL.to_csv(index=False, decimal=","),
        "Results, second run\n\n" + CLEAN.replace("\n", "\n\n", 5) + ",,,,\n",
        "Results,,,,\n,,,,\n" + CLEAN,
        "2024\n" + CLEAN,
    ],
    ids=range(17),
)
def test_a_table_saved_another_way_reads_the_same(tmp_path, text):
    (tmp_path / "data.csv").write_text(text, newline="")
    oracle = rl.load(tmp_path / "data.csv")
    assert (oracle.variables, oracle.data) == (tuple("ABCDE"), rl.from_data(SMALL).data)
    assert oracle.correlation == pytest.approx(SMALL.corr().to_numpy())


def test_headers(tmp_path, rcpc):
    body = CLEAN.partition("\n")[2]
    for header, names in (("", ("X1", "X5")), ("1,2,3,4,5\n", ("1", "5")), ("NA,B,C,D,null\n", ("NA", "null"))):
        (tmp_path / "data.csv").write_text(header + body + "*,1,1,1,1\n")
        oracle = rl.load("data.csv")
        assert (oracle.variables[::4], oracle.data["rows"], oracle.data["rows_dropped"]) == (names, 300, 1)
    (tmp_path / "data.csv").write_text(CLEAN + "1,2,3,4,5,6\n")
    rcpc("discover", "data.csv").refuses("line 302")


@pytest.mark.parametrize("square", [False, True])
def test_covariance_files(tmp_path, square):
    covariance = gaussian().cov().to_numpy()
    rows = [
        " ".join(f'"{cell:.6f}"'.replace('"0.', '".') for cell in row[: 5 if square else at + 1])
        for at, row in enumerate(covariance)
    ]
    (tmp_path / "cov.txt").write_text(
        "\r".join(["// a remark", "/Covariance", "", "2000", "A B C D E", *rows]) + " ;", newline=""
    )
    assert rl.rcpc(rl.load(tmp_path / "cov.txt")).directed == TRUTH


def test_impossible_covariances_are_refused():
    with pytest.raises(rl.InputError, match="not positive definite"):
        rl.pc(rl.from_covariance([[1, 0.9, 0.9], [0.9, 1, -0.9], [0.9, -0.9, 1]], 100))


def test_estimator():
    estimator = rl.CausalDiscovery().set_params(algorithm="cpc").fit(gaussian())
    assert tuple(sorted(estimator.causal_graph_.edges)) == TRUTH
    assert (estimator.adjacency_matrix_.loc["A", "C"], estimator.adjacency_matrix_.loc["C", "A"]) == (1, 0)
    assert estimator.separating_sets_[frozenset("CE")] == ("D",)
    assert rl.CausalDiscovery(**estimator.get_params()).algorithm == "cpc"
    assert estimator.verify().status == "sound"
