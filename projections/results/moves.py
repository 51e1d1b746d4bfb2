"""A game's moves with all that is known of each, whether it was played here or recorded."""

import re
from collections.abc import Sequence
from itertools import cycle, islice, repeat

from attrs import fields_dict, frozen

from cuplog.domain.game.outcome import Colour, Result, Termination
from cuplog.domain.game.quick_board import QuickBoard
from cuplog.domain.game.record import BOOK_REMARK, Column, GameRecord, filled
from cuplog.domain.game.terms import Opening
from cuplog.domain.placeholders import without_placeholders
from cuplog.projections.results.games import Game
from cuplog.projections.results.recorded_game import RecordedGame

# In the Termination tags of the standard, cutechess-cli, fastchess, Lichess and Chess.com.
_FAULT_TAG = re.compile(
    r"\b(?:time[ -]?(?:forfeit|out)|on time|illegal|abandon|stall(?:ed|s)\b|rules infraction"
    r"|disconnect|crash|death|emergency|unterminated)",
    re.IGNORECASE,
)
_FAULTS = (
    Termination.TIME_FORFEIT,
    Termination.ILLEGAL_MOVE,
    Termination.CRASH,
    Termination.STALL,
    Termination.FALSE_CLAIM,
    Termination.RULING,
)
_MEASURES = ("score_cp", "mate", "depth", "seldepth", "nodes", "time_ms", "clock_ms")


@frozen
class GameMoves:
    """A game's moves and result. `result` is void unless a whole point was shared at the board.

    `by_fault` if a clock, a crash, a ruling or the like gave the result, and not the position.
    """

    label: str
    white: str
    black: str
    opening: Opening
    record: GameRecord
    result: Result
    by_fault: bool
    is_annulled: bool = False
    is_imported: bool = False

    @classmethod
    def played(cls, game: Game, record: GameRecord, is_annulled: bool) -> "GameMoves":
        outcome = game.outcome
        return cls(
            str(game.id),
            game.white.name,
            game.black.name,
            game.start.opening if outcome.has_moves else Opening(),
            record,
            outcome.result if outcome.was_played else Result.VOID,
            by_fault=outcome.termination in _FAULTS,
            is_annulled=is_annulled,
        )

    @classmethod
    def recorded(cls, game: RecordedGame, record: GameRecord) -> "GameMoves":
        return cls(
            str(game.fact.number),
            game.white,
            game.black,
            game.fact.opening,
            record,
            game.result if game.was_played else Result.VOID,
            by_fault=bool(_FAULT_TAG.search(game.termination)),
            is_imported=True,
        )

    @property
    def moves(self) -> list[str]:
        """All of the game's moves, including the opening's."""
        return [*self.opening.moves.split(), *self.record.moves]

    @property
    def book(self) -> list[bool]:
        """For each of `moves`, whether the opening or an engine's own book gave it."""
        own = [remark == BOOK_REMARK for remark in self.remarks]
        opening = len(own) - len(self.record.moves)
        return [True] * opening + own[opening:]

    @property
    def remarks(self) -> list[str]:
        plies, remarks = len(self.record.moves), self.record.remarks
        before = [""] * len(self.opening.moves.split())
        return [
            *before,
            *map(without_placeholders, remarks[:plies]),
            *[""] * (plies - len(remarks)),
        ]

    def column(self, values: Column) -> Column:
        """Return one of the record's columns, padded so that it has a value for each of `moves`."""
        return (None,) * len(self.opening.moves.split()) + filled(values, len(self.record.moves))


@frozen
class Move:
    """One move as a table row, with all values the mover's.

    `ply` counts from 1, the opening's moves included.

    `mate` counts moves. `points` are those of the game, unless its result does not count.
    """

    game: str
    ply: int
    colour: Colour
    engine: str
    move: str
    san: str
    book: bool
    score_cp: int | None
    mate: int | None
    depth: int | None
    seldepth: int | None
    nodes: int | None
    time_ms: int | None
    clock_ms: int | None
    points: float | None
    remark: str | None
    stage: str | None = None


COLUMNS = [name for name in fields_dict(Move) if name != "stage"]


def columns_of(game: GameMoves) -> list[Sequence[object]]:
    """Return a game's `COLUMNS`, which is far quicker than making rows.

    Raises ValueError at an illegal move.
    """
    board, moves = QuickBoard.before(game.opening), game.moves
    first, plies = board.ply % 2, len(moves)

    def by_turns(*values: object) -> list[object]:
        return list(islice(cycle(values), first, first + plies))

    counts = game.result is not Result.VOID and not game.is_annulled
    return [
        [game.label] * plies,
        range(1, plies + 1),
        by_turns(*Colour),
        by_turns(game.white, game.black),
        moves,
        board.push_all(moves),
        game.book,
        *(game.column(getattr(game.record, name)) for name in _MEASURES),
        by_turns(*(half / 2 if counts else None for half in game.result.half_points)),
        [None if remark in ("", BOOK_REMARK) else remark for remark in game.remarks],
    ]


def rows_of(columns: Sequence[Sequence[object]], stage: str | None = None) -> list[Move]:
    return list(map(Move, *columns, repeat(stage)))
