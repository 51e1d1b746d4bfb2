"""What can be served: one event, a series, or a folder of logs."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from attrs import evolve, frozen

from cuplog.adapters.jobs.archive.find import Found, find_events, stamp_of
from cuplog.adapters.jobs.archive.summaries import event_address, summarise
from cuplog.adapters.jobs.forecast.settings import ModelOptions
from cuplog.adapters.jobs.history.cache import RecordCache
from cuplog.adapters.jobs.history.listing import history_of
from cuplog.adapters.jobs.series.announce import open_or_announce
from cuplog.adapters.jobs.series.read import SeriesLogs, StageStandings, public_standings
from cuplog.adapters.logs.log import names_a_log, open_public_log
from cuplog.adapters.logs.requests import has_runner
from cuplog.adapters.logs.series_names import is_series, series_log
from cuplog.adapters.views.json_data import Json, json_of
from cuplog.adapters.web.folder_page import UP, engine_address, engine_page, home_page, linked_test
from cuplog.adapters.web.followed_log import FollowedLog
from cuplog.adapters.web.page_data import Link
from cuplog.adapters.web.preview import previews_of
from cuplog.adapters.web.problems import problem_of
from cuplog.adapters.web.report import recorded_data, report_data, study_of
from cuplog.adapters.web.series_index import series_page
from cuplog.domain.errors import CuplogError
from cuplog.domain.formats.registry import is_recorded
from cuplog.eventstore.errors import DamagedLogError
from cuplog.eventstore.reader import Mark
from cuplog.projections.results.archive import Archive
from cuplog.projections.results.series import Destination
from cuplog.projections.results.summary import EventSummary

_INDEX_EVERY_S = 2.0
# A shorter log is read so soon that a preview would only flash by.
_LEAST_EVENTS_FOR_PREVIEW = 1000


@frozen
class PageOptions:
    """How a served page is made, as for a report. `series` is the log of this stage's series."""

    options: ModelOptions
    study: Path | None
    at: int | None
    warn: Callable[[str], None]
    parent: Link | None = None
    series: Path | None = None
    # However many games it has, their moves are in its data.
    has_all_moves: bool = False
    # Gives where the stage's entrants go on to, as the series now has it.
    moves_on: Callable[[], dict[str, Destination]] = dict


class Source(ABC):
    """Something that has a page to serve.

    `played` is the log whose runner the page tells of. `summary` adds to the status.
    """

    def __init__(self, path: Path, asked: PageOptions) -> None:
        self.path, self.asked, self.series = path, asked, asked.series
        self.played: Path | None = None
        self.followed: FollowedLog | None = None
        self.summary: Json = {}
        self.stage_names: list[str] = []

    @abstractmethod
    def stamp(self) -> object:
        """Return, quickly, a value that changes whenever there may be something new to read."""

    @abstractmethod
    def read(self) -> Json | None:
        """Return the page's data, or None if it is unchanged."""

    def previews(self) -> Iterable[Json]:
        """Return pages that are quick to make, to show in turn ahead of the first reading."""
        return ()

    def child(self, kind: str, name: str) -> "Source | None":
        """Return the source at the address KIND/NAME/ below this one, or None."""
        return None


def source_of(path: Path, asked: PageOptions) -> Source:
    kind = _Folder if path.is_dir() else _Series if is_series(path) else _Event
    return kind(path, asked)


class _Event(Source):
    """One event. A cup file stands for the log that `run` gives it, once that is there."""

    def __init__(self, path: Path, asked: PageOptions) -> None:
        super().__init__(path, asked)
        self._is_log, self._seen = names_a_log(path), object()
        self._file, self._extras = path.resolve(), dict[str, Json]()

    def stamp(self) -> object:
        is_cup_file = not self._is_log and self.path.suffix.lower() == ".toml"
        if is_cup_file and (log := self.path.with_suffix(".cuplog")).exists():
            self.path, self._file, self._is_log = log, log.resolve(), True
        # A file's time may be too coarse to show a change, so a log is looked into now and then.
        second = self._is_log and not self.asked.at and int(time.time())
        return stamp_of(self._file), second, self.followed and self.followed.analyses

    def previews(self) -> Iterator[Json]:
        if not self._is_log:
            return
        asked = self.asked
        # The whole reading names the first flaw, which may lie before a snapshot.
        with suppress(CuplogError), open_public_log(self.path, asked.at) as log:
            is_long = log.end.number >= _LEAST_EVENTS_FOR_PREVIEW
            if is_long and not is_recorded(log.first_definition):
                self.played = None if asked.at else self.path
                for page in previews_of(log, asked.options.settings_for(self.path)):
                    yield json_of(evolve(page, moves_on=asked.moves_on()))

    def read(self) -> Json | None:
        asked = self.asked
        if asked.study and not self._extras:
            self._extras = {"study": json_of(study_of(asked.study))}
        if self._is_log and not asked.at:
            page = self._read_log()
        else:
            page = json_of(
                report_data(self.path, asked.options, asked.at, asked.warn, asked.has_all_moves)
            )
        return page and page | self._extras | {"moves_on": json_of(asked.moves_on())}

    def _read_log(self) -> Json | None:
        with open_public_log(self.path) as log:
            state: tuple[Mark, int] = log.end, self.followed.analyses if self.followed else 0
            if state == self._seen:
                return None
            followed, self._seen = self.followed, None
            if followed and followed.is_in(log):
                try:
                    followed.catch_up(log)
                except DamagedLogError:
                    self.followed = None  # it may have taken half an event
                    raise
            else:
                self.followed, settings = None, self.asked.options.settings_for(self.path)
                if log.recorded:
                    page = recorded_data(
                        log, self.asked.options, self.asked.warn, self.asked.has_all_moves
                    )
                    self.played, self._seen = None, state
                    return json_of(page)
                followed = self.followed = FollowedLog(log, settings)
            self.played, self._seen = self.path, state
            with log.trusting():
                return followed.page()


class _Series(Source):
    _logs: SeriesLogs | None = None
    _stages: Sequence[StageStandings] = ()

    def stamp(self) -> object:
        return time.time() // _INDEX_EVERY_S

    def read(self) -> Json:
        logs = self._logs = open_or_announce(self.path, self.asked.at, self.asked.warn)
        for text in logs.warnings:
            self.asked.warn(text)
        tables = public_standings(logs)
        self._stages, self.stage_names = tables.stages, list(logs.stages)
        self.summary, self.series = json_of(tables), series_log(self.path)
        self.played = logs.current.path if logs.stages and not self.asked.at else None
        return json_of(series_page(tables, logs.state.plan, "stages/{}/".format))

    def child(self, kind: str, name: str) -> Source | None:
        if kind != "stages" or not self._logs or not (stage := self._logs.stages.get(name)):
            return None
        parent = Link(self._logs.state.plan.name, UP)

        def moves_on() -> dict[str, Destination]:
            return next((each.moves_on for each in self._stages if each.name == name), {})

        asked = evolve(self.asked, at=stage.at, parent=parent, series=self.series)
        return _Event(stage.path, evolve(asked, moves_on=moves_on))


class _Folder(Source):
    """An archive: its events, its engines and its rating lists."""

    def __init__(self, path: Path, asked: PageOptions) -> None:
        super().__init__(path, asked)
        self.name, self.archive = path.resolve().name or "Events", Archive(())
        self._entries: dict[str, _Entry] = {}
        self._records = RecordCache(path)

    def stamp(self) -> object:
        return time.time() // _INDEX_EVERY_S

    def read(self) -> Json:
        entries = {each.name: self._entry(each) for each in find_events([self.path])}
        if entries != self._entries:
            self._entries, self.archive = entries, Archive(e.summary for e in entries.values())
        playing = (each for each in entries.values() if not each.summary.is_finished)
        live = {each.summary.address for each in playing if has_runner(each.found.path)}
        # A log that cannot be read has a card that says so.
        tests = history_of(self.path, lambda _: None, self._records).tests
        page = home_page(self.name, self.archive, live)
        return json_of(evolve(page, tests=list(map(linked_test, tests)) or None))

    def child(self, kind: str, name: str) -> Source | None:
        asked = evolve(self.asked, parent=Link(self.name, UP))
        if kind == "events" and name in self._entries:
            return source_of(self._entries[name].found.path, asked)
        names = {engine_address(each.name): each.name for each in self.archive.engines}
        engine = names.get(f"{kind}/{name}/")
        return _Engine(self, engine, asked) if engine else None

    def _entry(self, found: Found) -> "_Entry":
        stamp, known = found.stamp(), self._entries.get(found.name)
        if known and known.stamp == stamp:
            return known
        address = event_address(found.name)
        try:
            return _Entry(found, stamp, summarise(found, address, self.asked.warn))
        except (CuplogError, OSError) as error:
            self.asked.warn(str(error))
            problem = problem_of(error, found.path)
            summary = EventSummary(name=found.path.stem, address=address, problem=problem)
            return _Entry(found, stamp, summary)


@frozen(eq=False)
class _Entry:
    found: Found
    stamp: object
    summary: EventSummary


class _Engine(Source):
    def __init__(self, folder: _Folder, name: str, asked: PageOptions) -> None:
        super().__init__(folder.path, asked)
        self._folder, self._name = folder, name

    def stamp(self) -> object:
        return self._folder.archive

    def read(self) -> Json:
        return json_of(engine_page(self._folder.name, self._folder.archive, self._name))
