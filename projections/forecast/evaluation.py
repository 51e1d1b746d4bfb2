"""Hold an event's forecasts, from each round, against what happened."""

import numpy as np
from attrs import evolve

from cuplog.domain.errors import BadInputError
from cuplog.domain.rules.human_event import Award
from cuplog.projections.forecast import scores
from cuplog.projections.forecast.models import check_model, odds_of, usual_runs
from cuplog.projections.forecast.people.game_list import GameList
from cuplog.projections.forecast.people.parameters import PLAIN_ELO
from cuplog.projections.forecast.predict import final_places
from cuplog.projections.forecast.settings import ModelSettings
from cuplog.projections.results.account import Account

# Sampling adds less than 0.2 / runs to a rank RPS, and averages out over an event's rounds.
_SCORING_RUNS = 8192


def for_scoring(account: Account, settings: ModelSettings) -> ModelSettings:
    if settings.runs or not (account.format.lists_every_game and account.is_of_engines):
        return settings
    return evolve(settings, runs=min(_SCORING_RUNS, usual_runs(GameList.of(account), settings)))


def baseline_for(account: Account, settings: ModelSettings) -> ModelSettings:
    """Return the settings of the baseline, which takes ratings at face value and learns nothing."""
    if not account.players:
        return evolve(settings, assumptions=evolve(settings.assumptions, fixed=True))
    # Unless runs are asked for, a Swiss or a knockout gets as few as its own forecast does.
    runs = min(settings.runs, PLAIN_ELO.runs) if settings.runs else None
    return evolve(settings, parameters=PLAIN_ELO, runs=runs)


def truth_of(account: Account) -> scores.Truth:
    games = [
        game
        for number in account.round_numbers
        for game in account.games_in(number).elements()
        if game.score and not isinstance(game, Award)
    ]
    if not account.finished:
        return scores.Truth(games, None, None)
    best = [first for first, _ in final_places(account)]
    if account.format.needs_winner:
        # As in the forecasts, those who go out in the same round get the best of their places.
        places = np.eye(len(best))[np.array(best) - 1]
    else:
        places = scores.places_by_points([-each for each in best])
    rows = sorted(account.standings.rows, key=lambda row: row.entrant_id)
    return scores.Truth(games, places, np.array([row.points for row in rows]))


def evaluate(account: Account, settings: ModelSettings, first: int = 1) -> scores.Scored:
    check_model(account)
    truth = truth_of(account)
    last = max((game.round for game in truth.games), default=0)
    if not (starts := [number for number in account.start_rounds if first <= number <= last]):
        raise BadInputError("it has no results to hold a forecast against")
    odds = {number: odds_of(account.before_round(number), settings) for number in starts}
    return scores.evaluate(odds, truth)
