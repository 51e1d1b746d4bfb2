"""A compiled check of a game's moves, for files of millions of games.

It can only clear a game. Whatever it cannot read, or finds illegal, goes to python-chess.
Squares count from a1, and a set of squares is a bitboard. The attack tables are python-chess's.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple, cast

import chess
import numpy as np
from numba.cpython.unsafe import numbers
from numpy.typing import NDArray

from cuplog.projections.kernels import BARE, INNER, kernel

UNSURE, OPEN, WHITE_MATES, BLACK_MATES, STALEMATE = range(5)
_INNER = INNER | {"forceinline": True}
_lowest = cast(Callable[[int], int], numbers.trailing_zeros)
_leading_zeros = cast(Callable[[int], int], numbers.leading_zeros)
_PAWN, _KNIGHT, _BISHOP, _ROOK, _QUEEN, _KING = chess.PIECE_TYPES
_SPACE, _TAB, _DOT, _DASH, _ZERO, _ONE, _NINE, _FILE_A = b" \t.-019a"
_HALF = tuple(b"1/2")


def _table(bitboards: Iterable[int]) -> NDArray[np.int64]:
    # Signed, since numba makes a float of an unsigned number less a signed one.
    return np.array(list(bitboards), np.uint64).view(np.int64)


_KNIGHT_ATTACKS, _KING_ATTACKS = _table(chess.BB_KNIGHT_ATTACKS), _table(chess.BB_KING_ATTACKS)
_PAWN_ATTACKS = np.stack([_table(of_colour) for of_colour in chess.BB_PAWN_ATTACKS])
_DIAGONALS = _table(attacks[0] for attacks in chess.BB_DIAG_ATTACKS)
_STRAIGHTS = _table(
    chess.BB_RANK_ATTACKS[square][0] | chess.BB_FILE_ATTACKS[square][0] for square in chess.SQUARES
)
_BETWEEN = np.stack([_table(chess.between(a, b) for b in chess.SQUARES) for a in chess.SQUARES])
_FILES, _RANKS = _table(chess.BB_FILES), _table(chess.BB_RANKS)

# By letter. White's pieces are positive and Black's negative.
_PIECES = np.zeros(256, np.int64)
_PIECES[list(b"PNBRQKpnbrqk")] = [1, 2, 3, 4, 5, 6, -1, -2, -3, -4, -5, -6]
_ENDS_A_WORD = np.zeros(256, np.bool_)
_ENDS_A_WORD[list(b" \t{();$")] = True


class _Position(NamedTuple):
    """A position. `own` are the pieces of the side to move, and `turn` is 1 for White, or 0.

    A queen is among both the `bishops` and the `rooks`. `castling` are the rooks that may castle.
    """

    own: int
    other: int
    pawns: int
    knights: int
    bishops: int
    rooks: int
    kings: int
    castling: int
    passant: int
    turn: int


# What a function returns in place of a position, if it is unsure.
_NONE = _Position(0, 0, 0, 0, 0, 0, 0, 0, 0, 0)


@kernel(**_INNER)
def _are_several(squares: int) -> bool:
    return squares != 0 and squares != 1 << _lowest(squares)


@kernel(**_INNER)
def _unblocked(sliders: int, square: int, occupied: int) -> int:
    """Return those of the sliders that have nothing between them and the square."""
    found = 0
    while sliders:
        origin = _lowest(sliders)
        if not _BETWEEN[square, origin] & occupied:
            found |= 1 << origin
        sliders ^= 1 << origin
    return found


@kernel(**_INNER)
def _attackers(position: _Position, square: int, pieces: int, colour: int) -> int:
    """Return those of the `pieces`, which are of one colour, that attack the square."""
    sliders = position.bishops & _DIAGONALS[square] | position.rooks & _STRAIGHTS[square]
    steppers = (
        position.pawns & _PAWN_ATTACKS[1 - colour, square]
        | position.knights & _KNIGHT_ATTACKS[square]
        | position.kings & _KING_ATTACKS[square]
    )
    occupied = position.own | position.other
    return int(steppers & pieces | _unblocked(sliders & pieces, square, occupied))


@kernel(**_INNER)
def _checkers(position: _Position) -> int:
    king = _lowest(position.kings & position.own)
    return _attackers(position, king, position.other, 1 - position.turn)


@kernel(**_INNER)
def _can_take_king(position: _Position) -> bool:
    """Return whether the move that led to the position left its own king in check."""
    king = _lowest(position.kings & position.other)
    return _attackers(position, king, position.own, position.turn) != 0


@kernel(**_INNER)
def _changed(position: _Position, cleared: int, piece: int, placed: int) -> _Position:
    """Return the position with some squares `cleared`, and then an own piece `placed`."""
    kept = ~(cleared | placed)
    return _Position(
        position.own & kept | placed,
        position.other & kept,
        position.pawns & kept | (placed if piece == _PAWN else 0),
        position.knights & kept | (placed if piece == _KNIGHT else 0),
        position.bishops & kept | (placed if piece in (_BISHOP, _QUEEN) else 0),
        position.rooks & kept | (placed if piece in (_ROOK, _QUEEN) else 0),
        position.kings & kept | (placed if piece == _KING else 0),
        position.castling & kept & ~(position.own if piece == _KING else 0),
        position.passant,
        position.turn,
    )


@kernel(**_INNER)
def _passed(position: _Position, castling: int, passant: int) -> _Position:
    """Return the position with the other side to move, and these rights."""
    own, other, pawns, knights, bishops, rooks, kings, _, _, turn = position
    return _Position(other, own, pawns, knights, bishops, rooks, kings, castling, passant, 1 - turn)


@kernel(**_INNER)
def _origins(position: _Position, piece: int, target: int) -> int:
    """Return the squares from which such a piece may go to the target, checks apart."""
    own, occupied = position.own, position.own | position.other
    if own >> target & 1:
        return 0
    if piece == _KNIGHT:
        return int(own & position.knights & _KNIGHT_ATTACKS[target])
    if piece == _KING:
        return int(own & position.kings & _KING_ATTACKS[target])
    if piece != _PAWN:
        bishops = position.bishops if piece != _ROOK else ~position.bishops
        rooks = position.rooks if piece != _BISHOP else ~position.rooks
        diagonals = _DIAGONALS[target] if piece != _ROOK else 0
        straights = _STRAIGHTS[target] if piece != _BISHOP else 0
        return _unblocked(own & bishops & rooks & (diagonals | straights), target, occupied)
    if (position.other | position.passant) >> target & 1:
        return int(own & position.pawns & _PAWN_ATTACKS[1 - position.turn, target])
    back = -8 if position.turn else 8
    origin = target + back
    if target >> 3 == (3 if position.turn else 4) and not occupied >> origin & 1:
        origin += back
    return own & position.pawns & 1 << origin if 0 <= origin < 64 else 0


@kernel(**_INNER)
def _moved(position: _Position, piece: int, origin: int, target: int, promotion: int) -> _Position:
    cleared, passant = 1 << origin, 0
    if piece == _PAWN and position.passant >> target & 1:
        cleared |= 1 << (origin & 56 | target & 7)
    elif piece == _PAWN and abs(target - origin) == 16:
        passant = 1 << (origin + target) // 2
    after = _changed(position, cleared, promotion or piece, 1 << target)
    return _passed(after, after.castling, passant)


@kernel(**_INNER)
def _castled(position: _Position, is_long: bool) -> _Position:
    king = _lowest(position.kings & position.own)
    wing = ~(-1 << king) if is_long else -1 << king
    if not position.castling & position.own & wing:
        return _NONE
    rook = _lowest(position.castling & position.own & wing)
    king_to, rook_to = king & 56 | (2 if is_long else 6), king & 56 | (3 if is_long else 5)
    both, kings_path = 1 << king | 1 << rook, _BETWEEN[king, king_to] | 1 << king_to
    paths = kings_path | _BETWEEN[rook, rook_to] | 1 << rook_to
    if paths & (position.own | position.other) & ~both:
        return _NONE
    for square in range(min(king, king_to), max(king, king_to) + 1):
        if _attackers(position, square, position.other, 1 - position.turn):
            return _NONE
    after = _changed(_changed(position, both, _KING, 1 << king_to), 0, _ROOK, 1 << rook_to)
    after = _passed(after, after.castling, 0)
    return _NONE if _can_take_king(after) else after


@kernel(**_INNER)
def _standing(position: _Position) -> int:
    """Return OPEN, or how the game has ended. A side whose only move is castling is UNSURE."""
    for piece in range(_KING, 0, -1):
        for target in range(64):
            origins = _origins(position, piece, target)
            while origins:
                origin = _lowest(origins)
                if not _can_take_king(_moved(position, piece, origin, target, 0)):
                    return OPEN
                origins ^= 1 << origin
    if _checkers(position):
        return BLACK_MATES if position.turn else WHITE_MATES
    return UNSURE if position.castling & position.own else STALEMATE


@kernel(**_INNER)
def _letter(text: bytes, at: int) -> int:
    """Return the text's byte at an index, or a space past its end."""
    return int(text[at]) if at < len(text) else _SPACE


@kernel(**_INNER)
def _past_digits(text: bytes, at: int) -> int:
    while _ZERO <= _letter(text, at) <= _NINE:
        at += 1
    return at


@kernel(**_INNER)
def _square_at(text: bytes, at: int) -> int:
    """Return the square that is named at an index, or -1."""
    file, rank = _letter(text, at) - _FILE_A, _letter(text, at + 1) - _ONE
    return 8 * rank + file if 0 <= file < 8 and 0 <= rank < 8 else -1


@kernel(**_INNER)
def _pieces_in(fen: bytes) -> tuple[_Position, int]:
    """Return the pieces of a FEN, with White's as `own`, and the index at which they end."""
    position, white, file, rank, at = _NONE, 0, 0, 7, 0
    while _letter(fen, at) != _SPACE:
        letter, piece = fen[at], abs(_PIECES[fen[at]])
        if letter == ord("/") and file == 8 and rank:
            file, rank = 0, rank - 1
        elif _ONE <= letter < _NINE and _past_digits(fen, at) == at + 1:
            file += letter - _ZERO
        elif piece and file < 8 and (piece != _PAWN or 0 < rank < 7):
            position = _changed(position, 0, piece, 1 << 8 * rank + file)
            white |= (_PIECES[letter] > 0) << 8 * rank + file
            file += 1
        else:
            return _NONE, at
        at += 1
    occupied, _, pawns, knights, bishops, rooks, kings, _, _, _ = position
    black = occupied & ~white
    for king in (kings & white, kings & black):
        if not king or _are_several(king) or file != 8 or rank:
            return _NONE, at
    return _Position(white, black, pawns, knights, bishops, rooks, kings, 0, 0, 1), at


@kernel(**_INNER)
def _with_right(position: _Position, castling: int, letter: int, is_chess960: bool) -> int:
    """Return the rooks that may castle, with the one that a FEN's letter names; or 0 if unsure."""
    is_white, name = letter < _FILE_A, letter | 32
    back_rank = position.own & _RANKS[0] if is_white else position.other & _RANKS[7]
    king, rooks = position.kings & back_rank, position.rooks & ~position.bishops & back_rank
    if not king or not rooks or (is_white and castling & position.other):
        return 0
    kingside = back_rank & -1 << _lowest(king)
    if name == ord("q"):
        rook = 1 << _lowest(rooks) & ~kingside
    elif name == ord("k"):
        rook = 1 << 63 - _leading_zeros(rooks) & kingside
    elif is_chess960 and 0 <= name - _FILE_A < 8:
        rook = rooks & _FILES[name - _FILE_A]
    else:
        return 0
    wing = kingside if rook & kingside else back_rank & ~kingside
    is_usual = king & _FILES[4] and rook & (_FILES[0] | _FILES[7])
    return int(castling | rook) if rook and not castling & wing and (is_chess960 or is_usual) else 0


@kernel(**_INNER)
def _position_in(fen: bytes, is_chess960: bool) -> _Position:
    position, at = _pieces_in(fen)
    side = _letter(fen, at + 1)
    if not position.own or side not in (ord("w"), ord("b")) or _letter(fen, at + 2) != _SPACE:
        return _NONE
    castling, at = 0, at + 3
    if _letter(fen, at) == _DASH:
        at += 1
    else:
        while not castling or _letter(fen, at) != _SPACE:
            castling, at = _with_right(position, castling, _letter(fen, at), is_chess960), at + 1
            if not castling:
                return _NONE
    if _letter(fen, at) != _SPACE:
        return _NONE
    passant, at = 0, at + 1
    if _letter(fen, at) != _DASH:
        square, ahead = _square_at(fen, at), 8 if side == ord("w") else -8
        pawns = position.pawns & (position.other if side == ord("w") else position.own)
        if square >> 3 != (5 if side == ord("w") else 2) or not pawns >> square - ahead & 1:
            return _NONE
        passant, at = 1 << square, at + 1
        if (position.own | position.other) & (passant | 1 << square + ahead):
            return _NONE
    for index in range(at + 1, len(fen)):
        if fen[index] != _SPACE and (index == at + 1 or not _ZERO <= fen[index] <= _NINE):
            return _NONE
    position = _passed(position, castling, passant)
    if side == ord("w"):
        position = _passed(position, castling, passant)
    return _NONE if _can_take_king(position) or _are_several(_checkers(position)) else position


@kernel(**_INNER)
def _after_san(position: _Position, text: bytes, at: int, end: int) -> tuple[_Position, int]:
    """Return the position after the move in a word, and its target, which castling has not."""
    while end > at and text[end - 1] in (ord("!"), ord("?")):
        end -= 1
    if end > at and text[end - 1] in (ord("+"), ord("#")):
        end -= 1
    if text[at] in (ord("O"), _ZERO):
        is_castling = end - at in (3, 5)
        for index in range(at, end):
            is_castling &= text[index] == (_DASH if (index - at) & 1 else text[at])
        return _castled(position, end - at == 5) if is_castling else _NONE, -1

    piece, promotion = max(_PIECES[text[at]], _PAWN), 0
    if end - at > 3 and text[end - 2] == ord("="):
        promotion, end = _PIECES[text[end - 1]], end - 2
        if not _KNIGHT <= promotion <= _QUEEN:
            return _NONE, -1
    at += piece != _PAWN
    target = _square_at(text, end - 2) if end - at >= 2 else -1
    if target < 0 or (promotion != 0) != (piece == _PAWN and not 8 <= target < 56):
        return _NONE, -1
    origins = _origins(position, piece, target)
    if at < end - 2 and 0 <= text[at] - _FILE_A < 8:
        origins, at = origins & _FILES[text[at] - _FILE_A], at + 1
    elif piece == _PAWN:
        origins &= _FILES[target & 7]
    if at < end - 2 and 0 <= text[at] - _ONE < 8:
        origins, at = origins & _RANKS[text[at] - _ONE], at + 1
    if at + (text[at] == ord("x")) != end - 2:
        return _NONE, -1

    found = _NONE
    while origins:
        origin = _lowest(origins)
        after = _moved(position, piece, origin, target, promotion)
        if not _can_take_king(after):
            if found.own:
                return _NONE, -1
            found = after
        origins ^= 1 << origin
    return found, target


@kernel(**_INNER)
def _is_result(text: bytes, at: int, end: int) -> bool:
    if end - at == 3:
        return text[at + 1] == _DASH and (text[at], text[at + 2]) in ((_ONE, _ZERO), (_ZERO, _ONE))
    is_draw = end - at == 7 and text[at + 3] == _DASH
    for half in (at, end - 3):
        is_draw = is_draw and (text[half], text[half + 1], text[half + 2]) == _HALF
    return is_draw


@kernel(**_INNER)
def _next_move(text: bytes, at: int) -> tuple[int, int]:
    """Return where the main line's next move starts and ends, as `PgnGame.sans` would find it.

    The start is the text's length if there is no more, and -1 if it is not sure.
    """
    depth = 0
    while at < len(text):
        letter, end = text[at], at + 1
        if letter in (_SPACE, _TAB):
            pass
        elif letter == ord("{"):
            while end < len(text) and text[end - 1] != ord("}"):
                end += 1
        elif letter in (ord("("), ord(")")):
            depth += 1 if letter == ord("(") else -1
        elif letter == ord("$"):
            end = _past_digits(text, end)
        elif letter == ord(";") or depth < 0:
            return -1, -1
        elif not depth:
            end = digits_end = _past_digits(text, at)
            while _letter(text, end) == _DOT:
                end += 1
            is_move_number = at < digits_end < end
            if not is_move_number and not _ENDS_A_WORD[_letter(text, end)]:
                while not _ENDS_A_WORD[_letter(text, end)]:
                    end += 1
                if digits_end == at or not _is_result(text, at, end):
                    return at, end
        at = end
    return (-1, -1) if depth else (len(text), len(text))


@kernel(**BARE)
def check_moves(fen: bytes, is_chess960: bool, text: bytes, mark: bytearray) -> tuple[int, int]:
    """Return how the game stands after its moves, or UNSURE; and the length of its mark.

    What `moves_mark` gives is written to `mark`, which must be as long as the move text.
    """
    position, length = _position_in(fen, is_chess960), 0
    at, end = _next_move(text, 0)
    while position.own and 0 <= at < len(text):
        position, target = _after_san(position, text, at, end)
        if 8 <= target < 56:
            mark[length], mark[length + 1] = _FILE_A + (target & 7), _ONE + (target >> 3)
            length += 2
        at, end = _next_move(text, end)
    return _standing(position) if position.own and at >= 0 else UNSURE, length
