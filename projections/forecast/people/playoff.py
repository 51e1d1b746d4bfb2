"""The playoffs for first place, compiled. Import this only for an event that has one."""

import numpy as np
from numpy.typing import NDArray

from cuplog.projections.forecast.people.ties import (
    BLITZ,
    COIN_KNOCKOUT,
    FIDE2026,
    RAPID,
    SHARED,
    Ties,
)
from cuplog.projections.forecast.playouts.dice import Ints
from cuplog.projections.kernels import BARE, INNER, ZERO, kernel
from cuplog.projections.statistics.game_odds import Floats


@kernel(**INNER)
def _chance(state: NDArray[np.uint64]) -> float:
    """Return the next random number from 0 up to 1, by SplitMix64."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    mixed = (state[0] ^ (state[0] >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float((mixed ^ (mixed >> np.uint64(31))) >> np.uint64(11)) / 2.0**53


@kernel(**INNER)
def _game(odds: Floats, white: int, black: int, state: NDArray[np.uint64]) -> int:
    """Simulate a game and return White's half-points. `odds` are of White's win and of a draw."""
    luck = _chance(state)
    return int(luck < odds[white, black, 0]) + int(
        luck < odds[white, black, 0] + odds[white, black, 1]
    )


@kernel(**INNER)
def _stage(tied: Ints, count: int, odds: Floats, scores: Ints, state: NDArray[np.uint64]) -> int:
    """Simulate a playoff stage. Move its leaders to the front of `tied`, and return how many."""
    for one in range(count):
        scores[one] = 0
        for other in range(one):
            for game in range(2 if count == 2 else 1):
                is_white = game == 0 if count == 2 else _chance(state) < 0.5
                white, black = (one, other) if is_white else (other, one)
                result = _game(odds, tied[white], tied[black], state)
                scores[white] += result
                scores[black] += 2 - result
    best = kept = 0
    for one in range(count):
        if scores[one] > best:
            best, kept = scores[one], 0
        if scores[one] == best:
            tied[kept] = tied[one]
            kept += 1
    return kept


@kernel(**INNER)
def _duel(one: int, other: int, mode: int, odds: Floats, state: NDArray[np.uint64]) -> int:
    white, black = (one, other) if _chance(state) < 0.5 else (other, one)
    for _ in range(1 if mode == COIN_KNOCKOUT else 2 if mode == FIDE2026 else 1000):
        result = _game(odds, white, black, state)
        if result != 1:
            return white if result else black
        white, black = black, white
    white, black = (one, other) if _chance(state) < 0.5 else (other, one)
    is_armageddon = mode == FIDE2026
    return white if not is_armageddon or _game(odds, white, black, state) == 2 else black


@kernel(**INNER)
def _champion(
    tied: Ints, count: int, mode: int, odds: Floats, scores: Ints, state: NDArray[np.uint64]
) -> int:
    if mode != SHARED and mode != COIN_KNOCKOUT:
        count = _stage(tied, count, odds[RAPID], scores, state)
        count = _stage(tied, count, odds[BLITZ], scores, state)
    for last in range(count - 1, 0, -1):
        swap = int(_chance(state) * (last + 1))
        tied[last], tied[swap] = tied[swap], tied[last]
    while count > 1 and mode != SHARED:
        for at in range(0, count, 2):
            has_bye = at + 1 == count
            tied[at // 2] = (
                tied[at] if has_bye else _duel(tied[at], tied[at + 1], mode, odds[BLITZ], state)
            )
        count = (count + 1) // 2
    return int(tied[0])


@kernel(**BARE)
def _play_playoffs(
    on_top: NDArray[np.bool_],
    mode: int,
    odds: Floats,
    state: NDArray[np.uint64],
    tied: Ints,
    scores: Ints,
    winners: Ints,
) -> None:
    for run in range(len(on_top)):
        count = ZERO
        for player in range(on_top.shape[1]):
            tied[count] = player
            count += on_top[run, player]
        winners[run] = _champion(tied, count, mode, odds, scores, state)


def after_playoff(ranks: Ints, on_top: NDArray[np.bool_], ties: Ties, seed: int) -> Ints:
    """Return the ranks with the winner of a playoff among those `on_top` alone in front.

    The arrays are by run and player.
    """
    runs, size = ranks.shape
    tied, scores, winners = (np.empty(length, np.int64) for length in (size, size, runs))
    state = np.array([seed], np.uint64)
    _play_playoffs(np.ascontiguousarray(on_top), ties.mode, ties.odds, state, tied, scores, winners)
    own = np.arange(runs), winners
    ranks = ranks + (ranks <= ranks[own][:, None])
    ranks[own] = 0
    return ranks
