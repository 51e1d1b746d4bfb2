"""Finished games, each joined to the start of the attempt that counted."""

from collections.abc import Iterable
from datetime import datetime

from attrs import frozen

from cuplog.domain import events as ev
from cuplog.domain.definition import Definition
from cuplog.domain.evolve import amended
from cuplog.domain.games import Colour, GameId, Outcome, Termination


@frozen
class Game:
    """`end` is the entry of the result, to which the moves are bound."""

    start: ev.GameStarted
    started_at: datetime
    end: ev.Entry
    outcome: Outcome

    @property
    def id(self) -> GameId:
        return self.start.game


@frozen
class GameList:
    """`games` are in the order of the schedule; `definition` is the latest."""

    definition: Definition
    games: list[Game]


class GameJoiner:
    """A running fold that remembers only the games in play."""

    def __init__(self) -> None:
        self._starts: dict[GameId, tuple[ev.GameStarted, datetime]] = {}

    def apply(self, entry: ev.Entry) -> Game | None:
        """Return the game that this entry finishes."""
        event = entry.event
        if isinstance(event, ev.GameStarted):
            self._starts[event.game] = (event, entry.time)
        elif isinstance(event, ev.GameFinished):
            return Game(*self._starts.pop(event.game), entry, event.outcome)
        return None


def finished_games(entries: Iterable[ev.Entry]) -> GameList:
    definition, joiner, games = None, GameJoiner(), []
    for entry in entries:
        event = entry.event
        if game := joiner.apply(entry):
            games.append(game)
        elif isinstance(event, ev.TournamentCreated):
            definition = event.definition
        elif definition and isinstance(event, ev.RulesAmended | ev.EngineChanged):
            definition = amended(definition, event)
    if definition is None:
        raise LookupError("no event creates a tournament")
    return GameList(definition, sorted(games, key=lambda game: game.id.schedule_order))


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
    Termination.TIME_FORFEIT: "{loser} loses on time",
    Termination.ILLEGAL_MOVE: "{loser} makes an illegal move",
    Termination.CRASH: "{loser} disconnects",
    Termination.STALL: "{loser}'s connection stalls",
    Termination.FORFEIT: "{loser} forfeits without play",
    Termination.VOID: "Void game",
    Termination.UNKNOWN: "Played elsewhere",
}


def reason_for(outcome: Outcome) -> str:
    white, black = outcome.result.half_points
    if outcome.termination is Termination.TIME_FORFEIT and white == black:
        return "Draw by timeout vs insufficient material"
    winner, loser = (Colour.WHITE, Colour.BLACK) if white > black else (Colour.BLACK, Colour.WHITE)
    return _REASONS[outcome.termination].format(winner=winner.title(), loser=loser.title())
