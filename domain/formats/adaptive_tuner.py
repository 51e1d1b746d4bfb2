"""The adaptive tuner: which values it plays, and when it fits them again.

Each parameter has five probes: its value, a near one on either side, and a far one on either side.
Near against near measures the slope, and far against the value how steep each side is. Every
parameter draws its comparison by itself, so to each one the others are only noise.

A batch's probes come from the batches before the last, so no slot waits for a batch to end, and
nothing depends on the order in which games end.
"""

from functools import lru_cache
from hashlib import shake_256
from math import floor, sqrt

from attrs import frozen

from cuplog.domain.rules.parameters import Parameter, number_text
from cuplog.domain.rules.running_tune import (
    COMPARISONS,
    SIGNS,
    Batch,
    Estimate,
    RunningTune,
    Sides,
)

# A random byte picks one, so most iterations compare the near probes.
_SIGN_DRAWS = b"+-" * 10 + b"lLhH"
_SIGN_OF_BYTE = bytes(_SIGN_DRAWS[byte % len(_SIGN_DRAWS)] for byte in range(256))
# For each sign: the probe of the second side, and that of the first.
_PLAYED = {sign: COMPARISONS[at][::direction] for sign, (at, direction) in SIGNS.items()}
_ELO_PER_PAIR_LEAD = 173.7
# As a share of the range.
_WIDEST_REACH = 0.5
# How far out the near probes are, as a share of the reach: where one side is flat, and where both
# are alike. The less alike they are, the more a wide comparison misleads about the best value.
_LOPSIDED_NEAR_SHARE, _EVEN_NEAR_SHARE = 0.15, 0.48
_FASTEST_WIDENING, _FASTEST_NARROWING = 1.4, 0.4
# What a far probe should cost: so many standard errors of the whole tune, within two limits.
_COST_IN_ERRORS = 20.0
_MOST_COST_ELO, _MOST_JOINT_COST_ELO = 120.0, 300.0


@frozen
class AdaptiveTuner:
    parameters: tuple[Parameter, ...]
    iterations: int
    pairs: int
    seed: int

    @property
    def games(self) -> int:
        return 2 * self.pairs * self.iterations

    def begin(self) -> RunningTune:
        estimates = tuple(map(_first_estimate, self.parameters))
        first = Batch.after(0, estimates)
        return RunningTune(
            games_each=2 * self.pairs,
            values=tuple(each.start for each in self.parameters),
            estimates=estimates,
            batches=(first, Batch.after(first.last, estimates)),
        )

    def signs(self, iteration: int) -> str:
        noise = shake_256(f"{self.seed} {iteration}".encode()).digest(len(self.parameters))
        return noise.translate(_SIGN_OF_BYTE).decode()

    def sides(self, tune: RunningTune, iteration: int) -> Sides:
        if begun := tune.open.get(iteration):
            return begun.sides
        batch = next(each for each in tune.batches[-2:] if iteration <= each.last)
        first, second = [], []
        for texts, sign in zip(_as_texts(batch.probes), self.signs(iteration), strict=True):
            of_second, of_first = _PLAYED[sign]
            first.append(texts[of_first])
            second.append(texts[of_second])
        return tuple(first), tuple(second)

    def updated(
        self, tune: RunningTune, iteration: int
    ) -> tuple[tuple[float, ...], tuple[Estimate, ...]]:
        """Return the values after this iteration, and new estimates if it ends a batch."""
        *earlier, batch, _ = tune.batches
        if iteration < min(batch.last, self.iterations):
            return tune.values, ()
        ended = batch.with_iteration(self.signs(iteration), tune.open[iteration].lead)
        return self._fitted(tune, [*earlier, ended], iteration)

    def _fitted(
        self, tune: RunningTune, batches: list[Batch], done: int
    ) -> tuple[tuple[float, ...], tuple[Estimate, ...]]:
        # numpy is slow to import, and only a tune in play or in audit needs it.
        from cuplog.domain.formats import tune_posterior

        elo_per_lead = _ELO_PER_PAIR_LEAD / self.pairs
        # A few made-up iterations keep a run of draws from passing for certainty.
        mean_square = (sum(each.squares for each in batches) + 8 * self.pairs) / (done + 8)
        noise_elo = elo_per_lead * sqrt(mean_square)
        cost_elo = min(
            _COST_IN_ERRORS * noise_elo / sqrt(self.iterations),
            _MOST_COST_ELO,
            _MOST_JOINT_COST_ELO / sqrt(len(self.parameters)),
        )
        fits = tune_posterior.fit_all(self.parameters, tune, batches, elo_per_lead, noise_elo)
        values, estimates = [], []
        for each, before, fit in zip(self.parameters, tune.estimates, fits, strict=True):
            below, above = (
                _next_reach(each, reach, sqrt(cost_elo) / steepness)
                for reach, steepness in zip(before.reach, fit.steepness, strict=True)
            )
            probes = _probes(
                each, fit.value, (below, above), min(fit.steepness) / max(fit.steepness)
            )
            values.append(fit.value)
            estimates.append(
                Estimate(fit.low, fit.high, fit.chance_flat, (below, above), probes, fit.evidence)
            )
        return tuple(values), tuple(estimates)


@lru_cache(maxsize=2)
def _as_texts(probes: tuple[tuple[float, ...], ...]) -> list[list[str]]:
    """Return a batch's probes as the engine is given them."""
    return [[number_text(probe) for probe in each] for each in probes]


def _first_estimate(parameter: Parameter) -> Estimate:
    """Return a parameter's estimate before any game, with near probes C_end from its start."""
    share = parameter.c_end / parameter.span / _EVEN_NEAR_SHARE
    reach = (_next_reach(parameter, share, share),) * 2
    probes = _probes(parameter, parameter.start, reach, evenness=1.0)
    return Estimate(parameter.minimum, parameter.maximum, 0.0, reach, probes, evidence=())


def _next_reach(parameter: Parameter, before: float, wanted: float) -> float:
    reach = min(max(wanted, before * _FASTEST_NARROWING), before * _FASTEST_WIDENING, _WIDEST_REACH)
    # An int has no probes closer than 1, and a float is played with nine digits.
    return max(reach, 1 / parameter.span if parameter.is_whole else 1e-9)


def _probes(
    parameter: Parameter, value: float, reach: tuple[float, float], evenness: float
) -> tuple[float, ...]:
    share = _LOPSIDED_NEAR_SHARE + (_EVEN_NEAR_SHARE - _LOPSIDED_NEAR_SHARE) * evenness
    near = min(share * sqrt(reach[0] * reach[1]), *reach)
    offsets = (-reach[0], -near, 0.0, near, reach[1])
    probes = [value + offset * parameter.span for offset in offsets]
    if parameter.is_whole:
        far_low, low, middle, high, far_high = map(round, probes)
        if parameter.clipped(low) == parameter.clipped(high):
            low = floor(min(value, parameter.maximum - 1))
            high = low + 1
        probes = [min(far_low, middle - 1), low, middle, high, max(far_high, middle + 1)]
    return tuple(float(parameter.playable(probe)) for probe in probes)
