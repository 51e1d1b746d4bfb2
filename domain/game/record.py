"""What was observed during one attempt at a game."""

from attrs import frozen

from cuplog.domain.game.ids import EntrantId
from cuplog.domain.game.outcome import Termination

Column = tuple[int | None, ...]
# The remark on a move that an engine's own book gave.
BOOK_REMARK = "book"


@frozen
class Fault:
    """A turn that brought no playable move.

    `text` is the move, the claim or how the engine died.
    """

    termination: Termination
    elapsed_ms: int
    text: str = ""


@frozen
class Transcript:
    """The last part of what was said to and by one engine."""

    entrant_id: EntrantId
    dialogue: str
    stderr: str


@frozen
class GameRecord:
    """The moves after the opening, with one value a move in each column.

    A column that would hold no value is empty. Scores are the mover's, and `mate` counts moves.
    `remarks` are further notes for each move's comment. `wdl` is the tablebase's value, for the
    side to move, that ended the game.
    """

    moves: tuple[str, ...] = ()
    time_ms: Column = ()
    clock_ms: Column = ()
    score_cp: Column = ()
    mate: Column = ()
    depth: Column = ()
    seldepth: Column = ()
    nodes: Column = ()
    fault: Fault | None = None
    transcripts: tuple[Transcript, ...] = ()
    remarks: tuple[str, ...] = ()
    wdl: int | None = None


def value_at(column: Column, ply: int) -> int | None:
    return column[ply] if ply < len(column) else None


def filled(column: Column, plies: int) -> Column:
    """Return the column cut or padded with None to exactly `plies` values."""
    return column[:plies] + (None,) * (plies - len(column))


def column_of(values: Column) -> Column:
    """Return the values, or an empty column if all are None."""
    is_blank = not values or (values[0] is None and values.count(None) == len(values))
    return () if is_blank else values
