"""Every step of an argument, checked against every graph by a reader that shares no code with the writer."""

import re
from dataclasses import replace
from random import Random

import pytest

import rcpc_logic as rl
import twin
from places import case
from rcpc_logic.api.judges import judge_for
from referee import QUOTED, Referee
from worlds import random_world


def arguments_of(world):
    """For each forced claim, and against the reverse of each forced arrow."""
    judge = judge_for(world.oracle, **world.options)
    try:
        pattern = judge.exact()
    except rl.Inconsistent:
        return []
    others = [rl.Claim("arrow", arrow[::-1]) for arrow in pattern.directed[:1]]
    others += [rl.Claim("ancestor", arrow) for arrow in pattern.directed[:1]]
    return [judge.explain(claim) for claim in (*pattern.claims(), *others)]


@pytest.mark.parametrize(
    ("assume", "hidden_causes"),
    [
        *(
            (name, False)
            for name in (
                "adjacency-faithful",
                "faithful",
                "frugal",
                "triangle-faithful",
                "p-minimal",
                "orientation-faithful",
            )
        ),
        (None, True),
    ],
)
def test_each_step_follows_from_those_before_it(assume, hidden_causes):
    rng, checked = Random(0), 0
    while checked < 15:
        world = random_world(rng, 4, assume=assume, hidden_causes=hidden_causes)
        referee = Referee(world.twin, hidden_causes)
        for result in arguments_of(world):
            assert result.steps or result.verdict == "contradicted"
            if result.steps:
                referee.check(result)
                checked += 1


def test_an_argument_names_the_axiom_that_it_uses():
    rng, checked = Random(0), 0
    while checked < 3:
        world = random_world(rng, 4, assume="adjacency-faithful")
        for result in arguments_of(world):
            quoted = {text for step in result.steps for text in re.findall(QUOTED, step)}
            if 0 < len(quoted) < 6:  # the referee tries every subset of them
                assert any("By the semigraphoid axiom" in step for step in result.steps)
                Referee(world.twin).check(result)
                checked += 1


def test_an_arrow_that_no_rule_draws_is_argued_by_cases():
    oracle = case("rcpc-plus-gaussoid")
    result = rl.explain(oracle, "A -> D")
    assert len(result.argument) < 40
    assert any(step.depth > 1 and step.supposed for step in result.argument)
    Referee(twin.Twin.of(oracle)).check(result)


def test_the_referee_refuses_a_wrong_step():
    oracle = case("twin-colliders")
    result, referee = rl.explain(oracle, "A -> C"), Referee(twin.Twin.of(oracle))
    referee.check(result)
    forged = 0
    for at, step in enumerate(result.argument):
        turned = re.sub(r"So (.) -> (.)\.", r"So \2 -> \1.", step.text)
        for wrong in {
            step._replace(text=turned),
            step._replace(closed=tuple(s for s in step.closed if "in a row" in s)),
        } - {step}:
            forged += 1
            with pytest.raises(AssertionError):
                referee.check(replace(result, argument=(*result.argument[:at], wrong, *result.argument[at + 1 :])))
    assert forged > 5


def test_a_step_has_its_arrows_and_its_open_path_as_data():
    result = rl.explain(case("rcpc-plus-gaussoid"), "A -> D")
    steps = [step for step in result.argument if len(step.paths) == 1 and step.fact and len(step.fact.given) == 3]
    assert steps
    for step in steps:
        x, collider, y = step.paths[0]
        assert (x, y) == step.fact[:2]
        assert set(step.supposed) <= set(step.arrows)
        assert {(x, collider), (y, collider)} & set(step.arrows)
    assert result.to_dict()["argument"][-1]["text"] == "Therefore A -> D holds in every consistent DAG."


def test_a_time_limit_that_comes_during_the_argument_leaves_the_verdict(monkeypatch):
    def too_late():
        raise rl.OutOfTime("the time limit was reached")

    monkeypatch.setattr("rcpc_logic.logic.explain.steps.checkpoint", too_late)
    result = rl.explain(case("twin-colliders"), "A -> C")
    assert (result.verdict, result.steps) == ("certified", ())
    assert result.facts
