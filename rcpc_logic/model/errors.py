"""The errors that users can meet."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from numbers import Integral


class InputError(ValueError):
    """Bad input. The message gives the place, what was found and what was expected."""


class LimitError(InputError):
    """The job is past a stated limit of size. The message names the way out."""


class OutOfTime(TimeoutError):
    """The time limit came before any part of the answer."""


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put `place` in front of the message of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        error.args = (f"{place}: {error.args[0]}",)
        raise


def not_among(what: str, found: object, expected: Iterable[str]) -> InputError:
    """The error for a word that should have been one of `expected`."""
    import difflib

    options = list(expected)
    by_case = {option.casefold(): option for option in options}
    close = difflib.get_close_matches(str(found).casefold(), by_case, n=1)
    hint = f" (did you mean {by_case[close[0]]!r}?)" if close else ""
    listed = ", ".join(map(repr, options[:12])) + (", ..." if len(options) > 12 else "")
    return InputError(f"unknown {what} {found!r}{hint}; expected one of {listed}")


def check_keys(table: object, allowed: Sequence[str], required: Sequence[str] = ()) -> None:
    if not isinstance(table, dict):
        raise InputError(f"found {shown(table)}, expected a table with the keys {', '.join(allowed)}")
    for key in table:
        if key not in allowed:
            raise not_among("key", key, allowed)
    for key in required:
        if key not in table:
            raise InputError(f"the key {key!r} is missing")


def whole_number(what: str, value: object, least: int) -> int:
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"found the {what} {shown(value)}, expected a whole number, {least} or more")
    return int(value)


def shown(value: object) -> str:
    """A value as a message quotes it: escaped, and cut short."""
    text = repr(value)
    return text if len(text) <= 80 else text[:77] + "..."
