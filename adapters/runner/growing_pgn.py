"""A PGN file that grows as games end. It is made from the log, so a crash cannot spoil it."""

import shutil
from collections import deque
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import BinaryIO

from cuplog.adapters.files.output import STDOUT, check_target
from cuplog.adapters.files.pgn_writer import game_pgn, is_pgn_of
from cuplog.adapters.runner.tournament import Tournament
from cuplog.domain.errors import BadInputError
from cuplog.domain.events import Entry
from cuplog.projections.games import Game, GameJoiner

_MAX_GAME_BYTES = 2**21


def check_pgn_target(path: Path, log: Path) -> None:
    """Call this before opening the log."""
    check_target(path)
    if path == STDOUT or path.resolve() == log.resolve() or (path.exists() and not path.is_file()):
        raise BadInputError(f"{path}: the growing PGN needs a plain file of its own")
    if path.exists():
        with path.open("rb") as file:
            start = file.read(4096).rstrip(b"\0")
        is_torn = b"\n\n" not in start and b'[Event "'.startswith(start[:8]) and b"\r" not in start
        if b'\n[CupRound "' not in start and not is_torn:
            raise BadInputError(
                f"{path}: it holds something other than a cup's games. Name another."
            )


class GrowingPgn:
    """Games stand in the order in which they ended. Trouble with this file never stops a cup."""

    def __init__(self, path: Path, tournament: Tournament, warn: Callable[[str], None]) -> None:
        self._path, self._tournament, self._warn = path, tournament, warn
        self._joiner = GameJoiner()
        self._waiting: deque[Game] = deque()
        self._is_failing = False
        # The length of the part of the file that is known to be right; None until it is checked.
        self._size: int | None = None
        self._waiting += filter(None, map(self._joiner.apply, tournament.log.entries()))
        self._catch_up()

    def recorded(self, entry: Entry) -> None:
        if game := self._joiner.apply(entry):
            self._waiting.append(game)
            self._catch_up()

    def _catch_up(self) -> None:
        definition, log = self._tournament.state.definition, self._tournament.log
        try:
            if self._size is None:
                self._size = self._check_file()
            # Opened anew each time: on Windows a viewer cannot always read an open file.
            with self._path.open("ab", buffering=0) as file:
                if file.tell() > self._size:
                    file.truncate(self._size)
                while self._waiting:
                    game = self._waiting[0]
                    data = game_pgn(definition, game, log.record(game.end)).encode(errors="replace")
                    if file.write(data) < len(data):
                        raise OSError(0, "the disk is full")
                    self._size += len(data)
                    self._waiting.popleft()
            self._is_failing = False
        except OSError as error:
            if not self._is_failing:
                self._warn(f"{self._path}: could not write: {error.strerror}. It will catch up.")
            self._is_failing = True

    def _check_file(self) -> int:
        """Strike the games that are there off the waiting list, and return where they end."""
        if not self._path.exists():
            return 0
        definition, size, found = self._tournament.state.definition, 0, 0
        with self._path.open("rb") as file:
            for game in self._waiting:
                if not is_pgn_of(_next_game(file), definition, game):
                    break
                size, found = file.tell(), found + 1
            file.seek(size)
            if _next_game(file).count("\n\n") == 2:
                self._set_aside()
        self._waiting = deque(list(self._waiting)[found:])
        return size

    def _set_aside(self) -> None:
        names = (self._path.with_name(f"{self._path.name}.{n}.bak") for n in count(1))
        backup = next(name for name in names if not name.exists())
        shutil.copyfile(self._path, backup)
        self._warn(f"{self._path} differs from the log, and is rewritten. The old one is {backup}.")


def _next_game(file: BinaryIO) -> str:
    """Tags, a blank line, moves and a blank line; or as much of that as there is."""
    lines, blank_lines, size = [], 0, 0
    while blank_lines < 2 and size < _MAX_GAME_BYTES and (line := file.readline(_MAX_GAME_BYTES)):
        lines.append(line)
        blank_lines += line == b"\n"
        size += len(line)
    return b"".join(lines).decode(errors="replace")
