"""The page of a tournament that is played here: a running fold, with a moment for each round."""

import copy
import math
from collections.abc import Iterator, Mapping
from pathlib import Path

from attrs import evolve, field, frozen

from cuplog.adapters.logs.log import Log, open_public_log
from cuplog.adapters.web.event_page import (
    analysis_of,
    duel_statistics,
    label_after,
    main_tally,
    moment_of,
    page_of,
)
from cuplog.adapters.web.game_list import GameList
from cuplog.adapters.web.moments import round_story, statistics_of
from cuplog.adapters.web.page_data import Analysis, Moment, Page, TrendPoint
from cuplog.adapters.web.parameter_paths import ParameterPaths
from cuplog.domain.game.ids import GameId
from cuplog.domain.input_limits import MAX_GAMES_WITH_MOVES, MAX_MOMENTS
from cuplog.domain.tournament import events as ev
from cuplog.eventstore.reader import Mark
from cuplog.projections.forecast.result import Forecast
from cuplog.projections.forecast.settings import ModelSettings
from cuplog.projections.forecast.story import Round
from cuplog.projections.forecast.storytelling import round_of, with_win_odds
from cuplog.projections.results.account import Account
from cuplog.projections.results.bracket import Bracket
from cuplog.projections.results.engine_stats import EventStats
from cuplog.projections.results.games import GameJoiner
from cuplog.projections.results.incidents import Incidents
from cuplog.projections.results.progress import Progress
from cuplog.projections.statistics.pool import Pool

# The statistics read every move, so a live page's wait until the games have grown by this factor.
_STATISTICS_GROWTH = 1.1


@frozen
class Snapshot:
    """What an analysis needs. `played` is a round that has just ended.

    One that is to have statistics has its `end`, and the event at which each game was decided.
    """

    bracket: Bracket
    pool: Pool
    played: Round | None = None
    end: int | None = None
    decided_at: Mapping[GameId, int] = field(factory=dict)


class Timeline:
    """Folds a log's events into the page's moments.

    `changed_at` is the last amendment or ruling.

    With `defers` set, a moment waits in `unanalysed` so that it holds up no result.

    It `skips` so many moments at the start, for a caller that has them already.
    """

    def __init__(self, log: Path, first: ev.Entry, settings: ModelSettings, skips: int = 0) -> None:
        assert isinstance(first.event, ev.TournamentCreated)
        definition, self.last = first.event.definition, first
        self._log, self._settings, self.progress = log, settings, Progress.of(definition)
        self.progress.roster.apply(first)
        self._about = page_of(Account(self.bracket), settings)
        self.listed = GameList(self.progress.roster)
        self.games, self.sources, self.changed_at = self.listed.rows, self.listed.sources, 0
        self._incidents = Incidents()
        self._holds: dict[GameId | tuple[int, int], str] = {}
        self._trend: list[TrendPoint] = []
        self._paths = ParameterPaths(definition)
        self._joiner = GameJoiner()
        self._has_stories = self._about.kind in ("cup", "league")
        self._forecasts: dict[int, Forecast | None] = {}
        self._to_skip = skips
        # The event of each skipped moment, by the round that had just ended.
        self._skipped: dict[int, int] = {}
        self._rounds_kept: set[int] = set()
        self._statistics: EventStats | None = None
        self._every = math.ceil(self._about.rounds / MAX_MOMENTS)
        self._next_stop = 8 if self._about.rounds == 1 else math.inf
        self._next_point = 2
        self.defers = False
        self.unanalysed: list[tuple[Moment, Snapshot]] = []
        self.moments: list[Moment] = []
        self._keep("Start", Round(0))

    @property
    def bracket(self) -> Bracket:
        return self.progress.bracket

    @property
    def mark(self) -> Mark:
        return Mark(self.last.number, self.last.hash)

    def catch_up(self, log: Log) -> None:
        log.fold(lambda entry: self._apply(entry, log), after=self.mark)

    def _apply(self, entry: ev.Entry, log: Log) -> None:
        event = entry.event
        is_change = isinstance(event, ev.RulesAmended | ev.RulingMade)
        if is_change and self.bracket.finished:
            self._keep(f"As it ended after {self.progress.games_done:,} games")
        elif isinstance(event, ev.RulingMade) and event.ruling.kind is ev.RulingKind.REWIND:
            self._keep("Before the rewind")
        self.last = entry
        self.progress.apply(entry)
        self._paths.apply(entry)
        self._note(entry)
        if game := self._joiner.apply(entry, self.progress.roster):
            self.listed.add(game, log.moves(game.end))
            self._extend_trend()
        if is_change:
            self._follow_change(entry, log)
        if isinstance(event, ev.RoundFinished):
            is_last = event.round == len(self.bracket.rounds)
            is_over = is_last and self.bracket.format.is_over(self.bracket.history)
            if is_last and event.round % self._every == 0 and not is_over:
                self._keep_round(event.round)
        elif game and len(self.games) == self._next_stop and self.progress.games_left:
            self._next_stop *= 2
            self._keep(f"After {len(self.games):,} games")

    def page(self) -> Page:
        """Return the page with its past moments, but not the present one."""
        return evolve(
            self._about,
            moments=self.moments,
            games=self.games,
            endings=self.listed.endings,
            struck=dict(self.listed.struck),
            former=self.listed.former,
            incidents=self._incidents.found,
            trend=[*self._trend, self._trend_point()] if self._trend else [],
            paths=self._paths.points,
        )

    def tables(self, label: str) -> Moment:
        done, left = self.progress.games_done, self.progress.games_left
        moment = moment_of(Account(self.bracket), self.listed.pool, label, done, left)
        return evolve(moment, event=self.last.number, head=self.last.hash, held=list(self._held()))

    def snapshot(self) -> Snapshot:
        """Return a copy of the present, for an analysis that may be made in another thread."""
        played = self._last_round() if self.bracket.finished else None
        if len(self.games) > MAX_GAMES_WITH_MOVES:
            return Snapshot(*self._copies(), played)
        return Snapshot(*self._copies(), played, self.last.number, self.listed.decided_at)

    def analysis(self, then: Snapshot) -> Analysis:
        """Analyse a snapshot. A round gets a story if the one before it has been analysed."""
        analysis, story = analysis_of(Account(then.bracket), then.pool, self._settings), None
        if played := then.played:
            forecast = self._forecasts[played.number] = analysis.forecast
            before = self._forecast_after(played.number - 1)
            if before and forecast:
                played = with_win_odds(played, Account(then.bracket), self._settings)
            story = round_story(played, before, forecast, then.bracket.finished)
        statistics = self._statistics_at(then) if then.end else None
        return evolve(analysis, story=story, statistics=statistics)

    def _forecast_after(self, number: int) -> Forecast | None:
        """Return the forecast after a round, if it has a moment. A skipped one's is made now."""
        if number not in self._forecasts and number in self._skipped:
            with open_public_log(self._log, self._skipped[number]) as log:
                self._forecasts[number] = analysis_of(log.account, Pool(), self._settings).forecast
        return self._forecasts.get(number)

    def _statistics_at(self, then: Snapshot) -> EventStats | None:
        games, known = len(self.games), self._statistics
        counted = known.games + known.unplayed if known else 0
        if then.bracket.finished or not counted <= games <= _STATISTICS_GROWTH * counted:
            with open_public_log(self._log, then.end) as log:
                self._statistics = statistics_of(log, then.decided_at)
        return self._statistics

    def _held(self) -> Iterator[str]:
        for match in self.bracket.open_matches:
            games = sorted(match.held_games, key=lambda game: game.schedule_order)
            yield from (self._holds[game] for game in games)
            if match.pairs_ran_out:
                yield self._holds[match.round, match.pairing.match]

    def _copies(self) -> tuple[Bracket, Pool]:
        definition = self.bracket.definition
        return copy.deepcopy((self.bracket, self.listed.pool), {id(definition): definition})

    def _keep_round(self, number: int) -> None:
        """Keep the moment after a round, marked "replayed" if the round has ended before."""
        label = label_after(number) + (", replayed" if number in self._rounds_kept else "")
        self._rounds_kept.add(number)
        self._keep(label, self._last_round(), after_round=number)

    def _keep(
        self, label: str, played: Round | None = None, after_round: int | None = None
    ) -> None:
        if self._to_skip:
            self._to_skip -= 1
            if played:
                self._skipped[played.number] = self.last.number
            return
        moment = evolve(self.tables(label), after_round=after_round)
        if self.defers:
            self.unanalysed.append((moment, Snapshot(*self._copies(), played)))
        else:
            analysis = self.analysis(Snapshot(self.bracket, self.listed.pool, played))
            self.moments.append(evolve(moment, analysis=analysis))

    def _last_round(self) -> Round | None:
        if not (self._has_stories and self.bracket.rounds):
            return None
        return round_of(Account(self.bracket), len(self.bracket.rounds))

    def _note(self, entry: ev.Entry) -> None:
        self._incidents.apply(entry, self.bracket.definition)
        match entry.event:
            case ev.GameHeld(game):
                self._holds[game] = self._incidents.found[-1].text
            case ev.MatchHeld(round_number, number):
                self._holds[round_number, number] = self._incidents.found[-1].text

    def _follow_change(self, entry: ev.Entry, log: Log) -> None:
        self.changed_at, self._statistics = entry.number, None
        match entry.event:
            case ev.RulesAmended():
                self.listed.rename()
                self._about = page_of(Account(self.bracket), self._settings)
                self._every = math.ceil(self._about.rounds / MAX_MOMENTS)
            case ev.RulingMade(ruling) if ruling.strikes_results:
                first = min(
                    self.listed.strike(ruling, entry.number, log.moves), default=entry.number
                )
                self._trend = [point for point in self._trend if point.event < first]
                if ruling.kind is ev.RulingKind.REWIND:
                    kept = len(self.bracket.rounds)
                    self._keep("After the rewind", self._last_round() or Round(kept))

    def _extend_trend(self) -> None:
        if self._about.kind == "match" and len(self.games) >= self._next_point:
            self._next_point = len(self.games) + max(2, len(self.games) // 40)
            self._trend.append(self._trend_point())

    def _trend_point(self) -> TrendPoint:
        tally, test = main_tally(self.bracket), self.bracket.definition.sprt
        found = duel_statistics(self.bracket, self.listed.pool)
        llr = test.llr(tally.pairs if test.counts_pairs else tally.trinomial) if test else None
        elo = found.elo, found.elo_low, found.elo_high
        return TrendPoint(self.last.number, tally.games, *elo, llr)
