"""The games worth a look: those that the two engines saw differently, and wins thrown away."""

from attrs import field, frozen

from cuplog.domain.game.outcome import Result
from cuplog.domain.game.record import filled
from cuplog.domain.memo import memoized
from cuplog.domain.rules.sprt import expected_score
from cuplog.projections.fields import HIDDEN, IF_SET
from cuplog.projections.results.observed import Observed

WON_CP = 300
# In expected score, so that +0.5 against -0.5 is more than +9 against +15.
_LEAST_GAP = 0.1
_MATE_CP = 100_000
_RESULTS = {result.half_points: result for result in Result}


@frozen
class Opinion:
    """An engine's score from White's side. `mate` counts moves."""

    score_cp: int | None
    mate: int | None


@frozen
class NotableGame:
    """A game worth a look, with the engines' scores at move number `move` and in the
    reply to it.
    """

    stage: str | None = field(metadata=IF_SET)
    game: str
    white: str
    black: str
    result: Result
    ending: str
    move: int
    white_says: Opinion | None
    black_says: Opinion | None
    weight: float = field(metadata=HIDDEN)


@memoized
def _odds_at(score_cp: int | None) -> float | None:
    return None if score_cp is None else expected_score(score_cp)


class Sights:
    """What the two engines thought during one game."""

    def __init__(self, game: Observed, stage: str | None) -> None:
        self._game, self._stage, plies = game, stage, len(game.record.moves)
        self._cps, self._mates = (
            filled(c, plies) for c in (game.record.score_cp, game.record.mate)
        )
        # The mover's, with mates beyond any other score.
        self._scores = [
            cp if mate is None else _MATE_CP if mate > 0 else -_MATE_CP
            for cp, mate in zip(self._cps, self._mates, strict=True)
        ]

    def disagreement(self) -> NotableGame | None:
        """Return the engines' widest disagreement that outlasts a reply, if any.

        A blunder that both then see does not count.
        """
        odds = list(map(_odds_at, self._scores))
        widest, at = _LEAST_GAP, None
        for ply, (before, reply, after) in enumerate(zip(odds, odds[1:], odds[2:], strict=False)):
            if before is not None and reply is not None and after is not None:
                one, other = before + reply - 1, after + reply - 1
                if one * other > 0 and (gap := min(abs(one), abs(other))) > widest:
                    widest, at = gap, ply
        return None if at is None else self._notable(at, widest)

    def thrown_win(self) -> NotableGame | None:
        """Return the game at the loser's best score, if that was winning.

        It weighs more if the winner agreed.
        """
        game = self._game
        if 0 not in game.half_points:
            return None
        first = (game.first_ply + game.half_points.index(0)) % 2
        plies = range(first, len(self._scores), 2)
        at = max(plies, key=lambda ply: self._scores[ply] or 0, default=None)
        if at is None or (best := self._scores[at] or 0) < WON_CP:
            return None
        reply = next(iter(self._scores[at + 1 : at + 2]), None)
        return self._notable(at, expected_score(best) + expected_score(-(reply or 0)))

    def _notable(self, ply: int, weight: float) -> NotableGame:
        game, number = self._game, self._game.first_ply + ply
        one, other = self._opinion(ply), self._opinion(ply + 1)
        return NotableGame(
            self._stage,
            game.label,
            *game.names,
            _RESULTS[game.half_points],
            game.ending,
            number // 2 + 1,
            *((other, one) if number % 2 else (one, other)),
            weight,
        )

    def _opinion(self, ply: int) -> Opinion | None:
        if ply >= len(self._scores) or self._scores[ply] is None:
            return None
        sign, cp, mate = (-1) ** (self._game.first_ply + ply), self._cps[ply], self._mates[ply]
        return Opinion(cp and sign * cp, mate and sign * mate)


class Weightiest:
    """Keeps the `count` games of the greatest weight. Of equals, the earlier stays."""

    def __init__(self, count: int) -> None:
        self._count, self._games = count, list[NotableGame]()

    def add(self, game: NotableGame | None) -> None:
        if game:
            self._games.append(game)
        if len(self._games) > 2 * self._count:
            self._games = list(self.games)

    @property
    def games(self) -> tuple[NotableGame, ...]:
        return tuple(sorted(self._games, key=lambda each: -each.weight)[: self._count])
