"""Play out a league, whose encounters are all listed."""

import numpy as np

from cuplog.projections.forecast.playouts.cards import Schedule
from cuplog.projections.forecast.playouts.contest import LeagueContest
from cuplog.projections.forecast.playouts.dice import Dice, Ints
from cuplog.projections.forecast.playouts.finish import Finish


class LeaguePlayout:
    """Arrays by side have each encounter's first player and then its second, in playing order."""

    def __init__(self, contest: LeagueContest) -> None:
        self._contest, size = contest, contest.size
        rows = (
            (e.first, e.second, *e.left, *e.half_points, *e.wins, *e.whites)
            for e in contest.encounters
        )
        # Each is by encounter and side.
        players, left, points, wins, whites = (
            np.fromiter(rows, (np.int32, 10)).reshape(-1, 5, 2).swapaxes(0, 1)
        )
        self._is_open = left.any(axis=1)
        self._open_players, self._left = players[self._is_open].T, left[self._is_open].T
        self._known_points, self._known_wins, self._whites = points, wins, whites + left
        self._schedule = Schedule(
            size,
            players=players.ravel(),
            others=players[:, ::-1].ravel(),
            blacks=self._whites[:, ::-1].ravel(),
        )
        games = left.sum(axis=1) + points.sum(axis=1) // 2
        self._games = self._schedule.sides.totals(games.repeat(2)[None])[0].tolist()
        self._rest_points, self._byes = np.zeros((2, size), np.int32)
        for rest in contest.rests:
            self._rest_points[rest.player] += rest.half_points
            self._byes[rest.player] += rest.is_bye

    def play(self, dice: Dice) -> Finish:
        cards = self._schedule.cards(*self._play_listed(dice), self._rest_points, self._byes)
        return Finish(cards.ranks(self._contest, self._games), cards.points)

    def _play_listed(self, dice: Dice) -> tuple[Ints, Ints]:
        """Play the games that are left. Return the half-points and the wins, by run and side."""
        points = self._known_points[..., None].repeat(dice.runs, axis=2)
        wins = self._known_wins[..., None].repeat(dice.runs, axis=2)
        if self._is_open.any():
            first, second = (np.tile(each, (dice.runs, 1)) for each in self._open_players)
            won, drawn = dice.play(first, second, *self._left)
            lost = self._left.sum(axis=0) - won - drawn
            for side, (own, theirs) in enumerate([(won, lost), (lost, won)]):
                points[self._is_open, side] += self._points(own, drawn, theirs).T
                wins[self._is_open, side] += own.T
        return points.reshape(-1, dice.runs).T, wins.reshape(-1, dice.runs).T

    def _points(self, wins: Ints, draws: Ints, losses: Ints) -> Ints:
        loss, draw, win = self._contest.scoring.by_result
        return win * wins + draw * draws + loss * losses
