"""CPU and memory of forecasts, start-up included, and of their first use. Linux only."""

import argparse
import json
import os
import random
import statistics
import subprocess
import tempfile
from pathlib import Path

from tests.benchmarks.engine_forecasts import SHARED, league_files
from tests.benchmarks.measuring import compile_package, cost_of
from tests.support.cups import Cup, engine
from tests.support.programs import CUPLOG

PEOPLE = SHARED / "forecast/round-robins/wijkaanzee2022.pgn.gz"
EVENTS = {
    "a round robin of 14 people": [PEOPLE],
    "8 people with a playoff": [SHARED / "forecast/candidates2026.jsonc"],
    "an engine league": [SHARED / "engine-leagues/s18-league-1.pgn.gz"],
    "a Swiss of 56": [SHARED / "swiss/grandswisswomen2025.pgn.gz", "--swiss", 11],
    "a knockout of 32": [SHARED / "knockouts/tcec-cup1.pgn.gz", "--knockout"],
}


def cost(*command):
    """CPU seconds, the peak of megabytes, and the result."""
    words = [*map(str, command), "--json"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        found, (_, _, usage) = json.load(process.stdout), os.wait4(process.pid, 0)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000, found


def show(name, *words, times=3):
    seconds, megabytes, results = zip(*(cost(*CUPLOG, *words) for _ in range(times)), strict=True)
    spread = f"{min(seconds):.1f} to {max(seconds):.1f}"
    print(f"{name}: {statistics.median(seconds):.1f} s ({spread}), {max(megabytes):.0f} MB")
    return results[0]


def league(cup, size):
    tables = (engine(f"E{n}", "none", f"elo = {3500 - 300 * n // size}") for n in range(size))
    cup.write(*tables, top='format = "round-robin"\ndepth = 1')
    return cup.file


def first_round(cup, size):
    elos = sorted(random.Random(1).choices(range(2550, 2800), k=size), reverse=True)
    boards = [(n, n + size // 2)[:: (-1) ** n] for n in range(size // 2)]
    games = (
        f'[Round "1"]\n[White "P{white}"]\n[Black "P{black}"]\n[Result "*"]\n'
        f'[WhiteElo "{elos[white]}"]\n[BlackElo "{elos[black]}"]\n\n*\n\n'
        for white, black in boards
    )
    return cup.put("swiss.pgn", "".join(games))


def show_first_use(name, source, folder):
    """Time each command with an empty cache of numba's, and again if it has compiled anything."""
    figures = []
    for command in ("forecast", "evaluate", "story", "report"):
        output = ["-o", folder / "report.html"] if command == "report" else []
        words = [*CUPLOG, command, *source, *output]
        with tempfile.TemporaryDirectory() as cache:
            env = os.environ | {"NUMBA_CACHE_DIR": cache}
            figure = f"{command} {cost_of(words, env=env).cpu_s:.1f} s"
            if any(Path(cache).rglob("*.nbc")):
                figure += f" (then {cost_of(words, env=env).cpu_s:.1f})"
        figures.append(figure)
    print(f"first use on {name}: {', '.join(figures)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take each Nth league")
    parser.add_argument("--first-use", action="store_true", help="time nothing else")
    asked = parser.parse_args()
    leagues = league_files()[:: asked.every]
    compile_package()
    with tempfile.TemporaryDirectory() as folder:
        for name, source in EVENTS.items():
            show_first_use(name, source, Path(folder))
        if asked.first_use:
            return
        cup = Cup(Path(folder))
        show("evaluate on a round robin of 14 people", "evaluate", PEOPLE)
        swiss = "forecast", first_round(cup, 116), "--swiss", 11
        cost(*CUPLOG, *swiss, "--runs", 1)  # compiles
        show("100,000 runs of a Swiss of 116", *swiss, "--runs", 100_000)
        show("a round robin of 30", "forecast", league(cup, 30))
        show("a round robin of 1,000", "forecast", league(cup, 1000), times=1)
    show(f"evaluate on {len(leagues)} leagues", "evaluate", *leagues, times=1)


if __name__ == "__main__":
    main()
