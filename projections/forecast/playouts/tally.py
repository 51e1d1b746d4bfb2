"""From runs to odds. A chunk of runs depends only on the seed and its number."""

import numpy as np

from cuplog.domain.input_limits import MAX_PAIRS_WITH_ODDS
from cuplog.projections.forecast.odds import GameOdds, MatchOdds, Odds, sampling_error
from cuplog.projections.forecast.playouts.contest import (
    Contest,
    Encounter,
    KnockoutContest,
    LeagueContest,
)
from cuplog.projections.forecast.playouts.dice import Dice, Ints, Sample
from cuplog.projections.forecast.playouts.finish import Finish
from cuplog.projections.forecast.playouts.knockout import KnockoutPlayout
from cuplog.projections.forecast.playouts.league import LeaguePlayout
from cuplog.projections.statistics.game_odds import Floats

# In encounters, over all runs.
_CHUNK_WORK = 2**18


def playout_of(contest: Contest) -> LeaguePlayout | KnockoutPlayout:
    if isinstance(contest, KnockoutContest):
        return KnockoutPlayout(contest)
    if not contest.has_unpaired_rounds:
        return LeaguePlayout(contest)
    from cuplog.projections.forecast.playouts.swiss import SwissPlayout

    return SwissPlayout(contest)


def chunk_sizes(runs: int, work: int) -> list[int]:
    most = min(max(1, _CHUNK_WORK // (work + 1)), 2048)
    return [min(most, runs - done) for done in range(0, runs, most)]


def dice_for(sample: Sample, seed: int, number: int, runs: int) -> Dice:
    chance = np.random.Generator(np.random.SFC64([seed, number]))
    return Dice(sample(runs, chance), runs, chance)


def sharing(ranks: Ints) -> Ints:
    """Return how many players have each player's rank, by run and player."""
    cells = ranks + ranks.shape[1] * np.arange(len(ranks))[:, None]
    return np.asarray(np.bincount(cells.ravel())[cells])


def place_counts(players: Ints, ranks: Ints, spans: Ints, field: int) -> Floats:
    """Count the finishes by player and place.

    Each has an equal share of the places that it spans.
    """
    width = ranks.shape[1] + 1
    cells, shares = (players * width + ranks).ravel(), 1 / spans.ravel()
    counts = np.bincount(cells, shares, field * width)
    ends = np.bincount(cells + spans.ravel(), shares, field * width)
    sums = (counts - ends).reshape(field, width).cumsum(axis=1)[:, :-1]
    # The running sum leaves dust where nobody ever stood.
    return np.asarray(sums * (sums > 1e-7))


class Tally:
    """Sums up the runs of one contest, and turns them into odds.

    Those who go out in the same round of a tree are given the best of their places.
    """

    def __init__(self, contest: Contest) -> None:
        size, self._contest = contest.size, contest
        self._games = [
            (each.round, *sides)
            for each in _next_encounters(contest)
            for sides, left in each.games_by_colours
            if left
        ]
        self._runs, self._points = 0, np.zeros(size)
        self._places, self._opponents = np.zeros((size, size)), np.zeros((size, size + 1))
        self._game_odds, self._first_wins = np.zeros((len(self._games), 3)), np.zeros(1)

    def add(self, dice: Dice, finish: Finish) -> None:
        size, ranks = self._contest.size, finish.ranks
        players = dice.in_each_run(range(size))
        spans = sharing(ranks) if isinstance(self._contest, LeagueContest) else np.ones_like(ranks)
        self._runs += dice.runs
        self._places += place_counts(players, ranks, spans, size)
        self._points += finish.half_points.sum(axis=0) / 2
        if self._games:
            _, white, black = map(dice.in_each_run, zip(*self._games, strict=True))
            self._game_odds += dice.odds(white, black).sum(axis=0, dtype=float)
        if finish.first_wins is not None and finish.next_opponents is not None:
            self._first_wins = self._first_wins + finish.first_wins.sum(axis=0)
            np.add.at(self._opponents, (players, finish.next_opponents), 1)

    def odds(self, names: list[str]) -> Odds:
        contest, runs = self._contest, self._runs
        places = (self._places / runs).clip(0, 1)
        games = [
            GameOdds(*game, tuple(odds))
            for game, odds in zip(self._games, (self._game_odds / runs).tolist(), strict=True)
        ]
        found = names, places, self._points / runs, games, runs
        if not isinstance(contest, KnockoutContest):
            is_exact = contest.is_over and runs == 1
            return Odds(*found, 0.0 if is_exact else sampling_error(places, runs))
        matches = [
            MatchOdds(seat.round, seat.match, duel.first, duel.second, wins / runs)
            for (seat, duel), wins in zip(
                contest.undecided.items(), self._first_wins.tolist(), strict=True
            )
        ]
        return Odds(*found, sampling_error(places, runs), matches, self._opponents[:, :-1] / runs)


def _next_encounters(contest: Contest) -> list[Encounter]:
    """Return all open encounters; in a very large league, those of the next rounds."""
    encounters = sorted(contest.open, key=lambda each: each.round)
    if len(encounters) <= MAX_PAIRS_WITH_ODDS:
        return encounters
    return [each for each in encounters if each.round < encounters[MAX_PAIRS_WITH_ODDS].round]
