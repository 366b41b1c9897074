"""Columns that are no variables as they stand: groups, interventions, and indicators to be merged."""

import json

import numpy as np
import pandas as pd
import pytest

import rcpc_logic as rl
from samples import gaussian

FRAME = gaussian(rows=60).assign(who=np.repeat([f"p{30 - n}" for n in range(20)], 3), did=["", "B", "A + C"] * 20)
DESIGN = {"group": "who", "intervened": "did"}


def test_groups_and_interventions_stay_with_their_rows(tmp_path):
    frame = FRAME.assign(D=FRAME.D.mask(FRAME.index < 4), who=FRAME.who.mask(FRAME.index > 57))[
        [*"EDCBA", "who", "did"]
    ]
    frame.to_csv(tmp_path / "data.csv", index=False)
    for read, source in ((rl.from_data, frame), (rl.load, tmp_path / "data.csv")):
        sample = read(source, complete_rows=True, **DESIGN)
        assert sample.variables == tuple("EDCBA")
        assert sample.columns["A"].values == pytest.approx(frame.A[4:].to_numpy())
        assert sample.groups.tolist() == [row // 3 - 1 for row in range(4, 58)] + [19, 20]
        assert sample.intervened.tolist() == [[name in cell for cell in frame.did[4:]] for name in "ABCDE"]


@pytest.mark.parametrize(
    ("cells", "ignore", "note"),
    [
        (
            ["A", "A+B"],
            [],
            "so the data say nothing of what would cause them otherwise: A",
        ),
        (["none", "A"], ["A"], "not among the variables: A"),
        ([None, None], [], "names no variable"),
    ],
)
def test_odd_interventions_are_said(cells, ignore, note):
    sample = rl.from_data(FRAME.assign(did=cells * 30), ignore=ignore, **DESIGN)
    assert note in " ".join(sample.notes)
    assert (sample.intervened is None) == (cells[0] != "A")


@pytest.mark.parametrize(
    ("change", "keywords", "message"),
    [
        ({"did": ["", "A+b"] * 30}, {}, "column did: row 2: unknown variable 'b' .did you mean 'B'"),
        ({"who": 1}, {}, "column who: all rows are in one group"),
        ({}, {"group": "Who"}, "did you mean 'who'"),
        ({}, {"continuous": ["who"]}, "both continuous and the group"),
        ({}, {"merge": {"A": ["B", "C"]}}, "a column A already"),
        ({}, {"merge": ["B,C"]}, "expected NAME=A,B"),
        ({}, {"missing": ["b=0"]}, "did you mean 'B'"),
    ],
)
def test_a_bad_design_is_named(change, keywords, message):
    with pytest.raises(rl.InputError, match=message):
        rl.from_data(FRAME.assign(**change), **DESIGN | keywords)


def test_indicators_merge_into_their_category():
    frame = gaussian(rows=60).assign(site=list("xyz") * 20)
    expected = rl.from_data(frame).columns["site"].values.tolist()
    for dropped, merge in ((False, ["site=site_x,site_y,site_z"]), (True, {"site": ["site_y", "site_z"]})):
        column = rl.from_data(pd.get_dummies(frame, drop_first=dropped), merge=merge).columns["site"]
        assert column.kind == "categorical"
        assert pd.factorize(column.values)[0].tolist() == expected


@pytest.mark.parametrize("missing", [["A=0"], {"A": 0}, {"A": [0.0, "x"]}])
def test_a_code_can_be_missing_in_one_column_only(missing):
    frame = gaussian(rows=60).round()
    columns = rl.from_data(frame, missing=missing).columns
    assert (columns["A"].missing.tolist(), columns["B"].has_holes) == ((frame.A == 0).tolist(), False)


def test_a_check_names_every_option_that_changed_the_table(tmp_path, rcpc):
    frame = pd.get_dummies(FRAME.assign(site=list("xyzx") * 15, wave=[1, 2, 3, 0, 2] * 12), columns=["site"])
    frame.to_csv(tmp_path / "data.csv", index=False)
    options = {
        "--ignore=E": "Left out: E.",
        "--skip-rows=2,4": "Rows left out: 2, 4.",
        "--complete-rows": "Only rows without a missing cell.",
        "--merge=site=site_x,site_y,site_z": "Merged into site: site_x, site_y, site_z.",
        "--categorical=wave": "Said to be categories: wave.",
        "--continuous=A": "Said to be measurements: A.",
        "--missing=wave=0": 'Said to be missing: "wave=0".',
        "--decimal=.": 'Decimal mark: ".".',
        "--group=who": "Repeated measures of: who.",
        "--intervened=did": "Experiments, as named in: did.",
    }
    result = rcpc("verify", "data.csv", *options, "--algorithm=exact", "--certificate=proof.json", "--json").json
    assert len(result["data"]["options"]) == len(options) and "test" not in result["data"]
    text = rcpc("check", "proof.json", "--against", "data.csv").out
    assert text.startswith("VALID") and all(line in text for line in options.values()), text
    for against in (frame, None):
        assert rl.check("proof.json", against).reading == tuple(options.values())


@pytest.mark.parametrize(
    "text",
    ['tiers = [["E", "C"], ["A"]]\nrequired = ["E -> B"]', "/knowledge\naddtemporal\n1 E C\n2 A\nrequiredirect\nE B"],
)
@pytest.mark.parametrize("option", [["--ignore=E"], [f"--column={name}" for name in "ABCD"]])
def test_knowledge_may_name_a_column_that_is_left_out(tmp_path, rcpc, text, option):
    gaussian(rows=200).to_csv(tmp_path / "data.csv", index=False)
    (tmp_path / "known").write_text(text)
    rcpc("verify", "data.csv", *option, "--algorithm=exact", "--knowledge=known", "--certificate=proof.json")
    assert json.loads((tmp_path / "proof.json").read_text())["knowledge"]["tiers"] == [["C"], ["A"]]
    assert rcpc("check", "proof.json", "--knowledge=known").code == 0
    (tmp_path / "known").write_text(text.replace("E", "F"))
    rcpc("verify", "data.csv", *option, "--knowledge=known").refuses("'F'")


def test_a_table_is_tested_only_once_a_test_is_asked_for():
    sample = rl.from_data(np.exp(gaussian(rows=200)))
    assert "test" not in vars(sample)
    assert rl.pc(sample).data["normal_scores"] == list("ABCDE")


def test_categories_keep_the_users_labels():
    frame = gaussian(rows=60).assign(
        text=["z", *"yx" * 29, "y"], coded=[1, 1, 2] * 20, A=[np.nan, *gaussian(rows=59).A]
    )
    columns = rl.from_data(frame.assign(B=frame.B > 0), complete_rows=True).columns
    assert [columns[name].labels for name in ("text", "coded", "B")] == [("x", "y"), ("1", "2"), ("False", "True")]
    frame = gaussian(rows=60).assign(drug=[0, 1, 1] * 20, heat=[0, 0, 1] * 20)
    column = rl.from_data(frame, merge={"did": ["drug", "heat"]}).columns["did"]
    assert [column.labels[int(code)] for code in column.values[:3]] == ["none", "drug", "drug+heat"]


def test_a_bare_frame_is_an_oracle():
    frame = gaussian(rows=300)
    oracle = rl.from_data(frame)
    assert rl.verify(frame).to_dict() == rl.verify(oracle).to_dict()
    for function in (rl.pc, rl.rcpc, rl.discover, rl.count_dags):
        assert function(frame) == function(oracle)
    assert rl.pc(rl.from_data(frame, ignore=["E"]), knowledge=rl.Knowledge(["E -> A", "A -> B"])).directed[0] == (
        "A",
        "B",
    )
