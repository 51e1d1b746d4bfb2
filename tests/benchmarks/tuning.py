"""Does the adaptive tuner repair a real engine, and does it leave good values alone?

python -m tests.benchmarks.tuning [SEEDS [FOLDER]]

Each seed plays 2,000 games of Toga II at depth 1. Given the same FOLDER, the benchmark resumes.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from scipy import stats

from cuplog.domain.tournament import events as ev
from tests.support.cups import Cup

# Toga's own value is 100 for each.
RANGES = {"Material": (10, 400), "Piece Activity": (0, 400), "King Safety": (0, 400)}
DETUNED = (60, 200, 200)
TUNE_GAMES, MATCH_GAMES = 400, 100
CONDITIONS = """\
depth = 1
concurrency = 1
[adjudication]
resign = { score = 400, moves = 2, two_sided = true }
max_moves = 60
[engine_defaults]
options = { Hash = 4, OwnBook = false }
"""
TUNE = """\
format = "spsa"
{conditions}
[[rounds]]
openings = "random"
seed = {seed}
[[engines]]
name = "Toga II"
command = "toga2"
[spsa]
method = "{method}"
parameters = "params.txt"
iterations = {iterations}
seed = {seed}
"""
MATCH = """\
format = "match"
{conditions}
[[rounds]]
games = {games}
openings = "random"
seed = {seed}
[[engines]]
name = "tuned"
command = "toga2"
options = {{ {options} }}
[[engines]]
name = "own"
command = "toga2"
"""


def cup_in(folder):
    folder.mkdir(parents=True, exist_ok=True)
    return Cup(folder, forks=True)


def tune(folder, method, start, games, seed):
    """Return the values at the end of a tune with fishtest's default steps."""
    with cup_in(folder) as cup:
        lines = (
            f"{name}, int, {value}, {low}, {high}, {(high - low) / 20}, 0.002\n"
            for (name, (low, high)), value in zip(RANGES.items(), start, strict=True)
        )
        cup.put("params.txt", "".join(lines))
        text = TUNE.format(conditions=CONDITIONS, method=method, iterations=games // 2, seed=seed)
        cup.put("cup.toml", text)
        return [int(value) for value in cup.json("run", "cup.toml")["playable"].values()]


def elo_against_own(folder, values, seed):
    with cup_in(folder) as cup:
        options = ", ".join(f'"{name}" = {n}' for name, n in zip(RANGES, values, strict=True))
        text = MATCH.format(conditions=CONDITIONS, games=MATCH_GAMES, options=options, seed=seed)
        cup.put("cup.toml", text)
        rows = cup.json("run", "cup.toml")["standings"]
    score = next(row["points"] for row in rows if row["name"] == "tuned") / MATCH_GAMES
    return 400 * np.log10(score / (1 - score))


def with_interval(by_seed, digits=0):
    """Return the mean with a 95 % interval from the spread of the seeds."""
    mean = np.mean(by_seed)
    low, high = stats.t.interval(0.95, len(by_seed) - 1, mean, stats.sem(by_seed))
    return f"{mean:+.{digits}f} Elo ({low:+.{digits}f} to {high:+.{digits}f})"


def repair(folder, method, games, seeds):
    """Tune the detuned engine, and return each seed's Elo against Toga's own values."""
    elos = []
    for seed in seeds:
        values = tune(folder / f"repair-{method}-{seed}", method, DETUNED, games, seed)
        elos.append(elo_against_own(folder / f"match-{method}-{seed}", values, 1000 + seed))
        print(f"{method}, {games} games, seed {seed}: {values}, {elos[-1]:+.0f} Elo", flush=True)
    print(f"{method}, {games} games, against Toga's own values: {with_interval(elos)}")
    return np.array(elos)
