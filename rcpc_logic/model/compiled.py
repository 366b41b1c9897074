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

Loop = TypeVar("Loop", bound=Callable[..., Any])


def compiled(loop: Loop) -> Loop:
    """As in NumPy, dividing by 0 raises nothing. Unlike in NumPy, an index out of bounds raises nothing either."""
    dispatcher = numba.njit(error_model="numpy", nogil=True)(loop)
    with suppress(RuntimeError):  # there is no folder to write in, so each process compiles for itself
        dispatcher.enable_caching()
    return cast(Loop, dispatcher)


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
