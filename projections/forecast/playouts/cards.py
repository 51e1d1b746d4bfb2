"""Every player's final card in many runs at once, and the table that they make.

This is `PointsTable` again, for speed. A property test holds the two together.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from cuplog.domain.rules.league import Criterion
from cuplog.projections.forecast.playouts.contest import LeagueContest
from cuplog.projections.forecast.playouts.dice import Ints
from cuplog.projections.forecast.playouts.fide import opponents_values

Numbers = NDArray[Any]

# Up to so many players, comparing each two is quicker than sorting.
_MOST_COMPARED = 32


@frozen(eq=False, kw_only=True)
class Cards:
    """The players' cards, by run and player. An array that no run changes may hold just one.

    `opponents` and `scores` are by encounter too, of which each player has `counts`.
    """

    points: Ints
    wins: Ints
    blacks: Ints
    byes: Ints
    counts: Ints
    opponents: Ints
    scores: Ints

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

    @property
    def _is_filled(self) -> NDArray[np.bool_]:
        return np.arange(self.opponents.shape[2]) < self.counts[..., None]

    def _of_opponents(self, values: Numbers) -> Numbers:
        """Turn values by run and player into the opponent's in each encounter."""
        if len(self.opponents) == 1:
            return np.asfortranarray(values)[:, self.opponents[0]]
        starts = values.shape[1] * np.arange(len(values))
        return np.asarray(values.take(starts[:, None, None] + self.opponents))

    def _values(self, criterion: Criterion, contest: LeagueContest) -> Numbers:
        if criterion is Criterion.MOST_BLACKS:
            return self.blacks
        if fide := contest.fide:
            had = [rest.player for rest in contest.rests if rest.is_bye]
            new_byes = self.byes - np.bincount(np.array(had, int), minlength=contest.size)
            if criterion is Criterion.WINS:
                return np.asarray(self.wins + fide.wins + new_byes * fide.bye_wins)
            encounters = self.opponents, self.scores, self.counts
            return opponents_values(criterion, fide, self.points, new_byes, encounters)
        if criterion is Criterion.WINS:
            return self.wins
        theirs, is_filled = self._of_opponents(self.points), self._is_filled
        weights = self.scores if criterion is Criterion.SONNEBORN_BERGER else is_filled
        total = np.einsum("rpe,rpe->rp", theirs, weights, dtype=np.int64)
        if criterion is Criterion.BUCHHOLZ_CUT_1:
            # For whoever has fewer encounters than another, a missing one is cut.
            has_all = (self.counts == self.counts.max(axis=1, keepdims=True)) & (self.counts > 0)
            total -= has_all * theirs.min(axis=2, where=is_filled, initial=self.points.max())
        return np.asarray(total)

    def _by_head_to_head(self, ranks: Ints, stake: int) -> Ints:
        """Part equals by the games among them, and again among those who are still level."""
        is_level = (self._of_opponents(ranks) == ranks[..., None]) & self._is_filled
        run, player, encounter = np.unravel_index(np.flatnonzero(is_level), is_level.shape)
        opponent = np.broadcast_to(self.opponents, is_level.shape)[run, player, encounter]
        scores, runs = self.scores[run, player, encounter], np.arange(len(ranks))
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
    """Encounters that are the same in every run. Each has two sides, one for either player.

    `players`, `others` and `blacks` are by side.
    """

    def __init__(self, size: int, players: Ints, others: Ints, blacks: Ints) -> None:
        self.counts: Ints = np.bincount(players, minlength=size)
        self._is_filled = np.arange(self.counts.max()) < self.counts[:, None]
        # By player and encounter.
        self._sides = np.zeros(self._is_filled.shape, np.int64)
        self._sides[self._is_filled] = np.argsort(players, kind="stable")
        self._opponents = self._by_player(others[None])
        self._blacks = self._by_player(blacks[None]).sum(axis=2)

    def cards(self, scores: Ints, wins: Ints, other_points: Ints, byes: Ints) -> Cards:
        """Return the cards. `scores` and `wins` are by run and side, the others by player."""
        own_scores = self._by_player(scores)
        return Cards(
            points=own_scores.sum(axis=2, dtype=np.int32) + other_points,
            wins=self._by_player(wins).sum(axis=2, dtype=np.int32),
            blacks=self._blacks,
            byes=byes[None],
            counts=self.counts[None],
            opponents=self._opponents,
            scores=own_scores,
        )

    def _by_player(self, by_side: Ints) -> Ints:
        # With the runs side by side in memory, numpy's innermost loops are long ones.
        values = np.asfortranarray(by_side)[:, self._sides]
        values[:, ~self._is_filled] = 0
        return values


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
        return np.bincount(groups, values)[groups]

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
