"""What an audit had to take on trust."""

from collections.abc import Iterator, Sequence

from attrs import define, field, frozen

from cuplog.domain.rules.definition import BookRef
from cuplog.domain.tournament.events import RoundStarted


@frozen
class AuditNote:
    event: int
    text: str


@define
class _Games:
    first_event: int
    count: int = 0

    def __str__(self) -> str:
        return "1 game" if self.count == 1 else f"{self.count:,} games"


@define
class Unchecked:
    """Collects what an audit could not check.

    Games with the same gap are counted together, under the first one's event.
    """

    _rounds: list[AuditNote] = field(factory=list)
    _openings_by_book: dict[str, _Games] = field(factory=dict)

    def note_round(self, event: int, started: RoundStarted, paired_by_here: str) -> None:
        if started.paired_by != paired_by_here:
            text = (
                f"the pairings of round {started.round} are not derived, as they were made by "
                f"{started.paired_by} and this release has {paired_by_here}. "
                "They keep the absolute criteria"
            )
            self._rounds.append(AuditNote(event, text))

    def note_opening(self, event: int, book: BookRef) -> None:
        self._openings_by_book.setdefault(book.sha256, _Games(event)).count += 1

    def notes(self, verdicts_on_trust: Sequence[int]) -> Iterator[AuditNote]:
        """Yield the notes, with one for the events whose verdict by tablebase is not checked."""
        yield from self._rounds
        for sha256, games in self._openings_by_book.items():
            yield AuditNote(
                games.first_event,
                f"the openings of {games} are not derived, as their book (SHA-256 {sha256}) "
                "is not at hand",
            )
        if verdicts_on_trust:
            games_decided = _Games(verdicts_on_trust[0], len(verdicts_on_trust))
            yield AuditNote(
                games_decided.first_event,
                f"the tablebase's verdict on {games_decided} is not checked, as the tables are "
                "not at hand",
            )
