"""The reference's experimental variant: ordered-logit odds, with streaks in place of refits."""

import math

import numpy as np

from cuplog.projections.forecast.people.game_list import OPEN, GameList
from cuplog.projections.forecast.people.lanes import LANES, Results
from cuplog.projections.forecast.people.parameters import OrderedLogit
from cuplog.projections.forecast.people.reference import projected
from cuplog.projections.forecast.people.ties import COIN_KNOCKOUT
from cuplog.projections.statistics.game_odds import Floats

_PER_ELO = math.log(10) / 400
_PER_STREAK = 0.2


def _odds(gap: Floats, draw_rate: float) -> Floats:
    """Return the odds of White's win and of a draw, along a new last axis."""
    margin = math.log((1 + draw_rate) / (1 - draw_rate))
    win, loss = (0.5 + 0.5 * np.tanh((sign * gap - margin) / 2) for sign in (1, -1))
    return np.stack([win, 1 - win - loss], -1)


class OrderedLogitSimulator:
    by_points_alone = False

    def __init__(self, listed: GameList, given: OrderedLogit) -> None:
        theta = (
            projected(listed.account, given.lookahead_factor, given.velocity_time_decay) * _PER_ELO
        )
        theta -= theta.mean(axis=0)
        freedom = given.iw_degrees_of_freedom + len(theta)
        spread = theta.T @ theta + (freedom - 4) * given.epistemic_variance * np.eye(3)
        self._strengths = theta[:, 0] + theta[:, 1:] @ np.linalg.solve(
            spread[1:, 1:], spread[1:, 0]
        )
        self._columns, self._given = listed.columns, given
        self._edge = given.initial_white_adv * _PER_ELO
        rates = enumerate((given.draw_rate_rapid, given.draw_rate_blitz), 1)
        self.playoff_mode = COIN_KNOCKOUT
        self.playoff_odds = np.array(
            [_odds(theta[:, None, at] - theta[:, at] + self._edge, rate) for at, rate in rates]
        )

    def play(self, batches: int, chance: np.random.Generator) -> tuple[Results, Floats]:
        games = len(self._columns[0])
        results, sums = np.empty((batches, games, LANES), np.int8), np.zeros((games, 2))
        streaks = np.zeros((len(self._strengths), batches, LANES))
        for game, (white, black, given) in enumerate(zip(*self._columns, strict=True)):
            gap = self._strengths[white] - self._strengths[black] + self._edge
            odds = _odds(
                gap + _PER_STREAK * (streaks[white] - streaks[black]),
                self._given.draw_rate_classical,
            )
            drawn = (chance.random((batches, LANES, 1)) < odds.cumsum(axis=-1)).sum(axis=-1)
            results[:, game], sums[game] = drawn if given == OPEN else given, odds.sum(axis=(0, 1))
            for player, side in ((white, 1), (black, -1)):
                step = side * (results[:, game] - 1)
                streaks[player] = np.where(streaks[player] * step > 0, streaks[player], 0) + step
        return results, sums
