"""A user's own oracle: any object with `variables` and `independent`."""

from __future__ import annotations

from typing import Any

import numpy as np

from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.errors import InputError, shown
from rcpc_logic.oracles.arrays import UNKNOWN, Answers, Ints
from rcpc_logic.oracles.base import Oracle


class OwnOracle(Oracle):
    """Asks one statement at a time. `semigraphoid` and `compositional` are taken on the object's word."""

    cheap_batch = 1

    def __init__(self, own: Any) -> None:
        variables = list(own.variables)
        super().__init__(variables)
        self._own = own
        self._labels = sorted(variables, key=str)
        self.semigraphoid = bool(getattr(own, "semigraphoid", False))
        self.compositional = self.semigraphoid and bool(getattr(own, "compositional", False))

    def ask(self, x: Ints, y: Ints, given: Ints) -> Answers:
        labels = self._labels
        answers = np.empty(len(x), np.int8)
        for at, (a, b, rest) in enumerate(zip(x.tolist(), y.tolist(), given.tolist(), strict=True)):
            checkpoint()
            question = labels[min(a, b)], labels[max(a, b)], [labels[vertex] for vertex in sorted(rest)]
            answer = self._own.independent(*question)
            if not isinstance(answer, bool | np.bool_) and (answer is not None or self.semigraphoid):
                expected = "True or False from a semigraphoid" if self.semigraphoid else "True, False or None"
                raise InputError(f"independent{shown(question)} returned {shown(answer)}, expected {expected}")
            answers[at] = UNKNOWN if answer is None else answer
        return answers


def as_oracle(oracle: object) -> Oracle:
    if isinstance(oracle, Oracle):
        return oracle
    if hasattr(oracle, "variables") and callable(getattr(oracle, "independent", None)):
        return OwnOracle(oracle)
    raise InputError(
        f"found a {type(oracle).__name__}, expected an oracle: the result of load(), Facts() or from_data(), "
        "or an object with `variables` and `independent`"
    )
