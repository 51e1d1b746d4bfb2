"""A closer reading of a UCI engine's output, for those who ask for it."""

import re
from collections.abc import Sequence

import chess


def last_pv_line(output: str) -> str:
    """The last line of the best variation that has an exact score."""
    for line in reversed(output.splitlines()):
        is_best = not re.search(r" multipv (?!1\b)| string |erbound", line)
        if line.startswith("info") and " pv " in line and is_best:
            return line
    return ""


def remark_on(output: str, elapsed_ms: int, fields: Sequence[str], patterns: Sequence[str]) -> str:
    line, parts = last_pv_line(output), []
    for name in fields:
        found = re.search(rf" {'time' if name == 'latency' else name} (\d{{1,18}})", line)
        value = int(found[1]) if found else 0
        if name == "pv":
            parts.append(f'pv="{" ".join(_pv(line))}"')
        elif name == "latency":
            parts.append(f"latency={(elapsed_ms - value) / 1000:.3f}s")
        else:
            parts.append(f"{name}={value}")
    matching = (each for each in output.splitlines() if any(re.search(p, each) for p in patterns))
    return ", ".join([*parts, *(f'line="{each}"' for each in matching)])[:4000]


def flaw_in_pv(output: str, board: chess.Board) -> str | None:
    """In fastchess's words, with room for the engine's name."""
    line, board = last_pv_line(output), board.copy(stack=False)
    moves = _pv(line)
    for move in moves:
        if not any(board.generate_legal_moves()):
            ending = "checkmate" if board.is_check() else "stalemate"
            return f"PV continues after {ending} - move {move} from"
        try:
            board.push_uci(move)
        except ValueError:
            return f"Illegal PV move - move {move} from"
    if not (mate := re.search(r" score mate (-?\d{1,9})", line)) or not (length := int(mate[1])):
        return None
    plies = 2 * length - 1 if length > 0 else -2 * length
    if len(moves) != plies:
        return f"{'Incomplete' if len(moves) < plies else 'Too long'} mating PV - from"
    return None if board.is_checkmate() else "Mating PV does not end with checkmate - from"


def _pv(line: str) -> list[str]:
    found = re.search(r" pv((?: +[a-h][1-8][a-h][1-8][qrbn]?\b)*)", line)
    return found[1].split() if found else []
