"""Projections of a log on disk."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cuplog.domain.events import Entry
from cuplog.eventstore import codec
from cuplog.eventstore.errors import DamagedLogError
from cuplog.eventstore.reader import LogReader
from cuplog.projections.bracket import EVENT_TYPES, Bracket


@contextmanager
def inconsistencies_named(log: LogReader) -> Iterator[None]:
    """For folds, which take events on trust: a forged log can be well formed and make no sense."""
    try:
        yield
    except (LookupError, ValueError, ZeroDivisionError) as error:
        raise DamagedLogError(
            log.path, log.count, f"it does not fit the events before it ({error}; try audit)"
        ) from error


@contextmanager
def reading(path: Path) -> Iterator[LogReader]:
    with LogReader(path) as log, inconsistencies_named(log):
        yield log


def bracket_of(log: LogReader, at: int | None = None) -> Bracket:
    return Bracket.of(entry.event for entry in log.entries(at, only=EVENT_TYPES))


def entry_json(entry: Entry) -> dict[str, object]:
    return {
        "number": entry.number,
        "type": type(entry.event).__name__,
        "time": entry.time.isoformat(timespec="milliseconds"),
        **codec.to_json(entry.event, with_defaults=True),
        "ends_decision": entry.ends_decision,
        "hash": entry.hash,
    }
