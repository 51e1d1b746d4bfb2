"""A small UCI engine for the demo: alpha-beta on material and central squares.

It is deterministic, and its strength is the number of nodes that it is given. It runs as a
script and imports nothing of cuplog's, so this one file is the whole build.
"""

import sys
import time

import chess

MATE = 100_000
VALUES = (0, 100, 310, 325, 500, 920, 0)
CENTRE = 0x0000_0018_1800_0000
WIDE_CENTRE = 0x0000_3C3C_3C3C_0000
RIM = 0xFF81_8181_8181_81FF


class OutOfBudgetError(Exception):
    pass


def side_score(board: chess.Board, colour: chess.Color) -> int:
    own = board.occupied_co[colour]
    pawns, minors = board.pawns & own, (board.knights | board.bishops) & own
    far_half = 0xFFFF_FFFF_0000_0000 if colour else 0xFFFF_FFFF
    near_queening = 0x00FF_FF00_0000_0000 if colour else 0x00FF_FF00
    return (
        100 * pawns.bit_count()
        + 320 * minors.bit_count()
        + 500 * (board.rooks & own).bit_count()
        + 920 * (board.queens & own).bit_count()
        + 12 * ((pawns | minors) & CENTRE).bit_count()
        + 6 * (own & WIDE_CENTRE).bit_count()
        - 15 * (minors & RIM).bit_count()
        + 10 * (own & ~board.kings & far_half).bit_count()
        + 35 * (pawns & near_queening).bit_count()
        + (40 if board.queens and board.kings & own & RIM else 0)
    )


def gain(board: chess.Board, move: chess.Move) -> int:
    """For move ordering: big victims first, taken by small pieces."""
    victim = board.piece_type_at(move.to_square)
    capture = VALUES[victim] - (board.piece_type_at(move.from_square) or 0) if victim else 0
    return capture + VALUES[move.promotion or 0]


class Search:
    def __init__(self, board: chess.Board, nodes: int, seconds: float) -> None:
        self.board = board
        self.nodes = 0
        self._node_limit = nodes
        self._deadline = time.monotonic() + seconds

    def best_move(self, max_depth: int) -> chess.Move:
        board = self.board
        moves = sorted(board.legal_moves, key=lambda move: -gain(board, move))
        if not moves:
            return chess.Move.null()
        plies, report = len(board.move_stack), ""
        try:
            for depth in range(1, max_depth + 1):
                best = -2 * MATE
                for move in list(moves):
                    board.push(move)
                    is_draw = board.halfmove_clock > 3 and board.is_repetition(2)
                    score = 0 if is_draw else -self._score(depth - 1, -2 * MATE, -best, 1)
                    board.pop()
                    if score > best:
                        best = score
                        moves.insert(0, moves.pop(moves.index(move)))
                        report = f"depth {depth} score {score_text(score)}"
        except OutOfBudgetError:
            while len(board.move_stack) > plies:
                board.pop()
        print(f"info {report} nodes {self.nodes} pv {moves[0]}")
        return moves[0]

    def _score(self, depth: int, alpha: int, beta: int, ply: int) -> int:
        self.nodes += 1
        if self.nodes > self._node_limit or time.monotonic() > self._deadline:
            raise OutOfBudgetError
        board = self.board
        in_check = board.is_check()
        if depth > 0 or in_check:
            moves = list(board.generate_legal_moves())
            if not moves:
                return ply - MATE if in_check else 0
        else:
            alpha = max(alpha, side_score(board, board.turn) - side_score(board, not board.turn))
            if alpha >= beta or depth < -3:
                return alpha
            moves = list(board.generate_legal_captures())
        for move in sorted(moves, key=lambda move: -gain(board, move)):
            board.push(move)
            alpha = max(alpha, -self._score(depth - 1, -beta, -alpha, ply + 1))
            board.pop()
            if alpha >= beta:
                break
        return alpha


def score_text(score: int) -> str:
    plies = MATE - abs(score)
    if plies > 1000:
        return f"cp {score}"
    return f"mate {(plies + 1) // 2 if score > 0 else -(plies // 2)}"


def set_up(board: chess.Board, before: list[str], words: list[str]) -> chess.Board:
    """Follow a `position` command, playing only the new moves if it continues the one before."""
    if "moves" in before and words[: len(before)] == before:
        moves = words[len(before) :]
    else:
        end = words.index("moves") if "moves" in words else len(words)
        board = chess.Board(" ".join(words[2:end]) if words[1] == "fen" else chess.STARTING_FEN)
        moves = words[end + 1 :]
    for move in moves:
        board.push_uci(move)
    return board


def go(board: chess.Board, words: list[str]) -> chess.Move:
    limits = {word: int(n) for word, n in zip(words[1::2], words[2::2], strict=False)}
    clock_ms = limits.get("wtime" if board.turn else "btime", 10**9)
    time_ms = min(limits.get("movetime", 10**9) * 0.8, clock_ms / 40)
    nodes = limits.get("nodes", 10**9 if limits else 1000)
    return Search(board, nodes, time_ms / 1000).best_move(limits.get("depth", 30))


def main() -> None:
    board, position = chess.Board(), list[str]()
    for line in sys.stdin:
        match words := line.split():
            case ["uci"]:
                print("id name cuplog demo engine\nid author the cuplog project\nuciok")
            case ["isready"]:
                print("readyok")
            case ["position", _, *_]:
                board, position = set_up(board, position, words), words
            case ["go", *_]:
                print(f"bestmove {go(board, words)}")
            case ["quit"]:
                return
        sys.stdout.flush()


if __name__ == "__main__":
    main()
