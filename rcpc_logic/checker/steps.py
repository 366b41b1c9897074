"""Failing a check, with the name of the step at which it failed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from rcpc_logic.model.errors import InputError, LimitError, shown


class Invalid(Exception):
    """The certificate does not prove what it says. The message names the first bad step."""


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Invalid(otherwise)


@contextmanager
def step(name: str) -> Iterator[None]:
    """Name the step in any failure. A part of the wrong shape is a failure like any other."""
    try:
        yield
    except LimitError:
        raise
    except (Invalid, InputError) as error:
        raise Invalid(f"{name}: {error}") from None
    except KeyError as error:
        raise Invalid(f"{name}: {shown(error.args[0])} is missing") from None
    except (TypeError, ValueError, IndexError, AttributeError, OverflowError):
        raise Invalid(f"{name}: it does not have the documented shape") from None


def items(value: object) -> list[Any]:
    if not isinstance(value, list):
        raise Invalid(f"found {shown(value)}, expected a list")
    return value


def item(values: Sequence[Any], number: object) -> Any:
    if type(number) is not int or not 0 <= number < len(values):
        raise Invalid(f"it refers to entry {shown(number)}, and there is none")
    return values[number]
