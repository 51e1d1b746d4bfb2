"""Suggestions for a misspelt word."""

from collections.abc import Iterable


def nearest(word: str, known: Iterable[str], count: int = 1) -> list[str]:
    from difflib import get_close_matches

    spellings = {each.casefold(): each for each in known}
    matches = get_close_matches(word.casefold()[:200], spellings, n=count, cutoff=0.5)
    return [spellings[match] for match in matches]


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence to append to a message, or nothing."""
    return "".join(f' Did you mean "{match}"?' for match in nearest(word, known))
