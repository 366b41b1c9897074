"""An assumption that the package does not know, defined here and nowhere else."""

import random

import pytest

import rcpc_logic as rl
import twin
from worlds import random_pattern, random_world


class OneCause(rl.Assumption):
    name, words = "one-cause", "no variable has two parents"

    def refute(self, loop, proposal):
        for head, parents in enumerate(proposal.graph):
            tails = [tail for tail in range(len(proposal.graph)) if parents >> tail & 1]
            if len(tails) > 1:
                loop.formula.add("one-cause", tuple(-loop.formula.arrows[tail, head] for tail in tails[:2]))
                return True
        return False


def forests(world):
    markov = twin.Twin(world.variables, world.facts, "markov", axioms="none", **world.knowledge).dags()
    return [dag for dag in markov if len({head for _, head in dag}) == len(dag)]


def test_a_new_assumption():
    rng, statuses = random.Random(0), set()
    for _ in range(40):
        world = random_world(rng, 4)
        dags, options = forests(world), world.options | {"assume": OneCause()}
        assert sorted(map(sorted, rl.dag_arrows(world.oracle, **options))) == sorted(map(sorted, dags))
        assert rl.count_dags(world.oracle, **options) == len(dags)
        report = rl.verify(world.oracle, random_pattern(rng, world.variables), **options)
        assert "one-cause: no variable has two parents" in report.assumptions
        assert all(claim.verdict == twin.verdict(claim.kind, claim.nodes, dags) for claim in report.claims)
        expected = twin.verdict("edge", "AB", dags) if dags else "inconsistent"
        assert rl.explain(world.oracle, "A - B", **options).verdict == expected
        statuses.add(report.status)
    assert {"unsound", "inconsistent"} <= statuses


def test_no_certificate_rests_on_an_assumption_that_the_checker_lacks():
    with pytest.raises(rl.InputError, match="does not know the assumption 'one-cause'"):
        rl.verify(rl.Graph(list("AB")), assume=OneCause(), certificate=True)
    with pytest.raises(rl.InputError, match="unknown assumption 'one-cause'"):
        rl.exact(rl.Graph(list("AB")), assume="one-cause")
