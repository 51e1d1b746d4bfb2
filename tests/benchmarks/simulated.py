"""Slots whose games end at once, with a record of the usual size. Dask workers preload this."""

import random

from cuplog.adapters.slots.local import LocalSlots
from cuplog.adapters.slots.orders import Play, Played
from cuplog.domain.game.record import GameRecord
from tests.support.simulation import BLACK_WINS, DRAW, WHITE_WINS

PLIES = 140
MACHINES = 16
_chance = random.Random(1)
_SQUARES = [file + rank for file in "abcdefgh" for rank in "12345678"]


def _column(most):
    return tuple(_chance.randrange(most) for _ in range(PLIES))


RECORD = GameRecord(
    moves=tuple("".join(_chance.sample(_SQUARES, 2)) for _ in range(PLIES)),
    time_ms=_column(400),
    clock_ms=_column(9000),
    score_cp=_column(300),
    depth=_column(25),
    seldepth=_column(40),
    nodes=_column(10**6),
)


class SimulatedSlots(LocalSlots):
    """Engines are still inspected for real."""

    def __init__(self, *arguments, **keywords):
        super().__init__(*arguments, **keywords)
        self._answers = []
        self._has_inspected = False

    def machines(self):
        if self.busy or not self._has_inspected:
            return super().machines()
        return {f"m{number}": self.size // MACHINES for number in range(MACHINES)}

    def submit(self, order):
        if not isinstance(order, Play):
            self._has_inspected = True
            return super().submit(order)
        self.busy += 1
        outcome = _chance.choice([WHITE_WINS, BLACK_WINS, DRAW])
        return self._answers.append((order, Played(outcome, RECORD)))

    def collect(self, timeout_s):
        answers, self._answers = self._answers, []
        self.busy -= len(answers)
        return answers or super().collect(timeout_s)


def dask_setup(_):
    from cuplog.adapters.slots.cluster import worker

    worker.LocalSlots = SimulatedSlots


if __name__ == "__main__":
    from cuplog.adapters.jobs.playing import play as run
    from cuplog.cli.main import main

    run.LocalSlots = SimulatedSlots
    main()
