"""A distribution with just the independences of a table."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np

from rcpc_logic.api.inputs import read_oracle
from rcpc_logic.formats.case import case_text
from rcpc_logic.model.axioms import first_broken, first_broken_gaussian_law
from rcpc_logic.model.clock import limited
from rcpc_logic.model.errors import InputError, LimitError, OutOfTime, not_among, whole_number
from rcpc_logic.oracles.base import Oracle
from rcpc_logic.oracles.discrete import Discrete
from rcpc_logic.oracles.linear import Linear
from rcpc_logic.realising.discrete import find_discrete
from rcpc_logic.realising.linear import find_linear
from rcpc_logic.realising.target import Target

MAX_VARIABLES = 10  # 11,520 statements, which every candidate is checked against

_SEARCHES: dict[str, Callable[[Target, int], Oracle | None]] = {"linear": find_linear, "discrete": find_discrete}


@dataclass(frozen=True)
class Realisation:
    """Either a `model` of this `family`, or the `reason` why none can exist, or neither: none was found."""

    model: Oracle | None = None
    family: str | None = None
    reason: str | None = None
    broken: dict[str, Any] | None = None
    """The instance of an axiom that `reason` names."""
    out_of_time: bool = False

    @property
    def realised(self) -> bool:
        return self.model is not None

    @property
    def case(self) -> str | None:
        """The text of the model's case file."""
        return None if self.model is None else case_text(self.model)

    def to_dict(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in ("realised", "family", "case", "reason", "broken", "out_of_time")}

    def __str__(self) -> str:
        if self.reason:
            return f"NONE CAN EXIST: {self.reason}."
        if self.model is None:
            ending = "before the time limit" if self.out_of_time else "with this effort"
            return f"NONE FOUND {ending}. The table breaks no axiom that was checked, so one may still exist."
        return f"REALISED: an exact {self.family} model has just these independences. Every statement was checked."


def realise(
    oracle: object, family: str | None = None, *, effort: int = 10, seed: int = 0, time_limit: float | None = None
) -> Realisation:
    """An exact "linear" or "discrete" model with just the independences of a complete table; by default, either.

    The search is bounded by `effort`, and not by the clock, so the same call gives the same model.
    """
    if family is not None and family not in tuple(_SEARCHES):
        raise not_among("family", family, _SEARCHES)
    effort, seed = whole_number("effort", effort, 1), whole_number("seed", seed, 0)
    with limited(time_limit):
        try:
            return _search(_complete(read_oracle(oracle)), family, effort, seed)
        except OutOfTime:
            return Realisation(out_of_time=True)


def _complete(oracle: Oracle) -> Oracle:
    if oracle.data is not None:
        raise InputError("found data, expected a complete table of facts: tests on a sample are not exact")
    if oracle.size > MAX_VARIABLES:
        raise LimitError(
            f"a table can be realised on up to {MAX_VARIABLES} variables, not {oracle.size:,}; "
            "leave out those that play no part"
        )
    if not oracle.table.complete:
        raise InputError(
            "some statements are unknown, and only a complete table can be realised. "
            'If all the unlisted ones fail, set unlisted = "dependent"'
        )
    return oracle


def _search(oracle: Oracle, family: str | None, effort: int, seed: int) -> Realisation:
    names, holding = oracle.names, oracle.separating_sets()
    if broken := first_broken(holding):
        reason = f"no distribution has just these independences: {broken.broken_words(names)}"
        return Realisation(reason=reason, broken=broken.to_dict(names))
    families = [family] if family else list(_SEARCHES)
    if "linear" in families and (broken := first_broken(holding, "gaussoid") or first_broken_gaussian_law(holding)):
        if family:
            reason = f"no linear Gaussian model has just these independences: {broken.broken_words(names)}"
            return Realisation(reason=reason, broken=broken.to_dict(names))
        families.remove("linear")
    for name in families:
        model = _SEARCHES[name](Target(oracle, Random(seed)), effort)
        if model is not None and np.array_equal(model.answers, oracle.answers):
            return Realisation(model, name)
    own = {Linear: "linear", Discrete: "discrete"}.get(type(getattr(oracle, "model", oracle)))
    return Realisation(oracle, own) if own in families else Realisation()
