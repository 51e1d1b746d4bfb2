"""The arrays in which the models simulate a list of games: many runs side by side, in lanes."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

# The runs in a batch.
LANES = 256
# Larger arrays leave the processor's cache, and the allocator hands each back to the system.
_GAMES_A_STEP = 2**16

Singles = NDArray[np.float32]
# White's half-points, by batch, game and lane.
Results = NDArray[np.int8]


def steps(batches: int, games: int) -> Iterator[slice]:
    """Yield the batches a few at a time, for arrays of so many games."""
    step = max(1, _GAMES_A_STEP // (LANES * max(1, games)))
    return (slice(start, start + step) for start in range(0, batches, step))
