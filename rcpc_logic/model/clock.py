"""Time limits and progress. Long loops call `checkpoint`; callers set the limit and listen."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import Any

from rcpc_logic.model.errors import InputError, OutOfTime, shown

Listener = Callable[[str | None, int, int | None], None]

_OVERTIME = 0.3  # seconds; a run may take it twice, and a limit is to hold to within a second

_deadline: ContextVar[float] = ContextVar("deadline", default=math.inf)
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def checkpoint(stage: str | None = None, done: int = 0, total: int | None = None) -> None:
    """Raise OutOfTime past the limit. With no `stage`, tell the listener only that work goes on."""
    if time.monotonic() >= _deadline.get():
        raise OutOfTime("the time limit was reached")
    if (listener := _listener.get()) is not None:
        listener(stage, done, total)


def is_limited() -> bool:
    return _deadline.get() < math.inf


def limited(seconds: float | None) -> AbstractContextManager[None]:
    """Limit the work inside to `seconds`, or to what is left of an outer limit."""
    if seconds is not None and not (isinstance(seconds, int | float) and seconds >= 0):
        raise InputError(f"found the time limit {shown(seconds)}, expected a number of seconds, 0 or more")
    ends = math.inf if seconds is None else time.monotonic() + seconds
    return _setting(_deadline, min(ends, _deadline.get()))


def unlimited() -> AbstractContextManager[None]:
    """Lift the limit, for work that is short or that comes on top of it."""
    return _setting(_deadline, math.inf)


def overtime() -> AbstractContextManager[None]:
    """Allow a moment past the limit, in order to write down what was settled before it."""
    return _setting(_deadline, max(_deadline.get(), time.monotonic()) + _OVERTIME)


def reporting(listener: Listener) -> AbstractContextManager[None]:
    return _setting(_listener, listener)


@contextmanager
def _setting(variable: ContextVar[Any], value: object) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)
