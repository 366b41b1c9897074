"""Keeping a test's level where a coincidence of rare values, not a sum of many small terms, makes its statistic."""

from __future__ import annotations

import numpy as np

from rcpc_logic.model.constants import ORDINARY_SQUARE
from rcpc_logic.oracles.arrays import Floats


def poisson_ratio(squared_z: Floats, rarity: Floats) -> Floats:
    """The likelihood ratio statistic of a Poisson count that has this z-score and the mean 1 / rarity.

    It is the squared z-score while that is small beside the mean, and grows far more slowly beyond.
    """
    excess = np.sqrt(squared_z * rarity) + 1e-4  # the formula is 0 / 0 at 0
    return squared_z * 2 * ((1 + excess) * np.log1p(excess) - excess) / excess**2


def tempered(squared_z: Floats, rarity: Floats) -> Floats:
    """Small terms are left alone, so that a sum of many keeps its mean."""
    return np.maximum(poisson_ratio(squared_z, rarity), np.minimum(squared_z, ORDINARY_SQUARE))
