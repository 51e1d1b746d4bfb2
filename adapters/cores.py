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
from typing import TypeVar

from cuplog.domain.errors import CuplogError

Job = TypeVar("Job")
Done = TypeVar("Done")

# Enough that no process waits for work, and few enough that memory does not grow with the jobs.
_JOBS_AHEAD = 2
_WATCH_EVERY_S = 0.5
_SAFE_PATH = "PYTHONSAFEPATH"


def usable_cores() -> int:
    """Return how many cores this process may run on."""
    import psutil

    process = psutil.Process()
    return len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else os.cpu_count() or 1


def map_on_cores(
    work: Callable[[Job], Done], jobs: Iterable[Job], processes: int
) -> Generator[Done, None, None]:
    """Yield `work(job)` for each job in order, worked out in other processes if there are several.

    `work` and its jobs are pickled, and its errors are raised here. A process takes some tenths of
    a second to import what it needs, so small jobs should ask for one.
    """
    if processes <= 1:
        yield from map(work, jobs)
        return

    # Unlike multiprocessing, loky does not run a user's script again in each process.
    from loky import ProcessPoolExecutor
    from loky.process_executor import TerminatedWorkerError

    # It replaces a process whose memory has grown, which loses no job.
    warnings.filterwarnings("ignore", "A worker stopped while", module="loky")
    with _without_working_folder(), _without_interrupts():
        pool = ProcessPoolExecutor(
            processes, initializer=_begin_process, initargs=(os.getpid(),), env={_SAFE_PATH: "1"}
        )
        pool.submit(int)  # the first job starts all the processes
    waiting: deque[Future[Done]] = deque()
    try:
        for job in jobs:
            waiting.append(pool.submit(work, job))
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


@contextmanager
def _without_working_folder() -> Iterator[None]:
    """Have the processes that start meanwhile import nothing from the working folder.

    It may hold a stranger's files, or a script that is named like a module.
    """
    before = os.environ.get(_SAFE_PATH)
    os.environ[_SAFE_PATH] = "1"
    try:
        yield
    finally:
        if before is None:
            del os.environ[_SAFE_PATH]
        else:
            os.environ[_SAFE_PATH] = before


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
