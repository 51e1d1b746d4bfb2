"""The `export` command."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from cuplog.cli.arguments import At, Log
from cuplog.cli.diagnostics import LogJson, Verbose, inform
from cuplog.domain.errors import BadInputError


class CsvTable(StrEnum):
    STANDINGS = "standings"
    MATCHES = "matches"
    GAMES = "games"


def export(
    log: Log,
    pgn: Annotated[Path | None, typer.Option(metavar="FILE", help="The games.")] = None,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="A table.")] = None,
    table: Annotated[CsvTable, typer.Option(help="The table for --csv.")] = CsvTable.STANDINGS,
    copy: Annotated[
        Path | None, typer.Option("--log", metavar="FILE", help="A safe copy of the whole log.")
    ] = None,
    at: At = None,
    verbose: Verbose = False,
    log_json: LogJson = False,
) -> None:
    """Write games, tables or a copy of the log. A FILE of - is stdout."""
    from cuplog.adapters.export import export_csv, export_log, export_pgn
    from cuplog.adapters.files.output import check_target

    targets = [target for target in (pgn, csv, copy) if target]
    if not targets:
        raise BadInputError("say what to export: --pgn FILE, --csv FILE or --log FILE")
    if len({target.resolve() for target in targets}) < len(targets):
        raise BadInputError("each export needs a file of its own")
    if copy and at:
        raise BadInputError("--log copies the whole log, so --at does not apply")
    for target in targets:
        check_target(target)
    if pgn:
        inform(f"{pgn}: {export_pgn(log, pgn, at)} games")
    if csv:
        inform(f"{csv}: {export_csv(log, csv, table, at)} rows")
    if copy:
        inform(f"{copy}: {export_log(log, copy)} events")
