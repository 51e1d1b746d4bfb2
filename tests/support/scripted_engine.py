"""A UCI and xboard engine that misbehaves on request. It plays legal moves that avoid repetition.

After `--stamina` moves of a game it scores its position as lost, so under a resign rule the
engine with more stamina wins. Files that it writes are named by flags with "log" in them,
which keeps them out of its fingerprint.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path

import chess

parser = argparse.ArgumentParser()
parser.add_argument("--stamina", type=int, default=10**6)
parser.add_argument("--think", type=float, default=0, help="seconds a move")
parser.add_argument("--load", type=float, default=0, help="seconds before the first readyok")
parser.add_argument("--fault", help="crash, mute, late, or a move to give")
parser.add_argument("--on-move", type=int, default=1)
parser.add_argument("--once-log", type=Path, help="the fault happens only if this is absent")
parser.add_argument("--deaf", help="a command that it never answers")
parser.add_argument("--starts-log", type=Path, help="one line a start, with its process id")
parser.add_argument("--good-starts", type=int, help="later starts fail")
parser.add_argument("--log", type=Path, help="all that it is told")
parser.add_argument("--child-log", type=Path, help="it starts a child, and notes its process id")
parser.add_argument("--noisy", action="store_true")
parser.add_argument("--no-info", action="store_true")
parser.add_argument("--guess", help="ponders on the opponent's move: right or wrong")
parser.add_argument("--features", default="ping=1 setboard=1 usermove=1", help="for xboard")
flags = parser.parse_args()

OPTIONS = (
    "option name Hash type spin default 16 min 1 max 1024",
    "option name Threads type spin default 1 min 1 max 8",
    "option name Style type combo default Solid var Solid var Very Risky",
    "option name EvalFile type string default <empty>",
    "option name Clear Hash type button",
)


def say(*lines):
    ending = b"\r\n" if flags.noisy else b"\n"
    sys.stdout.buffer.write(b"".join(line.encode("latin-1") + ending for line in lines))
    sys.stdout.buffer.flush()


def note(path, text):
    if path:
        with path.open("a", encoding="utf-8") as file:
            file.write(f"{text}\n")


def fault_now(moves_made):
    if not flags.fault or moves_made != flags.on_move:
        return None
    if flags.once_log and flags.once_log.exists():
        return None
    note(flags.once_log, "done")
    return flags.fault


def choose(board):
    moves = sorted(board.legal_moves, key=chess.Move.uci)
    return moves[board.ply() * 7 % len(moves)].uci()


def go(board, moves_made):
    fault = fault_now(moves_made)
    if fault == "crash":
        print("assertion failed: the last words", file=sys.stderr, flush=True)
        os._exit(7)
    time.sleep({"mute": 600, "late": 1.5}.get(fault, flags.think))
    if flags.noisy:
        sys.stderr.buffer.write(b"\xff noise\n" * 200_000)
        say("info string caf\xe9 bestmove a1a1 " + "x" * 300_000)
    if not flags.no_info:
        score_cp = -2000 if moves_made >= flags.stamina else 25
        say(f"info depth 3 seldepth 5 score cp {score_cp} nodes 99 pv {choose(board)}")
    move = choose(board) if fault in (None, "late") else fault
    if flags.guess:
        board.push_uci(move)
        others = [each for each in map(chess.Move.uci, board.legal_moves) if each != choose(board)]
        move += f" ponder {choose(board) if flags.guess == 'right' else others[0]}"
    say(f"bestmove {move}")


def xboard():
    """Here a fault is a line that it says in place of its move."""
    board, moves_made, is_forced = chess.Board(), 0, True
    for line in sys.stdin:
        note(flags.log, line.strip())
        word, _, rest = line.strip().partition(" ")
        if word == "protover":
            say(f'feature {flags.features} memory=1 option="Style -combo *A /// B" done=1')
        elif word == "new":
            board, moves_made = chess.Board(), 0
        elif word == "setboard":
            board = chess.Board(rest)
        elif word == "ping":
            say(f"pong {rest}")
        elif word == "usermove":
            board.push_san(rest)
        elif word == "quit":
            return
        is_forced = word == "force" or (is_forced and word != "go")
        if word in ("go", "usermove") and not is_forced:
            moves_made += 1
            move = chess.Move.from_uci(choose(board))
            thinking = f"3 {-2000 if moves_made >= flags.stamina else 25} 1 99 pv"
            say(thinking, fault_now(moves_made) or f"move {board.san_and_push(move)}")


def board_of(words):
    end = words.index("moves") if "moves" in words else len(words)
    board = chess.Board(" ".join(words[2:end])) if words[1] == "fen" else chess.Board()
    for move in words[end + 1 :]:
        board.push_uci(move)
    return board


def main():
    note(flags.starts_log, os.getpid())
    if flags.good_starts and len(flags.starts_log.read_text("utf-8").split()) > flags.good_starts:
        sys.exit("the network is missing")
    if flags.child_log:
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
        note(flags.child_log, child.pid)
    if flags.noisy:
        say("\xdb\xdb a banner \xdb\xdb", "")
    board, moves_made = None, 0
    for line in sys.stdin:
        note(flags.log, line.strip())
        match line.split():
            case [word] if word == flags.deaf:
                pass
            case ["uci"]:
                say("id name Scripted 1.0", *OPTIONS, "uciok")
            case ["isready"]:
                time.sleep(flags.load)
                flags.load = 0
                say("readyok")
            case ["ucinewgame"]:
                moves_made = 0
            case ["position", *_] as words:
                board = board_of(words)
            case ["xboard"]:
                return xboard()
            case ["go", "ponder", *_]:
                say(*["info string more than a pipe holds " + "x" * 1000] * 200)
            case ["stop"]:
                say("bestmove a1a1")
            case ["go", *_] | ["ponderhit"]:
                moves_made += 1
                go(board, moves_made)
            case ["quit"]:
                break
    return None


main()
