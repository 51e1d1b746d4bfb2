"""The page of an event that no run of cuplog's is playing: its account, turned back by rounds."""

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, pairwise, takewhile

from attrs import evolve

from cuplog.adapters.jobs.rating.rating_inputs import recorded_moves_key
from cuplog.adapters.logs.log import Log
from cuplog.adapters.web.event_page import (
    RACE_BUDGET,
    analysis_of,
    kind_of,
    label_after,
    moment_of,
    page_of,
)
from cuplog.adapters.web.game_texts import with_games
from cuplog.adapters.web.moments import NOTABLE_GAMES, for_the_page, round_story
from cuplog.adapters.web.page_data import FixtureRow, GameRow, Moment, Page, thinned
from cuplog.domain.game.ids import Stage
from cuplog.domain.input_limits import MAX_GAMES_WITH_MOVES, MAX_MOMENTS
from cuplog.domain.rules.human_event import Award
from cuplog.projections.forecast import scores
from cuplog.projections.forecast.evaluation import truth_of
from cuplog.projections.forecast.result import Forecast
from cuplog.projections.forecast.settings import ModelSettings
from cuplog.projections.forecast.storytelling import key_games, round_of, with_win_odds
from cuplog.projections.imported.brackets import matches_of_games
from cuplog.projections.results.account import Account
from cuplog.projections.results.engine_stats import StatsFold
from cuplog.projections.results.incidents import incident
from cuplog.projections.results.observed import observed_elsewhere
from cuplog.projections.results.recorded_game import RecordedGame
from cuplog.projections.statistics.pool import Played, Pool

# For a Swiss or a knockout, of which a page has many forecasts.
_RUNS = 5000
# Players times moments, beyond which only the latest moment has statistics.
_MOST_STATISTICS = 1500

# Gives the games up to the end of that round, or with None all of them.
_PoolUpTo = Callable[[int | None], Pool]


def listed_page(account: Account, settings: ModelSettings) -> Page:
    """Return the page of a cup file or a tournament file, which has no games to play through."""

    def pool_up_to(last: int | None) -> Pool:
        pool, names = Pool(), account.names
        for number in (n for n in account.round_numbers if last is None or n <= last):
            for game in account.games_in(number).elements():
                if game.half_points is not None and not isinstance(game, Award):
                    pool.add(Played(names[game.white], names[game.black], game.half_points))
        return pool

    return _page(account, settings, pool_up_to)


def recorded_page(log: Log, account: Account, settings: ModelSettings, all_moves: bool) -> Page:
    """Return the page of a log of games that were played elsewhere."""
    assert log.recorded
    recorded, listed = log.recorded, list(log.recorded.games)
    slots = (
        {game.fact.number: slot for slot, game in log.fitted_cup.slots.items()}
        if log.fitted_cup
        else {}
    )
    in_match = {number: (slot.round, slot.match) for number, slot in slots.items()}
    in_match = in_match or matches_of_games(account.bracket, listed)
    rounds = {number: round_number for number, (round_number, _) in in_match.items()}

    keys = {game.fact.number: recorded_moves_key(game, log) for game in listed}

    def pool_up_to(last: int | None) -> Pool:
        pool = Pool()
        for game in _up_to(listed, rounds, last):
            slot = slots.get(game.fact.number)
            if game.was_played and game.is_main and not (slot and slot.stage is not Stage.MAIN):
                pool.add(_played(game, keys[game.fact.number]))
        return pool

    page = _page(account, settings, pool_up_to)
    moments = [evolve(each, event=log.end.number, head=log.end.hash) for each in page.moments]
    if len(listed) <= MAX_GAMES_WITH_MOVES:
        moments = list(_with_statistics(moments, log, listed, rounds))
    numbers = {player.name: number for number, player in enumerate(page.players)}
    rows: list[GameRow] = [
        (
            game.entry.number,
            str(slots.get(game.fact.number) or game.tag("Round")),
            numbers[game.white],
            numbers[game.black],
            game.result,
            game.tag("Termination"),
            game.fact.opening.name,
        )
        for game in listed
        if {game.white, game.black} <= numbers.keys()
    ]
    incidents = []
    log.fold(lambda entry: incidents.append(incident(entry, recorded.definition)))
    page = evolve(
        page,
        moments=moments,
        incidents=list(filter(None, incidents)),
        match_of={
            g.entry.number: in_match[g.fact.number] for g in listed if g.fact.number in in_match
        },
    )
    return with_games(
        page, log.path, rows, {game.entry.number: game for game in listed}, log.roster, all_moves
    )


def _page(account: Account, settings: ModelSettings, pool_up_to: _PoolUpTo) -> Page:
    if account.players and not account.format.lists_every_game:
        settings = evolve(settings, runs=settings.runs or _RUNS)
    stops = _stops(account)
    previous = dict(zip(account.rounds_over, [0, *account.rounds_over], strict=False))
    last_over = max((number for number, _ in stops if number is not None), default=None)
    moments, forecasts = list[Moment](), dict[int, Forecast]()
    for number, then in stops:
        is_latest = then is stops[-1][1]
        pool = pool_up_to(None if is_latest else number)
        moment = moment_of(then, pool, "Now", then.bracket.games, _games_left(then))
        analysis = analysis_of(then, pool, settings)
        if number is not None:
            moment = evolve(moment, label=label_after(number), after_round=number or None)
        if number is not None and (found := analysis.forecast):
            forecasts[number], before = found, forecasts.get(previous.get(number, 0))
            # Key games take many more forecasts, so only the latest story has them.
            has_stakes = number == last_over and not account.finished
            stakes = key_games(then, found, number, settings, RACE_BUDGET) if has_stakes else ()
            played = with_win_odds(round_of(account, number), account, settings)
            story = round_story(played, before or found, found, then.finished, stakes)
            analysis = evolve(analysis, story=story if before or not number else None)
        moments.append(evolve(moment, analysis=analysis))
    return evolve(
        page_of(account, settings),
        moments=_sharing_matches(moments),
        fixtures=list(_fixture_rows(account)),
        scores=_scores(account, forecasts) if account.format.lists_every_game else None,
    )


def _stops(account: Account) -> list[tuple[int | None, Account]]:
    """Return the moments, each with the round that it follows unless a later game has ended."""
    if kind_of(account) == "match" or not (account.players or account.status.rounds):
        return [(None if account.bracket.games else 0, account)]
    numbers = thinned([0, *account.rounds_over], MAX_MOMENTS)
    stops: list[tuple[int | None, Account]] = [(n, account.after_round(n)) for n in numbers]
    if stops[-1][1].bracket.games < account.bracket.games:
        return [*stops, (None, account)]
    return [*stops[:-1], (numbers[-1], account)]


def _games_left(account: Account) -> int:
    bracket = account.bracket
    if account.format.schedule() is None:
        return 0
    return sum(
        sum(m.colours_left) for m in chain(bracket.open_matches, *bracket.scheduled_rounds())
    )


def _sharing_matches(moments: Sequence[Moment]) -> list[Moment]:
    """Have each moment take its first matches from the one before, where they are the same."""
    shared = [*moments[:1]]
    for before, moment in pairwise(moments):
        alike = takewhile(bool, map(operator.eq, before.matches, moment.matches))
        count = sum(alike)
        shared.append(evolve(moment, matches=moment.matches[count:], earlier_matches=count))
    return shared


def _fixture_rows(account: Account) -> Iterator[FixtureRow]:
    if not account.players:
        return
    for match in chain(account.bracket.matches, *account.bracket.rounds_ahead):
        for game in () if match.is_made_up else match.main_games().elements():
            result = None if isinstance(game, Award) else game.half_points
            yield game.round, game.white, game.black, result


def _scores(account: Account, forecasts: Mapping[int, Forecast]) -> scores.Scores | None:
    """Score those forecasts that `evaluate` would make. They are given by the round before."""
    truth = truth_of(account)
    last_played = max((game.round for game in truth.games), default=0)
    following = zip([0, *account.round_numbers], account.start_rounds, strict=False)
    tried = {
        start: forecasts[number].odds
        for number, start in following
        if number in forecasts and start <= last_played
    }
    return scores.evaluate(tried, truth).overall if tried else None


def _up_to(
    games: Sequence[RecordedGame], rounds: Mapping[int, int], last: int | None
) -> list[RecordedGame]:
    if last is None:
        return list(games)
    return [game for game in games if rounds.get(game.fact.number, last + 1) <= last]


def _played(game: RecordedGame, moves_key: int) -> Played:
    return Played(
        white=game.white,
        black=game.black,
        half_points=game.result.half_points[0],
        pair_key=game.pair_key,
        opening=game.tag("Opening") or game.tag("ECO"),
        termination=game.termination or "normal",
        moves_key=moves_key,
    )


def _with_statistics(
    moments: Sequence[Moment], log: Log, games: Sequence[RecordedGame], rounds: Mapping[int, int]
) -> Iterator[Moment]:
    definition, counted = log.recorded.definition if log.recorded else None, set[int]()
    assert definition
    fold = StatsFold(definition.name, NOTABLE_GAMES)
    for entrant in definition.entrants:
        fold.enter(entrant.name, None)
    events = {str(game.fact.number): game.entry.number for game in games}
    is_small = len(definition.entrants) * len(moments) <= _MOST_STATISTICS
    for moment in moments:
        is_latest = moment is moments[-1]
        if not (moment.analysis and (is_small or is_latest)):
            yield moment
            continue
        for game in _up_to(games, rounds, None if is_latest else moment.after_round or 0):
            if game.fact.number not in counted:
                counted.add(game.fact.number)
                fold.add(
                    observed_elsewhere(game, log.record(game.entry)) if game.was_played else None
                )
        statistics = for_the_page(fold.result(), events) if counted else None
        yield evolve(moment, analysis=evolve(moment.analysis, statistics=statistics))
