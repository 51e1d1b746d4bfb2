"""A tune's values, as a parameter file, and the test that should follow."""

import os
from collections.abc import Iterator
from pathlib import Path

from cuplog.adapters.files.cup.parameters import parameter_line
from cuplog.adapters.views.shell import command_line
from cuplog.adapters.views.text import table_lines
from cuplog.domain.formats.registry import format_of
from cuplog.domain.formats.schedule import limits_of
from cuplog.domain.game.ids import Stage
from cuplog.domain.game.search_limits import Limits, seconds_text
from cuplog.domain.placeholders import is_placeholder
from cuplog.domain.rules.definition import Definition
from cuplog.domain.rules.entrants import Entrant, Program
from cuplog.domain.rules.parameters import number_text
from cuplog.projections.results.tuned import Tuned


def tuned_lines(heading: str, tuned: Tuned) -> list[str]:
    """Return a tune's report, which is also a parameter file: all else in it is comments."""
    progress = f"{tuned.iterations_done:,} of {tuned.iterations:,} iterations"
    comments = [f"{heading}, {progress}", "", *parameter_table(tuned)]
    if tuned.little_effect:
        comments += [
            "",
            "Little effect: half of its range probably costs under 10 Elo. That need not be none.",
        ]
    lines = (
        parameter_line(each, tuned.parameters[each.name], needs_steps=tuned.method == "spsa")
        for each in tuned.definition.parameters
    )
    return [*(f"# {line}".rstrip() for line in comments), "", *lines]


def parameter_table(tuned: Tuned) -> list[str]:
    slight, rows = set(tuned.little_effect), []
    for each in tuned.definition.parameters:
        value = tuned.parameters[each.name]
        cells = [each.name, number_text(each.start), f"{value:.6g}", f"{value - each.start:+.4g}"]
        if tuned.intervals:
            low, high = tuned.intervals[each.name]
            cells.append(f"{low:.6g} to {high:.6g}")
        at_bound = {each.minimum: "at its min", each.maximum: "at its max"}.get(value)
        rows.append((*cells, "little effect" if each.name in slight else at_bound))
    interval = [">95 % interval"] if tuned.intervals else []
    return table_lines(("Parameter", ">Start", ">Now", ">Change", *interval, ""), rows)


def sprt_offer(tuned: Tuned) -> list[str]:
    """Return the lines that offer the command to test the tuned values against the untuned."""
    definition = tuned.definition
    (engine,), book = format_of(definition).listed, definition.rounds[0].book
    values = [
        (each.name, each.playable(tuned.parameters[each.name]), each.playable(each.start))
        for each in definition.parameters
    ]
    if not (program := engine.program) or all(new == old for _, new, old in values):
        return ["No value has changed, so there is nothing to test."]
    if is_placeholder(program.command):
        return ["This is a public copy, so it cannot offer the command that tests these values."]
    words = [_near(program.command)] * 2 + ["--new-name", "tuned", "--base-name", "untuned"]
    words += [*_limit_flags(definition), *_engine_flags(engine, program, definition)]
    if book and book.path:
        words += ["--book", _near(book.path), *["--plies", str(book.plies)] * bool(book.plies)]
    elif book and book.is_made_up:
        # Other lines than those that it was tuned on.
        words += ["--seed", str((book.seed or 0) ^ 1)]
    for name, new, old in values:
        both = ["--new-option", f"{name}={new}", "--base-option", f"{name}={old}"]
        words += both if new != old else ["--option", f"{name}={new}"]
    habits = [key for key in ("init", "ponder", "restart", "white_scores") if getattr(program, key)]
    lost = [f"It leaves out the engine's {', '.join(habits)}."] if habits else []
    return [
        "To test the tuned values against the untuned:",
        f"  {command_line('test', *words)}",
        *lost,
    ]


def _limit_flags(definition: Definition) -> Iterator[str]:
    limits = limits_of(definition, 1, Stage.MAIN) or Limits()
    margin_ms = definition.entrant(1).timeouts.time_margin_ms
    flags = {
        "--tc": limits.time_control,
        "--move-time": limits.move_time_ms and seconds_text(limits.move_time_ms),
        "--nodes": limits.nodes,
        "--depth": limits.depth,
        "--time-margin": margin_ms and seconds_text(margin_ms),
    }
    return (word for flag, value in flags.items() if value for word in (flag, str(value)))


def _engine_flags(engine: Entrant, program: Program, definition: Definition) -> Iterator[str]:
    yield from ["--chess960"] * definition.is_chess960
    yield from ["--protocol", program.protocol] * (program.protocol != "uci")
    yield from ["--directory", _near(program.directory)]
    yield from (f"--arg={word}" for word in program.args)
    # An engine may lack a default option, and then played without it.
    taken = (
        {name.casefold() for name, _ in engine.fingerprint.options} if engine.fingerprint else set()
    )
    taken -= {"uci_chess960", *(each.name.casefold() for each in definition.parameters)}
    for option in (each for each in program.options if each.name.casefold() in taken):
        yield from ("--option", f"{option.name}={option.value}")


def _near(path: str) -> str:
    """Return the path relative to the current folder, if it lies there."""
    here = Path().absolute()
    if not Path(path).is_relative_to(here):
        return path
    inner = Path(path).relative_to(here)
    return os.path.join(".", inner) if inner.parts else "."
