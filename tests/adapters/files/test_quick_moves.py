"""The compiled check may clear only what python-chess accepts, and should clear all plain games."""

import random
from collections import Counter

import chess
import pytest

from cuplog.adapters.files.pgn import quick_moves as quick
from cuplog.adapters.files.pgn.move_marks import moves_mark
from cuplog.adapters.files.pgn.moves import replayed_with_care
from cuplog.adapters.files.pgn.positions import board_from
from cuplog.adapters.files.pgn.reader import PgnGame
from tests.adapters.files.test_quick_pgn import DAMAGE, random_game
from tests.domain.game.test_position import STARTS


def checked_text(fen, text, chess960=False):
    mark = bytearray(len(text))
    verdict, length = quick.check_moves(fen.encode(), chess960, text.encode(), mark)
    return verdict, mark[:length].decode()


def checked(fen, sans, chess960=False):
    text = " ".join(f"{ply}. {san} {{a 1-0 e4}}" for ply, san in enumerate(sans))
    return checked_text(fen, f"{text} 1/2-1/2", chess960)[0]


def standing(board):
    if board.is_checkmate():
        return quick.BLACK_MATES if board.turn else quick.WHITE_MATES
    return quick.STALEMATE if board.is_stalemate() else quick.OPEN


@pytest.mark.slow
def test_random_games_and_wrong_moves():
    chance, endings, verdicts = random.Random(1), set(), Counter()
    for fen in STARTS * 12:
        board, sans = chess.Board(fen), []
        while len(sans) < 120 and (moves := list(board.legal_moves)):
            special = [m for m in moves if board.is_castling(m) or board.is_en_passant(m)]
            tries = ["O-O", "O-O-O", "--", *chance.sample(sans, min(len(sans), 4))]
            for move in board.pseudo_legal_moves if chance.random() < 0.3 else ():
                piece = chess.piece_symbol(board.piece_type_at(move.from_square)).upper()
                tries.append((move.uci()[0] + "x" if piece == "P" else piece) + move.uci()[2:4])
            for san in tries:
                is_cleared = bool(checked(fen, [*sans, san]) or checked(board.fen(), [san]))
                verdicts[is_cleared] += 1
                assert not is_cleared or board.parse_san(san), (board.fen(), san)
            sans.append(board.san_and_push(chance.choice(special or moves)))
        assert checked(fen, sans) == standing(board), (fen, sans)
        endings.add(standing(board))
    assert len(endings) == 4
    assert min(verdicts[True], verdicts[False]) > 1000


@pytest.mark.slow
def test_a_damaged_position_is_cleared_only_as_python_chess_reads_it():
    chance, cleared = random.Random(2), set()
    for _ in range(3000):
        letters = list(chance.choice(STARTS))
        letters[chance.randrange(len(letters))] = chance.choice(["", *"kKpP8/ -wq9é"])
        fen = "".join(letters)
        if verdict := checked(fen, []):
            board = board_from(fen)
            assert verdict == standing(board), fen
            for move in board.legal_moves:
                assert checked(fen, [board.san(move)]), (fen, move)
            cleared.add(fen)
    assert 100 < len(cleared - set(STARTS)) < 1000


@pytest.mark.slow
def test_damaged_move_text_is_cleared_only_as_python_chess_reads_it():
    chance, verdicts = random.Random(3), Counter()
    notes = ["", "", "!?", " $14", "{e4 (}", " (1. a3 {)} (h3)) "]
    for fen in STARTS * 3:
        start = chess.Board(fen)
        words = start.variation_san(random_game(chance, fen, 12).move_stack).split()
        whole = " ".join(word + chance.choice(notes) * (word[-1] != ".") for word in words) + " 1-0"
        assert checked_text(fen, whole)[0], whole
        for _ in range(60):
            at, damage = chance.randrange(len(whole)), chance.choice([*DAMAGE, ";", "}"])
            text = whole[:at] + damage + whole[at + chance.randrange(2) :]
            verdict, mark = checked_text(fen, text)
            verdicts[bool(verdict)] += 1
            if verdict:
                game = PgnGame(1, 1, movetext=[text])
                assert not replayed_with_care(game, start).cause, text
                assert mark == moves_mark(game), text
    assert min(verdicts[True], verdicts[False]) > 300


@pytest.mark.slow
def test_chess960_castling_is_cleared_where_python_chess_allows_it():
    chance, verdicts = random.Random(4), Counter()
    for _ in range(1500):
        board = chess.Board.from_chess960_pos(chance.randrange(960))
        for square, piece in board.piece_map().items():
            if piece.piece_type not in (chess.KING, chess.ROOK) and chance.random() < 0.7:
                board.remove_piece_at(square)
        start, sans = board.fen(shredder=chance.random() < 0.5), []
        is_valid = board.is_valid() and len(board.checkers()) < 2
        while is_valid and len(sans) < 4 and (moves := list(board.legal_moves)):
            castlings = {board.san(move).rstrip("+#") for move in moves if board.is_castling(move)}
            for san in ("O-O", "O-O-O"):
                verdicts[san in castlings] += 1
                assert bool(checked(start, [*sans, san], True)) == (san in castlings), (start, sans)
            move = chance.choice([*filter(board.is_castling, moves), chance.choice(moves)])
            sans.append(board.san_and_push(move))
    assert min(verdicts[True], verdicts[False]) > 500
