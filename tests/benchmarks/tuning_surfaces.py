"""How much Elo does each method of tuning leave, on surfaces whose best values are known?

python -m tests.benchmarks.tuning_surfaces PARAMETERS GAMES SEEDS [FAMILY...]
"""

import sys
import time

import numpy as np
from scipy import stats

from tests.support.surfaces import FAMILIES, RANGE, Surface, tune_adaptively

FIRST_SEED = 2000
IN_PLAY, REPEATS = 20, 4
TITLES = ("adaptive", "SPSA", "SPSA, 2N", "gain", "its error")
TITLES += ("covered", "jointly", "idle named", "named ill")


def left_by_spsa(surface, pairs, seed):
    """fishtest's formulas and defaults, in arrays so that several tunes cost as little as one."""
    chance = np.random.default_rng(seed)
    values = np.tile(surface.start, (REPEATS, 1))
    for k in range(1, pairs, IN_PLAY):
        c = 0.05 * (pairs / k) ** 0.101
        a = 0.002 * 0.05**2 * (1.1 * pairs / (0.1 * pairs + k)) ** 0.602
        signs = 2 * chance.integers(0, 2, (IN_PLAY, *values.shape)) - 1
        first, second = (np.clip(values + side * c * signs, 0, 1) for side in (1, -1))
        leads = 2 * chance.binomial(2, surface.expected_score(first, second)) - 2
        values = np.clip(values + a / c * (signs * leads[..., None]).sum(axis=0), 0, 1)
    return surface.loss(values).mean()


def along_each_parameter(surface, values):
    """Return each one's best value while the others stay, and the most that half a range costs."""
    bests, costs = [], []
    for at, value in enumerate(values):
        line = np.tile(values, (RANGE + 1, 1))
        line[:, at] = np.arange(RANGE + 1)
        losses = surface.loss(line / RANGE)
        bests.append(losses.argmin())
        costs.append(losses[abs(line[:, at] - value) <= RANGE / 2].max() - losses[int(value)])
    return np.array(bests), np.array(costs)


def measure(family, count, games, seed):
    """Return the Elo that each method leaves, and for each statement where it is true."""
    surface = Surface(family, count, seed)
    tune = tune_adaptively(surface, games // 2, seed)
    left = (
        surface.loss(np.array(tune.values) / RANGE),
        left_by_spsa(surface, games // 2, seed),
        left_by_spsa(surface, games, seed),
    )
    low, high = np.array([(each.low, each.high) for each in tune.estimates]).T
    bests, costs = along_each_parameter(surface, tune.values)
    joint_bests = np.round(surface.best * RANGE)
    is_flat = np.array([each.is_flat for each in tune.estimates])
    statements = (
        ((low <= bests) & (bests <= high))[surface.matters],
        ((low <= joint_bests) & (joint_bests <= high))[surface.matters],
        is_flat[~surface.matters],
        (costs >= 10)[is_flat],
    )
    return left, statements


def main(count, games, seeds, families):
    print(f"{count} parameters, {games:,} games, {seeds} seeds. Elo left, and the gain over SPSA")
    print("with its standard error. Then the shares of: intervals that hold the best value for the")
    print("others' values, and the best of all; idle parameters said to have little effect; and")
    print("those said so for which half of the range costs 10 Elo or more.")
    print(" " * 12, *(f"{title:>10}" for title in TITLES))
    rows = []
    for family in families:
        runs = [measure(family, count, games, FIRST_SEED + seed) for seed in range(seeds)]
        left, statements = zip(*runs, strict=True)
        gains = [spsa - adaptive for adaptive, spsa, _ in left]
        pooled = map(np.concatenate, zip(*statements, strict=True))
        shares = [each.sum() / max(1, each.size) for each in pooled]
        rows.append([*np.mean(left, axis=0), np.mean(gains), stats.sem(gains), *shares])
        print(f"{family:12}", *(f"{each:10.2f}" for each in rows[-1]), flush=True)
    means = np.mean(rows, axis=0)
    means[4] = np.linalg.norm(np.array(rows)[:, 4]) / len(rows)
    print(f"{'mean':12}", *(f"{each:10.2f}" for each in means))
    print(f"{time.process_time():.0f} CPU seconds")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:4]), sys.argv[4:] or FAMILIES)
