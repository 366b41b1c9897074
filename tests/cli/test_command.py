"""The command: exit codes, JSON keys, and messages for bad input."""

import json
import os
import pty
import shlex
import signal
import subprocess
import sys
from itertools import combinations

import pytest

import rcpc_logic as rl
from places import path_of
from rcpc_logic.cli import options
from rcpc_logic.logic.assumptions import by_name

ABC = 'variables = ["A", "B", "C"]\n'
COIN = 'rows = [["1/2", "1/2"]]\n'


@pytest.mark.parametrize(
    ("arguments", "code", "start"),
    [
        (["verify", "rcpc-example-1"], 0, "SOUND"),
        (["verify", "rcpc-example-1", "--require-complete"], 0, "SOUND"),
        (["verify", "twin-colliders", "--require-complete"], 1, "SOUND"),
        (["verify", "intransitive-chain", "--algorithm", "pc"], 1, "UNSOUND"),
        (["verify", "intransitive-chain", "--algorithm", "pc", "--assume", "faithful"], 3, "INCONSISTENT"),
        (["verify", "noisy-xor"], 3, "INCONSISTENT"),
        (["verify", "planted-100", "--time-limit", "0"], 4, "UNDECIDED"),
        (["discover", "far-separator", "--algorithm", "exact"], 3, "INCONSISTENT"),
        (["discover", "rcpc-example-1"], 0, "rcpc finds 5 arrows"),
        (["compare", "planted-100"], 0, "Provided that some consistent DAG exists:\nalgorithm"),
        (["compare", "first-order-facts"], 0, "algorithm"),
        (["compare", "noisy-xor"], 3, "algorithm"),
        (["dags", "noisy-xor", "--count"], 0, "0\n"),
        (["dags", "noisy-xor"], 0, "0 consistent DAGs"),
        (["dags", "first-order-facts", "--count", "--assume", "faithful"], 0, "6\n"),
        (["dags", "rcpc-example-2", "--classes"], 0, "A - B, A -> D"),
        (["dags", "planted-100", "--count", "--time-limit", "0"], 4, ""),
        (["explain", "twin-colliders", "A -> C"], 0, "A -> C is CERTIFIED"),
        (["explain", "twin-colliders", "C -> A"], 0, "C -> A is CONTRADICTED"),
        (["explain", "noisy-xor", "A -> C"], 3, "INCONSISTENT"),
    ],
)
def test_exit_code_and_first_words(rcpc, arguments, code, start):
    run = rcpc(arguments[0], path_of(arguments[1]), *arguments[2:])
    assert (run.code, run.out[: len(start)]) == (code, start)


def test_verify_json(rcpc):
    result = rcpc("verify", path_of("intransitive-chain"), "--algorithm", "pc", "--json").json
    assert result.keys() >= {"status", "complete", "assumptions", "claims", "missed", "conflicts", "unexplained"}
    assert all(claim.keys() == {"kind", "nodes", "verdict", "witness"} for claim in result["claims"])
    result = rcpc("verify", path_of("noisy-xor"), "--json").json
    assert (result["claims"], result["missed"]) == ([], [])
    assert {"x": "A", "y": "C", "given": ["B"], "independent": False} in result["unexplained"]
    assert result["conflicts"][0].keys() >= {"facts", "knowledge"}


def test_discover_writes_what_verify_reads(rcpc):
    written = rcpc("discover", path_of("rcpc-example-2"), "--algorithm", "cpc", "--json", "--out", "graph.json").json
    assert rl.read_graph("graph.json").to_dict() == written
    result = rcpc("verify", path_of("rcpc-example-2"), "--graph", "graph.json", "--json").json
    assert {"kind": "arrow", "nodes": ["B", "C"]} in result["missed"]


def test_a_graph_claims_only_what_it_states(rcpc, tmp_path):
    (tmp_path / "g.json").write_text(json.dumps({"variables": list("ABC"), "undirected": [["A", "B"], ["C", "B"]]}))
    assert rcpc("verify", path_of("intransitive-chain"), "--graph", "g.json").code == 0
    assert rcpc("verify", path_of("intransitive-chain"), "--graph", "g.json", "--as-cpdag").code == 1


def test_cycles_are_named_whatever_the_facts(rcpc, tmp_path):
    (tmp_path / "g.dot").write_text("digraph { B -> C -> A -> B }")
    for name in ("noisy-xor", "intransitive-chain"):
        assert "directed cycle A -> B -> C -> A" in rcpc("verify", path_of(name), "--graph", "g.dot").out


def test_explain_json(rcpc):
    result = rcpc("explain", path_of("rcpc-example-2"), "B -> C", "--json").json
    assert (result["verdict"], result["rule"], result["knowledge"]) == ("certified", "R6", [])
    result = rcpc("explain", path_of("rcpc-example-2"), "A -> B", "--json").json
    assert ["B", "A"] in result["witness"]
    assert ["A", "B"] in result["example"]
    assert len(rcpc("explain", path_of("rcpc-example-2"), "A - B", "--json").json["orientations"]) == 2
    [fact] = rcpc("explain", path_of("alarm-cancelled"), "HISTORY -/- CVP", "--json").json["facts"]
    assert fact["independent"]
    assert fact["given"] in (["LVFAILURE"], ["LVEDVOLUME"])


def test_dags_streams_json_lines(rcpc):
    lines = rcpc("dags", path_of("planted-100"), "--json", "--limit", 5).out.splitlines()
    assert len(set(lines)) == 5
    assert all(len(arrow) == 2 for line in lines for arrow in json.loads(line))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", ["empty"]),
        ("variables = [", ["TOML"]),
        (ABC, ["no model"]),
        (ABC + "colour = 1\n[graph]\nedges = []", ["colour"]),
        (ABC + "[graph]\nedges = []\n[linear]\nweights = {}", ["[graph] and [linear]"]),
        ('variables = ["A", "A"]\n[graph]\nedges = []', ["A is named twice"]),
        ('variables = "ABC"\n[graph]\nedges = []', ["variables", "a list"]),
        (
            ABC + '[facts]\nindependent = ["A _||_ b"]\nunlisted = "dependent"',
            ["independent", "'b'", "did you mean 'B'"],
        ),
        (ABC + '[facts]\nindependent = ["A _||_ B"]', ["unlisted"]),
        (
            ABC + '[facts]\nindependent = ["A _||_ B"]\ndependent = ["B _||_ A"]\nunlisted = "unknown"',
            ["A _||_ B", "too"],
        ),
        (ABC + '[facts]\nindependent = ["A _||_ B | A"]\nunlisted = "unknown"', ["both tested and given"]),
        (ABC + '[facts]\nindependent = ["A B"]\nunlisted = "unknown"', ["expected a statement"]),
        (ABC + '[facts]\ndependent = ["A, B _||_ C"]\nunlisted = "unknown"', ["one variable on each side"]),
        (ABC + '[graph]\nedges = ["A -> B", "B -> A"]', ["cycle A -> B -> A"]),
        (ABC + '[graph]\nedges = ["A - B"]', ["expected an arrow"]),
        (ABC + '[linear]\nweights = {"A -> B" = "x"}', ["A -> B", "'x'"]),
        (ABC + '[linear]\nweights = {"A -> B" = nan}', ["A -> B", "number"]),
        (ABC + '[linear]\nweights = {"A -> B" = "1e999999999"}', ["A -> B", "number"]),
        (ABC + '[linear]\nweights = {"A -> B" = 1, "B <- A" = 2}', ["two weights"]),
        (ABC + "[linear]\nweights = {}\nnoise = {A = 0}", ["noise", "above 0"]),
        (f"{ABC}[discrete.A]\n{COIN}[discrete.B]\n{COIN}[discrete.C]\nrows = [[0.5, 0.4]]", ["C", "row 1", "9/10"]),
        (f'{ABC}[discrete.A]\n{COIN}[discrete.B]\n{COIN}[discrete.C]\nparents = ["A"]\n{COIN}', ["C", "expected 2"]),
        (f"{ABC}[discrete.A]\n{COIN}", ["B", "no table"]),
    ],
)
def test_bad_case_file(rcpc, tmp_path, text, words):
    (tmp_path / "bad.toml").write_text(text)
    rcpc("verify", "bad.toml").refuses("bad.toml", *words)


def test_bad_usage(rcpc, tmp_path):
    chain = path_of("intransitive-chain")
    (tmp_path / "g.json").write_text('{"variables": ["A", "B", "Z"]}')
    (tmp_path / "k.toml").write_text('required = ["A -> Q"]')
    (tmp_path / "binary.csv").write_bytes(b"\xff\xfe\x00")
    rcpc("verify", chain, "--graph", "g.json").refuses("only in the graph: Z", "only in the input: C")
    rcpc("verify", chain, "--knowledge", "k.toml").refuses("k.toml", "'Q'")
    rcpc("verify", "missing.toml").refuses("missing.toml", "cannot read")
    rcpc("verify", "binary.csv").refuses("UTF-8")
    rcpc("verify", chain, "--alpha", "0.1").refuses("for data")
    rcpc("verify", chain, "--max-depth", "-1").refuses("whole number")
    rcpc("verify", chain, "--certificate", "no/such.json").refuses("folder")
    rcpc("verify", chain, "--graph", "g.json", "--certificate", "g.json").refuses("also an input")
    rcpc("explain", chain, "A => B").refuses("expected a claim")
    rcpc().refuses("COMMAND")


def test_names_cannot_drive_the_terminal(rcpc, tmp_path):
    name = "\x1b[2Jx\ny"
    (tmp_path / "case.toml").write_text(rl.case_text(rl.Graph([name, "B", "C"], [(name, "B"), ("C", "B")])))
    for command in ("verify", "discover", "dags"):
        run = rcpc(command, "case.toml")
        assert '"\\u001b[2Jx\\ny" -> B' in run.out
        assert "\x1b" not in run.out


def test_long_work_shows_progress_and_stops_at_ctrl_c(tmp_path):
    (tmp_path / "all.toml").write_text(rl.case_text(rl.Facts(list("ABCDEFGH"), unlisted="unknown")))
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "rcpc_logic", "dags", tmp_path / "all.toml", "--count", "--classes"]
    process = subprocess.Popen(command, stderr=theirs, env={**os.environ, "TQDM_NCOLS": "80", "TQDM_NROWS": "20"})
    shown = os.read(ours, 1000)
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 130
    shown += os.read(ours, 10_000)
    assert b"[00:0" in shown
    assert b"interrupted" in shown
    assert b"Traceback" not in shown


def test_a_closed_pipe_is_no_error(tmp_path):
    (tmp_path / "all.toml").write_text(rl.case_text(rl.Graph(list("ABCDEFGHI"), combinations("ABCDEFGHI", 2))))
    command = [sys.executable, "-m", "rcpc_logic", "dags", tmp_path / "all.toml"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert b"->" in process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_small_case_loads_no_heavy_library():
    program = (
        "import sys; from rcpc_logic.cli.main import main; main(sys.argv[1:]);"
        "print({'networkx', 'numba', 'pandas', 'scipy', 'hypothesis', 'tqdm'} & set(sys.modules))"
    )
    run = subprocess.run(
        [sys.executable, "-c", program, "verify", path_of("rcpc-example-1")], capture_output=True, check=True
    )
    assert run.stdout.endswith(b"set()\n")


def test_every_public_name_loads():
    assert all(getattr(rl, name) for name in rl.__all__)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="it needs a device that is always full")
@pytest.mark.parametrize("redirection", ["> /dev/full", ">&-", "> /dev/full 2> /dev/full", ">&- 2>&-"])
def test_output_that_cannot_be_written_is_no_verdict(redirection):
    command = shlex.join([sys.executable, "-m", "rcpc_logic", "verify", str(path_of("rcpc-example-1"))])
    run = subprocess.run(f"{command} {redirection}", shell=True, capture_output=True, text=True, check=False)
    assert run.returncode == 2
    assert "2>" in redirection or (run.stderr.count("\n"), "standard output" in run.stderr) == (1, True)


def test_a_fault_of_ours_is_no_verdict(rcpc, monkeypatch):
    monkeypatch.setattr("rcpc_logic.api.verdicts.report_on", lambda *_, **__: 1 / 0)
    rcpc("verify", path_of("rcpc-example-1")).refuses("ZeroDivisionError", "no verdict")


@pytest.mark.parametrize(
    "arguments",
    [
        ["verify", path_of("rcpc-example-1"), "--report"],
        ["verify", path_of("rcpc-example-1"), "--certificate"],
        ["verify", path_of("rcpc-example-1"), "--out"],
        ["discover", path_of("rcpc-example-1"), "--out"],
        ["hunt", "--algorithm", "pc", "--seed", 1, "--jobs", 1, "--out"],
    ],
)
def test_a_table_is_not_replaced_by_something_else(rcpc, tmp_path, arguments):
    (tmp_path / "other.csv").write_text("a,b\n1,2\n")
    rcpc(*arguments, "other.csv").refuses("other.csv")
    assert (tmp_path / "other.csv").read_text() == "a,b\n1,2\n"


def test_a_private_file_stays_private(rcpc, tmp_path):
    (tmp_path / "proof.json").touch(0o600)
    assert rcpc("verify", path_of("rcpc-example-1"), "--certificate", "proof.json").code == 0
    assert (tmp_path / "proof.json").stat().st_mode & 0o777 == 0o600


def test_a_time_limit_before_any_pattern_counts_no_claims(rcpc):
    run = rcpc("verify", path_of("planted-100"), "--time-limit", 0)
    assert (run.code, run.out.splitlines()[0]) == (4, "UNDECIDED: the time limit came first.")


def test_dags_extends_a_cpdag(rcpc, tmp_path):
    (tmp_path / "g.dot").write_text("digraph { edge [dir=none]; A -> B -> C }")
    assert sorted(rcpc("dags", "g.dot").out.splitlines()) == ["A -> B, B -> C", "B -> A, B -> C", "B -> A, C -> B"]
    (tmp_path / "k.toml").write_text('required = ["B -> C"]')
    assert rcpc("dags", "g.dot", "--count", "--knowledge", "k.toml").out == "2\n"


def test_help_names_every_assumption():
    assert set(options.ASSUMPTIONS) == set(by_name.ASSUMPTIONS)
