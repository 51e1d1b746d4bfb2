"""The audit of a log on disk: its chain, its rules and its moves."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path

from attrs import field, frozen

from cuplog.adapters.files.books.for_audit import BooksAtHand
from cuplog.adapters.files.tablebases import largest_table
from cuplog.adapters.jobs.reading.audit_games import GameCheck, check_games
from cuplog.adapters.logs.log import Log, open_log
from cuplog.domain.errors import BadInputError
from cuplog.eventstore.errors import DamagedLogError
from cuplog.projections.audit.auditor import Auditor, LocateBook
from cuplog.projections.audit.findings import Finding
from cuplog.projections.audit.unchecked import AuditNote
from cuplog.projections.fields import INLINE
from cuplog.projections.imported.place_games_in_cup import Discrepancy
from cuplog.projections.results.incidents import KINDS, Incident


def _by_kind(incidents: Sequence[Incident]) -> dict[str, tuple[AuditNote, ...]]:
    return {
        f"{kind}s": tuple(
            AuditNote(each.event, each.text) for each in incidents if each.kind == kind
        )
        for kind in KINDS
    }


@frozen(kw_only=True)
class AuditReport:
    """The result of an audit. `events` and `head` describe the part of the log that is sound.

    `head_event` is the event whose hash was given to check against, if there is one.
    `incidents` has every departure from plain play, under "replays", "rulings" and so on.
    `unchecked` has what the audit could not derive.
    """

    ok: bool
    events: int = 0
    head: str | None = None
    head_event: int | None = None
    games: int = 0
    plies: int = 0
    fault: Finding | None
    discrepancies: tuple[Discrepancy, ...] = ()
    unchecked: tuple[AuditNote, ...] = ()
    incidents: dict[str, tuple[AuditNote, ...]] = field(metadata=INLINE)


def audit_log(
    path: Path,
    at: int | None = None,
    head: str | None = None,
    syzygy: Sequence[Path] = (),
    books: Sequence[Path] = (),
) -> AuditReport:
    """Audit the log at `path`. A file too damaged to open gets a report, too."""
    checked_head(head, syzygy)
    try:
        log = open_log(path, at)
    except DamagedLogError as error:
        return AuditReport(
            ok=False, fault=Finding(error.number, error.cause), incidents=_by_kind(())
        )
    with log:
        return audit(log, head, syzygy, books, is_whole=at is None)


def audit(
    log: Log,
    head: str | None = None,
    syzygy: Sequence[Path] = (),
    books: Sequence[Path] = (),
    *,
    is_whole: bool,
) -> AuditReport:
    """Audit an open log. Unless it `is_whole`, it may end in the middle of a decision."""
    head = checked_head(head, syzygy)
    locate_book = BooksAtHand(books).locate
    rules = _RulesPass(locate_book, head)
    fault, plies, verdicts_on_trust = check_games(rules.game_checks(log), log.end.number, syzygy)
    if fault:
        # The rules have been followed beyond the faulty game, and the report must end before it.
        rules = _RulesPass(locate_book, head)
        deque(rules.game_checks(log, before=fault.event), maxlen=0)
    elif rules.error:
        raise rules.error
    auditor, count, head_event = rules.auditor, rules.events, rules.head_event
    fault = fault or rules.fault
    fitted = None if fault else log.fitted_cup
    if not fault and is_whole:
        fault = auditor.check_end(count)
    if not fault and head and not head_event:
        cause = f"none of its {count} events has the hash {head}: it was rewritten or cut short"
        fault = Finding(None, cause)
    unchecked = list(auditor.unchecked.notes(verdicts_on_trust))
    if log.is_public_copy:
        unchecked.append(AuditNote(1, "the private values, which this public copy leaves out"))
    return AuditReport(
        ok=not fault,
        events=count,
        head=rules.last_hash,
        head_event=head_event,
        games=auditor.games,
        plies=plies,
        fault=fault,
        discrepancies=tuple(fitted.discrepancies) if fitted else (),
        unchecked=tuple(unchecked),
        incidents=_by_kind(auditor.incidents),
    )


class _RulesPass:
    """One pass of the chain and the rules through a log, which leaves its games to be checked.

    `events`, `last_hash` and `head_event` are of the part that has passed. What ended the pass
    waits in `fault` or `error`, as a fault in an earlier game comes first.
    """

    def __init__(self, locate_book: LocateBook, head: str | None) -> None:
        self._head = head
        self.auditor = Auditor(locate_book)
        self.events = 0
        self.last_hash: str | None = None
        self.head_event: int | None = None
        self.fault: Finding | None = None
        self.error: BadInputError | None = None

    def game_checks(self, log: Log, before: int | None = None) -> Iterator[GameCheck]:
        try:
            for entry in log.entries():
                if entry.number == before:
                    return
                found = self.auditor.check(entry)
                if isinstance(found, Finding):
                    self.fault = found
                    return
                self.events, self.last_hash = entry.number, entry.hash
                if self._head and entry.hash.startswith(self._head):
                    self.head_event = entry.number
                if found or entry.record_sha256 is not None:
                    yield GameCheck(entry.number, found, log.stored_record(entry))
        except DamagedLogError as error:
            self.fault = Finding(error.number, error.cause)
        except BadInputError as error:
            self.error = error


def checked_head(head: str | None, syzygy: Sequence[Path]) -> str | None:
    """Check the options --head and --syzygy, and return the head as the log writes it."""
    for folder in syzygy:
        if not largest_table(folder):
            raise BadInputError(f"--syzygy: there are no tables (.rtbw) in {folder}")
    head = None if head is None else head.strip().lower()
    if head is not None and not re.fullmatch(r"[0-9a-f]{16,64}", head):
        raise BadInputError("--head takes a hash that audit or run printed: 16 to 64 hex digits")
    return head
