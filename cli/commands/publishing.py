"""The dashboard as a static site."""

from pathlib import Path
from typing import Annotated

import typer

from cuplog.cli.commands.arguments import Json
from cuplog.cli.commands.forecast_options import Runs, keep_to_own_threads
from cuplog.cli.terminal.diagnostics import LogJson, Verbose, inform, warn
from cuplog.cli.terminal.exits import FAILED
from cuplog.cli.terminal.printing import show_result


def publish(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="SOURCE...", help="Logs, series, lists, PGN, or folders of them."),
    ],
    output: Annotated[Path, typer.Option("-o", "--output", metavar="DIR", help="The site.")],
    name: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The site's. Default: the first folder's.")
    ] = None,
    follow: Annotated[
        bool, typer.Option("--follow", help="Go on, with live boards, until Ctrl-C.")
    ] = False,
    upload: Annotated[
        str | None, typer.Option(metavar="COMMAND", help="Run this whenever the site has changed.")
    ] = None,
    runs: Runs = None,
    as_json: Json = False,
    verbose: Verbose = False,
    log_json: LogJson = False,
) -> None:
    """Write a site with every event and an archive, for any static host."""
    keep_to_own_threads()
    from cuplog.adapters.files.cup.notify import notify_flag
    from cuplog.adapters.jobs.forecast.settings import ModelOptions
    from cuplog.adapters.views.reports import site_lines
    from cuplog.adapters.web import server
    from cuplog.adapters.web.publishing import publish as job

    options = job.SiteOptions(
        name=name,
        model=ModelOptions(runs=runs),
        upload=notify_flag(upload, "--upload"),
    )
    if follow:
        server.give_way()
        job.follow(files, output, options, warn, lambda site: inform(site_lines(site)[0]))
    site = job.publish(files, output, options, warn)
    show_result(site, as_json, site_lines)
    if site.problems:
        raise typer.Exit(FAILED)
