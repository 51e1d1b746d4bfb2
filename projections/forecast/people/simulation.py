"""Simulating a list of games in chunks. A chunk depends only on the seed and its number, so the
forecast is the same however the chunks are shared out among threads."""

from collections.abc import Iterable
from typing import Protocol

import numpy as np
from attrs import frozen

from cuplog.projections.forecast.odds import GameOdds, Odds, sampling_error
from cuplog.projections.forecast.people.game_list import GameList, Ints
from cuplog.projections.forecast.people.lanes import LANES, Results
from cuplog.projections.forecast.people.ranking import Ranking
from cuplog.projections.forecast.people.ties import Ties
from cuplog.projections.statistics.game_odds import Floats

# Games in a chunk: few enough for the processor's cache, enough to keep Python out of the way.
_CHUNK_GAMES = 2**20


class Simulator(Protocol):
    """A model that simulates a list of games.

    `playoff_odds` are by speed, White and Black: of White's win and of a draw.
    """

    by_points_alone: bool
    playoff_mode: int
    playoff_odds: Floats

    def play(self, batches: int, chance: np.random.Generator) -> tuple[Results, Floats]:
        """Return White's half-points by batch, game and lane, and each game's summed odds.

        The odds are of White's win and of a draw.
        """


@frozen(eq=False)
class Counts:
    runs: int
    places: Ints
    half_points: Ints
    game_odds: Floats


def chunk_sizes(listed: GameList, runs: int) -> list[int]:
    """Return the number of batches in each chunk, with `runs` rounded up to whole batches."""
    batches, most = -(-runs // LANES), max(1, _CHUNK_GAMES // (LANES * len(listed.fixtures)))
    return [min(most, batches - done) for done in range(0, batches, most)]


def run_chunk(
    simulator: Simulator, ranking: Ranking, seed: int, number: int, batches: int
) -> Counts:
    chance = np.random.Generator(np.random.SFC64([seed, number]))
    results, game_odds = simulator.play(batches, chance)
    lots = chance.random((batches, simulator.playoff_odds.shape[1], LANES), np.float32)
    ties = Ties(simulator.by_points_alone, simulator.playoff_mode, simulator.playoff_odds)
    places, half_points = ranking.count(results, lots, ties, int(chance.integers(2**62)))
    return Counts(batches * LANES, places, half_points, game_odds)


def summarise(listed: GameList, chunks: Iterable[Counts]) -> Odds:
    size = listed.size
    runs, places, half_points = 0, np.zeros((size, size)), np.zeros(size)
    odds = np.zeros((len(listed.fixtures), 2))
    for chunk in chunks:
        runs, places = runs + chunk.runs, places + chunk.places
        half_points, odds = half_points + chunk.half_points, odds + chunk.game_odds
    games = [
        GameOdds(each.round, each.white, each.black, (win, draw, max(0.0, 1 - win - draw)))
        for each, (win, draw) in zip(listed.fixtures, (odds / runs).tolist(), strict=True)
        if each.half_points is None
    ]
    places /= runs
    return Odds(
        listed.account.names,
        places,
        half_points / 2 / runs,
        games,
        runs,
        sampling_error(places, runs),
    )


def davidson_odds(elos: Floats, white_advantage: float, nu: float) -> Floats:
    """For every White and Black: the odds of White's win and of a draw."""
    root = 10 ** ((elos[:, None] - elos + white_advantage) / 800)
    return np.stack([root, np.full_like(root, nu)], -1) / (root + nu + 1 / root)[..., None]
