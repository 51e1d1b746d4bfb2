"""What CPU time does a tune of 100 parameters cost a game, in play and in its audit?

python -m tests.benchmarks.tuning_cost [GAMES]

The engine is scripted and its games have one move, so nearly all of that time is cuplog's.
"""

import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.measuring import compile_package, cost_of
from tests.support.cups import Cup
from tests.support.programs import CUPLOG
from tests.support.surfaces import Surface, tune_adaptively
from tests.support.tunes import PARAMETERS, write_tune

COUNT, LONG_TUNE_GAMES = 100, 40_000


def time_commands(method, games):
    others = COUNT - len(PARAMETERS.splitlines())
    with tempfile.TemporaryDirectory() as folder, Cup(Path(folder)) as cup:
        top, settings = "depth = 1\nconcurrency = 1", f'method = "{method}"'
        write_tune(cup, games // 2, "--many", others, top=top, settings=settings)
        lines = (f"P{number}, int, 4, 0, 9, 1, 0.002\n" for number in range(others))
        cup.put("params.txt", PARAMETERS + "".join(lines))
        for words in (("run", cup.file), ("audit", cup.log)):
            cpu_s = cost_of([*CUPLOG, *words], cwd=folder).cpu_s
            print(f"{method} {words[0]}: {cpu_s:.1f} s, {1000 * cpu_s / games:.2f} ms a game")


def time_the_tuner(games):
    started = time.process_time()
    tune_adaptively(Surface("sharp", COUNT, seed=1), games // 2, seed=1)
    cpu_s = time.process_time() - started
    print(f"the tuner alone, {games:,} games: {cpu_s:.1f} s, {1000 * cpu_s / games:.2f} ms a game")


def main(games=2000):
    compile_package()
    for method in ("adaptive", "spsa"):
        time_commands(method, games)
    time_the_tuner(games)
    time_the_tuner(LONG_TUNE_GAMES)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
