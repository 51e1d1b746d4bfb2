"""The fast paths, held against python-chess."""

import random

import chess
import pytest

from cuplog.domain.game.outcome import Termination
from cuplog.domain.game.position import Position
from cuplog.domain.game.terms import Opening

STARTS = [
    chess.STARTING_FEN,
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
    "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1",
    "r3k2r/1P4P1/8/8/8/8/1p4p1/R3K2R w KQkq - 0 1",
    "7k/8/8/8/8/8/q7/6K1 b - - 90 80",
    "k7/p7/P7/8/8/8/8/KQ6 w - - 0 1",
    "4k3/8/8/3n4/8/2B5/4P3/4K3 w - - 0 1",
]


def ending(board):
    tests = {
        Termination.CHECKMATE: board.is_checkmate(),
        Termination.STALEMATE: board.is_stalemate(),
        Termination.INSUFFICIENT_MATERIAL: board.is_insufficient_material(),
        Termination.FIFTY_MOVES: board.halfmove_clock >= 100,
        Termination.REPETITION: board.is_repetition(3),
    }
    return next((termination for termination, holds in tests.items() if holds), None)


def illegal_tries(board, chance):
    own = list(chess.SquareSet(board.occupied_co[board.turn]))
    tries = list(board.pseudo_legal_moves)
    tries += [chess.Move(move.from_square, move.to_square) for move in tries if move.promotion]
    tries += [chess.Move(chance.choice(own), chance.randrange(64)) for _ in range(12)]
    leap = 16 if board.turn else -16
    tries += [chess.Move(square, (square + leap) % 64) for square in own]
    tries += [chess.Move(chance.randrange(64), chance.randrange(64), chess.QUEEN)]
    return [move for move in tries if not board.is_legal(move)]


@pytest.mark.slow
def test_random_games_agree_with_python_chess_at_every_ply():
    chance, endings = random.Random(5), set()
    for fen in STARTS * 20:
        board, position = chess.Board(fen), Position(Opening(fen=fen))
        while not ending(board):
            for move in illegal_tries(board, chance):
                assert position.push(move.uci()) is None, (board.fen(), move)
            moves = list(board.legal_moves)
            # Going back and forth makes repetitions likely.
            back = [m for m in moves if board.ply() > 1 and is_reversal(m, board.move_stack[-2:])]
            move = chance.choice(back if back and chance.random() < 0.3 else moves)
            board.push(move)
            assert position.push(move.uci()) == move.uci()
            shown = position.board.to_python_chess()
            assert shown.fen(en_passant="fen") == board.fen(en_passant="fen")
            outcome = position.outcome()
            assert (outcome and outcome.termination) == ending(board), board.fen()
        endings.add(ending(board))
    assert len(endings) == 5


def is_reversal(move, last_two):
    return len(last_two) == 2 and (move.to_square, move.from_square) == (
        last_two[0].from_square,
        last_two[0].to_square,
    )


@pytest.mark.parametrize("text", ["0000", "(none)", "", "e2e5", "e2", "Q@e4", "e2e4q", "é2e4"])
def test_anything_but_a_legal_move_is_refused(text):
    assert Position(Opening()).push(text) is None


def test_castling_onto_the_rook_is_recorded_in_standard_form():
    assert Position(Opening(fen=STARTS[1])).push("e1h1") == "e1g1"


def test_in_chess960_only_the_rook_s_square_castles():
    position = Position(Opening(fen="r3k2r/8/8/8/8/8/8/R3K2R w HAha - 0 1", chess960=True))
    assert position.push("e1g1") is None
    assert position.push("e1h1") == "e1h1"


def test_a_move_in_capitals_is_recorded_in_standard_form():
    assert Position(Opening(fen=STARTS[3])).push("B7A8Q") == "b7a8q"


def test_a_position_with_a_capture_en_passant_does_not_come_again():
    there_and_back = "g1f3 g8f6 f3g1 f6g8"
    position = Position(Opening(f"e2e4 a7a6 e4e5 d7d5 {there_and_back} {there_and_back}"))
    assert position.outcome() is None
    position.push("g1f3")
    assert position.outcome().termination is Termination.REPETITION


def test_a_copy_goes_its_own_way():
    position = Position(Opening("g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1"))
    for other in (position.copy(), position.copy()):
        assert other.push("f6g8")
        assert other.outcome().termination is Termination.REPETITION
    assert position.outcome() is None


def test_repetitions_in_the_book_count():
    position = Position(Opening("g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1"))
    assert position.outcome() is None
    position.push("f6g8")
    assert position.outcome().termination is Termination.REPETITION
