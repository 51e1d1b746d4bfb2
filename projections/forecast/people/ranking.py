"""The final places of many simulated events, by the event's own tiebreak where it states one."""

import numpy as np

from cuplog.projections.forecast.people.game_list import GameList
from cuplog.projections.forecast.people.lanes import LANES, Results, Singles, steps
from cuplog.projections.forecast.people.ties import SHARED, Ties
from cuplog.projections.forecast.playouts.cards import Schedule
from cuplog.projections.forecast.playouts.contest import LeagueContest
from cuplog.projections.forecast.playouts.dice import Ints
from cuplog.projections.forecast.playouts.sides import Numbers
from cuplog.projections.statistics.game_odds import Floats


class Ranking:
    """Ranks simulated events. Arrays are by batch, player and lane, unless they say otherwise."""

    def __init__(self, listed: GameList) -> None:
        self._tiebreak, self._size = listed.account.tiebreak, listed.size
        self._white, self._black, _ = listed.columns
        self._awarded = np.array(listed.totals(listed.awards), np.int64)
        # By player and game. A product with the signs sums up each player's results.
        everyone = np.arange(self._size)[:, None]
        is_white, is_black = everyone == self._white, everyone == self._black
        self._signs = is_white.astype(np.float32) - is_black
        black_wins = self._awarded + 2 * is_black.sum(axis=1)
        self._if_black_wins_all = black_wins.astype(np.float32)[:, None]
        # For the criteria, by side: every White, every Black, and both sides of each forfeit.
        forfeits = [(f.white, f.black, f.half_points) for f in listed.forfeits]
        white, black, self._forfeited = np.array(forfeits, np.int64).reshape(-1, 3).T
        whites, blacks = np.r_[self._white, white], np.r_[self._black, black]
        is_played = np.arange(len(whites)) < len(self._white)
        self._schedule = Schedule(
            self._size,
            players=np.r_[whites, blacks],
            others=np.r_[blacks, whites],
            blacks=np.r_[np.zeros_like(whites), is_played],
        )
        self._other_points = self._awarded - listed.totals(listed.forfeits)

    def count(self, results: Results, lots: Singles, ties: Ties, seed: int) -> tuple[Ints, Ints]:
        """Return how often each player takes each place, and the sums of their half-points."""
        size, points = self._size, self._points(results)
        if self._tiebreak.criteria:
            shared = self.ranks(results).reshape(-1, LANES, size).swapaxes(1, 2)
            ranks = _strict_ranks(-(shared + 0.5 * lots))
            standing = -shared if self._tiebreak.criteria_settle_first else points
        else:
            keys = np.multiply(lots, 0.99, dtype=float)
            keys += points if ties.by_points_alone else self._with_tiebreaks(points, results)
            ranks, standing = _strict_ranks(keys), points
        # A shared first place goes by lot, which is done unless the model has its own tiebreaks.
        if ties.mode != SHARED or not ties.by_points_alone:
            _play_off(ranks, standing, ties, seed)
        places = [np.bincount(ranks[:, each].ravel(), minlength=size) for each in range(size)]
        return np.array(places), points.sum(axis=2).sum(axis=0, dtype=np.int64)

    def ranks(self, results: Results) -> Ints:
        """Return how many stand ahead by points and criteria, by run and player."""
        played = results.swapaxes(0, 1).reshape(results.shape[1], -1)
        forfeited = self._forfeited.astype(np.int8)[:, None].repeat(played.shape[1], axis=1)
        scores = np.vstack([played, forfeited, 2 - played, 2 - forfeited]).T
        cards = self._schedule.cards(scores, scores >> 1, self._other_points, np.zeros(1, int))
        contest = LeagueContest(size=self._size, encounters=(), criteria=self._tiebreak.criteria)
        return cards.ranks(contest, ())

    def _points(self, results: Results) -> Singles:
        batches, games, _ = results.shape
        points = np.empty((batches, self._size, LANES), np.float32)
        for part in steps(batches, games):
            np.matmul(self._signs, results[part].astype(np.float32), out=points[part])
        points += self._if_black_wins_all
        return points

    def _with_tiebreaks(self, points: Singles, results: Results) -> Floats:
        from cuplog.projections.forecast.people.model_tiebreaks import tiebreak_keys

        most = len(self._white) + int(self._awarded.max()) + 1
        return tiebreak_keys(points, results, self._white, self._black, most)


def _strict_ranks(keys: Floats) -> Numbers:
    """Return how many stand ahead of each player: by a higher key, or the same and a lower seed."""
    ranks = np.zeros(keys.shape, np.min_scalar_type(keys.shape[1]))
    for player in range(1, keys.shape[1]):
        is_ahead = (keys[:, :player] >= keys[:, player, None]).view(np.uint8)
        ranks[:, player] = is_ahead.sum(axis=1, dtype=ranks.dtype)
        ranks[:, :player] += 1 - is_ahead
    return ranks


def _play_off(ranks: Numbers, standing: Numbers, ties: Ties, seed: int) -> None:
    """Change the ranks by a playoff in each run in which several have the highest `standing`."""
    from cuplog.projections.forecast.people.playoff import after_playoff

    on_top = standing == standing.max(axis=1, keepdims=True)
    is_tied = on_top.sum(axis=1, dtype=np.int16) > 1
    by_run = ranks.swapaxes(1, 2)
    by_run[is_tied] = after_playoff(by_run[is_tied], on_top.swapaxes(1, 2)[is_tied], ties, seed)
