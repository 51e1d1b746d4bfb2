"""All that was dropped, merged or guessed in reading games, counted by its kind."""

from collections import Counter, defaultdict
from collections.abc import Callable
from enum import StrEnum

from attrs import frozen

_EXAMPLES = 3
_EXAMPLE_CHARS = 500


class Action(StrEnum):
    DROPPED = "dropped"
    MERGED = "merged"
    GUESSED = "guessed"
    KEPT = "kept"


@frozen
class Finding:
    """A count of games that were treated alike, with examples.

    `kind` says what the games are, or whatever else the `unit` names.
    """

    action: Action
    kind: str
    unit: str
    count: int
    examples: tuple[str, ...]

    def __str__(self) -> str:
        more = self.count - len(self.examples)
        lines = [*self.examples, *([f"and {more:,} more"] if more and self.examples else [])]
        counted = f"{self.count:,} {self.unit}{'s' * (self.count != 1)}"
        return "\n  ".join([f"{counted} {self.action} ({self.kind}){':' * bool(lines)}", *lines])


class Findings:
    def __init__(self) -> None:
        self._counts = Counter[tuple[Action, str, str]]()
        self._examples = defaultdict[tuple[Action, str, str], list[str]](list)

    def note(self, action: Action, kind: str, example: str, unit: str = "game") -> None:
        self._counts[key := (action, kind, unit)] += 1
        if len(self._examples[key]) < _EXAMPLES:
            self._examples[key].append(example[:_EXAMPLE_CHARS])

    def add(self, finding: Finding) -> None:
        self._counts[key := (finding.action, finding.kind, finding.unit)] += finding.count
        self._examples[key] = [*self._examples[key], *finding.examples][:_EXAMPLES]

    def forget(self, action: Action, kind: str, unit: str = "game") -> None:
        self._counts.pop(key := (action, kind, unit), None)
        self._examples.pop(key, None)

    def listed(self) -> list[Finding]:
        return [
            Finding(*key, count, tuple(self._examples[key])) for key, count in self._counts.items()
        ]

    def dropped(self) -> dict[str, int]:
        """Return how many games were dropped, by kind."""
        games = (each for each in self.listed() if each.unit == "game")
        return {each.kind: each.count for each in games if each.action is Action.DROPPED}

    def tell(self, warn: Callable[[str], None]) -> None:
        for finding in self.listed():
            warn(str(finding))
