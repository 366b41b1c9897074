"""Caches that go when their object does."""

from __future__ import annotations

import weakref
from collections.abc import Callable
from functools import lru_cache, partial
from types import MethodType
from typing import TypeVar

Result = TypeVar("Result")


def remembering(method: Callable[..., Result], most: int | None = None) -> Callable[..., Result]:
    """For an object to keep. A plain cache of its own method would hold its arrays until a full collection."""
    assert isinstance(method, MethodType)
    return lru_cache(most)(partial(method.__func__, weakref.proxy(method.__self__)))
