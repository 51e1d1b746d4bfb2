"""A file of final positions that grows as games end."""

import io
import os
from collections import Counter

from cuplog.adapters.files.growing_file import GrowingFile
from cuplog.adapters.runner.growing_games import GrowingGames
from cuplog.domain.game.position import Position
from cuplog.domain.game.record import GameRecord
from cuplog.projections.results.games import Game

_MAX_LINE_BYTES = 4096
_LINE_END = os.linesep.encode()


class GrowingEpd(GrowingGames):
    name = "epd"

    def _text_of(self, game: Game) -> bytes:
        position = Position(game.start.opening)
        for move in (self._tournament.log.record(game.end) or GameRecord()).moves:
            position.push(move)
        board = position.board.to_python_chess()
        counters = f"hmvc {board.halfmove_clock}; fmvn {board.fullmove_number};"
        return f"{board.epd()} {counters}".encode() + _LINE_END

    def _missing_games(self, file: GrowingFile) -> list[Game]:
        if not self._waiting:
            return []
        lines = [self._text_of(game).rstrip() for game in self._waiting]
        wanted, found, size, last = set(lines), Counter[bytes](), 0, b"\n"
        with file.reading(self._known.size) as text:
            while line := text.readline(_MAX_LINE_BYTES):
                if line.endswith(b"\n") and line.rstrip() in wanted:
                    found[line.rstrip()] += 1
                size, last = size + len(line), line
        missing = []
        for game, line in zip(self._waiting, lines, strict=True):
            if found[line]:
                found[line] -= 1
            else:
                missing.append((game, line))
        torn = last.rstrip(b"\0\r")
        if not last.endswith(b"\n") and any(line.startswith(torn) for _, line in missing):
            file.replace_end(self._known.size, size - len(last), io.BytesIO())
        return [game for game, _ in missing]

    def _separator_after(self, ending: bytes) -> bytes:
        return b"" if ending.endswith(b"\n") else _LINE_END
