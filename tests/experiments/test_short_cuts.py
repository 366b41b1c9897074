"""What a hunt leaves out to save time changes none of its results."""

import random
import sys

import pytest

import rcpc_logic as rl
from rcpc_logic.api.judges import judge_for
from rcpc_logic.experiments.generate.recipes import population
from rcpc_logic.testing import hunt

hunts = sys.modules[hunt.__module__]


@pytest.mark.parametrize("hidden", [0, 2])
def test_a_judge_certifies_just_the_patterns_that_it_reports_sound(hidden):
    rng, wanted, seen = random.Random(1), population(None, ["paths", "edges"], 3, 5, hidden), set()
    for oracle in filter(None, (wanted.draw(rng.randrange).build() for _ in range(40))):
        for algorithm in ("pc", "rcpc"):
            pattern = rl.discover(oracle, algorithm)
            status = rl.verify(oracle, pattern).status
            assert judge_for(oracle).certifies(pattern) == (status == "sound")
            seen.add(status)
    assert seen >= {"sound", "unsound"}


def test_a_repeated_table_is_judged_once_unless_the_code_is_a_users(monkeypatch):
    examined, examine = [], hunts._Hunter.examine
    monkeypatch.setattr(hunts._Hunter, "examine", lambda self, oracle: examined.append(1) or examine(self, oracle))

    def times_examined(*arguments, **keywords):
        examined.clear()
        assert hunt(*arguments, **keywords, examples=30, max_variables=3, seed=1, jobs=1).examples == 30
        return len(examined)

    def own(oracle):
        return rl.rcpc(oracle)

    assert 0 < times_examined("rcpc") < 30
    assert times_examined(own) == 30
    assert times_examined("rcpc", "same", beside=own) == 30
    assert times_examined("rcpc", lambda oracle, report: True) == 30
