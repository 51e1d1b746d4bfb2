"""What a format and the rest of the domain say to each other."""

from collections.abc import Sequence
from typing import Protocol

from attrs import frozen

PlaceRange = tuple[int, int]


@frozen
class Pairing:
    """Two seeds, the higher first; one seed for a bye; none where two byes meet."""

    match: int
    seeds: tuple[int, ...]
    places: PlaceRange


@frozen
class Verdict:
    """None stands for a bye."""

    winner: int | None
    loser: int | None


# By round, then by match. Only the last round can have open matches, which are None.
History = Sequence[Sequence[Verdict | None]]


class Format(Protocol):
    def round_count(self, field: int) -> int: ...

    def pairings(self, field: int, history: History) -> tuple[Pairing, ...]:
        """The matches of the round that follows the finished rounds in `history`."""

    def place_ranges(self, field: int, history: History) -> dict[int, PlaceRange]:
        """The best and the worst place that each seed can still take."""
