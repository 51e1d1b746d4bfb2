"""A game on the board: which moves are legal, and when the rules of chess end it."""

from functools import lru_cache

import chess

from cuplog.domain.games import Opening, Outcome, Result, Termination


@lru_cache(maxsize=8192)
def _parse(text: str) -> chess.Move | None:
    try:
        return chess.Move.from_uci(text.lower())
    except ValueError:
        return None


class Position:
    """Starts at the end of an opening. Raises ValueError if the opening is not legal."""

    __slots__ = ("_seen", "board", "repetitions")

    def __init__(self, opening: Opening) -> None:
        self.board = chess.Board(opening.fen or chess.STARTING_FEN)
        self._seen: dict[tuple[int | None, ...], int] = {}
        self._count_position()
        for text in opening.moves.split():
            if self.push(text) is None:
                raise ValueError(f"the opening has the illegal move {text}")

    def push(self, text: str) -> str | None:
        """Make a move given in UCI notation and return its standard form, or None if illegal."""
        board, move = self.board, _parse(text)
        if not move or not board.is_legal(move):
            return None
        board.push(move)
        self._count_position()
        # Some engines castle by taking their own rook.
        made = board.move_stack[-1]
        return text.lower() if made.to_square == move.to_square else made.uci()

    def outcome(self) -> Outcome | None:
        """Repetition and the fifty-move rule count once they are on the board, not a ply before."""
        board = self.board
        if not any(board.generate_legal_moves()):
            if not board.is_check():
                return Outcome(Result.DRAW, Termination.STALEMATE)
            result = Result.BLACK_WINS if board.turn == chess.WHITE else Result.WHITE_WINS
            return Outcome(result, Termination.CHECKMATE)
        if not (board.pawns or board.rooks or board.queens) and board.is_insufficient_material():
            return Outcome(Result.DRAW, Termination.INSUFFICIENT_MATERIAL)
        if board.halfmove_clock >= 100:
            return Outcome(Result.DRAW, Termination.FIFTY_MOVES)
        if self.repetitions >= 3:
            return Outcome(Result.DRAW, Termination.REPETITION)
        return None

    def _count_position(self) -> None:
        # Board.is_repetition walks the whole game on every call; a table costs one look-up.
        board = self.board
        if not board.halfmove_clock:
            self._seen.clear()
        en_passant = board.ep_square is not None and board.has_legal_en_passant()
        key = (
            board.pawns,
            board.knights,
            board.bishops,
            board.rooks,
            board.queens,
            board.kings,
            board.occupied_co[chess.WHITE],
            board.turn,
            board.castling_rights,
            board.ep_square if en_passant else None,
        )
        self._seen[key] = self.repetitions = self._seen.get(key, 0) + 1
