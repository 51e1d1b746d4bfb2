"""Games on their way into a log. All are read before any is written, so they wait on disk."""

import pickle
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from operator import attrgetter
from pathlib import Path
from tempfile import SpooledTemporaryFile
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

_IN_MEMORY_BYTES = 2**19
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


@define
class Batch:
    """One file's games in a spool. `merged` leads from a name to its player's final one."""

    _spool: IO[bytes]
    _start: int
    _chunks: int = 0
    count: int = 0
    merged: Mapping[str, str] = field(factory=dict)
    # In the order of their first games: the first game that gives an Elo, and that Elo.
    _elos: dict[str, tuple[int, int] | None] = field(factory=dict)

    @classmethod
    def of(cls, chunks: Iterable[list[WaitingGame]], spool: IO[bytes]) -> "Batch":
        batch = cls(spool, spool.tell())
        for chunk in chunks:
            for game in chunk:
                batch._count(game)
            # Games share most of their moves and tags, and one pickle has each only once.
            spool.write(pickle.dumps(chunk))
            batch._chunks += 1
        spool.flush()
        return batch

    def players(self) -> dict[str, int | None]:
        """Return each player's name, with the first Elo that a game gives."""
        found: dict[str, list[tuple[int, int]]] = {}
        for name, elo in self._elos.items():
            found.setdefault(self.merged.get(name, name), []).extend([elo] if elo else [])
        return {name: min(elos)[1] if elos else None for name, elos in found.items()}

    def waiting(self) -> Iterator[WaitingGame]:
        """Yield the games as they were spooled, which is quicker than to iterate."""
        self._spool.seek(self._start)
        for _ in range(self._chunks):
            yield from pickle.load(self._spool)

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
def spool_beside(log: Path) -> Iterator[IO[bytes]]:
    """Yield a nameless temporary file in the log's folder.

    The system's folder for such files may be small, or be memory itself.
    """
    spool = SpooledTemporaryFile(_IN_MEMORY_BYTES, dir=str(log.parent))  # noqa: SIM115
    try:
        yield spool
    except OSError as error:
        raise WriteFailedError(log, error.strerror) from error
    finally:
        # Closing would try again to write what a full disk has refused.
        with suppress(OSError):
            spool.close()
