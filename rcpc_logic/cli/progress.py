"""A progress bar on standard error, once work has taken a second and if a terminal is there to show it."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from rcpc_logic.model.clock import reporting

_QUIET_SECONDS = 1.0  # shorter work would only flash a bar
_SECONDS_BETWEEN_DRAWS = 0.1


class _Bar:
    def __init__(self) -> None:
        self.drawn: Any = None
        self.due = 0.0
        self.state: tuple[str, int, int | None] = ("working", 0, None)

    def __call__(self, stage: str | None, done: int, total: int | None) -> None:
        if stage is not None:
            self.state = stage, done, total
        if time.monotonic() < self.due:
            return
        from tqdm import tqdm

        self.due = time.monotonic() + _SECONDS_BETWEEN_DRAWS
        if self.drawn is None:
            self.drawn = tqdm(leave=False, bar_format="{desc}: {bar:30} {n_fmt}/{total_fmt} [{elapsed}]")
        self.drawn.desc, self.drawn.n, self.drawn.total = self.state
        self.drawn.refresh()


_bar = _Bar()


def clear_bar() -> None:
    _bar.due = time.monotonic() + _QUIET_SECONDS
    if _bar.drawn is not None:
        _bar.drawn.close()
        _bar.drawn = None


@contextmanager
def progress_bar() -> Iterator[None]:
    if sys.stderr is None or not sys.stderr.isatty():
        yield
        return
    clear_bar()
    try:
        with reporting(_bar):
            yield
    finally:
        clear_bar()
