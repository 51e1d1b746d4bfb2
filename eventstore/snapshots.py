"""Folds of a long log, kept beside it so that they need not start from event 1.

A snapshot is disposable. It counts only if the log has its event under its hash, and if this user
signed it, for this log and with this very code. The audit never uses one. A snapshot holds private
values, such as engines' arguments, so no export copies it.
"""

import hashlib
import json
import os
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from cuplog.eventstore import signatures
from cuplog.eventstore.reader import LogReader, Mark

# A shorter log is folded sooner than a snapshot pays for itself.
MIN_EVENTS = 10_000
EVERY_EVENTS = 2000
_MAX_BYTES = 2**28

T = TypeVar("T")


def load(log: LogReader, name: str, kind: type[T], at: int | None = None) -> tuple[T, Mark] | None:
    path = _path(log, name)
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            body = signatures.verified(file.read(_MAX_BYTES), _context(path))
        if body is None:
            return None
        number, hash, value = json.loads(body)
        if (at is None or number <= at) and log.has(mark := Mark(number, hash)):
            return _converter().structure(value, kind), mark
    except Exception:  # whatever is wrong with it, the log has the truth
        return None
    return None


def is_due(log: LogReader, last_saved: Mark | None) -> bool:
    return log.count >= (last_saved.number if last_saved else 0) + EVERY_EVENTS


def save(log: LogReader, name: str, value: object, *, however_short: bool = False) -> None:
    """Save `value`, the fold of all the log's events, as a snapshot if the log is long enough."""
    if (log.count < MIN_EVENTS and not however_short) or not log.is_kept:
        return
    path = _path(log, name)
    draft = path.with_suffix(f".{os.getpid()}")
    body = json.dumps([log.count, log.head, _converter().unstructure(value)]).encode()
    if not (stored := signatures.signed(body, _context(path))):
        return
    with suppress(OSError):
        path.parent.mkdir(exist_ok=True)
        try:
            draft.write_bytes(stored)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def _path(log: LogReader, name: str) -> Path:
    return Path(f"{log.path.resolve()}.cache", name)


def _context(path: Path) -> tuple[str, ...]:
    return "snapshot", str(path), code_sha256("domain", "projections")


@cache
def code_sha256(*rooms: str) -> str:
    """Return a hash of the source in these rooms of cuplog."""
    folders = [Path(__file__).parent.with_name(room) for room in rooms]
    code = b"".join(path.read_bytes() for each in folders for path in sorted(each.rglob("*.py")))
    return hashlib.sha256(code).hexdigest()


@cache
def _converter() -> Any:
    from cattrs.preconf.json import make_converter

    return make_converter(detailed_validation=False)
