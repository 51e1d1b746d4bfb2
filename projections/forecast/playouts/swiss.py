"""Play out a Swiss: first the encounters that are paired, then round after round.

Its pairing is compiled, so import this only for an event that has rounds to pair.
"""

import numpy as np

from cuplog.projections.forecast.playouts import quick_pairing
from cuplog.projections.forecast.playouts.contest import LeagueContest, colours
from cuplog.projections.forecast.playouts.dice import Dice, Ints
from cuplog.projections.forecast.playouts.finish import Finish
from cuplog.projections.forecast.playouts.league import LeaguePlayout
from cuplog.projections.forecast.playouts.pairing_cards import (
    BALANCE,
    BYES,
    COUNT,
    POINTS,
    STREAK,
    PairingCards,
)


class SwissPlayout(LeaguePlayout):
    def __init__(self, contest: LeagueContest) -> None:
        super().__init__(contest)
        self._busy = {number: set[int]() for number in contest.unpaired.games}
        for each in contest.encounters:
            self._busy.get(each.round, set()).update((each.first, each.second))
        for rest in contest.rests:
            self._busy.get(rest.round, set()).add(rest.player)
        if contest.unpaired.in_halves:
            firsts_colours = self._whites.any(axis=1)
        else:
            firsts_colours = np.sign(self._whites[:, 0] - self._whites[:, 1])
        self._colours = np.outer(firsts_colours, [1, -1]).ravel()

    def play(self, dice: Dice) -> Finish:
        contest, unpaired, listed = self._contest, self._contest.unpaired, self._schedule
        most = listed.sides.counts.max() + len(unpaired.games)
        cards = PairingCards(dice.runs, contest.size, most, for_criteria=bool(contest.criteria))
        cards.sums[POINTS], cards.sums[BYES] = self._rest_points, self._byes
        players, others = (
            np.tile(each, (dice.runs, 1)) for each in (listed.sides.players, listed.others)
        )
        cards.enter(players, others, *self._play_listed(dice), listed.blacks, self._colours)
        for number, games in unpaired.games.items():
            if present := [each for each in unpaired.order if each not in self._busy[number]]:
                self._play_round(cards, dice, np.array(present), number, games)
        final = cards.final()
        return Finish(final.ranks(contest, self._games), final.points)

    def _play_round(
        self, cards: PairingCards, dice: Dice, present: Ints, number: int, games: int
    ) -> None:
        scoring = self._contest.scoring
        white, black, bye = self._pair(cards, present, number, games)
        if len(present) % 2:
            cards.sums[POINTS, np.arange(dice.runs), bye] += games * scoring.bye_half_points
            cards.sums[BYES, np.arange(dice.runs), bye] += 1
        whites, blacks = colours(games)
        wins, draws = dice.play(white, black, whites, blacks)
        losses, each = games - wins - draws, np.ones(white.shape[1], np.int64)
        colour = each * (1 if self._contest.unpaired.in_halves else whites - blacks)
        cards.enter(white, black, self._points(wins, draws, losses), wins, each * blacks, colour)
        cards.enter(black, white, self._points(losses, draws, wins), losses, each * whites, -colour)

    def _pair(
        self, cards: PairingCards, present: Ints, number: int, games: int
    ) -> tuple[Ints, Ints, Ints]:
        points, balances, streaks, byes = (cards.sums[k] for k in (POINTS, BALANCE, STREAK, BYES))
        return quick_pairing.pair(
            *(present, self._contest.unpaired.in_halves, number, games),
            *(points, balances, streaks, byes, cards.opponents, cards.sums[COUNT]),
        )
