"""Games on their way into a log. All are read before any is written, so most wait on disk."""

import pickle
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from functools import partial
from itertools import chain
from operator import attrgetter
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, NamedTuple

from attrs import define, field, fields_dict

from cuplog.adapters.files.pgn.examiner import ForeignGame
from cuplog.adapters.files.pgn.games import contents
from cuplog.domain.game.record import GameRecord
from cuplog.domain.game.score import GameScore
from cuplog.domain.game.terms import Opening
from cuplog.domain.input_limits import MAX_TAG_CHARS
from cuplog.eventstore.errors import WriteFailedError
from cuplog.projections.findings import Action, Findings
from cuplog.projections.imported.importer import IncomingGame
from cuplog.projections.results.recorded_game import is_unplayed

# A small import is spared the pickling, for some 10 MB.
_CHUNKS_IN_MEMORY = 8
# Plain tuples are pickled several times as fast as the values that they come from.
_SCORE, _OPENING, _RECORD = (
    attrgetter(*fields_dict(kind)) for kind in (GameScore, Opening, GameRecord)
)


class WaitingGame(NamedTuple):
    """A game in plain values. `details` are the other fields of its `IncomingGame`."""

    white: str
    black: str
    tags: dict[str, str]
    details: tuple[Any, ...]


def waiting_game(game: ForeignGame, findings: Findings) -> WaitingGame:
    assert game.score
    tags = {name[:100]: value for name, value in game.tags.items()}
    if game.pgn.has_cut_tag or tags != game.tags:
        findings.note(Action.KEPT, f"with a tag cut to {MAX_TAG_CHARS:,} characters", game.place)
    # A forfeit that its tag tells needs no field that older releases lack.
    if game.is_forfeit and not is_unplayed(tags.get("Termination", "")):
        tags["Termination"] = "forfeit"
    opening, record = contents(game, findings)
    values = _SCORE(game.score), _OPENING(opening), _RECORD(record)
    details = (*values, game.pgn.number, game.place, game.is_cut)
    return WaitingGame(game.white, game.black, tags, details)


class Spool:
    """Chunks of games. All but the first few are in a nameless file in `folder`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._file: IO[bytes] | None = None
        self._in_memory = 0

    def put(self, chunk: list[WaitingGame]) -> Callable[[], list[WaitingGame]]:
        """Keep a chunk, and return a function that gives it back. Put all before you call one."""
        if self._in_memory < _CHUNKS_IN_MEMORY:
            self._in_memory += 1
            return chunk.copy
        self._file = self._file or TemporaryFile(dir=self._folder)  # noqa: SIM115
        start = self._file.tell()
        # Games share most of their moves and tags, and one pickle has each only once.
        pickle.dump(chunk, self._file)
        self._file.flush()
        return partial(_chunk_at, self._file, start)

    def close(self) -> None:
        # Closing would try again to write what a full disk has refused.
        with suppress(OSError):
            if self._file:
                self._file.close()


def _chunk_at(file: IO[bytes], start: int) -> list[WaitingGame]:
    file.seek(start)
    chunk: list[WaitingGame] = pickle.load(file)
    return chunk


@define
class Batch:
    """One file's games in a spool. `merged` leads from a name to its player's final one."""

    _chunks: list[Callable[[], list[WaitingGame]]] = field(factory=list)
    count: int = 0
    merged: Mapping[str, str] = field(factory=dict)
    # In the order of their first games: the first game that gives an Elo, and that Elo.
    _elos: dict[str, tuple[int, int] | None] = field(factory=dict)

    @classmethod
    def of(cls, chunks: Iterable[list[WaitingGame]], spool: Spool) -> "Batch":
        batch = cls()
        for chunk in chunks:
            for game in chunk:
                batch._count(game)
            batch._chunks.append(spool.put(chunk))
        return batch

    def players(self) -> dict[str, int | None]:
        """Return each player's name, with the first Elo that a game gives."""
        found: dict[str, list[tuple[int, int]]] = {}
        for name, elo in self._elos.items():
            found.setdefault(self.merged.get(name, name), []).extend([elo] if elo else [])
        return {name: min(elos)[1] if elos else None for name, elos in found.items()}

    def waiting(self) -> Iterator[WaitingGame]:
        """Return the games as they were spooled, which is quicker than to iterate."""
        return chain.from_iterable(chunk() for chunk in self._chunks)

    def __iter__(self) -> Iterator[IncomingGame]:
        for white, black, tags, (score, opening, record, position, place, is_cut) in self.waiting():
            yield IncomingGame(
                white=self.merged.get(white, white),
                black=self.merged.get(black, black),
                score=GameScore(*score),
                tags=tags,
                opening=Opening(*opening),
                record=GameRecord(*record),
                position=position,
                place=place,
                is_cut=is_cut,
            )

    def _count(self, game: WaitingGame) -> None:
        self.count += 1
        for name, tag in ((game.white, "WhiteElo"), (game.black, "BlackElo")):
            if name and not self._elos.setdefault(name):
                elo = game.tags.get(tag, "")
                if elo.isdecimal() and len(elo) <= 4 and int(elo) > 0:
                    self._elos[name] = self.count, int(elo)


@contextmanager
def spool_beside(log: Path) -> Iterator[Spool]:
    """Yield a spool in the log's folder.

    The system's folder for temporary files may be small, or be memory itself.
    """
    try:
        with closing(Spool(log.parent)) as spool:
            yield spool
    except OSError as error:
        raise WriteFailedError(log, error.strerror) from error
