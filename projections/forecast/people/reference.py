"""The reference model: strengths for each colour, refitted after every round."""

from itertools import pairwise
from typing import Any

import numpy as np

from cuplog.domain.rules.human_event import Rating
from cuplog.projections.forecast.people.game_list import GameList
from cuplog.projections.forecast.people.lanes import LANES, Results
from cuplog.projections.forecast.people.parameters import Reference
from cuplog.projections.forecast.people.simulation import davidson_odds
from cuplog.projections.forecast.people.ties import PLAYOFF_MODES
from cuplog.projections.results.account import Account
from cuplog.projections.statistics.game_odds import Floats

# A fit ends when no strength moves by this share in a sweep. What error is left is several times
# smaller, and after a simulated round it is of either sign and averages out.
_TOLERANCE_KNOWN = 1e-4
_TOLERANCE_SIMULATED = 0.03


def velocity(rating: Rating, decay: float) -> float:
    """The slope of the history, with more weight on recent and on busy periods."""
    count = len(rating.history)
    times = np.arange(count)
    weights = (1.0 + np.array(rating.games or [0] * count)) * decay ** (count - 1.0 - times)
    if count < 2:
        return 0.0
    times = times - weights @ times / weights.sum()
    spread = weights @ times**2
    return float(weights * times @ np.array(rating.history) / spread) if spread > 1e-12 else 0.0


def projected(account: Account, lookahead: float, decay: float) -> Floats:
    """Return the ratings projected by their trends: classical, rapid and blitz for each player."""
    return np.array(
        [
            [r.elo + lookahead * velocity(r, decay) for r in (p.classical, p.rapid, p.blitz)]
            for p in account.players
        ]
    )


def speed_odds(account: Account, given: Reference) -> Floats:
    speeds = (
        ([player.rapid.elo for player in account.players], given.rapid_nu),
        ([player.blitz.elo for player in account.players], given.blitz_nu),
    )
    return np.array(
        [davidson_odds(np.array(elos), given.initial_white_adv, nu) for elos, nu in speeds]
    )


class ReferenceSimulator:
    by_points_alone = False

    def __init__(self, listed: GameList, given: Reference) -> None:
        account = listed.account
        self.playoff_mode, self.playoff_odds = (
            PLAYOFF_MODES[account.tiebreak.playoff],
            speed_odds(account, given),
        )
        classical, rapid, blitz = projected(
            account, given.lookahead_factor, given.velocity_time_decay
        ).T
        elos = (
            classical
            + given.rapid_form_weight * (rapid - classical)
            + given.blitz_form_weight * (blitz - classical)
        )
        # About the field's mean, so that no product can overflow.
        sides = (elos - elos.mean()).clip(-2000, 2000) + np.array(
            [[0.5], [-0.5]]
        ) * given.initial_white_adv
        defaults = (given.default_aggression_w, given.default_aggression_b)
        aggression = [
            [
                default if (own := player.aggression[side]) is None else own
                for player in account.players
            ]
            for side, default in enumerate(defaults)
        ]
        self._columns = listed.columns
        self._settings: tuple[Any, ...] = (
            (10 ** (sides / 400)).astype(np.float32),
            np.array(aggression, np.float32),
            _refits(listed, given),
            np.array(
                [
                    given.classical_nu * sum(defaults) / 2,
                    given.agg_prior_weight,
                    given.color_bleed,
                    given.standings_aggression,
                ],
                np.float32,
            ),
            given.map_iters,
        )

    def play(self, batches: int, chance: np.random.Generator) -> tuple[Results, Floats]:
        # Only here, as the other models use this module too, and numba is slow to start.
        from cuplog.projections.forecast.people.reference_kernel import play_batches

        luck = chance.random((batches, len(self._columns[0]), LANES), np.float32)
        return play_batches(luck, *self._columns, *self._settings)


def _refits(listed: GameList, given: Reference) -> "np.typing.NDArray[np.float32]":
    """For each game, the prior weight and the tolerance of the fit before it; or zeros."""
    refits = np.zeros((len(listed.fixtures), 2), np.float32)
    for at, (before, fixture) in enumerate(pairwise(listed.fixtures), 1):
        if at == listed.known:
            refits[at] = given.prior_weight_known, max(given.map_tolerance, _TOLERANCE_KNOWN)
        elif at > listed.known and fixture.round != before.round:
            refits[at] = given.prior_weight_sim, max(given.map_tolerance, _TOLERANCE_SIMULATED)
    return refits
