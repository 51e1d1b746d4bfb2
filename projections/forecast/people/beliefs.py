"""What the default model believes of the players, for any two who may yet meet."""

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from cuplog.projections.forecast.people.game_list import OPEN, GameList, Ints
from cuplog.projections.forecast.people.parameters import Bayes
from cuplog.projections.forecast.people.prior import Prior, prior_of
from cuplog.projections.forecast.people.styles import Styles
from cuplog.projections.statistics.game_odds import Floats

_SIGNS = np.array([[1.0, -1, 0, 0], [0, 0, 1, 1]])


@frozen(eq=False)
class Worlds:
    """Equally likely truths. White's win, a draw and Black's win weigh e^gap, e^lean and e^-gap:

    gap = gaps[white, black] + strengths[run, white] - strengths[run, black]
    lean = leans[white, black] + styles[run, white] + styles[run, black]
    """

    gaps: NDArray[np.float32]
    leans: NDArray[np.float32]
    strengths: NDArray[np.float32]
    styles: NDArray[np.float32]

    def odds(self, white: Ints, black: Ints) -> NDArray[np.float32]:
        """Return the odds by run, game and result, with White's win first.

        The players are given by game, or by run and game.
        """
        runs, size = self.strengths.shape
        starts = size * np.arange(runs)[:, None]
        whites, blacks, pairs = starts + white, starts + black, size * white + black
        gap = self.gaps.take(pairs) + self.strengths.take(whites) - self.strengths.take(blacks)
        lean = self.leans.take(pairs) + self.styles.take(whites) + self.styles.take(blacks)
        weights = np.stack([gap, lean, -gap])
        np.exp(weights.clip(-30, 30, out=weights), out=weights)
        weights /= weights[0] + weights[1] + weights[2]
        return np.moveaxis(weights, 0, -1)


@frozen(eq=False)
class Beliefs:
    """A normal distribution of every strength and then every style: `mean` + `spread` @ noise."""

    gaps: Floats
    leans: Floats
    mean: Floats
    spread: Floats

    def sample(self, runs: int, chance: np.random.Generator) -> Worlds:
        noise = chance.standard_normal((runs, self.spread.shape[1]), np.float32)
        drawn = self.mean.astype(np.float32) + noise @ self.spread.T.astype(np.float32)
        strengths, styles = map(np.ascontiguousarray, np.hsplit(drawn, 2))
        return Worlds(
            self.gaps.astype(np.float32), self.leans.astype(np.float32), strengths, styles
        )


def beliefs_of(listed: GameList, given: Bayes, styles: Styles | None = None) -> Beliefs:
    """Return the beliefs about the players, learnt from the fixtures that have a result."""
    return learnt(prior_of(listed.account, given, styles), *listed.columns)


def learnt(
    prior: Prior, white: Ints, black: Ints, results: Ints, extra_leans: Floats | float = 0.0
) -> Beliefs:
    """Return a normal approximation of the posterior about its most likely values.

    `results` are White's half-points, or OPEN.
    """
    is_played, size, spread = results != OPEN, len(prior.gaps), prior.spread
    offsets = np.array([prior.gaps[white, black], prior.leans[white, black] + extra_leans])
    offsets, seen = offsets[:, is_played], np.array([results - 1, results == 1])[:, is_played]
    # A game touches four of the unknowns: two strengths in its gap, and two styles in its lean.
    touched = np.array([white, black, white + size, black + size])[:, is_played]
    cells = (touched[:, None] * 2 * size + touched).ravel()
    noise = np.zeros(spread.shape[1])
    for _ in range(100):
        slopes, curves = slopes_of(offsets + _SIGNS @ (spread @ noise)[touched], seen)
        pull = np.bincount(touched.ravel(), (_SIGNS.T @ slopes).ravel(), 2 * size)
        each = np.einsum("ai,abg,bj->ijg", _SIGNS, curves, _SIGNS)
        stiffness = np.bincount(cells, each.ravel(), 4 * size**2).reshape(2 * size, -1)
        precision = np.eye(len(noise)) + spread.T @ stiffness @ spread
        step = np.linalg.solve(precision, pull @ spread - noise)
        if (longest := np.abs(step).max()) < 1e-6:
            break
        noise += step / max(1, longest)
    root = np.linalg.cholesky(np.linalg.inv(precision))
    return Beliefs(prior.gaps, prior.leans, spread @ noise, spread @ root)


def slopes_of(gaps_and_leans: Floats, seen: Floats) -> tuple[Floats, Floats]:
    """Return the slopes and negated curvature of each game's log likelihood in its gap and lean.

    `seen` has White's half-points less 1, and whether it was drawn.
    """
    gap, lean = gaps_and_leans
    weights = np.exp(np.array([gap, lean, -gap]).clip(-50, 50))
    win, draw, loss = weights / weights.sum(axis=0)
    edge = win - loss
    curves = [[win + loss - edge**2, -edge * draw], [-edge * draw, draw * (1 - draw)]]
    return seen - np.array([edge, draw]), np.array(curves)
