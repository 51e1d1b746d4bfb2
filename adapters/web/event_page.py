"""An event's account as the dashboard's data. Every page of an event is made of these parts."""

import math
from collections import Counter

from attrs import asdict, evolve

from cuplog.adapters.views.conditions import terms_of
from cuplog.adapters.views.standings import status_notes, status_text
from cuplog.adapters.web.moments import ratings_in_detail
from cuplog.adapters.web.packed_json import packed_json
from cuplog.adapters.web.page_data import (
    Analysis,
    Duel,
    Kind,
    Model,
    Moment,
    Page,
    Player,
)
from cuplog.domain.game.ids import Stage
from cuplog.domain.input_limits import MAX_PAGE_FORECAST_FIELD
from cuplog.domain.rules.entrants import NO_PROFILE
from cuplog.projections.forecast.models import has_model
from cuplog.projections.forecast.playouts.contest import games_left
from cuplog.projections.forecast.playouts.from_account import contest_of
from cuplog.projections.forecast.predict import forecast
from cuplog.projections.forecast.race import enough_to_clinch
from cuplog.projections.forecast.result import Forecast
from cuplog.projections.forecast.settings import ModelSettings
from cuplog.projections.forecast.what_if import what_if_of
from cuplog.projections.results.account import Account
from cuplog.projections.results.bracket import Bracket
from cuplog.projections.results.sprt_progress import at_stop, sprt_progress
from cuplog.projections.results.upcoming import Basis
from cuplog.projections.statistics.elo import Tally
from cuplog.projections.statistics.match import MatchStatistics, match_statistics
from cuplog.projections.statistics.pool import Pool

# In search nodes, for each proof of the title race.
RACE_BUDGET = 2000
# Further from the end, nobody counts the points that are missing.
_MOST_GAMES_TO_CLINCH = 200

# Two players, and the games left between them.
_Remaining = list[tuple[int, int, int]]


def kind_of(account: Account) -> Kind:
    """Return how the page lays out the event: as one contest, a tree, a table or a tune's paths."""
    format = account.format
    if format.is_tune:
        return "tune"
    if format.needs_winner:
        return "cup"
    is_duel = format.is_duel or (not format.is_seeded and len(account.names) == 2)
    return "match" if is_duel else "league"


def page_of(account: Account, settings: ModelSettings) -> Page:
    """Return what is known of the event before any game."""
    definition, format, kind = account.definition, account.format, kind_of(account)
    test, words = definition.sprt, {"cup": "{} cup", "tune": "tune"}
    terms = {}
    if format.is_seeded:
        terms = {
            "Format": format.description,
            **terms_of(definition),
            "Site": definition.site,
            "Hardware": definition.hardware,
        }
    name = "SPRT" if test else words.get(kind, "{}").format(format.name.replace("-", " "))
    return Page(
        kind=kind,
        name=definition.name,
        format=name if format.round_count() or account.players else "",
        rounds=max(format.round_count(), len(account.bracket.rounds) * bool(account.players)),
        players=_players(account),
        is_of_engines=account.is_of_engines,
        is_scheduled=format.lists_every_game,
        conditions=[(name, text) for name, text in terms.items() if text],
        model=_model_of(account, settings) if has_model(account) else None,
        test=test,
        llr_bounds=test.bounds if test else None,
        parameters=[evolve(each, origin="") for each in definition.parameters],
        findings=[evolve(each, examples=()) for each in account.findings],
    )


def moment_of(account: Account, pool: Pool, label: str, games: int, games_left: int = 0) -> Moment:
    """Return the part of a moment that is quick to make."""
    matches, status = account.matches, account.status
    # The lower trees of a placement cup show only as far as they are paired.
    upcoming = (
        each
        for each in matches.upcoming
        if each.basis is Basis.PAIRED or (each.basis is Basis.BRACKET and each.places[0] == 1)
    )
    return Moment(
        label=label,
        status=status_text(status),
        notes=status_notes(account.standings),
        games=games,
        games_left=games_left,
        table=account.standings,
        # A late engine shifts the seeds, but a player keeps its number.
        by_seed=[each - 1 for each in account.definition.by_seed],
        matches=matches.matches,
        upcoming=tuple(upcoming),
        next_opponents=matches.next_opponents,
        duel=_duel(account.bracket, pool, games_left) if kind_of(account) == "match" else None,
    )


def label_after(number: int) -> str:
    """Return the label of the moment after that round. Round 0 is the start."""
    return f"After round {number}" if number else "Start"


def analysis_of(account: Account, pool: Pool, settings: ModelSettings) -> Analysis:
    """Return the part of a moment that is slow to make, less its story and its statistics."""
    analysis = Analysis(pool=ratings_in_detail(pool))
    if len(account.names) > MAX_PAGE_FORECAST_FIELD or not has_model(account):
        return analysis
    found = forecast(account, settings, RACE_BUDGET)
    what_if = what_if_of(account, settings, found.odds)
    if account.format.goes_by_points and account.format.schedule() is not None:
        remaining = games_left(contest_of(account))
        analysis = evolve(
            analysis,
            most_points=_most_points(account, found, remaining),
            favourite_needs=_favourite_needs(account, found, remaining),
        )
    return evolve(
        analysis,
        forecast=_as_scheduled(found),
        what_if=packed_json(what_if) if what_if else None,
    )


def main_tally(bracket: Bracket) -> Tally:
    """Return the score of a contest between two, from the first seed's side."""
    return sum((match.stages[Stage.MAIN].tally for match in bracket.matches), Tally())


def _players(account: Account) -> list[Player]:
    if account.players:
        return [
            Player(each.name, **each.known_elos, fide_id=each.fide_id, contends=True, profile=None)
            for each in account.players
        ]
    definition = account.definition
    contenders = definition.league.gauntlet_seeds if account.format.ranks_by_share else math.inf
    return [
        Player(
            each.name,
            each.elo,
            contends=definition.seed_of(entrant_id) <= contenders,
            profile=None if each.profile == NO_PROFILE else each.profile,
        )
        for entrant_id, each in enumerate(definition.entrants, 1)
    ]


def _model_of(account: Account, settings: ModelSettings) -> Model:
    if settings.has_engine_model_for(account):
        return Model("Engine ratings", settings.assumptions.given)
    return Model(type(settings.parameters).__name__, asdict(settings.parameters))


def duel_statistics(bracket: Bracket, pool: Pool) -> MatchStatistics:
    """Return the figures of a contest between two, from the first seed's side."""
    definition = bracket.definition
    tally, stop = at_stop(bracket, definition.by_seed[0]) or (main_tally(bracket), None)
    distinct = pool.distinct_between(*map(definition.name_of, definition.by_seed))
    return match_statistics(tally, sprt=definition.sprt, stop=stop, distinct=distinct)


def _duel(bracket: Bracket, pool: Pool, games_left: int) -> Duel:
    figures = duel_statistics(bracket, pool)
    if test := sprt_progress(bracket, games_left):
        return Duel(evolve(figures, llr=test.llr), test.games_left)
    return Duel(figures, games_left)


def _as_scheduled(found: Forecast) -> Forecast:
    """Leave out the odds of games that were made up, and the findings' examples, with paths."""
    names = found.odds.names
    made_up = {(number, f"{names[white]}|{names[black]}") for number, white, black in found.made_up}
    games = {
        number: kept
        for number, odds in found.game_probs.items()
        if (kept := {sides: each for sides, each in odds.items() if (number, sides) not in made_up})
    }
    findings = [evolve(each, examples=()) for each in found.findings]
    return evolve(found, game_probs=games, findings=findings)


def _most_points(account: Account, found: Forecast, remaining: _Remaining) -> list[float]:
    left = Counter[int]()
    for one, other, games in remaining:
        left.update({one: games, other: games})
    win = account.definition.scoring.win
    return [own / 2 + win * left[player] for player, own in enumerate(found.half_points)]


def _favourite_needs(account: Account, found: Forecast, remaining: _Remaining) -> float | None:
    if not found.favourite or account.definition.sprt or account.format.ranks_by_share:
        return None
    player = list(found.odds.names).index(found.favourite)
    if sum(games for *pair, games in remaining if player in pair) > _MOST_GAMES_TO_CLINCH:
        return None
    needed = enough_to_clinch(player, found.half_points, remaining, account.definition.scoring)
    return needed / 2 if needed else None
