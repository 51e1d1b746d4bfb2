"""A game on the board: which moves are legal, and when the rules of chess end it.

This is on the hot path of play and of the audit.
"""

from functools import lru_cache

import chess

from cuplog.domain.game.outcome import Outcome, Result, Termination
from cuplog.domain.game.quick_board import QuickBoard
from cuplog.domain.game.terms import Opening


class Position:
    """The position of a game, from the end of its opening on.

    Raises ValueError if the opening is not legal.
    """

    __slots__ = ("_lacks_material", "_repetitions", "_seen", "board")

    def __init__(self, opening: Opening) -> None:
        self.board = QuickBoard.before(opening)
        # How often each position has stood since the last capture or pawn move.
        self._seen = {self.board.repetition_key(): 1}
        self._repetitions = 1
        self._lacks_material = self.board.is_insufficient_material()
        for text in opening.moves.split():
            if self.push(text) is None:
                raise ValueError(f"the opening has the illegal move {text}")

    def copy(self) -> "Position":
        other = object.__new__(Position)
        other.board, other._seen = self.board.copy(), self._seen.copy()
        other._repetitions, other._lacks_material = self._repetitions, self._lacks_material
        return other

    def push(self, text: str) -> str | None:
        """Make a move given in UCI notation and return its standard form, or None if illegal."""
        board, seen = self.board, self._seen
        try:
            made = board.play(text)
        except ValueError:
            return None if text == text.lower() else self.push(text.lower())
        key = board.repetition_key()
        if board.halfmove_clock:
            seen[key] = self._repetitions = seen.get(key, 0) + 1
        else:
            self._seen, self._repetitions = {key: 1}, 1
            self._lacks_material = board.is_insufficient_material()
        return made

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
