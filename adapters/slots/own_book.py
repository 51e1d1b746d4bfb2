"""An engine's own Polyglot book, from which the slot plays for it."""

import hashlib
import random
from functools import cache

import chess

from cuplog.adapters.engines.channel import EngineError
from cuplog.adapters.engines.driver import Driver
from cuplog.adapters.engines.uci_info import NO_THOUGHT, Thought
from cuplog.domain.game.ids import GameId
from cuplog.domain.game.referee import Referee
from cuplog.domain.rules.entrants import OwnBook


@cache
def check_book(book: OwnBook) -> None:
    try:
        with open(book.path, "rb") as file:
            sha256 = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise EngineError(f"cannot read {book.path}: {error.strerror}") from error
    if sha256 != book.sha256:
        raise EngineError(f"{book.path} is not the book that the log records")


class BookPlayer:
    """Stands in for a driver's `search`. An engine that has left its book stays out of it.

    `plies` are those of the game that came from the book.
    """

    def __init__(self, engine: Driver, book: OwnBook, game: GameId) -> None:
        self._engine, self._book, self._game = engine, book, game
        self._is_in_book = True
        self.plies: list[int] = []

    def search(self, referee: Referee, timeout_ms: int) -> tuple[str, int, Thought]:
        if self._is_in_book and (move := self._choice(referee.board.to_python_chess())):
            self.plies.append(len(referee.moves))
            self._engine.output = b""
            return move.uci(), 0, NO_THOUGHT
        self._is_in_book = False
        return self._engine.search(referee, timeout_ms)

    def _choice(self, board: chess.Board) -> chess.Move | None:
        from chess.polyglot import open_reader

        if board.fullmove_number > self._book.moves:
            return None
        with open_reader(self._book.path) as reader:
            entries = list(reader.find_all(board))
        # Seeded by the game, so that a replay takes the same path.
        chance = random.Random(f"{self._book.seed} {self._game} {board.ply()}")
        weights = [each.weight for each in entries]
        return chance.choices(entries, weights)[0].move if entries else None
