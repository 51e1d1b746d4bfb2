"""Write a tune's folder: its cup file, and a parameter file from the engine's own options."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from attrs import evolve, field, frozen

from cuplog.adapters.engines.options import Declared
from cuplog.adapters.files.cup.engines import find_program, split_command
from cuplog.adapters.files.cup.parameters import parameter_line
from cuplog.adapters.files.named_files import files_of_program
from cuplog.adapters.files.tables.roster import read_roster
from cuplog.adapters.jobs.organise.books import Books
from cuplog.adapters.jobs.organise.cup_text import cup_text
from cuplog.adapters.jobs.organise.init import FieldOptions, check_place, write_folder
from cuplog.adapters.jobs.organise.offered_options import with_offered_options
from cuplog.adapters.jobs.organise.presets import PARAMETER_FILE, Preset
from cuplog.adapters.jobs.organise.programs import Found, candidates_in, find_programs
from cuplog.adapters.jobs.organise.rounds import BookSource
from cuplog.adapters.jobs.playing.probe import protocols_of
from cuplog.adapters.jobs.probe_target import build_of_ref
from cuplog.adapters.slots.interface import carry_out
from cuplog.adapters.slots.local import LocalSlots
from cuplog.adapters.slots.orders import Inspect, Inspected, Seat
from cuplog.domain.errors import BadInputError
from cuplog.domain.rules.entrants import Entrant, Program, Timeouts
from cuplog.domain.rules.parameters import USUAL_R_END, Parameter, usual_c_end
from cuplog.projections.fields import HIDDEN

# What claims the machine, sets the output or plays weaker on purpose. Names are made of words.
_NOT_FOR_TUNING = re.compile(
    r"^(?:(?:pawn|eval|material|main|nnue) ?)?(?:hash|cache|tt)(?: ?table)?(?: ?size)?(?: ?mb)?$"
    r"|^uci|^multi ?pv|^nodes ?time|syzygy|nalimov|gaviota|scorpio|table ?base|bitbase|overhead"
    r"|\b(?:threads?|cpus?|cores?|numa|smp|memory|mb|egtb|egbb|tb|book|skill|elo|strength|handicap"
    r"|seed|randomness|debug|verbosity|split)\b|^(?:search|max|maximum) (?:time|depth|nodes)$"
)
_WORD = re.compile(r"[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+|\d+")


@frozen
class NewTune:
    """A tune that was just set up. `parameters` and `left_out` name the engine's spin options."""

    file: Path
    parameter_file: Path
    engine: str
    parameters: list[str]
    left_out: list[str]
    openings: Books | None
    lines: list[str] = field(metadata=HIDDEN)


def init_tune(
    folder: Path,
    preset: Preset,
    command: str | None,
    wanted: FieldOptions,
    books: BookSource,
    warn: Callable[[str], None],
    say: Callable[[str], None],
    *,
    name: str | None,
    force: bool,
) -> NewTune:
    """Write a new tune's folder.

    The engine is the `command`, which may be a git ref, or else the only one that is `wanted`.
    """
    if wanted.top or wanted.columns or wanted.ratings:
        raise BadInputError("a tune has one engine, so --top, --column and --ratings do not apply")
    check_place(file := folder / "cup.toml", force)
    if not command or wanted.programs:
        engine, program = _found(wanted)
    elif built := build_of_ref(command, (), None, {}, say):
        engine, program = "working tree" if command == "." else command, built
    else:
        engine, program = named_program(command)
    ((entrant, found),) = with_offered_options([(Entrant(engine), Found(program))], warn)
    options = _options_of(engine, found.program or program)
    spins = [each for each in options if each.type == "spin"]
    parameters = {p.name.casefold(): p for p in map(parameter_for, spins) if p}.values()
    if not parameters:
        others = f" Its only ones are {', '.join(each.name for each in spins)}." * bool(spins)
        raise BadInputError(f"{program.command} has no spin option that is worth tuning.{others}")
    lines = [parameter_line(each, each.start, needs_steps=False) for each in parameters]
    rounds = books.for_a_tune(preset, folder)
    title = name or folder.resolve().name or "Tune"
    texts = rounds.books | {
        file: cup_text(title, preset, rounds.text, [(entrant, found)], folder),
        folder / PARAMETER_FILE: "".join(f"{line}\n" for line in lines),
    }
    write_folder(folder, texts, [*wanted.files, books.games, *files_of_program(program)], force)
    names = dict.fromkeys(each.name for each in parameters)
    left_out = [each.name for each in spins if each.name not in names]
    return NewTune(file, folder / PARAMETER_FILE, engine, [*names], left_out, rounds.built, lines)


def parameter_for(option: Declared) -> Parameter | None:
    """Return the parameter for a spin option, or None if it should not or cannot be tuned."""
    low, high, words = option.minimum, option.maximum, _WORD.findall(option.name)
    if low is None or high is None or low >= high or not re.fullmatch(r"-?\d+", option.default):
        return None
    if _NOT_FOR_TUNING.search(" ".join(words).lower()):
        return None
    start, c_end = min(max(int(option.default), low), high), usual_c_end(True, low, high)
    parameter = Parameter(
        option.name, True, float(start), float(low), float(high), c_end, USUAL_R_END
    )
    return None if parameter.flaw() else parameter


def named_program(command: str) -> tuple[str, Program]:
    here = Path().absolute()
    first, *args = split_command(command, here)
    path = Path(find_program(first, [here]))
    # Arguments may name files, which are then meant from here.
    program = Program(str(path), str(here if args else path.parent), tuple(args))
    (protocol,) = protocols_of([program])
    return path.stem, evolve(program, protocol=protocol or program.protocol)


def _found(wanted: FieldOptions) -> tuple[str, Program]:
    if not wanted.programs:
        raise BadInputError("a tune needs its engine: give --engine PROGRAM")
    source, *others = wanted.programs
    if not others and source.is_file() and source.suffix.lower() != ".json":
        return named_program(str(source.absolute()))
    names = [each.name for path in wanted.rosters for each in read_roster(path, 0, ())]
    if names:
        found = zip(names, find_programs(names, wanted.programs), strict=True)
        engines: Sequence[tuple[str, Program]] = [(n, e.program) for n, e in found if e.program]
    else:
        engines = [(e.labels[-1], e.program) for at in wanted.programs for e in candidates_in(at)]
    if len(engines) != 1 or len(names) > 1:
        count = max(len(engines), len(names)) if engines else 0
        raise BadInputError(f"a tune takes one engine, not {count}: give --engine PROGRAM")
    return engines[0]


def _options_of(name: str, program: Program) -> tuple[Declared, ...]:
    with LocalSlots(1) as slots:
        ((_, report),) = carry_out([Inspect(Seat(1, name, program, Timeouts(), None))], slots)
    assert isinstance(report, Inspected)
    if report.problems:
        raise BadInputError(*report.problems)
    return report.options
