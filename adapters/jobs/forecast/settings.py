"""A forecast's options, as the user gives them."""

from pathlib import Path

from attrs import evolve, field, frozen

from cuplog.adapters.cores import usable_cores
from cuplog.adapters.files.tournament_file import read_parameters
from cuplog.adapters.jobs.given_numbers import share_of
from cuplog.domain.errors import BadInputError
from cuplog.projections.forecast.engines.prior import Assumptions
from cuplog.projections.forecast.settings import ModelSettings
from cuplog.projections.imported.stated_format import PlayerKind, StatedFormat


@frozen
class ModelOptions:
    """A forecast's options. `model` and `hparams` are for people, the four after `seed` for
    engines.
    """

    model: str | None = None
    hparams: Path | None = None
    runs: int | None = None
    threads: int | None = None
    seed: int = 42
    fixed_ratings: bool = False
    draw_rate: float | None = None
    white_advantage: float | None = None
    rating_sd: float | None = None
    stated: StatedFormat = field(factory=StatedFormat, kw_only=True)

    @property
    def for_reading(self) -> StatedFormat:
        """The stated format, with people as the players if a model for people is named."""
        if not (self.model or self.hparams):
            return self.stated
        if self.stated.players is PlayerKind.ENGINES:
            raise BadInputError("--model and --hparams are for people, not for --players engines")
        return evolve(self.stated, players=PlayerKind.PEOPLE)

    def settings_for(self, path: Path) -> ModelSettings:
        """Return the settings for a file. A tournament file may bring parameters of its own."""
        if not (abs(self.white_advantage or 0) <= 1000 and 0 <= (self.rating_sd or 0) <= 1000):
            raise BadInputError(
                "--white-advantage must be within 1000 of 0, and --rating-sd from 0 to 1000"
            )
        draw_rate = self.draw_rate and share_of(self.draw_rate, "--draw-rate", low=0)
        return ModelSettings(
            read_parameters(self.model, self.hparams, path),
            Assumptions(draw_rate, self.white_advantage, self.rating_sd, self.fixed_ratings),
            self.runs,
            self.seed,
            self.threads or usable_cores(),
        )
