"""The `cuplog` command. Each command imports what it needs when it runs, to start quickly."""

import errno
import io
import os
import sys
from typing import Annotated

import typer

from cuplog.cli import auditing, exporting, playing, reading
from cuplog.cli.diagnostics import LogJson, Verbose, complain
from cuplog.cli.exits import BAD_INPUT, FAILED, INTERRUPTED
from cuplog.domain.errors import BadInputError, CuplogError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    playing.demo,
    playing.run,
    reading.standings,
    reading.bracket,
    reading.events,
    playing.rule,
    auditing.audit,
    auditing.replay,
    exporting.export,
):
    app.command()(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"cuplog {version('cuplog')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the release."),
    ] = False,
    verbose: Verbose = False,
    log_json: LogJson = False,
) -> None:
    """Chess engine tournaments, played from an append-only log."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Piped on Windows, Python would write the local code page and fail on other letters.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    try:
        try:
            app(prog_name="cuplog")
        finally:
            sys.stdout.flush()
    except CuplogError as error:
        complain(str(error))
        sys.exit(BAD_INPUT if isinstance(error, BadInputError) else FAILED)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except OSError as error:
        if error.errno != errno.EPIPE:
            complain(f"{error.filename or 'output'}: {error.strerror or error}")
        # Or Python would try to flush the rest at exit, and fail aloud.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(BAD_INPUT if error.errno == errno.ENAMETOOLONG else FAILED)
