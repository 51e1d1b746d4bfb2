"""One sentence for each event that departs from plain play."""

from attrs import evolve, frozen

from cuplog.domain.game.ids import EntrantId, GameId
from cuplog.domain.game.outcome import Colour, Result
from cuplog.domain.placeholders import is_placeholder, readable
from cuplog.domain.rules.definition import Definition
from cuplog.domain.tournament import events as ev

KINDS = (
    "replay",
    "interruption",
    "hold",
    "ruling",
    "amendment",
    "engine_change",
    "engine_fault",
    "speed",
    "correction",
    "import",
    "pairing_note",
)


@frozen
class Incident:
    kind: str
    event: int
    text: str


class Incidents:
    """All of a log's incidents. Where a hold's cause is private, it says who did not start."""

    def __init__(self) -> None:
        self.found: list[Incident] = []
        self._not_started: dict[GameId, tuple[EntrantId, ...]] = {}

    def apply(self, entry: ev.Entry, definition: Definition) -> None:
        event = entry.event
        if isinstance(event, ev.GameEndedWithoutResult):
            self._not_started[event.game] = event.at_fault
        elif isinstance(event, ev.GameHeld):
            public_cause = _who_did_not_start(self._not_started.get(event.game, ()), definition)
            event = evolve(event, cause=readable(event.cause, public_cause))
        if described := _describe(event, definition):
            kind, text = described
            self.found.append(Incident(kind, entry.number, text))


def incident(entry: ev.Entry, definition: Definition) -> Incident | None:
    found = _describe(entry.event, definition)
    return Incident(found[0], entry.number, found[1]) if found else None


def _describe(event: ev.Event, definition: Definition) -> tuple[str, str] | None:
    match event:
        case ev.GameStarted():
            return None  # these two are the most frequent, so they are spared the other cases
        case ev.GameFinished() if not event.outcome.at_fault:
            return None
        case ev.GameFinished(game, _, white, black, outcome):
            name = definition.name_of(white if outcome.at_fault is Colour.WHITE else black)
            return "engine_fault", f"game {game}: {outcome.termination} by {name}"
        case ev.RoundStarted(number, pairings) if any(each.forced_repeat for each in pairings):
            repeats = (each.ids for each in pairings if each.forced_repeat)
            names = ", ".join(" - ".join(map(definition.name_of, ids)) for ids in repeats)
            return "pairing_note", f"round {number} could not be paired without a repeat: {names}"
        case ev.GameEndedWithoutResult(game, attempt, at_fault, cause):
            if is_placeholder(cause):
                cause = _who_did_not_start(at_fault, definition)
            return "replay", f"game {game}, attempt {attempt}, had no result: {cause}"
        case ev.GameInterrupted(game, attempt, cause):
            return "interruption", f"game {game}, attempt {attempt}, was interrupted: {cause}"
        case ev.GameHeld(game, cause):
            return "hold", f"game {game} was held: {readable(cause)}"
        case ev.MatchHeld(round_number, number, pairs):
            return "hold", f"match {round_number}.{number} was held: level after {pairs} pairs"
        case ev.RulingMade(ruling):
            return "ruling", ruling_with_reason(ruling, definition)
        case ev.RulesAmended():
            return "amendment", change_text(event, definition)
        case ev.EngineChanged():
            return "engine_change", change_text(event, definition)
        case ev.BuildAccepted(entrant_id, _, machine):
            source = "a machine" if is_placeholder(machine) else machine
            what = f"another build of {definition.name_of(entrant_id)} is accepted from {source}"
            return "engine_change", f"{what}: {_build_change(event)}"
        case ev.MachineMeasured(machine, nps):
            scale = f"its clocks are multiplied by {(definition.reference_nps or nps) / nps:.3g}"
            which = "a machine" if is_placeholder(machine) else f"machine {machine}"
            return "speed", f"{which} searches {nps:,} nodes a second, so {scale}"
        case ev.GameCorrected(number, result, reason, score):
            counted = f"{score or result}{', unplayed' if score and not score.played else ''}"
            return "correction", f"game {number} counts as {counted} (reason: {reason})"
        case ev.GameRevised(game, source):
            return "correction", f"game {game.number} is now game {game.position} of {source}"
        case ev.SourceImported(name, sha256, games, skipped):
            return "import", f"{name} (SHA-256 {sha256}): {games} games, {len(skipped)} skipped"
    return None


def _who_did_not_start(at_fault: tuple[EntrantId, ...], definition: Definition) -> str:
    return f"{' and '.join(map(definition.name_of, at_fault)) or 'the game'} did not start"


def change_text(event: ev.RulesAmended | ev.EngineChanged, definition: Definition) -> str:
    """Say what changed, and why."""
    if isinstance(event, ev.EngineChanged):
        return f"{definition.name_of(event.entrant_id)}: {_build_change(event)}"
    return f"{'; '.join(event.changes)} (reason: {event.reason})"


def _build_change(event: ev.EngineChanged | ev.BuildAccepted) -> str:
    changes = [*event.changes, *(f"{setting} changed" for setting in event.private_changes)]
    return f"{'; '.join(changes)} (reason: {event.reason})"


def ruling_with_reason(ruling: ev.Ruling, definition: Definition) -> str:
    return f"{ruling_text(ruling, definition)} (reason: {ruling.reason})"


def ruling_text(ruling: ev.Ruling, definition: Definition) -> str:
    """Say what was ruled, without the reason."""
    if ruling.kind is ev.RulingKind.REWIND:
        returns = (f"; {definition.name_of(each)} is back in" for each in ruling.reinstates)
        return f"round {ruling.round} and all after it are struck{''.join(returns)}"
    result = "void" if ruling.result is Result.VOID else ruling.result
    name = definition.name_of(ruling.entrant_id) if ruling.entrant_id else ""
    target = f"game {ruling.game}" if ruling.game else f"match {ruling.round}.{ruling.match}"
    struck = ruling.struck and ruling.struck.outcome
    return {
        ev.RulingKind.RETRY: f"{target} is to be tried again",
        ev.RulingKind.FORFEIT: f"{name} forfeits {target}",
        ev.RulingKind.VOID: f"{target} is void",
        ev.RulingKind.AWARD: f"{target} is awarded to {name}",
        ev.RulingKind.WITHDRAW: f"{name} withdraws",
        ev.RulingKind.ANNUL: f"the results of {name} are annulled",
        ev.RulingKind.REPLAY: f"{target} ({struck}) is to be played again",
        ev.RulingKind.REPLAY_MATCH: f"{target} is to be played again",
        ev.RulingKind.OVERRULE: f"{target} ({struck}) counts as {result}",
    }[ruling.kind]
