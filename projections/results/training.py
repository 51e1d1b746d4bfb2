"""Positions to train or tune an evaluation on, each with a search's score and its game's result."""

from collections import Counter
from collections.abc import Collection
from enum import StrEnum
from itertools import compress, repeat
from typing import NamedTuple

from attrs import frozen

from cuplog.domain.game.outcome import Result
from cuplog.domain.game.quick_board import QuickBoard
from cuplog.projections.results.moves import GameMoves

# As in bullet's examples. Engines give tablebase wins, and some give mates, as far more.
MAX_SCORE_CP = 10_000
# Less the plies to the mate. It fits the 16 bits that trainers have for a score.
_MATE_CP = 32_000


class Filter(StrEnum):
    """A reason to drop a position. A position is counted under the first that drops it."""

    UNRATED = "unrated"
    ANNULLED = "annulled"
    FAULTS = "faults"
    REPEATS = "repeats"
    BOOK = "book"
    UNSCORED = "unscored"
    ANALYSIS = "analysis"
    MATES = "mates"
    LARGE = "large"
    CHECKS = "checks"
    CAPTURES = "captures"
    PROMOTIONS = "promotions"
    SEEN = "seen"


# The others have a setting of their own, or no result to give.
OPTIONAL = tuple(each for each in Filter if each not in (Filter.UNRATED, Filter.LARGE, Filter.SEEN))


@frozen
class TrainingPosition:
    """A position with its score and result, both from White's side. `result` is 1.0, 0.5 or 0.0."""

    fen: str
    score_cp: int | None
    result: float

    def __str__(self) -> str:
        return _line(self.fen, self.score_cp, self.result)


def _line(fen: str, score_cp: int | None, result: float | str) -> str:
    """Return a line in bullet's text format.

    An unknown score is left empty, which bullet refuses.
    """
    return f"{fen} | {'' if score_cp is None else score_cp} | {result}"


class GamePositions(NamedTuple):
    """A game's positions that pass the filters, in columns, and how many each filter dropped."""

    fens: list[str]
    scores_cp: list[int | None]
    result: float
    dropped: dict[Filter, int]

    def rows(self) -> list[TrainingPosition]:
        return list(map(TrainingPosition, self.fens, self.scores_cp, repeat(self.result)))

    def text(self) -> str:
        """Return a line for each position, with its line end."""
        return "".join(map(_line, self.fens, self.scores_cp, repeat(f"{self.result}\n")))


@frozen
class Filters:
    """The filters that judge a position by its own game alone."""

    active: frozenset[Filter]
    max_score_cp: int

    def positions(self, game: GameMoves, against_game: Filter | None) -> GamePositions:
        """Return the position before each move, with the score of the search that chose the move.

        `against_game` is the filter that drops them all. Raises ValueError at an illegal move.
        """
        moves, result = game.moves, game.result.half_points[0] / 2
        if against_game:
            return GamePositions([], [], result, {against_game: len(moves)})
        board, record = QuickBoard.before(game.opening), game.record
        fens, whites_scores, causes = [], [], []
        sign = -1 if board.ply % 2 else 1
        scores, mates, depths = map(game.column, (record.score_cp, record.mate, record.depth))
        # Analysis is mostly of the position after the move, and it alone comes without a depth.
        analysed = [game.is_imported and depth is None for depth in depths]
        judged = map(self._score, game.book, scores, mates, analysed)
        checks, captures, promotions = (
            each if each in self.active else None
            for each in (Filter.CHECKS, Filter.CAPTURES, Filter.PROMOTIONS)
        )
        for move, (cause, score_cp) in zip(moves, judged, strict=True):
            if cause:
                causes.append(cause)
            elif checks and board.in_check:
                causes.append(checks)
            elif captures and board.would_take(move):
                causes.append(captures)
            elif promotions and len(move) > 4:
                causes.append(promotions)
            else:
                fens.append(board.fen())
                whites_scores.append(score_cp and sign * score_cp)
            board.play(move)
            sign = -sign
        return GamePositions(fens, whites_scores, result, Counter(causes))

    def _score(
        self, is_book: bool, score_cp: int | None, mate: int | None, is_analysis: bool
    ) -> tuple[Filter | None, int | None]:
        """The filter that drops it, if any, and the mover's score."""
        if is_book:
            cause, score_cp = Filter.BOOK, None
        elif score_cp is None and mate is None:
            cause = Filter.UNSCORED
        elif is_analysis:
            cause, score_cp = Filter.ANALYSIS, None
        elif mate is not None:
            cause = Filter.MATES
            score_cp = _MATE_CP - (2 * mate - 1) if mate > 0 else -_MATE_CP - 2 * mate
        else:
            return Filter.LARGE if abs(score_cp or 0) > self.max_score_cp else None, score_cp
        return cause if cause in self.active else None, score_cp


class Sieve:
    """Applies the filters that depend on earlier games, and counts what all filters drop.

    Each game goes through `against_game`, `filters.positions` and `admit`. If the sieve is
    `unique`, it takes each position once, whatever its move counters say.
    """

    def __init__(
        self, keep: Collection[Filter] = (), max_score_cp: int = MAX_SCORE_CP, unique: bool = False
    ) -> None:
        active = frozenset(Filter) - (frozenset(keep) & frozenset(OPTIONAL))
        self.filters = Filters(active, max_score_cp)
        self._dropped = Counter[Filter]()
        self._games_seen: set[int] = set()
        self._positions_seen: set[int] = set()
        self._is_unique = unique
        self.kept = 0

    @property
    def dropped(self) -> dict[Filter, int]:
        """How many positions each filter has dropped so far."""
        return {each: self._dropped[each] for each in Filter if self._dropped[each]}

    def against_game(self, game: GameMoves) -> Filter | None:
        """Return the filter that drops the whole game, if any."""
        active = self.filters.active
        if game.result is Result.VOID:
            return Filter.UNRATED
        if game.is_annulled and Filter.ANNULLED in active:
            return Filter.ANNULLED
        if game.by_fault and Filter.FAULTS in active:
            return Filter.FAULTS
        if Filter.REPEATS in active:
            key = hash((game.opening.fen, *game.moves, game.record.score_cp, game.result))
            if key in self._games_seen:
                return Filter.REPEATS
            self._games_seen.add(key)
        return None

    def admit(self, found: GamePositions) -> GamePositions:
        """Count a game's positions, and return those that are kept."""
        self._dropped.update(found.dropped)
        if self._is_unique:
            are_new = list(map(self._is_new, found.fens))
            self._dropped[Filter.SEEN] += are_new.count(False)
            found = found._replace(
                fens=list(compress(found.fens, are_new)),
                scores_cp=list(compress(found.scores_cp, are_new)),
            )
        self.kept += len(found.fens)
        return found

    def _is_new(self, fen: str) -> bool:
        key = hash(fen.rsplit(" ", 2)[0])
        is_new = key not in self._positions_seen
        self._positions_seen.add(key)
        return is_new
