"""Results as the lists and dicts that JSON holds."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any


def plain(value: Any, fraction: Callable[[Fraction], object] = float) -> Any:
    """Tuples become lists, at any depth, and whatever has a `to_dict` becomes that."""
    if hasattr(value, "to_dict"):
        return value.to_dict()
    if isinstance(value, tuple | list):
        return [plain(member, fraction) for member in value]
    if isinstance(value, Mapping):
        return dict(value)
    return fraction(value) if isinstance(value, Fraction) else value


def plain_fields(source: object, *keys: str) -> dict[str, Any]:
    return {key: plain(getattr(source, key)) for key in keys}


def filled_fields(source: object, *keys: str) -> dict[str, Any]:
    """The same, without those that are empty, false or None."""
    return plain_fields(source, *(key for key in keys if getattr(source, key)))
