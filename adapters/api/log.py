"""Reading a log from Python. What needs the moves loads only when it is asked for."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Self, TypeVar

from cuplog.adapters.api.forecasts import forecaster
from cuplog.adapters.api.values import AnyPath
from cuplog.adapters.jobs.reading.read import matches_in, standings_in
from cuplog.adapters.logs import log as logs
from cuplog.domain.errors import BadInputError, CuplogError
from cuplog.projections.results.matches import MatchResult
from cuplog.projections.results.standings import Standing
from cuplog.projections.results.status import EventOutcome, TournamentStatus

if TYPE_CHECKING:
    from cuplog.adapters.api.games import Game
    from cuplog.adapters.api.training import Positions
    from cuplog.adapters.jobs.reading.audit import AuditReport
    from cuplog.projections.forecast.result import Forecast
    from cuplog.projections.results.engine_stats import EventStats
    from cuplog.projections.results.moves import Move
    from cuplog.projections.results.training import GamePositions, Sieve

T = TypeVar("T")


def open_log(path: AnyPath) -> Log:
    """Open a log to read it, also while a runner writes. Later events are not seen."""
    return Log(logs.open_log(Path(path)), Event(), is_whole=True)


class Log:
    """An open log, from `open_log`. Reading never changes the file, and starts no program."""

    def __init__(self, log: logs.Log, closed: Event, is_whole: bool) -> None:
        self._opened, self._closed, self._is_whole = log, closed, is_whole

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._closed.set()
        self._opened.close()

    @property
    def name(self) -> str:
        return self._log.bracket.definition.name

    @property
    def finished(self) -> bool:
        return self._log.bracket.finished

    @property
    def status(self) -> TournamentStatus:
        return self._log.account.status

    @property
    def outcome(self) -> EventOutcome | None:
        """How the event ended, or None until it is finished."""
        return standings_in(self._log).outcome

    @property
    def events(self) -> int:
        """The number of events in the log."""
        return self._log.end.number

    def at(self, event: int) -> Log:
        """Return the log as it stood after that event, counted from 1.

        Closing either closes both.
        """
        if not 1 <= event <= self.events:
            raise BadInputError(
                f"{self._log.path}: there is no event {event}; it has events 1 to {self.events}"
            )
        return Log(self._log.at(event), self._closed, is_whole=False)

    def standings(self) -> list[Standing]:
        return list(standings_in(self._log).rows)

    def parameters(self) -> dict[str, float]:
        """Return a tune's values by name, unrounded. Raises BadInputError for any other event."""
        if not (tuned := standings_in(self._log).tuned):
            raise BadInputError(f"{self._log.path}: it is no tune, so it has no parameters")
        return tuned.parameters

    def bracket(self) -> list[MatchResult]:
        return list(matches_in(self._log).matches)

    def next_opponents(self) -> dict[str, str]:
        """Return whom each entrant plays now or next, where that is known."""
        return matches_in(self._log).next_opponents

    def games(self) -> Iterator[Game]:
        """Yield the games, in the order of `export --pgn`."""
        return self._while_open(self._games)

    def moves(self) -> Iterator[Move]:
        """Yield the rows of `export --moves`."""
        from cuplog.adapters.jobs.reading.export_moves import moves_in

        return chain.from_iterable(self._while_open(moves_in))

    def positions(
        self,
        keep: str | Iterable[str] = (),
        max_score_cp: int | None = None,
        *,
        unique: bool = False,
    ) -> Positions:
        """Iterate over the positions of `export --fens`. `keep` names the filters to switch off."""
        from cuplog.adapters.api.training import Positions

        return Positions(self._sift, keep, max_score_cp, unique)

    def stats(self, top: int = 5) -> EventStats:
        """Return how each engine plays, with the `top` games of each kind that are worth a look."""
        from cuplog.adapters.jobs.stats import stats_in

        return stats_in(self._log, top)

    def audit(self, head: str | None = None, books: Iterable[AnyPath] = ()) -> AuditReport:
        """Check the log, as `cuplog audit` does.

        `head` is a hash that was published for this log, and `books` are its large opening books.
        """
        from cuplog.adapters.jobs.reading.audit import audit

        return audit(self._log, head, books=list(map(Path, books)), is_whole=self._is_whole)

    def forecast(
        self,
        *,
        from_round: int | None = None,
        top: int | Iterable[int] = (),
        promote: int | None = None,
        relegate: int | None = None,
        runs: int | None = None,
        seed: int = 42,
    ) -> Forecast:
        return forecaster(from_round, top, promote, relegate, runs, seed).of_log(self._log)

    @property
    def _log(self) -> logs.Log:
        self._check_open()
        return self._opened

    def _check_open(self) -> None:
        if self._closed.is_set():
            raise CuplogError(f"{self._opened.path}: it has been closed")

    def _while_open(self, read: Callable[[logs.Log], Iterator[T]]) -> Iterator[T]:
        for each in read(self._log):
            yield each
            self._check_open()

    def _sift(self, sieve: Sieve) -> Iterator[GamePositions]:
        from cuplog.adapters.jobs.reading.export_moves import positions_in

        return self._while_open(lambda log: positions_in(log, sieve))

    @staticmethod
    def _games(log: logs.Log) -> Iterator[Game]:
        from cuplog.adapters.api.games import played_game, recorded_game

        if log.recorded:
            return (recorded_game(each, log.record(each.entry)) for each in log.recorded.games)
        definition = log.roster.definition
        return (played_game(definition, each, log.record(each.end)) for each in log.games())
