"""Copy the longest sound prefix of a damaged log to a new file, and tell what that leaves out."""

from collections.abc import Iterator
from pathlib import Path

from attrs import define, frozen

from cuplog.adapters.files.output import Outputs
from cuplog.adapters.files.targets import Existing
from cuplog.adapters.files.text import failures_named
from cuplog.adapters.logs.log import open_log
from cuplog.adapters.logs.series_log import head_of_series
from cuplog.domain.errors import BadInputError
from cuplog.domain.game.record import GameRecord
from cuplog.domain.tournament import events as ev
from cuplog.eventstore.errors import DamagedLogError
from cuplog.eventstore.prefix import Saved, chained_events, unverified_event, write_log
from cuplog.eventstore.salvage import Salvage
from cuplog.projections.audit.auditor import Auditor
from cuplog.projections.audit.findings import Finding
from cuplog.projections.audit.games import Claim, GameAuditor
from cuplog.projections.audit.series import SeriesAuditor


@frozen
class LostEvent:
    """An event that a recovery leaves out. `type` is None if it cannot be read."""

    event: int
    type: str | None = None
    game: str | None = None
    result: str | None = None
    reason: str | None = None


@frozen
class Recovery:
    """The result of a recovery.

    `log` is the new log, which `events`, `games` and `head` describe.
    """

    log: Path
    fault: Finding | None
    events: int
    games: int
    head: str
    lost: tuple[LostEvent, ...]
    is_public_copy: bool


@define
class _Prefix:
    """What has been copied so far, and what ended it."""

    fault: Finding | None = None
    events: int = 0
    games: int = 0
    head: str = ""


def recover_log(path: Path, target: Path) -> Recovery:
    outputs = Outputs()
    outputs.claim_log_copy(target, Existing.REFUSE, "Name a new file with -o.")
    if path.exists() and not path.is_file():
        raise BadInputError(f"{path}: not a cuplog log, nor any other plain file")
    with failures_named(path):
        salvage, found = Salvage(path), _Prefix()
    with salvage, outputs, outputs.log_copy(target) as draft:
        write_log(draft, _sound_events(path, salvage, found))
        if not found.events and found.fault:
            raise BadInputError(
                f"{path}: nothing can be recovered without event 1, and {found.fault.cause}. "
                "If this is a log, restore a copy."
            )
        numbers = range(found.events + 1, salvage.last + 1)
        lost = tuple(_lost(number, unverified_event(salvage, number)) for number in numbers)
    with open_log(target) as log:
        head = head_of_series(log, stages_of=path) if log.is_series else found.head
        is_public_copy = log.is_public_copy
    return Recovery(target, found.fault, found.events, found.games, head, lost, is_public_copy)


def _sound_events(path: Path, salvage: Salvage, found: _Prefix) -> Iterator[Saved]:
    """Yield the events of whole decisions, as far as they pass the audit."""
    decision: list[Saved] = []
    auditor: Auditor | SeriesAuditor = Auditor()
    games = GameAuditor()
    try:
        for saved in chained_events(path, salvage):
            decision.append(saved)
            if saved.entry.number == 1 and isinstance(saved.entry.event, ev.SeriesEvent):
                auditor = SeriesAuditor()
            answer = auditor.check(saved.entry)
            if isinstance(answer, Claim):
                answer = games.check(saved.entry.number, answer, saved.record or GameRecord())
            if answer:
                found.fault = answer
                return
            if saved.entry.ends_decision:
                found.events, found.head = saved.entry.number, saved.entry.hash
                found.games = auditor.games if isinstance(auditor, Auditor) else 0
                yield from decision
                decision.clear()
        found.fault = auditor.check_end(salvage.last)
    except DamagedLogError as error:
        found.fault = Finding(error.number, error.cause)


def _lost(number: int, entry: ev.Entry | None) -> LostEvent:
    if not entry:
        return LostEvent(number)
    event, kind = entry.event, type(entry.event).__name__
    match event:
        case ev.GameFinished(game=game, outcome=outcome):
            return LostEvent(number, kind, str(game), outcome.result)
        case ev.GameRecorded():
            return LostEvent(number, kind, str(event.number), event.result)
    fact = event.ruling if isinstance(event, ev.RulingMade) else event
    label = getattr(fact, "game", None)
    return LostEvent(number, kind, label and str(label), reason=getattr(fact, "reason", None))
