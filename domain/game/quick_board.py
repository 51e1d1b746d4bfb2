"""A board for going through many games: legal moves, SAN to UCI, UCI to SAN, and FEN.

It gives python-chess's answers in a tenth of the time, and the tests hold the two together. It
raises ValueError at an illegal move, and at any that is not written in the usual way. It then
stays as it was, and does not say what is wrong: for that, ask python-chess.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from operator import itemgetter

import chess
from chess import BB_KING_ATTACKS, BB_KNIGHT_ATTACKS, BB_PAWN_ATTACKS, BB_SQUARES, SQUARE_NAMES

from cuplog.domain.game.outcome import Result
from cuplog.domain.game.terms import Opening
from cuplog.domain.memo import memoized

# As in a FEN, once the runs have been added up.
_EMPTY = "1"
_RUNS = [(_EMPTY * length, str(length)) for length in range(8, 1, -1)]
_RANKS_OF = itemgetter(*(slice(start, start + 8) for start in range(56, -1, -8)))
_STRAIGHTS = [chess.BB_RANK_ATTACKS[at][0] | chess.BB_FILE_ATTACKS[at][0] for at in chess.SQUARES]
_DIAGONALS = [chess.BB_DIAG_ATTACKS[at][0] for at in chess.SQUARES]
_LINES = [_STRAIGHTS[at] | _DIAGONALS[at] for at in chess.SQUARES]
_OFF_LINES = [chess.BB_ALL & ~lines for lines in _LINES]
_KING_STEPS = [list(chess.SquareSet(steps)) for steps in BB_KING_ATTACKS]
_BETWEEN = [[chess.between(one, other) for other in chess.SQUARES] for one in chess.SQUARES]
# Seen from one square, the squares in line behind another. Only from there can it be pinned.
_BEHIND = [
    [
        line & (-2 << other if other > one else BB_SQUARES[other] - 1)
        for other, line in enumerate(chess.BB_RAYS[one])
    ]
    for one in chess.SQUARES
]
# Games that share these texts take less memory, and are quicker to hash and to pickle.
_UCI_TEXTS = [[one + other for other in SQUARE_NAMES] for one in SQUARE_NAMES]
# What each piece attacks on an empty board.
_REACH = {
    "N": BB_KNIGHT_ATTACKS,
    "B": _DIAGONALS,
    "R": _STRAIGHTS,
    "Q": _LINES,
    "K": BB_KING_ATTACKS,
}
_REACH |= {piece.lower(): reach for piece, reach in _REACH.items()}
_REACH |= {"P": BB_PAWN_ATTACKS[chess.WHITE], "p": BB_PAWN_ATTACKS[chess.BLACK]}
_FIRST_BITS = {piece: 1 + 64 * index for index, piece in enumerate("KkRrQqBbNn")}

_SAN = re.compile(r"(?:([NBRQK])([a-h])?([1-8])?x?|([a-h])x)?([a-h][1-8])(?:=([NBRQ]))?[+#]?")
_UCI = re.compile(r"([a-h][1-8])([a-h][1-8])([nbrq]?)")
_IS_LONG = {side + mark: side == "O-O-O" for side in ("O-O", "O-O-O") for mark in ("", "+", "#")}
_PLAYABLE = (
    chess.Status.TOO_MUCH_MATERIAL
    | chess.Status.IMPOSSIBLE_CHECK
    | chess.Status.INVALID_CASTLING_RIGHTS
)


class _Side:
    def __init__(self, is_white: bool) -> None:
        self.is_white = is_white
        self.pieces = "PNBRQK" if is_white else "pnbrqk"
        self.pawn, self.knight, self.bishop, self.rook, self.queen, self.king = list(self.pieces)
        self.forward = 8 if is_white else -8
        self.home = chess.BB_RANK_1 if is_white else chess.BB_RANK_8
        self.pawns_home = chess.BB_RANK_2 if is_white else chess.BB_RANK_7
        # For each square, where its pawns would attack it from.
        self.pawn_attackers = BB_PAWN_ATTACKS[not is_white]
        self.read_san = memoized(self._read_san)

    def _read_san(self, san: str) -> tuple[str, int, int, str]:
        """The piece, the squares that it may come from, its target, and what it becomes.

        Castling has no piece.
        """
        if san in _IS_LONG:
            return "", 0, 0, ""
        if not (found := _SAN.fullmatch(san)):
            raise ValueError(f"{san!r:.20} is not a move")
        letter, file, rank, pawn_file, square, promotion = found.groups("")
        target = chess.parse_square(square)
        if pawn_file:
            file, origins = pawn_file, self.pawn_attackers[target]
        elif letter:
            origins = _REACH[letter][target]
        else:
            origins = sum(BB_SQUARES[at] for at in self._behind(target))
        if file:
            origins &= chess.BB_FILES[chess.FILE_NAMES.index(file)]
        if rank:
            origins &= chess.BB_RANKS[int(rank) - 1]
        piece = self.pieces["PNBRQK".index(letter or "P")]
        return piece, origins, target, promotion.lower()

    def _behind(self, target: int) -> list[int]:
        """Where a pawn may step to the target from."""
        one, two = target - self.forward, target - 2 * self.forward
        is_double = 0 <= two < 64 and BB_SQUARES[two] & self.pawns_home
        return [one, two] if is_double else [one] * (0 <= one < 64)


_WHITE, _BLACK = _Side(True), _Side(False)


@memoized
def _read_uci(text: str) -> tuple[int, int, str]:
    if not (found := _UCI.fullmatch(text)):
        raise ValueError(f"{text!r:.20} is not a move")
    return chess.parse_square(found[1]), chess.parse_square(found[2]), found[3]


class QuickBoard:
    """A position. Its public attributes are only to be read, and most are as in python-chess.

    `last_step` has a bit for each of the two squares of the last move that `play` has made with a
    piece, castling apart. Each kind of piece has its own 64 bits, and none has the lowest bit.
    """

    __slots__ = (
        *("_chess960", "_king", "_other", "_other_king", "_own", "_passant", "_sets", "_squares"),
        *("_took", "castling_rights", "halfmove_clock", "in_check", "occupied", "ply", "turn"),
        "last_step",
    )

    def __init__(self, start: chess.Board | None = None) -> None:
        """Set up the position `start`, or the standard starting position."""
        board = start or _USUAL
        if start and start.status() & ~_PLAYABLE:
            raise ValueError("the position is not legal")
        sets, squares = _pieces_on(start) if start else _USUAL_PIECES
        self._sets, self._squares, self.occupied = sets.copy(), squares.copy(), board.occupied
        self._own, self._other = (_WHITE, _BLACK) if board.turn else (_BLACK, _WHITE)
        self._king = sets[self._own.king].bit_length() - 1
        self._other_king = sets[self._other.king].bit_length() - 1
        self.castling_rights = start.clean_castling_rights() if start else chess.BB_CORNERS
        self._chess960, self._passant, self.last_step = board.chess960, board.ep_square, 0
        self.halfmove_clock, self.ply, self.turn = board.halfmove_clock, board.ply(), board.turn
        self.in_check, self._took = self._is_attacked(self._king, self.occupied), False

    @classmethod
    def before(cls, opening: Opening) -> "QuickBoard":
        """Return the board that the opening starts from, with none of its moves made."""
        if not (opening.fen or opening.chess960):
            return cls()
        return cls(chess.Board(opening.fen or chess.STARTING_FEN, chess960=opening.chess960))

    def copy(self) -> "QuickBoard":
        other = object.__new__(QuickBoard)
        other._sets, other._squares = self._sets.copy(), self._squares.copy()
        other._own, other._other = self._own, self._other
        other._king, other._other_king = self._king, self._other_king
        other._chess960, other._passant, other._took = self._chess960, self._passant, self._took
        other.occupied, other.castling_rights = self.occupied, self.castling_rights
        other.ply, other.halfmove_clock = self.ply, self.halfmove_clock
        other.turn, other.in_check, other.last_step = self.turn, self.in_check, self.last_step
        return other

    def to_python_chess(self) -> chess.Board:
        """Return the position as a new board of python-chess, with no move stack."""
        board = chess.Board(self.fen(), chess960=self._chess960)
        board.ep_square = self._passant
        return board

    def would_take(self, text: str) -> bool:
        """Whether the move, which is in UCI notation and taken to be legal, is a capture."""
        origin, target, _ = _read_uci(text)
        if target == self._passant:
            return self._squares[origin] == self._own.pawn
        return self._squares[target] in self._other.pieces

    def play(self, text: str) -> str:
        """Make a move that an engine has given, and return it in standard UCI notation."""
        origin, target, promotion = _read_uci(text)
        own, squares = self._own, self._squares
        piece = squares[origin]
        if piece == own.pawn:
            self._move_pawn(origin, target, promotion)
        elif promotion or piece not in own.pieces:
            raise ValueError(f"no piece can play {text}")
        elif _REACH[piece][origin] & (goal := BB_SQUARES[target]) and squares[target] != own.rook:
            self._move(origin, target, piece, piece)
            self.last_step = (BB_SQUARES[origin] | goal) << _FIRST_BITS[piece]
        elif piece != own.king or (self._chess960 and squares[target] != own.rook):
            raise ValueError(f"no piece can play {text}")
        else:
            # In ordinary chess too, some engines castle by taking their own rook.
            self._castle_by_squares(text, target)
            return text if self._chess960 else text[:2] + SQUARE_NAMES[self._other_king]
        return text

    def push_san(self, san: str) -> str:
        """Make the move, and return it in UCI notation."""
        piece, origins, target, promotion = self._own.read_san(san)
        if not piece:
            return self._castle_by_name(san)
        origins &= self._sets[piece]
        if origins & (origins - 1):
            origins = self._able(origins, target)
        if not origins or origins & (origins - 1):
            raise ValueError(f"no one piece can play {san}")
        origin = origins.bit_length() - 1
        if piece == self._own.pawn:
            self._move_pawn(origin, target, promotion)
        elif promotion:
            raise ValueError("only a pawn promotes")
        else:
            self._move(origin, target, piece, piece)
        return _UCI_TEXTS[origin][target] + promotion

    def push_uci(self, text: str) -> str:
        """Make the move, and return it in SAN, but with a "+" for a mate."""
        origin, target, promotion = _read_uci(text)
        own, piece = self._own, self._squares[origin]
        if piece == own.pawn:
            self._move_pawn(origin, target, promotion)
            san = f"{text[0]}x{SQUARE_NAMES[target]}" if self._took else SQUARE_NAMES[target]
            if promotion:
                san += f"={promotion.upper()}"
        elif promotion or piece not in own.pieces:
            raise ValueError(f"no piece can play {text}")
        else:
            source, rivals = BB_SQUARES[origin], _REACH[piece][target] & self._sets[piece]
            if piece == own.king and (not rivals or self._squares[target] == own.rook):
                san = self._castle_by_squares(text, target)
            elif rivals & source:
                san = piece.upper()
                if rivals != source and (rivals := self._able(rivals ^ source, target)):
                    san += _told_from(rivals, origin)
                self._move(origin, target, piece, piece)
                san += f"x{SQUARE_NAMES[target]}" if self._took else SQUARE_NAMES[target]
            else:
                raise ValueError(f"no piece can play {text}")
        return f"{san}+" if self.in_check else san

    def push_all(self, moves: Iterable[str]) -> list[str]:
        """Make the UCI moves and return them in SAN, with "#" for a mate."""
        sans = list(map(self.push_uci, moves))
        if sans and self.in_check and not self.can_move():
            sans[-1] = sans[-1].replace("+", "#")
        return sans

    def forced_result(self) -> Result | None:
        """Return the result of a checkmate or stalemate, or None if there is a legal move."""
        if self.can_move():
            return None
        if not self.in_check:
            return Result.DRAW
        return Result.BLACK_WINS if self.turn else Result.WHITE_WINS

    def can_move(self) -> bool:
        """Return whether the side to move has a legal move. The likeliest are tried first."""
        own, king, occupied = self._own, self._king, self.occupied
        if not self.in_check:
            unpinned = self._sets[own.pawn] & _OFF_LINES[king]
            ahead = unpinned << 8 if self.turn else unpinned >> 8
            if ahead & occupied != ahead:
                return True
        squares, others = self._squares, occupied ^ BB_SQUARES[king]
        for target in _KING_STEPS[king]:
            if squares[target] not in own.pieces and not self._is_attacked(target, others):
                return True
        # In Chess960 castling may be the only move.
        castlings = map(self._castled_squares, _each(self.castling_rights))
        return self._can_move_other_than_king() or any(castlings)

    def is_insufficient_material(self) -> bool:
        sets = self._sets
        if sets["P"] or sets["p"] or sets["R"] or sets["r"] or sets["Q"] or sets["q"]:
            return False
        return self.to_python_chess().is_insufficient_material()

    def can_take_passant(self) -> bool:
        own, target = self._own, self._passant
        if target is None or not (takers := own.pawn_attackers[target] & self._sets[own.pawn]):
            return False
        return any(self._is_safe(origin, target, target - own.forward) for origin in _each(takers))

    def fen(self) -> str:
        """Return the FEN, with X-FEN castling, and an en passant square only if the capture is
        legal.
        """
        text = "/".join(map(_rank, _RANKS_OF("".join(self._squares))))
        castling = "-"
        if self.castling_rights:
            sets, first, last = self._sets, _WHITE.home, _BLACK.home
            kings, rooks = (
                sets["K"] & first | sets["k"] & last,
                sets["R"] & first | sets["r"] & last,
            )
            castling = _castling_text(self.castling_rights, kings, rooks)
        passant = SQUARE_NAMES[self._passant] if self._passant and self.can_take_passant() else "-"
        turn = "w" if self.turn else "b"
        return f"{text} {turn} {castling} {passant} {self.halfmove_clock} {self.ply // 2 + 1}"

    def _move(self, origin: int, target: int, piece: str, placed: str) -> None:
        """Make a move, or raise ValueError if it is blocked or leaves the king in check.

        The caller has checked that the piece moves that way.
        """
        squares, sets, king = self._squares, self._sets, self._king
        own, other = self._own, self._other
        source, goal, taken = BB_SQUARES[origin], BB_SQUARES[target], squares[target]
        occupied = self.occupied ^ source | goal
        if _BETWEEN[origin][target] & occupied or taken in own.pieces:
            raise ValueError("a piece is in the way")
        if origin == king:
            king = target
            if self._is_attacked(king, occupied):
                raise ValueError("the king would be in check")
            self.castling_rights &= ~own.home
        elif (
            self.in_check
            or (
                (behind := _BEHIND[king][origin])
                and behind & (sets[other.queen] | sets[other.rook] | sets[other.bishop])
            )
        ) and self._is_attacked(king, occupied, chess.BB_ALL ^ goal):
            raise ValueError("the king would be in check")
        if taken == _EMPTY:
            self._took = False
            self.halfmove_clock += 1
        else:
            sets[taken] ^= goal
            self._took, self.halfmove_clock = True, 0
        sets[piece] ^= source
        sets[placed] ^= goal
        squares[origin], squares[target] = _EMPTY, placed
        if self.castling_rights and self.castling_rights & (source | goal):
            self.castling_rights &= ~(source | goal)
        self.occupied, self._passant = occupied, None
        self.ply += 1
        self._own, self._other, self.turn = other, own, not self.turn
        self._other_king, king = king, self._other_king
        self._king = king
        if _REACH[placed][target] & BB_SQUARES[king] and not _BETWEEN[king][target] & occupied:
            self.in_check = True
        elif behind := _BEHIND[king][origin]:
            sliders = behind & (sets[own.queen] | sets[own.rook] | sets[own.bishop])
            self.in_check = sliders != 0 and self._is_attacked(king, occupied)
        else:
            self.in_check = False

    def _move_pawn(self, origin: int, target: int, promotion: str) -> None:
        own, is_free = self._own, self._squares[target] == _EMPTY
        if (8 <= target < 56) == bool(promotion):
            raise ValueError("a pawn promotes on the last rank, and only there")
        placed = (promotion.upper() if own.is_white else promotion) or own.pawn
        step, source = target - origin, BB_SQUARES[origin]
        if is_free and step == own.forward:
            self._move(origin, target, own.pawn, placed)
        elif is_free and step == 2 * own.forward and source & own.pawns_home:
            self._move(origin, target, own.pawn, placed)
            self._passant = origin + own.forward
        elif not own.pawn_attackers[target] & source or (is_free and target != self._passant):
            raise ValueError("a pawn does not move so")
        elif is_free:
            self._take_passant(origin, target)
        else:
            self._move(origin, target, own.pawn, placed)
        self.halfmove_clock = 0

    def _take_passant(self, origin: int, target: int) -> None:
        own = self._own
        if not self._is_safe(origin, target, target - own.forward):
            raise ValueError("the king would be in check")
        self._toggle(self._other.pawn, target - own.forward)
        self._move(origin, target, own.pawn, own.pawn)
        self.in_check, self._took = self._is_attacked(self._king, self.occupied), True

    def _castle_by_name(self, san: str) -> str:
        king, rooks = self._king, self.castling_rights & self._own.home
        rooks &= BB_SQUARES[king] - 1 if _IS_LONG[san] else -BB_SQUARES[king]
        rook = rooks.bit_length() - 1
        king_to = self._castle(rook)
        return SQUARE_NAMES[king] + SQUARE_NAMES[rook if self._chess960 else king_to]

    def _castle_by_squares(self, text: str, target: int) -> str:
        is_long = target < self._king
        if self._squares[target] != self._own.rook and text in ("e1g1", "e1c1", "e8g8", "e8c8"):
            target += -2 if is_long else 1
        self._castle(target)
        return "O-O-O" if is_long else "O-O"

    def _castle(self, rook: int) -> int:
        """Castle with the rook on that square, and return the king's new square."""
        if not (squares := self._castled_squares(rook)):
            raise ValueError("castling is not legal")
        own, (king_to, rook_to) = self._own, squares
        self._toggle(own.king, self._king)
        self._toggle(own.rook, rook)
        self._toggle(own.king, king_to)
        self._toggle(own.rook, rook_to)
        self.castling_rights &= ~own.home
        self.halfmove_clock, self.ply, self._passant = self.halfmove_clock + 1, self.ply + 1, None
        self._own, self._other, self.turn = self._other, own, not self.turn
        self._king, self._other_king = self._other_king, king_to
        self.in_check, self._took = self._is_attacked(self._king, self.occupied), False
        return king_to

    def _castled_squares(self, rook: int) -> tuple[int, int] | None:
        """Return the king's and the rook's squares after castling, or None if it is illegal."""
        king = self._king
        if (
            rook < 0
            or not BB_SQUARES[rook] & self.castling_rights & self._own.home
            or self.in_check
        ):
            return None
        king_to, rook_to = (king & 56 | file for file in ((2, 3) if rook < king else (6, 5)))
        ends, passed = BB_SQUARES[king_to] | BB_SQUARES[rook_to], _BETWEEN[king][king_to]
        others = self.occupied ^ BB_SQUARES[king] ^ BB_SQUARES[rook]
        if (
            others & (ends | passed | _BETWEEN[rook][rook_to])
            or any(self._is_attacked(at, others | BB_SQUARES[rook]) for at in _each(passed))
            or self._is_attacked(king_to, others | ends)
        ):
            return None
        return king_to, rook_to

    def _toggle(self, piece: str, square: int) -> None:
        """Put the piece on the square if that is empty, or else take it off."""
        self._sets[piece] ^= BB_SQUARES[square]
        self.occupied ^= BB_SQUARES[square]
        self._squares[square] = piece if self._squares[square] == _EMPTY else _EMPTY

    def _is_attacked(self, square: int, occupied: int, alive: int = chess.BB_ALL) -> bool:
        """Return whether the side not to move attacks the square with a piece in `alive`."""
        sets, enemy = self._sets, self._other
        queens = sets[enemy.queen]
        attackers = alive & (
            _STRAIGHTS[square] & (sets[enemy.rook] | queens)
            | _DIAGONALS[square] & (sets[enemy.bishop] | queens)
            | BB_KNIGHT_ATTACKS[square] & sets[enemy.knight]
            | enemy.pawn_attackers[square] & sets[enemy.pawn]
            | BB_KING_ATTACKS[square] & sets[enemy.king]
        )
        while attackers:
            origin = attackers.bit_length() - 1
            if not _BETWEEN[square][origin] & occupied:
                return True
            attackers ^= BB_SQUARES[origin]
        return False

    def _is_safe(self, origin: int, target: int, victim: int) -> bool:
        """Whether such a move, which takes what stands on `victim`, leaves its king in no check."""
        alive = ~BB_SQUARES[victim]
        occupied = (self.occupied ^ BB_SQUARES[origin]) & alive | BB_SQUARES[target]
        return not self._is_attacked(
            target if origin == self._king else self._king, occupied, alive
        )

    def _able(self, origins: int, target: int) -> int:
        """Return the origins whose piece has a clear way to the target and is not pinned."""
        able = 0
        while origins:
            origin = origins.bit_length() - 1
            origins ^= BB_SQUARES[origin]
            if not _BETWEEN[origin][target] & self.occupied and self._is_safe(
                origin, target, target
            ):
                able |= BB_SQUARES[origin]
        return able

    def _can_move_other_than_king(self) -> bool:
        own, occupied = self._own, self.occupied
        allies = sum(self._sets[piece] for piece in own.pieces)
        # A check is blocked, or its piece taken, on a square that bears on the king.
        useful = (
            _LINES[self._king] | BB_KNIGHT_ATTACKS[self._king] if self.in_check else chess.BB_ALL
        )
        for piece in reversed(own.pieces[:-1]):
            for origin in _each(self._sets[piece]):
                targets = _REACH[piece][origin] & ~allies
                if piece == own.pawn:
                    steps = BB_SQUARES[origin + own.forward]
                    if BB_SQUARES[origin] & own.pawns_home:
                        steps |= BB_SQUARES[origin + 2 * own.forward]
                    targets = targets & occupied | steps & ~occupied
                if any(
                    self._able(BB_SQUARES[origin], target) for target in _each(targets & useful)
                ):
                    return True
        return self.can_take_passant()


_each = chess.scan_reversed


@memoized
def _rank(squares: str) -> str:
    """Return one rank as FEN text, with each run of empty squares as a number."""
    for run, length in _RUNS:
        squares = squares.replace(run, length)
    return squares


@lru_cache(maxsize=2**10)
def _castling_text(rights: int, kings: int, rooks: int) -> str:
    """Return the castling field of an X-FEN. `kings` and `rooks` are those on their home rank."""
    text = ""
    for side in (_WHITE, _BLACK):
        for at in _each(rights & side.home):
            rook = BB_SQUARES[at]
            letter, beyond = ("q", rook - 1) if rook < kings & side.home else ("k", -2 * rook)
            letter = chess.FILE_NAMES[at & 7] if rooks & side.home & beyond else letter
            text += letter.upper() if side.is_white else letter
    return text


def _told_from(rivals: int, origin: int) -> str:
    """Return the file, rank or square that disambiguates a SAN move from `origin`."""
    name = SQUARE_NAMES[origin]
    if not rivals & chess.BB_FILES[origin & 7]:
        return name[0]
    return name if rivals & chess.BB_RANKS[origin >> 3] else name[1]


def _pieces_on(board: chess.Board) -> tuple[dict[str, int], list[str]]:
    """The squares of each kind of piece, and the piece on each square."""
    sets = {
        piece: board.pieces_mask(kind, side.is_white)
        for side in (_WHITE, _BLACK)
        for kind, piece in zip(chess.PIECE_TYPES, side.pieces, strict=True)
    }
    squares = [_EMPTY] * 64
    for piece, mask in sets.items():
        for square in _each(mask):
            squares[square] = piece
    return sets, squares


_USUAL = chess.Board()
_USUAL_PIECES = _pieces_on(_USUAL)
