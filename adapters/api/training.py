"""Positions to train on."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from cuplog.adapters.jobs.reading.export_moves import sieve_for
from cuplog.projections.results.training import GamePositions, Sieve, TrainingPosition


class Positions(Iterator[TrainingPosition]):
    """An iterator of training positions, from `Log.positions`. It can be gone through once."""

    def __init__(
        self,
        sift: Callable[[Sieve], Iterator[GamePositions]],
        keep: str | Iterable[str],
        max_score_cp: int | None,
        unique: bool,
    ) -> None:
        self._sieve = sieve_for([keep] if isinstance(keep, str) else keep, max_score_cp, unique)
        self._positions = chain.from_iterable(game.rows() for game in sift(self._sieve))

    def __next__(self) -> TrainingPosition:
        return next(self._positions)

    @property
    def dropped(self) -> dict[str, int]:
        """How many positions each filter has dropped so far."""
        return {each.value: count for each, count in self._sieve.dropped.items()}
