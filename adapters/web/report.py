"""The dashboard as one file, and all its data, from any file that can be forecast."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from attrs import evolve, frozen

from cuplog.adapters.files.list_file import is_list_file
from cuplog.adapters.files.output import Outputs
from cuplog.adapters.files.targets import Existing
from cuplog.adapters.jobs.event_inputs import EventInputs
from cuplog.adapters.jobs.forecast.settings import ModelOptions
from cuplog.adapters.jobs.forecast.sources import read_account
from cuplog.adapters.jobs.forecast.tuning import read_study
from cuplog.adapters.jobs.importing.import_games import import_games
from cuplog.adapters.logs.log import Log, names_a_log, open_public_log
from cuplog.adapters.web.event_page import kind_of
from cuplog.adapters.web.game_texts import with_games
from cuplog.adapters.web.list_page import list_page_of
from cuplog.adapters.web.listed_page import listed_page, recorded_page
from cuplog.adapters.web.page import page_html
from cuplog.adapters.web.page_data import Page, Study
from cuplog.adapters.web.pictures import write_pictures
from cuplog.adapters.web.timeline import Timeline
from cuplog.domain.input_limits import MAX_PAGE_FORECAST_FIELD
from cuplog.projections.forecast.settings import ModelSettings
from cuplog.projections.imported.infer_format import UntoldFormatError
from cuplog.projections.results.account import Account

Warn = Callable[[str], None]
PAGE_ADVICE = "Name another page with -o."


@frozen
class Report:
    """What `report` wrote. `note` says what the page leaves out, if anything."""

    path: Path
    note: str
    pictures: list[Path]


def write_report(
    file: Path,
    output: Path | None = None,
    options: ModelOptions | None = None,
    *,
    study: Path | None = None,
    at: int | None = None,
    pictures: Path | None = None,
    warn: Warn,
) -> Report:
    """Write an event's page, by default beside its file.

    `study` is one that `tune` made, and `pictures` is a folder.
    """
    options = options or ModelOptions()
    with Outputs(EventInputs([file], [study, options.hparams]), warn) as outputs:
        target = claim_page(outputs, file, output)
        page = report_data(file, options, at, warn)
        page = evolve(page, study=study_of(study) if study else None)
        return write_page(page, outputs, target, pictures)


def claim_page(outputs: Outputs, file: Path, output: Path | None) -> Path:
    """Claim and return the page's path: `output`, or else a name beside the file."""
    target = output or file.with_suffix(".html")
    outputs.claim(target, Existing.BACK_UP if output else Existing.REPLACE_OWN, PAGE_ADVICE)
    return target


def write_page(page: Page, outputs: Outputs, target: Path, pictures: Path | None) -> Report:
    outputs.write(target, page_html(page))
    return Report(target, page.note, write_pictures(page, outputs, pictures) if pictures else [])


def study_of(path: Path) -> Study:
    found = read_study(path)
    points, front = (
        [(each.trial, each.game_brier, each.rank_rps) for each in trials]
        for trials in (found.points, found.front)
    )
    return Study(points, front)


def report_data(
    path: Path, options: ModelOptions, at: int | None, warn: Warn, all_moves: bool = False
) -> Page:
    """Return the data of a file's page. Without `all_moves`, a large event's has no moves."""
    settings = options.settings_for(path)
    if not names_a_log(path):
        return _page_of_file(path, options, at, warn)
    with open_public_log(path, at) as log:
        if log.recorded:
            return recorded_data(log, options, warn, all_moves)
        timeline = start_timeline(log, settings)
        timeline.catch_up(log)
        with log.trusting():
            return _whole_page(log.path, timeline, all_moves)


def _whole_page(log: Path, timeline: Timeline, all_moves: bool) -> Page:
    """Add the present moment and the games. Other processes may pack those meanwhile."""
    games, roster, moments = timeline.games, timeline.progress.roster, timeline.moments
    with ThreadPoolExecutor(1) as thread:
        page = thread.submit(
            with_games, timeline.page(), log, games, timeline.sources, roster, all_moves
        )
        if timeline.last.number > 1:
            last = timeline.tables("End" if games and timeline.bracket.finished else "Now")
            last = evolve(last, analysis=timeline.analysis(timeline.snapshot()))
            moments = [*moments, last] if games else [last]
        return evolve(page.result(), moments=moments)


def start_timeline(log: Log, settings: ModelSettings, skips: int = 0) -> Timeline:
    first = next(log.entries())
    with log.trusting():
        return Timeline(log.path, first, settings, skips)


def recorded_data(log: Log, options: ModelOptions, warn: Warn, all_moves: bool) -> Page:
    account = log.account if log.fitted_cup else log.account_as(options.for_reading)
    for finding in account.findings:
        warn(f"{log.path}: {finding}")
    _tell_if_no_forecast(log.path, account, warn)
    with log.trusting():
        return recorded_page(log, account, options.settings_for(log.path), all_moves)


def _page_of_file(path: Path, options: ModelOptions, at: int | None, warn: Warn) -> Page:
    if not at and is_list_file(path):
        return list_page_of(path, warn)
    settings = options.settings_for(path)
    if path.suffix.lower() in (".json", ".jsonc", ".toml"):
        account = read_account(path, at, warn, options.for_reading)
        _tell_if_no_forecast(path, account, warn)
        return listed_page(account, settings)
    try:
        told = read_account(path, at, warn, options.for_reading)
    except UntoldFormatError:
        told = None
    import_warns: Warn = _ignore if told else warn
    # The page that its games would give once imported, less what belongs to a log.
    with TemporaryDirectory() as folder:
        imported = import_games([path], Path(folder, "games.cuplog"), None, {}, import_warns)
        with open_public_log(imported.log) as log:
            account = told or log.account
            _tell_if_no_forecast(path, account, warn)
            page = recorded_page(log, account, settings, all_moves=False)
    moments = [evolve(each, event=None, head=None) for each in page.moments]
    return evolve(page, moments=moments, incidents=())


def _tell_if_no_forecast(path: Path, account: Account, warn: Warn) -> None:
    if account.no_forecast and kind_of(account) != "match":
        warn(f"{path}: it gets no forecast: {account.no_forecast.args[0]}")
    elif len(account.names) > MAX_PAGE_FORECAST_FIELD:
        warn(f"{path}: its page gets no forecast, as it has over {MAX_PAGE_FORECAST_FIELD} players")


def _ignore(_: str) -> None:
    """Drop a warning: the import finds again what reading the file has told of."""
