"""Exact numbers as users write them."""

from __future__ import annotations

from decimal import Decimal
from fractions import Fraction
from numbers import Integral

from rcpc_logic.model.errors import InputError, shown

Number = int | float | str | Fraction | Decimal

_MAX_EXPONENT = 400  # past any float's; 1e999999999 as a fraction would fill the memory


def exact(value: object) -> Fraction:
    """0.1 is one tenth, not the float nearest to it."""
    if isinstance(value, Fraction):
        return value
    if isinstance(value, Integral) and not isinstance(value, bool):
        return Fraction(int(value))
    try:
        top, slash, bottom = str(value).partition("/")
        parts = [Decimal(top), Decimal(bottom if slash else 1)]
        if all(abs(part.adjusted()) <= _MAX_EXPONENT for part in parts):
            return Fraction(parts[0]) / Fraction(parts[1])
    except (ArithmeticError, ValueError):
        pass
    raise InputError(f'found {shown(value)}, expected a number such as 2, 0.1 or "-3/2", within 1e±{_MAX_EXPONENT}')
