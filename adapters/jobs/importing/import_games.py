"""Record games that were played elsewhere."""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path

from attrs import evolve, field, frozen

from cuplog.adapters.files.inputs import open_input, refuse_a_pipe
from cuplog.adapters.files.pgn.examiner import ForeignGame
from cuplog.adapters.files.pgn.intake import Intake
from cuplog.adapters.files.pgn.reader import PgnGame
from cuplog.adapters.files.pgn.results import score_in
from cuplog.adapters.files.text import failures_named
from cuplog.adapters.jobs.importing.game_reader import GameReader
from cuplog.adapters.jobs.importing.incoming import Batch, spool_beside
from cuplog.adapters.jobs.importing.open_games import OpenGames
from cuplog.adapters.jobs.importing.report_rules import rules_of_reports, with_final_names
from cuplog.adapters.logs.log import Log, open_log
from cuplog.domain.errors import BadInputError
from cuplog.domain.formats.recorded import recorded_definition
from cuplog.domain.game.outcome import Result
from cuplog.domain.game.score import GameScore
from cuplog.domain.input_limits import MAX_LISTED_GAMES, MAX_NAME_CHARS
from cuplog.domain.names import Names
from cuplog.domain.players import Players
from cuplog.domain.rules.definition import Definition
from cuplog.domain.rules.human_event import HumanEvent
from cuplog.domain.rules.stated_rules import (
    NO_RULES,
    StatedRules,
)
from cuplog.domain.rules.tiebreak import Tiebreak
from cuplog.domain.tournament import events as ev
from cuplog.domain.tournament.commands import CreateTournament, Record
from cuplog.domain.tournament.decide import advance, decide
from cuplog.eventstore.writer import Decision, LogWriter
from cuplog.projections.fields import HIDDEN, INLINE
from cuplog.projections.findings import Finding, Findings
from cuplog.projections.imported.broadcast_corrections import corrections
from cuplog.projections.imported.event_kind import event_name
from cuplog.projections.imported.importer import Importer, IncomingFile
from cuplog.projections.imported.place_games_in_cup import Discrepancy, FittedCup
from cuplog.projections.results.recorded_game import RecordedGame
from cuplog.projections.results.standings import Standings, standings_of

_OWN_RULES = "the cup's rules state the format and the scoring, so no option can"
_OWN_TIEBREAKS = "the cup's rules state the tiebreaks, so --tiebreak cannot"


@frozen
class CupFit:
    """The recorded games, held against a cup's rules."""

    standings: Standings = field(metadata=INLINE)
    discrepancies: list[Discrepancy]
    order_is_known: bool


@frozen
class Imported:
    """The outcome of an import, in counts of games.

    `scheduled` are unfinished, and the log keeps their pairings. `skipped` counts by the reason.
    """

    added: int
    known: int
    corrected: int
    scheduled: int
    skipped: dict[str, int]
    findings: list[Finding]
    repeated_files: list[Path]
    cup: CupFit | None = field(metadata=INLINE)
    log: Path = field(metadata=HIDDEN)


@frozen
class Corrected:
    """`before` is the game as it stood, so that a wrong number is noticed."""

    number: int
    result: str
    before: RecordedGame


@frozen
class Scheduled:
    """The schedule for a file that lists a whole event.

    A game is then known by its round and players alone.
    """

    schedule: HumanEvent
    is_wanted: Callable[[PgnGame], bool]


def import_games(
    files: Sequence[Path],
    path: Path,
    cup_file: Path | None,
    aliases: Mapping[str, str],
    warn: Callable[[str], None],
    scheduled: Scheduled | None = None,
    tiebreak: Tiebreak | None = None,
    users_rules: StatedRules = NO_RULES,
    sources_rules: StatedRules = NO_RULES,
) -> Imported:
    """Import the files' games into the log at `path`, which is made if need be.

    All files are read before anything is written, and then all is written at once.

    Only the schedule of their open games comes after, and a second import makes up for its loss.
    """
    if tiebreak and cup_file:
        raise BadInputError(f"{cup_file}: {_OWN_TIEBREAKS}")
    if users_rules != NO_RULES and cup_file:
        raise BadInputError(f"{cup_file}: {_OWN_RULES}")
    cup = _cup_in(cup_file, warn) if cup_file else None
    names = Names(entrant.name for entrant in (cup.entrants if cup else ()))
    if not path.parent.is_dir():
        raise BadInputError(f"{path}: there is no folder {path.parent}")
    open_games = OpenGames(players := players_of(path, aliases, names))
    intake = Intake(players, keep_repeats=True)
    reader = GameReader(intake, open_games)

    def incoming_file(file: Path) -> IncomingFile:
        skipped = tuple(reader.skipped[file])
        source = ev.SourceImported(
            file.name, hashes[file], found[file].count + len(skipped), skipped
        )
        return IncomingFile(str(file), source, found[file], found[file].players())

    def decisions() -> Iterator[Decision]:
        if scheduled and scheduled.schedule != importer.recorded.schedule:
            yield importer.state_that(ev.EventScheduled(scheduled.schedule))
        yield from importer.news_in(list(map(incoming_file, files)))
        if cup and cup != importer.recorded.cup:
            yield importer.state_that(ev.CupAttached(cup))
        if tiebreak and tiebreak != importer.recorded.stated_tiebreak:
            yield importer.state_that(ev.TiebreakStated(tiebreak))
        for fact in importer.recorded.news_of_rules(users_rules, sources_rules):
            yield importer.state_that(fact)

    hashes = {file: _sha256_of(file) for file in files}
    is_wanted = scheduled.is_wanted if scheduled else None
    with ExitStack() as stack:
        spool = stack.enter_context(spool_beside(path))
        found = {file: Batch.of(reader.chunks(file, is_wanted), spool) for file in hashes}
        merged = intake.finish()
        reported = rules_of_reports(hashes, intake.findings, bool(users_rules.scoring))
        sources_rules = with_final_names(reported, players, merged).over(sources_rules)
        for batch in found.values():
            batch.merged = merged
        first: Sequence[ev.Event] = ()
        if not path.exists():
            if not any(batch.count for batch in found.values()) and not scheduled:
                intake.findings.tell(warn)
                raise BadInputError(f"{', '.join(map(str, files))}: no game that can be recorded")
            named = scheduled.schedule if scheduled else cup
            games = chain.from_iterable(batch.waiting() for batch in found.values())
            title = (
                named.name if named else event_name(islice(games, MAX_LISTED_GAMES)) or path.stem
            )
            first = decide(None, CreateTournament(recorded_definition(title[:MAX_NAME_CHARS])))
        writer = stack.enter_context(LogWriter(path, first))
        before = Log(writer)
        if not before.recorded:
            raise BadInputError(f"{path}: it is a tournament played here. Import to another log.")
        importer = Importer(
            before.state,
            before.recorded,
            before.record,
            names,
            intake.findings,
            by_fixture=bool(scheduled),
        )
        if tiebreak and importer.recorded.cup:
            raise BadInputError(f"{path}: {_OWN_TIEBREAKS}")
        if users_rules != NO_RULES and importer.recorded.cup:
            raise BadInputError(f"{path}: {_OWN_RULES}")
        if cup and (earlier := importer.recorded.cup) and earlier.settings == cup.settings:
            # An event keeps the tiebreak sums under which it was begun.
            cup = evolve(cup, fide_tiebreaks=earlier.fide_tiebreaks)
        writer.append_stream(decisions())
        fitted = (log := Log(writer)).fitted_cup
        if log.recorded and not (fitted or scheduled):
            schedule = open_games.schedule_of(log.recorded, merged, intake.findings)
            if schedule and schedule != log.recorded.schedule:
                writer.append(decide(log.state, Record(ev.EventScheduled(schedule))))
        has_news = importer.added or users_rules != NO_RULES
        if has_news and not fitted and log.recorded and log.recorded.lacks_fide_tiebreaks:
            fact = ev.RulesStated(StatedRules(fide_tiebreaks=True))
            writer.append(decide(Log(writer).state, Record(fact)))
    intake.findings.tell(warn)
    return Imported(
        added=importer.added,
        known=importer.known,
        corrected=importer.corrected,
        scheduled=open_games.scheduled,
        skipped=intake.findings.dropped(),
        findings=intake.findings.listed(),
        repeated_files=list(map(Path, importer.repeated_files)),
        cup=_fit_of(fitted) if fitted else None,
        log=path,
    )


def _cup_in(path: Path, warn: Callable[[str], None]) -> Definition:
    from cuplog.adapters.jobs.importing.cup_rules import rules_for_import

    return rules_for_import(path, warn)


def take_back(path: Path, source: str, games: Sequence[ForeignGame], findings: Findings) -> None:
    """Correct each game from `source` to what it says now."""
    with LogWriter(path) as writer:
        log = Log(writer)
        earlier = log.recorded.corrections if log.recorded else {}
        recorded = list(log.recorded.games) if log.recorded else []
        state, decisions = log.state, []
        for fact in corrections(recorded, earlier, source, games, findings):
            events, state = advance(state, Record(fact))
            decisions.append((events, None))
        if decisions:
            writer.append_all(decisions)


def correct_game(path: Path, number: int, result: str, reason: str) -> Corrected:
    score = score_in(result)
    if not score and result not in ("void", "*"):
        raise BadInputError(
            f'"{result}" is no result. Write 1-0, 0-1, 1/2-1/2, 1-0ff, 0-1ff, 0-0, 1/2-0 or void.'
        )
    with LogWriter(path) as writer:
        log = Log(writer)
        games = log.recorded.games if log.recorded else ()
        game = next((each for each in games if each.fact.number == number), None)
        try:
            if score and game:
                _check_bye(game, score)
            stated = score if score and not score.is_rated else None
            fact = ev.GameCorrected(number, score.result if score else Result.VOID, reason, stated)
            writer.append(decide(log.state, Record(fact)))
        except BadInputError as error:
            raise BadInputError(f"{path}: {error}") from error
    assert game
    return Corrected(number, result, game)


def _check_bye(game: RecordedGame, score: GameScore) -> None:
    if game.is_bye and score.half_points[bool(game.white)] == 2:
        full, half = ("1-0", "1/2-0") if game.white else ("0-1", "0-1/2")
        raise BadInputError(f"game {game.fact.number} is a bye. Write {full}, {half} or 0-0.")


def _fit_of(fitted: FittedCup) -> CupFit:
    return CupFit(standings_of(fitted.bracket), fitted.discrepancies, fitted.is_ordered)


def players_of(path: Path, aliases: Mapping[str, str], cup: Names) -> Players:
    """Return the `Players` for an import. Those who are in the log already keep their names."""
    players = Players(aliases, cup.spelt)
    if path.is_file() and path.stat().st_size:
        whites, blacks = dict[tuple[str, str], None](), dict[tuple[str, str], None]()
        with open_log(path) as log:
            for game in log.recorded.games if log.recorded else ():
                whites[game.white, game.tag("WhiteFideId")] = None
                blacks[game.black, game.tag("BlackFideId")] = None
        for name, fide_id in whites | blacks:
            if name:
                players.know(cup.spelt(name), fide_id)
    return players


def _sha256_of(path: Path) -> str:
    refuse_a_pipe(path)
    with failures_named(path), open_input(path) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
