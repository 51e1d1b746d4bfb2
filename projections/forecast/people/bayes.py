"""The default model: Davidson's, with everything that is not known given a distribution.

Each player has a true strength near what the rating and its trend say, and a liking for draws.
Results update these, and every simulated event draws its own values, so a surprise persists.
"""

import numpy as np

from cuplog.projections.forecast.people.beliefs import learnt
from cuplog.projections.forecast.people.game_list import OPEN, GameList
from cuplog.projections.forecast.people.lanes import LANES, Results, Singles, steps
from cuplog.projections.forecast.people.parameters import Bayes, Reference
from cuplog.projections.forecast.people.prior import prior_of
from cuplog.projections.forecast.people.random_numbers import normal, uniform
from cuplog.projections.forecast.people.reference import speed_odds
from cuplog.projections.forecast.people.styles import Styles
from cuplog.projections.forecast.people.ties import PLAYOFF_MODES
from cuplog.projections.statistics.game_odds import Floats


def in_last_round(listed: GameList) -> Floats:
    """Return 1 for each fixture in the last round, else 0. An only round does not count as last."""
    rounds = np.array([each.round for each in listed.fixtures])
    first, last = rounds.min(), listed.account.status.rounds
    return np.asarray((rounds == last) & (last > first), float)


class BayesSimulator:
    by_points_alone = True

    def __init__(self, listed: GameList, given: Bayes, styles: Styles | None = None) -> None:
        account, (white, black, self._given) = listed.account, listed.columns
        self.playoff_mode = PLAYOFF_MODES[account.tiebreak.playoff]
        self.playoff_odds = speed_odds(account, Reference())
        late = given.draws_in_last_round * in_last_round(listed)
        found = learnt(prior_of(account, given, styles), white, black, self._given, late)
        self._is_open = is_open = self._given == OPEN
        self._sides = white[is_open], black[is_open]
        centres = [found.gaps[self._sides], found.leans[self._sides] + late[is_open]]
        self._centres = np.array(centres, np.float32)[..., None]
        self._mean = found.mean.astype(np.float32)[:, None]
        self._spread = found.spread[:, found.spread.any(axis=0)].astype(np.float32)

    def play(self, batches: int, chance: np.random.Generator) -> tuple[Results, Floats]:
        results = np.empty((batches, len(self._given), LANES), np.int8)
        results[:] = self._given.astype(np.int8)[:, None]
        # Where nothing is in doubt, as in plain Elo, all lanes have the same odds.
        unknowns, games = self._spread.shape[1], len(self._sides[0])
        worlds = LANES if unknowns else 1
        open_sums = np.zeros((2, games))
        for part in steps(batches, games):
            count = len(results[part])
            win, draw = self._odds(normal(chance, (count, unknowns, worlds)))
            luck = uniform(chance, (count, games, LANES))
            is_won, is_not_lost = luck < win, luck < win + draw
            results[part, self._is_open] = is_won.view(np.int8) + is_not_lost.view(np.int8)
            for total, odds in zip(open_sums, (win, draw), strict=True):
                total += np.einsum("bgw->g", odds)
        sums = np.zeros((len(self._given), 2))
        sums[self._is_open] = open_sums.T * LANES / worlds
        return results, sums

    def _odds(self, noise: Singles) -> tuple[Singles, Singles]:
        """Return the odds of White's win and of a draw, by batch, open game and world."""
        unknowns, (white, black) = self._mean + self._spread @ noise, self._sides
        size = len(self._mean) // 2
        # In place, as new arrays would cost more than the arithmetic.
        win, draw = unknowns.take(white, axis=1), unknowns.take(size + white, axis=1)
        win -= unknowns.take(black, axis=1)
        draw += unknowns.take(size + black, axis=1)
        for weight, centre in zip((win, draw), self._centres, strict=True):
            weight += centre
            np.exp(weight.clip(-30, 30, out=weight), out=weight)
        whole = 1 / win
        whole += win
        whole += draw
        win /= whole
        draw /= whole
        return win, draw
