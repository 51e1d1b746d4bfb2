"""Read the games of an import. Those of a large file are examined on all cores."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from cuplog.adapters.cores import map_on_cores, processes_worth
from cuplog.adapters.files.pgn.examiner import (
    NOT_TWO_PLAYERS,
    Examiner,
    Remark,
    games_in_file,
    text_bytes,
)
from cuplog.adapters.files.pgn.intake import Intake, note_guess, note_remarks
from cuplog.adapters.files.pgn.reader import PgnGame
from cuplog.adapters.files.text import lines_in, read_blocks
from cuplog.adapters.jobs.importing.incoming import WaitingGame, waiting_game
from cuplog.adapters.jobs.importing.open_games import OpenGames
from cuplog.projections.findings import Finding, Findings

# So much text takes several times as long as a process takes to start.
_BYTES_A_PROCESS = 6_000_000
# One process splits the file into games, and it cannot keep more than these busy.
_MOST_PROCESSES = 4
_GAMES_A_CHUNK = 200
_CHARS_A_CHUNK = 500_000


class _Examined(NamedTuple):
    """What one game holds, or its text if it is of no use. Its `findings` count if it is kept."""

    place: str
    game: WaitingGame | PgnGame
    remarks: list[Remark]
    findings: list[Finding]


class GameReader:
    """Reads files for one import. `skipped` has, by file, the place and cause of each game."""

    def __init__(self, intake: Intake, open_games: OpenGames) -> None:
        self.skipped = defaultdict[Path, list[str]](list)
        self._intake, self._open_games = intake, open_games

    def chunks(
        self, path: Path, is_wanted: Callable[[PgnGame], bool] | None
    ) -> Iterator[list[WaitingGame]]:
        """Yield the games of a file that can be recorded, some at a time."""
        lines = lines_in(read_blocks(path), partial(note_guess, self._intake.findings, path))
        chunks = _in_chunks(filter(is_wanted, games_in_file(lines, path)))
        processes = processes_worth(text_bytes([path]), _BYTES_A_PROCESS, _MOST_PROCESSES)
        for examined in map_on_cores(partial(_examine, path), chunks, processes):
            yield [game for each in examined if (game := self._accepted(each, path))]

    def _accepted(self, examined: _Examined, path: Path) -> WaitingGame | None:
        """Note what was found in a game. Return it under known names, unless it is dropped."""
        game, place = examined.game, f"{path}: {examined.place}"
        note_remarks(self._intake.findings, place, examined.remarks)
        if isinstance(game, PgnGame):
            cause = examined.remarks[-1]
            self.skipped[path].append(f"{examined.place}: {cause.detail}")
            if cause.kind == "unfinished":
                self._open_games.add(game, place)
            return None
        names = self._intake.players_of(game.white, game.black, game.tags, lambda: place)
        if not names:
            self.skipped[path].append(f"{examined.place}: {NOT_TWO_PLAYERS}")
            return None
        for finding in examined.findings:
            self._intake.findings.add(finding)
        return WaitingGame(*names, game.tags, game.details)


def _in_chunks(games: Iterable[PgnGame]) -> Iterator[list[PgnGame]]:
    chunk: list[PgnGame] = []
    chars = 0
    for game in games:
        chunk.append(game)
        chars += sum(map(len, game.movetext)) + sum(map(len, game.tags.values()))
        if len(chunk) >= _GAMES_A_CHUNK or chars >= _CHARS_A_CHUNK:
            yield chunk
            chunk, chars = [], 0
    if chunk:
        yield chunk


def _examine(path: Path, games: list[PgnGame]) -> list[_Examined]:
    examiner, examined = Examiner(keep_moves=True, drop_open=True), []
    # Step by step for all games, which suits the processor's caches.
    replayed = [examiner.examine(pgn, path) for pgn in games]
    for pgn, (game, remarks) in zip(games, replayed, strict=True):
        findings = Findings()
        found = waiting_game(game, findings) if game else pgn
        examined.append(_Examined(pgn.place, found, remarks, findings.listed()))
    return examined
