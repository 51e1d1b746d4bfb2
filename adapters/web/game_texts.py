"""Games as the page plays through them, and from which it writes the PGN that `export` writes.

Figures pack far tighter than comments do, so the page makes the usual comments itself.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import chain, groupby
from pathlib import Path
from typing import TYPE_CHECKING

from attrs import evolve, frozen

from cuplog.adapters.cores import map_on_cores, usable_cores
from cuplog.adapters.files.pgn import writer
from cuplog.adapters.logs.log import Log, open_public_log
from cuplog.adapters.web.packed_json import packed_json
from cuplog.domain.game.outcome import Termination
from cuplog.domain.game.record import Column, GameRecord, column_of, filled
from cuplog.domain.input_limits import MAX_GAMES_LISTED, MAX_GAMES_WITH_MOVES
from cuplog.domain.tournament.events import Entry
from cuplog.projections.results.games import Game
from cuplog.projections.results.observed import observed_elsewhere
from cuplog.projections.results.recorded_game import RecordedGame
from cuplog.projections.results.roster import Roster

if TYPE_CHECKING:
    # The processes that pack games are spared the forecasts' imports.
    from cuplog.adapters.web.page_data import GameRow, Page

EVENTS_A_CHUNK = 100
_CHUNKS_A_JOB = 5
# So many games take longer than a process takes to start.
_GAMES_A_PROCESS = 1500
# A shorter search says nothing of an engine's speed.
_SHORTEST_MS = 10

_Chunk = list[Game | RecordedGame]


@frozen
class Moves:
    """One game's moves. `book` and `moves` are in UCI, and each column has an entry a move."""

    fen: str | None
    chess960: bool
    book: str
    moves: str
    score_cp: Column
    mate: Column
    depth: Column
    time_ms: Column


@frozen
class Details:
    """What a game has beyond its `Moves`. `order` is its place in an export.

    `comments` has those that are not the usual ones, by ply. `clock_ds` is in tenths of a second.
    If it `has_flagged`, the side to move at its end ran out of time.
    """

    order: tuple[int, ...]
    header: str
    clock_ds: Column
    knps: Column
    comments: dict[int, str]
    remark: str
    result: str
    has_flagged: bool


def with_games(
    page: "Page",
    log: Path,
    rows: Sequence["GameRow"],
    sources: Mapping[int, Game | RecordedGame],
    roster: Roster,
    all_moves: bool,
) -> "Page":
    """Add the games, with `all_moves` or else with as many as a report has room for."""
    if len(rows) > MAX_GAMES_WITH_MOVES and not all_moves:
        shown = rows[-MAX_GAMES_LISTED:]
        listed = f", and only the last {len(shown):,} are listed" if len(shown) < len(rows) else ""
        note = f"Moves are left out, as there are over {MAX_GAMES_WITH_MOVES:,} games{listed}."
        return evolve(page, games=shown, note=note)
    by_chunk = groupby(sorted(sources), lambda event: event // EVENTS_A_CHUNK)
    chunks = {key: [sources[each] for each in events] for key, events in by_chunk}
    games = list(chunks.values())
    jobs = (games[at : at + _CHUNKS_A_JOB] for at in range(0, len(games), _CHUNKS_A_JOB))
    # A site has `all_moves`, and divides its events among the cores already.
    processes = 1 if all_moves else min(usable_cores(), len(sources) // _GAMES_A_PROCESS)
    packed = chain.from_iterable(
        map_on_cores(partial(_packed_chunks, log, roster), jobs, processes)
    )
    moves, details = {}, {}
    for key, both in zip(chunks, packed, strict=True):
        moves[key], details[key] = both
    return evolve(page, games=rows, moves=moves, details=details, chunk=EVENTS_A_CHUNK)


def _packed_chunks(path: Path, roster: Roster, chunks: list[_Chunk]) -> list[tuple[str, str]]:
    with open_public_log(path) as log:
        return [packed_games(log, games, roster) for games in chunks]


def packed_games(log: Log, games: Iterable[Game | RecordedGame], roster: Roster) -> tuple[str, str]:
    """Return the games' packed moves and packed details, each by the events of their results."""
    moves, details = {}, {}
    for game in games:
        event = game.decided_at if isinstance(game, Game) else game.entry.number
        moves[event], details[event] = text_of(log, game, roster)
    return packed_json(moves), packed_json(details)


def text_of(log: Log, game: Game | RecordedGame, roster: Roster) -> tuple[Moves, Details]:
    record = log.record(_end_of(game))
    if isinstance(game, Game):
        white, black = map(roster.entrant_of, (game.start.white, game.start.black))
        parts = writer.game_parts(roster.definition, evolve(game, white=white, black=black), record)
    else:
        parts = writer.recorded_parts(game, record)
    opening, usual = parts.opening, parts.usual_comments
    columns = record.score_cp, record.mate, record.depth, record.time_ms
    moves = Moves(opening.fen, opening.chess960, opening.moves, " ".join(record.moves), *columns)
    return moves, Details(
        game.id.schedule_order if isinstance(game, Game) else (game.entry.number,),
        writer.pgn_text(parts.tags, []).rstrip("\n"),
        tuple(None if each is None else each // 100 for each in record.clock_ms),
        _speeds(record),
        {ply: text for ply, text in enumerate(parts.comments) if text != usual[ply]},
        "" if parts.moves else parts.remark,
        parts.result,
        _has_flagged(game, record),
    )


def _has_flagged(game: Game | RecordedGame, record: GameRecord) -> bool:
    if isinstance(game, Game):
        return bool(record.fault and record.fault.termination is Termination.TIME_FORFEIT)
    observed = observed_elsewhere(game, record)
    side_to_move = (observed.first_ply + len(record.moves)) % 2
    return observed.fault == (side_to_move, Termination.TIME_FORFEIT)


def _end_of(game: Game | RecordedGame) -> Entry:
    return game.end if isinstance(game, Game) else game.entry


def _speeds(record: GameRecord) -> Column:
    """Return each move's speed in thousands of nodes a second, to three digits."""
    plies = len(record.moves)
    searches = zip(filled(record.nodes, plies), filled(record.time_ms, plies), strict=True)
    return column_of(
        tuple(
            round(float(f"{nodes / time_ms:.3g}"))
            if nodes and time_ms and time_ms >= _SHORTEST_MS
            else None
            for nodes, time_ms in searches
        )
    )
