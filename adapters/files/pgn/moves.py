"""As much of a game's moves as can be played, and why the rest cannot."""

import re
from collections.abc import Callable
from contextlib import suppress
from itertools import islice

import chess
from attrs import field, frozen

from cuplog.adapters.files.pgn.positions import board_from, push_san, variant_of
from cuplog.adapters.files.pgn.reader import RESULTS, PgnGame
from cuplog.domain.game.outcome import Result
from cuplog.domain.game.position import forced_result
from cuplog.domain.game.quick_board import QuickBoard

_NULL_MOVES = ("--", "Z0", "0000", "@@@@", "null", "pass")
# An electronic board is told the result by setting the kings on the centre squares.
_KING_TO_CENTRE = re.compile(r"Kx?[de][45][+#]?")
_USUAL_START = chess.Board()


@frozen
class Replayed:
    """The moves of a game that can be played, in UCI notation.

    With a `cause`, `moves` end before one that could not be made.

    `forced` is the result, if they leave no legal move. `comments` has a text for each move, unless
    the game had to be replayed with care.
    """

    start: chess.Board
    moves: list[str]
    forced: Result | None
    kind: str = ""
    cause: str = ""
    has_start: bool = True
    comments: list[str] | None = field(default=None, eq=False)

    @property
    def reach(self) -> tuple[bool, int]:
        return self.has_start, self.start.ply() + len(self.moves)


def replayed(game: PgnGame) -> Replayed:
    """Play through a game's moves. A position that only Chess960 explains is taken as that."""
    found = _replayed(game, chess960=bool(variant_of(game)))
    if found.cause and game.tags.get("FEN") and not variant_of(game):
        other = _replayed(game, chess960=True)
        if other.reach > found.reach:
            return other
    return found


def _replayed(game: PgnGame, chess960: bool) -> Replayed:
    start = chess.Board(chess960=True) if chess960 else None
    try:
        if fen := game.tags.get("FEN"):
            start = board_from(fen, chess960)
    except ValueError as error:
        return Replayed(_USUAL_START, [], None, "an illegal position", str(error), has_start=False)
    try:
        board, (sans, comments) = QuickBoard(start), game.quick_main_line()
        moves = list(map(board.push_san, sans))
    except ValueError:
        return replayed_with_care(game, start or _USUAL_START)
    return Replayed(start or _USUAL_START, moves, board.forced_result(), comments=comments)


def replayed_with_care(game: PgnGame, start: chess.Board) -> Replayed:
    """Replay a game with python-chess, which reads more notations and explains a bad move."""
    board, sans, san, kind, cause = start.copy(), game.sans(), "", "", ""
    try:
        for san in sans:
            push_san(board, san)
    except ValueError as error:
        kind = "a null move" if san in _NULL_MOVES else "moves that cannot be read"
        cause = str(error)
        with suppress(ValueError):
            if all(map(_KING_TO_CENTRE.fullmatch, [san, *islice(sans, 3)])):
                kind = "a board's last king move"
    moves = [move.uci() for move in board.move_stack]
    return Replayed(start, moves, forced_result(board), kind, cause)


def cut_to(game: PgnGame, found: Replayed) -> None:
    """Leave the game only the moves that were made, with their comments."""
    kept, plies_left = [], len(found.moves)
    with suppress(ValueError):
        for token in game.tokens():
            if token[:1] != "{" and token not in RESULTS and (plies_left := plies_left - 1) < 0:
                break
            kept.append(token)
    game.movetext = [" ".join(kept)]
    if not found.has_start:
        game.tags = {name: value for name, value in game.tags.items() if name != "FEN"}


def has_moves(game: PgnGame) -> bool:
    """Return whether both sides have moved, which is FIDE's test for a played game."""
    try:
        return sum(san not in _NULL_MOVES for san in islice(game.sans(), 2)) == 2
    except ValueError:
        return True


def quick_check() -> Callable[[str | None, bool, str, int], str | None]:
    """Return a function of a FEN, whether it is Chess960, a move text and White's half-points.

    If they surely fit together, it returns what `moves_mark` gives, and otherwise None.
    """
    from cuplog.adapters.files.pgn import quick_moves as quick

    endings, start = (quick.BLACK_MATES, quick.STALEMATE, quick.WHITE_MATES), chess.STARTING_FEN

    def mark_if_cleared(fen: str | None, chess960: bool, text: str, half_points: int) -> str | None:
        mark = bytearray(len(text))
        found, length = quick.check_moves((fen or start).encode(), chess960, text.encode(), mark)
        return mark[:length].decode() if found in (quick.OPEN, endings[half_points]) else None

    return mark_if_cleared
