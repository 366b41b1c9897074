"""Tables in memory, as users really have them."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import rcpc_logic as rl
from coded import STATEMENTS, TRUTH, categorical, with_holes
from samples import gaussian, p_of


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda f: f.assign(twice=2 * f.B), "B and twice"),
        (lambda f: (f > 0).astype(int).assign(twice=lambda g: 2 * g.B), "B and twice"),
        (lambda f: f.assign(A=f.A > 0, twice=2 * f.B), "B and twice"),
        (lambda f: f.assign(total=f.A + f.B), "A, B, total is determined"),
        (lambda f: f[:3], "3 complete rows"),
        (lambda f: f * np.nan, "0 complete rows"),
        (lambda f: f.assign(B=["north", "north.", "south", "south"] * 500), "'north' and 'north.'"),
        (lambda f: np.exp(f).assign(total=lambda g: g.A + g.B), "A, B, total is determined"),
        (lambda f: f.assign(total=f.A + f.B + f.E).round(4), "A, B, E, total is determined"),
        (lambda f: f.round().clip(-1, 1).assign(total=lambda g: g.A + g.B), "A, B, total is determined"),
        (lambda f: pd.get_dummies(categorical(), columns=["B"]), "B_0, B_1, B_2 is determined"),
        (lambda f: pd.get_dummies(categorical(), columns=["A"]), "A_0 and A_1"),
        (lambda f: pd.get_dummies(with_holes(f).assign(B=list("xyzx") * 500)), "B_x, B_y, B_z is determined"),
        (lambda f: pd.concat([f + 5, (f + 5).sum().to_frame().T]), "row 2001 is the total"),
        (lambda f: f.assign(site=["a", "b"] * 999 + ["a", "Total"]), "row 2000 is labelled 'Total'"),
        (lambda f: f.assign(B=f.B.mask(f.index % 100 == 0, -999)), "column B: -999 is in 20 .*--missing -999"),
        (lambda f: f.mask(with_holes(f, 0.5).isna(), -999), "--missing -999"),
        (lambda f: f.assign(B=f.B.mask(f.index == 7, 9999)), "--missing B=9999"),
        (lambda f: f.assign(B=(f.B * 5000).mask(f.index % 50 == 0, -999)), "--missing -999"),
        (lambda f: f.assign(B=np.exp(f.B + 9).mask(f.index % 50 == 0, -1)), "--missing B=-1,"),
        (lambda f: f.assign(B=[1, 2, 3, 4, 5, 3, 2, 9] * 250), "--missing B=9,"),
        (lambda f: f.assign(B=[1, 2, 3, 4, 5, 3, 98, 99] * 250), "--missing B=98.*\n.*--missing B=99"),
        (lambda f: f.round().assign(B=["987", "1,755"] * 1000), "column B: it has '987' and '1,755'.*--decimal"),
        (lambda f: f.assign(B=["1.5", "2,5"] * 1000), "column B: it has both '2,5' and '1.5'"),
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


@pytest.mark.parametrize(
    ("column", "option"),
    [
        (range(2000), {"ignore": ["F"]}),
        (range(2000), {"continuous": ["F"]}),
        (pd.date_range("2020-01-01", periods=2000), {"columns": list("ABCDE")}),
        (["2020-01-01", "2020-01-02"] * 1000, {"categorical": ["F"]}),
        (["x"] + [0, 1] * 999 + [0], {"missing": ["x"]}),
        (["x"] + [0, 1] * 999 + [0], {"categorical": ["F"]}),
        (["mg", "Mg.", "MG.", "mg"] * 500, {"categorical": ["F"]}),
        ([1, 2, 3, 4, 5, 3, 2, 9] * 250, {"missing": [9]}),
        ([1, 2, 3, 4, 5, 3, 2, 9] * 250, {"continuous": ["F"]}),
    ],
)
def test_each_refusal_has_an_option_that_gets_past_it(column, option):
    frame = gaussian().assign(F=column)
    with pytest.raises(rl.InputError, match="--ignore" if "columns" in option else f"--{next(iter(option))}|--ignore"):
        rl.from_data(frame)
    assert rl.rcpc(rl.from_data(frame, **option)).directed == TRUTH


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ({"ignore": ["a"]}, "unknown column 'a' .did you mean 'A'"),
        ({"columns": "AB"}, "expected a list"),
        ({"columns": []}, "empty list"),
        ({"categorical": ["A"], "continuous": ["A"]}, "both"),
        ({"categorical": ["A"]}, "column A: it has 2,000 categories; the limit is 100"),
        ({"ignored": ["A"]}, "did you mean 'ignore'"),
    ],
)
def test_bad_options_are_named(option, message):
    with pytest.raises(rl.InputError, match=message):
        rl.from_data(gaussian(), **option)


def test_column_types_keep_their_names_and_results():
    codes = categorical(rows=3000)
    typed = codes.assign(A=codes.A == 1, B=codes.B.map({0: "low", 1: "None", 2: "high"}), C=codes.C.astype("category"))
    plain = pa.table(codes.to_dict("list"))
    declared = ["B", "C"]
    expected = rl.from_data(codes.to_numpy(), variables=list("ABCDE"), categorical=declared)
    for oracle in (
        rl.from_data(typed),
        rl.from_data(typed.convert_dtypes()),
        rl.from_data(pa.Table.from_pandas(typed)),
        rl.from_data(plain.set_column(2, "C", plain["C"].dictionary_encode()), categorical=["B"]),
        rl.from_data(
            pl.DataFrame(typed.to_dict("list")).cast({"D": getattr(pl, "Int128", pl.Int64)}), categorical=["C"]
        ),
        rl.from_data(typed.to_dict("list"), categorical=["C"]),
    ):
        assert (oracle.data["categorical"], oracle.data["ordered"]) == (list("ABCE"), ["D"])
        assert [p_of(oracle, *s) for s in STATEMENTS[::5]] == pytest.approx(
            [p_of(expected, *s) for s in STATEMENTS[::5]]
        )


def test_an_ordered_categorical_type_keeps_its_order():
    codes = categorical()
    labelled = codes.assign(C=pd.Categorical.from_codes(codes.C, ["none", "low", "high", "all"], ordered=True))
    assert p_of(rl.from_data(labelled), "A", "C", "D") == p_of(rl.from_data(codes), "A", "C", "D")


def test_every_spelling_of_a_missing_cell_reads_the_same():
    frame = with_holes(gaussian(), 0.01)
    nullable = {name: [None if pd.isna(cell) else cell for cell in frame[name]] for name in frame}
    masked = np.ma.array(frame.fillna(7).to_numpy(), mask=frame.isna().to_numpy())
    complete = frame.dropna()
    for table in (
        frame.convert_dtypes(),
        pl.DataFrame(nullable),
        pa.table(nullable),
        masked,
        frame.fillna(-99.9).astype("float32"),
    ):
        oracle = rl.from_data(table, variables=list("ABCDE"), missing=["-99.9"], complete_rows=True)
        assert (oracle.data["rows"], oracle.data["rows_dropped"]) == (len(complete), 2000 - len(complete))
        assert np.transpose([c.values for c in oracle.columns.values()]) == pytest.approx(complete.to_numpy(), abs=1e-6)


@pytest.mark.parametrize(
    ("table", "copies"),
    [
        (pd.concat([gaussian(rows=100)] * 5), 400),
        (gaussian(rows=1000).iloc[[*range(1000), *[3] * 50]].round(2), 50),
        (pd.concat([pd.DataFrame(np.random.default_rng(0).integers(5, size=(100, 8)))] * 3), 200),
        (categorical(rows=5000), 0),
        ((gaussian(rows=5000) * 4).round(), 0),
        (gaussian().clip(lower=1), 0),
    ],
)
def test_repeated_rows_are_noted_where_chance_cannot_explain_them(table, copies):
    notes = [note.split()[0] for note in rl.from_data(table).notes if "repeat others" in note]
    assert notes == ([str(copies)] if copies else [])


def test_an_empty_column_is_left_out():
    pattern = rl.rcpc(rl.from_data(gaussian().assign(remarks=None)))
    assert (pattern.variables, pattern.notes) == (tuple("ABCDE"), ("empty, and so left out: remarks",))


@pytest.mark.parametrize("rows", [50, 2000])
def test_an_oracle_keeps_its_own_copy_of_the_table(rows):
    array = gaussian(rows=rows).to_numpy().copy("F")
    oracle, first = rl.from_data(array), array[:, 0].copy()
    array[:] = 0
    assert oracle.columns["X1"].values == pytest.approx(first)
