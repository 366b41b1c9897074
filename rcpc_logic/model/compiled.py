"""Inner loops, compiled by numba on first use and kept on disk.

Importing this takes half a second, so a module of compiled loops is imported only where it is used, and never for
an exact input. A compiled loop cannot be interrupted, so keep each call short, and put a `checkpoint` between calls.
"""

from __future__ import annotations

import logging
from collections.abc import Callable
from contextlib import suppress
from inspect import getfile
from pathlib import Path
from typing import Any, TypeVar, cast
from zlib import crc32

import numba
from numba.core import event
from numba.core.types import unliteral
from numba.extending import is_jitted

Loop = TypeVar("Loop", bound=Callable[..., Any])


def compiled(loop: Loop, **options: Any) -> Loop:
    """As in NumPy, dividing by 0 raises nothing. Unlike in NumPy, an index out of bounds raises nothing either."""
    loop.__qualname__ += f"_{_fingerprint(loop.__globals__):x}"  # names its files on disk
    dispatcher = _jit(nogil=True, **options)(loop)
    with suppress(RuntimeError):  # there is no folder to write in, so each process compiles for itself
        dispatcher.enable_caching()
    return cast(Loop, dispatcher)


def in_place(loop: Loop) -> Loop:
    """A compiled loop that makes no arrays. It counts no references, so it compiles sooner and its calls cost less."""
    return compiled(loop, _nrt=False)


def inner(loop: Loop) -> Loop:
    """A part of an `in_place` loop. It is compiled with its caller, and is not for Python to call."""
    dispatcher = _jit(_nrt=False, no_cpython_wrapper=True)(loop)
    template = dispatcher.get_call_template  # which would compile it again for each constant that it is called with
    dispatcher.get_call_template = lambda types, keywords: template(tuple(map(unliteral, types)), keywords)
    return dispatcher


def _jit(**options: Any) -> Any:
    options |= {"error_model": "numpy", "no_cfunc_wrapper": True}
    return numba.njit(**options)


def _fingerprint(names: dict[str, Any]) -> int:
    """Of the numbers and other loops that a file uses. They are compiled in, but numba watches only the file."""
    numbers = [value for value in names.values() if isinstance(value, int | float)]
    files = {getfile(value.py_func) for value in names.values() if is_jitted(value)}
    return crc32(repr(numbers).encode() + b"".join(sorted(Path(file).read_bytes() for file in files)))


class _Notice(event.Listener):
    """Says once why the wait is long. A loop that is found on disk starts no such event."""

    given = False

    def on_start(self, started: event.Event) -> None:
        if not self.given and started.data["dispatcher"].__module__.startswith("rcpc_logic."):
            self.given = True
            logging.getLogger("rcpc_logic").warning(
                "Compiling for this machine, which takes some seconds on first use."
            )

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _Notice())
