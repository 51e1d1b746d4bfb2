"""Take what a log holds to other files."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from attrs import evolve

from cuplog.adapters.files.output import Outputs
from cuplog.adapters.files.pgn.writer import game_pgn, recorded_pgn
from cuplog.adapters.jobs.reading.export_batches import map_games
from cuplog.adapters.logs.log import Log, Opener, open_log, open_public_log
from cuplog.domain.errors import BadInputError
from cuplog.domain.tournament.events import (
    Entry,
    Event,
    RoundStarted,
    Ruling,
    RulingKind,
    RulingMade,
    TournamentCreated,
)
from cuplog.eventstore.public_copy import write_public_copy
from cuplog.eventstore.reader import LogReader
from cuplog.projections.results.account import Account
from cuplog.projections.results.bracket import EVENT_TYPES, Bracket
from cuplog.projections.results.bulletin import Bulletin, Head, bulletin_of
from cuplog.projections.results.game_rows import GameRow, played_row, recorded_row


def export_pgn(
    path: Path, at: int | None, outputs: Outputs, target: Path, opener: Opener = open_log
) -> int:
    """Write a log's games as PGN, and return how many."""
    count = 0
    with opener(path, at) as log, outputs.text(target) as file:
        for text in pgn_texts(log):
            file.write(text)
            count += 1
    return count


def pgn_texts(log: Log) -> Iterator[str]:
    with log.trusting():
        if log.recorded:
            recorded = ((each, log.record(each.entry)) for each in log.recorded.games)
            yield from map_games(log, recorded_pgn, recorded)
        else:
            played = ((game, log.record(game.end)) for game in log.games())
            yield from map_games(log, partial(game_pgn, log.roster.definition), played)


def read_game_rows(path: Path, at: int | None) -> Iterator[GameRow]:
    with open_log(path, at) as log, log.trusting():
        recorded = log.recorded
        yield from map(recorded_row, recorded.games) if recorded else map(played_row, log.games())


def read_bulletin(
    path: Path, at: int | None, last_round: int | None, warn: Callable[[str], None]
) -> Bulletin:
    """Return the bulletin of a log. A cup file, or round 0, gives the announcement."""
    if path.suffix.lower() == ".toml":
        from cuplog.adapters.files.cup.public_draft import read_public_draft

        bulletin = _bulletin_of([TournamentCreated(read_public_draft(path, warn))])
    else:
        with open_public_log(path, at) as log:
            bulletin = _bulletin_in(log, last_round)
    if (last_round or 0) > bulletin.standings.status.round:
        raise BadInputError(f"{path}: round {last_round} has not started")
    return bulletin


def _bulletin_in(log: Log, last_round: int | None) -> Bulletin:
    if log.fitted_cup:
        with log.trusting():
            account = log.account if last_round is None else log.account.after_round(last_round)
            return _with_head(bulletin_of(account, None), log)
    if log.recorded:
        raise BadInputError(f"{log.path}: a forum post needs a tournament that was played here")
    entries = list(log.entries(only=EVENT_TYPES))
    if last_round is not None and (start := _start_of_round(entries, last_round + 1)):
        log, entries = log.at(start - 1), [entry for entry in entries if entry.number < start]
    with log.trusting():
        return _with_head(_bulletin_of([entry.event for entry in entries]), log)


def _with_head(bulletin: Bulletin, log: Log) -> Bulletin:
    return evolve(bulletin, head=Head(log.path.name, log.end.hash))


def _start_of_round(entries: Sequence[Entry], number: int) -> int | None:
    """Return the number of the event that started that round, unless a rewind has struck it."""
    start = None
    for entry in entries:
        match entry.event:
            case RoundStarted(round=started) if started == number:
                start = entry.number
            case RulingMade(Ruling(kind=RulingKind.REWIND, round=int(first))) if first <= number:
                start = None
    return start


def _bulletin_of(events: Sequence[Event]) -> Bulletin:
    return bulletin_of(Account(Bracket.of(events)), events)


def save_table(outputs: Outputs, target: Path, lines: Sequence[str]) -> int:
    """Write a table, and return the number of rows below the headings."""
    # Without the byte-order mark, Excel reads UTF-8 as the local code page.
    encoding = "utf-8" if all(map(str.isascii, lines)) else "utf-8-sig"
    with outputs.text(target, encoding) as file:
        file.writelines(lines)
    return len(lines) - 1


def save_post(outputs: Outputs, target: Path, post: str) -> int:
    """Write a post, and return its number of lines."""
    outputs.write(target, post)
    return post.count("\n")


def export_log(path: Path, outputs: Outputs, target: Path, public: bool = False) -> int:
    """Copy a log into one file, and return its number of events.

    The copy is read back and checked before it gets its name.
    """
    with open_log(path) as log, outputs.log_copy(target) as draft:
        for _ in log.entries(only=()):
            pass
        if public:
            write_public_copy(path, draft)
        else:
            log.copy_to(draft)
        with LogReader(draft) as copy:
            copy.path = path  # damage that shows here came from the original
            for entry in copy.entries():
                copy.record(entry)
    return copy.count
