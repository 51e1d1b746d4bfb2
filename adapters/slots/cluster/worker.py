"""What runs on a Dask worker. Each of its threads hands one order at a time to a slot process."""

import asyncio
import hashlib
import os
import pickle
import threading
import time
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from attrs import evolve, frozen
from distributed import Status, get_worker, secede

from cuplog.adapters.files.tablebases import largest_table
from cuplog.adapters.slots.cluster import relay
from cuplog.adapters.slots.cluster.environment import engine_environment
from cuplog.adapters.slots.cluster.paths import PathMap, read_worker_file
from cuplog.adapters.slots.cluster.transfer import USER_FOLDER, Errand, Receipt, receive
from cuplog.adapters.slots.interface import WAKE_EVERY_S, drained
from cuplog.adapters.slots.local import LocalSlots
from cuplog.adapters.slots.orders import Glimpse, Inspect, Inspected, Order, Play, Probe, Report
from cuplog.eventstore.user_folder import user_folder

OTHER_RELEASE = "it runs another release of cuplog. Install the runner's, and restart it"
_IDLE_S = 5.0
_WATCHED_S = 5.0
_LEAVING = (Status.closing, Status.closed, Status.failed)

# An order's ticket and pickle, or the error of an order that has failed.
_Inbox = SimpleQueue[tuple[str, bytes] | Exception]


@frozen
class Greeting:
    """What a worker says of itself.

    `life` differs after every restart, even at the same address.
    """

    life: str
    machine: str
    tablebase_pieces: int
    resources: dict[str, int]


class _Host:
    """The slots of this process. One that nobody has needed for a while sends its engines off."""

    def __init__(self) -> None:
        self.paths = PathMap({})
        self.environment: dict[str, str] | None = None
        self.watched_at = -_WATCHED_S
        self.glimpses: dict[str, list[Glimpse]] = {}
        self.inboxes: dict[str, _Inbox] = {}
        self._lock = threading.Lock()
        self._idle: list[tuple[LocalSlots, object, float]] = []
        threading.Thread(target=self._retire_idle_slots, daemon=True).start()

    def inbox_of(self, token: str) -> _Inbox:
        """Return a stay's inbox. Its first order may come before its task has started."""
        return self.inboxes.setdefault(token, SimpleQueue())

    def take(self, token: str, ticket: str, pickled_order: bytes) -> None:
        self.inbox_of(token).put((ticket, pickled_order))

    def carry_out(self, ticket: str, order: Order, is_wanted: Callable[[], bool]) -> Report | None:
        ids = {order.white.entrant_id, order.black.entrant_id} if isinstance(order, Play) else None
        with self._lock:
            self._idle.sort(key=lambda idle: (idle[1] == ids, idle[2]))
            slot = (
                self._idle.pop()[0] if self._idle else LocalSlots(1, environment=self.environment)
            )
        try:
            slot.submit(order)
            while not (answers := slot.collect(WAKE_EVERY_S)) and is_wanted():
                is_watched = time.monotonic() - self.watched_at < _WATCHED_S
                self.glimpses[ticket] = slot.glimpses(is_watched)
        finally:
            self.glimpses.pop(ticket, None)
            if slot.busy:
                slot.close()
        if not answers:
            return None
        with self._lock:
            self._idle.append((slot, ids, time.monotonic()))
        return answers[0][1]

    def _retire_idle_slots(self) -> None:
        while True:
            time.sleep(1)
            with self._lock:
                old = [idle for idle in self._idle if time.monotonic() - idle[2] > _IDLE_S]
                self._idle = [idle for idle in self._idle if idle not in old]
            for slot, *_ in old:
                slot.close()


@cache
def _host() -> _Host:
    return _Host()


@cache
def release() -> str:
    """Return a digest of all the code that plays and judges a game."""
    adapters = Path(__file__).parents[2]
    rooms = [
        adapters.with_name("domain"),
        *(adapters / n for n in ("engines", "slots", "runner")),
    ]
    files = sorted((path.as_posix(), path) for room in rooms for path in room.rglob("*.py"))
    source = "".join(path.read_text(encoding="utf-8") for _, path in files)
    return hashlib.sha256(source.encode()).hexdigest()


def greet(runners_release: str, tablebase_paths: Sequence[str], dask_worker: Any) -> Greeting:
    """Set this worker up for a run, and return its greeting.

    Runners of other releases call this one too, so its name and its arguments stay.
    """
    if runners_release != release():
        raise ValueError(OTHER_RELEASE)
    machine, own, resources = read_worker_file()
    _host().paths = PathMap({**own.rules, USER_FOLDER: str(user_folder())})
    _host().environment = engine_environment(os.environ, has_nanny=bool(dask_worker.nanny))
    relay.take_orders(dask_worker, _host().take)
    _close_without_hanging(dask_worker)
    pieces = (largest_table(Path(_host().paths.path(each))) for each in tablebase_paths)
    return Greeting(dask_worker.id, machine, max(pieces, default=0), resources)


def _close_without_hanging(dask_worker: Any) -> None:
    """Mend a hang of Dask's, in a worker without a nanny that is stopped with its scheduler.

    The scheduler tells the worker to close, and the worker's own signal cancels that half-way.
    The worker then closes again, which waits for the first closing for as long as it is "closing".
    """

    async def close(**arguments: Any) -> None:
        try:
            await dask_worker.close(**arguments)
        except asyncio.CancelledError:
            if dask_worker.status is Status.closing:
                dask_worker.status = Status.closing_gracefully
            raise

    dask_worker.stream_handlers["close"] = close


def glimpses() -> dict[str, list[Glimpse]]:
    _host().watched_at = time.monotonic()
    return dict(_host().glimpses)


def serve(life: str, token: str) -> None:
    """Carry out the orders of one stay, until the runner cancels this task or the worker closes.

    It returns at once on a worker that was restarted, where Dask runs it again. If one order
    fails, the task fails, which ends the others.
    """
    worker = get_worker()
    if worker.id != life:
        return
    inbox, has_ended = _host().inbox_of(token), False

    def is_wanted() -> bool:
        task = worker.state.tasks.get(token)
        is_leaving = has_ended or worker.status in _LEAVING
        return not is_leaving and task is not None and task.state != "cancelled"

    def answer(ticket: str, pickled_order: bytes) -> None:
        try:
            if is_wanted():
                report = _report_on(ticket, pickle.loads(pickled_order), is_wanted)
                worker.log_event(relay.REPORTS, (token, ticket, pickle.dumps(report)))
        except Exception as error:
            inbox.put(error)

    # Orders take the worker's own threads, so even two runners get no more games than it has.
    secede()  # type: ignore[no-untyped-call]
    try:
        while is_wanted():
            for item in drained(inbox, WAKE_EVERY_S):
                if isinstance(item, Exception):
                    raise item
                worker.executor.submit(answer, *item)
    finally:
        has_ended = True
        _host().inboxes.pop(token, None)


def _report_on(
    ticket: str, order: Order | Errand, is_wanted: Callable[[], bool]
) -> Report | Receipt | None:
    """Carry out an order. Return None if it was given up, as it was no longer wanted."""
    if isinstance(order, Errand):
        return receive(order)
    paths = _host().paths
    report = _host().carry_out(ticket, _located(order, paths), is_wanted)
    if isinstance(order, Inspect) and isinstance(report, Inspected) and report.fingerprint:
        fingerprint = paths.in_cups_words(report.fingerprint, order.seat.program)
        report = evolve(report, fingerprint=fingerprint)
    return report


def _located(order: Order, paths: PathMap) -> Order:
    assert not isinstance(order, Probe)
    if isinstance(order, Inspect) and order.recorded:
        expected = paths.seat(evolve(order.seat, fingerprint=order.recorded)).fingerprint
        order = evolve(order, recorded=expected)
    if not isinstance(order, Play):
        return evolve(order, seat=paths.seat(order.seat))
    return evolve(
        order,
        white=paths.seat(order.white),
        black=paths.seat(order.black),
        tablebase_paths=tuple(map(paths.path, order.tablebase_paths)),
    )
