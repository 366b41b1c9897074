"""Arithmetic modulo a prime, on arrays. It is fast and exact, and what is not zero there is not zero."""

from __future__ import annotations

from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from rcpc_logic.oracles.arrays import Bools

Residues = NDArray[np.int64]

PRIME = 2**31 - 1  # the largest for which a difference of two products fits in 64 bits


def residue(number: Fraction) -> int:
    return number.numerator * pow(number.denominator, -1, PRIME) % PRIME


def reduced(values: Residues) -> Residues:
    """In place. NumPy vectorises // by a constant, but not %."""
    values -= values // PRIME * PRIME
    return values


def inverses(values: Residues) -> Residues:
    """Along the first axis, whose length is a power of two; 0 for 0. One inverse of a product serves both factors."""
    if len(values) == 1:
        return np.array([[pow(value, -1, PRIME) if value else 0 for value in values[0].tolist()]], np.int64)
    left, right = np.split(np.maximum(values, 1), 2)
    of_products = inverses(reduced(left * right))
    return reduced(np.concatenate([of_products * right, of_products * left])) * (values > 0)


def may_factorise(both: Residues, neither: Residues, with_x: Residues, with_y: Residues) -> Bools:
    """False is a proof that x and y are dependent given S, from the `signatures` of S with and without each."""
    return (reduced(both * neither - with_x * with_y) == 0) | (both * neither == 0) | (with_x * with_y == 0)
