"""Resuming and `standings` on a long log and on one ten times as long, and a huge book's start.

The logs are written by the runner's own code, with made-up results in place of engines.
"""

import argparse
import random
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import psutil

from cuplog.adapters.runner.tournament import Tournament
from cuplog.domain.game.record import GameRecord
from cuplog.domain.game.terms import Opening
from cuplog.domain.tournament import commands as cmd
from tests.benchmarks.measuring import compile_package, cost_of
from tests.support.programs import CUPLOG, SHARED, find
from tests.support.simulation import BLACK_WINS, DRAW, WHITE_WINS

FLAGS = f"""match -engine name=A -engine name=B -each cmd={find("stockfish")} nodes=1 -maxmoves 5
-openings file=book.epd order=random -srand 1 -rounds 1000000 --log"""


def resume(folder, log):
    """Seconds to the first result, and the runner's megabytes then."""
    started, command = time.perf_counter(), [*CUPLOG, *FLAGS.split(), log]
    with psutil.Popen(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as runner:
        next(line for line in runner.stdout if line.startswith(b"Finished game"))
        found = time.perf_counter() - started, runner.memory_info().rss / 1e6
        runner.kill()
    return found


def grow(path, games):
    """Return this process's megabytes at the end."""
    chance, record = random.Random(1), GameRecord(("e2e4",) * 120, (5,) * 120)
    with Tournament(path) as tournament:
        tournament.recover()
        while tournament.progress.games_done < games:
            game = next(tournament.state.games_due())
            start = tournament.submit(cmd.StartGame(game, "test", Opening("e2e4")))[0]
            outcome = chance.choice([WHITE_WINS, BLACK_WINS, DRAW])
            tournament.submit(cmd.FinishGame(game, start.attempt, outcome), record)
        return psutil.Process().memory_info().rss / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=20_000)
    options = parser.parse_args()
    compile_package()
    with tempfile.TemporaryDirectory() as name:
        folder, lines = Path(name), (SHARED / "mate-positions.epd").read_bytes().rstrip() + b"\n"
        (folder / "book.epd").write_bytes(lines * (3_000_000 // 404))
        seconds, megabytes = resume(folder, "huge.cuplog")
        print(f"a book of 3 million lines: first result after {seconds:.2f} s, {megabytes:.0f} MB")
        (folder / "book.epd").write_bytes(lines * 3)
        resume(folder, "long.cuplog")
        for games in (options.games, 10 * options.games):
            writer = grow(folder / "long.cuplog", games + 900)  # well past the last snapshot
            table = statistics.median(
                cost_of([*CUPLOG, "standings", folder / "long.cuplog"]).wall_s for _ in range(7)
            )
            seconds, megabytes = map(
                statistics.median,
                zip(*(resume(folder, "long.cuplog") for _ in range(7)), strict=True),
            )
            print(
                f"{games:,} games: standings {table:.2f} s; "
                f"resuming {seconds:.2f} s, {megabytes:.0f} MB; "
                f"the writer had {writer:.0f} MB"
            )


if __name__ == "__main__":
    main()
