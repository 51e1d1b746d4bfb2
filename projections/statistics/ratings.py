"""A maximum-likelihood rating list, with a draw counted as half a win.

The intervals come from the curvature of the likelihood, corrected for the variance that draws
and colour-swapped pairs take away (a sandwich estimate). So they need no simulation.
"""

import math
from collections.abc import Sequence

import numpy as np
from attrs import field, frozen

from cuplog.domain.errors import BadInputError
from cuplog.projections.fields import HIDDEN, IF_SET
from cuplog.projections.findings import Finding
from cuplog.projections.statistics.breakdowns import (
    ColourScore,
    OpeningScore,
    OpponentScore,
    Score,
    TerminationScore,
)
from cuplog.projections.statistics.elo import normal_cdf, normal_quantile
from cuplog.projections.statistics.game_odds import Floats, draw_odds, expected_scores
from cuplog.projections.statistics.groups import groups_of
from cuplog.projections.statistics.pool import Ints, Pool

_ELO = 400 / math.log(10)
_MAX_WHITE_ADVANTAGE = 1200
# So many pairs count as much as the assumption that a pair's games are independent.
_PRIOR_PAIRS = 5
_GAMES_AT_ONCE = 2**13


@frozen
class Rating:
    """One player's rating. Ratings compare only within a `group`.

    A player outside all groups has no finite rating.

    `los` is against the next player in the list.
    """

    name: str
    elo: float | None
    elo_low: float | None
    elo_high: float | None
    games: int
    draws: int
    los: float | None
    group: int | None
    points: float


@frozen(kw_only=True)
class RatingList:
    """A rating list, best first.

    `left_out` counts games by the reason. A table is None unless it was asked for.

    The crosstable's rows and columns are in the order of `ratings`.
    """

    ratings: list[Rating]
    games: int
    white_advantage: float
    white_advantage_margin: float | None
    draw_rate: float | None
    left_out: dict[str, int]
    findings: list[Finding]
    notes: list[str]
    crosstable: list[list[Score | None]] | None = field(default=None, metadata=IF_SET)
    head_to_head: list[OpponentScore] | None = field(default=None, metadata=IF_SET)
    by_opening: list[OpeningScore] | None = field(default=None, metadata=IF_SET)
    by_colour: list[ColourScore] | None = field(default=None, metadata=IF_SET)
    by_termination: list[TerminationScore] | None = field(default=None, metadata=IF_SET)
    confidence: float = field(metadata=HIDDEN)
    head_to_head_of: str | None = field(default=None, metadata=HIDDEN)
    by: tuple[str, ...] = field(default=(), metadata=HIDDEN)

    @property
    def names(self) -> list[str]:
        return [each.name for each in self.ratings]


@frozen
class _Fit:
    """Fitted ratings and their covariance. The last parameter is White's advantage."""

    values: Floats
    covariance: Floats
    draw_rate: float | None


@frozen
class _Design:
    """The fit's design matrix, which has a row for each game and three numbers in a row.

    They are 1 in White's column, -1 in Black's, and in the last column 1 if White's advantage
    `is_free`, or else 0. `players` has the first two columns of each game.
    """

    players: Ints
    size: int
    is_free: bool

    def rows(self, chosen: Ints) -> "_Design":
        return _Design(self.players[chosen], self.size, self.is_free)

    def times(self, values: Floats) -> Floats:
        leads = values[self.players[:, 0]] - values[self.players[:, 1]]
        return np.asarray(leads + self.is_free * values[-1])

    def transposed_times(self, values: Floats) -> Floats:
        sums = np.zeros(self.size + 1)
        for rows in self._stretches():
            np.add.at(
                sums, self._columns(rows).ravel(), np.outer(values[rows], self._signs).ravel()
            )
        return sums

    def weighted_square(self, weights: Floats) -> Floats:
        return self.weighted_product(weights, self)

    def weighted_product(self, weights: Floats, other: "_Design") -> Floats:
        """Return this matrix transposed, times the other with its rows weighted."""
        width, signs = self.size + 1, np.outer(self._signs, other._signs)
        sums = np.zeros(width * width)
        for rows in self._stretches():
            cells = self._columns(rows)[:, :, None] * width + other._columns(rows)[:, None, :]
            np.add.at(sums, cells.ravel(), np.outer(weights[rows], signs).ravel())
        return sums.reshape(width, width)

    @property
    def _signs(self) -> Floats:
        return np.array([1.0, -1.0, self.is_free])

    def _stretches(self) -> list[slice]:
        starts = range(0, len(self.players), _GAMES_AT_ONCE)
        return [slice(start, start + _GAMES_AT_ONCE) for start in starts]

    def _columns(self, rows: slice) -> Ints:
        players = self.players[rows]
        return np.column_stack([players, np.full(len(players), self.size)])


@frozen
class Fitted:
    """A rating list with the covariance of its ratings, by the players' numbers in the pool."""

    rated: RatingList
    covariance: Floats


def rate(
    pool: Pool,
    level: float = 0.0,
    anchors: Sequence[tuple[str, float]] = (),
    white_advantage: float | None = None,
    confidence: float = 0.95,
    *,
    notes_on_players: bool = True,
) -> RatingList:
    """Return the pool's ratings. Each group averages `level`, unless it has `anchors` to fit to."""
    return fitted(pool, level, anchors, white_advantage, confidence, notes_on_players).rated


def odds_of_lead(lead: float, covariance: Floats, one: int, other: int) -> float:
    """Return the odds that `one`, who is rated `lead` above `other`, is the stronger."""
    spread = covariance[one, one] + covariance[other, other] - 2 * covariance[one, other]
    return normal_cdf(lead / math.sqrt(max(spread, 1e-12)))


def fitted(
    pool: Pool,
    level: float,
    anchors: Sequence[tuple[str, float]],
    white_advantage: float | None,
    confidence: float,
    notes_on_players: bool,
) -> Fitted:
    games, size, notes = pool.games, len(pool.names), []
    groups = groups_of(games, size)
    inside = (groups[games[:, 0]] == groups[games[:, 1]]) & (groups[games[:, 0]] > 0)
    pairs = (np.cumsum(inside) - 1)[pool.pairs[inside[pool.pairs[:, 0]]]]
    fixed = _fixed(pool, groups, anchors)
    linked = games if inside.all() else games[inside]
    fit = _fit(linked, pairs, groups, white_advantage, fixed)
    if fit is None:
        notes.append("These games cannot show White's advantage, so it is taken as 0.")
        fit, white_advantage = _fit(linked, pairs, groups, 0.0, fixed), 0.0
    if fit is None:
        raise BadInputError("the ratings do not converge; is --white-advantage sensible?")
    elos, variances = fit.values[:-1] + level, np.diag(fit.covariance)[:-1].copy()
    for group, anchor in {groups[player]: player for player in fixed}.items():
        same = groups == group
        elos[same] += fixed[anchor] - elos[anchor]
        variances[same] += variances[anchor] - 2 * fit.covariance[anchor, :-1][same]
    z = normal_quantile((1 + confidence) / 2)
    margins = z * np.sqrt(np.maximum(variances, 0))
    order = [int(i) for i in np.lexsort((-elos.round(6), groups)) if groups[i]]
    counts, ratings = pool.by_colour().sum(axis=1).tolist(), []

    def row(
        i: int, elo: float | None, low: float | None, high: float | None, los: float | None = None
    ) -> Rating:
        _, draws, wins = counts[i]
        group, points = int(groups[i]) or None, wins + draws / 2
        return Rating(pool.names[i], elo, low, high, sum(counts[i]), draws, los, group, points)

    for i, j in zip(order, [*order[1:], None], strict=False):
        los = None
        if j is not None and groups[i] == groups[j]:
            los = odds_of_lead(elos[i] - elos[j], fit.covariance, i, j)
        elo, margin = float(elos[i]), float(margins[i])
        ratings.append(row(i, elo, elo - margin, elo + margin, los))
    for i in (i for i in range(size) if not groups[i] and sum(counts[i])):
        bounds = _bounds(i, games, np.where(groups == 1, elos, np.nan), confidence)
        ratings.insert(len(ratings) if counts[i][0] else 0, row(i, None, *bounds))
        if notes_on_players:
            notes.append(f"{pool.names[i]} {_why_unrated(counts[i])}, so it has no finite rating.")
    if groups.max(initial=0) > 1:
        notes.append(
            f"The players fall into {groups.max()} groups that did not meet, or of which one won "
            "every game between them. Ratings of different groups cannot be compared."
        )
    white_margin = None if white_advantage is not None else z * math.sqrt(fit.covariance[-1, -1])
    rated = RatingList(
        ratings=ratings,
        games=len(games),
        white_advantage=float(fit.values[-1]),
        white_advantage_margin=white_margin,
        draw_rate=fit.draw_rate,
        left_out=dict(pool.left_out),
        findings=pool.findings,
        notes=notes,
        confidence=confidence,
    )
    return Fitted(rated, fit.covariance[:-1, :-1])


def _fixed(pool: Pool, groups: Ints, anchors: Sequence[tuple[str, float]]) -> dict[int, float]:
    fixed: dict[int, float] = {}
    for name, elo in anchors:
        if not groups[player := pool.find(name)]:
            raise BadInputError(f'"{name}" has no finite rating, so it cannot be the anchor')
        if fixed.setdefault(player, elo) != elo:
            raise BadInputError(f'--anchor gives "{name}" both {fixed[player]:g} and {elo:g}')
    return fixed


def _why_unrated(counts: list[int]) -> str:
    if not counts[0] or not counts[2]:
        return f"{'lost' if counts[0] else 'won'} every game"
    return "won or lost every game against each group"


def _fit(
    games: Ints, pairs: Ints, groups: Ints, white_advantage: float | None, fixed: dict[int, float]
) -> _Fit | None:
    """Fit the ratings, with a group's anchors as one player, each at its fixed distance."""
    leaders = {groups[player]: player for player in fixed}
    if len(leaders) == len(fixed):
        return _free_fit(games, pairs, groups, white_advantage, 0.0)
    stands_for, gaps = np.arange(len(groups) + 1), np.zeros(len(groups) + 1)
    for player, elo in fixed.items():
        stands_for[player] = leader = leaders[groups[player]]
        gaps[player] = elo - fixed[leader]
    tied = np.column_stack([stands_for[games[:, :2]], games[:, 2]])
    own_groups = np.where(stands_for[:-1] == np.arange(len(groups)), groups, 0)
    head_starts = gaps[games[:, 0]] - gaps[games[:, 1]]
    if not (fit := _free_fit(tied, pairs, own_groups, white_advantage, head_starts)):
        return None
    covariance = fit.covariance[np.ix_(stands_for, stands_for)]
    return _Fit(fit.values[stands_for] + gaps, covariance, fit.draw_rate)


def _free_fit(
    games: Ints,
    pairs: Ints,
    groups: Ints,
    white_advantage: float | None,
    head_starts: Floats | float,
) -> _Fit | None:
    """Fit the ratings, or return None if White's advantage is infinite or cannot be told
    from them.
    """
    size, count = len(groups), len(games)
    is_free = white_advantage is None
    design = _Design(games[:, :2], size, is_free)
    # Only differences within a group show, so each group's sum is held at zero.
    gauge = np.zeros((size + 1, size + 1))
    gauge[:size, :size] = (groups[:, None] == groups) & (groups > 0) | np.eye(size, dtype=bool) & (
        groups == 0
    )
    gauge[size, size] = not is_free
    scores, values = games[:, 2] / 2, np.zeros(size + 1)

    for _ in range(200):
        expected = expected_scores(design.times(values) + head_starts + (white_advantage or 0))
        curvature = design.weighted_square(expected * (1 - expected)) + gauge
        try:
            inverse = np.linalg.inv(curvature)
        except np.linalg.LinAlgError:
            return None
        if is_free and not (0 < inverse[-1, -1] < 1e6 and abs(values[-1]) < _MAX_WHITE_ADVANTAGE):
            return None
        step = _ELO * inverse @ design.transposed_times(scores - expected)
        if (longest := np.abs(step).max()) < 1e-4:
            break
        values += step * min(1, 300 / longest)
    else:
        return None

    draw_rate = _draw_rate(expected, int(np.sum(games[:, 2] == 1))) if count else None
    # One game's worth of doubt, or a list of nothing but draws would have no error at all.
    variances = (
        expected * (1 - expected) - draw_odds(expected, (draw_rate or 0) * count / (count + 1)) / 4
    )
    noise = design.weighted_square(variances)
    if len(pairs):
        residuals, scales = (scores - expected)[pairs], np.sqrt(variances[pairs].prod(axis=1))
        correlation = np.clip(residuals.prod(axis=1).sum() / scales.sum(), -1, 1)
        correlation *= len(pairs) / (len(pairs) + _PRIOR_PAIRS)
        shared = design.rows(pairs[:, 0]).weighted_product(
            correlation * scales, design.rows(pairs[:, 1])
        )
        noise += shared + shared.T
    values[-1] += white_advantage or 0
    return _Fit(values, _ELO**2 * inverse @ noise @ inverse, draw_rate)


def _draw_rate(expected: Floats, draws: int) -> float:
    """The rate between equals that makes as many draws likely as there were."""
    low, high = 0.0, 1.0
    for _ in range(24):
        middle = (low + high) / 2
        low, high = (middle, high) if draw_odds(expected, middle).sum() < draws else (low, middle)
    return low


def _bounds(
    player: int, games: Ints, elos: Floats, confidence: float
) -> tuple[float | None, float | None]:
    """The ratings beyond which its wins, or its losses, against rated players are too unlikely."""
    own = games[(games[:, :2] == player).any(axis=1)]
    is_white = own[:, 0] == player
    opponents = elos[np.where(is_white, own[:, 1], own[:, 0])]
    has_won = is_white == (own[:, 2] == 2)
    found: list[float | None] = []
    for sign, chosen in ((1, has_won), (-1, ~has_won)):
        others = sign * opponents[chosen & ~np.isnan(opponents)]
        low, high = others.min(initial=0) - 4000, others.max(initial=0) + 4000
        for _ in range(40):
            middle = (low + high) / 2
            is_unlikely = expected_scores(middle - others).prod() < 1 - confidence
            low, high = (middle, high) if is_unlikely else (low, middle)
        found.append(sign * float(low) if len(others) else None)
    return found[0], found[1]
