"""Tables for spreadsheets, as lines with their ends. The first line names the columns."""

import re
from collections.abc import Iterable
from itertools import chain
from operator import attrgetter, call

import attrs

from cuplog.domain.game.ids import Stage
from cuplog.domain.memo import memoized
from cuplog.projections.results.account import Matches
from cuplog.projections.results.game_rows import GameRow
from cuplog.projections.results.moves import COLUMNS, GameMoves, columns_of
from cuplog.projections.results.standings import Standings

# A spreadsheet may start a cell at any of these separators, whatever quotes stand around them.
# Some take the full-width signs for the plain ones.
_SIGNS = "=+\\-@\uff1d\uff0b\uff0d\uff20"
_FORMULA = re.compile(
    rf'(?:^|(?<=[,;|]))(?=[\s"\ufeff]*+[{_SIGNS}])'
    # After a space or a colon only what could call something, to spare "10 +0.1" and "A - B".
    rf'|(?<=[ :])(?="*+(?:[=\uff1d]\S|[{_SIGNS}][\w.]*+[(|]))'
)
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f]")
_NEEDS_QUOTES = re.compile('[",;|]')


def standings_csv(table: Standings) -> list[str]:
    if tuned := table.tuned:
        values = (
            (each.name, tuned.parameters[each.name], each.start, each.minimum, each.maximum)
            for each in tuned.definition.parameters
        )
        return csv_lines(("name", "value", "start", "min", "max"), values)
    counts = ("games", "wins", "draws", "losses", "points")
    rows = (
        (row.place, *row.place_range, row.name, row.seed, *(getattr(row, c) for c in counts))
        for row in table.rows
    )
    return csv_lines(("place", "best", "worst", "name", "seed", *counts), rows)


def matches_csv(bracket: Matches) -> list[str]:
    columns = (
        *("round", "match", "best", "worst", "name_1", "name_2", "seed_1", "seed_2"),
        *(f"{stage}_{side}" for stage in Stage for side in (1, 2)),
        *("winner", "decided_by"),
    )
    rows = (
        (
            *(match.round, match.match, *match.places, *match.names, *match.seeds),
            *(points for stage in Stage for points in match.scores.get(stage, (None, None))),
            *(match.winner, match.decided_by if match.winner else None),
        )
        for match in bracket.matches
    )
    return csv_lines(columns, rows)


def games_csv(games: Iterable[GameRow]) -> list[str]:
    columns = list(attrs.fields_dict(GameRow))
    known, rows = [memoized(_cell) for _ in columns], map(attrgetter(*columns), games)
    lines = (",".join(map(call, known, row)) + "\r\n" for row in rows)
    return [*csv_lines(columns, ()), *lines]


def moves_heading(has_stages: bool) -> str:
    return csv_lines(["stage"] * has_stages + COLUMNS, ())[0]


def moves_csv(stage: str | None, game: GameMoves) -> list[str]:
    """Return a game's moves as CSV lines, without a heading.

    An engine's own words are escaped to ASCII, as the file may be.
    """
    *columns, remarks = columns_of(game)
    columns.append(
        [each and str(each).encode("ascii", "backslashreplace").decode() for each in remarks]
    )
    start = "" if stage is None else f"{_cell(stage)},"
    cells = map(map, _MOVE_CELLS, columns)
    return [f"{start}{row}\r\n" for row in map(",".join, zip(*cells, strict=True))]


def csv_lines(columns: Iterable[str], rows: Iterable[Iterable[object]]) -> list[str]:
    return [",".join(map(_cell, row)) + "\r\n" for row in chain([columns], rows)]


def by_stage(tables: dict[str, list[str]]) -> list[str]:
    """Join tables of one kind into one, with a first column that names the stage."""
    headings = next(iter(tables.values()))[0]
    rows = (f"{_cell(stage)},{line}" for stage, lines in tables.items() for line in lines[1:])
    return [f"stage,{headings}", *rows]


def _cell(value: object) -> str:
    """Return a value as a CSV cell. An apostrophe keeps what starts like a formula from running."""
    if not isinstance(value, str):
        return "" if value is None else str(value)
    text = _FORMULA.sub("'", _CONTROL.sub(lambda found: ascii(found[0])[1:-1], value))
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


# A cache for each column, as True, 1 and 1.0 are different cells.
_MOVE_CELLS = [memoized(_cell) for _ in COLUMNS]
