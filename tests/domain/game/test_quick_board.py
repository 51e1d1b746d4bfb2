"""The quick board, held against python-chess."""

import random
from collections import Counter

import chess
import pytest

from cuplog.domain.game.position import forced_result
from cuplog.domain.game.quick_board import QuickBoard
from tests.domain.game.test_position import STARTS, illegal_tries

MORE_STARTS = [
    "7k/8/8/2N3N1/8/2N3N1/8/K1B1R1R1 w - - 0 1",  # Ne4 needs both file and rank
    "7k/8/8/8/8/1r6/r7/6K1 b - - 0 1",
    "4k3/pppppppp/8/1P1P1P1P/p1p1p1p1/8/1P1P1P1P/4K3 w - - 0 1",
    "8/8/8/2k5/3Pp3/8/8/4K3 b - d3 0 1",  # en passant takes the pawn that checks
    "8/8/8/8/k2Pp2Q/8/8/4K3 b - d3 0 1",  # and here it would bare the king
    "4k3/8/8/8/8/5n2/2n3n1/4K2R w K - 0 1",  # three checks, as in a composed position
]
CHESS960 = [
    "rk4r1/pppppppp/8/8/8/8/PPPPPPPP/RK4R1 w GAga - 0 1",
    "1r1rk1rr/8/8/8/8/8/8/1R1RK1RR w GDhb - 0 1",
    "r5kr/8/8/8/8/8/8/qRK4R w HBha - 0 1",  # the rook that would castle is a shield
    "r3k2r/8/8/8/8/8/8/R3K2R w HAha - 0 1",
]


def answer(push, text):
    try:
        return push(text)
    except ValueError:
        return None


def san_tries(board, chance):
    tries = ["O-O", "O-O-O", "--"]
    moves = [*board.pseudo_legal_moves, *illegal_tries(board, chance)]
    for move in chance.sample(moves, min(len(moves), 12)):
        text, kind = move.uci(), board.piece_type_at(move.from_square) or chess.PAWN
        letter = chess.piece_symbol(kind).upper()
        starts = ["", f"{text[0]}x"] if letter == "P" else [letter + text[:n] for n in range(3)]
        starts += [letter + text[1]]
        tries.append(chance.choice(starts) + text[2:4] + chance.choice(["", "", "", "=Q", "=K"]))
    return tries


def compare(board, quick, chance, seen):
    assert quick.fen() == board.fen()
    assert (quick.in_check, quick.ply) == (board.is_check(), board.ply())
    assert quick.forced_result() is forced_result(board)
    castlings = [chess.Move.from_uci(text) for text in ("e1g1", "e1c1", "e8g8", "e8c8", "e1h1")]
    for move in [*illegal_tries(board, chance), *castlings]:
        meant = answer(board.parse_uci, move.uci())
        expected = board.san(meant).replace("#", "+") if meant else None
        assert answer(quick.copy().push_uci, move.uci()) == expected, (board.fen(), move)
        played = answer(quick.copy().play, move.uci())
        assert bool(played) == board.is_legal(move), (board.fen(), move)
    for san in san_tries(board, chance):
        found = answer(quick.copy().push_san, san)
        assert not found or found == board.parse_san(san).uci(), (board.fen(), san)
        seen["taken" if found else "refused"] += 1


def is_special(board, move):
    san = board.san(move)
    return board.is_en_passant(move) or san[0] == "O" or "#" in san or san[1:3] == move.uci()[:2]


def play(board, chance, seen, plies=50):
    by_uci, by_san, by_engine = QuickBoard(board), QuickBoard(board), QuickBoard(board)
    for _ in range(plies):
        compare(board, by_uci, chance, seen)
        if not (moves := list(board.legal_moves)):
            seen[forced_result(board)] += 1
            return
        special = [move for move in moves if is_special(board, move)]
        move = chance.choice(special if special and chance.random() < 0.6 else moves)
        san = board.san(move)
        assert by_uci.would_take(move.uci()) == board.is_capture(move), board.fen()
        seen["en passant"] += board.is_en_passant(move)
        seen["castling"] += board.is_castling(move)
        seen["promotion"] += "=" in san
        seen["file and rank"] += san[1:3] == move.uci()[:2]
        assert by_uci.push_uci(move.uci()) == san.replace("#", "+"), board.fen()
        assert by_san.push_san(san) == move.uci(), board.fen()
        assert by_engine.play(move.uci()) == move.uci(), board.fen()
        board.push(move)
        assert by_san.fen() == by_engine.fen() == board.fen()


@pytest.mark.slow
def test_random_games_and_wrong_moves_agree_with_python_chess():
    chance, seen = random.Random(3), Counter()
    for _ in range(2):
        for fen in STARTS + MORE_STARTS:
            play(chess.Board(fen), chance, seen)
        for fen in CHESS960:
            play(chess.Board(fen, chess960=True), chance, seen, plies=20)
        play(chess.Board.from_chess960_pos(chance.randrange(960)), chance, seen)
    play(chess.Board("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1"), chance, seen)
    assert len(+seen) == 9, seen


@pytest.mark.parametrize(
    "fen",
    [
        "8/8/8/8/8/8/8/4K3 w - - 0 1",
        "4k3/8/8/8/8/8/4R3/4K3 w - - 0 1",
        "P3k3/8/8/8/8/8/8/4K3 w - - 0 1",
        "4k3/8/8/4P3/8/8/8/4K3 w - d6 0 1",
    ],
)
def test_a_position_that_cannot_be_played_from_is_refused(fen):
    with pytest.raises(ValueError, match="not legal"):
        QuickBoard(chess.Board(fen))
