"""Bring a site up to date with its events, writing only what has changed."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from attrs import evolve, frozen

from cuplog.adapters.cores import map_on_cores, usable_cores
from cuplog.adapters.jobs.archive.find import Found, SourceKind, find_events
from cuplog.adapters.jobs.archive.summaries import RATING_LIST
from cuplog.adapters.jobs.forecast.settings import ModelOptions
from cuplog.adapters.logs.log import open_public_log
from cuplog.adapters.logs.requests import has_runner
from cuplog.adapters.views.json_data import json_of
from cuplog.adapters.views.reports import Site
from cuplog.adapters.web.folder_page import engine_address, engine_page, home_page
from cuplog.adapters.web.live_status import Status
from cuplog.adapters.web.page import code_digest
from cuplog.adapters.web.publishing.event_files import (
    EventFiles,
    Job,
    Published,
    digest_of,
    published_at,
)
from cuplog.adapters.web.publishing.page_files import PageFiles
from cuplog.adapters.web.publishing.rounds_feed import feed_xml
from cuplog.adapters.web.publishing.site_folder import Manifest, SiteFiles
from cuplog.domain.errors import BadInputError, CuplogError
from cuplog.projections.results.archive import Archive, key_of
from cuplog.projections.results.summary import EventSummary

Warn = Callable[[str], None]

# A site has a forecast for every round of every event, so each gets fewer runs than on its own.
USUAL_RUNS = 4096
_AT_THE_TOP = ("index.html", "news.json", "data/", "feed.xml", "live.pgn")
# With fewer events than this to write, other processes would not pay for their start.
_WORTH_SHARING = 4
# An event in play gets its HTML, downloads and summary anew after at least so long, and in no more
# than this share of the time. So does a rating list.
_LEAST_GAP_S, _SHARE = 60.0, 0.005


class Publisher:
    """The writer of a whole site.

    With `follows`, the events that are being played stay open from one update to the next.
    """

    def __init__(
        self,
        sources: Sequence[Path],
        folder: Path,
        name: str | None,
        options: ModelOptions,
        *,
        follows: bool,
        warn: Warn,
    ) -> None:
        if folder.exists() and not folder.is_dir():
            raise BadInputError(f"{folder}: a site needs a folder, and this is a file")
        if any(folder.resolve() in (each.resolve(), *each.resolve().parents) for each in sources):
            raise BadInputError(f"{folder}: it holds a source, which would be published whole")
        self._sources, self._name = sources, name or _usual_name(sources)
        self._options = evolve(options, runs=options.runs or USUAL_RUNS, threads=1)
        self._follows, self._warn = follows, warn
        self._files = SiteFiles(folder)
        self._manifest = Manifest(self._files)
        self._home = PageFiles(self._files, "")
        self._published: dict[str, Published] = {}
        self._open: dict[str, EventFiles] = {}
        self._due_at: dict[str, float] = {}
        self._problems: dict[str, tuple[str, str]] = {}
        self._archive, self._shown = Archive(()), object()
        for address in _AT_THE_TOP:
            self._manifest.take(address)

    @property
    def site(self) -> Site:
        return Site(
            index=self._files.root / "index.html",
            events=_count_events(self._archive),
            engines=len(self._archive.engines),
            games=sum(each.games for each in self._archive.events),
            written=self._files.written,
            is_of_engines=self._archive.is_of_engines,
            problems=tuple(text for _, text in self._problems.values()),
        )

    @property
    def written(self) -> int:
        return self._files.written

    def keep_watching(self) -> None:
        """Look at the games in play, and write nothing.

        A runner shows its games only while somebody looks.
        """
        for event in self._open.values():
            event.keep_watching()

    def close(self) -> None:
        while self._open:
            self._open.popitem()[1].close()

    def update(self) -> None:
        """Look for events, and write those that have changed. Then write the archive's pages."""
        jobs = list(self._jobs(find_events(self._sources, self._files.root.resolve())))
        if not jobs and not self._follows:
            raise BadInputError(f"{self._sources[0]}: there is no log, PGN file or rating list")
        self._manifest.save()
        for address in self._published.keys() - {job.address for job in jobs}:
            del self._published[address]
        changed = list(filter(self._has_changed, jobs))
        for job in (each for each in changed if each.is_followed):
            self._keep_open(job)
        for job in (
            each for each in changed if not each.is_followed and each.address in self._open
        ):
            self._open.pop(job.address).close()
        self._write_apart([job for job in changed if not job.is_followed])
        self._write_archive()

    def update_news(self) -> None:
        """Write what is new in the events that are being played."""
        for address, event in list(self._open.items()):
            try:
                if event.write_news():
                    self._due_at.pop(address, None)
                    self._keep_open(evolve(event.job, stamp=""))
                    self._write_archive()
            except CuplogError as error:
                self._open.pop(address).close()
                self._fail(event.job, str(error))
        if self._open:
            self._files.write("live.pgn", "".join(each.live_pgn for each in self._open.values()))

    def _jobs(self, events: Iterable[Found]) -> Iterator[Job]:
        addresses, used = self._manifest.addresses, set[str]()
        for found in events:
            is_played = self._follows and found.kind is SourceKind.LOG and has_runner(found.path)
            stamp = digest_of(found.stamp(), self._options, self._name, code_digest(), is_played)
            name = digest_of(found.path.resolve().parent.name, found.name, found.kind.name)
            address = addresses.get(name)
            known = self._known(address) if address else None
            if not known or known.stamp != stamp:
                # Another log under the same name is another event, and a moved one is the same.
                log_id = _id_of(found)
                address = addresses.get(log_id) if log_id else address
                if not address or address in used:
                    address = self._manifest.new_address(found.name)
                addresses |= dict.fromkeys(filter(None, (name, log_id)), address)
            assert address
            used.add(address)
            yield Job(found, address, stamp, self._name, self._options, is_played)

    def _known(self, address: str) -> Published | None:
        if address not in self._published and (saved := published_at(self._files, address)):
            self._published[address] = saved
        return self._published.get(address)

    def _has_changed(self, job: Job) -> bool:
        known, is_due = (
            self._known(job.address),
            time.monotonic() >= self._due_at.get(job.address, 0),
        )
        if job.address in self._problems:
            return self._problems[job.address][0] != job.stamp
        if job.found.kind is SourceKind.RATING_LIST:
            return is_due
        if job.is_followed:
            return job.address not in self._open or (
                is_due and bool(known and known.stamp != job.stamp)
            )
        return not known or known.stamp != job.stamp

    def _keep_open(self, job: Job) -> None:
        started = time.process_time()
        try:
            if job.address not in self._open:
                self._open[job.address] = EventFiles(self._files, job, self._warn)
            self._note(
                job, self._open[job.address].write_all(job.stamp), time.process_time() - started
            )
        except CuplogError as error:
            self._fail(job, str(error))

    def _write_apart(self, jobs: Sequence[Job]) -> None:
        write = partial(_write_event, self._files.root)
        processes = min(usable_cores(), len(jobs)) if len(jobs) >= _WORTH_SHARING else 1
        self._take(jobs, map_on_cores(write, jobs, processes))

    def _take(self, jobs: Sequence[Job], reports: Iterable["_Report"]) -> None:
        for job, report in zip(jobs, reports, strict=True):
            self._files.written += report.written
            for text in report.warnings:
                self._warn(text)
            if isinstance(report.outcome, Published):
                self._note(job, report.outcome, report.spent_s)
            else:
                self._fail(job, report.outcome)

    def _note(self, job: Job, published: Published, spent_s: float) -> None:
        self._published[job.address] = published
        self._due_at[job.address] = time.monotonic() + max(_LEAST_GAP_S, spent_s / _SHARE)
        self._problems.pop(job.address, None)

    def _fail(self, job: Job, text: str) -> None:
        """Note and warn that an event could not be published.

        What was published of it before stays.
        """
        self._problems[job.address] = job.stamp, text
        fate = "is left as the site has it" if self._known(job.address) else "is not published"
        self._warn(f"{text}\n{job.found.path} {fate}.")

    def _write_archive(self) -> None:
        published, manifest = self._published, self._manifest
        stamps = {address: each.stamp for address, each in published.items()}
        live = {a for a, event in self._open.items() if has_runner(event.job.found.path)}
        if self._shown == (shown := ([id(each) for each in published.values()], live)):
            return
        self._shown = shown
        archive = self._archive = Archive(each.summary for each in published.values())
        changed = [each for a, each in published.items() if manifest.archived.get(a) != each.stamp]
        keys = {key_of(family) for each in changed for family in _families_in(each.summary)}
        has_lost_one = not manifest.archived.keys() <= stamps.keys()
        engines = [
            each.name for each in archive.engines if has_lost_one or key_of(each.name) in keys
        ]
        for name in engines:
            manifest.take(engine_address(name))
        manifest.save()
        for name in engines:
            page = engine_page(self._name, archive, name)
            description = f"Places, titles and results of {name} in {self._name}"
            PageFiles(self._files, engine_address(name)).write_html(json_of(page), description, 0)
        self._write_home(archive, live)
        manifest.archived = stamps
        manifest.save()

    def _write_home(self, archive: Archive, live: set[str]) -> None:
        page = json_of(evolve(home_page(self._name, archive, live), live=self._follows))
        at_ms = max((each.published_ms for each in self._published.values()), default=0)
        who = "engines" if archive.is_of_engines else "players"
        description = f"{_count_events(archive):,} events and {len(archive.engines):,} {who}"
        self._home.write_data(page)
        self._home.write_html(page, description, at_ms)
        self._home.write_news(Status(), at_ms)
        self._files.write("feed.xml", feed_xml(self._name, archive))


@frozen
class _Report:
    """The result of writing one event. `outcome` is the cause, if it could not be published."""

    outcome: Published | str
    written: int
    warnings: list[str]
    spent_s: float


def _write_event(root: Path, job: Job) -> _Report:
    """Write one event's files, and report on it. This may run in another process."""
    files, warnings, started = SiteFiles(root), list[str](), time.process_time()
    outcome: Published | str
    try:
        with closing(EventFiles(files, job, warnings.append)) as event:
            outcome = event.write_all(job.stamp)
    except CuplogError as error:
        outcome = str(error)
    return _Report(outcome, files.written, warnings, time.process_time() - started)


def _count_events(archive: Archive) -> int:
    return sum(each.format != RATING_LIST for each in archive.events)


def _id_of(found: Found) -> str | None:
    try:
        if found.kind is SourceKind.LOG:
            with open_public_log(found.path) as log:
                return log.first_hash
    except CuplogError:
        pass  # writing it will say why
    return None


def _families_in(event: EventSummary) -> Iterator[str]:
    return (each.family for part in event.stages or (event,) for each in part.placings)


def _usual_name(sources: Sequence[Path]) -> str:
    return next((each.resolve().name for each in sources if each.is_dir()), "") or "Events"
