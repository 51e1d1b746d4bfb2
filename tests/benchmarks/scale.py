"""A 32-engine cup, and one with ten times the games: time, disk and memory of each command."""

import argparse
import tempfile
from pathlib import Path

from tests.benchmarks.measuring import compile_package, measured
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
    }
    found = {}
    for name, (words, output) in commands.items():
        seconds, megabytes = measured([*CUPLOG, *words])
        found[name] = (seconds, megabytes, output.stat().st_size / 1e6 if output else None)
    print(f"{len(cup.get('out.csv').splitlines()) - 1:,} games", flush=True)
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=44, help="a match, in the smaller cup")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="an empty one, for the logs")
    options = parser.parse_args()
    compile_package()
    with tempfile.TemporaryDirectory() as name:
        folder = options.keep or Path(name)
        small, large = (costs(folder / str(n), n) for n in (options.games, 10 * options.games))
    for command in small:
        pairs = zip(
            ("s", "MB of memory", "MB on disk"), small[command], large[command], strict=True
        )
        print(command, *(f"| {a:.1f} to {b:.1f} {unit} ({b / a:.1f})" for unit, a, b in pairs if a))


if __name__ == "__main__":
    main()
