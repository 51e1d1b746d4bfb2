"""The one way to divide work among the machine's cores."""

import os
import signal
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import partial
from typing import TypeVar

from cuplog.domain.errors import CuplogError

Job = TypeVar("Job")
Done = TypeVar("Done")

# Enough that no process waits for work, and few enough that memory does not grow with the jobs.
_JOBS_AHEAD = 2
_WATCH_EVERY_S = 0.5
_ENVIRONMENT = {
    # The working folder may hold a stranger's files, or a script that is named like a module.
    "PYTHONSAFEPATH": "1",
    # After a kill, a tracker removes what is left, and need not say so.
    "PYTHONWARNINGS": "ignore:resource_tracker",
}


def usable_cores() -> int:
    """Return how many cores this process may run on."""
    import psutil

    process = psutil.Process()
    return len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else os.cpu_count() or 1


def processes_worth(size: int, size_a_process: int, most: int) -> int:
    """Return how many processes to ask for, if each should get that much of the work."""
    wanted = min(size // size_a_process, most)
    return min(wanted, usable_cores()) if wanted > 1 else 1


def map_on_cores(
    work: Callable[[Job], Done], jobs: Iterable[Job], processes: int
) -> Generator[Done, None, None]:
    """Yield `work(job)` for each job in order, worked out in other processes if there are several.

    `work` and its jobs are pickled, and its errors are raised here. A process takes some tenths of
    a second to import what it needs, so small jobs should ask for one.
    """
    if processes <= 1 or not _may_have_children():
        yield from map(work, jobs)
        return

    # Unlike multiprocessing, loky does not run a user's script again in each process.
    from loky import ProcessPoolExecutor
    from loky.process_executor import TerminatedWorkerError

    # It replaces a process whose memory has grown, which loses no job.
    warnings.filterwarnings("ignore", "A worker stopped while", module="loky")
    with _in_environment(_ENVIRONMENT), _without_interrupts():
        pool = ProcessPoolExecutor(
            processes, initializer=_begin_process, initargs=(os.getpid(),), env=_ENVIRONMENT
        )
        pool.submit(int)  # the first job starts all the processes
    waiting: deque[Future[Done]] = deque()
    try:
        for future in _submitted(jobs, partial(pool.submit, work)):
            waiting.append(future)
            if len(waiting) > _JOBS_AHEAD * processes:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    except TerminatedWorkerError as error:
        raise CuplogError(
            "a process that shared the work was killed, perhaps for lack of memory. Try again."
        ) from error
    finally:
        pool.shutdown(kill_workers=True)


def _may_have_children() -> bool:
    """Return False in a daemon, such as a process of a user's `multiprocessing.Pool`."""
    import multiprocessing

    return not multiprocessing.current_process().daemon


def _submitted(
    jobs: Iterable[Job], submit: Callable[[Job], Future[Done]]
) -> Iterator[Future[Done]]:
    """Submit each job. An error in making one takes its turn, after the results before it."""
    try:
        yield from map(submit, jobs)
    except Exception as error:
        failed = Future[Done]()
        failed.set_exception(error)
        yield failed


@contextmanager
def _in_environment(variables: dict[str, str]) -> Iterator[None]:
    """Set variables for the processes that start meanwhile. loky passes none to its trackers."""
    before = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            del os.environ[name]
        os.environ.update(before)


@contextmanager
def _without_interrupts() -> Iterator[None]:
    """Have the processes that start meanwhile ignore Ctrl-C from their first moment."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _begin_process(parent_id: int) -> None:
    """Leave Ctrl-C to the parent, and end when it does, however it goes."""
    import psutil

    def end_with_parent() -> None:
        with suppress(psutil.NoSuchProcess):
            parent = psutil.Process(parent_id)
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(_WATCH_EVERY_S)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
