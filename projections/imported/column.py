"""Many values of which few differ, in four bytes each."""

from array import array
from collections.abc import Hashable, Iterable, Iterator
from typing import Generic, TypeVar

T = TypeVar("T", bound=Hashable)


class Column(Generic[T]):
    """A list that stores each distinct value once, and a four-byte index for each row."""

    def __init__(self) -> None:
        self._rows, self._values, self._places = array("I"), list[T](), dict[T, int]()

    def append(self, value: T) -> None:
        place = self._places.get(value)
        if place is None:
            place = self._places[value] = len(self._values)
            self._values.append(value)
        self._rows.append(place)

    def __getitem__(self, row: int) -> T:
        return self._values[self._rows[row]]

    def at(self, rows: Iterable[int]) -> Iterator[T]:
        """Return the values of these rows."""
        return map(self._values.__getitem__, map(self._rows.__getitem__, rows))
