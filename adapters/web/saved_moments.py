"""A page's past moments, kept as a snapshot so that their forecasts are made only once.

A moment follows from the events before it, the settings and the code, so later events change none.
"""

import json
from hashlib import sha256

from attrs import evolve, frozen

from cuplog.adapters.logs.log import Log
from cuplog.adapters.views.json_data import Json
from cuplog.eventstore.snapshots import MIN_EVENTS, code_sha256
from cuplog.projections.forecast.settings import ModelSettings
from cuplog.projections.results.progress import Progress

# A smaller event's forecasts are too quick to be worth a folder beside its log.
_LEAST_GAMES = 200


@frozen
class _Saved:
    """`moments` is JSON. `code` stands for the adapters, as a snapshot is bound only to folds."""

    code: str
    moments: str


def load_moments(log: Log, settings: ModelSettings) -> list[Json]:
    """Return the log's first moments, as far as they were saved with these settings."""
    saved = log.load_snapshot(_name(settings), _Saved)
    return json.loads(saved.moments) if saved and saved.code == code_sha256("adapters") else []


def are_worth_saving(log: Log, progress: Progress) -> bool:
    """Return whether the log is long, or is a large event's that will be read again as it grows."""
    is_large = progress.games_done + progress.games_left >= _LEAST_GAMES
    return log.end.number >= MIN_EVENTS or (is_large and not progress.bracket.finished)


def save_moments(log: Log, settings: ModelSettings, moments: list[Json]) -> None:
    log.save_snapshot(_name(settings), _Saved(code_sha256("adapters"), json.dumps(moments)))


def _name(settings: ModelSettings) -> str:
    """Return a name for each model, as `serve` and `publish` may take turns on one log."""
    model = repr(evolve(settings, threads=1, progress=None))
    return f"moments-{sha256(model.encode()).hexdigest()[:16]}"
