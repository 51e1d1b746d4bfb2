"""A moment's ratings, story and statistics, cut to the size of a page."""

from collections.abc import Iterable, Mapping

from attrs import evolve

from cuplog.adapters.jobs.stats import stats_in
from cuplog.adapters.logs.log import Log
from cuplog.adapters.web.page_data import RoundStory
from cuplog.domain.game.ids import GameId
from cuplog.domain.input_limits import MAX_PAGE_CROSSTABLE, MAX_PAGE_OPENINGS
from cuplog.projections.forecast.result import Forecast
from cuplog.projections.forecast.story import Round, Stake, story_of
from cuplog.projections.results.engine_stats import EventStats
from cuplog.projections.statistics import breakdowns
from cuplog.projections.statistics.pool import Pool
from cuplog.projections.statistics.ratings import RatingList, rate

NOTABLE_GAMES = 5
_OPENINGS_AN_ENGINE = 20

UNRATED = RatingList(
    ratings=[],
    games=0,
    white_advantage=0.0,
    white_advantage_margin=None,
    draw_rate=None,
    left_out={},
    findings=[],
    notes=[],
    confidence=0.95,
)


def ratings_in_detail(pool: Pool) -> RatingList:
    """Return the ratings with their crosstable, and the results by opening and by ending."""
    if not len(pool.games):
        return UNRATED
    rated = rate(pool, notes_on_players=False)
    is_small = len(pool.names) <= MAX_PAGE_CROSSTABLE
    has_details = any(termination for termination, _ in pool.by_termination)
    return evolve(
        rated,
        crosstable=breakdowns.crosstable(pool, rated.names) if is_small else None,
        by_opening=breakdowns.by_opening(pool)[:MAX_PAGE_OPENINGS] if has_details else None,
        by_termination=breakdowns.by_termination(pool)[:MAX_PAGE_OPENINGS] if has_details else None,
    )


def round_story(
    played: Round,
    before: Forecast | None,
    after: Forecast | None,
    is_last: bool,
    stakes: Iterable[Stake] = (),
) -> RoundStory | None:
    """Return a round's story, or None unless both forecasts are there and of the same field."""
    if not (before and after) or before.odds.names != after.odds.names:
        return None
    told = story_of(played, before, after, stakes, before if is_last else None)
    news = told.upsets, told.movers, told.clinched, told.out, told.winners
    return RoundStory(told.round, *news, told.next_round, told.key_games)


def statistics_of(log: Log, decided_at: Mapping[GameId, int]) -> EventStats:
    events = {str(game): event for game, event in decided_at.items()}
    return for_the_page(stats_in(log, NOTABLE_GAMES), events)


def for_the_page(found: EventStats, events: Mapping[str, int]) -> EventStats:
    """Keep each engine's most played openings, and name a `game` as the page's addresses do."""
    disagreements, thrown_wins = (
        tuple(evolve(each, game=str(events[each.game])) for each in games)
        for games in (found.disagreements, found.thrown_wins)
    )
    engines = tuple(
        evolve(each, by_opening=dict(list(each.by_opening.items())[:_OPENINGS_AN_ENGINE]))
        for each in found.engines
    )
    return evolve(found, engines=engines, disagreements=disagreements, thrown_wins=thrown_wins)
