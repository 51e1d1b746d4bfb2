"""Opening books in PGN or EPD."""

import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path

import chess
from attrs import evolve

from cuplog.adapters.files.inputs import refuse_a_pipe
from cuplog.adapters.files.pgn.positions import board_from, opening_in
from cuplog.adapters.files.pgn.reader import PgnGame, games_in
from cuplog.adapters.files.text import read_lines
from cuplog.domain.errors import BadInputError
from cuplog.domain.game.position import position_after
from cuplog.domain.game.terms import Opening

# A mistake is reported even in a line that will not be played, but a huge book must open quickly.
LINES_CHECKED = 500
_MAX_PROBLEMS = 10
_BOARD = re.compile(r"(?:[1-8pnbrqkPNBRQK]+/){6}")

# Where it stands in the file, and the opening or what is wrong with it.
_Line = tuple[str, Opening | ValueError]


def read_book(
    path: Path, count: int, plies: int | None = None, chess960: bool = False
) -> tuple[Opening, ...]:
    """Return the first `count` openings, or as many as there are, each cut to `plies`."""
    lines = parsed(read_lines(path), path, is_epd(path), plies, chess960)
    openings: list[Opening] = []
    problems = []
    for place, opening in islice(lines, max(count, LINES_CHECKED)):
        if isinstance(opening, ValueError):
            problems.append(f"{path}: {place}: {opening}")
        elif len(openings) < count:
            if flaw := why_unplayable(opening):
                problems.append(f"{path}: {place}: {flaw}")
            openings.append(opening)
        if len(problems) == _MAX_PROBLEMS:
            break
    if problems:
        raise BadInputError(*problems)
    return tuple(openings)


def why_unplayable(opening: Opening) -> str | None:
    outcome = position_after(opening).outcome()
    return f"the game is already over: {outcome.termination}" if outcome else None


def parsed(
    lines: Iterable[tuple[int, str]], path: Path, as_epd: bool, plies: int | None, chess960: bool
) -> Iterator[_Line]:
    return (
        _epd_lines(lines, chess960)
        if as_epd
        else _pgn_lines(games_in(lines, path), plies, chess960)
    )


def is_epd(path: Path) -> bool:
    refuse_a_pipe(path)
    with closing(read_lines(path)) as lines:
        first = next((line for _, line in lines if line and line[0] not in "#;%"), "")
    if first.startswith(("[", "1.")):
        return False
    return bool(_BOARD.match(first)) or path.suffix.lower() in (".epd", ".fen")


def _epd_lines(lines: Iterable[tuple[int, str]], chess960: bool) -> Iterator[_Line]:
    for number, line in lines:
        if line and line[0] not in "#;%":
            name = re.search(r'\bid\s+"([^"]{1,200})"', line)
            try:
                fen = board_from(line, chess960).fen(en_passant="fen")
                fen = _with_castling_of(line, fen) if chess960 else fen
            except ValueError as error:
                yield f"line {number}", error
            else:
                yield (
                    f"line {number}",
                    Opening(fen=fen, name=name[1] if name else None, chess960=chess960),
                )


def _pgn_lines(games: Iterable[PgnGame], plies: int | None, chess960: bool) -> Iterator[_Line]:
    for game in games:
        try:
            opening, given = opening_in(game, plies, chess960), game.tags.get("FEN")
            if not opening.moves and not given:
                raise ValueError("it has no moves and no FEN tag")
        except ValueError as error:
            yield game.place, error
        else:
            if chess960 and given and opening.fen:
                opening = evolve(opening, fen=_with_castling_of(given, opening.fen))
            yield game.place, opening


def _with_castling_of(given: str, fen: str) -> str:
    """Return the FEN with the castling rights as the book gives them.

    Engines differ in the form that they know, `HFhf` or `KQkq`, and the book's author chose.
    """
    fields = fen.split()
    fields[2] = given.split()[2]
    return " ".join(fields)


def in_plain_castling(opening: Opening) -> Opening:
    """Return the opening with `KQkq` wherever that will do, as the first release wrote it."""
    if not (opening.chess960 and opening.fen):
        return opening
    return evolve(opening, fen=chess.Board(opening.fen, chess960=True).fen(en_passant="fen"))
