"""The effect that an exact model's distribution gives, if a set is valid. The model's own graph is not consulted."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from rcpc_logic.effects.results import Distributions
from rcpc_logic.oracles.base import Oracle
from rcpc_logic.oracles.discrete import Discrete
from rcpc_logic.oracles.linear import Linear
from rcpc_logic.oracles.marginal import Marginal


def exact_effect(
    oracle: Oracle, cause: str, outcome: str, given: Sequence[str] | None
) -> Fraction | Distributions | None:
    """`given` is None where the cause does not act. The answer is None if the oracle has no numbers."""
    model = oracle.model if isinstance(oracle, Marginal) else oracle
    if isinstance(model, Linear):
        if given is None:
            return Fraction(0)
        return model.covariance(cause, outcome, given) / model.covariance(cause, cause, given)
    if isinstance(model, Discrete):
        joint = model.joint(model.names.numbers([cause, outcome, *(given or ())]))
        joint = joint.reshape(*joint.shape[:2], -1)
        if given is None:
            return (_standardised(joint.sum(axis=0), joint.sum(axis=(0, 1))),) * len(joint)
        return tuple(_standardised(table, joint.sum(axis=(0, 1))) for table in joint)
    return None


def _standardised(table: np.ndarray, strata: np.ndarray) -> tuple[Fraction, ...] | None:
    """The outcome's distribution in each stratum, averaged. None if the setting never occurs in some stratum."""
    table, strata = table[:, strata > 0], strata[strata > 0]
    if not (sizes := table.sum(axis=0)).all():
        return None
    return tuple(sum(map(Fraction, row * strata, sizes), Fraction(0)) / strata.sum() for row in table)
