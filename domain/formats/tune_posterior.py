"""The posterior of each parameter's best value, from the comparisons of an adaptive tune.

A hypothesis is a best value, a curvature and a shape: away from the best value, Elo falls with the
square of the distance, perhaps faster on one side, and perhaps levelling off. All hypotheses of a
grid are weighed. Distances are shares of the parameter's range, counted from its start.

The parameters share three traits, which are learnt from all of them: how much Elo their starts
lose, which shapes they tend to have, and how curved they typically are. So where most starts prove
good, all values stay near theirs, and where most ranges are flat, all probes widen early.

An audit on any machine must get the same bits. So this module uses only + - * / and square roots,
which IEEE 754 rounds alike everywhere, and adds in a fixed order: no `sum`, `@`, `**` or `exp`.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from math import sqrt

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from cuplog.domain.rules.parameters import Parameter
from cuplog.domain.rules.running_tune import COMPARISONS, Batch, Estimate, RunningTune

Array = NDArray[np.float64]

# A side of a shape loses gain * z² / (1 + levelling * z²), at z reaches from the best value.
_LEVELLINGS = np.array([0.0, 1.5, 8.0])
_SHAPES = np.array(
    [
        # Below and above the best value: the gain, and the index of the levelling. Then the
        # shape's chance in a tune whose shapes tend to be even, lopsided, or level on one side.
        (1.0, 0, 1.0, 0, 0.86, 0.16, 0.10),
        (2.0, 1, 2.0, 1, 0.06, 0.04, 0.06),
        (0.5, 0, 2.0, 0, 0.01, 0.22, 0.03),
        (2.0, 0, 0.5, 0, 0.01, 0.22, 0.03),
        (0.3, 0, 3.3, 0, 0.01, 0.08, 0.02),
        (3.3, 0, 0.3, 0, 0.01, 0.08, 0.02),
        (1.5, 1, 1.5, 0, 0.01, 0.06, 0.15),
        (1.5, 0, 1.5, 1, 0.01, 0.06, 0.15),
        (2.0, 2, 2.0, 0, 0.01, 0.04, 0.22),
        (2.0, 0, 2.0, 2, 0.01, 0.04, 0.22),
    ]
)
_GAINS = _SHAPES[:, [0, 2]].T
_LEVELLING_INDEXES = _SHAPES[:, [1, 3]].T.astype(int)
_SHAPE_CHANCES = _SHAPES[:, 4:].T
# Each side's loss at one reach, for each shape.
_GAINS_AT_REACH = _GAINS / (1 + _LEVELLINGS[_LEVELLING_INDEXES])

# The square root of the Elo that a start typically loses. A stray parameter may have any of them.
_START_ERRORS = np.array([0.08, 0.25, 0.45, 0.8, 1.4, 2.5, 4.5, 9.0])
_STRAY_START_CHANCE = 0.1
_WIDEST_START_ERROR = 0.2

# In Elo for the square of the range. A stray parameter has a much wider prior, of a fixed median.
_TYPICAL_CURVATURES = np.array([15.0, 60.0, 240.0, 1000.0, 4000.0, 16000.0])
_STRAY_CURVATURE_CHANCE, _STRAY_MEDIAN_CURVATURE = 0.15, 600.0

# For each trait, the chance of each of its levels before any game.
_TRAIT_CHANCES = (
    np.ones(len(_START_ERRORS)),
    np.array([0.4, 0.3, 0.3]),
    np.ones(len(_TYPICAL_CURVATURES)),
)

# The curvatures of the grid, as the Elo that one reach costs. The first stands for no effect.
_COSTS = np.concatenate([[0.0], np.multiply.accumulate(np.full(17, 1.5))])
_CHANCE_OF_NO_EFFECT = 0.2
# A parameter is flat if probes that reach over half of its range differ by less than this.
_FLAT_ELO = 10.0
_GRID_STEPS = 16
# Each end of a 95 % interval leaves out less than 2.5 %, as no true shape is quite on the grid.
_TAIL = 0.0125


@frozen
class Fit:
    """One parameter's fit. `value` loses the least Elo on average.

    `steepness` is the root of each side's curvature.
    """

    value: float
    low: float
    high: float
    chance_flat: float
    steepness: tuple[float, float]
    evidence: tuple[float, ...]


@frozen
class _Measurements:
    """One parameter's comparisons. `weighted_elo` is `precision` times the lead of `higher`."""

    lower: Array
    higher: Array
    precision: Array
    weighted_elo: Array


def fit_all(
    parameters: Sequence[Parameter],
    tune: RunningTune,
    batches: Sequence[Batch],
    elo_per_lead: float,
    noise_elo: float,
) -> Iterator[Fit]:
    """Fit each parameter to the batches. `noise_elo` is the standard error of one iteration."""
    # Early batches count for less, as the other parameters were elsewhere then.
    done = batches[-1].last
    batches = [batch for batch in batches if 40 * batch.last >= done]
    ends = np.array([batch.last for batch in batches], float)
    weights = np.minimum(1.0, 5 * ends / done)[:, None, None] / (noise_elo * noise_elo)
    layout = (len(batches), len(parameters), len(COMPARISONS))
    precisions = np.reshape([batch.counts for batch in batches], layout) * weights
    elos = np.reshape([batch.leads for batch in batches], layout) * weights * elo_per_lead
    probes = np.array([batch.probes for batch in batches])
    lower, higher = (probes[:, :, list(side)] for side in zip(*COMPARISONS, strict=True))
    traits = _trait_chances(tune.estimates)
    for at, (each, before) in enumerate(zip(parameters, tune.estimates, strict=True)):
        measurements = _Measurements(
            lower=(lower[:, at].ravel() - each.start) / each.span,
            higher=(higher[:, at].ravel() - each.start) / each.span,
            precision=precisions[:, at].ravel(),
            weighted_elo=elos[:, at].ravel(),
        )
        # Its own evidence is about to be counted anew.
        by_the_others = [
            chances / own for chances, own in zip(traits, _by_trait(before.evidence), strict=True)
        ]
        yield _fit(each, tune.values[at], before, measurements, by_the_others)


def _by_trait(evidence: tuple[float, ...]) -> list[Array]:
    """Split an estimate's evidence, which is empty before the first fit."""
    ends = list(accumulate(map(len, _TRAIT_CHANCES), initial=0))
    levels = np.array(evidence) if evidence else np.ones(ends[-1])
    return [levels[first:last] for first, last in pairwise(ends)]


def _trait_chances(estimates: Sequence[Estimate]) -> list[Array]:
    """Return the chance of each level of each trait, as a share of the greatest."""
    traits = list(_TRAIT_CHANCES)
    for each in estimates:
        for at, evidence in enumerate(_by_trait(each.evidence)):
            chances = traits[at] * evidence
            traits[at] = np.maximum(chances / chances.max(), 1e-100)
    return traits


def _fit(
    parameter: Parameter,
    value: float,
    before: Estimate,
    measurements: _Measurements,
    traits: Sequence[Array],
) -> Fit:
    start, span = parameter.start, parameter.span
    centre = (value - start) / span
    bounds = (parameter.minimum - start) / span, (parameter.maximum - start) / span
    reach = (before.reach[0] + before.reach[1]) / 2
    edges = _grid_edges(centre, min((before.high - before.low) / span, reach), reach, bounds)
    bests = (edges[:-1] + edges[1:]) / 2
    curvatures = _COSTS / (reach * reach)

    likelihood = _likelihood(_nearby(measurements, centre, before.reach), bests, reach)
    posterior, evidence = _posterior(likelihood, curvatures, edges, traits)

    choices = _choices(parameter, start + span * np.concatenate([[0.0], bests, edges]), before)
    losses = _expected_losses(posterior, bests, (choices - start) / span, reach)
    best = float(choices[np.argmin(losses)])
    low, high = (
        float(parameter.playable(start + span * end)) for end in _interval(posterior, edges, bounds)
    )

    chances = _total(posterior, axis=2)
    roots = np.sqrt(_GAINS_AT_REACH[:, :, None] * np.maximum(curvatures, 1.0))
    below, above = _total((roots * chances).reshape(2, -1), axis=1).tolist()
    probes = (np.array(before.probes) - start) / span
    return Fit(
        value=best,
        low=min(low, best),
        high=max(high, best),
        chance_flat=_chance_flat(posterior, bests, probes, reach),
        steepness=(below, above),
        evidence=evidence,
    )


def _posterior(
    likelihood: Array, curvatures: Array, edges: Array, traits: Sequence[Array]
) -> tuple[Array, tuple[float, ...]]:
    """Return the chance of each shape, curvature and best value, and the evidence on the traits."""
    errors, tendencies, typical_curvatures = traits
    best_priors, curvature_priors = _best_priors(curvatures, edges), _curvature_priors(curvatures)
    best_prior = _total(errors[:, None, None] * best_priors)
    shape_prior = _total(tendencies[:, None] * _SHAPE_CHANCES)
    curvature_prior = _total(typical_curvatures[:, None] * curvature_priors)

    joint = likelihood * shape_prior[:, None, None] * (curvature_prior[:, None] * best_prior)
    by_curvature_and_best, by_shape_and_curvature = _total(joint), _total(joint, axis=2)
    by_curvature = _total(by_shape_and_curvature)
    evidence = (
        *_evidence(by_curvature_and_best / best_prior, best_priors),
        *_evidence(_total(by_shape_and_curvature, axis=1) / shape_prior, _SHAPE_CHANCES),
        *_evidence(by_curvature / curvature_prior, curvature_priors),
    )
    return joint / _total(by_curvature), evidence


def _evidence(likelihood: Array, priors: Array) -> list[float]:
    """Return the likelihood under each level's prior, as a share of the greatest."""
    by_level = _total((priors * likelihood).reshape(len(priors), -1), axis=1)
    return [float(f"{each:.4g}") for each in (by_level / by_level.max()).tolist()]


def _choices(parameter: Parameter, values: Array, before: Estimate) -> Array:
    """Return the nearest playable values within the probes, beyond which no shape is trusted."""
    within = np.clip(values, before.probes[0], before.probes[-1])
    # Adding 0 turns a negative zero, whose sign depends on the processor, into a plain one.
    return (np.rint(within) if parameter.is_whole else within) + 0.0


def _grid_edges(centre: float, interval: float, reach: float, bounds: tuple[float, float]) -> Array:
    """Return cells that are finest at the centre, and go on past the bounds, as a slope may."""
    steps = np.arange(1, _GRID_STEPS + 1) / _GRID_STEPS
    tail = steps * steps * steps
    sides = []
    for room in (centre - bounds[0], bounds[1] - centre):
        extent = min(room + reach / 2, 6 * reach)
        fine = min(max(interval, reach / 50), extent)
        sides.append(fine * steps + (extent - fine) * tail * tail)
    return np.concatenate([centre - sides[0][::-1], [centre], centre + sides[1]])


def _nearby(
    measurements: _Measurements, centre: float, reach: tuple[float, float]
) -> _Measurements:
    """Fade out what was measured far outside the present probes, where no shape holds."""
    distance = np.maximum(
        (centre - measurements.lower) / reach[0], (measurements.higher - centre) / reach[1]
    )
    share = 1.5 / np.maximum(distance, 1.5)
    cube = share * share * share
    return _Measurements(
        lower=measurements.lower,
        higher=measurements.higher,
        precision=measurements.precision * cube * cube,
        weighted_elo=measurements.weighted_elo * cube * cube,
    )


def _likelihood(measurements: _Measurements, bests: Array, reach: float) -> Array:
    """Return the likelihood of each shape, curvature and best value, as a share of the greatest."""
    # By shape, measurement and best value: the higher probe's gain, for a cost of 1 Elo.
    gain = _losses((measurements.lower[:, None] - bests) / reach)
    gain -= _losses((measurements.higher[:, None] - bests) / reach)
    linear = _total(gain * measurements.weighted_elo[:, None], axis=1)[:, None]
    quadratic = _total(gain * gain * measurements.precision[:, None], axis=1)[:, None]
    costs = _COSTS[:, None]
    logarithm = costs * (linear - costs / 2 * quadratic)
    return _exp(logarithm - logarithm.max())


def _curvature_priors(curvatures: Array) -> Array:
    """Return the chance of each curvature, for each typical one. The priors are log-logistic."""
    borders = np.maximum(np.sqrt(curvatures[:-1] * curvatures[1:]), 0.8 * curvatures[1])
    typical = borders / (borders + _TYPICAL_CURVATURES[:, None])
    stray = np.sqrt(borders) / (np.sqrt(borders) + sqrt(_STRAY_MEDIAN_CURVATURE))
    flatter = (1 - _STRAY_CURVATURE_CHANCE) * typical + _STRAY_CURVATURE_CHANCE * stray
    flatter = _CHANCE_OF_NO_EFFECT + (1 - _CHANCE_OF_NO_EFFECT) * flatter
    priors: Array = np.maximum(np.diff(flatter, prepend=0.0, append=1.0), 1e-30)
    return priors


def _best_priors(curvatures: Array, edges: Array) -> Array:
    """Return the chance of each best value, for each typical error of the start and curvature."""
    # The best value has Student's distribution with four degrees of freedom, around the start.
    scales = np.maximum(np.sqrt(curvatures) / _START_ERRORS[:, None], 1 / _WIDEST_START_ERROR)
    t = scales[:, :, None] * edges
    sine = t / np.sqrt(4 + t * t)
    below = sine * (3 - sine * sine) / 4
    # The outermost cells stand for all that lies beyond them.
    below[:, :, 0], below[:, :, -1] = -0.5, 0.5
    typical = np.maximum(np.diff(below), 1e-30)
    stray = _total(typical) / len(typical)
    priors: Array = (1 - _STRAY_START_CHANCE) * typical + _STRAY_START_CHANCE * stray
    return priors


def _expected_losses(posterior: Array, bests: Array, choices: Array, reach: float) -> Array:
    """Return the Elo that each choice loses on average."""
    costs = _total(posterior * _COSTS[:, None], axis=1)
    losses = _losses((choices - bests[:, None]) / reach)
    expected = _total((costs[:, :, None] * losses).reshape(-1, len(choices)))
    # A slight pull to the start holds a parameter that has no effect there.
    return expected + 5.0 * np.minimum(choices * choices, 0.25)


def _chance_flat(posterior: Array, bests: Array, probes: Array, reach: float) -> float:
    """Return the chance that the parameter is flat. Closer probes must differ by less for that."""
    most_elo = _FLAT_ELO * min(1.0, 4 * reach * reach)
    if most_elo < _COSTS[1]:
        # The grid cannot tell so small an effect from none.
        return 0.0
    losses = _losses((probes - bests[:, None]) / reach)
    spreads = (losses.max(axis=2) - losses.min(axis=2))[:, None] * _COSTS[:, None]
    return float(_total(_total(posterior * (spreads < most_elo)).ravel()))


def _losses(distances: Array) -> Array:
    """Return each shape's loss at these distances from the best value, for a cost of 1 Elo."""
    squares = distances * distances
    curves = np.array([squares / (1 + levelling * squares) for levelling in _LEVELLINGS])
    below, above = (
        curves[indexes] * gains[:, None, None]
        for gains, indexes in zip(_GAINS, _LEVELLING_INDEXES, strict=True)
    )
    losses: Array = np.where(distances < 0, below, above)
    return losses


def _interval(posterior: Array, edges: Array, bounds: tuple[float, float]) -> tuple[float, float]:
    """Return the 95 % interval. If the parameter has no effect, any value is as good as another."""
    chances = _total(posterior)
    no_effect = float(_total(chances[0]))
    cumulative = np.add.accumulate(np.concatenate([[0.0], _total(chances[1:])]))
    cumulative = cumulative + no_effect / 2
    ends = []
    for share in (_TAIL, 1 - _TAIL):
        cell = int(np.searchsorted(cumulative, share))
        if cell in (0, len(edges)):
            ends.append(bounds[cell > 0])
            continue
        part = (share - cumulative[cell - 1]) / (cumulative[cell] - cumulative[cell - 1])
        ends.append(float(edges[cell - 1] + part * (edges[cell] - edges[cell - 1])))
    return ends[0], ends[1]


def _total(array: Array, axis: int = 0) -> Array:
    """Add along an axis by halves. numpy's own order of adding differs between builds."""
    if array.size < 400 or axis == array.ndim - 1:
        return np.asarray(np.add.accumulate(array, axis).take(-1, axis))
    array = array.transpose(axis, *(each for each in range(array.ndim) if each != axis))
    while len(array) > 1:
        half = len(array) // 2
        folded = array[:half] + array[half : 2 * half]
        if len(array) % 2:
            folded[0] += array[-1]
        array = folded
    return np.asarray(array[0])


def _exp(exponent: Array) -> Array:
    """Return about e to the power of a number that is at most 0, and never quite 0."""
    power = 1 + np.maximum(exponent, -150.0) / 512
    for _ in range(9):
        power *= power
    return power
