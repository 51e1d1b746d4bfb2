"""Slots that are processes on this machine."""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from queue import SimpleQueue
from typing import Self

from cuplog.adapters.engines.forks import Fork, SlotProcess, can_fork
from cuplog.adapters.engines.system import system
from cuplog.adapters.slots.engine_io_tap import Listener, TappedOutput, TapRequest
from cuplog.adapters.slots.interface import Answer, drained
from cuplog.adapters.slots.orders import Glimpse, Interrupted, Order, Play, Report
from cuplog.adapters.slots.resources import Resources
from cuplog.domain.errors import CuplogError
from cuplog.domain.tournament.events import Interruption

SILENCE_LIMIT_S = 60.0
# However fast the games: from one slot, and from all together.
_GLIMPSE_GAP_S = 0.1
_GLIMPSES_A_SECOND = 40
_PROGRAM = "cuplog.adapters.slots.process"
_LOST = Interrupted(Interruption.SLOT_LOST)
_News = Report | Glimpse | TappedOutput | None


def _new_processes(wanted: int, environment: Mapping[str, str] | None) -> list[SlotProcess]:
    """Start up to `wanted` slot processes, and at least one.

    Forks are all made at once, as none can be made after the first thread.
    """
    copies: list[SlotProcess] = []
    if environment is None and can_fork():
        from cuplog.adapters.slots.process import main

        with suppress(OSError):
            while len(copies) < min(wanted, os.cpu_count() or 1):
                copies.append(Fork(main, _PROGRAM))
    try:
        # -P keeps the working folder, which may hold anything, off the import path.
        return copies or [system.start_slot([sys.executable, "-P", "-m", _PROGRAM], environment)]
    except OSError as error:
        raise CuplogError(f"cannot start a slot: {error}. Lower the concurrency.") from error


class _Slot:
    def __init__(self, process: SlotProcess, inbox: "SimpleQueue[tuple[_Slot, _News]]") -> None:
        self.process = process
        self.order: Order | None = None
        self.silent_s = 0.0
        self.cpus: list[int] = []
        self.glimpse: Glimpse | None = None
        self.is_watched = False
        self._last_game: Play | None = None
        self.reader = threading.Thread(target=self._listen, args=(inbox,), daemon=True)
        self.reader.start()

    def pin(self, cpus: list[int]) -> None:
        """Pin the slot's process to these CPUs. Its engines inherit that."""
        import psutil

        self.cpus = cpus
        with suppress(psutil.NoSuchProcess):
            psutil.Process(self.process.pid).cpu_affinity(cpus)

    def send(self, order: Order | TapRequest | float | None) -> None:
        assert self.process.stdin
        message: object = order
        if isinstance(order, Play):
            if self._last_game and order.is_again_of(self._last_game):
                message = order.start
            self._last_game = order
        # If the slot is dead, its listener says so.
        with suppress(OSError):
            self.process.stdin.write(pickle.dumps(message))
            self.process.stdin.flush()

    def end(self) -> None:
        assert self.process.stdin
        with suppress(OSError):
            self.process.stdin.close()
        system.end_slot(self.process)

    def _listen(self, inbox: "SimpleQueue[tuple[_Slot, _News]]") -> None:
        assert self.process.stdout
        with self.process.stdout as pipe, suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                inbox.put((self, pickle.load(pipe)))
        inbox.put((self, _LOST))


class LocalSlots:
    """Processes on this machine, started when first needed. They share out the `cpus`, if any.

    They and their engines get the `environment`, or else that of this process.
    """

    def __init__(
        self,
        size: int,
        cpus: Sequence[int] = (),
        listener: Listener | None = None,
        environment: Mapping[str, str] | None = None,
        resources: Mapping[str, int] | None = None,
    ) -> None:
        from platform import node

        self.size, self._listener = size, listener
        self._environment, self._resources = environment, resources or {}
        each = max(1, len(cpus) // size)
        self._shares = [list(cpus[n * each % len(cpus) :][:each]) for n in range(size) if cpus]
        self._machine = node()
        self._slots: list[_Slot] = []
        self._inbox: SimpleQueue[tuple[_Slot, _News]] = SimpleQueue()
        self._looked_at = time.monotonic()
        self._freed_last: _Slot | None = None
        self.busy = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        idle = [slot for slot in self._slots if not slot.order]
        for slot in idle:
            slot.send(None)
        for slot in self._slots:
            if slot in idle:
                with suppress(subprocess.TimeoutExpired):
                    slot.process.wait(3)
            slot.end()
        if self._listener:
            self._hear_last_words(self._listener)
        self._slots = []

    def _hear_last_words(self, listener: Listener) -> None:
        for slot in self._slots:
            slot.reader.join(1)
        for _, news in drained(self._inbox, 0):
            if isinstance(news, TappedOutput):
                listener.hear(news)

    def machines(self) -> dict[str, int]:
        return {self._machine: self.size - self.busy}

    def resources_on(self, machine: str) -> Resources:
        return Resources.during((slot.order for slot in self._slots if slot.order), self._resources)

    def builds_on(self, machine: str) -> Mapping[int, str]:
        return {}

    def submit(self, order: Order) -> None:
        # The slot that came free last is the likeliest to have the right engines alive.
        candidates = filter(None, [self._freed_last, *self._slots])
        slot = next((slot for slot in candidates if not slot.order), None)
        if slot is None:
            processes = _new_processes(self.size - len(self._slots), self._environment)
            slot, *_ = map(self._add, processes)
        slot.order, slot.silent_s = order, 0.0
        self.busy += 1
        slot.send(order)

    def _add(self, process: SlotProcess) -> _Slot:
        slot = _Slot(process, self._inbox)
        self._slots.append(slot)
        if self._listener:
            slot.send(self._listener.request)
        if self._shares:
            slot.pin(self._shares.pop(0))
        return slot

    def collect(self, timeout_s: float) -> list[Answer]:
        self._kill_hung_slots()
        return list(filter(None, (self._heard(*each) for each in drained(self._inbox, timeout_s))))

    def _heard(self, slot: _Slot, report: _News) -> Answer | None:
        slot.silent_s = 0.0
        if isinstance(report, TappedOutput):
            if self._listener:
                self._listener.hear(report)
            return None
        if report is None or isinstance(report, Glimpse):
            slot.glimpse = report or slot.glimpse
            return None
        order, slot.order, slot.glimpse = slot.order, None, None
        self._freed_last = None if report is _LOST else slot
        if report is _LOST:
            self._slots.remove(slot)
            self._shares += [slot.cpus] if slot.cpus else []
            slot.end()
        if order is None:
            return None
        self.busy -= 1
        return order, report

    def glimpses(self, wanted: bool) -> list[Glimpse]:
        for slot in (slot for slot in self._slots if slot.is_watched != wanted):
            slot.is_watched = wanted
            slot.send(wanted * max(_GLIMPSE_GAP_S, self.size / _GLIMPSES_A_SECOND))
        # One may come just after the report of its game.
        return [
            slot.glimpse
            for slot in self._slots
            if slot.glimpse
            and isinstance(slot.order, Play)
            and slot.glimpse.game == str(slot.order.start.game)
        ]

    def _kill_hung_slots(self) -> None:
        now = time.monotonic()
        # Time in which we ourselves did not run is not held against a slot.
        passed_s, self._looked_at = min(now - self._looked_at, 1.0), now
        for slot in self._slots:
            slot.silent_s += passed_s
            if slot.silent_s > SILENCE_LIMIT_S:
                slot.process.kill()
