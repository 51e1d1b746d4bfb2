"""Games as one source shows them, before names and repeats are settled among all sources."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from cuplog.adapters.files.pgn.examiner import ForeignGame
from cuplog.adapters.files.pgn.games import book_key
from cuplog.adapters.files.pgn.results import names_a_bye
from cuplog.adapters.files.pgn.writer import identity_tags
from cuplog.adapters.jobs.rating.conditions import Conditions, conditions_in, conditions_of
from cuplog.adapters.logs.log import Log
from cuplog.domain.game.ids import Stage
from cuplog.domain.game.score import GameScore
from cuplog.domain.input_limits import MAX_NAME_CHARS
from cuplog.projections.imported.broadcast_corrections import is_by_a_source
from cuplog.projections.imported.game_keys import moves_key, uci_mark
from cuplog.projections.imported.recorded import Recorded
from cuplog.projections.results.games import Game
from cuplog.projections.results.recorded_game import RecordedGame
from cuplog.projections.statistics.pool import Played

_UNPLAYED = "unplayed"
_SHORT = "with less than a point shared"


class Origin(StrEnum):
    PGN = "pgn"
    PLAYED = "played"
    RECORDED = "recorded"


class RatingInput(NamedTuple):
    """One game as its source shows it, for rating.

    The names are as written. `unrated` says why no rating can use it, if none can.

    `tags`, `fen` and `mark`, which stands for the moves, tell whether it has been seen before.
    `moves_key` tells whether another game went the same way, and is 0 where people played.
    A recorded game names the `file` that it came from, and `is_corrected` if a user set its result.
    """

    white: str
    black: str
    half_points: tuple[int, int] | None
    unrated: str
    is_main: bool
    pair_key: Hashable
    opening: str
    termination: str
    event: str
    date: str
    tags: Mapping[str, str]
    fen: str | None
    mark: str
    conditions: Conditions
    moves_key: int
    file: str = ""
    is_corrected: bool = False


class Source(NamedTuple):
    """A log or a file. Each of its games comes after the words that say where it is there."""

    path: Path
    origin: Origin
    games: Iterator[tuple[str, RatingInput]]


def log_source(log: Log, compares: bool) -> Source:
    """Read a log as a source. With `compares`, add the keys that deduplication needs."""
    if log.recorded:
        return Source(log.path, Origin.RECORDED, _recorded(log, log.recorded, compares))
    log.refuse_a_tune("no players to rate")
    return Source(log.path, Origin.PLAYED, _played(log, compares))


def played_of(game: Game, moves: Sequence[str], is_paired: bool, source: Hashable) -> Played:
    opening = game.start.opening
    pair = (source, game.id.round, game.id.stage, (game.id.number + 1) // 2, opening)
    return Played(
        game.white.name,
        game.black.name,
        game.outcome.result.half_points[0],
        hash(pair) if is_paired else None,
        opening.name or opening.eco or opening.moves or opening.fen or "",
        game.outcome.termination,
        moves_key(opening.fen, uci_mark([*opening.moves.split(), *moves])),
    )


def recorded_moves_key(game: RecordedGame, log: Log) -> int:
    if _is_of_people(dict(game.fact.tags)):
        return 0
    return moves_key(game.fact.opening.fen, _recorded_mark(game, log))


def _recorded_mark(game: RecordedGame, log: Log) -> str:
    return uci_mark([*game.fact.opening.moves.split(), *log.moves(game.entry)])


def _is_of_people(tags: Mapping[str, str]) -> bool:
    """Return whether the tags show a game between people.

    People who agree on the same draw again have still played again.
    """
    return "Board" in tags or "WhiteFideId" in tags


def _why_unrated(score: GameScore | None) -> str:
    if score and score.is_rated:
        return ""
    return _SHORT if score and score.played else _UNPLAYED


def input_of(game: ForeignGame, marks_text: bool) -> RatingInput:
    """Return a game of a file. With `marks_text`, its mark is its move text."""
    score, tags, tag = game.score, game.pgn.tags, game.pgn.tags.get
    book, fen = book_key(game.pgn), tag("FEN")
    return RatingInput(
        game.white,
        game.black,
        (score.white, score.black) if score else None,
        _why_unrated(score),
        tag("CupStage", "main") == "main",
        (fen, book) if book or fen else None,
        (tag("Opening") or tag("ECO", ""))[:MAX_NAME_CHARS],
        (tag("Termination") or "normal")[:MAX_NAME_CHARS],
        tag("Event", ""),
        tag("Date") or tag("UTCDate", ""),
        tags,
        fen,
        game.text_mark if marks_text else game.mark,
        conditions_in(tags),
        0 if _is_of_people(tags) else moves_key(fen, game.mark),
    )


def _played(log: Log, compares: bool) -> Iterator[tuple[str, RatingInput]]:
    definition = log.roster.definition
    for game in log.games_as_ended():
        played = played_of(game, log.moves(game.end), definition.is_paired, log.path)
        rated = RatingInput(
            white=played.white,
            black=played.black,
            half_points=game.outcome.result.half_points,
            unrated="" if game.outcome.was_played else _UNPLAYED,
            is_main=game.id.stage is Stage.MAIN,
            pair_key=played.pair_key,
            opening=played.opening,
            termination=played.termination,
            event=definition.name,
            date=game.started_at.date().isoformat(),
            tags=identity_tags(game) if compares else {},
            fen=None,
            mark="",
            conditions=conditions_of(game),
            moves_key=played.moves_key,
        )
        yield f"game {game.id}", rated


def _recorded(log: Log, recorded: Recorded, compares: bool) -> Iterator[tuple[str, RatingInput]]:
    slots = log.fitted_cup.slots.items() if log.fitted_cup else ()
    later = {game.fact.number for slot, game in slots if slot.stage is not Stage.MAIN}
    for game in recorded.games:
        # An earlier release recorded a bye as a player.
        white, black = (
            "" if name and names_a_bye(name) and not log.record(game.entry).moves else name
            for name in (game.white, game.black)
        )
        corrections = recorded.corrections.get(game.fact.number)
        opening, score = game.fact.opening, game.score
        tags = dict(game.fact.tags)
        is_of_people = _is_of_people(tags)
        mark = _recorded_mark(game, log) if compares or not is_of_people else ""
        rated = RatingInput(
            white=white,
            black=black,
            half_points=score.half_points if score else None,
            unrated=_why_unrated(score) if white and black else _UNPLAYED,
            is_main=game.is_main and game.fact.number not in later,
            pair_key=game.pair_key,
            opening=game.tag("Opening") or game.tag("ECO"),
            termination=game.termination or "normal",
            event=game.tag("Event"),
            date=game.tag("Date") or game.tag("UTCDate"),
            tags=tags,
            fen=opening.fen,
            mark=mark,
            conditions=conditions_in(tags),
            moves_key=0 if is_of_people else moves_key(opening.fen, mark),
            file=game.source,
            is_corrected=bool(corrections and not is_by_a_source(corrections[-1].reason)),
        )
        yield f"game {game.fact.number}", rated
