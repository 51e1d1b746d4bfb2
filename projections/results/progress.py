"""How far a tournament has come, and how long the rest may take."""

from datetime import datetime

from attrs import define, field

from cuplog.domain.formats.registry import format_of
from cuplog.domain.game.ids import Stage
from cuplog.domain.rules.definition import Definition
from cuplog.domain.tournament import events as ev
from cuplog.projections.results.bracket import Bracket
from cuplog.projections.results.roster import Roster
from cuplog.projections.results.sprt_progress import SprtProgress, sprt_progress


@define
class Progress:
    """A tournament's progress, folded from all its entries, the first of which creates it."""

    bracket: Bracket
    roster: Roster
    _matches: list[int]
    running: dict[str, datetime] = field(factory=dict)
    games_done: int = 0
    _timed_games: int = 0
    _seconds: float = 0.0

    @classmethod
    def of(cls, definition: Definition) -> "Progress":
        return cls(
            Bracket(definition), Roster(definition), format_of(definition).matches_by_round()
        )

    def apply(self, entry: ev.Entry) -> None:
        event = entry.event
        self.bracket.apply(event)
        self.roster.apply(entry)
        # Leavers shorten a format that pairs them no more.
        if isinstance(event, ev.RulingMade) and (
            event.ruling.kind is ev.RulingKind.WITHDRAW or event.ruling.reinstates
        ):
            self._matches = self.bracket.format.matches_by_round()
        if isinstance(event, ev.GameStarted):
            self.running[str(event.game)] = entry.time
        elif isinstance(event, ev.GameInterrupted | ev.GameEndedWithoutResult):
            self.running.pop(str(event.game), None)
        elif isinstance(event, ev.RulesAmended):
            self._matches = self.bracket.format.matches_by_round()
        elif isinstance(event, ev.RulingMade) and event.ruling.strikes_results:
            self.games_done = self.bracket.games
        elif isinstance(event, ev.GameFinished):
            self.games_done += 1
            started = self.running.pop(str(event.game), None)
            if started and event.game.stage is Stage.MAIN:
                self._timed_games += 1
                self._seconds += max(0.0, (entry.time - started).total_seconds())

    @property
    def games_left(self) -> int:
        """The number of games to come.

        Tiebreaks and penalty pairs count once they are called for.
        """
        return games_left_in(self.bracket, self._matches)

    @property
    def sprt(self) -> SprtProgress | None:
        return sprt_progress(self.bracket, self.games_left)

    @property
    def likely_games_left(self) -> int:
        """The likely number of games to come: fewer than `games_left` if an SPRT may end
        the match.
        """
        return test.games_left if (test := self.sprt) else self.games_left

    def seconds_for(self, games: int, slots: int) -> float | None:
        """Estimate the time for these games from the main games so far; None before one
        has ended.
        """
        if not self._timed_games:
            return None
        return games * self._seconds / self._timed_games / slots

    def seconds_left(self, slots: int) -> float | None:
        return self.seconds_for(self.likely_games_left, slots)


def games_left_in(bracket: Bracket, matches_by_round: list[int]) -> int:
    """Return the number of games to come, in the open matches and in the rounds to start."""
    scores = (score for match in bracket.open_matches for score in match.stages.values())
    return sum(score.games_left for score in scores) + sum(
        matches * bracket.definition.match_games(number)
        for number, matches in enumerate(matches_by_round, 1)
        if number > len(bracket.rounds)
    )
