"""A Swiss round in a few microseconds: the main rules of each system, without its finer points.

Players are numbers. `streaks` count the latest games with one colour, Black's as negative.
"""

from typing import Any

import numpy as np

from cuplog.projections.forecast.playouts.dice import Ints
from cuplog.projections.kernels import BARE, INNER, ZERO, kernel

_MAX_BALANCE = 2
# Opponents tried, beyond one for each player, before neighbours are taken to have no pairing.
_STEPS = 3000
_ABSOLUTE = 3
# How strongly a player wishes for White, by its balance and its streak, each from -2 to 2.
_WISHES = np.array([[3] * 5, [3, 2, 2, 2, -3], [3, 1, 0, -1, -3], [3, -2, -2, -2, -3], [-3] * 5])


@kernel(nogil=True, inline="always")
def _has_met(opponents: Ints, one: int, other: int, since: int, until: int) -> bool:
    found, row = False, np.uint64(one)
    for at in range(np.uint64(since), np.uint64(until)):
        found |= opponents[row, at] == other
    return found


@kernel(nogil=True, inline="always")
def _may_meet(opponents: Ints, counts: Ints, wishes: Ints, one: int, other: int) -> bool:
    if wishes[one] * wishes[other] == _ABSOLUTE**2:
        return False
    return not _has_met(opponents, one, other, 0, counts[one])


@kernel(**INNER)
def _in_halves(
    line: Ints,
    size: int,
    points: Ints,
    wishes: Ints,
    opponents: Ints,
    counts: Ints,
    pool: Ints,
    pairs: Ints,
) -> None:
    """Pair each score group's upper half against its lower half, into `pairs`.

    Those who floated down come first. Two who wish for one colour meet only where too many wish for
    it.
    """
    at = floaters = made = 0
    while at < size:
        total, score, made_before = floaters, points[line[at]], made
        while at < size and points[line[at]] == score:
            pool[total] = line[at]
            total, at = total + 1, at + 1
        whites = blacks = 0
        for seat in range(total):
            whites += wishes[pool[seat]] > 0
            blacks += wishes[pool[seat]] < 0
        common = 1 if whites > blacks else -1
        spare, half, left = total // 2 - total + max(whites, blacks), floaters, 0
        for seat in range(total):
            if seat == floaters:
                upper = (total - left - 2 * (made - made_before)) // 2
                while upper:
                    upper -= pool[half] >= 0
                    half += 1
            one = pool[seat]
            if one < 0:
                continue
            while half < total - 1 and pool[half] < 0:
                half += 1
            start, found = max(half, seat + 1), -1
            # The lower half from its top, then the upper from its foot; then with any colours.
            for step in range(2 * (total - seat - 1)):
                is_strict = step < total - seat - 1
                tried = start + (step if is_strict else step - (total - seat - 1))
                tried = tried if tried < total else start - 1 - (tried - total)
                other = pool[tried]
                if other < 0:
                    continue
                clash = wishes[one] * wishes[other] > 0
                if is_strict and clash and (spare <= 0 or wishes[one] * common < 0):
                    continue
                if _may_meet(opponents, counts, wishes, one, other):
                    found, spare = tried, spare - clash
                    break
            if found < 0:
                pool[left] = one
                left += 1
            else:
                pairs[2 * made], pairs[2 * made + 1] = one, pool[found]
                pool[found], made = -1, made + 1
        # Two who are left over trade opponents with a pair: at the foot of the table, with any.
        while left > 1:
            one, other, found = pool[0], pool[1], -1
            for seat in range(2 * made - 1, -1 if at == size else 2 * made_before - 1, -1):
                if _may_meet(opponents, counts, wishes, one, pairs[seat]) and _may_meet(
                    opponents, counts, wishes, other, pairs[seat ^ 1]
                ):
                    found = seat
                    break
            if found >= 0:
                one, pairs[found ^ 1] = pairs[found ^ 1], one
            elif at < size:
                break
            pairs[2 * made], pairs[2 * made + 1] = one, other
            left, made = left - 2, made + 1
            for seat in range(left):
                pool[seat] = pool[seat + 2]
        floaters = left


@kernel(**INNER)
def _neighbours(
    line: Ints,
    size: int,
    balances: Ints,
    most: int,
    opponents: Ints,
    counts: Ints,
    forgotten: int,
    is_taken: Ints,
    seats: Ints,
) -> bool:
    """Put the first pairing down the table in `seats`, and return whether one was found.

    The colour balances of two who meet may add up to `most` at most.
    """
    is_taken[:] = 0
    made = first = second = 0
    for _ in range(size + _STEPS):
        second += 1
        if second == size:
            if not made:
                return False
            made -= 1
            first, second = seats[2 * made], seats[2 * made + 1]
            is_taken[first] = is_taken[second] = 0
            continue
        one, other = line[first], line[second]
        if is_taken[second] or abs(balances[one] + balances[other]) > most:
            continue
        if not _has_met(opponents, one, other, forgotten, counts[one]):
            seats[2 * made], seats[2 * made + 1] = first, second
            is_taken[first] = is_taken[second] = 1
            made += 1
            if 2 * made == size:
                return True
            while is_taken[first]:
                first += 1
            second = first
    return False


def pair(
    order: Ints,
    in_halves: bool,
    number: int,
    games: int,
    points: Ints,
    balances: Ints,
    streaks: Ints,
    byes: Ints,
    opponents: Ints,
    counts: Ints,
) -> tuple[Ints, Ints, Ints]:
    """Pair round `number` of each run.

    Return who has White first, who Black, and who has the bye, or -1.
    """
    runs, present = len(points), len(order)
    # The arrays are made here, as numba would take a second to compile numpy's functions.
    white, black = np.empty((2, runs, present // 2), np.int64)
    bye, starts = np.full(runs, -1), np.empty(points.max() + 2, np.int64)
    pool, wishes = np.empty((2, points.shape[1]), np.int64)
    # Unsigned players are quicker as indices, as they cannot count from the end.
    players: Any = order.astype(np.uint32)
    line, pairs = np.empty((2, present), np.uint32)
    cards = points, balances, streaks, byes, opponents, counts
    scratch: Any = starts, line, wishes, pool, pairs
    _pair(players, in_halves, number, games, cards, scratch, white, black, bye)
    return white, black, bye


@kernel(**BARE)
def _pair(
    players: Ints,
    in_halves: bool,
    number: int,
    games: int,
    cards: tuple[Ints, ...],
    scratch: tuple[Ints, ...],
    white: Ints,
    black: Ints,
    bye: Ints,
) -> None:
    points, balances, streaks, byes, opponents, counts = cards
    starts, line, wishes, pool, pairs = scratch
    runs, present, size = len(points), len(players), len(players) // 2 * 2
    for run in range(runs):
        scores, balance, met, count = points[run], balances[run], opponents[run], counts[run]
        starts[:] = 0
        for each in players:
            starts[len(starts) - 1 - scores[each]] += 1
        for at in range(1, len(starts)):
            starts[at] += starts[at - 1]
        for each in players:
            at = len(starts) - 2 - scores[each]
            line[starts[at]] = each
            starts[at] += 1
        if present % 2:
            last = size
            for at in range(size - 1, -1, -1):
                last = at if byes[run, line[at]] < byes[run, line[last]] else last
            bye[run] = line[last]
            for at in range(last, size):
                line[at] = line[at + 1]
        if in_halves:
            for each in players:
                excess, streak = min(max(balance[each], -2), 2), min(max(streaks[run, each], -2), 2)
                wishes[each] = _WISHES[excess + 2, streak + 2]
            _in_halves(line, size, scores, wishes, met, count, pool, pairs)
        elif size:
            most, forgotten = _MAX_BALANCE if games == 1 else 2 * number, ZERO
            while not _neighbours(line, size, balance, most, met, count, forgotten, pool, pairs):
                forgotten += 1
                most = most if forgotten < number else 2 * number
            for at in range(size):
                pairs[at] = line[pairs[at]]
        for board in range(size // 2):
            one, other = pairs[2 * board], pairs[2 * board + 1]
            if in_halves:
                # Who wishes it more; then what the higher placed wishes; then turn about.
                lead = wishes[one] - wishes[other]
                is_white = 8 * lead + 2 * wishes[one] + 1 - 2 * (board % 2) > 0
            elif balance[one] != balance[other]:
                is_white = games == 1 and balance[one] < balance[other]
            else:
                is_white = games == 1 and scores[one] == scores[other] and number % 4 > 1
            white[run, board] = pairs[2 * board + 1 - is_white]
            black[run, board] = pairs[2 * board + is_white]
