"""Commands that prepare a cup."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from cuplog.adapters.jobs.organise import presets
from cuplog.cli.commands import book_options as book
from cuplog.cli.commands.arguments import Concurrency, Json
from cuplog.cli.commands.trust_option import Trust, trusting
from cuplog.cli.terminal.diagnostics import LogJson, Verbose, complain, inform, warn
from cuplog.cli.terminal.exits import BAD_INPUT
from cuplog.cli.terminal.printing import show_result
from cuplog.domain.errors import BadInputError
from cuplog.domain.input_limits import MAX_GAMES


def openings(
    games: Annotated[
        Path | None, typer.Argument(metavar="PGN", help="Also as .gz, .zst or .zip.")
    ] = None,
    folder: Annotated[Path, typer.Option("-o", "--output", metavar="DIR")] = Path(),
    player: book.Players = None,
    preset: Annotated[
        book.Preset | None, typer.Option(help="Use its families. Default: the most played.")
    ] = None,
    field: Annotated[int, typer.Option(min=2, max=1024, metavar="N", help="Engines.")] = 32,
    family: book.Families = None,
    most_played: book.MostPlayed = False,
    include: book.Include = None,
    exclude: book.Exclude = None,
    since: book.Since = None,
    until: book.Until = None,
    engine: book.Engine = None,
    depth: book.Depth = book.DEPTH,
    window: Annotated[
        tuple[int, int] | None,
        typer.Option(
            metavar="LOW HIGH",
            help="Centipawns for White. Default: -30 90, or with --random 90 160.",
        ),
    ] = None,
    random: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=MAX_GAMES,
            metavar="N",
            help="Without PGN: N random lines that --engine scores within --window.",
        ),
    ] = None,
    seed: book.Seed = None,
    force: book.Force = False,
    as_json: Json = False,
    verbose: Verbose = False,
    log_json: LogJson = False,
) -> None:
    """Build each round's book from one player's classical games, or one of random lines."""
    from cuplog.adapters.jobs.organise.books import BookOptions, write_books
    from cuplog.adapters.views.organising import books_lines, random_book_lines

    options = BookOptions(
        players=player or (),
        families=family or (),
        most_played=most_played or not preset,
        include=include or (),
        exclude=exclude or (),
        since=since,
        until=until,
        engine=engine,
        depth=depth,
        window=window or (book.UNBALANCED_WINDOW if random else book.WINDOW),
    )
    if random:
        from attrs import evolve

        from cuplog.adapters.jobs.organise.random_book import write_random_book
        from cuplog.adapters.jobs.organise.vetting import Vetting

        if games or preset or evolve(options, engine=None, most_played=most_played).choose_anything:
            raise BadInputError("--random takes no PGN, and none of the options that choose games")
        if not engine:
            raise BadInputError("--random needs --engine PROGRAM to score the lines")
        vetting = Vetting(engine, depth, options.window)
        made = write_random_book(folder, random, vetting, seed or 0, force)
        return show_result(made, as_json, random_book_lines)
    if not games:
        raise BadInputError("Missing argument 'PGN', or '--random N' for a book of random lines.")
    if seed is not None:
        raise BadInputError("--seed goes with --random")
    return show_result(
        write_books(games, folder, field, options, force, warn), as_json, books_lines
    )


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    roster: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE",
            help="A table, an engines.toml or a finished log. Each follows the one before.",
        ),
    ] = None,
    last: Annotated[
        Path | None,
        typer.Option("--next", metavar="SERIES", help="Write the season that follows this one."),
    ] = None,
    top: Annotated[int | None, typer.Option(min=2, metavar="N", help="Only the first N.")] = None,
    engines: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="PATH", help="A folder of programs, an engines.toml or an engines.json."
        ),
    ] = None,
    preset: Annotated[
        str, typer.Option(metavar="NAME", help=f"{', '.join(presets.NAMES)}.")
    ] = presets.DEFAULT,
    time_control: Annotated[
        str | None, typer.Option("--tc", metavar="TC", help="Like 60+0.6. Default: 9+0.09.")
    ] = None,
    match_games: Annotated[
        int | None, typer.Option(min=2, max=MAX_GAMES, metavar="N", help="Games of each match.")
    ] = None,
    ratings: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A rating list to take each Elo from.")
    ] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="HEADING", help="A column of the roster to show in forum posts."),
    ] = None,
    name: Annotated[str | None, typer.Option(help="The cup's. Default: the folder's.")] = None,
    games: Annotated[
        Path | None, typer.Option(metavar="PGN", help="Build the books from these games.")
    ] = None,
    player: book.Players = None,
    family: book.Families = None,
    most_played: book.MostPlayed = False,
    include: book.Include = None,
    exclude: book.Exclude = None,
    since: book.Since = None,
    until: book.Until = None,
    engine: Annotated[
        str | None,
        typer.Option(
            metavar="PROGRAM",
            help="The engine or git ref to tune, or the engine for self-play. "
            "With --games, drop lines that it scores outside --window.",
        ),
    ] = None,
    depth: book.Depth = book.DEPTH,
    window: book.Window = book.WINDOW,
    positions: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="For datagen. Default: 100,000.")
    ] = None,
    seed: book.Seed = None,
    force: book.Force = False,
    trust: Trust = False,
    as_json: Json = False,
    verbose: Verbose = False,
    log_json: LogJson = False,
) -> None:
    """Write a cup file and its books from a roster; or a tune, or the next season."""
    from attrs import evolve

    from cuplog.adapters.jobs.organise.books import BookOptions
    from cuplog.adapters.jobs.organise.init import FieldOptions, init_cup
    from cuplog.adapters.jobs.organise.rounds import BookSource
    from cuplog.adapters.views.organising import new_cup_lines, new_tune_lines, next_season_lines
    from cuplog.domain.formats.registry import FORMATS

    options = BookOptions(
        players=player or (),
        families=family or (),
        most_played=most_played,
        include=include or (),
        exclude=exclude or (),
        since=since,
        until=until,
        engine=engine,
        depth=depth,
        window=window,
    )
    if preset == presets.DATAGEN and not last:
        from cuplog.adapters.jobs.organise.datagen import USUAL_POSITIONS, init_datagen
        from cuplog.adapters.views.organising import new_datagen_lines

        has_field = roster or top or engines or ratings or column
        if not engine or has_field or games or evolve(options, engine=None).choose_anything:
            raise BadInputError("datagen needs --engine PROGRAM, and takes no roster or --games")
        if time_control or match_games:
            raise BadInputError("datagen plays by nodes, so --tc and --match-games do not apply")
        wanted = positions or USUAL_POSITIONS
        datagen = init_datagen(folder, engine, wanted, seed or 0, warn, name=name, force=force)
        show_result(datagen, as_json, new_datagen_lines)
        return
    if positions or seed is not None:
        raise BadInputError("--positions and --seed go with --preset datagen")
    conditions = presets.Conditions.of(time_control, match_games)
    if last:
        from cuplog.adapters.jobs.organise.next_season import init_next_season

        is_new = roster or top or engines or column or games or options.choose_anything
        has_rules = time_control or match_games or preset not in (presets.DEFAULT, *presets.SERIES)
        if is_new or has_rules:
            raise BadInputError("with --next, only --name, --ratings, --force and --trust apply")
        job = partial(init_next_season, folder, last, warn, name=name, ratings=ratings, force=force)
        show_result(trusting(trust, job), as_json, next_season_lines)
        return
    field = FieldOptions(
        rosters=roster or (), top=top, columns=column or (), ratings=ratings, programs=engines or ()
    )
    if preset in presets.PRESETS and FORMATS[presets.PRESETS[preset].format].is_tune:
        from cuplog.adapters.jobs.organise.tune import init_tune

        books = BookSource(games, options if games else evolve(options, engine=None), warn)
        if match_games:
            raise BadInputError("a tune sets its own games, so --match-games does not apply")
        rules = conditions.applied_to(presets.PRESETS[preset])
        tune = init_tune(folder, rules, engine, field, books, warn, inform, name=name, force=force)
        show_result(tune, as_json, new_tune_lines)
        return
    if not roster:
        raise BadInputError("Missing option '--roster', or '--next' for the next season.")
    books = BookSource(games, options, warn)
    write = partial(init_cup, folder, preset, field, books, warn, name=name, force=force)
    cup = trusting(trust, partial(write, conditions=conditions))
    show_result(cup, as_json, new_cup_lines)


def check(
    cup: Annotated[Path, typer.Argument(metavar="CUP.toml")],
    concurrency: Concurrency = None,
    as_json: Json = False,
    verbose: Verbose = False,
    log_json: LogJson = False,
) -> None:
    """Try every engine and book, and estimate the duration."""
    from cuplog.adapters.jobs.organise.check import Checked, check_cup
    from cuplog.adapters.jobs.organise.check_series import CheckedSeries, check_series
    from cuplog.adapters.logs.series_names import is_series
    from cuplog.adapters.views.organising import checked_lines

    checked: Checked | CheckedSeries
    if is_series(cup):
        from cuplog.adapters.views.series_checks import checked_series_lines

        show_result(checked := check_series(cup, concurrency), as_json, checked_series_lines)
    else:
        show_result(checked := check_cup(cup, concurrency), as_json, checked_lines)
    for text in checked.warnings:
        warn(text)
    if checked.problems:
        complain("\n".join(checked.problems))
        raise typer.Exit(BAD_INPUT)
