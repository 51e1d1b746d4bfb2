"""Every player's final card in many runs at once, and the table that they make.

This is `PointsTable` again, for speed. A property test holds the two together.
"""

from collections.abc import Sequence

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from cuplog.domain.rules.league import Criterion
from cuplog.projections.forecast.playouts.contest import LeagueContest
from cuplog.projections.forecast.playouts.dice import Ints
from cuplog.projections.forecast.playouts.fide import with_unplayed_rounds
from cuplog.projections.forecast.playouts.sides import Numbers, Sides
from cuplog.projections.statistics.game_odds import Floats

# Up to so many players, comparing each two is quicker than sorting.
_MOST_COMPARED = 32


@frozen(eq=False, kw_only=True)
class Cards:
    """The players' cards, by run and player. An array that no run changes may hold just one.

    `opponents`, `scores` and `is_filled` are by run and side. A side that is not filled scores 0.
    """

    points: Ints
    wins: Ints
    blacks: Ints
    byes: Ints
    sides: Sides
    opponents: Ints
    scores: Ints
    is_filled: NDArray[np.bool_]

    def ranks(self, contest: LeagueContest, games: Sequence[int]) -> Ints:
        """Return how many stand ahead of each player, by run and player."""
        shares = self.points / (np.maximum(games, 1) if contest.by_share else 1)
        shares[:, list(contest.last)] = -1
        ranks = _ranks_by(shares)
        if contest.by_fewer_byes:
            ranks = _split(ranks, -self.byes)
        for criterion in contest.criteria:
            if criterion is Criterion.HEAD_TO_HEAD:
                ranks = self._by_head_to_head(ranks, contest.fide.stake if contest.fide else 0)
            else:
                ranks = _split(ranks, self._values(criterion, contest))
        return ranks

    def _of_opponents(self, values: Numbers) -> Numbers:
        """Turn values by run and player into the opponent's, by run and side."""
        if len(self.opponents) == 1:
            return np.asfortranarray(values)[:, self.opponents[0]]
        starts = values.shape[1] * np.arange(len(values))
        return np.asarray(values.take(starts[:, None] + self.opponents))

    def _opponents_total(self, criterion: Criterion, points: Floats) -> tuple[Floats, Floats]:
        """Return the sum of the opponents' points, and the lowest if the criterion cuts it."""
        theirs = self._of_opponents(points)
        weights = self.scores if criterion is Criterion.SONNEBORN_BERGER else self.is_filled
        total = self.sides.totals(theirs * weights)
        if criterion is not Criterion.BUCHHOLZ_CUT_1:
            return total, np.zeros_like(total)
        return total, self.sides.lowest(np.where(self.is_filled, theirs, np.inf))

    def _values(self, criterion: Criterion, contest: LeagueContest) -> Numbers:
        if criterion is Criterion.MOST_BLACKS:
            return self.blacks
        if fide := contest.fide:
            had = [rest.player for rest in contest.rests if rest.is_bye]
            new_byes = self.byes - np.bincount(np.array(had, int), minlength=contest.size)
            if criterion is Criterion.WINS:
                return np.asarray(self.wins + fide.wins + new_byes * fide.bye_wins)
            adjusted = self.points + np.array(fide.adjustments, float)
            played = self._opponents_total(criterion, adjusted)
            return with_unplayed_rounds(criterion, fide, self.points, new_byes, *played)
        if criterion is Criterion.WINS:
            return self.wins
        total, lowest = self._opponents_total(criterion, self.points.astype(float))
        if criterion is Criterion.BUCHHOLZ_CUT_1:
            # For whoever has fewer encounters than another, a missing one is cut.
            counts = self.sides.totals(self.is_filled)
            has_all = (counts == counts.max(axis=1, keepdims=True)) & (counts > 0)
            total -= np.where(has_all, lowest, 0)
        return total

    def _by_head_to_head(self, ranks: Ints, stake: int) -> Ints:
        """Part equals by the games among them, and again among those who are still level."""
        is_level = (self._of_opponents(ranks) == ranks[:, self.sides.players]) & self.is_filled
        run, side = np.divmod(np.flatnonzero(is_level), is_level.shape[1])
        player, scores = self.sides.players[side], self.scores[run, side]
        opponent = np.broadcast_to(self.opponents, is_level.shape)[run, side]
        runs = np.arange(len(ranks))
        ranks = ranks.copy()
        while len(run):
            # Only the runs that have such games left, numbered anew.
            has_games = np.bincount(run, minlength=len(runs)) > 0
            runs, run = runs[has_games], (has_games.cumsum() - 1)[run]
            before = ranks[runs]
            values = _among_equals(before, (run, player, opponent), scores, stake)
            ranks[runs] = after = _split(before, values)
            has_parted = (after != before).any(axis=1)
            is_left = has_parted[run] & (after[run, player] == after[run, opponent])
            run, player, opponent, scores = (a[is_left] for a in (run, player, opponent, scores))
        return ranks


class Schedule:
    """Encounters that are the same in every run. `players`, `others` and `blacks` are by side."""

    def __init__(self, size: int, players: Ints, others: Ints, blacks: Ints) -> None:
        self.sides, self.others, self.blacks = Sides(size, players), others, blacks
        self._all_blacks = self.sides.totals(blacks[None])

    def cards(self, scores: Ints, wins: Ints, other_points: Ints, byes: Ints) -> Cards:
        """Return the cards. `scores` and `wins` are by run and side, the others by player."""
        return Cards(
            points=self.sides.totals(scores) + other_points,
            wins=self.sides.totals(wins),
            blacks=self._all_blacks,
            byes=byes[None],
            sides=self.sides,
            opponents=self.others[None],
            scores=scores,
            is_filled=np.ones((1, len(self.others)), bool),
        )


def _ranks_by(values: Numbers) -> Ints:
    """Return how many have a higher value than each player, by run and player."""
    size = values.shape[1]
    if size <= _MOST_COMPARED:
        by_player = np.ascontiguousarray(values.T)
        is_behind = by_player < by_player[:, None]
        return np.asarray(is_behind.view(np.int8).sum(axis=0, dtype=np.int8).T, np.int32)
    order = np.argsort(-values) + size * np.arange(len(values))[:, None]
    in_order, firsts = values.take(order), np.zeros(values.shape, np.int32)
    firsts[:, 1:] = (in_order[:, 1:] < in_order[:, :-1]) * np.arange(1, size, dtype=np.int32)
    ranks = np.empty(values.shape, np.int32)
    ranks.ravel()[order] = np.maximum.accumulate(firsts, axis=1)
    return ranks


def _split(ranks: Ints, values: Numbers) -> Ints:
    """Return the ranks, with those who share one put in the order of their whole-number values."""
    return _ranks_by(values - ranks * (np.ptp(values) + 1.0))


def _among_equals(
    ranks: Ints, encounters: tuple[Ints, Ints, Ints], scores: Ints, stake: int
) -> Numbers:
    """Return each player's score against those of its rank, if they have all met.

    Otherwise it is -1; but with a `stake` for each missing encounter, the leaders whom nobody
    could catch keep their scores. `encounters` are those between equals: run, player and opponent.
    """
    (run, player, opponent), (runs, size) = encounters, ranks.shape
    groups = (ranks + size * np.arange(runs)[:, None]).ravel()

    def in_group(values: Numbers | None = None) -> Numbers:
        """Sum the values, or count the players, in each player's group."""
        return np.asarray(np.bincount(groups, values)[groups])

    own = size * run + player
    totals = np.bincount(own, scores, ranks.size)
    pairs = np.sort(size * own + opponent)
    met = np.bincount(pairs[np.diff(pairs, prepend=-1) > 0] // size, minlength=ranks.size)
    missing = in_group() - 1 - met
    values = np.where(in_group(missing) == 0, totals, -1)
    while stake:
        is_left, best = values < 0, np.zeros(ranks.size)
        np.maximum.at(best, groups, totals * is_left)
        could_lead = is_left & (totals + stake * missing >= best[groups])
        leads = could_lead & (in_group(could_lead) == 1)
        if not leads.any():
            break
        values[leads] = totals[leads]
    return values.reshape(ranks.shape)
