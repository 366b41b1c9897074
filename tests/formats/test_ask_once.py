"""A table is read right or refused, and one refusal says all that it takes to go on."""

import gzip
import shlex
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest

import rcpc_logic as rl
from rcpc_logic.formats.inputs import load_for_certificate
from samples import gaussian

SMALL = gaussian(rows=120).round(3)
RATING = SMALL.C.rank(pct=True).mul(5).apply(np.ceil).astype(int)
FAMILIES = np.random.default_rng(0).integers(1, 200, 120)
SIZES = (20 + SMALL).assign(A=lambda f: (f.A * 4).round(1), B=lambda f: (f.B / 12).round(2))


def values(sample):
    return pd.DataFrame({name: column.values for name, column in sample.columns.items()})


def same(sample, frame):
    pd.testing.assert_frame_equal(values(sample), frame.reset_index(drop=True).astype(float))


def way_on(frame):
    with pytest.raises(rl.InputError) as refusal:
        rl.from_data(frame)
    rl.from_data(frame, **refusal.value.keywords)
    return refusal.value.keywords


def test_one_refusal_lists_every_problem_and_its_command_runs(tmp_path, rcpc):
    messy = SMALL.assign(
        id=range(120),
        day="2020-01-01",
        A=SMALL.A.mask(SMALL.index % 20 == 0, -999),
        total=SMALL.B + SMALL.D,
        **{"it's, -odd": ["refused", *RATING[1:]], "site=a, b": [1, 0, 0] * 40, "site=c": [0, 1, 0] * 40},
    ).assign(**{"site=d": [0, 0, 1] * 40})
    (tmp_path / "my data.csv").write_text(messy.to_csv(index=False) + "1,2,3,4,5,Total,,,,,,\nSource: a survey\n")
    run = rcpc("discover", "my data.csv", "--json")
    *problems, invitation, command = run.err.splitlines()
    assert (run.code, invitation, len(problems)) == (2, "To go on:", 9)
    assert problems[0] == "rcpc: my data.csv: the table has 8 problems"
    result = rcpc(*shlex.split(command)[1:]).json
    assert result["variables"] == [*"ABCDE", "it's, -odd", "site"]
    assert (result["data"]["rows"], result["data"]["rows_dropped"], result["data"]["missing_cells"]) == (120, 0, 7)


@pytest.mark.parametrize("blank", ["#NULL!", "#N/A", "#DIV/0!", ".a", "\\N", "None", "refused"])
@pytest.mark.parametrize("share", [0.01, 0.7])
def test_words_among_ratings_never_make_a_category(blank, share):
    gone = SMALL.index < share * len(SMALL)
    frame = SMALL.assign(C=RATING.astype(str).mask(gone, blank))
    sample = rl.from_data(frame, **(way_on(frame) if blank.isalpha() else {}))
    same(sample, SMALL.assign(C=RATING.mask(gone)))


@pytest.mark.parametrize(
    ("frame", "keywords"),
    [
        (SMALL.assign(F=["136A", *FAMILIES[1:]]), {"ignore": ["F"]}),
        (SMALL.assign(F=["<0.5"] * 10 + [*SIZES.A[10:]]), {"ignore": ["F"]}),
        (SMALL.assign(F=["7.5 kg", *FAMILIES[1:] / 10]), {"missing": ["F=7.5 kg"]}),
        (SMALL.assign(F=["1", "2", "3+"] * 40), {"categorical": ["F"]}),
        (SMALL.assign(F=["0", "low", "high"] * 40), {"categorical": ["F"]}),
        (SMALL.assign(F=[1, 2, 3, 4, 5, 3, 2, 9] * 15), {"missing": ["F=9"]}),
        (SMALL.assign(F=[np.inf, *FAMILIES[1:]]), {"missing": ["F=inf"]}),
        (SMALL.assign(F=SMALL.A + SMALL.B + SMALL.C)[[*"FABCDE"]], {"ignore": ["F"]}),
        (SMALL.assign(F=(SMALL.A + SMALL.B).round(1)), {"ignore": ["F"]}),
        (SIZES.assign(F=(SIZES.A / SIZES.B**2).round(1)), {"ignore": ["F"]}),
        (SMALL.assign(F=SMALL.A / SMALL.B), {"ignore": ["F"]}),
        (SMALL.assign(F=np.exp(-SMALL.A).round(2)), {"ignore": ["F"]}),
        (SMALL.assign(C=RATING, F=RATING.map(dict(enumerate("-ebdac")))), {"ignore": ["F"]}),
        (SMALL.assign(F=["1", "2", "car"] * 40), {"categorical": ["F"]}),
        (SMALL.assign(logF=np.log(RATING), F=RATING), {"ignore": ["logF"]}),
        (SMALL.assign(F=[1, 2, 3] * 40, two=[0, 1, 0] * 40, three=[0, 0, 1] * 40), {"ignore": ["two", "three"]}),
        (SMALL.assign(id=range(120), F=pd.Series([0.3, 0.1, 0.7, 0.2])), {"ignore": ["id", "F"]}),
        (pd.get_dummies(SMALL.assign(F=list("xyz") * 40)), {"merge": {"F": ["F_x", "F_y", "F_z"]}}),
    ],
    ids=range(18),
)
def test_the_way_on_suits_the_problem(frame, keywords):
    assert way_on(frame) == keywords


def test_a_close_relation_is_no_formula():
    noise = np.random.default_rng(1).normal(0, 0.01, 120)
    assert rl.from_data(SMALL.assign(F=SMALL.A + SMALL.B + noise, G=SMALL.C + noise[::-1]).round(3)).size == 7


def savetxt(path, delimiter, between):
    np.savetxt(path, SMALL, delimiter=delimiter, header=between.join(SMALL))


def in_workbook(path):
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"Notes": ["first run"]}).to_excel(book, sheet_name="about", index=False)
        SMALL.to_excel(book, sheet_name="cases", index=False, startrow=2, startcol=1)
        book.sheets["cases"]["A1"] = "Results"


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("a.csv", lambda path: path.write_text(SMALL.to_csv(index=False).replace("\n", ",\n", 1))),
        ("a.csv", lambda path: path.write_text(SMALL.to_csv(index=False).replace("\n", ",,\n").replace(",,", "", 1))),
        ("a.csv", lambda path: SMALL.map(lambda x: f"(${-x:.4f})" if x < 0 else f"${x:.4f}").to_csv(path, index=False)),
        ("a.csv", lambda path: savetxt(path, ",", ",")),
        ("a.csv", lambda path: savetxt(path, ",", " ")),
        ("a.txt", lambda path: savetxt(path, " ", " ")),
        ("a.tsv", lambda path: path.write_text(SMALL.set_axis(np.arange(120) * 77 % 201).to_csv(sep="\t")[1:])),
        ("a.csv.gz", lambda path: SMALL.to_csv(path, index=False)),
        ("a.csv.xz", lambda path: SMALL.to_csv(path, index=False)),
        ("a.parquet", lambda path: SMALL.set_axis(FAMILIES).to_parquet(path)),
        ("a.feather", SMALL.to_feather),
        ("a.dta", lambda path: SMALL.to_stata(path, write_index=False)),
        ("a.SAV", lambda path: pyreadstat.write_sav(SMALL, path)),
        ("a.xlsx", in_workbook),
    ],
    ids=range(14),
)
def test_each_kind_of_file_gives_the_clean_table(tmp_path, name, write):
    write(tmp_path / name)
    same(rl.load(tmp_path / name), SMALL)


@pytest.mark.parametrize("name", ["doses.xls", "doses.ods"])
def test_the_other_kinds_of_workbook(name):
    """xlwt and odfpy wrote these cells, under a title and an empty row."""
    row = np.arange(12)
    cells = {"dose": row * 7 % 12 + 0.25, "treated": row % 3 == 0, "response": row * row % 13 / 8}
    same(rl.load(Path(__file__).with_name(name)), pd.DataFrame(cells))


def test_a_named_test_also_asks_once():
    frame = SMALL.assign(F=SMALL.A, G=SMALL.B)
    with pytest.raises(rl.InputError) as refusal:
        rl.from_data(frame, "fisher-z")
    assert refusal.value.keywords == {"ignore": ["F", "G"]}


def test_a_header_of_the_wrong_length_is_no_title(tmp_path, rcpc):
    (tmp_path / "a.csv").write_text(SMALL.to_csv(index=False).replace("E", "E,F", 1))
    rcpc("discover", "a.csv").refuses("has 6 names and the rows have 5 cells")


def test_declared_categories_and_missing_codes_are_kept(tmp_path):
    frame = SMALL.assign(C=RATING.mask(SMALL.index < 5, 6), F=[1, 2, 3] * 40)
    labels = {"F": {1: "north", 2: "south", 3: "west"}, "C": dict(enumerate("abcde", 1))}
    declared = {"missing_ranges": {"C": [6]}, "variable_measure": {"C": "ordinal"}}
    pyreadstat.write_sav(frame, tmp_path / "a.sav", variable_value_labels=labels, **declared)
    typed = frame.assign(C=frame.C.mask(frame.C == 6), F=frame.F.astype("category"))
    typed.to_parquet(tmp_path / "a.parquet")
    typed.assign(F=typed.F.map(labels["F"])).to_stata(tmp_path / "a.dta", write_index=False)
    for name in ("a.sav", "a.parquet", "a.dta"):
        data = rl.load(tmp_path / name).data
        assert (data["categorical"], data["ordered"], data["missing_cells"]) == (["F"], ["C"], 5)


def test_a_workbook_of_several_tables_asks_which(tmp_path, rcpc):
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        SMALL[:30].to_excel(book, sheet_name="pilot")
        SMALL.to_excel(book, sheet_name="main run")
    rcpc("discover", "a.xlsx").refuses("pilot", "rcpc discover a.xlsx --sheet 'main run'")
    rcpc("discover", "a.xlsx", "--sheet", "Pilot").refuses("did you mean 'pilot'")
    same(rl.load("a.xlsx", sheet="pilot"), SMALL[:30])


def test_a_file_that_cannot_be_read_says_why(tmp_path, rcpc, monkeypatch):
    for suffix in (".xlsx", ".parquet", ".dta", ".sav", ".csv.gz"):
        (tmp_path / f"a{suffix}").write_bytes(gzip.compress(SMALL.to_csv().encode())[:500])
        rcpc("discover", f"a{suffix}").refuses("cannot read it")
    monkeypatch.setitem(sys.modules, "pyreadstat", None)
    rcpc("discover", "a.sav").refuses("rcpc-logic[files]")
    SMALL.to_csv(tmp_path / "a.csv")
    rcpc("discover", "a.csv", "--sheet", "x").refuses("--sheet is for a workbook")
    rcpc("discover", "a.csv", "--sample-size", "50").refuses("--sample-size is for a square matrix")
    rcpc("discover", "a.csv", "--skip-rows", "121").refuses("only 120")


@pytest.mark.parametrize(
    "text",
    [
        SMALL.corr().to_csv(),
        SMALL.cov().to_csv(index=False),
        SMALL.corr().to_csv().replace("\n", ",\n") + "Mean,0,0,0,0,0,\n",
        SMALL.corr()[::-1].to_csv(sep=";", decimal=",", index_label="variable"),
        SMALL.corr().where(np.tri(5, dtype=bool)).to_csv(),
    ],
    ids=range(5),
)
def test_a_matrix_of_correlations_asks_for_its_rows(tmp_path, rcpc, text):
    (tmp_path / "a.csv").write_text(text)
    rcpc("discover", "a.csv").refuses("--sample-size")
    for sample in (rl.load("a.csv", sample_size=120), rl.from_data(SMALL.corr(), sample_size=120)):
        assert (sample.variables, sample.rows) == (tuple("ABCDE"), 120)
        assert sample.correlation == pytest.approx(SMALL.corr().to_numpy())


@pytest.mark.parametrize("labels", [True, False])
def test_an_adjacency_matrix_is_no_table(tmp_path, rcpc, labels):
    names = list("ABCDEFGHIJKL")
    pd.DataFrame(np.eye(12, k=1, dtype=int), names, names).to_csv(tmp_path / "a.csv", index=labels)
    rcpc("dags", "a.csv", "--count").refuses("--graph-format adjacency")


def test_rows_are_matched_by_their_labels_which_are_no_variable():
    same(rl.from_data({"A": SMALL.A, "B": SMALL.B.sort_values()}), SMALL[["A", "B"]])
    same(rl.from_data(pa.Table.from_pandas(SMALL.set_axis(FAMILIES))), SMALL)
    with pytest.raises(rl.InputError, match="different indexes"):
        rl.from_data({"A": SMALL.A, "B": SMALL.B.sort_values(), "C": list(SMALL.C)})


def test_an_older_certificate_gets_the_table_that_its_release_let_through(tmp_path):
    SMALL.assign(F=SMALL.A / SMALL.B, G=["1", "2", "3+"] * 40).to_csv(tmp_path / "a.csv")
    assert load_for_certificate(tmp_path / "a.csv", {"version": 2, "data": {"options": {}}}).size == 7
    with pytest.raises(rl.InputError, match="2 problems"):
        load_for_certificate(tmp_path / "a.csv", {"version": 3, "data": {"options": {}}})
