"""Running tasks on every core or on a Dask cluster, with results in order and few tasks in flight."""

from __future__ import annotations

import multiprocessing
import os
import pickle
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

from rcpc_logic.model.clock import checkpoint, detach
from rcpc_logic.model.errors import InputError

Task = TypeVar("Task")
Result = TypeVar("Result")
Submit = Callable[[Callable[[Any], Any], Any], Any]

_TASKS_A_WORKER = 4
_SECONDS_BETWEEN_CHECKPOINTS = 0.1
_SECONDS_TO_CONNECT = 10


def in_order(
    function: Callable[[Task], Result], tasks: Iterable[Task], jobs: int | None, scheduler: str | None
) -> Generator[Result, None, None]:
    """`map`, in parallel. Close the generator to stop the workers."""
    if jobs is not None and jobs < 1:
        raise InputError(f"found {jobs} jobs, expected 1 or more")
    jobs = jobs or (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)
    if scheduler is None and (jobs == 1 or not _can_pickle(function)):
        yield from map(function, tasks)
        return
    with _cluster(scheduler) if scheduler else _processes(jobs) as (submit, workers):
        running: deque[Any] = deque()
        for task in tasks:
            running.append(submit(function, task))
            if len(running) >= _TASKS_A_WORKER * max(workers, jobs):
                yield _result(running.popleft())
        while running:
            yield _result(running.popleft())


def _result(future: Any) -> Any:
    while True:
        checkpoint()
        try:
            return future.result(timeout=_SECONDS_BETWEEN_CHECKPOINTS)
        except TimeoutError:
            if future.done():
                return future.result()


def _can_pickle(function: object) -> bool:
    try:
        pickle.dumps(function)
    except (pickle.PicklingError, AttributeError, TypeError):
        return False
    return True


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    detach()


@contextmanager
def _processes(jobs: int) -> Iterator[tuple[Submit, int]]:
    before = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(jobs, initializer=_start_worker)
    try:
        yield pool.submit, jobs
    except BrokenExecutor:
        raise InputError("a worker process died; run with --jobs 1 to see why") from None
    finally:
        # The pool would wait for tasks whose results nobody wants any more.
        for process in set(multiprocessing.active_children()) - before:
            process.kill()
        pool.shutdown()


@contextmanager
def _cluster(address: str) -> Iterator[tuple[Submit, int]]:
    """The scheduler runs a lost worker's tasks again, and they are pure, so no result changes."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError("--scheduler needs Dask: install this package with its `cluster` extra") from None
    try:
        client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach the Dask scheduler at {address}: {error}") from None
    with client:
        try:
            yield lambda function, task: client.submit(function, task, pure=False), sum(client.nthreads().values())
        except (KilledWorker, CancelledError) as error:
            raise InputError(f"the cluster at {address} could not finish a task: {error}") from None
