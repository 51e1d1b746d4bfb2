"""Opening books cut from a file of games."""

import chess

from cuplog.adapters.files.pgn.positions import opening_in
from cuplog.adapters.files.pgn.reader import read_games


def cut_books(games, folder, sizes, plies=16):
    """Write round1.pgn, round2.pgn, ... from the first games that reach different positions."""
    lines = {}
    for game in read_games(games):
        board = chess.Board()
        for move in opening_in(game, plies).moves.split():
            board.push_uci(move)
        if board.ply() == plies:
            lines.setdefault(board.epd(), chess.Board().variation_san(board.move_stack))
        if len(lines) == sum(sizes):
            break
    remaining = iter(lines.values())
    for number, size in enumerate(sizes, 1):
        text = "".join(f'[Event "?"]\n[Result "*"]\n\n{next(remaining)} *\n\n' for _ in range(size))
        (folder / f"round{number}.pgn").write_text(text, encoding="utf-8")
