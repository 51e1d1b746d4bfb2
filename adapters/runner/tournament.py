"""A log that is open for writing, with the state that follows from it."""

from collections.abc import Callable
from pathlib import Path
from typing import Self

from cuplog.adapters.logs import inconsistencies_named
from cuplog.domain.commands import Command, CreateTournament, InterruptGame, Settle
from cuplog.domain.decide import advance, decide
from cuplog.domain.definition import Definition
from cuplog.domain.errors import BadInputError
from cuplog.domain.events import Entry, Interruption
from cuplog.domain.evolve import evolve
from cuplog.domain.records import GameRecord
from cuplog.domain.state import Status
from cuplog.eventstore.writer import LogWriter
from cuplog.projections.progress import Progress


class Tournament:
    """`listeners` hear of each new event once it is on disk."""

    def __init__(self, path: Path, definition: Definition | None = None) -> None:
        """Open the log, or with a `definition` create it."""
        first = decide(None, CreateTournament(definition)) if definition else ()
        self.log = LogWriter(path, first)
        self.listeners: list[Callable[[Entry], None]] = []
        try:
            with inconsistencies_named(self.log):
                entries = self.log.entries()
                self.state = evolve(None, next(entries).event)
                if self.state.definition.is_recorded:
                    raise BadInputError(
                        f"{path}: its games were played elsewhere; there is none to play"
                    )
                self.progress = Progress(self.state.definition)
                for entry in entries:
                    self.state = evolve(self.state, entry.event)
                    self.progress.apply(entry)
        except BaseException:
            self.log.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.log.close()

    def submit(self, command: Command, record: GameRecord | None = None) -> list[Entry]:
        events, state = advance(self.state, command)
        entries = self.log.append(events, record) if events else []
        self.state = state
        for entry in entries:
            self.progress.apply(entry)
            for listener in self.listeners:
                listener(entry)
        return entries

    def recover(self) -> None:
        """Close what the last writer left open. As we hold the lock, its games are not running."""
        self.submit(Settle())
        self.interrupt_games(Interruption.RUNNER_LOST)

    def interrupt_games(self, cause: Interruption) -> None:
        for game, running in self.state.games_with(Status.RUNNING):
            self.submit(InterruptGame(game, running.attempt, cause))
