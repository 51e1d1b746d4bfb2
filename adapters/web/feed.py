"""Keeps a page's data and its status up to date, once for all viewers."""

import threading
import time
from collections.abc import Callable

from attrs import evolve

from cuplog.adapters.views.json_data import Json, json_of
from cuplog.adapters.web.journal import Journal
from cuplog.adapters.web.live_status import RunnerWatch, Status, in_brief
from cuplog.adapters.web.page_data import Page
from cuplog.adapters.web.problems import problem_of
from cuplog.adapters.web.sources import Source
from cuplog.domain.errors import CuplogError

_POLL_S = 0.05
_LONGEST_REST_S = 2.0
# Of one core: for reading results, and, while games are played, for forecasts and ratings.
_READING_SHARE = 0.02
_ANALYSIS_SHARE = 0.02


class Feed:
    """Follows a source in the background, and publishes its page and its status.

    It `is_ready` once the first reading has ended, and until then it may have a preview.
    `failure` is what kept the first reading from giving a page.
    """

    def __init__(self, source: Source, warn: Callable[[str], None]) -> None:
        self.source, self._warn, self._stop = source, warn, threading.Event()
        self.status, self._problem = Status(), ""
        self.pages = Journal(self._served(json_of(Page(kind="waiting", name="cuplog"))))
        self.statuses = Journal(json_of(self.status))
        self.is_ready = self.has_preview = self._has_page = False
        self.failure: Exception | None = None
        self._watch: RunnerWatch | None = None
        self._looked_at = 0.0
        self._complaint, self._ends_on_failure = "", False

    def start(self, ends_on_failure: bool) -> None:
        """Start the threads. A failure that ends the server is left for the server to report."""
        self._ends_on_failure = ends_on_failure
        for duty in (self._follow, self._keep_analysing):
            threading.Thread(target=duty, daemon=True).start()

    def stop(self) -> None:
        self._stop.set()
        if self._watch:
            self._watch.close()

    def look(self) -> None:
        """Update the status from the runner, which shows its games only while somebody looks."""
        source, followed, self._looked_at = self.source, self.source.followed, time.monotonic()
        if (self._watch and self._watch.log) != source.played:
            if self._watch:
                self._watch.close()
            self._watch = RunnerWatch(source.played, source.series) if source.played else None
        status = self._watch.look() if self._watch else Status()
        status = evolve(status, problem=self._problem, behind=followed.behind if followed else 0)
        status = status if followed else evolve(status, boards=())
        if status != self.status:
            self.status = status
            self.statuses.publish(json_of(status))

    def brief(self) -> Json:
        """The status for programs. `head` is the log's last hash, and `version` the analysis'."""
        _, page = self.pages.latest
        now = page["moments"][-1] if page["moments"] else {}
        marks = {"epoch": page["epoch"], "head": now.get("head"), "version": now.get("version", "")}
        return self.source.summary | marks | in_brief(self.status)

    def _served(self, page: Json) -> Json:
        parent, followed = self.source.asked.parent, self.source.followed
        more = {"live": True, "epoch": followed.epoch if followed else _head_of(page)}
        return page | more | ({"parent": json_of(parent)} if parent else {})

    def _follow(self) -> None:
        stamp, rest_s = object(), 0.0
        while not self._stop.wait(rest_s):
            started = time.thread_time()
            try:
                if stamp != (stamp := self.source.stamp()):
                    for preview in () if self.is_ready else self.source.previews():
                        self.pages.publish(self._served(preview))
                        self.has_preview = True
                    if page := self.source.read():
                        self.pages.publish(self._served(page))
                    self._problem, self._complaint, self._has_page = "", "", True
            except Exception as error:  # whatever it is, the page must not go on looking alive
                self._fail(error)
            self.is_ready, spent_s = True, time.thread_time() - started
            rest_s = max(_POLL_S, min(spent_s / _READING_SHARE, _LONGEST_REST_S))

    def _fail(self, error: Exception) -> None:
        path = self.source.path
        self._problem = problem_of(error, path)
        if not self._has_page:
            page = Page(kind="problem", name=path.stem, problem=self._problem)
            self.pages.publish(self._served(json_of(page)))
        if self._ends_on_failure and not self._has_page:
            self.failure = error
        else:
            self._complain(error)

    def _complain(self, error: Exception) -> None:
        text = str(error) if isinstance(error, CuplogError) else f"{self.source.path}: {error!r}"
        if text != self._complaint:
            self._complaint = text
            self._warn(text)

    def _keep_analysing(self) -> None:
        rests_until = 0.0
        while not self._stop.wait(0.25):
            if not (followed := self.source.followed) or self._problem:
                continue
            is_idle = self.status.runner == "gone" and time.monotonic() - self._looked_at < 1
            if time.monotonic() < rests_until and not (is_idle or followed.is_finished):
                continue
            # Not the thread's own time, since a forecast has threads of its own.
            started = time.process_time()
            try:
                followed.analyse()
            except Exception as error:  # the page says how far its odds are behind
                self._complain(error)
            rests_until = time.monotonic() + (time.process_time() - started) / _ANALYSIS_SHARE


def _head_of(page: Json) -> str:
    return str(page["moments"][-1].get("head", "")) if page["moments"] else ""
