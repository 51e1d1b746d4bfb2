"""A 32-engine cup, and one with ten times the games: time, disk and memory of each command."""

import argparse
import os
import tempfile
from functools import partial
from pathlib import Path

from cuplog.adapters.logs.log import open_log
from cuplog.domain.tournament.events import GameFinished, GameRecorded
from tests.benchmarks.measuring import compile_package, cost_of
from tests.support.cups import Cup, engine
from tests.support.programs import CUPLOG, SHARED, find

ADJUDICATION = "resign = { score = 300, moves = 2 }\nmax_moves = 60"


def costs(folder, games):
    """`games` a match, in 80 matches."""
    folder.mkdir(exist_ok=True)
    cup = Cup(folder)
    engines = [
        engine(f"E{n}", find("stockfish"), f"nodes = {30 + 6 * n}") for n in range(32, 0, -1)
    ]
    top = "concurrency = 2\n[engine_defaults]\noptions = { Hash = 1 }"
    cup.write(*engines, top=top, games=games, tables="plies = 16", adjudication=ADJUDICATION)
    cup.edit('"book.pgn"', f"'{SHARED / 'carlsen-2001-2019.pgn'}'")
    commands = {
        "run": (["run", cup.file], cup.log),
        "audit": (["audit", cup.log], None),
        "export --pgn": (["export", cup.log, "--pgn", folder / "out.pgn"], folder / "out.pgn"),
        "export --csv": (
            ["export", cup.log, "--table", "games", "--csv", folder / "out.csv"],
            folder / "out.csv",
        ),
        "export --log": (
            ["export", cup.log, "--log", folder / "out.cuplog"],
            folder / "out.cuplog",
        ),
        "recover": (["recover", cup.log, "-o", folder / "sound.cuplog"], None),
    }
    found = {}
    for name, (words, output) in commands.items():
        _, seconds, megabytes = cost_of([*CUPLOG, *words])
        found[name] = (seconds, megabytes, output.stat().st_size / 1e6 if output else None)
    played = len(cup.get("out.csv").splitlines()) - 1
    print(f"{played:,} games", flush=True)
    print_audit_speed(cup.log, played)
    return found


def print_audit_speed(log, games):
    """Print the games a second, with the command's start, on one core and on all."""
    cores = sorted(os.sched_getaffinity(0))
    for count in sorted({1, len(cores)}):
        confine = partial(os.sched_setaffinity, 0, cores[:count])
        cost = cost_of([*CUPLOG, "audit", log], preexec_fn=confine)
        print(
            f"audit on {count} of {len(cores)} cores: {games / cost.wall_s:,.0f} games a second, "
            f"{cost.cpu_s:.1f} CPU-seconds, {cost.megabytes:.0f} MB",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=44, help="a match, in the smaller cup")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="an empty one, for the logs")
    parser.add_argument("--audit", type=Path, metavar="LOG", help="time only this log's audit")
    options = parser.parse_args()
    compile_package()
    if options.audit:
        with open_log(options.audit) as log:
            games = sum(1 for _ in log.entries({GameFinished, GameRecorded}))
        print_audit_speed(options.audit, games)
        return
    with tempfile.TemporaryDirectory() as name:
        folder = options.keep or Path(name)
        small, large = (costs(folder / str(n), n) for n in (options.games, 10 * options.games))
    for command in small:
        pairs = zip(
            ("CPU-s", "MB of memory", "MB on disk"), small[command], large[command], strict=True
        )
        print(command, *(f"| {a:.1f} to {b:.1f} {unit} ({b / a:.1f})" for unit, a, b in pairs if a))


if __name__ == "__main__":
    main()
