"""The CPU of `import` and `export`, beside pgn-extract and a plain loop.

With --fastchess, the games are played first, by Stockfish, and have that program's comments.
With --memory, the memory that they and other readers take on ten times the games.
With --cores, their wall time on ten times the games, with one core and with all. Linux only.
"""

import argparse
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import chess

from cuplog.adapters.files.pgn.writer import movetext, pgn_text
from cuplog.adapters.logs.log import open_log
from tests.benchmarks.measuring import compile_package, cost_of, cpu_seconds
from tests.support.programs import CUPLOG, SHARED, find

BOOK_PLIES = 8
FASTCHESS_GAMES = 1200
COUNT_ALL = "import sys; from cuplog import api; sum(1 for _ in api.open_log(sys.argv[1]).{}())"
# Each is the first over the second, with the most that it should be.
GOALS = [
    ("import", "pgn-extract", 6),
    ("export --pgn", "pgn-extract", 5),
    ("export --fens", "plain loop", 1 / 3),
]


def fastchess_games(program, folder):
    """Each pair of games begins with other random moves, so that few are alike."""
    chance, lines = random.Random(5), []
    while len(lines) < FASTCHESS_GAMES // 2:
        board = chess.Board()
        while board.ply() < 6 and not board.is_game_over():
            board.push(chance.choice(list(board.legal_moves)))
        if not board.is_game_over():
            lines.append(
                pgn_text({"Event": "?"}, [chess.Board().variation_san(board.move_stack), "*"])
            )
    (folder / "book.pgn").write_text("".join(lines), encoding="ascii")
    flags = (
        f"-engine name=A nodes=150 -engine name=B nodes=100 -each cmd={find('stockfish')} tc=60+1 "
        f"option.Hash=1 -openings file=book.pgn format=pgn -rounds {len(lines)} -repeat "
        "-pgnout file=fastchess.pgn"
    )
    subprocess.run([program.resolve(), *flags.split()], cwd=folder, check=True, capture_output=True)
    return folder / "fastchess.pgn"


def copies_of(pgn, copies):
    """Each copy has its own events and start times, so that no game is taken for a repeat."""
    text, tag = pgn.read_bytes(), rb'(\[(?:Event|GameStartTime) ")'
    return b"\n".join(re.sub(tag, rb"\g<1>%d " % at, text) for at in range(copies))


def with_scores(log, folder):
    """The same games with made-up scores: as a log, and as the plain loop reads them."""
    chance, texts, lines = random.Random(1), [], []
    with open_log(log) as opened:
        for game in filter(lambda game: game.was_played, opened.recorded.games):
            moves = [*game.fact.opening.moves.split(), *opened.record(game.entry).moves]
            scores = [chance.randint(-99, 99) for _ in moves[BOOK_PLIES:]]
            scores = [None] * (len(moves) - len(scores)) + scores
            notes = ["book" if cp is None else f"{cp / 100:+.2f}/12 0.105s" for cp in scores]
            tags = {"Event": "Scored", "Round": game.fact.number, "Result": game.result}
            words = [*movetext(game.fact.opening, moves, notes), game.result]
            texts.append(pgn_text(tags | {"White": game.white, "Black": game.black}, words))
            lines.append(json.dumps([moves, scores, game.result.half_points[0] / 2]) + "\n")
    (folder / "scored.pgn").write_text("".join(texts), encoding="utf-8")
    (folder / "scored.jsonl").write_text("".join(lines), encoding="ascii")
    cpu_seconds([*CUPLOG, "import", folder / "scored.pgn", "--log", folder / "scored.cuplog"])
    return folder / "scored.cuplog", folder / "scored.jsonl"


def compare_cpu(pgn, folder, rounds):
    new = folder / "new.cuplog"
    cpu_seconds([*CUPLOG, "import", pgn, "--log", new])
    scored, lines = with_scores(new, folder)
    loop = Path(__file__).with_name("plain_fens.py")
    commands = {
        "pgn-extract": [find("pgn-extract"), "-s", pgn, "-o", folder / "extracted.pgn"],
        "import": [*CUPLOG, "import", pgn, "--log", new],
        "export --pgn": [*CUPLOG, "export", new, "--pgn", folder / "new.pgn"],
        "export --moves": [*CUPLOG, "export", scored, "--moves", folder / "moves.csv"],
        "export --fens": [*CUPLOG, "export", scored, "--fens", folder / "new.txt"],
        "export --csv": [*CUPLOG, "export", new, "--csv", folder / "games.csv", "--table", "games"],
        **{
            f"api {name}()": [sys.executable, "-P", "-c", COUNT_ALL.format(name), scored]
            for name in ("games", "moves", "positions")
        },
        "plain loop": [sys.executable, "-P", loop, lines, folder / "old.txt"],
    }
    samples = []
    for _ in range(rounds):
        new.unlink()
        samples.append({name: cpu_seconds(command) for name, command in commands.items()})
    ours, theirs = ((folder / name).read_bytes() for name in ("new.txt", "old.txt"))
    assert ours == theirs, "the positions differ"
    print(f"The positions are the same: {len(ours.splitlines()):,} lines")
    seconds = {name: statistics.median(each[name] for each in samples) for name in commands}
    for name, value in seconds.items():
        print(f"{name}: {value:.2f} s")
    for name, peer, most in GOALS:
        ratio = seconds[name] / seconds[peer]
        print(f"{name} / {peer}: {ratio:.2f}, {'within' if ratio <= most else 'OVER'} {most:.2f}")


def compare_memory(pgn, folder):
    found = {}
    for copies in (1, 10):
        source, log, out = (folder / f"{copies}.{kind}" for kind in ("pgn", "cuplog", "out"))
        source.write_bytes(copies_of(pgn, copies))
        commands = {
            "import": ["import", source, "--log", log],
            "export --pgn": ["export", log, "--pgn", out],
            "export --moves": ["export", log, "--moves", out],
            "export --fens": ["export", log, "--fens", out, "--keep", "unscored"],
            "standings": ["standings", log],
            "audit": ["audit", log],
        }
        for name, words in commands.items():
            found.setdefault(name, []).append(cost_of([*CUPLOG, *words]).megabytes)
        with open_log(log) as opened:
            found.setdefault("games", []).append(opened.state.games_recorded)
    few, many = found.pop("games")
    print(f"{few:,} and {many:,} games")
    for name, (small, large) in found.items():
        growth = 1e6 * (large - small) / (many - few)
        print(f"{name}: {small:.0f} and {large:.0f} MB, {growth:.0f} bytes a game")


def compare_cores(pgn, folder):
    source, log, out = (folder / f"large.{kind}" for kind in ("pgn", "cuplog", "out"))
    source.write_bytes(copies_of(pgn, 10))
    commands = {
        "import": ["import", source, "--log", log],
        "export --pgn": ["export", log, "--pgn", out],
        "export --moves": ["export", log, "--moves", out],
        "export --fens": ["export", log, "--fens", out, "--keep", "unscored,repeats"],
    }
    cores = os.sched_getaffinity(0)
    for allowed in ({min(cores)}, cores):
        os.sched_setaffinity(0, allowed)
        log.unlink(missing_ok=True)
        for name, words in commands.items():
            out.unlink(missing_ok=True)
            wall_s, cpu_s, megabytes = cost_of([*CUPLOG, *words])
            figures = f"{wall_s:.1f} s, {cpu_s:.1f} s of CPU, {megabytes:.0f} MB"
            print(f"{name} on {len(allowed)} of {len(cores)} cores: {figures}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memory", action="store_true")
    parser.add_argument("--cores", action="store_true")
    parser.add_argument("--fastchess", type=Path, metavar="PROGRAM")
    parser.add_argument("--pgn", type=Path, default=SHARED / "carlsen-2001-2019.pgn")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    compile_package()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        pgn = fastchess_games(options.fastchess, folder) if options.fastchess else options.pgn
        if options.memory:
            compare_memory(pgn, folder)
        elif options.cores:
            compare_cores(pgn, folder)
        else:
            compare_cpu(pgn, folder, options.rounds)


if __name__ == "__main__":
    main()
