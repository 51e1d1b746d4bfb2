"""A game on the board: which moves are legal, and when the rules of chess end it.

This is on the hot path of play and of the audit.
"""

from functools import lru_cache

import chess

from cuplog.domain.game.outcome import Outcome, Result, Termination
from cuplog.domain.game.quick_board import QuickBoard
from cuplog.domain.game.terms import Opening

# The bit of a position's key that every move flips.
_TURN = 1


class Position:
    """The position of a game, from the end of its opening on.

    Raises ValueError if the opening is not legal.
    """

    __slots__ = ("_castling_rights", "_key", "_lacks_material", "_repetitions", "_seen", "board")

    # The present position's key, and how often each has stood since the last irreversible move.
    _key: int
    _seen: dict[int, int]
    _castling_rights: int

    def __init__(self, opening: Opening) -> None:
        self.board = QuickBoard.before(opening)
        self._begin_to_count()
        for text in opening.moves.split():
            if self.push(text) is None:
                raise ValueError(f"the opening has the illegal move {text}")

    def copy(self) -> "Position":
        other = object.__new__(Position)
        other.board, other._seen = self.board.copy(), self._seen.copy()
        other._key, other._castling_rights = self._key, self._castling_rights
        other._repetitions, other._lacks_material = self._repetitions, self._lacks_material
        return other

    def push(self, text: str) -> str | None:
        """Make a move given in UCI notation and return its standard form, or None if illegal."""
        board, seen = self.board, self._seen
        try:
            made = board.play(text)
        except ValueError:
            return None if text == text.lower() else self.push(text.lower())
        if board.halfmove_clock and board.castling_rights == self._castling_rights:
            self._key = key = self._key ^ board.last_step ^ _TURN
            seen[key] = self._repetitions = seen.get(key, 0) + 1
        else:
            self._begin_to_count()
        return made

    def _begin_to_count(self) -> None:
        """Count positions from this one on, as no earlier one can come again.

        A position's key has a bit for each way in which it differs from this one.
        """
        board = self.board
        self._key, self._repetitions, self._castling_rights = 0, 1, board.castling_rights
        # Nor can this one, if it allows a capture en passant.
        self._seen = {} if board.can_take_passant() else {0: 1}
        self._lacks_material = board.is_insufficient_material()

    def outcome(self) -> Outcome | None:
        """Return the outcome if the rules of chess end the game here.

        Repetition and the fifty-move rule count once they are on the board, not a ply before.
        """
        board = self.board
        if not board.can_move() and (result := board.forced_result()):
            is_drawn = result is Result.DRAW
            return Outcome(result, Termination.STALEMATE if is_drawn else Termination.CHECKMATE)
        if self._lacks_material:
            return Outcome(Result.DRAW, Termination.INSUFFICIENT_MATERIAL)
        if board.halfmove_clock >= 100:
            return Outcome(Result.DRAW, Termination.FIFTY_MOVES)
        if self._repetitions >= 3:
            return Outcome(Result.DRAW, Termination.REPETITION)
        return None

    def can_claim_draw(self) -> bool:
        """Whether some move would bring a third repetition, or the fiftieth move."""
        for move in self.board.to_python_chess().legal_moves:
            after = self.copy()
            after.push(move.uci())
            if after._repetitions >= 3 or after.board.halfmove_clock >= 100:
                return True
        return False


# An opening serves both games of a pair, and often every match of a round.
_remembered = lru_cache(maxsize=2**9)(Position)


def position_after(opening: Opening) -> Position:
    """Return a new `Position(opening)`, without playing through a recent opening again."""
    return _remembered(opening).copy()


def forced_result(board: chess.Board) -> Result | None:
    """Return the result of a checkmate or stalemate, or None if there is a legal move.

    Other endings do not count, as games from elsewhere may be played on from them.
    """
    if any(board.generate_legal_moves()):
        return None
    if not board.is_check():
        return Result.DRAW
    return Result.BLACK_WINS if board.turn == chess.WHITE else Result.WHITE_WINS
