"""The quick ways through PGN, held against python-chess."""

import random
from pathlib import Path

import chess

from cuplog.adapters.files.pgn import moves
from cuplog.adapters.files.pgn.reader import PgnGame, games_in
from cuplog.adapters.files.pgn.writer import movetext, pgn_text
from cuplog.domain.game.terms import Opening
from tests.domain.game.test_position import STARTS

DAMAGE = [
    "",
    " ",
    ".",
    "1",
    "12.",
    "x",
    "+",
    "#",
    "!",
    ")",
    "(",
    "{",
    "$1",
    "e.p.",
    " 1-0 ",
    "=Q",
    "0",
]


def random_game(chance, fen, plies):
    board = chess.Board(fen)
    while len(board.move_stack) < plies and (legal := list(board.legal_moves)):
        mates = [move for move in legal if board.gives_checkmate(move)]
        board.push(chance.choice(mates or legal))
    return board


def test_damaged_move_text_is_read_as_python_chess_reads_it():
    chance, causes = random.Random(4), []
    for fen in STARTS * 3:
        start = chess.Board(fen)
        whole = start.variation_san(random_game(chance, fen, 12).move_stack)
        for _ in range(40):
            text, at = whole.replace(". ", chance.choice([".", ". "])), chance.randrange(len(whole))
            text = text[:at] + chance.choice(DAMAGE) + text[at + chance.randrange(2) :]
            lines = enumerate(['[White "A"]', f'[FEN "{fen}"]', f"{text} *".strip()], 1)
            (game,) = games_in(lines, Path("a.pgn"))
            found = moves.replayed(game)
            if not found.start.chess960:
                assert found == moves.replayed_with_care(game, start), text
                causes.append(bool(found.cause))
    assert 200 < sum(causes) < len(causes) - 200


def test_each_comment_goes_with_its_move_on_the_quick_way_too():
    chance, compared = random.Random(6), 0
    extras = ["", "{}", "{a} {b}", "{{(c; $1!}", "{d\ne}", "$2 {f}", "(1. a3 {g})", "; {h\n", "+-"]
    for _ in range(300):
        notes = [f"{{{chance.random()}}}"] * 12 + chance.sample(extras, 2)
        words = ["", "1. e4", "e5", "2.Nf3", "2... Nc6", "1-0"]
        text = "".join(f"{word} {chance.choice(notes)} " for word in words[chance.randrange(2) :])
        text = text.rpartition("1-0")[0] + "1-0" if chance.randrange(4) else text
        game = PgnGame(1, 1, movetext=text.split("\n"))
        if (found := moves.replayed(game)).comments:
            expected = game.main_line().comments
            assert [each.split() for each in found.comments] == [e.split() for e in expected], text
            compared += 1
        assert found.moves == ["e2e4", "e7e5", "g1f3", "b8c6"], text
    assert compared > 200


def test_moves_are_written_as_python_chess_writes_them():
    chance, mates = random.Random(5), 0
    for fen in STARTS * 2:
        board = random_game(chance, fen, 60)
        words = movetext(Opening(fen=fen), [move.uci() for move in board.move_stack])
        expected = chess.Board(fen).variation_san(board.move_stack)
        assert " ".join(words) == expected
        mates += board.is_checkmate()
    assert mates


def test_lines_are_filled_and_no_word_is_split():
    long = "{" + "a " * 50 + "}"
    text = pgn_text({"Event": 'a "b"\\\n'}, ["x" * 39, "y" * 39, "z", long, "1. e4", "*"])
    assert text == f'[Event "a \\"b\\"\\\\ "]\n\n{"x" * 39} {"y" * 39}\nz\n{long}\n1. e4 *\n\n'
