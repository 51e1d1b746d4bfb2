"""How fast one runner records simulated games, and what a second worker adds to real ones.

Linux only.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psutil

from cuplog.domain.tournament.events import GameFinished, GameStarted
from cuplog.eventstore.reader import LogReader
from tests.benchmarks.measuring import compile_package
from tests.support.clusters import Dask
from tests.support.cups import Cup, engine
from tests.support.programs import CUPLOG, ROOT, SHARED, find

SLOTS = 256
ADJUDICATION = """resign = { score = 600, moves = 3 }
draw = { from_move = 30, moves = 6, score = 15 }
max_moves = 80"""


@contextmanager
def match(games, limits):
    with tempfile.TemporaryDirectory() as name, Cup(Path(name)) as cup:
        engines = [engine(name, find("stockfish")) for name in "AB"]
        book, top = "plies = 16\nwrap = true", f'format = "match"\n{limits}'
        cup.write(*engines, top=top, games=games, tables=book, adjudication=ADJUDICATION)
        cup.edit('"book.pgn"', f"'{SHARED / 'carlsen-2001-2019.pgn'}'")
        yield cup


def games_a_second(cup):
    """From the first start to the last result."""
    with LogReader(cup.log) as log:
        entries = list(log.entries(only={GameStarted, GameFinished}))
    assert len({entry.event.game for entry in entries}) * 2 == len(entries)
    return len(entries) / 2 / (entries[-1].time - entries[0].time).total_seconds()


def cpu_seconds(process):
    return sum(psutil.Process(process.pid).cpu_times()[:2])


def runner_cpu_seconds(command):
    """Run a command to its end, and return the CPU time of its own process."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(list(map(str, command)), cwd=ROOT, **quiet) as process:
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        seconds = cpu_seconds(process)
    assert process.returncode == 0, command
    return seconds


def direct(games):
    """Return the results a second, and each process's CPU seconds."""
    with match(games, "nodes = 1") as cup:
        command = [sys.executable, "-m", "tests.benchmarks.simulated", "run", cup.file]
        runner_s = runner_cpu_seconds([*command, "--concurrency", SLOTS])
        return games_a_second(cup), {"runner": runner_s}


def on_workers(count, games, limits, *flags, slots=1):
    """Return the results a second, and each process's CPU seconds from the runner's start on."""
    with match(games, limits) as cup, Dask(cup.folder) as dask:
        workers = [dask.worker(f"w{number}", *flags, slots=slots) for number in range(count)]
        dask.wait_for_workers(count)
        scheduler_s, workers_s = cpu_seconds(dask.scheduler), sum(map(cpu_seconds, workers))
        runner_s = runner_cpu_seconds([*CUPLOG, "run", cup.file, "--scheduler", dask.address])
        return games_a_second(cup), {
            "runner": runner_s,
            "scheduler": cpu_seconds(dask.scheduler) - scheduler_s,
            "workers": sum(map(cpu_seconds, workers)) - workers_s,
        }


def show(title, games, runs):
    rates, seconds = zip(*runs, strict=True)
    print(f"{title}: {statistics.median(rates):.0f} results a second {list(map(round, rates))}")
    for name in seconds[0]:
        each_ms = 1000 * statistics.median(run[name] for run in seconds) / games
        print(f"  {name}: {each_ms:.2f} ms of CPU a result, start-up included")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--simulated", type=int, default=20_000, metavar="GAMES")
    parser.add_argument("--real", type=int, default=80, metavar="GAMES")
    parser.add_argument("--workers", type=int, default=2, help="that share the simulated slots")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    compile_package()
    if games := options.simulated:
        repeats, count = range(options.repeats), options.workers
        show(f"{SLOTS} slots", games, [direct(games) for _ in repeats])
        preload = ("nodes = 1", "--preload", "tests.benchmarks.simulated")
        runs = [on_workers(count, games, *preload, slots=SLOTS // count) for _ in repeats]
        show(f"through Dask, on {count} workers", games, runs)
    if games := options.real:
        clock = 'time_control = "2+0.02"'
        one, two = (60 * on_workers(count, games, clock)[0] for count in (1, 2))
        print(f"games a minute: one worker {one:.1f}, two {two:.1f}: {two / one:.2f} times")


if __name__ == "__main__":
    main()
