"""A user's code is held to the time limit, although it never asks the oracle. Without that, these would not end."""

import sys
import threading
from contextlib import suppress

import pytest

import rcpc_logic as rl
from places import case, path_of
from rcpc_logic import testing


def test_a_function_that_waits_is_left_behind():
    oracle, released, stdout = case("twin-colliders"), threading.Event(), sys.stdout

    def waits(*_):
        released.wait()

    assert rl.verify(oracle, waits, time_limit=0.05).status == "undecided"
    assert "time limit" in rl.compare(oracle, algorithms=[waits], time_limit=0.05)["waits"]
    with pytest.raises(rl.OutOfTime):
        rl.discover(oracle, waits, time_limit=0.05)
    for found in (testing.hunt(waits, time_limit=0.05), testing.hunt(property=waits, time_limit=0.05)):
        assert (found.timed_out, found.oracle) == (True, None)
    released.set()
    assert sys.stdout is stdout


def test_a_function_that_works_on_is_stopped():
    stopped = threading.Event()

    def spins(oracle):
        try:
            while True:
                with suppress(Exception):
                    sum(range(100))
        finally:
            stopped.set()

    assert rl.verify(case("twin-colliders"), spins, time_limit=0.3).status == "undecided"
    assert stopped.wait(60)


def test_a_function_that_ends_in_time_runs_as_without_a_limit():
    oracle, seen = case("twin-colliders"), []

    def mine(oracle):
        seen.append(oracle)
        return rl.rcpc(oracle)

    assert (rl.discover(oracle, mine, time_limit=600), seen) == (rl.rcpc(oracle), [oracle])
    with pytest.raises(rl.InputError, match="raised ZeroDivisionError") as caught:
        rl.discover(oracle, lambda oracle: 1 / 0, time_limit=600)
    assert isinstance(caught.value.__cause__, ZeroDivisionError)


def test_a_function_s_own_time_limit_is_not_taken_for_the_hunt_s():
    found = testing.hunt(lambda oracle: rl.count_dags(oracle, time_limit=0), seed=1)
    assert (found.kind, found.timed_out, found.details[0].startswith("OutOfTime")) == ("error", False, True)


def test_the_command_stops_compiled_code(rcpc):
    options = ("--algorithm", "faults:never_ends", "--time-limit", 1)
    assert [rcpc("verify", path_of("twin-colliders"), *options).code, rcpc("hunt", *options).code] == [4, 4]


def test_the_command_finds_the_same_under_a_limit(rcpc):
    options = ("hunt", "--algorithm", "faults:crashes", "--max-variables", 4, "--seed", 1, "--jobs", 1, "--json")
    run = rcpc(*options, "--time-limit", 600)
    assert (run.code, run.json) == (1, rcpc(*options).json)
