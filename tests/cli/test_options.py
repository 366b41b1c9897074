"""An option takes effect or is refused."""

from types import SimpleNamespace

import pytest

import rcpc_logic as rl
from places import CASES, path_of
from rcpc_logic.logic.solve.formula import Formula
from rcpc_logic.model import clock

CASE, TABLE = path_of("twin-colliders"), CASES / "crops.csv"


@pytest.mark.parametrize(
    ("arguments", "option"),
    [
        (["discover", CASE, "--algorithm", "pc"], ["--hidden-causes"]),
        (["discover", TABLE, "--algorithm", "pc"], ["--margin", "0"]),
        (["discover", CASE], ["--assume", "frugal"]),
        (["discover", CASE, "--algorithm", "exact"], ["--max-depth", "0"]),
        (["verify", CASE, "--algorithm", "exact"], ["--start", "complete"]),
        (["verify", TABLE], ["--max-depth", "1"]),
        (["compare", CASE, "--assumptions"], ["--max-depth", "1"]),
        (["explain", CASE, "A -> C"], ["--max-depth", "1"]),
        (["dags", CASE], ["--start", "complete"]),
    ],
)
def test_an_option_that_would_do_nothing_is_refused(rcpc, arguments, option):
    rcpc(*arguments, *option).refuses(option[0])


def test_the_default_algorithm_suits_the_input(rcpc):
    for arguments, name in (([CASE], "rcpc"), ([TABLE], "exact"), ([CASE, "--hidden-causes"], "exact")):
        assert f"Checked: {name} on" in rcpc("verify", *arguments).out


@pytest.mark.parametrize("limit", [1, 2, 3, 5])
def test_little_is_done_after_the_time_limit(monkeypatch, limit):
    """The clock here counts the solver's steps on triples, of which a star has very many."""
    ticks = SimpleNamespace(count=0)

    def ticking(method):
        def counted(*arguments):
            ticks.count += 1
            return method(*arguments)

        return counted

    for name in ("holds", "head"):
        monkeypatch.setattr(Formula, name, ticking(getattr(Formula, name)))
    monkeypatch.setattr(clock, "time", SimpleNamespace(monotonic=lambda: ticks.count / 10_000))
    leaves = [f"V{number}" for number in range(100)]
    star = rl.Graph(["hub", *leaves], [("hub", leaf) for leaf in leaves])
    assert rl.verify(star, "exact", hidden_causes=True, time_limit=limit).timed_out
    assert ticks.count / 10_000 < limit + 1


def test_a_further_claim_that_holds_is_named(rcpc):
    assert "A ~> C (ancestor) is certified" in rcpc("verify", CASE, "--claim", "A ~> C").out
    assert "rain ~> crop (ancestor) is certified" in rcpc("verify", TABLE, "--claim", "rain ~> crop").out
    assert "A -> C <- B (collider) is certified" in rcpc("verify", CASE, "--claim", "A -> C <- B").out
    assert "Further claims" not in rcpc("verify", CASE).out


def test_equivalent_dags_give_a_range_of_effects_and_no_arrow(rcpc):
    chain = "--ignore", "irrigation", "--ignore", "pests"
    assert "changes crop by between 0 and 0." in rcpc("effect", TABLE, "moisture", "crop", *chain).out
    assert rcpc("verify", TABLE, *chain).out.startswith("SOUND: it draws no arrow")


def test_options_about_a_graph_file_are_refused_without_one(rcpc):
    rcpc("verify", path_of("twin-colliders"), "--graph-format", "dot").refuses("--graph-format", "case file")
    rcpc("verify", path_of("twin-colliders"), "--as-cpdag").refuses("--as-cpdag", "rcpc")
