"""Sums for each player over its sides of the encounters, in many runs at once."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cuplog.projections.forecast.playouts.dice import Ints
from cuplog.projections.statistics.game_odds import Floats

Numbers = NDArray[Any]


class Sides:
    """Whose each side is. An encounter has two sides, one for either player.

    Values are given by run and side, and returned by run and player. They are quickest with the
    runs next to each other in memory, as numpy's innermost loops are then long ones.
    """

    def __init__(self, size: int, players: Ints) -> None:
        self.players = players
        self.counts: Ints = np.bincount(players, minlength=size)
        in_order, starts = np.argsort(players, kind="stable"), self.counts.cumsum() - self.counts
        # Players who have equally many sides make one array, and a gauntlet needs no padding.
        self._groups = []
        for count in set(self.counts.tolist()) - {0}:
            group = np.flatnonzero(self.counts == count)
            self._groups.append((group, in_order[starts[group, None] + np.arange(count)]))

    def totals(self, values: Numbers) -> Numbers:
        kind = np.promote_types(values.dtype, np.int32)
        return self._reduced(np.add, values, np.zeros((len(self.counts), len(values)), kind).T)

    def lowest(self, values: Numbers) -> Floats:
        """Return each player's lowest value, or infinity if it has none."""
        return self._reduced(np.minimum, values, np.full((len(self.counts), len(values)), np.inf).T)

    def _reduced(self, operation: np.ufunc, values: Numbers, found: Numbers) -> Numbers:
        values = np.asfortranarray(values)
        for group, sides in self._groups:
            found[:, group] = operation.reduce(values[:, sides], axis=2, dtype=found.dtype)
        return found
