"""Positions and moves from users' files, checked by python-chess. Problems raise ValueError."""

import re
from collections.abc import Sequence
from itertools import islice

import chess

from cuplog.adapters.files.pgn.reader import PgnGame
from cuplog.domain.game.quick_board import QuickBoard
from cuplog.domain.game.terms import Opening

_STANDARD = ("", "standard", "chess", "normal", "from position", "classical")
# Composed positions may have pieces or checks that no game could produce, and engines play them.
_HARMLESS = chess.Status.TOO_MUCH_MATERIAL | chess.Status.IMPOSSIBLE_CHECK
# Figurines, and the dashes and crosses of a word processor.
_AS_TYPED = str.maketrans("♔♕♖♗♘♚♛♜♝♞\u2011\u2013\u2014\xd7", "KQRBNKQRBN---x", "♙♟")


def board_from(text: str, chess960: bool = False) -> chess.Board:
    """Read a FEN, or an EPD line with or without opcodes."""
    fields = text.replace(";", " ; ").split(None, 4)
    if len(fields) < 4:
        raise ValueError(f'"{text:.60}" is not a position: it needs at least four fields')
    rest = fields[4] if len(fields) > 4 else ""
    if counters := re.match(r"(\d{1,4})(?:\s+(\d{1,4}))?(?:\s|$)", rest):
        halfmoves, move_number = counters[1], counters[2] or "1"
    else:
        halfmoves, move_number = _opcode(rest, "hmvc", "0"), _opcode(rest, "fmvn", "1")
    try:
        board = chess.Board(" ".join([*fields[:4], halfmoves, move_number]), chess960=chess960)
    except ValueError as error:
        raise ValueError(f"not a position: {error!s:.160}") from error
    if status := board.status() & ~_HARMLESS:
        flaws = (status.name or "").lower().replace("_", " ").replace("|", ", ")
        raise ValueError(f"not a legal position: {flaws}")
    return board


def _opcode(text: str, name: str, default: str) -> str:
    found = re.search(rf"\b{name}\s+(\d{{1,4}})\b", text)
    return found[1] if found else default


def variant_of(game: PgnGame) -> str | None:
    """Return the game's variant, or None for ordinary chess."""
    variant = game.tags.get("Variant", "")
    return None if variant.lower() in _STANDARD else variant


def is_chess960(variant: str) -> bool:
    return bool(
        re.fullmatch(
            r"(?i)chess ?960|fisc?her+ ?r?andom(?: chess)?|d?frc|freestyle|wild/fr", variant
        )
    )


def opening_in(game: PgnGame, plies: int | None = None, chess960: bool = False) -> Opening:
    """Return the game's main line, or its first `plies`, as an opening."""
    if game.flaw:
        raise ValueError(game.flaw)
    if (variant := variant_of(game)) and not (chess960 and is_chess960(variant)):
        raise ValueError(f"the variant {variant:.40} is not supported")
    fen = game.tags.get("FEN")
    board = board_from(fen, chess960) if fen else chess.Board(chess960=chess960)
    try:
        quick = QuickBoard(board if fen or chess960 else None)
        moves = list(map(quick.push_san, islice(game.sans(), plies)))
    except ValueError:
        # python-chess reads more notations, and explains a bad move.
        played = board.copy()
        moves = [push_san(played, san).uci() for san in islice(game.sans(), plies)]
    return opening_from(board, game.tags, moves)


def push_san(board: chess.Board, san: str) -> chess.Move:
    try:
        move = board.parse_san(san if san.isascii() else san.translate(_AS_TYPED))
    except chess.AmbiguousMoveError:
        raise ValueError(f"ambiguous move {move_label(board)}{san:.20}") from None
    except ValueError:
        move = chess.Move.null()
    if not move:
        raise ValueError(f"illegal move {move_label(board)}{san:.20}")
    board.push(move)
    return move


def move_label(board: chess.Board) -> str:
    return f"{board.fullmove_number}{'.' if board.turn == chess.WHITE else '...'} "


def opening_from(start: chess.Board, tags: dict[str, str], moves: Sequence[str] = ()) -> Opening:
    """Return the moves from that position as an opening, named as the tags name it."""
    fen = start.fen(en_passant="fen") if tags.get("FEN") else chess.STARTING_FEN
    name = ", ".join(
        filter(None, (tags.get(tag, "").strip("?") for tag in ("Opening", "Variation")))
    )
    return Opening(
        moves=" ".join(moves),
        fen=None if fen == chess.STARTING_FEN and not start.chess960 else fen,
        name=name[:200] or None,
        eco=tags.get("ECO", "").strip("?")[:10] or None,
        chess960=start.chess960,
    )
