"""Keeps reading an engine that talks while nobody waits for it, as one that ponders does."""

import threading
from collections import deque
from contextlib import suppress

from cuplog.adapters.engines.system import system

_MAX_CHUNKS = 4096


class Pump:
    """Stands in for the child's `read` and `read_at`. Only the latest output is kept."""

    def __init__(self, child: system.Child) -> None:
        self.read_at = 0.0
        self._chunks: deque[tuple[float, bytes]] = deque(maxlen=_MAX_CHUNKS)
        self._arrival = threading.Condition()
        self._is_stopped = False
        self._thread = threading.Thread(target=self._run, args=(child,), daemon=True)
        self._thread.start()

    def read(self, timeout_s: float) -> bytes | None:
        with self._arrival:
            if not self._arrival.wait_for(lambda: self._chunks, timeout_s):
                return None
            # The end of the output stays, for whoever asks again.
            self.read_at, data = self._chunks.popleft() if self._chunks[0][1] else self._chunks[0]
        return data

    def stop(self) -> None:
        self._is_stopped = True
        self._thread.join()

    def _run(self, child: system.Child) -> None:
        data = None
        while data != b"" and not self._is_stopped:
            with suppress(OSError):
                data = child.read(0.2)
            if data is not None:
                with self._arrival:
                    self._chunks.append((child.read_at, data[-8192:]))
                    self._arrival.notify()
