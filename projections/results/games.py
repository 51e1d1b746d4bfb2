"""Finished games, each joined to the start of the attempt that counted."""

from collections.abc import Iterator
from datetime import datetime
from functools import cache

from attrs import define, evolve, field, frozen

from cuplog.domain.game.ids import GameId
from cuplog.domain.game.outcome import Colour, Outcome, Result, Termination
from cuplog.domain.rules.entrants import Entrant
from cuplog.domain.tournament import events as ev
from cuplog.projections.results.roster import Roster


@frozen
class Game:
    """A finished game. `end` is the entry of the result, to which the moves are bound.

    `white` and `black` have the names and the builds under which they played. A game that was
    `overruled_at` an event has the `outcome` which that ruling gave it.
    """

    start: ev.GameStarted
    started_at: datetime
    end: ev.Entry
    outcome: Outcome
    white: Entrant
    black: Entrant
    overruled_at: int | None = None
    log_id: str = ""

    @property
    def decided_at(self) -> int:
        """The number of the event that gave it its outcome."""
        return self.overruled_at or self.end.number

    def overruled(self, at: int, outcome: Outcome) -> "Game":
        """Return the game as the ruling of event `at` has left it."""
        return evolve(self, outcome=outcome, overruled_at=at)

    @property
    def outcome_at_the_board(self) -> Outcome:
        event = self.end.event
        return event.outcome if isinstance(event, ev.GameFinished) else self.outcome

    @property
    def id(self) -> GameId:
        return self.start.game


class GameIndex:
    """A running fold: where each game's start and result stand in the log."""

    EVENT_TYPES = (ev.GameStarted, ev.GameFinished)

    def __init__(self) -> None:
        self._starts: dict[GameId, int] = {}
        self._games: list[tuple[int, ...]] = []

    def apply(self, entry: ev.Entry) -> None:
        match entry.event:
            case ev.GameStarted(game):
                self._starts[game] = entry.number
            case ev.GameFinished(game):
                self._games.append((*game.schedule_order, self._starts.pop(game), entry.number))

    def numbers(self) -> Iterator[int]:
        """Yield the event numbers of each game's start and result, in the order of the schedule."""
        return (number for game in sorted(self._games) for number in game[-2:])


@define
class GameJoiner:
    """Joins each game's result to its start. It remembers only the games in play."""

    _starts: dict[str, tuple[ev.GameStarted, datetime]] = field(factory=dict)

    def apply(self, entry: ev.Entry, roster: Roster) -> Game | None:
        """Return the game that this entry finishes, unless a ruling has taken it back."""
        event = entry.event
        if isinstance(event, ev.GameStarted):
            self._starts[str(event.game)] = (event, entry.time)
        elif isinstance(event, ev.GameFinished):
            start, started_at = self._starts.pop(str(event.game))
            white, black = map(roster.entrant_of, (start.white, start.black))
            if not roster.is_struck(event.game, entry.number):
                ruling = roster.overruling(event.game, entry.number)
                game = Game(
                    start, started_at, entry, event.outcome, white, black, log_id=roster.log_id
                )
                return game.overruled(*ruling) if ruling else game
        return None


# cutechess-cli's wording, which testers' scripts look for.
_REASONS = {
    Termination.CHECKMATE: "{winner} mates",
    Termination.STALEMATE: "Draw by stalemate",
    Termination.INSUFFICIENT_MATERIAL: "Draw by insufficient mating material",
    Termination.FIFTY_MOVES: "Draw by fifty moves rule",
    Termination.REPETITION: "Draw by 3-fold repetition",
    Termination.RESIGN_RULE: "{winner} wins by adjudication",
    Termination.DRAW_RULE: "Draw by adjudication",
    Termination.MOVE_CAP: "Draw by adjudication: maximal game length",
    Termination.TABLEBASE: "{winner} wins by adjudication: SyzygyTB",
    Termination.RESIGNATION: "{loser} resigns",
    Termination.DRAW_CLAIM: "Draw by a valid claim",
    Termination.FALSE_CLAIM: "{loser} makes an invalid result claim",
    Termination.TIME_FORFEIT: "{loser} loses on time",
    Termination.ILLEGAL_MOVE: "{loser} makes an illegal move",
    Termination.CRASH: "{loser} disconnects",
    Termination.STALL: "{loser}'s connection stalls",
    Termination.FORFEIT: "{loser} forfeits without play",
    Termination.VOID: "Void game",
    Termination.RULING: "{winner} wins by a ruling",
    Termination.UNKNOWN: "Played elsewhere",
}
_DRAWN_REASONS = {
    Termination.RULING: "Draw by a ruling",
    Termination.TIME_FORFEIT: "Draw by timeout vs insufficient material",
    Termination.ILLEGAL_MOVE: "Draw by illegal move vs a bare king",
    Termination.TABLEBASE: "Draw by adjudication: SyzygyTB",
}


@cache
def reason_for(outcome: Outcome) -> str:
    if outcome == Outcome(Result.VOID, Termination.RULING):
        return "Void by a ruling"
    white, black = outcome.result.half_points
    if outcome.termination in _DRAWN_REASONS and white == black:
        return _DRAWN_REASONS[outcome.termination]
    winner, loser = (Colour.WHITE, Colour.BLACK) if white > black else (Colour.BLACK, Colour.WHITE)
    return _REASONS[outcome.termination].format(winner=winner.title(), loser=loser.title())
