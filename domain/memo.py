"""A cache for the small functions that are called for every move of every game."""

from collections.abc import Callable
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")

_MOST_RESULTS = 2**14


def memoized(function: Callable[[Key], Value]) -> Callable[[Key], Value]:
    """Return the function with a cache of its results, which is emptied when it is full.

    A hit takes half as long as one of `lru_cache`. Equal arguments, such as 1 and True, share one.
    """
    return _Results(function).__getitem__


class _Results(dict[Key, Value]):
    def __init__(self, function: Callable[[Key], Value]) -> None:
        self._function = function

    def __missing__(self, key: Key) -> Value:
        if len(self) >= _MOST_RESULTS:
            self.clear()
        self[key] = value = self._function(key)
        return value
