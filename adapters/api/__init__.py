"""The public Python interface, installed as `cuplog.api`. docs/api.md describes all of it.

Each name is imported when it is first used, so a script loads only the parts that it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "BadInputError",
    "CuplogError",
    "CuplogWarning",
    "DamagedLogError",
    "Game",
    "Log",
    "LogBusyError",
    "Move",
    "NewerLogError",
    "Positions",
    "Progress",
    "Series",
    "TrainingPosition",
    "UntrustedLogError",
    "columns",
    "elo",
    "forecast",
    "history",
    "open_archive",
    "open_log",
    "open_series",
    "pair",
    "plain",
    "probe",
    "publish",
    "ratings",
    "run",
    "speed",
    "story",
    "story_text",
    "test",
]

if TYPE_CHECKING:
    from cuplog.adapters.api.archives import open_archive, publish
    from cuplog.adapters.api.forecasts import forecast
    from cuplog.adapters.api.games import Game
    from cuplog.adapters.api.log import Log, open_log
    from cuplog.adapters.api.pairing import pair
    from cuplog.adapters.api.playing import run
    from cuplog.adapters.api.probing import probe
    from cuplog.adapters.api.series import Series, open_series
    from cuplog.adapters.api.statistics import elo, ratings
    from cuplog.adapters.api.stories import story, story_text
    from cuplog.adapters.api.testing import history, speed, test
    from cuplog.adapters.api.training import Positions
    from cuplog.adapters.api.values import CuplogWarning, columns, plain
    from cuplog.adapters.api.watching import Progress
    from cuplog.adapters.logs.trust import UntrustedLogError
    from cuplog.domain.errors import BadInputError, CuplogError
    from cuplog.eventstore.errors import DamagedLogError, LogBusyError, NewerLogError
    from cuplog.projections.results.moves import Move
    from cuplog.projections.results.training import TrainingPosition
else:

    def __getattr__(name: str) -> object:
        for module, names in _NAMES_BY_MODULE.items():
            if name in names:
                return getattr(import_module(f"cuplog.{module}"), name)
        raise AttributeError(f"module 'cuplog.api' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__


_NAMES_BY_MODULE = {
    "adapters.api.archives": ("open_archive", "publish"),
    "adapters.api.forecasts": ("forecast",),
    "adapters.api.games": ("Game",),
    "adapters.api.log": ("Log", "open_log"),
    "adapters.api.pairing": ("pair",),
    "adapters.api.playing": ("run",),
    "adapters.api.probing": ("probe",),
    "adapters.api.series": ("Series", "open_series"),
    "adapters.api.statistics": ("elo", "ratings"),
    "adapters.api.stories": ("story", "story_text"),
    "adapters.api.testing": ("history", "speed", "test"),
    "adapters.api.training": ("Positions",),
    "adapters.api.values": ("CuplogWarning", "columns", "plain"),
    "adapters.api.watching": ("Progress",),
    "adapters.logs.trust": ("UntrustedLogError",),
    "domain.errors": ("BadInputError", "CuplogError"),
    "eventstore.errors": ("DamagedLogError", "LogBusyError", "NewerLogError"),
    "projections.results.moves": ("Move",),
    "projections.results.training": ("TrainingPosition",),
}
