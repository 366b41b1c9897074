"""Holding a user's code to the time limit, although it never looks at the clock.

Under a limit it runs beside the caller, who waits no longer than the limit. From Python that is in a thread, so that
it shares the caller's objects. Compiled code can keep all other threads waiting, so the command uses a process.
"""

from __future__ import annotations

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, redirect_stdout
from contextvars import ContextVar, copy_context
from functools import cache
from typing import Any, TypeVar

from rcpc_logic.model.clock import checkpoint, is_limited
from rcpc_logic.model.errors import InputError

Result = TypeVar("Result")

_SECONDS_BETWEEN_CHECKPOINTS = 0.1

_process: ContextVar[Callable[[], Any] | None] = ContextVar("process", default=None)


def within_limit(work: Callable[[], Result], shares_objects: bool = False) -> Result:
    """The result of `work`, or OutOfTime. What it prints goes to standard error.

    With `shares_objects` it stays in this process, so that the caller can read what it had done by the limit.
    """
    checkpoint()
    with printing_aside():
        if not is_limited():
            return work()
        process = None if shares_objects else _process.get()
        return _in_thread(work) if process is None else _in_process(process(), work)


def printing_aside() -> AbstractContextManager[object]:
    """Standard output is for results. Only the outermost use puts it back, since a stopped thread may end late."""
    return nullcontext() if sys.stdout is sys.stderr else redirect_stdout(sys.stderr)


@contextmanager
def in_a_process() -> Iterator[None]:
    """Inside, `within_limit` sends its work to one process, which starts when it is first needed."""
    with ExitStack() as stack:
        token = _process.set(cache(lambda: stack.enter_context(processes(1))))
        stack.callback(_process.reset, token)
        yield


@contextmanager
def processes(count: int) -> Iterator[Any]:
    """loky's workers never run the main script again, and get a notebook's functions by value."""
    import loky

    pool = loky.ProcessPoolExecutor(count, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN))
    try:
        yield pool
    finally:
        pool.shutdown(kill_workers=True)  # else it would wait for tasks whose results nobody wants any more


def result_of(future: Any) -> Any:
    """Wait for it, up to the time limit."""
    while True:
        try:
            return future.result(timeout=_SECONDS_BETWEEN_CHECKPOINTS)
        except TimeoutError:
            if future.done():
                return future.result()
        checkpoint()


def _in_process(pool: Any, work: Callable[[], Result]) -> Result:
    from concurrent.futures import BrokenExecutor

    try:
        return result_of(pool.submit(within_limit, work))
    except BrokenExecutor:
        raise InputError("the process that ran your code died; run without --time-limit to see why") from None


def _in_thread(work: Callable[[], Result]) -> Result:
    from concurrent.futures import Future  # it loads `logging`, which would slow the start of every command

    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    thread = threading.Thread(target=copy_context().run, args=(run,), daemon=True)
    thread.start()
    try:
        return result_of(future)
    finally:
        if not future.done():
            import ctypes

            # This ends the thread at its next line of Python, and `except Exception` does not catch it.
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident or 0), ctypes.py_object(SystemExit))
            thread.join(_SECONDS_BETWEEN_CHECKPOINTS)
