"""The routes of a live dashboard, and of those below it. They only ever answer GET."""

import asyncio
import gzip
import threading
import time
from collections.abc import AsyncIterator, Callable
from functools import cached_property, partial

from attrs import frozen
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response, StreamingResponse
from starlette.routing import BaseRoute, Mount, Route, Router
from starlette.types import Receive, Scope, Send

from cuplog.adapters.web.feed import Feed
from cuplog.adapters.web.followed_log import FollowedLog
from cuplog.adapters.web.page import html_of, json_text, to_json
from cuplog.adapters.web.sources import Source
from cuplog.adapters.web.stream import Stream
from cuplog.domain.errors import CuplogError

_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
_MAX_DIGITS = 12
# A browser waits so long for a first page or a preview. Then it gets a page that fills itself in.
_PATIENCE_S = 1.0
# A large page is built anew in at most this share of the time. Its viewers catch up by themselves.
_BUILDING_SHARE = 0.02
_NOT_WORTH_SPARING_S = 0.02


@frozen(slots=False)
class _Built:
    revision: str
    html: bytes
    serves_until: float

    @cached_property
    def packed(self) -> bytes:
        return gzip.compress(self.html, 3)


class Site:
    """The routes of one source. A site below it starts when its page is first asked for."""

    def __init__(self, source: Source, warn: Callable[[str], None], is_root: bool = True) -> None:
        self._feed, self._warn, self._is_root = Feed(source, warn), warn, is_root
        self._stream, self._built = Stream(self._feed), _Built("", b"", 0.0)
        self._building = threading.Lock()
        self._children: dict[tuple[str, str], Router] = {}
        self._followers: list[asyncio.Task[None]] = []
        self._is_over: Callable[[], bool] = bool

    @property
    def failure(self) -> Exception | None:
        return self._feed.failure

    @property
    def routes(self) -> list[BaseRoute]:
        return [
            Route("/", self._page),
            Route("/status", self._status),
            Route("/changes", self._changes),
            Route("/news", self._news),
            Route("/update", self._update),
            Route("/moves/{number}", partial(self._part, FollowedLog.moves), methods=["GET"]),
            Route("/games/{number}", partial(self._part, FollowedLog.chunk), methods=["GET"]),
            Mount("/{kind}/{name}", self._child),
        ]

    async def run(self, is_over: Callable[[], bool]) -> None:
        self._is_over = is_over
        self._feed.start(ends_on_failure=self._is_root)
        try:
            await self._stream.run(is_over)
            await asyncio.gather(*self._followers)
        finally:
            self._feed.stop()

    async def _ready(self, or_else: Callable[[], bool] = bool) -> None:
        """Wait for the end of the first reading, or until `or_else` is true."""
        while not (self._feed.is_ready or self._is_over() or or_else()):
            await asyncio.sleep(0.02)

    async def _page(self, request: Request) -> Response:
        if "text/html" in request.headers.get("accept", ""):
            deadline = time.monotonic() + _PATIENCE_S
            await self._ready(lambda: self._feed.has_preview or time.monotonic() > deadline)
        else:
            await self._ready()
        # On this machine, packing and unpacking would take longer than sending.
        is_near = request.url.hostname in ("localhost", "127.0.0.1", "::1")
        packs = not is_near and "gzip" in request.headers.get("accept-encoding", "")
        headers = _HEADERS | ({"Content-Encoding": "gzip"} if packs else {})
        return HTMLResponse(await run_in_threadpool(self._html, packs), headers=headers)

    def _html(self, packs: bool) -> bytes:
        with self._building:
            revision, page = self._feed.pages.latest
            if revision != self._built.revision and time.monotonic() >= self._built.serves_until:
                started = time.thread_time()
                html = html_of(page["name"], json_text(page | {"revision": revision})).encode()
                spent_s = time.thread_time() - started
                is_spared = spent_s > _NOT_WORTH_SPARING_S and self._feed.status.runner == "running"
                until = time.monotonic() + is_spared * spent_s / _BUILDING_SHARE
                self._built = _Built(revision, html, until)
            return self._built.packed if packs else self._built.html

    async def _status(self, _: Request) -> Response:
        await self._ready()
        return _json(await self._stream.status())

    async def _changes(self, request: Request) -> Response:
        revision = request.query_params.get("since", "")[:100]
        # A page from before a restart stays as it is until there is a whole one to take its place.
        if not self._feed.pages.has_made(revision):
            await self._ready()
        return _events(self._stream.changes(revision))

    async def _news(self, _: Request) -> Response:
        await self._ready()
        return _events(self._stream.news())

    async def _update(self, request: Request) -> Response:
        """Answer programs with the page's data, less the first so many games and moments."""
        counts = {
            key: request.query_params.get(key, "0")[:_MAX_DIGITS] for key in ("games", "moments")
        }
        if not all(each.isdecimal() for each in counts.values()):
            return _json("null", 400)
        await self._ready()
        _, page = self._feed.pages.latest
        games, moments = page["games"], page["moments"]
        rest = {
            "games": games[int(counts["games"]) :],
            "moments": moments[:-1][int(counts["moments"]) :] + moments[-1:],
        }
        return _json(
            await run_in_threadpool(json_text, page | rest if self._feed.source.followed else page)
        )

    async def _part(self, read: Callable[[FollowedLog, int], object], request: Request) -> Response:
        await self._ready()
        found, number, followed = None, request.path_params["number"], self._feed.source.followed
        if followed and number.isdecimal() and len(number) <= _MAX_DIGITS:
            try:
                found = await run_in_threadpool(read, followed, int(number))
            except CuplogError as error:
                self._feed.source.asked.warn(str(error))
        return _json(to_json(found), 200 if found else 404)

    async def _child(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._ready()
        key = scope["path_params"]["kind"], scope["path_params"]["name"]
        if key not in self._children and (source := self._feed.source.child(*key)):
            site = Site(source, self._warn, is_root=False)
            self._followers.append(asyncio.create_task(site.run(self._is_over)))
            self._children[key] = Router(site.routes)
        app = self._children.get(key) or PlainTextResponse("There is no such page.", 404, _HEADERS)
        await app(scope, receive, send)


def _json(text: str, status: int = 200) -> Response:
    return Response(text, status, _HEADERS, "application/json")


def _events(events: AsyncIterator[bytes]) -> Response:
    headers = _HEADERS | {"X-Accel-Buffering": "no"}  # or nginx would hold the events back
    return StreamingResponse(events, 200, headers, "text/event-stream")
