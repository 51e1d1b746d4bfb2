"""The tiebreaks of the reference and its variant, for an event that states none. Compiled."""

import numpy as np

from cuplog.projections.forecast.people.game_list import Ints
from cuplog.projections.forecast.people.lanes import LANES, Results, Singles
from cuplog.projections.kernels import BARE, kernel
from cuplog.projections.statistics.game_odds import Floats


def tiebreak_keys(points: Singles, results: Results, white: Ints, black: Ints, most: int) -> Floats:
    """Return whole numbers that rank by points, then Sonneborn-Berger, then wins.

    They are by batch, player and lane, as `points` are. Nobody has as many as `most` wins.
    """
    keys = np.multiply(points, 4.0 * most**3, dtype=float)
    _add_games(keys, points, results, white, black, float(most))
    return keys


@kernel(**BARE)
def _add_games(
    keys: Floats, points: Singles, results: Results, white: Ints, black: Ints, most: float
) -> None:
    for batch in range(len(results)):
        for game in range(len(white)):
            row = results[batch, game]
            for side in range(2):
                own = keys[batch, black[game] if side else white[game]]
                theirs = points[batch, white[game] if side else black[game]]
                for lane in range(LANES):
                    score = np.float64(2 - row[lane] if side else row[lane])
                    own[lane] += score * theirs[lane] * most + (score == 2)
