import json
import os
from typing import NamedTuple

import pytest
from hypothesis import settings

from rcpc_logic.cli.main import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.register_profile("long", deadline=None, database=None, max_examples=5000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "seeded"))


@pytest.fixture
def rcpc(capsys, monkeypatch, tmp_path):
    """Runs the command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))

    def run(*arguments):
        code = main(list(map(str, arguments)))
        return Run(code, *capsys.readouterr())

    return run


class Run(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    def refuses(self, *words):
        assert (self.code, self.out) == (2, ""), self
        assert self.err.startswith("rcpc: ") and self.err.partition("To go on:")[0].count("\n") == 1
        assert all(word in self.err for word in words), self.err
