"""Games played by chance, in many runs at once. Each run has a world of its own from the model."""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
from attrs import evolve, frozen
from numpy.typing import NDArray

Ints = NDArray[np.signedinteger[Any]]
Chances = NDArray[np.floating[Any]]
# From two arrays of players, by run and game.
OddsOf = Callable[[Ints, Ints], Chances]

# Up to so many games, drawing each by itself is quicker than one multinomial draw.
_MOST_PLAYED_SINGLY = 64


class Sample(Protocol):
    """A function that draws equally likely worlds from the model, one for each run."""

    def __call__(self, runs: int, chance: np.random.Generator, /) -> "Worlds": ...


@frozen
class Worlds:
    """The odds of games in each run's world.

    `game` gives White's win, a draw and Black's win. `tiebreak` does so for tiebreak games, if they
    have other odds.
    """

    game: OddsOf
    tiebreak: OddsOf | None = None


@frozen(eq=False)
class Dice:
    """Plays games by chance, in many runs at once.

    Players are given by run and game. `who` has the model's player for each, by run.
    """

    worlds: Worlds
    runs: int
    chance: np.random.Generator
    who: Ints | None = None

    @property
    def in_tiebreak(self) -> "Dice":
        return evolve(self, worlds=Worlds(self.worlds.tiebreak)) if self.worlds.tiebreak else self

    def in_each_run(self, values: Any) -> Ints:
        return np.tile(np.array(values, np.int64), (self.runs, 1))

    def odds(self, white: Ints, black: Ints) -> Chances:
        return self.worlds.game(self._known_as(white), self._known_as(black))

    def play(self, first: Ints, second: Ints, whites: Any, blacks: Any) -> tuple[Ints, Ints]:
        """Return the first's wins and draws in `whites` games as White and `blacks` as Black.

        The numbers of games are given by game, or once for all.
        """
        if np.all(whites == 1) and not np.any(blacks):
            won, drawn, _ = self._counts(self.odds(first, second), 1)
            return won.astype(np.int64), drawn.astype(np.int64)
        wins, draws = np.zeros(first.shape, np.int64), np.zeros(first.shape, np.int64)
        if np.any(whites):
            won, drawn, _ = self._counts(self.odds(first, second), whites)
            wins, draws = wins + won, draws + drawn
        if np.any(blacks):
            _, drawn, won = self._counts(self.odds(second, first), blacks)
            wins, draws = wins + won, draws + drawn
        return wins, draws

    def lead(self, first: Ints, second: Ints, whites: Any, blacks: Any) -> Ints:
        """Play the games, and return the first's wins less its losses."""
        wins, draws = self.play(first, second, whites, blacks)
        return np.asarray(2 * wins + draws - whites - blacks)

    def sudden_death(self, first: Ints, second: Ints) -> NDArray[np.bool_]:
        """Return whether the first wins, if they play pairs of games until one is not level."""
        win, draw, loss = np.moveaxis(self.odds(first, second), -1, 0)
        loss_2, draw_2, win_2 = np.moveaxis(self.odds(second, first), -1, 0)
        wins = win * (win_2 + draw_2) + draw * win_2
        losses = loss * (loss_2 + draw_2) + draw * loss_2
        # Two who only ever draw toss a coin.
        return np.asarray(self.chance.random(first.shape) * (wins + losses + 2e-30) < wins + 1e-30)

    def _known_as(self, players: Ints) -> Ints:
        return players if self.who is None else np.take_along_axis(self.who, players, 1)

    def _counts(self, odds: Chances, times: Any) -> tuple[Ints, Ints, Ints]:
        """Return White's wins, the draws and Black's wins, drawn by chance for `times` games."""
        if np.max(times) > _MOST_PLAYED_SINGLY:
            shares = odds.astype(float) / odds.sum(axis=-1, keepdims=True, dtype=float)
            wins, draws, losses = np.moveaxis(self.chance.multinomial(times, shares), -1, 0)
            return wins, draws, losses
        to_win = np.ascontiguousarray(odds[..., 0])
        to_stay_unbeaten, games = to_win + odds[..., 1], np.asarray(times, np.int8)
        wins, unbeaten = np.zeros((2, *to_win.shape), np.int8)
        for played in range(games.max()):
            luck, is_due = self.chance.random(to_win.shape, np.float32), played < games
            wins += is_due & (luck < to_win)
            unbeaten += is_due & (luck < to_stay_unbeaten)
        return wins, unbeaten - wins, games - unbeaten
