"""Inner loops, compiled by numba on first use and kept on disk.

Importing this takes half a second, so a module of compiled loops is imported only where it is used, and never for
an exact input. Loops that call one another belong in one file: numba notices a change only in the caller's own.
A compiled loop cannot be interrupted, so keep each call short, and put a `checkpoint` between calls.
"""

from __future__ import annotations

import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import register_jitable

Loop = TypeVar("Loop", bound=Callable[..., Any])


def compiled(loop: Loop, **options: Any) -> Loop:
    """As in NumPy, dividing by 0 raises nothing. Unlike in NumPy, an index out of bounds raises nothing either."""
    dispatcher = numba.njit(error_model="numpy", nogil=True, **options)(loop)
    with suppress(RuntimeError):  # there is no folder to write in, so each process compiles for itself
        dispatcher.enable_caching()
    return cast(Loop, dispatcher)


def in_place(loop: Loop) -> Loop:
    """A compiled loop that makes no arrays. It counts no references, so it compiles sooner and its calls cost less."""
    return compiled(loop, _nrt=False)


def inner(loop: Loop) -> Loop:
    """A part of an `in_place` loop. It is compiled with its caller, and is not for Python to call."""
    return register_jitable(error_model="numpy", _nrt=False, no_cfunc_wrapper=True)(loop)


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
