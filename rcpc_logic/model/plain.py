"""Results as the lists and dicts that JSON holds."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import Any


def plain(value: Any, fraction: Callable[[Fraction], object] = float) -> Any:
    """Tuples become lists, at any depth, and whatever has a `to_dict` becomes that."""
    if hasattr(value, "to_dict"):
        return value.to_dict()
    if isinstance(value, tuple | list):
        return [plain(member, fraction) for member in value]
    return fraction(value) if isinstance(value, Fraction) else value


def plain_fields(source: object, *keys: str) -> dict[str, Any]:
    return {key: plain(getattr(source, key)) for key in keys}
