"""Check the games of a log in batches, on several cores if the log is long."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from cuplog.adapters.cores import map_on_cores, usable_cores
from cuplog.adapters.files.books.order import OpeningPicker
from cuplog.adapters.files.tablebases import probe_for
from cuplog.domain.game.record import GameRecord
from cuplog.eventstore.stored_record import StoredRecord
from cuplog.projections.audit.findings import Finding
from cuplog.projections.audit.games import Claim, GameAuditor

# A shorter log is checked before other processes would have made up for their start.
_EVENTS_WORTH_SHARING = 10_000
# The one process that follows the rules cannot feed more.
_MOST_PROCESSES = 8
_BATCH = 200
_NO_RECORD = GameRecord()


class GameCheck(NamedTuple):
    """What is left to check of an event that keeps the rules: its claim, its record, or both."""

    number: int
    claim: Claim | None
    record: StoredRecord | None


class Checked(NamedTuple):
    """The result of some checks, up to their first fault. The rest is as in a `GameAuditor`."""

    fault: Finding | None
    plies: int
    verdicts_on_trust: list[int]


def processes_for(events: int) -> int:
    """Return how many processes should share the audit of so many events."""
    return min(usable_cores(), _MOST_PROCESSES) if events >= _EVENTS_WORTH_SHARING else 1


def check_games(checks: Iterator[GameCheck], events: int, syzygy: Sequence[Path]) -> Checked:
    """Make the checks, which come of a log of so many `events`, until one finds a fault."""
    checker = _BatchChecker(tuple(map(str, syzygy)))
    batches = iter(lambda: list(islice(checks, _BATCH)), [])
    plies, verdicts_on_trust = 0, []
    with closing(map_on_cores(checker, batches, processes_for(events))) as results:
        for result in results:
            plies += result.plies
            verdicts_on_trust += result.verdicts_on_trust
            if result.fault:
                return Checked(result.fault, plies, verdicts_on_trust)
    return Checked(None, plies, verdicts_on_trust)


class _BatchChecker:
    def __init__(self, syzygy: tuple[str, ...]) -> None:
        self._syzygy = syzygy
        self._draw_opening = OpeningPicker(warn=lambda _: None).pick

    def __reduce__(self) -> tuple[object, ...]:
        """Have another process keep one checker for all its batches, and index each book once."""
        return _checker_of_this_process, (self._syzygy,)

    def __call__(self, batch: list[GameCheck]) -> Checked:
        probe = probe_for(self._syzygy) if self._syzygy else None
        auditor = GameAuditor(probe, self._draw_opening)
        faults = (_fault_in(check, auditor) for check in batch)
        first_fault = next(filter(None, faults), None)
        return Checked(first_fault, auditor.plies, auditor.verdicts_on_trust)


@cache
def _checker_of_this_process(syzygy: tuple[str, ...]) -> _BatchChecker:
    return _BatchChecker(syzygy)


def _fault_in(check: GameCheck, auditor: GameAuditor) -> Finding | None:
    try:
        record = check.record.decode() if check.record else _NO_RECORD
    except ValueError as error:
        return Finding(check.number, str(error))
    return auditor.check(check.number, check.claim, record) if check.claim else None
