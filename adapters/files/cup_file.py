"""Read a cup file and its books into a definition, reporting all mistakes at once."""

from collections.abc import Callable
from pathlib import Path

import attrs

from cuplog.adapters.files import cup_engines
from cuplog.adapters.files.books import read_book
from cuplog.adapters.files.cup_engines import Settings, read_limits
from cuplog.adapters.files.toml_tables import Table
from cuplog.domain import definition as rules
from cuplog.domain.entrants import Entrant, Timeouts
from cuplog.domain.errors import BadInputError
from cuplog.domain.formats import FORMATS, round_count

MAX_CONCURRENCY = 1024
MAX_GAMES = 100_000
_MAX_MOVES = 10_000
_MAX_SCORE_CP = 1_000_000


@attrs.frozen
class CupFile:
    """The definition has no fingerprints yet, and is sound only if there are no `problems`."""

    definition: rules.Definition
    concurrency: int
    pgn: Path | None
    problems: list[str]


def read_cup_file(path: Path, warn: Callable[[str], None]) -> CupFile:
    cup = examine_cup_file(path, warn)
    if cup.problems:
        raise BadInputError(*cup.problems)
    return cup


def read_cup_rules(path: Path, warn: Callable[[str], None]) -> rules.Definition:
    """The definition without programs, for which the file need name none."""
    cup = examine_cup_file(path, warn)
    about_commands = ('"command" is missing', '"command" is empty')
    if problems := [each for each in cup.problems if not each.endswith(about_commands)]:
        raise BadInputError(*problems)
    entrants = tuple(attrs.evolve(each, program=None) for each in cup.definition.entrants)
    return attrs.evolve(cup.definition, entrants=entrants)


def examine_cup_file(path: Path, warn: Callable[[str], None]) -> CupFile:
    """Raises only if the file is not TOML at all."""
    top, folder = Table.load(path), path.absolute().parent
    top.require("engines", "rounds")
    definition = rules.Definition(
        name=cup_engines.read_name(top) or path.stem,
        format=top.choice("format", list(FORMATS)) or "placement",
        limits=read_limits(top),
        entrants=_read_entrants(top, folder),
        rounds=tuple(_read_round(table, folder) for table in top.tables("rounds", "round")),
        referee=rules.CURRENT_POLICY,
        tiebreak=_read_tiebreak(top.table("tiebreak")),
        penalties=_read_penalties(top.table("penalties")),
        adjudication=_read_adjudication(top.table("adjudication")),
        after_replays=rules.AfterReplays(
            top.choice("after_replays", list(rules.AfterReplays)) or "hold"
        ),
    )
    concurrency = top.whole("concurrency", 1, MAX_CONCURRENCY) or 1
    pgn = top.text("pgn")
    top.close()
    if top.data.get("rounds") == []:
        top.complain("there must be at least one [[rounds]] table")
    if not definition.limits and not all(entrant.limits for entrant in definition.entrants):
        top.complain('no limits: set "time_control", "move_time", "nodes" or "depth" at the top')

    problems, played = top.problems(path), round_count(definition)
    if len(definition.rounds) > played and not problems:
        warn(
            f"{path}: {len(definition.entrants)} engines play {played} round(s), "
            f"so only the first {played} of the {len(definition.rounds)} [[rounds]] tables count."
        )
    definition = attrs.evolve(definition, rounds=definition.rounds[:played])
    return CupFile(
        definition, concurrency, cup_engines.locate(pgn, folder) if pgn else None, problems
    )


def _read_entrants(top: Table, folder: Path) -> tuple[Entrant, ...]:
    table = top.table("engine_defaults")
    inherited = Settings(cup_engines.read_timeouts(top, Timeouts()))
    defaults = cup_engines.read_settings(table, inherited, shared=True)
    table.close()
    tables = top.tables("engines", "engine")
    if isinstance(top.data.get("engines"), list) and not 2 <= len(tables) <= rules.MAX_ENTRANTS:
        top.complain(f"a cup takes 2 to {rules.MAX_ENTRANTS:,} engines, not {len(tables):,}")
    entrants, seeds = [], dict[str, int]()
    for seed, table in enumerate(tables[: rules.MAX_ENTRANTS], 1):
        entrants.append(entrant := cup_engines.read_entrant(table, defaults, folder))
        if entrant.name and (first := seeds.setdefault(entrant.name, seed)) != seed:
            top.complain(f'engines {first} and {seed} are both named "{entrant.name}"')
    return tuple(entrants)


def _read_round(table: Table, folder: Path) -> rules.RoundRules:
    table.require("games", "openings")
    games = _read_games(table, low=2) or 0
    book, plies = table.text("openings"), table.whole("plies", 1, 2 * _MAX_MOVES)
    table.close()
    if not book:
        return rules.RoundRules(games, ())
    path = cup_engines.locate(book, folder)
    try:
        openings = read_book(path, games // 2, plies)
    except BadInputError as error:
        for problem in error.args:
            table.complain(problem)
        return rules.RoundRules(games, ())
    if len(openings) < games // 2:
        table.complain(f"{games} games need {games // 2} openings, but {path} has {len(openings)}")
    return rules.RoundRules(games, openings)


def _read_games(table: Table, low: int) -> int | None:
    games = table.whole("games", low, MAX_GAMES)
    if games and games % 2:
        table.complain(f'"games" is {games}, but must be even: each opening is played twice')
    return games


def _read_tiebreak(table: Table) -> rules.TiebreakRules:
    games, tiebreak = _read_games(table, low=0), rules.TiebreakRules(limits=read_limits(table))
    table.close()
    return tiebreak if games is None else attrs.evolve(tiebreak, games=games)


def _read_penalties(table: Table) -> rules.PenaltyRules:
    pairs = table.whole("max_pairs", 1, MAX_GAMES)
    penalties = rules.PenaltyRules(limits=read_limits(table))
    table.close()
    return penalties if pairs is None else attrs.evolve(penalties, max_pairs=pairs)


def _read_adjudication(table: Table) -> rules.Adjudication:
    resign, draw = table.table("resign"), table.table("draw")
    resign_rule = draw_rule = None
    if isinstance(table.data.get("resign"), dict):
        resign.require("score", "moves")
        resign_rule = rules.ResignRule(
            resign.whole("score", 1, _MAX_SCORE_CP) or 0,
            resign.whole("moves", 1, _MAX_MOVES) or 0,
            resign.flag("two_sided") or False,
        )
    if isinstance(table.data.get("draw"), dict):
        draw.require("from_move", "moves", "score")
        draw_rule = rules.DrawRule(
            draw.whole("from_move", 0, _MAX_MOVES) or 0,
            draw.whole("moves", 1, _MAX_MOVES) or 0,
            draw.whole("score", 0, _MAX_SCORE_CP) or 0,
        )
    max_moves = table.whole("max_moves", 1, _MAX_MOVES)
    for each in (resign, draw, table):
        each.close()
    return rules.Adjudication(resign_rule, draw_rule, max_moves)
