"""Reading a series from Python."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

from cuplog.adapters.api.forecasts import forecaster
from cuplog.adapters.api.games import Game
from cuplog.adapters.api.log import Log
from cuplog.adapters.api.training import Positions
from cuplog.adapters.api.values import AnyPath, warn
from cuplog.adapters.jobs.reading.export_moves import moves_in, positions_in
from cuplog.adapters.jobs.series import read
from cuplog.adapters.jobs.series.audit import SeriesAudit, audit_series
from cuplog.adapters.jobs.stats import series_stats
from cuplog.adapters.logs.log import open_log
from cuplog.domain.errors import BadInputError
from cuplog.domain.names import did_you_mean
from cuplog.projections.results.engine_stats import EventStats
from cuplog.projections.results.moves import Move
from cuplog.projections.results.training import GamePositions, Sieve

if TYPE_CHECKING:
    from cuplog.projections.forecast.result import Forecast


def open_series(path: AnyPath) -> "Series":
    """Open a series from its file or its log, also while it is played. It keeps no file open."""
    return Series(Path(path), None)


class Series:
    """A series of stages, from `open_series`."""

    def __init__(self, path: Path, at: int | None) -> None:
        self._logs, self._at = read.open_series(path, at), at
        for text in self._logs.warnings:
            warn(text)

    @property
    def name(self) -> str:
        return self._logs.state.plan.name

    @property
    def finished(self) -> bool:
        return self._logs.state.finished

    def at(self, event: int) -> "Series":
        """Return the series as it stood after that event of its own log, counted from 1."""
        return Series(self._logs.path, event)

    def standings(self) -> list[read.StageStandings]:
        return list(read.series_standings(self._logs).stages)

    def bracket(self) -> list[read.StageMatches]:
        return list(read.series_matches(self._logs).stages)

    def stage(self, name: str) -> Log:
        """Open the log of a stage that has begun. The caller closes it."""
        if not (stage := self._logs.stages.get(name)):
            advice = did_you_mean(name, self._logs.stages)
            raise BadInputError(f'{self._logs.path}: no stage "{name}" has begun.{advice}')
        return Log(open_log(stage.path, stage.at), Event(), is_whole=stage.at is None)

    def games(self) -> Iterator[Game]:
        for name in self._logs.stages:
            with self.stage(name) as log:
                yield from log.games()

    def moves(self) -> Iterator[Move]:
        for name, stage in self._logs.stages.items():
            with open_log(stage.path, stage.at) as log:
                yield from chain.from_iterable(moves_in(log, name))

    def positions(
        self,
        keep: str | Iterable[str] = (),
        max_score_cp: int | None = None,
        *,
        unique: bool = False,
    ) -> Positions:
        return Positions(self._sift, keep, max_score_cp, unique)

    def stats(self, top: int = 5) -> EventStats:
        return series_stats(self._logs, top)

    def audit(self, head: str | None = None, books: Iterable[AnyPath] = ()) -> SeriesAudit:
        return audit_series(self._logs.path, self._at, head, books=list(map(Path, books)))

    def forecast(self, *, runs: int | None = None, seed: int = 42) -> "Forecast":
        """Forecast the stage in play, or else the last one played. Its `stages` has them all."""
        from cuplog.adapters.jobs.series.forecast import forecast_series

        return forecast_series(
            forecaster(None, (), None, None, runs, seed), self._logs.path, self._at
        )

    def _sift(self, sieve: Sieve) -> Iterator[GamePositions]:
        for stage in self._logs.stages.values():
            with open_log(stage.path, stage.at) as log:
                yield from positions_in(log, sieve)
