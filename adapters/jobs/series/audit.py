"""The audit of a series: its own log, each stage's log, and how they fit together."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from attrs import field, frozen

from cuplog.adapters.cores import map_on_cores
from cuplog.adapters.files.books.for_audit import BooksAtHand
from cuplog.adapters.jobs.reading.audit import AuditReport, audit, audit_log, checked_head
from cuplog.adapters.jobs.reading.audit_games import processes_for
from cuplog.adapters.logs.log import open_log
from cuplog.adapters.logs.series_log import current_marks, departures, final_of
from cuplog.adapters.logs.series_names import series_log, stage_log
from cuplog.domain.errors import BadInputError
from cuplog.domain.series import events as ev
from cuplog.domain.series.state import Series
from cuplog.eventstore.errors import DamagedLogError, NotALogError
from cuplog.eventstore.reader import Mark
from cuplog.projections.audit.findings import Finding
from cuplog.projections.audit.series import SeriesAuditor
from cuplog.projections.audit.series_head import Covered, Marks, SeriesStep, find_head
from cuplog.projections.audit.unchecked import AuditNote
from cuplog.projections.fields import INLINE
from cuplog.projections.results.series import event_text, outdated_starts


@frozen
class StageAudit:
    name: str
    log: Path
    report: AuditReport = field(metadata=INLINE)


@frozen
class NotCovered:
    """Events `first` to `last` of a stage's log, which the given head does not bind."""

    stage: str
    first: int
    last: int


@frozen(kw_only=True)
class SeriesAudit:
    """The result of a series' audit.

    `events` counts the sound part of the series' own log. `head` binds that part and the stages'
    logs. `fault` has the first fault anywhere. `games` and `plies` are those of all stages.
    """

    ok: bool
    events: int
    head: str | None
    head_event: int | None
    not_covered: tuple[NotCovered, ...]
    games: int
    plies: int
    fault: Finding | None
    stages: tuple[StageAudit, ...]
    amendments: tuple[AuditNote, ...]
    restarts: tuple[AuditNote, ...]
    rulings: tuple[AuditNote, ...]
    warnings: tuple[str, ...]


def audit_series(
    path: Path,
    at: int | None = None,
    head: str | None = None,
    syzygy: Sequence[Path] = (),
    books: Sequence[Path] = (),
) -> SeriesAudit:
    # This refuses a book that cannot be read, which later would pass for a fault of a stage.
    BooksAtHand(books)
    head, log, auditor = checked_head(head, syzygy), series_log(path), SeriesAuditor()
    fault = _derive(log, at, auditor)
    steps, series, is_whole = auditor.steps, auditor.series, at is None and not fault
    marks: Marks = {}
    stages: tuple[StageAudit, ...] = ()
    if series:
        # Taken at once, so that the head is of one moment even while a runner plays on.
        marks = current_marks(log, series) if is_whole else series.marks
        stages = tuple(_audit_stages(log, series, marks if is_whole else None, syzygy, books))

    faults = [fault, *map(_stage_fault, stages)]
    faults += (_check_final(log, number, end) for number, end in auditor.finals.items())
    warnings = list(outdated_starts(series)) if series else []
    if series:
        faults += (_check_readable(log, stage) for stage in series.with_logs)
    if series and not any(faults):
        for departure in departures(log, series):
            if not departure.goes_on or (is_whole and departure.resting_on_it):
                faults.append(Finding(None, str(departure)))
            elif is_whole:
                warnings.append(str(departure))
    if series and is_whole and not any(faults):
        faults += (_check_entrants(log, series, stage) for stage in marks if stage in series.begun)
    found = _check_head(log, head, steps) if head else None
    covered = found if isinstance(found, Covered) else None
    if isinstance(found, Finding):
        faults.append(found)

    return SeriesAudit(
        ok=not any(faults),
        events=len(steps),
        head=steps[-1].head(marks) if steps else None,
        head_event=covered.event if covered else None,
        not_covered=tuple(_not_covered(covered, stages)) if covered else (),
        games=sum(each.report.games for each in stages),
        plies=sum(each.report.plies for each in stages),
        fault=next(filter(None, faults), None),
        stages=stages,
        amendments=_notes(steps, ev.SeriesAmended, ev.StageReopened),
        restarts=_notes(steps, ev.StageRestarted),
        rulings=_notes(steps, ev.TieRuled, ev.StageRewound),
        warnings=tuple(warnings),
    )


def _derive(path: Path, at: int | None, auditor: SeriesAuditor) -> Finding | None:
    try:
        with open_log(path, at) as log:
            for entry in log.entries():
                if fault := auditor.check(entry):
                    return fault
    except DamagedLogError as error:
        return Finding(error.number, error.cause)
    return None if at else auditor.check_end(len(auditor.steps))


def _check_final(series: Path, number: int, end: ev.StageFinished) -> Finding | None:
    path, final = stage_log(series, end.stage), end.final
    if not path.exists():
        cause = f"its log is missing. The audit of a series needs it, so put it at {path}"
        return Finding(number, f'stage "{end.stage}": {cause}')
    try:
        with open_log(path) as log:
            if not log.has(Mark(final.events, final.head)):
                cause = f"{path} was replaced or cut short"
            elif final_of(log.at(final.events)) != final:
                cause = f"{path} does not give the result that is recorded"
            else:
                return None
    except BadInputError as error:
        cause = str(error)
    return Finding(number, f'stage "{end.stage}": {cause}')


def _check_head(log: Path, head: str, steps: Sequence[SeriesStep]) -> Covered | Finding:
    """Return what a given head covers, or the fault if the logs no longer hold all of it.

    A restart on the record excuses no loss of what the head binds.
    """
    hashes_of = cache(partial(_hashes_in, log))
    if not (covered := find_head(head, steps, hashes_of)):
        cause = f"the series never had the head {head}"
        return Finding(None, f"{cause}: its log or a stage's was rewritten or cut short")
    for stage, mark in covered.marks.items():
        if hashes_of(stage)[mark.events - 1 : mark.events] != [mark.head]:
            cause = f"the head {head} binds {mark.events:,} events that its log no longer has"
            return Finding(None, f'stage "{stage}": {cause}')
    return covered


def _hashes_in(series: Path, stage: str) -> list[str]:
    """Return the hashes of the stage's log, as far as its chain is sound."""
    hashes: list[str] = []
    with suppress(BadInputError), open_log(stage_log(series, stage)) as log:
        log.fold(lambda entry: hashes.append(entry.hash))
    return hashes


def _not_covered(covered: Covered, stages: Sequence[StageAudit]) -> Iterator[NotCovered]:
    for stage in stages:
        mark = covered.marks.get(stage.name)
        first = mark.events + 1 if mark else 1
        if first <= stage.report.events:
            yield NotCovered(stage.name, first, stage.report.events)


def _audit_stages(
    log: Path, series: Series, ends: Marks | None, syzygy: Sequence[Path], books: Sequence[Path]
) -> Iterator[StageAudit]:
    """Audit each stage's log up to `ends`, or without those as far as the series records it.

    A long stage divides its games among the cores. The short ones are divided among them whole.
    """
    audit_stage = partial(_audit_stage, log, series, ends, syzygy, books)
    marks = series.marks if ends is None else ends
    short = {name: mark.events for name, mark in marks.items() if processes_for(mark.events) == 1}
    processes = min(processes_for(sum(short.values())), len(short))
    done = dict(zip(short, map_on_cores(audit_stage, short, processes), strict=True))
    for name in series.with_logs:
        if stage := done[name] if name in done else audit_stage(name):
            yield stage


def _audit_stage(
    log: Path,
    series: Series,
    ends: Marks | None,
    syzygy: Sequence[Path],
    books: Sequence[Path],
    name: str,
) -> StageAudit | None:
    """Return None if the stage's log is missing or too short, for which a later check is due."""
    path = stage_log(log, name)
    try:
        if ends is None:
            report = audit_log(path, series.with_logs[name].recorded_events, None, syzygy, books)
        else:
            report = _audit_up_to(path, ends.get(name), syzygy, books)
    except BadInputError:
        return None
    return StageAudit(name, path, report)


def _audit_up_to(
    path: Path, end: ev.StageMark | None, syzygy: Sequence[Path], books: Sequence[Path]
) -> AuditReport:
    """Audit a stage's log, leaving out only what a runner has added since `end` was taken."""
    try:
        log = open_log(path)
    except DamagedLogError:
        return audit_log(path)
    with log:
        if end and log.end.number > end.events and log.has(Mark(end.events, end.head)):
            return audit(log.at(end.events), None, syzygy, books, is_whole=False)
        return audit(log, None, syzygy, books, is_whole=True)


def _stage_fault(stage: StageAudit) -> Finding | None:
    if not (fault := stage.report.fault):
        return None
    place = f", event {fault.event} of {stage.log}" if fault.event else ""
    return Finding(None, f'stage "{stage.name}"{place}: {fault.cause}')


def _check_readable(series: Path, stage: str) -> Finding | None:
    if (path := stage_log(series, stage)).exists():
        try:
            open_log(path).close()
        except NotALogError as error:
            return Finding(None, f'stage "{stage}": {error}')
    return None


def _check_entrants(series_path: Path, series: Series, stage: str) -> Finding | None:
    final, path = series.final(stage), stage_log(series_path, stage)
    with open_log(path, final.events if final else None) as log:
        definition = log.roster.definition
    if tuple(map(definition.name_of, definition.by_seed)) != series.begun[stage].entrants:
        return Finding(None, f'stage "{stage}": {path} has other entrants or seeds than the series')
    return None


def _notes(steps: Sequence[SeriesStep], *kinds: type) -> tuple[AuditNote, ...]:
    chosen = (step.entry for step in steps if isinstance(step.entry.event, kinds))
    return tuple(AuditNote(each.number, event_text(each.event) or "") for each in chosen)
