"""The Dask client, in its own thread. It carries orders out and news back, and decides nothing."""

import asyncio
import logging
import pickle
import threading
import time
from collections.abc import Coroutine, Sequence
from contextlib import suppress
from queue import SimpleQueue
from typing import Any
from uuid import uuid4

from attrs import define, frozen
from distributed import Client

from cuplog.adapters.slots.cluster import relay, worker
from cuplog.adapters.slots.cluster.exposure import ACCEPT_FLAG, exposed_addresses, refusal_of
from cuplog.adapters.slots.cluster.options import Cluster
from cuplog.adapters.slots.cluster.transfer import Errand, Receipt
from cuplog.adapters.slots.orders import Glimpse, Order, Report
from cuplog.domain.errors import BadInputError, CuplogError
from cuplog.domain.tournament.events import Interruption

_POLL_S = 0.3
_CONNECT_S = 10
_REPLY_S = 30
_AFTER_FAILURE_S = 5


@frozen
class Arrival:
    """The news that a worker has arrived.

    `token` names this one stay of the worker. In place of a greeting there may be a problem.
    """

    token: str
    address: str
    slots: int
    greeting: worker.Greeting | str


@frozen
class Departure:
    token: str
    cause: Interruption
    why: str = ""


@frozen
class Delivery:
    ticket: str
    report: Report | Receipt


# Workers that are found together arrive together. A text is a warning.
News = list[Arrival] | Departure | Delivery | str


@define
class _Stay:
    """A worker's time with this runner. `attendance` waits for the Dask task that serves it."""

    address: str
    life: str = ""
    attendance: "asyncio.Task[None] | None" = None


class Link:
    """The connection to a scheduler.

    Once connected, it outlasts that one and waits for the next.
    """

    def __init__(self, cluster: Cluster, tablebase_paths: Sequence[str]) -> None:
        _silence_dask()
        self.inbox: SimpleQueue[News] = SimpleQueue()
        self.glimpses: dict[str, list[Glimpse]] = {}
        self.is_watched = False
        self._address, self._security = cluster.address, cluster.security()
        self._accepts_no_tls = cluster.accepts_no_tls
        self._hello = (worker.release(), tuple(tablebase_paths))
        self._client: Any = None
        self._stream: Any = None
        self._stays: dict[str, _Stay] = {}
        self._resting: dict[str, float] = {}
        self._chores: set[asyncio.Task[None]] = set()
        self._first: SimpleQueue[str | None] = SimpleQueue()
        self._loop = asyncio.new_event_loop()
        self._loop.set_exception_handler(lambda *_: None)
        self._main = self._loop.create_task(self._stay_connected())
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()
        if problem := self._first.get():
            raise BadInputError(f"--scheduler {self._address}: {problem}")

    def send(self, token: str, ticket: str, order: Order | Errand) -> None:
        """Send an order to a worker. Its delivery follows, or else the worker's departure."""
        self._loop.call_soon_threadsafe(self._send, token, ticket, pickle.dumps(order))

    def dismiss(self, token: str, rest_s: float) -> None:
        """Dismiss a worker, which departs, and arrives anew after `rest_s` seconds."""
        self._loop.call_soon_threadsafe(self._drop, token, Interruption.WORKER_LOST, "", rest_s)

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._main.cancel)
        self._thread.join(3)

    def check(self) -> None:
        if self._main.done():
            raise CuplogError(f"the link to {self._address} failed: {self._main.exception()!r}")

    def _run(self) -> None:
        with suppress(asyncio.CancelledError):
            self._loop.run_until_complete(self._main)

    async def _stay_connected(self) -> None:
        client: Any = Client
        has_connected, last_refusal = False, ""
        while True:
            self._client, pause_s = None, _POLL_S
            try:
                self._client = await client(
                    self._address,
                    asynchronous=True,
                    security=self._security,
                    timeout=_CONNECT_S,
                    set_as_default=False,
                    name="cuplog",
                )
                # The client reconnects by itself, and may then have a scheduler that is unchecked.
                self._stream = self._client.scheduler_comm
                await self._check_scheduler()
                await self._start_relay()
                has_connected, last_refusal = True, ""
                self._first.put(None)
                await self._follow_workers()
            except BadInputError as refusal:
                if not has_connected:
                    self._first.put(str(refusal))
                    return
                if str(refusal) != last_refusal:
                    self.inbox.put(f"The new scheduler at {self._address} is refused: {refusal}")
                last_refusal, pause_s = str(refusal), _AFTER_FAILURE_S
            except Exception as error:  # Dask's failures have no common class
                if not has_connected:
                    self._first.put(f"cannot connect: {_text_of(error.__cause__ or error)}")
                    return
                if self._client:
                    self.inbox.put(f"The scheduler at {self._address} is lost. Waiting for it.")
            finally:
                for token in list(self._stays):
                    self._drop(token, Interruption.SCHEDULER_LOST)
                with suppress(Exception):
                    await self._client.close(timeout=2)
            await asyncio.sleep(pause_s)

    async def _check_scheduler(self) -> None:
        """Raise BadInputError unless the scheduler shows that other machines need TLS for it."""
        if self._accepts_no_tls:
            return
        try:
            asking = self._client.run_on_scheduler(exposed_addresses)
            exposed = await asyncio.wait_for(asking, _REPLY_S)
        except OSError:
            raise
        except Exception as error:
            raise BadInputError(
                f"it does not say where it listens ({_text_of(error)}). Install this release of "
                f"cuplog there, and restart it. To go on without knowing, add {ACCEPT_FLAG}."
            ) from error
        if exposed:
            raise BadInputError(refusal_of(exposed))

    async def _start_relay(self) -> None:
        """Raise BadInputError unless the scheduler will pass orders on."""
        try:
            await asyncio.wait_for(self._client.run_on_scheduler(relay.pass_orders_on), _REPLY_S)
        except OSError:
            raise
        except Exception as error:
            raise BadInputError(
                f"it cannot pass games on to its workers ({_text_of(error)}). Install this "
                "release of cuplog there, and restart it."
            ) from error
        self._client.subscribe_topic(relay.REPORTS, self._deliver)

    def _is_connected(self) -> bool:
        client = self._client
        return bool(client and client.status == "running" and client.scheduler_comm is self._stream)

    async def _check_worker(self, address: str) -> None:
        """Raise BadInputError if other machines can reach a worker or its nanny without TLS."""
        if self._accepts_no_tls:
            return
        exposed: list[str] = []
        for of_nanny in (False, True):
            asking = self._client.run(exposed_addresses, workers=[address], nanny=of_nanny)
            for addresses in (await asyncio.wait_for(asking, _REPLY_S)).values():
                exposed += addresses
        if exposed:
            raise BadInputError(refusal_of(exposed))

    async def _follow_workers(self) -> None:
        while self._is_connected():
            threads = await asyncio.wait_for(self._client.nthreads(), _REPLY_S)
            for token, stay in list(self._stays.items()):
                if stay.address not in threads:
                    self._drop(token, Interruption.WORKER_LOST)
            self._resting = {a: end for a, end in self._resting.items() if end > time.monotonic()}
            known = {stay.address for stay in self._stays.values()} | self._resting.keys()
            if new := {_new_token(): _Stay(address) for address in threads.keys() - known}:
                self._stays |= new
                self._start(self._welcome(new, threads))
            if self.is_watched and not self._chores:
                self._start(self._look())
            await asyncio.sleep(_POLL_S)
        raise ConnectionError

    async def _welcome(self, stays: dict[str, _Stay], threads: dict[str, int]) -> None:
        async def arrival(token: str, stay: _Stay) -> Arrival | None:
            try:
                await self._check_worker(stay.address)
                asking = self._client.run(worker.greet, *self._hello, workers=[stay.address])
                greeting = (await asyncio.wait_for(asking, _REPLY_S))[stay.address]
                stay.life = greeting.life
                if token in self._stays:
                    stay.attendance = self._loop.create_task(self._attend(token, stay))
            except (OSError, KeyError):
                self._drop(token, Interruption.WORKER_LOST, rest_s=1)
                return None
            except ModuleNotFoundError:  # its modules have other names
                greeting = worker.OTHER_RELEASE
            except Exception as error:
                greeting = _text_of(error)
            return Arrival(token, stay.address, threads[stay.address], greeting)

        arrivals = await asyncio.gather(*(arrival(*each) for each in stays.items()))
        self.inbox.put([each for each in arrivals if each and each.token in self._stays])

    async def _look(self) -> None:
        with suppress(Exception):
            asking = self._client.run(worker.glimpses, on_error="ignore")
            found = await asyncio.wait_for(asking, _REPLY_S)
            self.glimpses = {ticket: seen for own in found.values() for ticket, seen in own.items()}

    async def _attend(self, token: str, stay: _Stay) -> None:
        """Run the task that serves a stay, and drop the stay if that task ends.

        The worker ends its games when the task is released, as it is when the runner dies.
        """
        future, why = None, ""
        try:
            future = self._client.submit(
                worker.serve,
                stay.life,
                token,
                key=token,
                workers=[stay.address],
                allow_other_workers=False,
                retries=0,
            )
            await future
        except (Exception, asyncio.CancelledError) as error:
            why = _text_of(error)
        finally:
            if future:
                future.release()
        self._lose(token, why)

    def _send(self, token: str, ticket: str, order: bytes) -> None:
        if stay := self._stays.get(token):
            try:
                self._stream.send(
                    relay.order_message(stay.address, stay.life, token, ticket, order)
                )
            except OSError:
                self._drop(token, Interruption.SCHEDULER_LOST)

    def _deliver(self, event: tuple[float, tuple[str, str, bytes]]) -> None:
        _, (token, ticket, pickled_report) = event
        if token not in self._stays:  # it is late, or for another runner
            return
        try:
            report = pickle.loads(pickled_report)
        except Exception as error:
            self._lose(token, _text_of(error))
            return
        if report:
            self.inbox.put(Delivery(ticket, report))
        else:
            self._lose(token)

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        self._chores.add(task := self._loop.create_task(work))
        task.add_done_callback(self._chores.discard)

    def _lose(self, token: str, why: str = "") -> None:
        """Drop a stay that has failed, for which the scheduler may be to blame."""
        if self._is_connected():
            self._drop(token, Interruption.WORKER_LOST, why, _AFTER_FAILURE_S if why else 0)
        else:
            self._drop(token, Interruption.SCHEDULER_LOST)

    def _drop(self, token: str, cause: Interruption, why: str = "", rest_s: float = 0) -> None:
        if stay := self._stays.pop(token, None):
            if stay.attendance:
                stay.attendance.cancel()
            self._resting[stay.address] = time.monotonic() + rest_s
            self.inbox.put(Departure(token, cause, why))


def _new_token() -> str:
    return f"cuplog-{uuid4().hex}"


def _silence_dask() -> None:
    """Silence Dask, which logs tracebacks of what we report in words.

    Some of its loggers have their own level.
    """
    for name in list(logging.root.manager.loggerDict):
        if name.partition(".")[0] in ("distributed", "tornado"):
            logging.getLogger(name).setLevel(logging.CRITICAL + 1)


def _text_of(error: BaseException) -> str:
    return str(error)[:2000] or type(error).__name__
