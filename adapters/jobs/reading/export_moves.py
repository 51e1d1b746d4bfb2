"""Every move of a log or a series: as rows of a table, or as positions to train on."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from attrs import frozen

from cuplog.adapters.files.output import Outputs
from cuplog.adapters.jobs.reading.export_batches import map_games
from cuplog.adapters.logs.log import Log, Opener, open_log
from cuplog.domain.errors import BadInputError
from cuplog.domain.names import did_you_mean
from cuplog.projections.results.moves import GameMoves, Move, columns_of, rows_of
from cuplog.projections.results.training import (
    MAX_SCORE_CP,
    OPTIONAL,
    Filter,
    GamePositions,
    Sieve,
)

T = TypeVar("T")


@frozen
class Part:
    """A log as it stood after event `at`. `stage` is its name in a series."""

    path: Path
    at: int | None
    stage: str | None = None
    opener: Opener = open_log


@frozen
class Sifted:
    """How many positions were kept, and how many each filter dropped."""

    kept: int
    dropped: dict[Filter, int]


def of_each_game(log: Log, take: Callable[[GameMoves], T]) -> Iterator[T]:
    """Yield the result of `take` for each game, in the order of `export --pgn`.

    `take` may run in another process. An illegal move that it meets is damage to the log.
    """
    with log.trusting():
        yield from map_games(log, take, ((game,) for game in _games_in(log)))


def moves_in(log: Log, stage: str | None = None) -> Iterator[list[Move]]:
    """Yield each game's moves as rows."""
    return (rows_of(columns, stage) for columns in of_each_game(log, columns_of))


def positions_in(log: Log, sieve: Sieve) -> Iterator[GamePositions]:
    """Yield each game's positions that pass the sieve."""
    with log.trusting():
        games = ((game, sieve.against_game(game)) for game in _games_in(log))
        yield from map(sieve.admit, map_games(log, sieve.filters.positions, games))


def _games_in(log: Log) -> Iterator[GameMoves]:
    if log.recorded:
        for each in log.recorded.games:
            yield GameMoves.recorded(each, log.record(each.entry))
        return
    annulled = log.roster.annulled
    for game in log.games():
        sides = game.start.white.entrant_id, game.start.black.entrant_id
        yield GameMoves.played(game, log.record(game.end), not annulled.isdisjoint(sides))


def sieve_for(keep: Iterable[str], max_score_cp: int | None, unique: bool) -> Sieve:
    """Return a sieve without the filters in `keep`. Each text may name several, with commas."""
    names = [name.strip().lower() for text in keep for name in text.split(",") if name.strip()]
    for name in names:
        if name not in OPTIONAL:
            raise BadInputError(
                f'there is no filter "{name:.40}" to switch off.{did_you_mean(name, OPTIONAL)} '
                f"There are: {', '.join(OPTIONAL)}"
            )
    if max_score_cp is not None and max_score_cp < 0:
        raise BadInputError("the largest score is a number of centipawns, from 0")
    return Sieve(
        list(map(Filter, names)), MAX_SCORE_CP if max_score_cp is None else max_score_cp, unique
    )


def export_fens(parts: Sequence[Part], outputs: Outputs, target: Path, sieve: Sieve) -> Sifted:
    with outputs.text(target) as file:
        for part in parts:
            with part.opener(part.path, part.at) as log:
                for positions in positions_in(log, sieve):
                    file.write(positions.text())
    return Sifted(sieve.kept, sieve.dropped)


def export_moves(
    parts: Sequence[Part],
    outputs: Outputs,
    target: Path,
    heading: str,
    lines_of: Callable[[str | None, GameMoves], list[str]],
) -> int:
    """Write a row for each move, and return how many. `lines_of` lays out a stage's game."""
    count = 0
    # Without the byte-order mark, Excel reads UTF-8 as the local code page.
    encoding = "utf-8" if all(map(_has_ascii_names, parts)) else "utf-8-sig"
    with outputs.text(target, encoding) as file:
        file.write(heading)
        for part in parts:
            with part.opener(part.path, part.at) as log:
                for lines in of_each_game(log, partial(lines_of, part.stage)):
                    file.write("".join(lines))
                    count += len(lines)
    return count


def _has_ascii_names(part: Part) -> bool:
    with part.opener(part.path, part.at) as log:
        entrants = log.recorded.definition.entrants if log.recorded else log.roster.everyone
        return all(name.isascii() for name in (part.stage or "", *(e.name for e in entrants)))
