"""Tables and covariance matrices in text files, as users really save them."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rcpc_logic as rl
from coded import TRUTH
from rcpc_logic.formats.inputs import load_for_certificate
from samples import gaussian, p_of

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
        SMALL.set_axis([*range(100)] * 3).to_csv(),
        "// a, b, c, d, e\n" + CLEAN.replace("\n", "\n//1,2,3,4,5\n", 9),
        "# a, b, c, d, e\n" + CLEAN.replace("\n", "\n# second day\n", 3),
    ],
    ids=range(20),
)
def test_a_table_saved_another_way_reads_the_same(tmp_path, text):
    (tmp_path / "data.csv").write_text(text, newline="")
    oracle = rl.load(tmp_path / "data.csv")
    assert (oracle.variables, oracle.data) == (tuple("ABCDE"), rl.from_data(SMALL).data)
    assert np.transpose([column.values for column in oracle.columns.values()]) == pytest.approx(SMALL.to_numpy())


def test_headers(tmp_path, rcpc):
    body = CLEAN.partition("\n")[2]
    for header, names in (("", ("X1", "X5")), ("1,2,3,4,5\n", ("1", "5")), ("NA,B,C,D,null\n", ("NA", "null"))):
        (tmp_path / "data.csv").write_text(header + body + "*,1,1,1,1\n")
        oracle = rl.load("data.csv", complete_rows=True)
        assert (oracle.variables[::4], oracle.data["rows"], oracle.data["rows_dropped"]) == (names, 300, 1)
    (tmp_path / "data.csv").write_text(CLEAN + "1,2,3,4,5,6\n")
    rcpc("discover", "data.csv").refuses("line 302")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (CLEAN.replace("D,E", "D", 1), ["the header has 4 names and the rows have 5 cells"]),
        ((SMALL * 1e6).astype(int).to_csv(index=False).replace("D,E", "D", 1), ["the header has 4 names"]),
        (CLEAN.removeprefix("A"), ["first column has no name", "--ignore"]),
        (SMALL.to_csv() + "Total,1,2,3,4,5\n", ["row 301", "'Total'"]),
        (SMALL.rename({150: "Subtotal"}).to_csv(), ["row 151", "'Subtotal'"]),
        (SMALL.round().to_csv(index=False).removeprefix("A"), ["first column has no name"]),
        ((SMALL > 0).to_csv(index=False) * 2, ["row 301 repeats the header"]),
        (
            SMALL.round().astype(int).assign(A=["500", "1.000", "2.000"] * 100).to_csv(index=False),
            ["'500' and '1.000'"],
        ),
        (CLEAN + "1,2,3\n", ["line 302 has 3 of 5 cells", "--complete-rows"]),
    ],
    ids=range(9),
)
def test_a_table_that_would_be_misread_is_refused(tmp_path, rcpc, text, words):
    (tmp_path / "data.csv").write_text(text)
    rcpc("discover", "data.csv").refuses(*words)


LARGE = SMALL.assign(B=(1000 + 300 * SMALL.B).round()).sort_values("B")  # the first with four digits comes late


@pytest.mark.parametrize(
    ("separator", "decimal", "written"),
    [
        (";", ",", lambda cell: f"{cell:,.0f}".replace(",", ".")),
        (";", ".", "{:,.0f}".format),
        (",", ".", "{:,.0f}".format),
        (",", ".", "{:,.1f}".format),
        (",", ".", "${:,.2f}".format),
        (";", ",", lambda cell: f"{cell:,.1f}".translate(str.maketrans(",.", ".,"))),
        (";", ",", lambda cell: f"{cell:,.0f}".replace(",", "\N{NO-BREAK SPACE}")),
    ],
)
def test_thousands_are_told_from_decimals_by_the_whole_table(tmp_path, separator, decimal, written):
    frame = LARGE.assign(B=LARGE.B.map(written))
    frame.to_csv(tmp_path / "data.csv", index=False, sep=separator, decimal=decimal)
    as_text = pd.read_csv(tmp_path / "data.csv", sep=separator, dtype=str)
    for oracle in (rl.load(tmp_path / "data.csv"), rl.from_data(as_text)):
        assert oracle.columns["B"].values.tolist() == LARGE.B.tolist()


@pytest.mark.parametrize(("group", "decimal"), [",.", ".,"])
@pytest.mark.parametrize("others", [(LARGE * 10).round().astype(int), LARGE])
def test_a_mark_that_could_be_either_is_refused_until_it_is_named(tmp_path, rcpc, group, decimal, others):
    frame = others.assign(B=[f"{cell:,.0f}".replace(",", group) for cell in LARGE.B])
    frame.to_csv(tmp_path / "data.csv", index=False, sep=";", decimal=group)
    rcpc("discover", "data.csv").refuses("column B", f"--decimal {decimal} for thousands")
    assert rl.load("data.csv", decimal=decimal, columns=["B"]).columns["B"].values.tolist() == LARGE.B.tolist()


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


def test_knowledge_after_a_covariance_matrix_is_not_dropped_in_silence(tmp_path):
    (tmp_path / "cov.txt").write_text(
        "/covariance\n500\nA B C\n1\n0 1\n.5 .5 1\n\n/knowledge\naddtemporal\n1 A B\n2 C\n"
    )
    pattern = rl.pc(rl.load(tmp_path / "cov.txt"))
    assert pattern.directed == (("A", "C"), ("B", "C"))
    assert "--knowledge" in pattern.notes[0]
    assert rl.load(tmp_path / "cov.txt", ignore=["B"]).correlation.tolist() == [[1, 0.5], [0.5, 1]]


def test_a_certificate_records_how_its_table_was_read(tmp_path, rcpc):
    frame = gaussian().assign(id=range(2000), A=lambda f: np.exp(f.A), B=lambda f: np.sign(f.B.round()))
    frame.assign(E=frame.E.mask(frame.index % 50 == 0, -999)).to_csv(tmp_path / "data.csv", index=False)
    options = "--ignore", "id", "--missing", "-999", "--categorical", "B", "--assume", "adjacency-faithful"
    assert rcpc("verify", "data.csv", *options, "--certificate", "proof.json").code == 0
    assert rcpc("check", "proof.json", "--against", "data.csv").code == 0
    assert rcpc("check", "proof.json", "--against", "data.csv", "--complete-rows").code == 1


def test_a_certificate_of_release_0_1_gets_that_releases_tests(rcpc):
    """The table has missing cells, ratings and a skewed column, all of which the default now treats otherwise."""
    stored = Path(__file__).parents[1] / "stored"
    path, table = stored / "survey-certificate-1.json", stored / "survey.csv"
    certificate = json.loads(path.read_text())
    oracle = load_for_certificate(table, certificate)
    assert oracle.data == certificate["data"] == {"test": "mixed", "alpha": 0.01, "rows": 190, "rows_dropped": 10}
    assert p_of(oracle, "A", "B", "C") == pytest.approx(
        4.7496925107924654e-08, rel=1e-9, abs=0
    )  # as release 0.1 prints it
    assert rcpc("check", path, "--against", table).code == 0
