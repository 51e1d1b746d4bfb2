"""The one way to read a log."""

from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar

from attrs import evolve

from cuplog.domain.errors import BadInputError
from cuplog.domain.formats.registry import format_of, is_recorded
from cuplog.domain.game.record import GameRecord
from cuplog.domain.rules.definition import Definition
from cuplog.domain.series.events import SeriesCreated
from cuplog.domain.tournament.events import (
    EngineChanged,
    Entry,
    Event,
    GameRecorded,
    RulesAmended,
    TournamentCreated,
)
from cuplog.domain.tournament.evolve import fold
from cuplog.domain.tournament.state import State
from cuplog.eventstore import snapshots
from cuplog.eventstore.database import is_log
from cuplog.eventstore.errors import DamagedLogError
from cuplog.eventstore.reader import LogReader, Mark, View
from cuplog.eventstore.stored_record import StoredRecord
from cuplog.projections.imported.stated_format import UNSTATED, StatedFormat
from cuplog.projections.results.bracket import EVENT_TYPES, Bracket
from cuplog.projections.results.games import Game, GameIndex, GameJoiner
from cuplog.projections.results.roster import Roster

if TYPE_CHECKING:
    from cuplog.projections.imported.place_games_in_cup import FittedCup
    from cuplog.projections.imported.recorded import Recorded
    from cuplog.projections.results.account import Account
    from cuplog.projections.results.recorded_game import RecordedGame

T = TypeVar("T")

# What a projection raises at events that are well formed but make no sense, as a forger's may.
_MISFITS = (LookupError, ValueError, ArithmeticError)


def open_log(path: Path, at: int | None = None) -> "Log":
    """Open a log as it stands now, or as it stood after event `at`. Later events are not seen."""
    return Log(LogReader(path), at)


def open_public_log(path: Path, at: int | None = None) -> "Log":
    """Like `open_log`, with placeholders for all private values. Pages and posts read this."""
    return Log(LogReader(path, view=View.PUBLIC), at)


# One of the two functions above.
Opener = Callable[[Path, int | None], "Log"]


def names_a_log(path: Path) -> bool:
    """Return whether the path is a log, or is named like one, so its faults are told as a log's."""
    return path.suffix.lower() == ".cuplog" or is_log(path)


def stages_folder(series: Path) -> Path:
    """Return the folder that holds the logs of a series' stages."""
    return series.with_suffix("") if series.suffix else series.with_name(f"{series.name}-stages")


def refuse_a_stated_format(path: Path, stated: StatedFormat) -> None:
    """Raise BadInputError if options state a tiebreak or format for an event with a cup file."""
    if stated.tiebreak:
        raise BadInputError(
            f"{path}: its cup file states its tiebreaks, and --tiebreak is for games from elsewhere"
        )
    if stated != UNSTATED:
        raise BadInputError(
            f"{path}: it states its own format, and the options that name one are for games "
            "from elsewhere"
        )


class Log:
    """An open log and its projections. Each iterator keeps its own place and checks the chain."""

    def __init__(self, reader: LogReader, at: int | None = None) -> None:
        self.path, self._reader, self._at = reader.path, reader, at

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._reader.close()

    def at(self, number: int | None) -> "Log":
        """Return the log as it stood after that event.

        Both share one file, so closing one closes both.
        """
        return Log(self._reader, number) if number is not None else self

    @property
    def end(self) -> Mark:
        """The last event's number and hash. Only going through the entries vouches for them."""
        return self._reader.mark(self._at)

    @property
    def first_hash(self) -> str:
        """The hash of event 1, by which the log is known wherever it is kept."""
        return self._reader.mark(1).hash

    @property
    def is_public_copy(self) -> bool:
        return self._reader.is_public_copy

    def has(self, mark: Mark) -> bool:
        return self._reader.has(mark)

    def entries(
        self, only: Container[type[Event]] | None = None, after: Mark | None = None
    ) -> Iterator[Entry]:
        return self._reader.entries(self._at, only, after)

    def record(self, entry: Entry) -> GameRecord:
        """Return the entry's game record, which is empty if no moves are bound to it."""
        return self._reader.record(entry) or GameRecord()

    def moves(self, entry: Entry) -> tuple[str, ...]:
        """Return the moves of the entry's game record, without decoding the rest of it."""
        stored = self._reader.stored_record(entry)
        try:
            return stored.moves() if stored else ()
        except ValueError as error:
            raise DamagedLogError(self.path, entry.number, str(error)) from error

    def stored_record(self, entry: Entry) -> StoredRecord | None:
        """Return the entry's game record undecoded, for another process to decode."""
        return self._reader.stored_record(entry)

    def copy_to(self, target: Path) -> None:
        self._reader.copy_to(target)

    def load_snapshot(self, name: str, kind: type[T]) -> T | None:
        """Return the value that `save_snapshot` saved at this end of the log or an earlier one."""
        saved = snapshots.load(self._reader, name, kind, self._at)
        return saved[0] if saved else None

    def save_snapshot(self, name: str, value: object) -> None:
        """Keep a value that follows from the events, in the log's cache, if that can be written."""
        snapshots.save(self._reader, name, value, however_short=True)

    def fold(
        self,
        apply: Callable[[Entry], object],
        only: Container[type[Event]] | None = None,
        after: Mark | None = None,
    ) -> None:
        """Show each entry to a projection. One that it cannot take is named as damage."""
        for entry in self.entries(only, after):
            try:
                apply(entry)
            except _MISFITS as error:
                raise self._misfit(entry.number, error) from error

    @contextmanager
    def trusting(self) -> Iterator[None]:
        """Report an error of a projection inside the block as damage to the log.

        It is for projections that take the events on trust. No caller's code belongs inside.
        """
        try:
            yield
        except _MISFITS as error:
            raise self._misfit(self.end.number, error) from error

    @property
    def is_series(self) -> bool:
        return any(self._reader.entries(1, only={SeriesCreated}))

    @cached_property
    def first_definition(self) -> Definition:
        event = next(self._reader.entries(1)).event
        if isinstance(event, SeriesCreated):
            raise BadInputError(
                f"{self.path}: it is the log of a series. Give the log of one of its stages, "
                f"which are in {stages_folder(self.path)}"
            )
        if not isinstance(event, TournamentCreated):
            raise self._misfit(1, LookupError("it does not create a tournament"))
        return event.definition

    def refuse_a_tune(self, lacking: str) -> None:
        """Raise BadInputError if the log is a tune.

        `lacking` says what it lacks, like "no ratings".
        """
        if format_of(self.first_definition).is_tune:
            raise BadInputError(
                f"{self.path}: it is a tune, whose two sides change with every iteration, so it "
                f"has {lacking}. `standings` shows its parameters."
            )

    @cached_property
    def state(self) -> State:
        with self.trusting():
            return fold(entry.event for entry in self.entries())

    @cached_property
    def roster(self) -> Roster:
        roster = Roster(self.first_definition)
        self.fold(roster.apply, Roster.EVENT_TYPES)
        return roster

    @cached_property
    def account(self) -> "Account":
        return self._account(UNSTATED)

    def account_as(self, stated: StatedFormat) -> "Account":
        """Return its account. What is `stated` of the format applies to games from elsewhere."""
        return self.account if stated is UNSTATED else self._account(stated)

    def _account(self, stated: StatedFormat) -> "Account":
        if not self.recorded or self.fitted_cup:
            from cuplog.projections.results.account import Account

            refuse_a_stated_format(self.path, stated)
            return Account(self.fitted_cup.bracket if self.fitted_cup else self.bracket)
        from cuplog.projections.imported.infer_format import account_of_recorded

        try:
            with self.trusting():
                return account_of_recorded(self.recorded, stated)
        except DamagedLogError:
            raise
        except BadInputError as error:
            error.args = (f"{self.path}: {error}",)
            raise

    @cached_property
    def bracket(self) -> Bracket:
        if self.recorded:
            return self.account.bracket
        name = "bracket" if self._reader.view is View.WHOLE else "public-bracket"
        saved = snapshots.load(self._reader, name, Bracket, self._at)
        bracket, mark = saved or (Bracket(self.first_definition), None)
        if self._reader.view is View.PUBLIC and snapshots.is_due(self._reader, mark):
            bracket, mark = self._public_from_whole_snapshot(mark) or (bracket, mark)
        self.fold(lambda entry: bracket.apply(entry.event), EVENT_TYPES, mark)
        if self._at is None and snapshots.is_due(self._reader, mark):
            snapshots.save(self._reader, name, bracket)
        return bracket

    def _public_from_whole_snapshot(self, after: Mark | None) -> tuple[Bracket, Mark] | None:
        """Return the snapshot that a runner has left, made public, if it lies past `after`.

        Only a bracket's rules and their changes can be private, and those are read anew.
        """
        saved = snapshots.load(self._reader, "bracket", Bracket, self._at)
        if not saved or (after and saved[1].number <= after.number):
            return None
        (whole, mark), public = saved, Bracket(self.first_definition)
        if whole.changes:
            amendments = {RulesAmended, EngineChanged}
            self.at(mark.number).fold(lambda entry: public.apply(entry.event), amendments)
        changes = [
            evolve(change, text=public_change.text)
            for change, public_change in zip(whole.changes, public.changes, strict=True)
        ]
        return evolve(whole, definition=public.definition, changes=changes), mark

    @cached_property
    def recorded(self) -> "Recorded | None":
        """The recorded event, or None for one played here. Its games are read when asked for."""
        if not is_recorded(self.first_definition):
            return None
        from cuplog.projections.imported.recorded import Recorded

        recorded: Recorded = Recorded(self.first_definition, lambda: self._games_of(recorded))
        self.fold(recorded.apply, Recorded.EVENT_TYPES)
        recorded.drop_players_without_games()
        return recorded

    @cached_property
    def fitted_cup(self) -> "FittedCup | None":
        """The recorded games placed in their cup; None unless the log has both games and a cup."""
        if not self.recorded or not self.recorded.cup:
            return None
        from cuplog.projections.imported.place_games_in_cup import FittedCup

        def moves_of(game: "RecordedGame") -> str:
            return " ".join([*game.fact.opening.moves.split(), *self.moves(game.entry)])

        with self.trusting():
            return FittedCup(self.recorded.cup, self.recorded.counted, moves_of)

    def games(self) -> Iterator[Game]:
        """Yield the games played here, in the order of the schedule."""
        index = GameIndex()
        self.fold(index.apply, GameIndex.EVENT_TYPES)
        return self._joined(map(self._reader.entry, index.numbers()))

    def games_as_ended(self) -> Iterator[Game]:
        return self._joined(self.entries(GameIndex.EVENT_TYPES))

    def _games_of(self, recorded: "Recorded") -> Iterator["RecordedGame"]:
        count = 0
        for count, entry in enumerate(self.entries({GameRecorded}), 1):
            try:
                game = recorded.game_of(entry, count)
            except _MISFITS as error:
                raise self._misfit(entry.number, error) from error
            yield game
        if not all(1 <= number <= count for number in (*recorded.corrections, *recorded.revisions)):
            raise self._misfit(self.end.number, LookupError("a corrected game is not there"))

    def _joined(self, entries: Iterator[Entry]) -> Iterator[Game]:
        joiner, roster = GameJoiner(), self.roster
        with self.trusting():
            yield from filter(None, (joiner.apply(entry, roster) for entry in entries))

    def _misfit(self, number: int, error: Exception) -> DamagedLogError:
        cause = f"it does not fit the events before it ({error}; try audit)"
        return DamagedLogError(self.path, number, cause)
