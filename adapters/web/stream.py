"""Server-sent events. All viewers get the same bytes, so one more costs only a write."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable

from starlette.concurrency import run_in_threadpool

_EVERY_S = 0.3
# A write is how a viewer that has gone is noticed.
_REPEAT_S = 5.0


class Stream:
    """`news` gives one line of JSON. A viewer that reads slowly misses some."""

    def __init__(self, news: Callable[[], str]) -> None:
        self._news, self._text, self._viewers = news, "", 0
        self._event, self._sent_at = b"", 0.0
        self._next = asyncio.Event()
        self._has_ended = False

    async def run(self, should_end: Callable[[], bool]) -> None:
        try:
            while not should_end():
                await asyncio.sleep(_EVERY_S)
                if self._viewers:
                    self._send(await run_in_threadpool(self._news))
        finally:
            self._has_ended = True
            self._next.set()

    async def events(self) -> AsyncIterator[bytes]:
        self._viewers, self._text = self._viewers + 1, ""
        try:
            while not self._has_ended:
                await self._next.wait()
                yield self._event
        finally:
            self._viewers -= 1

    def _send(self, text: str) -> None:
        if text != self._text or time.monotonic() - self._sent_at > _REPEAT_S:
            self._text, self._sent_at = text, time.monotonic()
            self._event = f"data: {text}\n\n".encode()
            waiting, self._next = self._next, asyncio.Event()
            waiting.set()
