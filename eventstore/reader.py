"""Reading a log. Every read checks the chain, and none changes the file."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import suppress
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

from eventsourcing.persistence import StoredEvent

from cuplog.domain.errors import BadInputError
from cuplog.domain.game.record import GameRecord
from cuplog.domain.privacy import map_private
from cuplog.domain.tournament.events import Entry, Event
from cuplog.eventstore import chain, codec, private_values
from cuplog.eventstore.database import (
    DATABASE_ERRORS,
    EVENTS,
    PRIVATE,
    PRIVATE_RECORDS,
    RECORDS,
    Database,
    has_wal,
)
from cuplog.eventstore.errors import DamagedLogError, NewerLogError, WriteFailedError
from cuplog.eventstore.private_values import PrivateValues
from cuplog.eventstore.receipt import read_receipt
from cuplog.eventstore.stored_record import StoredRecord, Unreadable
from cuplog.eventstore.versions import PLACEHOLDERS_SINCE

_PAGE = 500
_MOST_AHEAD = 64
# Games that were played side by side end a little out of their order.
_NEAR = 8
_ROWS = (
    "SELECT originator_version, topic, state FROM stored_events WHERE originator_id = ? "
    "AND originator_version > ? AND originator_version <= ? ORDER BY originator_version LIMIT ?"
)
_BEYOND_ANY_NUMBER = 2**62

# A row's number, topic and state. In a damaged file, each may be of any type.
_Row = Sequence[Any]


class _ReadAhead(NamedTuple):
    """All the rows that a stream has among these numbers."""

    numbers: range = range(0)
    rows: Mapping[int, _Row] = {}


class Mark(NamedTuple):
    number: int
    hash: str


class View(Enum):
    """How a reader gives private values."""

    # As they were recorded, unless the log is a public copy.
    WHOLE = auto()
    # As placeholders, even from a log that does not keep them apart.
    PUBLIC = auto()
    # As they stand in the events.
    STORED = auto()


class LogReader:
    """A log that is open for reading.

    `count` and `head` are those of the last event that the log had when it was opened.

    They are as stored. Only going through `entries()` vouches for them.
    """

    is_kept = True

    def __init__(
        self, path: Path, database: Database | None = None, view: View = View.WHOLE
    ) -> None:
        self.path, had_wal = path, has_wal(path)
        self._database = database or Database.open(path, writable=False)
        self._ahead: defaultdict[str, _ReadAhead] = defaultdict(_ReadAhead)
        # Looked at first, because a running writer may add events and records meanwhile.
        self._receipt = read_receipt(path)
        self._last_record = self._last_number(RECORDS)
        self.count, self.head = self.mark(self._last_number(EVENTS))
        self._lacks_its_wal = not had_wal and self._needs_its_wal() and not has_wal(path)
        # A log that keeps private values apart has a row for those of event 1, even if empty.
        topic = self._first_private_topic()
        self.is_public_copy = topic == private_values.LEFT_OUT
        self.is_split = topic is not None or not self.count
        self.view = View.PUBLIC if self.is_public_copy else view

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    def entries(
        self,
        at: int | None = None,
        only: Container[type[Event]] | None = None,
        after: Mark | None = None,
    ) -> Iterator[Entry]:
        """Yield the events up to number `at`. Those not in `only` are checked but not decoded.

        With `after`, the events up to that one are taken on trust.
        """
        count, head = after or (0, chain.GENESIS)
        last = self.count if at is None else at
        while page := self._page(count, last):
            for number, topic, stored in page:
                count += 1
                try:
                    if number != count:
                        raise ValueError("it is missing")
                    head, envelope = chain.unseal(head, count, topic, stored)
                    kind = codec.type_of(topic)
                    if kind is None:
                        raise codec.NewerEventError(f"is a {topic!r:.60}")
                    wanted = only is None or kind in only
                    entry = self._decoded(count, topic, envelope, head) if wanted else None
                except codec.NewerEventError as error:
                    raise NewerLogError(self.path, f"event {count} {error}") from None
                except ValueError as error:
                    raise DamagedLogError(self.path, count, str(error)) from error
                if entry:
                    yield entry
        if at is not None and not 1 <= at <= count:
            raise BadInputError(
                f"{self.path}: there is no event {at}; it has events 1 to {self.count}"
            )
        if at is None and count < max(1, self._last_record, last):
            raise DamagedLogError(self.path, count + 1, "it is missing")
        if at is None:
            self._check_end(count)

    def _check_end(self, count: int) -> None:
        """Raise DamagedLogError if the log's latest events are missing.

        A log without its -wal file would otherwise pass for one with fewer events.
        """
        receipt = self._receipt
        if receipt and receipt.first_hash == self.mark(1).hash:
            if receipt.events > count:
                raise DamagedLogError(
                    self.path,
                    count + 1,
                    f"it is missing, though {receipt.events:,} events were recorded. Its -wal "
                    "file was deleted or moved, or this is an older copy",
                )
        elif self._lacks_its_wal:
            raise DamagedLogError(
                self.path,
                count + 1,
                "the log was in use when it was copied or moved, and its latest events are in "
                f"{self.path.name}-wal, which is not beside it. Put that file there, or copy "
                "the original with `cuplog export --log`",
            )

    def _decoded(self, number: int, topic: str, envelope: bytes, hash: str) -> Entry:
        entry = chain.unwrap(number, topic, envelope, hash)
        has_placeholders = self.is_split and codec.version_of(topic) >= PLACEHOLDERS_SINCE
        if self.view is View.WHOLE and has_placeholders:
            event = map_private(entry.event, self._private.reveal)
        elif self.view is View.PUBLIC and not has_placeholders:
            event = private_values.public_event(entry.event)
        else:
            return entry
        if event is entry.event:
            return entry
        return Entry(number, entry.time, event, hash, entry.ends_decision, entry.record_sha256)

    @cached_property
    def _private(self) -> PrivateValues:
        values = PrivateValues()
        # Where a row cannot be read, the first event that needs it is named as damaged.
        with suppress(*DATABASE_ERRORS):
            for row in self.rows(PRIVATE):
                values.load(row.state)
        return values

    def rows(self, stream: str) -> Iterator[StoredEvent]:
        """Yield a stream's rows as they are stored, unchecked. Raises the database's errors."""
        after = 0
        while page := self._select(stream, after, self.count, _PAGE):
            yield from (StoredEvent(stream, *row) for row in page)
            after = page[-1][0]

    def mark(self, number: int | None = None) -> Mark:
        """Return an event's number and hash, by default the last's. An unreadable hash is empty."""
        if number is None:
            return Mark(self.count, self.head)
        try:
            rows = self._select(EVENTS, after=number - 1, last=number, limit=1)
        except DATABASE_ERRORS:
            rows = []
        return Mark(number, chain.hash_of(rows[0][2]) if rows else "")

    def entry(self, number: int) -> Entry:
        """Return one entry, unchecked. Use it only for one that `entries()` has checked."""
        try:
            if not (row := self._row(EVENTS, number)):
                raise ValueError("it is missing")
            _, topic, stored = row
            return self._decoded(number, topic, chain.envelope_of(stored), chain.hash_of(stored))
        except (ValueError, *DATABASE_ERRORS) as error:
            raise DamagedLogError(self.path, number, str(error)) from error

    def has(self, mark: Mark) -> bool:
        return mark.number <= self.count and self.mark(mark.number) == mark

    def record(self, entry: Entry) -> GameRecord | None:
        """The moves and transcripts that are bound to this event, if any."""
        if not (stored := self.stored_record(entry)):
            return None
        try:
            return stored.decode()
        except ValueError as error:
            raise DamagedLogError(self.path, entry.number, str(error)) from error

    def stored_record(self, entry: Entry) -> StoredRecord | None:
        """Return the rows of the entry's record, if it has one. Decoding them shows any damage."""
        if entry.record_sha256 is None:
            return None
        reveals = self.view is View.WHOLE and self.is_split
        return StoredRecord(
            entry.record_sha256,
            self._state(RECORDS, entry.number),
            self._state(PRIVATE_RECORDS, entry.number) if reveals else None,
            reveals=reveals,
            hides=self.view is View.PUBLIC,
        )

    def copy_to(self, target: Path) -> None:
        """Write all of the log as one new file, even under a running writer."""
        try:
            self._database.execute("VACUUM INTO ?", str(target.absolute()))
        except DATABASE_ERRORS as error:
            raise WriteFailedError(target, error) from error

    def _page(self, after: int, last: int) -> Sequence[_Row]:
        try:
            return self._select(EVENTS, after, last or None, _PAGE)
        except DATABASE_ERRORS:
            pass
        # Creep up to the damage, so as to name the very first event that is unreadable.
        try:
            return self._select(EVENTS, after, after + 1, 1) if after != last else []
        except DATABASE_ERRORS as error:
            raise DamagedLogError(self.path, after + 1, str(error)) from error

    def _state(self, stream: str, number: int) -> object:
        try:
            row = self._row(stream, number)
        except DATABASE_ERRORS as error:
            return Unreadable(str(error))
        return row[2] if row else None

    def _row(self, stream: str, number: int) -> _Row | None:
        """Return one row of a stream, reading ever further ahead while rows are asked for
        in order.
        """
        numbers, rows = self._ahead[stream]
        if number in numbers:
            return rows.get(number)
        is_next = rows and 0 <= number - numbers.stop < _NEAR
        size = min(2 * len(rows), _MOST_AHEAD) if is_next else 1
        try:
            page = self._select(stream, number - 1, None, size)
            last = self.count
        except DATABASE_ERRORS:
            # The damage may lie in a later row.
            page, last = self._select(stream, number - 1, number, 1), number
        rows = {row[0]: row for row in page if type(row[0]) is int}
        if len(page) == size:
            last = max(rows, default=number)
        self._ahead[stream] = _ReadAhead(range(number, min(last, self.count) + 1), rows)
        return rows.get(number)

    def _needs_its_wal(self) -> bool:
        try:
            return self._database.needs_its_wal()
        except DATABASE_ERRORS:
            return False

    def _first_private_topic(self) -> str | None:
        try:
            rows = self._select(PRIVATE, after=0, last=1, limit=1)
        except DATABASE_ERRORS:
            return private_values.TOPIC
        return rows[0][1] if rows else None

    def _last_number(self, stream: str) -> int:
        """Return the number of a stream's last row, or 0 if it is empty or its end is
        unreadable.
        """
        query = "SELECT max(originator_version) FROM stored_events WHERE originator_id = ?"
        try:
            number = self._database.execute(query, stream)[0][0]
        except DATABASE_ERRORS:
            return 0
        return number if isinstance(number, int) else 0

    def _select(self, stream: str, after: int, last: int | None, limit: int) -> Sequence[_Row]:
        last = _BEYOND_ANY_NUMBER if last is None else min(last, _BEYOND_ANY_NUMBER)
        return self._database.execute(_ROWS, stream, after, last, limit)
