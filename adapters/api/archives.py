"""Many events together, and their site."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from cuplog.adapters.api.values import AnyPath, warn

if TYPE_CHECKING:
    from cuplog.adapters.views.reports import Site
    from cuplog.projections.results.archive import Archive


def open_archive(*sources: AnyPath) -> "Archive":
    """Read the events in these files and folders, as `publish` finds them."""
    from cuplog.adapters.jobs.archive.summaries import read_archive

    return read_archive(map(Path, sources), warn)


def publish(
    sources: Iterable[AnyPath], folder: AnyPath, *, name: str | None = None, runs: int | None = None
) -> "Site":
    """Write the site once, as `cuplog publish` does."""
    from cuplog.adapters.jobs.forecast.settings import ModelOptions
    from cuplog.adapters.web.publishing import publish as job

    options = job.SiteOptions(name=name, model=ModelOptions(runs=runs))
    return job.publish(list(map(Path, sources)), Path(folder), options, warn)
