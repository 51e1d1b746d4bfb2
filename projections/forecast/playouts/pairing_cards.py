"""The cards of a Swiss in many runs, which grow as each run's rounds are paired."""

import numpy as np

from cuplog.projections.forecast.playouts.cards import Cards
from cuplog.projections.forecast.playouts.dice import Ints
from cuplog.projections.forecast.playouts.sides import Sides
from cuplog.projections.kernels import BARE, kernel

# What a card sums up. The balance is Whites less Blacks.
POINTS, WINS, BLACKS, BALANCE, STREAK, BYES, COUNT = range(7)


class PairingCards:
    """The players' pairing cards in many runs.

    `sums` are by kind, run and player; `opponents` and `scores` by run, player and encounter.

    Only cards `for_criteria` have `scores`, wins and Blacks.
    """

    def __init__(self, runs: int, size: int, most_encounters: int, for_criteria: bool) -> None:
        self.sums: Ints = np.zeros((7, runs, size), np.int32)
        self.opponents: Ints = np.zeros((runs, size, most_encounters), np.int16)
        self.scores: Ints = np.zeros((runs, size, most_encounters * for_criteria), np.int32)

    def enter(
        self, players: Ints, others: Ints, scores: Ints, wins: Ints, blacks: Ints, colours: Ints
    ) -> None:
        """Enter one side of some encounters on the cards.

        The arrays are by run and encounter; the last two by encounter alone.

        A colour is 1 for White, -1 for Black, and 0 if the pairing is to take no notice of it.
        """
        # Arrays of another type or layout would have the kernel compiled again.
        columns = players, others, scores, wins, blacks, colours
        alike = (np.ascontiguousarray(each, np.int64) for each in columns)
        _enter(self.sums, self.opponents, self.scores, *alike)

    def final(self) -> Cards:
        runs, size, most = self.scores.shape
        return Cards(
            points=self.sums[POINTS],
            wins=self.sums[WINS],
            blacks=self.sums[BLACKS],
            byes=self.sums[BYES],
            sides=Sides(size, np.arange(size).repeat(most)),
            opponents=self.opponents[..., :most].reshape(runs, -1),
            scores=self.scores.reshape(runs, -1),
            is_filled=(np.arange(most) < self.sums[COUNT, ..., None]).reshape(runs, -1),
        )


@kernel(**BARE)
def _enter(
    sums: Ints,
    all_opponents: Ints,
    all_scores: Ints,
    players: Ints,
    others: Ints,
    scores: Ints,
    wins: Ints,
    blacks: Ints,
    colours: Ints,
) -> None:
    for run in range(len(players)):
        for at in range(players.shape[1]):
            # An unsigned index needs no test for whether it counts from the end.
            one, colour = np.uint64(players[run, at]), colours[at]
            count, streak = np.uint32(sums[COUNT, run, one]), sums[STREAK, run, one]
            all_opponents[run, one, count] = others[run, at]
            sums[COUNT, run, one] = count + 1
            sums[POINTS, run, one] += scores[run, at]
            sums[BALANCE, run, one] += colour
            sums[STREAK, run, one] = streak * (streak * colour >= 0) + colour
            if all_scores.shape[2]:
                all_scores[run, one, count] = scores[run, at]
                sums[WINS, run, one] += wins[run, at]
                sums[BLACKS, run, one] += blacks[at]
