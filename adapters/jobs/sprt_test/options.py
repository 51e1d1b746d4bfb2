"""The cup files that a test's settings come to."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from attrs import asdict, evolve

from cuplog.adapters.cores import usable_cores
from cuplog.adapters.files.books.order import lines_of
from cuplog.adapters.files.cup.engines import split_words
from cuplog.adapters.files.cup.reader import CupFile, examine
from cuplog.adapters.files.cup.rounds import RANDOM_BOOK, UNBALANCED_BOOK
from cuplog.adapters.files.flags.words import number, whole
from cuplog.adapters.files.toml_tables import Table
from cuplog.adapters.jobs.given_numbers import check_sprt
from cuplog.adapters.jobs.sprt_test.programs import NamedProgram, programs_for
from cuplog.adapters.jobs.sprt_test.settings import (
    PROJECT_FILE,
    Options,
    Search,
    Settings,
    Side,
)
from cuplog.domain.errors import BadInputError
from cuplog.domain.input_limits import MAX_CONCURRENCY, MAX_GAMES, MAX_NAME_CHARS
from cuplog.domain.rules.definition import Definition
from cuplog.domain.rules.sprt import Sprt, SprtModel
from cuplog.projections.statistics.sprt_outlook import sprt_outlook

TomlData = dict[str, Any]

# What messages call the command line.
SOURCE = Path("test")
USUAL_CLOCK = "8+0.08"
USUAL_BOUNDS = (0, 5)
USUAL_ERROR_RATE = 0.05
# So many that it is the SPRT that ends a test. A limit within reach would change its error rates.
USUAL_GAMES = 1_000_000
USUAL_FIXED_GAMES = 10_000
_ADJUDICATION = {
    "resign": {"score": 600, "moves": 3, "two_sided": True},
    "draw": {"from_move": 40, "moves": 8, "score": 10},
}
_THEN = "limits like 40+0.4, nodes=50000, depth=12 or move-time=1, and option.NAME=VALUE"


def options_in(flag: str, words: Iterable[str] | None) -> Options:
    options = []
    for word in words or ():
        name, equals, value = word.partition("=")
        if not (equals and name.strip()):
            raise BadInputError(f'{flag} takes NAME=VALUE, not "{word:.80}"')
        options.append((name.strip(), value.strip()))
    return tuple(options)


def tables_of(
    asked: Settings, say: Callable[[str], None], warn: Callable[[str], None]
) -> list[TomlData]:
    """Return a cup file for the test, and one for the longer test if there is one.

    Git refs are built, once the settings have been found sound.
    """
    _check(asked)
    for options in (asked.options, asked.new.options, asked.base.options):
        last = {name.casefold(): value for name, value in options}
        for name, value in options:
            if (kept := last[name.casefold()]) != value:
                warn(f'The option "{name}" is given twice: {kept} counts, and not {value}.')
    stages = [asked, _longer(asked, asked.then)] if asked.then else [asked]
    for stage in stages:
        cup_of(_table(stage, [NamedProgram("new"), NamedProgram("base")]), lambda _: None)
    programs = programs_for((asked.new, asked.base), asked.building, say)
    return [_table(stage, programs) for stage in stages]


def cup_of(table: TomlData, warn: Callable[[str], None]) -> CupFile:
    cup = examine(Table(table, "", []), SOURCE, warn)
    if cup.problems:
        raise BadInputError(*cup.problems)
    return cup


def with_games(table: TomlData, games: int) -> TomlData:
    return table | {"rounds": [table["rounds"][0] | {"games": games}]}


def usual_concurrency(definition: Definition) -> int:
    """Return the default concurrency: a game for each core, or fewer if engines have threads.

    Under a clock, one core is left to the rest of the machine.
    """
    import psutil

    cores, limits = usable_cores(), definition.limits
    if not limits or limits.is_timed:
        cores = min(cores, psutil.cpu_count(logical=False) or cores) - 1
    threads = [
        int(option.value)
        for entrant in definition.entrants
        for option in (entrant.program.options if entrant.program else ())
        if option.name.casefold() == "threads" and re.fullmatch("[0-9]{1,9}", option.value)
    ]
    return min(max(1, cores // max([1, *threads])), MAX_CONCURRENCY)


def small_book_warning(definition: Definition) -> str | None:
    rules, test, fixed = definition.rounds[0], definition.sprt, definition.fixed_length
    longest: float = rules.games
    if test:
        longest = sprt_outlook(test, (test.elo0 + test.elo1) / 2, draw_rate=0.6).games
    elif fixed and fixed.error_bar:
        longest = (430 / fixed.error_bar) ** 2  # at the same draw rate
    pairs = max(1, round(min(rules.games, longest) / 2))
    lines = {(each.fen, each.moves) for each in rules.openings}
    size = lines_of(rules.book).size_up_to(pairs) if rules.book else len(lines)
    if size >= pairs:
        return None
    is_timed = definition.limits and definition.limits.is_timed
    harm = "games will be more alike" if is_timed else "engines will repeat their games"
    doubt = "verdict is less sure than alpha and beta say" if test else "interval is too narrow"
    return (
        f"The book has {size:,} different openings, and {'a close' if test else 'the'} test takes "
        f"about {pairs:,}. When they are used again, {harm}, and the {doubt}. "
        "Give a larger book, or none."
    )


def _check(asked: Settings) -> None:
    if not asked.base.word:
        raise BadInputError(
            f'There is nothing to test "{asked.new.word}" against, and it is no log or queue. '
            f'Give NEW and BASE, or put base = "main" under [test] in {PROJECT_FILE}.'
        )
    if not asked.new.word:
        raise BadInputError("NEW is empty")
    if asked.games is not None and (not 2 <= asked.games <= MAX_GAMES or asked.games % 2):
        raise BadInputError(f"--games takes an even number from 2 to {MAX_GAMES:,}")
    if asked.then_bounds and not asked.then:
        raise BadInputError("--then-sprt needs --then")
    of_an_sprt = (asked.then, asked.bounds, asked.alpha, asked.beta, asked.model)
    if asked.has_fixed_length and any(of_an_sprt):
        raise BadInputError(
            "a fixed-length test has no verdict, so --sprt, --alpha, --beta, --model and --then "
            "do not apply"
        )


def _longer(first: Settings, text: str) -> Settings:
    """Return the settings of the longer test that `--then` describes.

    It has other openings, so that it owes nothing to the first test's luck.
    """
    given, options = dict[str, str](), list[tuple[str, str]]()
    for word in split_words(
        re.sub(r"(?:^|(?<=\s))--(tc|nodes|depth|move-time)[ =]+", r"\1=", text)
    ):
        key, equals, value = word.rstrip(",").partition("=")
        if key.startswith("option."):
            options += options_in("--then", [word.removeprefix("option.")])
        elif equals:
            given[key.replace("_", "-")] = value
        elif key.isdecimal() and "time_control" not in _limits(first.search):
            raise BadInputError(f"--then {key} is unclear: write nodes={key}, depth= or tc=")
        else:
            given["tc"] = key
    if not given or not given.keys() <= {"tc", "nodes", "depth", "move-time"}:
        raise BadInputError(f'--then takes {_THEN}, not "{text:.80}"')
    search = Search(
        given.get("tc"),
        number("--then move-time=", given["move-time"]) if "move-time" in given else None,
        *(whole(f"--then {k}=", given[k], 1) if k in given else None for k in ("nodes", "depth")),
    )
    return evolve(
        first,
        search=search,
        bounds=first.then_bounds or first.bounds,
        options=(*first.options, *options),
        seed=(first.seed or 0) + 1,
    )


def _limits(search: Search) -> TomlData:
    given = {key: value for key, value in asdict(search).items() if value is not None}
    return given or {"time_control": USUAL_CLOCK}


def _table(asked: Settings, programs: Sequence[NamedProgram]) -> TomlData:
    sides = zip((asked.new, asked.base), programs, strict=True)
    engines = [engine_table(side, program, asked) for side, program in sides]
    if engines[0]["name"] == engines[1]["name"]:
        engines[0]["name"] = asked.new.name or "new"
        engines[1]["name"] = asked.base.name or "base"
    book = _book_name(asked.book)
    has_no_other_end = asked.is_fixed and asked.error_bar is None
    games = asked.games or (USUAL_FIXED_GAMES if has_no_other_end else USUAL_GAMES)
    rules = {"games": games, "openings": book, "order": "random", "seed": asked.seed or 0}
    note = " ".join((asked.note or "").split())
    return {
        "name": f"{engines[0]['name']} against {engines[1]['name']}"[:MAX_NAME_CHARS],
        **({"note": note} if note else {}),
        "format": "match",
        **_limits(asked.search),
        **({"variant": "chess960"} if asked.chess960 else {}),
        **({} if asked.time_margin is None else {"time_margin": asked.time_margin}),
        **_stopping_rule(asked),
        "adjudication": {} if asked.adjudicates is False else _ADJUDICATION,
        "rounds": [
            rules | {"wrap": True} | ({} if asked.plies is None else {"plies": asked.plies})
        ],
        "engines": engines,
    }


def _stopping_rule(asked: Settings) -> TomlData:
    if asked.has_fixed_length:
        return {"fixed_length": {} if asked.error_bar is None else {"error_bar": asked.error_bar}}
    elo0, elo1 = asked.bounds or USUAL_BOUNDS
    alpha = USUAL_ERROR_RATE if asked.alpha is None else asked.alpha
    beta = USUAL_ERROR_RATE if asked.beta is None else asked.beta
    test = Sprt(elo0, elo1, alpha, beta, asked.model or SprtModel.NORMALIZED)
    check_sprt(test)
    numbers = {key: float(getattr(test, key)) for key in ("elo0", "elo1", "alpha", "beta")}
    return {"sprt": numbers | {"model": test.model.value}}


def _book_name(book: Path | None) -> str:
    if not book:
        return RANDOM_BOOK
    is_built_in = book.name == UNBALANCED_BOOK.stem and not book.exists()
    return str(UNBALANCED_BOOK if is_built_in else book.absolute())


def engine_table(side: Side, program: NamedProgram, asked: Settings) -> TomlData:
    """Return one side's engine table for the cup file.

    All options are made the engine's own, so one that it lacks is refused.
    """
    named = {name.casefold(): (name, value) for name, value in (*asked.options, *side.options)}
    args, options = [*program.args, *asked.args, *side.args], dict(named.values())
    file = next((each for each in program.args if os.path.isfile(each)), program.command)
    if program.directory and not asked.directory:
        # The user has named files from here, and the build runs in the cache.
        args = list(map(_from_here, args))
        options = {name: _from_here(value) for name, value in options.items()}
    engine: TomlData = {
        "name": side.name or (program.origin.ref if program.origin else _name_of_program(file)),
        "command": program.command,
        "args": args,
        "directory": str(asked.directory or program.directory or "."),
        "protocol": asked.protocol or "uci",
        "options": options,
    }
    if program.origin:
        facts = asdict(program.origin).items()
        engine["origin"] = {key: value for key, value in facts if value not in (None, "")}
    return engine


def _from_here(word: str) -> str:
    """Return the word with an absolute path, if it names a file or a folder from here."""
    flag, equals, value = word.partition("=") if word.startswith("-") else ("", "", word)
    is_path = os.path.isfile(value) or (os.path.isdir(value) and bool(os.path.dirname(value)))
    return flag + equals + os.path.abspath(value) if is_path else word


def _name_of_program(file: str) -> str:
    """Return a file's name without its folders, however they are written, or a program's ending."""
    name = file.replace("\\", "/").rpartition("/")[2]
    return re.sub(r"(?i)(?<=.)\.(?:exe|bat|cmd|py|jar)$", "", name)
