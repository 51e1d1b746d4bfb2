"""Forecast an event: the odds, together with the points so far and the race for the title."""

from itertools import chain

from attrs import evolve

from cuplog.domain.formats.table import PlaceRange, shared_places
from cuplog.domain.input_limits import MAX_RACERS
from cuplog.domain.rules.tiebreak import Playoff, Tiebreak
from cuplog.projections.findings import Action, Finding, Findings
from cuplog.projections.forecast import paths
from cuplog.projections.forecast.cuts import Cuts, with_cuts
from cuplog.projections.forecast.models import check_model, odds_of
from cuplog.projections.forecast.people.parameters import Bayes
from cuplog.projections.forecast.people.prior import styles_of
from cuplog.projections.forecast.playouts.contest import Contest, games_left
from cuplog.projections.forecast.playouts.from_account import contest_of, likely_leavers
from cuplog.projections.forecast.playouts.still_open import places_open
from cuplog.projections.forecast.race import DEFAULT_BUDGET, Chances, title_race
from cuplog.projections.forecast.result import Forecast, forecast_of
from cuplog.projections.forecast.settings import ModelSettings
from cuplog.projections.results.account import Account
from cuplog.projections.results.standings import points_of, standings_of

# In a Swiss, if they are within its upper half.
_USUAL_TOP = (3, 10)


def forecast(
    account: Account,
    settings: ModelSettings,
    budget: int = DEFAULT_BUDGET,
    path_for: int | None = None,
) -> Forecast:
    """Return the event's forecast.

    `budget` is in search nodes for each proof. `path_for` is a player who wants the title.
    """
    check_model(account)
    contest, format = contest_of(account), account.format
    if path_for is not None:
        paths.check_path(account, contest)
    odds = odds_of(account, settings, contest)
    found = forecast_of(account.name, odds, _points(account), _race(account, contest, budget))
    found = evolve(
        found, findings=[*account.findings, *_guesses(account)], made_up=_made_up(account)
    )
    if account.players:
        found = _with_stated_rules(found, account, settings, contest.is_over)
    if format.by_points(()):
        found = with_cuts(found, Cuts(top=[k for k in _USUAL_TOP if 2 * k <= contest.size]))
    if path_for is None:
        return found
    return paths.with_path(found, account, contest, settings, path_for, budget)


def final_places(account: Account) -> list[PlaceRange]:
    """Return each player's places once no game is left, by the tiebreaks that the event states."""
    bracket = account.outlook
    bracket = evolve(bracket, finished=True, extra_points=bracket.extra_points + bracket.byes_ahead)
    definition, format = bracket.definition, bracket.format
    if format.needs_winner or format.deciding_criteria == definition.league.criteria:
        places = {row.entrant_id: row.rank_range for row in standings_of(bracket).rows}
    else:
        ranked = points_of(bracket).ranked(definition.ids, (), by_fewer_byes=format.ranks_by_byes)
        places = shared_places(ranked)
    return [places[each] for each in definition.ids]


def _points(account: Account) -> list[int]:
    """Return each player's half-points, with the assumed games and the byes to come."""
    bracket = account.outlook
    points = points_of(bracket).half_points
    for bye in bracket.byes_ahead:
        points[bye.entrant_id] += bye.scored(bracket.definition.scoring)
    return [points[each] for each in bracket.definition.ids]


def _race(account: Account, contest: Contest, budget: int) -> list[Chances]:
    format = account.format
    if account.finished or (contest.is_over and not format.needs_winner):
        return [Chances(*places) for places in final_places(account)]
    if format.schedule() is None:
        return places_open(contest)
    is_too_large = contest.size > MAX_RACERS and not format.lists_every_game
    # A test may end before its schedule does.
    if not format.goes_by_points or account.definition.sprt or is_too_large:
        return [Chances(None, None)] * contest.size
    return title_race(contest.half_points, games_left(contest), budget, account.definition.scoring)


def _guesses(account: Account) -> list[Finding]:
    findings = Findings()
    for each in sorted(likely_leavers(account)):
        kind = "missed the last two rounds, so taken to have left"
        findings.note(Action.GUESSED, kind, account.names[each], "player")
    return findings.listed()


def _made_up(account: Account) -> frozenset[tuple[int, int, int]]:
    bracket = account.bracket
    matches = (m for m in chain(bracket.matches, *bracket.rounds_ahead) if m.is_made_up)
    return frozenset((g.round, g.white, g.black) for match in matches for g in match.main_games())


def _with_stated_rules(
    found: Forecast, account: Account, settings: ModelSettings, is_over: bool
) -> Forecast:
    """Add whose model the event got and how its ties are broken, as a list of games leaves both
    open.
    """
    format, tiebreak = account.format, account.tiebreak
    if not format.lists_every_game:
        tiebreak = Tiebreak(tiebreak.criteria)  # a Swiss is forecast without its playoff
    leaders = tuple(name for name, race in found.title_race.items() if race.best_place == 1)
    is_a_tie = is_over and len(leaders) > 1 and tiebreak.playoff is Playoff.SHARED
    return evolve(
        found,
        tiebreak=None if format.needs_winner else str(tiebreak),
        players="engines" if settings.has_engine_model_for(account) else "people",
        known_styles=None if is_over else _known_styles(account, settings) or None,
        tied_for_first=leaders if is_a_tie else None,
    )


def _known_styles(account: Account, settings: ModelSettings) -> dict[str, str]:
    """Map each player whose style the model knows to the name that it has on record."""
    if settings.has_engine_model_for(account) or not isinstance(settings.parameters, Bayes):
        return {}
    styles = zip(account.players, styles_of(account, settings.parameters), strict=True)
    return {player.name: style.name for player, style in styles if style.name}
