"""Arithmetic modulo a prime, on arrays. It is fast and exact, and what is not zero there is not zero."""

from __future__ import annotations

from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from rcpc_logic.oracles.arrays import Bools

Residues = NDArray[np.int64]

PRIME = 2**31 - 1  # the largest for which a difference of two products fits in 64 bits
_INVERTED_ONE_BY_ONE = 16  # so few take less time than NumPy's overhead


def residue(number: Fraction) -> int:
    return number.numerator * pow(number.denominator, -1, PRIME) % PRIME


def reduced(values: Residues) -> Residues:
    """In place. NumPy vectorises // by a constant, but not %."""
    values -= values // PRIME * PRIME
    return values


def inverses(values: Residues) -> Residues:
    """0 for 0. One inverse of a product serves both its factors."""
    if values.size <= _INVERTED_ONE_BY_ONE:
        found = np.array([pow(value, -1, PRIME) if value else 0 for value in values.ravel().tolist()], np.int64)
        return found.reshape(values.shape)
    factors = np.ones((2, (values.size + 1) // 2), np.int64)
    np.maximum(values.ravel(), 1, out=factors.ravel()[: values.size])
    found = reduced(factors[::-1] * inverses(reduced(factors[0] * factors[1])))
    return found.ravel()[: values.size].reshape(values.shape) * (values > 0)


def may_factorise(both: Residues, neither: Residues, with_x: Residues, with_y: Residues) -> Bools:
    """False is a proof that x and y are dependent given S, from the `signatures` of S with and without each."""
    left, right = both * neither, with_x * with_y
    return (reduced(left - right) == 0) | (left == 0) | (right == 0)
