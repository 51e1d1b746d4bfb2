"""The engine model for an event that is known by its list of games, as from a PGN file."""

import numpy as np

from cuplog.projections.forecast.engines.strengths import Belief
from cuplog.projections.forecast.people.game_list import OPEN, GameList
from cuplog.projections.forecast.people.lanes import LANES, Results
from cuplog.projections.forecast.people.parameters import Reference
from cuplog.projections.forecast.people.reference import speed_odds
from cuplog.projections.forecast.people.ties import PLAYOFF_MODES
from cuplog.projections.statistics.game_odds import Floats

# Batches at a time: few enough for the processor's cache.
_STEP = 4


class EngineSimulator:
    """Simulates the open games of an engine event. Each run has a world of its own."""

    by_points_alone = True

    def __init__(self, listed: GameList, belief: Belief) -> None:
        self.playoff_mode = PLAYOFF_MODES[listed.account.tiebreak.playoff]
        white, black, self._given = listed.columns
        self._belief, self._is_open = belief, self._given == OPEN
        size = listed.size
        sides, self._games = np.unique((white * size + black)[self._is_open], return_inverse=True)
        self._sides = np.divmod(sides, size)
        self.playoff_odds = speed_odds(listed.account, Reference())

    def play(self, batches: int, chance: np.random.Generator) -> tuple[Results, Floats]:
        results = np.empty((batches, len(self._given), LANES), np.int8)
        results[:], sums = self._given[:, None], np.zeros((len(self._given), 2))
        worlds = self._belief.sample(batches * LANES, chance)
        for batch in range(0, batches, _STEP):
            some = worlds[batch * LANES : (batch + _STEP) * LANES]
            win, loss = (each.T[self._games] for each in some.decisive(*self._sides))
            luck = chance.random(win.shape, np.float32)
            scores = (luck < win).astype(np.int8) + (luck < 1 - loss)
            by_batch = scores.reshape(len(win), len(some) // LANES, LANES).swapaxes(0, 1)
            results[batch : batch + _STEP, self._is_open] = by_batch
            wins, losses = (each.sum(axis=1).astype(float) for each in (win, loss))
            sums[self._is_open] += np.stack([wins, (len(some) - wins - losses).clip(0)], -1)
        return results, sums
