"""The reference model's inner loops. Each runs over lanes, in single precision, and so becomes
vector code. Arrays of strengths are by colour (White first), player and lane."""

import numpy as np

from cuplog.projections.forecast.people.game_list import Ints
from cuplog.projections.forecast.people.lanes import LANES, Results, Singles
from cuplog.projections.kernels import BARE, INNER, kernel
from cuplog.projections.statistics.game_odds import Floats

_FAST = {"fastmath": True, "error_model": "numpy"}
_compiled = kernel(**INNER, **_FAST)
# A plain literal would widen the arithmetic to double precision.
F = np.float32


@_compiled
def _fill(row: Singles, value: np.float32) -> None:
    for lane in range(LANES):
        row[lane] = value


@_compiled
def _sweep(
    own: Singles,
    theirs: Singles,
    anchors: Singles,
    scores: Singles,
    players: Ints,
    opponents: Ints,
    weight: np.float32,
    work: Singles,
) -> np.float32:
    """One Newton step in each strength of one colour. Return the longest."""
    surplus, curve, longest = work[0], work[1], work[2, 0]
    for player in range(len(own)):
        strength, anchor, score = own[player], anchors[player], scores[player]
        own_surplus, own_curve = surplus[player], curve[player]
        for lane in range(LANES):
            share = strength[lane] / (strength[lane] + anchor)
            own_surplus[lane] = score[lane] + weight * (F(1) - F(2) * share)
            own_curve[lane] = F(2) * weight * share * (F(1) - share) + F(1e-6)
    for game in range(len(players)):
        strength, other = own[players[game]], theirs[opponents[game]]
        own_surplus, own_curve = surplus[players[game]], curve[players[game]]
        for lane in range(LANES):
            share = strength[lane] / (strength[lane] + other[lane])
            own_surplus[lane] -= share
            own_curve[lane] += share * (F(1) - share)
    _fill(longest, F(0))
    for player in range(len(own)):
        strength, own_surplus, own_curve = own[player], surplus[player], curve[player]
        for lane in range(LANES):
            step = min(max(own_surplus[lane] / own_curve[lane], F(-0.8)), F(0.8))
            strength[lane] *= F(1) + step * (F(1) + step * F(0.5))
            longest[lane] = max(longest[lane], abs(step))
    most = F(0)
    for lane in range(LANES):
        most = max(most, longest[lane])
    return most


@_compiled
def _bleed(fitted: Singles, anchors: Singles, bleed: np.float32, roots: Singles) -> None:
    """Mix each player's two colours, and keep the square roots of the strengths that result."""
    for player in range(fitted.shape[1]):
        white, black = fitted[0, player], fitted[1, player]
        white_root, black_root = roots[0, player], roots[1, player]
        scale = anchors[0, player] / anchors[1, player]
        for lane in range(LANES):
            # The ratio to the power bleed/2, by series, as the library's pow has no vector form.
            root = np.sqrt(np.sqrt(black[lane] / white[lane] * scale))
            odd = (root - F(1)) / (root + F(1))
            power = bleed * odd * (F(1) + odd * odd * (F(1 / 3) + odd * odd * F(0.2)))
            factor = F(1) + power * (
                F(1) + power * (F(0.5) + power * (F(1 / 6) + power * F(1 / 24)))
            )
            factor = (factor * factor) * (factor * factor)
            white_root[lane] = np.sqrt(white[lane]) * factor
            black_root[lane] = np.sqrt(black[lane]) / factor


@_compiled
def _temper(
    moods: Singles,
    styles: Singles,
    points: Singles,
    leader: Singles,
    decisive: Singles,
    other_decisive: Singles,
    terms: Singles,
) -> None:
    """Add one player's half of the game's two factors: that of the standings, and of style."""
    per_game, urge, own_share, other_share, base = terms[0], terms[1], terms[2], terms[3], terms[4]
    for lane in range(LANES):
        behind = (leader[lane] - points[lane]) * per_game
        chasing = F(1) - urge * (F(1) - abs(behind - F(0.375)) * F(1 / 0.375))
        resigned = F(1) + F(1.5) * urge * min(F(1), F(4) * behind - F(3))
        moods[lane] += F(0.5) * (chasing if behind < F(0.75) else resigned)
        styles[lane] += F(0.5) * (
            base + own_share * decisive[lane] + other_share * other_decisive[lane]
        )


@_compiled
def _decide(
    row: Results,
    luck: Singles,
    white: Singles,
    black: Singles,
    nu: np.float32,
    moods: Singles,
    styles: Singles,
) -> tuple[np.float32, np.float32]:
    wins, draws = F(0), F(0)
    for lane in range(LANES):
        style = max(F(0.01), styles[lane])
        win, draw = white[lane] * white[lane] * style, nu * moods[lane] * white[lane] * black[lane]
        whole = F(1) / (win + draw + black[lane] * black[lane] * style)
        win, draw = win * whole, draw * whole
        row[lane] = np.int8(luck[lane] < win) + np.int8(luck[lane] < win + draw)
        wins, draws = wins + win, draws + draw
    return wins, draws


@_compiled
def _book(
    row: Results, side: int, points: Singles, scores: Singles, decisive: Singles, leader: Singles
) -> None:
    base, slope = F(side), F(0.5 - side)
    for lane in range(LANES):
        gained = base + slope * F(row[lane])
        points[lane] += gained
        scores[lane] += gained
        decisive[lane] += abs(F(2) * gained - F(1))
        leader[lane] = max(leader[lane], points[lane])


def play_batches(
    luck: Singles,
    white: Ints,
    black: Ints,
    given: Ints,
    anchors: Singles,
    aggression: Singles,
    refits: Singles,
    settings: Singles,
    max_sweeps: int,
) -> tuple[Results, Floats]:
    """Simulate the batches, and return the results and each game's summed odds.

    `settings` are the draw weight, the prior weight of style, the bleed and the urge.
    """
    size, games = anchors.shape[1], len(white)
    # The arrays are made here, as numba would take seconds to compile numpy's functions.
    results, odds = np.empty((len(luck), games, LANES), np.int8), np.zeros((games, 2))
    fitted, roots, scores, decisive = np.empty((4, 2, size, LANES), F)
    points, work = np.empty((size, LANES), F), np.empty((3, size, LANES), F)
    leader, moods, styles = np.empty((3, LANES), F)
    played, terms = np.zeros((2, size), F), np.empty(5, F)
    scheduled = np.bincount(white, minlength=size) + np.bincount(black, minlength=size)
    _play(
        luck,
        (white, black, given, scheduled),
        (anchors, aggression, refits, settings),
        max_sweeps,
        (fitted, roots, scores, decisive, points, work, leader, moods, styles, played, terms),
        results,
        odds,
    )
    return results, odds


@kernel(**BARE, **_FAST)
def _play(
    luck: Singles,
    columns: tuple[Ints, ...],
    model: tuple[Singles, ...],
    max_sweeps: int,
    scratch: tuple[Singles, ...],
    results: Results,
    odds: Floats,
) -> None:
    white, black, given, scheduled = columns
    anchors, aggression, refits, settings = model
    fitted, roots, scores, decisive, points, work, leader, moods, styles, played, terms = scratch
    nu, prior, bleed, urge = settings[0], settings[1], settings[2], settings[3]
    size, games = anchors.shape[1], len(white)
    for batch in range(len(luck)):
        _fill(leader, F(0))
        for player in range(size):
            _fill(points[player], F(0))
            for side in range(2):
                played[side, player] = 0
                _fill(scores[side, player], F(0))
                _fill(decisive[side, player], F(0))
                _fill(fitted[side, player], anchors[side, player])
                _fill(roots[side, player], np.sqrt(anchors[side, player]))
        for game in range(games):
            weight, tolerance = refits[game, 0], refits[game, 1]
            for _ in range(max_sweeps if weight else 0):
                first = _sweep(
                    fitted[0],
                    fitted[1],
                    anchors[0],
                    scores[0],
                    white[:game],
                    black[:game],
                    weight,
                    work,
                )
                second = _sweep(
                    fitted[1],
                    fitted[0],
                    anchors[1],
                    scores[1],
                    black[:game],
                    white[:game],
                    weight,
                    work,
                )
                if max(first, second) < tolerance:
                    break
            if weight:
                _bleed(fitted, anchors, bleed, roots)
            row, pair = results[batch, game], (white[game], black[game])
            if given[game] >= 0:
                row[:] = given[game]
            else:
                _fill(moods, F(0))
                _fill(styles, F(0))
                for side in range(2):
                    player, other = pair[side], 1 - side
                    terms[0] = 1 / max(1, scheduled[player] - played[0, player] - played[1, player])
                    terms[1], terms[2] = urge, (1 - bleed) / (prior + played[side, player])
                    terms[3] = bleed / (prior + played[other, player])
                    terms[4] = prior * (
                        terms[2] * aggression[side, player] + terms[3] * aggression[other, player]
                    )
                    _temper(
                        moods,
                        styles,
                        points[player],
                        leader,
                        decisive[side, player],
                        decisive[other, player],
                        terms,
                    )
                wins, draws = _decide(
                    row, luck[batch, game], roots[0, pair[0]], roots[1, pair[1]], nu, moods, styles
                )
                odds[game, 0] += wins
                odds[game, 1] += draws
            for side in range(2):
                _book(
                    row,
                    side,
                    points[pair[side]],
                    scores[side, pair[side]],
                    decisive[side, pair[side]],
                    leader,
                )
                played[side, pair[side]] += 1
