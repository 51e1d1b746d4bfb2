"""Publish a site once, or for as long as its events are played, and upload it."""

import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from attrs import field, frozen
from filelock import FileLock, Timeout

from cuplog.adapters.engines.process_tree import kill_tree
from cuplog.adapters.files.cup.notify import NotifyCommand
from cuplog.adapters.jobs.forecast.settings import ModelOptions
from cuplog.adapters.runner.notifier import failure_of, start_command
from cuplog.adapters.views.reports import Site
from cuplog.adapters.web.publishing.event_files import digest_of
from cuplog.adapters.web.publishing.publisher import Publisher, Warn
from cuplog.domain.errors import BadInputError, CuplogError
from cuplog.eventstore.user_folder import user_folder

_NEWS_EVERY_S = 1.0
# Looking for events and changes takes at least this gap, and no more than this share of the time.
_LEAST_GAP_S, _SHARE = 3.0, 0.005
_LONGEST_UPLOAD_S = 3600.0
# After each failure the wait doubles, up to the last of these.
_FIRST_WAIT_S, _LONGEST_WAIT_S = 1.0, 60.0
_TRIES_WITHOUT_FOLLOWING = 3


@frozen(kw_only=True)
class SiteOptions:
    name: str | None = None
    model: ModelOptions = field(factory=ModelOptions)
    upload: NotifyCommand | None = None


def publish(sources: Sequence[Path], folder: Path, options: SiteOptions, warn: Warn) -> Site:
    """Publish the site once, and upload it if asked.

    Raises CuplogError if the upload keeps failing.
    """
    with (
        _only_publisher(folder),
        closing(_publisher(sources, folder, options, False, warn)) as site,
    ):
        site.update()
        for wait_s in _waits(_TRIES_WITHOUT_FOLLOWING) if options.upload else ():
            assert options.upload
            if not (failure := _upload(options.upload, lambda: None)):
                break
            if not wait_s:
                raise CuplogError(f"the upload {failure}")
            warn(f"the upload {failure}. It is tried again.")
            time.sleep(wait_s)
        return site.site


def follow(
    sources: Sequence[Path],
    folder: Path,
    options: SiteOptions,
    warn: Warn,
    on_start: Callable[[Site], None],
) -> None:
    """Keep the site up to date until interrupted.

    Nothing is written during an upload, so it finds one whole state.
    """
    with _only_publisher(folder), closing(_publisher(sources, folder, options, True, warn)) as site:
        site.update()
        on_start(site.site)
        uploaded, look_at, upload_at, wait_s = -1, 0.0, 0.0, _FIRST_WAIT_S
        while True:
            now, started = time.monotonic(), time.process_time()
            if now >= look_at:
                _update(site, warn)
                look_at = now + max(_LEAST_GAP_S, min((time.process_time() - started) / _SHARE, 60))
            site.update_news()
            if options.upload and site.written != uploaded and now >= upload_at:
                if failure := _upload(options.upload, site.keep_watching):
                    warn(f"the upload {failure}. It is tried again in {wait_s:.0f} s.")
                    upload_at, wait_s = time.monotonic() + wait_s, min(2 * wait_s, _LONGEST_WAIT_S)
                else:
                    uploaded, wait_s = site.written, _FIRST_WAIT_S
            time.sleep(max(0.0, now + _NEWS_EVERY_S - time.monotonic()))


def _update(site: Publisher, warn: Warn) -> None:
    try:
        site.update()
    except CuplogError as error:
        warn(str(error))


def _publisher(
    sources: Sequence[Path], folder: Path, options: SiteOptions, follows: bool, warn: Warn
) -> Publisher:
    return Publisher(
        sources,
        folder,
        options.name,
        options.model,
        follows=follows,
        warn=warn,
    )


@contextmanager
def _only_publisher(folder: Path) -> Iterator[None]:
    """Hold a site's lock, or raise BadInputError if another `publish` has it.

    The lock lies in the user's folder, so that no upload meets it.
    """
    locks = user_folder() / "sites"
    locks.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(locks / f"{digest_of(str(folder.resolve()))}.lock").acquire(timeout=0)
    except Timeout:
        raise BadInputError(f"{folder}: another `publish` is writing it") from None
    with lock:
        yield


def _waits(tries: int) -> list[float]:
    """Return the wait after each try. None follows the last."""
    return [*(_FIRST_WAIT_S * 2**number for number in range(tries - 1)), 0.0]


def _upload(command: NotifyCommand, meanwhile: Callable[[], None]) -> str | None:
    """Run the upload command, and return what went wrong, or None."""
    deadline = time.monotonic() + _LONGEST_UPLOAD_S
    try:
        with tempfile.TemporaryFile() as output:
            process = start_command(command, output.fileno(), {})
            try:
                while not _has_ended(process):
                    meanwhile()
                    if time.monotonic() > deadline:
                        return "had not ended after an hour, and was killed"
            finally:
                if process.poll() is None:
                    kill_tree(process)
            return failure_of(process, output)
    except (OSError, ValueError) as error:
        return f"could not be run: {error}"


def _has_ended(process: "subprocess.Popen[bytes]") -> bool:
    try:
        process.wait(_NEWS_EVERY_S)
    except subprocess.TimeoutExpired:
        return False
    return True
