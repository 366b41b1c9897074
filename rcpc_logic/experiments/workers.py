"""Running tasks on every core or on a Dask cluster, with results in order and few tasks in flight."""

from __future__ import annotations

import pickle
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import contextmanager
from typing import Any, TypeVar

from rcpc_logic.api.stopping import processes, result_of
from rcpc_logic.model.errors import InputError, whole_number

Task = TypeVar("Task")
Result = TypeVar("Result")
Submit = Callable[[Callable[[Any], Any], Any], Any]

_SECONDS_ALONE = 0.5  # about what it takes to start workers, so a shorter job is done without them
_TASKS_A_WORKER = 4  # in flight, so that none idles behind one slow task
_SECONDS_TO_CONNECT = 10


def in_order(
    function: Callable[[Task], Result], tasks: Iterable[Task], jobs: int | None, scheduler: str | None
) -> Generator[Result, None, None]:
    """`map`, in parallel. Close the generator to stop the workers."""
    jobs = None if jobs is None else whole_number("number of jobs", jobs, 1)
    tasks = iter(tasks)
    if scheduler is None:
        shared_from = time.monotonic() + _SECONDS_ALONE
        for task in tasks:
            yield function(task)
            if time.monotonic() >= shared_from:
                break
        else:
            return
        if (jobs := jobs or _cores()) == 1 or (pickled := _pickled(function)) is None:
            yield from map(function, tasks)
            return
    with _cluster(scheduler) if scheduler else _processes(jobs or 1) as (submit, workers):
        if scheduler is None and not result_of(submit(_can_load, pickled)):
            yield from map(function, tasks)
            return
        running: deque[Any] = deque()
        for task in tasks:
            running.append(submit(function, task))
            if len(running) >= _TASKS_A_WORKER * max(workers, jobs or 1):
                yield result_of(running.popleft())
        while running:
            yield result_of(running.popleft())


def _cores() -> int:
    import loky

    return loky.cpu_count()


def _pickled(function: object) -> bytes | None:
    import cloudpickle

    try:
        return cloudpickle.dumps(function)
    except (pickle.PicklingError, AttributeError, TypeError):
        return None


def _can_load(pickled: bytes) -> bool:
    """In a worker. It cannot import a module that was loaded from its path, as pytest may load a test file."""
    try:
        pickle.loads(pickled)
    except (ImportError, AttributeError):
        return False
    return True


@contextmanager
def _processes(jobs: int) -> Iterator[tuple[Submit, int]]:
    try:
        with processes(jobs) as pool:
            yield pool.submit, jobs
    except BrokenExecutor:
        raise InputError("a worker process died; run with --jobs 1 to see why") from None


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
