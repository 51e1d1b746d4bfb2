"""Does the adaptive tuner repair a real engine, and does it leave good values alone?

python -m tests.benchmarks.tuning [SEEDS [FOLDER]]

Toga II plays at depth 1: 1,800 games for each seed, and 4,000 more. Given the same FOLDER, the
benchmark resumes.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from scipy import special, stats

from cuplog.domain.tournament import events as ev
from tests.support.cups import Cup

# Toga's own value is 100 for each.
RANGES = {"Material": (10, 400), "Piece Activity": (0, 400), "King Safety": (0, 400)}
DETUNED = (60, 200, 200)
METHODS = ("spsa", "adaptive")
TUNE_GAMES, LONGER_TUNE_GAMES, MATCH_GAMES = 400, 1000, 100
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


def match_against_own(folder, values, seed):
    """Return what `cuplog elo` says of these values against Toga's own."""
    with cup_in(folder) as cup:
        options = ", ".join(f'"{name}" = {n}' for name, n in zip(RANGES, values, strict=True))
        text = MATCH.format(conditions=CONDITIONS, games=MATCH_GAMES, options=options, seed=seed)
        cup.put("cup.toml", text)
        cup.run()
        return cup.json("elo", cup.log)


def with_interval(by_seed, digits=0):
    """Return the mean with a 95 % interval from the spread of the seeds."""
    mean = np.mean(by_seed)
    low, high = stats.t.interval(0.95, len(by_seed) - 1, mean, stats.sem(by_seed))
    return f"{mean:+.{digits}f} Elo ({low:+.{digits}f} to {high:+.{digits}f})"


def repair(folder, method, games, seeds):
    """Tune the detuned engine, and return each seed's Elo against Toga's own values."""
    elos, pairs = [], []
    for seed in seeds:
        values = tune(folder / f"repair-{method}-{seed}", method, DETUNED, games, seed)
        match = match_against_own(folder / f"match-{method}-{seed}", values, 1000 + seed)
        elos.append(match["elo"])
        pairs.append(match["pairs"])
        print(f"{method}, {games} games, seed {seed}: {values}, {elos[-1]:+.0f} Elo", flush=True)
    with cup_in(folder) as cup:
        pooled = cup.json("elo", "--pairs", *np.sum(pairs, axis=0))
    print("  in {games} games: {elo:+.0f} Elo ({elo_low:+.0f} to {elo_high:+.0f})".format(**pooled))
    return np.array(elos)


def terms(values):
    """Return the terms of a quadratic in the values' square roots, which lets it be lopsided."""
    roots = np.sqrt(np.asarray(values, float) / 100) - 1
    rows, columns = np.triu_indices(len(RANGES))
    return np.concatenate([roots, roots[..., rows] * roots[..., columns]], axis=-1)


def pairs_in(folders):
    """Return for each pair of these tunes the difference of its sides' terms, and its score."""
    differences, scores = [], []
    for cup in map(Cup, folders):
        sides = {}
        for start in cup.events(ev.GameStarted):
            first, second = sorted((start.white, start.black), key=lambda side: side.entrant_id)
            sides[(start.game.number + 1) // 2] = terms(first.values) - terms(second.values)
        for update in cup.events(ev.ParametersUpdated):
            differences.append(sides[update.iteration])
            scores.append((update.lead + 2) / 4)
    return np.array(differences), np.array(scores)


def fit_surface(folders):
    """Return the Elo of each term, by logistic regression on the pairs, and their covariance."""
    differences, scores = pairs_in(folders)
    differences *= np.log(10) / 400
    elos = np.zeros(differences.shape[1])
    for _ in range(20):
        expected = special.expit(differences @ elos)
        inverse = np.linalg.inv(differences.T * (expected * (1 - expected)) @ differences)
        gradients = differences * (scores - expected)[:, None]
        elos += inverse @ gradients.sum(axis=0)
    return elos, inverse @ gradients.T @ gradients @ inverse


def best_values(elos):
    axes = [np.arange(low, high + 1, 5) for low, high in RANGES.values()]
    grid = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, len(RANGES))
    return grid[np.argmax(terms(grid) @ elos)].tolist()


def leave_alone(folder, earlier, games, seeds):
    """Tune from the best values of a surface that is fitted to earlier tunes, and print the loss.

    No match can resolve 1 Elo. On that surface every move is a loss, even one that truly gains.
    So it is also read off a surface that is fitted to the new tunes too. Return their folders.
    """
    surface = fit_surface(earlier)
    start = best_values(surface[0])
    folders, changes = [folder / f"good-{seed}" for seed in seeds], []
    for seed, each in zip(seeds, folders, strict=True):
        values = tune(each, "adaptive", start, games, 2000 + seed)
        changes.append(terms(values) - terms(start))
        print(f"adaptive, {games} games from {start}, seed {seed}: {values}", flush=True)
    mean = np.mean(changes, axis=0)
    surfaces = {"earlier tunes": surface, "all tunes": fit_surface(earlier + folders)}
    for name, (elos, covariance) in surfaces.items():
        print(f"On the surface of {name}, which is best at {best_values(elos)}, the change is")
        print(f"  {with_interval(changes @ elos, digits=2)}; by seed {np.round(changes @ elos, 2)}")
        print(f"  The fit adds a standard error of {np.sqrt(mean @ covariance @ mean):.2f} Elo.")
    return folders


def main(folder, seed_count):
    seeds = range(1, seed_count + 1)
    by_spsa = repair(folder, "spsa", 2 * TUNE_GAMES, seeds)
    by_adaptive = repair(folder, "adaptive", TUNE_GAMES, seeds)
    print(f"adaptive less spsa, seed by seed: {with_interval(by_adaptive - by_spsa)}")
    tunes = [folder / f"repair-{method}-{seed}" for method in METHODS for seed in seeds]
    tunes += leave_alone(folder, tunes, TUNE_GAMES, seeds)
    leave_alone(folder, tunes, LONGER_TUNE_GAMES, range(seed_count + 1, seed_count + 5))


if __name__ == "__main__":
    count, *kept = sys.argv[1:] or [6]
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(kept[0] if kept else temporary).absolute(), int(count))
