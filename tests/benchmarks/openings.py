"""The opening builder beside pgn-extract, on a file of games and on ten copies of it."""

import argparse
import statistics
import tempfile
from pathlib import Path

from tests.benchmarks.measuring import compile_package, cost_of
from tests.support.programs import CUPLOG, SHARED, find


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pgn", type=Path, default=SHARED / "carlsen-2001-2019.pgn")
    parser.add_argument("--player", default="Carlsen,Magnus")
    options = parser.parse_args()
    compile_package()
    with tempfile.TemporaryDirectory() as name:
        ten = Path(name, "ten.pgn")
        ten.write_bytes((options.pgn.read_bytes() + b"\n") * 10)
        build = [*CUPLOG, "openings", "--player", options.player, "--preset", "cup32", "-o", name]
        commands = {
            "pgn-extract": [find("pgn-extract"), "-s", options.pgn, "-o", Path(name, "out.pgn")],
            "one copy": [*build, options.pgn],
            "ten copies": [*build, ten],
        }
        samples = [[cost_of(command) for command in commands.values()] for _ in range(5)]
    for label, runs in zip(commands, zip(*samples, strict=True), strict=True):
        seconds, _, megabytes = map(statistics.median, zip(*runs, strict=True))
        print(f"{label}: {seconds:.2f} s, {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
