"""Ctrl-C and its relatives, turned into a request that the runner looks at between steps."""

import signal
import threading
from typing import Any, Self

from cuplog.adapters.engines.system import system


class StopRequest:
    """The first Ctrl-C asks to stop `soon`; a second, or any other signal, asks to stop `now`."""

    def __init__(self) -> None:
        self.soon = False
        self.now = False
        self._previous: dict[int, Any] = {}

    def __enter__(self) -> Self:
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGINT, *system.STOP_SIGNALS):
                # An ignored hang-up is `nohup` at work.
                if number == signal.SIGINT or signal.getsignal(number) is not signal.SIG_IGN:
                    self._previous[number] = signal.signal(number, self._on_signal)
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._previous.items():
            signal.signal(number, handler)

    def _on_signal(self, number: int, _: object) -> None:
        self.now = self.soon or number != signal.SIGINT
        self.soon = True
