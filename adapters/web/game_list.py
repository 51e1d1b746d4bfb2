"""The games of an engine tournament as the page lists and rates them, through its changes."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from cuplog.adapters.jobs.rating.rating_inputs import played_of
from cuplog.adapters.web.page_data import FormerName, GameRow
from cuplog.domain.game.ids import GameId, Stage
from cuplog.domain.game.terms import Side
from cuplog.domain.tournament.events import Entry, Ruling
from cuplog.projections.results.games import Game, reason_for
from cuplog.projections.results.roster import Roster
from cuplog.projections.statistics.pool import Played, Pool


class _Result(NamedTuple):
    """A result that stands. `played` is None unless it is rated."""

    event: int
    sides: tuple[Side, Side]
    played: Played | None


class GameList:
    """The page's list of games, and the pool of results that it rates.

    `rows` are in the order in which the games ended, and only grow; `sources` are by event.

    A result that was taken back stays among them, for the moments before that ruling. An
    overruled game gets a second row, under the ruling's event.
    """

    def __init__(self, roster: Roster) -> None:
        self.rows: list[GameRow] = []
        self.sources: dict[int, Game] = {}
        self.endings: dict[str, str] = {}
        self._roster = roster
        self._standing: dict[GameId, _Result] = {}
        self._by_match: dict[tuple[int, int], set[GameId]] = {}
        self.struck: dict[int, int] = {}
        self._pool: Pool | None = Pool()
        self._former: dict[tuple[int, str], list[int]] = {}

    def add(self, game: Game, moves: Sequence[str]) -> None:
        start, outcome, event = game.start, game.outcome, game.decided_at
        players = (start.white.entrant_id - 1, start.black.entrant_id - 1)
        reason = reason_for(outcome)
        self.rows.append(
            (event, str(game.id), *players, outcome.result, reason, start.opening.name)
        )
        self.sources[event], self.endings[reason] = game, outcome.termination
        played = None
        if outcome.was_played and game.id.stage is Stage.MAIN:
            played = played_of(game, moves, self._roster.definition.is_paired, 0)
            if self._pool:
                self._pool.add(played)
        self._standing[game.id] = _Result(event, (start.white, start.black), played)
        self._by_match.setdefault((game.id.round, game.id.match), set()).add(game.id)

    def strike(
        self, ruling: Ruling, number: int, moves_of: Callable[[Entry], Sequence[str]]
    ) -> list[int]:
        """Follow the ruling of event `number`. Return the events of the results that it strikes."""
        events, self._pool = [], None
        for game in self._games_struck_by(ruling):
            event = self._standing.pop(game).event
            self._by_match[game.round, game.match].remove(game)
            self.struck[event] = number
            events.append(event)
            if outcome := ruling.new_outcome:
                overruled = self.sources[self.sources[event].end.number].overruled(number, outcome)
                self.add(overruled, moves_of(overruled.end))
        return events

    def _games_struck_by(self, ruling: Ruling) -> list[GameId]:
        if ruling.game:
            return [ruling.game]
        assert ruling.round
        if ruling.match:
            return list(self._by_match.get((ruling.round, ruling.match), ()))
        return [game for game in self._standing if game.round >= ruling.round]

    def rename(self) -> None:
        """Work out the former names again, and drop the pool, as the roster may have changed."""
        self._pool = None
        self._former = {}
        for result in self._standing.values():
            for side in result.sides:
                name = self._roster.entrant_of(side).name
                if name != self._roster.definition.name_of(side.entrant_id):
                    span = self._former.setdefault((side.entrant_id - 1, name), [result.event] * 2)
                    span[1] = result.event

    @property
    def pool(self) -> Pool:
        """The results that stand, by the names under which they were played."""
        if not self._pool:
            self._pool = Pool()
            for _, sides, played in self._standing.values():
                if played:
                    white, black = (self._roster.entrant_of(side).name for side in sides)
                    self._pool.add(played._replace(white=white, black=black))
        return self._pool

    @property
    def decided_at(self) -> dict[GameId, int]:
        """The event of each result that stands."""
        return {game: result.event for game, result in self._standing.items()}

    @property
    def former(self) -> list[FormerName]:
        return [(*key, first, last) for key, (first, last) in self._former.items()]
